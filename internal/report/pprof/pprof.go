// Package pprof writes a profile in the format of go tool pprof, which many flame graph viewers also read.
//
// Every profile gives the instructions run on each line, and the calls of each method. Their stacks hold only what the
// compiler inlined, since counts do not say who called. A trace adds wall time, and with it the real call stacks.
package pprof

import (
	"io"
	"strings"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// The values of a sample. Only a trace has the last.
const (
	calls = iota
	instructions
	wallTime
)

type values [wallTime + 1]int64

// Write writes a gzipped profile. The title is usually the app's name.
func Write(w io.Writer, r *coverage.Report, title string) error {
	b := newBuilder(w, r, title)
	b.traced = r.Profile.Mode == profile.Trace || r.Profile.Mode == profile.Calls
	b.out.sampleType("calls", "count")
	b.out.sampleType("instructions", "count")
	if b.traced {
		b.out.sampleType("wall", "nanoseconds")
		b.out.setting(profileDefaultType, "wall")
		if err := b.addTrace(r.Profile.Events); err != nil {
			return err
		}
	} else {
		b.out.setting(profileDefaultType, "instructions")
	}
	if r.Profile.Mode == profile.Coverage {
		b.out.setting(profileComment, "Recorded in coverage mode: what ran counts once.")
	}
	for _, m := range r.Profile.Methods {
		b.addCounts(m)
	}
	return b.out.close()
}

type builder struct {
	*coverage.Report
	out       *encoder
	traced    bool
	functions map[function]uint64
	locations map[link]*location
}

func newBuilder(w io.Writer, r *coverage.Report, title string) *builder {
	return &builder{Report: r, out: newEncoder(w, words.Printable(title)), functions: map[function]uint64{}, locations: map[link]*location{}}
}

type function struct {
	member mapping.Member
	file   string
}

func (b *builder) sample(v values, labels message, stack ...*location) {
	if b.traced {
		b.out.sample(v[:], labels, stack...)
	} else {
		b.out.sample(v[:wallTime], labels, stack...)
	}
}

// addCounts gives a method a sample for each of its lines that ran.
func (b *builder) addCounts(m *profile.Method) {
	if !b.traced && m.Calls > 0 {
		b.sample(values{calls: int64(m.Calls)}, nil, b.entry(m))
	}
	var order []*location
	counts := map[*location]int64{}
	for i, in := range m.Instructions {
		if in.Count == 0 {
			continue
		}
		at := b.instruction(m, i)
		if counts[at] == 0 {
			order = append(order, at)
		}
		counts[at] += int64(in.Count)
	}
	for _, at := range order {
		b.sample(values{instructions: counts[at]}, nil, at)
	}
}

// entry returns the location of a method as a whole, which has no line.
func (b *builder) entry(m *profile.Method) *location {
	c := b.Code(m)
	return b.location(coverage.Place{Member: c.Original.Member, File: c.FileName}, nil)
}

// instruction returns the location of an instruction, with the calls that it was inlined at.
func (b *builder) instruction(m *profile.Method, i int) *location {
	c := b.Code(m)
	frames := c.Frames(i)
	var caller *location
	for i := len(frames) - 1; i > 0; i-- {
		caller = b.location(coverage.Place{Member: frames[i].Member, File: frames[i].File, Line: frames[i].Line}, caller)
	}
	p := c.Place(i)
	if p.Inlined && caller == nil {
		caller = b.entry(m)
	}
	return b.location(p, caller)
}

func (b *builder) location(p coverage.Place, caller *location) *location {
	key := link{b.function(p), p.Line, caller}
	if b.locations[key] == nil {
		b.locations[key] = b.out.location(key)
	}
	return b.locations[key]
}

func (b *builder) function(p coverage.Place) uint64 {
	key := function{p.Member, p.File}
	id, known := b.functions[key]
	if !known {
		name := coverage.JavaName(p.Member)
		if p.Member.Name == "" {
			name = coverage.Dotted(coverage.ClassPath(p.Member.Class))
		}
		// With a system name that differs, pprof leaves the name as it is, parameters and all.
		id = b.out.function(words.Printable(name), words.Printable(p.Member.String()), b.fileName(p))
		b.functions[key] = id
	}
	return id
}

// fileName returns the path of the source if it was found, and else its name below the package's folder. The app's own
// word is never a path, since pprof would open it.
func (b *builder) fileName(p coverage.Place) string {
	if source := b.Source(p); source != nil {
		return source.Path()
	}
	class := coverage.ClassPath(p.Member.Class)
	folder := class[:strings.LastIndexByte(class, '/')+1]
	if p.File == "" || strings.ContainsAny(p.File, `/\`) || strings.ContainsAny(folder, `.\:`) || strings.HasPrefix(folder, "/") {
		return ""
	}
	return words.Printable(folder + p.File)
}
