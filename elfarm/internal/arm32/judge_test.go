package arm32_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/a32"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
	"github.com/dexwright/dexwright/elfarm/internal/thumb"
	"github.com/dexwright/dexwright/testapks"
)

// A sample is an instruction to judge.
type sample struct {
	// word is as the architecture's manual writes it. A 16-bit instruction is in the high half.
	word  uint32
	thumb bool
	it    thumb.IT // a block of one instruction, or 0
}

func (s sample) code() (code [4]byte) {
	if s.thumb {
		s.word = s.word<<16 | s.word>>16
	}
	binary.LittleEndian.PutUint32(code[:], s.word)
	return code
}

func (s sample) isNarrow() bool { return s.thumb && s.word>>27 < 0b11101 }

// A verdict is one judge's reading of a sample. Its length is 0 if the judge rejects it.
type verdict struct {
	length int
	text   string
}

// A hearing has all that is said about a sample.
type hearing struct {
	sample
	llvm, capstone verdict
	capstoneWrites uint32

	ops    []ir.Op
	length int
	ok     bool
	next   thumb.IT
}

// A court compares the lifters with LLVM and Capstone.
type court struct {
	t          *testing.T
	lifter     a32.Lifter
	ours, text effect
	assembly   assembly
	counts     map[string]int
	failures   map[string][]string // by mnemonic and fault
}

// buildJudges compiles the program that runs both disassemblers.
func buildJudges(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "judges")
	testapks.Tool(t, "llvm-objdump") // its package brings the library
	testapks.Run(t, "clang", "-O1", "-o", program, "testdata/judges.c", "-lcapstone", "-lLLVM-14")
	return program
}

// judge hears samples of one instruction set, and returns how many had each outcome.
func judge(t *testing.T, program string, samples []sample) map[string]int {
	c := court{t: t, counts: map[string]int{}, failures: map[string][]string{}}
	c.assembly.effect = &c.text
	for batch := range slices.Chunk(samples, 1<<18) {
		c.hear(program, batch)
	}
	for _, outcome := range slices.Sorted(maps.Keys(c.counts)) {
		t.Logf("%8d %s", c.counts[outcome], outcome)
	}
	for _, kind := range slices.Sorted(maps.Keys(c.failures)) {
		t.Errorf("%s (%d times): %s", kind, len(c.failures[kind]), c.failures[kind][0])
	}
	return c.counts
}

func (c *court) hear(program string, samples []sample) {
	var input []byte
	for _, s := range samples {
		code := s.code()
		input = append(append(input, byte(s.it)), code[:]...)
	}
	path, mode := filepath.Join(c.t.TempDir(), "input"), "arm"
	if err := os.WriteFile(path, input, 0o600); err != nil {
		c.t.Fatal(err)
	}
	if samples[0].thumb {
		mode = "thumb"
	}
	lines := strings.Split(strings.ReplaceAll(testapks.Run(c.t, program, mode, path), "\t", " "), "\n")
	if len(lines) != len(samples)+1 {
		c.t.Fatalf("%d verdicts on %d samples", len(lines)-1, len(samples))
	}
	var h hearing
	for i, s := range samples {
		h.sample = s
		h.read(lines[i])
		c.decide(&h)
	}
}

// reusedCoprocessor matches what Capstone 4 makes of the encodings that ARMv8.2 and later gave to VFP and NEON.
var reusedCoprocessor = regexp.MustCompile(`^\w+ p[89],|^\w+2l? p1[23],`)

func (h *hearing) read(line string) {
	field := func() (text string) {
		text, line, _ = strings.Cut(line, "|")
		return strings.TrimSpace(text)
	}
	number := func() int {
		n, _ := strconv.Atoi(field())
		return n
	}
	h.llvm = verdict{number(), field()}
	h.capstone = verdict{number(), field()}
	h.capstoneWrites = uint32(number())
	if strings.Contains(h.capstone.text, " p") && reusedCoprocessor.MatchString(h.capstone.text) {
		h.capstone = verdict{}
	}
}

// address varies between samples, so that Thumb's have both alignments.
func (s sample) address() uint32 {
	if s.thumb {
		return 0x4000000 + s.word*0x9e3779b1>>31*2
	}
	return 0x4000000
}

const (
	agreed       = "agree with LLVM"
	agreedSecond = "agree with Capstone, where LLVM knows no such instruction or calls it UNPREDICTABLE"
	rejected     = "undefined for LLVM and for us"
)

func (c *court) decide(h *hearing) {
	if code := h.code(); h.thumb {
		h.next = h.it
		h.ops, h.length, h.ok = thumb.Lift(h.ops[:0], code[:], uint64(h.address()), &h.next)
	} else {
		h.ops, h.ok = c.lifter.Lift(h.ops[:0], h.word, uint64(h.address()))
		h.length = 4
	}
	if fault := checkShape(h.ops, h.ok); fault != "" {
		c.fail(h, fault, "")
		return
	}
	switch {
	case !h.ok && h.llvm.length == 0:
		c.counts[rejected]++
	case !h.ok:
		c.excuse(h, rejections, "rejected", "")
	case h.llvm.length != 0:
		c.compare(h, h.llvm, agreed)
	case h.capstone.length != 0:
		c.compare(h, h.capstone, agreedSecond)
	default:
		c.excuse(h, leniencies, "accepted", "")
	}
}

