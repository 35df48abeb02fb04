package power

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dexwright/dexwright/internal/words"
)

// A measure is one column on its way to being a log. Its series is changed in place, since it may be large.
type measure struct {
	r *reader
	column
	series
}

// log turns the readings into energy. The voltage's index is -1 if there is none. Times are moved by zero, and then
// scaled to seconds.
func (m *measure) log(voltage column, voltages series, zero, toSeconds float64) (*Log, error) {
	factor := ""
	supply, voltScale := new(gauge), 1.0
	switch {
	case voltage.index >= 0:
		u, err := voltageUnit(voltage, voltages)
		if err != nil {
			return nil, err
		}
		supply, voltScale, factor = newGauge(voltages), u.scale, fmt.Sprintf(" times %q in %s", voltage.name, u.symbol)
	case m.quantity.needsVoltage():
		voltScale, factor = m.r.Voltage, fmt.Sprintf(" times %g V", m.r.Voltage)
	}
	missing := 0
	for _, v := range m.values {
		if math.IsNaN(v) {
			missing++
		}
	}
	if missing > 0 {
		m.r.warnf("%q has no reading in %s", m.name, words.Count(missing, "row"))
		// The voltages may have the very times that are about to move.
		supply.times = slices.Clone(supply.times)
		m.series = m.keep(func(i int) bool { return !math.IsNaN(m.values[i]) })
	}
	if !m.spans() {
		return nil, fmt.Errorf("%q has no readings at two different times: choose another with --power-column", m.name)
	}
	counts := m.quantity.accumulates() && !m.r.PerSample
	if counts {
		supply.times = slices.Clone(supply.times)
		if err := m.takeDifferences(); err != nil {
			return nil, err
		}
	} else if m.battery {
		m.warnOfRepeats(toSeconds)
	}
	if voltage.index >= 0 {
		for i, t := range m.times {
			m.values[i] *= supply.at(t) * voltScale
		}
	} else if voltScale != 1 {
		floats.Scale(voltScale, m.values)
	}
	if zero != 0 || toSeconds != 1 {
		for i, t := range m.times {
			m.times[i] = (t - zero) * toSeconds
		}
	}
	if !m.spans() {
		return nil, fmt.Errorf("%q has times too close to tell apart: check --time-unit", m.name)
	}
	l := &Log{Times: m.times}
	if counts {
		m.values = m.values[:len(m.values)-1]
	} else {
		l.Times, l.Gaps = spread(m.times)
	}
	if m.quantity.accumulates() {
		for i := range m.values {
			m.values[i] /= l.Times[i+1] - l.Times[i]
		}
	}
	if err := m.scaleToWatts(); err != nil {
		return nil, err
	}
	m.dropSpikes(l)
	m.integrate(l)
	l.Source = fmt.Sprintf("%q in %s%s", m.name, m.symbol, factor)
	return l, m.settleSign(l)
}

// voltageUnit goes by size where the name has no unit, since a supply of 3.8, 3800 or 3800000 can be only one.
func voltageUnit(c column, s series) (unit, error) {
	level := typical(s.values)
	for _, u := range units {
		if u.quantity == volts && (c.scale == 0 || u == c.unit) && level*u.scale >= leastVolts && level*u.scale <= mostVolts {
			return u, nil
		}
	}
	return unit{}, fmt.Errorf("%q is about %g, which is no supply's voltage: give the volts with --voltage", c.name, level)
}

// takeDifferences turns a counter into what was used from each reading to the next. The last value means nothing.
func (m *measure) takeDifferences() error {
	// A battery's counter stands still between its updates, and what it then adds was used since the one before.
	previous, last := math.NaN(), len(m.times)-1
	m.series = m.keep(func(i int) bool {
		if i < last && (m.times[i+1] == m.times[i] || m.battery && m.values[i] == previous) {
			return false
		}
		previous = m.values[i]
		return true
	})
	var rises, falls int
	for i := range len(m.values) - 1 {
		m.values[i] = m.values[i+1] - m.values[i]
		if m.values[i] > 0 {
			rises++
		} else if m.values[i] < 0 {
			falls++
		}
	}
	if m.rail || m.battery {
		falls = min(falls, 1)
	} else if rises+falls == 0 || min(rises, falls) > 1+(rises+falls)/10 {
		return fmt.Errorf("%q does not rise like a running total: if it has each sample's own energy, give --per-sample", m.name)
	}
	if !m.battery && falls > 0 && (m.rail || rises > falls) {
		// Noise takes a little from a counter. One that starts again loses more, and what was used meanwhile is unknown.
		usual := math.Abs(typical(m.values[:len(m.values)-1]))
		for i, v := range m.values[:len(m.values)-1] {
			if v < -usual || m.rail && v < 0 {
				m.values[i] = math.NaN()
			}
		}
	}
	return nil
}

