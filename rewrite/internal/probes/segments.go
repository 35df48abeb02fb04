package probes

import (
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

// A segment is a part of a block that counts as covered once it is entered. It ends with the first line in which
// something can throw.
type segment struct {
	start, end emit.Label
	block      int32
	// sure says that control always passes through to an edge.
	sure   bool
	probed bool
	// counter is the first of its own and its edges', in the order of the probe map.
	counter int32
}

// A coveragePlan says which segments need a probe. The others follow from the probes around them, by the rules that
// the profile package applies.
type coveragePlan struct {
	segments []segment
	// first has the index of each block's first segment, and then their number.
	first []int32
	// vague marks the blocks that have a way in of which no probe tells.
	vague []bool
	// pins has the segments whose probes keep their indexes in registers of their own, which are set on entry.
	pins []int
}

func (p *Pass) planCoverage() {
	g, plan := p.g, &p.coverage
	plan.segments, plan.first = plan.segments[:0], plan.first[:0]
	plan.vague = slices.Grow(plan.vague[:0], len(g.Blocks))[:len(g.Blocks)]
	clear(plan.vague)
	for b := range int32(len(g.Blocks)) {
		plan.first = append(plan.first, int32(len(plan.segments)))
		p.divide(b)
		// Each edge of a branch is known. A block's only edge is known if nothing can throw just before it.
		if out := p.waysOut(b); len(out) == 1 && !plan.segments[len(plan.segments)-1].sure {
			plan.vague[out[0].To] = true
		}
	}
	plan.first = append(plan.first, int32(len(plan.segments)))
	p.counters = 0
	for i := range plan.segments {
		s := &plan.segments[i]
		s.counter, s.probed = p.counters, g.Blocks[s.block].Reachable && !p.followsFromBefore(s) && !p.followsFromAfter(s)
		if s.probed {
			p.counters++
		}
		for _, e := range p.edgesOf(s) {
			if p.isProbed(s.block, e) {
				p.counters++
			}
		}
	}
	p.pin()
}

// pin halves the cost of the probes in the deepest small loops. A large loop may run few of its probes in a call.
func (p *Pass) pin() {
	const smallLoop, most = 3, 4
	plan := &p.coverage
	plan.pins = plan.pins[:0]
	loops, innermost := p.g.Loops()
	if len(loops) == 0 || p.g.Code.Registers+coverageRegisters+most > emit.MaxLow {
		return
	}
	probes := make([]int, len(loops))
	for i, s := range plan.segments {
		if loop := innermost[s.block]; s.probed && loop != cfg.None {
			probes[loop], plan.pins = probes[loop]+1, append(plan.pins, i)
		}
	}
	loopOf := func(segment int) int32 { return innermost[plan.segments[segment].block] }
	plan.pins = slices.DeleteFunc(plan.pins, func(i int) bool { return probes[loopOf(i)] > smallLoop })
	slices.SortStableFunc(plan.pins, func(a, b int) int { return int(loops[loopOf(b)].Depth - loops[loopOf(a)].Depth) })
	plan.pins = plan.pins[:min(len(plan.pins), most)]
}

func (p *Pass) divide(b int32) {
	block, plan := &p.g.Blocks[b], &p.coverage
	s := segment{start: block.Start, block: b, sure: true}
	var throwing int32 // the line of the segment's first thrower
	for at := block.Start; at < block.End; at++ {
		// Without lines, a mapping file may yet give each instruction a line of its own.
		if !s.sure && (p.lines[at] != throwing || throwing == dexfmt.NoLine) && !emit.Glued(p.g, at) {
			s.end = at
			plan.segments, s = append(plan.segments, s), segment{start: at, block: b, sure: true}
		}
		if s.sure && p.exits.at[at] {
			s.sure, throwing = false, p.lines[at]
		}
	}
	s.end = block.End
	plan.segments = append(plan.segments, s)
}

// waysOut returns the edges from a block that control can take, other than by an exception.
func (p *Pass) waysOut(b int32) []cfg.Edge {
	block := &p.g.Blocks[b]
	n := 0
	for block.Reachable && n < len(block.Succs) && block.Succs[n].Kind != cfg.Catch {
		n++
	}
	return block.Succs[:n]
}

// edgesOf returns the ways out of a segment's block, if the segment is its last.
func (p *Pass) edgesOf(s *segment) []cfg.Edge {
	if s.end < p.g.Blocks[s.block].End {
		return nil
	}
	return p.waysOut(s.block)
}

// isProbed reports whether an edge from a block has a probe of its own: it is a branch that its target does not tell.
func (p *Pass) isProbed(from int32, e cfg.Edge) bool {
	return !p.hasOneWayIn(e.To) && len(p.waysOut(from)) > 1
}

// followsFromBefore reports whether a segment is a join of edges that are all known.
func (p *Pass) followsFromBefore(s *segment) bool {
	block := &p.g.Blocks[s.block]
	return s.start == block.Start && block.Entries > 1 && !block.Handler && s.block != 0 && !p.coverage.vague[s.block]
}

// followsFromAfter reports whether a segment is sure to lead to an edge that is known.
func (p *Pass) followsFromAfter(s *segment) bool {
	out := p.waysOut(s.block)
	return s.sure && (len(out) > 1 || len(out) == 1 && p.hasOneWayIn(out[0].To))
}
