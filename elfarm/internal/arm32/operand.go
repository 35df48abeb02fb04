package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// A Shift is a way to shift a register. The first four are in the order of their encoding.
type Shift uint8

// The shifts.
const (
	LSL Shift = iota
	LSR
	ASR
	ROR
	RRX
)

var shiftKinds = [...]ir.Kind{LSL: ir.Shl, LSR: ir.Shr, ASR: ir.Sar}

// An Operand is an immediate, or a register that is shifted by a constant or by another register.
type Operand struct {
	value   int32 // the immediate, or the constant of the shift
	reg, by Reg
	shift   Shift
}

// Immediate returns a constant operand.
func Immediate(value uint32) Operand { return Operand{value: int32(value), reg: None, by: None} }

// Register returns the operand m.
func Register(m Reg) Operand { return Operand{reg: m, by: None} }

// Shifted returns m shifted by 0 to 32 bits.
func Shifted(m Reg, shift Shift, amount uint32) Operand {
	if amount == 0 && shift != RRX {
		return Register(m)
	}
	return Operand{value: int32(amount), reg: m, by: None, shift: shift}
}

// ShiftedByRegister returns m shifted by the low byte of s.
func ShiftedByRegister(m Reg, shift Shift, s Reg) Operand {
	return Operand{reg: m, by: s, shift: shift}
}

func (o Operand) isImmediate() bool { return o.reg == None }

// isTerm reports whether the IR's operand X can express o.
func (o Operand) isTerm() bool { return o.shift == LSL && o.by == None }

func (o Operand) isRegister() bool { return o.isTerm() && !o.isImmediate() && o.value == 0 }

// term converts o. The result may be in T0, and T1 may be overwritten.
func (e *Emitter) term(o Operand) term {
	switch {
	case o.isImmediate():
		return constant(o.value)
	case o.isTerm():
		return term{reg: e.read(o.reg, ir.T0), shift: uint8(o.value)}
	}
	e.move(ir.T0, o, false)
	return term{reg: ir.T0}
}

// inRegister returns a register that holds o, which may be T0. T1 may be overwritten.
func (e *Emitter) inRegister(o Operand) ir.Reg {
	switch {
	case o.isRegister():
		return e.read(o.reg, ir.T0)
	case o.isImmediate() && o.value == 0:
		return ir.Zero
	}
	e.move(ir.T0, o, false)
	return ir.T0
}

// move sets dst to o. It may overwrite T0 and T1.
func (e *Emitter) move(dst ir.Reg, o Operand, flags bool) {
	switch {
	case o.by != None:
		e.shiftByRegister(dst, o, flags)
	case o.isImmediate() || o.isRegister():
		kind := ir.Add
		if flags {
			kind = ir.Or // an addition would clear C and V
		}
		e.emit(kind, dst, ir.Zero, e.term(o)).SetsFlags = flags
	case o.shift == RRX:
		e.forget(dst, flags)
	case o.shift == ROR:
		m := e.read(o.reg, ir.T0)
		e.emit(ir.Shr, ir.T1, m, constant(o.value))
		e.emit(ir.Or, dst, ir.T1, term{reg: m, shift: uint8(32 - o.value)}).SetsFlags = flags
	default:
		e.emit(shiftKinds[o.shift], dst, e.read(o.reg, ir.T0), constant(o.value)).SetsFlags = flags
	}
}

func (e *Emitter) shiftByRegister(dst ir.Reg, o Operand, flags bool) {
	m, by := e.reg(o.reg), e.reg(o.by)
	if o.shift != ROR {
		e.emit(ir.And, ir.T0, by, constant(255))
		e.emit(shiftKinds[o.shift], dst, m, term{reg: ir.T0}).SetsFlags = flags
		return
	}
	e.emit(ir.And, ir.T0, by, constant(31))
	e.emit(ir.Shr, ir.T1, m, term{reg: ir.T0})
	e.emit(ir.Sub, ir.T0, ir.Zero, term{reg: ir.T0, imm: -32})
	e.emit(ir.Shl, ir.T0, m, term{reg: ir.T0})
	e.emit(ir.Or, dst, ir.T1, term{reg: ir.T0}).SetsFlags = flags
}
