package dexsym

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/words"
)

var le = binary.LittleEndian

// A stringTable holds each string once, ended by a zero. The empty one comes first.
type stringTable struct {
	data    []byte
	offsets map[string]uint32
}

func newStringTable() *stringTable {
	return &stringTable{data: []byte{0}, offsets: map[string]uint32{"": 0}}
}

func (t *stringTable) add(s string) uint32 {
	offset, found := t.offsets[s]
	if !found {
		offset = uint32(len(t.data))
		t.offsets[s], t.data = offset, append(append(t.data, s...), 0)
	}
	return offset
}

// An elfSection is a header that still lacks its name and place.
type elfSection struct {
	name   string
	header elf.Section64
	data   []byte
}

// WriteELF writes the table as a file of debug information: it has a section for each dex file, but not its bytes.
func (t *Table) WriteELF(w io.Writer) error {
	names := newStringTable()
	sections, symbols := []elfSection{{}}, make([]byte, elf.Sym64Size)
	for i, s := range t.Sections {
		name := ".text"
		if i > 0 {
			name = fmt.Sprint(".text.", i)
		}
		symbols = s.appendSymbols(symbols, uint16(len(sections)), names)
		sections = append(sections, elfSection{name: name, header: elf.Section64{
			Type: uint32(elf.SHT_NOBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Addr: s.Base, Size: s.Size,
		}})
	}
	// DWARF's strings start with the symbols' names.
	symbolNames := len(names.data)
	d := newDWARF(t, names)
	if d.undecoded > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("no lines for %s with broken code, such as %v", words.Count(d.undecoded, "method"), d.firstFailure))
	}
	bits, text := elf.Section64{Type: uint32(elf.SHT_PROGBITS)}, elf.Section64{Type: uint32(elf.SHT_STRTAB)}
	return writeSections(w, append(sections, []elfSection{
		{".symtab", elf.Section64{Type: uint32(elf.SHT_SYMTAB), Link: uint32(len(sections) + 1), Info: 1, Entsize: elf.Sym64Size}, symbols},
		{".strtab", text, names.data[:symbolNames]},
		{".debug_abbrev", bits, abbreviations()},
		{".debug_info", bits, d.info},
		{".debug_aranges", bits, d.ranges},
		{".debug_line", bits, d.lines},
		{".debug_str", bits, names.data},
		{".shstrtab", text, nil},
	}...))
}

func (s *Section) appendSymbols(b []byte, section uint16, names *stringTable) []byte {
	for _, code := range s.codes {
		// Of several symbols at one address LLVM's tools show the last, which must be the one that DWARF describes.
		for _, m := range slices.Backward(code) {
			b = append(le.AppendUint32(b, names.add(m.name)), elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), 0)
			b = le.AppendUint64(le.AppendUint64(le.AppendUint16(b, section), s.Base+m.Offset), m.Size)
		}
	}
	return b
}

// writeSections writes the file's header, the sections' headers, and their data. It fills the last with their names.
func writeSections(w io.Writer, sections []elfSection) error {
	const headerSize, alignment = 64, 8 // The file's header is as large as a section's.
	tooLarge := func(s elfSection) bool { return uint64(len(s.data)) > math.MaxInt32 }
	if len(sections) >= int(elf.SHN_LORESERVE) || slices.ContainsFunc(sections, tooLarge) {
		return errors.New("the symbols do not fit one ELF file: take one dex file at a time, with --dex")
	}
	names, last := newStringTable(), len(sections)-1
	for i := range sections {
		sections[i].header.Name = names.add(sections[i].name)
	}
	sections[last].data = names.data
	padding := func(s elfSection) []byte { return make([]byte, -len(s.data)&(alignment-1)) }
	headers, offset := make([]elf.Section64, len(sections)), uint64(headerSize*(1+len(sections)))
	for i, s := range sections[1:] {
		s.header.Off, s.header.Addralign = offset, 1
		s.header.Size += uint64(len(s.data))
		headers[i+1], offset = s.header, offset+uint64(len(s.data)+len(padding(s)))
	}
	// Bytecode has no machine's number, and some tools complain of a file that names none.
	header := elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
		Ehsize: headerSize, Shoff: headerSize, Shentsize: headerSize, Shnum: uint16(len(sections)), Shstrndx: uint16(last),
	}
	// The buffer keeps the first error.
	out := bufio.NewWriter(w)
	_ = binary.Write(out, le, header)
	_ = binary.Write(out, le, headers)
	for _, s := range sections {
		_, _ = out.Write(s.data)
		_, _ = out.Write(padding(s))
	}
	return out.Flush()
}