// warnOfRepeats tells if a battery was read much more often than it measures.
func (m *measure) warnOfRepeats(toSeconds float64) {
	changes := 0
	for i := 1; i < len(m.values); i++ {
		if m.values[i] != m.values[i-1] {
			changes++
		}
	}
	if changes >= 3 && changes < len(m.values)/2 {
		every := (m.times[len(m.times)-1] - m.times[0]) * toSeconds / float64(changes)
		m.r.warnf("%q changes only every %.2g s, so it cannot show anything shorter", m.name, every)
	}
}

// scaleToWatts applies the unit. Where the name has none, or is a battery's, the size of the readings has a say.
func (m *measure) scaleToWatts() error {
	level := math.Abs(typical(m.values))
	doubted := m.battery && m.symbol == "uA" && m.r.PowerUnit == "" && level > 0 && level*m.scale < 4*leastWatts
	if m.scale == 0 || doubted {
		// These bounds are less than a thousandfold apart, so one unit fits at most.
		si := siUnit(m.quantity)
		fits := slices.IndexFunc(units, func(u unit) bool {
			return u.quantity == m.quantity && level*u.scale >= leastUsualWatts && level*u.scale <= mostUsualWatts
		})
		switch {
		case m.quantity.accumulates():
			return fmt.Errorf("%q has no unit: give it with --power-unit, such as J, uJ, mWh or uAh", m.name)
		case fits < 0:
			return fmt.Errorf("the unit of %q is not certain: give --power-unit %s, m%[2]s or u%[2]s", m.name, si.symbol)
		}
		m.unit = units[fits]
		m.r.warnf("%q is taken to be in %s, the one unit that gives a phone's power (%.3g W): --power-unit settles it", m.name, m.symbol, level*m.scale)
	}
	floats.Scale(m.scale, m.values)
	return nil
}

// dropSpikes takes out readings that no phone can draw, such as the one with which a Monsoon's export may end.
func (m *measure) dropSpikes(l *Log) {
	limit := max(2*mostWatts, 50*math.Abs(typical(m.values)))
	spikes, first, highest := 0, 0, 0.0
	for i, v := range m.values {
		if i == len(m.values)-1 && i > 0 && spikes == 0 {
			limit = min(limit, max(mostUsualWatts, 10*highest))
		}
		if math.Abs(v) > highest {
			highest = math.Abs(v)
		}
		if math.Abs(v) > limit {
			if spikes++; spikes == 1 {
				first = i
			}
			m.values[i] = math.NaN()
		}
	}
	if spikes > 0 {
		m.r.warnf("%q has %s of over %.3g W, left out as implausible, the first at %.3f s", m.name, words.Count(spikes, "reading"), limit, l.Times[first])
	}
	if n := len(m.values); n > 1 && math.IsNaN(m.values[n-1]) {
		m.values, l.Times = m.values[:n-1], l.Times[:n]
	}
}

// integrate turns power into the log's joules, in place. An unknown power is taken as the one before, in a gap.
func (m *measure) integrate(l *Log) {
	total, power := 0.0, typical(m.values)
	for i, v := range m.values {
		if math.IsNaN(v) {
			l.Gaps = append(l.Gaps, Interval{l.Times[i], l.Times[i+1]})
		} else {
			power = v
		}
		m.values[i] = total
		total += power * (l.Times[i+1] - l.Times[i])
	}
	m.values = append(m.values, total)
	l.Joules = m.values
}

// settleSign makes what the phone draws positive.
func (m *measure) settleSign(l *Log) error {
	// Only the current and the counters of a battery have a rule. An unused rail or channel may be a little below 0.
	mean, negative := l.MeanWatts(), m.battery && m.quantity != watts
	switch {
	case m.r.Discharge != "":
		negative = m.r.Discharge == "negative"
	case negative && mean > 0:
		return fmt.Errorf("%q is positive, which by Android's rule is charging: unplug the phone and record again, or give --discharge positive if it was unplugged", m.name)
	case !negative && mean < -leastWatts:
		return fmt.Errorf("%q is negative: give --discharge negative if that is what the phone draws; if it was charging, unplug it and record again", m.name)
	}
	if negative {
		for i := 1; i < len(l.Joules); i++ {
			l.Joules[i] = -l.Joules[i]
		}
	}
	return nil
}
