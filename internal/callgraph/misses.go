package callgraph

import (
	"context"
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// A Miss is a method that ran although no chain of calls was found to lead to it.
type Miss struct {
	Method *Method
	// Kind is a short phrase for how it probably came to run.
	Kind string
}

// The kinds of miss.
const (
	missedFollower    = "called by another missed method"
	missedInitialiser = "initialiser of a class that is loaded by a computed name"
	missedConstructor = "constructor called by reflection or from native code"
	missedCallback    = "callback on an object that the platform was not seen to get"
	missedOverride    = "override on a receiver that was not seen to reach the call"
	missedReflection  = "method called by reflection or from native code"
)

// explainMisses sorts into kinds those of the methods that ran which have not been reached.
func (b *builder) explainMisses(ran []*Method) (misses []Miss) {
	byMissed, byReached := map[*Method]bool{}, map[*Method]bool{}
	if !slices.ContainsFunc(ran, func(m *Method) bool { return m.activation == nil }) {
		return nil
	}
	seen := map[*ref]bool{}
	for _, m := range ran {
		if m.activation == nil {
			b.noteCallees(m, byMissed, map[*ref]bool{})
		} else {
			b.noteCallees(m, byReached, seen)
		}
	}
	for _, m := range ran {
		kind := missedReflection
		switch {
		case m.activation != nil:
			continue
		case byMissed[m]:
			kind = missedFollower
		case m == m.Class.Init:
			kind = missedInitialiser
		case m.selector.name == "<init>":
			kind = missedConstructor
		case byReached[m]:
			kind = missedOverride
		case !m.is(dexfmt.Static|dexfmt.Private) && overrides(m.selector, m.Class):
			kind = missedCallback
		}
		misses = append(misses, Miss{m, kind})
	}
	return misses
}

// noteCallees marks the other methods that one can call by the class hierarchy. It skips the refs that were seen.
func (b *builder) noteCallees(m *Method, callees map[*Method]bool, seen map[*ref]bool) {
	l := b.linkerOf(m.Class.Def.Pool)
	for _, st := range b.read(m) {
		var targets []*Method
		var used *Class
		switch st.op {
		case newObject:
			used = l.owner(dexfmt.TypeID(st.id))
		case getStatic, putStatic:
			used = l.field(dexfmt.FieldID(st.id)).Class
		case callVirtual:
			if r := l.ref(dexfmt.MethodID(st.id)); !seen[r] {
				seen[r], targets = true, b.overriders(r)
			}
		case callSuper, callDirect, callStatic:
			if declared := l.ref(dexfmt.MethodID(st.id)).declared; declared != nil {
				used, targets = declared.Class, declared.alone()
			}
		}
		if used != nil && !m.Class.Extends(used) {
			targets = slices.Concat(targets, used.initialisers())
		}
		for _, target := range targets {
			callees[target] = callees[target] || target != m
		}
	}
}

// enterMissed makes entry points of as few missed methods as reach them all.
func (b *builder) enterMissed(ctx context.Context, misses []Miss) error {
	for _, followers := range []bool{false, true} {
		for _, miss := range misses {
			if m := miss.Method; m.activation == nil && (miss.Kind == missedFollower) == followers {
				b.enterUnseen(m, "seen in a recording")
				if err := b.solve(ctx); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
