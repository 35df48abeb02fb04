package show

import (
	"io"
	"math"
	"sort"

	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/report/html"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// mostRows is how much of a list the overview holds. Every line, method and class is on its own page all the same.
const mostRows = 1000

// HTML writes the page of package report, with the measure as its heat.
func (v *View) HTML(w io.Writer) error {
	r, curve := v.source, trimIdle(v.Curve)
	costs := &html.Costs{
		Name: v.measure(), Symbol: v.symbol(), Total: costsBy(v, func(coverage.Place) bool { return true })[true],
		Summary: each(v.summary(), words.Printable), Warnings: v.AllWarnings(), Tables: v.tables(),
		Methods: costsBy(v, r.Method),
		Classes: costsBy(v, func(p coverage.Place) *coverage.Class {
			if m := r.Method(p); m != nil {
				return m.Class
			}
			return nil
		}),
		Packages: costsBy(v, func(p coverage.Place) *coverage.Package {
			if f := r.File(p); f != nil {
				return f.Package
			}
			return nil
		}),
		Lines: costsBy(v, func(p coverage.Place) *coverage.Line {
			if f := r.File(p); f != nil {
				return f.Line(p.Line)
			}
			return nil
		}),
		Curve: each(curve, func(p attribute.Point) [4]float64 { return [4]float64{p.Time, p.Seconds, p.Measured, p.Modelled} }),
	}
	if costs.Total == nil {
		costs.Total = new(html.Cost)
	}
	for _, advice := range v.Advice {
		costs.Summary = append(costs.Summary, "Advice: "+words.Printable(advice))
	}
	var err error
	if costs.Running, err = v.running(curve); err != nil {
		return err
	}
	return html.WriteCosts(w, r, v.Title, costs)
}

func costsBy[K comparable](v *View, key func(coverage.Place) K) map[K]*html.Cost {
	costs := map[K]*html.Cost{}
	for _, p := range sumBy(v, key) {
		costs[key(p.Place)] = new(html.Cost(p.Estimate))
	}
	return costs
}

func (v *View) tables() []html.Table {
	charged := v.charged()
	row := func(name, note string, e attribute.Estimate, link *html.Link, figures ...float64) html.Row {
		return html.Row{Name: words.Printable(name), Note: words.Printable(note), Cost: html.Cost(e), Link: link, Figures: figures}
	}
	link := func(p coverage.Place) *html.Link { return html.LinkTo(v.source, p) }
	apiColumns := []html.Column{{Name: "Calls"}}
	if v.Unit == attribute.Joules {
		apiColumns = append(apiColumns, html.Column{Name: "In tails", Symbol: v.symbol()})
	}
	return []html.Table{
		{Title: "Costliest lines", Heading: "Line", Whole: charged, Rows: rows(v.lines, func(p *part) html.Row {
			return row(lineName(p.Place), v.lineText(p.Place), p.Estimate, link(p.Place))
		})},
		{Title: "Costliest methods", Heading: "Method", Whole: charged, Rows: rows(v.methods, func(p *part) html.Row {
			return row(methodName(p.Place), "", p.Estimate, link(p.Place))
		})},
		{Title: "Costliest classes", Heading: "Class", Whole: charged, Rows: rows(v.classes, func(p *part) html.Row {
			whole := p.Place
			whole.Line = 0
			return row(className(whole), "", p.Estimate, link(whole))
		})},
		{Title: "API calls, linked to their costliest lines", Heading: "API", Columns: apiColumns, Whole: charged, Rows: rows(v.APIs, func(api attribute.API) html.Row {
			var site *html.Link
			if len(api.Sites) > 0 {
				site = link(v.place(instruction{api.Sites[0].Method, api.Sites[0].Index}))
			}
			return row(coverage.JavaName(v.callee(api)), api.Component, api.Total, site, float64(api.Calls), api.Tail.Value)
		})},
		{Title: "Where it all went", Heading: "Spent on", Whole: v.Totals.Measured, Rows: rows(v.totals(), func(t total) html.Row {
			return row(t.name, "", t.Estimate, nil)
		})},
		{
			Title: v.outlierCount(), Heading: "Outlier", Whole: v.Totals.Measured,
			Columns: []html.Column{{Name: "At", Symbol: "s"}, {Name: "For", Symbol: "s"}},
			Rows: rows(v.Outliers, func(o attribute.Outlier) html.Row {
				if o.Method == nil {
					return row(unprobed, "", o.Excess, nil, o.Start, o.Seconds)
				}
				p := v.place(instruction{o.Method, o.Index})
				return row(lineName(p), "on "+v.thread(o), o.Excess, link(p), o.Start, o.Seconds)
			}),
		},
	}
}

func rows[T any](items []T, row func(T) html.Row) []html.Row {
	return each(items[:min(len(items), mostRows)], row)
}

// trimIdle leaves out most of the log before and after the run, where the model is flat.
func trimIdle(curve []attribute.Point) []attribute.Point {
	flat := func(i, end int) bool { return math.Abs(curve[i].Modelled-curve[end].Modelled) < 1e-6 }
	first, last := 0, len(curve)-1
	for first < last && flat(first, 0) {
		first++
	}
	for last > first && flat(last, len(curve)-1) {
		last--
	}
	if first >= last {
		return curve
	}
	margin := 1 + (last-first)/20
	return curve[max(0, first-margin):min(len(curve), last+1+margin)]
}

// running reads the trace again, for the spans of the curve in which each method was on a stack.
func (v *View) running(curve []attribute.Point) (map[*coverage.Method][][2]int, error) {
	if len(curve) == 0 {
		return nil, nil
	}
	marks := map[*profile.Method][]bool{}
	err := v.source.Profile.Events(func(e *profile.Event) error {
		if e.Kind != profile.Invocation {
			return nil
		}
		mine := marks[e.Method]
		if mine == nil {
			mine = make([]bool, len(curve))
			marks[e.Method] = mine
		}
		from, to := v.Alignment.LogTime(e.Start), v.Alignment.LogTime(e.End)
		first := sort.Search(len(curve), func(i int) bool { return curve[i].Time+curve[i].Seconds > from })
		for i := first; i < len(curve) && curve[i].Time <= to; i++ {
			mine[i] = true
		}
		return nil
	})
	spans := map[*coverage.Method][][2]int{}
	for _, probed := range v.source.Profile.Methods {
		m := v.source.Code(probed).Method
		for i, marked := range marks[probed] {
			if marked && i > 0 && marks[probed][i-1] {
				spans[m][len(spans[m])-1][1]++
			} else if marked {
				spans[m] = append(spans[m], [2]int{i, i + 1})
			}
		}
	}
	return spans, err
}
