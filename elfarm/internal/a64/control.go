package a64

import (
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// controlRules has the branches and the system instructions. Those that only a kernel may use are left undefined, as
// they are to an app.
var controlRules = byOp(
	lifts((*Lifter).b, arm64asm.B),
	lifts((*Lifter).bl, arm64asm.BL),
	lifts((*Lifter).cbz, arm64asm.CBZ, arm64asm.CBNZ),
	lifts((*Lifter).tbz, arm64asm.TBZ, arm64asm.TBNZ),
	lifts((*Lifter).br, arm64asm.BR),
	lifts((*Lifter).blr, arm64asm.BLR),
	lifts((*Lifter).ret, arm64asm.RET),
	lifts((*Lifter).svc, arm64asm.SVC),
	lifts((*Lifter).trap, arm64asm.BRK, arm64asm.HLT),
	lifts((*Lifter).forgetRd, arm64asm.SYSL),
	lifts((*Lifter).mrs, arm64asm.MRS),
	lifts((*Lifter).msr, arm64asm.MSR),
	// The hints include bti, paciasp, autiasp and xpaclri.
	lifts((*Lifter).nothing, arm64asm.HINT, arm64asm.NOP, arm64asm.YIELD, arm64asm.WFE, arm64asm.WFI, arm64asm.SEV,
		arm64asm.SEVL, arm64asm.CLREX, arm64asm.DMB, arm64asm.DSB, arm64asm.ISB),
)

func controlRule(inst arm64asm.Inst) rule {
	if _, conditional := inst.Args[0].(arm64asm.Cond); conditional {
		return (*Lifter).bCond
	}
	return controlRules[inst.Op]
}

func (l *Lifter) b()  { l.emit(ir.Jump, 0, ir.Zero, ir.Zero, l.relative(4*l.signedField(0, 26))) }
func (l *Lifter) bl() { l.emit(ir.Call, 0, ir.Zero, ir.Zero, l.relative(4*l.signedField(0, 26))) }

func (l *Lifter) bCond() {
	l.emit(ir.Jump, 0, ir.Zero, ir.Zero, l.relative(4*l.signedField(5, 19))).Cond = ir.Condition(l.field(0, 4))
}

func (l *Lifter) cbz() { l.jumpOnZero(l.reg(rt), l.signedField(5, 19)) }

func (l *Lifter) tbz() {
	l.emit(ir.And, l.size(), ir.T0, l.reg(rt), immediate(1<<(l.field(31, 1)<<5|l.field(19, 5))))
	l.jumpOnZero(ir.T0, l.signedField(5, 14))
}

func (l *Lifter) jumpOnZero(r ir.Reg, words int64) {
	kind := ir.JumpZero
	if l.bit(24) {
		kind = ir.JumpNonzero
	}
	l.emit(kind, l.size(), ir.Zero, r, l.relative(4*words))
}

func (l *Lifter) br()    { l.emit(ir.JumpReg, 0, ir.Zero, l.reg(rn), immediate(0)) }
func (l *Lifter) blr()   { l.emit(ir.CallReg, 0, ir.Zero, l.reg(rn), immediate(0)) }
func (l *Lifter) ret()   { l.emit(ir.Return, 0, ir.Zero, l.reg(rn), immediate(0)) }
func (l *Lifter) retaa() { l.emit(ir.Return, 0, ir.Zero, ir.LR, immediate(0)) }
func (l *Lifter) svc()   { l.emit(ir.Syscall, 0, ir.Zero, ir.Zero, immediate(0)) }

func (l *Lifter) mrs() {
	const fromTPIDR = 0xd53bd040
	if op := l.forget(l.reg(rd)); l.word&^maskD == fromTPIDR {
		op.Kind = ir.Thread
	}
}

func (l *Lifter) msr() {
	const toNZCV = 0xd51b4200
	if l.word&^maskD == toNZCV {
		l.forgetFlags()
	}
}

// sys has one alias that an app can see the effect of. dc zva clears a block whose size only the processor knows, but
// the byte at the address is surely in it.
func (l *Lifter) sys() {
	const zva = 0xd50b7420
	if l.word&^maskD == zva {
		l.emit(ir.Store, 1, ir.Zero, l.reg(rt), immediate(0))
	}
}
