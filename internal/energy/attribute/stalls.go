package attribute

import (
	"cmp"
	"math"
	"slices"
)

const (
	// shortestStall is the least excess, in nanoseconds, that counts as a stall. An interrupt takes less, and a switch of
	// threads more.
	shortestStall = 20_000
	// stallSpreads is by how many of its path's standard deviations a run must be late.
	stallSpreads = 10
	// sampleSize is how many runs of a path are kept to judge the others by.
	sampleSize = 256
	// enoughRuns is how many it takes to show what is usual.
	enoughRuns = 20
	// eventInstructions is about how many instructions take as long as one event.
	eventInstructions = 30
)

// A stall is a run that took far longer than its path does.
type stall struct {
	owner *owner
	tape  *tape
	// span is that of the run's longest segment.
	span
	excess int64
	// doubt is the standard deviation of the path's time, in nanoseconds.
	doubt float64
}

// findStalls leaves only the stalls marked on the tapes, and takes their excess out of their paths' time.
func (t *trace) findStalls() []stall {
	type norm struct{ usual, spread float64 }
	pace, norms := t.pace(), make([]norm, len(t.owners))
	// A run is a stall if it takes longer than its owner's limit.
	limits := slices.Repeat([]float64{math.Inf(1)}, len(t.owners))
	for o := range t.each(pathKind) {
		n := &norms[o.id]
		if n.usual, n.spread = o.usual(pace); !o.waits || o.switches {
			limits[o.id] = n.usual + max(shortestStall, stallSpreads*n.spread)
		}
	}
	var stalls []stall
	for _, tape := range t.tapes {
		from := tape.start()
		for i := 1; i < tape.length; i += len(tape.from(i)) {
			segments := tape.from(i)
			for j, s := range segments {
				id, length := s.owner&^stalled, float64(s.end-from)
				if length > limits[id]*float64(s.share) && (s.share == 1 || s.owner != id) {
					o, excess := t.owners[id], int64(length/float64(s.share)-norms[id].usual)
					stalls = append(stalls, stall{o, tape, span{from, s.end}, excess, norms[id].spread})
					o.nanos, id = max(0, o.nanos-excess), id|stalled
				}
				segments[j].owner, from = id, s.end
			}
		}
	}
	return stalls
}

// size is a rough measure of a path's work, in instructions.
func (o *owner) size() float64 { return float64(o.instructions) + eventInstructions*o.eventsPerRun() }

func (o *owner) quantile(q float64) float64 {
	if !slices.IsSorted(o.sample) {
		slices.Sort(o.sample)
	}
	return float64(o.sample[int(q*float64(len(o.sample)-1))])
}

// pace returns the nanoseconds that a usual run takes for each unit of its size.
func (t *trace) pace() float64 {
	// No phone is this slow, so a path that is has spent its time in the platform.
	const slowest = 200
	type vote struct{ pace, runs float64 }
	var votes []vote
	total := 0.0
	for o := range t.each(pathKind) {
		pace := o.quantile(0.5) / o.size()
		if len(o.untimed) > 0 || o.runs < enoughRuns {
			pace = min(pace, slowest)
		}
		votes, total = append(votes, vote{pace, float64(o.runs)}), total+float64(o.runs)
	}
	slices.SortFunc(votes, func(a, b vote) int { return cmp.Compare(a.pace, b.pace) })
	below := 0.0
	for _, v := range votes {
		if below += v.runs; below >= total/2 {
			return v.pace
		}
	}
	return slowest
}

// usual returns the time of a path's usual run, and a standard deviation, in nanoseconds.
func (o *owner) usual(pace float64) (usual, spread float64) {
	median, expected := o.quantile(0.5), pace*o.size()
	switch {
	case o.switches, len(o.untimed) == 0 && median > stallSpreads*expected:
		// Its own runs cannot vouch for it: they may all be stalls.
		return min(median, expected), 0
	case len(o.untimed) > 0:
		// A call's time depends on its arguments, so what one run in ten takes is usual too.
		return median, max(0.3*median, (o.quantile(0.9)-median)/1.28)
	}
	return median, min(expected, (o.quantile(0.75)-median)/0.674)
}

// cause returns the instruction of a path that is most likely to have stalled it.
func (o *owner) cause() int {
	if o.path == nil {
		return Rest
	}
	cause, most := o.path.Spans[0].Start, -1.0
	for _, u := range o.untimed {
		if isSwitch(u.callee) {
			return u.index
		}
		if u.share > most {
			cause, most = u.index, u.share
		}
	}
	return cause
}

// outlier describes a stall, but for its excess.
func (s stall) outlier(origin int64) Outlier {
	return Outlier{
		PID: s.tape.pid, TID: s.tape.tid, Method: s.owner.method.Method, Path: s.owner.path.ID, Index: s.owner.cause(),
		Start: seconds(s.from - origin), Seconds: seconds(s.to - s.from),
	}
}
