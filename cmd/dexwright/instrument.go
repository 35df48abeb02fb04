package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/rewrite"
)

var modes = map[string]rewrite.Mode{
	"paths": rewrite.Paths, "coverage": rewrite.Coverage, "trace": rewrite.Trace, "calls": rewrite.Calls, "none": rewrite.None,
}

type instrumentFlags struct {
	options                    rewrite.Options
	keys                       keyFlags
	offload                    offloadFlags
	mode, format               *string
	output, test, testOutput   string
	includeFiles, excludeFiles []string
}

func instrumentCommand(flags *pflag.FlagSet) func(context.Context, []string) error {
	f := new(instrumentFlags)
	flags.StringVarP(&f.output, "output", "o", "", "write the app to `PATH` (default: beside APP, with -instrumented in its name)")
	f.mode = choiceFlag(flags, "mode", "count paths, mark what ran, time paths, time whole calls, or only sign", "paths", "coverage", "trace", "calls", "none")
	flags.BoolVar(&f.options.Atomic, "atomic", false, "keep counts exact when threads race")
	flags.StringArrayVar(&f.options.API, "api", nil, "in a trace, time the calls that match `GLOB` (default: network, files, location, sensors, camera, databases)")
	flags.Int32Var(&f.options.TraceMegabytes, "trace-limit", rewrite.DefaultTraceMegabytes, "stop a process's trace at `MB` megabytes")
	flags.StringArrayVar(&f.options.Include, "include", nil, "probe only the classes or methods that match `GLOB`, such as 'com.x.*'")
	flags.StringArrayVar(&f.options.Exclude, "exclude", nil, "do not probe those that match `GLOB`")
	flags.StringArrayVar(&f.includeFiles, "include-file", nil, "read --include patterns from `FILE`, one a line")
	flags.StringArrayVar(&f.excludeFiles, "exclude-file", nil, "read --exclude patterns from `FILE`")
	flags.BoolVar(&f.options.AppOnly, "app-only", false, "do not probe well-known libraries")
	flags.StringVar(&f.options.Mapping, "mapping", "", "match patterns against the original names in R8's or ProGuard's mapping `FILE`")
	flags.StringVar(&f.test, "test", "", "also sign the test `APK`, with the same key")
	flags.StringVar(&f.testOutput, "test-output", "", "write that to `FILE` (default: beside the output, with -signed in its name)")
	f.offload.define(flags)
	f.keys.define(flags)
	f.format = choiceFlag(flags, "format", "the form of the summary", "text", "json")
	flags.StringVar(&f.options.DumpAfter, "dump-after", "", "write each method's code to standard error after `PASS`: decode, or the mode")
	flags.BoolVar(&f.options.Timings, "timings", false, "add the time of each step to the summary")
	return f.run
}

func (f *instrumentFlags) run(ctx context.Context, args []string) error {
	// This spares the collector its first rounds, which would free next to nothing. Untouched, it takes no real memory.
	defer runtime.KeepAlive(make([]byte, 96<<20))
	if err := f.complete(); err != nil {
		return err
	}
	app, err := apk.Open(args...)
	if err != nil {
		return err
	}
	defer app.Close()
	var test *apk.App
	if f.test != "" {
		if test, err = apk.Open(f.test); err != nil {
			return err
		}
		defer test.Close()
	}
	if err := f.chooseOutputs(args, app, test); err != nil {
		return err
	}
	if f.options.Key, err = f.keys.load(app, test); err != nil {
		return err
	}
	offloading, err := f.offload.prepare(ctx, app, args[0])
	if err != nil {
		return err
	}
	if offloading != nil {
		f.options.Offload = offloading.Code
	}
	var result *rewrite.Result
	instrument := func() (err error) {
		result, err = rewrite.Run(ctx, app, f.output, f.options)
		return about(args[0], err)
	}
	if test == nil {
		err = instrument()
	} else {
		err = f.signTest(ctx, test, instrument)
	}
	if err != nil {
		return err
	}
	if test != nil {
		result.Warnings = append(result.Warnings, test.Warnings()...)
	}
	if o := &f.options; o.Mode == rewrite.None && o.DumpAfter == "" && (len(o.Include)+len(o.Exclude) > 0 || o.AppOnly || o.Mapping != "") {
		result.Warnings = append(result.Warnings, "--mode none adds no probes, so the patterns and the mapping are not used")
	}
	s := summarise(f, app, result, offloading)
	warn(s.Warnings...)
	if *f.format == "json" {
		return s.showJSON()
	}
	return s.showText()
}

