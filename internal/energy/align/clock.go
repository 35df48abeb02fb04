package align

import (
	"math"
	"sort"

	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/energy/regress"
	"github.com/dexwright/dexwright/profile"
)

// shortestSleep, in seconds, is well above the error of an anchor.
const shortestSleep = 0.01

// A clock counts the seconds since a recording's start as a log does. A meter runs on while the phone sleeps, and
// CLOCK_MONOTONIC does not.
type clock struct {
	start   int64
	anchors []profile.Anchor // in order of time
	sleeps  []sleep
}

// A sleep says that after a monotonic time, the phone has slept for so many seconds in all.
type sleep struct {
	after   int64
	seconds float64
}

func newClock(log *power.Log, start int64, processes []profile.Process) clock {
	c := clock{start: start}
	for _, process := range processes {
		c.anchors = append(c.anchors, process.Anchors...)
	}
	sort.Slice(c.anchors, func(i, j int) bool { return c.anchors[i].Monotonic < c.anchors[j].Monotonic })
	if log.Clock == power.Monotonic || len(c.anchors) == 0 || c.anchors[0].Boot == 0 {
		return c
	}
	// An anchor follows each burst of events, so a sleep between two anchors most likely came before any more events.
	var slept float64
	for i, anchor := range c.anchors[1:] {
		seconds := float64(anchor.Boot-c.anchors[0].Boot-(anchor.Monotonic-c.anchors[0].Monotonic)) / 1e9
		if anchor.Boot != 0 && seconds > slept+shortestSleep {
			c.sleeps, slept = append(c.sleeps, sleep{c.anchors[i].Monotonic, seconds}), seconds
		}
	}
	return c
}

func (c *clock) elapsed(monotonic int64) float64 {
	seconds := float64(monotonic-c.start) * 1e-9
	if c.sleeps != nil {
		seconds += c.slept(monotonic)
	}
	return seconds
}

// slept returns for how many seconds the phone has slept by some time.
func (c *clock) slept(monotonic int64) float64 {
	next := sort.Search(len(c.sleeps), func(i int) bool { return c.sleeps[i].after >= monotonic })
	if next == 0 {
		return 0
	}
	return c.sleeps[next-1].seconds
}

// span returns the seconds up to the last anchor.
func (c *clock) span() float64 {
	if len(c.anchors) == 0 {
		return 0
	}
	return c.elapsed(c.anchors[len(c.anchors)-1].Monotonic)
}

// offsetIn returns the log's time at the start, if the anchors have a clock that the log has. The margin is infinite if
// that clock may be another machine's.
func (c *clock) offsetIn(log *power.Log) (offset, margin float64, known bool) {
	switch {
	case len(c.anchors) == 0:
		return 0, 0, false
	case log.Clock == power.Monotonic:
		return float64(c.start-log.Origin) / 1e9, 0, true
	case log.Clock == power.Boot && c.anchors[0].Boot != 0:
		return float64(c.anchors[0].Boot-log.Origin)/1e9 - c.elapsed(c.anchors[0].Monotonic), 0, true
	case log.UnixOrigin != 0:
		return c.since(log.UnixOrigin), 0.001, true
	case log.Clock == power.Unix:
		return c.since(log.Origin), math.Inf(1), true
	}
	return 0, 0, false
}

// since returns the seconds from a Unix time to the start. Each anchor's own Unix time is rounded down to a millisecond.
func (c *clock) since(unix int64) float64 {
	offsets := make([]float64, len(c.anchors))
	for i, anchor := range c.anchors {
		offsets[i] = float64(anchor.Wall-unix)/1e9 + 0.0005 - c.elapsed(anchor.Monotonic)
	}
	return regress.Median(offsets)
}
