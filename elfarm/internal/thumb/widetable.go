package thumb

import "github.com/dexwright/dexwright/elfarm/internal/arm32"

// A wideForm is a layout of the fields of a 32-bit instruction.
type wideForm uint8

const (
	wideUndefined wideForm = iota
	wideNoEffect
	forgetResult // writes the register at bit 8
	forgetPair   // and the one at bit 12
	writeStatus
	shiftedRegister
	modifiedImmediate
	plainImmediate
	moveWide
	moveTop
	extractBits
	insertBits
	wideShift
	wideExtend
	wideMultiply
	multiplySubtract
	wideMultiple
	dual
	exclusiveWord
	exclusive
	ordered
	offset12
	offset8
	offsetRegister
	tableBranch
	wideConditional
	wideBranch
	call
	callA32
	branchJazelle
	wideTrap
	coprocessor
	neonData
	neonMemory
)

var wideTable = arm32.Table[wideForm]{KeyShift: 20, Rows: []arm32.Row[wideForm]{
	{"1110 1000 10WL nnnn rrrr rrrr rrrr rrrr", wideMultiple},  // stm, ldm, pop
	{"1110 1001 00WL nnnn rrrr rrrr rrrr rrrr", wideMultiple},  // stmdb, ldmdb, push
	{"1110 1000 0100 nnnn tttt dddd iiii iiii", exclusiveWord}, // strex
	{"1110 1000 0101 nnnn tttt 1111 iiii iiii", exclusiveWord}, // ldrex
	{"1110 1000 1101 nnnn 1111 0000 000H mmmm", tableBranch},
	{"1110 1000 110x xxxx xxxx xxxx 0110 xxxx", wideUndefined},
	{"1110 1000 1100 nnnn tttt 1111 A1ss dddd", exclusive}, // strexb, strexh, stlex
	{"1110 1000 1101 nnnn tttt 1111 A1ss 1111", exclusive}, // ldrexb, ldrexh, ldaex
	{"1110 1000 1100 nnnn tttt uuuu A111 dddd", exclusive}, // strexd, stlexd
	{"1110 1000 1101 nnnn tttt uuuu A111 1111", exclusive}, // ldrexd, ldaexd
	{"1110 1000 110L nnnn tttt 1111 1011 1111", wideUndefined},
	{"1110 1000 110L nnnn tttt 1111 10ss 1111", ordered}, // stl, lda
	{"1110 1001 U1WL nnnn tttt uuuu iiii iiii", dual},
	{"1110 1000 U11L nnnn tttt uuuu iiii iiii", dual},

	{"1110 1010 1100 nnnn 0iii dddd iit0 mmmm", forgetResult}, // pkhbt, pkhtb
	{"1110 101o oooS nnnn 0iii dddd iitt mmmm", shiftedRegister},
	{"1111 0i0o oooS nnnn 0iii dddd iiii iiii", modifiedImmediate},
	{"1111 0i10 0000 nnnn 0iii dddd iiii iiii", plainImmediate}, // addw, adr
	{"1111 0i10 1010 nnnn 0iii dddd iiii iiii", plainImmediate}, // subw, adr
	{"1111 0i10 0100 iiii 0iii dddd iiii iiii", moveWide},
	{"1111 0i10 1100 iiii 0iii dddd iiii iiii", moveTop},
	{"1111 0011 x010 xxxx 0000 xxxx 00x1 xxxx", wideUndefined},
	{"1111 0011 U0s0 nnnn 0iii dddd ii0i iiii", forgetResult}, // ssat, usat
	{"1111 0011 U100 nnnn 0iii dddd ii0w wwww", extractBits},
	{"1111 0011 0110 nnnn 0iii dddd ii0h hhhh", insertBits},

	{"1111 0011 1000 xxxx 1000 0000 0000 0000", wideUndefined},
	{"1111 0011 1000 nnnn 1000 mmmm 0000 0000", writeStatus},  // msr
	{"1111 0011 1010 1111 1000 0000 oooo oooo", wideNoEffect}, // hints
	{"1111 0011 1010 1111 1000 01iM AIFm mmmm", wideNoEffect}, // cpsie and cpsid, which user mode ignores
	{"1111 0011 1010 1111 1000 0001 000m mmmm", wideNoEffect}, // cps
	{"1111 0011 1011 1111 1000 1111 0010 1111", wideNoEffect}, // clrex
	{"1111 0011 1011 1111 1000 1111 01oo oooo", wideNoEffect}, // dsb, dmb, isb, sb
	{"1111 0011 1100 mmmm 1000 1111 0000 0000", branchJazelle},
	{"1111 0011 1110 1111 1000 dddd 0000 0000", forgetResult}, // mrs
	{"1111 0111 1111 iiii 1010 iiii iiii iiii", wideTrap},     // udf
	{"1111 0x11 1xxx xxxx 10x0 xxxx xxxx xxxx", wideUndefined},
	{"1111 0Scc ccii iiii 10J0 Jiii iiii iiii", wideConditional},
	{"1111 0Sii iiii iiii 10J1 Jiii iiii iiii", wideBranch},
	{"1111 0Sii iiii iiii 11J1 Jiii iiii iiii", call},
	{"1111 0Sii iiii iiii 11J0 Jiii iiii iii0", callA32},

	{"1111 1001 xxx0 xxxx xxxx xxxx xxxx xxxx", neonMemory},
	{"1111 1000 xxx0 1111 xxxx xxxx xxxx xxxx", wideUndefined},
	{"1111 100S U0s1 1111 1111 iiii iiii iiii", wideNoEffect}, // pld, pldw and pli, in four addressing modes
	{"1111 100S 10s1 nnnn 1111 iiii iiii iiii", wideNoEffect},
	{"1111 100S 00s1 nnnn 1111 1100 iiii iiii", wideNoEffect},
	{"1111 100S 00s1 nnnn 1111 0000 00ii mmmm", wideNoEffect},
	{"1111 100S Uss1 1111 tttt iiii iiii iiii", offset12}, // literals
	{"1111 100S 1ssL nnnn tttt iiii iiii iiii", offset12},
	{"1111 100S 0ssL nnnn tttt 11UW iiii iiii", offset8},
	{"1111 100S 0ssL nnnn tttt 10U1 iiii iiii", offset8},
	{"1111 100S 0ssL nnnn tttt 0000 00ii mmmm", offsetRegister},

	{"1111 1010 0ttS nnnn 1111 dddd 0000 mmmm", wideShift},
	{"1111 1010 001U nnnn 1111 dddd 10rr mmmm", forgetResult}, // sxtab16, uxtab16
	{"1111 1010 0B0U nnnn 1111 dddd 10rr mmmm", wideExtend},
	{"1111 1010 1x11 xxxx 1111 xxxx 0xxx xxxx", wideUndefined},
	{"1111 1010 1xxx xxxx 1111 xxxx 0x11 xxxx", wideUndefined},
	{"1111 1010 1ooo nnnn 1111 dddd 0Uoo mmmm", forgetResult}, // parallel addition and subtraction
	{"1111 1010 100o nnnn 1111 dddd 10oo mmmm", forgetResult}, // qadd, qsub, rev, rbit
	{"1111 1010 101o nnnn 1111 dddd 1000 mmmm", forgetResult}, // sel, clz
	{"1111 1010 110C nnnn 1111 dddd 100s mmmm", forgetResult}, // crc32b, crc32h
	{"1111 1010 110C nnnn 1111 dddd 1010 mmmm", forgetResult}, // crc32w

	{"1111 1011 0000 nnnn aaaa dddd 0000 mmmm", wideMultiply},
	{"1111 1011 0000 nnnn aaaa dddd 0001 mmmm", multiplySubtract},
	{"1111 1011 0001 nnnn aaaa dddd 00NM mmmm", forgetResult}, // smlabb, smulbb
	{"1111 1011 001o nnnn aaaa dddd 000M mmmm", forgetResult}, // smlad, smlawb
	{"1111 1011 010o nnnn aaaa dddd 000M mmmm", forgetResult}, // smlsd, smmla
	{"1111 1011 0110 nnnn aaaa dddd 000R mmmm", forgetResult}, // smmls
	{"1111 1011 0111 nnnn aaaa dddd 0000 mmmm", forgetResult}, // usada8
	{"1111 1011 10U1 nnnn 1111 dddd 1111 mmmm", forgetResult}, // sdiv, udiv
	{"1111 1011 1AU0 nnnn llll hhhh 0000 mmmm", forgetPair},   // smull, umull, smlal, umlal
	{"1111 1011 1100 nnnn llll hhhh 10NM mmmm", forgetPair},   // smlalbb
	{"1111 1011 110o nnnn llll hhhh 110M mmmm", forgetPair},   // smlald, smlsld
	{"1111 1011 1110 nnnn llll hhhh 0110 mmmm", forgetPair},   // umaal

	{"111U 1111 xxxx xxxx xxxx xxxx xxxx xxxx", neonData},
	{"111x 11xx xxxx xxxx xxxx xxxx xxxx xxxx", coprocessor}, // VFP too
}}

// wideALUs has the operations by their four-bit code, for shifted registers and modified immediates.
var wideALUs = [16]arm32.ALU{
	0: arm32.AND, 1: arm32.BIC, 2: arm32.ORR, 3: arm32.ORN, 4: arm32.EOR,
	8: arm32.ADD, 10: arm32.ADC, 11: arm32.SBC, 13: arm32.SUB, 14: arm32.RSB,
}

// singleAccesses has the accesses by the bits S, ss and L of their encodings. The gaps are undefined.
var singleAccesses = [16]arm32.Access{
	0b0_00_0: arm32.STRB, 0b0_01_0: arm32.STRH, 0b0_10_0: arm32.STR,
	0b0_00_1: arm32.LDRB, 0b0_01_1: arm32.LDRH, 0b0_10_1: arm32.LDR,
	0b1_00_1: arm32.LDRSB, 0b1_01_1: arm32.LDRSH,
}

// sizedAccesses has the accesses that never extend a sign, by the bit L and the logarithm of their size.
var sizedAccesses = [2][4]arm32.Access{
	{arm32.STRB, arm32.STRH, arm32.STR, arm32.STRD},
	{arm32.LDRB, arm32.LDRH, arm32.LDR, arm32.LDRD},
}