// signTest writes the test APK, which takes its name only once the app has been written too.
func (f *instrumentFlags) signTest(ctx context.Context, test *apk.App, writeApp func() error) error {
	if test.Kind() != apk.APK {
		return fmt.Errorf("%s: --test needs one APK", f.test)
	}
	scratch, err := os.MkdirTemp("", "dexwright")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	staged := filepath.Join(scratch, "test.apk")
	if err := test.Write(ctx, staged, f.options.Key); err != nil {
		return about(f.test, err)
	}
	signed, err := os.ReadFile(staged)
	if err != nil {
		return err
	}
	return atomicfile.Write(ctx, f.testOutput, nil, func(w io.Writer) error {
		if _, err := w.Write(signed); err != nil {
			return err
		}
		return writeApp()
	})
}

// complete checks the flags, and fills in the options that come from them.
func (f *instrumentFlags) complete() error {
	o := &f.options
	o.Mode, o.Dump, o.Progress = modes[*f.mode], os.Stderr, progressBar()
	if _, err := glob.Compile(slices.Concat(o.Include, o.Exclude, o.API)); err != nil {
		return usageError{err}
	}
	if o.Mode != rewrite.Trace && o.Mode != rewrite.Calls && (len(o.API) > 0 || o.TraceMegabytes != rewrite.DefaultTraceMegabytes) {
		return usagef("--api and --trace-limit need --mode trace or --mode calls")
	}
	if o.TraceMegabytes <= 0 {
		return usagef("--trace-limit needs a positive number")
	}
	if f.output == "-" || f.testOutput == "-" {
		return usagef("an app cannot go to standard output, which has the summary: name a file")
	}
	if f.testOutput != "" && f.test == "" {
		return usagef("--test-output needs --test")
	}
	if o.DumpAfter != "" && o.DumpAfter != "decode" && (o.DumpAfter != *f.mode || o.Mode == rewrite.None) {
		return usagef("there is no pass %q to dump after in mode %s", o.DumpAfter, *f.mode)
	}
	if err := f.offload.check(); err != nil {
		return err
	}
	included, err := readPatterns(f.includeFiles)
	if err != nil {
		return err
	}
	excluded, err := readPatterns(f.excludeFiles)
	o.Include, o.Exclude = append(o.Include, included...), append(o.Exclude, excluded...)
	return err
}

func readPatterns(files []string) (all []string, err error) {
	for _, file := range files {
		patterns, err := glob.ReadFile(file)
		if err != nil {
			return nil, err
		}
		all = append(all, patterns...)
	}
	return all, nil
}

// chooseOutputs names the outputs that the flags do not, and makes sure that none is also an input.
func (f *instrumentFlags) chooseOutputs(args []string, app, test *apk.App) error {
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	if f.output == "" {
		first := filepath.Clean(args[0])
		if name := filepath.Base(first); name == "." || name == ".." {
			return usagef("give -o a name for the output")
		}
		f.output = filepath.Join(filepath.Dir(first), stem(first)+"-instrumented"+app.Ext())
	}
	keys := f.keys.options
	inputs := slices.Concat(args, f.includeFiles, f.excludeFiles, []string{f.test, f.options.Mapping, keys.Keystore, keys.KeyFile, keys.CertFile},
		[]string{f.offload.plan, f.offload.secret, f.offload.device})
	if test != nil {
		if f.testOutput == "" {
			f.testOutput = filepath.Join(filepath.Dir(filepath.Clean(f.output)), stem(f.test)+"-signed"+test.Ext())
		}
		if atomicfile.Same(f.testOutput, f.output) {
			return usagef("the app and the test APK cannot both go to %s", f.output)
		}
		if err := atomicfile.Check(f.testOutput, inputs); err != nil {
			return err
		}
	}
	return atomicfile.Check(f.output, inputs)
}
