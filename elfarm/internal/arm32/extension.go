package arm32

import "github.com/dexwright/dexwright/elfarm/internal/ir"

// A form is a layout of fields, with what the instructions that have it write.
type form uint8

const (
	undefined form = iota
	noEffect

	floatResult  // writes Sd or Dd, as bits 9 and 8 say
	singleResult // writes Sd
	doubleResult // writes Dd
	quadResult   // writes Qd
	vectorResult // writes Dd or Qd, as bit 6 says
	scalarResult // writes Dd or Qd, as bit 24 says
	permute      // writes both of its operands
	floatMove
	vectorOr
	vectorImmediate

	moveSingle
	moveHalf
	movePair
	moveLane
	duplicate

	floatTransfer
	floatMultiple
	structures
	oneLane
	allLanes

	readSystem
	readSystemPair
	coprocessorTransfer
)

// extensions has the A32 encodings, with the condition "always".
var extensions = Table[form]{KeyShift: 20, Rows: []Row[form]{
	// NEON data processing.
	{"1111 0010 0D10 nnnn dddd 0001 NQM1 mmmm", vectorOr},        // vorr, vmov
	{"1111 001U 0Dss nnnn dddd oooo NQMo mmmm", vectorResult},    // three registers of one length
	{"1111 001i 1D00 0iii dddd cccc 0Qo1 iiii", vectorImmediate}, // vmov, vmvn, vorr, vbic
	{"1111 001U 1Dii iiii dddd 100o 0oM1 mmmm", doubleResult},    // narrowing shifts
	{"1111 001U 1Dii iiii dddd 1010 00M1 mmmm", quadResult},      // vshll, vmovl
	{"1111 001U 1Dii iiii dddd 10oo LQM1 mmmm", undefined},
	{"1111 001U 1Dii iiii dddd oooo LQM1 mmmm", vectorResult}, // other shifts, vcvt
	{"1111 0010 1D11 nnnn dddd iiii NQM0 mmmm", vectorResult}, // vext
	{"1111 0011 1D11 ss00 dddd 0011 ooM0 mmmm", quadResult},   // AES
	{"1111 0011 1D11 ss10 dddd 0000 oQM0 mmmm", permute},      // vswp, vtrn
	{"1111 0011 1D11 ss10 dddd 0001 oQM0 mmmm", permute},      // vuzp, vzip
	{"1111 0011 1D11 ss10 dddd 0010 ooM0 mmmm", doubleResult}, // vmovn, vqmovn, vqmovun
	{"1111 0011 1D11 ss10 dddd 0011 ooM0 mmmm", quadResult},   // vshll, sha1su1, sha256su0
	{"1111 0011 1D11 ss10 dddd 0110 0oM0 mmmm", doubleResult}, // vcvt to half precision
	{"1111 0011 1D11 ss10 dddd 0111 00M0 mmmm", quadResult},   // vcvt from half precision
	{"1111 0011 1D11 ssoo dddd 0ooo oQM0 mmmm", vectorResult}, // others with two registers
	{"1111 0011 1D11 nnnn dddd 10ll NoM0 mmmm", doubleResult}, // vtbl, vtbx
	{"1111 0011 1D11 iiii dddd 1100 0QM0 mmmm", vectorResult}, // vdup of a lane
	{"1111 0011 1D11 xxxx xxxx xxxx xxx0 xxxx", undefined},
	{"1111 001U 1Dss nnnn dddd 01o0 N0M0 mmmm", doubleResult}, // vaddhn, vsubhn
	{"1111 001U 1Dss nnnn dddd oooo N0M0 mmmm", quadResult},   // long and wide operations
	{"1111 001U 1Dss nnnn dddd 0o1o N1M0 mmmm", quadResult},   // vmlal, vmlsl by a lane
	{"1111 001U 1Dss nnnn dddd 101o N1M0 mmmm", quadResult},   // vmull, vqdmull by a lane
	{"1111 001Q 1Dss nnnn dddd oooo N1M0 mmmm", scalarResult}, // other products with a lane

	// vld1 to vld4, and vst1 to vst4.
	{"1111 0100 0DL0 nnnn dddd tttt ssaa mmmm", structures},
	{"1111 0100 1DL0 nnnn dddd 11NN ssTa mmmm", allLanes},
	{"1111 0100 1DL0 nnnn dddd ssNN iiii mmmm", oneLane},

	// What ARMv8 put in the space of the unconditional coprocessor instructions.
	{"1111 110r rD1s nnnn dddd 1000 NQM0 mmmm", vectorResult}, // vcmla
	{"1111 1110 sDrr nnnn dddd 1000 NQM0 mmmm", vectorResult}, // vcmla by a lane
	{"1111 110r 1D0s nnnn dddd 1000 NQM0 mmmm", vectorResult}, // vcadd
	{"1111 1100 oD10 nnnn dddd 1000 NQM1 mmmm", vectorResult}, // vfmal, vfmsl
	{"1111 1110 0D0o nnnn dddd 1000 NQM1 mmmm", vectorResult}, // vfmal, vfmsl by a lane
	{"1111 11o0 0D11 nnnn dddd 1000 NTM1 mmmm", quadResult},   // vfmab, vfmat
	{"1111 1100 oDo0 nnnn dddd 1100 N1MU mmmm", quadResult},   // matrix products
	{"1111 11o0 oDo0 nnnn dddd 1101 NQMU mmmm", vectorResult}, // dot products
	{"1111 1110 0Dcc nnnn dddd 10ss N0M0 mmmm", floatResult},  // vsel
	{"1111 1110 1D00 nnnn dddd 10ss NoM0 mmmm", floatResult},  // vmaxnm, vminnm
	{"1111 1110 1D11 0000 dddd 1010 o1M0 mmmm", singleResult}, // vmovx, vins
	{"1111 1110 1D11 10rr dddd 10ss 01M0 mmmm", floatResult},  // vrinta, vrintn, vrintp, vrintm
	{"1111 1110 1D11 11rr dddd 10ss o1M0 mmmm", singleResult}, // vcvta, vcvtn, vcvtp, vcvtm
	{"111x 11xx xxxx xxxx xxxx 1000 xxxx xxxx", undefined},
	{"1111 11xx xxxx xxxx xxxx 10xx xxxx xxxx", undefined},

	// VFP data processing.
	{"1110 1110 1D11 0000 dddd 101s 01M0 mmmm", floatMove},
	{"1110 1110 1D11 0011 dddd 10ss T1M0 mmmm", singleResult}, // vcvtb, vcvtt to half precision
	{"1110 1110 1D11 010o dddd 10ss E1M0 mmmm", noEffect},     // vcmp, whose result stays in FPSCR
	{"1110 1110 1D11 0111 dddd 1010 11M0 mmmm", doubleResult}, // vcvt.f64.f32
	{"1110 1110 1D11 0111 dddd 1011 11M0 mmmm", singleResult}, // vcvt.f32.f64
	{"1110 1110 1D11 1001 dddd 1011 11M0 mmmm", singleResult}, // vjcvt
	{"1110 1110 1D11 110o dddd 10ss o1M0 mmmm", singleResult}, // vcvt to an integer
	{"1110 1110 oDoo nnnn dddd 10ss NoM0 mmmm", floatResult},

	// Moves between core and SIMD registers.
	{"1110 1110 000L nnnn tttt 1010 N001 0000", moveSingle},
	{"1110 1110 000L nnnn tttt 1001 N001 0000", moveHalf},
	{"1110 1110 1110 rrrr tttt 1010 0001 0000", noEffect},   // vmsr
	{"1110 1110 1111 0001 1111 1010 0001 0000", readSystem}, // vmrs of a comparison's flags
	{"1110 1110 1111 xxxx 1111 1010 0001 0000", undefined},
	{"1110 1110 1111 rrrr tttt 1010 0001 0000", readSystem}, // vmrs
	{"1110 1110 1BQ0 dddd tttt 1011 D0E1 0000", duplicate},
	{"1110 1110 0oo0 dddd tttt 1011 Doo1 0000", moveLane},
	{"1110 1110 Uoo1 nnnn tttt 1011 Noo1 0000", moveLane},
	{"1110 1100 010L uuuu tttt 101s 00M1 mmmm", movePair},

	// VFP loads and stores.
	{"1110 1101 UD0L nnnn dddd 10ss iiii iiii", floatTransfer}, // vldr, vstr
	{"1110 1100 1DWL nnnn dddd 101s iiii iiii", floatMultiple}, // vldmia, vstmia, vpop
	{"1110 1101 0D1L nnnn dddd 101s iiii iiii", floatMultiple}, // vldmdb, vstmdb, vpush
	{"1110 11xx xxxx xxxx xxxx 10xx xxxx xxxx", undefined},

	// Other coprocessors: number 15 has the thread pointer, and libgcc's unwinder saves the registers of number 1.
	{"111x 1110 ooo1 nnnn tttt cccc ooo1 mmmm", readSystem},     // mrc
	{"111x 1110 oooo nnnn tttt cccc oooo mmmm", noEffect},       // mcr, cdp
	{"111x 1100 0101 uuuu tttt cccc oooo mmmm", readSystemPair}, // mrrc
	{"111x 1100 0100 uuuu tttt cccc oooo mmmm", noEffect},       // mcrr
	{"111x 1100 000x xxxx xxxx xxxx xxxx xxxx", undefined},
	{"111x 110P UDWL nnnn dddd cccc iiii iiii", coprocessorTransfer}, // ldc, stc
}}

