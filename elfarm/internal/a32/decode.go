package a32

import (
	"encoding/binary"
	"strings"
	"sync"

	"golang.org/x/arch/arm/armasm"

	"github.com/dexwright/dexwright/elfarm/internal/arm32"
)

// A form is a list of operands, with what the instructions that have it do.
type form uint8

const (
	undefined form = iota
	noEffect
	forgetResult // writes its first operand
	forgetPair   // writes its first two
	forgetLong   // likewise, and may set flags
	data
	move
	moveWide
	moveTop
	compare
	shift
	multiply
	extend
	extractBits
	insertBits
	transfer
	exclusive
	swap
	multiple
	stack
	branch
	call
	callExchange
	branchExchange
	syscall
	trap

	// The rest are not decoded by armasm, and have no arguments.
	extension
	checksum
	writeStatus
	ordered
)

// A meaning is what a mnemonic does.
type meaning struct {
	form   form
	alu    arm32.ALU
	access arm32.Access // for sxtb and its kin, the load of the same size and sign
	shift  arm32.Shift
	walk   arm32.Walk
	signed bool
}

// mnemonics has armasm's names, without their suffixes.
var mnemonics = []struct {
	names   string
	meaning meaning
}{
	{"ADD", meaning{form: data, alu: arm32.ADD}},
	{"SUB", meaning{form: data, alu: arm32.SUB}},
	{"AND", meaning{form: data, alu: arm32.AND}},
	{"ORR", meaning{form: data, alu: arm32.ORR}},
	{"EOR", meaning{form: data, alu: arm32.EOR}},
	{"BIC", meaning{form: data, alu: arm32.BIC}},
	{"RSB", meaning{form: data, alu: arm32.RSB}},
	{"ADC", meaning{form: data, alu: arm32.ADC}},
	{"SBC", meaning{form: data, alu: arm32.SBC}},
	{"RSC", meaning{form: data, alu: arm32.RSC}},
	{"MOV", meaning{form: move, alu: arm32.MOV}},
	{"MVN", meaning{form: move, alu: arm32.MVN}},
	{"MOVW", meaning{form: moveWide}},
	{"MOVT", meaning{form: moveTop}},
	{"CMP", meaning{form: compare, alu: arm32.SUB}},
	{"CMN", meaning{form: compare, alu: arm32.ADD}},
	{"TST", meaning{form: compare, alu: arm32.AND}},
	{"TEQ", meaning{form: compare, alu: arm32.EOR}},
	{"LSL", meaning{form: shift, shift: arm32.LSL}},
	{"LSR", meaning{form: shift, shift: arm32.LSR}},
	{"ASR", meaning{form: shift, shift: arm32.ASR}},
	{"ROR", meaning{form: shift, shift: arm32.ROR}},
	{"RRX", meaning{form: shift, shift: arm32.RRX}},
	{"MUL MLA", meaning{form: multiply, alu: arm32.ADD}},
	{"MLS", meaning{form: multiply, alu: arm32.SUB}},
	{"SXTB SXTAB", meaning{form: extend, access: arm32.LDRSB}},
	{"SXTH SXTAH", meaning{form: extend, access: arm32.LDRSH}},
	{"UXTB UXTAB", meaning{form: extend, access: arm32.LDRB}},
	{"UXTH UXTAH", meaning{form: extend, access: arm32.LDRH}},
	{"SBFX", meaning{form: extractBits, signed: true}},
	{"UBFX", meaning{form: extractBits}},
	{"BFC BFI", meaning{form: insertBits}},

	{"LDR LDRT", meaning{form: transfer, access: arm32.LDR}},
	{"LDRB LDRBT", meaning{form: transfer, access: arm32.LDRB}},
	{"LDRH LDRHT", meaning{form: transfer, access: arm32.LDRH}},
	{"LDRSB LDRSBT", meaning{form: transfer, access: arm32.LDRSB}},
	{"LDRSH LDRSHT", meaning{form: transfer, access: arm32.LDRSH}},
	{"LDRD", meaning{form: transfer, access: arm32.LDRD}},
	{"STR STRT", meaning{form: transfer, access: arm32.STR}},
	{"STRB STRBT", meaning{form: transfer, access: arm32.STRB}},
	{"STRH STRHT", meaning{form: transfer, access: arm32.STRH}},
	{"STRD", meaning{form: transfer, access: arm32.STRD}},
	{"LDREX LDREXB LDREXH LDREXD STREX STREXB STREXH STREXD", meaning{form: exclusive}},
	{"SWP", meaning{form: swap}},
	{"LDM", meaning{form: multiple, access: arm32.LDR, walk: arm32.IA}},
	{"LDMIB", meaning{form: multiple, access: arm32.LDR, walk: arm32.IB}},
	{"LDMDA", meaning{form: multiple, access: arm32.LDR, walk: arm32.DA}},
	{"LDMDB", meaning{form: multiple, access: arm32.LDR, walk: arm32.DB}},
	{"STM", meaning{form: multiple, access: arm32.STR, walk: arm32.IA}},
	{"STMIB", meaning{form: multiple, access: arm32.STR, walk: arm32.IB}},
	{"STMDA", meaning{form: multiple, access: arm32.STR, walk: arm32.DA}},
	{"STMDB", meaning{form: multiple, access: arm32.STR, walk: arm32.DB}},
	{"POP", meaning{form: stack, access: arm32.LDR, walk: arm32.IA}},
	{"PUSH", meaning{form: stack, access: arm32.STR, walk: arm32.DB}},

	{"B", meaning{form: branch}},
	{"BL", meaning{form: call}},
	{"BLX", meaning{form: callExchange}},
	{"BX BXJ", meaning{form: branchExchange}},
	{"SVC", meaning{form: syscall}},
	{"BKPT", meaning{form: trap}},
	{"CLREX DMB DSB ISB PLD PLI SETEND", meaning{form: noEffect}},

	{"SMULL UMULL SMLAL UMLAL", meaning{form: forgetLong}},
	{"UMAAL SMLALBB SMLALBT SMLALTB SMLALTT SMLALD SMLSLD", meaning{form: forgetPair}},
	{`CLZ MRS PKHBT PKHTB RBIT REV REV16 REVSH SDIV UDIV SEL SSAT SSAT16 USAT USAT16 USAD8 USADA8
		SXTB16 SXTAB16 UXTB16 UXTAB16 QADD QSUB QDADD QDSUB
		SMLABB SMLABT SMLATB SMLATT SMLAWB SMLAWT SMULBB SMULBT SMULTB SMULTT SMULWB SMULWT
		SMLAD SMLSD SMUAD SMUSD SMMLA SMMLS SMMUL
		SADD8 SADD16 SASX SSAX SSUB8 SSUB16 UADD8 UADD16 UASX USAX USUB8 USUB16
		QADD8 QADD16 QASX QSAX QSUB8 QSUB16 UQADD8 UQADD16 UQASX UQSAX UQSUB8 UQSUB16
		SHADD8 SHADD16 SHASX SHSAX SHSUB8 SHSUB16 UHADD8 UHADD16 UHASX UHSAX UHSUB8 UHSUB16`, meaning{form: forgetResult}},
}

