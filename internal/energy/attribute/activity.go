package attribute

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/power"
)

// The series by which the clocks are lined up.
const (
	busySeries = iota
	eventSeries
	tailSeries
	// callSeries is the first of those for timed calls. The callees that take longest have one each.
	callSeries
	instructionSeries = callSeries + namedCallees + 1
	stallSeries       = instructionSeries + 1
	// noSeries takes the time in which a thread draws nothing.
	noSeries = stallSeries + 1

	namedCallees = 3
)

// start returns when the recording starts: at its first event, or at an anchor before that.
func (t *trace) start() int64 {
	start := slices.MinFunc(t.tapes, func(a, b *tape) int { return cmp.Compare(a.start(), b.start()) }).start()
	for _, process := range t.profile.Processes {
		for _, anchor := range process.Anchors {
			start = min(start, anchor.Monotonic)
		}
	}
	return start
}

// activity returns what the threads did over time.
func (t *trace) activity(log *power.Log, start int64, tails []call) *align.Activity {
	a := align.NewActivity(log, start, t.profile.Processes)
	// Each series takes time to match, and a fast meter shows every start and stop without fine distinctions.
	slow := log.Period() > 0.005
	series, longest := t.series(slow), int64(1e9*min(log.Period(), 0.01))
	for _, tape := range t.tapes {
		b := batch{span: span{tape.start(), tape.start()}, busySince: tape.start()}
		for i := 1; i < tape.length; i += len(tape.from(i)) {
			for _, s := range tape.from(i) {
				if s.end-b.from > longest {
					b.flush(a)
				}
				id := s.owner &^ stalled
				k := series[id]
				if slow && s.owner != id && k == busySeries {
					k = stallSeries
				} else if k == busySeries {
					if b.sums[eventSeries]++; slow {
						b.instructions += float64(s.share) * float64(t.owners[id].instructions)
					}
				}
				b.sums[k], b.to = b.sums[k]+s.end-b.to, s.end
			}
		}
		b.flush(a)
		a.Add(busySeries, b.busySince, b.to, 1)
	}
	for _, tail := range tails {
		a.Add(tailSeries, tail.start, tail.end, 1)
	}
	return a
}

// series returns the one that each owner's time goes to, by id.
func (t *trace) series(nameCallees bool) []uint8 {
	var callees []string
	if nameCallees {
		lengths := map[string]float64{}
		for o := range t.each(siteKind) {
			if !o.waits {
				lengths[o.callee] += seconds(o.nanos)
			}
		}
		callees = slices.DeleteFunc(greatest(lengths, namedCallees), func(name string) bool { return name == "" })
	}
	series := make([]uint8, len(t.owners))
	for id, o := range t.owners {
		switch {
		case o.method == nil || o.waits:
			series[id] = noSeries
		case o.kind == siteKind:
			// A callee that is not named has the index -1.
			series[id] = uint8(callSeries + 1 + slices.Index(callees, o.callee))
		default:
			series[id] = busySeries
		}
	}
	return series
}

// A batch adds up segments for no longer than a sample, since there are millions.
type batch struct {
	span
	// sums has nanoseconds, or events.
	sums         [noSeries + 1]int64
	instructions float64
	// busySince is the start of the batches before it that were busy throughout. Those are added as one.
	busySince int64
}

// flush adds a batch to the activity, and begins the next.
func (b *batch) flush(a *align.Activity) {
	to := max(b.to, b.from+1)
	rate := 1 / float64(to-b.from)
	if b.sums[busySeries] == b.to-b.from {
		b.sums[busySeries] = 0
	} else {
		if b.busySince < b.from {
			a.Add(busySeries, b.busySince, b.from, 1)
		}
		b.busySince = b.to
	}
	for series, sum := range b.sums[:noSeries] {
		if sum > 0 {
			a.Add(series, b.from, to, rate*float64(sum))
		}
	}
	if b.instructions > 0 {
		a.Add(instructionSeries, b.from, to, rate*b.instructions)
	}
	b.from, b.sums, b.instructions = b.to, [noSeries + 1]int64{}, 0
}
