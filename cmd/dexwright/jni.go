package main

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/jni"
)

func jniCommand(flags *pflag.FlagSet) func(context.Context, []string) error {
	abi := flags.String("abi", "", "analyse only the libraries for `ABI`, such as arm64-v8a")
	format := choiceFlag(flags, "format", "text, which cuts long lists, or JSON", "text", "json")
	output := flags.StringP("output", "o", "", "write to `FILE` in place of standard output")
	return func(ctx context.Context, args []string) error {
		input, err := jni.Open(args...)
		if err != nil {
			return err
		}
		defer input.Close()
		report, err := jni.Analyze(ctx, input, *abi)
		if err != nil {
			return err
		}
		warn(report.Warnings()...)
		write := jni.WriteText
		if *format == "json" {
			write = jni.WriteJSON
		}
		return deliver(ctx, *output, args, func(w io.Writer) error { return write(w, report) })
	}
}
