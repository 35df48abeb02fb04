package dexsym

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/words"
)

// stride is the distance between the addresses of two dex files. It is beyond the size of any, and leaves the offset
// as the low eight digits of an address.
const stride = 1 << 32

// MaxBase is the highest [Options.Base]. It leaves room for every dex file that an ELF file can number.
const MaxBase = 1 << 62

// Options choose the methods of a [Table], and their addresses.
type Options struct {
	// Include and Exclude match the original names.
	Include, Exclude *glob.Set
	// Dex is the label of the only file to take, or "".
	Dex string
	// Base is the address of the first file.
	Base uint64
}

// A Table gives methods addresses and names, for tools that know only machine code.
type Table struct {
	Sections []Section
	// Warnings has a line for each thing that the user should know. Writing may add some.
	Warnings []string
}

// A Section is one dex file of a table.
type Section struct {
	// Label is as "classes2.dex", or "split_a.apk!classes.dex" if several parts of the app have code.
	Label      string
	Base, Size uint64
	// Symbols counts its methods.
	Symbols int

	// codes has the methods at each offset, in their order. The first of each speaks for the others.
	codes [][]symbol
}

type symbol struct {
	*Method
	member mapping.Member
	name   string
}

func newSymbol(m *Method, original mapping.Method) symbol {
	member := original.Member
	if original.Ambiguous {
		// Its lines tell which of the originals it is.
		frames := m.Frames(0)
		member = frames[len(frames)-1].Member
	}
	return symbol{m, member, symbolName(member)}
}

// Table lays out the chosen methods.
func (x *Index) Table(o Options) (*Table, error) {
	if len(x.Files) == 0 {
		return nil, errors.New("the app has no code: for split APKs, give them all")
	}
	t, total := new(Table), 0
	var labels []string
	manyParts := x.Files[0].Part != x.Files[len(x.Files)-1].Part
	for _, f := range x.Files {
		label := f.Name
		if manyParts {
			label = f.Part.Name + "!" + f.Name
		}
		if labels = append(labels, label); o.Dex != "" && o.Dex != label {
			continue
		}
		s := Section{Label: label, Base: o.Base + stride*uint64(len(t.Sections)), Size: f.Size}
		for _, m := range f.Methods {
			if original := m.Original(); o.selects(original) {
				s.add(newSymbol(m, original))
			}
		}
		t.Sections, total = append(t.Sections, s), total+s.Symbols
	}
	switch {
	case len(t.Sections) == 0:
		return nil, fmt.Errorf("the app has no %s: give --dex one of %s", o.Dex, strings.Join(labels, ", "))
	case total == 0 && (!o.Include.Empty() || !o.Exclude.Empty()):
		return nil, errors.New("the patterns select no method: check them against dexwright dump, and give --mapping for a shrunk app")
	}
	t.Warnings = slices.Clone(x.names.Warnings())
	for _, pattern := range slices.Concat(o.Include.Unmatched(), o.Exclude.Unmatched()) {
		t.Warnings = append(t.Warnings, fmt.Sprintf("the pattern %q matches no method", pattern))
	}
	return t, nil
}

// selects takes a method into which several were folded if it would take one of them.
func (o *Options) selects(method mapping.Method) bool {
	wanted := func(m mapping.Member) bool {
		// Both are tried, so that neither's pattern is called a mistake.
		included, excluded := o.Include.Match(m.Class, m.Name, m.Signature), o.Exclude.Match(m.Class, m.Name, m.Signature)
		return (included || o.Include.Empty()) && !excluded
	}
	return wanted(method.Member) || slices.ContainsFunc(method.Merged, wanted)
}

func (s *Section) add(next symbol) {
	s.Symbols++
	if last := len(s.codes) - 1; last >= 0 && s.codes[last][0].Offset == next.Offset {
		s.codes[last] = append(s.codes[last], next)
	} else {
		s.codes = append(s.codes, []symbol{next})
	}
}

// symbolName has no byte that would end a string or a line.
func symbolName(m mapping.Member) string { return words.Printable(JavaName(m)) }

// WritePerfMap writes a line for each method's code, in the form that perf reads from /tmp/perf-PID.map.
func (t *Table) WritePerfMap(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, s := range t.Sections {
		for _, code := range s.codes {
			fmt.Fprintf(out, "%x %x %s\n", s.Base+code[0].Offset, code[0].Size, code[0].name)
		}
	}
	return out.Flush()
}
