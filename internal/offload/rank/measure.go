package rank

import "github.com/dexwright/dexwright/internal/callgraph"

type measurement struct {
	// work is the mean instructions of a call from outside the method's cycle, of which there were calls.
	work  float64
	calls uint64
}

// measure adds to each method's instructions its share of its callees'. As in gprof, a cycle counts as one method, and
// every call of a method is taken to cost the same.
func (c *chains) measure(counts []callgraph.Counts) []measurement {
	result := make([]measurement, len(c.methods))
	if counts == nil {
		return result
	}
	t := c.newTraffic(counts)
	perCall := make([]float64, len(c.cycles))
	for cycle, members := range c.cycles {
		var total, calls float64
		for _, m := range members {
			total, calls = total+float64(counts[m.ID].Instructions), calls+float64(counts[m.ID].Calls)
			for _, e := range c.edges[m.ID] {
				if n := t.along(m, e); c.cycle[e.to.ID] == cycle {
					calls -= n
				} else {
					total += n * perCall[c.cycle[e.to.ID]]
				}
			}
		}
		calls = max(calls, 1)
		perCall[cycle] = total / calls
		for _, m := range members {
			result[m.ID] = measurement{perCall[cycle], min(counts[m.ID].Calls, uint64(calls+0.5))}
		}
	}
	return result
}

// traffic tells how often each edge was taken, from the counts of sites and of methods. Its slices are indexed by ID.
type traffic struct {
	counts []callgraph.Counts
	// shares has, for each site of a method that ran, the share of its targets' calls that came from it.
	shares [][]float64
	// unexplained is the calls of a method that no site accounts for, and claims the calls of those for which the
	// platform may have made them.
	unexplained, claims []float64
}

func (c *chains) newTraffic(counts []callgraph.Counts) *traffic {
	n := len(counts)
	t := &traffic{counts: counts, shares: make([][]float64, n), unexplained: make([]float64, n), claims: make([]float64, n)}
	for _, m := range c.methods {
		t.unexplained[m.ID] += t.calls(m)
		for i, ran := range counts[m.ID].Sites {
			share := 0.0
			if site := &m.Sites[i]; ran > 0 && callsItself(site) {
				share = t.explain(site.Targets, float64(ran))
			}
			t.shares[m.ID] = append(t.shares[m.ID], share)
		}
		for _, e := range c.edges[m.ID] {
			if e.site == byPlatform {
				t.claims[e.to.ID] += t.calls(m)
			}
		}
	}
	return t
}

// explain gives a site's runs to its targets, in proportion to their calls.
func (t *traffic) explain(targets []*callgraph.Method, ran float64) (share float64) {
	all := 0.0
	for _, target := range targets {
		all += t.calls(target)
	}
	share = min(ran/all, 1)
	for _, target := range targets {
		if target.Def != nil {
			t.unexplained[target.ID] -= share * t.calls(target)
		}
	}
	return share
}

func (t *traffic) calls(m *callgraph.Method) float64 {
	if m.Def == nil {
		return 0
	}
	return float64(t.counts[m.ID].Calls)
}

func (t *traffic) along(m *callgraph.Method, e edge) float64 {
	switch {
	case t.calls(m) == 0 || e.site >= len(t.shares[m.ID]):
		return 0
	case e.site == byPlatform:
		return max(t.unexplained[e.to.ID], 0) * t.calls(m) / t.claims[e.to.ID]
	}
	return t.shares[m.ID][e.site] * t.calls(e.to)
}
