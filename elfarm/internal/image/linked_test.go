package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

var targets = map[string][]string{
	"arm":   {"--target=armv7a-linux-androideabi29", "-marm"},
	"thumb": {"--target=armv7a-linux-androideabi29", "-mthumb"},
	"arm64": {"--target=aarch64-linux-android29"},
}

func compile(t testing.TB, source string, flags ...string) string {
	t.Helper()
	output := filepath.Join(t.TempDir(), "compiled")
	testapks.Run(t, "clang", append([]string{"-c", "-fPIC", "-funwind-tables", "-o", output, source}, flags...)...)
	return output
}

// A linked library is loaded twice: whole, and without its section headers.
type linked struct {
	whole, stripped *Image
	symbols         []elf.Symbol // from .symtab, by debug/elf
}

func link(t testing.TB, object string, flags ...string) linked {
	t.Helper()
	whole, stripped := filepath.Join(t.TempDir(), "whole.so"), filepath.Join(t.TempDir(), "stripped.so")
	testapks.Run(t, "ld.lld", append([]string{"-shared", "--eh-frame-hdr", "-o", whole, object}, flags...)...)
	testapks.Run(t, "llvm-strip", "--strip-sections", "-o", stripped, whole)
	l := linked{whole: loadFile(t, whole), stripped: loadFile(t, stripped)}
	var err error
	if l.symbols, err = parseELF(t, l.whole).Symbols(); err != nil {
		t.Fatal(err)
	}
	return l
}

func loadFile(t testing.TB, path string) *Image {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	im, err := Load(data)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return im
}

func parseELF(t testing.TB, im *Image) *elf.File {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(im.file))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func (l linked) address(t *testing.T, name string) uint64 {
	t.Helper()
	i := slices.IndexFunc(l.symbols, func(s elf.Symbol) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no symbol %s", name)
	}
	return l.symbols[i].Value
}

func TestEveryWayOfLinkingGivesTheSameAnswer(t *testing.T) {
	for target, flags := range targets {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			object := compile(t, "testdata/pointers.c", append([]string{"-O1", "-fno-emulated-tls"}, flags...)...)
			for options, tag := range map[string]elf.DynTag{
				"--pack-dyn-relocs=none --hash-style=sysv":                                    elf.DT_HASH,
				"--pack-dyn-relocs=android --hash-style=gnu":                                  elf.DT_GNU_HASH,
				"--pack-dyn-relocs=relr --hash-style=both":                                    dtRELR,
				"--pack-dyn-relocs=android+relr --use-android-relr-tags --image-base=0x80000": dtAndroidRELR,
			} {
				t.Run(options, func(t *testing.T) {
					l := link(t, object, append(strings.Fields(options), "-soname=libpointers.so", "-z", "now")...)
					if values, _ := parseELF(t, l.whole).DynValue(tag); len(values) == 0 {
						t.Fatalf("the linker wrote no %v", tag)
					}
					checkPointers(t, l)
					checkSymbols(t, l)
				})
			}
		})
	}
}

