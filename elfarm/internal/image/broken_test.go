package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// A sketch is a small ARM64 library, to be broken. One segment maps the whole file at address 0.
type sketch struct {
	header   elf.Header64
	programs [3]elf.Prog64
	dynamic  [12]elf.Dyn64
	symbols  [3]elf.Sym64
	names    [16]byte
	hash     [8]uint32
	table    [48]byte // of relocations
	unwind   [128]byte
	data     [32]uint64
}

// Where the parts of a sketch are.
const (
	atPrograms = 64
	atDynamic  = atPrograms + 3*56
	atSymbols  = atDynamic + 12*16
	atNames    = atSymbols + 3*24
	atHash     = atNames + 16
	atTable    = atHash + 8*4
	atUnwind   = atTable + 48
	atData     = atUnwind + 128
	sketchSize = atData + 32*8
)

func encode(parts ...any) (data []byte) {
	for _, part := range parts {
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			panic(err)
		}
	}
	return data
}

// The function of a sketch, a call in it, and the landing pad of that.
const function, functionEnd, call, pad = atData + 64, atData + 128, atData + 72, atData + 96

func newSketch() *sketch {
	s := &sketch{
		header: elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_AARCH64), Phoff: atPrograms, Phnum: 3},
		programs: [3]elf.Prog64{
			{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_X), Filesz: sketchSize, Memsz: sketchSize},
			{Type: uint32(elf.PT_DYNAMIC), Vaddr: atDynamic},
			{Type: uint32(elf.PT_GNU_EH_FRAME), Vaddr: atUnwind, Memsz: 8},
		},
		symbols: [3]elf.Sym64{{}, {Name: 1, Info: 0x10}, {Name: 8, Info: 0x12, Shndx: 1, Value: function}},
		hash:    [8]uint32{1, 3, 2, 0, 0, 1},
	}
	copy(s.names[:], "\x00import\x00export\x00")
	s.set(elf.DT_STRTAB, atNames).set(elf.DT_STRSZ, 16).set(elf.DT_SYMTAB, atSymbols).set(elf.DT_HASH, atHash)
	// An .eh_frame_hdr without a list, a CIE, an FDE, the end of .eh_frame, and an LSDA.
	copy(s.unwind[:], encode([]byte{1, 3, omitted, omitted}, uint32(atUnwind+8),
		uint32(16), uint32(0), []byte("\x01zLR\x00\x01\x78\x1e\x02\x03\x03\x00"),
		uint32(20), uint32(24), uint32(function), uint32(functionEnd-function), []byte{4}, uint32(atUnwind+56), [3]byte{},
		uint32(0), []byte{omitted, omitted, 1, 4, call - function, 4, pad - function, 0}))
	return s
}

func (s *sketch) set(tag elf.DynTag, value uint64) *sketch {
	i := slices.IndexFunc(s.dynamic[:], func(d elf.Dyn64) bool { return d.Tag == 0 || d.Tag == int64(tag) })
	s.dynamic[i] = elf.Dyn64{Tag: int64(tag), Val: value}
	return s
}

func (s *sketch) rela(relocations ...elf.Rela64) *sketch {
	return s.set(elf.DT_RELA, atTable).set(elf.DT_RELASZ, uint64(copy(s.table[:], encode(relocations))))
}

func (s *sketch) packed(numbers ...int64) *sketch {
	table := []byte("APS2")
	for _, n := range numbers {
		for ; n < -64 || n > 63; n >>= 7 {
			table = append(table, byte(n)|0x80)
		}
		table = append(table, byte(n)&0x7f)
	}
	return s.set(dtAndroidRELA, atTable).set(dtAndroidRELASize, uint64(copy(s.table[:], table)))
}

func (s *sketch) bytes() []byte {
	return encode(s.header, s.programs, s.dynamic, s.symbols, s.names, s.hash, s.table, s.unwind, s.data)
}

func (s *sketch) load(t *testing.T) *Image {
	t.Helper()
	im, err := Load(s.bytes())
	if err != nil {
		t.Fatal(err)
	}
	return im
}

