package show

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
)

// Text writes the totals, and the top of each list.
func (v *View) Text(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, line := range v.summary() {
		fmt.Fprintln(out, words.Printable(line))
	}
	heading := func(more ...string) []string { return append([]string{v.measure(), "95% interval", "share"}, more...) }
	row := func(e attribute.Estimate, whole float64, more ...string) []string {
		return append([]string{v.spell(e.Value), v.interval(e), percent(e.Value, whole)}, more...)
	}
	report.WriteTop(out, report.Options{}, v.totals(), heading("spent on"), func(t total) []string {
		cells := row(t.Estimate, v.Totals.Measured, t.name)
		if t.exact {
			cells[1] = ""
		}
		return cells
	})

	charged := v.charged()
	report.WriteTop(out, v.Options, v.lines, heading("line"), func(p *part) []string { return row(p.Estimate, charged, v.quote(p.Place)) })
	report.WriteTop(out, v.Options, v.methods, heading("method"), func(p *part) []string { return row(p.Estimate, charged, methodName(p.Place)) })
	report.WriteTop(out, v.Options, v.classes, heading("class"), func(p *part) []string { return row(p.Estimate, charged, className(p.Place)) })

	columns := []string{"calls", "API"}
	if v.Unit == attribute.Joules {
		columns = slices.Insert(columns, 0, "in tails")
	}
	report.WriteTop(out, v.Options, v.APIs, heading(columns...), func(api attribute.API) []string {
		cells := []string{v.spell(api.Tail.Value), words.Number(api.Calls), coverage.JavaName(v.callee(api))}
		return row(api.Total, charged, cells[len(cells)-len(columns):]...)
	})

	fmt.Fprintf(out, "\n%s.\n", v.outlierCount())
	report.WriteTop(out, v.Options, v.Outliers, []string{"excess", "95% interval", "at", "for", "outlier"}, func(o attribute.Outlier) []string {
		where := unprobed
		if o.Method != nil {
			where = lineName(v.place(instruction{o.Method, o.Index})) + " on " + v.thread(o)
		}
		return []string{v.spell(o.Excess.Value), v.interval(o.Excess), fmt.Sprintf("%.4f s", o.Start), words.Measure(o.Seconds, "s"), where}
	})
	for _, advice := range v.Advice {
		fmt.Fprintf(out, "\nAdvice: %s\n", words.Printable(advice))
	}
	return out.Flush()
}

// quote names a line, with the start of its text, or else with its method.
func (v *View) quote(p coverage.Place) string {
	if text := v.lineText(p); text != "" {
		return lineName(p) + "  " + text
	}
	if p.Line == 0 || p.Member.Name == "" {
		return lineName(p)
	}
	return lineName(p) + " in " + p.Member.Name
}

// lineText returns the start of a line's source, or "".
func (v *View) lineText(p coverage.Place) string {
	const longest = 60
	source := v.source.Source(p)
	if source == nil || p.Line < 1 || p.Line > len(source.Lines) {
		return ""
	}
	text := []rune(strings.Join(strings.Fields(source.Lines[p.Line-1]), " "))
	if len(text) > longest {
		return string(text[:longest-3]) + "..."
	}
	return string(text)
}
