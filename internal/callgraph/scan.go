package callgraph

import (
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
)

// maxFrames bounds blocks times registers. A larger method gets one value for each register.
const maxFrames = 1 << 22

// A scanner turns one method's code at a time into steps, and keeps its storage from one to the next.
type scanner struct {
	code    dexfmt.Code
	flow    cfg.Graph
	steps   []step
	args    []value
	stepAt  []value // for each instruction
	frames  []value // the registers on entry to each block
	regs    []value
	pending []bool
	entered []bool
	// flat is set for a method beyond maxFrames, whose regs hold merges and never change.
	flat bool
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// scan returns the body of a method that has code. It lasts until the next call.
func (s *scanner) scan(m *Method) ([]step, error) {
	if err := m.Def.Decode(&s.code); err != nil {
		return nil, err
	}
	if err := s.flow.Build(m.Def, &s.code); err != nil {
		return nil, err
	}
	s.steps, s.args = append(s.steps[:0], step{}), s.args[:0]
	s.regs, s.flat = zeroed(s.regs, s.code.Registers), false
	s.addParameters(m)
	s.addInstructions()
	if blocks := len(s.flow.Blocks); blocks*len(s.regs) > maxFrames {
		s.runFlat()
	} else {
		s.run(blocks)
	}
	s.dropUnreadMerges()
	return s.steps, nil
}

func (s *scanner) add(st step) value {
	s.steps = append(s.steps, st)
	return value(len(s.steps) - 1)
}

func (s *scanner) width(t dexfmt.TypeID) int {
	if name := s.code.Pool.Type(t); name == "J" || name == "D" {
		return 2
	}
	return 1
}

func (s *scanner) addParameters(m *Method) {
	reg, position := s.code.Registers-s.code.Ins, uint32(0)
	add := func(isObject bool, width int) {
		if isObject && reg >= 0 && reg < len(s.regs) {
			s.regs[reg] = s.add(step{op: parameter, id: position})
		}
		reg, position = reg+width, position+1
	}
	if !m.is(dexfmt.Static) {
		add(true, 1)
	}
	for i, t := range s.code.Pool.Proto(s.code.Pool.Method(m.Def.ID).Proto).Params {
		add(m.selector.params[i] != nil, s.width(t))
	}
}

func (s *scanner) addInstructions() {
	s.stepAt = zeroed(s.stepAt, len(s.code.Insns))
	for _, block := range s.flow.Blocks {
		for at := block.Start; block.Reachable && at < block.End; at++ {
			in := &s.code.Insns[at]
			if op := actions[in.Op].op; op != nothing {
				s.stepAt[at] = s.add(step{op: op, pc: in.PC, id: in.Ref})
			}
			if in.Op == dexfmt.MoveException {
				s.steps[s.stepAt[at]].id = uint32(dexfmt.NoType)
			}
		}
	}
	// A handler of several types gives any Throwable.
	for pass := range 2 {
		for _, try := range s.code.Tries {
			for _, h := range try.Handlers {
				if st := &s.steps[s.stepAt[h.Target]]; st.op == caught && pass == 0 {
					st.id = uint32(h.Type)
				} else if st.op == caught && st.id != uint32(h.Type) {
					st.id = uint32(dexfmt.NoType)
				}
			}
		}
	}
}

func (s *scanner) run(blocks int) {
	s.frames = zeroed(s.frames, blocks*len(s.regs))
	s.pending, s.entered = zeroed(s.pending, blocks), zeroed(s.entered, blocks)
	s.enter(0)
	for again := true; again; {
		again = false
		for _, b := range s.flow.Order {
			if s.pending[b] {
				s.pending[b], again = false, true
				s.runBlock(b)
			}
		}
	}
}

func (s *scanner) runBlock(b int32) {
	copy(s.regs, s.frames[int(b)*len(s.regs):])
	block := &s.flow.Blocks[b]
	for at := block.Start; at < block.End; at++ {
		if len(s.code.Tries) > 0 && s.code.Insns[at].Op.CanThrow() {
			if try := s.flow.TryAt(at); try >= 0 {
				for _, h := range s.code.Tries[try].Handlers {
					s.enter(s.flow.BlockAt(h.Target))
				}
			}
		}
		s.execute(at)
	}
	for _, edge := range block.Succs {
		if edge.Kind != cfg.Catch {
			s.enter(edge.To)
		}
	}
}

// enter merges the registers into those at the start of a block. A merge's id says which frame slot it is for.
func (s *scanner) enter(b int32) {
	base := int(b) * len(s.regs)
	if !s.entered[b] {
		s.entered[b], s.pending[b] = true, true
	}
	for reg, v := range s.regs {
		old := &s.frames[base+reg]
		switch st := &s.steps[*old]; {
		case v == 0 || v == *old:
		case *old == 0:
			*old, s.pending[b] = v, true
		case st.op == merge && st.id == uint32(base+reg):
			if !slices.Contains(st.args[max(0, len(st.args)-8):], v) {
				st.args = append(st.args, v)
			}
		default:
			*old, s.pending[b] = s.add(step{op: merge, id: uint32(base + reg), args: []value{*old, v}}), true
		}
	}
}

// dropUnreadMerges empties the merges of registers that are dead.
func (s *scanner) dropUnreadMerges() {
	if s.steps[len(s.steps)-1].op != merge {
		return
	}
	s.pending = zeroed(s.pending, len(s.steps))
	var todo []value
	for i := 0; s.steps[i].op != merge; i++ {
		for todo = append(todo, s.steps[i].args...); len(todo) > 0; {
			v := todo[len(todo)-1]
			if todo = todo[:len(todo)-1]; s.steps[v].op == merge && !s.pending[v] {
				s.pending[v], todo = true, append(todo, s.steps[v].args...)
			}
		}
	}
	for v := range s.steps {
		if s.steps[v].op == merge && !s.pending[v] {
			s.steps[v] = step{}
		}
	}
	for s.steps[len(s.steps)-1].op == nothing && len(s.steps) > 1 {
		s.steps = s.steps[:len(s.steps)-1]
	}
}

func (s *scanner) runFlat() {
	s.flat = true
	for reg, v := range s.regs {
		s.regs[reg] = s.add(step{op: merge, args: []value{v}})
	}
	for at := range s.code.Insns {
		s.execute(dexfmt.Label(at))
	}
}

func (s *scanner) set(reg uint16, v value) {
	if !s.flat {
		s.regs[reg] = v
	} else if st := &s.steps[s.regs[reg]]; v != 0 {
		st.args = append(st.args, v)
	}
}

func (s *scanner) execute(at dexfmt.Label) {
	in, own := &s.code.Insns[at], s.stepAt[at]
	if own != 0 {
		s.steps[own].args = s.arguments(in)
	}
	switch in.Op {
	case dexfmt.MoveObject, dexfmt.MoveObjectFrom16, dexfmt.MoveObject16:
		s.set(in.Regs[0], s.regs[in.Regs[1]])
	case dexfmt.MoveResultObject:
		s.set(in.Regs[0], s.stepAt[max(at-1, 0)])
	case dexfmt.CheckCast:
		s.set(in.Regs[0], own)
	default:
		if width, writes := in.Result(); writes && width == dexfmt.Reference {
			s.set(in.Regs[0], own)
		} else if writes {
			s.set(in.Regs[0], 0)
		}
	}
}

// argument returns the value in the nth register that an invoke or a filled-new-array lists.
func (s *scanner) argument(in *dexfmt.Insn, n int) value {
	switch {
	case n >= int(in.Args):
		return 0
	case in.Op == dexfmt.FilledNewArrayRange, in.Op >= dexfmt.InvokeVirtualRange && in.Op <= dexfmt.InvokeInterfaceRange,
		in.Op == dexfmt.InvokePolymorphicRange, in.Op == dexfmt.InvokeCustomRange:
		return s.regs[int(in.Regs[0])+n]
	}
	return s.regs[in.Regs[n]]
}

func (s *scanner) arguments(in *dexfmt.Insn) []value {
	start, a := len(s.args), actions[in.Op]
	switch a.op {
	case callVirtual, callSuper, callDirect, callStatic:
		n := 0
		if a.op != callStatic {
			s.args, n = append(s.args, s.argument(in, 0)), 1
		}
		for _, t := range s.code.Pool.Proto(s.code.Pool.Method(dexfmt.MethodID(in.Ref)).Proto).Params {
			s.args, n = append(s.args, s.argument(in, n)), n+s.width(t)
		}
	case newArray, callPolymorphic, callCustom:
		for n := range int(in.Args) {
			s.args = append(s.args, s.argument(in, n))
		}
	default:
		for _, reg := range in.Regs[a.first : a.first+a.args] {
			s.args = append(s.args, s.regs[reg])
		}
	}
	return slices.Clip(s.args[start:])
}

// keep returns a copy of the last body that outlasts the next scan.
func (s *scanner) keep() []step {
	steps, total := slices.Clone(s.steps), 0
	for i := range steps {
		total += len(steps[i].args)
	}
	args := make([]value, 0, total)
	for i := range steps {
		args = append(args, steps[i].args...)
		steps[i].args = slices.Clip(args[len(args)-len(steps[i].args):])
	}
	return steps
}
