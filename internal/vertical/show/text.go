package show

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/internal/words"
)

// A printer writes the tables of the text.
type printer struct {
	*View
	out *bufio.Writer
	// layers are those with self time, which get a column.
	layers []sampled.Layer
}

// Text writes the layers, the app's methods that caused their time, and then the top of each other table.
func (v *View) Text(w io.Writer) error {
	p, t := printer{View: v, out: bufio.NewWriter(w)}, v.totals()
	t.layers = slices.DeleteFunc(t.layers, func(r *row) bool { return r.self.samples == 0 })
	for _, r := range t.layers {
		p.layers = append(p.layers, v.frame(r).Layer)
	}
	for _, line := range v.summary() {
		fmt.Fprintln(p.out, words.Printable(line))
	}
	p.selfTable(0, "layer", t.layers, func(r *row) string {
		l := v.frame(r).Layer
		return fmt.Sprintf("%-9s  %s", l, layerLooks[l].meaning)
	})
	p.causes(t)
	p.causeTable(v.options.Top, "by line", t.lines, func(r *row) string {
		return fmt.Sprintf("%s:%d in %s", path.Base(cmp.Or(v.frame(r).File, "?")), v.frame(r).Line, v.function(r).name)
	})
	p.causeTable(v.options.Top, "by path", t.paths, func(r *row) string { return fmt.Sprintf("path %d of %s", v.frame(r).Path-1, v.function(r).name) })
	p.selfTable(v.options.Top, "library", t.libraries, func(r *row) string { return libraryName(v.frame(r).Library) })
	p.selfTable(v.options.Top, "method or function", t.functions, func(r *row) string {
		return fmt.Sprintf("%-9s  %s", v.function(r).layer, shorten(v.function(r).name))
	})
	report.WriteTop(p.out, report.Options{Top: v.options.Top}, t.threads, p.splitHeading("share", "thread"), func(r *threadRow) []string {
		name := r.Name
		if r.TID == r.PID && (strings.HasSuffix(r.Process, name) || name == sampled.Unnamed) {
			name = mainThread
		}
		return p.splitCells(&r.split, fmt.Sprintf("%s (%d) of %s (%d)", name, r.TID, r.Process, r.PID))
	})
	p.kinds(t)
	p.jni()
	return p.out.Flush()
}

// shorten drops the parameters of a long C++ name, then its template arguments, and last the end of a very long one.
func shorten(name string) string {
	const longest = 70
	if len(name) > longest {
		name = withoutParameters(name)
	}
	for len(name) > longest {
		shorter := templateArguments.ReplaceAllString(name, "\x00")
		if shorter == name {
			break
		}
		name = shorter
	}
	name = strings.ReplaceAll(name, "\x00", "<...>")
	if runes := []rune(name); len(runes) > 2*longest {
		return string(runes[:2*longest]) + "..."
	}
	return name
}

// templateArguments matches an innermost list. It follows a word, as a method's <init> does not.
var templateArguments = regexp.MustCompile(`\b<[^<>]*>`)

// withoutParameters empties the last parentheses of a name, unless they lie within its scope, as in "(anonymous namespace)::f".
func withoutParameters(name string) string {
	end := strings.LastIndexByte(name, ')')
	if strings.ContainsAny(name[end+1:], ":>") {
		return name
	}
	for at, depth := end, 0; at > 0; at-- {
		switch name[at] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 && at+1 == end {
				return name
			} else if depth == 0 {
				return name[:at] + "(...)"
			}
		}
	}
	return name
}

// withEnergy adds a cell if there is a power log.
func (p *printer) withEnergy(cell string, cells ...string) []string {
	if p.options.Energy != nil {
		return append(cells, cell)
	}
	return cells
}

func (p *printer) selfTable(top int, what string, rows []*row, name func(*row) string) {
	heading := append(p.withEnergy("energy", "self", p.measure()), "total", what)
	report.WriteTop(p.out, report.Options{Top: top}, rows, heading, func(r *row) []string {
		return append(p.withEnergy(milli(r.self.joules, "J"), p.share(r.self), p.amount(r.self.period)), p.share(weight{period: r.total}), name(r))
	})
}

// causes begins with the samples that no method caused, so that no limit cuts them off.
func (p *printer) causes(t *totals) {
	rows := t.causes
	if len(rows) == 0 {
		fmt.Fprintf(p.out, "\n%s\n", p.advice())
		return
	}
	uncaused := &row{caused: &t.uncaused}
	if t.uncaused.samples > 0 {
		rows = append([]*row{uncaused}, rows...)
	}
	top := p.options.Top
	if top > 0 {
		top += len(rows) - len(t.causes)
	}
	p.causeTable(top, "by the app's method", rows, func(r *row) string {
		if r == uncaused {
			return "(none on the stack)"
		}
		return p.function(r).name
	})
}

func (p *printer) causeTable(top int, what string, rows []*row, name func(*row) string) {
	if end := slices.IndexFunc(rows, func(r *row) bool { return r.caused == nil }); end >= 0 {
		rows = rows[:end]
	}
	report.WriteTop(p.out, report.Options{Top: top}, rows, p.splitHeading("caused", what), func(r *row) []string {
		return p.splitCells(r.caused, name(r))
	})
}

func (p *printer) splitHeading(first, last string) []string {
	cells := p.withEnergy("energy", first)
	for _, l := range p.layers {
		cells = append(cells, l.String())
	}
	return append(cells, last)
}

func (p *printer) splitCells(s *split, name string) []string {
	cells := p.withEnergy(milli(s.joules, "J"), p.share(s.weight))
	for _, l := range p.layers {
		cells = append(cells, p.share(s.layers[l]))
	}
	return append(cells, name)
}

func (p *printer) kinds(t *totals) {
	var parts []string
	for kind, how := range []string{sampled.Interpreted: "interpreted", sampled.JIT: "JIT-compiled", sampled.Compiled: "compiled ahead of time"} {
		if how != "" && t.kinds[kind].period > 0 {
			parts = append(parts, p.share(t.kinds[kind])+" "+how)
		}
	}
	if parts != nil {
		fmt.Fprintf(p.out, "\nHow methods ran: %s.\n", strings.Join(parts, ", "))
	}
}

func (p *printer) jni() {
	if p.JNI == nil {
		return
	}
	var rows [][]string
	for _, native := range p.JNI.Natives {
		rows = append(rows, []string{strconv.Itoa(native.Samples), "", native.Method})
		for _, call := range native.Calls {
			rows = append(rows, []string{strconv.Itoa(call.Samples), call.Verdict, "  " + call.Function})
		}
	}
	// One native method has many calls, so this table gets more rows than the others.
	report.WriteTop(p.out, report.Options{Top: 4 * p.options.Top}, rows, []string{"samples", "JNI call", "native method"}, slices.Clone)
	if p.JNI.Note != "" {
		fmt.Fprintf(p.out, "  %s\n", words.Printable(p.JNI.Note))
	}
}
