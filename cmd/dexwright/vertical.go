package main

import (
	"cmp"
	"context"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/jni"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/vertical/join"
	"github.com/dexwright/dexwright/internal/vertical/resolve"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	verticalshow "github.com/dexwright/dexwright/internal/vertical/show"
	"github.com/dexwright/dexwright/profile"
)

var verticalFormats = map[string]func(*verticalshow.View, io.Writer) error{
	"text": (*verticalshow.View).Text, "json": (*verticalshow.View).JSON, "html": (*verticalshow.View).HTML,
	"dot": (*verticalshow.View).Dot, "pprof": (*verticalshow.View).Pprof, "folded": (*verticalshow.View).Folded,
}

// A verticalJob is the command line of vertical.
type verticalJob struct {
	samples, app, mapping, log, output string
	recordings                         []string
	format                             *string
	offset                             *float64
	resolve                            resolve.Options
	show                               verticalshow.Options
	power                              *powerFlags
	device                             *deviceFlag
}

func verticalCommand(flags *pflag.FlagSet) action {
	var j verticalJob
	flags.StringVar(&j.app, "app", "", "the `FILE` of the app that ran, instrumented or not, for its methods and lines")
	j.format = choiceFlag(flags, "format", "the kind of report", "text", "json", "html", "dot", "pprof", "folded")
	flags.StringVarP(&j.output, "output", "o", "", "write to `FILE` in place of standard output")
	flags.StringVar(&j.mapping, "mapping", "", "restore names and lines from R8's or ProGuard's mapping `FILE`")
	flags.StringArrayVar(&j.resolve.Symbols, "symfs", nil, "find copies of the device's libraries under `DIR`")
	flags.StringVar(&j.resolve.Kallsyms, "kallsyms", "", "name the kernel's functions from `FILE`, a copy of /proc/kallsyms")

	f := &j.show.Filter
	flags.StringVar(&f.Event, "event", "", "show the event `NAME`, of a recording that has several")
	flags.StringArrayVar(&f.Processes, "process", nil, "keep the samples of the process with this `NAME` or id")
	flags.StringArrayVar(&f.Threads, "thread", nil, "keep the samples of the threads with this `NAME` or id")
	flags.StringArrayVar(&f.Packages, "package", nil, "keep the samples with a class that matches `GLOB` on their stack, and charge them to it")
	flags.StringArrayVar(&f.Methods, "method", nil, "keep the samples with a method or function that matches `GLOB` on their stack")
	flags.BoolVar(&j.show.Interpreter, "interpreter", false, "keep ART's own frames between the methods")
	top := flags.Uint16("top", 10, "show `N` entries of each list as text, or all for 0")
	nodes := flags.Uint16("nodes", 50, "keep `N` functions in --format dot, or all for 0")
	flags.BoolVar(&j.show.CallersOnly, "callers-only", false, "leave the sampled frame out of --format folded, as simpleperf's stackcollapse.py does")

	flags.StringArrayVar(&j.recordings, "recording", nil, "join the trace in `DIR`, which the instrumented --app made in the same run")
	flags.StringVar(&j.log, "power", "", "the power log of the run, a `FILE` from a meter or from Perfetto")
	ofPower := pflag.NewFlagSet("", pflag.ContinueOnError)
	ofPower.SortFlags = false
	offset := ofPower.Float64("offset", 0, "the log's time in `SECONDS` of the first sample")
	j.device, j.power = addDeviceFlag(ofPower), addPowerFlags(ofPower)
	flags.AddFlagSet(ofPower)

	return func(ctx context.Context, args []string) error {
		var forPower string
		ofPower.VisitAll(func(f *pflag.Flag) {
			if f.Changed {
				forPower = cmp.Or(forPower, f.Name)
			}
		})
		switch {
		case len(args) > 1:
			return usagef("vertical reads one recording, not %d: name the app with --app, and a trace with --recording", len(args))
		case j.recordings != nil && j.app == "":
			return usagef("--recording needs --app, the instrumented app that made it")
		case forPower != "" && j.log == "":
			return usagef("--%s needs --power FILE", forPower)
		case j.show.CallersOnly && *j.format != "folded":
			return usagef("--callers-only needs --format folded")
		case flags.Changed("nodes") && *j.format != "dot":
			return usagef("--nodes needs --format dot")
		case math.IsNaN(*offset) || math.IsInf(*offset, 0):
			return usagef("--offset %v is not a time", *offset)
		case flags.Changed("offset"):
			j.offset = offset
		}
		if err := f.Check(); err != nil {
			return usageError{err}
		}
		if err := checkOutput(flags, *j.format, *j.format == "pprof", j.output); err != nil {
			return err
		}
		j.samples, j.show.Title, j.show.Top, j.show.Nodes = args[0], filepath.Base(args[0]), int(*top), int(*nodes)
		return j.run(ctx)
	}
}

