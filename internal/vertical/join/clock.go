package join

import (
	"cmp"
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

// What the times were matched by.
const (
	byMonotonic = "monotonic"
	byAnchors   = "anchors"
	byEstimate  = "estimate"
)

// wallError is the most that an anchor's Unix time is out, in nanoseconds, once it has been added to make up for
// rounding down.
const wallError = 500_000

// A tie is one moment on the sampler's clock and on the trace's.
type tie struct{ sampler, monotonic int64 }

func (t *Traced) matchClocks(p *sampled.Profile, threads *threadSet, events source) error {
	if p.Clock == sampled.Monotonic {
		t.Clock, t.monotonic = byMonotonic, unchanged
		return nil
	}
	ties := tiesOn(p.Clock, t.processes)
	if len(ties) == 0 {
		return t.estimate(p, threads, events)
	}
	t.Clock, t.monotonic = byAnchors, func(time int64) int64 {
		// An anchor follows each burst of events, so a sleep between two anchors most likely came before any more.
		next, _ := slices.BinarySearchFunc(ties, time, func(t tie, time int64) int { return cmp.Compare(t.sampler, time) })
		by := ties[min(next, len(ties)-1)]
		return time - by.sampler + by.monotonic
	}
	if p.Clock == sampled.Realtime {
		return t.sharpen(p, threads, events)
	}
	return nil
}

// sharpen corrects the rounding of the anchors' Unix time, as far as the samples tell it.
func (t *Traced) sharpen(p *sampled.Profile, threads *threadSet, events source) error {
	rough := t.monotonic
	g, err := newGrid(p, threads, rough, events)
	if err != nil {
		return err
	}
	margin := int64(wallError)
	if g != nil {
		best := g.climb(placement{}, wallError)
		reach := max(g.reach(best, 1), g.reach(best, -1))
		if reach < margin || best.score > g.judge(placement{}).score+decisive {
			margin = min(reach, wallError+max(best.offset, -best.offset))
			t.monotonic = func(time int64) int64 { return rough(time) + best.offset }
		}
	}
	t.Margin = float64(margin) / 1e9
	warnf(p, "samples on the realtime clock fit the trace only to within %s, so shorter calls are blurred: %s", span(t.Margin), clockCure(p))
	return nil
}

func tiesOn(clock sampled.Clock, processes []profile.Process) (ties []tie) {
	for _, process := range processes {
		for _, a := range process.Anchors {
			if clock == sampled.Boot && a.Boot != 0 {
				ties = append(ties, tie{a.Boot, a.Monotonic})
			} else if clock == sampled.Realtime {
				ties = append(ties, tie{a.Wall + wallError, a.Monotonic})
			}
		}
	}
	slices.SortFunc(ties, func(a, b tie) int { return cmp.Compare(a.sampler, b.sampler) })
	if clock == sampled.Realtime {
		steady(ties)
	}
	return ties
}

// steady gives one offset to each run of ties that differ by no more than their rounding.
func steady(ties []tie) {
	for len(ties) > 0 {
		low, high, n := int64(math.MaxInt64), int64(math.MinInt64), 0
		for ; n < len(ties); n++ {
			offset := ties[n].monotonic - ties[n].sampler
			if max(high, offset)-min(low, offset) > 2*wallError {
				break
			}
			low, high = min(low, offset), max(high, offset)
		}
		for i := range n {
			ties[i].monotonic = ties[i].sampler + low + (high-low)/2
		}
		ties = ties[n:]
	}
}

func clockCure(p *sampled.Profile) string {
	if p.Sampler == "simpleperf" {
		return "record with --clockid monotonic"
	}
	return "record with perf record -k mono"
}

func unchanged(time int64) int64 { return time }
