package arm32_test

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// accessSize reads what follows ldr or str in a mnemonic.
func accessSize(suffix string) uint32 {
	switch {
	case strings.Contains(suffix, "b"):
		return 1
	case strings.Contains(suffix, "h"):
		return 2
	}
	return 4
}

// address evaluates the addressing mode among the operands, with its writeback. It returns the operands before it.
// A NEON access of size bytes has no offset, and moves its base past them.
func (a *assembly) address(size uint32) (before []string, baseName string, address value) {
	i := slices.IndexFunc(a.args, func(arg string) bool { return arg[0] == '[' })
	inside, writeback := strings.CutSuffix(a.args[i], "!")
	parts := splitOperands(nil, inside[1:len(inside)-1])
	baseName, _, _ = strings.Cut(parts[0], ":")
	base := a.reg(baseName)
	plus := func(offset []string) value {
		if baseName == "pc" && offset[0][0] == '#' {
			base &^= 3
		}
		kind := ir.Add
		if offset[0][0] == '-' {
			kind, offset[0] = ir.Sub, offset[0][1:]
		}
		return a.compute(kind, base, a.operand(offset), false)
	}
	switch after := a.args[i+1:]; {
	case len(after) > 0 && after[0][0] != '{':
		a.setReg(baseName, plus(after))
		return a.args[:i], baseName, base
	case len(parts) == 1:
		parts = append(parts, "#0")
	}
	address = plus(parts[1:])
	if writeback {
		a.setReg(baseName, a.compute(ir.Add, address, known(size), false))
	}
	return a.args[:i], baseName, address
}

func (a *assembly) memory() bool {
	switch prefix := a.name[:min(3, len(a.name))]; {
	case a.name == "push":
		a.multiple(false, "db", "sp!", a.args[0])
	case a.name == "pop":
		a.multiple(true, "ia", "sp!", a.args[0])
	case prefix == "ldm" || prefix == "stm":
		a.multiple(prefix == "ldm", a.name[3:], a.args[0], a.args[1])
	case prefix == "ldr" || prefix == "lda":
		regs, base, address := a.address(0)
		for i, reg := range regs {
			a.loadInto(reg, base, a.compute(ir.Add, address, value(4*i), false), a.name[3:])
		}
	case prefix == "str" || prefix == "stl":
		regs, _, address := a.address(0)
		if strings.Contains(a.name, "ex") {
			a.forget(regs[0])
			regs = regs[1:]
		}
		for i, reg := range regs {
			a.write(storedByte, uint32(a.compute(ir.Add, address, value(4*i), false)), accessSize(a.name[3:]), a.reg(reg))
		}
	case prefix == "swp":
		regs, base, address := a.address(0)
		a.loadInto(regs[0], base, address, a.name[3:])
		a.write(storedByte, uint32(address), accessSize(a.name[3:]), a.reg(regs[1]))
	case prefix == "ldc":
		_, _, address := a.address(0)
		a.load(address, 4, false)
	case prefix == "stc":
		_, _, address := a.address(0)
		a.write(storedByte, uint32(address), 4, unknown)
	default:
		return false
	}
	return true
}

func (a *assembly) loadInto(reg, base string, address value, suffix string) {
	v := a.load(address, accessSize(suffix), strings.HasPrefix(suffix, "s"))
	if reg == "pc" {
		a.goTo(jumpOrReturn(base == "sp"), v)
	} else {
		a.setReg(reg, v)
	}
}

func listItems(list string) []string { return splitOperands(nil, list[1:len(list)-1]) }

// walk returns the lowest address of a load or store multiple of size bytes, and does its writeback.
func (a *assembly) walk(mode, baseArg string, size uint32) uint32 {
	name, writeback := strings.CutSuffix(baseArg, "!")
	base := uint32(a.reg(name))
	lowest, end := base, base+size
	if strings.HasPrefix(mode, "d") {
		lowest, end = base-size, base-size
	}
	if mode == "ib" || mode == "da" {
		lowest += 4
	}
	if writeback {
		a.setReg(name, known(end))
	}
	return lowest
}

func (a *assembly) multiple(load bool, mode, base, list string) {
	regs := listItems(list)
	address := a.walk(mode, base, 4*uint32(len(regs)))
	for _, reg := range regs {
		if load {
			a.loadInto(reg, strings.TrimSuffix(base, "!"), known(address), "")
		} else {
			a.write(storedByte, address, 4, a.reg(reg))
		}
		address += 4
	}
}

func isVector(arg string) bool {
	return len(arg) > 1 && strings.ContainsRune("sdq", rune(arg[0])) && '0' <= arg[1] && arg[1] <= '9'
}

// elementSize returns the bytes in an element of the instruction's type.
func (a *assembly) elementSize() uint32 { return a.number(strings.TrimLeft(a.types, "fisu")) / 8 }

// span returns the bytes of "s1", "d1", "q1", "d1[2]" or "d1[]".
func (a *assembly) span(arg string) (offset, size uint32) {
	if !isVector(arg) {
		a.misread = true
		return 0, 0
	}
	reg, lane, _ := strings.Cut(strings.TrimSuffix(arg, "]"), "[")
	size = 4 << strings.IndexByte("sdq", reg[0])
	offset = size * a.number(reg[1:])
	if lane != "" {
		return offset + a.elementSize()*a.number(lane), a.elementSize()
	}
	return offset, size
}

