package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// An ALU is a data-processing operation. A comparison is one whose destination is None.
type ALU uint8

// The operations. The zero value is undefined.
const (
	ADD ALU = iota + 1
	SUB
	AND
	ORR
	EOR
	BIC
	ORN
	MOV
	MVN
	RSB
	ADC
	SBC
	RSC
)

var aluKinds = [...]ir.Kind{ADD: ir.Add, SUB: ir.Sub, AND: ir.And, ORR: ir.Or, EOR: ir.Xor, BIC: ir.And, ORN: ir.Or}

// Data lifts d = n op o. MOV and MVN ignore n.
func (e *Emitter) Data(op ALU, d, n Reg, o Operand, flags bool) {
	if d != PC {
		e.compute(op, irRegs[d], n, o, flags)
		return
	}
	e.Require(!flags && o.by == None) // with flags, it returns from an exception
	if address, ok := e.relative(op, n, o); ok {
		e.emitUnsized(ir.Jump, ir.Zero, ir.Zero, address)
	} else if op == MOV && o.isRegister() {
		e.jumpComputed(e.read(o.reg, ir.T0), o.reg == LR)
	} else {
		e.compute(op, ir.T0, n, o, false)
		e.jumpComputed(ir.T0, false)
	}
}

// relative returns the address that an adr computes, if the operation is one.
func (e *Emitter) relative(op ALU, n Reg, o Operand) (address uint32, ok bool) {
	if n != PC || !o.isImmediate() {
		return 0, false
	}
	if op == SUB {
		return e.pc&^3 - uint32(o.value), true
	}
	return e.pc&^3 + uint32(o.value), op == ADD
}

func (e *Emitter) compute(op ALU, dst ir.Reg, n Reg, o Operand, flags bool) {
	if address, ok := e.relative(op, n, o); ok && !flags {
		e.address(dst, address)
		return
	}
	switch op {
	case ADD, SUB, AND, ORR, EOR:
		x := e.term(o)
		e.emit(aluKinds[op], dst, e.read(n, ir.T1), x).SetsFlags = flags
	case BIC, ORN:
		x := constant(^o.value)
		if !o.isImmediate() {
			e.emit(ir.Xor, ir.T0, e.inRegister(o), constant(-1))
			x = term{reg: ir.T0}
		}
		e.emit(aluKinds[op], dst, e.read(n, ir.T1), x).SetsFlags = flags
	case MOV:
		e.move(dst, o, flags)
	case MVN:
		if o.isImmediate() {
			e.move(dst, Immediate(^uint32(o.value)), flags)
		} else {
			e.emit(ir.Xor, dst, e.inRegister(o), constant(-1)).SetsFlags = flags
		}
	case RSB:
		a := e.inRegister(o)
		e.emit(ir.Sub, dst, a, term{reg: e.read(n, ir.T1)}).SetsFlags = flags
	case ADC, SBC, RSC:
		e.forget(dst, flags)
	default:
		e.Undefined()
	}
}

// MoveTop lifts movt.
func (e *Emitter) MoveTop(d Reg, value uint32) {
	e.emit(ir.Insert, e.reg(d), e.reg(d), term{reg: ir.Zero, shift: 16, imm: int32(value)})
}

// Multiply lifts d = a op n*m, where op is ADD or SUB, and a may be None.
func (e *Emitter) Multiply(op ALU, d, n, m, a Reg, flags bool) {
	if a == None {
		e.emit(ir.Mul, e.reg(d), e.reg(n), term{reg: e.reg(m)}).SetsFlags = flags
		return
	}
	e.emit(ir.Mul, ir.T0, e.reg(n), term{reg: e.reg(m)})
	e.emit(aluKinds[op], e.reg(d), e.reg(a), term{reg: ir.T0})
	if flags { // mlas does not set C and V as an addition does
		e.emit(ir.Or, ir.Zero, ir.Zero, term{reg: e.reg(d)}).SetsFlags = true
	}
}

// Extend lifts d = n + the low size bytes of o, widened. n may be None.
func (e *Emitter) Extend(d, n Reg, o Operand, size uint8, signed bool) {
	e.Require(o.reg != PC)
	dst := e.reg(d)
	if n != None {
		dst = ir.T0
	}
	op := e.emit(ir.Extend, dst, e.inRegister(o), constant(0))
	op.Size, op.Signed = size, signed
	if n != None {
		e.emit(ir.Add, e.reg(d), e.reg(n), term{reg: ir.T0})
	}
}

// ExtractBits lifts ubfx and sbfx.
func (e *Emitter) ExtractBits(d, n Reg, low, width uint32, signed bool) {
	e.Require(low+width <= 32)
	if signed {
		e.emit(ir.Shl, ir.T0, e.reg(n), constant(int32(32-low-width)))
		e.emit(ir.Sar, e.reg(d), ir.T0, constant(int32(32-width)))
		return
	}
	e.emit(ir.Shr, ir.T0, e.reg(n), constant(int32(low)))
	e.emit(ir.And, e.reg(d), ir.T0, constant(1<<width-1))
}

// InsertBits lifts bfi, or bfc if n is None. Bits low to high are replaced, both included.
func (e *Emitter) InsertBits(d, n Reg, low, high uint32) {
	e.Require(low <= high)
	dst, mask := e.reg(d), int32(1)<<(high-low+1)-1
	if n != None {
		e.emit(ir.And, ir.T0, e.reg(n), constant(mask))
	}
	e.emit(ir.And, dst, dst, constant(^(mask << low)))
	if n != None {
		e.emit(ir.Or, dst, dst, term{reg: ir.T0, shift: uint8(low)})
	}
}
