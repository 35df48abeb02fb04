// Package a64 lifts A64 instructions to the operations of package ir.
//
// The decoder is arm64asm, which searches its table in order, allocates, and keeps most immediates to itself. So it is
// asked once for each shape: a word with its register numbers and immediates cleared. Its answer picks a rule, and
// the rule takes the cleared fields from each word of that shape. Extensions that arm64asm lacks have a table here.
//
// Pointers are lifted as if they had no signature and no tag. Of an SVE register only the first 16 bytes are followed,
// which are the SIMD register of the same number.
package a64

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// A Lifter remembers the shapes that it has seen. The zero value is ready. It is not for concurrent use.
type Lifter struct {
	rules map[uint32]rule // by shape
	// recent is a cache of rules, by a hash of the shape.
	recent [1 << 10]struct {
		shape uint32
		lift  rule
	}

	// The instruction being lifted.
	word    uint32
	address uint64
	ops     []ir.Op
	valid   bool
}

// A rule emits the operations of the lifter's current word.
type rule func(*Lifter)

// Lift appends the operations of the instruction at an address to ops. An undefined encoding gives [ir.Trap] and
// false; brk, hlt and udf give [ir.Trap] and true.
func (l *Lifter) Lift(ops []ir.Op, word uint32, address uint64) (out []ir.Op, ok bool) {
	shape := shapeOf(word)
	recent := &l.recent[shape*0x9e3779b1>>22]
	if recent.shape != shape || recent.lift == nil {
		recent.shape, recent.lift = shape, l.rule(shape)
	}
	l.word, l.address, l.ops, l.valid = word, address, ops, true
	recent.lift(l)
	return l.ops, l.valid
}

func (l *Lifter) rule(shape uint32) rule {
	lift := l.rules[shape]
	if lift == nil {
		if l.rules == nil {
			l.rules = make(map[uint32]rule, 1024)
		}
		lift = decode(shape)
		l.rules[shape] = lift
	}
	return lift
}

// field returns width bits of a word, from bit low up.
func field(word uint32, low, width uint) uint32 { return word >> low & (1<<width - 1) }

func (l *Lifter) field(low, width uint) uint32 { return field(l.word, low, width) }
func (l *Lifter) bit(n uint) bool              { return l.word>>n&1 != 0 }

func (l *Lifter) signedField(low, width uint) int64 {
	return int64(int32(l.word<<(32-low-width)) >> (32 - width))
}

// Where the register fields start.
const (
	rd, rt  = 0, 0
	rn      = 5
	ra, rt2 = 10, 10
	rm, rs  = 16, 16
)

// reg reads a register field in which 31 is the zero register.
func (l *Lifter) reg(low uint) ir.Reg {
	if r := l.regOrSP(low); r != ir.SP {
		return r
	}
	return ir.Zero
}

// regOrSP reads a register field in which 31 is the stack pointer.
func (l *Lifter) regOrSP(low uint) ir.Reg { return ir.Reg(l.field(low, 5)) }

// vector reads a SIMD register field, as an offset in the file of those registers.
func (l *Lifter) vector(low uint) uint16 { return uint16(16 * l.field(low, 5)) }

// size is the bytes that an integer instruction works in.
func (l *Lifter) size() uint8 { return 4 << (l.word >> 31) }

// An operand is the X of an operation: (reg << shift) + imm.
type operand struct {
	imm   int64
	reg   ir.Reg
	shift uint8
}

func immediate(n int64) operand { return operand{imm: n, reg: ir.Zero} }
func register(r ir.Reg) operand { return operand{reg: r} }

// emit adds an operation, and returns it for its rarer fields to be set.
func (l *Lifter) emit(kind ir.Kind, size uint8, dst, a ir.Reg, x operand) *ir.Op {
	l.ops = append(l.ops, ir.Op{})
	op := &l.ops[len(l.ops)-1]
	op.Kind, op.Size, op.Dst, op.A, op.B, op.Shift, op.Imm = kind, size, dst, a, x.reg, x.shift, x.imm
	return op
}

func (l *Lifter) move(size uint8, dst ir.Reg, x operand) { l.emit(ir.Add, size, dst, ir.Zero, x) }

func (l *Lifter) extend(size uint8, signed bool, dst, a ir.Reg) {
	l.emit(ir.Extend, size, dst, a, immediate(0)).Signed = signed
}

func (l *Lifter) forget(dst ir.Reg) *ir.Op { return l.emit(ir.Forget, 0, dst, ir.Zero, immediate(0)) }

// relative is the address at an offset from the instruction's.
func (l *Lifter) relative(offset int64) operand { return immediate(int64(l.address) + offset) }

// The rules that several groups of instructions share.

func (l *Lifter) nothing()          {}
func (l *Lifter) forgetRd()         { l.forget(l.reg(rd)) }
func (l *Lifter) forgetFlags()      { l.forget(ir.Zero).SetsFlags = true }
func (l *Lifter) forgetRdAndFlags() { l.forget(l.reg(rd)).SetsFlags = true }
func (l *Lifter) trap()             { l.emit(ir.Trap, 0, ir.Zero, ir.Zero, immediate(0)) }

func (l *Lifter) undefined() {
	l.trap()
	l.valid = false
}
