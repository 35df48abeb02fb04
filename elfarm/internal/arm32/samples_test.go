package arm32_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/thumb"
	"github.com/dexwright/dexwright/testapks"
)

// itHI is a block of one instruction with the condition hi, in which no mnemonic ends.
const itHI thumb.IT = 0x88

func TestAgainstJudges(t *testing.T) {
	program := buildJudges(t)
	for _, set := range []struct {
		name    string
		samples func(*testing.T) []sample
	}{
		{"16-bit", func(*testing.T) []sample { return narrowSamples(0) }},
		{"16-bit in IT", func(*testing.T) []sample { return narrowSamples(itHI) }},
		{"random Thumb", func(*testing.T) []sample { return randomSamples(true) }},
		{"random A32", func(*testing.T) []sample { return randomSamples(false) }},
		{"corpus Thumb", corpusThumb},
		{"corpus A32", corpusA32},
	} {
		t.Run(set.name, func(t *testing.T) {
			t.Parallel()
			samples := set.samples(t)
			t.Logf("%8d encodings", len(samples))
			if counts := judge(t, program, samples); counts[agreed] < len(samples)/4 {
				t.Errorf("only %d of %d encodings agree", counts[agreed], len(samples))
			}
		})
	}
	t.Run("compiled", func(t *testing.T) {
		t.Parallel()
		compiledCode(t, program)
	})
	t.Run("reachable", func(t *testing.T) {
		t.Parallel()
		reachableCode(t, program)
	})
}

func narrowSamples(it thumb.IT) (samples []sample) {
	for half := range uint32(0xe800) {
		samples = append(samples, sample{half << 16, true, it})
	}
	return samples
}

// randomSamples makes 32-bit encodings. Some nibbles are all zeros or all ones, as many instructions demand.
func randomSamples(isThumb bool) (samples []sample) {
	random := rand.New(rand.NewPCG(1, 2))
	for len(samples) < 200_000 {
		s := sample{word: random.Uint32(), thumb: isThumb}
		for shift := 0; shift < 20; shift += 4 {
			switch random.IntN(8) {
			case 0:
				s.word |= 15 << shift
			case 1:
				s.word &^= 15 << shift
			}
		}
		if isThumb || random.IntN(4) > 0 {
			s.word |= 0b111 << 29
		}
		if !s.isNarrow() {
			samples = append(samples, s)
		}
	}
	return samples
}

func corpusLibraries(t *testing.T) (paths []string) {
	for _, library := range testapks.Libraries(t) {
		if library.ABI == "armeabi-v7a" {
			paths = append(paths, library.Path)
		}
	}
	return paths
}

func openELF(t *testing.T, path string) *elf.File {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// corpusCode returns the executable sections of the corpus's ARM libraries.
func corpusCode(t *testing.T) (sections [][]byte) {
	for _, path := range corpusLibraries(t) {
		for _, section := range openELF(t, path).Sections {
			if section.Flags&elf.SHF_EXECINSTR == 0 {
				continue
			}
			data, err := section.Data()
			if err != nil {
				t.Fatal(err)
			}
			sections = append(sections, data)
		}
	}
	return sections
}

// distinct returns each word once, or by default every seventh. Neighbours in order differ mostly in their operands.
func distinct(words []uint32, isThumb bool) (samples []sample) {
	slices.Sort(words)
	for i, word := range slices.Compact(words) {
		if i%7 == 0 || testapks.Everything() {
			samples = append(samples, sample{word: word, thumb: isThumb})
		}
	}
	return samples
}

// corpusThumb takes every halfword that could start a 32-bit instruction, be it code, a literal, A32 or the middle of
// another instruction. So no code is missed, and nothing rests on a guess at where it is.
func corpusThumb(t *testing.T) []sample {
	var words []uint32
	for _, code := range corpusCode(t) {
		for ; len(code) >= 4; code = code[2:] {
			word := binary.LittleEndian.Uint32(code)
			if s := (sample{word: word<<16 | word>>16, thumb: true}); !s.isNarrow() {
				words = append(words, s.word)
			}
		}
	}
	return distinct(words, true)
}

// corpusA32 likewise takes every word.
func corpusA32(t *testing.T) []sample {
	var words []uint32
	for _, code := range corpusCode(t) {
		for ; len(code) >= 4; code = code[4:] {
			words = append(words, binary.LittleEndian.Uint32(code))
		}
	}
	return distinct(words, false)
}
