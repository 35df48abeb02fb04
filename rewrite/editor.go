package rewrite

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

// An Editor collects a pass's changes to one method. They take effect together when the pass returns, so labels keep
// their meaning until then. A change that Android would reject for its place leaves the method as it was.
//
// New instructions run straight through: they do not branch, return or throw on purpose.
type Editor struct {
	class     *dexfmt.Class
	graph     *cfg.Graph
	registers int
	entry     []dexfmt.Insn
	before    map[dexfmt.Label][]dexfmt.Insn
	instead   map[dexfmt.Label][]dexfmt.Insn
	err       error
}

// Class returns the method's class, whose pool gives the ids for new instructions. Its members must not be changed.
func (e *Editor) Class() *dexfmt.Class { return e.class }

// Graph returns the method, its code and its control flow, as the pass found them. They must not be changed.
func (e *Editor) Graph() *cfg.Graph { return e.graph }

// NewRegisters returns the first of n new registers. They lie above the old ones, so in a large frame only the range
// and /16 forms of instructions reach them.
func (e *Editor) NewRegisters(n int) uint16 {
	if n < 0 {
		e.fail(errors.New("it asked for a negative number of registers"))
		n = 0
	}
	e.registers += n
	return uint16(e.graph.Code.Registers + e.registers - n)
}

// AtEntry adds instructions that run once for each call, before all others. If one throws, the rest are skipped and
// the method goes on as if nothing had happened.
func (e *Editor) AtEntry(insns ...dexfmt.Insn) {
	if e.allows(0, insns) {
		e.entry = append(e.entry, insns...)
	}
}

// Before adds instructions that run each time that the given one is about to. If one throws, the rest are skipped
// and the method goes on as if nothing had happened.
func (e *Editor) Before(at dexfmt.Label, insns ...dexfmt.Insn) {
	if !e.allows(at, insns) {
		return
	}
	if in := &e.graph.Code.Insns[at]; in.Op == dexfmt.MoveException || emit.Glued(e.graph, at) {
		e.fail(fmt.Errorf("at pc %d: Android allows nothing before this %v", in.PC, in.Op))
	}
	if e.before == nil {
		e.before = map[dexfmt.Label][]dexfmt.Insn{}
	}
	e.before[at] = append(e.before[at], insns...)
}

// Replace puts instructions in the place of one that runs straight through. Their exceptions go where its would
// have gone, and the first of them counts as it in a profile.
func (e *Editor) Replace(at dexfmt.Label, insns ...dexfmt.Insn) {
	if !e.allows(at, insns) {
		return
	}
	if len(insns) == 0 {
		insns = []dexfmt.Insn{{Op: dexfmt.Nop}}
	}
	old, first, last := e.graph.Code.Insns[at].Op, insns[0].Op, insns[len(insns)-1].Op
	// The verifier reads some neighbours as one, so the ends that touch them must stay of their kind.
	splitsBefore := emit.Glued(e.graph, at) && first != old
	splitsAfter := int(at)+1 < len(e.graph.Code.Insns) && emit.Glued(e.graph, at+1) &&
		(last != old && (!last.IsInvoke() || !old.IsInvoke()) || len(insns) > 1 && emit.Glued(e.graph, at))
	if in := &e.graph.Code.Insns[at]; !isStraight(in) || splitsBefore || splitsAfter {
		e.fail(fmt.Errorf("at pc %d: this %v cannot be replaced by those instructions", in.PC, in.Op))
	}
	if e.instead == nil {
		e.instead = map[dexfmt.Label][]dexfmt.Insn{}
	}
	e.instead[at] = slices.Clone(insns)
}

func isStraight(in *dexfmt.Insn) bool {
	return in.Op.Continues() && !in.Op.HasTarget() && in.Op != dexfmt.Data && in.Op != dexfmt.MoveException
}

func (e *Editor) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// allows reports whether the instructions are to be kept. Those for code that never runs are dropped.
func (e *Editor) allows(at dexfmt.Label, insns []dexfmt.Insn) bool {
	if at < 0 || int(at) >= len(e.graph.Code.Insns) {
		e.fail(fmt.Errorf("there is no instruction %d", at))
		return false
	}
	for i := range insns {
		if !isStraight(&insns[i]) {
			e.fail(fmt.Errorf("%v cannot be inserted", insns[i].Op))
			return false
		}
	}
	return e.graph.Blocks[e.graph.BlockAt(at)].Reachable
}

func (e *Editor) changed() bool { return len(e.entry) > 0 || e.before != nil || e.instead != nil }

// apply builds the edited code in dst.
func (e *Editor) apply(b *emit.Builder, dst *dexfmt.Code) error {
	g := e.graph
	b.Reset(g.Code, dst)
	if e.registers > 0 {
		stale, err := b.GrowFrame(g, e.registers)
		if err != nil {
			return err
		}
		b.Forget(stale)
	}
	b.Guarded(e.entry...)
	for at := range dexfmt.Label(len(g.Code.Insns)) {
		if b.Begin(at); !g.Blocks[g.BlockAt(at)].Reachable && emit.IsFiller(g.Code, at) {
			continue
		}
		b.Guarded(e.before[at]...)
		cover := emit.Cover{Try: g.TryAt(at), CatchAll: emit.NoLabel}
		in, instead := b.Copy(at), e.instead[at]
		if instead != nil {
			instead[0].PC = in.PC
			*in, instead = instead[0], instead[1:]
		}
		if in.Op.CanThrow() || in.Op.IsReturn() {
			b.Cover(cover)
		}
		for _, more := range instead {
			if b.Add(more); more.Op.CanThrow() {
				b.Cover(cover)
			}
		}
	}
	return b.Finish()
}
