package cases

import (
	"math/big"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/platform"
)

// A place is where an app keeps numbers: a field, or the elements of all arrays of one type, since any may be an alias
// of another.
type place struct {
	// name is a field's, without its class, since code may name it through any subclass. It is "" for arrays.
	name, typ string
}

// elementTypes has the arrays that each of the opcodes from aget, or from aput, can reach.
var elementTypes = [...][]string{{"[I", "[F"}, {"[J", "[D"}, nil, {"[Z"}, {"[B"}, {"[C"}, {"[S"}}

// steering has the places whose values can decide which way the app goes, or whether it fails.
type steering struct{ places map[place]bool }

func (s *steering) add(places ...place) {
	for _, p := range places {
		s.places[p] = true
	}
}

func (s *steering) has(places []place) bool {
	return slices.ContainsFunc(places, func(p place) bool { return s.places[p] })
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

// placesOf returns what a load or a store may refer to.
func placesOf(code *dexfmt.Code, at dexfmt.Label) (places []place) {
	in, pool := &code.Insns[at], code.Pool
	if in.Op.Ref() == dexfmt.FieldRef {
		field := pool.Field(dexfmt.FieldID(in.Ref))
		return []place{{pool.String(field.Name), pool.Type(field.Type)}}
	}
	types := elementTypes[(in.Op-dexfmt.Aget)%(dexfmt.Aput-dexfmt.Aget)]
	// The array is taken to come from the last instruction above that set its register.
	const reach = 200
	for from := at - 1; from >= max(at-reach, 0); from-- {
		source := &code.Insns[from]
		if _, writes := source.Result(); !writes || source.Regs[0] != in.Regs[1] {
			continue
		}
		if source.Op.Ref() == dexfmt.FieldRef {
			if typ := pool.Type(pool.Field(dexfmt.FieldID(source.Ref)).Type); slices.Contains(types, typ) {
				types = []string{typ}
			}
		}
		break
	}
	for _, typ := range types {
		places = append(places, place{typ: typ})
	}
	return places
}

// A flow follows the values that steer backwards through one method. A set of registers is the bits of a number.
type flow struct {
	*steering
	g       *cfg.Graph
	entries []big.Int
}

// follow adds the places that steer a method.
func (s *steering) follow(g *cfg.Graph) *flow {
	f := &flow{s, g, make([]big.Int, len(g.Blocks))}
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
			f.add(placesOf(code, at)...)
		} else if in.Op.Ref() == dexfmt.MethodRef {
			f.lend(code.Pool, dexfmt.MethodID(in.Ref))
		}
		for i, o := range operands {
			if o.Read && o.Width != dexfmt.Reference && (steers || f.depends(at, i, len(operands))) {
				regs.SetBit(regs, int(o.Reg), 1)
			}
		}
	}
	return regs
}

// lend adds the arrays that a call gives to the platform, which may do anything with them.
func (f *flow) lend(pool *dexfmt.Pool, callee dexfmt.MethodID) {
	key := pool.Method(callee)
	for _, param := range pool.Proto(key.Proto).Params {
		if typ, class := pool.Type(param), pool.Type(key.Class); typ[0] == '[' && platform.Lookup(class) != nil && !isOutput(class, pool.String(key.Name)) {
			f.add(place{typ: typ})
		}
	}
}

// depends reports whether one of an instruction's operands steers, whatever becomes of the result.
func (f *flow) depends(at dexfmt.Label, operand, operands int) bool {
	code := f.g.Code
	in, pool := &code.Insns[at], code.Pool
	switch op := in.Op; {
	// What passes between methods is not followed, and so steers.
	case op.IsBranch(), op.IsSwitch(), op.IsReturn(), op == dexfmt.NewArray, op == dexfmt.FilledNewArray, op == dexfmt.FilledNewArrayRange:
		return true
	case op.Ref() == dexfmt.MethodRef:
		key := pool.Method(dexfmt.MethodID(in.Ref))
		return !isOutput(pool.Type(key.Class), pool.String(key.Name))
	case isStore(op) && operand == 0:
		return f.has(placesOf(code, at))
	case between(op, dexfmt.Aget, dexfmt.AputShort):
		return operand == 2
	}
	// Of arithmetic only a division of integers can throw, and the forms with a literal come last.
	return between(in.Op, dexfmt.AddInt, dexfmt.RemDouble2Addr) && in.Op.CanThrow() && operand == operands-1
}
