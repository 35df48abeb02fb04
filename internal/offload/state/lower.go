package state

import (
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// A lowerer turns bytecode into a body. It keeps its storage from one method to the next.
type lowerer struct {
	*analysis
	*body
	method *method
	code   dexfmt.Code
	flow   cfg.Graph
	// entries has the variable of each register at the start of each block, and joins whether it was made for that place.
	entries []variable
	joins   []bool
	// firstInsn is the variable that instruction 0 defines.
	firstInsn variable
	regs      []variable
	operands  []dexfmt.Operand
	// spare is the storage of the last body's steps.
	spare          []step
	joinsUsed      []variable
	emitting, more bool
	throwing       bool
}

// maxCells bounds the product of a method's blocks and registers.
const maxCells = 1 << 24

// lower returns a method's body, or nil if its code cannot be followed. The steps last until the next call.
func (l *lowerer) lower(m *method) *body {
	if m.Def.Decode(&l.code) != nil || l.flow.Build(m.Def, &l.code) != nil || l.flow.Check() != nil {
		return nil
	}
	l.method, l.body = m, l.newBody(m)
	l.steps = append(l.spare[:0], l.steps...)
	defer func() { l.spare = l.steps }()
	width := l.code.Registers
	cells := width * len(l.flow.Blocks)
	if cells > maxCells {
		return nil
	}
	l.entries, l.joins = append(l.entries[:0], make([]variable, cells)...), append(l.joins[:0], make([]bool, cells)...)
	reg := width - l.code.Ins
	for i, t := range l.params {
		if t == nil {
			continue
		}
		if reg < 0 || reg >= width {
			return nil
		}
		l.entries[reg] = firstParam + variable(i)
		reg += words(t)
	}
	l.firstInsn = l.variables
	l.variables += variable(len(l.code.Insns))
	doomed := l.doomedBlocks()
	loops, _ := l.flow.Loops()
	l.loops = len(loops) > 0
	for l.emitting, l.more = false, len(l.flow.Order) > 1 || len(l.flow.Blocks[0].Succs) > 0; ; {
		l.emitting, l.more = !l.more, false
		for _, b := range l.flow.Order {
			l.throwing = doomed[b]
			l.block(b)
		}
		if l.emitting {
			l.findSureWrites()
			return l.body
		}
	}
}

func words(t *typ) int {
	if t.name == "J" || t.name == "D" {
		return 2
	}
	return 1
}

// doomedBlocks reports for each block whether all ways from it end in a throw, without a loop.
func (l *lowerer) doomedBlocks() []bool {
	doomed := make([]bool, len(l.flow.Blocks))
	for _, b := range slices.Backward(l.flow.Order) {
		doomed[b] = !l.flow.Last(b).Op.IsReturn() &&
			!slices.ContainsFunc(l.flow.Blocks[b].Succs, func(e cfg.Edge) bool { return e.Kind != cfg.Catch && !doomed[e.To] })
	}
	// A method that always throws is judged like any other, and excused where it is called.
	if doomed[0] {
		clear(doomed)
	}
	return doomed
}

func (l *lowerer) block(b int32) {
	block, width := &l.flow.Blocks[b], l.code.Registers
	l.regs = append(l.regs[:0], l.entries[int(b)*width:][:width]...)
	catches := slices.ContainsFunc(block.Succs, func(e cfg.Edge) bool { return e.Kind == cfg.Catch })
	for at := block.Start; at < block.End; at++ {
		in := &l.code.Insns[at]
		if catches && in.Op.CanThrow() {
			l.leave(block, true)
		}
		if l.emitting {
			l.emit(in, l.firstInsn+variable(at))
		}
		l.define(in, l.firstInsn+variable(at))
	}
	l.leave(block, false)
}

// leave merges the registers into the block's handlers, or into its other successors.
func (l *lowerer) leave(block *cfg.Block, handlers bool) {
	for _, e := range block.Succs {
		if (e.Kind == cfg.Catch) != handlers {
			continue
		}
		for reg, v := range l.regs {
			cell := int(e.To)*len(l.regs) + reg
			switch old := l.entries[cell]; {
			case v == nothing || v == old:
			case l.joins[cell]:
				if l.emitting {
					l.join(old, v)
				}
			case old == nothing:
				l.entries[cell], l.more = v, true
			default:
				l.entries[cell], l.joins[cell], l.more = l.newVariable(), true, true
				l.join(l.entries[cell], old)
			}
		}
	}
}

func (l *lowerer) join(to, from variable) {
	l.steps = append(l.steps, step{op: opCopy, to: to, from: from, typ: l.object})
}

// define updates the registers after an instruction, whose own variable is v.
func (l *lowerer) define(in *dexfmt.Insn, v variable) {
	switch width, writes := in.Result(); {
	case in.Op >= dexfmt.Move && in.Op <= dexfmt.MoveObject16:
		l.regs[in.Regs[0]] = l.regs[in.Regs[1]]
	case in.Op == dexfmt.MoveResultObject:
		l.regs[in.Regs[0]] = v - 1
	case in.Op == dexfmt.CheckCast || writes && width == dexfmt.Reference:
		l.regs[in.Regs[0]] = v
	case writes:
		l.regs[in.Regs[0]] = nothing
	}
}

func (l *lowerer) add(s step) {
	s.throwing = l.throwing
	l.steps = append(l.steps, s)
}

func (l *lowerer) emit(in *dexfmt.Insn, v variable) {
	op, pool := in.Op, l.code.Pool
	if op >= dexfmt.Move && op <= dexfmt.MoveObject16 {
		return
	}
	l.operands = in.Operands(l.operands[:0])
	for _, o := range l.operands {
		if o.Read {
			l.use(l.regs[o.Reg])
		}
	}
	reg := func(i int) variable { return l.regs[in.Regs[i]] }
	named := func() *typ { return l.typeOf(pool.Type(dexfmt.TypeID(in.Ref))) }
	switch {
	case op == dexfmt.MoveException:
		l.add(step{op: opCopy, to: v, from: thrown, typ: l.object})
		l.add(step{op: opNew, to: v, node: l.anyNew(given, l.typeOf("Ljava/lang/Throwable;"))})
	case op == dexfmt.ReturnObject:
		l.add(step{op: opCopy, to: returned, from: reg(0), typ: l.result})
	case op == dexfmt.Throw:
		l.add(step{op: opCopy, to: thrown, from: reg(0), typ: l.object})
	case op == dexfmt.ConstString || op == dexfmt.ConstStringJumbo:
		l.add(step{op: opNew, to: v, node: l.anyNew(given, l.text)})
	case op == dexfmt.ConstClass:
		l.add(step{op: opNew, to: v, node: l.anyNew(given, l.typeOf("Ljava/lang/Class;"))})
	case op == dexfmt.MonitorEnter:
		l.add(step{op: opOwn, base: reg(0), typ: l.object, cause: l.locks})
	case op == dexfmt.CheckCast:
		l.add(step{op: opCopy, to: v, from: reg(0), typ: named()})
	case op == dexfmt.NewInstance || op == dexfmt.NewArray:
		t := named()
		l.add(step{op: opNew, to: v, node: l.newNode(node{kind: made, typ: t})})
		// A finalizer runs on the server too. It may warn of a leak, as code that is about to throw may.
		if m := t.virtuals()["finalize()V"]; m != nil {
			l.steps = append(l.steps, step{op: opCall, throwing: true, call: &call{args: []variable{v}, targets: []*callgraph.Method{m}}})
		}
	case op == dexfmt.FilledNewArray || op == dexfmt.FilledNewArrayRange:
		l.add(step{op: opNew, to: v, node: l.newNode(node{kind: made, typ: named()})})
		for i := range int(in.Args) {
			l.add(step{op: opStore, base: v, field: l.content, from: l.argument(in, i)})
		}
	case op == dexfmt.FillArrayData:
		l.add(step{op: opStore, base: reg(0), field: l.content})
	case op >= dexfmt.Aget && op <= dexfmt.AgetShort:
		l.add(step{op: opLoad, to: v, base: reg(1), field: l.content})
	case op >= dexfmt.Aput && op <= dexfmt.AputShort:
		l.add(step{op: opStore, base: reg(1), field: l.content, from: reg(0)})
	case op >= dexfmt.Iget && op <= dexfmt.IgetShort:
		l.access(in, step{op: opLoad, to: v, base: reg(1)})
	case op >= dexfmt.Iput && op <= dexfmt.IputShort:
		l.access(in, step{op: opStore, base: reg(1), from: reg(0)})
	case op >= dexfmt.Sget && op <= dexfmt.SgetShort:
		l.access(in, step{op: opLoad, to: v, base: staticsVar})
	case op >= dexfmt.Sput && op <= dexfmt.SputShort:
		l.access(in, step{op: opStore, base: staticsVar, from: reg(0)})
	case op >= dexfmt.InvokePolymorphic:
		l.add(step{op: opCause, cause: l.causeOf(op.String(), unseen, always)})
	case op.IsInvoke():
		l.invoke(in, v)
	}
}

// use notes that the code looks at a variable. One that joins others is settled by spreadUses.
func (l *lowerer) use(v variable) {
	if v >= firstParam && v < l.firstInsn {
		l.used[v-firstParam] = true
	} else if v >= l.firstInsn+variable(len(l.code.Insns)) {
		l.joinsUsed = append(l.joinsUsed, v)
	}
}

func (l *lowerer) argument(in *dexfmt.Insn, i int) variable {
	switch {
	case i >= int(in.Args):
		return nothing
	case in.Op == dexfmt.FilledNewArrayRange || in.Op >= dexfmt.InvokeVirtualRange:
		return l.regs[int(in.Regs[0])+i]
	}
	return l.regs[in.Regs[i]]
}

func (l *lowerer) access(in *dexfmt.Insn, s step) {
	s.throwing = l.throwing
	l.steps = l.fieldSteps(l.steps, l.graph.Field(l.code.Pool, dexfmt.FieldID(in.Ref)), s)
}

func (l *lowerer) invoke(in *dexfmt.Insn, v variable) {
	pool := l.code.Pool
	proto := pool.Proto(pool.Method(dexfmt.MethodID(in.Ref)).Proto)
	c := &call{args: make([]variable, 1, 1+len(proto.Params))}
	word := 0
	if in.Op != dexfmt.InvokeStatic && in.Op != dexfmt.InvokeStaticRange {
		c.args[0], word = l.argument(in, 0), 1
	}
	for _, id := range proto.Params {
		c.args = append(c.args, l.argument(in, word))
		if word++; pool.Type(id) == "J" || pool.Type(id) == "D" {
			word++
		}
	}
	sites := l.method.Sites
	first, _ := slices.BinarySearchFunc(sites, in.PC, func(s callgraph.Site, pc int32) int { return int(s.PC - pc) })
	for i := first; i < len(sites) && sites[i].PC == in.PC; i++ {
		switch site := &sites[i]; site.Kind {
		case callgraph.Virtual:
			c.site, c.targets = site, site.Targets
		case callgraph.Direct:
			c.targets = site.Targets
		case callgraph.Callback:
			c.handed = site.Targets
		}
	}
	l.add(step{op: opCall, to: v, call: c})
}

// findSureWrites looks through the straight code at the method's start, up to anything that could throw or call.
func (l *lowerer) findSureWrites() {
	l.spreadUses()
	this := -1
	if l.params[0] != nil {
		this = l.code.Registers - l.code.Ins
	}
	var read []*field
	for i := range l.flow.Blocks[0].End {
		in := &l.code.Insns[i]
		op := in.Op
		if op.Ref() == dexfmt.FieldRef {
			of := l.graph.Field(l.code.Pool, dexfmt.FieldID(in.Ref))
			if of.Def == nil || op < dexfmt.Sget && int(in.Regs[1]) != this || op >= dexfmt.Sget && of.Class != l.method.Class {
				return
			}
			if f := l.fieldOf(of); op <= dexfmt.IgetShort || op >= dexfmt.Sget && op <= dexfmt.SgetShort {
				read = append(read, f)
			} else if !slices.Contains(read, f) {
				l.surely = append(l.surely, f)
			}
		} else if op.CanThrow() && op != dexfmt.ConstString {
			return
		}
		if width, writes := in.Result(); writes && (int(in.Regs[0]) == this || width == dexfmt.Wide && int(in.Regs[0])+1 == this) {
			return
		}
	}
}

// spreadUses counts a parameter as used if it flows into a join that is.
func (l *lowerer) spreadUses() {
	if len(l.joinsUsed) == 0 {
		return
	}
	used := make([]bool, l.variables)
	for _, v := range l.joinsUsed {
		used[v] = true
	}
	l.joinsUsed = l.joinsUsed[:0]
	for more := true; more; {
		more = false
		for i := len(l.steps) - 1; i >= 0; i-- {
			if s := &l.steps[i]; s.op == opCopy && used[s.to] && !used[s.from] {
				used[s.from], more = true, true
			}
		}
	}
	for i := range l.used {
		l.used[i] = l.used[i] || used[firstParam+variable(i)]
	}
}
