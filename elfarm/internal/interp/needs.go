package interp

import (
	"cmp"
	"math"
	"slices"
)

// need notes that the running function's callers should bind an input.
func (r *run) need(index int, why reason) {
	r.steps -= len(r.needs) / itemsPerStep
	for i := range r.needs {
		if n := &r.needs[i]; n.input == int32(index) {
			n.why |= why
			return
		}
	}
	// A call through an input that is left out stays unresolved.
	const maxNeeds, maxEnvs, maxNames = 12, 32, 2048
	if n := len(r.needs); n < maxNeeds || why&toFindEnv != 0 && n < maxEnvs || why&toName != 0 && n < maxNames {
		r.needs = append(r.needs, need{int32(index), why})
	} else if why&toName != 0 {
		r.limit(tooManyNeeds)
	}
}

// needTarget notes that an input is called.
func (r *run) needTarget(index int) {
	if in := r.inputs.items[index]; in.parent > stackInput {
		if table := r.inputs.items[in.parent]; table.offset == 0 && table.parent != stackInput && r.inJNITable(in.offset) {
			r.need(int(table.parent), toFindEnv)
		}
	}
	r.need(index, toCall)
}

func (p *Program) inJNITable(offset int32) bool {
	return p.jniFunction(atom(kindFunction, envTable, int64(offset))) != nil || p.jniFunction(atom(kindFunction, vmTable, int64(offset))) != nil
}

// dropCostlyNeeds leaves out the needs that a function of this size is not run again for.
func (r *run) dropCostlyNeeds() {
	c := r.context
	var costly reason
	if !c.jni && c.blocks > blocksForCalls {
		costly |= toCall
	}
	if !c.jni && (c.blocks > smallFunction || len(r.callees)+len(r.noted) == 0) {
		costly |= toTest
	}
	for i := range r.needs {
		r.needs[i].why &^= costly
	}
	r.needs = slices.DeleteFunc(r.needs, func(n need) bool { return n.why == 0 })
}

// tested notes that a branch may depend on an argument.
func (r *run) tested(v value) {
	if v.index() < stackInput || r.inputs.items[v.index()].parent == stackInput {
		r.need(v.index(), toTest)
	}
}

// The most contexts that a function gets for each purpose.
const (
	maxForNames = 4096
	maxForCalls = 48
	maxForTests = 4
	// A function that JNI does not touch gets contexts for its calls until they have about so many blocks together.
	blocksForCalls = 128
)

// room returns how many contexts c's function may have for its calls and tests.
func (c *Context) room() int {
	blocks := blocksForCalls
	if c.jni {
		blocks *= 16
	}
	return min(maxForCalls, blocks/max(c.blocks, 1))
}

// specialise returns the context of f that knows all that it needs to, of what the caller knows.
func (r *run) specialise(s *state, f *function) *Context {
	var buffer [16]binding
	bindings := buffer[:0]
	if r.context.jni {
		// The other registers often hold a stale one, so they wait to be needed.
		for register, v := range s.regs[:2] {
			if r.holds(v, 1<<kindEnv) && r.isJNI(v) {
				bindings = append(bindings, binding{int32(register), r.only(v, 1<<kindEnv)&^marks | soft})
			}
		}
	}
	c := r.contextFor(f, bindings, math.MaxInt)
	for range 2 * maxInputDepth {
		r.stamp++
		known, limit := len(bindings), 0
		for _, n := range c.needs {
			r.steps -= 1 + len(bindings)/itemsPerStep
			b, room := r.satisfy(s, c, n)
			if room > 0 && !slices.ContainsFunc(bindings, func(o binding) bool { return o.input == b.input }) {
				bindings, limit = append(bindings, b), max(limit, room)
			}
		}
		if len(bindings) == known || r.exhausted() {
			break
		}
		slices.SortFunc(bindings, func(a, b binding) int { return cmp.Compare(a.input, b.input) })
		next := r.contextFor(f, bindings, limit)
		if next == nil {
			if limit > maxForCalls {
				r.note(r.limitOf(f, tooManyNames))
			}
			break
		}
		c = next
	}
	return c
}

// satisfy returns a binding that meets a callee's need, and how many contexts it is worth; 0 if there is none. What
// depends on the caller's own inputs becomes its need.
func (r *run) satisfy(s *state, c *Context, n need) (binding, int) {
	if n.why&toName != 0 {
		if b, ok := r.bindTable(s, r.inputs.items[n.input].parent); ok {
			return b, maxForNames
		}
	}
	v := r.evaluate(s, n.input)
	if r.inputs.items[n.input].parent != stackInput && n.input > stackInput && r.kindsOf(v) == 1<<kindInteger {
		v |= soft
	}
	if r.holds(v, 1<<kindInput) {
		var one [1]value
		for _, a := range r.atomsOf(v, &one) {
			switch {
			case a.kind() != kindInput:
			case n.why&^toTest != 0:
				r.need(a.index(), n.why&^toTest)
			default:
				r.tested(a)
			}
		}
		if r.kindsOf(v) == 1<<kindInput {
			return binding{}, 0
		}
	}
	if r.holds(v, jniKinds) && !r.isJNI(v) {
		v = unknown
	}
	if n.why&toName == 0 && !r.holds(v, callables|1<<kindEnv|1<<kindInteger) {
		return binding{}, 0
	}
	const useful = jniKinds | callables | 1<<kindInteger
	if r.holds(v, ^useful) {
		v = r.join(r.only(v, useful), unknown)
	}
	switch {
	case r.holds(v, 1<<kindEnv):
		return binding{n.input, r.only(v, 1<<kindEnv)&^marks | soft}, maxForNames
	case n.why&toName != 0:
		if v.kind() == kindImage {
			r.walk(v)
		}
		return binding{n.input, v}, maxForNames
	case n.why&toCall != 0 && r.mayBeFunction(v):
		return binding{n.input, v &^ soft}, c.room()
	case n.why&toTest != 0 && r.kindsOf(v) == 1<<kindInteger && v.certain():
		if c.jni {
			return binding{n.input, v}, c.room()
		}
		return binding{n.input, v}, maxForTests
	}
	return binding{}, 0
}

// bindTable binds the first of an input and its parents that points into a library, so that a loop can walk it.
func (r *run) bindTable(s *state, index int32) (binding, bool) {
	if index < 0 || index == stackInput {
		return binding{}, false
	}
	if b, ok := r.bindTable(s, r.inputs.items[index].parent); ok {
		return b, true
	}
	v := r.evaluate(s, index)
	if !v.is(kindImage) || v&open != 0 {
		return binding{}, false
	}
	r.walk(v)
	return binding{index, v}, true
}

func (p *Program) mayBeFunction(v value) bool {
	var one [1]value
	return slices.ContainsFunc(p.atomsOf(v, &one), func(a value) bool { return a.kind() == kindFunction || p.isCallable(a) })
}

// walk notes that a pointer into a library leads to a name. One from writable memory stands in for a decided branch too,
// since its table ends at a null that cannot decide one.
func (r *run) walk(pointer value) {
	r.progress.walked++
	if pointer&soft != 0 {
		r.progress.decided++
	}
}