const relativeInfo = int64(elf.R_AARCH64_RELATIVE)

func absoluteInfo(symbol uint32) uint64 { return elf.R_INFO(symbol, uint32(elf.R_AARCH64_ABS64)) }

var breakages = map[string]func(*sketch){
	"ELF header: not an ELF file":                       func(s *sketch) { s.header.Ident[1] = 'e' },
	"ELF header: class 3":                               func(s *sketch) { s.header.Ident[elf.EI_CLASS] = 3 },
	"ELF header: not little-endian":                     func(s *sketch) { s.header.Ident[elf.EI_DATA] = 2 },
	"ELF header: type ET_REL":                           func(s *sketch) { s.header.Type = uint16(elf.ET_REL) },
	"no Android ABI has EM_ARM with 64-bit words":       func(s *sketch) { s.header.Machine = uint16(elf.EM_ARM) },
	"65535 program headers are more than Android loads": func(s *sketch) { s.header.Phnum = 65535 },
	"3 program headers at offset 0xffffffffffffffff":    func(s *sketch) { s.header.Phoff = 1<<64 - 1 },
	"program header 0: 976 bytes at offset 0x1 run":     func(s *sketch) { s.programs[0].Off = 1 },
	"program header 0: 976 bytes of the file do not":    func(s *sketch) { s.programs[0].Memsz = 1 },
	"run past the end of memory":                        func(s *sketch) { s.programs[0].Vaddr = 1<<64 - 8 },
	"there is no PT_DYNAMIC":                            func(s *sketch) { s.programs[1].Type = 0 },
	"PT_DYNAMIC at 0x10000: no DT_NULL":                 func(s *sketch) { s.programs[1].Vaddr = 0x10000 },
	"there is no DT_STRTAB":                             func(s *sketch) { s.dynamic[0].Tag = int64(elf.DT_DEBUG) },
	"neither DT_HASH nor DT_GNU_HASH":                   func(s *sketch) { s.dynamic[3].Tag = int64(elf.DT_DEBUG) },
	"DT_STRTAB: 1099511627776 bytes at 0x1f0":           func(s *sketch) { s.set(elf.DT_STRSZ, 1<<40) },
	"DT_NEEDED: the name at 16 does not end":            func(s *sketch) { s.set(elf.DT_NEEDED, 16) },
	"DT_SONAME: the name at 99 does not end":            func(s *sketch) { s.set(elf.DT_SONAME, 99) },
	"symbol 2: the name at 8 does not end":              func(s *sketch) { s.set(elf.DT_STRSZ, 10) },
	"DT_HASH at 0x200: symbol 2 is chained twice":       func(s *sketch) { s.hash[4] = 2 },
	"DT_HASH at 0x200: the table runs past":             func(s *sketch) { s.hash[0] = 1<<32 - 1 },
	"DT_HASH at 0x200: symbol 1000 is past the end":     func(s *sketch) { s.hash[2] = 1000 },
	"DT_GNU_HASH at 0x200: the table runs past":         func(s *sketch) { s.set(elf.DT_GNU_HASH, atHash).hash = [8]uint32{1, 2, 0, 0, 1} },
	"DT_INIT_ARRAY: 4096 bytes at 0x8":                  func(s *sketch) { s.set(elf.DT_INIT_ARRAY, 8).set(elf.DT_INIT_ARRAYSZ, 4096) },
	"DT_RELA: 4096 bytes at 0x220":                      func(s *sketch) { s.rela().set(elf.DT_RELASZ, 4096) },
	"the relocation of 0x10000 is outside":              func(s *sketch) { s.rela(elf.Rela64{Off: 0x10000, Info: absoluteInfo(1)}) },
	"the relocation of 0x8: symbol 1000 is past":        func(s *sketch) { s.rela(elf.Rela64{Off: 8, Info: absoluteInfo(1000)}) },
	"does not start with APS2":                          func(s *sketch) { s.packed(0, 0).table[3] = '1' },
	"DT_ANDROID_RELA at 0x220: there are more":          func(s *sketch) { s.packed(1<<60, 0, 1<<60, 3, 0, relativeInfo) },
	"a group has 2 relocations, of 1":                   func(s *sketch) { s.packed(1, 0, 2, 3, 8, relativeInfo) },
	"ends before its last relocation":                   func(s *sketch) { s.packed(2, 0, 0, 0, 2, 0, 8, relativeInfo) },
	"DT_RELR at 0x220: there are more": func(s *sketch) {
		s.set(dtRELR, atTable).set(dtRELRSize, 48)
		copy(s.table[:], encode([]int64{0, -1, 0, -1}))
	},
}

