package a64

import (
	"encoding/binary"
	"slices"

	"golang.org/x/arch/arm64/arm64asm"
)

// Masks of register fields.
const (
	maskD   = 0x1f << rd
	maskN   = 0x1f << rn
	maskM   = 0x1f << rm
	maskDN  = maskD | maskN
	maskDNM = maskDN | maskM
)

// A class is a group of encodings, with the bits that do not change which instruction a word is, nor whether it is
// defined. None of those is in the mask of this class or of one before it.
type class struct{ mask, value, free uint32 }

// The first class that matches counts.
var classes = []class{
	{0x1f000000, 0x10000000, 0x60ffffff},       // adr, adrp
	{0x1f800000, 0x11000000, 0x007fffff},       // add and subtract an immediate
	{0x1f800000, 0x12000000, 0x003fffff},       // logic with an immediate, whose rule rejects the reserved ones
	{0x1f800000, 0x12800000, 0x001fffff},       // move wide
	{0x1f000000, 0x13000000, 0x7c00 | maskDNM}, // bit fields, extr
	{0x1f800000, 0x11800000, 0x003f3fff},       // addg, subg

	{0x7c000000, 0x14000000, 0x03ffffff}, // b, bl
	{0x7c000000, 0x34000000, 0x00ffffff}, // cbz, tbz
	{0xff000000, 0x54000000, 0x00ffffef}, // b.cond
	{0xff000000, 0xd4000000, 0x001fffe0}, // svc, brk
	{0xffd00000, 0xd5100000, maskD},      // msr, mrs

	{0x3b000000, 0x18000000, 0x00ffffff},       // load a literal
	{0x3a000000, 0x28000000, 0x003fffff},       // load and store a pair
	{0x3b000000, 0x39000000, 0x003fffff},       // load and store at an unsigned offset
	{0x3b200000, 0x38000000, 0x001ff3ff},       // at a signed offset
	{0x3b200000, 0x38200000, maskDNM},          // at a register offset, and atomics
	{0x3f000000, 0x19000000, 0x001ff3ff},       // ldapur, stlur, tags
	{0x3f000000, 0x08000000, 0x001e03fe},       // exclusives; casp needs even registers
	{0xbe800000, 0x0c800000, maskDNM},          // structures, with writeback
	{0xbe800000, 0x0c000000, maskDN},           // and without
	{0x1f200000, 0x0b200000, 0xe000 | maskDNM}, // add and subtract an extended register
	{0x1e000000, 0x0a000000, 0x7c00 | maskDNM}, // logic, add and subtract with a shifted register
	{0x1f000000, 0x1b000000, 0x7c00 | maskDNM}, // multiply and add

	{0x1fe00000, 0x1a800000, 0xf000 | maskDNM}, // select
	{0x1fe00000, 0x1a400000, 0x001ff3ef},       // ccmp
	{0x5fe00000, 0x1ac00000, maskDNM},          // two sources
	{0x1fe0fc00, 0x1a000000, maskDNM},          // adc, sbc
	{0x7fff0000, 0x5ac00000, maskDN},           // one source

	{0x5f20fc00, 0x1e202000, maskN | maskM},    // fcmp
	{0x5f200c00, 0x1e200400, 0x001ff3ef},       // fccmp
	{0x5f200800, 0x1e200800, maskDNM},          // floating point with two sources, fcsel
	{0x5f000000, 0x1f000000, 0x7c00 | maskDNM}, // and with three
	{0x5f201c00, 0x1e201000, 0x001fe01f},       // fmov of an immediate
	{0x9ff80400, 0x0f000400, 0x000703ff},       // movi
	{0x8f200400, 0x0e200400, maskDNM},          // SIMD with two sources
	{0x0e000000, 0x0e000000, maskDN},           // other SIMD and floating point

	{0xffff0000, 0x00000000, 0x0000ffff}, // udf
	{},
}

// firstClass has, for the top 11 bits of a word, the first class that may match. It nearly always does.
var firstClass = func() (first [1 << 11]uint8) {
	for top := range first {
		first[top] = uint8(slices.IndexFunc(classes, func(c class) bool { return (uint32(top)^c.value>>21)&(c.mask>>21) == 0 }))
	}
	return first
}()

func shapeOf(word uint32) uint32 {
	i := firstClass[word>>21]
	for word&classes[i].mask != classes[i].value {
		i++
	}
	return word &^ classes[i].free
}

// decode finds the rule for a shape. As all its registers are number 0, arm64asm names no alias that needs the zero
// register or the stack pointer, such as cmp; the rules take those in their stride.
func decode(shape uint32) rule {
	for _, e := range extensions {
		if shape&e.mask == e.value {
			return e.lift
		}
	}
	var code [4]byte
	binary.LittleEndian.PutUint32(code[:], shape)
	inst, err := arm64asm.Decode(code[:])
	if err != nil {
		return (*Lifter).undefined
	}
	var lift rule
	switch group := field(shape, 25, 4); {
	case group == 0b0010:
		lift = sveRule(inst)
	case group&0b1110 == 0b1000:
		lift = immediateRules[inst.Op]
	case group&0b1110 == 0b1010:
		lift = controlRule(inst)
	case group&0b0101 == 0b0100:
		lift = memoryRule(inst)
	case group&0b0111 == 0b0101:
		lift = registerRules[inst.Op]
	case group&0b0111 == 0b0111:
		lift = simdRule(inst)
	}
	if lift == nil {
		return (*Lifter).undefined
	}
	return lift
}

// registerOperand tells of an operand that is a whole register how many bytes it has, and whether it is a general one.
// Any other operand has size 0.
func registerOperand(arg arm64asm.Arg) (size uint8, general bool) {
	switch r := arg.(type) {
	case arm64asm.RegSP:
		return registerOperand(arm64asm.Reg(r))
	case arm64asm.Reg:
		// arm64asm numbers them in banks of 32: W, X, B, H, S, D and Q.
		if r <= arm64asm.Q31 {
			return [...]uint8{4, 8, 1, 2, 4, 8, 16}[r/32], r <= arm64asm.XZR
		}
	}
	return 0, false
}
