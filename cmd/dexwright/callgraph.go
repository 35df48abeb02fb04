package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/glob"
)

var algorithms = map[string]callgraph.Algorithm{"vta": callgraph.VTA, "rta": callgraph.RTA, "cha": callgraph.CHA}

func callgraphCommand(flags *pflag.FlagSet) action {
	algorithm := choiceFlag(flags, "algorithm", "resolve virtual calls by variable types, rapid types or the class hierarchy", "vta", "rta", "cha")
	entries := flags.StringArray("entry", nil, "take the methods that match `GLOB` as entry points too, such as com.x.A#f")
	why := flags.StringArray("why", nil, "show only a chain of calls from an entry point to `METHOD`")
	methods := flags.StringArray("method", nil, "list only the classes or methods that match `GLOB`")
	recordings := flags.StringArray("recording", nil, "add what an instrumented APP recorded in `DIR`, and show the miss rate")
	abi := flags.String("abi", "", "use the native libraries for `ABI`, such as armeabi-v7a")
	format := choiceFlag(flags, "format", "text, which cuts long lists, JSON, or a graph for Graphviz", "text", "json", "dot")
	output := flags.StringP("output", "o", "", "write to `FILE` in place of standard output")
	return func(ctx context.Context, args []string) error {
		if _, err := glob.Compile(slices.Concat(*entries, *why, *methods)); err != nil {
			return usageError{err}
		}
		if len(*why) > 0 && len(*methods) > 0 {
			return usagef("--why and --method each choose what is shown: give one of them")
		}
		selected, _ := glob.Compile(slices.Concat(*why, *methods)) // They were checked above.
		app, err := apk.Open(args...)
		if err != nil {
			return err
		}
		defer app.Close()
		view, options := callgraph.View{Methods: selected}, callgraph.Options{Algorithm: algorithms[*algorithm], Entries: *entries, ABI: *abi}
		if len(*recordings) > 0 {
			view.Graph, view.Recording, err = callgraph.BuildRecorded(ctx, app, *recordings, options)
		} else {
			view.Graph, err = callgraph.Build(ctx, app, options)
		}
		if err != nil {
			return about(args[0], err)
		}
		warn(view.Graph.Warnings...)
		inputs := args
		if view.Recording != nil {
			inputs = slices.Concat(args, view.Recording.Files)
			if *format == "dot" || len(*why) > 0 {
				fmt.Fprintln(os.Stderr, view.Recording)
			}
		}
		if len(*why) > 0 {
			chains, err := view.Graph.Why(selected)
			if err != nil {
				return about(args[0], err)
			}
			return deliver(ctx, *output, inputs, map[string]func(io.Writer) error{"text": chains.WriteText, "json": chains.WriteJSON, "dot": chains.WriteDot}[*format])
		}
		write := map[string]func(io.Writer, callgraph.View) error{"text": callgraph.WriteText, "json": callgraph.WriteJSON, "dot": callgraph.WriteDot}[*format]
		err = deliver(ctx, *output, inputs, func(w io.Writer) error { return write(w, view) })
		for _, pattern := range selected.Unmatched() {
			warn("no method matches --method " + pattern)
		}
		return err
	}
}
