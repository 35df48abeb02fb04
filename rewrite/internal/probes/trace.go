package probes

import (
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/probemap"
)

// openLog records the method's entry, and leaves the thread's log in its register. If that fails the register is
// null, and every event of this call fails in turn.
func (w *probeWriter) openLog(r registers) {
	w.b.Const(r.bank, 0)
	w.b.Const(r.scratch, w.firstEvent+probemap.Entered)
	w.call(r, dexfmt.Insn{Op: dexfmt.InvokeStaticRange, Args: 1, Regs: [5]uint16{r.scratch}, Ref: uint32(w.bank.tracer.Enter)},
		dexfmt.Insn{Op: dexfmt.MoveResultObject, Regs: [5]uint16{r.bank}})
}

// event records one of the events that follow the method's paths.
func (w *probeWriter) event(at emit.Label, event int32) {
	r := w.borrow(at, 1)
	if w.lender != nil {
		r.scratch = r.path
	}
	w.b.Const(r.scratch, w.firstEvent+event)
	w.send(r)
	if w.lender != nil {
		w.lender.Restore()
	}
}

// send records the event whose id is in the scratch register. The call's range is the home of the log and of that.
func (w *probeWriter) send(r registers) {
	if w.lender != nil {
		w.b.Move(cfg.Narrow, w.home.scratch, r.scratch)
	}
	w.call(r, dexfmt.Insn{Op: dexfmt.InvokeStaticRange, Args: 2, Regs: [5]uint16{w.home.bank}, Ref: uint32(w.bank.tracer.Event)})
}

// call emits a call of the runtime. If that throws, as on a full stack, the event is counted as lost and the method
// goes on.
func (w *probeWriter) call(r registers, invoke dexfmt.Insn, then ...dexfmt.Insn) {
	lost, done := w.b.NewLabel(), w.b.NewLabel()
	w.b.Add(invoke)
	w.b.Cover(emit.Cover{Try: -1, CatchAll: lost})
	for _, in := range then {
		w.b.Add(in)
	}
	w.b.Goto(done)
	w.b.Bind(lost)
	w.b.Guarded(
		dexfmt.Insn{Op: dexfmt.Sget, Regs: [5]uint16{r.scratch}, Ref: uint32(w.bank.tracer.Lost)},
		dexfmt.Insn{Op: dexfmt.AddIntLit8, Regs: [5]uint16{r.scratch, r.scratch}, Lit: 1},
		dexfmt.Insn{Op: dexfmt.Sput, Regs: [5]uint16{r.scratch}, Ref: uint32(w.bank.tracer.Lost)},
	)
	w.b.Bind(done)
}
