// Package arm32 holds what the A32 and Thumb lifters share: the meaning of instructions once their operands are known,
// and the decoding of VFP, NEON and coprocessor instructions, whose encodings the two sets have in common.
//
// A lifter starts an [Emitter], describes one instruction to it, and finishes it:
//
//	e.Start(ops, ir.NE, address+8, false)
//	e.Data(arm32.ADD, 0, 1, arm32.Immediate(4), false)     addne r0, r1, #4
//	ops, ok := e.Finish()
//
// Immediates are sign-extended from 32 bits, and addresses are zero-extended.
//
// The code is taken to run in user mode, so an instruction that needs privilege is undefined. An encoding that the
// architecture calls UNPREDICTABLE is lifted if it has one plain meaning, and is undefined otherwise.
package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// A Reg is a register as instructions number it.
type Reg uint8

// The registers with a role.
const (
	SP Reg = 13
	LR Reg = 14
	PC Reg = 15
	// None stands for an operand that the instruction lacks. It reads as 0.
	None Reg = 16
)

var irRegs = [...]ir.Reg{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, SP: ir.SP, LR: ir.LR, PC: ir.Zero, None: ir.Zero}

// RegAt returns the register in the four bits of word that start at low.
func RegAt(word uint32, low uint) Reg { return Reg(word >> low & 15) }

// Bit reports whether bit n of word is set.
func Bit(word uint32, n uint) bool { return word>>n&1 != 0 }

// An Emitter appends the operations of one instruction.
type Emitter struct {
	ops       []ir.Op
	start     int
	pc        uint32
	cond      ir.Cond
	thumb     bool
	undefined bool
}

// Start begins an instruction, in which the program counter reads as pc.
func (e *Emitter) Start(ops []ir.Op, cond ir.Cond, pc uint32, thumb bool) {
	e.ops, e.start, e.pc, e.cond, e.thumb, e.undefined = ops, len(ops), pc, cond, thumb, false
}

// Finish returns the extended operations. An undefined instruction leaves only a trap, and false.
func (e *Emitter) Finish() ([]ir.Op, bool) {
	if e.undefined {
		return append(e.ops[:e.start], ir.Op{Kind: ir.Trap, Dst: ir.Zero, A: ir.Zero, B: ir.Zero}), false
	}
	return e.ops, true
}

// Undefined rejects the instruction, whatever is emitted before or after.
func (e *Emitter) Undefined() { e.undefined = true }

// Require rejects the instruction unless valid is true.
func (e *Emitter) Require(valid bool) {
	if !valid {
		e.undefined = true
	}
}

// SetCondition replaces the condition of the operations that follow.
func (e *Emitter) SetCondition(cond ir.Cond) { e.cond = cond }

// Branches reports whether the instruction so far ends in a jump, a call or a return.
func (e *Emitter) Branches() bool {
	if len(e.ops) == e.start {
		return false
	}
	kind := e.ops[len(e.ops)-1].Kind
	return kind.EndsBlock() && kind != ir.Trap
}

// A term is the IR's operand X.
type term struct {
	reg   ir.Reg
	shift uint8
	imm   int32
}

func constant(value int32) term { return term{reg: ir.Zero, imm: value} }

// emit appends an operation on four bytes. The result is valid until the next one.
func (e *Emitter) emit(kind ir.Kind, dst, a ir.Reg, x term) *ir.Op {
	// Filling it in place is much quicker than copying a value that was just built from single bytes.
	e.ops = append(e.ops, ir.Op{})
	op := &e.ops[len(e.ops)-1]
	op.Kind, op.Cond, op.Size = kind, e.cond, 4
	op.Dst, op.A, op.B, op.Shift, op.Imm = dst, a, x.reg, x.shift, int64(x.imm)
	return op
}

// emitUnsized appends an operation that has no size, and no operand but perhaps an address.
func (e *Emitter) emitUnsized(kind ir.Kind, dst, a ir.Reg, address uint32) *ir.Op {
	op := e.emit(kind, dst, a, constant(0))
	op.Size, op.Imm = 0, int64(address)
	return op
}

// reg converts an operand that may not be pc.
func (e *Emitter) reg(r Reg) ir.Reg {
	e.Require(r != PC)
	return irRegs[r]
}

// read converts an operand that may be pc, whose value then goes to temp.
func (e *Emitter) read(r Reg, temp ir.Reg) ir.Reg {
	if r != PC {
		return irRegs[r]
	}
	e.address(temp, e.pc)
	return temp
}

func (e *Emitter) address(dst ir.Reg, address uint32) {
	e.emitUnsized(ir.Address, dst, ir.Zero, address)
}

func (e *Emitter) forget(dst ir.Reg, flags bool) {
	e.emitUnsized(ir.Forget, dst, ir.Zero, 0).SetsFlags = flags
}

// Forget makes d unknown, and the flags if asked. With None, it forgets only the flags.
func (e *Emitter) Forget(d Reg, flags bool) { e.forget(e.reg(d), flags) }

// Syscall lifts svc.
func (e *Emitter) Syscall() { e.emitUnsized(ir.Syscall, ir.Zero, ir.Zero, 0) }

// Trap lifts udf, bkpt and hlt.
func (e *Emitter) Trap() { e.emitUnsized(ir.Trap, ir.Zero, ir.Zero, 0) }
