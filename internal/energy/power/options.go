package power

import (
	"fmt"
	"math"
)

// Options settle what a log leaves open. Each is a flag of the same name, which errors and warnings tell the user to
// give. The zero value leaves everything to the log.
type Options struct {
	// TimeColumn is a name, or a number from 1.
	TimeColumn string
	TimeUnit   string
	// PowerColumns are added up. Each is a name, a pattern with *, or a number from 1.
	PowerColumns []string
	// PowerUnit is a unit of power, current, energy or charge.
	PowerUnit string
	// Voltage turns current into power, in place of a column.
	Voltage float64
	// Discharge is the sign of a reading while the phone draws power: "positive" or "negative".
	Discharge string
	// SampleRate, in hertz, gives the rows their times, in place of a column.
	SampleRate float64
	// PowerClock is the name of the [Clock] that the times are on.
	PowerClock string
	// Decimal is the mark before a fraction: "point" or "comma".
	Decimal string
	// PerSample says that a column of energy has each sample's own, and not a running total.
	PerSample bool
	// Capture chooses, from 1, among the captures of a file whose time starts again.
	Capture int
}

// Check returns an error if an option can suit no log.
func (o Options) Check() error {
	timeUnit, powerUnit := unitNamed(o.TimeUnit).quantity, unitNamed(o.PowerUnit).quantity
	_, isClock := clockNamed(o.PowerClock)
	for _, c := range []struct {
		wrong bool
		flag  string
		value any
		cure  string
	}{
		{o.TimeUnit != "" && timeUnit != elapsed, "time-unit", o.TimeUnit, "choose from s, ms, us, ns"},
		{o.PowerUnit != "" && !powerUnit.measuresUse(), "power-unit", o.PowerUnit, "give a unit such as W, mW, A, mA, uA, J, uJ, mWh or uAh"},
		{!(o.Voltage >= 0 && o.Voltage <= mostVolts), "voltage", o.Voltage, "give volts, such as 3.85"},
		{o.Discharge != "" && o.Discharge != "positive" && o.Discharge != "negative", "discharge", o.Discharge, "choose from positive, negative"},
		{!(o.SampleRate >= 0) || math.IsInf(o.SampleRate, 0), "sample-rate", o.SampleRate, "give samples a second, such as 5000"},
		{o.SampleRate > 0 && o.TimeColumn+o.TimeUnit != "", "sample-rate", o.SampleRate, "it takes the place of --time-column and --time-unit"},
		{o.PowerClock != "" && !isClock, "power-clock", o.PowerClock, "choose from relative, monotonic, boot, unix"},
		{o.Decimal != "" && o.Decimal != "point" && o.Decimal != "comma", "decimal", o.Decimal, "choose from point, comma"},
		{o.Capture < 0, "capture", o.Capture, "the first is 1"},
	} {
		if c.wrong {
			return fmt.Errorf("--%s %v: %s", c.flag, c.value, c.cure)
		}
	}
	return nil
}

func clockNamed(name string) (Clock, bool) {
	for c := Relative; c <= Unix; c++ {
		if c.String() == name {
			return c, true
		}
	}
	return Relative, false
}
