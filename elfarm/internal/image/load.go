package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// abis holds Android's names for a machine with words of 4 bytes, and of 8.
var abis = map[elf.Machine][2]string{
	elf.EM_ARM:     {"armeabi-v7a", ""},
	elf.EM_AARCH64: {"", "arm64-v8a"},
	elf.EM_386:     {"x86", ""},
	elf.EM_X86_64:  {"", "x86_64"},
	elf.EM_RISCV:   {"", "riscv64"},
	elf.EM_MIPS:    {"mips", "mips64"},
}

// A loader holds what is needed only until the image is whole.
type loader struct {
	*Image
	tags    map[elf.DynTag]uint64
	symbols symbolTable
	imports map[uint32]uint32 // from a symbol's index to its name's in pointers.imports
}

// Load reads a shared library. The image refers to data, which must not change.
func Load(data []byte) (*Image, error) {
	im := &Image{file: data}
	l := loader{Image: im, tags: map[elf.DynTag]uint64{}, imports: map[uint32]uint32{}}
	headers, err := l.readHeader()
	if err != nil {
		return nil, fmt.Errorf("ELF header: %w", err)
	}
	dynamic, err := l.mapSegments(headers)
	if err != nil {
		return nil, err
	}
	if err := l.readDynamic(dynamic); err != nil {
		return nil, err
	}
	if err := l.readExports(); err != nil {
		return nil, err
	}
	if im.Machine != Other {
		if err := l.relocate(); err != nil {
			return nil, err
		}
	}
	if err := l.readInit(); err != nil {
		return nil, err
	}
	im.frames = sync.OnceValue(im.readFrames)
	im.functions = sync.OnceValue(im.findFunctions)
	im.variables = sync.OnceValue(im.readVariables)
	return im, nil
}

// byWord returns the size or offset that applies to the library's class, ELF32 or ELF64.
func (im *Image) byWord(narrow, wide uint64) uint64 {
	if im.Word == 4 {
		return narrow
	}
	return wide
}

// readHeader returns the program headers.
func (l *loader) readHeader() (cursor, error) {
	if !bytes.HasPrefix(l.file, []byte(elf.ELFMAG)) || len(l.file) < elf.EI_NIDENT {
		return cursor{}, errors.New("not an ELF file")
	}
	class := elf.Class(l.file[elf.EI_CLASS])
	if class != elf.ELFCLASS32 && class != elf.ELFCLASS64 {
		return cursor{}, fmt.Errorf("class %d is neither 32-bit nor 64-bit", class)
	}
	if elf.Data(l.file[elf.EI_DATA]) != elf.ELFDATA2LSB {
		return cursor{}, errors.New("not little-endian, as Android requires")
	}
	l.Word = 4 * int(class)

	c := l.atOffset(elf.EI_NIDENT)
	kind, machine := elf.Type(c.u16()), elf.Machine(c.u16())
	c.u32()  // e_version
	c.word() // e_entry
	offset := c.word()
	c.word()  // e_shoff
	c.take(8) // e_flags, e_ehsize, and e_phentsize, which the linker does not trust
	count := uint64(c.u16())
	if c.broken {
		return cursor{}, fmt.Errorf("the file ends after %d bytes", len(l.file))
	}
	if kind != elf.ET_DYN {
		return cursor{}, fmt.Errorf("type %v is not that of a shared library", kind)
	}
	if l.ABI = abis[machine][class-1]; l.ABI == "" {
		return cursor{}, fmt.Errorf("no Android ABI has %v with %d-bit words", machine, 8*l.Word)
	}
	switch machine {
	case elf.EM_ARM:
		l.Machine = ARM
	case elf.EM_AARCH64:
		l.Machine = ARM64
	default:
		l.Machine = Other
	}

	size := count * l.byWord(32, 56)
	if size > 1<<16 {
		return cursor{}, fmt.Errorf("%d program headers are more than Android loads", count)
	}
	c = l.atOffset(offset)
	headers := c.part(size)
	if headers.broken {
		return cursor{}, fmt.Errorf("%d program headers at offset %#x run past the end of the file", count, offset)
	}
	return headers, nil
}

func readProgramHeader(c *cursor) (p elf.ProgHeader) {
	p.Type = elf.ProgType(c.u32())
	if c.wordSize == 8 {
		p.Flags = elf.ProgFlag(c.u32())
	}
	p.Off, p.Vaddr, p.Paddr, p.Filesz, p.Memsz = c.word(), c.word(), c.word(), c.word(), c.word()
	if c.wordSize == 4 {
		p.Flags = elf.ProgFlag(c.u32())
	}
	p.Align = c.word()
	return p
}

