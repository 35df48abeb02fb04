package write

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/words"
)

// WriteText writes a summary and the best roots, or the verdict on each method if the options name some.
func WriteText(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	if r.options.Methods.Empty() {
		r.writeSummary(out)
		r.writeRoots(out, "Roots in the app's own code", false)
		r.writeRoots(out, "Roots in libraries", true)
	} else {
		r.writeVerdicts(out)
	}
	if len(r.roots) > 0 {
		fmt.Fprint(out, "\nA root starts a largest chain of calls that can be offloaded.\n"+
			"Work is the instructions of one call, with its callees, and score is work for each byte moved.\n~ marks an estimate.")
		if r.options.Counts == nil {
			fmt.Fprint(out, " Measure the work with --recording.")
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}

func (r *Report) writeSummary(out io.Writer) {
	fmt.Fprintf(out, "%s: %s\n", words.Printable(r.options.Title), r.headline())
	tallies := r.tallies()
	if len(tallies) == 0 {
		return
	}
	const row = "  %-10s  %7s  %7s  %s\n"
	fmt.Fprintf(out, "\n"+row, "blocked by", "methods", "own", "commonest cause")
	for _, t := range tallies {
		fmt.Fprintf(out, row, t.Reason, words.Number(t.All), words.Number(t.Own), words.Printable(t.Cause))
	}
}

func (r *Report) writeRoots(out io.Writer, heading string, library bool) {
	roots := slices.DeleteFunc(slices.Clone(r.roots), func(root root) bool { return r.library[root.Method.Class] != library })
	if len(roots) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s:\n", heading)
	for i, root := range roots {
		if i > 0 && i == r.options.Top {
			fmt.Fprintf(out, "\n  and %s more: see --top\n", words.Number(len(roots)-i))
			break
		}
		fmt.Fprintf(out, "\n  %s\n    %s\n", words.Printable(r.original(root.Method.Name)), figures(root))
		r.writeState(out, root.Method, r.options.Top > 0)
	}
}

func figures(r root) string {
	work := "~" + words.Number(uint64(r.Work+0.5))
	if r.Calls > 0 {
		work = work[1:] + " in " + words.Count(r.Calls, "recorded call")
	}
	score := fmt.Sprintf("%.2f", r.Score())
	if r.Score() >= 100 {
		score = words.Number(uint64(r.Score() + 0.5))
	}
	text := fmt.Sprintf("rank %s, score ~%s, work %s, bytes ~%s", words.Number(r.place), score, work, words.Number(r.Bytes))
	if !r.Method.Reachable {
		text += ", not reachable"
	}
	return text
}

func (r *Report) writeState(out io.Writer, m *callgraph.Method, cut bool) {
	const most = 6
	for i, list := range r.shownState(m) {
		if cut && len(list) > most {
			list = append(list[:most-1:most-1], fmt.Sprintf("and %s more: see --method", words.Number(len(list)-most+1)))
		}
		if len(list) > 0 {
			fmt.Fprintf(out, "    %s: %s\n", stateLists[i], words.Printable(strings.Join(list, ", ")))
		}
	}
}

func (r *Report) writeVerdicts(out io.Writer) {
	roots := map[*callgraph.Method]root{}
	for _, root := range r.roots {
		roots[root.Method] = root
	}
	for i, m := range r.methods {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, words.Printable(r.original(m.Name)))
		if b := r.verdict(m).Block; b != nil {
			fmt.Fprintf(out, "  blocked: %s\n", b.Reason)
			for _, name := range r.plan.Chain(m) {
				fmt.Fprintf(out, "    -> %s\n", words.Printable(r.original(name)))
			}
			continue
		}
		if root, ok := roots[m]; ok {
			fmt.Fprintf(out, "  offloadable, a root: %s\n", figures(root))
		} else {
			fmt.Fprintln(out, "  offloadable")
		}
		r.writeState(out, m, false)
		for _, callee := range r.callees(m) {
			fmt.Fprintf(out, "    calls %s\n", words.Printable(r.original(callee.Name)))
		}
	}
}
