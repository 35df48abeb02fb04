package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/batch"
	"github.com/dexwright/dexwright/internal/textfile"
	"github.com/dexwright/dexwright/internal/words"
)

const linesFormat = "jsonl"

// oneAppFlags make no sense for many apps.
var oneAppFlags = []string{"extract", "recording", "why", "mapping"}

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
			asked := format.value == linesFormat || flags.Changed("list") || flags.Changed("shard") || flags.Changed("timeout")
			if !asked && !batch.Several(args) {
				return one(ctx, args)
			}
			if formatFlag.Changed && format.value != "json" && format.value != linesFormat {
				return usagef("--format %s is for one app: use --format %s for many", format.value, linesFormat)
			}
			study := batch.Study{Timeout: *timeout, Warn: func(line string) { warn(line) }}
			var err error
			if study.Command, err = commandOf(flags); err != nil {
				return err
			}
			if study.Apps, err = appsOf(args, *list, *shard); err != nil {
				return err
			}
			return runStudy(ctx, study, flags.Lookup("output").Value.String(), *list)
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
		case slices.Contains(oneAppFlags, f.Name):
			err = usagef("--%s is for one app", f.Name)
		case !slices.Contains([]string{"format", "output", "list", "shard", "timeout"}, f.Name):
			for _, value := range values {
				command = append(command, "--"+f.Name+"="+value)
			}
		}
	})
	return slices.Insert(command, 0, flags.Name()), err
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
		text, err = textfile.ReadFrom(os.Stdin, "standard input")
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
	if tally.Failed > 0 {
		return fmt.Errorf("%s of %s failed: their lines have an \"error\"", words.Number(tally.Failed), words.Count(tally.Apps, "app"))
	}
	return nil
}
