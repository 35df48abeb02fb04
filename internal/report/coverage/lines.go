package coverage

import (
	"cmp"
	"slices"
)

// join adds other code that is on the same line. It leaves the slices of both as they are, since lines share them.
func (l *Line) join(other *Line) {
	l.Count = max(l.Count, other.Count)
	l.Instructions.add(other.Instructions)
	first := l.decisions()
	l.Branches = slices.Clip(l.Branches)
	for _, b := range other.Branches {
		l.Branches = append(l.Branches, Branch{first + b.Decision, b.Count})
	}
	l.Tests, l.Method = union(l.Tests, other.Tests), cmp.Or(l.Method, other.Method)
}

// overlay adds another copy of the same code. Branches are matched by position if the copies have the same ones.
func (l *Line) overlay(other *Line, limit uint64) {
	mine, theirs := l.Instructions, other.Instructions
	better := theirs.Covered*mine.Total() > mine.Covered*theirs.Total()
	if better {
		l.Instructions = theirs
	}
	if slices.EqualFunc(l.Branches, other.Branches, func(a, b Branch) bool { return a.Decision == b.Decision }) {
		l.Branches = slices.Clone(l.Branches)
		for i, b := range other.Branches {
			l.Branches[i].Count = min(l.Branches[i].Count+b.Count, limit)
		}
	} else if better {
		l.Branches = other.Branches
	}
	l.Count, l.Tests = min(l.Count+other.Count, limit), union(l.Tests, other.Tests)
}

func (l *Line) decisions() int {
	if len(l.Branches) == 0 {
		return 0
	}
	return l.Branches[len(l.Branches)-1].Decision + 1
}

func union(a, b []int32) []int32 {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0 || slices.Equal(a, b):
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// fold sorts lines in place, and merges those of one number into the first.
func fold(lines []Line, merge func(into, other *Line)) []Line {
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(a.Number, b.Number) })
	out := lines[:0]
	for i := range lines {
		if n := len(out); n > 0 && out[n-1].Number == lines[i].Number {
			merge(&out[n-1], &lines[i])
		} else {
			out = append(out, lines[i])
		}
	}
	return out
}

// joinAll sorts lines in place, and puts a new one in the place of those that have the same number.
func joinAll(lines []*Line) []*Line {
	slices.SortStableFunc(lines, func(a, b *Line) int { return cmp.Compare(a.Number, b.Number) })
	out := lines[:0]
	for _, line := range lines {
		if n := len(out); n > 0 && out[n-1].Number == line.Number {
			joined := *out[n-1]
			joined.join(line)
			out[n-1] = &joined
		} else {
			out = append(out, line)
		}
	}
	return out
}

// Line returns the line of a number, or nil if it has no code.
func (f *File) Line(number int) *Line { return findLine(f.Lines, number) }

func findLine(lines []*Line, number int) *Line {
	if i, found := slices.BinarySearchFunc(lines, number, func(l *Line, n int) int { return cmp.Compare(l.Number, n) }); found {
		return lines[i]
	}
	return nil
}

// addCode counts the instructions, branches and decisions of a line.
func (c *Counters) addCode(l *Line) {
	c.Instructions.add(l.Instructions)
	var decision Counter
	for i, b := range l.Branches {
		decision.count(b.Count > 0)
		if i+1 == len(l.Branches) || l.Branches[i+1].Decision != b.Decision {
			covered := max(decision.Covered-1, 0)
			c.Branches.add(decision)
			c.Complexity.add(Counter{decision.Total() - 1 - covered, covered})
			decision = Counter{}
		}
	}
}

func countLines(lines []*Line) (c Counter) {
	for _, line := range lines {
		c.count(line.Count > 0)
	}
	return c
}

func pointers(lines []Line) []*Line {
	all := make([]*Line, len(lines))
	for i := range lines {
		all[i] = &lines[i]
	}
	return all
}
