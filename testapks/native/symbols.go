package native

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// A Symbol is a function or a variable of the unstripped library.
type Symbol struct {
	// Name is demangled, without parameters.
	Name string
	// Address lacks the Thumb bit.
	Address, Size uint64
}

var nmLine = regexp.MustCompile(`(?m)^([0-9a-f]+) ([0-9a-f]+) \w (.+)$`)

func readSymbols(t testing.TB, path string) []Symbol {
	t.Helper()
	var symbols []Symbol
	for _, m := range nmLine.FindAllStringSubmatch(testapks.Run(t, "llvm-nm", "--defined-only", "--print-size", "--demangle", path), -1) {
		name, _, _ := strings.Cut(strings.ReplaceAll(m[3], "(anonymous namespace)::", ""), "(")
		// The compiler's own symbols, such as .L_MergedGlobals, overlap those of the source.
		if !strings.HasPrefix(name, ".L") {
			symbols = append(symbols, Symbol{name, hex(m[1]), hex(m[2])})
		}
	}
	return symbols
}

// hex reads digits that a regular expression has matched.
func hex(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 16, 64)
	return n
}

// SymbolAt returns the function or variable that holds an address, or one named by the address if there is none.
func (l *Library) SymbolAt(address uint64) Symbol {
	for _, s := range l.symbols {
		if s.Address <= address && address < s.Address+s.Size {
			return s
		}
	}
	return Symbol{Name: fmt.Sprintf("%#x", address), Address: address}
}

// Describe gives the function and the source line of an instruction.
func (l *Library) Describe(address uint64) string {
	where, ok := l.branches[address]
	if !ok {
		row := l.lines.at(address)
		where = fmt.Sprintf("%s:%d", row.file, row.line)
	}
	return fmt.Sprintf("%s %#x in %s, %s", l.Name, address, l.SymbolAt(address).Name, where)
}

type lineRow struct {
	address      uint64
	file         string
	line, column int
}

// A lineTable is sorted by address.
type lineTable []lineRow

func (table lineTable) at(address uint64) lineRow {
	if i := sort.Search(len(table), func(i int) bool { return table[i].address > address }); i > 0 {
		return table[i-1]
	}
	return lineRow{}
}

func readLines(path string) (lineTable, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := file.DWARF()
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	var table lineTable
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if err != nil {
			return nil, err
		}
		if unit == nil {
			slices.SortStableFunc(table, func(a, b lineRow) int { return cmp.Compare(a.address, b.address) })
			return table, nil
		}
		rows, err := data.LineReader(unit)
		if err != nil {
			return nil, err
		}
		for {
			var row dwarf.LineEntry
			if err := rows.Next(&row); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			if !row.EndSequence {
				table = append(table, lineRow{row.Address, filepath.Base(row.File.Name), row.Line, row.Column})
			}
		}
	}
}