var conditionNames = []string{"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"}

// cutCondition removes the condition from a mnemonic. Many end in what looks like one, so it has to know which to expect.
func (s sample) cutCondition(name string) (string, ir.Cond) {
	field := int(s.word >> 28)
	switch {
	case s.it != 0:
		field = int(s.it >> 4)
	case s.thumb && name[0] == 'b':
		field = slices.Index(conditionNames, name[1:])
	case s.thumb:
		field = -1
	}
	if 0 <= field && field < len(conditionNames) {
		if bare, ok := strings.CutSuffix(name, conditionNames[field]); ok {
			return bare, ir.Cond(field) + ir.EQ
		}
	}
	return name, ir.Always
}

func (c *court) compare(h *hearing, v verdict, outcome string) {
	a := &c.assembly
	a.parse(v.text)
	a.thumb, a.pc = h.thumb, h.address()+8
	if h.thumb {
		a.pc -= 4
	}
	var cond ir.Cond
	a.name, cond = h.cutCondition(a.name)
	c.ours.reset(h.word)
	c.text.reset(h.word)
	runOps(&c.ours, h.ops)
	a.run()
	switch {
	case v.length != h.length:
		c.excuse(h, differences, "length", "")
	case len(h.ops) > 0 && h.ops[0].Cond != cond:
		c.excuse(h, differences, "condition", "")
	case a.misread || !slices.Equal(c.ours.sorted(), c.text.sorted()):
		c.excuse(h, differences, "effect", fmt.Sprintf("\n\tours:  %v\n\ttheirs:%v", &c.ours, &c.text))
	case !sameBlock(h.next, a):
		c.fail(h, "IT block", "")
	default:
		c.counts[outcome]++
		if h.capstone.length != 0 && h.capstoneWrites != c.ours.written() {
			c.excuse(h, capstoneMistakes, "Capstone's list of written registers differs", fmt.Sprintf(" %04x, not %04x", h.capstoneWrites, c.ours.written()))
		}
	}
}

// sameBlock reports whether the instructions after an it get the conditions that its text gives them, and no others any.
func sameBlock(it thumb.IT, a *assembly) bool {
	if strings.HasPrefix(a.name, "it") {
		first := slices.Index(conditionNames, a.args[0])
		for _, letter := range a.name[1:] {
			want := ir.Cond(first^strings.IndexRune("te", letter)) + ir.EQ
			if ops, _, _ := thumb.Lift(nil, []byte{0, 0x20}, 0, &it); ops[0].Cond != want || ops[0].SetsFlags { // mov r0, #0
				return false
			}
		}
	}
	return it == 0
}

func (c *court) excuse(h *hearing, exceptions []exception, fault, detail string) {
	for _, e := range exceptions {
		if e.covers(h) {
			c.counts[fault+": "+e.reason]++
			return
		}
	}
	c.fail(h, fault, detail)
}

func (c *court) fail(h *hearing, fault, detail string) {
	name, _, _ := strings.Cut(cmp.Or(h.llvm.text, h.capstone.text), " ")
	if name != "" {
		name, _, _ = strings.Cut(name, ".")
		name, _ = h.cutCondition(name)
	}
	if name == "" {
		name = fmt.Sprintf("%02x", h.word>>20&255)
	}
	kind := fault + " of " + name
	c.failures[kind] = append(c.failures[kind],
		fmt.Sprintf("%08x IT %x: LLVM %q, Capstone %q, ours %q%s", h.word, h.it, h.llvm.text, h.capstone.text, ir.Text(h.ops), detail))
}

// checkShape returns which of the IR's rules the operations of an instruction break, if any.
func checkShape(ops []ir.Op, ok bool) string {
	if !ok && (len(ops) != 1 || ops[0].Kind != ir.Trap || ops[0].Cond != ir.Always) {
		return "undefined without a lone trap"
	}
	for i, op := range ops {
		switch {
		case op.Cond != ops[0].Cond:
			return "mixed conditions"
		case i < len(ops)-1 && (op.SetsFlags || op.Kind.EndsBlock()):
			return "flags or control flow before the end"
		case slices.ContainsFunc([]ir.Reg{op.Dst, op.A, op.B}, func(r ir.Reg) bool { return 12 < r && r < ir.LR || r >= ir.Registers }):
			return "no such register"
		case op.Shift > 31 || op.Size > 128 || int(op.Vector)+int(op.Size) > 256:
			return "out of range"
		}
	}
	return ""
}
