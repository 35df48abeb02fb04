package interp

import (
	"math/bits"

	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// invoke calls a computed target, with the return address in LR. It returns where control goes on, or nothing.
func (r *run) invoke(s *state, target value) value {
	var one [1]value
	atoms := r.atomsOf(target, &one)
	// What JNI's table may also have been is JNI's table.
	sure := len(atoms) > 0 && (target&open == 0 || r.kindsOf(target) == 1<<kindFunction)
	if len(atoms) == 1 && sure {
		return r.invokeAtom(s, atoms[0])
	}
	link, resume := s.regs[ir.LR], nothing
	before, each := r.newState(), r.newState()
	before.copyFrom(s)
	if !sure {
		resume = r.invokeUnknown(s)
	}
	r.inlined += maxInlined
	for _, a := range atoms {
		r.steps -= 1 + len(s.cells)/itemsPerStep
		each.copyFrom(before)
		switch {
		case r.invokeAtom(each, a) == nothing:
		case resume == nothing:
			s.copyFrom(each)
			resume = link
		default:
			s.merge(each, code.Everything, r.joining, &r.spareCells)
		}
	}
	r.inlined -= maxInlined
	r.states = append(r.states, before, each)
	return resume
}

func (r *run) invokeAtom(s *state, a value) value {
	link := s.regs[ir.LR]
	var returns bool
	switch {
	case r.table.forced >= 0 && a.kind() != kindImage:
		return nothing
	case a.is(kindImage) && r.isCode(a):
		l, address := r.place(a)
		return r.invokeBlock(s, position{l, l.code.At(address)})
	case a.is(kindImported):
		returns = r.callImport(s, Name(a.index()))
	case a.is(kindFunction) && r.jniFunction(a) != nil && r.mayBeEnv(s.regs[0]):
		returns = r.callJNI(s, r.jniFunction(a))
	default:
		if a.is(kindInput) {
			r.needTarget(a.index())
		}
		return r.invokeUnknown(s)
	}
	if !returns {
		return nothing
	}
	return link
}

// mayBeEnv reports whether v could be the first argument of a JNI function. If not, the table that the call goes through
// only shares a word of memory with JNI's.
func (p *Program) mayBeEnv(v value) bool {
	return p.holds(v, 1<<kindEnv|1<<kindInput|1<<kindUnknown|1<<kindNothing|1<<kindInteger) || v&open != 0
}

func (r *run) invokeUnknown(s *state) value {
	link := s.regs[ir.LR]
	r.note(r.here(Unresolved))
	r.passStack(s)
	r.clobber(s)
	return link
}

// maxInlined bounds how deep straight functions are run in place.
const maxInlined = 5

// invokeBlock calls the function at a block.
func (r *run) invokeBlock(s *state, to position) value {
	if c := to.library.code; c.Straight(to.block) && (r.inlined == 0 || r.inlined < maxInlined && c.Leaf(to.block)) {
		return r.inline(s, to)
	}
	to.block.Entry = true
	link := s.regs[ir.LR]
	if r.table.forced >= 0 || !r.callFunction(s, to.library.function(to.block)) {
		return nothing
	}
	return link
}

// passStack notes that a called function may change the stack, through its arguments or pointers that it got before.
func (r *run) passStack(s *state) {
	for _, v := range s.regs[:r.argumentRegisters()] {
		r.escape(s, v)
	}
	if s.escaped != notEscaped {
		s.soften(s.escaped)
	}
}

func (r *run) argumentRegisters() int { return bits.Len64(uint64(r.library.code.Arguments())) }

// clobber forgets what a call does not preserve.
func (r *run) clobber(s *state) {
	for rest := uint32(r.library.code.Scratch()); rest != 0; rest &= rest - 1 {
		s.regs[bits.TrailingZeros32(rest)] = unknown
	}
	s.flags, s.compared, s.cases = anyFlags, -1, 0
	if n := len(s.cells); n > 0 && s.cells[n-1].at >= vectors {
		// d8 to d15 are preserved.
		size := 2 * int32(r.word)
		s.forget(vectors+16*size, notEscaped)
		s.forget(vectors, vectors+8*size)
	}
}

// argument returns a word-sized argument of the call that is being made.
func (r *run) argument(s *state, n int) value {
	registers := min(r.argumentRegisters(), 8)
	if n < registers {
		return s.regs[n]
	}
	return r.load(s, r.plus(s.regs[ir.SP], int64(n-registers)*int64(r.word)), r.word, false)
}

// callFunction applies the summary of a function to s, and reports whether it can return.
func (r *run) callFunction(s *state, f *function) bool {
	c := r.specialise(s, f)
	r.callees = append(r.callees, c)

	r.stamp++
	r.steps -= len(c.effects) + len(c.accesses)
	var buffer [16]effect
	stores := buffer[:0]
	for _, e := range c.effects {
		if address := r.substitute(s, e.address); address != unknown {
			stores = append(stores, effect{address, r.substitute(s, e.v), e.sure})
		}
	}
	result := r.rename(r.substitute(s, c.result), f)
	roams := false
	for _, a := range c.accesses {
		address := r.evaluate(s, a.input)
		if a.write && address.is(kindLocal) {
			r.overwrite(s, address)
		}
		if a.roams {
			address = r.compute(ir.Add, address, unknown, r.word)
			roams = roams || r.holds(address, 1<<kindLocal)
		}
		r.touch(address, a.read, a.write)
	}
	if roams {
		s.soften(wholeStack)
	}
	r.passStack(s)
	for _, e := range stores {
		r.applyEffect(s, e)
	}
	r.clobber(s)
	s.regs[0] = result
	r.context.jni = r.context.jni || r.isJNI(result)
	return c.result != nothing
}

// evaluate returns the value that a callee's input has at the call. It remembers results until the stamp changes.
func (r *run) evaluate(s *state, index int32) value {
	if index < stackInput {
		return s.regs[index]
	}
	if index == stackInput {
		return s.regs[ir.SP]
	}
	for int(index) >= len(r.inputSeen) {
		r.inputSeen, r.inputValue = append(r.inputSeen, 0), append(r.inputValue, unknown)
	}
	if r.inputSeen[index] != r.stamp {
		in := r.inputs.items[index]
		v := r.evaluate(s, in.parent)
		if v != unknown {
			table := r.table
			r.table.index = tableIndex{}
			v = r.load(s, r.plus(v, int64(in.offset)), r.word, false)
			r.table = table
		}
		r.inputSeen[index], r.inputValue[index] = r.stamp, v
	}
	return r.inputValue[index]
}

// substitute turns a value of the callee's into one of the caller's.
func (r *run) substitute(s *state, v value) value {
	if !r.holds(v, 1<<kindInput) {
		return v
	}
	result := r.each(v, func(a value) value {
		if a.kind() != kindInput {
			return a
		}
		given := r.plus(r.evaluate(s, int32(a.index())), a.offset())
		if a&vague != 0 {
			given = r.compute(ir.Add, given, unknown, r.word)
		}
		return given
	})
	if v&open != 0 {
		return r.join(result, unknown)
	}
	return result
}
