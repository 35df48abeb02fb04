package main

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/energy/operations/estimate"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/energy/operations/stored"
	"github.com/dexwright/dexwright/internal/report"
)

// An estimateJob is the command line of energy estimate.
type estimateJob struct {
	model, output string
	format        *string
	top           uint16
	budget        estimate.Budget
	after, before report.Input
}

func energyEstimateCommand(flags *pflag.FlagSet) action {
	var j estimateJob
	flags.StringVar(&j.model, "model", "cases/model.json", "the `FILE` that energy fit wrote")
	j.format = choiceFlag(flags, "format", "the kind of report", "text", "json")
	flags.StringVarP(&j.output, "output", "o", "", "write to `FILE` in place of standard output")
	flags.StringVar(&j.after.Mapping, "mapping", "", "restore names and lines from R8's or ProGuard's mapping `FILE`")
	flags.Uint16Var(&j.top, "top", 20, "show `N` entries of each list as text, or all for 0")
	flags.Var(&j.budget, "budget", "exit with 1 if the run costs more than this, as 2.5J or 40ms; or with --diff, if it grew by more, as 5%")
	defineDiffFlags(flags, &j.before)
	return func(ctx context.Context, args []string) error {
		j.after.App, j.after.Recordings = args[0], args[1:]
		if err := cmp.Or(checkOutput(flags, *j.format, false, j.output), completeDiff(&j.before, &j.after)); err != nil {
			return err
		}
		return j.run(ctx)
	}
}

func (j *estimateJob) run(ctx context.Context) error {
	m, err := model.Read(j.model)
	if err != nil {
		return err
	}
	if err := j.budget.Fits(m.Measure, j.before.Recordings != nil); err != nil {
		return usageError{err}
	}
	inputs := []string{j.model}
	load := func(in report.Input, which string) (*estimate.Estimate, error) {
		run, err := operations.Load(in)
		if err != nil {
			return nil, about(in.App, err)
		}
		e := estimate.New(m, run)
		for _, warning := range slices.Concat(run.Report.Profile.Warnings, run.Report.Warnings, e.Warnings()) {
			warn(which + warning)
		}
		inputs = append(append(inputs, in.App, in.Mapping), run.Report.Profile.Recordings...)
		return e, nil
	}
	e, err := load(j.after, "")
	if err != nil {
		return err
	}
	if j.before.Recordings != nil {
		before, err := load(j.before, "in the run of --diff, ")
		if err != nil {
			return err
		}
		e.Compare(before)
	}
	err = deliver(ctx, j.output, inputs, func(w io.Writer) error {
		if *j.format == "json" {
			return stored.Write(w, e)
		}
		e.WriteText(w, int(j.top))
		return nil
	})
	if err != nil {
		return err
	}
	return j.budget.Check(e)
}
