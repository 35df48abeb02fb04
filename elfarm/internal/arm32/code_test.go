package arm32_test

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/a32"
	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
	"github.com/dexwright/dexwright/elfarm/internal/thumb"
	"github.com/dexwright/dexwright/testapks"
)

// These tests show that the exceptions excuse only data: in code, we reject nothing that LLVM accepts.

// A reader lifts a run of instructions, and keeps their distinct encodings.
type reader struct {
	lifter   a32.Lifter
	it       thumb.IT
	ops      []ir.Op
	distinct map[sample]bool
}

func (r *reader) next(code []byte, address uint64) (length int, ok bool) {
	var padded [4]byte
	copy(padded[:], code)
	s := sample{word: binary.LittleEndian.Uint32(padded[:]), thumb: address&1 != 0}
	if !s.thumb {
		r.ops, ok = r.lifter.Lift(r.ops[:0], s.word, address)
		r.distinct[s] = true
		return 4, ok
	}
	if s.word = s.word<<16 | s.word>>16; s.isNarrow() {
		s.word &^= 0xffff
	}
	if r.it != 0 {
		s.it = itHI
	}
	r.ops, length, ok = thumb.Lift(r.ops[:0], code, address&^1, &r.it)
	r.distinct[s] = true
	return length, ok
}

// requireAgreement judges the encodings that were read, and allows no exception for one that we reject.
func (r *reader) requireAgreement(t *testing.T, program string) {
	for _, isThumb := range []bool{true, false} {
		var samples []sample
		for s := range r.distinct {
			if s.thumb == isThumb {
				samples = append(samples, s)
			}
		}
		t.Logf("%8d encodings, Thumb %v", len(samples), isThumb)
		counts := judge(t, program, samples)
		if counts[agreed] == 0 {
			t.Error("no encoding agrees")
		}
		for outcome, n := range counts {
			if strings.HasPrefix(outcome, "rejected") {
				t.Errorf("%d encodings in code are %s", n, outcome)
			}
		}
	}
}

// compiledCode judges what clang makes in both instruction sets. The object's mapping symbols mark data.
func compiledCode(t *testing.T, program string) {
	r := reader{distinct: map[sample]bool{}}
	object := filepath.Join(t.TempDir(), "varied.o")
	for _, flags := range []string{
		"-marm -O0", "-marm -O2", "-marm -Oz", "-marm -O2 -march=armv8-a",
		"-mthumb -O0", "-mthumb -O2", "-mthumb -Oz", "-mthumb -O2 -march=armv8-a",
	} {
		testapks.Run(t, "clang", append(strings.Fields(flags),
			"--target=armv7a-linux-androideabi21", "-ffreestanding", "-fPIC", "-c", "-o", object, "testdata/varied.c")...)
		code, marks := mappedText(t, object)
		for i, mark := range marks[:len(marks)-1] {
			mode := uint64(strings.IndexByte("atd", mark.Name[1]))
			for at := mark.Value; mode < 2 && at < marks[i+1].Value; {
				length, ok := r.next(code[at:], at|mode)
				if !ok {
					t.Fatalf("%s: undefined at %#x", flags, at)
				}
				at += uint64(length)
			}
		}
	}
	r.requireAgreement(t, program)
}

// mappedText returns an object's code and its mapping symbols, with one more for the end.
func mappedText(t *testing.T, path string) (code []byte, marks []elf.Symbol) {
	file := openELF(t, path)
	text := file.Section(".text")
	code, err := text.Data()
	if err != nil {
		t.Fatal(err)
	}
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	marks = slices.DeleteFunc(symbols, func(s elf.Symbol) bool {
		return !strings.HasPrefix(s.Name, "$") || file.Sections[s.Section] != text
	})
	slices.SortFunc(marks, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return code, append(marks, elf.Symbol{Value: text.Size})
}

// reachableCode follows direct jumps and calls from the corpus's functions. After a call that never returns, it may
// run into a few literals.
func reachableCode(t *testing.T, program string) {
	r := reader{distinct: map[sample]bool{}}
	for _, path := range corpusLibraries(t) {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		im, err := image.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		w := walker{reader: &r, image: im, seen: make([]bool, len(file))}
		// Thumb code that is mistaken for A32 decodes to nonsense, so A32 is reached only by calls.
		w.pending = slices.DeleteFunc(slices.Clone(im.Functions()), func(start uint64) bool { return start&1 == 0 })
		w.walk()
		t.Logf("%8d instructions in %s", w.count, path)
	}
	r.requireAgreement(t, program)
}

type walker struct {
	*reader
	image *image.Image
	seen  []bool // by address: instructions, and literals that they load
	// A call may not return, so what follows one waits until the literals of all surer code are known.
	pending, afterCalls []uint64
	count               int
}

func (w *walker) walk() {
	for len(w.pending)+len(w.afterCalls) > 0 {
		var address uint64
		if n := len(w.pending); n > 0 {
			address, w.pending = w.pending[n-1], w.pending[:n-1]
		} else {
			address, w.afterCalls = w.afterCalls[0], w.afterCalls[1:]
		}
		w.run(address)
	}
}

func (w *walker) run(address uint64) {
	for w.it = 0; w.image.Access(address) == image.Code && !w.seen[address&^1]; {
		w.seen[address&^1] = true
		w.count++
		length, ok := w.next(w.image.Bytes(address&^1), address)
		if address += uint64(length); !ok || !w.follow(address) {
			return
		}
	}
}

// follow notes where the last instruction leads, and reports whether control surely can go on to the next.
func (w *walker) follow(next uint64) bool {
	if len(w.ops) == 0 {
		return true
	}
	first, last := w.ops[0], w.ops[len(w.ops)-1]
	if first.Kind == ir.Address && (last.Kind == ir.Load || last.Kind == ir.LoadVector) && last.B == ir.Zero {
		for at := first.Imm; at < min(first.Imm+int64(last.Size), int64(len(w.seen))); at++ {
			w.seen[at] = true
		}
	}
	switch last.Kind {
	case ir.Jump, ir.JumpZero, ir.JumpNonzero, ir.Call:
		w.pending = append(w.pending, uint64(last.Imm))
	}
	if last.Kind == ir.Call || last.Kind == ir.CallReg {
		w.afterCalls = append(w.afterCalls, next)
		return false
	}
	return !last.Kind.EndsBlock() || last.Cond != ir.Always || last.Kind == ir.JumpZero || last.Kind == ir.JumpNonzero
}
