package cases

import (
	"math/big"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
)

// A place is where an app keeps numbers: a field, the elements of the array in a field, or those of any other array.
type place struct {
	// name is the field's, or "". Its class is left out, since code may name the field through any subclass.
	name, typ string
	// elements tells the arrays of one width from the others, and is 0 for a field itself.
	elements dexfmt.Op
}

// steering has the places whose values can decide whether the app fails, or whether a loop ends.
type steering struct {
	places map[place]bool
	// arrays has the widths of which any array steers.
	arrays [256]bool
}

func (s *steering) add(p place) {
	s.places[p], s.arrays[p.elements] = true, true
}

func (s *steering) has(p place) bool {
	switch {
	case p.elements == 0:
		return s.places[p]
	case p.name == "":
		return s.arrays[p.elements]
	}
	// An array may be passed on, and read where nothing tells its field. Coordinates and samples are the usual ones.
	return s.places[p] || p.typ != "[F" && p.typ != "[D" && s.places[place{elements: p.elements}]
}

func between(op, first, last dexfmt.Op) bool { return first <= op && op <= last }

func isLoad(op dexfmt.Op) bool {
	return between(op, dexfmt.Aget, dexfmt.AgetShort) || between(op, dexfmt.Iget, dexfmt.IgetShort) || between(op, dexfmt.Sget, dexfmt.SgetShort)
}

func isStore(op dexfmt.Op) bool {
	return between(op, dexfmt.Aput, dexfmt.AputShort) || between(op, dexfmt.Iput, dexfmt.IputShort) || between(op, dexfmt.Sput, dexfmt.SputShort)
}

func storesObject(op dexfmt.Op) bool {
	return op == dexfmt.AputObject || op == dexfmt.IputObject || op == dexfmt.SputObject
}

// placeOf returns what a load or a store refers to.
func placeOf(code *dexfmt.Code, at dexfmt.Label) (p place) {
	in := &code.Insns[at]
	if between(in.Op, dexfmt.Aget, dexfmt.AputShort) {
		p.elements = dexfmt.Aget + (in.Op-dexfmt.Aget)%(dexfmt.Aput-dexfmt.Aget)
		// The array is taken to come from the last instruction above that set its register.
		const reach = 200
		array := in.Regs[1]
		for from := at - 1; from >= max(at-reach, 0); from-- {
			if _, writes := code.Insns[from].Result(); writes && code.Insns[from].Regs[0] == array {
				in = &code.Insns[from]
				break
			}
		}
	}
	if in.Op.Ref() == dexfmt.FieldRef {
		field := code.Pool.Field(dexfmt.FieldID(in.Ref))
		p.name, p.typ = code.Pool.String(field.Name), code.Pool.Type(field.Type)
	}
	return p
}

// A flow follows the values that steer backwards through one method. A set of registers is the bits of a number.
type flow struct {
	*steering
	g *cfg.Graph
	// guards says of each block whether its last instruction can end a loop or lead straight to a throw.
	guards  []bool
	entries []big.Int
}

// follow adds the places that steer a method.
func (s *steering) follow(g *cfg.Graph) *flow {
	f := &flow{s, g, make([]bool, len(g.Blocks)), make([]big.Int, len(g.Blocks))}
	_, loop := g.Loops()
	for b := range g.Blocks {
		f.guards[b] = slices.ContainsFunc(g.Blocks[b].Succs, func(e cfg.Edge) bool {
			return e.Kind != cfg.Catch && (g.Last(e.To).Op == dexfmt.Throw || loop != nil && loop[b] != cfg.None && loop[e.To] != loop[b])
		})
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(g.Order) {
			entry := f.through(b, func(dexfmt.Label, bool) {})
			if entry.Or(entry, &f.entries[b]).Cmp(&f.entries[b]) != 0 {
				f.entries[b].Set(entry)
				changed = true
			}
		}
	}
	return f
}

// through works through a block backwards, tells of each instruction whether its result steers, and returns the
// registers that steer on entry.
func (f *flow) through(b int32, visit func(at dexfmt.Label, steers bool)) *big.Int {
	block, code, regs := &f.g.Blocks[b], f.g.Code, new(big.Int)
	for _, e := range block.Succs {
		regs.Or(regs, &f.entries[e.To])
	}
	var operands []dexfmt.Operand
	for at := block.End - 1; at >= block.Start; at-- {
		in := &code.Insns[at]
		_, writes := in.Result()
		steers := writes && regs.Bit(int(in.Regs[0])) == 1
		if visit(at, steers); steers {
			regs.SetBit(regs, int(in.Regs[0]), 0)
		}
		operands = in.Operands(operands[:0])
		if steers && isLoad(in.Op) {
			f.add(placeOf(code, at))
		}
		for i, o := range operands {
			if o.Read && o.Width != dexfmt.Reference && (steers && f.passesOn(b, in) || f.depends(at, i, len(operands))) {
				regs.SetBit(regs, int(o.Reg), 1)
			}
		}
	}
	return regs
}

// passesOn reports whether an instruction's operands steer if its result does. Apps compare floats mostly to choose
// between harmless things.
func (f *flow) passesOn(b int32, in *dexfmt.Insn) bool {
	return f.guards[b] || !between(in.Op, dexfmt.CmplFloat, dexfmt.CmpgDouble)
}

// depends reports whether one of an instruction's operands steers, whatever becomes of the result.
func (f *flow) depends(at dexfmt.Label, operand, operands int) bool {
	code := f.g.Code
	in, pool := &code.Insns[at], code.Pool
	switch op := in.Op; {
	case op.IsBranch(), op.IsSwitch(), op == dexfmt.NewArray:
		return true
	case op.IsReturn():
		return isInteger(pool.Type(pool.Proto(pool.Method(f.g.Method.ID).Proto).Return))
	case op.Ref() == dexfmt.MethodRef:
		key := pool.Method(dexfmt.MethodID(in.Ref))
		params := pool.Proto(key.Proto).Params
		return !isOutput(pool.Type(key.Class), pool.String(key.Name)) && slices.ContainsFunc(params, func(t dexfmt.TypeID) bool { return isInteger(pool.Type(t)) })
	case isStore(op) && operand == 0:
		return f.has(placeOf(code, at))
	case between(op, dexfmt.Aget, dexfmt.AputShort):
		return operand == 2
	}
	// Of arithmetic only a division of integers can throw, and the forms with a literal come last.
	return between(in.Op, dexfmt.AddInt, dexfmt.RemDouble2Addr) && in.Op.CanThrow() && operand == operands-1
}

func isInteger(descriptor string) bool {
	return slices.Contains([]string{"Z", "B", "C", "S", "I", "J"}, descriptor)
}
