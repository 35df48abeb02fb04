package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/words"
)

// A phone that is awake draws between the inner two of these on average. The outer two hold for one asleep, and for a
// tablet at full load.
const (
	leastWatts, leastUsualWatts, mostUsualWatts, mostWatts = 0.005, 0.05, 10, 30

	leastVolts, mostVolts = 0.5, 50
)

// build settles the units and signs of the readings, and adds them up.
func (r *reader) build(found *readings) (*Log, error) {
	found.uses = slices.DeleteFunc(found.uses, func(c column) bool {
		useless := len(found.uses) > 1 && c.rail && !found.series[c.index].spans()
		if useless {
			r.warnf("%q is left out, since it has one reading", c.name)
		}
		return useless
	})
	if len(found.uses) == 0 || !found.series[found.uses[0].index].spans() {
		return nil, errors.New("has no readings at two different times: record for longer, or give --sample-rate")
	}
	times := found.series[found.uses[0].index].times
	timeUnit, err := r.timeUnit(found.time, times)
	if err != nil {
		return nil, err
	}
	l := new(Log)
	zero, err := r.setOrigin(l, found.time, times[0], timeUnit)
	if err != nil {
		return nil, err
	}
	var parts []*Log
	for _, use := range found.uses {
		m := &measure{r: r, column: use, series: found.series[use.index]}
		if len(found.uses) > 1 {
			m.series = m.clone()
		}
		voltage, hasVoltage := found.voltages[use.index]
		if !hasVoltage {
			voltage.index = -1
		}
		part, err := m.log(voltage, found.series[voltage.index], zero, timeUnit.scale)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if err := r.add(l, parts); err != nil {
		return nil, err
	}
	l.Source = found.format + ", " + describe(found.uses, parts)
	return l, r.check(l)
}

func describe(uses []column, parts []*Log) string {
	if len(uses) > 1 && !slices.ContainsFunc(uses, func(c column) bool { return !c.rail }) {
		return "the sum of " + words.Count(len(uses), "rail")
	}
	var each []string
	for _, part := range parts {
		each = append(each, part.Source)
	}
	return strings.Join(each, " + ")
}

// add gives l the sum of the parts, over the time that they all cover, in the samples of the part that has most.
func (r *reader) add(l *Log, parts []*Log) error {
	finest := slices.MaxFunc(parts, func(a, b *Log) int { return len(a.Times) - len(b.Times) })
	if len(parts) == 1 {
		l.Times, l.Joules, l.Gaps = finest.Times, finest.Joules, finest.Gaps
		return nil
	}
	from, to := finest.Start(), finest.End()
	for _, part := range parts {
		from, to = max(from, part.Start()), min(to, part.End())
		l.Gaps = append(l.Gaps, part.Gaps...)
	}
	if from >= to {
		return errors.New("has columns that cover different times, and so cannot be added up: choose with --power-column")
	}
	period := finest.Period()
	if lost := finest.End() - finest.Start() - (to - from); lost > 4*period {
		r.warnf("%.3g s are left out, which not every column covers: choose with --power-column", lost)
	}
	// The rails of a phone are read a few milliseconds apart, which must not leave slivers at the ends.
	inner := slices.DeleteFunc(slices.Clone(finest.Times), func(t float64) bool { return t < from+period/2 || t > to-period/2 })
	l.Times = slices.Concat([]float64{from}, inner, []float64{to})
	l.Joules = make([]float64, len(l.Times))
	for _, part := range parts {
		before := part.Until(from)
		for i, t := range l.Times {
			l.Joules[i] += part.Until(t) - before
		}
	}
	return nil
}

// check refuses a log that can be of no use, and warns of what looks wrong in others.
func (r *reader) check(l *Log) error {
	for i := 1; i < len(l.Times); i++ {
		if !(l.Times[i] > l.Times[i-1]) || math.IsInf(l.Times[i]-l.Times[0], 0) || !(math.Abs(l.Joules[i]) < 1e30) {
			return fmt.Errorf("has numbers near sample %d that are too large or too fine to be times and power: check --time-column and --power-column", i)
		}
	}
	l.Gaps = merged(l.Gaps, l.Start(), l.End())
	if len(l.Gaps) > 0 {
		r.warnf("nothing was measured in %s", summary(l.Gaps, "gap"))
	}
	mean := l.MeanWatts()
	switch {
	case mean == 0:
		return errors.New("shows no power at all: check the meter, and --power-column")
	case mean < 0:
		return fmt.Errorf("shows the phone gaining %.3g W: it was charging, so unplug it and record again; or the sign is the other way, so change --discharge", -mean)
	case mean < leastWatts || mean > mostWatts:
		r.warnf("the mean power is %.3g W, which is implausible for a phone: check --power-unit and --voltage", mean)
	}
	if charging := chargingTimes(l); len(charging) > 0 {
		r.warnf("the phone was charging in %s, which is of no use: unplug it, and use adb over Wi-Fi", summary(charging, "period"))
		l.Gaps = merged(append(l.Gaps, charging...), l.Start(), l.End())
	}
	return nil
}

// chargingTimes returns where power is negative for longer than noise would make it.
func chargingTimes(l *Log) (charging []Interval) {
	const shortest = 0.2
	for i := 1; i < len(l.Times); i++ {
		if l.Joules[i] >= l.Joules[i-1] {
			continue
		}
		from := l.Times[i-1]
		for i < len(l.Times) && l.Joules[i] < l.Joules[i-1] {
			i++
		}
		if to := l.Times[i-1]; to-from >= shortest && l.Energy(from, to) < -leastWatts*(to-from) {
			charging = append(charging, Interval{from, to})
		}
	}
	return charging
}

// merged returns the intervals in order, within bounds, and with those that touch joined.
func merged(intervals []Interval, from, to float64) (out []Interval) {
	slices.SortFunc(intervals, func(a, b Interval) int { return cmp.Compare(a.From, b.From) })
	for _, in := range intervals {
		in = Interval{max(in.From, from), min(in.To, to)}
		if n := len(out); n > 0 && in.From <= out[n-1].To {
			out[n-1].To = max(out[n-1].To, in.To)
		} else if in.From < in.To {
			out = append(out, in)
		}
	}
	return out
}

func summary(intervals []Interval, noun string) string {
	total := 0.0
	for _, in := range intervals {
		total += in.To - in.From
	}
	if len(intervals) == 1 {
		return fmt.Sprintf("a %s of %.3g s, at %.3f s", noun, total, intervals[0].From)
	}
	return fmt.Sprintf("%s of %.3g s in all, the first at %.3f s", words.Count(len(intervals), noun), total, intervals[0].From)
}