func checkPointers(t *testing.T, l linked) {
	im := l.stripped
	own := func(name string, offset uint64) *Pointer { return &Pointer{Address: l.address(t, name) + offset} }
	run := slices.Concat(slices.Repeat([]*Pointer{own("hidden", 0)}, 80), []*Pointer{nil},
		slices.Repeat([]*Pointer{own("hidden", 12)}, 69), make([]*Pointer, 10),
		slices.Repeat([]*Pointer{{Import: "imported"}}, 10), make([]*Pointer, 29), []*Pointer{own("zeroed", 0)})
	for table, want := range map[string][]*Pointer{
		"run": run,
		"constant_table": {
			own("hidden", 4), own("exported", 8), {Import: "imported", Address: 12}, {Import: "imported", Address: im.wrap(1<<64 - 4)}, nil,
			own("local_function", 0), own("exported_function", 0), {Import: "imported_function"}, {Import: "weak_function"}, {Indirect: true},
		},
	} {
		got := make([]*Pointer, len(want))
		for i := range want {
			address := l.address(t, table) + uint64(i*im.Word)
			if p, ok := im.Pointer(address); ok {
				got[i] = &p
			}
			if p, ok := im.Pointer(address + 1); ok {
				t.Errorf("%+v is within a word of %s", p, table)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", table, diff)
		}
	}

	// On ARM a slot of the PLT holds an address, which is no addend. The GOT also has the thread-local variable, and
	// the hidden ifunc.
	var got []Pointer
	for _, name := range []string{".got", ".got.plt"} {
		section := parseELF(t, l.whole).Section(name)
		for offset := range section.Size {
			if p, ok := im.Pointer(section.Addr + offset); ok && (p.Indirect || p.Import != "") && !slices.Contains(got, p) {
				got = append(got, p)
			}
		}
	}
	if !slices.Contains(got, Pointer{Import: "imported_function"}) || !slices.Contains(got, Pointer{Indirect: true}) {
		t.Errorf("the GOT holds %+v", got)
	}
	for _, address := range []uint64{0, 1<<64 - 1} {
		if p, ok := im.Pointer(address); ok {
			t.Errorf("%+v is at %#x", p, address)
		}
	}
}

func checkSymbols(t *testing.T, l linked) {
	im := l.stripped
	functions := map[string]bool{}
	for _, s := range im.Exports {
		if functions[s.Name] = s.Function; s.Address != l.address(t, s.Name) {
			t.Errorf("%s is at %#x, want %#x", s.Name, s.Address, l.address(t, s.Name))
		}
	}
	if diff := cmp.Diff(map[string]bool{
		"exported": false, "zeroed": false, "greeting": false, "constant_table": false, "run": false, "exported_choice": false,
		"exported_function": true, "thread_address": true, "_init": true, "second_constructor": true,
	}, functions); diff != "" {
		t.Errorf("exports (-want +got):\n%s", diff)
	}
	init := []uint64{l.address(t, "_init"), l.address(t, "first_constructor"), l.address(t, "second_constructor")}
	if !slices.Equal(im.Init, init) || im.SOName != "libpointers.so" {
		t.Errorf("%s starts with %#x, want %#x", im.SOName, im.Init, init)
	}
	for _, start := range init {
		if !slices.Contains(im.Functions(), start) {
			t.Errorf("%#x is not among the functions, %#x", start, im.Functions())
		}
	}

	for name, want := range map[string]Access{"_init": Code, "greeting": ReadOnly, "constant_table": ReadOnly, "run": Writable, "zeroed": Writable} {
		if got := im.Access(l.address(t, name)); got != want {
			t.Errorf("the access to %s is %d, want %d", name, got, want)
		}
	}
	zeroed, hidden := l.address(t, "zeroed"), l.address(t, "hidden")
	if end := zeroed + 4*4096; im.Access(end) != Unmapped || im.Bytes(end) != nil || im.Bytes(zeroed) != nil {
		t.Error("there are bytes in .bss, or something after it")
	}
	if got := im.Bytes(l.address(t, "greeting") + 1); !bytes.HasPrefix(got, []byte("ello\x00")) {
		t.Errorf("the greeting is %q", got)
	}
	names := []string{im.Variable(zeroed + 4*4096 - 1), im.Variable(zeroed + 4*4096), im.Variable(hidden), l.whole.Variable(hidden + 15), l.whole.Variable(init[0])}
	if want := []string{"zeroed", "", "", "hidden", ""}; !slices.Equal(names, want) {
		t.Errorf("the variables are %q, want %q", names, want)
	}
}

// The truth is in the comments of the compiler's assembly, whose labels the assembler is told to keep.
func TestLandingPadsAreTheCompilers(t *testing.T) {
	site := regexp.MustCompile(`Call between (\S+) and (\S+)\n.*(?:jumps to (\S+)|has no landing pad)`)
	for target, flags := range targets {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			assembly := compile(t, "testdata/throws.cpp", append([]string{"-S", "-O2"}, flags...)...)
			object := assembly + ".o"
			testapks.Run(t, "llvm-mc", "--triple="+strings.TrimPrefix(flags[0], "--target="), "--filetype=obj", "--save-temp-labels", "-o", object, assembly)
			l := link(t, object, "--discard-none")
			text, err := os.ReadFile(assembly)
			if err != nil {
				t.Fatal(err)
			}
			want := map[uint64]uint64{}
			for _, match := range site.FindAllStringSubmatch(string(text), -1) {
				for call := l.address(t, match[1]); match[3] != "" && call < l.address(t, match[2]); call += 2 {
					want[call+2] = l.address(t, match[3])
				}
			}
			got := map[uint64]uint64{}
			for address := uint64(0); address < 1<<18; address += 2 {
				if pad, ok := l.stripped.LandingPad(address); ok {
					got[address] = pad
				}
			}
			if diff := cmp.Diff(want, got); diff != "" || len(want) < 5 {
				t.Errorf("%d return addresses (-want +got):\n%s", len(want), diff)
			}

			for _, s := range l.symbols {
				if !strings.HasPrefix(s.Name, "_Z") || elf.ST_TYPE(s.Info) != elf.STT_FUNC {
					continue
				}
				first := s.Value &^ 1
				start, end := l.stripped.Extent(first + s.Size - 1)
				if start != first || end < first+s.Size || target == "arm64" && end != first+s.Size {
					t.Errorf("%s has %d bytes at %#x, but its extent is %#x to %#x", s.Name, s.Size, first, start, end)
				}
			}
		})
	}
}

