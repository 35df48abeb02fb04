package a64

import (
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A transfer is a load or a store of one register.
type transfer struct {
	load   bool
	size   uint8 // in memory
	signed bool
	narrow bool // the register is a W, so that a sign fills only half of the X
	vector bool
}

// transfers has the plain loads and stores. Where the size is 0, it is the register's.
var transfers = func() map[arm64asm.Op]transfer {
	table := map[arm64asm.Op]transfer{}
	add := func(t transfer, ops ...arm64asm.Op) {
		for _, op := range ops {
			table[op] = t
		}
	}
	add(transfer{}, arm64asm.STR, arm64asm.STUR, arm64asm.STTR, arm64asm.STP, arm64asm.STNP)
	add(transfer{size: 1}, arm64asm.STRB, arm64asm.STURB, arm64asm.STTRB)
	add(transfer{size: 2}, arm64asm.STRH, arm64asm.STURH, arm64asm.STTRH)
	add(transfer{load: true}, arm64asm.LDR, arm64asm.LDUR, arm64asm.LDTR, arm64asm.LDP, arm64asm.LDNP)
	add(transfer{load: true, size: 1}, arm64asm.LDRB, arm64asm.LDURB, arm64asm.LDTRB)
	add(transfer{load: true, size: 2}, arm64asm.LDRH, arm64asm.LDURH, arm64asm.LDTRH)
	add(transfer{load: true, size: 1, signed: true}, arm64asm.LDRSB, arm64asm.LDURSB, arm64asm.LDTRSB)
	add(transfer{load: true, size: 2, signed: true}, arm64asm.LDRSH, arm64asm.LDURSH, arm64asm.LDTRSH)
	add(transfer{load: true, size: 4, signed: true}, arm64asm.LDRSW, arm64asm.LDURSW, arm64asm.LDTRSW, arm64asm.LDPSW)
	return table
}()

// memoryRules has the rest of the loads and stores.
var memoryRules = byOp(
	lifts((*Lifter).nothing, arm64asm.PRFM, arm64asm.PRFUM),
	lifts((*Lifter).ordered, arm64asm.LDAR, arm64asm.LDARB, arm64asm.LDARH, arm64asm.STLR, arm64asm.STLRB, arm64asm.STLRH),
	lifts((*Lifter).exclusive, arm64asm.LDXR, arm64asm.LDXRB, arm64asm.LDXRH, arm64asm.LDXP,
		arm64asm.LDAXR, arm64asm.LDAXRB, arm64asm.LDAXRH, arm64asm.LDAXP,
		arm64asm.STXR, arm64asm.STXRB, arm64asm.STXRH, arm64asm.STXP,
		arm64asm.STLXR, arm64asm.STLXRB, arm64asm.STLXRH, arm64asm.STLXP),
	lifts((*Lifter).structures, arm64asm.LD1, arm64asm.LD2, arm64asm.LD3, arm64asm.LD4,
		arm64asm.ST1, arm64asm.ST2, arm64asm.ST3, arm64asm.ST4, arm64asm.LD1R, arm64asm.LD2R, arm64asm.LD3R, arm64asm.LD4R),
)

func memoryRule(inst arm64asm.Inst) rule {
	t, plain := transfers[inst.Op]
	if !plain {
		return memoryRules[inst.Op]
	}
	size, general := registerOperand(inst.Args[0])
	t.narrow, t.vector = general && size == 4, !general
	if t.size == 0 {
		t.size = size
	}
	switch address := inst.Args[1].(type) {
	case arm64asm.PCRel:
		return t.literal
	case arm64asm.MemExtend:
		return t.indexed
	case arm64asm.MemImmediate:
		if field(inst.Enc, 24, 1) != 0 {
			return t.unsignedOffset
		}
		return func(l *Lifter) { l.withWriteback(address.Mode, l.signedField(12, 9), t.single) }
	}
	address, ok := inst.Args[2].(arm64asm.MemImmediate)
	if !ok {
		return nil
	}
	return func(l *Lifter) { l.withWriteback(address.Mode, int64(t.size)*l.signedField(15, 7), t.pair) }
}

// withWriteback makes an access at an offset from Rn, and changes Rn before or after it if the mode says so.
func (l *Lifter) withWriteback(mode arm64asm.AddrMode, offset int64, access func(*Lifter, int64)) {
	base := l.regOrSP(rn)
	switch mode {
	case arm64asm.AddrPreIndex:
		l.emit(ir.Add, 8, base, base, immediate(offset))
		access(l, 0)
	case arm64asm.AddrPostIndex:
		access(l, 0)
		l.emit(ir.Add, 8, base, base, immediate(offset))
	default:
		access(l, offset)
	}
}

// emit transfers the register that a field names.
func (t transfer) emit(l *Lifter, low uint, base ir.Reg, x operand) {
	switch {
	case t.vector && t.load:
		l.emit(ir.LoadVector, t.size, ir.Zero, base, x).Vector = l.vector(low)
		l.clearAbove(l.vector(low), t.size)
	case t.vector:
		l.emit(ir.StoreVector, t.size, ir.Zero, base, x).Vector = l.vector(low)
	case t.load:
		l.emit(ir.Load, t.size, l.reg(low), base, x).Signed = t.signed
		if t.signed && t.narrow {
			l.extend(4, false, l.reg(low), l.reg(low))
		}
	default:
		l.emit(ir.Store, t.size, l.reg(low), base, x)
	}
}

func (t transfer) single(l *Lifter, offset int64) { t.emit(l, rt, l.regOrSP(rn), immediate(offset)) }

func (t transfer) pair(l *Lifter, offset int64) {
	base, first, second := l.regOrSP(rn), immediate(offset), immediate(offset+int64(t.size))
	if t.load && !t.vector && l.reg(rt) == base {
		t.emit(l, rt2, base, second)
		t.emit(l, rt, base, first)
		return
	}
	t.emit(l, rt, base, first)
	t.emit(l, rt2, base, second)
}

func (t transfer) unsignedOffset(l *Lifter) { t.single(l, int64(t.size)*int64(l.field(10, 12))) }

func (t transfer) literal(l *Lifter) {
	l.emit(ir.Address, 8, ir.T0, ir.Zero, l.relative(4*l.signedField(5, 19)))
	t.emit(l, rt, ir.T0, immediate(0))
}

func (t transfer) indexed(l *Lifter) {
	var shift uint8
	if l.bit(12) {
		shift = uint8(l.field(30, 2))
		if t.size == 16 {
			shift = 4
		}
	}
	t.emit(l, rt, l.regOrSP(rn), l.extended(8, shift))
}

// accessSize is the bytes that an ordered or atomic instruction moves.
func (l *Lifter) accessSize() uint8 { return 1 << l.field(30, 2) }

func (l *Lifter) ordered() { transfer{load: l.bit(22), size: l.accessSize()}.single(l, 0) }
func (l *Lifter) ldapr()   { transfer{load: true, size: l.accessSize()}.single(l, 0) }

// orderedOffset lifts ldapur and stlur.
func (l *Lifter) orderedOffset() {
	opc := l.field(22, 2)
	transfer{load: opc != 0, size: l.accessSize(), signed: opc >= 2, narrow: opc == 3}.single(l, l.signedField(12, 9))
}

// exclusive lifts a store as if it were made, with an unknown status: code repeats it until it is.
func (l *Lifter) exclusive() {
	t := transfer{load: l.bit(22), size: l.accessSize()}
	if l.bit(21) {
		t.pair(l, 0)
	} else {
		t.single(l, 0)
	}
	if !t.load {
		l.forget(l.reg(rs))
	}
}

// atomic lifts swp, and ldadd with its relatives, of which stadd is the one that discards the old value.
func (l *Lifter) atomic() {
	size, base, value := l.accessSize(), l.regOrSP(rn), ir.T1
	wide := max(size, 4)
	l.emit(ir.Load, size, ir.T0, base, immediate(0))
	switch l.field(12, 4) {
	case 0:
		l.emit(ir.Add, wide, value, ir.T0, register(l.reg(rs)))
	case 1:
		l.emit(ir.Xor, wide, value, l.reg(rs), immediate(-1))
		l.emit(ir.And, wide, value, ir.T0, register(value))
	case 2:
		l.emit(ir.Xor, wide, value, ir.T0, register(l.reg(rs)))
	case 3:
		l.emit(ir.Or, wide, value, ir.T0, register(l.reg(rs)))
	case 8:
		value = l.reg(rs)
	default: // a minimum or a maximum
		l.forget(value)
	}
	l.emit(ir.Store, size, value, base, immediate(0))
	l.move(8, l.reg(rt), register(ir.T0))
}

// cas gives the old value, and leaves an unknown one.
func (l *Lifter) cas() { l.compareAndSwap(l.accessSize(), l.reg(rs)) }

func (l *Lifter) casp() {
	second := l.reg(rs) + 1
	if second == ir.SP {
		second = ir.Zero
	}
	l.compareAndSwap(4*l.accessSize(), l.reg(rs), second)
}

func (l *Lifter) compareAndSwap(size uint8, old ...ir.Reg) {
	l.move(8, ir.T0, register(l.regOrSP(rn))) // the base may be among the registers loaded
	l.forget(ir.T1)
	for i, r := range old {
		offset := immediate(int64(i) * int64(size))
		l.emit(ir.Load, size, r, ir.T0, offset)
		l.emit(ir.Store, size, ir.T1, ir.T0, offset)
	}
}
