package power

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A timeline is what a file says of its times.
type timeline struct {
	column
	clock Clock
	// dates is set if the times were written as dates.
	dates       *dates
	hostSeconds bool
	// toUnix gives the Unix time of a moment on the clock, or 0. It may be nil.
	toUnix func(nanoseconds int64) int64
}

// isUnix reports whether a count of seconds is a Unix time between 2001 and 2096, and so no count from a start.
func isUnix(seconds float64) bool { return seconds >= 1e9 && seconds < 4e9 }

// timeUnit returns the unit of some times, which are in order and not all the same.
func (r *reader) timeUnit(t timeline, times []float64) (unit, error) {
	first, length := times[0], times[len(times)-1]-times[0]
	step := length / float64(len(times)-1)
	switch {
	case t.dates != nil:
		return siUnit(elapsed), nil
	case r.TimeUnit != "":
		return unitNamed(r.TimeUnit), nil
	case t.hostSeconds && step < 0.05:
		// In milliseconds, that would be four times as fast as a Monsoon samples.
		return siUnit(elapsed), nil
	case t.scale != 0 && !t.hostSeconds:
		return t.unit, nil
	}
	// A unit fits if no meter would be too fast or too slow for it, and the log would be long enough to be of use.
	const shortestStep, longestStep, shortestLog = 5e-6, 30, 0.5
	var fitting []string
	for _, name := range []string{"s", "ms", "us", "ns"} {
		u := unitNamed(name)
		if step*u.scale <= longestStep && isUnix(first*u.scale) && step*u.scale >= shortestStep {
			return u, nil
		}
		if step*u.scale <= longestStep && step*u.scale >= shortestStep && length*u.scale >= shortestLog {
			fitting = append(fitting, name)
		}
	}
	if len(fitting) != 1 {
		if len(fitting) == 0 {
			fitting = []string{"s", "ms", "us", "ns"}
		}
		return unit{}, fmt.Errorf("the unit of %q, which rises by %.3g a row, is not certain: give --time-unit %s", t.name, step, strings.Join(fitting, " or "))
	}
	if !t.hostSeconds || fitting[0] != "s" {
		r.warnf("%q is taken to be in %s, the one unit that fits its steps: --time-unit settles it", t.name, fitting[0])
	}
	return unitNamed(fitting[0]), nil
}

// setOrigin gives a log its clock, from its first time. It returns the file's reading at the log's time 0.
func (r *reader) setOrigin(l *Log, t timeline, first float64, u unit) (float64, error) {
	var base int64
	l.Clock = t.clock
	switch {
	case t.dates != nil:
		switch {
		case t.dates.hasDay && (t.dates.hasZone || t.has("utc")):
			l.Clock = Unix
		case r.PowerClock == "":
			r.warnf("%q has no certain date and zone, so times count from the first row: if it is in UTC, give --power-clock unix", t.name)
		case r.PowerClock == Unix.String() && !t.dates.hasDay:
			return 0, fmt.Errorf("%q has no date that can be read, such as 2024-01-02: leave out --power-clock unix", t.name)
		}
		base = t.dates.first
	case t.clock != Relative:
	case isUnix(first * u.scale):
		l.Clock = Unix
	case t.has("boot", "boottime"):
		l.Clock = Boot
	}
	if r.PowerClock != "" {
		l.Clock, _ = clockNamed(r.PowerClock)
	}
	if l.Clock == Relative {
		if t.dates != nil {
			return first, nil
		}
		return 0, nil
	}
	if math.Abs(float64(base)+first*u.scale) > 9e9 {
		return 0, fmt.Errorf("%q starts at a time that is on no clock: check --time-unit and --power-clock", t.name)
	}
	// Taking the parts apart keeps the digits that one product would round away.
	whole, fraction := math.Modf(first)
	perUnit := math.Round(u.scale * 1e9)
	l.Origin = base*1e9 + int64(whole)*int64(perUnit) + int64(math.Round(fraction*perUnit))
	if t.toUnix != nil && l.Clock == t.clock {
		l.UnixOrigin = t.toUnix(l.Origin)
	}
	return first, nil
}

// A pace is how a log's readings are spaced.
type pace struct {
	// period is the time of a usual reading, and longest is the most from one stamp to the next that is no gap.
	period, longest float64
}

// nextStamp returns the index of the first time after times[i] that differs from it, or their number.
func nextStamp(times []float64, i int) int {
	j := i + 1
	for j < len(times) && times[j] == times[i] {
		j++
	}
	return j
}

// paceOf looks at a thousand or so steps from all over the times, which are in order and not all the same.
func paceOf(times []float64) pace {
	var steps, periods []float64
	for i, stride := 0, len(times)/1000; ; {
		j := nextStamp(times, i)
		if j == len(times) {
			break
		}
		steps, periods = append(steps, times[j]-times[i]), append(periods, (times[j]-times[i])/float64(j-i))
		i = nextStamp(times, min(j-1+stride, len(times)-1))
		if i == len(times) {
			break
		}
	}
	slices.Sort(steps)
	slices.Sort(periods)
	rank := func(list []float64, share float64) float64 { return list[int(share*float64(len(list)-1))] }
	p := pace{period: rank(periods, 0.5), longest: max(3*rank(steps, 0.9), 0.05)}
	// A meter with a clock of its own shows even one lost sample. Stamps from a computer come late and in bursts.
	if step := rank(steps, 0.5); step < 0.011 && step == p.period && rank(steps, 0.9) < 1.01*step && rank(steps, 0.02) > 0.99*step {
		p.longest = 1.5 * step
	}
	return p
}

// spread turns the times of readings into the edges of samples, in place, and returns the gaps among them. Readings
// that share a stamp get equal parts of the time until the next stamp.
func spread(times []float64) (edges []float64, gaps []Interval) {
	p, end := paceOf(times), 0.0
	for i := 0; i < len(times); {
		// Nearly every reading has a stamp of its own, and no gap after it.
		for i > 0 && i+1 < len(times) && times[i+1] > times[i] && times[i+1]-times[i] <= p.longest {
			i++
		}
		j := nextStamp(times, i)
		from, step := times[i], p.period
		end = from + float64(j-i)*step
		if j < len(times) {
			switch room := times[j] - from; {
			case room > p.longest:
				step = min(step, room/float64(j-i))
				gaps = append(gaps, Interval{from + float64(j-i-1)*step, times[j]})
			case i == 0 && j < len(times)-1 && times[j+1] == times[j] && end < times[j]:
				// The log began partway through its first stamp.
				from += times[j] - end
			default:
				step = room / float64(j-i)
			}
		}
		for k := i; k < j; k++ {
			times[k] = from + float64(k-i)*step
		}
		i = j
	}
	return append(times, end), gaps
}
