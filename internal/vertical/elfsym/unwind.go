package elfsym

import (
	"debug/elf"
	"encoding/binary"
	"math/bits"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
)

// maxDepth ends a walk that faulty information leads in a circle.
const maxDepth = 4096

// A processor relates DWARF's numbers of registers to perf's.
type processor struct {
	// perfNumbers is indexed by DWARF's.
	perfNumbers []int
	sp, pc      uint64
}

var processors = map[elf.Machine]processor{
	elf.EM_X86_64: {[]int{0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8}, 7, 16},
	elf.EM_AARCH64: {[]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
		29, 30, 31, 32}, 31, 32},
}

var machines = map[string]elf.Machine{"x86_64": elf.EM_X86_64, "aarch64": elf.EM_AARCH64, "arm64": elf.EM_AARCH64}

// A thread is the state of one in a frame.
type thread struct {
	values [maxRegisters]uint64
	// known has a bit for each of values.
	known uint64
	// stack is the memory from stackAt on.
	stack   []byte
	stackAt uint64
}

func (t *thread) get(register uint64) (uint64, bool) {
	if t.known>>register&1 == 0 {
		return 0, false
	}
	return t.values[register], true
}

func (t *thread) set(register, value uint64, known bool) {
	if t.values[register], t.known = value, t.known&^(1<<register); known {
		t.known |= 1 << register
	}
}

func (t *thread) load(address uint64) (uint64, bool) {
	offset := address - t.stackAt
	if size := uint64(len(t.stack)); offset >= size || size-offset < 8 {
		return 0, false
	}
	return binary.LittleEndian.Uint64(t.stack[offset:]), true
}

// Unwind returns the user-mode call chain in a copy of a stack: the sampled address, and then return addresses. locate
// gives the file at an address in memory, or nil, and the virtual address within it.
//
// The chain ends early where the copy does, or in code without call frame information. It has only the sampled address
// unless the process is an x86-64 or ARM64 one, by arch as in [perfdata.Info].
func Unwind(arch string, saved *perfdata.StackCopy, locate func(address uint64) (*File, uint64)) []uint64 {
	machine := machines[arch]
	p, supported := processors[machine]
	if !supported || saved.Is32Bit {
		if pc, known := saved.ProgramCounter(arch); known {
			return []uint64{pc}
		}
		return nil
	}
	t := thread{stack: saved.Stack}
	for register, number := range p.perfNumbers {
		value, known := saved.Register(number)
		t.set(uint64(register), value, known)
	}
	t.stackAt = t.values[p.sp]
	addressMask := ^uint64(0)
	if machine == elf.EM_AARCH64 {
		// A return address may be signed in the bits that addresses don't use. Stacks lie high enough to show which.
		const smallestSpace, tagShift = 39, 56
		addressMask = 1<<max(smallestSpace, bits.Len64(t.stackAt&(1<<tagShift-1))) - 1
	}

	var chain []uint64
	// A call may be its function's last instruction, so a return address is looked up one byte back.
	back := uint64(0)
	for pc, known := t.get(p.pc); known && pc != 0 && len(chain) < maxDepth; pc, known = t.get(p.pc) {
		pc &= addressMask
		chain = append(chain, pc)
		file, address := locate(pc - back)
		if file == nil || file.machine != machine {
			break
		}
		r, sp := file.frames.at(address), t.values[p.sp]
		if r == nil || !t.leave(r, p) || t.values[p.sp] == sp && t.values[p.pc]&addressMask == pc {
			break
		}
		if back = 1; r.common.signal {
			back = 0
		}
	}
	return chain
}

// leave makes the state the caller's.
func (t *thread) leave(r *row, p processor) bool {
	cfa, known := t.apply(r.cfa, 0)
	if !known {
		return false
	}
	callee := *t
	t.set(p.sp, cfa, true)
	for _, rule := range r.rules {
		// After an epilogue has popped a register, its rule still names the slot, which is now below the copy.
		if rule.kind == atOffset && cfa+rule.offset < callee.values[p.sp] && rule.of != r.common.returnRegister {
			if _, copied := t.load(cfa + rule.offset); !copied {
				continue
			}
		}
		value, known := callee.apply(rule.rule, cfa)
		t.set(rule.of, value, known)
	}
	pc, known := t.get(r.common.returnRegister)
	t.set(p.pc, pc, known)
	return true
}

func (t *thread) apply(r rule, cfa uint64) (uint64, bool) {
	switch r.kind {
	case atOffset:
		return t.load(cfa + r.offset)
	case isOffset:
		return cfa + r.offset, true
	case isRegister:
		value, known := t.get(r.register)
		return value + r.offset, known
	case isExpression:
		return t.evaluate(r.expression, cfa)
	case atExpression:
		if address, known := t.evaluate(r.expression, cfa); known {
			return t.load(address)
		}
	}
	return 0, false
}
