package interp

import (
	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// callImport applies a function of the system to s, and reports whether it returns.
func (r *run) callImport(s *state, name Name) bool {
	if missing := int(name) + 1 - len(r.models); missing > 0 {
		r.models = append(r.models, make([]*model, missing)...)
	}
	if r.models[name] == nil {
		m := modelOf(r.Text(name))
		r.models[name] = &m
	}
	m := r.models[name]
	r.note(Fact{Kind: ImportCall, Name: name})
	for n, use := range m.arguments {
		switch use {
		case '-':
		case 'p', 's':
			r.touch(r.argument(s, n), true, false)
			r.touchFormatted(s, n, use == 's')
		default:
			r.lend(s, r.argument(s, n), use != 'w', use != 'r')
		}
	}
	if m.action == unlisted {
		r.touch(s.regs[0], true, !r.isConstant(s.regs[0])) // The other registers are too often stale.
		r.callUnlisted(s)
	}
	if s.escaped != notEscaped {
		s.soften(s.escaped)
	}
	result := r.act(s, m)
	r.clobber(s)
	s.regs[0] = result
	return m.action != neverReturns
}

// lend notes that the system reads or writes through a pointer.
func (r *run) lend(s *state, pointer value, read, write bool) {
	r.touch(pointer, read, write)
	if !write {
		return
	}
	r.escape(s, pointer)
	if pointer.is(kindLocal) && !r.isJNI(r.load(s, pointer, r.word, false)) {
		r.overwrite(s, pointer)
	}
}

// callUnlisted assumes that a function reads and writes the memory that its first arguments are known to point to, and
// calls those that are code.
func (r *run) callUnlisted(s *state) {
	const likely = 4
	for _, v := range s.regs[:likely] {
		if known := r.only(v, 1<<kindHeap|1<<kindImage|1<<kindLocal); known != nothing {
			r.lend(s, known&^open, true, !r.isConstant(known))
		}
		if v.is(kindImage) && r.isCode(v) {
			r.note(Fact{Kind: Unresolved, Library: int32(r.library.index), Address: r.block.Last})
		}
	}
	r.passStack(s)
}

func (p *Program) isConstant(v value) bool {
	return v.kind() == kindImage && p.accessOf(v) != image.Writable
}

func (r *run) act(s *state, m *model) value {
	first, second := r.argument(s, 0), r.argument(s, 1)
	switch m.action {
	case allocates:
		return r.allocate()
	case allocatesThrough:
		r.store(s, first, r.word, r.allocate())
	case reallocates:
		return r.join(r.allocate(), r.only(first, 1<<kindHeap))
	case copies:
		r.copyMemory(s, first, second, r.argument(s, 2))
		return first
	case searches:
		return r.compute(ir.Add, first, unknown, r.word).with(soft)
	case returnsFirst:
		return first.with(soft)
	case callsBack:
		r.callBack(s, m)
	case neverReturns:
		if m.passes != nil {
			r.callBack(s, m)
		}
	case givesErrno:
		return private
	case getsThreadValue:
		return r.join(r.loadShared(threadValues, nothing), unknown)
	case setsThreadValue:
		r.storeShared(threadValues, second)
	case findsThreadVariable:
		// The variable is kept in its control block's last word, which points to its initial value.
		return r.plus(first, 3*int64(r.word))
	case findsThreadBlock:
		block, _ := r.threadBlock(first)
		return block
	case returnsTwice:
		s.soften(wholeStack) // The second time, the stack is as later code left it.
	case findsSymbol:
		return r.findSymbol(second)
	case givesVMs:
		r.context.jni, r.sharesEnv = true, true
		r.store(s, first, r.word, javaVM|soft)
	case makesSystemCall:
		r.noteSystemCall(first)
		r.passStack(s)
	}
	return unknown
}

// threadValues is the one shared word that stands for every pthread key, since their numbers are not known.
const threadValues = value(kindImported) << kindShift

// callBack runs a function that the system is given, as if it were called at once.
func (r *run) callBack(s *state, m *model) {
	target := r.argument(s, m.callback)
	if target.is(kindInteger) && target.certain() {
		return // Null, or one of signal's constants.
	}
	if !r.nest() {
		return
	}
	inner := r.newState()
	inner.copyFrom(s)
	r.clobber(inner)
	for i, n := range m.passes {
		switch n {
		case anything:
		case threadValue:
			inner.regs[i] = r.join(r.loadShared(threadValues, nothing), unknown)
		case element:
			inner.regs[i] = r.compute(ir.Add, r.argument(s, 0), unknown, r.word)
		default:
			inner.regs[i] = r.argument(s, n)
			r.escape(s, inner.regs[i])
		}
	}
	at := r.at
	r.at = position{r.library, r.block} // An unresolved callback is reported at the call, and not at the PLT.
	inner.regs[ir.LR] = caller
	r.inlined += maxInlined
	r.invoke(inner, target)
	r.inlined -= maxInlined
	r.nesting--
	r.at, r.states = at, append(r.states, inner)
}

// findSymbol returns what dlsym may give for a name, from any of the app's libraries or else the system.
func (r *run) findSymbol(pointer value) value {
	every := make([]int, len(r.libraries))
	for i := range every {
		every[i] = i
	}
	names, _ := r.namesIn(pointer, kindImage)
	r.steps -= len(names) * len(every)
	result := nothing
	for _, name := range names {
		v, ok := r.export(name, every)
		if !ok && name != unnamed {
			v = r.named(kindImported, name)
		}
		result = r.join(result, v.with(soft))
	}
	return result
}
