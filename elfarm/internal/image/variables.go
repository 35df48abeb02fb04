package image

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"
)

// Variable returns the name of the data symbol that contains an address, or "". Only exported variables have names,
// unless the library still has a sound .symtab.
func (im *Image) Variable(address uint64) string {
	for _, symbols := range im.variables() {
		i := sort.Search(len(symbols), func(i int) bool { return symbols[i].Address > address }) - 1
		if i >= 0 && address-symbols[i].Address < symbols[i].Size {
			return symbols[i].Name
		}
	}
	return ""
}

func (im *Image) readVariables() [2][]Symbol {
	exported := slices.DeleteFunc(slices.Clone(im.Exports), func(s Symbol) bool { return s.Function })
	return [2][]Symbol{outermost(exported), outermost(im.staticVariables())}
}

// outermost sorts symbols by address, and drops those that are empty or within another.
func outermost(symbols []Symbol) []Symbol {
	slices.SortFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(b.Size, a.Size), cmp.Compare(a.Name, b.Name))
	})
	kept, end := symbols[:0], uint64(0)
	for _, s := range symbols {
		if s.Size > 0 && s.Address+s.Size > end {
			kept, end = append(kept, s), s.Address+s.Size
		}
	}
	return kept
}

// staticVariables returns the variables in .symtab, or none if anything about it is amiss.
func (im *Image) staticVariables() []Symbol {
	table, ok := im.staticSymbols()
	if !ok {
		return nil
	}
	var variables []Symbol
	for i := range uint32(table.capacity()) {
		e, err := table.entry(i)
		if err != nil {
			return nil
		}
		if e.kind != elf.STT_OBJECT || e.size == 0 || e.section == elf.SHN_UNDEF || e.section >= elf.SHN_LORESERVE {
			continue
		}
		name, err := table.name(e.name)
		if s := im.segment(e.value); err != nil || s.access == Unmapped || e.size > s.end-e.value {
			return nil
		}
		variables = append(variables, Symbol{Name: name, Address: e.value, Size: e.size})
	}
	return variables
}

// staticSymbols finds .symtab. Nothing else is read through the section headers.
func (im *Image) staticSymbols() (symbolTable, bool) {
	c := im.atOffset(im.byWord(32, 40))
	offset := c.word() // e_shoff
	c.take(12)
	count := uint32(c.u16()) // e_shnum

	section := func(index uint32) (kind elf.SectionType, contents cursor, link uint32) {
		c := im.atOffset(offset)
		c.take(uint64(index)*im.byWord(40, 64) + 4)
		kind = elf.SectionType(c.u32())
		c.take(2 * uint64(im.Word)) // sh_flags and sh_addr
		rest := im.atOffset(c.word())
		contents = rest.part(c.word())
		return kind, contents, c.u32()
	}
	for i := range count {
		if kind, entries, link := section(i); kind == elf.SHT_SYMTAB {
			kind, names, _ := section(link)
			return im.newSymbolTable(entries, names.data), kind == elf.SHT_STRTAB
		}
	}
	return symbolTable{}, false
}
