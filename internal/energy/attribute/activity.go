package attribute

import (
	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/power"
)

// The series by which the clocks are lined up.
const (
	busySeries = iota
	eventSeries
	instructionSeries
	callSeries
	tailSeries
)

// activity returns what the threads did over time. Segments are added in batches shorter than a sample, since there are
// millions.
func (t *trace) activity(log *power.Log, tails []call) *align.Activity {
	a := align.NewActivity(log, t.profile.Processes)
	batch := int64(1e9 * min(log.Period()/2, 0.01))
	for _, tape := range t.tapes {
		var sums [callSeries + 1]float64
		from, begin := tape.start(), tape.start()
		flush := func() {
			for series, sum := range sums {
				if sum > 0 {
					a.Add(series, from, max(begin, from+1), sum/float64(max(begin-from, 1)))
				}
			}
			from, sums = begin, [callSeries + 1]float64{}
		}
		for i := 1; i < tape.length; i++ {
			s := tape.at(i)
			if s.end-from > batch {
				flush()
			}
			switch o := t.owners[s.owner&^stalled]; {
			case o.kind == siteKind:
				sums[callSeries] += float64(s.end - begin)
			case o.method != nil && !o.waits:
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
