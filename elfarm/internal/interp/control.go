package interp

import (
	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// execute runs the current block from an operation on, and passes the state on to its successors. It spoils s.
func (r *run) execute(s *state, from int) {
	b := r.block
	r.at = position{r.library, b}
	r.caller = b
	r.steps -= len(b.Ops) - from + 1
	before := s.flags
	if from == 0 {
		r.watchIndexes()
	}
	for i := from; i < len(b.Ops); i++ {
		op := &b.Ops[i]
		if op.Cond != ir.Always {
			holds := when[op.Cond]
			if op.Kind.EndsBlock() && (before&holds == 0 || before&^holds == 0) {
				r.progress.decided++
			}
			switch {
			case s.flags&holds == 0:
				continue
			case s.flags&^holds == 0:
			case op.Kind == ir.Jump:
				cases := s.cases
				s.assume(op.Cond, true)
				r.jump(s, r.library.code.Target(b))
				s.cases = cases
				s.assume(op.Cond, false)
				continue
			default:
				other := r.newState()
				other.copyFrom(s)
				other.flags &^= holds
				other.assume(op.Cond, false)
				r.execute(other, i+1)
				r.states, r.at = append(r.states, other), position{r.library, b}
				s.flags &= holds
				s.assume(op.Cond, true)
			}
		}
		if op.Kind.EndsBlock() {
			r.leave(s, op)
			return
		}
		if r.step(s, op); op.SetsFlags {
			before = s.flags
		}
	}
	r.fallThrough(s)
}

// assume notes the length of a jump table, if a condition's outcome gives one.
func (s *state) assume(cond ir.Cond, holds bool) {
	switch {
	case s.compared < 0:
		s.cases = 0
	case holds && (cond == ir.LS || cond == ir.LE), !holds && (cond == ir.HI || cond == ir.GT):
		s.cases = s.compared + 1
	case holds && (cond == ir.CC || cond == ir.LT), !holds && (cond == ir.CS || cond == ir.GE):
		s.cases = s.compared
	default:
		s.cases = 0
	}
}

func (r *run) fallThrough(s *state) {
	if r.table.forced < 0 {
		r.flow(s, r.library.code.Next(r.block))
	}
}

// leave follows the operation that ends the current block.
func (r *run) leave(s *state, op *ir.Op) {
	b, c := r.block, r.library.code
	switch op.Kind {
	case ir.Jump:
		r.jump(s, c.Target(b))
	case ir.JumpZero, ir.JumpNonzero:
		v := s.regs[op.A]
		if v.kind() == kindInput {
			r.tested(v)
		}
		s.cases = 0
		outcomes := r.flagsAfter(ir.Sub, r.extend(v, op.Size, false), null, op.Size)
		zero, nonzero := outcomes&flagZ != 0, outcomes&^flagZ != 0
		if op.Kind == ir.JumpNonzero {
			zero, nonzero = nonzero, zero
		}
		if zero != nonzero {
			r.progress.decided++
		}
		if zero {
			r.jump(s, c.Target(b))
		}
		if nonzero {
			r.fallThrough(s)
		}
	case ir.Call, ir.CallReg:
		after := r.library.address(b.End)
		resume := r.callOp(s, op)
		if r.table.forced >= 0 {
			r.table.target = resume
			return
		}
		if pad := c.LandingPad(b); pad != nil {
			r.unwind(s, pad)
		}
		switch {
		case resume == nothing:
		case resume&^marks != after:
			r.jumpTo(s, resume, false)
		case !c.Next(b).Entry: // Else it is a call that does not return, at the end of the function.
			r.fallThrough(s)
		}
	case ir.JumpReg, ir.Return:
		r.jumpTo(s, s.regs[op.A], op.Kind == ir.Return)
	case ir.Trap:
		if b.Broken {
			r.limit("it runs into bytes that are not an instruction")
		}
	}
}

func (r *run) unwind(s *state, pad *code.Block) {
	thrown := r.newState()
	thrown.copyFrom(s)
	r.clobber(thrown)
	r.flow(thrown, pad)
	r.states = append(r.states, thrown)
}

// jump follows a direct jump, which may be a tail call. The caller keeps s.
func (r *run) jump(s *state, to *code.Block) {
	switch {
	case r.table.forced >= 0:
	case !r.isTailCall(s, to):
		r.flow(s, to)
	default:
		copied := r.newState()
		copied.copyFrom(s)
		r.resume(copied, r.invokeBlock(copied, position{r.library, to}))
		r.states = append(r.states, copied)
	}
}

func (r *run) isTailCall(s *state, to *code.Block) bool {
	entry := r.context.function.entry
	if s.regs[ir.SP] != stackTop || to == entry {
		return false
	}
	// Code before the function's start is another's, and so is what an epilogue jumps to.
	return to.Entry || r.library.code.Stub(to) || to.Address < entry.Address && r.block.Address >= entry.Address ||
		r.table.from.regs[ir.SP] != stackTop && r.block.Exit().Kind == ir.Jump && r.block.Exit().Cond == ir.Always
}

// jumpTo follows a jump to a computed target. If that is unknown, the jump's form says whether it returns. It spoils s.
func (r *run) jumpTo(s *state, target value, returns bool) {
	switch {
	case r.table.forced >= 0:
		r.table.target = target
	case target == nothing:
	case target&^marks == caller, returns && !r.isOwnCode(target) && !r.table.read:
		r.result = r.joinHere(r.result, r.outward(s.regs[0]))
	case (target.kind() == kindImage && target&vague != 0 || r.table.read && (target == unknown || target&open != 0)) && r.followTable(s):
	case r.isOwnCode(target):
		var one [1]value
		for _, a := range r.atomsOf(target, &one) {
			r.jump(s, r.library.code.At(uint64(a.offset())))
		}
	case returns:
		r.jumpTo(s, caller, true)
	default:
		r.resume(s, r.invoke(s, target))
	}
}

// resume goes on after a tail call, which returns to where the running function would have.
func (r *run) resume(s *state, link value) {
	if link != nothing && !r.isOwnCode(link) {
		link = caller
	}
	r.jumpTo(s, link, true)
}

// isOwnCode reports whether v is certain to be code in the running function's library.
func (r *run) isOwnCode(v value) bool {
	var one [1]value
	atoms := r.atomsOf(v, &one)
	for _, a := range atoms {
		if !a.is(kindImage) || a.index() != r.library.index || !r.isCode(a) {
			return false
		}
	}
	return len(atoms) > 0 && v&open == 0
}

// callOp makes the call that ends the block at r.at. It returns where control goes on, or nothing.
func (r *run) callOp(s *state, op *ir.Op) value {
	at := r.at
	target := s.regs[op.A]
	r.caller = at.block
	s.regs[ir.LR] = at.library.address(at.block.End)
	if op.Kind == ir.Call {
		return r.invokeBlock(s, position{at.library, at.library.code.Target(at.block)})
	}
	if target.is(kindImage) {
		r.progress.walked++
	}
	return r.invoke(s, target)
}

// inline runs a straight function in the caller's state. It returns where control goes on, or nothing.
func (r *run) inline(s *state, at position) value {
	from, link := r.at, s.regs[ir.LR]
	r.inlined++
	at.block.Inlined = true
	resume := r.inlineBlocks(s, at, link)
	r.inlined--
	r.at = from
	if sp := s.regs[ir.SP]; sp.is(kindLocal) && len(s.cells) > 0 {
		s.forget(-vectors, int32(sp.offset()))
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
