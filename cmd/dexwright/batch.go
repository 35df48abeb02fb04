package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/batch"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/offload/rules"
	"github.com/dexwright/dexwright/internal/textfile"
	"github.com/dexwright/dexwright/internal/words"
)

const linesFormat = "jsonl"

// oneAppFlags make no sense for many apps.
var oneAppFlags = []string{"extract", "recording", "why", "mapping"}

// manyAppFlags are the study's own, and are not passed on to the command.
var manyAppFlags = []string{"list", "shard", "timeout"}

// forMany lets a command with the flags --format and --output take many apps too.
func forMany(define definition) definition {
	return func(flags *pflag.FlagSet) action {
		one := define(flags)
		formatFlag := flags.Lookup("format")
		format := formatFlag.Value.(*choice)
		format.allowed = append(format.allowed, linesFormat)
		formatFlag.Usage += "; " + linesFormat + " takes each file as an app, and writes a line for it"
		list := flags.String("list", "", "analyse each app that `FILE` names, one a line; - is standard input")
		shard := flags.String("shard", "", "of many apps, analyse only share `I/N`")
		timeout := flags.Duration("timeout", 0, "of many apps, give each up after `TIME`, such as 5m")

		return func(ctx context.Context, args []string) error {
			output := flags.Lookup("output").Value.String()
			extension := strings.TrimPrefix(filepath.Ext(output), ".")
			// A study whose wildcard matches one app must not replace its results with a report.
			asked := format.value == linesFormat || extension == linesFormat && !formatFlag.Changed || slices.ContainsFunc(manyAppFlags, flags.Changed)
			if !asked && !batch.Several(args) {
				if !formatFlag.Changed && extension != format.value && slices.Contains(format.allowed, extension) {
					warn(output + " gets a text report: choose another kind with --format")
				}
				return one(ctx, args)
			}
			switch {
			case formatFlag.Changed && format.value != "json" && format.value != linesFormat:
				return usagef("--format %s is for one app, without --list, --shard or --timeout: use --format %s for many", format.value, linesFormat)
			case *timeout < 0:
				return usagef("--timeout %v is negative: give a time such as 5m", *timeout)
			// A job's script with an unset variable gives these.
			case flags.Changed("list") && *list == "":
				return usagef("--list is empty: name a file")
			case flags.Changed("shard") && *shard == "":
				return usagef("--shard is empty: write it as I/N")
			}
			study := batch.Study{Timeout: *timeout, Warn: func(line string) { warn(line) }}
			var err error
			if study.Command, err = commandOf(flags); err != nil {
				return err
			}
			if study.Apps, err = appsOf(args, *list, *shard); err != nil {
				return err
			}
			return runStudy(ctx, study, output, *list)
		}
	}
}

// commandOf returns the command as it is run on each app.
func commandOf(flags *pflag.FlagSet) (command []string, err error) {
	flags.Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if many, ok := f.Value.(pflag.SliceValue); ok {
			values = many.GetSlice()
		}
		switch {
		case err != nil:
		case slices.Contains(oneAppFlags, f.Name):
			err = usagef("--%s is for one app", f.Name)
		case f.Name != "format" && f.Name != "output" && !slices.Contains(manyAppFlags, f.Name):
			err = checkFlag(f.Name, values)
			for _, value := range values {
				command = append(command, "--"+f.Name+"="+value)
			}
		}
	})
	return slices.Concat(strings.Fields(flags.Name()), command), err
}

// checkFlag finds a mistake that would fail every app, and so fill the results with errors that a rerun keeps.
func checkFlag(name string, values []string) error {
	switch name {
	case "entry", "method":
		if _, err := glob.Compile(values); err != nil {
			return usageError{err}
		}
	case "rules":
		_, err := rules.Load(values)
		return err
	}
	return nil
}

func appsOf(args []string, list, share string) ([]string, error) {
	var shard batch.Shard
	var err error
	if share != "" {
		if shard, err = batch.ParseShard(share); err != nil {
			return nil, usagef("--shard %s: %v", share, err)
		}
	}
	var text string
	switch list {
	case "":
	case "-":
		list = "standard input"
		text, err = textfile.ReadFrom(os.Stdin, list)
	default:
		text, err = textfile.Read(list)
	}
	apps := slices.Concat(args, batch.ParseList(text))
	if err == nil && len(apps) == 0 {
		err = fmt.Errorf("%s: names no app: put a path on each line", list)
	}
	return shard.Of(apps), err
}

func runStudy(ctx context.Context, study batch.Study, output, list string) (err error) {
	if study.Program, err = os.Executable(); err != nil {
		return err
	}
	log := batch.Log{Stream: os.Stdout}
	if output != "" && output != "-" {
		if err := atomicfile.Check(output, append([]string{list}, study.Apps...)); err != nil {
			return err
		}
		log.Path = output
	}
	tally, err := study.Run(ctx, log)
	if err != nil {
		return err
	}
	if tally.Earlier > 0 {
		fmt.Fprintf(os.Stderr, "%s had results for %s of %s.\n", words.Printable(output), words.Number(tally.Earlier), words.Count(tally.Apps, "app"))
	}
	if tally.Failed == 0 {
		return nil
	}
	cure := ""
	if log.Path != "" {
		cure = "; delete a line to try its app again"
	}
	return fmt.Errorf("%s of %s failed: their lines have an \"error\"%s", words.Number(tally.Failed), words.Count(tally.Apps, "app"), cure)
}
