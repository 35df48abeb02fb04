package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/energy/operations/cases"
	"github.com/dexwright/dexwright/internal/energy/operations/measure"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/words"
)

// A fitJob is the command line of energy fit.
type fitJob struct {
	output, table, mapping string
	format                 *string
	timer                  measure.Timer
	power                  *powerFlags
}

func energyFitCommand(flags *pflag.FlagSet) action {
	j := fitJob{timer: measure.Timer{Warn: warn}}
	flags.StringVarP(&j.output, "output", "o", "", "write the model to `FILE` (default: model.json among the cases)")
	flags.StringVar(&j.table, "measurements", "", "read the table in `FILE` (default: "+cases.TableFile+" among the cases)")
	flags.IntVar(&j.timer.Runs, "runs", cases.Repeats, "with a command after --, measure the CPU time of each case `N` times")
	running := addRunnerFlags(flags)
	flags.Uint64Var(&j.timer.Seed, "seed", 1, "the `NUMBER` that orders the runs, and divides the cases for cross-validation")
	flags.StringVar(&j.mapping, "mapping", "", "name library functions from R8's or ProGuard's mapping `FILE`")
	j.format = choiceFlag(flags, "format", "the form of the summary", "text", "json")
	j.power = addPowerFlags(flags)
	return func(ctx context.Context, args []string) (err error) {
		if args, j.timer.Runner, err = running.split(args, "DIR"); err != nil {
			return err
		}
		switch timed := j.timer.Runner != nil; {
		case len(args) > 1:
			return usagef("energy fit takes one folder of cases: put -- before a command")
		case timed && j.table != "":
			return usagef("--measurements goes with no command after --, which takes its own")
		case j.timer.Runs < 1, !timed && flags.Changed("runs"):
			return usagef("--runs needs a positive number, and a command after --")
		case j.output == "-":
			return usagef("the model cannot go to standard output, which has the summary: use --format json")
		}
		if err := j.power.options.Check(); err != nil {
			return usageError{err}
		}
		return j.run(ctx, args[0])
	}
}

func (j *fitJob) run(ctx context.Context, dir string) error {
	list, err := cases.Read(dir)
	if err != nil {
		return err
	}
	j.output, j.table = cmp.Or(j.output, list.Path("model.json")), cmp.Or(j.table, list.Path(cases.TableFile))
	if err := atomicfile.Check(j.output, []string{j.table, j.mapping, list.Path(cases.ListFile)}); err != nil {
		return err
	}
	table, err := j.measurements(ctx, list)
	if err != nil {
		return err
	}
	samples, err := measure.Samples(ctx, list, table, j.mapping, warn)
	if err != nil {
		return err
	}
	m, err := model.Fit(list.App, table.Measure, samples, j.timer.Seed)
	if err != nil {
		return about(dir, err)
	}
	if err := atomicfile.Write(ctx, j.output, nil, m.Write); err != nil {
		return err
	}
	warn(m.Warnings()...)
	return deliver(ctx, "", nil, func(w io.Writer) error {
		if *j.format == "json" {
			return m.Write(w)
		}
		m.WriteText(w)
		_, err := fmt.Fprintf(w, "\nWrote %s\n", words.Printable(j.output))
		return err
	})
}

// measurements keeps the times that it takes, for another fit.
func (j *fitJob) measurements(ctx context.Context, list *cases.List) (*measure.Table, error) {
	if j.timer.Runner == nil {
		return measure.ReadTable(j.table, list, j.power.options, warn)
	}
	j.timer.Progress = progressBar()
	table, err := j.timer.Time(ctx, list)
	if err != nil {
		return nil, err
	}
	return table, atomicfile.Write(ctx, list.Path("times.csv"), nil, func(w io.Writer) error { return table.Write(w, list) })
}
