package interp

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A state is what is known at one point of a function: its registers and its own stack.
type state struct {
	regs [ir.Registers]value
	// cells holds the known parts of the stack, and from vectors on those of the SIMD registers, in order.
	cells []cell
	// escaped is the lowest place in the stack whose address other code may have.
	escaped int32
	flags   flags
	// compared is the last constant that something unknown was compared with, or -1. If a branch has just shown that
	// to be an upper limit, cases is the number of values below it: the length of a jump table.
	compared, cases int16
}

type cell struct {
	at   int32
	size uint8
	v    value
}

const (
	vectors    = 1 << 30
	wholeStack = -vectors
	notEscaped = math.MaxInt32
	maxCells   = 512
)

func (s *state) copyFrom(from *state) {
	cells := s.cells[:0]
	*s = *from
	cells = append(cells, from.cells...)
	s.cells = cells
}

// find returns the index of the first cell that ends after a place.
func (s *state) find(at int32) int {
	low, high := 0, len(s.cells)
	for low < high {
		if middle := (low + high) / 2; s.cells[middle].at+int32(s.cells[middle].size) <= at {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// get returns the cell that starts at a place and has at least the size.
func (s *state) get(at int32, size uint8) (value, bool) {
	if i := s.find(at); i < len(s.cells) && s.cells[i].at == at && s.cells[i].size >= size {
		return s.cells[i].v, true
	}
	return unknown, false
}

func (s *state) put(at int32, size uint8, v value) {
	i := s.find(at)
	j := s.end(i, at+int32(size))
	switch {
	case v == unknown || i == j && len(s.cells) >= maxCells:
		if i < j {
			s.cells = slices.Delete(s.cells, i, j)
		}
	case j == i+1:
		s.cells[i] = cell{at, size, v}
	default:
		s.cells = slices.Replace(s.cells, i, j, cell{at, size, v})
	}
}

func (s *state) end(i int, to int32) int {
	for i < len(s.cells) && s.cells[i].at < to {
		i++
	}
	return i
}

func (s *state) forget(from, to int32) {
	i := s.find(from)
	if j := s.end(i, to); i < j {
		s.cells = slices.Delete(s.cells, i, j)
	}
}

// soften marks the stack from a place on as perhaps overwritten.
func (s *state) soften(from int32) {
	for i := len(s.cells) - 1; i >= 0 && s.cells[i].at >= from; i-- {
		if c := &s.cells[i]; c.at < vectors {
			c.v = c.v.with(soft)
		}
	}
}

// A merger joins an old value with one that arrives.
type merger func(old, next value) value

// merge makes s cover next in the live registers and the stack, and reports whether that changed it.
func (s *state) merge(next *state, live code.Set, join merger, spare *[]cell) bool {
	changed := false
	for rest := uint32(live); rest != 0; rest &= rest - 1 {
		r := bits.TrailingZeros32(rest)
		if old := s.regs[r]; old != next.regs[r] {
			s.regs[r] = join(old, next.regs[r])
			changed = changed || s.regs[r] != old
		}
	}
	if live&code.Flags != 0 && next.flags&^s.flags != 0 {
		s.flags, changed = s.flags|next.flags, true
	}
	if next.escaped < s.escaped {
		s.escaped, changed = next.escaped, true
	}
	if s.compared != next.compared {
		s.compared = -1
	}
	if s.cases != 0 && (next.cases == 0 || next.cases > s.cases) {
		s.cases, changed = next.cases, true
	}
	// Mostly the two have cells at the same places, which are joined where they are.
	old, arriving, same := s.cells, next.cells, 0
	for ; same < len(old) && same < len(arriving); same++ {
		c, n := &old[same], &arriving[same]
		if c.at != n.at || c.size != n.size {
			break
		}
		if c.v != n.v {
			v := join(c.v, n.v)
			if v == unknown {
				break
			}
			c.v, changed = v, changed || v != c.v
		}
	}
	if same == len(old) && same == len(arriving) {
		return changed
	}
	merged := mergeCells((*spare)[:0], old[same:], arriving[same:], join, len(old) < maxCells)
	if *spare = merged; slices.Equal(merged, old[same:]) {
		return changed
	}
	s.cells = append(s.cells[:same], merged...)
	return true
}

// mergeCells appends the join of two stacks. Where cells overlap without matching, the old one stays. Those that only
// next has are taken if there is room.
func mergeCells(out, old, next []cell, join merger, room bool) []cell {
	add := func(n cell) {
		if room && n.v.kind() > kindInteger {
			if n.v = join(unknown, n.v); n.v != unknown {
				out = append(out, n)
			}
		}
	}
	for _, c := range old {
		if len(next) > 0 && next[0] == c {
			out, next = append(out, c), next[1:]
			continue
		}
		for ; len(next) > 0 && next[0].at < c.at; next = next[1:] {
			if n := next[0]; n.at+int32(n.size) <= c.at {
				add(n)
			}
		}
		other := unknown
		for ; len(next) > 0 && next[0].at < c.at+int32(c.size); next = next[1:] {
			if next[0].at == c.at && next[0].size == c.size {
				other = next[0].v
			}
		}
		if other != c.v && (other != unknown || c.v&open == 0 || c.v.kind() == kindInteger) {
			c.v = join(c.v, other)
		}
		if c.v != unknown {
			out = append(out, c)
		}
	}
	for _, n := range next {
		add(n)
	}
	return out
}
