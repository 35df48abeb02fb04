package state

import (
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// A variable holds references. Each write of a register has its own, so the order of a body's steps does not matter.
type variable int32

// The variables that every body has. Those of the parameters follow, starting with this.
const (
	nothing variable = iota
	staticsVar
	returned
	thrown
	firstParam
)

// A body is what a method does with references.
type body struct {
	signature
	steps     []step
	variables variable
	loops     bool
	// used reports for each parameter whether the code looks at it.
	used []bool
	// surely lists the fields of this, and the static ones, that are written before anything can go wrong or read them.
	surely []*field
}

type opcode uint8

const (
	opCopy  opcode = iota // to = from, if it can have the type
	opNew                 // to = node
	opLoad                // to = base.field
	opStore               // base.field = from
	opOwn                 // base must not come from outside
	opSome                // base must hold an object of the type, or the cause holds
	opCall                // to = call(args)
	opCause               // the cause holds whatever the operands are
)

type step struct {
	op opcode
	// throwing reports that it only leads to a throw.
	throwing       bool
	to, base, from variable
	field          *field
	typ            *typ
	node           *node
	cause          *cause
	call           *call
	// stamp tells what the inputs were when the step last ran.
	stamp int
}

// A call is an invoke, with a variable for each operand as in [signature].
type call struct {
	args    []variable
	targets []*callgraph.Method
	// site is set if the call is virtual.
	site *callgraph.Site
	// handed lists what the graph says the platform may call back from here.
	handed []*callgraph.Method
	// result is the object that a platform method would make.
	result *node
	// pool holds what its callbacks have returned, while a method is solved.
	pool set
}

func (b *body) newVariable() variable {
	b.variables++
	return b.variables - 1
}

func (a *analysis) newBody(m *method) *body {
	b := &body{signature: *m.signatureIn(a)}
	b.variables, b.used = firstParam+variable(len(b.params)), make([]bool, len(b.params))
	if m.Def.Access&(dexfmt.Synchronized|dexfmt.DeclaredSynchronized) != 0 {
		if b.params[0] == nil {
			b.steps = append(b.steps, step{op: opCause, cause: a.locks})
		} else {
			b.steps = append(b.steps, step{op: opOwn, base: firstParam, typ: a.object, cause: a.locks})
		}
	}
	return b
}

// fieldSteps appends the steps for a load or store, which lacks only its field.
func (a *analysis) fieldSteps(steps []step, of *callgraph.Field, s step) []step {
	static := s.base == staticsVar
	if of.Def != nil {
		if s.field = a.fieldOf(of); s.field.volatile {
			steps = append(steps, step{op: opOwn, base: s.base, typ: s.field.owner, cause: a.causeOf("volatile "+of.Name, threads, conditional)})
		}
		return append(steps, s)
	}
	_, why := a.ruleFor(of.Name, of.Class)
	if why == nil && static && s.op == opStore {
		why = a.causeOf(of.Name, device, always)
	}
	if why != nil {
		steps = append(steps, step{op: opCause, cause: why, throwing: s.throwing})
	}
	t := a.fieldType(of.Name)
	if s.op == opLoad && !t.primitive() {
		steps = append(steps, step{op: opNew, to: s.to, node: a.anyNew(given, t)})
	} else if s.op == opLoad {
		s.to = nothing
	}
	if static {
		return steps
	}
	at := func(f *field) step { s.field = f; return s }
	// A subclass of a platform stream can get at the array or the stream behind it, and replace it.
	switch {
	case t.elem != nil && s.op == opLoad:
		return append(steps, at(a.content), at(a.viewed))
	case t.elem != nil:
		return append(steps, at(a.viewed))
	case s.op == opStore && t.is(a.typeOf("Ljava/io/Closeable;")):
		steps = append(steps, at(a.wrapped), step{op: opOwn, base: s.from, typ: t, cause: a.causeOf(of.Name, files, conditional)})
	}
	return append(steps, at(a.content))
}
