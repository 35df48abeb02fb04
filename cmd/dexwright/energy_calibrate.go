package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/energy/calibrate"
)

// No link is outside these, in megabits a second, but a speed in another unit may be.
const slowestLink, fastestLink = 0.01, 1e4

func energyCalibrateCommand(flags *pflag.FlagSet) action {
	logPath := flags.String("power", "", "the power `LOG` of a guided run")
	radio := choiceFlag(flags, "radio", "the radio that the phone uses for the network", calibrate.WiFi, calibrate.Mobile)
	report := flags.String("probes-from", "", "take a probe's energy from this JSON `REPORT` of energy attribute")
	up := flags.Float64("uplink", 0, "the `MEGABITS` a second at which the radio sends, for the energy of a byte")
	down := flags.Float64("downlink", 0, "the `MEGABITS` a second at which it receives")
	script := flags.Bool("script", false, "write the script that does the guided run on a phone")
	name := flags.String("name", "", "the phone's `NAME`, for the file")
	earlier := addDeviceFlag(flags)
	flags.Lookup("device").Usage = "add to the figures of this device `FILE`"
	output := flags.StringP("output", "o", "", "write to `FILE` in place of standard output")
	logFlags := addPowerFlags(flags)
	return func(ctx context.Context, args []string) error {
		for _, name := range []string{"uplink", "downlink"} {
			if speed, _ := flags.GetFloat64(name); flags.Changed(name) && !(speed >= slowestLink && speed <= fastestLink) {
				return usagef("--%s %g: give megabits a second, from %g to %g", name, speed, slowestLink, fastestLink)
			}
		}
		hasSpeed := *up > 0 || *down > 0
		hasInput := len(args) > 0 || *logPath != "" || *report != "" || hasSpeed
		switch {
		case len(args) > 1:
			return usagef("energy calibrate takes one profile, and %q is a second", args[1])
		case *script && hasInput:
			return usagef("--script reads nothing: leave out either it, or the other sources")
		case *script:
			return deliver(ctx, *output, nil, func(w io.Writer) error {
				_, err := io.WriteString(w, calibrate.Script())
				return err
			})
		case !hasInput && flags.NFlag() > 0:
			return usagef("energy calibrate needs --power LOG or a PROFILE, or else --probes-from, --uplink or --downlink: run it with no arguments for a guide")
		case !hasInput:
			return show(calibrate.Guide)
		}
		if err := logFlags.options.Check(); err != nil {
			return usageError{err}
		}
		c := calibrate.Calibration{Radio: *radio}
		if model, err := earlier.read(); err != nil {
			return err
		} else if model != nil {
			c.Model = *model
		}
		if len(args) > 0 {
			if err := c.FromProfile(args[0], logFlags.options.Voltage); err != nil {
				return err
			}
		}
		if *logPath != "" {
			log, err := logFlags.read(*logPath)
			if err != nil {
				return err
			}
			if err := c.FromLog(log, *logPath); err != nil {
				return err
			}
		}
		if *report != "" {
			if err := c.FromReport(*report); err != nil {
				return err
			}
		}
		if hasSpeed {
			if err := c.FromSpeeds(*up, *down); err != nil {
				return err
			}
		}
		c.Model.Name = cmp.Or(*name, c.Model.Name)
		c.Finish()
		warn(c.Warnings...)
		// The earlier device file is no input here, so that it can be added to in place.
		return deliver(ctx, *output, append(args, *logPath, *report), func(w io.Writer) error {
			if err := c.Model.Write(w); err != nil {
				return fmt.Errorf("%s: %w", cmp.Or(*logPath, flags.Arg(0), *report, earlier.path), err)
			}
			return nil
		})
	}
}
