package elfsym

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"
)

// A frameTable is a file's call frame information (DWARF 5, section 6.4). It is parsed when first asked.
type frameTable struct {
	unparsed []frameSection
	entries  []frameEntry
	rows     map[uint64]*row
}

type frameSection struct {
	content []byte
	address uint64
	// eh says that it is .eh_frame, and not .debug_frame.
	eh bool
}

// A frameEntry is an FDE: how to unwind from a range of addresses.
type frameEntry struct {
	start, end   uint64
	common       *commonEntry
	instructions []byte
}

// A commonEntry is a CIE.
type commonEntry struct {
	codeFactor, dataFactor uint64
	returnRegister         uint64
	pointerEncoding        byte
	augmented, signal      bool
	instructions           []byte
}

func (t *frameTable) add(e *elf.File) error {
	if _, unwound := processors[e.Machine]; !unwound || e.Class != elf.ELFCLASS64 {
		return nil
	}
	for _, name := range []string{".eh_frame", ".debug_frame"} {
		if section := e.Section(name); section != nil && section.Type != elf.SHT_NOBITS && section.Size <= maxUnpacked {
			content, err := section.Data()
			if err != nil {
				return err
			}
			t.unparsed = append(t.unparsed, frameSection{content, section.Addr, name == ".eh_frame"})
		}
	}
	return nil
}

// at returns the rules that hold at an address, or nil.
func (t *frameTable) at(address uint64) *row {
	if t.rows == nil {
		for _, section := range t.unparsed {
			t.entries = append(t.entries, section.entries()...)
		}
		slices.SortStableFunc(t.entries, func(a, b frameEntry) int { return cmp.Compare(a.start, b.start) })
		t.unparsed, t.rows = nil, map[uint64]*row{}
	}
	r, known := t.rows[address]
	if !known {
		if i := sort.Search(len(t.entries), func(i int) bool { return t.entries[i].start > address }) - 1; i >= 0 && address < t.entries[i].end {
			r = t.entries[i].rowAt(address)
		}
		t.rows[address] = r
	}
	return r
}

// entries returns those that can be understood. A stack ends in any other.
func (s frameSection) entries() (entries []frameEntry) {
	commons := map[uint64]*commonEntry{}
	for all := (reader{rest: s.content}); len(all.rest) > 0; {
		offset := uint64(len(s.content) - len(all.rest))
		r := &reader{rest: all.take(all.fixed(4))}
		id, commonID := r.fixed(4), uint64(1<<32-1)
		commonAt := id
		if s.eh {
			commonID, commonAt = 0, offset+4-id
		}
		if id == commonID {
			commons[offset] = r.commonEntry()
		} else if common := commons[commonAt]; common != nil {
			start := r.pointer(common.pointerEncoding, s.address+offset+8)
			end := start + r.pointer(common.pointerEncoding&formatMask, 0)
			if common.augmented {
				r.take(r.unsigned())
			}
			if !r.failed && end > start {
				entries = append(entries, frameEntry{start, end, common, r.rest})
			}
		}
	}
	return entries
}

func (r *reader) commonEntry() *commonEntry {
	version := r.fixed(1)
	augmentation := r.take(uint64(bytes.IndexByte(r.rest, 0) + 1))
	if version >= 4 {
		r.take(2) // the sizes of an address and of a segment selector
	}
	c := &commonEntry{codeFactor: r.unsigned(), dataFactor: r.signed(), returnRegister: r.unsigned()}
	if c.augmented = bytes.HasPrefix(augmentation, []byte("z")); c.augmented {
		data := reader{rest: r.take(r.unsigned())}
		for _, letter := range augmentation {
			switch letter {
			case 'R':
				c.pointerEncoding = byte(data.fixed(1))
			case 'L':
				data.take(1)
			case 'P':
				data.pointer(byte(data.fixed(1))&formatMask, 0)
			case 'S':
				c.signal = true
			}
		}
	}
	if c.instructions = r.rest; r.failed || c.returnRegister >= maxRegisters {
		return nil
	}
	return c
}

// A reader reads DWARF's numbers. Negative ones are in two's complement. After a failure it gives zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) fixed(size uint64) uint64 {
	var word [8]byte
	copy(word[:], r.take(size))
	return binary.LittleEndian.Uint64(word[:])
}

func (r *reader) fixedSigned(size uint64) uint64 { return extendSign(r.fixed(size), 8*size) }

func extendSign(value, bits uint64) uint64 {
	unused := 64 - min(bits, 64)
	return uint64(int64(value<<unused) >> unused)
}

func (r *reader) leb128() (value, bits uint64) {
	for {
		b := r.fixed(1)
		if value, bits = value|b&0x7f<<bits, bits+7; b < 0x80 {
			return value, bits
		}
	}
}

func (r *reader) unsigned() uint64 {
	value, _ := r.leb128()
	return value
}

func (r *reader) signed() uint64 { return extendSign(r.leb128()) }

// formatMask selects the part of a DW_EH_PE encoding that says how the number is stored.
const formatMask = 0x0f

// pointer reads one that lies at an address.
func (r *reader) pointer(encoding byte, address uint64) uint64 {
	const relative = 0x10
	if encoding&^formatMask == 0 {
		address = 0
	} else if encoding&^formatMask != relative {
		r.fail()
	}
	switch format := encoding & formatMask; format {
	case 0:
		return address + r.fixed(8)
	case 1:
		return address + r.unsigned()
	case 2, 3, 4:
		return address + r.fixed(1<<(format-1))
	case 9:
		return address + r.signed()
	case 10, 11, 12:
		return address + r.fixedSigned(1<<(format-9))
	}
	r.fail()
	return 0
}
