package arm32

import (
	"math/bits"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// An Access is the direction and width of a load or a store.
type Access uint8

const (
	sizeBits  Access = 15
	signedBit Access = 16
	loadBit   Access = 32
)

// The accesses.
const (
	STRB  Access = 1
	STRH  Access = 2
	STR   Access = 4
	STRD  Access = 8
	LDRB         = STRB | loadBit
	LDRH         = STRH | loadBit
	LDR          = STR | loadBit
	LDRD         = STRD | loadBit
	LDRSB        = LDRB | signedBit
	LDRSH        = LDRH | signedBit
)

// Size returns the number of bytes moved.
func (a Access) Size() uint8 { return uint8(a & sizeBits) }

// Signed reports whether the value is sign-extended.
func (a Access) Signed() bool { return a&signedBit != 0 }

// Loads reports whether the access reads memory.
func (a Access) Loads() bool { return a&loadBit != 0 }

// An Indexing says when a base register changes.
type Indexing uint8

// The kinds of indexing.
const (
	Offset    Indexing = iota // [base, offset]
	PreIndex                  // [base, offset]!
	PostIndex                 // [base], offset
)

// IndexingOf converts the P and W bits of an instruction.
func IndexingOf(before, writeback bool) Indexing {
	switch {
	case !before:
		return PostIndex
	case writeback:
		return PreIndex
	}
	return Offset
}

// A Place is an addressing mode.
type Place struct {
	Offset   Operand
	Base     Reg
	Subtract bool
	Indexing Indexing
}

// At returns the place [base, #offset].
func At(base Reg, offset uint32) Place { return Place{Base: base, Offset: Immediate(offset)} }

// locate returns the address of p as base + x, and does the writeback of a pre-indexed place. It may overwrite T0 and T1.
func (e *Emitter) locate(p Place) (base ir.Reg, x term) {
	e.Require(p.Offset.reg != PC && (p.Base != PC || p.Indexing == Offset))
	switch {
	case p.Indexing == PostIndex:
		return irRegs[p.Base], constant(0)
	case p.Indexing == PreIndex:
		e.advance(p.Base, e.term(p.Offset), p.Subtract)
		return irRegs[p.Base], constant(0)
	case p.Offset.isImmediate():
		offset := p.Offset.value
		if p.Subtract {
			offset = -offset
		}
		if p.Base != PC {
			return irRegs[p.Base], constant(offset)
		}
		e.address(ir.T0, e.pc&^3+uint32(offset))
		return ir.T0, constant(0)
	}
	x = e.term(p.Offset)
	base = e.read(p.Base, ir.T1)
	if p.Subtract {
		e.emit(ir.Sub, ir.T0, base, x)
		return ir.T0, constant(0)
	}
	return base, x
}

// advance writes a base register back.
func (e *Emitter) advance(base Reg, x term, subtract bool) {
	kind := ir.Add
	if subtract {
		kind = ir.Sub
	}
	e.emit(kind, e.reg(base), e.reg(base), x)
}

func (e *Emitter) access(a Access, r, base ir.Reg, x term) {
	kind := ir.Store
	if a.Loads() {
		kind = ir.Load
	}
	op := e.emit(kind, r, base, x)
	op.Size, op.Signed = a.Size(), a.Signed()
}

// Transfer lifts a load or a store of register t, and of u too if the access is LDRD or STRD.
func (e *Emitter) Transfer(a Access, t, u Reg, p Place) {
	if a.Size() != 8 {
		u = None
	}
	e.Require(p.Indexing == Offset || p.Base != t && p.Base != u)
	base, x := e.locate(p)
	var step term
	if p.Indexing == PostIndex {
		if !p.Offset.isImmediate() && (p.Offset.reg == t || p.Offset.reg == u) {
			e.move(ir.T0, p.Offset, false)
			step = term{reg: ir.T0}
		} else {
			step = e.term(p.Offset)
		}
	}
	switch {
	case u != None:
		e.Require(t != u || !a.Loads())
		e.accessPair(a&loadBit|STR, e.reg(t), e.reg(u), base, x)
	case t != PC:
		e.access(a, irRegs[t], base, x)
	case a == LDR:
		e.access(a, ir.T1, base, x)
	default:
		e.Require(a == STR && !e.thumb)
		e.access(a, e.read(PC, ir.T1), base, x)
	}
	if p.Indexing == PostIndex {
		e.advance(p.Base, step, p.Subtract)
	}
	if t == PC && a == LDR {
		e.jump(ir.T1, p.Base == SP)
	}
}

func (e *Emitter) accessPair(a Access, first, second, base ir.Reg, x term) {
	if x.reg != ir.Zero {
		e.emit(ir.Add, ir.T0, base, x)
		base, x = ir.T0, constant(0)
	}
	if a.Loads() && first == base {
		e.access(a, second, base, constant(x.imm+4))
		e.access(a, first, base, x)
		return
	}
	e.access(a, first, base, x)
	e.access(a, second, base, constant(x.imm+4))
}

// Synchronized lifts the exclusive, acquiring and releasing accesses. Only an exclusive store has a status register.
func (e *Emitter) Synchronized(a Access, status, t, u, n Reg, offset uint32) {
	e.Require(t != PC && n != PC)
	e.Transfer(a, t, u, At(n, offset))
	if status != None {
		e.Forget(status, false)
	}
}

// Swap lifts swp and swpb, given as the load LDR or LDRB.
func (e *Emitter) Swap(load Access, t, u, n Reg) {
	e.access(load, ir.T0, e.reg(n), constant(0))
	e.access(load&^loadBit, e.reg(u), e.reg(n), constant(0))
	e.emit(ir.Add, e.reg(t), ir.Zero, term{reg: ir.T0})
}

// A Walk says which words around its base a load or store multiple covers.
type Walk uint8

// The walks: increment or decrement, after or before each word.
const (
	IA Walk = iota
	IB
	DA
	DB
)

// Multiple lifts ldm and stm, given as LDR or STR, of the registers whose bits are set in list.
func (e *Emitter) Multiple(a Access, n Reg, list uint16, walk Walk, writeback bool) {
	listsBase, listsPC := list>>n&1 != 0, list>>PC != 0
	loadsBase := a.Loads() && listsBase
	if list == 0 || loadsBase && writeback || listsPC && e.thumb && !a.Loads() {
		e.Undefined()
	}
	base, size := e.reg(n), 4*int32(bits.OnesCount16(list))
	offset := [...]int32{IA: 0, IB: 4, DA: 4 - size, DB: -size}[walk]
	var offsetOfBase int32
	for ; list != 0; list, offset = list&(list-1), offset+4 {
		switch r := Reg(bits.TrailingZeros16(list)); {
		case r == n && loadsBase:
			offsetOfBase = offset
		case r == PC && a.Loads():
			e.access(a, ir.T1, base, constant(offset))
		default:
			e.access(a, e.read(r, ir.T1), base, constant(offset))
		}
	}
	if loadsBase {
		e.access(a, base, base, constant(offsetOfBase))
	}
	if writeback {
		e.advance(n, constant(size), walk >= DA)
	}
	if listsPC && a.Loads() {
		e.jump(ir.T1, n == SP)
	}
}
