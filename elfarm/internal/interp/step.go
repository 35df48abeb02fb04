package interp

import (
	"math"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// step applies an operation that does not end its block.
func (r *run) step(s *state, op *ir.Op) {
	if r.table.watching {
		r.followIndex(s, op)
	}
	result := unknown
	switch op.Kind {
	case ir.Address:
		result = r.at.library.address(uint64(op.Imm))
	case ir.Extend:
		result = r.extend(s.regs[op.A], op.Size, op.Signed)
		if a := s.regs[op.A]; a.kind() == kindInput && op.Size < r.word {
			r.tested(a) // Small arguments are widened before they are tested.
		}
	case ir.Insert:
		if a := s.regs[op.A]; a.kind() == kindInteger {
			result = fold(ir.Or, a.offset()&^(0xffff<<op.Shift), op.Imm<<op.Shift, op.Size).with(a)
		}
	case ir.Select:
		result = r.choose(s, op)
	case ir.Thread:
		result = private
	case ir.Forget:
		if op.SetsFlags {
			s.flags, s.compared = anyFlags, -1
		}
	case ir.Load:
		result = r.load(s, r.operandAddress(s, op, false), op.Size, op.Signed)
	case ir.Store:
		r.store(s, r.operandAddress(s, op, true), op.Size, s.regs[op.Dst])
		return
	case ir.FromVector:
		v, _ := s.get(vectors+int32(op.Vector), op.Size)
		result = r.extend(v, op.Size, false)
	case ir.LoadVector, ir.StoreVector, ir.ToVector, ir.CopyVector, ir.ForgetVector:
		r.stepVector(s, op)
		return
	case ir.Syscall:
		r.systemCall(s)
		return
	default:
		result = r.arithmetic(s, op)
	}
	s.regs[op.Dst], s.regs[ir.Zero] = result, null
}

// operand returns (B << Shift) + Imm.
func (r *run) operand(s *state, op *ir.Op, size uint8) value {
	if op.B == ir.Zero {
		return integer(op.Imm)
	}
	x := s.regs[op.B]
	if op.Shift != 0 {
		x = r.compute(ir.Shl, x, integer(int64(op.Shift)), size)
	}
	if op.Imm != 0 {
		x = r.compute(ir.Add, x, integer(op.Imm), size)
	}
	return x
}

func (r *run) arithmetic(s *state, op *ir.Op) value {
	a, b := s.regs[op.A], r.operand(s, op, op.Size)
	result := r.compute(op.Kind, a, b, op.Size)
	if result == unknown && op.Kind > ir.Sub && op.Dst != ir.Zero && (a.kind() == kindLocal || b.kind() == kindLocal) {
		// The pointer is lost, and a store through the result may go where it pointed.
		r.escape(s, a)
		r.escape(s, b)
	}
	if op.SetsFlags {
		s.flags, s.compared = r.flagsAfter(op.Kind, a, b, op.Size), -1
		if op.Kind == ir.Sub && b.is(kindInteger) && 0 <= b.offset() && b.offset() < math.MaxInt16 {
			s.compared = int16(b.offset())
		}
	}
	if a.kind() == kindInput && b.kind() == kindInteger && (op.SetsFlags && op.Kind != ir.Add || op.Dst == ir.Zero || op.Kind == ir.And) {
		r.tested(a)
	}
	return result
}

func (r *run) choose(s *state, op *ir.Op) value {
	holds := when[op.Imm]
	a, b := r.compute(ir.Add, s.regs[op.A], null, op.Size), r.compute(ir.Add, s.regs[op.B], null, op.Size)
	switch {
	case s.flags&holds == 0:
		return b
	case s.flags&^holds == 0:
		return a
	}
	return r.joinHere(a, b)
}

// operandAddress returns the address that an operation reads or writes, and notes the access.
func (r *run) operandAddress(s *state, op *ir.Op, write bool) value {
	address := s.regs[op.A]
	if op.B == ir.Zero {
		address = r.plus(address, op.Imm)
	} else {
		index := s.regs[op.B]
		if op.Shift != 0 {
			index = r.compute(ir.Shl, index, integer(int64(op.Shift)), r.word)
		}
		address = r.plus(r.compute(ir.Add, address, index, r.word), op.Imm)
	}
	if address.kind() != kindLocal || address&open != 0 {
		r.touchBytes(address, op.Size, !write, write)
	}
	return address
}

// stepVector follows whole words through the SIMD registers, in which compilers copy structs.
func (r *run) stepVector(s *state, op *ir.Op) {
	at, size := vectors+int32(op.Vector), int32(op.Size)
	word := int32(r.word)
	switch op.Kind {
	case ir.LoadVector:
		from := r.operandAddress(s, op, false)
		s.forget(at, at+size)
		for i := int32(0); i+word <= size && from != unknown; i += word {
			s.put(at+i, r.word, r.load(s, r.plus(from, int64(i)), r.word, false))
		}
	case ir.StoreVector:
		to := r.operandAddress(s, op, true)
		for i := int32(0); i < size; i += word {
			v, _ := s.get(at+i, r.word)
			if size-i < word {
				v = unknown
			}
			r.store(s, r.plus(to, int64(i)), uint8(min(word, size-i)), v)
		}
	case ir.ToVector:
		s.put(at, op.Size, r.extend(s.regs[op.A], op.Size, false))
	case ir.CopyVector:
		var words [32]value
		for i := range size / word {
			words[i], _ = s.get(vectors+int32(op.Imm)+i*word, r.word)
		}
		s.forget(at, at+size)
		for i := range size / word {
			s.put(at+i*word, r.word, words[i])
		}
	default:
		s.forget(at, at+size)
	}
}