// mapSegments returns the address of the dynamic table.
func (l *loader) mapSegments(headers cursor) (uint64, error) {
	var dynamic []uint64
	for i := 0; len(headers.data) > 0; i++ {
		p := readProgramHeader(&headers)
		memory := span{p.Vaddr, p.Vaddr + p.Memsz}
		switch p.Type {
		case elf.PT_LOAD:
			if err := l.mapSegment(p, memory); err != nil {
				return 0, fmt.Errorf("program header %d: %w", i, err)
			}
		case elf.PT_DYNAMIC:
			dynamic = append(dynamic, p.Vaddr)
		case elf.PT_GNU_RELRO:
			l.relro = append(l.relro, memory)
		case elf.PT_GNU_EH_FRAME:
			l.ehFrame = memory
		case elf.PT_ARM_EXIDX:
			l.exidx = memory
		}
	}
	// Every look-up of an address goes through them in turn. Linkers write about five.
	const mostSegments = 64
	if count := len(l.segments) + len(l.relro); count > mostSegments {
		return 0, fmt.Errorf("program headers: %d segments are more than the %d that are supported", count, mostSegments)
	}
	if len(dynamic) == 0 {
		return 0, errors.New("program headers: there is no PT_DYNAMIC")
	}
	slices.Reverse(l.segments)
	return dynamic[0], nil
}

func (l *loader) mapSegment(p elf.ProgHeader, memory span) error {
	c := l.atOffset(p.Off)
	s := segment{span: memory, data: c.take(p.Filesz), access: ReadOnly}
	switch {
	case c.broken && p.Filesz > 0:
		return fmt.Errorf("%d bytes at offset %#x run past the end of the file", p.Filesz, p.Off)
	case p.Filesz > p.Memsz:
		return fmt.Errorf("%d bytes of the file do not fit in %d of memory", p.Filesz, p.Memsz)
	case memory.end < memory.start || l.wrap(memory.end) != memory.end:
		return fmt.Errorf("%d bytes at %#x run past the end of memory", p.Memsz, p.Vaddr)
	case p.Flags&elf.PF_X != 0:
		s.access = Code
		l.CodeSize = min(l.CodeSize+len(s.data), len(l.file)) // segments may share their bytes
	case p.Flags&elf.PF_W != 0:
		s.access = Writable
	}
	l.segments = append(l.segments, s)
	return nil
}

func (l *loader) readDynamic(address uint64) error {
	var needed []uint64
	for c := l.at(address); ; {
		tag, value := elf.DynTag(c.word()), c.word()
		if c.broken {
			return fmt.Errorf("PT_DYNAMIC at %#x: no DT_NULL ends it within the file's segments", address)
		}
		if tag == elf.DT_NULL {
			break
		}
		if tag == elf.DT_NEEDED {
			needed = append(needed, value)
		}
		l.tags[tag] = value
	}
	for _, tag := range []elf.DynTag{elf.DT_STRTAB, elf.DT_SYMTAB} {
		if _, ok := l.tags[tag]; !ok {
			return fmt.Errorf("PT_DYNAMIC at %#x: there is no %v", address, tag)
		}
	}
	names, err := l.table("DT_STRTAB", elf.DT_STRTAB, elf.DT_STRSZ)
	if err != nil {
		return err
	}
	l.symbols = l.newSymbolTable(l.at(l.tags[elf.DT_SYMTAB]), names.data)

	if offset, ok := l.tags[elf.DT_SONAME]; ok {
		if l.SOName, err = l.symbols.name(offset); err != nil {
			return fmt.Errorf("DT_SONAME: %w", err)
		}
	}
	for _, offset := range needed {
		name, err := l.symbols.name(offset)
		if err != nil {
			return fmt.Errorf("DT_NEEDED: %w", err)
		}
		l.Needed = append(l.Needed, name)
	}
	return nil
}

// table returns the bytes that two dynamic tags give the address and the size of. Without the tags it is empty.
func (l *loader) table(name string, addressTag, sizeTag elf.DynTag) (cursor, error) {
	address, ok := l.tags[addressTag]
	if !ok {
		return cursor{}, nil
	}
	c := l.at(address)
	table := c.part(l.tags[sizeTag])
	if table.broken {
		return cursor{}, fmt.Errorf("%s: %d bytes at %#x are not within a segment of the file", name, l.tags[sizeTag], address)
	}
	return table, nil
}

func (l *loader) readInit() error {
	add := func(address uint64) {
		if address != 0 && address != l.wrap(^uint64(0)) {
			l.Init = append(l.Init, address)
		}
	}
	add(l.tags[elf.DT_INIT])
	array, err := l.table("DT_INIT_ARRAY", elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ)
	for ; len(array.data) >= l.Word; array.word() {
		if p, ok := l.Pointer(array.address); ok && p.Import == "" && !p.Indirect {
			add(p.Address)
		}
	}
	return err
}