func TestModesAgreeWithMappingSymbols(t *testing.T) {
	for _, level := range []string{"-O0", "-O2", "-Oz"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			l := link(t, compile(t, "testdata/modes.c", append([]string{level}, targets["arm"]...)...))
			starts := l.stripped.Functions()
			if wrong := wrongModes(l.symbols, starts); len(wrong) > 0 || len(starts) < 16 {
				t.Errorf("of %d functions, these have the wrong mode: %#x", len(starts), wrong)
			}
		})
	}
}

// After an odd number of narrow instructions, the first halves of wide ones lie where A32 has its condition.
func TestThumbOutOfStep(t *testing.T) {
	for name, halfwords := range map[string][]uint16{
		"strd": {0x2300, 0xe9c0, 0x1200, 0xe9c0, 0x3308, 0xe9c0, 0x130a, 0xe9c0, 0x330c, 0xe9c0, 0x1302, 0xe9c0, 0x3304, 0x4770},
		"vfp": {
			0x680a, 0x2a01, 0xdb14, 0x3a01, 0x600a, 0xed90, 0x0b00, 0xeebd, 0x1bc0, 0xee11, 0x1a10, 0xeeb8, 0x1bc1, 0xee30, 0x0b41,
			0xeeb2, 0x1b04, 0xee20, 0x0b01, 0xed80, 0x0b00, 0xf101, 0x0030, 0xe000,
		},
	} {
		code, _ := binary.Append(nil, binary.LittleEndian, halfwords)
		if score := armScore(code); score > -decisive {
			t.Errorf("%s scores %d", name, score)
		}
	}
}

// wrongModes returns the starts whose bit 0 disagrees with the last mapping symbol before them.
func wrongModes(symbols []elf.Symbol, starts []uint64) (wrong []uint64) {
	marks := slices.DeleteFunc(slices.Clone(symbols), func(s elf.Symbol) bool { return !strings.HasPrefix(s.Name, "$") })
	slices.SortStableFunc(marks, func(a, b elf.Symbol) int { return int(a.Value) - int(b.Value) })
	mode := ""
	for _, start := range starts {
		for ; len(marks) > 0 && marks[0].Value <= start&^1; marks = marks[1:] {
			mode = marks[0].Name[:2]
		}
		if mode != [...]string{"$a", "$t"}[start&1] {
			wrong = append(wrong, start)
		}
	}
	return wrong
}

func TestOtherMachinesGiveTheirSymbols(t *testing.T) {
	source := filepath.Join(t.TempDir(), "one.c")
	if err := os.WriteFile(source, []byte("int use(void); int Java_A_f(void) { return use(); }"), 0o600); err != nil {
		t.Fatal(err)
	}
	for abi, target := range map[string]string{"x86": "i686", "x86_64": "x86_64", "riscv64": "riscv64", "mips": "mipsel", "mips64": "mips64el"} {
		flags := []string{fmt.Sprintf("--target=%s-linux-gnu", target)}
		if abi == "riscv64" {
			flags = append(flags, "-mno-relax")
		}
		l := link(t, compile(t, source, flags...))
		im := l.stripped
		if im.Machine != Other || im.ABI != abi || len(im.Exports) != 1 || im.Exports[0].Name != "Java_A_f" || im.Exports[0].Address != l.address(t, "Java_A_f") {
			t.Errorf("%s: machine %d, ABI %s, exports %+v", abi, im.Machine, im.ABI, im.Exports)
		}
	}
}
