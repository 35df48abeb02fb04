package image

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A symbolTable is .dynsym or .symtab, with its names.
type symbolTable struct {
	entries   cursor
	entrySize uint64
	names     string
	// budget is how many more bytes of names may be read. Names may overlap, so that a small file could otherwise
	// hold terabytes of them.
	budget int
}

type symbolEntry struct {
	name, value, size uint64
	kind              elf.SymType
	binding           elf.SymBind
	section           elf.SectionIndex
}

func (im *Image) newSymbolTable(entries cursor, names []byte) symbolTable {
	return symbolTable{entries: entries, entrySize: im.byWord(elf.Sym32Size, elf.Sym64Size), names: string(names), budget: 8 * len(im.file)}
}

// capacity is the most symbols that there is room for. The size of .dynsym is recorded nowhere.
func (t *symbolTable) capacity() uint64 { return uint64(len(t.entries.data)) / t.entrySize }

func (t *symbolTable) entry(index uint32) (symbolEntry, error) {
	c := t.entries
	c.take(uint64(index) * t.entrySize)
	e := symbolEntry{name: uint64(c.u32())}
	if c.wordSize == 4 {
		e.value, e.size = c.word(), c.word()
	}
	info, _ := c.u8(), c.u8()
	e.kind, e.binding, e.section = elf.ST_TYPE(info), elf.ST_BIND(info), elf.SectionIndex(c.u16())
	if c.wordSize == 8 {
		e.value, e.size = c.word(), c.word()
	}
	if c.broken {
		return e, fmt.Errorf("symbol %d is past the end of DT_SYMTAB's segment", index)
	}
	return e, nil
}

func (t *symbolTable) name(offset uint64) (string, error) {
	name, _, ended := strings.Cut(t.names[min(offset, uint64(len(t.names))):], "\x00")
	if !ended {
		return "", fmt.Errorf("the name at %d does not end within the %d bytes of the string table", offset, len(t.names))
	}
	if t.budget -= len(name); t.budget < 0 {
		return "", errors.New("the names add up to many times the size of the file")
	}
	return name, nil
}

func (l *loader) readExports() error {
	tag, walk := elf.DT_GNU_HASH, walkGNUHash
	if _, ok := l.tags[tag]; !ok {
		tag, walk = elf.DT_HASH, walkHash
	}
	address, ok := l.tags[tag]
	if !ok {
		return errors.New("PT_DYNAMIC: there is neither DT_HASH nor DT_GNU_HASH")
	}
	// No symbol is in two chains, which bounds the walk of a table that has a cycle.
	seen := make([]bool, l.symbols.capacity())
	err := walk(l.at(address), func(index uint32) error {
		entry, err := l.symbols.entry(index)
		if err != nil {
			return err
		}
		if seen[index] {
			return fmt.Errorf("symbol %d is chained twice", index)
		}
		seen[index] = true
		return l.export(index, entry)
	})
	if err != nil {
		return fmt.Errorf("%v at %#x: %w", tag, address, err)
	}
	slices.SortFunc(l.Exports, func(a, b Symbol) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return nil
}

func (l *loader) export(index uint32, e symbolEntry) error {
	if e.section == elf.SHN_UNDEF || e.binding == elf.STB_LOCAL || e.kind == elf.STT_TLS || l.hasHiddenVersion(index) {
		return nil
	}
	name, err := l.symbols.name(e.name)
	if err != nil {
		return fmt.Errorf("symbol %d: %w", index, err)
	}
	l.Exports = append(l.Exports, Symbol{Name: name, Address: e.value, Size: e.size, Function: e.kind == elf.STT_FUNC})
	return nil
}

// hasHiddenVersion reports whether a symbol is an old version, which a look-up by name alone passes over.
func (l *loader) hasHiddenVersion(index uint32) bool {
	versions, ok := l.tags[elf.DT_VERSYM]
	if !ok {
		return false
	}
	c := l.at(versions + 2*uint64(index))
	return elf.VersionIndex(c.u16()).IsHidden()
}

var errHashCutShort = errors.New("the table runs past the end of its segment")

// walkHash visits the symbols in the chains of a DT_HASH table. Like the linker, it does not rely on their count.
func walkHash(c cursor, visit func(index uint32) error) error {
	count, _ := c.u32(), c.u32()
	buckets := c.part(4 * uint64(count))
	if c.broken {
		return errHashCutShort
	}
	for range count {
		for index := buckets.u32(); index != 0; {
			if err := visit(index); err != nil {
				return err
			}
			chain := c
			chain.take(4 * uint64(index))
			if index = chain.u32(); chain.broken {
				return errHashCutShort
			}
		}
	}
	return nil
}

// walkGNUHash visits the symbols in the chains of a DT_GNU_HASH table.
func walkGNUHash(c cursor, visit func(index uint32) error) error {
	count, first, filterWords, _ := c.u32(), c.u32(), c.u32(), c.u32()
	c.take(uint64(filterWords) * uint64(c.wordSize))
	buckets := c.part(4 * uint64(count))
	if c.broken {
		return errHashCutShort
	}
	for range count {
		index := buckets.u32()
		if index == 0 {
			continue
		}
		chain := c
		chain.take(4 * uint64(index-first))
		for last := false; !last; index++ {
			if last = chain.u32()&1 != 0; chain.broken {
				return errHashCutShort
			}
			if err := visit(index); err != nil {
				return err
			}
		}
	}
	return nil
}