// Extension lifts a VFP, NEON or coprocessor instruction, given as its A32 encoding with the condition 1110 or 1111.
// It tells apart the classes that write different registers, but accepts some undefined encodings within a class.
func (e *Emitter) Extension(w uint32) {
	t, u := RegAt(w, 12), RegAt(w, 16)
	if w&0xfc000f00 == 0xec000900 { // half precision
		e.Require(e.cond == ir.Always)
	}
	switch extensions.Find(w) {
	case undefined:
		e.Undefined()
	case noEffect:
	case floatResult:
		e.forgetVector(fieldD.float(w))
	case singleResult:
		e.forgetVector(fieldD.single(w))
	case doubleResult:
		e.forgetVector(fieldD.double(w))
	case quadResult:
		e.forgetVector(e.vector(fieldD, w, true))
	case vectorResult:
		e.forgetVector(e.vector(fieldD, w, Bit(w, 6)))
	case scalarResult:
		e.forgetVector(e.vector(fieldD, w, Bit(w, 24)))
	case permute:
		e.forgetVector(e.vector(fieldD, w, Bit(w, 6)))
		e.forgetVector(e.vector(fieldM, w, Bit(w, 6)))
	case floatMove:
		e.copyVector(fieldD.float(w), fieldM.float(w))
	case vectorOr:
		e.vectorOr(w)
	case vectorImmediate:
		e.vectorImmediate(w)
	case moveSingle:
		e.moveCore(Bit(w, 20), t, fieldN.single(w))
	case moveHalf:
		e.moveHalf(w)
	case movePair:
		e.movePair(w)
	case moveLane:
		e.moveLane(w)
	case duplicate:
		e.Require(!Bit(w, 22) || !Bit(w, 5))
		e.duplicate(e.vector(fieldN, w, Bit(w, 21)), e.reg(t), 4>>(w>>21&2|w>>5&1))
	case floatTransfer:
		e.floatTransfer(w)
	case floatMultiple:
		e.floatMultiple(w)
	case structures:
		e.structures(w)
	case oneLane:
		e.oneLane(w)
	case allLanes:
		e.allLanes(w)
	case readSystem:
		const threadPointer = 0xee1d0f70 // mrc p15, 0, Rt, c13, c0, 3
		if w&^0xf000 == threadPointer && t != PC {
			e.emitUnsized(ir.Thread, irRegs[t], ir.Zero, 0)
		} else {
			e.forget(irRegs[t], t == PC) // in place of pc, the flags are written
		}
	case readSystemPair:
		e.Forget(t, false)
		e.Forget(u, false)
	case coprocessorTransfer:
		e.coprocessorTransfer(w)
	}
}

// coprocessorTransfer lifts the first word of an ldc or stc. Only the coprocessor knows how many more there are.
func (e *Emitter) coprocessorTransfer(w uint32) {
	p := Place{Base: RegAt(w, 16), Offset: Immediate(w & 255 << 2), Subtract: !Bit(w, 23)}
	if Bit(w, 21) {
		p.Indexing = IndexingOf(Bit(w, 24), true)
	} else if !Bit(w, 24) {
		p.Offset = Immediate(0) // the field is an option for the coprocessor
	}
	base, x := e.locate(p)
	if Bit(w, 20) {
		e.access(LDR, ir.Zero, base, x)
	} else {
		e.forget(ir.T1, false)
		e.access(STR, ir.T1, base, x)
	}
	if p.Indexing == PostIndex {
		e.advance(p.Base, e.term(p.Offset), p.Subtract)
	}
}
