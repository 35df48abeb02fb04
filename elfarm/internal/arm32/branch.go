package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// target returns the address at an offset from pc, in the same instruction set.
func (e *Emitter) target(offset int32) uint32 {
	if e.thumb {
		return (e.pc + uint32(offset)) | 1
	}
	return e.pc + uint32(offset)
}

// Branch lifts b and bl, as kind is Jump or Call.
func (e *Emitter) Branch(kind ir.Kind, offset int32) {
	e.emitUnsized(kind, ir.Zero, ir.Zero, e.target(offset))
}

// CompareAndBranch lifts cbz and cbnz, as kind is JumpZero or JumpNonzero.
func (e *Emitter) CompareAndBranch(kind ir.Kind, n Reg, offset int32) {
	e.emitUnsized(kind, ir.Zero, e.reg(n), e.target(offset)).Size = 4
}

// CallOtherSet lifts blx with a label.
func (e *Emitter) CallOtherSet(offset int32) {
	target := e.pc&^3 + uint32(offset)
	if !e.thumb {
		target |= 1
	}
	e.emitUnsized(ir.Call, ir.Zero, ir.Zero, target)
}

// BranchExchange lifts bx.
func (e *Emitter) BranchExchange(m Reg) {
	if m == PC {
		e.emitUnsized(ir.Jump, ir.Zero, ir.Zero, e.pc&^3)
		return
	}
	e.jump(irRegs[m], m == LR)
}

// CallRegister lifts blx with a register.
func (e *Emitter) CallRegister(m Reg) { e.emitUnsized(ir.CallReg, ir.Zero, e.reg(m), 0) }

// TableBranch lifts tbb and tbh, whose entries are 1<<shift bytes long.
func (e *Emitter) TableBranch(n, m Reg, shift uint8) {
	e.address(ir.T1, e.pc)
	table := ir.T1
	if n != PC {
		table = irRegs[n]
	}
	e.emit(ir.Load, ir.T0, table, term{reg: e.reg(m), shift: shift}).Size = 1 << shift
	e.emit(ir.Add, ir.T0, ir.T1, term{reg: ir.T0, shift: 1})
	e.jumpComputed(ir.T0, false)
}

// jump goes to an address whose bit 0 chooses the instruction set.
func (e *Emitter) jump(target ir.Reg, returns bool) {
	kind := ir.JumpReg
	if returns {
		kind = ir.Return
	}
	e.emitUnsized(kind, ir.Zero, target, 0)
}

// jumpComputed goes to the result of arithmetic, which never leaves Thumb, but may leave A32.
func (e *Emitter) jumpComputed(target ir.Reg, returns bool) {
	if e.thumb {
		e.emit(ir.Or, ir.T0, target, constant(1))
		target = ir.T0
	}
	e.jump(target, returns)
}
