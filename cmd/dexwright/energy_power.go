package main

import (
	"sync"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
)

// powerFlags say how to read a power log. Most logs need none.
type powerFlags struct{ options power.Options }

func addPowerFlags(flags *pflag.FlagSet) *powerFlags {
	f := new(powerFlags)
	o := &f.options
	flags.StringVar(&o.TimeColumn, "time-column", "", "the `NAME` or number of the log's column of time")
	flags.StringVar(&o.TimeUnit, "time-unit", "", "the `UNIT` of that column: s, ms, us or ns")
	flags.StringArrayVar(&o.PowerColumns, "power-column", nil, "the `NAME` or number of the log's column or rail to read; repeat it, or use *, to add some up")
	flags.StringVar(&o.PowerUnit, "power-unit", "", "the `UNIT` of that column, such as W, mW, mA, uA, J or uWh")
	flags.Float64Var(&o.Voltage, "voltage", 0, "the supply's `VOLTS`, for a log of current")
	flags.StringVar(&o.Discharge, "discharge", "", "the `SIGN` of the log while the phone draws power: positive or negative")
	flags.Float64Var(&o.SampleRate, "sample-rate", 0, "the `HERTZ` of a log without times")
	flags.StringVar(&o.PowerClock, "power-clock", "", "the `CLOCK` of the log's times: relative, unix, or the phone's boot or monotonic")
	flags.StringVar(&o.Decimal, "decimal", "", "the log's decimal `MARK`: point or comma")
	flags.BoolVar(&o.PerSample, "per-sample", false, "the log's energy is that of each sample, not a running total")
	flags.IntVar(&o.Capture, "capture", 0, "the `NUMBER` of the capture to read, in a log whose time starts again")
	return f
}

// read reads a log, and shows its warnings.
func (f *powerFlags) read(path string) (*power.Log, error) {
	wait, err := f.start(path)
	if err != nil {
		return nil, err
	}
	return wait()
}

// start reads a log in the background. The function that waits for it shows its warnings.
func (f *powerFlags) start(path string) (wait func() (*power.Log, error), err error) {
	if err := f.options.Check(); err != nil {
		return nil, usageError{err}
	}
	read := sync.OnceValues(func() (*power.Log, error) { return power.Read(path, f.options) })
	go func() { _, _ = read() }()
	return func() (*power.Log, error) {
		log, err := read()
		if err == nil {
			warn(log.Warnings...)
		}
		return log, err
	}, nil
}

// A deviceFlag names the device file.
type deviceFlag struct{ path string }

func addDeviceFlag(flags *pflag.FlagSet) *deviceFlag {
	f := new(deviceFlag)
	flags.StringVar(&f.path, "device", "", "the `FILE` from energy calibrate, with the phone's idle power and tails")
	return f
}

// read returns nil if no file was named.
func (f *deviceFlag) read() (*phone.Model, error) {
	if f.path == "" {
		return nil, nil
	}
	return phone.Read(f.path)
}
