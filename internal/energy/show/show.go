// Package show presents attributed energy, or time, in the terms of the source: as text, JSON, a pprof profile and a
// page. Lines are those that package report gives, so inlined code is charged to where it was written.
package show

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/report/timeline"
	"github.com/dexwright/dexwright/profile"
)

// A View is a result, summed by line, method and class. Each list has the costliest first.
type View struct {
	*attribute.Result
	report.Options
	source *coverage.Report
	// log says how the power log was read.
	log string

	lines, methods, classes []*part
	// calls has what the timed calls of each instruction cost.
	calls   map[instruction]float64
	threads map[timeline.Thread]string
}

type instruction struct {
	method *profile.Method
	index  int
}

// A part is the code of a line, a method or a class, and what it cost.
type part struct {
	// Place is that of its first instruction.
	coverage.Place
	attribute.Estimate
	terms []attribute.Term
}

// New arranges a result. The source must be of the same profile, and log is the power log's Source, or "".
func New(result *attribute.Result, source *coverage.Report, log string, o report.Options) *View {
	v := &View{
		Result: result, Options: o, source: source, log: log,
		calls: map[instruction]float64{}, threads: timeline.Names(source.Profile.Processes),
	}
	for _, api := range v.APIs {
		for _, site := range api.Sites {
			v.calls[instruction{site.Method, site.Index}] += site.Total.Value
		}
	}
	type line struct {
		path   string
		number int
	}
	v.lines = sumBy(v, func(p coverage.Place) line { return line{p.Path(), p.Line} })
	v.methods = sumBy(v, func(p coverage.Place) mapping.Member { return p.Member })
	v.classes = sumBy(v, func(p coverage.Place) string { return p.Member.Class })
	return v
}

// instructions yields those that ran, and the rest of each method that cost more than they did.
func (v *View) instructions(yield func(instruction) bool) {
	for _, m := range v.Methods {
		for i := attribute.Rest; i < len(m.Instructions); i++ {
			ran := i >= 0 && m.Instructions[i].Count > 0
			if (ran || v.Value(m, i) != 0) && !yield(instruction{m, i}) {
				return
			}
		}
	}
}

// place returns where an instruction was written. The rest of a method has no line.
func (v *View) place(in instruction) coverage.Place {
	code := v.source.Code(in.method)
	p := coverage.Place{Member: code.Original.Member, File: code.FileName}
	if in.index != attribute.Rest {
		p = code.Place(in.index)
	}
	if m := v.source.Method(p); m != nil {
		p.Member = m.Member
	}
	return p
}

func sumBy[K comparable](v *View, key func(coverage.Place) K) []*part {
	parts := map[K]*part{}
	for in := range v.instructions {
		p := v.place(in)
		k := key(p)
		if parts[k] == nil {
			parts[k] = &part{Place: p}
		}
		parts[k].terms = append(parts[k].terms, attribute.Term{Method: in.method, Index: in.index, Weight: 1})
	}
	for _, p := range parts {
		p.Estimate = v.Sum(p.terms)
	}
	return slices.SortedFunc(maps.Values(parts), func(a, b *part) int {
		if a.Value != b.Value {
			return cmp.Compare(b.Value, a.Value)
		}
		return cmp.Or(cmp.Compare(a.Path(), b.Path()), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Member.String(), b.Member.String()))
	})
}

// charged returns the sum of all the lines.
func (v *View) charged() (sum float64) {
	for _, class := range v.classes {
		sum += class.Value
	}
	return sum
}

// callee returns the name in the source of a method that the app calls.
func (v *View) callee(api attribute.API) mapping.Member {
	return v.source.Original(timeline.Callee(&profile.Event{Callee: api.Callee}))
}

func (v *View) thread(o attribute.Outlier) string {
	return v.threads[timeline.Thread{PID: o.PID, TID: o.TID}]
}

// AllWarnings returns those of the alignment and of the attribution.
func (v *View) AllWarnings() []string {
	if v.Alignment == nil {
		return v.Warnings
	}
	return slices.Concat(v.Alignment.Warnings, v.Warnings)
}
