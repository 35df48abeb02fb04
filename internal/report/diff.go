package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// A change is how one method differs between two runs.
type change struct {
	Method string `json:"method"`
	File   string `json:"file"`
	Code   string `json:"code"`
	// Lost and Gained are numbered as in the later build. They are known only if the code is the same.
	Lost   []int `json:"lost,omitempty"`
	Gained []int `json:"gained,omitempty"`
	Before *side `json:"before,omitempty"`
	After  *side `json:"after,omitempty"`

	member mapping.Member
	file   *coverage.File // in the later run, or nil
	// rebranched says that the same code took other branches.
	rebranched bool
}

// The values of change.Code.
const (
	same    = "same"
	edited  = "edited"
	added   = "added"
	removed = "removed"
)

// A side is a method in one of the runs.
type side struct {
	Lines    jsonCounter `json:"lines"`
	Branches jsonCounter `json:"branches"`
	// Work is the number of instructions that ran. It is 0 unless both runs counted them.
	Work uint64 `json:"work,omitempty"`
}

// compare matches methods by their original names, so the runs may be of different builds.
func compare(before *Baseline, after *coverage.Report) []*change {
	counted := before.counted && after.Profile.Mode != profile.Coverage
	changes, kept := []*change{}, map[*sketch]bool{}
	for f := range after.Files() {
		path := f.Path()
		for m := range f.Methods() {
			old, now := before.methods[m.Member], sketchOf(m, path)
			kept[old] = true
			c := &change{File: path, Before: old.shown(counted), After: now.shown(counted), member: m.Member, file: f}
			if c.judge(old, now, m); c.Code != same || *c.Before != *c.After || c.rebranched || len(c.Lost) > 0 {
				changes = append(changes, c)
			}
		}
	}
	for member, old := range before.methods {
		if !kept[old] {
			changes = append(changes, &change{File: old.file, Code: removed, Before: old.shown(counted), member: member})
		}
	}
	for _, c := range changes {
		c.Method = c.member.String()
	}
	slices.SortFunc(changes, func(a, b *change) int { return cmp.Compare(a.Method, b.Method) })
	return changes
}

// judge compares the lines of a method that has the same operations on as many lines, wherever those now are.
func (c *change) judge(before, after *sketch, m *coverage.Method) {
	switch {
	case before == nil:
		c.Code = added
	case before.ops != after.ops || len(before.lines) != len(after.lines):
		c.Code = edited
	default:
		c.Code = same
		for i, line := range after.lines {
			switch old := before.lines[i]; {
			case old.covered && !line.covered:
				c.Lost = append(c.Lost, m.Lines[i].Number)
			case !old.covered && line.covered:
				c.Gained = append(c.Gained, m.Lines[i].Number)
			case old.branches != line.branches:
				c.rebranched = true
			}
		}
	}
}

// shown returns the figures of a method that may be nil.
func (s *sketch) shown(counted bool) *side {
	if s == nil {
		return nil
	}
	shown := s.side
	if !counted {
		shown.Work = 0
	}
	return &shown
}

// DiffJSON writes what changed between two runs. docs/report.md lists the fields.
func DiffJSON(w io.Writer, before *Baseline, after *coverage.Report, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Version int                    `json:"version"`
		Before  map[string]jsonCounter `json:"before"`
		After   map[string]jsonCounter `json:"after"`
		Methods []*change              `json:"methods"`
	}{jsonVersion, jsonCounters(&before.counters), jsonCounters(&after.Counters), compare(before, after)})
}

// DiffText writes what changed between two runs, with the greatest changes first.
func DiffText(w io.Writer, before *Baseline, after *coverage.Report, o Options) error {
	out, changes := bufio.NewWriter(w), compare(before, after)
	fmt.Fprintf(out, "%s changed.\n", words.Count(len(changes), "method"))
	totals := [][]string{{"before", "after", "change", "covered", ""}}
	for _, kind := range kinds {
		a, b := kind.of(&before.counters), kind.of(&after.Counters)
		totals = append(totals, []string{percent(a), percent(b), fmt.Sprintf("%+.1f", b.Percent()-a.Percent()), signed(int64(b.Covered - a.Covered)), kind.name})
	}
	writeTable(out, totals)

	name := func(c *change) string { return coverage.JavaName(c.member) }
	for _, list := range []struct {
		heading string
		lines   func(*change) []int
	}{{"lost", func(c *change) []int { return c.Lost }}, {"gained", func(c *change) []int { return c.Gained }}} {
		WriteTop(out, o, ranked(changes, func(c *change) int64 { return int64(len(list.lines(c))) }), []string{list.heading, "method, and its lines"},
			func(c *change) []string {
				return []string{strconv.Itoa(len(list.lines(c))), name(c) + "  " + c.file.Name + ":" + lineRanges(c.file, list.lines(c))}
			})
	}
	WriteTop(out, o, ranked(changes, (*change).branchWeight), []string{"branches before", "after", "method"}, func(c *change) []string {
		return []string{c.Before.Branches.String(), c.After.Branches.String(), name(c)}
	})
	WriteTop(out, o, ranked(changes, (*change).editWeight), []string{"code", "lines before", "after", "method"}, func(c *change) []string {
		return []string{c.Code, c.Before.lines(), c.After.lines(), name(c)}
	})
	WriteTop(out, o, ranked(changes, (*change).workWeight), []string{"instructions run before", "after", "change", "method"}, func(c *change) []string {
		a, b := c.Before.work(), c.After.work()
		return []string{words.Number(a), words.Number(b), signed(int64(b - a)), name(c)}
	})
	return out.Flush()
}

// ranked returns the changes that have a weight, the heaviest first.
func ranked(changes []*change, weight func(*change) int64) []*change {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return weight(c) == 0 })
	slices.SortStableFunc(changes, func(a, b *change) int { return cmp.Compare(weight(b), weight(a)) })
	return changes
}

func (c *change) branchWeight() int64 {
	if !c.rebranched {
		return 0
	}
	return 1 + magnitude(int64(c.After.Branches.Covered-c.Before.Branches.Covered))
}

// editWeight puts first the new code in which most is missed.
func (c *change) editWeight() int64 {
	switch c.Code {
	case same:
		return 0
	case removed:
		return 1
	}
	return 2 + int64(c.After.Lines.Missed)
}

func (c *change) workWeight() int64 { return magnitude(int64(c.After.work() - c.Before.work())) }

func (s *side) work() uint64 {
	if s == nil {
		return 0
	}
	return s.Work
}

func (s *side) lines() string {
	if s == nil {
		return "-"
	}
	return s.Lines.String()
}

func magnitude(n int64) int64 { return max(n, -n) }

func signed(n int64) string {
	if n < 0 {
		return "-" + words.Number(uint64(-n))
	}
	return "+" + words.Number(uint64(n))
}
