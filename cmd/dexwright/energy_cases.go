package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/energy/operations/cases"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/words"
)

// runnerFlags take the command after --, which runs an app.
type runnerFlags struct {
	flags   *pflag.FlagSet
	timeout time.Duration
}

func addRunnerFlags(flags *pflag.FlagSet) *runnerFlags {
	f := &runnerFlags{flags: flags}
	flags.DurationVar(&f.timeout, "timeout", 0, "drop a case that runs for longer than `TIME`, such as 90s (default: four times the whole app's run, and 2s)")
	return f
}

// split returns the arguments before --, and a runner if there are any after it.
func (f *runnerFlags) split(args []string, needed string) ([]string, *cases.Runner, error) {
	dash := f.flags.ArgsLenAtDash()
	switch {
	case dash == 0:
		return nil, nil, usagef("%s needs %s before --", f.flags.Name(), needed)
	case dash < 0 && f.flags.Changed("timeout"), f.timeout < 0:
		return nil, nil, usagef("--timeout needs a positive time, and a command after --")
	case dash < 0:
		return args, nil, nil
	}
	runner, err := cases.NewRunner(args[dash:], f.timeout)
	if err != nil {
		return nil, nil, usageError{err}
	}
	return args[:dash], runner, nil
}

func energyCasesCommand(flags *pflag.FlagSet) action {
	o := cases.Options{Warn: warn}
	var keys keyFlags
	output := flags.StringP("output", "o", "cases", "write the cases to the new folder `DIR`")
	flags.IntVar(&o.Count, "count", 48, "make `N` cases, of which the first is the whole app")
	flags.Uint64Var(&o.Seed, "seed", 1, "the `NUMBER` that decides what each case leaves out")
	flags.IntVar(&o.Trials, "trials", 50, "with a command after --, try leaving out each of the `N` busiest blocks")
	running := addRunnerFlags(flags)
	flags.StringArrayVar(&o.Rewrite.Include, "include", nil, "count and leave out only code that matches `GLOB`; the rest is a library")
	flags.StringArrayVar(&o.Rewrite.Exclude, "exclude", nil, "treat the code that matches `GLOB` as a library")
	flags.BoolVar(&o.Rewrite.AppOnly, "app-only", false, "treat well-known libraries so")
	flags.StringVar(&o.Rewrite.Mapping, "mapping", "", "match patterns against the original names in R8's or ProGuard's mapping `FILE`")
	flags.BoolVar(&o.Rewrite.Atomic, "atomic", false, "keep counts exact when threads race")
	keys.define(flags)
	return func(ctx context.Context, args []string) (err error) {
		if o.App, o.Runner, err = running.split(args, "APP"); err != nil {
			return err
		}
		if _, err := glob.Compile(slices.Concat(o.Rewrite.Include, o.Rewrite.Exclude)); err != nil {
			return usageError{err}
		}
		switch {
		case o.Count < 2 || o.Count > 10000:
			return usagef("--count needs a number from 2 to 10000")
		case o.Trials < 0, o.Runner == nil && flags.Changed("trials"):
			return usagef("--trials needs a number from 0 up, and a command after --")
		}
		app, err := apk.Open(o.App...)
		if err != nil {
			return err
		}
		defer app.Close()
		if o.Rewrite.Key, err = keys.load(app); err != nil {
			return err
		}
		o.Progress = progressBar()
		list, err := cases.Make(ctx, *output, o)
		if err != nil {
			return err
		}
		warn("these apps leave out some of their work on purpose, and may lose or spoil data: use a test device and test accounts, and never ship them")
		if len(list.Cases) < model.FewestCases {
			warn(fmt.Sprintf("energy fit needs %d cases, so measuring only these is of no use: raise --count, or select more of the code", model.FewestCases))
		}
		next := "Run each counting app once, and put its recordings in its folder. Measure each unprobed app, and fill in " + list.Path(cases.TableFile) + "."
		if o.Runner != nil {
			next = "Each has run, and is recorded. Fill in " + list.Path(cases.TableFile) + ", or give energy fit the same command to measure CPU time."
		}
		return show(fmt.Sprintf("Wrote %s to %s: the whole app, and the others without some of %s\n%s\n",
			words.Count(len(list.Cases), "case"), words.Printable(*output), words.Count(len(list.Blocks), "block"), words.Printable(next)))
	}
}
