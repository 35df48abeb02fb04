package probes

import (
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/probemap"
)

// registers are those that probes work with. Coverage has the first two, and its pinned indexes from the third on.
type registers struct {
	path    uint16 // an index into the bank, or an event's id
	bank    uint16 // the counters, or the thread's log
	scratch uint16
}

const probeRegisters = 3

// A probeWriter emits the probes themselves. Its methods that take an old instruction need the frame to be as it is
// before that one.
type probeWriter struct {
	b    *emit.Builder
	bank *Bank
	mode probemap.Mode
	home registers
	// exception is an old register, which an exit stub is free to overwrite.
	exception uint16
	// lender is set if the home registers are too high for most instructions.
	lender *emit.Lender
	// stale are the new registers that still hold an argument.
	stale []uint16
	// firstEvent is the id of the first event after the method's paths.
	firstEvent int32
}

// layOut gives the frame n new registers.
func (w *probeWriter) layOut(b *emit.Builder, g *cfg.Graph, bank *Bank, n int) (err error) {
	*w = probeWriter{b: b, bank: bank, mode: bank.Runtime.Mode}
	old := g.Code.Registers
	if b.ShiftFrame(n + 1 - min(old, 1)) { // an empty frame needs one more, for the exception
		w.home, w.exception = registers{0, 1, 2}, uint16(n)
		return nil
	}
	w.home = registers{uint16(old), uint16(old + 1), uint16(old + 2)}
	if old+n-1 > emit.MaxLow {
		if w.lender, err = b.NewLender(g, uint16(old+n)); err != nil {
			return err
		}
		n += emit.LenderSlots
	}
	w.stale, err = b.GrowFrame(g, n)
	return err
}

// enter emits the prologue of a method with the given number of paths.
func (w *probeWriter) enter(paths, initial int32) {
	w.firstEvent = w.bank.next() + paths
	r := w.borrow(0, probeRegisters)
	if w.bank.Runtime.Traces() {
		w.openLog(r)
	} else {
		w.loadBank(r.bank)
	}
	if w.mode != probemap.Calls || len(w.stale) > 0 || w.lender != nil {
		w.b.Const(r.path, w.bank.next()+initial)
	}
	w.endPrologue(r)
}

// endPrologue needs the path register to be set if any is stale or borrowed.
func (w *probeWriter) endPrologue(r registers) {
	if w.lender != nil {
		w.b.Move(cfg.Reference, w.home.bank, r.bank)
	}
	w.giveBack(r)
	for _, reg := range w.stale {
		if reg != w.home.path && reg != w.home.bank {
			w.b.Move(cfg.Narrow, reg, w.home.path)
		}
	}
}

func (w *probeWriter) loadBank(reg uint16) {
	load := dexfmt.Insn{Op: dexfmt.SgetObject, Regs: [5]uint16{reg}, Ref: uint32(w.bank.field)}
	if !w.bank.Runtime.Lazy {
		w.b.Add(load)
		return
	}
	// If the counters cannot be had just now, the register stays null and this call counts nothing.
	done := w.b.NewLabel()
	guard := emit.Cover{Try: -1, CatchAll: done}
	w.b.Const(reg, 0)
	w.b.Add(load)
	w.b.Cover(guard)
	w.b.Add(dexfmt.Insn{Op: dexfmt.IfNez, Regs: [5]uint16{reg}, Target: done})
	w.b.Add(dexfmt.Insn{Op: dexfmt.InvokeStatic, Ref: uint32(w.bank.Runtime.Fill(w.bank.Pool))})
	w.b.Add(load)
	w.b.Cover(guard)
	w.b.Bind(done)
}

// unlessNull starts code that a null bank skips. It ends where the result, if there is one, is bound.
func (w *probeWriter) unlessNull(bank uint16) emit.Label {
	if !w.bank.Runtime.Lazy {
		return emit.NoLabel
	}
	skip := w.b.NewLabel()
	w.b.Add(dexfmt.Insn{Op: dexfmt.IfEqz, Regs: [5]uint16{bank}, Target: skip})
	return skip
}

// borrow returns low registers for the first n roles. They hold nothing yet unless they are the home ones.
func (w *probeWriter) borrow(at emit.Label, n int) registers {
	if w.lender == nil {
		return w.home
	}
	lent := w.lender.Lend(at, n)
	return registers{lent[0], lent[1], lent[2]}
}

