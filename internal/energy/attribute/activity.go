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
	allSeries         = stallSeries + 1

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

// activity returns what the threads did over time. Segments are added in batches no longer than a sample, since there are
// millions.
func (t *trace) activity(log *power.Log, tails []call) *align.Activity {
	a := align.NewActivity(log, t.start(), t.profile.Processes)
	lengths := map[string]float64{}
	for o := range t.each(siteKind) {
		if !o.waits {
			lengths[o.callee] += seconds(o.nanos)
		}
	}
	// Each series takes time to match, and a fast meter shows every start and stop without fine distinctions.
	slow := log.Period() > 0.005
	callees, series := []string(nil), make([]int, len(t.owners))
	if slow {
		callees = slices.DeleteFunc(greatest(lengths, namedCallees), func(name string) bool { return name == "" })
	}
	for o := range t.each(siteKind) {
		// A callee that is not named has the index -1.
		series[o.id] = callSeries + 1 + slices.Index(callees, o.callee)
	}
	batch := int64(1e9 * min(log.Period(), 0.01))
	for _, tape := range t.tapes {
		var sums [allSeries]float64
		from, begin := tape.start(), tape.start()
		flush := func() {
			for series, sum := range sums {
				if sum > 0 {
					a.Add(series, from, max(begin, from+1), sum/float64(max(begin-from, 1)))
				}
			}
			from, sums = begin, [allSeries]float64{}
		}
		for i := 1; i < tape.length; i++ {
			s := tape.at(i)
			if s.end-from > batch {
				flush()
			}
			switch o := t.owners[s.owner&^stalled]; {
			case o.method == nil || o.waits:
			case o.kind == siteKind:
				sums[series[o.id]] += float64(s.end - begin)
			case slow && s.owner&stalled != 0:
				sums[stallSeries] += float64(s.end - begin)
			default:
				sums[busySeries] += float64(s.end - begin)
				sums[eventSeries]++
				if slow {
					sums[instructionSeries] += float64(s.share) * float64(o.instructions)
				}
			}
			begin = s.end
		}
		flush()
	}
	for _, tail := range tails {
		a.Add(tailSeries, tail.start, tail.end, 1)
	}
	return a
}
