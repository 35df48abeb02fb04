// Package prologue adds the code with which an offloading app calls its runtime, and takes it out again.
//
// That code goes around all else, the probes too. So a call that runs on the server counts nothing, and the probe map
// describes the method as [Remove] leaves it. docs/remote.md shows the code.
package prologue

import (
	"errors"
	"math"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/probemap"
)

const (
	// Package starts the name of each class of the offloading runtime.
	Package = probemap.RuntimePackage + "offload/"

	dispatchClass     = Package + "Dispatch;"
	callClass         = Package + "Call;"
	initialisersClass = Package + "Initialisers;"
	object            = "Ljava/lang/Object;"
	throwable         = "Ljava/lang/Throwable;"

	// scratch is the number of registers that the prologue uses.
	scratch = 4
)

// Watched stands in a [Set] for a class initialiser, which only tells the runtime that it has started.
const Watched = -1

// A Set is what offloading adds to an app's code.
type Set struct {
	// Methods has, by class and then by full name, each method's id in the plan, or [Watched].
	Methods map[string]map[string]int
	// Callers has, by class and then by full name, the methods that call a planned native method.
	Callers map[string]map[string]Sites
	// Runtime holds the classes that those methods will call.
	Runtime *dexfmt.File
}

// Add builds the method of g with its prologue in dst, which lasts until the builder is next used.
func Add(b *emit.Builder, g *cfg.Graph, id int, dst *dexfmt.Code) error {
	b.Reset(g.Code, dst)
	w := writer{Builder: b, g: g, pool: g.Code.Pool}
	if id == Watched {
		return w.watch(dst)
	}
	return w.dispatch(id)
}

type writer struct {
	*emit.Builder
	g    *cfg.Graph
	pool *dexfmt.Pool
	// call is the register that holds the Call, or null. In a prologue, the arguments come in right above it.
	call uint16
	// local is where the method starts to run on the phone.
	local emit.Label
}

func (w *writer) watch(dst *dexfmt.Code) error {
	dst.Registers = max(dst.Registers, 1)
	class := w.pool.Type(w.pool.Method(w.g.Method.ID).Class)
	w.Guarded(dexfmt.Insn{Op: dexfmt.ConstString, Ref: uint32(w.pool.AddString(class))},
		w.invoke(0, 1, initialisersClass, "started", "V", "Ljava/lang/String;"))
	w.body(func(emit.Label) {}, func(emit.Label) emit.Label { return emit.NoLabel })
	return w.Finish()
}

// dispatch leaves the old registers where they are, and keeps the arguments above them until the call stays local.
func (w *writer) dispatch(id int) error {
	code := w.g.Code
	depths, balanced := w.g.LockDepths()
	if !balanced {
		return errors.New("its locks are not balanced")
	}
	call := max(code.Registers, scratch)
	if call+1+code.Ins > math.MaxUint16 {
		return errors.New("its frame has no room for more registers")
	}
	w.call, w.local = uint16(call), w.NewLabel()
	w.enter(id)
	w.remoteResult()
	stubs := w.exitStubs(depths)
	w.Bind(w.local)
	stale, err := w.GrowFrame(w.g, call+1+code.Ins-code.Registers)
	if err != nil {
		return err
	}
	// A copy left up there would keep an argument from being collected. No constant reaches a high register.
	for _, reg := range stale {
		w.Move(cfg.Reference, reg, w.call)
	}
	w.body(func(at emit.Label) {
		if in := &code.Insns[at]; in.Op.IsReturn() {
			w.leave(spareAt(in))
		}
	}, func(at emit.Label) emit.Label { return stubs[at] })
	return w.Finish()
}

// spareAt returns a low register that a return does not need.
func spareAt(ret *dexfmt.Insn) uint16 {
	if ret.Op != dexfmt.ReturnVoid && ret.Regs[0] == 0 {
		return 2
	}
	return 0
}

func (w *writer) body(before func(emit.Label), stub func(emit.Label) emit.Label) {
	g := w.g
	for at := range emit.Label(len(g.Code.Insns)) {
		if w.Begin(at); !g.Blocks[g.BlockAt(at)].Reachable && emit.IsFiller(g.Code, at) {
			continue
		}
		op := g.Code.Insns[at].Op
		before(at)
		if w.Copy(at); op.CanThrow() || op.IsReturn() {
			w.Cover(emit.Cover{Try: g.TryAt(at), CatchAll: stub(at)})
		}
	}
}

// leave tells the runtime that a local run has ended.
func (w *writer) leave(spare uint16) {
	done := w.NewLabel()
	w.Move(cfg.Reference, spare, w.call)
	w.ifNull(spare, done)
	w.Add(w.invoke(spare, 1, dispatchClass, "leave", "V", callClass))
	w.Cover(emit.Cover{Try: -1, CatchAll: done})
	w.Bind(done)
}

// exitStubs emits the handlers that call leave and throw on, and returns that of each instruction. A thrower under a
// lock gets its own, because the verifier wants every way into a handler to hold the same locks.
func (w *writer) exitStubs(depths []int32) []emit.Label {
	stubs, shared := slices.Repeat([]emit.Label{emit.NoLabel}, len(w.g.Code.Insns)), emit.NoLabel
	for at := range emit.Label(len(stubs)) {
		switch locked := depths != nil && depths[at] > 0; {
		case !w.escapes(at, locked):
		case locked:
			stubs[at] = w.exitStub()
		default:
			if shared == emit.NoLabel {
				shared = w.exitStub()
			}
			stubs[at] = shared
		}
	}
	return stubs
}

// escapes reports whether an instruction can throw an exception out of the method.
func (w *writer) escapes(at emit.Label, locked bool) bool {
	g := w.g
	in := &g.Code.Insns[at]
	// Under a lock, the only additions that really throw are a probe's exit stubs and a pass's calls.
	harmless := in.Op == dexfmt.MonitorExit || locked && in.PC == dexfmt.NoPC && in.Op != dexfmt.Throw && !in.Op.IsInvoke()
	if !in.Op.CanThrow() || harmless || !g.Blocks[g.BlockAt(at)].Reachable {
		return false
	}
	try := g.TryAt(at)
	return try < 0 || !slices.ContainsFunc(g.Code.Tries[try].Handlers, func(h dexfmt.Handler) bool {
		return h.Type == dexfmt.NoType || w.pool.Type(h.Type) == throwable
	})
}

func (w *writer) exitStub() emit.Label {
	stub := w.NewLabel()
	w.Bind(stub)
	w.op(dexfmt.MoveException, 0, 0)
	w.leave(1)
	w.op(dexfmt.Throw, 0, 0)
	w.Cover(emit.Uncovered)
	return stub
}

func (w *writer) op(op dexfmt.Op, ref uint32, regs ...uint16) {
	in := dexfmt.Insn{Op: op, Ref: ref}
	copy(in.Regs[:], regs)
	w.Add(in)
}

func (w *writer) ifNull(reg uint16, to emit.Label) {
	w.Add(dexfmt.Insn{Op: dexfmt.IfEqz, Regs: [5]uint16{reg}, Target: to})
}

func (w *writer) invoke(first uint16, registers uint8, class, name, result, param string) dexfmt.Insn {
	return dexfmt.Insn{Op: dexfmt.InvokeStaticRange, Args: registers, Regs: [5]uint16{first}, Ref: uint32(w.pool.AddMethod(class, name, result, param))}
}
