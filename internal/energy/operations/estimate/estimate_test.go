package estimate

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func TestAShrunkAppIsEstimatedInItsSourceLines(t *testing.T) {
	program, dir := testapks.Shrunk(t)[1], t.TempDir()
	app := filepath.Join(dir, "app.zip")
	if _, err := rewrite.Run(t.Context(), opened.App(t, program.Path), app, rewrite.Options{}); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "artrun", "-Ddexwright.dir="+dir, "-cp", app, "Main")
	in := report.Input{App: app, Recordings: []string{dir}, Mapping: program.Mapping, Unfiltered: true}
	run, err := operations.Load(in)
	if err != nil {
		t.Fatal(err)
	}
	counts, _ := run.Totals()
	m, want := &model.Model{Measure: model.Time}, 0.0
	for o, count := range counts {
		cost := float64(len(o.Name))
		m.Groups, want = append(m.Groups, model.Group{Cost: cost, Operations: []operations.Operation{o}}), want+cost*float64(count)
	}
	e := New(m, run)
	for n, list := range e.lists() {
		sum := 0.0
		for _, entry := range *list {
			sum += entry.Cost
		}
		if math.Abs(sum-want) > 1e-9*want || e.Total.Cost != want || e.Unknown > 0 {
			t.Errorf("list %d adds up to %g of %g, want %g", n, sum, e.Total.Cost, want)
		}
	}

	r, err := report.Load(in)
	if err != nil {
		t.Fatal(err)
	}
	ran := map[Key]bool{}
	for f := range r.Files() {
		for _, line := range f.Lines {
			ran[Key{File: f.Path(), Line: line.Number}] = line.Count > 0
		}
	}
	lines := 0
	for _, line := range e.Lines {
		if line.Line == 0 {
			continue
		}
		if lines++; !ran[line.Key] {
			t.Errorf("%s has a cost, and the report does not have it as run", place(line))
		}
	}
	if lines < 20 {
		t.Errorf("only %d lines have a cost", lines)
	}
}
