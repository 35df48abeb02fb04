package arm32_test

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/arm32"
)

// An exception is a known way to differ from a judge.
type exception struct {
	reason string
	covers test
}

type test func(*hearing) bool

// text matches LLVM's text, or else Capstone's. In the expression, ~ ends a mnemonic, with any condition and width.
func text(expression string) test {
	const suffix = `(?:eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?(?:\.\w+)?(?: |$)`
	re := regexp.MustCompile("^(?:" + strings.ReplaceAll(expression, "~", suffix) + ")")
	return func(h *hearing) bool { return re.MatchString(cmp.Or(h.llvm.text, h.capstone.text)) }
}

func encodings(isThumb bool, patterns []string) test {
	table := &arm32.Table[bool]{KeyShift: 20}
	for _, pattern := range patterns {
		table.Rows = append(table.Rows, arm32.Row[bool]{pattern, true})
	}
	return func(h *hearing) bool { return h.thumb == isThumb && table.Find(h.word) }
}

func thumbBits(patterns ...string) test { return encodings(true, patterns) }
func a32Bits(patterns ...string) test   { return encodings(false, patterns) }

func all(tests ...test) test {
	return func(h *hearing) bool { return !slices.ContainsFunc(tests, func(t test) bool { return !t(h) }) }
}

func either(tests ...test) test {
	return func(h *hearing) bool { return slices.ContainsFunc(tests, func(t test) bool { return t(h) }) }
}

func inThumb(h *hearing) bool { return h.thumb }
func inA32(h *hearing) bool   { return !h.thumb }
func inIT(h *hearing) bool    { return h.it != 0 }

func anySet(mask uint32) test { return func(h *hearing) bool { return h.word&mask != 0 } }

var registerName = regexp.MustCompile(`\b(?:r\d+|sp|lr|pc)\b`)

// movesItsBase reports whether an access writes its base register back, and also transfers it.
func movesItsBase(h *hearing) bool {
	text := h.llvm.text
	if before, list, ok := strings.Cut(text, "!, {"); ok {
		return strings.HasPrefix(text, "ldm") && slices.Contains(registerName.FindAllString(list, -1), registerName.FindString(before))
	}
	if strings.HasPrefix(text, "pop") {
		return strings.Contains(text, "sp")
	}
	before, mode, _ := strings.Cut(text, "[")
	return (strings.Contains(mode, "]!") || strings.Contains(mode, "],")) &&
		slices.Contains(registerName.FindAllString(before, -1), registerName.FindString(mode))
}

func loadsOneRegisterTwice(h *hearing) bool {
	return h.thumb && h.word>>12&15 == h.word>>8&15 && isDualLoad(h)
}

var isDualLoad = text(`(ldrd|ldrexd|ldaexd)~`)

func extractsPastBit31(h *hearing) bool {
	parts := strings.Split(h.llvm.text, ", #")
	if len(parts) != 3 || !strings.HasPrefix(parts[0][1:], "bfx") {
		return false
	}
	low, _ := strconv.Atoi(parts[1])
	width, _ := strconv.Atoi(parts[2])
	return low+width > 32
}

// rejections are the encodings that LLVM prints and we call undefined. Capstone derives from LLVM, and gives no
// second opinion on them: the reasons are the architecture manual's.
var rejections = []exception{
	{"needs privilege", text(`(setpan|hvc|smc|eret|dcps\d|rfe\w*|srs\w*)~|(ldm|stm).* \^$`)},
	{"needs privilege: a return from an exception", text(`(and|eor|sub|rsb|add|adc|sbc|rsc|orr|mov|bic|mvn|lsl|lsr|asr|ror|rrx)s~pc,`)},
	{"needs privilege: another mode's register", text(`mrs~\w+, (?i:spsr|\w+_(usr|fiq|irq|svc|abt|und|mon|hyp))|msr~(?i:spsr|\w+_(usr|fiq|irq|svc|abt|und|mon|hyp))`)},
	{"UNPREDICTABLE: bits that should be 0 are not", either(thumbBits(
		"1110 101x xxxx xxxx 1xxx xxxx xxxx xxxx", // data processing with a shifted register
		"1111 1010 0xxx xxxx 1111 xxxx 11xx xxxx", // sxtab and its kin
		"1111 0011 x1x0 xxxx 0xxx xxxx xx1x xxxx", // bit fields
		"1111 0111 x1x0 xxxx 0xxx xxxx xxxx xxxx",
	),
		all(inA32, anySet(0x00000f00), a32Bits("xxxx 000x x0xx xxxx xxxx xxxx 1xx1 xxxx"), text(`(ldrs?[bh]|strh)~`)),
		all(inA32, anySet(0x000f0000), text(`movs?~\w+, \w+$`)),
		all(inA32, anySet(0x0000f000), text(`smul[btw][bt]~`)),
		all(inA32, anySet(0x0000fe00), text(`cps(i[de])?~`)),
	)},
	{"UNPREDICTABLE: writeback to a register that is transferred", movesItsBase},
	{"UNPREDICTABLE: writeback to pc", text(`(ld|st|vld|vst|fld|fst).*(pc!|\[pc.*\][!,])`)},
	{"UNPREDICTABLE: pc as the base of this access", text(`(ldm|stm)\w*~pc,|(ldrex|strex|lda|stl|vld\d|vst\d).*\[pc`)},
	{"UNPREDICTABLE: pc as the base of a store", all(inThumb, text(`str.*\[pc`))},
	{"UNPREDICTABLE: pc as the index of an access", text(`(ldr|str|tb).*\[\w+\]?, -?pc`)},
	{"UNPREDICTABLE: pc in a transfer that is not of one word", text(`(ldr|str)(s?[bh]t?|d)~(\w+, )?pc,|mrrc~.*pc,`)},
	{"UNPREDICTABLE: pc as the result of a shift by a register", text(`(and|eor|sub|rsb|add|adc|sbc|rsc|orr|bic)~pc, .*(lsl|lsr|asr|ror) [^#]`)},
	{"UNPREDICTABLE: pc in an instruction that cannot use it", text(
		`(bfc|sel|[su]div|usada?8|smm\w+|smul[btw][bt]|[su]m(ul|la)ls?|umaal|st[rl]ex[bhd]?)~(\w+, )?pc,|(mls|vmov|vdup)~.*pc`)},
	{"UNPREDICTABLE: a list that runs past d31", text(`v(ld|st)\d~\{.*d(30|31)(\[\d?\])?, (d[01]\b|fpinst2|mvfr0)`)},
	{"UNPREDICTABLE: a store of pc", all(inThumb, text(`strt?~pc,`))},
	{"UNPREDICTABLE: a pair loaded into one register", loadsOneRegisterTwice},
	{"UNPREDICTABLE: a field past bit 31", extractsPastBit31},
	{"UNPREDICTABLE: blx pc", text(`blx~pc`)},
	{"UNPREDICTABLE: an else after it al", text(`it\w+ al @ unpredictable`)},
}

