package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/device"
)

func runCommand(flags *pflag.FlagSet) func(context.Context, []string) error {
	options, plan := deviceFlags(flags), &device.Plan{Stdout: os.Stdout}
	flags.StringVar(&plan.Test, "test", "", "run the tests in this `APK`, as instrument --test signed it")
	flags.StringVar(&plan.Runner, "runner", "", "use this runner `CLASS`, if the test APK declares several")
	arguments := flags.StringArrayP("arg", "e", nil, "pass `KEY=VALUE` to the runner, such as class=com.x.ATest")
	flags.BoolVar(&plan.Orchestrator, "orchestrator", false, "run each test in a process of its own, through Test Orchestrator")
	flags.UintVar(&plan.Events, "monkey", 1000, "without --test or a command after --, have Monkey send `N` events")
	flags.Int64Var(&plan.Seed, "seed", 1, "Monkey's seed, a `NUMBER`")
	flags.DurationVar(&plan.Throttle, "throttle", 50*time.Millisecond, "Monkey's pause between events, a `TIME`")
	flags.DurationVar(&plan.Timeout, "timeout", 0, "stop the app after this `TIME`, such as 20m, then collect and fail")
	flags.BoolVar(&plan.Sample, "sample", false, "also record with simpleperf, for dexwright vertical; the app then needs no probes")
	flags.StringArrayVar(&plan.Helpers, "install", nil, "also install this `APK`, such as Test Orchestrator's")
	flags.StringArrayVar(&plan.InstallOptions, "install-option", nil, "pass `OPTION` to adb install for the app, such as -g")
	flags.BoolVar(&plan.Replace, "replace", false, "uninstall a package that has another signer or is newer, which deletes its data")
	return func(ctx context.Context, args []string) error {
		if dash := flags.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) > 1) {
			return usagef("run takes one app, and a command only after --: for split APKs, give their folder")
		}
		plan.Command = args[1:]
		for _, argument := range *arguments {
			key, value, found := strings.Cut(argument, "=")
			if !found || key == "" {
				return usagef("--arg needs KEY=VALUE, not %q", argument)
			}
			plan.Arguments = append(plan.Arguments, device.Argument{Key: key, Value: value})
		}
		if err := checkPlan(plan, flags); err != nil {
			return err
		}
		return collecting(options, args[0], func() (device.Collected, error) { return device.Run(ctx, *options, *plan) })
	}
}

func checkPlan(plan *device.Plan, flags *pflag.FlagSet) error {
	given := func(names ...string) bool { return slices.ContainsFunc(names, flags.Changed) }
	test, command, monkey := plan.Test != "", len(plan.Command) > 0, given("monkey", "seed", "throttle")
	switch {
	case !test && given("test"):
		return usagef("give --test an APK")
	case test && command, monkey && (test || command):
		return usagef("choose one of --test, Monkey's flags and a command")
	case !test && given("runner", "arg", "orchestrator"):
		return usagef("--runner, --arg and --orchestrator need --test")
	case plan.Seed == 0:
		return usagef("Monkey takes the seed 0 to mean the time of day: give another")
	case plan.Events == 0, plan.Throttle < 0, plan.Timeout < 0:
		return usagef("--monkey must be above 0, and --throttle and --timeout cannot be below it")
	}
	return nil
}
