package main

import (
	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/internal/report"
)

func defineDiffFlags(flags *pflag.FlagSet, before *report.Input) {
	flags.StringArrayVar(&before.Recordings, "diff", nil, "show what changed since the run recorded in `DIR`")
	flags.StringVar(&before.App, "diff-app", "", "the `INSTRUMENTED` app of that run, if it was another build")
	flags.StringVar(&before.Mapping, "diff-mapping", "", "the mapping `FILE` of that build")
}

// completeDiff checks the flags of the earlier run, which is of the same build unless they name another.
func completeDiff(before, after *report.Input) error {
	switch {
	case before.Recordings == nil && before.App != "":
		return usagef("--diff-app needs --diff, with that build's recordings")
	case before.App == "" && before.Mapping != "":
		return usagef("--diff-mapping needs --diff-app")
	case before.App != "" && (before.Mapping == "") != (after.Mapping == ""):
		warn("only one of the builds has a mapping: if both are obfuscated, give --mapping and --diff-mapping")
	case before.App == "":
		before.App, before.Mapping = after.App, after.Mapping
	}
	return nil
}