// leniencies are the encodings that both judges reject, and that we lift.
var leniencies = []exception{
	{"hlt in an IT block, which is unconditional", all(inIT, thumbBits("1011 1010 10xx xxxx 0000 0000 0000 0000"))},
	{"undefined for its size, alignment or operation, in a class of VFP or NEON instructions", either(
		thumbBits("111x 1111 xxxx xxxx xxxx xxxx xxxx xxxx", "1111 1001 xxx0 xxxx xxxx xxxx xxxx xxxx",
			"111x 11xx xxxx xxxx xxxx 10xx xxxx xxxx", "1111 11xx xxxx xxxx xxxx 110x xxxx xxxx"),
		a32Bits("1111 001x xxxx xxxx xxxx xxxx xxxx xxxx", "1111 0100 xxx0 xxxx xxxx xxxx xxxx xxxx",
			"xxxx 110x xxxx xxxx xxxx 10xx xxxx xxxx", "xxxx 1110 xxxx xxxx xxxx 10xx xxxx xxxx",
			"1111 11xx xxxx xxxx xxxx 110x xxxx xxxx"),
	)},
	{"an unallocated memory hint, which does nothing", thumbBits("1111 100x x011 xxxx 1111 xxxx xxxx xxxx")},
	{"mvn with bits set that should be 0, which armasm allows", all(anySet(0x000f0000), a32Bits("xxxx 00x1 111x xxxx xxxx xxxx xxxx xxxx"))},
	{"setend with bits set that should be 0, which armasm allows", all(anySet(0x0000fdff), a32Bits("1111 0001 0000 0001 xxxx xxxx xxxx xxxx"))},
	{"cps with a mode that it does not ask for, which is UNPREDICTABLE", all(anySet(31), either(
		thumbBits("1111 0011 1010 1111 1000 01x0 xxxx xxxx"), a32Bits("1111 0001 0000 1x00 0000 000x xx0x xxxx")))},
	{"crc32 of pc, which is UNPREDICTABLE", thumbBits("1111 1010 110x 1111 1111 xxxx 10xx xxxx", "1111 1010 110x xxxx 1111 xxxx 10xx 1111")},
}

// differences are the encodings that a judge reads otherwise than we do.
var differences = []exception{
	{"movs in an IT block, which is UNPREDICTABLE: LLVM rejects it, and Capstone ignores the block", all(inIT, text(`movs r\d, r\d$`))},
	{"udf in an IT block, which may be conditional: LLVM rejects it, and Capstone ignores the block", all(inIT, text(`(udf|trap)~`))},
}

// capstoneMistakes are the instructions whose written registers Capstone 4 lists wrongly, though its text is right.
var capstoneMistakes = []exception{
	{"svc writes lr only in the kernel's mode", text(`svc~`)},
	{"it omits the results of mrc, mrrc and ldrexd", text(`(mrr?c2?|ldrexd)~`)},
	{"it omits writeback", text(`(vld\d|vst\d|vpush|vpop)~|stmdb~\w+!|(ldr|str)(s?[bh]?t|b)~\w+, \[\w+\], `)},
	{"it takes stored registers for written", all(inThumb, text(`(push|str[bh]t)~`))},
}
