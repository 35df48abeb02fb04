package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// Traced says how a trace was joined.
type Traced struct {
	// Samples counts those of the trace's threads, and Joined those of them that lie in a probed method.
	Samples int `json:"samples"`
	Joined  int `json:"joined"`
	// Clock says what the times were matched by: "monotonic", "anchors" or "estimate".
	Clock string `json:"clock"`
	// Offset is what was added to the first sample's time, and Margin how far that may be out, in seconds.
	Offset float64 `json:"offset_seconds"`
	Margin float64 `json:"margin_seconds"`

	// monotonic leads from a sample's time to the trace's.
	monotonic func(int64) int64
	processes []profile.Process
}

// Summary is one sentence for a report.
func (t *Traced) Summary() string {
	how := "both are on the monotonic clock"
	switch t.Clock {
	case byAnchors:
		how = "the clocks were matched by the trace's anchors"
	case byEstimate:
		how = "the clocks' offset was estimated, to within " + span(t.Margin)
	}
	return fmt.Sprintf("The trace places %s of its threads' %s in a probed method; %s.", words.Number(t.Joined), words.Count(t.Samples, "sample"), how)
}

// span spells seconds with about three digits.
func span(seconds float64) string {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(seconds*1e9))-2))
	return time.Duration(seconds * 1e9).Round(time.Duration(unit)).String()
}

// denseEvents is the time between events, in nanoseconds, below which interpreted probes take a tenth of it or more.
const denseEvents = 4000

// A source gives a trace's events, as [profile.Profile.Events] does.
type source func(visit func(*profile.Event) error) error

// Trace puts the probed methods that each sample's thread was in into its stack. The mapping may be nil.
func Trace(ctx context.Context, p *sampled.Profile, trace *profile.Profile, names *mapping.Map) (*Traced, error) {
	if trace.Mode != profile.Trace && trace.Mode != profile.Calls {
		return nil, fmt.Errorf("an app in mode %v records no times: instrument it with --mode trace or --mode calls", trace.Mode)
	}
	return joinEvents(p, trace.Processes, names, func(visit func(*profile.Event) error) error {
		var count uint16
		return trace.Events(func(e *profile.Event) error {
			if count++; count == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			return visit(e)
		})
	})
}

func joinEvents(p *sampled.Profile, processes []profile.Process, names *mapping.Map, events source) (*Traced, error) {
	threads := sharedThreads(p, processes)
	if len(threads.all) == 0 {
		return nil, errors.New("no thread of the trace was sampled: give the recording of the run that was sampled")
	}
	t := &Traced{}
	var dropped uint64
	for _, process := range processes {
		if threads.pids[process.PID] {
			t.processes, dropped = append(t.processes, process), dropped+process.Dropped
		}
	}
	if err := t.matchClocks(p, threads, events); err != nil {
		return nil, err
	}
	t.Offset = float64(t.monotonic(p.Samples[0].Time)-p.Samples[0].Time) / 1e9
	calls, err := placeSamples(p, threads, t.monotonic, events)
	if err != nil {
		return nil, err
	}
	for _, th := range threads.all {
		t.Samples += len(th.samples)
	}
	if !calls.any() {
		return nil, errors.New("no sample was taken while its thread was in a probed method: sample the run that is traced, while it does its work")
	}
	t.Joined = newMerger(p, calls, names).mergeAll()
	if each := usualGap(p, threads.busiest()[0].samples) * float64(t.Samples) / float64(calls.events+1); each > 0 && each < denseEvents {
		warnf(p, "the trace has an event for every %s of CPU time, so the probes take a large share, which counts as the app's where the sampler "+
			"did not see them: probe less with --exclude or --mode calls", span(each/1e9))
	}
	if dropped > 0 {
		warnf(p, "the trace lacks %s, so some samples lack their method or its callers: probe less with --include, or use --mode calls",
			words.Count(dropped, "event"))
	}
	return t, nil
}

type threadID struct{ pid, tid int }

// A thread is one that was both sampled and traced.
type thread struct {
	number int
	// samples are indexes into the profile's, in order.
	samples []int32
}

type threadSet struct {
	all  []*thread
	byID map[threadID]*thread
	pids map[int]bool
	// Events come in long runs of one thread.
	lastID threadID
	last   *thread
}

func sharedThreads(p *sampled.Profile, processes []profile.Process) *threadSet {
	traced := map[threadID]bool{}
	for _, process := range processes {
		for _, th := range process.Threads {
			traced[threadID{process.PID, th.TID}] = true
		}
	}
	set := &threadSet{byID: map[threadID]*thread{}, pids: map[int]bool{}, lastID: threadID{-1, -1}}
	for i, s := range p.Samples {
		id := threadID{p.Threads[s.Thread].PID, p.Threads[s.Thread].TID}
		if !traced[id] {
			continue
		}
		th := set.byID[id]
		if th == nil {
			th = &thread{number: len(set.all)}
			set.byID[id], set.pids[id.pid], set.all = th, true, append(set.all, th)
		}
		th.samples = append(th.samples, int32(i))
	}
	return set
}

// of returns an event's thread, or nil.
func (s *threadSet) of(e *profile.Event) *thread {
	if id := (threadID{e.PID, e.TID}); id != s.lastID {
		s.lastID, s.last = id, s.byID[id]
	}
	return s.last
}

// busiest returns the threads, those with most samples first.
func (s *threadSet) busiest() []*thread {
	return slices.SortedStableFunc(slices.Values(s.all), func(a, b *thread) int { return cmp.Compare(len(b.samples), len(a.samples)) })
}
