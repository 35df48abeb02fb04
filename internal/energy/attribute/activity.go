package attribute

import (
	"slices"

	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/power"
)

// The series by which the clocks are lined up.
const (
	busySeries = iota
	eventSeries
	instructionSeries
	stallSeries
	tailSeries
	// callSeries is the first of those for timed calls. The callees that take longest have one each.
	callSeries
	allSeries = callSeries + 4
)

// activity returns what the threads did over time. Segments are added in batches shorter than a sample, since there are
// millions.
func (t *trace) activity(log *power.Log, tails []call) *align.Activity {
	a := align.NewActivity(log, t.profile.Processes)
	lengths := map[string]float64{}
	for o := range t.each(siteKind) {
		if !o.waits {
			lengths[o.callee] += seconds(o.nanos)
		}
	}
	callees, series := greatest(lengths, allSeries-callSeries-1), make([]int, len(t.owners))
	for o := range t.each(siteKind) {
		if series[o.id] = allSeries - 1; slices.Contains(callees, o.callee) {
			series[o.id] = callSeries + slices.Index(callees, o.callee)
		}
	}
	batch := int64(1e9 * min(log.Period()/2, 0.01))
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
			case s.owner&stalled != 0:
				sums[stallSeries] += float64(s.end - begin)
			default:
				sums[busySeries] += float64(s.end - begin)
				sums[eventSeries]++
				sums[instructionSeries] += float64(s.share) * float64(o.instructions)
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
