package probes

import (
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

const coverageRegisters = 2

// A detour is the probe of a case, behind the method's own code.
type detour struct {
	label, target emit.Label
	counter       int32
}

func (p *Pass) probeCoverage() error {
	p.planCoverage()
	if err := p.probes.layOut(&p.b, p.g, p.bank, coverageRegisters+len(p.coverage.pins)); err != nil {
		return err
	}
	p.probes.enterCoverage()
	for i, pinned := range p.coverage.pins {
		p.b.Const(p.probes.home.scratch+uint16(i), p.bank.next()+p.coverage.segments[pinned].counter)
	}
	p.paths.timed = p.paths.timed[:0]
	var detours []detour
	for i := range p.coverage.segments {
		s := &p.coverage.segments[i]
		if block := &p.g.Blocks[s.block]; !block.Reachable {
			p.emitDeadBlock(block)
		} else {
			detours = p.emitSegment(i, detours)
		}
	}
	for _, d := range detours {
		p.b.Bind(d.label)
		p.probes.mark(d.target, d.counter, emit.Uncovered)
		p.b.Goto(d.target)
	}
	return nil
}

// markPlace returns the instruction of a segment that its probe comes before, and the probe's cover. Just before a
// thrower, a probe can share its try range: the verifier then sees nothing new flow to the handlers.
func (p *Pass) markPlace(s *segment) (emit.Label, emit.Cover) {
	insns, first := p.g.Code.Insns, s.start
	if insns[first].Op == dexfmt.MoveException {
		first++
	}
	for at := first; at < s.end && len(p.g.Code.Tries) > 0 && p.probes.lender == nil; at++ {
		if op := insns[at].Op; op.CanThrow() && op != dexfmt.MonitorExit && !emit.Glued(p.g, at) {
			return at, emit.Cover{Try: p.g.TryAt(at), CatchAll: emit.NoLabel}
		} else if op.CanThrow() {
			break
		}
	}
	return first, emit.Uncovered
}

func (p *Pass) emitSegment(index int, detours []detour) []detour {
	s, place, cover := &p.coverage.segments[index], emit.NoLabel, emit.Uncovered
	if s.probed {
		place, cover = p.markPlace(s)
	}
	mark := func() {
		if pin := slices.Index(p.coverage.pins, index); pin >= 0 {
			p.probes.store(registers{path: p.probes.home.scratch + uint16(pin), bank: p.probes.home.bank}, cover)
		} else {
			p.probes.mark(place, s.counter, cover)
		}
	}
	for at := s.start; at < s.end; at++ {
		if p.b.Begin(at); at == place {
			mark()
		}
		if at == s.end-1 && len(p.edgesOf(s)) > 1 {
			return p.emitBranching(s, detours)
		}
		p.saveBefore(&p.g.Code.Insns[at])
		p.copyPlainly(at)
	}
	if place == s.end { // the segment is a move-exception alone
		mark()
	}
	return detours
}

// emitBranching copies the if or switch that ends a block, with the probes of its edges.
func (p *Pass) emitBranching(s *segment, detours []detour) []detour {
	b, at, counter, next, copied := s.block, s.end-1, s.counter, int32(-1), false
	if s.probed {
		counter++
	}
	var cases map[emit.Label]emit.Label
	for _, e := range p.edgesOf(s) {
		if !p.isProbed(b, e) {
			continue
		}
		switch target := p.g.Blocks[e.To].Start; e.Kind {
		case cfg.Next:
			next = counter
		case cfg.Branch:
			p.detourBranch(at, func() { p.probes.mark(target, counter, emit.Uncovered) })
			copied = true
		default:
			if cases == nil {
				cases = map[emit.Label]emit.Label{}
			}
			cases[target] = p.b.NewLabel()
			detours = append(detours, detour{cases[target], target, counter})
		}
		counter++
	}
	if p.detourCases(b, cases); !copied {
		p.b.Copy(at)
	}
	if next >= 0 {
		p.probes.mark(at+1, next, emit.Uncovered)
	}
	return detours
}

func (w *probeWriter) enterCoverage() {
	r := w.borrow(0, coverageRegisters)
	w.loadBank(r.bank)
	if len(w.stale) > 0 || w.lender != nil {
		w.b.Const(r.path, 0)
	}
	w.endPrologue(r)
}

// mark stores a counter's index in it, which is never zero and spares a register for the value.
func (w *probeWriter) mark(at emit.Label, counter int32, cover emit.Cover) {
	r := w.borrow(at, coverageRegisters)
	if w.lender != nil {
		w.b.Move(cfg.Reference, r.bank, w.home.bank)
	}
	w.b.Const(r.path, w.bank.next()+counter)
	w.store(r, cover)
	if w.lender != nil {
		w.lender.Restore()
	}
}

func (w *probeWriter) store(r registers, cover emit.Cover) {
	skip := w.unlessNull(r.bank)
	w.b.Add(dexfmt.Insn{Op: dexfmt.Aput, Regs: [5]uint16{r.path, r.bank, r.path}})
	if w.b.Cover(cover); skip != emit.NoLabel {
		w.b.Bind(skip)
	}
}
