package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/textfile"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
)

// readPerfMap returns the symbols that a process wrote for the code that it made, in the order of their addresses.
func (r *resolver) readPerfMap(name string) []perfdata.Symbol {
	if object := r.file.Files[name]; object != nil {
		return object.Symbols
	}
	beside, _ := filepath.Abs(filepath.Join(filepath.Dir(r.path), name))
	paths := slices.Concat(r.copies("/tmp/"+name, false), r.copies(beside, true), r.copies("/tmp/"+name, !r.file.Simpleperf))
	if len(paths) == 0 {
		return nil
	}
	text, err := textfile.Read(paths[0])
	if err != nil {
		r.warn("%v: its process's JIT-compiled frames have no names", err)
	}
	symbols, bad := parsePerfMap(text)
	if bad > 0 {
		r.warn("%s:%d: passed over, with any like it: a perf map's line has an address and a size in hexadecimal, and a name", paths[0], bad)
	}
	return symbols
}

// parsePerfMap also returns the number of the first line that it cannot read, or 0.
func parsePerfMap(text string) (symbols []perfdata.Symbol, bad int) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if len(fields) >= 3 {
			address, ok := parseHex(fields[0])
			if size, sized := parseHex(fields[1]); ok && sized {
				symbols = append(symbols, perfdata.Symbol{Address: address, Size: size, Name: strings.Join(fields[2:], " ")})
				continue
			}
		}
		bad = cmp.Or(bad, number)
	}
	// Of two at one address, the later is found.
	slices.SortStableFunc(symbols, byAddress)
	return symbols, bad
}

func byAddress(a, b perfdata.Symbol) int { return cmp.Compare(a.Address, b.Address) }

func parseHex(text string) (uint64, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	return n, err == nil
}