var meanings = sync.OnceValue(func() map[string]meaning {
	byName := map[string]meaning{}
	for _, row := range mnemonics {
		for name := range strings.FieldsSeq(row.names) {
			byName[name] = row.meaning
		}
	}
	return byName
})

// gaps has the encodings that armasm lacks, knows in part, or takes for others. What is undefined here goes to armasm.
var gaps = arm32.Table[form]{KeyShift: 20, Rows: []arm32.Row[form]{
	{"1111 001x xxxx xxxx xxxx xxxx xxxx xxxx", extension}, // NEON
	{"1111 0100 xxx0 xxxx xxxx xxxx xxxx xxxx", extension},
	{"cccc 110x xxxx xxxx xxxx xxxx xxxx xxxx", extension}, // VFP, coprocessors
	{"cccc 1110 xxxx xxxx xxxx xxxx xxxx xxxx", extension},
	{"1111 0001 0000 1iM0 0000 000A IF0m mmmm", noEffect}, // cpsie and cpsid, which user mode ignores
	{"1111 0001 0000 0010 0000 0000 000m mmmm", noEffect}, // cps
	{"1111 0101 0111 1111 1111 0000 0111 0000", noEffect}, // sb
	{"1111 xxxx xxxx xxxx xxxx xxxx xxxx xxxx", undefined},
	{"1110 0111 1111 iiii iiii iiii 1111 iiii", trap},      // udf
	{"1110 0001 0000 iiii iiii iiii 0111 iiii", trap},      // hlt
	{"cccc 0011 0010 0000 1111 0000 oooo oooo", noEffect},  // nop and other hints
	{"cccc 00x1 0010 0000 1111 xxxx xxxx xxxx", undefined}, // an msr of no field
	{"cccc 0011 0010 mmmm 1111 iiii iiii iiii", writeStatus},
	{"cccc 0001 0010 mmmm 1111 0000 0000 nnnn", writeStatus},
	{"1110 0001 0ss0 nnnn dddd 00C0 0100 mmmm", checksum},
	{"cccc 0001 1ss1 nnnn tttt 11X0 1001 1111", ordered}, // lda, ldaex
	{"cccc 0001 1ss0 nnnn 1111 1100 1001 tttt", ordered}, // stl
	{"cccc 0001 1ss0 nnnn dddd 1110 1001 tttt", ordered}, // stlex
}}

