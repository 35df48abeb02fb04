package join

import (
	"cmp"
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
		t.Clock, t.monotonic = byMonotonic, func(time int64) int64 { return time }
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
		t.Margin = wallError / 1e9
		warnf(p, "samples on the realtime clock fit the trace only to within %s, so shorter calls are blurred: %s", span(t.Margin), clockCure(p))
	}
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
	return ties
}

func clockCure(p *sampled.Profile) string {
	if p.Sampler == "simpleperf" {
		return "record with --clockid monotonic"
	}
	return "record with perf record -k mono"
}
