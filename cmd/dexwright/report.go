package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/report/perfetto"
	"github.com/dexwright/dexwright/internal/report/pprof"
	"github.com/dexwright/dexwright/profile"
)

type reportFormat struct {
	name  string
	write func(io.Writer, *coverage.Report, report.Options) error
	diff  func(w io.Writer, before *report.Baseline, after *coverage.Report, o report.Options) error
	// offload writes the report of an app that offloads and has no probes, if the format can.
	offload func(io.Writer, report.Options) error
	// lines says that the format lists every line with its coverage.
	lines bool
	// binary says that the format is not for a terminal.
	binary bool
	// code says that the format shows bytecode.
	code bool
}

var reportFormats = []reportFormat{
	{name: "text", write: report.Text, diff: report.DiffText, offload: report.OffloadText},
	{name: "json", write: report.JSON, diff: report.DiffJSON, offload: report.OffloadJSON},
	{name: "lcov", write: report.LCOV, lines: true},
	{name: "jacoco", write: report.JaCoCo, lines: true},
	{name: "cobertura", write: report.Cobertura, lines: true},
	{name: "html", write: report.HTML, offload: report.OffloadHTML, code: true},
	{name: "pprof", write: func(w io.Writer, r *coverage.Report, o report.Options) error { return pprof.Write(w, r, o.Title) }, binary: true},
	{name: "perfetto", write: func(w io.Writer, r *coverage.Report, _ report.Options) error { return perfetto.Write(w, r) }, binary: true},
}

// otherExtensions are those of the formats other than text.
var otherExtensions = []string{".json", ".info", ".lcov", ".xml", ".html", ".gz", ".pprof", ".pftrace"}

// A reportJob is the command line of report.
type reportJob struct {
	format        reportFormat
	output        string
	sources       []string
	top           uint16
	gate          report.Gate
	after, before report.Input
}

func reportCommand(flags *pflag.FlagSet) func(context.Context, []string) error {
	var j reportJob
	var names []string
	for _, f := range reportFormats {
		names = append(names, f.name)
	}
	format := choiceFlag(flags, "format", "the kind of report", names...)
	flags.StringVarP(&j.output, "output", "o", "", "write to `FILE` in place of standard output")
	flags.StringArrayVar(&j.sources, "source", nil, "find the source files under `DIR`")
	flags.StringVar(&j.after.Mapping, "mapping", "", "restore names and lines from R8's or ProGuard's mapping `FILE`")
	flags.Uint16Var(&j.top, "top", 20, "show `N` entries of each list as text, or all for 0")
	flags.BoolVar(&j.after.Unfiltered, "no-filter", false, "count generated code for coverage too")
	flags.Var(&j.gate, "fail-under", "exit with 1 if line coverage is under this; or name counters, as lines=80,branches=60")
	defineDiffFlags(flags, &j.before)
	return func(ctx context.Context, args []string) error {
		j.format, j.after.App, j.after.Recordings = reportFormats[slices.Index(names, *format)], args[0], args[1:]
		if err := checkOutput(flags, j.format.name, j.format.binary, j.output); err != nil {
			return err
		}
		if err := j.check(); err != nil {
			return err
		}
		return j.run(ctx)
	}
}

// checkOutput looks for a report that would go where it does not belong.
func checkOutput(flags *pflag.FlagSet, format string, binary bool, output string) error {
	if !flags.Changed("format") && slices.Contains(otherExtensions, filepath.Ext(output)) {
		warn(output + " gets a text report: choose another kind with --format")
	}
	if binary && output == "" && term.IsTerminal(int(os.Stdout.Fd())) {
		return usagef("--format %s is binary: name a file with -o", format)
	}
	return nil
}

func (j *reportJob) check() error {
	if j.before.Recordings != nil && j.format.diff == nil {
		return usagef("--diff needs --format text or json")
	}
	if err := completeDiff(&j.before, &j.after); err != nil {
		return err
	}
	warn(j.gate.Warnings()...)
	return nil
}

func (j *reportJob) run(ctx context.Context) (err error) {
	// A large app's report holds hundreds of megabytes, which the collector would by default let double.
	debug.SetGCPercent(25)
	if j.after.Sources, err = coverage.FindSources(j.sources); err != nil {
		return err
	}
	options := report.Options{Title: filepath.Base(j.after.App), Top: int(j.top)}
	if options.Offload, err = report.LoadOffload(j.after); err != nil {
		return about(j.after.App, err)
	}
	var inputs []string
	if offload := options.Offload; offload != nil {
		if inputs = slices.Clone(offload.Files); offload.Alone {
			return j.offloadAlone(ctx, options, inputs)
		}
	}
	load := func(in report.Input) (*coverage.Report, error) {
		in.Untimed = j.format.lines || j.format.code || j.before.Recordings != nil
		r, err := report.Load(in)
		if err == nil && (j.format.lines || j.gate.IsSet() || j.before.Recordings != nil) {
			err = report.NeedsCounts(r)
		}
		if err != nil {
			return nil, about(in.App, err)
		}
		if !j.format.code {
			r.Profile.ForgetCode()
		}
		if options.Offload != nil && slices.Equal(in.Recordings, j.after.Recordings) {
			r.Warnings = append(r.Warnings, options.Offload.Warnings...)
		}
		warn(slices.Concat(r.Profile.Warnings, r.Warnings)...)
		inputs = append(append(inputs, in.App, cmp.Or(in.Mapping, in.App)), r.Profile.Recordings...)
		return r, nil
	}
	var baseline *report.Baseline
	if j.before.Recordings != nil {
		// Another build had other sources.
		if j.before.Unfiltered = j.after.Unfiltered; j.before.App == j.after.App {
			j.before.Sources = j.after.Sources
		}
		before, err := load(j.before)
		if err != nil {
			return err
		}
		baseline = report.NewBaseline(before)
	}
	r, err := load(j.after)
	if err != nil {
		return err
	}
	warn(slices.Concat(j.after.Sources.Warnings(), report.SourceWarnings(r, j.format.lines))...)
	if j.format.lines || j.format.code || j.gate.IsSet() || r.Profile.Mode == profile.Coverage {
		warn(report.CoverageWarnings(r)...)
	}
	write := func(w io.Writer) error {
		if baseline != nil {
			return j.format.diff(w, baseline, r, options)
		}
		return j.format.write(w, r, options)
	}
	if err := deliver(ctx, j.output, inputs, write); err != nil {
		return err
	}
	return j.gate.Check(r)
}

// offloadAlone reports on an app that has decisions, but no counts.
func (j *reportJob) offloadAlone(ctx context.Context, options report.Options, inputs []string) error {
	if j.format.offload == nil || j.gate.IsSet() || j.before.Recordings != nil {
		return fmt.Errorf("%s: the app has no probes, so only its decisions can be shown, as text, json or html: for more, instrument it in another --mode", j.after.App)
	}
	warn(options.Offload.Warnings...)
	inputs = append(inputs, j.after.App, cmp.Or(j.after.Mapping, j.after.App))
	return deliver(ctx, j.output, inputs, func(w io.Writer) error { return j.format.offload(w, options) })
}