// An instruction is what a word means, wherever it is.
type instruction struct {
	meaning
	args armasm.Args
}

// armasmLock is needed because armasm.Decode notes in a global which of its rows it has used.
var armasmLock sync.Mutex

func decode(word uint32) *instruction {
	// armasm fails on a str whose index is r8 or above, but not on the strb with the same operands.
	const strMask, strByRegister, byteBit = 0x0e500010, 0x06000000, 1 << 22
	if word&strMask == strByRegister {
		in := decode(word | byteBit)
		in.access = arm32.STR
		return in
	}
	var code [4]byte
	binary.LittleEndian.PutUint32(code[:], word)
	armasmLock.Lock()
	inst, err := armasm.Decode(code[:], armasm.ModeARM)
	armasmLock.Unlock()
	if err != nil {
		return &instruction{}
	}
	name, _, _ := strings.Cut(inst.Op.String(), ".")
	return &instruction{meanings()[name], inst.Args}
}

// reg returns an argument that is a register, or None if it is anything else.
func (in *instruction) reg(i int) arm32.Reg {
	if r, ok := in.args[i].(armasm.Reg); ok && r <= armasm.PC {
		return arm32.Reg(r)
	}
	return arm32.None
}

func (in *instruction) imm(i int) uint32 {
	imm, _ := in.args[i].(armasm.Imm)
	return uint32(imm)
}

func (in *instruction) offset(i int) int32 {
	offset, _ := in.args[i].(armasm.PCRel)
	return int32(offset)
}

func (in *instruction) list(i int) uint16 {
	list, _ := in.args[i].(armasm.RegList)
	return uint16(list)
}

// operand converts an argument that may be shifted. armasm numbers the shifts as arm32 does.
func (in *instruction) operand(i int) arm32.Operand {
	switch arg := in.args[i].(type) {
	case armasm.Reg:
		return arm32.Register(arm32.Reg(arg))
	case armasm.RegShift:
		return arm32.Shifted(arm32.Reg(arg.Reg), arm32.Shift(arg.Shift), uint32(arg.Count))
	case armasm.RegShiftReg:
		return arm32.ShiftedByRegister(arm32.Reg(arg.Reg), arm32.Shift(arg.Shift), arm32.Reg(arg.RegCount))
	case armasm.ImmAlt:
		return arm32.Immediate(uint32(arg.Imm()))
	}
	return arm32.Immediate(in.imm(i))
}

func (in *instruction) place(i int) arm32.Place {
	mem, ok := in.args[i].(armasm.Mem)
	if !ok {
		return arm32.At(arm32.PC, uint32(in.offset(i)))
	}
	p := arm32.Place{
		Base:     arm32.Reg(mem.Base),
		Offset:   arm32.Immediate(uint32(max(mem.Offset, -mem.Offset))),
		Subtract: mem.Sign < 0 || mem.Offset < 0,
		Indexing: arm32.IndexingOf(mem.Mode != armasm.AddrPostIndex, mem.Mode == armasm.AddrPreIndex),
	}
	if mem.Sign != 0 {
		p.Offset = arm32.Shifted(arm32.Reg(mem.Index), arm32.Shift(mem.Shift), uint32(mem.Count))
	}
	return p
}
