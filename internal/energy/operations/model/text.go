package model

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/words"
)

// Format writes a figure with three digits and its unit.
func (m Measure) Format(figure float64) string {
	prefixes := []string{"", "m", "u", "n", "p"}
	for figure != 0 && math.Abs(figure) < 0.9995 && len(prefixes) > 1 {
		figure, prefixes = figure*1000, prefixes[1:]
	}
	if math.Abs(figure) >= 100 {
		return fmt.Sprintf("%.0f %s%s", figure, prefixes[0], m.Symbol())
	}
	return fmt.Sprintf("%.3g %s%s", figure, prefixes[0], m.Symbol())
}

// WriteText writes the model's costs and its validation.
func (m *Model) WriteText(w io.Writer) {
	byCost := func(a, b Case) int { return cmp.Compare(a.Measured, b.Measured) }
	fmt.Fprintf(w, "A model of %s for %s, from %s that cost %s to %s\n", m.Measure.Noun(), words.Count(len(m.Costs()), "operation"),
		words.Count(len(m.Cases), "case"), m.Measure.Format(slices.MinFunc(m.Cases, byCost).Measured), m.Measure.Format(slices.MaxFunc(m.Cases, byCost).Measured))
	report.WriteTop(w, report.Options{}, m.Groups, []string{string(m.Measure) + " each", "share", "operations that the cases do not tell apart"}, func(g Group) []string {
		return []string{m.Measure.Format(g.Cost), fmt.Sprintf("%.1f%%", 100*g.Share), g.names()}
	})
	cells := func(s Score) []string { return []string{fmt.Sprintf("%.2f", s.R), fmt.Sprintf("%.1f%%", 100*s.NMAE)} }
	v, none := &m.Validation, []string{"", ""}
	var rows [][]string
	for i, round := range v.Rounds {
		rows = append(rows, slices.Concat(cells(round.Training), cells(round.HeldOut), []string{fmt.Sprint("round ", i+1)}))
	}
	rows = append(rows,
		slices.Concat(none, cells(v.HeldOut), []string{"all rounds"}),
		slices.Concat(none, cells(v.Instructions), []string{"for comparison: one cost for every instruction"}),
		slices.Concat(none, []string{"", cells(v.Mean)[1], "for comparison: the mean of the cases"}))
	report.WriteTop(w, report.Options{}, rows, []string{"training r", "NMAE", "held-out r", "NMAE", "cross-validation"}, slices.Clone)
}

func (g Group) names() string {
	const most = 3
	var names []string
	for _, o := range g.Operations[:min(len(g.Operations), most)] {
		names = append(names, o.Name)
	}
	if rest := len(g.Operations) - most; rest > 0 {
		names = append(names, fmt.Sprintf("and %s more", words.Number(rest)))
	}
	return strings.Join(names, ", ")
}