// load is borrow, with the path and the bank in their registers.
func (w *probeWriter) load(at emit.Label, n int) registers {
	r := w.borrow(at, n)
	w.fill(r, n)
	return r
}

func (w *probeWriter) fill(r registers, n int) {
	if w.lender != nil {
		w.b.Move(cfg.Narrow, r.path, w.home.path)
		if n > 1 {
			w.b.Move(cfg.Reference, r.bank, w.home.bank)
		}
	}
}

// giveBack takes the path home, and ends the loan.
func (w *probeWriter) giveBack(r registers) {
	if w.lender != nil {
		w.b.Move(cfg.Narrow, w.home.path, r.path)
		w.lender.Restore()
	}
}

// add adds to the path register. It cannot throw.
func (w *probeWriter) add(at emit.Label, n int32) {
	if n == 0 || w.mode == probemap.Calls {
		return
	}
	needed := 1
	if n != int32(int8(n)) {
		needed = probeRegisters
	}
	r := w.load(at, needed)
	w.increase(r, n)
	w.giveBack(r)
}

func (w *probeWriter) increase(r registers, n int32) {
	switch {
	case n == 0:
	case n == int32(int8(n)):
		w.b.Add(dexfmt.Insn{Op: dexfmt.AddIntLit8, Regs: [5]uint16{r.path, r.path}, Lit: int64(n)})
	case n == int32(int16(n)) && r.path <= 15:
		w.b.Add(dexfmt.Insn{Op: dexfmt.AddIntLit16, Regs: [5]uint16{r.path, r.path}, Lit: int64(n)})
	default:
		w.b.Const(r.scratch, n)
		w.b.Add(dexfmt.Insn{Op: dexfmt.AddInt, Regs: [5]uint16{r.path, r.path, r.scratch}})
	}
}

// count records the path, outside the app's try ranges.
func (w *probeWriter) count(r registers) {
	if w.mode == probemap.Trace {
		w.b.Move(cfg.Narrow, r.scratch, r.path)
		w.send(r)
		return
	}
	skip := w.unlessNull(r.bank)
	if w.bank.Atomic {
		w.b.Add(dexfmt.Insn{Op: dexfmt.MonitorEnter, Regs: [5]uint16{r.bank}})
	}
	element := [5]uint16{r.scratch, r.bank, r.path}
	w.b.Add(dexfmt.Insn{Op: dexfmt.Aget, Regs: element})
	w.b.Add(dexfmt.Insn{Op: dexfmt.AddIntLit8, Regs: [5]uint16{r.scratch, r.scratch}, Lit: 1})
	w.b.Add(dexfmt.Insn{Op: dexfmt.Aput, Regs: element})
	if w.bank.Atomic {
		w.b.Add(dexfmt.Insn{Op: dexfmt.MonitorExit, Regs: [5]uint16{r.bank}})
	}
	w.b.Cover(emit.Uncovered)
	if skip != emit.NoLabel {
		w.b.Bind(skip)
	}
}

// finish ends the last path of a call, after adding n.
func (w *probeWriter) finish(at emit.Label, n int32) {
	if w.mode == probemap.Calls {
		w.event(at, probemap.Left)
		return
	}
	r := w.load(at, probeRegisters)
	w.increase(r, n)
	w.count(r)
	w.giveBack(r)
}

// restart ends a path after adding n, and starts the next.
func (w *probeWriter) restart(at emit.Label, n, initial int32) {
	if w.mode == probemap.Calls {
		w.event(at, probemap.Caught)
		return
	}
	r := w.load(at, probeRegisters)
	w.increase(r, n)
	w.count(r)
	w.b.Const(r.path, w.bank.next()+initial)
	w.giveBack(r)
}

// unwind emits an exit stub: a handler that ends the path and lets the exception go on.
func (w *probeWriter) unwind() {
	w.b.Add(dexfmt.Insn{Op: dexfmt.MoveException, Regs: [5]uint16{w.exception}})
	r := w.home
	if w.lender != nil {
		r = registers{w.exception + 1, w.exception + 2, w.exception + 3}
	}
	w.fill(r, probeRegisters)
	if w.mode != probemap.Calls {
		w.count(r)
	}
	if w.bank.Runtime.Traces() {
		w.b.Const(r.scratch, w.firstEvent+probemap.Left)
		w.send(r)
	}
	w.b.Add(dexfmt.Insn{Op: dexfmt.Throw, Regs: [5]uint16{w.exception}})
	w.b.Cover(emit.Uncovered)
}
