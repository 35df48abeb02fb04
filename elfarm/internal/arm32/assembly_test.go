package arm32_test

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// An assembly is a judge's text for one instruction, which is run without a look at its encoding.
// What the IR does not compute becomes unknown here too.
type assembly struct {
	*effect
	name, types string // vadd and f32
	args        []string
	pc          uint32
	thumb       bool
	// misread is set by text that makes no sense here.
	misread bool
}

func (a *assembly) parse(text string) {
	mnemonic, operands, _ := strings.Cut(text, " ")
	a.name, a.types, _ = strings.Cut(mnemonic, ".")
	a.args, a.misread = splitOperands(a.args[:0], operands), false
}

// splitOperands cuts at the commas that are outside brackets.
func splitOperands(args []string, text string) []string {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ',':
			if depth == 0 {
				args, start = append(args, strings.TrimSpace(text[start:i])), i+1
			}
		}
	}
	if start < len(text) {
		args = append(args, strings.TrimSpace(text[start:]))
	}
	return args
}

func (a *assembly) integer(text string) uint64 {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "#"), "-")
	n, err := strconv.ParseUint(digits, 0, 64)
	a.misread = a.misread || err != nil
	if negative {
		return -n
	}
	return n
}

func (a *assembly) number(text string) uint32 { return uint32(a.integer(text)) }

func (a *assembly) regNumber(text string) uint32 {
	switch text {
	case "sp":
		return sp
	case "lr":
		return lr
	case "pc":
		return pc
	}
	return a.number(strings.TrimPrefix(text, "r"))
}

func (a *assembly) reg(text string) value {
	if r := a.regNumber(text); r != pc {
		return known(a.initial(coreRegister, r))
	}
	return known(a.pc)
}

func (a *assembly) setReg(text string, v value) { a.set(coreRegister, a.regNumber(text), v) }

// operand evaluates "#1", "#1, #2" (a rotation), "r1", "r1, lsl #2", "r1, lsl r2" and "r1, rrx".
func (a *assembly) operand(args []string) value {
	switch {
	case args[0][0] == '#' && len(args) > 1:
		return a.shift(known(a.number(args[0])), "ror", args[1])
	case args[0][0] == '#':
		return known(a.number(args[0]))
	case len(args) > 1:
		kind, amount, _ := strings.Cut(args[1], " ")
		return a.shift(a.reg(args[0]), kind, amount)
	}
	return a.reg(args[0])
}

var shiftKinds = map[string]ir.Kind{"lsl": ir.Shl, "lsr": ir.Shr, "asr": ir.Sar}

func (a *assembly) shift(v value, kind, amount string) value {
	if kind == "rrx" {
		return unknown
	}
	n := a.operand([]string{amount}) & 255
	if kind == "ror" {
		return known(bits.RotateLeft32(uint32(v), -int(n)))
	}
	return a.compute(shiftKinds[kind], v, n, false)
}

func isShift(text string) bool { return text == "rrx" || len(text) > 4 && text[3] == ' ' }

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

var (
	maySetFlags = set("add sub rsb and orr eor bic orn adc sbc rsc mov mvn lsl lsr asr ror rrx mul mla smull umull smlal umlal")
	writesTwo   = set(`smull umull smlal umlal umaal smlalbb smlalbt smlaltb smlaltt smlald smlaldx smlsld smlsldx`)
	writesNone  = set(`nop yield wfe wfi sev sevl hint esb csdb tsb dbg dmb dsb dfb isb sb ssbb pssbb clrex pld pldw pli
		setend cps cpsid cpsie mcr mcr2 mcrr mcrr2 cdp cdp2 vcmp vcmpe vmsr`)
	binaryKinds = map[string]ir.Kind{
		"add": ir.Add, "addw": ir.Add, "cmn": ir.Add, "sub": ir.Sub, "subw": ir.Sub, "cmp": ir.Sub, "rsb": ir.Sub,
		"and": ir.And, "tst": ir.And, "bic": ir.And, "orr": ir.Or, "orn": ir.Or, "eor": ir.Xor, "teq": ir.Xor, "mul": ir.Mul,
	}
)

func (a *assembly) run() {
	name, flags := strings.CutSuffix(a.name, "s")
	if flags = flags && maySetFlags[name]; flags {
		a.name = name
	}
	switch {
	case writesNone[a.name] || strings.HasPrefix(a.name, "it"):
	case a.branch() || a.data(flags) || a.bitField() || a.memory() || a.vector():
	case a.name == "msr":
		if _, fields, _ := strings.Cut(a.args[0], "_"); strings.ContainsAny(fields, "fn") { // CPSR_f, APSR_nzcvq
			a.setFlags(unknown)
		}
	case a.name == "mrc" || a.name == "mrc2":
		a.forget(a.args[2])
	case a.name == "mrrc" || a.name == "mrrc2":
		a.forget(a.args[2])
		a.forget(a.args[3])
	case len(a.args) == 0:
		a.misread = true
	default:
		a.forget(a.args[0])
		if writesTwo[a.name] {
			a.forget(a.args[1])
		}
		if flags {
			a.setFlags(unknown)
		}
	}
}

func (a *assembly) forget(reg string) {
	if strings.EqualFold(reg, "apsr_nzcv") {
		a.setFlags(unknown)
	} else {
		a.result(reg, unknown)
	}
}

// thumbBit returns what an address in the current instruction set has in bit 0.
func (a *assembly) thumbBit() value {
	if a.thumb {
		return 1
	}
	return 0
}

