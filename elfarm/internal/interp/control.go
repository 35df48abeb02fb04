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
	if b.Hub {
		r.followTable(s)
		return
	}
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
			case r.exhausted():
				return
			default:
				r.steps -= len(s.cells) / itemsPerStep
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
	// What follows an IT block may test the same condition again.
	if next := r.library.code.Next(b); b.Exit() == nil && len(b.Ops) > 0 && b.Ops[len(b.Ops)-1].Cond != ir.Always && !r.apart &&
		r.table.forced < 0 && r.context.jni && r.library.code.Live(next)&code.Flags != 0 {
		r.runApart(s, next)
		return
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
		r.leaveByCall(s, op)
	case ir.JumpReg, ir.Return:
		r.jumpTo(s, s.regs[op.A], op.Kind == ir.Return)
	case ir.Trap:
		if b.Broken && !c.InPool(b) {
			r.limit(notCode)
		}
	}
}

func (r *run) leaveByCall(s *state, op *ir.Op) {
	b, c := r.block, r.library.code
	if r.fork == unforked && !r.apart && r.table.forced < 0 && op.Kind == ir.Call && c.Conditional(c.Target(b)) {
		// An outlined function may set flags and act on them, and leave the rest of that to its caller.
		other := r.newState()
		other.copyFrom(s)
		for i, s := range []*state{s, other} {
			r.fork, r.at = forkTrue+fork(i), position{r.library, b}
			r.leaveByCall(s, op)
		}
		r.fork, r.states = unforked, append(r.states, other)
		return
	}
	forked := r.fork != unforked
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
	case resume&^marks != r.library.address(b.End):
		r.jumpTo(s, resume, false)
	case c.Next(b).Starts(): // The call does not return, and ends the function.
	case forked && r.fork == unforked:
		r.runApart(s, c.Next(b))
	default:
		r.fallThrough(s)
	}
}

// A fork says which way the next open condition of a straight function goes.
type fork uint8

const (
	unforked fork = iota
	forkTrue
	forkFalse
)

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
	case r.isOwnCode(target), s.regs[ir.SP] != stackTop && r.isOwnCode(target&^open):
		if target&open != 0 { // With the frame still there it is no tail call, but a computed goto.
			r.note(r.here(Unresolved))
			r.result = r.joinHere(r.result, unknown)
		}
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
	if r.nest() {
		r.jumpTo(s, link, true)
		r.nesting--
	}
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
	if target == unknown && r.word == 8 {
		// A descriptor's function gives an offset from the thread pointer, and preserves the other registers.
		if block, ok := r.threadBlock(s.regs[0]); ok {
			s.regs[0] = block
			return s.regs[ir.LR]
		}
	}
	if target.is(kindImage) {
		r.progress.walked++
	}
	return r.invoke(s, target)
}
