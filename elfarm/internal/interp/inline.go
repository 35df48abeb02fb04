package interp

import (
	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// inline runs a straight function in the caller's state. It returns where control goes on, or nothing.
func (r *run) inline(s *state, at position) value {
	from, link := r.at, s.regs[ir.LR]
	r.inlined++
	at.block.Inlined = true
	resume := r.inlineBlocks(s, at, link)
	r.inlined--
	r.at = from
	if sp := s.regs[ir.SP]; sp.is(kindLocal) && len(s.cells) > 0 {
		s.forget(wholeStack, int32(sp.offset()))
	}
	return resume
}

func (r *run) inlineBlocks(s *state, at position, link value) value {
	for c := at.library.code; ; at.block = c.Next(at.block) {
		r.at = at
		r.steps -= len(at.block.Ops) + 1
		for i := 0; i < len(at.block.Ops); i++ {
			op := &at.block.Ops[i]
			if op.Cond != ir.Always {
				i += r.stepConditionally(s, at.block.Ops[i:]) - 1
				continue
			}
			switch op.Kind {
			case ir.Jump:
				return r.invokeBlock(s, position{at.library, c.Target(at.block)})
			case ir.Call, ir.CallReg:
				if r.callOp(s, op) == nothing {
					return nothing
				}
			case ir.Return, ir.JumpReg:
				switch target := s.regs[op.A]; {
				case target&^marks == link&^marks:
					return link
				case op.Kind == ir.JumpReg && (target != unknown || !r.table.read):
					return r.invoke(s, target)
				case r.table.read: // One of GCC's switch helpers.
					return target
				}
				return link
			default:
				r.step(s, op)
			}
		}
	}
}

// stepConditionally applies the leading operations that share a condition, and returns how many they are.
func (r *run) stepConditionally(s *state, ops []ir.Op) int {
	n := 1
	for n < len(ops) && ops[n].Cond == ops[0].Cond && !ops[n-1].SetsFlags {
		n++
	}
	holds := when[ops[0].Cond]
	if r.fork != unforked && s.flags&holds != 0 && s.flags&^holds != 0 {
		s.flags &= holds.provided(r.fork == forkTrue)
		r.fork = unforked
	}
	if s.flags&holds == 0 {
		return n
	}
	skipped := r.newState()
	skipped.copyFrom(s)
	for i := range ops[:n] {
		r.step(s, &ops[i])
	}
	if skipped.flags&^holds != 0 {
		s.merge(skipped, code.Everything, r.joining, &r.spareCells)
	}
	r.states = append(r.states, skipped)
	return n
}
