package cases

import (
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
)

// A Block is code that a case can leave out: a basic block, divided after each call that can go.
type Block struct {
	Method string `json:"method"`
	PC     int32  `json:"pc"`
}

// A candidate is a block with something to leave out.
type candidate struct {
	Block
	// drops has the PCs of the instructions that go.
	drops []int32
	// risky says that one of them may change what steers the app.
	risky bool
	// weight is about how many instructions a run saves without it, or 0 if no run is known.
	weight float64
}

// candidates returns the blocks of a method that have something to leave out, in the order of the code. What goes
// from one does not depend on whether another goes, so any of them can be left out together.
func (e *effects) candidates(g *cfg.Graph) (all []candidate) {
	// The verifier follows a lock through the registers that are set and overwritten, even dead ones.
	if depths, _ := g.LockDepths(); depths != nil {
		return nil
	}
	// What is not set up makes the rest fail.
	if g.Method.Access&dexfmt.Constructor != 0 {
		return nil
	}
	live, err := g.Liveness()
	if err != nil {
		return nil
	}
	flow, steers := e.follow(g), make([]bool, len(g.Code.Insns))
	for b, block := range g.Blocks {
		if !block.Reachable {
			continue
		}
		flow.through(int32(b), func(at dexfmt.Label, s bool) { steers[at] = s })
		for start, at := block.Start, block.Start; at < block.End; at++ {
			if at+1 < block.End && !isDroppableCall(g.Code, at) {
				continue
			}
			if c := e.hollow(g, live, steers, start, at+1); c.drops != nil {
				all = append(all, c)
			}
			start = at + 1
		}
	}
	return all
}

// hollow finds what can go from the instructions from start up to end.
func (e *effects) hollow(g *cfg.Graph, live *cfg.Liveness, steers []bool, start, end dexfmt.Label) (c candidate) {
	code, needed := g.Code, make([]bool, g.Code.Registers+1)
	need := func(at dexfmt.Label) {
		for r := range code.Registers {
			needed[r] = needed[r] || live.Live(at, r)
		}
	}
	if block := &g.Blocks[g.BlockAt(start)]; end < block.End {
		need(end)
	} else {
		for _, edge := range block.Succs {
			need(g.Blocks[edge.To].Start)
		}
	}
	var operands []dexfmt.Operand
	for at := end - 1; at >= start; at-- {
		in := &code.Insns[at]
		operands = in.Operands(operands[:0])
		effect := isDroppableCall(code, at) || isStore(in.Op) && !storesObject(in.Op)
		// The verifier reads an instance-of together with the move before it, and with the if after it.
		glued := at+1 < end && code.Insns[at+1].Op == dexfmt.InstanceOf
		if !glued && (effect || isUnused(in, needed) || isUpdate(in) && !steers[at]) {
			c.drops, c.risky = append(c.drops, in.PC), c.risky || effect && e.isRisky(code, at)
			continue
		}
		for _, o := range operands { // only the first can be written
			if needed[o.Reg] = o.Read; o.Width == dexfmt.Wide {
				needed[int(o.Reg)+1] = o.Read
			}
		}
		if try := g.TryAt(at); try >= 0 && in.Op.CanThrow() {
			for _, h := range code.Tries[try].Handlers {
				need(h.Target)
			}
		}
	}
	if c.drops != nil {
		slices.Reverse(c.drops)
		c.Block = Block{code.Pool.MethodName(g.Method.ID), code.Insns[start].PC}
	}
	return c
}

// isDroppableCall reports whether an instruction calls a method, other than a constructor, and ignores the result.
func isDroppableCall(code *dexfmt.Code, at dexfmt.Label) bool {
	in := &code.Insns[at]
	if !between(in.Op, dexfmt.InvokeVirtual, dexfmt.InvokeInterfaceRange) || in.Op.Ref() != dexfmt.MethodRef {
		return false
	}
	return !usesResult(code, at) && code.Pool.String(code.Pool.Method(dexfmt.MethodID(in.Ref)).Name) != "<init>"
}

func usesResult(code *dexfmt.Code, call dexfmt.Label) bool {
	return int(call)+1 < len(code.Insns) && between(code.Insns[call+1].Op, dexfmt.MoveResult, dexfmt.MoveResultObject)
}

// isUnused reports whether an instruction only computes a value that nothing needs.
func isUnused(in *dexfmt.Insn, needed []bool) bool {
	op := in.Op
	computes := between(op, dexfmt.Move, dexfmt.MoveObject16) || between(op, dexfmt.Const4, dexfmt.ConstStringJumbo) || op == dexfmt.ArrayLength ||
		between(op, dexfmt.CmplFloat, dexfmt.CmpLong) || isLoad(op) || between(op, dexfmt.NegInt, dexfmt.UshrIntLit8)
	width, _ := in.Result()
	return computes && !needed[in.Regs[0]] && (width != dexfmt.Wide || !needed[int(in.Regs[0])+1])
}

// isUpdate reports whether an instruction is as x += y, without which x keeps its type.
func isUpdate(in *dexfmt.Insn) bool {
	return between(in.Op, dexfmt.AddInt2Addr, dexfmt.RemDouble2Addr) || between(in.Op, dexfmt.AddInt, dexfmt.RemDouble) && in.Regs[0] == in.Regs[1]
}
