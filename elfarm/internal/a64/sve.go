package a64

import (
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// sveRule forgets what an SVE instruction writes. The first operand says what that is, and arm64asm shows the number
// of a vector register only in its text.
func sveRule(inst arm64asm.Inst) rule {
	name, first := inst.Op.String(), ""
	if inst.Args[0] != nil {
		first = inst.Args[0].String()
	}
	switch _, general := registerOperand(inst.Args[0]); {
	case strings.HasPrefix(name, "PRF"):
		return (*Lifter).nothing
	case field(inst.Enc, 31, 1) != 0:
		return sveAccess(inst, name, first)
	case first == "SP":
		return func(l *Lifter) { l.forget(ir.SP) }
	case general && !strings.HasPrefix(name, "CTERM"):
		return (*Lifter).forgetRd
	case general || first == "" || strings.HasPrefix(strings.TrimLeft(first, "{ "), "P"):
		// Predicates are not followed, and most instructions that write one set the flags.
		return (*Lifter).forgetFlags
	}
	count := listLength(first)
	return func(l *Lifter) { l.forgetVectors(count) }
}

// listLength counts the registers in an operand such as Z0.B, { Z0.B, Z1.B } or { Z0.B - Z2.B }.
func listLength(operand string) int {
	first, last, isRange := strings.Cut(operand, " - ")
	if !isRange {
		return strings.Count(operand, ",") + 1
	}
	number := func(register string) (n int) {
		for _, digit := range strings.TrimLeft(register, "{ Z") {
			if digit == '.' {
				break
			}
			n = 10*n + int(digit-'0')
		}
		return n
	}
	return number(last) - number(first) + 1
}

func (l *Lifter) forgetVectors(count int) {
	for i := range count {
		l.forgetVector(nextVector(l.vector(rd), i), 16)
	}
}

// sveAccess makes one access at an unknown offset from the base, as its extent depends on predicates and on the
// length of the processor's vectors.
func sveAccess(inst arm64asm.Inst, name, first string) rule {
	scalarBase := !strings.Contains(inst.String(), "[Z")
	load, count := strings.HasPrefix(name, "LD"), listLength(first)
	if strings.HasPrefix(first, "P") {
		count = 0
	}
	return func(l *Lifter) {
		base := ir.Zero
		if scalarBase {
			base = l.regOrSP(rn)
		}
		l.forget(ir.T0)
		if load {
			l.emit(ir.Load, 1, ir.T0, base, register(ir.T0))
			l.forgetVectors(count)
		} else {
			l.emit(ir.Store, 1, ir.T0, base, register(ir.T0))
		}
	}
}
