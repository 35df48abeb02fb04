// Dexwright instruments Android apps, and reports what they then record. Run it without arguments for its commands.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/words"
)

var commands = table{
	{
		"instrument", "APP...", "Add probes to an app, and sign it", instrumentCommand,
		[]string{"app.apk --mode coverage --test app-androidTest.apk", "app.apk --include 'com.x.*' --ks release.jks --ks-pass env:PASSWORD -o probed.apk",
			"app.apk --offload plan.json --secret secret"},
	},
	{
		"run", "INSTRUMENTED", "Install an instrumented app, exercise it, and collect its recordings", runCommand,
		[]string{"app-instrumented.apk --test app-androidTest-signed.apk -o recordings", "app-instrumented.apk --monkey 5000 --seed 7", "app.apk --sample"},
	},
	{
		"pull", "INSTRUMENTED", "Collect an instrumented app's recordings from a device", pullCommand,
		[]string{"app-instrumented.apk --serial emulator-5554 -o recordings"},
	},
	{
		"report", "INSTRUMENTED DIR...", "Show what an instrumented app recorded", reportCommand,
		[]string{"app-instrumented.apk recordings --fail-under 80", "app-instrumented.apk recordings --source app/src --format html -o coverage.html"},
	},
	{
		"dump", "APP...", "Show the control-flow graphs of an app's methods", dumpCommand,
		[]string{"app.apk --method 'com.x.Cart#total' --format dot -o total.dot"},
	},
	{
		"jni", "APP|LIB.so...", "Show an app's native methods, and the JNI calls that they make", forMany(jniCommand),
		[]string{"app.apk --abi arm64-v8a"},
	},
	{
		"callgraph", "APP...", "Show which methods of an app can run, and what each calls", forMany(callgraphCommand),
		[]string{"app.apk --why 'com.x.Cart#total'"},
	},
	{
		"offload", "APP...", "Show which methods could run on a server, and the state that they need", forMany(offloadCommand),
		[]string{"app.apk --format html -o offload.html"},
	},
	{
		"serve", "INSTRUMENTED...", "Run an offloading app's planned methods for its phones", serveCommand,
		[]string{"app-instrumented.apk --secret secret.key", "app-instrumented.apk --listen 0.0.0.0:7439 --runtime artrun --libraries build/host --time-limit 10s"},
	},
	{
		"energy attribute", "INSTRUMENTED DIR...", "Charge a power log's energy, or time, to the lines of a trace", energyAttributeCommand,
		[]string{"app-instrumented.apk recordings --power power.csv --source app/src --format html -o energy.html", "app-instrumented.apk recordings --measure time"},
	},
	{
		"energy cases", "APP... [-- COMMAND...]", "Make variants of an app that leave out some of its work, to fit a model to", energyCasesCommand,
		[]string{"app.apk --app-only -o cases", "program.zip -- dalvikvm '-Ddexwright.dir={dir}' -cp '{app}' Main"},
	},
	{
		"energy fit", "DIR [-- COMMAND...]", "Fit the energy or CPU time of each operation to the measured cases", energyFitCommand,
		[]string{"cases --measurements meter.csv", "cases -- dalvikvm '-Ddexwright.dir={dir}' -cp '{app}' Main"},
	},
	{
		"energy estimate", "INSTRUMENTED DIR...", "Estimate a run's energy or CPU time from its counts and such a model", energyEstimateCommand,
		[]string{"app-instrumented.apk recordings --model model.json", "new.apk new --model model.json --diff-app old.apk --diff old --budget '5%'"},
	},
	{
		"energy calibrate", "[PROFILE]", "Make a phone's device file, from a guided run or its power_profile.xml", energyCalibrateCommand,
		[]string{"", "--power run.csv --radio wifi -o device.json", "framework-res.apk -o device.json"},
	},
	{
		"symbols", "APP...", "Write an app's methods and lines as an ELF file and a perf map", symbolsCommand,
		[]string{"app.apk -o app.elf", "app.apk --mapping mapping.txt --include 'com.x.*' --dex classes2.dex"},
	},
	{
		"vertical", "PERF.DATA", "Show a sampled profile across bytecode, native libraries and the kernel", verticalCommand,
		[]string{"perf.data --app app.apk --format html -o profile.html", "perf.data --app app-instrumented.apk --recording recordings --thread main"},
	},
	{"completion", "bash|zsh|fish|powershell", "Print a script that completes these commands in a shell", completionCommand, []string{"bash"}},
	{"version", "", "Show the version", versionCommand, []string{""}},
}

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(run(os.Args[1:])) }

// run returns the exit status.
func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, commands.withHelp().overview(""))
		return 2
	}
	err := interruptibly(ctx, func() error { return commands.dispatch(ctx, args) })
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "dexwright:", words.Printable(err.Error()))
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

// interruptibly returns soon after a signal, even if the work is waiting for input. Work that is writing an output
// notices the signal itself, and needs only a moment to remove what it has written.
func interruptibly(ctx context.Context, work func() error) error {
	const grace = time.Second
	done := make(chan error, 1)
	go func() { done <- work() }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(grace):
			err = ctx.Err()
		}
	}
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

//go:embed VERSION
var version string

func versionCommand(*pflag.FlagSet) action {
	return func(context.Context, []string) error { return show("dexwright " + strings.TrimSpace(version) + "\n") }
}
