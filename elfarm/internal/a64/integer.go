package a64

import (
	"math/bits"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// byOp makes a table of rules from the operations that each one lifts.
func byOp(rows ...opRule) map[arm64asm.Op]rule {
	rules := map[arm64asm.Op]rule{}
	for _, row := range rows {
		for _, op := range row.ops {
			rules[op] = row.lift
		}
	}
	return rules
}

type opRule struct {
	lift rule
	ops  []arm64asm.Op
}

func lifts(lift rule, ops ...arm64asm.Op) opRule { return opRule{lift, ops} }

// immediateRules has the data-processing instructions with an immediate.
var immediateRules = byOp(
	lifts((*Lifter).adr, arm64asm.ADR),
	lifts((*Lifter).adrp, arm64asm.ADRP),
	lifts((*Lifter).addImmediate, arm64asm.ADD, arm64asm.ADDS, arm64asm.SUB, arm64asm.SUBS),
	lifts((*Lifter).logicImmediate, arm64asm.AND, arm64asm.ANDS, arm64asm.ORR, arm64asm.EOR),
	lifts((*Lifter).moveWide, arm64asm.MOV, arm64asm.MOVZ, arm64asm.MOVN),
	lifts((*Lifter).movk, arm64asm.MOVK),
	lifts((*Lifter).ubfm, arm64asm.UBFM, arm64asm.UBFX, arm64asm.UBFIZ, arm64asm.LSL),
	lifts((*Lifter).sbfm, arm64asm.SBFM, arm64asm.SBFX, arm64asm.SBFIZ),
	lifts((*Lifter).bfm, arm64asm.BFM, arm64asm.BFI, arm64asm.BFXIL),
	lifts((*Lifter).extr, arm64asm.EXTR, arm64asm.ROR),
)

// registerRules has the data-processing instructions on registers.
var registerRules = byOp(
	lifts((*Lifter).addRegister, arm64asm.ADD, arm64asm.ADDS, arm64asm.SUB, arm64asm.SUBS),
	lifts((*Lifter).logicRegister, arm64asm.AND, arm64asm.ANDS, arm64asm.ORR, arm64asm.EOR,
		arm64asm.BIC, arm64asm.BICS, arm64asm.ORN, arm64asm.EON),
	lifts((*Lifter).shiftByRegister, arm64asm.LSL, arm64asm.LSR, arm64asm.ASR),
	lifts((*Lifter).madd, arm64asm.MADD, arm64asm.MSUB),
	lifts((*Lifter).maddLong, arm64asm.SMADDL, arm64asm.SMSUBL, arm64asm.UMADDL, arm64asm.UMSUBL),
	lifts((*Lifter).csel, arm64asm.CSEL, arm64asm.CINC, arm64asm.CINV, arm64asm.CNEG),
	lifts((*Lifter).forgetFlags, arm64asm.CCMP, arm64asm.CCMN),
	lifts((*Lifter).forgetRdAndFlags, arm64asm.ADCS, arm64asm.SBCS),
	lifts((*Lifter).forgetRd, arm64asm.ADC, arm64asm.SBC, arm64asm.SDIV, arm64asm.UDIV, arm64asm.SMULH, arm64asm.UMULH,
		arm64asm.ROR, arm64asm.CLS, arm64asm.CLZ, arm64asm.RBIT, arm64asm.REV, arm64asm.REV16, arm64asm.REV32,
		arm64asm.CRC32B, arm64asm.CRC32H, arm64asm.CRC32W, arm64asm.CRC32X,
		arm64asm.CRC32CB, arm64asm.CRC32CH, arm64asm.CRC32CW, arm64asm.CRC32CX),
)

func (l *Lifter) adrOffset() int64 { return l.signedField(5, 19)<<2 | int64(l.field(29, 2)) }

func (l *Lifter) adr() { l.emit(ir.Address, 8, l.reg(rd), ir.Zero, l.relative(l.adrOffset())) }

func (l *Lifter) adrp() {
	l.emit(ir.Address, 8, l.reg(rd), ir.Zero, immediate(int64(l.address&^0xfff)+l.adrOffset()<<12))
}

// addOrSub is ir.Sub if a bit is set.
func (l *Lifter) addOrSub(bit uint) ir.Kind {
	if l.bit(bit) {
		return ir.Sub
	}
	return ir.Add
}

// destination is Rd in the forms that can write the stack pointer, but only if they set no flags.
func (l *Lifter) destination(setsFlags bool) ir.Reg {
	if setsFlags {
		return l.reg(rd)
	}
	return l.regOrSP(rd)
}

func (l *Lifter) addImmediate() {
	l.addToRnOrSP(immediate(int64(l.field(10, 12) << (12 * l.field(22, 1)))))
}

func (l *Lifter) addToRnOrSP(x operand) {
	l.emit(l.addOrSub(30), l.size(), l.destination(l.bit(29)), l.regOrSP(rn), x).SetsFlags = l.bit(29)
}

func (l *Lifter) addRegister() {
	switch shift := uint8(l.field(10, 3)); {
	case !l.bit(21):
		l.emit(l.addOrSub(30), l.size(), l.reg(rd), l.reg(rn), l.shifted()).SetsFlags = l.bit(29)
	case shift > 4: // arm64asm lets it pass
		l.undefined()
	default:
		l.addToRnOrSP(l.extended(l.size(), shift))
	}
}

// extended is Rm after an extension such as sxtw, and a shift, for an operation in size bytes. It may use T0.
func (l *Lifter) extended(size, shift uint8) operand {
	x := operand{reg: l.reg(rm), shift: shift}
	if from := uint8(1) << l.field(13, 2); from < size {
		l.extend(from, l.bit(15), ir.T0, x.reg)
		x.reg = ir.T0
	}
	return x
}

var shifts = [...]ir.Kind{ir.Shl, ir.Shr, ir.Sar}

// shifted is Rm after a shift by an immediate. It may use T0 and T1.
func (l *Lifter) shifted() operand {
	r, kind, amount := l.reg(rm), l.field(22, 2), l.field(10, 6)
	switch {
	case kind == 0 || amount == 0:
		return operand{reg: r, shift: uint8(amount)}
	case kind == 3:
		l.funnel(ir.T0, r, r, int64(amount))
	default:
		l.emit(shifts[kind], l.size(), ir.T0, r, immediate(int64(amount)))
	}
	return register(ir.T0)
}

// funnel shifts a pair of registers right, which rotates if they are the same.
func (l *Lifter) funnel(dst, high, low ir.Reg, amount int64) {
	size := l.size()
	l.emit(ir.Shl, size, ir.T1, high, immediate(8*int64(size)-amount))
	l.emit(ir.Shr, size, ir.T0, low, immediate(amount))
	l.emit(ir.Or, size, dst, ir.T0, register(ir.T1))
}

func (l *Lifter) extr() { l.funnel(l.reg(rd), l.reg(rn), l.reg(rm), int64(l.field(10, 6))) }

func (l *Lifter) shiftByRegister() {
	size := l.size()
	l.emit(ir.And, size, ir.T0, l.reg(rm), immediate(8*int64(size)-1))
	l.emit(shifts[l.field(10, 2)], size, l.reg(rd), l.reg(rn), register(ir.T0))
}

// constant is an immediate as wide as the instruction's registers.
func (l *Lifter) constant(value uint64) operand {
	if l.size() == 4 {
		value = uint64(uint32(value))
	}
	return immediate(int64(value))
}

func (l *Lifter) moveWide() {
	value := uint64(l.field(5, 16)) << (16 * l.field(21, 2))
	if !l.bit(30) {
		value = ^value
	}
	l.move(l.size(), l.reg(rd), l.constant(value))
}

func (l *Lifter) movk() {
	l.emit(ir.Insert, l.size(), l.reg(rd), l.reg(rd), immediate(int64(l.field(5, 16)))).Shift = uint8(16 * l.field(21, 2))
}

func ones(count int64) uint64 { return 1<<count - 1 }

// logicImmediate expands a run of ones, rotated in an element of 2 to 64 bits that is repeated.
func (l *Lifter) logicImmediate() {
	imms := int64(l.field(10, 6))
	width := int64(1) << bits.Len32(l.field(22, 1)<<6|uint32(^imms&63)) >> 1
	run := imms&(width-1) + 1
	if width < 2 || run == width {
		l.undefined()
		return
	}
	value := ones(run)
	for ; width < 64; width *= 2 {
		value |= value << width
	}
	l.logic(l.destination(l.field(29, 2) == 3), l.constant(bits.RotateLeft64(value, -int(l.field(16, 6)))))
}

func (l *Lifter) logicRegister() {
	x := l.shifted()
	if l.bit(21) {
		if x.shift != 0 {
			l.move(l.size(), ir.T0, x)
			x = register(ir.T0)
		}
		l.emit(ir.Xor, l.size(), ir.T0, x.reg, l.constant(ones(64)))
		x = register(ir.T0)
	}
	l.logic(l.reg(rd), x)
}

func (l *Lifter) logic(dst ir.Reg, x operand) {
	opc := l.field(29, 2)
	kind := [...]ir.Kind{ir.And, ir.Or, ir.Xor, ir.And}[opc]
	if kind == ir.Or && l.reg(rn) == ir.Zero {
		kind = ir.Add // mov
	}
	l.emit(kind, l.size(), dst, l.reg(rn), x).SetsFlags = opc == 3
}

// bitField tells what ubfm, sbfm and bfm move: width bits of Rn, from one place to another. One of the places is 0.
func (l *Lifter) bitField() (from, to, width int64) {
	immr, imms := int64(l.field(16, 6)), int64(l.field(10, 6))
	if imms >= immr {
		return immr, 0, imms - immr + 1
	}
	return 0, 8*int64(l.size()) - immr, imms + 1
}

// isExtension reports whether a field is the low byte, halfword or word.
func isExtension(from, width int64) bool {
	return from == 0 && (width == 8 || width == 16 || width == 32)
}

func (l *Lifter) ubfm() { l.unsignedField(l.reg(rd)) }

// unsignedField moves the field to dst, with zeros around it.
func (l *Lifter) unsignedField(dst ir.Reg) {
	size, source := l.size(), l.reg(rn)
	from, to, width := l.bitField()
	switch top := 8 * int64(size); {
	case from+width == top:
		l.emit(ir.Shr, size, dst, source, immediate(from))
	case to+width == top:
		l.emit(ir.Shl, size, dst, source, immediate(to))
	case from != 0:
		l.emit(ir.Shr, size, ir.T0, source, immediate(from))
		l.emit(ir.And, size, dst, ir.T0, immediate(int64(ones(width))))
	default:
		low := dst
		if to != 0 {
			low = ir.T0
		}
		if isExtension(from, width) {
			l.extend(uint8(width/8), false, low, source)
		} else {
			l.emit(ir.And, size, low, source, immediate(int64(ones(width))))
		}
		if to != 0 {
			l.emit(ir.Shl, size, dst, low, immediate(to))
		}
	}
}

func (l *Lifter) sbfm() {
	size, dst, source := l.size(), l.reg(rd), l.reg(rn)
	from, to, width := l.bitField()
	switch top := 8 * int64(size); {
	case from+width == top:
		l.emit(ir.Sar, size, dst, source, immediate(from))
	case isExtension(from, width) && to == 0 && size == 8:
		l.extend(uint8(width/8), true, dst, source)
	case isExtension(from, width):
		l.extend(uint8(width/8), true, ir.T0, source)
		l.move(size, dst, operand{reg: ir.T0, shift: uint8(to)})
	default:
		l.emit(ir.Shl, size, ir.T0, source, immediate(top-from-width))
		l.emit(ir.Sar, size, dst, ir.T0, immediate(top-to-width))
	}
}

func (l *Lifter) bfm() {
	_, to, width := l.bitField()
	l.unsignedField(ir.T0)
	l.emit(ir.And, l.size(), ir.T1, l.reg(rd), l.constant(^(ones(width) << to)))
	l.emit(ir.Or, l.size(), l.reg(rd), ir.T1, register(ir.T0))
}

func (l *Lifter) madd() { l.multiplyAndAdd(l.reg(rn), l.reg(rm)) }

func (l *Lifter) maddLong() {
	l.extend(4, !l.bit(23), ir.T0, l.reg(rn))
	l.extend(4, !l.bit(23), ir.T1, l.reg(rm))
	l.multiplyAndAdd(ir.T0, ir.T1)
}

func (l *Lifter) multiplyAndAdd(a, b ir.Reg) {
	kind := l.addOrSub(15)
	if kind == ir.Add && l.reg(ra) == ir.Zero {
		l.emit(ir.Mul, l.size(), l.reg(rd), a, register(b))
		return
	}
	l.emit(ir.Mul, l.size(), ir.T0, a, register(b))
	l.emit(kind, l.size(), l.reg(rd), l.reg(ra), register(ir.T0))
}

func (l *Lifter) csel() {
	size, other := l.size(), ir.T0
	switch inverts, increments := l.bit(30), l.bit(10); {
	case inverts && increments:
		l.emit(ir.Sub, size, other, ir.Zero, register(l.reg(rm)))
	case inverts:
		l.emit(ir.Xor, size, other, l.reg(rm), l.constant(ones(64)))
	case increments:
		l.emit(ir.Add, size, other, l.reg(rm), immediate(1))
	default:
		other = l.reg(rm)
	}
	l.emit(ir.Select, size, l.reg(rd), l.reg(rn), register(other)).Imm = int64(ir.Condition(l.field(12, 4)))
}
