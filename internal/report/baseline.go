package report

import (
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
)

// A Baseline is what a comparison needs of the earlier run. It does not refer to that run's report, so that two reports
// need never be in memory at once.
type Baseline struct {
	counters coverage.Counters
	counted  bool
	methods  map[mapping.Member]*sketch
}

// A sketch is what is compared of a method.
type sketch struct {
	side
	file string
	// ops has a byte for each instruction, and is empty if the method exists only inlined.
	ops   string
	lines []lineSketch
}

type lineSketch struct {
	covered bool
	// branches has a 1 for each that was taken, and else a 0.
	branches string
}

// NewBaseline sketches every method of a run.
func NewBaseline(r *coverage.Report) *Baseline {
	b := &Baseline{r.Counters, r.Profile.Mode != profile.Coverage, make(map[mapping.Member]*sketch, r.Counters.Methods.Total())}
	for f := range r.Files() {
		path := f.Path()
		for m := range f.Methods() {
			b.methods[m.Member] = sketchOf(m, path)
		}
	}
	return b
}

func sketchOf(m *coverage.Method, file string) *sketch {
	s := &sketch{
		side: side{Lines: jsonCounter(m.Counters.Lines), Branches: jsonCounter(m.Counters.Branches)},
		file: file, lines: make([]lineSketch, len(m.Lines)),
	}
	for i, line := range m.Lines {
		taken := make([]byte, len(line.Branches))
		for j, b := range line.Branches {
			taken[j] = byte(min(b.Count, 1))
		}
		s.lines[i] = lineSketch{line.Count > 0, string(taken)}
	}
	if m.Code != nil {
		ops := make([]byte, len(m.Code.Probed.Instructions))
		for i, in := range m.Code.Probed.Instructions {
			ops[i], s.Work = byte(narrowest(in.Op)), s.Work+in.Count
		}
		s.ops = string(ops)
	}
	return s
}

// narrowest undoes what other code can do to a method: the strings that it adds can widen a load, and that a goto.
func narrowest(op dexfmt.Op) dexfmt.Op {
	switch {
	case op == dexfmt.ConstStringJumbo:
		return dexfmt.ConstString
	case op.IsBranch() && !op.Continues():
		return dexfmt.Goto
	}
	return op
}
