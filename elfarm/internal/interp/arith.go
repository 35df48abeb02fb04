package interp

import (
	"math/bits"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// compute returns a op b, in size bytes.
func (p *Program) compute(op ir.Kind, a, b value, size uint8) value {
	ka, kb := a.kind(), b.kind()
	switch {
	case ka == kindInteger && kb == kindInteger:
		return fold(op, a.offset(), b.offset(), size).with(a | b)
	case b == null && op != ir.And && op != ir.Mul && size == p.word:
		return a
	case a == null && (op == ir.Add || op == ir.Or) && size == p.word:
		return b
	case ka <= kindInteger && kb <= kindInteger:
		return unknown
	case op > ir.Sub && (ka == kindUnknown || kb == kindUnknown):
		return unknown
	case op == ir.Add && ka == kindPrivate && p.isThreadBlock(b):
		return b
	case op == ir.Add && kb == kindPrivate && p.isThreadBlock(a):
		return a
	case op == ir.Add && size == p.word && p.kindsOf(a) == 1<<kindHeap && p.outranksHandle(b):
		return p.compute(op, b, unknown, size)
	case op == ir.Add && size == p.word && p.kindsOf(b) == 1<<kindHeap && p.outranksHandle(a):
		return p.compute(op, a, unknown, size)
	case ka == kindSet && kb == kindSet && len(p.all[a.index()].atoms)*len(p.all[b.index()].atoms) > 16:
		return unknown
	case ka == kindSet:
		return p.each(a, func(a value) value { return p.compute(op, a, b, size) })
	case kb == kindSet:
		return p.each(b, func(b value) value { return p.compute(op, a, b, size) })
	case size < p.word:
		// Half of a pointer is none, but an input may be an int.
		if a == null {
			a, b = b, a
		}
		if a.kind() == kindInput && b == null && (op == ir.Add || op == ir.Or) {
			return a | soft
		}
		return unknown
	}
	switch op {
	case ir.Add:
		if trust(b) > trust(a) {
			a, b = b, a
		}
		return p.displace(a, b, 1)
	case ir.Sub:
		if a.base() == b.base() && (a|b)&vague == 0 && pointers.has(ka) {
			return fold(op, a.offset(), b.offset(), size).with(a | b)
		}
		if pointers.has(kb) && (kb != kindInput || ka == kindInput) {
			return unknown
		}
		return p.displace(a, b, -1)
	case ir.And, ir.Or:
		return p.align(op, a, b)
	}
	return unknown
}

// outranksHandle reports whether v is surely the pointer, in a sum with a number from Java that may be one too.
func (p *Program) outranksHandle(v value) bool {
	return p.kindsOf(v)&^(1<<kindImage|1<<kindLocal|1<<kindPrivate) == 0
}

// trust ranks the operands of a sum by how likely each is the pointer, and not the index.
func trust(v value) int {
	switch {
	case !pointers.has(v.kind()):
		return 0
	case v.kind() == kindInput:
		return 1
	case v&open != 0:
		return 2
	}
	return 3
}

func fold(op ir.Kind, a, b int64, size uint8) value {
	x, y := uint64(a), uint64(b)
	if size == 4 {
		x, y, a = uint64(uint32(a)), uint64(uint32(b)), int64(int32(a))
	}
	switch op {
	case ir.Add:
		x += y
	case ir.Sub:
		x -= y
	case ir.And:
		x &= y
	case ir.Or:
		x |= y
	case ir.Xor:
		x ^= y
	case ir.Mul:
		x *= y
	case ir.Shl:
		x <<= y
	case ir.Shr:
		x >>= y
	case ir.Sar:
		x = uint64(a >> y)
	}
	if size == 4 {
		x = uint64(uint32(x))
	}
	return integer(int64(x))
}

// signed returns an integer as a difference between addresses.
func (p *Program) signed(v value) int64 {
	if p.word == 4 {
		return int64(int32(v.offset()))
	}
	return v.offset()
}

// displace returns the pointer atom plus sign times amount.
func (p *Program) displace(pointer, amount value, sign int64) value {
	switch k := pointer.kind(); {
	case !pointers.has(k):
		return unknown
	case k == kindPrivate, k == kindHeap && pointer&vague != 0:
		return pointer
	case amount.kind() != kindInteger:
		return pointer.blur()
	}
	if pointer.kind() != kindTable && p.mayHaveChanged(amount) {
		return pointer.blur()
	}
	return pointer.at(pointer.offset() + sign*p.signed(amount))
}

// mayHaveChanged reports whether an integer is a soft index. A large one is what position-independent code adds to pc.
func (p *Program) mayHaveChanged(v value) bool {
	const largestIndex = 4096
	n := p.signed(v)
	return v&marks != 0 && -largestIndex < n && n < largestIndex
}

// plus returns v + n.
func (p *Program) plus(v value, n int64) value {
	switch k := v.kind(); {
	case n == 0 || k == kindUnknown || k == kindPrivate || k == kindHeap && v&vague != 0:
		return v
	case pointers.has(k):
		return v.at(v.offset() + n)
	}
	return p.compute(ir.Add, v, integer(n), p.word)
}

// align sets or clears a pointer's low bits. Libraries and the stack are aligned well enough for that to be exact.
func (p *Program) align(op ir.Kind, pointer, mask value) value {
	if pointer.kind() == kindInteger {
		pointer, mask = mask, pointer
	}
	if !mask.is(kindInteger) || !pointers.has(pointer.kind()) {
		return unknown
	}
	const largest = 4096
	n, k := p.signed(mask), pointer.kind()
	switch exact := k == kindImage || k == kindLocal; {
	case op == ir.Or && 0 <= n && n < largest && exact:
		return pointer.at(pointer.offset() | n)
	case op == ir.And && -largest <= n && n < 0 && exact:
		return pointer.at(pointer.offset() & n)
	case op == ir.Or && 0 <= n && n < 16 && pointer.is(kindHeap):
		return pointer.at(pointer.offset() | n)
	case op == ir.And && -largest <= n && n < 0:
		return pointer.blur()
	}
	return unknown
}

// extend returns the low size bytes of v, widened.
func (p *Program) extend(v value, size uint8, signed bool) value {
	switch k := v.kind(); {
	case size >= p.word:
		return v
	case k == kindSet:
		return p.each(v, func(a value) value { return p.extend(a, size, signed) })
	case k != kindInteger:
		return unknown
	}
	shift := 64 - 8*size
	n := int64(uint64(v.offset()) << shift >> shift)
	if signed {
		n = v.offset() << shift >> shift
	}
	return fold(ir.Add, n, 0, p.word).with(v)
}

// flags has a bit for each combination of N, Z, C and V that is possible.
type flags uint16

const (
	anyFlags flags = 0xffff
	flagV    flags = 0xaaaa
	flagC    flags = 0xcccc
	flagZ    flags = 0xf0f0
	flagN    flags = 0xff00
)

// when gives the combinations in which a condition holds.
var when = [...]flags{
	ir.Always: anyFlags,
	ir.EQ:     flagZ, ir.NE: ^flagZ,
	ir.CS: flagC, ir.CC: ^flagC,
	ir.MI: flagN, ir.PL: ^flagN,
	ir.VS: flagV, ir.VC: ^flagV,
	ir.HI: flagC &^ flagZ, ir.LS: ^flagC | flagZ,
	ir.GE: ^(flagN ^ flagV), ir.LT: flagN ^ flagV,
	ir.GT: ^(flagN ^ flagV) &^ flagZ, ir.LE: flagN ^ flagV | flagZ,
}

func (f flags) provided(set bool) flags {
	if set {
		return f
	}
	return ^f
}

// flagsAfter returns the flags that a op b can leave.
func (p *Program) flagsAfter(op ir.Kind, a, b value, size uint8) (possible flags) {
	if !a.certain() || !b.certain() || a == unknown || b == unknown {
		return anyFlags
	}
	if a.kind() == kindSet {
		for _, a := range p.all[a.index()].atoms {
			possible |= p.flagsAfter(op, a, b, size)
		}
		return possible
	}
	result := p.compute(op, a, b, size)
	shift := 64 - 8*size
	comparable := a.kind() == kindInteger || op == ir.Sub && pointers.has(a.kind()) && a.offset() >= 0 && b.offset() >= 0
	switch {
	case op <= ir.Sub && a.base() == b.base() && comparable:
		x, y := uint64(a.offset())<<shift, uint64(b.offset())<<shift
		var carry uint64
		if op == ir.Sub {
			y, carry = ^y, 1
		}
		sum, carry := bits.Add64(x, y, carry)
		return flagN.provided(int64(sum) < 0) & flagZ.provided(sum == 0) & flagC.provided(carry != 0) &
			flagV.provided(int64((x^sum)&(y^sum)) < 0)
	case op > ir.Sub && result.is(kindInteger):
		return flagN.provided(result.offset()<<shift < 0) & flagZ.provided(result.offset()<<shift == 0)
	case op == ir.Sub && result.is(kindInteger):
		return flagZ.provided(result == null)
	case neverNull(result) && (a == null || b == null):
		return ^flagZ
	}
	return anyFlags
}

func neverNull(v value) bool {
	return v.certain() && (v.kind() == kindImage || v.kind() == kindLocal || v.kind() == kindEnv)
}
