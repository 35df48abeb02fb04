package profile

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/prologue"
)

// ReadCode parses the instrumented app, for [Method.Definition] and [Method.Code].
func (p *Profile) ReadCode(app *apk.App) error {
	wanted := map[string][]*Method{} // by class
	for _, m := range p.Methods {
		wanted[m.Class] = append(wanted[m.Class], m)
		m.noteProbes()
	}
	p.forgetShapes()
	err := appcode.EachClass(app, func(class *dexfmt.Class) error {
		define(wanted[class.Pool.Type(class.Type)], class)
		return nil
	})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(p.Methods, func(m *Method) bool { return m.definition == nil }); i >= 0 {
		return fmt.Errorf("the app lacks %v, so it was changed after it was instrumented", p.Methods[i])
	}
	return nil
}

// noteProbes keeps the little of the method's shape that [Method.Code] needs.
func (m *Method) noteProbes() {
	if m.shape == nil {
		return
	}
	m.added, m.shift = make([]uint16, 0, len(m.Instructions)), m.shape.Shift
	for _, in := range m.shape.Insns {
		if in.PC != probemap.None {
			m.added = append(m.added, in.Added)
		}
	}
}

// forgetShapes frees the probe map, which takes about as much memory as the code that is read next. A trace needs the
// map for its events, and can work out the rest again.
func (p *Profile) forgetShapes() {
	if p.Mode == Trace || p.Mode == Calls {
		for _, d := range p.decoders {
			d.fold()
		}
		return
	}
	p.probes, p.decoders = nil, nil
	for _, m := range p.Methods {
		m.shape, m.edgeIndexes = nil, nil
	}
}

// ForgetCode frees what [Profile.ReadCode] has read.
func (p *Profile) ForgetCode() {
	for _, m := range p.Methods {
		m.class, m.definition = nil, nil
	}
}

// define gives each method of a class to the first of its name that has no definition yet.
func define(methods []*Method, class *dexfmt.Class) {
	if len(methods) == 0 {
		return
	}
	byName := make(map[string]*dexfmt.Method, len(class.Methods))
	for i := range class.Methods {
		key := class.Pool.Method(class.Methods[i].ID)
		byName[class.Pool.String(key.Name)+class.Pool.Signature(key.Proto)] = &class.Methods[i]
	}
	for _, m := range methods {
		if name := m.Name + m.Signature; m.definition == nil && byName[name] != nil {
			m.class, m.definition = class, byName[name]
			delete(byName, name)
		}
	}
}

// Definition returns the method and its class as the instrumented app has them. Both are nil until
// [Profile.ReadCode] has run.
func (m *Method) Definition() (*dexfmt.Class, *dexfmt.Method) { return m.class, m.definition }

var errUnrecoverable = errors.New("its code in the app does not match the probe map")

// Code returns the method's code without the probes. Its Insns are the method's Instructions, and then the payloads.
// It has no debug information, and only the instructions that can throw are sure to be in their try ranges. A method
// without arguments may have more registers than it had.
func (m *Method) Code() (*dexfmt.Code, error) {
	if m.definition == nil {
		return nil, errors.New("the app's code has not been read")
	}
	r := recoveries.Get().(*recovery)
	defer recoveries.Put(r)
	err := m.definition.Decode(&r.probed)
	if err == nil {
		prologue.Remove(&r.probed)
		err = r.locate(m)
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", m, err)
	}
	return r.code(m), nil
}

// A recovery takes the probes out of one method at a time, and keeps its storage from one to the next.
type recovery struct {
	probed dexfmt.Code
	places []dexfmt.Label // of each original instruction in probed
	labels []dexfmt.Label // for each instruction of probed, its original or nowhere
}

var recoveries = sync.Pool{New: func() any { return new(recovery) }}

const nowhere dexfmt.Label = -1

// family returns one opcode for all that writing a dex file or inverting a test can turn into each other.
func family(op dexfmt.Op) dexfmt.Op {
	switch {
	case op == dexfmt.ConstStringJumbo:
		return dexfmt.ConstString
	case op.IsBranch() && op.Continues():
		return op &^ 1
	case op.IsBranch():
		return dexfmt.Goto
	}
	return op
}