func (j *verticalJob) run(ctx context.Context) (err error) {
	var waitForLog func() (*power.Log, error)
	if j.log != "" {
		if waitForLog, err = j.power.start(j.log); err != nil {
			return err
		}
	}
	if j.app != "" {
		if j.resolve.App, err = apk.Open(j.app); err != nil {
			return about(j.app, err)
		}
		defer j.resolve.App.Close()
	}
	if err := j.readMapping(); err != nil {
		return err
	}
	p, err := resolve.Read(j.samples, j.resolve)
	if err != nil {
		return about(j.samples, err)
	}
	view, err := j.view(ctx, p, waitForLog)
	warn(p.Warnings...)
	if err != nil {
		return err
	}
	inputs := append([]string{j.samples, j.app, j.mapping, j.resolve.Kallsyms, j.log, j.device.path}, j.recordings...)
	inputs = slices.DeleteFunc(inputs, func(path string) bool { return path == "" })
	return deliver(ctx, j.output, inputs, func(w io.Writer) error { return verticalFormats[*j.format](view, w) })
}

func (j *verticalJob) readMapping() (err error) {
	switch {
	case j.mapping == "":
		return nil
	case j.resolve.App == nil:
		j.resolve.Mapping, err = mapping.ReadFile(j.mapping)
	default:
		j.resolve.Mapping, err = report.ReadMapping(j.mapping, j.resolve.App)
	}
	if err == nil {
		warn(j.resolve.Mapping.Warnings()...)
	}
	return err
}

// view joins to the samples all that was named, and filters them.
func (j *verticalJob) view(ctx context.Context, p *sampled.Profile, waitForLog func() (*power.Log, error)) (_ *verticalshow.View, err error) {
	if j.recordings != nil {
		if err := j.joinTrace(ctx, p); err != nil {
			return nil, err
		}
	}
	if waitForLog != nil {
		if err := j.joinPower(p, waitForLog); err != nil {
			return nil, err
		}
	}
	view, err := verticalshow.New(p, j.show)
	if err != nil || !slices.Contains([]string{"text", "json", "html"}, *j.format) {
		return view, about(j.samples, err)
	}
	var native *jni.Input
	if j.resolve.App != nil {
		if native, err = jni.Find(j.resolve.App); err != nil {
			p.Warnings = append(p.Warnings, "JNI calls are not predicted: "+about(j.app, err).Error())
		}
	}
	view.JNI, err = join.JNI(ctx, p, native)
	return view, about(j.app, err)
}

func (j *verticalJob) joinTrace(ctx context.Context, p *sampled.Profile) error {
	trace, err := profile.Read(j.resolve.App, j.recordings...)
	if err != nil {
		return about(j.app, err)
	}
	p.Warnings, j.recordings = append(p.Warnings, trace.Warnings...), trace.Recordings
	j.show.Trace, err = join.Trace(ctx, p, trace, j.resolve.Mapping)
	return about(j.samples, err)
}

func (j *verticalJob) joinPower(p *sampled.Profile, waitForLog func() (*power.Log, error)) error {
	device, err := j.device.read()
	if err != nil {
		return err
	}
	log, err := waitForLog()
	if err != nil {
		return err
	}
	j.show.Energy, err = join.Power(p, log, join.PowerOptions{Trace: j.show.Trace, Offset: j.offset, Device: device})
	return about(j.log, err)
}
