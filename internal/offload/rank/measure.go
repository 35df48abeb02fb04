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
	if counts == nil {
		return nil
	}
	result := make([]measurement, len(c.methods))
	perCall := make([]float64, len(c.cycles))
	for cycle, members := range c.cycles {
		var total, calls float64
		for _, m := range members {
			count := counts[m.ID]
			total, calls = total+float64(count.Instructions), calls+float64(count.Calls)
			for i, ran := range count.Sites {
				// A site's runs go to its targets in proportion to their calls.
				var all float64
				for _, t := range m.Sites[i].Targets {
					if t.Def != nil {
						all += float64(counts[t.ID].Calls)
					}
				}
				for _, t := range m.Sites[i].Targets {
					if !c.offloadable(t) || t == t.Class.Init || counts[t.ID].Calls == 0 {
						continue
					}
					if n := float64(counts[t.ID].Calls) * min(float64(ran)/all, 1); c.cycle[t.ID] == cycle {
						calls -= n
					} else {
						total += n * perCall[c.cycle[t.ID]]
					}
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
