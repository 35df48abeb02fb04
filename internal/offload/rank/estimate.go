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

// estimate returns the instructions of one call of each offloadable method. The targets of a site are equally likely.
func (c *chains) estimate() []float64 {
	// once is the work of a method without the calls that stay in its cycle.
	work, once := make([]float64, len(c.methods)), make([]float64, len(c.methods))
	for cycle, members := range c.cycles {
		for _, m := range members {
			s := c.shapes[m.ID]
			once[m.ID] = s.own
			for i, site := range m.Sites {
				for _, t := range site.Targets {
					if t.Def == nil {
						once[m.ID] += s.runs[i] * platformWork / float64(len(site.Targets))
					}
				}
			}
			for i, t := range c.callees(m) {
				if c.cycle[t.ID] != cycle {
					once[m.ID] += c.callsOfEach(m, i) * work[t.ID]
				}
			}
		}
		for _, m := range members {
			sum, again := once[m.ID], 0.0
			for i, t := range c.callees(m) {
				if c.cycle[t.ID] == cycle {
					sum, again = sum+c.callsOfEach(m, i)*once[t.ID], again+c.callsOfEach(m, i)
				}
			}
			work[m.ID] = min(sum*(1+(rounds-1)*min(again, 1)), mostWork)
		}
	}
	return work
}

// callsOfEach estimates how often one call of m calls each target of a site.
func (c *chains) callsOfEach(m *callgraph.Method, site int) float64 {
	runs := c.shapes[m.ID].runs[site]
	if m.Sites[site].Kind == callgraph.Callback {
		runs = min(runs, 1) // The platform may call them, but need not.
	}
	return runs / float64(len(m.Sites[site].Targets))
}

func bytesMoved(paths *statepath.Resolver, m *callgraph.Method, s *offload.State) int {
	_, result := statepath.Prototype(m)
	total := resultBytes(result) + referenceBytes*(len(s.NativeReads)+len(s.NativeWrites))
	for _, list := range [][]string{s.Reads, s.Writes} {
		for _, path := range list {
			steps := paths.Steps(m, path)
			last := steps[len(steps)-1]
			size := valueBytes(last.Type)
			if last.Name == statepath.Everything {
				size = contentBytes
			}
			for range min(strings.Count(path, statepath.Elements), deepestLoop) {
				size *= rounds
			}
			total += size
		}
	}
	return total
}

// resultBytes takes a result to come back with its content.
func resultBytes(typ string) int {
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
