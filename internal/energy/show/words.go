package show

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
)

func (v *View) measure() string {
	if v.Unit == attribute.Joules {
		return "energy"
	}
	return "time"
}

func (v *View) symbol() string {
	if v.Unit == attribute.Joules {
		return "J"
	}
	return "s"
}

func (v *View) spell(value float64) string { return words.Measure(value, v.symbol()) }

func (v *View) interval(e attribute.Estimate) string {
	if math.IsInf(e.High, 1) {
		return v.spell(e.Low) + " or more"
	}
	return v.spell(e.Low) + " to " + v.spell(e.High)
}

func percent(part, whole float64) string {
	if whole == 0 {
		return "-"
	}
	return strings.Replace(fmt.Sprintf("%.1f%%", 100*part/whole), "-0.0", "0.0", 1)
}

func methodName(p coverage.Place) string {
	if p.Member.Name == "" {
		return className(p) + " (inlined)"
	}
	return coverage.JavaName(p.Member)
}

func className(p coverage.Place) string { return coverage.Dotted(coverage.ClassPath(p.Member.Class)) }

func lineName(p coverage.Place) string {
	if p.Line == 0 {
		return p.Path() + ", no line"
	}
	return p.Path() + ":" + strconv.Itoa(p.Line)
}

// unprobed is the place of an outlier without a method.
const unprobed = "outside probed code"

func (v *View) outlierCount() string {
	return fmt.Sprintf("%s in %s of paths, charged to no line", words.Count(len(v.Outliers), "outlier"), words.Count(v.Runs, "run"))
}

// A total is one of the parts into which what was measured is split. An exact one has no interval.
type total struct {
	key, name string
	attribute.Estimate
	exact bool
}

// totals returns those that the measure has, and last their sum.
func (v *View) totals() []total {
	t := v.Totals
	exact := func(key, name string, value float64) total {
		return total{key, name, attribute.Estimate{Value: value, Low: value, High: value}, true}
	}
	all := []total{{"instructions", "instructions", t.Instructions, false}, {"api", "API calls", t.API, false}}
	if v.Unit == attribute.Joules {
		all = append(all, total{"tails", "tails after API calls", t.Tails, false}, total{"idle", "idle, at " + words.Measure(v.IdleWatts.Value, "W"), t.Idle, false})
	} else {
		all = append(all, exact("waiting", "waiting", t.Waiting))
	}
	return append(all,
		total{"probes", "probes, at " + v.spell(v.ProbeCost.Value) + " an event", t.Probes, false}, total{"outliers", "outliers", t.Outliers, false},
		exact("unexplained", "unexplained", t.Unexplained), exact("measured", "in all", t.Measured))
}

// summary says what was measured, and how far to trust it.
func (v *View) summary() []string {
	f := v.Fit
	lines := []string{fmt.Sprintf("Time, not energy: threads spent %s in probed methods.", v.spell(v.Totals.Measured))}
	rows := words.Count(f.Rows, "path")
	if v.Unit == attribute.Joules {
		lines[0] = fmt.Sprintf("Energy: the log has %s in %s (%s).", v.spell(v.Totals.Measured), words.Measure(f.Seconds, "s"), v.log)
		rows = words.Count(f.Rows, "window") + " of about " + words.Measure(f.WindowSeconds, "s")
	}
	if v.Alignment != nil {
		lines = append(lines, describe(v.Alignment))
	}
	if f.Rows == 0 {
		return lines
	}
	fit := fmt.Sprintf("Fit over %s: R² %.3f", rows, f.R2)
	if !math.IsNaN(f.HeldOutR2) {
		fit += fmt.Sprintf(", held out %.3f", f.HeldOutR2)
	}
	if !math.IsNaN(f.AccumulatedError) {
		fit += fmt.Sprintf(", accumulated error %.2f%%", 100*f.AccumulatedError)
	}
	return append(lines, fit+".")
}

func describe(a *align.Alignment) string {
	text := fmt.Sprintf("Aligned by %s: the recording starts at %.4f s of the log", a.Source, a.Offset)
	switch {
	case math.IsInf(a.Margin, 1):
		text += ", unconfirmed"
	case a.Margin > 0:
		text += ", to within " + words.Measure(a.Margin, "s")
	}
	if a.Refined {
		text += ", after a correction of " + words.Measure(a.Shift, "s")
	}
	if math.Abs(a.Drift) >= 0.5e-6 {
		text += fmt.Sprintf(". Drift %+.0f ppm", a.Drift*1e6)
	}
	if text += fmt.Sprintf(". Correlation %.2f", a.Correlation); a.Rival > 0 {
		text += fmt.Sprintf(", next best %.2f", a.Rival)
	}
	return text + "."
}
