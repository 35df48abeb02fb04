package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

type rankedPath struct {
	method *profile.Method
	*profile.Path
	length int    // in instructions
	work   uint64 // instructions run on it
}

var (
	startPhrases = [...]string{profile.Call: "from the entry", profile.Exception: "from a handler", profile.Cut: "from a loop or region head"}
	endPhrases   = [...]string{profile.Call: "to a return", profile.Exception: "to an exception", profile.Cut: "to a loop or region head"}
)

// Text writes what the profile's mode is for: the coverage, the hot paths, the times, or the last two.
func Text(w io.Writer, r *coverage.Report, o Options) error {
	out := bufio.NewWriter(w)
	switch mode := r.Profile.Mode; mode {
	case profile.Coverage:
		writeSummary(out, r, o)
	case profile.Trace, profile.Calls:
		if err := writeTimes(out, r, o); err != nil {
			return err
		}
		if mode == profile.Trace {
			fmt.Fprintln(out)
			writePaths(out, r, o)
		}
	default:
		writePaths(out, r, o)
	}
	if o.Offload != nil {
		fmt.Fprintln(out)
		o.Offload.writeText(out, o)
	}
	return out.Flush()
}

// writePaths writes the paths on which the most instructions ran, each as its source lines.
func writePaths(out io.Writer, report *coverage.Report, o Options) {
	p := report.Profile
	var ranked []rankedPath
	var total uint64
	ran := 0
	for _, m := range p.Methods {
		ran += min(len(m.Paths), 1)
		for i := range m.Paths {
			r := rankedPath{method: m, Path: &m.Paths[i]}
			for _, span := range r.Spans {
				r.length += span.End - span.Start
			}
			r.work = r.Count * uint64(r.length)
			ranked, total = append(ranked, r), total+r.work
		}
	}
	slices.SortStableFunc(ranked, func(a, b rankedPath) int { return cmp.Compare(b.work, a.work) })

	fmt.Fprintf(out, "%s: %s ran on %s, in %s of %s.\n", words.Count(len(p.Recordings), "recording"), words.Count(total, "instruction"),
		words.Count(len(ranked), "path"), words.Number(ran), words.Count(len(p.Methods), "method"))
	shown := top(o, ranked)
	for i, r := range shown {
		code := report.Code(r.method)
		fmt.Fprintf(out, "\n%3d. %5.1f%%  %s\n", i+1, 100*float64(r.work)/float64(max(total, 1)), words.Printable(coverage.JavaName(code.Original.Member)))
		fmt.Fprintf(out, "     path %d, %s %s: %s of %s\n", r.ID, startPhrases[r.From], endPhrases[r.To],
			words.Count(r.Count, "run"), words.Count(r.length, "instruction"))
		writeLines(out, report, code, r.Path)
	}
	if rest := len(ranked) - len(shown); rest > 0 {
		fmt.Fprintf(out, "\n%s not shown: see --top.\n", words.Count(rest, "path"))
	}
}

// writeLines gives a row to each line whose text is known, and to each run of the others that share a file.
func writeLines(out io.Writer, r *coverage.Report, code *coverage.Code, path *profile.Path) {
	var rows []string
	previous := ""
	for _, p := range code.Places(path) {
		switch file, source := cmp.Or(p.File, "(unknown file)"), r.Source(p); {
		case source != nil && p.Line <= len(source.Lines):
			text := strings.TrimSpace(source.Lines[p.Line-1])
			rows, previous = append(rows, fmt.Sprintf("%s:%-4d  %s", file, p.Line, strings.ReplaceAll(text, "\t", "    "))), ""
		case file == previous:
			rows[len(rows)-1] += ", " + strconv.Itoa(p.Line)
		default:
			rows, previous = append(rows, fmt.Sprintf("%s:%d", file, p.Line)), file
		}
	}
	if len(rows) == 0 {
		var ranges []string
		for _, span := range path.Spans {
			ranges = append(ranges, fmt.Sprintf("%d-%d", code.Probed.Instructions[span.Start].PC, code.Probed.Instructions[span.End-1].PC))
		}
		rows = []string{"no lines; pc " + strings.Join(ranges, ", ")}
	}
	for _, row := range rows {
		fmt.Fprintf(out, "       %s\n", words.Printable(row))
	}
}
