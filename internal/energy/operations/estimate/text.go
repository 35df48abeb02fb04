package estimate

import (
	"fmt"
	"io"
	"slices"

	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/words"
)

// percent does not round a share to nothing.
func percent(share float64) string {
	if share > 0 && share < 0.0005 {
		return "under 0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// WriteText writes the first entries of each list, or all for a top of 0.
func (e *Estimate) WriteText(w io.Writer, top int) {
	format := e.Measure.Format
	fmt.Fprintf(w, "Estimated %s: %s, for %s\n", e.Measure.Noun(), format(e.Total.Cost), words.Count(e.Total.Count, "operation"))
	if before := e.Total.Before; before != nil {
		fmt.Fprintf(w, "Before: %s, for %s; the change is %s", format(before.Cost), words.Count(before.Count, "operation"), e.signed(e.Total.change()))
		if before.Cost > 0 {
			fmt.Fprintf(w, " (%+.1f%%)", 100*e.Total.change()/before.Cost)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "The model missed its held-out cases by %s. It does not know %s of these operations.\n", percent(e.NMAE), percent(e.UnknownShare))
	e.writeList(w, top, e.Classes, "class", func(c Entry) string { return string(c.Class) })
	e.writeList(w, top, e.Operations, "operation", func(o Entry) string { return o.Name })
	e.writeList(w, top, e.Methods, "method", func(m Entry) string { return m.title })
	e.writeList(w, top, e.Blocks, "block", func(b Entry) string { return fmt.Sprintf("%s at pc %d, %s", b.title, *b.PC, place(b)) })
	e.writeList(w, top, e.Lines, "line", place)
	report.WriteTop(w, report.Options{Top: top}, e.unknown(), []string{"count", "unknown operation"}, func(o Entry) []string { return []string{words.Number(o.Count), o.Name} })
}

func place(e Entry) string {
	if e.Line == 0 {
		return e.File + " (no line)"
	}
	return fmt.Sprintf("%s:%d", e.File, e.Line)
}

func (e *Estimate) signed(change float64) string {
	if change > 0 {
		return "+" + e.Measure.Format(change)
	}
	return e.Measure.Format(change)
}

func (e *Estimate) writeList(w io.Writer, top int, entries []Entry, heading string, name func(Entry) string) {
	format := e.Measure.Format
	entries = slices.DeleteFunc(slices.Clone(entries), func(a Entry) bool { return a.Unknown || a.Before != nil && a.change() == 0 })
	if e.Total.Before != nil {
		report.WriteTop(w, report.Options{Top: top}, entries, []string{"change", "before", string(e.Measure), heading}, func(a Entry) []string {
			return []string{e.signed(a.change()), format(a.Before.Cost), format(a.Cost), name(a)}
		})
		return
	}
	report.WriteTop(w, report.Options{Top: top}, entries, []string{string(e.Measure), "share", "operations", heading}, func(a Entry) []string {
		share := 0.0
		if a.Cost > 0 {
			share = a.Cost / e.Total.Cost
		}
		return []string{format(a.Cost), fmt.Sprintf("%.1f%%", 100*share), words.Number(a.Count), name(a)}
	})
}
