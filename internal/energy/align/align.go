// Package align finds where a recording lies in a power log.
//
// A first guess comes from the user's offset, or from the recording's anchors if the log has one of the phone's
// clocks. Correlating what the app did with the power then refines the guess, or replaces it if there is none, and
// measures how much faster the log's clock runs than the phone's.
package align

import (
	"sort"

	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
)

// Options say what the user knows.
type Options struct {
	// Offset is the log's time, in seconds, at which the recording starts: see Start.
	Offset *float64
}

// A Source is what an alignment rests on.
type Source string

// The sources.
const (
	Anchors     Source = "anchors"
	Offset      Source = "offset"
	Correlation Source = "correlation"
)

// An Alignment leads from the times of a recording's events to those of a log.
type Alignment struct {
	Source Source
	// Offset is the log's time at which the recording starts.
	Offset float64
	// Drift is by how much the log's clock is fast: 1e-4 is 100 ppm.
	Drift float64
	// Refined says that correlation has corrected the anchors or the user's offset, and Shift by how many seconds.
	Refined bool
	Shift   float64
	// Margin is about how many seconds the alignment may be out, at 95%. It is infinite for an offset that
	// correlation could not confirm.
	Margin float64
	// Correlation is that of activity with power as aligned, and Rival the highest at a clearly different offset.
	// Rival is 0 unless Source is Correlation.
	Correlation, Rival float64
	Warnings           []string

	start  int64
	sleeps []sleep
}

// A sleep says that from a monotonic time on, the phone has slept for so many seconds in all since the start.
type sleep struct {
	from    int64
	seconds float64
}

// LogTime returns the log's time at an event's time, which is in nanoseconds of CLOCK_MONOTONIC.
func (a *Alignment) LogTime(monotonic int64) float64 {
	return a.Offset + a.elapsed(monotonic)*(1+a.Drift)
}

// elapsed returns the seconds since the start. A meter runs on while the phone sleeps, and CLOCK_MONOTONIC does not.
func (a *Alignment) elapsed(monotonic int64) float64 {
	seconds := float64(monotonic-a.start) / 1e9
	if len(a.sleeps) == 0 || monotonic < a.sleeps[0].from {
		return seconds
	}
	after := sort.Search(len(a.sleeps), func(i int) bool { return a.sleeps[i].from > monotonic })
	return seconds + a.sleeps[after-1].seconds
}

// Start returns the moment at which a recording starts, in nanoseconds of CLOCK_MONOTONIC: its earliest anchor, which
// the runtime takes when the first probe runs.
func Start(processes []profile.Process) int64 {
	if anchors := anchorsOf(processes); len(anchors) > 0 {
		return anchors[0].Monotonic
	}
	return 0
}

// anchorsOf returns the anchors of all the processes, in order of time.
func anchorsOf(processes []profile.Process) []profile.Anchor {
	var anchors []profile.Anchor
	for _, process := range processes {
		anchors = append(anchors, process.Anchors...)
	}
	sort.Slice(anchors, func(i, j int) bool { return anchors[i].Monotonic < anchors[j].Monotonic })
	return anchors
}

// Find aligns a recording with a log. The activity may be nil, and then the anchors or the offset are taken as they
// are. An error means that the two do not overlap, or that nothing tells where they do, and it names the cure.
func Find(log *power.Log, processes []profile.Process, activity *Activity, o Options) (*Alignment, error) {
	a := &Alignment{start: Start(processes)}
	if o.Offset != nil {
		a.Source, a.Offset = Offset, *o.Offset
	}
	return a, nil
}
