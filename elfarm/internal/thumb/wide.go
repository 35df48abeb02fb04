package thumb

import (
	"math/bits"

	"github.com/dexwright/dexwright/elfarm/internal/arm32"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// wide lifts a 32-bit instruction, whose first halfword is the high half of w.
func (d *decoder) wide(w uint32) {
	rn, rt, rd, rm := arm32.RegAt(w, 16), arm32.RegAt(w, 12), arm32.RegAt(w, 8), arm32.RegAt(w, 0)
	bySize := &sizedAccesses[w>>20&1]
	switch wideTable.Find(w) {
	case wideUndefined:
		d.Undefined()
	case wideNoEffect:
	case forgetResult:
		d.Forget(rd, false)
	case forgetPair:
		d.Forget(rt, false)
		d.Forget(rd, false)
	case writeStatus:
		if arm32.Bit(w, 11) {
			d.Forget(arm32.None, true)
		}

	case shiftedRegister:
		d.Require(rm != arm32.PC)
		d.data(w, shiftedByField(rm, arm32.Shift(w>>4&3), imm5(w)))
	case modifiedImmediate:
		d.data(w, arm32.Immediate(expandImmediate(imm12(w))))
	case plainImmediate:
		d.Require(rd != arm32.PC)
		d.Data([...]arm32.ALU{arm32.ADD, arm32.SUB}[w>>23&1], rd, rn, arm32.Immediate(imm12(w)), false)
	case moveWide:
		d.Require(rd != arm32.PC)
		d.Data(arm32.MOV, rd, arm32.None, arm32.Immediate(w>>4&0xf000|imm12(w)), false)
	case moveTop:
		d.MoveTop(rd, w>>4&0xf000|imm12(w))
	case extractBits:
		d.ExtractBits(rd, rn, imm5(w), w&31+1, !arm32.Bit(w, 23))
	case insertBits:
		d.InsertBits(rd, optional(rn), imm5(w), w&31)
	case wideShift:
		d.Data(arm32.MOV, rd, arm32.None, arm32.ShiftedByRegister(rn, arm32.Shift(w>>21&3), rm), arm32.Bit(w, 20))
	case wideExtend:
		d.Extend(rd, optional(rn), arm32.Shifted(rm, arm32.ROR, w>>1&24), 2>>(w>>22&1), !arm32.Bit(w, 20))
	case wideMultiply:
		d.Multiply(arm32.ADD, rd, rn, rm, optional(rt), false)
	case multiplySubtract:
		d.Multiply(arm32.SUB, rd, rn, rm, rt, false)

	case wideMultiple:
		d.Require(arm32.Bit(w, 20) || !arm32.Bit(w, uint(arm32.SP)))
		d.Multiple(bySize[2], rn, uint16(w), [...]arm32.Walk{arm32.IA, arm32.DB}[w>>24&1], arm32.Bit(w, 21))
	case dual:
		d.Require(rn != arm32.PC || arm32.Bit(w, 20))
		d.Transfer(bySize[3], rt, rd, indexed(rn, w&255<<2, arm32.Bit(w, 24), arm32.Bit(w, 23), arm32.Bit(w, 21)))
	case exclusiveWord:
		d.Synchronized(bySize[2], status(w, rd), rt, arm32.None, rn, w&255<<2)
	case exclusive:
		d.Synchronized(bySize[w>>4&3], status(w, rm), rt, rd, rn, 0)
	case ordered:
		d.Synchronized(bySize[w>>4&3], arm32.None, rt, arm32.None, rn, 0)
	case offset12:
		d.single(w, indexed(rn, w&0xfff, true, arm32.Bit(w, 23), false))
	case offset8: // ldrt and its kin are among these, and are ordinary in user mode
		d.single(w, indexed(rn, w&255, arm32.Bit(w, 10), arm32.Bit(w, 9), arm32.Bit(w, 8)))
	case offsetRegister:
		d.single(w, arm32.Place{Base: rn, Offset: arm32.Shifted(rm, arm32.LSL, w>>4&3)})

	case tableBranch:
		d.TableBranch(rn, rm, uint8(w>>4&1))
	case wideConditional:
		d.conditionalBranch(w>>22&15, conditionalOffset(w))
	case wideBranch:
		d.Branch(ir.Jump, branchOffset(w))
	case call:
		d.Branch(ir.Call, branchOffset(w))
	case callA32:
		d.CallOtherSet(branchOffset(w))
	case branchJazelle:
		d.Require(rn != arm32.PC)
		d.BranchExchange(rn)
	case wideTrap:
		d.Trap()

	case coprocessor:
		d.Extension(w)
	case neonData:
		d.Extension(0xf2000000 | w>>4&(1<<24) | w&0xffffff)
	case neonMemory:
		d.Extension(0xf4000000 | w&0xffffff)
	}
}

// data lifts a data-processing instruction. Moves and comparisons are encoded with pc for the register that they lack.
func (d *decoder) data(w uint32, o arm32.Operand) {
	op, rd, rn, flags := wideALUs[w>>21&15], arm32.RegAt(w, 8), arm32.RegAt(w, 16), arm32.Bit(w, 20)
	if rd == arm32.PC {
		d.Require(flags && (op == arm32.AND || op == arm32.EOR || op == arm32.ADD || op == arm32.SUB))
		rd = arm32.None
	}
	switch {
	case rn != arm32.PC:
	case op == arm32.ORR:
		op = arm32.MOV
	case op == arm32.ORN:
		op = arm32.MVN
	default:
		d.Undefined()
	}
	d.Data(op, rd, rn, o, flags)
}

// single lifts a load or a store of one register.
func (d *decoder) single(w uint32, p arm32.Place) {
	access := singleAccesses[w>>21&8|w>>20&7]
	d.Require(access != 0)
	d.Transfer(access, arm32.RegAt(w, 12), arm32.None, p)
}

func indexed(base arm32.Reg, offset uint32, before, up, writeback bool) arm32.Place {
	return arm32.Place{Base: base, Offset: arm32.Immediate(offset), Subtract: !up, Indexing: arm32.IndexingOf(before, writeback)}
}

// optional decodes a field in which pc means no register.
func optional(r arm32.Reg) arm32.Reg {
	if r == arm32.PC {
		return arm32.None
	}
	return r
}

// status returns r if the exclusive access w is a store, which reports its success there.
func status(w uint32, r arm32.Reg) arm32.Reg {
	if arm32.Bit(w, 20) {
		return arm32.None
	}
	return r
}

func imm5(w uint32) uint32  { return w>>10&0x1c | w>>6&3 }
func imm12(w uint32) uint32 { return w>>15&0x800 | w>>4&0x700 | w&255 }

// expandImmediate decodes a modified immediate: a byte that is either repeated, or rotated with its top bit implied.
func expandImmediate(imm uint32) uint32 {
	if imm < 0x400 {
		return imm & 255 * [...]uint32{1, 0x00010001, 0x01000100, 0x01010101}[imm>>8]
	}
	return bits.RotateLeft32(imm&127|128, -int(imm>>7))
}

func conditionalOffset(w uint32) int32 {
	s, j1, j2 := w>>26&1, w>>13&1, w>>11&1
	return signExtend(s<<20|j2<<19|j1<<18|w>>16&63<<12|w&0x7ff<<1, 21)
}

func branchOffset(w uint32) int32 {
	s := w >> 26 & 1
	i1, i2 := ^(w>>13^s)&1, ^(w>>11^s)&1
	return signExtend(s<<24|i1<<23|i2<<22|w>>16&0x3ff<<12|w&0x7ff<<1, 25)
}
