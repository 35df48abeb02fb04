package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/energy/power"
	energyshow "github.com/dexwright/dexwright/internal/energy/show"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
)

var attributeFormats = map[string]func(*energyshow.View, io.Writer) error{
	"text": (*energyshow.View).Text, "json": (*energyshow.View).JSON,
	"html": (*energyshow.View).HTML, "pprof": (*energyshow.View).Pprof,
}

// An attributeJob is the command line of energy attribute.
type attributeJob struct {
	input       report.Input
	log, output string
	format      *string
	offset      *float64
	sources     []string
	top         uint16
	power       *powerFlags
	device      *deviceFlag
}

func energyAttributeCommand(flags *pflag.FlagSet) action {
	var j attributeJob
	measure := choiceFlag(flags, "measure", "what to attribute; time needs no power log", "energy", "time")
	j.format = choiceFlag(flags, "format", "the kind of report", "text", "json", "html", "pprof")
	flags.StringVarP(&j.output, "output", "o", "", "write to `FILE` in place of standard output")
	flags.StringArrayVar(&j.sources, "source", nil, "find the source files under `DIR`")
	flags.StringVar(&j.input.Mapping, "mapping", "", "restore names and lines from R8's or ProGuard's mapping `FILE`")
	flags.Uint16Var(&j.top, "top", 20, "show `N` entries of each list as text, or all for 0")

	ofEnergy := pflag.NewFlagSet("", pflag.ContinueOnError)
	ofEnergy.SortFlags = false
	ofEnergy.StringVar(&j.log, "power", "", "the power log of the run, a `FILE` from a meter or from Perfetto")
	offset := ofEnergy.Float64("offset", 0, "the log's time in `SECONDS` at which the recording starts")
	j.device, j.power = addDeviceFlag(ofEnergy), addPowerFlags(ofEnergy)
	flags.AddFlagSet(ofEnergy)

	return func(ctx context.Context, args []string) error {
		j.input.App, j.input.Recordings = args[0], args[1:]
		var given string
		ofEnergy.VisitAll(func(f *pflag.Flag) {
			if f.Changed {
				given = cmp.Or(given, f.Name)
			}
		})
		switch {
		case *measure == "time" && given != "":
			return usagef("--measure time has no use for --%s: leave out one of them", given)
		case *measure == "energy" && j.log == "":
			return usagef("energy attribute needs --power FILE, or --measure time if you have no power log")
		case math.IsNaN(*offset) || math.IsInf(*offset, 0):
			return usagef("--offset %v is not a time", *offset)
		case flags.Changed("offset"):
			j.offset = offset
		}
		if err := checkOutput(flags, *j.format, *j.format == "pprof", j.output); err != nil {
			return err
		}
		return j.run(ctx)
	}
}

func (j *attributeJob) run(ctx context.Context) (err error) {
	o := attribute.Options{Offset: j.offset}
	if o.Device, err = j.device.read(); err != nil {
		return err
	}
	if j.input.Sources, err = coverage.FindSources(j.sources); err != nil {
		return err
	}
	var waitForLog func() (*power.Log, error)
	if j.log != "" {
		if waitForLog, err = j.power.start(j.log); err != nil {
			return err
		}
	}
	if o.App, err = apk.Open(j.input.App); err != nil {
		return about(j.input.App, err)
	}
	defer o.App.Close()
	source, err := report.Read(o.App, j.input)
	if err != nil {
		return about(j.input.App, err)
	}
	warn(slices.Concat(source.Profile.Warnings, source.Warnings, j.input.Sources.Warnings(), report.SourceWarnings(source, false))...)
	var log *power.Log
	var logSource string
	if waitForLog != nil {
		if log, err = waitForLog(); err != nil {
			return err
		}
		logSource = log.Source
	}
	result, err := attribute.Run(ctx, source.Profile, log, o)
	if errors.As(err, new(align.Mismatch)) {
		return about(j.log, err)
	} else if err != nil {
		return about(j.input.App, err)
	}
	view := energyshow.New(result, source, logSource, report.Options{Title: filepath.Base(j.input.App), Top: int(j.top)})
	warn(view.AllWarnings()...)
	inputs := append([]string{j.input.App, j.input.Mapping, j.log, j.device.path}, source.Profile.Recordings...)
	inputs = slices.DeleteFunc(inputs, func(path string) bool { return path == "" })
	return deliver(ctx, j.output, inputs, func(w io.Writer) error { return attributeFormats[*j.format](view, w) })
}
