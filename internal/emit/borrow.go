package emit

import (
	"github.com/dexwright/dexwright/cfg"
)

const (
	// MaxLoan is the most registers that a [Lender] lends at once.
	MaxLoan = 3
	// LenderSlots is how many new registers it needs for the values that it displaces: the last may be a pair.
	LenderSlots = MaxLoan + 1
)

// A Lender frees low registers for a moment, in a frame so large that the new registers are out of reach.
type Lender struct {
	b     *Builder
	live  *cfg.Liveness
	types *cfg.Types
	low   int    // the number of old registers that are low
	slots uint16 // the first of LenderSlots
	saved []savedValue
}

type savedValue struct {
	typ       cfg.RegType
	reg, slot uint16
}

// NewLender analyses the old code.
func (b *Builder) NewLender(g *cfg.Graph, slots uint16) (*Lender, error) {
	live, err := g.Liveness()
	if err != nil {
		return nil, err
	}
	types, err := g.Types()
	return &Lender{b: b, live: live, types: types, low: min(g.Code.Registers, MaxLow), slots: slots}, err
}

// The ranks of a register as a loan, best first.
const (
	deadPrimitive = iota
	liveNarrow
	liveWide
	deadObject // which a debugger may still show, and the collector still sees
	liveObject
	unknownValue // of no type that a move accepts, so it cannot be saved
	ranks
)

func rankOf(t cfg.RegType, live bool) int {
	switch {
	case t == cfg.Reference && live:
		return liveObject
	case t == cfg.Reference:
		return deadObject
	case !live:
		return deadPrimitive
	case t == cfg.WideLow:
		return liveWide
	case t == cfg.WideHigh:
		return ranks // lent with its other half
	case t == cfg.Unusable:
		return unknownValue
	}
	return liveNarrow
}

// Lend frees n registers at a place where the frame is as it is before the given old instruction.
func (l *Lender) Lend(at Label, n int) (regs [MaxLoan]uint16) {
	types, slot, found := l.types.Before(at), l.slots, 0
	for rank := range ranks {
		for r := 0; r < l.low && found < n; r++ {
			if rankOf(types[r], l.live.Live(at, r)) != rank {
				continue
			}
			size := uint16(1)
			if rank == liveWide {
				size = 2
			}
			if rank == liveNarrow || rank == liveWide || rank == liveObject {
				l.b.Move(types[r], slot, uint16(r))
				l.saved, slot = append(l.saved, savedValue{types[r], uint16(r), slot}), slot+size
			}
			for i := uint16(0); i < size && found < n; i++ {
				regs[found] = uint16(r) + i
				found++
			}
		}
	}
	return regs
}

// Restore ends the loan.
func (l *Lender) Restore() {
	for _, s := range l.saved {
		l.b.Move(s.typ, s.reg, s.slot)
	}
	l.saved = l.saved[:0]
}
