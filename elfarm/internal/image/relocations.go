package image

import (
	"debug/elf"
	"errors"
	"fmt"
	"slices"
)

// The dynamic tags that debug/elf lacks.
const (
	dtRELRSize        elf.DynTag = 35
	dtRELR            elf.DynTag = 36
	dtAndroidREL      elf.DynTag = 0x6000000f
	dtAndroidRELSize  elf.DynTag = 0x60000010
	dtAndroidRELA     elf.DynTag = 0x60000011
	dtAndroidRELASize elf.DynTag = 0x60000012
	dtAndroidRELR     elf.DynTag = 0x6fffe000
	dtAndroidRELRSize elf.DynTag = 0x6fffe001
)

// A relocation is one entry of any table.
type relocation struct {
	address, info, addend uint64
	explicit              bool // the addend is here, not in the word at the address
}

var errTooManyRelocations = errors.New("there are more relocations than the file has words")

func (l *loader) relocate() error {
	l.pointers.imports = []string{""}
	for _, t := range []struct {
		name          string
		address, size elf.DynTag
		read          func(c cursor, explicit bool) error
		explicit      bool
	}{
		{"DT_RELR", dtRELR, dtRELRSize, l.readRELR, false},
		{"DT_ANDROID_RELR", dtAndroidRELR, dtAndroidRELRSize, l.readRELR, false},
		{"DT_ANDROID_REL", dtAndroidREL, dtAndroidRELSize, l.readPacked, false},
		{"DT_ANDROID_RELA", dtAndroidRELA, dtAndroidRELASize, l.readPacked, true},
		{"DT_REL", elf.DT_REL, elf.DT_RELSZ, l.readPlain, false},
		{"DT_RELA", elf.DT_RELA, elf.DT_RELASZ, l.readPlain, true},
		{"DT_JMPREL", elf.DT_JMPREL, elf.DT_PLTRELSZ, l.readPlain, elf.DynTag(l.tags[elf.DT_PLTREL]) == elf.DT_RELA},
	} {
		table, err := l.table(t.name, t.address, t.size)
		if err != nil {
			return err
		}
		if len(table.data) == 0 {
			continue
		}
		if err := t.read(table, t.explicit); err != nil {
			return fmt.Errorf("%s at %#x: %w", t.name, table.address, err)
		}
	}
	l.pointers.index()
	return nil
}

// room is how many more relocations there can be. A packed table could claim any number in a few bytes.
func (l *loader) room() uint64 { return uint64(len(l.file)/l.Word - len(l.pointers.slots)) }

// reserve makes room for the relocations of a table.
func (l *loader) reserve(count uint64) error {
	if count > l.room() {
		return errTooManyRelocations
	}
	l.pointers.slots = slices.Grow(l.pointers.slots, int(count))
	return nil
}

func (l *loader) readPlain(c cursor, explicit bool) error {
	size := 2 * l.Word
	if explicit {
		size += l.Word
	}
	count := len(c.data) / size
	if err := l.reserve(uint64(count)); err != nil {
		return err
	}
	for range count {
		r := relocation{address: c.word(), info: c.word(), explicit: explicit}
		if explicit {
			r.addend = c.word()
		}
		if err := l.apply(r); err != nil {
			return err
		}
	}
	return nil
}

// readRELR reads relative relocations. An even word is the address of one, and an odd word a bitmap of the words next.
func (l *loader) readRELR(c cursor, _ bool) error {
	word := uint64(l.Word)
	relative := l.byWord(uint64(elf.R_ARM_RELATIVE), uint64(elf.R_AARCH64_RELATIVE))
	var next uint64
	for len(c.data) >= l.Word {
		entry := c.word()
		address, bitmap, covered := next, entry>>1, 8*word-1
		if entry&1 == 0 {
			address, bitmap, covered = entry, 1, 1
		}
		next = address + covered*word
		for ; bitmap != 0; address, bitmap = address+word, bitmap>>1 {
			if bitmap&1 == 0 {
				continue
			}
			if l.room() == 0 {
				return errTooManyRelocations
			}
			if err := l.apply(relocation{address: address, info: relative}); err != nil {
				return err
			}
		}
	}
	return nil
}

