package rank

import (
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
)

// chains is the offloadable methods and all that they run. Its slices are indexed by method ID.
type chains struct {
	plan *offload.Plan
	// methods holds the app's methods.
	methods []*callgraph.Method
	shapes  []shape
	edges   [][]edge
	// cycles holds the strongly connected components, callees first.
	cycles [][]*callgraph.Method
	// cycle is the index of a method's component, or -1 if it is in no chain.
	cycle []int

	reader reader
	// listedBy and placedBy hold the latest method that has this one among its calls, and at one of its own sites.
	listedBy, placedBy []*callgraph.Method
}

// An edge is a call from a site, or for the site byPlatform, a call that the platform may make in the caller's course.
type edge struct {
	site int
	to   *callgraph.Method
}

const byPlatform = -1

func newChains(p *offload.Plan) *chains {
	n := len(p.Verdicts)
	c := &chains{
		plan: p, methods: p.Graph.Methods[:n], shapes: make([]shape, n), edges: make([][]edge, n),
		listedBy: make([]*callgraph.Method, n), placedBy: make([]*callgraph.Method, n),
	}
	c.findCycles()
	return c
}

func (c *chains) offloadable(m *callgraph.Method) bool {
	return m.Def != nil && m.Def.Access&dexfmt.Abstract == 0 && c.plan.Verdicts[m.ID].Block == nil
}

// callsItself reports whether the site's own instruction or native code makes the call.
func callsItself(site *callgraph.Site) bool {
	return site.Kind != callgraph.Initialise && site.Kind != callgraph.Callback
}

// read finds a method's shape and edges.
func (c *chains) read(m *callgraph.Method) {
	c.shapes[m.ID] = c.reader.read(m)
	calls := c.plan.Verdicts[m.ID].Calls
	if len(calls) == 0 {
		return
	}
	edges := make([]edge, 0, len(calls))
	for _, t := range calls {
		c.listedBy[t.ID] = m
	}
	for i := range m.Sites {
		if !callsItself(&m.Sites[i]) {
			continue
		}
		for _, t := range m.Sites[i].Targets {
			if t.Def != nil && c.listedBy[t.ID] == m {
				edges, c.placedBy[t.ID] = append(edges, edge{i, t}), m
			}
		}
	}
	for _, t := range calls {
		if c.placedBy[t.ID] != m {
			edges, c.placedBy[t.ID] = append(edges, edge{byPlatform, t}), m
			c.shapes[m.ID].callbacks++
		}
	}
	c.edges[m.ID] = edges
}

// findCycles is Tarjan's algorithm. It reads each method that it comes to.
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
		c.read(m)
		stack = append(stack, m)
		place[m.ID] = len(stack)
		low := len(stack)
		for _, e := range c.edges[m.ID] {
			if t := e.to; place[t.ID] == 0 {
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
