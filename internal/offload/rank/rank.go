// Package rank finds the roots of the largest offloadable call chains, and orders them by what offloading would gain.
//
// A root is an offloadable method that code on the device starts: a blocked method, the platform, or nothing that the
// graph shows. Accessors, bridges and class initialisers stay on the device too, so what they call takes their place.
//
// A root's score is the instructions that one call runs, callees included, for each byte that the call moves. The bytes
// are always an estimate, and so are the instructions unless a recording gives them.
package rank

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// A Root is the start of an offloadable call chain.
type Root struct {
	Method *callgraph.Method
	// Work is the instructions of one call. It is measured if Calls is not 0.
	Work float64
	// Calls is how often a recording saw the chain start.
	Calls uint64
	// Bytes is the size of the state, both ways, and of the result.
	Bytes int
}

// Score returns the work for each byte that a call moves, its envelope included.
func (r Root) Score() float64 { return r.Work / float64(r.Bytes+envelopeBytes) }

// Roots returns the roots, best first: those that the recording saw, then the reachable ones, and then the rest, each
// by score. The counts are nil without a recording.
func Roots(p *offload.Plan, counts []callgraph.Counts) []Root {
	c := newChains(p)
	work, paths := c.estimate(), statepath.NewResolver(p.Graph)
	measured := c.measure(counts)
	var roots []Root
	for _, m := range c.roots() {
		r := Root{Method: m, Work: work[m.ID], Bytes: bytesMoved(paths, m, &p.Verdicts[m.ID].State)}
		if measured[m.ID].calls > 0 {
			r.Work, r.Calls = measured[m.ID].work, measured[m.ID].calls
		}
		roots = append(roots, r)
	}
	slices.SortFunc(roots, func(a, b Root) int {
		return cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(b.Score(), a.Score()), cmp.Compare(a.Method.Name, b.Method.Name))
	})
	return roots
}

func (r Root) tier() int {
	switch {
	case r.Calls > 0:
		return 0
	case r.Method.Reachable:
		return 1
	}
	return 2
}
