package elfarm_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/testapks/native"
)

var mutants = flag.Int("mutants", 12, "analyse this `many` damaged copies of each fixture library")

// FuzzLibrary analyses any file.
func FuzzLibrary(f *testing.F) {
	hello, err := os.ReadFile("testdata/libhello.so")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(hello)
	f.Fuzz(func(t *testing.T, data []byte) { checkRepeatable(t, data) })
}

// FuzzCode analyses any code, as a native method of a sound library.
func FuzzCode(f *testing.F) {
	f.Add(uint8(a64), words(0xf9400008, 0xf9401902, 0xd61f0040)) // each calls FindClass
	f.Add(uint8(a32), words(0xe5902000, 0xe5922018, 0xe12fff12))
	f.Add(uint8(thumb), words(0x69926802, 0x4710))
	f.Add(uint8(a64), endlessTailCalls)
	f.Fuzz(func(t *testing.T, set uint8, code []byte) {
		if !checkRepeatable(t, wrap(instructionSet(set%3), code, 0)) {
			t.Error("the library was rejected")
		}
	})
}

// checkRepeatable wants the same outcome twice, and reports whether that is a result.
func checkRepeatable(t *testing.T, data []byte) bool {
	t.Helper()
	libraries := []elfarm.Library{{Name: "libx.so", Data: data}}
	first, err := elfarm.Analyze(t.Context(), libraries, nil)
	second, _ := elfarm.Analyze(t.Context(), libraries, nil)
	if (first == nil) == (err == nil) {
		t.Fatalf("got %v, and the error %v", first, err)
	}
	if !reflect.DeepEqual(first, second) {
		t.Fatalf("-first +second:\n%.3000s", cmp.Diff(first, second))
	}
	return err == nil
}

// checkMutants damages the code, constants, data and tables of a build's libraries.
func checkMutants(t *testing.T, build *native.Build) {
	random := rand.New(rand.NewPCG(5, 5))
	analysed := 0
	for _, l := range build.Libraries {
		file, err := elf.NewFile(bytes.NewReader(l.Data))
		if err != nil {
			t.Fatal(err)
		}
		sections := slices.DeleteFunc(slices.Clone(file.Sections), func(s *elf.Section) bool {
			return s.Flags&elf.SHF_ALLOC == 0 || s.Type == elf.SHT_NOBITS || s.Size < 8
		})
		for range *mutants {
			data := slices.Clone(l.Data)
			for _, s := range []*elf.Section{file.Section(".text"), sections[random.IntN(len(sections))]} {
				mutate(random, data[s.Offset:][:s.Size])
			}
			if checkRepeatable(t, data) {
				analysed++
			}
		}
	}
	if all := *mutants * len(build.Libraries); analysed < all/2 {
		t.Errorf("only %d of %d got past the loader", analysed, all)
	}
}

func mutate(random *rand.Rand, data []byte) {
	word := func() []byte { return data[4*random.IntN(len(data)/4):][:4] }
	for range 1 + random.IntN(1+len(data)/64) {
		switch random.IntN(8) {
		case 0:
			binary.LittleEndian.PutUint32(word(), random.Uint32())
		case 1, 2, 3:
			copy(word(), word())
		default:
			word()[random.IntN(4)] ^= 1 << random.IntN(8)
		}
	}
}
