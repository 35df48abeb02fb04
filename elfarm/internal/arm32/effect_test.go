package arm32_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A value is 32 bits, or unknown.
type value int64

const unknown value = -1

func known(v uint32) value { return value(v) }

// apply computes f if both values are known.
func apply(a, b value, f func(a, b uint32) uint32) value {
	if a == unknown || b == unknown {
		return unknown
	}
	return known(f(uint32(a), uint32(b)))
}

func (v value) byteAt(i uint32) value {
	return apply(v, 0, func(v, _ uint32) uint32 { return v >> (8 * i) & 255 })
}

// A space is a kind of place that an instruction touches.
type space uint8

const (
	coreRegister space = iota
	flag               // N, Z, C and V
	vectorByte
	loadedByte
	storedByte
	control // by ir.Kind, with the target as the value
)

// A change is a place that was written, or a byte that was loaded.
type change struct {
	space space
	place uint32
	value value
}

// An effect is what an instruction does to a machine whose every register and byte starts with an arbitrary value.
// Two descriptions of an instruction that have the same effect are all but certain to mean the same.
type effect struct {
	seed    uint32
	changes []change
}

func (e *effect) reset(seed uint32) { e.seed, e.changes = seed, e.changes[:0] }

func (e *effect) initial(s space, place uint32) uint32 {
	x := uint64(e.seed)<<32 | uint64(place) + uint64(s)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	v := uint32(x >> 32)
	if s != coreRegister {
		return v & 255
	}
	if x>>20&1 == 0 {
		v &^= 0xe0 // so that shifts by a register often leave some bits
	}
	return v
}

func (e *effect) get(s space, place uint32) value {
	for _, c := range e.changes {
		if c.space == s && c.place == place {
			return c.value
		}
	}
	return known(e.initial(s, place))
}

func (e *effect) set(s space, place uint32, v value) {
	for i, c := range e.changes {
		if c.space == s && c.place == place {
			e.changes[i].value = v
			return
		}
	}
	e.changes = append(e.changes, change{s, place, v})
}

// read joins size bytes, which it notes if they are in memory.
func (e *effect) read(s space, place, size uint32) (v value) {
	for i := range size {
		b := e.get(s, place+i)
		if s == loadedByte {
			e.set(s, place+i, b)
		}
		v = apply(v, b, func(v, b uint32) uint32 { return v | b<<(8*i) })
	}
	return v
}

func (e *effect) write(s space, place, size uint32, v value) {
	for i := range size {
		e.set(s, place+i, v.byteAt(i))
	}
}

func (e *effect) copy(to space, toPlace uint32, from space, fromPlace, size uint32) {
	for i := range size {
		e.set(to, toPlace+i, e.read(from, fromPlace+i, 1))
	}
}

// setFlags sets N and Z from a result. It sets C and V too if the result is a + b + carry.
func (e *effect) setFlags(result value, addends ...value) {
	e.set(flag, 0, apply(result, 0, func(r, _ uint32) uint32 { return r >> 31 }))
	e.set(flag, 1, apply(result, 0, func(r, _ uint32) uint32 { return 1 - min(r, 1) }))
	carry, overflow := unknown, unknown
	if len(addends) > 0 && result != unknown {
		a, b := addends[0], addends[1]
		carry, overflow = (a+b+addends[2])>>32, (a^result)&(b^result)>>31
	}
	e.set(flag, 2, carry)
	e.set(flag, 3, overflow)
}

func (e *effect) sorted() []change {
	slices.SortFunc(e.changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.space, b.space), cmp.Compare(a.place, b.place)) })
	return e.changes
}

// written returns the core registers that were written, as a mask.
func (e *effect) written() (mask uint32) {
	for _, c := range e.changes {
		switch {
		case c.space == coreRegister:
			mask |= 1 << c.place
		case c.space == control && (c.place == uint32(ir.Call) || c.place == uint32(ir.CallReg)):
			mask |= 1 << lr
		}
	}
	return mask
}

func (e *effect) String() string {
	var b strings.Builder
	for _, c := range e.sorted() {
		fmt.Fprintf(&b, " %s%x=%x", [...]string{"r", "flag", "v", "load", "store", "control"}[c.space], c.place, int64(c.value))
	}
	return b.String()
}

func extend(v value, size uint32, signed bool) value {
	return apply(v, known(32-8*size), func(v, n uint32) uint32 {
		if signed {
			return uint32(int32(v<<n) >> n)
		}
		return v << n >> n
	})
}

const sp, lr, pc = 13, 14, 15

