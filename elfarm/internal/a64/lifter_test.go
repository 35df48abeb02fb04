package a64

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

const testAddress = 0x4010

type exactLift struct {
	word           uint32
	assembly, want string
}

func exactLifts(t testing.TB) (lifts []exactLift) {
	text, err := os.ReadFile("testdata/lifts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.Split(line, "|")
		word, err := strconv.ParseUint(strings.TrimSpace(columns[0]), 16, 32)
		if err != nil || len(columns) != 3 {
			t.Fatalf("bad line %q", line)
		}
		lifts = append(lifts, exactLift{uint32(word), strings.TrimSpace(columns[1]), strings.TrimSpace(columns[2])})
	}
	return lifts
}

func TestExactLifts(t *testing.T) {
	var l Lifter
	for _, test := range exactLifts(t) {
		if ops, ok := l.Lift(nil, test.word, testAddress); !ok || ir.Text(ops) != test.want {
			t.Errorf("%s is lifted (%v) to\n     %s\nwant %s", test.assembly, ok, ir.Text(ops), test.want)
		}
	}
}

func TestUndefinedEncodings(t *testing.T) {
	var l Lifter
	for what, word := range map[string]uint32{
		"all ones":                          0xffffffff,
		"a logical immediate of all ones":   0x9240fc00,
		"a logical immediate with no width": 0x1200fc00,
		"an extension shifted by 6":         0x8b215a0e,
		"a W register shifted by 32":        0x0b018000,
		"movz of a W register's third half": 0x52c00000,
		"casp of an odd register":           0x08217c82,
		"eret":                              0xd69f03e0,
	} {
		if ops, ok := l.Lift(nil, word, testAddress); ok || ir.Text(ops) != "trap" {
			t.Errorf("%s is lifted (%v) to %s", what, ok, ir.Text(ops))
		}
	}
}

func TestKnownShapesAllocateNothing(t *testing.T) {
	var l Lifter
	lifts, ops := exactLifts(t), make([]ir.Op, 0, 32)
	if allocations := testing.AllocsPerRun(1, func() {
		for _, test := range lifts {
			ops, _ = l.Lift(ops[:0], test.word, testAddress)
		}
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzLift(f *testing.F) {
	for _, test := range exactLifts(f) {
		f.Add(test.word, uint64(testAddress))
	}
	var used Lifter
	f.Fuzz(func(t *testing.T, word uint32, address uint64) {
		earlier := ir.Op{Kind: ir.Syscall}
		appended, ok := used.Lift([]ir.Op{earlier}, word, address)
		ops, freshOK := new(Lifter).Lift(nil, word, address)
		if appended[0] != earlier || !slices.Equal(appended[1:], ops) || ok != freshOK {
			t.Fatalf("%08x is %s to a new lifter, and %s to a used one", word, ir.Text(ops), ir.Text(appended))
		}
		if !ok && ir.Text(ops) != "trap" {
			t.Fatalf("%08x is undefined, but lifted to %s", word, ir.Text(ops))
		}
		if flaw := flawIn(ops); flaw != "" {
			t.Fatalf("%08x is lifted to %s, which %s", word, ir.Text(ops), flaw)
		}
	})
}

// flawIn says which rule of the IR an instruction's operations break, if any.
func flawIn(ops []ir.Op) string {
	const fileSize = 32 * 16
	unset := map[ir.Reg]bool{ir.T0: true, ir.T1: true}
	for i, op := range ops {
		switch {
		case max(op.Dst, op.A, op.B) >= ir.Registers:
			return "has no such register"
		case unset[op.A] || unset[op.B] || op.Kind == ir.Store && unset[op.Dst]:
			return "reads a temporary that it did not set"
		case (op.Kind.EndsBlock() || op.SetsFlags) && i != len(ops)-1:
			return "goes on after a jump or after setting flags"
		case op.Kind <= ir.Sar && op.Size != 4 && op.Size != 8:
			return "computes in an odd size"
		case int(op.Vector)+int(op.Size) > fileSize || op.Kind == ir.CopyVector && uint64(op.Imm)+uint64(op.Size) > fileSize:
			return "runs past the last SIMD register"
		}
		unset[op.Dst] = false
	}
	return ""
}
