package thumb

import (
	"math/bits"

	"github.com/dexwright/dexwright/elfarm/internal/arm32"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A narrowForm is a layout of the fields of a 16-bit instruction.
type narrowForm uint8

const (
	narrowUndefined narrowForm = iota
	narrowNoEffect
	shiftImmediate
	shiftRegister
	threeRegisters
	twoRegisters
	highRegisters
	immediate3
	immediate8
	compareImmediate
	compareRegisters
	compareHigh
	negate
	narrowMultiply
	narrowExtend
	reverse
	addToPC
	addToSP
	adjustSP
	accessRegister
	accessImmediate
	accessStack
	accessLiteral
	narrowMultiple
	push
	pop
	branchExchange
	callRegister
	compareAndBranch
	narrowConditional
	narrowBranch
	ifThen
	syscall
	breakpoint
	narrowTrap
)

type narrowRow struct {
	form   narrowForm
	alu    arm32.ALU
	access arm32.Access
	shift  arm32.Shift
}

var narrowTable = arm32.Table[narrowRow]{KeyShift: 6, Rows: []arm32.Row[narrowRow]{
	{"00000 iiiii mmm ddd", narrowRow{form: shiftImmediate, shift: arm32.LSL}},
	{"00001 iiiii mmm ddd", narrowRow{form: shiftImmediate, shift: arm32.LSR}},
	{"00010 iiiii mmm ddd", narrowRow{form: shiftImmediate, shift: arm32.ASR}},
	{"0001100 mmm nnn ddd", narrowRow{form: threeRegisters, alu: arm32.ADD}},
	{"0001101 mmm nnn ddd", narrowRow{form: threeRegisters, alu: arm32.SUB}},
	{"0001110 iii nnn ddd", narrowRow{form: immediate3, alu: arm32.ADD}},
	{"0001111 iii nnn ddd", narrowRow{form: immediate3, alu: arm32.SUB}},
	{"00100 ddd iiiiiiii", narrowRow{form: immediate8, alu: arm32.MOV}},
	{"00101 nnn iiiiiiii", narrowRow{form: compareImmediate}},
	{"00110 ddd iiiiiiii", narrowRow{form: immediate8, alu: arm32.ADD}},
	{"00111 ddd iiiiiiii", narrowRow{form: immediate8, alu: arm32.SUB}},

	{"010000 0000 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.AND}},
	{"010000 0001 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.EOR}},
	{"010000 0010 mmm ddd", narrowRow{form: shiftRegister, shift: arm32.LSL}},
	{"010000 0011 mmm ddd", narrowRow{form: shiftRegister, shift: arm32.LSR}},
	{"010000 0100 mmm ddd", narrowRow{form: shiftRegister, shift: arm32.ASR}},
	{"010000 0101 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.ADC}},
	{"010000 0110 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.SBC}},
	{"010000 0111 mmm ddd", narrowRow{form: shiftRegister, shift: arm32.ROR}},
	{"010000 1000 mmm nnn", narrowRow{form: compareRegisters, alu: arm32.AND}}, // tst
	{"010000 1001 nnn ddd", narrowRow{form: negate}},
	{"010000 1010 mmm nnn", narrowRow{form: compareRegisters, alu: arm32.SUB}}, // cmp
	{"010000 1011 mmm nnn", narrowRow{form: compareRegisters, alu: arm32.ADD}}, // cmn
	{"010000 1100 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.ORR}},
	{"010000 1101 nnn ddd", narrowRow{form: narrowMultiply}},
	{"010000 1110 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.BIC}},
	{"010000 1111 mmm ddd", narrowRow{form: twoRegisters, alu: arm32.MVN}},

	{"010001 00 D mmmm ddd", narrowRow{form: highRegisters, alu: arm32.ADD}},
	{"010001 01 N mmmm nnn", narrowRow{form: compareHigh}},
	{"010001 10 D mmmm ddd", narrowRow{form: highRegisters, alu: arm32.MOV}},
	{"010001 11 0 mmmm 000", narrowRow{form: branchExchange}},
	{"010001 11 1 mmmm 000", narrowRow{form: callRegister}},

	{"01001 ttt iiiiiiii", narrowRow{form: accessLiteral}},
	{"0101 000 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.STR}},
	{"0101 001 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.STRH}},
	{"0101 010 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.STRB}},
	{"0101 011 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.LDRSB}},
	{"0101 100 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.LDR}},
	{"0101 101 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.LDRH}},
	{"0101 110 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.LDRB}},
	{"0101 111 mmm nnn ttt", narrowRow{form: accessRegister, access: arm32.LDRSH}},
	{"01100 iiiii nnn ttt", narrowRow{form: accessImmediate, access: arm32.STR}},
	{"01101 iiiii nnn ttt", narrowRow{form: accessImmediate, access: arm32.LDR}},
	{"01110 iiiii nnn ttt", narrowRow{form: accessImmediate, access: arm32.STRB}},
	{"01111 iiiii nnn ttt", narrowRow{form: accessImmediate, access: arm32.LDRB}},
	{"10000 iiiii nnn ttt", narrowRow{form: accessImmediate, access: arm32.STRH}},
	{"10001 iiiii nnn ttt", narrowRow{form: accessImmediate, access: arm32.LDRH}},
	{"10010 ttt iiiiiiii", narrowRow{form: accessStack, access: arm32.STR}},
	{"10011 ttt iiiiiiii", narrowRow{form: accessStack, access: arm32.LDR}},
	{"10100 ddd iiiiiiii", narrowRow{form: addToPC}}, // adr
	{"10101 ddd iiiiiiii", narrowRow{form: addToSP}},

	{"1011 0000 0 iiiiiii", narrowRow{form: adjustSP, alu: arm32.ADD}},
	{"1011 0000 1 iiiiiii", narrowRow{form: adjustSP, alu: arm32.SUB}},
	{"1011 0010 00 mmm ddd", narrowRow{form: narrowExtend, access: arm32.LDRSH}}, // sxth
	{"1011 0010 01 mmm ddd", narrowRow{form: narrowExtend, access: arm32.LDRSB}}, // sxtb
	{"1011 0010 10 mmm ddd", narrowRow{form: narrowExtend, access: arm32.LDRH}},  // uxth
	{"1011 0010 11 mmm ddd", narrowRow{form: narrowExtend, access: arm32.LDRB}},  // uxtb
	{"1011 o0i1 iiiii nnn", narrowRow{form: compareAndBranch}},
	{"1011 010 L rrrrrrrr", narrowRow{form: push}},
	{"1011 110 P rrrrrrrr", narrowRow{form: pop}},
	{"1011 0110 0101 E000", narrowRow{form: narrowNoEffect}}, // setend
	{"1011 0110 011d 0AIF", narrowRow{form: narrowNoEffect}}, // cps, which user mode ignores
	{"1011 1010 10 iiiiii", narrowRow{form: breakpoint}},     // hlt
	{"1011 1010 oo mmm ddd", narrowRow{form: reverse}},       // rev, rev16, revsh
	{"1011 1110 iiiiiiii", narrowRow{form: breakpoint}},      // bkpt
	{"1011 1111 oooo 0000", narrowRow{form: narrowNoEffect}}, // nop and other hints
	{"1011 1111 cccc mmmm", narrowRow{form: ifThen}},

	{"11000 nnn rrrrrrrr", narrowRow{form: narrowMultiple, access: arm32.STR}},
	{"11001 nnn rrrrrrrr", narrowRow{form: narrowMultiple, access: arm32.LDR}},
	{"1101 1110 iiiiiiii", narrowRow{form: narrowTrap}}, // udf
	{"1101 1111 iiiiiiii", narrowRow{form: syscall}},
	{"1101 cccc iiiiiiii", narrowRow{form: narrowConditional}},
	{"11100 iiiiiiiiiii", narrowRow{form: narrowBranch}},
}}

// narrow lifts a 16-bit instruction.
func (d *decoder) narrow(w uint32) {
	row := narrowTable.Find(w)
	// The three-bit register fields are named after their lowest bits.
	at0, at3, at6, at8 := arm32.Reg(w&7), arm32.Reg(w>>3&7), arm32.Reg(w>>6&7), arm32.Reg(w>>8&7)
	imm8, flags := w&255, !d.inIT
	switch row.form {
	case narrowUndefined:
		d.Undefined()
	case narrowNoEffect:

	case shiftImmediate:
		d.Data(arm32.MOV, at0, arm32.None, shiftedByField(at3, row.shift, w>>6&31), flags)
	case shiftRegister:
		d.Data(arm32.MOV, at0, arm32.None, arm32.ShiftedByRegister(at0, row.shift, at3), flags)
	case threeRegisters:
		d.Data(row.alu, at0, at3, arm32.Register(at6), flags)
	case twoRegisters:
		d.Data(row.alu, at0, at0, arm32.Register(at3), flags)
	case highRegisters:
		d.Data(row.alu, highRegister(w), highRegister(w), arm32.Register(arm32.RegAt(w, 3)), false)
	case immediate3:
		d.Data(row.alu, at0, at3, arm32.Immediate(w>>6&7), flags)
	case immediate8:
		d.Data(row.alu, at8, at8, arm32.Immediate(imm8), flags)
	case compareImmediate:
		d.Data(arm32.SUB, arm32.None, at8, arm32.Immediate(imm8), true)
	case compareRegisters:
		d.Data(row.alu, arm32.None, at0, arm32.Register(at3), true)
	case compareHigh:
		d.Data(arm32.SUB, arm32.None, highRegister(w), arm32.Register(arm32.RegAt(w, 3)), true)
	case negate:
		d.Data(arm32.RSB, at0, at3, arm32.Immediate(0), flags)
	case narrowMultiply:
		d.Multiply(arm32.ADD, at0, at3, at0, arm32.None, flags)
	case narrowExtend:
		d.Extend(at0, arm32.None, arm32.Register(at3), row.access.Size(), row.access.Signed())
	case reverse:
		d.Forget(at0, false)
	case addToPC:
		d.Data(arm32.ADD, at8, arm32.PC, arm32.Immediate(4*imm8), false)
	case addToSP:
		d.Data(arm32.ADD, at8, arm32.SP, arm32.Immediate(4*imm8), false)
	case adjustSP:
		d.Data(row.alu, arm32.SP, arm32.SP, arm32.Immediate(4*(w&127)), false)

	case accessRegister:
		d.Transfer(row.access, at0, arm32.None, arm32.Place{Base: at3, Offset: arm32.Register(at6)})
	case accessImmediate:
		d.Transfer(row.access, at0, arm32.None, arm32.At(at3, w>>6&31*uint32(row.access.Size())))
	case accessStack:
		d.Transfer(row.access, at8, arm32.None, arm32.At(arm32.SP, 4*imm8))
	case accessLiteral:
		d.Transfer(arm32.LDR, at8, arm32.None, arm32.At(arm32.PC, 4*imm8))
	case narrowMultiple:
		loadsBase := row.access.Loads() && arm32.Bit(w, uint(at8))
		d.Multiple(row.access, at8, uint16(imm8), arm32.IA, !loadsBase)
	case push:
		d.Multiple(arm32.STR, arm32.SP, uint16(imm8|w>>8&1<<arm32.LR), arm32.DB, true)
	case pop:
		d.Multiple(arm32.LDR, arm32.SP, uint16(imm8|w>>8&1<<arm32.PC), arm32.IA, true)

	case branchExchange:
		d.BranchExchange(arm32.RegAt(w, 3))
	case callRegister:
		d.CallRegister(arm32.RegAt(w, 3))
	case compareAndBranch:
		d.compareAndBranch(w)
	case narrowConditional:
		d.conditionalBranch(w>>8&15, signExtend(w<<1, 9))
	case narrowBranch:
		d.Branch(ir.Jump, signExtend(w<<1, 12))
	case ifThen:
		d.ifThen(IT(w))
	case syscall:
		d.Syscall()
	case breakpoint:
		d.SetCondition(ir.Always)
		d.Trap()
	case narrowTrap:
		d.Trap()
	}
}

// highRegister returns the register that is split between bit 7 and the lowest three.
func highRegister(w uint32) arm32.Reg { return arm32.Reg(w>>4&8 | w&7) }

func (d *decoder) compareAndBranch(w uint32) {
	d.Require(!d.inIT)
	kind := ir.JumpZero
	if arm32.Bit(w, 11) {
		kind = ir.JumpNonzero
	}
	d.CompareAndBranch(kind, arm32.Reg(w&7), int32(w>>3&64|w>>2&62))
}

func (d *decoder) ifThen(it IT) {
	const always = 14 // which has no opposite for an "else"
	cond, mask := it>>4, uint8(it&15)
	if d.inIT || cond > always || cond == always && bits.OnesCount8(mask) > 1 {
		d.Undefined()
		return
	}
	d.next = it
}
