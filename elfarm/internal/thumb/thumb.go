// Package thumb decodes Thumb-1 and Thumb-2 instructions, and lifts them to the IR.
//
// It covers what user code has on ARMv7-A with VFP and NEON, and ARMv8's additions to AArch32. One table has the 16-bit
// encodings and another the 32-bit ones. A row names a form, which says where the fields are; package arm32 knows what
// the operations mean. For example:
//
//	bf18    it ne
//	1c48    addne r0, r1, #1     ne: r0 = add4 r1, 1
//
// ThumbEE and the M profile's instructions are left out.
package thumb

import (
	"encoding/binary"

	"github.com/dexwright/dexwright/elfarm/internal/arm32"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// IT is the state of an IT block; the zero value is outside one.
//
// Its layout is the processor's: the next instruction's condition above, and the rest of the block's mask below.
type IT uint8

func (it IT) inside() bool { return it&15 != 0 }

func (it IT) condition() ir.Cond {
	if !it.inside() {
		return ir.Always
	}
	return ir.Condition(uint32(it >> 4))
}

func (it IT) next() IT {
	if it&7 == 0 {
		return 0
	}
	return it&0xe0 | it<<1&0x1f
}

// A decoder lifts one instruction.
type decoder struct {
	arm32.Emitter
	inIT bool
	next IT
}

// Lift appends the operations of the instruction at the start of code, whose address (without the Thumb bit) is given,
// and advances it. length is 0 if code is too short. An undefined encoding gives ir.Trap and ok == false; udf and bkpt
// give ir.Trap and true.
//
// Only the last instruction of an IT block may branch, so *it is zero after any jump, call or return.
func Lift(ops []ir.Op, code []byte, address uint64, it *IT) (out []ir.Op, length int, ok bool) {
	if len(code) < 2 {
		return ops, 0, false
	}
	first := uint32(binary.LittleEndian.Uint16(code))
	var d decoder
	d.inIT, d.next = it.inside(), it.next()
	d.Start(ops, it.condition(), uint32(address)+4, true)
	switch {
	case first < firstWide:
		length = 2
		d.narrow(first)
	case len(code) >= 4:
		length = 4
		d.wide(first<<16 | uint32(binary.LittleEndian.Uint16(code[2:])))
	default:
		return ops, 0, false
	}
	if d.next.inside() && d.Branches() {
		d.Undefined()
	}
	*it = d.next
	out, ok = d.Finish()
	return out, length, ok
}

// firstWide is the lowest halfword that starts a 32-bit instruction.
const firstWide = 0xe800

// conditionalBranch lifts a b that has its own condition.
func (d *decoder) conditionalBranch(cond uint32, offset int32) {
	d.Require(!d.inIT)
	d.SetCondition(ir.Condition(cond))
	d.Branch(ir.Jump, offset)
}

// signExtend widens a value of the given number of bits.
func signExtend(value uint32, width uint) int32 { return int32(value<<(32-width)) >> (32 - width) }

// shiftedByField decodes a shift's type and its five-bit amount, in which 0 has special meanings.
func shiftedByField(m arm32.Reg, shift arm32.Shift, amount uint32) arm32.Operand {
	if amount == 0 {
		switch shift {
		case arm32.LSR, arm32.ASR:
			amount = 32
		case arm32.ROR:
			shift = arm32.RRX
		}
	}
	return arm32.Shifted(m, shift, amount)
}