var arithmetic = [...]func(a, b uint32) uint32{
	ir.Add: func(a, b uint32) uint32 { return a + b },
	ir.Sub: func(a, b uint32) uint32 { return a - b },
	ir.And: func(a, b uint32) uint32 { return a & b },
	ir.Or:  func(a, b uint32) uint32 { return a | b },
	ir.Xor: func(a, b uint32) uint32 { return a ^ b },
	ir.Mul: func(a, b uint32) uint32 { return a * b },
	ir.Shl: func(a, b uint32) uint32 { return a << b },
	ir.Shr: func(a, b uint32) uint32 { return a >> b },
	ir.Sar: func(a, b uint32) uint32 { return uint32(int32(a) >> b) },
}

// compute does an operation of arithmetic, and sets the flags as the IR says if asked.
func (e *effect) compute(kind ir.Kind, a, b value, flags bool) value {
	result := apply(a, b, arithmetic[kind])
	switch {
	case !flags:
	case kind == ir.Add:
		e.setFlags(result, a, b, 0)
	case kind == ir.Sub:
		e.setFlags(result, a, b^0xffffffff, 1)
	default:
		e.setFlags(result)
	}
	return result
}

// An irMachine runs the operations of one instruction, as if their condition held.
type irMachine struct {
	*effect
	temps [2]value
}

func runOps(e *effect, ops []ir.Op) {
	m := irMachine{e, [2]value{0xbad0, 0xbad1}}
	for _, op := range ops {
		m.run(op)
	}
}

func coreNumber(r ir.Reg) uint32 {
	switch r {
	case ir.SP:
		return sp
	case ir.LR:
		return lr
	}
	return uint32(r)
}

func (m *irMachine) reg(r ir.Reg) value {
	switch r {
	case ir.Zero:
		return 0
	case ir.T0, ir.T1:
		return m.temps[r-ir.T0]
	}
	return m.get(coreRegister, coreNumber(r))
}

func (m *irMachine) setReg(r ir.Reg, v value) {
	switch r {
	case ir.Zero:
	case ir.T0, ir.T1:
		m.temps[r-ir.T0] = v
	default:
		m.set(coreRegister, coreNumber(r), v)
	}
}

func (m *irMachine) run(op ir.Op) {
	a, size, vector := m.reg(op.A), uint32(op.Size), uint32(op.Vector)
	x := apply(m.reg(op.B), 0, func(b, _ uint32) uint32 { return b<<op.Shift + uint32(op.Imm) })
	address := apply(a, x, arithmetic[ir.Add])
	switch op.Kind {
	case ir.Address:
		m.setReg(op.Dst, value(op.Imm))
	case ir.Extend:
		m.setReg(op.Dst, extend(a, size, op.Signed))
	case ir.Insert:
		m.setReg(op.Dst, a&^(0xffff<<op.Shift)|value(op.Imm)<<op.Shift)
	case ir.Forget, ir.Thread:
		m.setReg(op.Dst, unknown)
		if op.SetsFlags {
			m.setFlags(unknown)
		}
	case ir.Load:
		m.setReg(op.Dst, m.load(address, size, op.Signed))
	case ir.Store:
		m.write(storedByte, uint32(address), size, m.reg(op.Dst))
	case ir.LoadVector:
		m.copy(vectorByte, vector, loadedByte, uint32(address), size)
	case ir.StoreVector:
		m.copy(storedByte, uint32(address), vectorByte, vector, size)
	case ir.ToVector:
		m.write(vectorByte, vector, size, a)
	case ir.FromVector:
		m.setReg(op.Dst, m.read(vectorByte, vector, size))
	case ir.CopyVector:
		m.copy(vectorByte, vector, vectorByte, uint32(op.Imm), size)
	case ir.ForgetVector:
		m.write(vectorByte, vector, size, unknown)
	case ir.Syscall, ir.Trap:
		m.set(control, uint32(op.Kind), 0)
	case ir.Jump, ir.Call:
		m.set(control, uint32(op.Kind), value(op.Imm))
	case ir.JumpZero, ir.JumpNonzero:
		m.set(control, uint32(op.Kind), value(op.Imm)<<32|extend(a, size, false))
	case ir.JumpReg, ir.CallReg, ir.Return:
		m.set(control, uint32(op.Kind), a)
	default:
		m.setReg(op.Dst, extend(m.compute(op.Kind, a, x, op.SetsFlags), size, false))
	}
}

func (e *effect) load(address value, size uint32, signed bool) value {
	if address == unknown {
		return unknown
	}
	return extend(e.read(loadedByte, uint32(address), size), size, signed)
}
