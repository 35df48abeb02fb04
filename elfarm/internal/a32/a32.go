// Package a32 lifts instructions of the 32-bit ARM instruction set to the IR.
//
// golang.org/x/arch's armasm decodes them, except for VFP, NEON, coprocessors and ARMv8's additions, which a small
// table picks out first. Package arm32 knows what the operations mean. For example:
//
//	e5bcf008    ldr pc, [ip, #8]!     r12 = add4 r12, 8; t1 = load4 [r12]; jumpreg t1
package a32

import (
	"github.com/dexwright/dexwright/elfarm/internal/arm32"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A Lifter remembers what armasm made of each word, since armasm searches all of its formats every time.
// The zero value is ready. It is not for concurrent use.
type Lifter struct {
	decoded map[uint32]*instruction
}

// maxDecoded bounds a Lifter's memory to about 10 MB.
const maxDecoded = 1 << 16

// Lift appends the operations of the instruction word at an address. An undefined encoding gives ir.Trap and
// ok == false; udf and bkpt give ir.Trap and true.
func (l *Lifter) Lift(ops []ir.Op, word uint32, address uint64) (out []ir.Op, ok bool) {
	var e arm32.Emitter
	e.Start(ops, ir.Condition(word>>28), uint32(address)+8, false)
	if form := gaps.Find(word); form != undefined {
		lift(&e, word, &instruction{meaning: meaning{form: form}})
	} else {
		lift(&e, word, l.decode(word))
	}
	return e.Finish()
}

func (l *Lifter) decode(word uint32) *instruction {
	in := l.decoded[word]
	if in == nil {
		if l.decoded == nil || len(l.decoded) == maxDecoded {
			l.decoded = map[uint32]*instruction{}
		}
		in = decode(word)
		l.decoded[word] = in
	}
	return in
}

func lift(e *arm32.Emitter, w uint32, in *instruction) {
	first, second, flags := in.reg(0), in.reg(1), arm32.Bit(w, 20)
	switch in.form {
	case undefined:
		e.Undefined()
	case noEffect:
	case forgetResult:
		e.Forget(first, false)
	case forgetPair, forgetLong:
		e.Forget(first, false)
		e.Forget(second, flags && in.form == forgetLong)
	case checksum:
		e.Require(w>>21&3 != 3 && arm32.RegAt(w, 16) != arm32.PC && arm32.RegAt(w, 0) != arm32.PC)
		e.Forget(arm32.RegAt(w, 12), false)
	case writeStatus:
		if arm32.Bit(w, 19) {
			e.Forget(arm32.None, true)
		}

	case data:
		e.Data(in.alu, first, second, in.operand(2), flags)
	case move:
		e.Data(in.alu, first, arm32.None, in.operand(1), flags)
	case moveWide:
		e.Require(first != arm32.PC)
		e.Data(arm32.MOV, first, arm32.None, in.operand(1), false)
	case moveTop:
		e.MoveTop(first, in.imm(1))
	case compare:
		e.Data(in.alu, arm32.None, first, in.operand(1), true)
	case shift:
		o := arm32.Shifted(second, in.shift, in.imm(2))
		if by := in.reg(2); by != arm32.None {
			o = arm32.ShiftedByRegister(second, in.shift, by)
		}
		e.Data(arm32.MOV, first, arm32.None, o, flags)
	case multiply:
		e.Multiply(in.alu, first, second, in.reg(2), in.reg(3), flags)
	case extend:
		if in.args[2] == nil {
			e.Extend(first, arm32.None, in.operand(1), in.access.Size(), in.access.Signed())
		} else {
			e.Extend(first, second, in.operand(2), in.access.Size(), in.access.Signed())
		}
	case extractBits:
		e.ExtractBits(first, second, in.imm(2), in.imm(3), in.signed)
	case insertBits:
		e.InsertBits(first, second, w>>7&31, w>>16&31)

	case transfer:
		if second == arm32.None {
			e.Transfer(in.access, first, second, in.place(1))
		} else {
			e.Require(first%2 == 0)
			e.Transfer(in.access, first, second, in.place(2))
		}
	case exclusive, ordered:
		synchronized(e, w)
	case swap:
		e.Swap([...]arm32.Access{arm32.LDR, arm32.LDRB}[w>>22&1], first, second, in.place(2).Base)
	case multiple:
		e.Multiple(in.access, in.place(0).Base, in.list(1), in.walk, arm32.Bit(w, 21))
	case stack:
		e.Multiple(in.access, arm32.SP, in.list(0), in.walk, true)

	case branch:
		e.Branch(ir.Jump, in.offset(0))
	case call:
		e.Branch(ir.Call, in.offset(0))
	case callExchange:
		if first == arm32.None {
			e.CallOtherSet(in.offset(0))
		} else {
			e.CallRegister(first)
		}
	case branchExchange:
		e.BranchExchange(first)
	case syscall:
		e.Syscall()
	case trap:
		e.Trap()
	case extension:
		if w>>28 != 15 {
			w = 14<<28 | w&0x0fffffff
		}
		e.Extension(w)
	}
}

// synchronizedAccesses has the accesses by bits 22 to 20.
var synchronizedAccesses = [8]arm32.Access{
	arm32.STR, arm32.LDR, arm32.STRD, arm32.LDRD, arm32.STRB, arm32.LDRB, arm32.STRH, arm32.LDRH,
}

// synchronized lifts ldrex and strex, and ARMv8's lda, stl, ldaex and stlex, which have their fields in the same places.
func synchronized(e *arm32.Emitter, w uint32) {
	access, isExclusive := synchronizedAccesses[w>>20&7], arm32.Bit(w, 9)
	t, status := arm32.RegAt(w, 12), arm32.None
	if !access.Loads() {
		if isExclusive {
			status = t
		}
		t = arm32.RegAt(w, 0)
	}
	e.Require(access.Size() < 8 || isExclusive && t%2 == 0)
	e.Synchronized(access, status, t, t+1, arm32.RegAt(w, 16), 0)
}
