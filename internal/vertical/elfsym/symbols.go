package elfsym

import (
	"cmp"
	"debug/elf"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// A Function is a named range of virtual addresses, without the Thumb bit.
type Function struct {
	Address, Size uint64
	// Name is demangled.
	Name string
}

type symbol struct {
	start, end uint64
	name       string
	binding    elf.SymBind
	// A label has no size of its own, so it ends where the next symbol starts.
	label     bool
	demangled bool
	// outer is the index of the symbol that this one starts in, or -1.
	outer int
}

// Function returns the innermost one that holds a virtual address.
func (f *File) Function(address uint64) (Function, bool) {
	i := sort.Search(len(f.symbols), func(i int) bool { return f.symbols[i].start > address }) - 1
	for i >= 0 && f.symbols[i].end <= address {
		i = f.symbols[i].outer
	}
	if i < 0 {
		return Function{}, false
	}
	s := &f.symbols[i]
	if !s.demangled {
		s.name, s.demangled = Demangle(s.name), true
	}
	return Function{Address: s.start, Size: s.end - s.start, Name: s.name}, true
}

// Demangle returns a C++ or Rust name as in the source, with its parameters, and any other as it is.
func Demangle(name string) string {
	// Templates can make a short name grow without bound. The limit is a power of 2.
	const maxLength = 14
	if !strings.HasPrefix(name, "_Z") && !strings.HasPrefix(name, "_R") {
		return name
	}
	if function, stub := strings.CutSuffix(name, pltSuffix); stub {
		return Demangle(function) + pltSuffix
	}
	return demangle.Filter(name, demangle.LLVMStyle, demangle.MaxLength(maxLength))
}

func (f *File) addSymbols(e *elf.File, table func() ([]elf.Symbol, error)) error {
	symbols, err := table()
	if errors.Is(err, elf.ErrNoSymbols) {
		return nil
	}
	for _, s := range symbols {
		if !isCode(e, s) {
			continue
		}
		start := s.Value
		if e.Machine == elf.EM_ARM {
			start &^= 1
		}
		end := start + s.Size
		if section := e.Sections[s.Section]; s.Size == 0 {
			end = section.Addr + section.Size
		}
		if end > start {
			name, _, _ := strings.Cut(s.Name, "@@")
			name = strings.TrimPrefix(name, "__dl_") // Android's linker prefixes all of its own.
			f.symbols = append(f.symbols, symbol{start: start, end: end, name: name, binding: elf.ST_BIND(s.Info), label: s.Size == 0})
		}
	}
	return err
}

func isCode(e *elf.File, s elf.Symbol) bool {
	if s.Name == "" || s.Section == elf.SHN_UNDEF || int(s.Section) >= len(e.Sections) {
		return false
	}
	switch elf.ST_TYPE(s.Info) {
	case elf.STT_FUNC, elf.STT_GNU_IFUNC:
		return true
	case elf.STT_NOTYPE:
		// Assembly has such labels. Those like $x and $d only tell code from data.
		return e.Sections[s.Section].Flags&elf.SHF_EXECINSTR != 0 && !strings.Contains(s.Name, "$") && !strings.HasPrefix(s.Name, ".L")
	}
	return false
}

// arrange sorts symbols, keeps one for each address, ends the labels, and links each symbol to the one around it.
func arrange(symbols []symbol) []symbol {
	slices.SortFunc(symbols, func(a, b symbol) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Or(slices.Compare(a.obscurity(), b.obscurity()), strings.Compare(a.name, b.name))
	})
	symbols = slices.CompactFunc(symbols, func(a, b symbol) bool { return a.start == b.start })
	for i := range symbols {
		s := &symbols[i]
		for s.outer = i - 1; s.outer >= 0 && symbols[s.outer].end <= s.start; {
			s.outer = symbols[s.outer].outer
		}
		if s.label && i+1 < len(symbols) {
			s.end = min(s.end, symbols[i+1].start)
		}
		if s.label && s.outer >= 0 {
			s.end = min(s.end, symbols[s.outer].end)
		}
	}
	return symbols
}

// obscurity ranks the names of one address as perf does, so that both show the same one: the lowest.
func (s symbol) obscurity() []int {
	label, binding := 0, 1
	if s.label {
		label = 1
	}
	switch s.binding {
	case elf.STB_GLOBAL:
		binding = 0
	case elf.STB_WEAK:
		binding = 2
	}
	return []int{label, binding, len(s.name) - len(strings.TrimLeft(s.name, "_")), -len(s.name)}
}
