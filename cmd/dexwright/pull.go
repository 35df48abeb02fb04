package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/device"
	"github.com/dexwright/dexwright/internal/words"
)

func pullCommand(flags *pflag.FlagSet) func(context.Context, []string) error {
	options := deviceFlags(flags)
	return func(ctx context.Context, args []string) error {
		if len(args) > 1 {
			return usagef("pull takes one app: for split APKs, give their folder")
		}
		return collecting(options, args[0], func() (c device.Collected, err error) {
			c.Recordings, err = device.Pull(ctx, *options)
			return c, err
		})
	}
}

func deviceFlags(flags *pflag.FlagSet) *device.Options {
	o := &device.Options{Log: os.Stderr}
	flags.StringVarP(&o.Output, "output", "o", "recordings", "copy the recordings to `DIR`")
	flags.StringVarP(&o.Serial, "serial", "s", "", "use the device with this `SERIAL` (default: ANDROID_SERIAL, or the only one)")
	flags.StringVar(&o.ADB, "adb", "", "use this `PROGRAM` (default: adb on PATH, or under ANDROID_HOME)")
	flags.BoolVar(&o.Remove, "remove", false, "stop the app, and delete from the device the recordings that were copied")
	return o
}

// collecting reports what work has collected, also if it then failed.
func collecting(o *device.Options, app string, work func() (device.Collected, error)) error {
	if o.App = app; o.Output == "" {
		return usagef("give -o a folder")
	}
	c, err := work()
	say := func(format string, args ...any) {
		err = errors.Join(err, show(words.Printable(fmt.Sprintf(format, args...))+"\n"))
	}
	if c.Recordings > 0 {
		say("Collected %s in %s.", words.Count(c.Recordings, "recording"), o.Output)
	}
	switch n := len(c.Samples); {
	case n == 1:
		say("Collected samples in %s. To see them:", c.Samples[0])
	case n > 1:
		say("Collected samples in %s to %s, a file for each start of the app. To see the largest:", c.Samples[0], c.Samples[n-1])
	default:
		return err
	}
	say("  %s", c.Next)
	return err
}