func (r *recovery) locate(m *Method) error {
	r.places, r.labels = r.places[:0], r.labels[:0]
	for range r.probed.Insns {
		r.labels = append(r.labels, nowhere)
	}
	at := 0
	for i, in := range m.Instructions {
		// An if that cannot reach its target has gained a goto/32, which the map does not know of.
		for added := int(m.added[i]); at < len(r.labels) && (added > 0 || r.isLongJump(at)); at++ {
			if !r.isLongJump(at) {
				added--
			}
		}
		if at >= len(r.labels) || family(r.probed.Insns[at].Op) != family(in.Op) {
			return errUnrecoverable
		}
		r.labels[at], r.places = dexfmt.Label(len(r.places)), append(r.places, dexfmt.Label(at))
		at++
	}
	return nil
}

func (r *recovery) isLongJump(at int) bool {
	if at == 0 || r.probed.Insns[at].Op != dexfmt.Goto32 {
		return false
	}
	test := &r.probed.Insns[at-1]
	return test.Op.IsBranch() && test.Op.Continues() && int(test.Target) == at+1
}

// follow returns the original instruction that control comes to from a place in the probed code.
func (r *recovery) follow(at dexfmt.Label) dexfmt.Label {
	for steps := 0; int(at) < len(r.labels) && steps < len(r.labels); steps++ {
		switch in := &r.probed.Insns[at]; {
		case r.labels[at] != nowhere:
			return r.labels[at]
		case in.Op.Continues():
			at++
		case in.Op.IsBranch():
			at = in.Target
		default:
			return nowhere
		}
	}
	return nowhere
}

// registers returns the size of the original frame, which says where the arguments are. The probes have either moved
// every register up, or taken the top and begun by moving the arguments down. Without arguments that leaves no trace.
func (r *recovery) registers(m *Method) int {
	first := &r.probed.Insns[0]
	moves := r.labels[0] == nowhere && dexfmt.Move <= first.Op && first.Op <= dexfmt.MoveObject16
	if m.shift == 0 && moves && int(first.Regs[1]) == r.probed.Registers-r.probed.Ins {
		return int(first.Regs[0]) + r.probed.Ins
	}
	return r.probed.Registers - int(m.shift)
}

func (r *recovery) code(m *Method) *dexfmt.Code {
	c := &dexfmt.Code{Pool: r.probed.Pool, Registers: r.registers(m), Ins: r.probed.Ins, Insns: make([]dexfmt.Insn, len(r.places))}
	for i, at := range r.places {
		in, original := r.probed.Insns[at], m.Instructions[i]
		in.Shift(-int(m.shift))
		switch {
		case in.Op.IsBranch() && in.Op.Continues() && in.Op != original.Op:
			in.Target = max(r.follow(at+1), 0)
		case in.Op.IsBranch():
			in.Target = max(r.follow(in.Target), 0)
		case in.Op.HasTarget():
			payload := r.probed.Payloads[r.probed.Insns[in.Target].Ref]
			payload.Targets = slices.Clone(payload.Targets)
			for i, target := range payload.Targets {
				payload.Targets[i] = max(r.follow(target), 0)
			}
			in.Target = dexfmt.Label(len(c.Insns))
			c.Insns = append(c.Insns, dexfmt.Insn{Op: dexfmt.Data, Ref: uint32(len(c.Payloads)), PC: dexfmt.NoPC})
			c.Payloads = append(c.Payloads, payload)
		}
		in.Op, in.PC = original.Op, original.PC
		c.Insns[i] = in
	}
	for _, try := range r.probed.Tries {
		r.addTry(c, try)
	}
	return c
}

// addTry leaves out exit stubs, and the guards of probes. It joins the ranges that probes had divided.
func (r *recovery) addTry(c *dexfmt.Code, probed dexfmt.Try) {
	start, _ := slices.BinarySearch(r.places, probed.Start)
	end, _ := slices.BinarySearch(r.places, probed.End)
	try := dexfmt.Try{Start: dexfmt.Label(start), End: dexfmt.Label(end)}
	for _, h := range probed.Handlers {
		if h.Target = r.follow(h.Target); h.Target != nowhere {
			try.Handlers = append(try.Handlers, h)
		}
	}
	if start == end || len(try.Handlers) == 0 {
		return
	}
	if last := len(c.Tries) - 1; last >= 0 && slices.Equal(c.Tries[last].Handlers, try.Handlers) &&
		!slices.ContainsFunc(c.Insns[c.Tries[last].End:start], func(in dexfmt.Insn) bool { return in.Op.CanThrow() }) {
		c.Tries[last].End = try.End
		return
	}
	c.Tries = append(c.Tries, try)
}
