package emit

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// A debugCarrier writes debug information under which every old instruction shows in a stack trace as it did.
//
// Where an instruction has no line, Android shows its offset in the line's place, and R8's mapping files rely on
// that. Such an instruction gets its old offset as a line.
type debugCarrier struct {
	src, dst *dexfmt.Code
	lines    []int32
	events   []dexfmt.DebugEvent // those of src that are still to come
	// perUnit says that the old table has a line for every code unit. Only those of throwers are worth their room.
	perUnit bool
	last    int32
	// due is the first instruction that may need an event.
	due Label
}

func (d *debugCarrier) reset(src, dst *dexfmt.Code) {
	d.src, d.dst, d.events, d.last, d.due = src, dst, src.Debug, dexfmt.NoLine, 0
	d.lines = src.Lines(d.lines[:0])
	d.perUnit = slices.ContainsFunc(src.Debug, func(e dexfmt.DebugEvent) bool { return e.Kind == dexfmt.Position && e.Inside > 0 })
	dst.ParamNames, dst.Debug = append(dst.ParamNames[:0], src.ParamNames...), dst.Debug[:0]
	// A stack overflow on entry is reported at offset 0, which will be in the prologue.
	d.position(d.lines[0])
}

func (d *debugCarrier) add(e dexfmt.DebugEvent) {
	e.At, e.Inside = Label(len(d.dst.Insns)), 0
	d.dst.Debug = append(d.dst.Debug, e)
}

func (d *debugCarrier) position(line int32) {
	if line == d.last {
		return
	}
	d.last = line
	// Of two positions at one offset Android takes the first, so one that covers no code has to go.
	for i := len(d.dst.Debug) - 1; i >= 0 && int(d.dst.Debug[i].At) == len(d.dst.Insns); i-- {
		if e := &d.dst.Debug[i]; e.Kind == dexfmt.Position {
			e.Line = line
			return
		}
	}
	d.add(dexfmt.DebugEvent{Kind: dexfmt.Position, Line: line})
}

func (d *debugCarrier) carry(at Label, shift int) {
	d.carryLocals(at, shift)
	in, line := &d.src.Insns[at], d.lines[at]
	switch {
	case line != dexfmt.NoLine && !d.perUnit:
		d.position(line)
		if at+1 < Label(len(d.lines)) && d.lines[at+1] == line {
			d.due = Label(len(d.lines))
			if len(d.events) > 0 {
				d.due = d.events[0].At
			}
		}
	case !in.Op.CanThrow():
	case line != dexfmt.NoLine:
		d.position(line)
	case in.PC != dexfmt.NoPC:
		d.position(in.PC)
	}
}

// carryLocals copies the events other than positions, up to those at the given instruction.
func (d *debugCarrier) carryLocals(at Label, shift int) {
	for ; len(d.events) > 0 && d.events[0].At <= at; d.events = d.events[1:] {
		switch e := d.events[0]; e.Kind {
		case dexfmt.Position:
		case dexfmt.StartLocal, dexfmt.EndLocal, dexfmt.RestartLocal:
			e.Reg += uint16(shift)
			d.add(e)
		default:
			d.add(e)
		}
	}
}

// moveArguments tells a debugger that the arguments have been copied down to where the old code has them.
func (d *debugCarrier) moveArguments(m *dexfmt.Method) {
	if len(d.src.ParamNames) == 0 && !slices.ContainsFunc(d.src.Debug, func(e dexfmt.DebugEvent) bool { return e.Kind != dexfmt.Position }) {
		return
	}
	pool, reg := d.src.Pool, d.src.Registers-d.src.Ins
	move := func(name dexfmt.StringID, typ dexfmt.TypeID) {
		d.add(dexfmt.DebugEvent{Kind: dexfmt.EndLocal, Reg: uint16(reg + d.dst.Registers - d.src.Registers)})
		if name != dexfmt.NoString {
			d.add(dexfmt.DebugEvent{Kind: dexfmt.StartLocal, Reg: uint16(reg), Name: name, Type: typ, Signature: dexfmt.NoString})
		}
		if reg++; pool.Type(typ) == "J" || pool.Type(typ) == "D" {
			reg++
		}
	}
	key := pool.Method(m.ID)
	if m.Access&dexfmt.Static == 0 {
		move(pool.AddString("this"), key.Class)
	}
	for i, typ := range pool.Proto(key.Proto).Params {
		name := dexfmt.NoString
		if i < len(d.src.ParamNames) {
			name = d.src.ParamNames[i]
		}
		move(name, typ)
	}
}
