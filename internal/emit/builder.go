// Package emit builds a method's new code from its old code and whatever a pass adds. It carries over the branches,
// try ranges and debug information, and finds registers for the added code.
package emit

import (
	"errors"
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// A Label is a place in the new code. The labels of the old code keep their meaning, and [Builder.NewLabel] makes more.
type Label = dexfmt.Label

// A Cover says where an instruction's exceptions go.
type Cover struct {
	// Try is the index of the old range whose handlers come first, or -1.
	Try int32
	// CatchAll gets what those do not catch. It may be NoLabel.
	CatchAll Label
}

// NoLabel stands for no place.
const NoLabel Label = -1

// Uncovered lets exceptions leave the method.
var Uncovered = Cover{-1, NoLabel}

// A Builder writes the new code in order: Reset, a prologue, Begin and Copy for each old instruction with additions
// around them, stubs, and Finish. It keeps its storage from one method to the next.
type Builder struct {
	src, dst *dexfmt.Code
	places   []Label // where each label is in dst
	landings []Label // for an old handler, the label that exceptions go to in its place
	covers   []Cover // of each range in dst
	open     Cover   // of the last instruction that can throw
	shift    int
	targets  []Label
	handlers []dexfmt.Handler
	debug    debugCarrier
}

// Reset starts to build dst from src.
func (b *Builder) Reset(src, dst *dexfmt.Code) {
	b.src, b.dst, b.open, b.shift = src, dst, Uncovered, 0
	b.places = slices.Grow(b.places[:0], len(src.Insns))[:len(src.Insns)]
	b.landings, b.covers, b.targets, b.handlers = b.landings[:0], b.covers[:0], b.targets[:0], b.handlers[:0]
	if len(src.Tries) > 0 {
		for at := range Label(len(src.Insns)) {
			b.landings = append(b.landings, at)
		}
	}
	dst.Pool, dst.Registers, dst.Ins = src.Pool, src.Registers, src.Ins
	dst.Insns, dst.Tries, dst.Payloads = dst.Insns[:0], dst.Tries[:0], append(dst.Payloads[:0], src.Payloads...)
	for i := range dst.Payloads {
		first := len(b.targets)
		b.targets = append(b.targets, dst.Payloads[i].Targets...)
		dst.Payloads[i].Targets = slices.Clip(b.targets[first:])
	}
	b.debug.reset(src, dst)
}

func (b *Builder) here() Label { return Label(len(b.dst.Insns)) }

// NewLabel returns a label that has yet to be bound.
func (b *Builder) NewLabel() Label {
	b.places = append(b.places, NoLabel)
	return Label(len(b.places) - 1)
}

// Bind puts a label at the next instruction.
func (b *Builder) Bind(l Label) { b.places[l] = b.here() }

// Begin starts the code of an old instruction. Branches to it arrive here, and its line starts here.
func (b *Builder) Begin(at Label) {
	b.Bind(at)
	if at >= b.debug.due {
		b.debug.carry(at, b.shift)
	}
}

// Copy emits an old instruction, which may be changed through the result until the next one is emitted. One that can
// throw needs [Builder.Cover]. Payloads and their padding are not for copying: Finish adds them.
func (b *Builder) Copy(at Label) *dexfmt.Insn {
	b.dst.Insns = append(b.dst.Insns, b.src.Insns[at])
	in := &b.dst.Insns[len(b.dst.Insns)-1]
	if b.shift != 0 {
		in.Shift(b.shift)
	}
	return in
}

// IsFiller reports whether an instruction that control cannot reach is a payload or the padding before one.
func IsFiller(c *dexfmt.Code, at Label) bool {
	if c.Insns[at].Op == dexfmt.Nop && int(at)+1 < len(c.Insns) {
		at++
	}
	return c.Insns[at].Op == dexfmt.Data
}

// Add emits a new instruction. One that can throw needs [Builder.Cover].
func (b *Builder) Add(in dexfmt.Insn) {
	in.PC = dexfmt.NoPC
	b.dst.Insns = append(b.dst.Insns, in)
}

// Cover says where the exceptions of the last instruction go. Neighbours with the same cover share a range, which
// takes in the instructions between them that were given none.
func (b *Builder) Cover(c Cover) {
	if c != Uncovered {
		if c != b.open {
			b.dst.Tries, b.covers = append(b.dst.Tries, dexfmt.Try{Start: b.here() - 1}), append(b.covers, c)
		}
		b.dst.Tries[len(b.dst.Tries)-1].End = b.here()
	}
	b.open = c
}

// Guarded emits new instructions, such that an exception skips the rest of them and is forgotten.
func (b *Builder) Guarded(insns ...dexfmt.Insn) {
	if len(insns) == 0 {
		return
	}
	done := b.NewLabel()
	for _, in := range insns {
		if b.Add(in); in.Op.CanThrow() {
			b.Cover(Cover{-1, done})
		}
	}
	b.Bind(done)
}

// Land sends the exceptions that the old handler at the given instruction would catch to another label.
func (b *Builder) Land(handler, to Label) { b.landings[handler] = to }

// Cases returns the targets that the old switch at the given instruction will have. They may be changed.
func (b *Builder) Cases(at Label) []Label {
	return b.dst.Payloads[b.src.Insns[b.src.Insns[at].Target].Ref].Targets
}

// maxHandlers is far more than fit in a method, unless nearly all of its lists are equal.
const maxHandlers = 1 << 20

// Finish completes the new code, which shares storage with the builder and so lasts until the next Reset.
func (b *Builder) Finish() error {
	b.debug.carryLocals(Label(len(b.src.Insns)), b.shift)
	for at := 0; len(b.src.Payloads) > 0 && at < len(b.src.Insns); at++ {
		if b.src.Insns[at].Op == dexfmt.Data {
			b.Bind(Label(at))
			b.Copy(Label(at))
		}
	}
	for i := range b.dst.Insns {
		if in := &b.dst.Insns[i]; in.Op.HasTarget() {
			in.Target = b.places[in.Target]
		}
	}
	for _, p := range b.dst.Payloads {
		for i, target := range p.Targets {
			p.Targets[i] = b.places[target]
		}
	}
	for i, c := range b.covers {
		first := len(b.handlers)
		if c.Try >= 0 {
			for _, h := range b.src.Tries[c.Try].Handlers {
				b.handlers = append(b.handlers, dexfmt.Handler{Type: h.Type, Target: b.places[b.landings[h.Target]]})
			}
		}
		if c.CatchAll != NoLabel {
			b.handlers = append(b.handlers, dexfmt.Handler{Type: dexfmt.NoType, Target: b.places[c.CatchAll]})
		}
		if len(b.handlers) > maxHandlers {
			return errors.New("it would have more exception handlers than a method can hold")
		}
		b.dst.Tries[i].Handlers = slices.Clip(b.handlers[first:])
	}
	return nil
}
