package a64

import (
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// extensions has the encodings after Armv8.0 that arm64asm lacks. The first row that matches a shape counts, so no
// mask may test a bit that is free in its class.
var extensions = []struct {
	mask, value uint32
	lift        rule
}{
	{0xffff0000, 0x00000000, (*Lifter).trap},  // udf
	{0xff000010, 0x54000010, (*Lifter).bCond}, // bc.cond

	// Atomics, and loads and stores with a weaker order.
	{0x3f208c00, 0x38200000, (*Lifter).atomic}, // ldadd and the like
	{0x3f20fc00, 0x38208000, (*Lifter).atomic}, // swp
	{0x3fa07c00, 0x08a07c00, (*Lifter).cas},
	{0xbfa17c01, 0x08207c00, (*Lifter).casp},
	{0x3fa08000, 0x08800000, (*Lifter).ordered}, // ldlar, stllr
	{0x3fe0fc00, 0x38a0c000, (*Lifter).ldapr},
	{0x3fa00c00, 0x19000000, (*Lifter).orderedOffset}, // stlur, ldapur
	{0xbfa00c00, 0x19800000, (*Lifter).orderedOffset}, // ldapursb
	{0xffa00c00, 0x59800000, (*Lifter).orderedOffset}, // ldapursh
	{0xffe00c00, 0x99800000, (*Lifter).orderedOffset}, // ldapursw

	// Pointer authentication.
	{0xfffffbff, 0xd65f0bff, (*Lifter).retaa},
	{0xfffff81f, 0xd61f081f, (*Lifter).br},       // braaz
	{0xfffff81f, 0xd63f081f, (*Lifter).blr},      // blraaz
	{0xfffff800, 0xd71f0800, (*Lifter).br},       // braa
	{0xfffff800, 0xd73f0800, (*Lifter).blr},      // blraa
	{0xffffe000, 0xdac10000, (*Lifter).nothing},  // pacia, autia
	{0xffffe3e0, 0xdac123e0, (*Lifter).nothing},  // paciza, autiza
	{0xfffffbe0, 0xdac143e0, (*Lifter).nothing},  // xpaci
	{0xffe0fc00, 0x9ac03000, (*Lifter).forgetRd}, // pacga
	{0xff200400, 0xf8200400, (*Lifter).ldraa},

	// Memory tags.
	{0xbfc00000, 0x91800000, (*Lifter).addg},
	{0xffe0fc00, 0x9ac01000, (*Lifter).irg},
	{0xffe0fc00, 0x9ac01400, (*Lifter).forgetRd}, // gmi
	{0xdfe0fc00, 0x9ac00000, (*Lifter).subp},
	{0xffe00c00, 0xd9600000, (*Lifter).nothing}, // ldg
	{0xff200400, 0xd9200400, (*Lifter).stg},
	{0xff200c00, 0xd9200800, (*Lifter).stg},
	{0xffc00000, 0x68800000, (*Lifter).stgp},
	{0xff400000, 0x69000000, (*Lifter).stgp},

	// Flags and the state of the processor.
	{0xffe07c10, 0xba000400, (*Lifter).forgetFlags}, // rmif
	{0xffffbc1f, 0x3a00080d, (*Lifter).forgetFlags}, // setf8, setf16
	{0xffffffff, 0xd500401f, (*Lifter).forgetFlags}, // cfinv
	{0xfffff0ff, 0xd500403f, (*Lifter).forgetFlags}, // xaflag
	{0xfffff0ff, 0xd500405f, (*Lifter).forgetFlags}, // axflag
	{0xfffff01f, 0xd503401f, (*Lifter).nothing},     // msr tco, dit, ssbs
	{0xfffff0ff, 0xd50330ff, (*Lifter).nothing},     // sb
	{0xfff80000, 0xd5080000, (*Lifter).sys},         // of whose aliases arm64asm rejects some, such as ic ivau

	// SVE with a pattern of elements, or with a list in which z0 follows z31.
	{0xff20f000, 0x0420c000, (*Lifter).forgetVd},    // inch and the like, of a vector
	{0xff20e000, 0x0420e000, (*Lifter).forgetRd},    // cntb, incb and the like
	{0xff3efc10, 0x2518e000, (*Lifter).forgetFlags}, // ptrue, ptrues
	{0xff20fc00, 0x05202800, (*Lifter).forgetVd},    // tbl
	{0xffe0e000, 0x05600000, (*Lifter).forgetVd},    // ext

	// Scalar floating point: half precision, and newer conversions.
	{0xffe0fc07, 0x1ee02000, (*Lifter).forgetFlags},      // fcmp
	{0xffe00c00, 0x1ee00400, (*Lifter).forgetFlags},      // fccmp
	{0x7ffefc00, 0x1ee60000, (*Lifter).fmovGeneral},      // fmov
	{0x7ffefc00, 0x1ee20000, (*Lifter).forgetVd},         // scvtf, ucvtf
	{0x7ffefc00, 0x1ee40000, (*Lifter).forgetRd},         // fcvtas, fcvtau
	{0x7fe6fc00, 0x1ee00000, (*Lifter).forgetRd},         // the other conversions to integers
	{0x7ffe0000, 0x1ec20000, (*Lifter).forgetVd},         // from fixed point
	{0x7ffe0000, 0x1ed80000, (*Lifter).forgetRd},         // to fixed point
	{0xfff87c00, 0x1ee04000, (*Lifter).forgetVd},         // one source
	{0xffe01fe0, 0x1ee01000, (*Lifter).forgetVd},         // fmov of an immediate
	{0xffe00800, 0x1ee00800, (*Lifter).forgetVd},         // two sources, fcsel
	{0xffc00000, 0x1fc00000, (*Lifter).forgetVd},         // three sources
	{0xffbe7c00, 0x1e284000, (*Lifter).forgetVd},         // frint32z and the like
	{0xfffffc00, 0x1e634000, (*Lifter).forgetVd},         // bfcvt
	{0xfffffc00, 0x1e7e0000, (*Lifter).forgetRdAndFlags}, // fjcvtzs

	// SIMD. These rows take whole groups, with the few holes in them, as all write Vd and nothing else.
	{0x9f60c400, 0x0e400400, (*Lifter).forgetVd}, // half precision, two sources
	{0xdf60c400, 0x5e400400, (*Lifter).forgetVd},
	{0x9f7e8c00, 0x0e788800, (*Lifter).forgetVd}, // half precision, one source
	{0xdf7e8c00, 0x5e788800, (*Lifter).forgetVd},
	{0xbf7fcc00, 0x0e30c800, (*Lifter).forgetVd}, // half precision, across lanes
	{0xff7fcc00, 0x5e30c800, (*Lifter).forgetVd},
	{0x9ff0e400, 0x0f10e400, (*Lifter).forgetVd}, // half precision, fixed point
	{0xdff0e400, 0x5f10e400, (*Lifter).forgetVd},
	{0xbff8fc00, 0x0f00fc00, (*Lifter).forgetVd}, // half precision, fmov of an immediate
	{0x9f208400, 0x0e008400, (*Lifter).forgetVd}, // sqrdmlah, dot products, matrices, complex numbers, bfloat16
	{0xff20f400, 0x7e008400, (*Lifter).forgetVd},
	{0x9f000400, 0x0f000000, (*Lifter).forgetVd}, // all those by element
	{0xdf000400, 0x5f000000, (*Lifter).forgetVd},
	{0xbf60fc00, 0x0e20ec00, (*Lifter).forgetVd}, // fmlal
	{0xbf60fc00, 0x2e20cc00, (*Lifter).forgetVd}, // fmlal2
	{0x9fbfec00, 0x0e21e800, (*Lifter).forgetVd}, // frint32z and the like
	{0xbffffc00, 0x0ea16800, (*Lifter).forgetVd}, // bfcvtn
	{0xff800000, 0xce000000, (*Lifter).forgetVd}, // SHA-3, SHA-512, SM3, SM4
	{0xffe00000, 0xce800000, (*Lifter).forgetVd},
	{0xfffff800, 0xcec08000, (*Lifter).forgetVd},
}

// indexModes is indexed by the two bits that say when a tag store writes back.
var indexModes = [...]arm64asm.AddrMode{1: arm64asm.AddrPostIndex, 2: arm64asm.AddrOffset, 3: arm64asm.AddrPreIndex}

// granule is the bytes that share a tag.
const granule = 16

func (l *Lifter) ldraa() {
	offset := 8 * (l.signedField(22, 1)<<9 | int64(l.field(12, 9)))
	l.withWriteback(indexModes[2+l.field(11, 1)], offset, transfer{load: true, size: 8}.single)
}

func (l *Lifter) addg() {
	l.emit(l.addOrSub(30), 8, l.regOrSP(rd), l.regOrSP(rn), immediate(granule*int64(l.field(16, 6))))
}

func (l *Lifter) irg() { l.move(8, l.regOrSP(rd), register(l.regOrSP(rn))) }

func (l *Lifter) subp() {
	l.emit(ir.Sub, 8, l.reg(rd), l.regOrSP(rn), register(l.regOrSP(rm))).SetsFlags = l.bit(29)
}

// stg also lifts st2g, which tags two granules, and stzg and stz2g, which clear them too.
func (l *Lifter) stg() {
	l.withWriteback(indexModes[l.field(10, 2)], granule*l.signedField(12, 9), func(l *Lifter, offset int64) {
		cleared := int64(granule * l.field(22, 1) << l.field(23, 1))
		for i := int64(0); i < cleared; i += 8 {
			l.emit(ir.Store, 8, ir.Zero, l.regOrSP(rn), immediate(offset+i))
		}
	})
}

func (l *Lifter) stgp() {
	l.withWriteback(indexModes[l.field(23, 2)], granule*l.signedField(15, 7), transfer{size: 8}.pair)
}
