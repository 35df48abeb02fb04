package html

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

const (
	hottestMethods = 100
	// chunkSize is in instructions and lines of text. A larger chunk packs better, and takes longer to open.
	chunkSize = 20_000
)

// measured is what the page tells of every package, class and method.
type measured struct {
	// Counters has the covered and the total number of lines, branches, instructions and methods.
	Counters [8]int `json:"counters"`
	Heat     uint64 `json:"heat"`
	Cost     *Cost  `json:"cost,omitempty"`
}

func measure(c *coverage.Counters, heat uint64, cost *Cost) measured {
	m := measured{Heat: heat, Cost: cost}
	for i, counter := range []coverage.Counter{c.Lines, c.Branches, c.Instructions, c.Methods} {
		m.Counters[2*i], m.Counters[2*i+1] = counter.Covered, counter.Total()
	}
	return m
}

type index struct {
	measured
	Title   string `json:"title"`
	Summary string `json:"summary"`
	// Counted is false in coverage mode, which has no counts and so no heat.
	Counted  bool         `json:"counted"`
	Warnings []string     `json:"warnings,omitempty"`
	Tests    []string     `json:"tests,omitempty"`
	Packages []packageRow `json:"packages,omitempty"`
	Hottest  []methodRow  `json:"hottest,omitempty"`
	Costs    *Costs       `json:"costs,omitempty"`
	Offload  *Offload     `json:"offload,omitempty"`
}

type packageRow struct {
	measured
	Name    string     `json:"name"`
	Classes []classRow `json:"classes"`
}

type classRow struct {
	measured
	Name  string `json:"name"`
	File  string `json:"file"`
	Chunk int    `json:"chunk"`
}

type methodRow struct {
	measured
	// Class numbers the classes in the index's order.
	Class int    `json:"class"`
	Key   string `json:"key"`
	Name  string `json:"name"`
	Line  int    `json:"line"`
	// Calls is -1 for a method that exists only inlined.
	Calls   int64    `json:"calls"`
	Running [][2]int `json:"running,omitempty"`
}

// A site is a report, arranged for the page.
type site struct {
	*coverage.Report
	heat    heat
	costs   *Costs // empty unless they are the heat
	index   index
	classes []listedClass
	chunks  [][]*coverage.File
}

// A listedClass is a class with its number in the index.
type listedClass struct {
	*coverage.Class
	number int
}

func newSite(r *coverage.Report, title string, costs *Costs) *site {
	s := &site{Report: r, heat: instructionsRun(r), costs: costs}
	s.index = index{
		measured: measure(&r.Counters, s.heat.total, costs.Total), Title: words.Printable(title), Summary: s.summary(),
		Counted: r.Profile.Mode != profile.Coverage, Warnings: printable(slices.Concat(r.Profile.Warnings, r.Warnings)), Tests: printable(r.Tests),
	}
	chunkOf := s.divide()
	for _, pkg := range r.Packages {
		row := packageRow{measured: measure(&pkg.Counters, 0, costs.Packages[pkg]), Name: words.Printable(pkg.Name)}
		for _, c := range pkg.Classes {
			class := classRow{measure(&c.Counters, 0, costs.Classes[c]), className(c), words.Printable(c.File.Name), chunkOf[c.File]}
			for _, m := range c.Methods {
				class.Heat += s.heat.methods[m]
			}
			s.classes = append(s.classes, listedClass{c, len(s.classes)})
			row.Classes, row.Heat = append(row.Classes, class), row.Heat+class.Heat
		}
		s.index.Packages = append(s.index.Packages, row)
	}
	s.index.Hottest = s.hottest()
	return s
}

func (s *site) hottest() (rows []methodRow) {
	type listedMethod struct {
		*coverage.Method
		class int
		heat  uint64
	}
	var hot []listedMethod
	for _, c := range s.classes {
		for _, m := range c.Methods {
			if heat := s.heat.methods[m]; heat > 0 {
				hot = append(hot, listedMethod{m, c.number, heat})
			}
		}
	}
	slices.SortStableFunc(hot, func(a, b listedMethod) int { return cmp.Compare(b.heat, a.heat) })
	for _, m := range hot[:min(len(hot), hottestMethods)] {
		rows = append(rows, s.row(m.Method, m.class))
	}
	return rows
}

func (s *site) summary() string {
	text := words.Count(len(s.Profile.Recordings), "recording")
	if len(s.Tests) > 0 {
		text += " of " + words.Count(len(s.Tests), "test")
	}
	if s.heat.total > 0 {
		text += fmt.Sprintf(", in which %s ran", words.Count(s.heat.total, "instruction"))
	}
	return text
}

// divide puts each file in a chunk.
func (s *site) divide() map[*coverage.File]int {
	chunkOf, size := map[*coverage.File]int{}, chunkSize
	for _, pkg := range s.Packages {
		for _, f := range pkg.Files {
			if size >= chunkSize {
				s.chunks, size = append(s.chunks, nil), 0
			}
			last := len(s.chunks) - 1
			s.chunks[last], chunkOf[f] = append(s.chunks[last], f), last
			if size += f.Counters.Instructions.Total(); f.Source != nil {
				size += len(f.Source.Lines)
			}
		}
	}
	return chunkOf
}

// writeMethods writes the rows of each class.
func (s *site) writeMethods(w io.Writer) error {
	return writeArray(w, s.classes, func(c listedClass) []methodRow {
		rows := make([]methodRow, len(c.Methods))
		for i, m := range c.Methods {
			rows[i] = s.row(m, c.number)
		}
		return rows
	})
}

func (s *site) row(m *coverage.Method, class int) methodRow {
	row := methodRow{
		measured: measure(&m.Counters, s.heat.methods[m], s.costs.Methods[m]), Class: class, Line: m.FirstLine(), Calls: -1,
		Running: s.costs.Running[m],
		Key:     words.Printable(m.Member.Name + m.Member.Signature), Name: words.Printable(coverage.ShortName(m.Member)),
	}
	if m.Code != nil {
		row.Calls = int64(m.Code.Probed.Calls)
	}
	return row
}

func className(c *coverage.Class) string { return words.Printable(coverage.ClassPath(c.Name)) }

func printable(texts []string) (out []string) {
	for _, text := range texts {
		out = append(out, words.Printable(text))
	}
	return out
}

// heat is a cost, charged to where the code was written. The total includes code that the report leaves out.
type heat struct {
	total   uint64
	methods map[*coverage.Method]uint64
	lines   map[*coverage.Line]uint64
}

func instructionsRun(r *coverage.Report) heat {
	h := heat{methods: map[*coverage.Method]uint64{}, lines: map[*coverage.Line]uint64{}}
	if r.Profile.Mode == profile.Coverage {
		return h
	}
	for _, m := range r.Profile.Methods {
		for i, in := range m.Instructions {
			if in.Count == 0 {
				continue
			}
			p := r.Code(m).Place(i)
			h.total += in.Count
			h.methods[r.Method(p)] += in.Count
			if f := r.File(p); f != nil {
				h.lines[f.Line(p.Line)] += in.Count
			}
		}
	}
	return h
}