func (a *assembly) goTo(kind ir.Kind, target value) { a.set(control, uint32(kind), target) }

func jumpOrReturn(returns bool) ir.Kind {
	if returns {
		return ir.Return
	}
	return ir.JumpReg
}

func (a *assembly) branch() bool {
	label := func(i int) value { return known(a.pc+a.number(a.args[i])) | a.thumbBit() }
	switch a.name {
	case "b":
		a.goTo(ir.Jump, label(0))
	case "bl":
		a.goTo(ir.Call, label(0))
	case "blx":
		if a.args[0][0] == '#' {
			a.goTo(ir.Call, known(a.pc&^3+a.number(a.args[0]))|(1-a.thumbBit()))
		} else {
			a.goTo(ir.CallReg, a.reg(a.args[0]))
		}
	case "bx", "bxj":
		if a.args[0] == "pc" {
			a.goTo(ir.Jump, known(a.pc&^3))
		} else {
			a.goTo(jumpOrReturn(a.args[0] == "lr"), a.reg(a.args[0]))
		}
	case "cbz":
		a.goTo(ir.JumpZero, label(1)<<32|a.reg(a.args[0]))
	case "cbnz":
		a.goTo(ir.JumpNonzero, label(1)<<32|a.reg(a.args[0]))
	case "tbb", "tbh":
		parts := splitOperands(nil, strings.Trim(a.args[0], "[]"))
		entry := a.load(known(uint32(a.reg(parts[0])+a.operand(parts[1:]))), accessSize(a.name[2:]), false)
		a.goTo(ir.JumpReg, known(a.pc+2*uint32(entry))|1)
	case "svc":
		a.goTo(ir.Syscall, 0)
	case "udf", "bkpt", "hlt", "trap", "__brkdiv0":
		a.goTo(ir.Trap, 0)
	default:
		return false
	}
	return true
}

// result writes the outcome of arithmetic.
func (a *assembly) result(reg string, v value) {
	if reg != "pc" {
		a.setReg(reg, v)
		return
	}
	a.goTo(jumpOrReturn(a.name == "mov" && len(a.args) == 2 && a.args[1] == "lr"), v|a.thumbBit())
}

func (a *assembly) data(flags bool) bool {
	var v value
	switch args := a.args; a.name {
	case "cmp", "cmn", "tst", "teq":
		a.compute(binaryKinds[a.name], a.reg(args[0]), a.operand(args[1:]), true)
		return true
	case "adr":
		v = known(a.pc&^3 + a.number(args[1]))
	case "mov", "movw":
		v = a.operand(args[1:])
	case "mvn":
		v = a.compute(ir.Xor, a.operand(args[1:]), 0xffffffff, false)
	case "movt":
		v = a.reg(args[0])&0xffff | a.operand(args[1:])<<16
	case "lsl", "lsr", "asr", "ror":
		v = a.shift(a.reg(args[len(args)-2]), a.name, args[len(args)-1])
	case "mla":
		v = known(uint32(a.reg(args[3]) + a.reg(args[1])*a.reg(args[2])))
	case "mls":
		v = known(uint32(a.reg(args[3]) - a.reg(args[1])*a.reg(args[2])))
	default:
		return a.binary(flags)
	}
	a.result(a.args[0], v)
	if flags {
		a.setFlags(v)
	}
	return true
}

func (a *assembly) binary(flags bool) bool {
	kind, ok := binaryKinds[a.name]
	if !ok {
		return false
	}
	sources := a.args[1:]
	if len(sources) == 1 || isShift(sources[1]) {
		sources = a.args
	}
	x, y := a.reg(sources[0]), a.operand(sources[1:])
	relative := sources[0] == "pc" && sources[1][0] == '#'
	if relative {
		x &^= 3
	}
	switch a.name {
	case "rsb":
		x, y = y, x
	case "bic", "orn":
		y = a.compute(ir.Xor, y, 0xffffffff, false)
	}
	v := a.compute(kind, x, y, flags)
	if relative && a.args[0] == "pc" && (a.name == "add" || a.name == "sub") {
		a.goTo(ir.Jump, v)
	} else {
		a.result(a.args[0], v)
	}
	return true
}

func (a *assembly) bitField() bool {
	args := a.args
	field := func() (low, width uint32) { return a.number(args[len(args)-2]), a.number(args[len(args)-1]) }
	switch a.name {
	case "sxtb", "sxth", "uxtb", "uxth":
		a.setReg(args[0], extend(a.operand(args[1:]), accessSize(a.name[3:]), a.name[0] == 's'))
	case "sxtab", "sxtah", "uxtab", "uxtah":
		v := extend(a.operand(args[2:]), accessSize(a.name[4:]), a.name[0] == 's')
		a.setReg(args[0], a.compute(ir.Add, a.reg(args[1]), v, false))
	case "ubfx", "sbfx":
		low, width := field()
		v := a.reg(args[1]) >> low % (1 << width)
		if a.name == "sbfx" && v>>(width-1) != 0 {
			v -= 1 << width
		}
		a.setReg(args[0], known(uint32(v)))
	case "bfi", "bfc":
		low, width := field()
		mask := value(1)<<(low+width) - 1<<low
		v := a.reg(args[0]) &^ mask
		if a.name == "bfi" {
			v |= a.reg(args[1]) << low & mask
		}
		a.setReg(args[0], v)
	default:
		return false
	}
	return true
}
