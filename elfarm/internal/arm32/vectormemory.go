package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

func (e *Emitter) accessVector(load bool, s span, base ir.Reg, offset int32) {
	kind := ir.StoreVector
	if load {
		kind = ir.LoadVector
	}
	e.emitVector(kind, s, ir.Zero, base, offset)
}

// floatTransfer lifts vldr and vstr.
func (e *Emitter) floatTransfer(w uint32) {
	s, offset, load, half := fieldD.float(w), w&255<<2, Bit(w, 20), !Bit(w, 9)
	if half {
		s.size, offset = 2, offset/2
	}
	base, x := e.locate(Place{Base: RegAt(w, 16), Offset: Immediate(offset), Subtract: !Bit(w, 23)})
	e.accessVector(load, s, base, x.imm)
	if half && load {
		e.toVector(span{s.offset + 2, 2}, ir.Zero)
	}
}

// floatMultiple lifts vldm and vstm. An odd count of words with double registers, as in fldmiax, leaves one unused.
func (e *Emitter) floatMultiple(w uint32) {
	n, s, size, down := RegAt(w, 16), fieldD.float(w), w&255<<2, Bit(w, 24)
	e.Require(s.size == 8 || s.offset+size <= singlesSize)
	s.size = size &^ (s.size - 1)
	e.Require(s.size > 0 && s.size <= 16*8)
	var offset int32
	if down {
		offset = -int32(size)
	}
	e.accessVector(Bit(w, 20), s, e.read(n, ir.T0), offset)
	if Bit(w, 21) {
		e.advance(n, constant(int32(size)), down)
	}
}

// structureLists has the double registers of each type of vld1 to vld4 on whole registers.
var structureLists = [16]struct {
	count, stride uint32
	interleaved   bool
}{
	0b0111: {1, 1, false}, 0b1010: {2, 1, false}, 0b0110: {3, 1, false}, 0b0010: {4, 1, false},
	0b1000: {2, 1, true}, 0b1001: {2, 2, true}, 0b0011: {4, 1, true},
	0b0100: {3, 1, true}, 0b0101: {3, 2, true},
	0b0000: {4, 1, true}, 0b0001: {4, 2, true},
}

func (e *Emitter) structures(w uint32) {
	list, base, first, load := structureLists[w>>8&15], e.reg(RegAt(w, 16)), fieldD.double(w).offset, Bit(w, 21)
	e.Require(list.count > 0 && first+8*(list.count-1)*list.stride < fileSize)
	switch {
	case !list.interleaved:
		e.accessVector(load, span{first, 8 * list.count}, base, 0)
	case load:
		for i := range list.count {
			s := span{first + 8*i*list.stride, 8}
			e.accessVector(true, s, base, int32(8*i))
			e.forgetVector(s)
		}
	default:
		e.forget(ir.T0, false)
		for i := range 2 * list.count {
			e.access(STR, ir.T0, base, constant(int32(4*i)))
		}
	}
	e.advancePastElements(w, 8*list.count)
}

func (e *Emitter) oneLane(w uint32) {
	base, count, size := e.reg(RegAt(w, 16)), w>>8&3+1, uint32(1)<<(w>>10&3)
	lane, stride := fieldD.double(w).offset+w>>5&7&^(size-1), uint32(8)
	if size > 1 && w>>4&size != 0 {
		stride = 16
	}
	for i := range count {
		e.accessVector(Bit(w, 21), span{lane + i*stride, size}, base, int32(i*size))
	}
	e.advancePastElements(w, count*size)
}

func (e *Emitter) allLanes(w uint32) {
	base, count, size := e.reg(RegAt(w, 16)), w>>8&3+1, uint32(1)<<(w>>6&3)
	e.Require(Bit(w, 21) && (size < 8 || count == 4))
	size = min(size, 4) // the largest size only asks vld4 for more alignment
	s, stride := fieldD.double(w), 8<<(w>>5&1)
	if count == 1 {
		s.size = uint32(stride)
	}
	for i := range count {
		e.access(Access(size)|loadBit, ir.T0, base, constant(int32(i*size)))
		e.duplicate(s, ir.T0, size)
		s.offset += uint32(stride)
	}
	e.advancePastElements(w, count*size)
}

// advancePastElements does the writeback of a NEON load or store of size bytes.
func (e *Emitter) advancePastElements(w, size uint32) {
	switch n, m := RegAt(w, 16), RegAt(w, 0); m {
	case PC:
	case SP:
		e.advance(n, constant(int32(size)), false)
	default:
		e.advance(n, term{reg: irRegs[m]}, false)
	}
}
