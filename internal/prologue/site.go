package prologue

import (
	"errors"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

// Sites has the id of each native method that a method calls, by the name that its invokes use.
type Sites map[string]int

// getters names the method of Call that gives a result of each type. Unlike a field's load, a call reaches any register.
var getters = map[string]string{
	"Z": "asBoolean", "B": "asByte", "C": "asChar", "S": "asShort", "I": "asInt", "J": "asLong", "F": "asFloat", "D": "asDouble",
}

// AddSites is like [Add] for the calls of native methods, which have no code to take a prologue. All that a call gains
// stands before its invoke, which still runs whenever the runtime has no interest. It goes around what Add made.
func AddSites(b *emit.Builder, g *cfg.Graph, sites Sites, dst *dexfmt.Code) error {
	b.Reset(g.Code, dst)
	w, ids := writer{Builder: b, g: g, pool: g.Code.Pool, call: uint16(g.Code.Registers)}, map[emit.Label]int{}
	for at := range emit.Label(len(g.Code.Insns)) {
		if in := &g.Code.Insns[at]; in.Op.Ref() == dexfmt.MethodRef && g.Blocks[g.BlockAt(at)].Reachable {
			if id, found := sites[w.pool.MethodName(dexfmt.MethodID(in.Ref))]; found {
				ids[at] = id
			}
		}
	}
	if len(ids) > 0 {
		if g.Code.Registers+scratch-1 > emit.MaxLow {
			return errors.New("its frame has no room for more registers")
		}
		stale, err := w.GrowFrame(g, scratch)
		if err != nil {
			return err
		}
		w.Forget(stale)
	}
	w.body(func(at emit.Label) {
		if id, found := ids[at]; found {
			w.site(at, id)
		}
	}, func(emit.Label) emit.Label { return emit.NoLabel })
	return w.Finish()
}

func isStatic(invoke *dexfmt.Insn) bool {
	return invoke.Op == dexfmt.InvokeStatic || invoke.Op == dexfmt.InvokeStaticRange
}

func argument(invoke *dexfmt.Insn, i int) uint16 {
	if invoke.Op >= dexfmt.InvokeVirtualRange {
		return invoke.Regs[0] + uint16(i)
	}
	return invoke.Regs[i]
}

// A site is one call of a native method.
type site struct {
	*writer
	invoke *dexfmt.Insn
	proto  dexfmt.Proto
	// move takes the result, and is nil if the caller drops that.
	move *dexfmt.Insn
	// own is where the invoke's exceptions go.
	own emit.Cover
}

func (w *writer) site(at emit.Label, id int) {
	insns, after := w.g.Code.Insns, at+1
	s := site{writer: w, invoke: &insns[at], own: emit.Cover{Try: w.g.TryAt(at), CatchAll: emit.NoLabel}}
	s.proto = w.pool.Proto(w.pool.Method(dexfmt.MethodID(s.invoke.Ref)).Proto)
	if op := insns[after].Op; op >= dexfmt.MoveResult && op <= dexfmt.MoveResultObject {
		s.move, after = &insns[after], after+1
	}
	plain, done := w.NewLabel(), w.NewLabel()
	if !isStatic(s.invoke) {
		w.ifNull(argument(s.invoke, 0), plain)
	}
	w.Const(w.call, int32(id))
	w.Add(w.invoke(w.call, 1, dispatchClass, "enter", callClass, "I"))
	w.Cover(emit.Cover{Try: -1, CatchAll: plain})
	w.op(dexfmt.MoveResultObject, 0, w.call)
	w.ifNull(w.call, plain)
	w.local = w.NewLabel()
	s.attempt()
	s.remoteResult()
	w.Goto(done)
	w.Bind(w.local)
	s.runLocally(done)
	w.Bind(done)
	// What stayed in these would be kept from being collected.
	for reg := range uint16(scratch - 1) {
		w.Const(w.call+reg, 0)
	}
	w.Goto(after)
	w.Bind(plain)
}

// ask calls a getter of the Call.
func (s site) ask(name, result string) {
	s.Add(dexfmt.Insn{Op: dexfmt.InvokeVirtualRange, Args: 1, Regs: [5]uint16{s.call}, Ref: uint32(s.pool.AddMethod(callClass, name, result))})
}

// attempt falls through only if the method has run on the server.
func (s site) attempt() {
	s.ask("args", "["+object)
	s.guard()
	s.op(dexfmt.MoveResultObject, 0, s.call+1)
	s.ifNull(s.call+1, s.local)
	s.storeArguments(s.call, s.proto, isStatic(s.invoke), func(i int) uint16 { return argument(s.invoke, i) })
	if s.move != nil {
		s.loadClass(s.call+1, s.pool.Type(s.proto.Return))
	}
	s.askServer(s.call)
}

// remoteResult ends the call as it ended on the server. The getters need less stack than the attempt had, and no memory.
// The caller's registers change last, as its handlers may need them.
func (s site) remoteResult() {
	value, returned := s.call+1, s.NewLabel()
	s.ask("thrown", throwable)
	s.Cover(s.own)
	s.op(dexfmt.MoveResultObject, 0, value)
	s.ifNull(value, returned)
	s.op(dexfmt.Throw, 0, value)
	s.Cover(s.own)
	if s.Bind(returned); s.move == nil {
		return
	}
	result := s.pool.Type(s.proto.Return)
	if getter := getters[result]; getter != "" {
		s.ask(getter, result)
		s.Cover(s.own)
		s.Add(*s.move)
		return
	}
	s.ask("result", object)
	s.Cover(s.own)
	if s.op(dexfmt.MoveResultObject, 0, value); needsCast(result) {
		s.op(dexfmt.CheckCast, uint32(s.pool.AddType(result)), value)
		s.Cover(s.own)
	}
	s.Move(cfg.Reference, s.move.Regs[0], value)
}

// runLocally has a copy of the invoke, after which the runtime hears that the call has ended.
func (s site) runLocally(done emit.Label) {
	failed, leave := s.NewLabel(), s.writer.invoke(s.call, 1, dispatchClass, "leave", "V", callClass)
	s.Add(*s.invoke)
	s.Cover(emit.Cover{Try: -1, CatchAll: failed})
	if s.move != nil {
		s.Add(*s.move)
	}
	s.Guarded(leave)
	s.Goto(done)
	s.Bind(failed)
	s.op(dexfmt.MoveException, 0, s.call+1)
	s.Guarded(leave)
	s.op(dexfmt.Throw, 0, s.call+1)
	s.Cover(s.own)
}

// removeSites undoes [AddSites].
func removeSites(c *dexfmt.Code) bool {
	const testAt, argsAt = 2, 3 // from the call of enter
	var added []bool
	for at := 1; at+argsAt < len(c.Insns); at++ {
		if c.Insns[at+argsAt].Op != dexfmt.InvokeVirtualRange || !calls(c, at, dispatchClass, "enter") {
			continue
		}
		if added == nil {
			added = make([]bool, len(c.Insns))
		}
		start, invoke := at-1, int(c.Insns[at+testAt].Target)
		if !isStatic(&c.Insns[invoke]) {
			start = max(start-1, 0)
		}
		for i := start; i < invoke; i++ {
			added[i] = true
		}
	}
	if added == nil {
		return false
	}
	c.Registers = max(c.Registers-scratch, c.Ins)
	// The method starts by moving its arguments down, and then clears their copies in the new registers.
	for at, moved := 0, 0; at < len(added); at++ {
		in := &c.Insns[at]
		if moved >= c.Ins && (in.Op != dexfmt.Const4 && in.Op != dexfmt.Const16 || int(in.Regs[0]) < c.Registers) {
			break
		}
		if added[at], moved = true, moved+1; in.Op >= dexfmt.MoveWide && in.Op <= dexfmt.MoveWide16 {
			moved++
		}
	}
	cut(c, added, 0)
	return true
}
