package attribute

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/dexwright/dexwright/internal/energy/power"
)

const (
	// A window ends after quietWindow seconds, or later if there would be over maxQuiet such. It also ends after its share
	// of the events, of which there are maxBusy: the more windows in busy code, the more ways its opcodes are mixed.
	quietWindow = 0.002
	maxQuiet    = 1 << 10
	maxBusy     = 1 << 12
	// maxCuts is how many of the longest calls get windows of their own.
	maxCuts = 1000
	// margin is how many seconds of the log, before and after the trace, may show the idle power.
	margin = 5.0
)

// A window is a run of whole samples, and one row of the regression.
type window struct {
	// first and last are edges of the log.
	first, last int
	// from and to are the same on the trace's clock.
	from, to        int64
	seconds, joules float64
	// inside says that it overlaps the trace or a tail. The others are there to show the idle power.
	inside bool
}

// A span is a stretch of the trace's clock.
type span struct{ from, to int64 }

// A clock leads from the trace's nanoseconds to the log's seconds. It never goes back.
type clock func(int64) float64

// traceTime is the inverse of a clock, within some span.
func (c clock) traceTime(logTime float64, within span) int64 {
	low, high := within.from, within.to
	for low < high {
		if middle := low + (high-low)/2; c(middle) < logTime {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// spans returns when the app ran or a tail lasted, in order. Two that are close are joined.
func (t *trace) spans(tails []call) []span {
	byProcess := map[int]span{}
	for _, tape := range t.tapes {
		s, seen := byProcess[tape.pid]
		if !seen {
			s = span{tape.start(), tape.end()}
		}
		byProcess[tape.pid] = span{min(s.from, tape.start()), max(s.to, tape.end())}
	}
	var all, joined []span
	for _, s := range byProcess {
		all = append(all, s)
	}
	for _, tail := range tails {
		all = append(all, span{tail.start, tail.end})
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for _, s := range all {
		if last := len(joined) - 1; last >= 0 && seconds(s.from-joined[last].to) < 3*margin {
			joined[last].to = max(joined[last].to, s.to)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// cutWindows covers the spans, and so many seconds round each, as far as the log measured them.
func (t *trace) cutWindows(log *power.Log, toLog clock, spans []span, around float64) []window {
	total := 0.0
	for _, s := range spans {
		total += max(0, min(toLog(s.to), log.End())-max(toLog(s.from), log.Start()))
	}
	length, cuts := max(quietWindow, total/maxQuiet), t.cuts(log, toLog)
	// The idle power needs no detail, but its windows must be enough to be judged by.
	idleLength := max(length, min(around, total)/100)
	around = min(around, max(total, 4*log.Period()))
	var windows []window
	edge := 0
	for _, s := range spans {
		begin, end := toLog(s.from), toLog(s.to)
		// Twice the log's length is room for any drift.
		reach := int64(2e9 * (log.End() - log.Start()))
		room := span{s.from - reach, s.to + reach}
		edge = max(edge, sort.SearchFloat64s(log.Times, begin-around)-1)
		from := toLog.traceTime(log.Times[edge], room)
		for edge < len(log.Times)-1 && log.Times[edge] < end+around {
			next := nearestEdge(log, log.Times[edge]+length)
			if log.Times[edge]+idleLength < begin || log.Times[edge] > end {
				next = nearestEdge(log, log.Times[edge]+idleLength)
			}
			if cut := sort.SearchInts(cuts, edge+1); cut < len(cuts) {
				next = min(next, cuts[cut])
			}
			w := window{first: edge, last: max(next, edge+1), from: from}
			start, stop := log.Times[w.first], log.Times[w.last]
			w.to, w.seconds, w.joules = toLog.traceTime(stop, room), stop-start, log.Joules[w.last]-log.Joules[w.first]
			w.inside = stop > begin && start < end
			// While the phone sleeps, the trace's clock stops.
			if awake := seconds(w.to-w.from) > 0.95*w.seconds; awake && log.Covers(start, stop) {
				windows = append(windows, w)
			}
			edge, from = w.last, w.to
		}
	}
	return windows
}

// cuts returns the edges at which a window must end: after so many events, at gaps, and round calls that last several
// samples, so that these are measured by themselves.
func (t *trace) cuts(log *power.Log, toLog clock) []int {
	const samples = 3
	shortest := samples * log.Period()
	long := slices.DeleteFunc(slices.Clone(t.calls), func(c call) bool { return seconds(c.end-c.start) < shortest })
	slices.SortStableFunc(long, func(a, b call) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
	var cuts []int
	for _, c := range long[:min(len(long), maxCuts)] {
		cuts = append(cuts, nearestEdge(log, toLog(c.start)), nearestEdge(log, toLog(c.end)))
	}
	events := 0
	for _, tape := range t.tapes {
		events += tape.length
	}
	const fewestEvents = 100
	step := max(events/maxBusy, fewestEvents)
	for _, tape := range t.tapes {
		for i := step; i < tape.length; i += step {
			cuts = append(cuts, nearestEdge(log, toLog(tape.at(i).end)))
		}
	}
	for _, gap := range log.Gaps {
		cuts = append(cuts, nearestEdge(log, gap.From), nearestEdge(log, gap.To))
	}
	slices.Sort(cuts)
	return cuts
}

func nearestEdge(log *power.Log, time float64) int {
	i := min(sort.SearchFloat64s(log.Times, time), len(log.Times)-1)
	if i > 0 && math.Abs(log.Times[i-1]-time) < math.Abs(log.Times[i]-time) {
		return i - 1
	}
	return i
}

// overlaps yields each window that a stretch of time meets, and the seconds that they share.
func overlaps(windows []window, from, to int64) func(func(int, float64) bool) {
	return func(yield func(int, float64) bool) {
		for w := sort.Search(len(windows), func(w int) bool { return windows[w].to > from }); w < len(windows) && windows[w].from < to; w++ {
			if !yield(w, seconds(min(to, windows[w].to)-max(from, windows[w].from))) {
				return
			}
		}
	}
}
