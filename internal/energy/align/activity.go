package align

import (
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
)

// maxBins bounds a series' memory: 16 MB, for a recording as long as its log.
const maxBins = 1 << 22

// prelude is how many seconds before the start the bins begin. A match looks at the quiet before the first
// events too.
const prelude = 2.0

// Activity is what the app did over time, in a few series that each draw power at a rate of their own: the CPU's
// work, say, and the calls and tails of each component. Their units do not matter, and need not agree.
type Activity struct {
	clock  clock
	step   float64 // seconds a bin
	rate   float64 // bins a second
	series []series
}

// NewActivity returns an empty Activity that is fine enough for the log. The start and the processes are as for Find.
func NewActivity(log *power.Log, start int64, processes []profile.Process) *Activity {
	c := newClock(log, start, processes)
	longest := prelude + max(log.End()-log.Start(), c.span())
	step := max(min(log.Period()/4, 0.01), longest/maxBins)
	return &Activity{clock: c, step: step, rate: 1 / step}
}

// Add notes that a series, numbered from 0, was higher by level between two times, in nanoseconds of
// CLOCK_MONOTONIC. The calls may come in any order, but all before Find.
func (a *Activity) Add(number int, from, to int64, level float64) {
	// There are millions of calls, and min and max are slower on floats.
	low, high := a.position(from), a.position(to)
	if low < 0 {
		low = 0
	}
	if high > 2*maxBins {
		high = 2 * maxBins
	}
	if low >= high || level == 0 {
		return
	}
	for len(a.series) <= number {
		a.series = append(a.series, series{})
	}
	a.series[number].add(low, high, level)
}

// position returns a time in bins.
func (a *Activity) position(monotonic int64) float64 {
	return (prelude + a.clock.elapsed(monotonic)) * a.rate
}
