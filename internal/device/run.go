package device

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// A Plan says how to install an app and how to exercise it: by Test if that is set, else by Command, else by Monkey.
type Plan struct {
	// Helpers are further APKs to install, such as Test Orchestrator's.
	Helpers []string
	// InstallOptions go to adb install, for the app alone.
	InstallOptions []string
	// Replace allows uninstalling a package that cannot be updated.
	Replace bool

	// Test is the path of a test APK, and Runner the class to use if it declares several.
	Test, Runner string
	Arguments    []Argument
	Orchestrator bool

	// Command runs on this machine, with ANDROID_SERIAL set, and with Stdout for its output.
	Command []string
	Stdout  io.Writer

	// Events, Seed and Throttle are for Monkey.
	Events   uint
	Seed     int64
	Throttle time.Duration

	// Timeout bounds the exercise, unless it is zero.
	Timeout time.Duration

	// Sample records the exercise with simpleperf. The app then needs no probes.
	Sample bool
}

// An Argument is for the test runner.
type Argument struct{ Key, Value string }

type runner struct {
	*session
	plan Plan
}

// Collected is what was copied from the device.
type Collected struct {
	Recordings int
	// Samples has the paths of simpleperf's files, and Next the command that shows the largest.
	Samples []string
	Next    string
}

// Run installs the app, exercises it, and copies what this recorded. It collects also after the exercise has failed,
// and then returns both.
func Run(ctx context.Context, o Options, plan Plan) (c Collected, err error) {
	a, err := readInstallable(o.App)
	if err != nil {
		return c, err
	}
	r := &runner{plan: plan}
	exercise, others, err := r.prepare(a)
	if err != nil {
		return c, err
	}
	if r.session, err = begin(ctx, a, o, plan.Sample); err != nil {
		return c, err
	}
	if plan.Sample && r.level < samplingLevel {
		return c, fmt.Errorf("%s has API level %d, and no simpleperf of its own: use Android 10 or later, or record with the NDK's app_profiler.py", r.serial, r.level)
	}
	if err := r.installAll(ctx, others); err != nil {
		return c, err
	}
	earlier, err := r.list(ctx)
	if err != nil {
		return c, err
	}
	// An app can start itself after an update, and would go on recording into one of those files.
	if err := r.stop(ctx, a.Package); err != nil {
		return c, err
	}
	var sampler *sampler
	if plan.Sample {
		if sampler, err = r.startSampler(ctx); err != nil {
			return c, err
		}
	}
	failure := r.withTimeout(ctx, exercise)
	// The first failure is the run's.
	also := func(err error) {
		if failure == nil {
			failure = err
		} else if err != nil {
			r.warn("%v", err)
		}
	}
	if plan.Sample {
		c.Samples, err = sampler.finish(ctx)
		also(err)
	}
	if a.records() {
		c.Recordings, err = r.collect(ctx, earlier)
		also(err)
	}
	c.Next = r.verticalCommand(c)
	return c, failure
}

// prepare reads the other inputs, so that a mistake in them shows before the device is touched.
func (r *runner) prepare(a *app) (exercise func(context.Context) error, others []*app, err error) {
	for _, path := range r.plan.Helpers {
		helper, err := readInstallable(path)
		if err != nil {
			return nil, nil, err
		}
		others = append(others, helper)
	}
	switch {
	case r.plan.Test != "":
		tests, err := readSuite(r.plan.Test, r.plan.Runner, a)
		if err != nil {
			return nil, nil, err
		}
		return func(ctx context.Context) error { return r.test(ctx, tests) }, append(others, tests.app), nil
	case len(r.plan.Command) > 0:
		if _, err := exec.LookPath(r.plan.Command[0]); err != nil {
			return nil, nil, fmt.Errorf("%s: is not a program on this machine; for one on the device, start with adb shell", r.plan.Command[0])
		}
		return r.command, others, nil
	}
	return r.monkey, others, nil
}

func (r *runner) installAll(ctx context.Context, others []*app) error {
	if err := r.install(ctx, r.app, r.plan.InstallOptions...); err != nil {
		return err
	}
	for _, other := range others {
		var options []string
		// From Android 11 on, an app sees only the packages that it declares, and the runner must see these.
		if r.level >= 30 && (other.Package == orchestratorPackage || other.Package == servicesPackage) {
			options = []string{"--force-queryable"}
		}
		if err := r.install(ctx, other, options...); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) withTimeout(ctx context.Context, exercise func(context.Context) error) error {
	if r.plan.Timeout == 0 {
		return exercise(ctx)
	}
	limited, cancel := context.WithTimeout(ctx, r.plan.Timeout)
	defer cancel()
	err := exercise(limited)
	if err == nil || limited.Err() == nil || ctx.Err() != nil {
		return err
	}
	// The tests go on without adb. The orchestrator is stopped first, or it would start the next one.
	var errs []error
	if r.plan.Orchestrator {
		errs = append(errs, r.stop(ctx, orchestratorPackage))
	}
	for _, err := range append(errs, pause(ctx), r.stop(ctx, r.app.Package)) {
		if err != nil {
			r.warn("%v", err)
		}
	}
	return fmt.Errorf("stopped after %v: look for a hang, or raise --timeout", r.plan.Timeout)
}

func (r *runner) command(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, r.plan.Command[0], r.plan.Command[1:]...)
	cmd.Env = append(os.Environ(), "ANDROID_SERIAL="+r.serial, "DEXWRIGHT_PACKAGE="+r.app.Package)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = os.Stdin, r.plan.Stdout, r.Log, time.Second
	err := cmd.Run()
	_ = pause(ctx) // Collecting notices an interrupt.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s: %w", r.plan.Command[0], err)
	}
	return nil
}

// monkeyTroubles start the lines that say why Monkey stopped.
var monkeyTroubles = []string{"// CRASH", "// NOT RESPONDING", "** No activities found", "** New native crash", "** Monkey aborted", "** Error"}

func (r *runner) monkey(ctx context.Context) error {
	p := &r.plan
	r.note("Running Monkey for %d events, with seed %d.", p.Events, p.Seed)
	// System keys would change the volume and start calls, and Monkey refuses them on a device that has none.
	script := quote("monkey", "-p", r.app.Package, "-s", strconv.FormatInt(p.Seed, 10), "--pct-syskeys", "0",
		"--throttle", strconv.FormatInt(p.Throttle.Milliseconds(), 10), fmt.Sprint(p.Events))
	var trouble, last string
	status, err := r.lines(ctx, script, func(line string) {
		for _, start := range monkeyTroubles {
			if trouble == "" && strings.HasPrefix(line, start) {
				trouble = strings.Trim(line, "/*. ")
			}
		}
		if last = line; trouble != "" {
			r.note("%s", strings.ReplaceAll(line, "\t", "    "))
		}
	})
	_ = pause(ctx) // Collecting notices an interrupt.
	switch {
	case err != nil:
		return err
	case trouble != "":
		return fmt.Errorf("monkey stopped, with seed %d: %s", p.Seed, trouble)
	case status != 0:
		return fmt.Errorf("monkey failed with exit status %d: %s", status, last)
	}
	return nil
}
