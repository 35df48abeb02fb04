package a32

import (
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// Package arm32's tests compare this lifter with LLVM and Capstone. These pin the operations that it chooses.

const address = 0x1000

var exactLifts = []struct {
	word           uint32
	assembly, want string
}{
	{0xe28fc000, "add r12, pc, #0, #12", "r12 = address 0x1008"},
	{0xe28cc902, "add r12, r12, #0x8000", "r12 = add4 r12, 0x8000"},
	{0xe5bcf008, "ldr pc, [r12, #8]!", "r12 = add4 r12, 8; t1 = load4 [r12]; jumpreg t1"},
	{0xe51ff004, "ldr pc, [pc, #-4]", "t0 = address 0x1004; t1 = load4 [t0]; jumpreg t1"},
	{0xe08cf00f, "add pc, r12, pc", "t0 = address 0x1008; t0 = add4 r12, t0; jumpreg t0"},
	{0x908ff100, "addls pc, pc, r0, lsl #2", "ls: t1 = address 0x1008; ls: t0 = add4 t1, r0<<2; ls: jumpreg t0"},
	{0x979ff100, "ldrls pc, [pc, r0, lsl #2]", "ls: t1 = address 0x1008; ls: t1 = load4 [t1 + r0<<2]; ls: jumpreg t1"},
	{0xe79f0000, "ldr r0, [pc, r0]", "t1 = address 0x1008; r0 = load4 [t1 + r0]"},
	{0xe301c234, "movw r12, #0x1234", "r12 = add4 zero, 0x1234"},
	{0xe34fcfff, "movt r12, #0xffff", "r12 = insert4 r12, 0xffff at 16"},
	{0x11b00001, "movsne r0, r1", "ne: r0, flags = or4 zero, r1"},
	{0xe1a0f00e, "mov pc, lr", "return lr"},
	{0x012fff1e, "bxeq lr", "eq: return lr"},
	{0xeafffffe, "b #-8", "jump 0x1000"},
	{0xeb000040, "bl #256", "call 0x1108"},
	{0xfb000040, "blx #258", "call 0x110b"},
	{0xe7810108, "str r0, [r1, r8, lsl #2]", "store4 [r1 + r8<<2], r0"},
	{0xe6910000, "ldr r0, [r1], r0", "t0 = add4 zero, r0; r0 = load4 [r1]; r1 = add4 r1, t0"},
	{0xe7110002, "ldr r0, [r1, -r2]", "t0 = sub4 r1, r2; r0 = load4 [t0]"},
	{0xe18000d2, "ldrd r0, r1, [r0, r2]", "t0 = add4 r0, r2; r0 = load4 [t0]; r1 = load4 [t0 + 4]"},
	{0xe9900006, "ldmib r0, {r1, r2}", "r1 = load4 [r0 + 4]; r2 = load4 [r0 + 8]"},
	{0xe8200006, "stmda r0!, {r1, r2}", "store4 [r0 - 4], r1; store4 [r0], r2; r0 = sub4 r0, 8"},
	{0xe52de004, "push {lr}", "store4 [sp - 4], lr; sp = sub4 sp, 4"},
	{0xe8bd8010, "pop {r4, pc}", "r4 = load4 [sp]; t1 = load4 [sp + 4]; sp = add4 sp, 8; return t1"},
	{0xe1010090, "swp r0, r0, [r1]", "t0 = load4 [r1]; store4 [r1], r0; r0 = add4 zero, t0"},
	{0xe1910e9f, "ldaex r0, [r1]", "r0 = load4 [r1]"},
	{0xe710f211, "sdiv r0, r1, r2", "r0 = forget"},
	{0xcd8d0b02, "vstrgt d0, [sp, #8]", "gt: store8 [sp + 8], v[0]"},
	{0xf4600acf, "vld1.64 {d16, d17}, [r0]", "v[128] = load16 [r0]"},
	{0xef000000, "svc #0", "syscall"},
	{0xe7f000f0, "udf #0", "trap"},
	{0xf57ff05b, "dmb ish", ""},
}

func TestExactLifts(t *testing.T) {
	var l Lifter
	for _, c := range exactLifts {
		if ops, ok := l.Lift(nil, c.word, address); ir.Text(ops) != c.want || !ok {
			t.Errorf("%s: got %q, %v; want %q", c.assembly, ir.Text(ops), ok, c.want)
		}
	}
}

func TestRememberedWordFollowsItsAddress(t *testing.T) {
	const branchToItself = 0xeafffffe
	var l Lifter
	ops, _ := l.Lift(nil, branchToItself, 0x1000)
	ops, _ = l.Lift(ops, branchToItself, 0x2000)
	if got, want := ir.Text(ops), "jump 0x1000; jump 0x2000"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRememberedWordsAllocateNothing(t *testing.T) {
	var l Lifter
	ops := make([]ir.Op, 0, 32)
	for _, c := range exactLifts {
		if n := testing.AllocsPerRun(10, func() { l.Lift(ops, c.word, address) }); n != 0 {
			t.Errorf("%s allocates %v times", c.assembly, n)
		}
	}
}

// BenchmarkLift lifts words that were seen before. An operation is one instruction.
func BenchmarkLift(b *testing.B) {
	var l Lifter
	var ops []ir.Op
	for i := 0; b.Loop(); i++ {
		ops, _ = l.Lift(ops[:0], exactLifts[i%len(exactLifts)].word, address)
	}
}
