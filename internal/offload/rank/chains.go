package rank

import (
	"iter"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
)

// chains is the offloadable part of the call graph. Its slices are indexed by method ID.
type chains struct {
	plan *offload.Plan
	// methods holds the app's methods.
	methods []*callgraph.Method
	shapes  []shape
	// cycles holds the strongly connected components, callees first.
	cycles [][]*callgraph.Method
	// cycle is the index of a method's component, or -1 if the method is not offloadable.
	cycle []int
}

func newChains(p *offload.Plan) *chains {
	c := &chains{plan: p, methods: p.Graph.Methods[:len(p.Verdicts)], shapes: make([]shape, len(p.Verdicts))}
	var r reader
	for _, m := range c.methods {
		if c.offloadable(m) {
			c.shapes[m.ID] = r.read(m)
		}
	}
	c.findCycles()
	return c
}

func (c *chains) offloadable(m *callgraph.Method) bool {
	return m.Def != nil && m.Def.Access&dexfmt.Abstract == 0 && c.plan.Verdicts[m.ID].Block == nil
}

// callees yields the offloadable methods that m calls, each with the index of its site.
func (c *chains) callees(m *callgraph.Method) iter.Seq2[int, *callgraph.Method] {
	return func(yield func(int, *callgraph.Method) bool) {
		for i := range m.Sites {
			if m.Sites[i].Kind == callgraph.Initialise {
				continue
			}
			for _, t := range m.Sites[i].Targets {
				if c.offloadable(t) && !yield(i, t) {
					return
				}
			}
		}
	}
}

// findCycles is Tarjan's algorithm.
func (c *chains) findCycles() {
	c.cycle = make([]int, len(c.methods))
	for i := range c.cycle {
		c.cycle[i] = -1
	}
	var (
		place = make([]int, len(c.methods)) // on the stack, from 1
		stack []*callgraph.Method
		visit func(*callgraph.Method) int
	)
	visit = func(m *callgraph.Method) int {
		stack = append(stack, m)
		place[m.ID] = len(stack)
		low := len(stack)
		for _, t := range c.callees(m) {
			if place[t.ID] == 0 {
				low = min(low, visit(t))
			} else if c.cycle[t.ID] < 0 {
				low = min(low, place[t.ID])
			}
		}
		if low == place[m.ID] {
			members := append([]*callgraph.Method(nil), stack[low-1:]...)
			for _, member := range members {
				c.cycle[member.ID] = len(c.cycles)
			}
			c.cycles, stack = append(c.cycles, members), stack[:low-1]
		}
		return low
	}
	for _, m := range c.methods {
		if place[m.ID] == 0 && c.offloadable(m) {
			visit(m)
		}
	}
}

// roots returns the roots in the order of their IDs.
func (c *chains) roots() []*callgraph.Method {
	started := make([]bool, len(c.methods))
	var start func(*callgraph.Method)
	startCallees := func(m *callgraph.Method) {
		for _, t := range c.callees(m) {
			// Dead code does not divide a chain that is in use.
			if m.Reachable || !t.Reachable {
				start(t)
			}
		}
	}
	start = func(m *callgraph.Method) {
		if c.offloadable(m) && !started[m.ID] {
			if started[m.ID] = true; c.shapes[m.ID].trivial {
				startCallees(m)
			}
		}
	}
	for _, e := range c.plan.Graph.Entries {
		start(e.Method)
	}
	called := make([]bool, len(c.cycles))
	for _, m := range c.methods {
		if !c.offloadable(m) {
			startCallees(m)
		}
		for _, t := range c.callees(m) {
			if c.cycle[t.ID] != c.cycle[m.ID] && (m.Reachable || !t.Reachable) {
				called[c.cycle[t.ID]] = true
			}
		}
	}
	for i, members := range c.cycles {
		for _, m := range members {
			called[i] = called[i] || started[m.ID]
		}
		for _, m := range members {
			if !called[i] {
				start(m)
			}
		}
	}
	var roots []*callgraph.Method
	for _, m := range c.methods {
		if started[m.ID] && !c.shapes[m.ID].trivial {
			roots = append(roots, m)
		}
	}
	return roots
}