func (a *assembly) forgetVector(arg string) {
	offset, size := a.span(arg)
	a.write(vectorByte, offset, size, unknown)
}

// repeat fills a register with the low bytes of a pattern.
func (a *assembly) repeat(arg string, pattern uint64, period uint32) {
	offset, size := a.span(arg)
	for i := range size {
		a.set(vectorByte, offset+i, value(pattern>>(8*(i%period))&255))
	}
}

func (a *assembly) transferVector(load bool, offset, address, size uint32) {
	if load {
		a.copy(vectorByte, offset, loadedByte, address, size)
	} else {
		a.copy(storedByte, address, vectorByte, offset, size)
	}
}

func (a *assembly) vector() bool {
	switch args := a.args; a.name {
	case "vldr", "vstr":
		a.floatTransfer()
	case "vpush":
		a.floatMultiple(false, "db", "sp!", args[0])
	case "vpop":
		a.floatMultiple(true, "ia", "sp!", args[0])
	case "vldmia", "vldmdb", "vstmia", "vstmdb", "fldmiax", "fldmdbx", "fstmiax", "fstmdbx":
		a.floatMultiple(a.name[1] == 'l', a.name[4:], args[0], args[1])
	case "vld1", "vld2", "vld3", "vld4", "vst1", "vst2", "vst3", "vst4":
		a.elements()
	case "vmov", "vmvn", "vorr":
		a.vectorMove()
	case "vswp", "vtrn", "vuzp", "vzip":
		a.forgetVector(args[0])
		a.forgetVector(args[1])
	default:
		switch {
		case len(args) == 0 || !isVector(args[0]):
			return false
		case a.name == "vdup" && !isVector(args[1]):
			a.repeat(args[0], uint64(a.reg(args[1])), a.elementSize())
		default:
			a.forgetVector(args[0])
		}
	}
	return true
}

func (a *assembly) floatTransfer() {
	regs, _, address := a.address(0)
	offset, size := a.span(regs[0])
	if a.types == "16" {
		size = 2
		if a.name == "vldr" {
			a.write(vectorByte, offset, 4, 0)
		}
	}
	a.transferVector(a.name == "vldr", offset, uint32(address), size)
}

func (a *assembly) floatMultiple(load bool, mode, base, list string) {
	regs := listItems(list)
	offset, size := a.span(regs[0])
	size *= uint32(len(regs))
	mode, padded := strings.CutSuffix(mode, "x")
	step := size
	if padded {
		step += 4
	}
	a.transferVector(load, offset, a.walk(mode, base, step), size)
}

// elements runs vld1 to vld4, and vst1 to vst4.
func (a *assembly) elements() {
	regs, load, members := listItems(a.args[0]), a.name[1] == 'l', a.number(a.name[3:])
	_, each := a.span(regs[0])
	total, toAllLanes := each*uint32(len(regs)), strings.HasSuffix(regs[0], "[]")
	if toAllLanes {
		each, total = a.elementSize(), a.elementSize()*members
	}
	_, _, start := a.address(total)
	for i, reg := range regs {
		offset, _ := a.span(reg)
		address := uint32(start) + uint32(i)*each%total
		switch {
		case toAllLanes:
			a.repeat(reg, uint64(a.load(known(address), each, false)), each)
		case each < 8 || members == 1:
			a.transferVector(load, offset, address, each)
		case load:
			a.transferVector(true, offset, address, each)
			a.forgetVector(reg)
		default:
			a.write(storedByte, address, each, unknown)
		}
	}
}

func (a *assembly) vectorMove() {
	first, last := a.args[0], a.args[len(a.args)-1]
	switch {
	case last[0] == '#':
		a.vectorConstant(first, last)
	case !isVector(first) || !isVector(last):
		a.coreMove()
	case a.name == "vmov" || a.name == "vorr" && a.args[1] == last:
		to, size := a.span(first)
		from, _ := a.span(last)
		a.copy(vectorByte, to, vectorByte, from, size)
	default:
		a.forgetVector(first)
	}
}

func (a *assembly) vectorConstant(reg, constant string) {
	switch {
	case a.name == "vorr" || a.types == "f64" || reg[0] == 's':
		a.forgetVector(reg)
	case a.types == "f32":
		f, err := strconv.ParseFloat(constant[1:], 32)
		a.misread = a.misread || err != nil
		a.repeat(reg, uint64(math.Float32bits(float32(f))), 4)
	case a.name == "vmvn":
		a.repeat(reg, ^a.integer(constant), a.elementSize())
	default:
		a.repeat(reg, a.integer(constant), a.elementSize())
	}
}

// coreMove runs a vmov between one or two core registers and the SIMD registers.
func (a *assembly) coreMove() {
	offset, size := a.span(a.args[slices.IndexFunc(a.args, isVector)])
	size = min(size, 4)
	if a.types == "f16" {
		size = 2
	}
	for _, reg := range a.args {
		switch {
		case isVector(reg):
			continue
		case !isVector(a.args[0]):
			a.setReg(reg, extend(a.read(vectorByte, offset, size), size, strings.HasPrefix(a.types, "s")))
		case a.types == "f16":
			a.write(vectorByte, offset, 4, a.reg(reg)&0xffff)
		default:
			a.write(vectorByte, offset, size, a.reg(reg))
		}
		offset += 4
	}
}
