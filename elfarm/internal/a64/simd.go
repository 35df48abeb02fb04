package a64

import (
	"math/bits"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// simdRule follows the SIMD and floating-point instructions that only move bytes, as those may be pointers.
func simdRule(inst arm64asm.Inst) rule {
	size, toGeneral := registerOperand(inst.Args[0])
	sourceSize, fromGeneral := registerOperand(inst.Args[1])
	switch inst.Op {
	case arm64asm.FCMP, arm64asm.FCMPE, arm64asm.FCCMP, arm64asm.FCCMPE:
		return (*Lifter).forgetFlags
	case arm64asm.MOVI, arm64asm.MVNI:
		return (*Lifter).movi
	case arm64asm.MOV, arm64asm.DUP, arm64asm.INS, arm64asm.UMOV, arm64asm.SMOV, arm64asm.ORR:
		if field(inst.Enc, 24, 1) != 0 {
			break // orr with an immediate
		}
		if field(inst.Enc, 21, 1) != 0 {
			return (*Lifter).orrVector
		}
		return (*Lifter).copyElement
	case arm64asm.FMOV:
		switch {
		case toGeneral || fromGeneral:
			return (*Lifter).fmovGeneral
		case sourceSize != 0:
			return func(l *Lifter) { l.copyLow(l.vector(rn), size) }
		}
	}
	if toGeneral {
		return (*Lifter).forgetRd
	}
	return (*Lifter).forgetVd
}

func (l *Lifter) forgetVd() { l.forgetVector(l.vector(rd), 16) }

func (l *Lifter) forgetVector(v uint16, size uint8) {
	l.emit(ir.ForgetVector, size, ir.Zero, ir.Zero, immediate(0)).Vector = v
}

func (l *Lifter) toVector(v uint16, size uint8, r ir.Reg) {
	l.emit(ir.ToVector, size, ir.Zero, r, immediate(0)).Vector = v
}

func (l *Lifter) fromVector(r ir.Reg, size uint8, v uint16) {
	l.emit(ir.FromVector, size, r, ir.Zero, immediate(0)).Vector = v
}

func (l *Lifter) copyVector(to uint16, size uint8, from uint16) {
	l.emit(ir.CopyVector, size, ir.Zero, ir.Zero, immediate(int64(from))).Vector = to
}

// clearAbove zeroes the rest of a register whose first size bytes were written.
func (l *Lifter) clearAbove(v uint16, size uint8) {
	for ; size < 16; size *= 2 {
		l.toVector(v+uint16(size), size, ir.Zero)
	}
}

// copyLow makes Vd size bytes from the file, and zeros.
func (l *Lifter) copyLow(from uint16, size uint8) {
	l.copyVector(l.vector(rd), size, from)
	l.clearAbove(l.vector(rd), size)
}

// vectorSize is the bytes that a SIMD instruction works on.
func (l *Lifter) vectorSize() uint8 { return 8 << l.field(30, 1) }

// replicate fills a register with its first element.
func (l *Lifter) replicate(v uint16, size uint8) {
	for ; size < l.vectorSize(); size *= 2 {
		l.copyVector(v+uint16(size), size, v)
	}
	l.clearAbove(v, size)
}

func (l *Lifter) orrVector() {
	if l.vector(rn) != l.vector(rm) {
		l.forgetVd()
		return
	}
	l.copyLow(l.vector(rn), l.vectorSize()) // mov
}

func (l *Lifter) fmovGeneral() {
	size := [...]uint8{4, 8, 8, 2}[l.field(22, 2)]
	upper := uint16(8 * l.field(19, 1))
	if !l.bit(16) {
		l.fromVector(l.reg(rd), size, l.vector(rn)+upper)
		return
	}
	l.toVector(l.vector(rd)+upper, size, l.reg(rn))
	if upper == 0 {
		l.clearAbove(l.vector(rd), size)
	}
}

// copyElement lifts dup, ins, umov and smov.
func (l *Lifter) copyElement() {
	imm5, imm4 := l.field(16, 5), l.field(11, 4)
	size := uint8(1) << bits.TrailingZeros32(imm5)
	element := uint16(imm5>>1) &^ uint16(size-1)
	vd, vn := l.vector(rd), l.vector(rn)
	switch {
	case l.bit(28): // dup to a scalar
		l.copyLow(vn+element, size)
	case l.bit(29): // ins from an element
		l.copyVector(vd+element, size, vn+uint16(imm4)&^uint16(size-1))
	case imm4 == 0:
		l.copyVector(vd, size, vn+element)
		l.replicate(vd, size)
	case imm4 == 1:
		l.toVector(vd, size, l.reg(rn))
		l.replicate(vd, size)
	case imm4 == 3:
		l.toVector(vd+element, size, l.reg(rn))
	case imm4 == 5: // smov
		l.fromVector(ir.T0, size, vn+element)
		l.extend(size, true, ir.T0, ir.T0)
		l.move(l.vectorSize()/2, l.reg(rd), register(ir.T0))
	default: // umov
		l.fromVector(l.reg(rd), size, vn+element)
	}
}

func (l *Lifter) movi() {
	imm8, mode, inverted := uint64(l.field(16, 3)<<5|l.field(5, 5)), l.field(12, 4), l.bit(29)
	var value uint64
	switch {
	case mode < 8:
		value = imm8 << (4 * mode) * 0x1_00000001
	case mode < 12:
		value = imm8 << (4 * (mode - 8)) * 0x1_0001_0001_0001
	case mode < 14: // ones are shifted in
		value = ((imm8+1)<<(8*(mode-11)) - 1) * 0x1_00000001
	case !inverted:
		value = imm8 * 0x01010101_01010101
	default: // a byte for each bit
		for i := range 8 {
			value |= imm8 >> i & 1 * 0xff << (8 * i)
		}
	}
	if inverted && mode < 14 {
		value = ^value
	}
	low, high := ir.Zero, ir.Zero
	if value != 0 {
		low = ir.T0
		l.move(8, low, immediate(int64(value)))
	}
	if l.vectorSize() == 16 {
		high = low
	}
	l.toVector(l.vector(rd), 8, low)
	l.toVector(l.vector(rd)+8, 8, high)
}

// nextVector is the register some places on in a list, in which v0 follows v31.
func nextVector(v uint16, places int) uint16 { return (v + 16*uint16(places)) % (32 * 16) }

// structures lifts ld1 to ld4, and st1 to st4.
func (l *Lifter) structures() {
	var moved int64
	if l.bit(24) {
		moved = l.oneStructure()
	} else {
		moved = l.wholeRegisters()
	}
	if !l.bit(23) {
		return
	}
	step := register(l.reg(rm))
	if step.reg == ir.Zero {
		step.imm = moved
	}
	l.emit(ir.Add, 8, l.regOrSP(rn), l.regOrSP(rn), step)
}

// wholeRegisters returns how many bytes it moved. Those that are interleaved become unknown.
func (l *Lifter) wholeRegisters() (offset int64) {
	count := [16]int{0b0000: 4, 0b0010: 4, 0b0100: 3, 0b0110: 3, 0b0111: 1, 0b1000: 2, 0b1010: 2}[l.field(12, 4)]
	load, interleaved := l.bit(22), !l.bit(13)
	base, size := l.regOrSP(rn), l.vectorSize()
	if interleaved && !load {
		l.forget(ir.T0)
		for ; offset < int64(count)*int64(size); offset += 8 {
			l.emit(ir.Store, 8, ir.T0, base, immediate(offset))
		}
		return offset
	}
	for i := range count {
		v := nextVector(l.vector(rt), i)
		if load {
			l.emit(ir.LoadVector, size, ir.Zero, base, immediate(offset)).Vector = v
			l.clearAbove(v, size)
		} else {
			l.emit(ir.StoreVector, size, ir.Zero, base, immediate(offset)).Vector = v
		}
		if interleaved {
			l.forgetVector(v, size)
		}
		offset += int64(size)
	}
	return offset
}

// oneStructure moves an element of each register, or loads one to all its lanes. It returns how many bytes it moved.
func (l *Lifter) oneStructure() (offset int64) {
	count, scale := int(l.field(13, 1)<<1|l.field(21, 1))+1, l.field(14, 2)
	replicates := scale == 3
	if replicates {
		scale = l.field(10, 2)
	} else if scale == 2 {
		scale += l.field(10, 1)
	}
	size, kind := uint8(1)<<scale, ir.StoreVector
	if l.bit(22) {
		kind = ir.LoadVector
	}
	lane := uint16(l.field(30, 1)<<3|l.field(10, 3)) &^ uint16(size-1)
	for i := range count {
		v := nextVector(l.vector(rt), i)
		op := l.emit(kind, size, ir.Zero, l.regOrSP(rn), immediate(offset))
		if op.Vector = v + lane; replicates {
			op.Vector = v
			l.replicate(v, size)
		}
		offset += int64(size)
	}
	return offset
}
