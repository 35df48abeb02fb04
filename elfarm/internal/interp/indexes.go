package interp

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// A tableIndex is an unknown number, times a stride. The zero value says nothing of it.
type tableIndex struct {
	stride int64
	count  int64 // the number is less than this, unless this is 0
}

// watchIndexes starts to follow how the current block scales its unknown numbers, if it may pick its target from a table.
func (r *run) watchIndexes() {
	exit := r.block.Exit()
	r.table.watching = exit != nil && (exit.Kind == ir.JumpReg || exit.Kind == ir.CallReg || exit.Kind == ir.Call && r.word == 4 && r.library.code.Straight(r.library.code.Target(r.block)))
	if r.table.watching {
		clear(r.indexes[:])
	}
}

// indexIn returns the unknown part of a register, which has no stride if there is none.
func (r *run) indexIn(s *state, register ir.Reg) tableIndex {
	switch v := s.regs[register]; {
	case v.is(kindInteger) && !r.mayHaveChanged(v), v.is(kindImage):
		return tableIndex{}
	case r.indexes[register].stride != 0:
		return r.indexes[register]
	}
	return tableIndex{1, int64(s.cases)}
}

// followIndex is called before an operation is applied.
func (r *run) followIndex(s *state, op *ir.Op) {
	if op.Kind > ir.Load {
		return
	}
	var index tableIndex
	a, b := r.indexIn(s, op.A), r.indexIn(s, op.B)
	b.stride <<= op.Shift
	n, constant := int64(0), false
	if op.Kind <= ir.Sar {
		x := r.operand(s, op, op.Size)
		n, constant = x.offset(), x.is(kindInteger) && 0 <= x.offset() && x.offset() < 1<<12
	}
	switch {
	case op.Kind == ir.Add, op.Kind == ir.Load:
		index = tableIndex{a.stride + b.stride, max(a.count, b.count)}
	case op.Kind == ir.Sub && b.stride == 0, op.Kind == ir.Extend:
		index = a
	case op.Kind == ir.Shl && constant && n < 32:
		index = tableIndex{a.stride << n, a.count}
	case op.Kind == ir.Shr && constant && n < 32 && op.Size == 4 && a.stride >= 1<<n:
		// Thumb-1 masks with a shift left and back.
		index = masked((1<<32-a.stride)>>n, tableIndex{count: a.count})
	case op.Kind == ir.Mul && constant:
		index = tableIndex{a.stride * n, a.count}
	case op.Kind == ir.Mul && s.regs[op.A].is(kindInteger):
		index = tableIndex{b.stride * s.regs[op.A].offset(), b.count}
	case op.Kind == ir.And && a.stride == 0 && s.regs[op.A].is(kindInteger):
		index = masked(s.regs[op.A].offset(), b)
	case op.Kind == ir.And && op.B == ir.Zero:
		index = masked(op.Imm, a)
	case op.Kind == ir.And && s.regs[op.B].is(kindInteger):
		index = masked(s.regs[op.B].offset(), a)
	}
	if op.Kind == ir.Load {
		r.table.index, index = index, tableIndex{}
	}
	r.indexes[op.Dst] = index
}

// masked returns what is left of an index after an and.
func masked(mask int64, index tableIndex) tableIndex {
	const longest = 128
	stride := mask & -mask
	if stride <= 0 || mask/stride >= longest {
		return index // It only narrows the number to a type.
	}
	if count := mask/stride + 1; index.count == 0 || count < index.count {
		index.count = count
	}
	return tableIndex{stride, index.count}
}
