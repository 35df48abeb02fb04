package image

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func hex(t *testing.T, text string) uint64 {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// LLVM's tools read the section headers, which the loader does not.
func TestCorpusAgreesWithLLVM(t *testing.T) {
	for _, library := range testapks.Libraries(t) {
		t.Run(library.Source+"/"+library.ABI, func(t *testing.T) {
			t.Parallel()
			im := loadFile(t, library.Path)
			needed, err := parseELF(t, im).ImportedLibraries()
			if err != nil || im.ABI != library.ABI || !slices.Equal(im.Needed, needed) {
				t.Errorf("it is for %s and needs %q, want %q (%v)", im.ABI, im.Needed, needed, err)
			}
			defined := checkExports(t, im, library.Path)
			if library.IsARM() {
				checkRelocations(t, im, library.Path, defined)
				checkFrames(t, im, library.Path)
				checkCallSites(t, im)
			}
			if im.Machine == ARM {
				checkGuessedModes(t, im)
			}
		})
	}
}

func checkExports(t *testing.T, im *Image, path string) (defined map[string]bool) {
	want := map[Symbol]bool{}
	defined = map[string]bool{}
	for line := range strings.Lines(testapks.Run(t, "llvm-readelf", "--dyn-syms", "--wide", path)) {
		// Num: Value Size Type Bind Vis Ndx Name
		if f := strings.Fields(line); len(f) == 8 && f[0] != "Num:" && f[6] != "UND" && f[4] != "LOCAL" && f[3] != "TLS" {
			size, _ := strconv.ParseUint(f[2], 0, 64)
			name, _, _ := strings.Cut(f[7], "@")
			want[Symbol{name, hex(t, f[1]), size, f[3] == "FUNC"}], defined[name] = true, true
		}
	}
	if i := slices.IndexFunc(im.Exports, func(s Symbol) bool { return !want[s] }); i >= 0 {
		t.Errorf("LLVM does not list %+v", im.Exports[i])
	}
	if len(im.Exports) != len(want) {
		t.Errorf("there are %d exports, want %d", len(im.Exports), len(want))
	}
	return defined
}

func checkRelocations(t *testing.T, im *Image, path string, defined map[string]bool) {
	sections, contents := parseELF(t, im).Sections, im.file
	inPlace := func(address uint64) uint64 {
		i := slices.IndexFunc(sections, func(s *elf.Section) bool { return s.Type != elf.SHT_NOBITS && address-s.Addr < s.Size })
		return uint64(binary.LittleEndian.Uint32(contents[sections[i].Offset+address-sections[i].Addr:]))
	}
	count := 0
	for line := range strings.Lines(testapks.Run(t, "llvm-readelf", "--relocs", "--wide", path)) {
		// Offset Info Type [Value Name +] [Addend]
		f := strings.Fields(line)
		if len(f) < 3 || !strings.HasPrefix(f[2], "R_") {
			continue
		}
		count++
		address, kind := hex(t, f[0]), strings.SplitN(f[2], "_", 3)[2]
		var want Pointer
		if im.Machine == ARM64 {
			want.Address = hex(t, f[len(f)-1])
		} else if kind == "RELATIVE" || kind == "ABS32" {
			want.Address = inPlace(address)
		}
		switch kind {
		case "RELATIVE":
		case "ABS32", "ABS64", "GLOB_DAT", "JUMP_SLOT":
			if name, _, _ := strings.Cut(f[4], "@"); defined[name] {
				want.Address += hex(t, f[3])
			} else {
				want.Import = name
			}
		default:
			want = Pointer{Indirect: true}
		}
		if got, ok := im.Pointer(address); !ok || got != want {
			t.Fatalf("%sgives %+v (%v), want %+v", line, got, ok, want)
		}
	}
	if count != len(im.pointers.slots) {
		t.Errorf("there are %d relocations, want %d", len(im.pointers.slots), count)
	}
}

var (
	fdeLine   = regexp.MustCompile(`^\w+ \w+ \w+ FDE cie=\w+ pc=(\w+)\.\.\.(\w+)`)
	exidxLine = regexp.MustCompile(`^ *FunctionAddress: (\w+)`)
)

func checkFrames(t *testing.T, im *Image, path string) {
	var want []frame
	if im.Machine == ARM64 {
		for line := range strings.Lines(testapks.Run(t, "llvm-dwarfdump", "--eh-frame", path)) {
			if lsda, ok := strings.CutPrefix(line, "  LSDA Address: "); ok {
				want[len(want)-1].lsda = hex(t, strings.TrimSpace(lsda))
			} else if m := fdeLine.FindStringSubmatch(line); m != nil {
				want = append(want, frame{start: hex(t, m[1]), end: hex(t, m[2])})
			}
		}
	} else {
		for line := range strings.Lines(testapks.Run(t, "llvm-readelf", "--unwind", path)) {
			if m := exidxLine.FindStringSubmatch(line); m != nil {
				want = append(want, frame{start: hex(t, m[1])})
			}
		}
		want = want[:len(want)-1] // the mark of the code's end
	}
	if len(want) == 0 {
		t.Fatal("LLVM lists no frames")
	}
	for _, f := range want {
		start, end := im.Extent(f.start)
		if start != f.start || f.end > f.start && (end != f.end || im.frameBefore(f.start).lsda != f.lsda) {
			t.Fatalf("the extent of %#v is %#x to %#x, from %#v", f, start, end, im.frameBefore(f.start))
		}
	}
	if got := len(im.frames()); got > len(want) {
		t.Errorf("there are %d frames, want %d", got, len(want))
	}
}

// No tool prints an LSDA, but one that is misread would not stay within its function.
func checkCallSites(t *testing.T, im *Image) {
	frames, tables, withPads := im.frames(), 0, 0
	for i, f := range frames[:len(frames)-1] {
		if f.lsda == 0 {
			continue
		}
		sites, rows := im.readLSDA(f)
		if tables++; len(sites) > 0 {
			withPads++
		}
		function := span{im.withoutMode(f.start), frames[i+1].start}
		for _, site := range sites {
			if pad, ok := im.LandingPad(site.end); !ok || !function.contains(pad) || !function.contains(site.end-1) {
				t.Fatalf("%#v, one of %d rows, lands at %#x (%v) outside %#v", site, rows, pad, ok, function)
			}
		}
	}
	t.Logf("%d of %d LSDAs have landing pads", withPads, tables)
	if tables > 100 && withPads < tables*9/10 {
		t.Error("that is too few")
	}
}

// The modes of exported functions are known, so they can be guessed as if they were not.
func checkGuessedModes(t *testing.T, im *Image) {
	var known []uint64
	for _, s := range im.Exports {
		if s.Function {
			known = append(known, s.Address)
		}
	}
	starts := slices.Clone(im.Functions())
	for i := range starts {
		starts[i] &^= 1
	}
	blind := &Image{segments: im.segments}
	guessed := blind.withModes(starts, nil)
	count := len(known)
	wrong := slices.DeleteFunc(known, func(start uint64) bool {
		_, found := slices.BinarySearch(guessed, start)
		return found
	})
	t.Logf("%d of %d modes guessed wrong", len(wrong), count)
	if len(wrong) > count/1000 {
		t.Errorf("the mode of %d of %d exports is guessed wrong: %#x", len(wrong), count, wrong[:min(len(wrong), 20)])
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, library := range testapks.Libraries(b) {
		if library.Source != "nativescript9" || !library.IsARM() {
			continue
		}
		data, err := os.ReadFile(library.Path)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(library.ABI, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				im, err := Load(data)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(im.Functions())), "functions")
				b.ReportMetric(float64(len(im.pointers.slots)), "relocations")
			}
		})
	}
}
