package pprof

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/report/timeline"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// deepestStack is how many of the innermost frames a sample keeps. Without it, a profile would grow with the square of
// a recursion's depth.
const deepestStack = 256

// A node is one of a thread's call tree: a method, or the call of an API at one instruction. The root has no stack.
type node struct {
	parent *node
	stack  []*location
	labels message
	values values
}

// A branch leads from a node to one of its children.
type branch struct {
	parent *node
	method *profile.Method
	kind   profile.EventKind
	pc     int32
}

// addTrace gives a sample to each distinct stack of each thread, with the time spent in the innermost frame itself.
func (b *builder) addTrace(events timeline.Source) error {
	withoutPaths := func(visit func(*profile.Event) error) error {
		return events(func(e *profile.Event) error {
			if e.Kind == profile.PathRun {
				return nil
			}
			return visit(e)
		})
	}
	running, tree := map[timeline.Thread]*node{}, map[branch]*node{}
	names := timeline.Names(b.Profile.Processes)
	var nodes []*node
	err := timeline.Walk(withoutPaths, func(e *profile.Event, begins bool) error {
		thread := timeline.ThreadOf(e)
		top := running[thread]
		if top == nil {
			top = &node{labels: b.out.threadLabels(cmp.Or(words.Printable(names[thread]), "unnamed"), thread.PID, thread.TID)}
		}
		if !begins {
			top.values[calls]++
			top.values[wallTime] += e.End - e.Start
			top.parent.values[wallTime] -= e.End - e.Start
			running[thread] = top.parent
			return nil
		}
		key := branch{top, e.Method, e.Kind, e.PC}
		if tree[key] == nil {
			tree[key] = b.child(top, e)
			nodes = append(nodes, tree[key])
		}
		running[thread] = tree[key]
		return nil
	})
	for _, n := range nodes {
		b.sample(n.values, n.labels, n.stack...)
	}
	return err
}

func (b *builder) child(parent *node, e *profile.Event) *node {
	callers, own := parent.stack, []*location{b.entry(e.Method)}
	if e.Kind == profile.APICall {
		// The caller's line is known, so it takes the place of the caller as a whole.
		i, found := slices.BinarySearchFunc(e.Method.Instructions, e.PC, func(in profile.Instruction, pc int32) int { return cmp.Compare(in.PC, pc) })
		if found {
			own[0] = b.instruction(e.Method, i)
		}
		own = slices.Insert(own, 0, b.location(coverage.Place{Member: b.Original(timeline.Callee(e))}, nil))
		callers = callers[min(1, len(callers)):]
	}
	return &node{parent: parent, stack: append(own, callers[:min(len(callers), deepestStack-len(own))]...), labels: parent.labels}
}
