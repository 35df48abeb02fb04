package rank

import (
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// What the estimates assume.
const (
	rounds       = 16 // of a loop or a recursion, and the elements of an array or string
	deepestLoop  = 4
	platformWork = 10   // instructions in a call of the platform
	nativeWork   = 1000 // and in a native method
	mostWork     = 1e12

	referenceBytes = 8
	contentBytes   = 1024 // all that can be reached from an object
	envelopeBytes  = 100  // what any call and its answer take
)

// estimate returns the instructions of one call of each method in a chain.
func (c *chains) estimate() []float64 {
	// once is the work of a method without the calls that stay in its cycle.
	work, once := make([]float64, len(c.methods)), make([]float64, len(c.methods))
	for cycle, members := range c.cycles {
		for _, m := range members {
			s := &c.shapes[m.ID]
			once[m.ID] = s.own
			for i, site := range m.Sites {
				// The platform's methods come last.
				if n := len(site.Targets); n > 0 && site.Targets[n-1].Def == nil {
					once[m.ID] += s.runs[i] * platformWork
				}
			}
			for _, e := range c.edges[m.ID] {
				if c.cycle[e.to.ID] != cycle {
					once[m.ID] += c.expectedCalls(m, e) * work[e.to.ID]
				}
			}
		}
		c.recurse(cycle, once, work)
	}
	return work
}

// recurse sets the work of a cycle's members. A recursion makes as many calls as a loop has rounds, even if each seems to
// make several more: the data that it walks is no larger for being a tree.
func (c *chains) recurse(cycle int, once, work []float64) {
	members := c.cycles[cycle]
	next := make([]float64, len(members))
	for range rounds {
		recursive := false
		for i, m := range members {
			var deeper, again float64
			for _, e := range c.edges[m.ID] {
				if c.cycle[e.to.ID] == cycle {
					calls := c.expectedCalls(m, e)
					deeper, again, recursive = deeper+calls*work[e.to.ID], again+calls, true
				}
			}
			next[i] = min(once[m.ID]+deeper/max(again, 1), mostWork)
		}
		for i, m := range members {
			work[m.ID] = next[i]
		}
		if !recursive {
			return
		}
	}
}

// expectedCalls estimates how often one call of m takes an edge. The targets of a site are equally likely, and the
// platform makes one call back.
func (c *chains) expectedCalls(m *callgraph.Method, e edge) float64 {
	if e.site == byPlatform {
		return 1 / float64(c.shapes[m.ID].callbacks)
	}
	return c.shapes[m.ID].runs[e.site] / float64(len(m.Sites[e.site].Targets))
}

func bytesMoved(paths *statepath.Resolver, m *callgraph.Method, s *offload.State) int {
	_, result := statepath.Prototype(m)
	total := newBytes(result) + referenceBytes*(len(s.NativeReads)+len(s.NativeWrites))
	for written, list := range [][]string{s.Reads, s.Writes} {
		for _, path := range list {
			steps := paths.Steps(m, path)
			last := steps[len(steps)-1]
			size := valueBytes(last.Type)
			if last.Name == statepath.Everything {
				size = contentBytes
			} else if written > 0 {
				size = newBytes(last.Type)
			}
			for range min(strings.Count(path, statepath.Elements), deepestLoop) {
				size *= rounds
			}
			total += size
		}
	}
	return total
}

// newBytes is for a result or a written value. An object is taken to be new, and so to come back with its content.
func newBytes(typ string) int {
	element := strings.TrimLeft(typ, "[")
	size := valueBytes(element)
	if len(element) > 1 {
		size = max(size, rounds*referenceBytes)
	}
	for range min(len(typ)-len(element), 2) {
		size *= rounds
	}
	return size
}

func valueBytes(typ string) int {
	switch typ {
	case "V":
		return 0
	case "Z", "B":
		return 1
	case "C", "S":
		return 2
	case "I", "F":
		return 4
	case "Ljava/lang/String;":
		return 2 * rounds
	}
	return referenceBytes
}
