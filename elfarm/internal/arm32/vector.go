package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// A span is a run of bytes in the file of SIMD registers.
type span struct{ offset, size uint32 }

// The file holds d0 to d31, of which s0 to s31 cover the first half.
const (
	fileSize    = 32 * 8
	singlesSize = 32 * 4
)

// A field is where an encoding has the number of a SIMD register: four bits, and one more elsewhere.
type field struct{ four, one uint8 }

var fieldD, fieldN, fieldM = field{12, 22}, field{16, 7}, field{0, 5}

func (f field) single(w uint32) span { return span{4 * (w>>f.four&15<<1 | w>>f.one&1), 4} }
func (f field) double(w uint32) span { return span{8 * (w>>f.one&1<<4 | w>>f.four&15), 8} }

// float returns the register of a VFP instruction. Half-precision values are kept in single registers.
func (f field) float(w uint32) span {
	if w>>8&3 == 3 {
		return f.double(w)
	}
	return f.single(w)
}

// vector returns the register of a NEON instruction.
func (e *Emitter) vector(f field, w uint32, quad bool) span {
	s := f.double(w)
	if quad {
		e.Require(s.offset%16 == 0)
		s.size = 16
	}
	return s
}

func (e *Emitter) emitVector(kind ir.Kind, s span, dst, a ir.Reg, imm int32) {
	e.Require(s.offset+s.size <= fileSize)
	op := e.emit(kind, dst, a, constant(imm))
	op.Vector, op.Size = uint16(s.offset), uint8(s.size)
}

func (e *Emitter) forgetVector(s span) { e.emitVector(ir.ForgetVector, s, ir.Zero, ir.Zero, 0) }

func (e *Emitter) toVector(s span, from ir.Reg) { e.emitVector(ir.ToVector, s, ir.Zero, from, 0) }

func (e *Emitter) copyVector(to, from span) {
	e.emitVector(ir.CopyVector, to, ir.Zero, ir.Zero, int32(from.offset))
}

func (e *Emitter) vectorOr(w uint32) {
	quad := Bit(w, 6)
	d, n, m := e.vector(fieldD, w, quad), e.vector(fieldN, w, quad), e.vector(fieldM, w, quad)
	if n == m {
		e.copyVector(d, m)
	} else {
		e.forgetVector(d)
	}
}

// vectorImmediate keeps the constants of vmov and vmvn, with which compilers clear structures.
func (e *Emitter) vectorImmediate(w uint32) {
	d := e.vector(fieldD, w, Bit(w, 6))
	mode, invert, imm := w>>8&15, Bit(w, 5), w>>17&0x80|w>>12&0x70|w&15
	var value uint32
	switch {
	case mode < 12 && mode&1 != 0: // vorr, vbic
		e.forgetVector(d)
		return
	case mode < 8:
		value = imm << (4 * mode)
	case mode < 12:
		value = imm << (4 * (mode - 8)) * 0x10001
	case mode < 14:
		value = (imm+1)<<(8*(mode-11)) - 1
	case mode == 14 && invert: // each bit stands for a byte of a 64-bit value
		e.fill(d, 0, 8, e.inRegister(Immediate(bytesOfBits(imm))))
		e.fill(d, 4, 8, e.inRegister(Immediate(bytesOfBits(imm>>4))))
		return
	case mode == 14:
		value = imm * 0x01010101
	default: // a float, whose exponent is widened
		e.Require(!invert)
		value = imm>>7<<31 | (0x20-imm>>6&1)<<25 | imm&63<<19
	}
	if invert {
		value = ^value
	}
	e.fill(d, 0, 4, e.inRegister(Immediate(value)))
}

// bytesOfBits widens each of the low four bits to a byte.
func bytesOfBits(bits uint32) uint32 { return (bits&1 | bits&2<<7 | bits&4<<14 | bits&8<<21) * 255 }

// fill writes a word to every stride bytes of s, starting at first.
func (e *Emitter) fill(s span, first, stride uint32, word ir.Reg) {
	for i := first; i < s.size; i += stride {
		e.toVector(span{s.offset + i, 4}, word)
	}
}

// duplicate fills s with the low size bytes of a register.
func (e *Emitter) duplicate(s span, from ir.Reg, size uint32) {
	if size == 1 || size == 2 {
		e.emit(ir.Extend, ir.T0, from, constant(0)).Size = uint8(size)
		e.emit(ir.Mul, ir.T0, ir.T0, constant([...]int32{1: 0x01010101, 2: 0x00010001}[size]))
		from = ir.T0
	}
	e.fill(s, 0, 4, from)
}

func (e *Emitter) moveCore(toCore bool, t Reg, s span) {
	if toCore {
		e.emitVector(ir.FromVector, s, e.reg(t), ir.Zero, 0)
	} else {
		e.toVector(s, e.reg(t))
	}
}

func (e *Emitter) moveHalf(w uint32) {
	s := fieldN.single(w)
	e.moveCore(Bit(w, 20), RegAt(w, 12), span{s.offset, 2})
	if !Bit(w, 20) {
		e.toVector(span{s.offset + 2, 2}, ir.Zero)
	}
}

func (e *Emitter) movePair(w uint32) {
	s := fieldM.float(w)
	e.Require(s.size == 8 || s.offset+8 <= singlesSize)
	e.moveCore(Bit(w, 20), RegAt(w, 12), span{s.offset, 4})
	e.moveCore(Bit(w, 20), RegAt(w, 16), span{s.offset + 4, 4})
}

func (e *Emitter) moveLane(w uint32) {
	t, toCore, unsigned := RegAt(w, 12), Bit(w, 20), Bit(w, 23)
	lane := span{fieldN.double(w).offset + w>>19&4, 4}
	switch {
	case Bit(w, 22):
		lane = span{lane.offset + w>>5&3, 1}
	case Bit(w, 5):
		lane = span{lane.offset + w>>5&2, 2}
	default:
		e.Require(!Bit(w, 6) && !unsigned)
	}
	e.moveCore(toCore, t, lane)
	if toCore && !unsigned && lane.size < 4 {
		e.Extend(t, None, Register(t), uint8(lane.size), true)
	}
}
