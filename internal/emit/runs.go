package emit

import (
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
)

func isMoveObject(op dexfmt.Op) bool { return op >= dexfmt.MoveObject && op <= dexfmt.MoveObject16 }

// Glued reports whether nothing may come between an instruction and the one before it, because Android's verifier
// reads them as one.
func Glued(g *cfg.Graph, at Label) bool {
	if at == g.Blocks[g.BlockAt(at)].Start {
		return false
	}
	before := g.Code.Insns[at-1].Op
	switch g.Code.Insns[at].Op {
	case dexfmt.MoveResult, dexfmt.MoveResultWide, dexfmt.MoveResultObject:
		return true
	case dexfmt.InstanceOf:
		return isMoveObject(before)
	case dexfmt.IfEqz, dexfmt.IfNez:
		return before == dexfmt.InstanceOf
	case dexfmt.MonitorEnter:
		return isMoveObject(before) || LocksClass(g, at)
	case dexfmt.ConstClass:
		return LocksClass(g, at+1)
	}
	return false
}

// LocksClass reports whether an instruction is a monitor-enter on a class that the two before it have both loaded.
func LocksClass(g *cfg.Graph, at Label) bool {
	insns := g.Code.Insns
	if int(at) >= len(insns) || insns[at].Op != dexfmt.MonitorEnter || at-2 < g.Blocks[g.BlockAt(at)].Start {
		return false
	}
	first, second, lock := &insns[at-2], &insns[at-1], insns[at].Regs[0]
	return first.Op == dexfmt.ConstClass && second.Op == dexfmt.ConstClass && first.Ref == second.Ref &&
		(lock == first.Regs[0] || lock == second.Regs[0])
}
