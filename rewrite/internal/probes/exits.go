package probes

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
)

// An exitFinder tells at which instructions a path can end: the returns, and those that can really throw.
type exitFinder struct {
	// at has an answer for each instruction. It is false for those that control cannot reach.
	at []bool

	class  *dexfmt.Class
	fields map[dexfmt.FieldID]dexfmt.Access // those that class declares
	g      *cfg.Graph
	// this is the register that holds the receiver throughout, or one of the two constants.
	this int
}

const (
	noThis      = -1
	unknownThis = -2
)

func (f *exitFinder) find(class *dexfmt.Class, g *cfg.Graph) {
	if f.class != class {
		f.class, f.fields = class, make(map[dexfmt.FieldID]dexfmt.Access, len(class.Fields))
		for i := range class.Fields {
			f.fields[class.Fields[i].ID] = class.Fields[i].Access
		}
	}
	insns := g.Code.Insns
	f.g, f.this, f.at = g, unknownThis, slices.Grow(f.at[:0], len(insns))[:len(insns)]
	for _, block := range g.Blocks {
		for at := block.Start; at < block.End; at++ {
			op := insns[at].Op
			f.at[at] = block.Reachable && (op.IsReturn() || op.CanThrow() && !f.isSafe(at))
		}
	}
}

// isSafe reports whether an instruction is sure not to throw, although others with its opcode can.
func (f *exitFinder) isSafe(at dexfmt.Label) bool {
	switch in := &f.g.Code.Insns[at]; {
	case (in.Op == dexfmt.IputObject || in.Op == dexfmt.SputObject) && !f.hasLoadedType(dexfmt.FieldID(in.Ref)):
		return false
	case in.Op >= dexfmt.Iget && in.Op <= dexfmt.IputShort:
		access, own := f.fields[dexfmt.FieldID(in.Ref)]
		return own && access&dexfmt.Static == 0 && int(in.Regs[1]) == f.receiver()
	case in.Op >= dexfmt.Sget && in.Op <= dexfmt.SputShort:
		// The call of a static method has initialised its class. An instance can outlive a failed initialiser.
		return f.fields[dexfmt.FieldID(in.Ref)]&f.g.Method.Access&dexfmt.Static != 0
	case in.Op == dexfmt.DivIntLit8, in.Op == dexfmt.RemIntLit8, in.Op == dexfmt.DivIntLit16, in.Op == dexfmt.RemIntLit16:
		return in.Lit != 0
	case in.Op == dexfmt.ConstClass:
		return emit.LocksClass(f.g, at+1)
	case in.Op == dexfmt.MonitorEnter:
		return emit.LocksClass(f.g, at)
	}
	return false
}

// hasLoadedType reports whether a field's type is sure to exist. Storing an object loads it, to check the object.
func (f *exitFinder) hasLoadedType(field dexfmt.FieldID) bool {
	pool := f.class.Pool
	typ := pool.Field(field).Type
	element := strings.TrimLeft(pool.Type(typ), "[")
	return typ == f.class.Type || len(element) == 1 || element == "Ljava/lang/Object;" || element == "Ljava/lang/String;"
}

func (f *exitFinder) receiver() int {
	if f.this != unknownThis {
		return f.this
	}
	f.this = noThis
	if f.g.Method.Access&dexfmt.Static != 0 {
		return noThis
	}
	c := f.g.Code
	this := c.Registers - c.Ins
	for i := range c.Insns {
		in := &c.Insns[i]
		width, writes := in.Result()
		if first := int(in.Regs[0]); writes && (first == this || first+1 == this && width == dexfmt.Wide) {
			return noThis
		}
	}
	f.this = this
	return this
}
