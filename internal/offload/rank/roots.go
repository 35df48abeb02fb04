package rank

import "github.com/dexwright/dexwright/internal/callgraph"

// roots returns the roots in the order of their IDs.
func (c *chains) roots() []*callgraph.Method {
	started := make(starts, len(c.methods))
	for _, e := range c.plan.Graph.Entries {
		started.add(c, e.Method)
	}
	c.startFromBlocked(started)

	called := make([]bool, len(c.cycles))
	for _, m := range c.methods {
		for _, e := range c.edges[m.ID] {
			if c.cycle[e.to.ID] != c.cycle[m.ID] && matters(m, e.to) {
				called[c.cycle[e.to.ID]] = true
			}
		}
	}
	for i, members := range c.cycles {
		for _, m := range members {
			called[i] = called[i] || started[m.ID]
		}
		for _, m := range members {
			if !called[i] {
				started.add(c, m)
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

// matters reports whether a call has a say in where chains start. Dead code does not divide a chain that is in use.
func matters(caller, callee *callgraph.Method) bool { return caller.Reachable || !callee.Reachable }

// starts says, by ID, which offloadable methods code on the device calls.
type starts []bool

func (s starts) add(c *chains, m *callgraph.Method) {
	if !c.offloadable(m) || s[m.ID] {
		return
	}
	if s[m.ID] = true; c.shapes[m.ID].trivial {
		for _, e := range c.edges[m.ID] {
			if matters(m, e.to) {
				s.add(c, e.to)
			}
		}
	}
}

func (c *chains) startFromBlocked(started starts) {
	// Sites share their long lists of targets.
	const long = 8
	type list struct {
		first     **callgraph.Method
		length    int
		reachable bool
	}
	done := map[list]bool{}
	for _, m := range c.methods {
		if c.offloadable(m) {
			continue
		}
		for _, site := range m.Sites {
			if len(site.Targets) > long {
				key := list{&site.Targets[0], len(site.Targets), m.Reachable}
				if done[key] {
					continue
				}
				done[key] = true
			}
			for _, t := range site.Targets {
				if matters(m, t) {
					started.add(c, t)
				}
			}
		}
	}
}
