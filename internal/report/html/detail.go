package html

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// hottestPaths is how many of a method's paths are kept.
const hottestPaths = 100

type fileDetail struct {
	Text  []string     `json:"text,omitempty"`
	Lines []lineDetail `json:"lines,omitempty"`
	// Classes has the code of each method of a class, which is nil if the method exists only inlined.
	Classes map[string][]*codeDetail `json:"classes"`
}

type lineDetail struct {
	Number int    `json:"number"`
	Count  uint64 `json:"count"`
	Heat   uint64 `json:"heat"`
	Cost   *Cost  `json:"cost,omitempty"`
	// Missed counts instructions.
	Missed int `json:"missed,omitempty"`
	// Branches has the counts of each decision.
	Branches [][]uint64 `json:"branches,omitempty"`
	Tests    []int32    `json:"tests,omitempty"`
}

// A codeDetail is the bytecode of one method. Its first four fields have an entry for each instruction.
type codeDetail struct {
	Text []string `json:"text"`
	// Steps has the distance of each pc from the one before.
	Steps []int32 `json:"steps"`
	// Lines has the method's own lines, which for inlined code is that of the call, or 0.
	Lines []int `json:"lines"`
	// Counts is nil if the method never ran.
	Counts []uint64 `json:"counts,omitempty"`
	// Blocks has the first instruction of each.
	Blocks []int `json:"blocks"`
	// Edges has the two blocks, the [cfg.EdgeKind] and the count of each.
	Edges     [][4]uint64    `json:"edges,omitempty"`
	Paths     []pathDetail   `json:"paths,omitempty"`
	MorePaths int            `json:"morePaths,omitempty"`
	Inlined   []inlinedRun   `json:"inlined,omitempty"`
	Generated map[int]string `json:"generated,omitempty"`
	// AppName is the method's name in the app, if it is obfuscated.
	AppName string `json:"appName,omitempty"`
}

type pathDetail struct {
	ID    int      `json:"id"`
	Count uint64   `json:"count"`
	From  string   `json:"from"`
	To    string   `json:"to"`
	Spans [][2]int `json:"spans"`
	heat  uint64
}

// An inlinedRun is where the instructions of a line from elsewhere begin.
type inlinedRun struct {
	At   int    `json:"at"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Class is one whose page shows the file, if there is any.
	Class string `json:"class,omitempty"`
}

func (s *site) detail(f *coverage.File) fileDetail {
	d := fileDetail{Classes: make(map[string][]*codeDetail, len(f.Classes))}
	if f.Source != nil {
		d.Text = f.Source.Lines
	}
	for _, l := range f.Lines {
		// Without text, the page has use for a line only to name its tests or its cost.
		if f.Source != nil || len(l.Tests) > 0 || s.costs.Lines[l] != nil {
			d.Lines = append(d.Lines, s.line(l))
		}
	}
	for _, c := range f.Classes {
		codes := make([]*codeDetail, len(c.Methods))
		for i, m := range c.Methods {
			if m.Code != nil {
				codes[i] = s.code(m.Code)
			}
		}
		d.Classes[className(c)] = codes
	}
	return d
}

func (s *site) line(l *coverage.Line) lineDetail {
	d := lineDetail{Number: l.Number, Count: l.Count, Heat: s.heat.lines[l], Cost: s.costs.Lines[l], Missed: l.Instructions.Missed, Tests: l.Tests}
	for i, b := range l.Branches {
		if i == 0 || b.Decision != l.Branches[i-1].Decision {
			d.Branches = append(d.Branches, nil)
		}
		last := &d.Branches[len(d.Branches)-1]
		*last = append(*last, b.Count)
	}
	return d
}

func (s *site) code(c *coverage.Code) *codeDetail {
	m := c.Probed
	d := &codeDetail{
		Steps: make([]int32, len(m.Instructions)), Blocks: make([]int, 0, len(m.Blocks)), Edges: make([][4]uint64, 0, len(m.Edges)),
		Generated: map[int]string{},
	}
	if slices.ContainsFunc(m.Instructions, func(in profile.Instruction) bool { return in.Count > 0 }) {
		d.Counts = make([]uint64, len(m.Instructions))
	}
	var pc int32
	for i, in := range m.Instructions {
		if d.Steps[i], pc = in.PC-pc, in.PC; d.Counts != nil {
			d.Counts[i] = in.Count
		}
		if reason := c.Generated(i); reason != "" {
			d.Generated[i] = reason
		}
	}
	d.Lines, d.Inlined = s.places(c)
	for _, b := range m.Blocks {
		d.Blocks = append(d.Blocks, b.Start)
	}
	for _, e := range m.Edges {
		d.Edges = append(d.Edges, [4]uint64{uint64(e.From), uint64(e.To), uint64(e.Kind), e.Count})
	}
	// Code that cannot be recovered is shown by its opcodes alone.
	code, _ := m.Code()
	d.Text = spell(m, code)
	for _, e := range catchEdges(m, code) {
		d.Edges = append(d.Edges, [4]uint64{uint64(e[0]), uint64(e[1]), uint64(cfg.Catch)})
	}
	d.Paths = hotPaths(m)
	d.MorePaths = len(m.Paths) - len(d.Paths)
	if (mapping.Member{Class: m.Class, Name: m.Name, Signature: m.Signature}) != c.Original.Member {
		d.AppName = words.Printable(m.String())
	}
	return d
}

func (s *site) places(c *coverage.Code) (lines []int, inlined []inlinedRun) {
	lines = make([]int, len(c.Probed.Instructions))
	var previous coverage.Place
	for i := range c.Probed.Instructions {
		p := c.Place(i)
		if lines[i] = p.Line; p.Inlined {
			lines[i] = callSite(c, i)
		}
		if p.Inlined && p != previous {
			run := inlinedRun{At: i, File: words.Printable(p.File), Line: p.Line}
			if f := s.File(p); f != nil && len(f.Classes) > 0 {
				run.File, run.Class = words.Printable(f.Name), className(f.Classes[0])
			}
			inlined = append(inlined, run)
		}
		previous = p
	}
	return lines, inlined
}

// callSite returns the method's own line at which the mapping says that an instruction was inlined, or 0.
func callSite(c *coverage.Code, i int) int {
	frames := c.Frames(i)
	if outer := frames[len(frames)-1]; len(frames) > 1 && outer.Member == c.Original.Member {
		return outer.Line
	}
	return 0
}

var (
	pathStarts = [...]string{profile.Call: "entry", profile.Exception: "catch", profile.Cut: "cut"}
	pathEnds   = [...]string{profile.Call: "return", profile.Exception: "throw", profile.Cut: "cut"}
)

// hotPaths returns those on which the most instructions ran.
func hotPaths(m *profile.Method) []pathDetail {
	paths := make([]pathDetail, 0, len(m.Paths))
	for _, p := range m.Paths {
		d := pathDetail{ID: p.ID, Count: p.Count, From: pathStarts[p.From], To: pathEnds[p.To], Spans: make([][2]int, 0, len(p.Spans))}
		for _, span := range p.Spans {
			d.Spans, d.heat = append(d.Spans, [2]int{span.Start, span.End}), d.heat+p.Count*uint64(span.End-span.Start)
		}
		paths = append(paths, d)
	}
	slices.SortStableFunc(paths, func(a, b pathDetail) int { return cmp.Compare(b.heat, a.heat) })
	return paths[:min(len(paths), hottestPaths)]
}
