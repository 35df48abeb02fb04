package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
)

const jsonVersion = 1

type jsonMethod struct {
	Method       string            `json:"method"`
	Obfuscated   string            `json:"obfuscated,omitempty"`
	File         string            `json:"file,omitempty"`
	Calls        uint64            `json:"calls"`
	Instructions []jsonInstruction `json:"instructions"`
	Blocks       []jsonBlock       `json:"blocks"`
	Lines        []jsonLine        `json:"lines"`
	Paths        []jsonPath        `json:"paths"`
	Branches     []jsonBranch      `json:"branches"`
	Tests        []jsonTest        `json:"tests,omitempty"`
}

// A jsonOrigin is set for code that was inlined from another method.
type jsonOrigin struct {
	Inlined string `json:"inlined,omitempty"`
	File    string `json:"file,omitempty"`
}

type jsonInstruction struct {
	PC    int32  `json:"pc"`
	Line  int    `json:"line"`
	Count uint64 `json:"count"`
	jsonOrigin
	Generated string `json:"generated,omitempty"`
}

type jsonBranch struct {
	PC    int32  `json:"pc"`
	To    int32  `json:"to"`
	Count uint64 `json:"count"`
}

type jsonTest struct {
	Test   string     `json:"test"`
	Lines  []int      `json:"lines"`
	Ranges [][2]int32 `json:"ranges"`
}

type jsonCounter struct {
	Missed  int `json:"missed"`
	Covered int `json:"covered"`
}

func (c jsonCounter) String() string { return fmt.Sprintf("%d/%d", c.Covered, c.Covered+c.Missed) }

func jsonCounters(counters *coverage.Counters) map[string]jsonCounter {
	all := map[string]jsonCounter{}
	for _, kind := range kinds {
		all[kind.name] = jsonCounter(kind.of(counters))
	}
	return all
}

type jsonBlock struct {
	PC    int32  `json:"pc"`
	Count uint64 `json:"count"`
}

type jsonLine struct {
	Line  int    `json:"line"`
	Count uint64 `json:"count"`
	jsonOrigin
}

type jsonPath struct {
	ID     int        `json:"id"`
	Count  uint64     `json:"count"`
	From   string     `json:"from"`
	To     string     `json:"to"`
	Lines  []int      `json:"lines"`
	Files  []string   `json:"files,omitempty"`
	Ranges [][2]int32 `json:"ranges"`
}

var (
	startNames = [...]string{profile.Call: "entry", profile.Exception: "catch", profile.Cut: "cut"}
	endNames   = [...]string{profile.Call: "return", profile.Exception: "throw", profile.Cut: "cut"}
)

// JSON writes every probed method with all its counts, one method a line. docs/report.md lists the fields.
func JSON(w io.Writer, r *coverage.Report, o Options) error {
	p := r.Profile
	var totals map[string]jsonCounter
	if NeedsCounts(r) == nil {
		totals = jsonCounters(&r.Counters)
	}
	head, err := json.Marshal(struct {
		Version    int                    `json:"version"`
		Atomic     bool                   `json:"atomic"`
		Recordings int                    `json:"recordings"`
		Warnings   []string               `json:"warnings"`
		Mode       string                 `json:"mode"`
		Dropped    uint64                 `json:"dropped"`
		Tests      []string               `json:"tests"`
		Coverage   map[string]jsonCounter `json:"coverage,omitempty"`
		*jsonOffload
	}{
		jsonVersion, p.Atomic, len(p.Recordings), append([]string{}, slices.Concat(p.Warnings, r.Warnings)...),
		p.Mode.String(), dropped(p), append([]string{}, r.Tests...), totals, o.Offload.json(),
	})
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = out.Write(append(head[:len(head)-1], ",\"methods\":[\n"...))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, m := range p.Methods {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		if err := encoder.Encode(methodJSON(r.Code(m))); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("]}\n")
	return out.Flush()
}

func methodJSON(code *coverage.Code) jsonMethod {
	probed := code.Probed
	m := jsonMethod{
		Method: code.Original.String(), File: code.FileName, Calls: probed.Calls,
		Instructions: make([]jsonInstruction, len(probed.Instructions)), Lines: []jsonLine{}, Paths: []jsonPath{}, Branches: branchesJSON(probed),
	}
	if name := probed.String(); name != m.Method {
		m.Obfuscated = name
	}
	for i, in := range probed.Instructions {
		p := code.Place(i)
		m.Instructions[i] = jsonInstruction{in.PC, p.Line, in.Count, originJSON(p), code.Generated(i)}
		for _, p := range append([]coverage.Place{p}, code.Outlined(i)...) {
			if p.Line != 0 {
				m.Lines = append(m.Lines, jsonLine{p.Line, in.Count, originJSON(p)})
			}
		}
	}
	// A line has the count of its most run instruction.
	slices.SortFunc(m.Lines, func(a, b jsonLine) int {
		return cmp.Or(cmp.Compare(a.Inlined, b.Inlined), cmp.Compare(a.Line, b.Line), cmp.Compare(b.Count, a.Count))
	})
	m.Lines = slices.CompactFunc(m.Lines, func(a, b jsonLine) bool { return a.Line == b.Line && a.Inlined == b.Inlined })
	for _, b := range probed.Blocks {
		m.Blocks = append(m.Blocks, jsonBlock{probed.Instructions[b.Start].PC, probed.Instructions[b.Start].Count})
	}
	for i := range probed.Paths {
		m.Paths = append(m.Paths, pathJSON(code, &probed.Paths[i]))
	}
	for _, reach := range probed.Tests {
		m.Tests = append(m.Tests, jsonTest{reach.Test, ownLines(code, reach.Spans), pcRanges(probed, reach.Spans)})
	}
	return m
}

func originJSON(p coverage.Place) jsonOrigin {
	switch {
	case !p.Inlined:
		return jsonOrigin{}
	case p.Member.Name == "":
		return jsonOrigin{p.Member.Class, p.File}
	}
	return jsonOrigin{p.Member.String(), p.File}
}

func branchesJSON(m *profile.Method) []jsonBranch {
	branches := []jsonBranch{}
	for _, e := range m.Edges {
		if last := m.Instructions[m.Blocks[e.From].End-1]; last.Op.IsSwitch() || last.Op.IsBranch() && last.Op.Continues() {
			branches = append(branches, jsonBranch{last.PC, m.Instructions[m.Blocks[e.To].Start].PC, e.Count})
		}
	}
	return branches
}

// ownLines returns the lines of some instructions in rising order, without those that were inlined.
func ownLines(code *coverage.Code, spans []profile.Span) []int {
	lines := []int{}
	for _, p := range code.Places(&profile.Path{Spans: spans}) {
		if !p.Inlined {
			lines = append(lines, p.Line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func pathJSON(code *coverage.Code, path *profile.Path) jsonPath {
	out := jsonPath{
		ID: path.ID, Count: path.Count, From: startNames[path.From], To: endNames[path.To], Lines: []int{}, Ranges: pcRanges(code.Probed, path.Spans),
	}
	places := code.Places(path)
	foreign := slices.ContainsFunc(places, func(p coverage.Place) bool { return p.File != code.FileName })
	for _, p := range places {
		if out.Lines = append(out.Lines, p.Line); foreign {
			out.Files = append(out.Files, p.File)
		}
	}
	return out
}

func pcRanges(m *profile.Method, spans []profile.Span) [][2]int32 {
	ranges := make([][2]int32, len(spans))
	for i, span := range spans {
		ranges[i] = [2]int32{m.Instructions[span.Start].PC, m.Instructions[span.End-1].PC}
	}
	return ranges
}