// readPacked reads Android's APS2 format: groups of relocations, each with the fields that its members share.
func (l *loader) readPacked(c cursor, explicit bool) error {
	const (
		sharesInfo = 1 << iota
		sharesStride
		sharesAddend
		hasAddends
	)
	if string(c.take(4)) != "APS2" {
		return errors.New("the table does not start with APS2")
	}
	left := c.sleb()
	if err := l.reserve(left); err != nil {
		return err
	}
	r := relocation{address: c.sleb(), explicit: explicit}
	for left > 0 && !c.broken {
		size, flags := c.sleb(), c.sleb()
		if size > left {
			return fmt.Errorf("a group has %d relocations, of %d that are left", size, left)
		}
		left -= size
		var stride uint64
		if flags&sharesStride != 0 {
			stride = c.sleb()
		}
		if flags&sharesInfo != 0 {
			r.info = c.sleb()
		}
		switch {
		case flags&hasAddends == 0:
			r.addend = 0
		case !explicit:
			return errors.New("a group has addends, which only DT_ANDROID_RELA may")
		case flags&sharesAddend != 0:
			r.addend += c.sleb()
		}
		for range size {
			if flags&sharesStride == 0 {
				stride = c.sleb()
			}
			r.address = l.wrap(r.address + stride)
			if flags&sharesInfo == 0 {
				r.info = c.sleb()
			}
			if flags&(hasAddends|sharesAddend) == hasAddends {
				r.addend += c.sleb()
			}
			if c.broken {
				break
			}
			if err := l.apply(r); err != nil {
				return err
			}
		}
	}
	if c.broken {
		return errors.New("the table ends before its last relocation")
	}
	return nil
}

// A formula is what a type of relocation computes.
type formula uint8

const (
	unknown  formula = iota
	nothing          // R_*_NONE
	relative         // the load address, plus the addend
	absolute         // a symbol, plus the addend
	gotEntry         // a symbol, plus the addend only if that is explicit
)

// decode splits r_info.
func (l *loader) decode(info uint64) (f formula, symbol uint32) {
	if l.Machine == ARM {
		switch elf.R_ARM(elf.R_TYPE32(uint32(info))) {
		case elf.R_ARM_NONE:
			f = nothing
		case elf.R_ARM_RELATIVE:
			f = relative
		case elf.R_ARM_ABS32:
			f = absolute
		case elf.R_ARM_GLOB_DAT, elf.R_ARM_JUMP_SLOT:
			f = gotEntry
		}
		return f, elf.R_SYM32(uint32(info))
	}
	switch elf.R_AARCH64(elf.R_TYPE64(info)) {
	case elf.R_AARCH64_NONE, elf.R_AARCH64_NULL:
		f = nothing
	case elf.R_AARCH64_RELATIVE:
		f = relative
	case elf.R_AARCH64_ABS64:
		f = absolute
	case elf.R_AARCH64_GLOB_DAT, elf.R_AARCH64_JUMP_SLOT:
		f = gotEntry
	}
	return f, elf.R_SYM64(info)
}

func (l *loader) apply(r relocation) error {
	f, symbol := l.decode(r.info)
	if f == nothing {
		return nil
	}
	if l.segment(r.address).access == Unmapped {
		return fmt.Errorf("the relocation of %#x is outside every segment", r.address)
	}
	s := slot{address: r.address, value: r.addend}
	if !r.explicit && f != gotEntry {
		c := l.at(r.address)
		s.value = c.word()
	}
	if f == unknown {
		s.indirect = true
	} else if f != relative {
		if err := l.bind(&s, symbol); err != nil {
			return fmt.Errorf("the relocation of %#x: %w", r.address, err)
		}
	}
	if s.value = l.wrap(s.value); s.indirect {
		s.value = 0
	}
	l.pointers.slots = append(l.pointers.slots, s)
	return nil
}

// bind adds a symbol to the addend in a slot.
func (l *loader) bind(s *slot, symbol uint32) error {
	e, err := l.symbols.entry(symbol)
	switch {
	case err != nil:
		return err
	case symbol == 0, e.section != elf.SHN_UNDEF && e.kind == elf.STT_GNU_IFUNC:
		s.indirect = true
	case e.section != elf.SHN_UNDEF:
		s.value += e.value
	case l.imports[symbol] != 0:
		s.name = l.imports[symbol]
	default:
		name, err := l.symbols.name(e.name)
		if err != nil {
			return fmt.Errorf("symbol %d: %w", symbol, err)
		}
		if name == "" {
			s.indirect = true
			break
		}
		s.name = uint32(len(l.pointers.imports))
		l.imports[symbol], l.pointers.imports = s.name, append(l.pointers.imports, name)
	}
	return nil
}
