// Dexwright instruments Android apps, and reports what they then record. Run it without arguments for its commands.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/words"
)

type command struct {
	name, arguments, purpose string
	define                   definition
}

type (
	// A definition adds a command's flags, and returns what runs once they are parsed.
	definition = func(*pflag.FlagSet) action
	action     = func(ctx context.Context, args []string) error
)

var commands = []command{
	{"instrument", "APP...", "Add probes to an app, and sign it", instrumentCommand},
	{"run", "INSTRUMENTED", "Install an instrumented app, exercise it, and collect its recordings", runCommand},
	{"pull", "INSTRUMENTED", "Collect an instrumented app's recordings from a device", pullCommand},
	{"report", "INSTRUMENTED DIR...", "Show what an instrumented app recorded", reportCommand},
	{"dump", "APP...", "Show the control-flow graphs of an app's methods", dumpCommand},
	{"jni", "APP|LIB.so...", "Show an app's native methods, and the JNI calls that they make", forMany(jniCommand)},
	{"callgraph", "APP...", "Show which methods of an app can run, and what each calls", forMany(callgraphCommand)},
	{"offload", "APP...", "Show which methods could run on a server, and the state that they need", forMany(offloadCommand)},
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
		fmt.Fprint(os.Stderr, overview())
		return 2
	}
	err := interruptibly(ctx, func() error { return dispatch(ctx, args[0], args[1:]) })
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

func dispatch(ctx context.Context, name string, args []string) error {
	switch {
	case name == "help" && len(args) > 0:
		name, args = args[0], []string{"--help"}
	case name == "help", name == "--help", name == "-h":
		return show(overview())
	case name == "version", name == "--version":
		return show("dexwright " + version() + "\n")
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		return usagef("there is no command %q: see dexwright help", name)
	}
	c, flags := commands[i], pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	act := c.define(flags)
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return show(fmt.Sprintf("%s.\n\nUsage: dexwright %s %s [flags]\n\n%s", c.purpose, c.name, c.arguments, flags.FlagUsages()))
	}
	if err == nil && !flags.Changed("list") && flags.NArg() < len(strings.Fields(c.arguments)) {
		err = fmt.Errorf("%s needs %s", name, c.arguments)
	}
	if err != nil {
		return usagef("%v: see dexwright help %s", err, name)
	}
	return act(ctx, flags.Args())
}

func overview() string {
	text := "Dexwright instruments Android apps, and reports what they then record.\n\nUsage: dexwright COMMAND [arguments] [flags]\n\n"
	for _, c := range commands {
		text += fmt.Sprintf("  %-12s%s\n", c.name, c.purpose)
	}
	return text + fmt.Sprintf("  %-12s%s\n\nRun dexwright help COMMAND for its flags.\n", "version", "Show the version")
}

//go:embed VERSION
var versionFile string

func version() string { return strings.TrimSpace(versionFile) }