func TestBrokenLibrariesAreErrors(t *testing.T) {
	for want, breakage := range breakages {
		s := newSketch()
		breakage(s)
		if _, err := Load(s.bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	whole := newSketch().bytes()
	for size := range whole {
		if _, err := Load(whole[:size]); err == nil {
			t.Errorf("the first %d bytes load", size)
		}
	}
}

func TestSegmentsAreBounded(t *testing.T) {
	s := newSketch()
	s.header.Phoff, s.header.Phnum = sketchSize, 66
	_, err := Load(encode(s.bytes(), slices.Repeat(s.programs[:1], 65), s.programs[1]))
	if err == nil || !strings.Contains(err.Error(), "65 segments are more") {
		t.Errorf("got %v", err)
	}
}

func TestOverlappingNamesAreBounded(t *testing.T) {
	const count, length = 100, 10000
	s := newSketch().set(elf.DT_STRTAB, sketchSize).set(elf.DT_STRSZ, length+1)
	dynamic := encode(slices.Repeat([]elf.Dyn64{{Tag: int64(elf.DT_NEEDED)}}, count), s.dynamic)
	s.programs[1].Vaddr = sketchSize + length + 1
	s.programs[0].Filesz = s.programs[1].Vaddr + uint64(len(dynamic))
	s.programs[0].Memsz = s.programs[0].Filesz
	_, err := Load(slices.Concat(s.bytes(), bytes.Repeat([]byte("x"), length), []byte{0}, dynamic))
	if err == nil || !strings.Contains(err.Error(), "the names add up") {
		t.Errorf("got %v", err)
	}
}

// These are forms that lld does not write, but the linker of Android reads.
func TestUnusualRelocations(t *testing.T) {
	twice := newSketch().rela(elf.Rela64{Off: atData, Info: absoluteInfo(1)}, elf.Rela64{Off: atData, Info: absoluteInfo(2), Addend: 4})
	// A group that shares everything, then one that goes back and has no addends.
	shared := newSketch().packed(3, atData, 2, 15, 8, relativeInfo, 40, 1, 0, -16, int64(absoluteInfo(1)))
	for _, test := range []struct {
		sketch  *sketch
		address uint64
		want    Pointer
	}{
		{twice, atData, Pointer{Address: function + 4}},
		{newSketch().rela(elf.Rela64{Off: 0, Info: absoluteInfo(0), Addend: 4}), 0, Pointer{Indirect: true}},
		{shared, atData + 8, Pointer{Address: 40}},
		{shared, atData + 16, Pointer{Address: 40}},
		{shared, atData, Pointer{Import: "import"}},
	} {
		im := test.sketch.load(t)
		if got, ok := im.Pointer(test.address); !ok || got != test.want {
			t.Errorf("%#x holds %+v (%v), want %+v", test.address, got, ok, test.want)
		}
		exercise(t, im)
	}
}

func TestOldVersionsAreNotExported(t *testing.T) {
	s := newSketch().set(elf.DT_VERSYM, atTable)
	for version, want := range map[uint16]int{2: 1, 0x8002: 0} {
		copy(s.table[:], encode([]uint16{0, 0, version}))
		if got := s.load(t).Exports; len(got) != want {
			t.Errorf("version %#x exports %+v", version, got)
		}
	}
}

func TestUnwindTablesWithoutAList(t *testing.T) {
	im := newSketch().load(t)
	for address, want := range map[uint64]span{
		function - 1: {0, function}, function: {function, functionEnd}, functionEnd: {functionEnd, sketchSize}, sketchSize: {},
	} {
		if start, end := im.Extent(address); (span{start, end}) != want {
			t.Errorf("the extent of %#x is %#x to %#x, want %#x", address, start, end, want)
		}
	}
	for address, want := range map[uint64]uint64{0: 0, call: 0, call + 4: pad, call + 8: 0} {
		if got, ok := im.LandingPad(address); got != want || ok != (want != 0) {
			t.Errorf("a call that returns to %#x lands at %#x (%v), want %#x", address, got, ok, want)
		}
	}
}

func TestBrokenUnwindTablesAreIgnored(t *testing.T) {
	for place, offset := range map[string]int{
		"version": 0, "CIE's length": 11, "CIE's id": 12, "augmentation": 18, "FDE's CIE": 32, "LSDA's address": 47, "sites' encoding": 58, "sites' length": 59,
	} {
		s := newSketch()
		s.unwind[offset] = 0x77
		if got, ok := s.load(t).LandingPad(call + 4); ok {
			t.Errorf("with a bad %s, the call lands at %#x", place, got)
		}
	}
}

func TestLyingSectionHeadersChangeNothing(t *testing.T) {
	l := link(t, compile(t, "testdata/pointers.c", targets["arm64"]...))
	data := bytes.Clone(l.whole.file)
	symbols := parseELF(t, l.whole).Section(".symtab")
	index := slices.IndexFunc(l.symbols, func(s elf.Symbol) bool { return s.Name == "run" }) + 1
	binary.LittleEndian.PutUint64(data[symbols.Offset+24*uint64(index)+8:], 1<<40)
	garbled := bytes.Clone(l.whole.file)
	for i := binary.LittleEndian.Uint64(data[40:]); i < uint64(len(garbled)); i++ {
		garbled[i] = 0xff
	}
	for _, data := range [][]byte{data, garbled} {
		im, err := Load(data)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(im.Exports, l.whole.Exports) || im.Variable(l.address(t, "run")) != "run" || im.Variable(l.address(t, "hidden")) != "" {
			t.Errorf("the exports are %+v, and the static variable %q", im.Exports, im.Variable(l.address(t, "hidden")))
		}
	}
}

// exercise asks an image everything, and checks what must hold of any.
func exercise(t *testing.T, im *Image) {
	functions := im.Functions()
	addresses := []uint64{0, 1<<64 - 1}
	for i, start := range functions {
		if im.Access(start) != Code || i > 0 && im.withoutMode(start) <= im.withoutMode(functions[i-1]) {
			t.Fatalf("the functions are %#x", functions)
		}
		addresses = append(addresses, start, start+12)
	}
	for _, s := range im.pointers.slots {
		if _, ok := im.Pointer(s.address); !ok {
			t.Fatalf("the relocation of %#x is lost", s.address)
		}
		addresses = append(addresses, s.value)
	}
	for _, address := range addresses {
		mapped := im.Access(im.withoutMode(address)) != Unmapped
		if start, end := im.Extent(address); (span{start, end}).contains(im.withoutMode(address)) != mapped {
			t.Fatalf("the extent of %#x is %#x to %#x", address, start, end)
		}
		if pad, ok := im.LandingPad(address); ok && im.Bytes(pad) == nil {
			t.Fatalf("the landing pad %#x is not in the file", pad)
		}
		im.Pointer(address)
		im.Variable(address)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(newSketch().packed(1, atData, 1, 8, 8, relativeInfo, function).bytes())
	for _, breakage := range breakages {
		s := newSketch()
		breakage(s)
		f.Add(s.bytes())
	}
	if !testing.Short() {
		for _, target := range []string{"thumb", "arm64"} {
			objects := []string{compile(f, "testdata/throws.cpp", targets[target]...), compile(f, "testdata/pointers.c", targets[target]...)}
			f.Add(link(f, objects[0], objects[1], "--pack-dyn-relocs=android+relr").whole.file)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if im, err := Load(data); err == nil {
			exercise(t, im)
		}
	})
}
