package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/extract"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/offload/write"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

var offloadFormats = map[string]func(io.Writer, *write.Report) error{
	"text": write.WriteText, "json": write.WriteJSON, "xml": write.WriteXML, "html": write.WriteHTML,
}

// An offloadJob is the command line of offload.
type offloadJob struct {
	format, output, extract, mapping string
	patterns, recordings, mainThread []string
	top                              uint16
	graph                            callgraph.Options
	analysis                         offload.Options
	// inputs holds the files that have been read, which no output may replace.
	inputs []string
}

func offloadCommand(flags *pflag.FlagSet) action {
	var j offloadJob
	format := choiceFlag(flags, "format", "the kind of report", "text", "json", "xml", "html")
	flags.StringVarP(&j.output, "output", "o", "", "write to `FILE` in place of standard output")
	flags.StringArrayVar(&j.patterns, "method", nil, "show, choose and extract only the methods that match `GLOB`, such as com.x.A#f")
	flags.StringArrayVar(&j.mainThread, "main-thread", nil, "let the methods that match `GLOB` be offloaded on the main thread too")
	flags.StringVar(&j.extract, "extract", "", "write the code that those methods, or else all roots, need to the zip `FILE`")
	flags.StringArrayVar(&j.analysis.Rules, "rules", nil, "add the rules for platform and libc calls in `FILE`")
	flags.StringArrayVar(&j.recordings, "recording", nil, "rank by the work that an instrumented APP recorded in `DIR`")
	flags.StringVar(&j.mapping, "mapping", "", "restore names from R8's or ProGuard's mapping `FILE`")
	flags.Uint16Var(&j.top, "top", 10, "show `N` roots of each list as text, or all for 0")
	flags.StringArrayVar(&j.graph.Entries, "entry", nil, "take the methods that match `GLOB` as entry points too")
	flags.StringVar(&j.graph.ABI, "abi", "", "analyse the libraries for `ABI`, such as armeabi-v7a")
	return func(ctx context.Context, args []string) error {
		j.format = *format
		return j.run(ctx, args)
	}
}

func (j *offloadJob) run(ctx context.Context, args []string) error {
	methods, err := glob.Compile(j.patterns)
	if err != nil {
		return usageError{err}
	}
	mainThread, err := glob.Compile(j.mainThread)
	if err != nil {
		return usageError{err}
	}
	if _, err := glob.Compile(j.graph.Entries); err != nil {
		return usageError{err}
	}
	if j.extract == "-" {
		return usagef("--extract writes a zip: name a file")
	}
	if j.extract != "" && atomicfile.Same(j.extract, j.output) {
		return usagef("--extract and --output both name %s", j.extract)
	}
	j.inputs = slices.Concat(args, j.analysis.Rules)
	app, err := apk.Open(args...)
	if err != nil {
		return err
	}
	defer app.Close()
	options := write.Options{Title: filepath.Base(args[0]), Methods: methods, MainThread: mainThread, Top: int(j.top)}
	if j.mapping != "" {
		if options.Mapping, err = report.ReadMapping(j.mapping, app); err != nil {
			return err
		}
		warn(options.Mapping.Warnings()...)
		j.inputs = append(j.inputs, j.mapping)
	}
	graph, err := j.build(ctx, app, &options)
	if err != nil {
		return about(args[0], err)
	}
	plan, err := offload.Analyze(ctx, graph, j.analysis)
	if err != nil {
		return err
	}
	warn(graph.Warnings...)
	options.Analysis = planfile.Analysis{Entries: j.graph.Entries, ABI: j.graph.ABI, Rules: plan.RuleTexts}
	r, err := write.NewReport(app, plan, options)
	if err != nil {
		return about(args[0], err)
	}
	for _, pattern := range methods.Unmatched() {
		warn("no method matches --method " + pattern)
	}
	for _, pattern := range mainThread.Unmatched() {
		warn("no chosen method matches --main-thread " + pattern)
	}
	if j.extract != "" {
		err := j.writeZip(ctx, func(w io.Writer) (string, error) {
			summary, err := extract.Write(w, app, plan, r.Chosen())
			return summary, about(args[0], err)
		})
		if err != nil {
			return err
		}
	}
	return deliver(ctx, j.output, j.inputs, func(w io.Writer) error { return offloadFormats[j.format](w, r) })
}

func (j *offloadJob) writeZip(ctx context.Context, fill func(io.Writer) (summary string, err error)) error {
	// The zip is written first, and must not outlive a refusal of the report.
	if j.output != "" {
		if err := atomicfile.Check(j.output, j.inputs); err != nil {
			return err
		}
	}
	var summary string
	err := atomicfile.Write(ctx, j.extract, j.inputs, func(w io.Writer) (err error) {
		summary, err = fill(w)
		return err
	})
	if err == nil {
		fmt.Fprintf(os.Stderr, "%s has %s.\n", words.Printable(j.extract), summary)
	}
	return err
}

// build returns the call graph, and gives the options the counts of any recordings.
func (j *offloadJob) build(ctx context.Context, app *apk.App, o *write.Options) (*callgraph.Graph, error) {
	if len(j.recordings) == 0 {
		return callgraph.Build(ctx, app, j.graph)
	}
	graph, recording, err := callgraph.BuildRecorded(ctx, app, j.recordings, j.graph)
	if err != nil {
		return nil, err
	}
	j.inputs, o.Original = append(j.inputs, recording.Files...), recording.Original
	if recording.Mode == profile.Coverage || recording.Mode == profile.Calls {
		warn("these recordings count no instructions, so the work is estimated: instrument with --mode paths")
	} else {
		o.Counts = recording.Counts
	}
	return graph, nil
}
