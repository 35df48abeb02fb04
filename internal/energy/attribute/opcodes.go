package attribute

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// families are opcodes that do like work. An opcode belongs to the first with a prefix of its name, or else to the last.
var families = []struct {
	name string
	// work is a rough guess at its cost in additions, from the machine code that it takes. The data overrule it.
	work     float64
	prefixes []string
}{
	{"moves", 0.7, []string{"move", "nop"}},
	{"returns", 1.5, []string{"return"}},
	{"objects", 2, []string{"const-string", "const-class", "const-method", "check-cast", "instance-of", "monitor", "throw"}},
	{"constants", 0.7, []string{"const"}},
	{"allocation", 8, []string{"new", "fill"}},
	{"branches", 1, []string{"if", "goto", "packed", "sparse"}},
	{"comparisons", 1, []string{"cmp"}},
	{"arrays", 2, []string{"aget", "aput", "array"}},
	{"fields", 2, []string{"iget", "iput", "sget", "sput"}},
	{"calls", 5, []string{"invoke"}},
	{"conversions", 1, []string{"int-to", "long-to", "float-to", "double-to"}},
	{"division", 4, []string{"div", "rem"}},
	{"floating point", 1.5, []string{"add-f", "add-d", "sub-f", "sub-d", "mul-f", "mul-d", "neg-f", "neg-d"}},
	{"multiplication", 1.3, []string{"mul"}},
	{"integer arithmetic", 1, nil},
}

func familyOf(op dexfmt.Op) int {
	for i, f := range families {
		if hasPrefix(op.String(), f.prefixes) {
			return i
		}
	}
	return len(families) - 1
}

// maxOwnColumns bounds the opcodes that have a column to themselves. The rarer ones of a family share one.
const maxOwnColumns = 64

// An opcodeTable gives each opcode that ran a column. These are the first columns of every fit.
type opcodeTable struct {
	column  [256]int
	members [][]dexfmt.Op // by column
}

// newOpcodeTable also sets the paths' opcodes.
func newOpcodeTable(t *trace) *opcodeTable {
	var counts [256]uint64
	var ran []dexfmt.Op
	for o := range t.each(pathKind) {
		for i := range o.indexes {
			op := o.method.Instructions[i].Op
			if counts[op] == 0 {
				ran = append(ran, op)
			}
			counts[op] += o.runs
		}
	}
	slices.SortStableFunc(ran, func(a, b dexfmt.Op) int { return cmp.Compare(counts[b], counts[a]) })
	table, shared := &opcodeTable{}, map[int]int{}
	for rank, op := range ran {
		column, found := shared[familyOf(op)]
		if !found {
			column, table.members = len(table.members), append(table.members, nil)
		}
		if rank >= maxOwnColumns {
			shared[familyOf(op)] = column
		}
		table.column[op], table.members[column] = column, append(table.members[column], op)
	}
	for o := range t.each(pathKind) {
		for i := range o.indexes {
			column := table.column[o.method.Instructions[i].Op]
			at := slices.IndexFunc(o.opcodes, func(l loading) bool { return l.column == column })
			if at < 0 {
				at, o.opcodes = len(o.opcodes), append(o.opcodes, loading{column: column})
			}
			o.opcodes[at].amount++
		}
	}
	return table
}

// columns returns the opcodes' columns, given a guess at the cost of an addition.
func (t *opcodeTable) columns(guess float64) []column {
	columns := make([]column, len(t.members))
	for i, ops := range t.members {
		family := familyOf(ops[0])
		columns[i] = column{guess: guess * families[family].work, spread: vague, opcode: true, family: family}
	}
	return columns
}

// separable is how far an opcode's interval may reach, as a share of its cost, for it to be reported alone.
const separable = 0.5

// groups returns the cost of each opcode that the data determine, and of the rest of each family together.
func (t *opcodeTable) groups(counts *[256]float64, cost func(ops []dexfmt.Op) Estimate) []Group {
	var groups []Group
	add := func(name string, ops []dexfmt.Op) {
		g := Group{Name: name, Ops: ops}
		for _, op := range ops {
			g.Count += counts[op]
		}
		if len(ops) == 1 {
			g.Name = ops[0].String()
		}
		g.Cost = cost(ops).times(1 / g.Count)
		groups = append(groups, g)
	}
	unsure, split := make([][]dexfmt.Op, len(families)), make([]bool, len(families))
	for _, members := range t.members {
		ops := slices.DeleteFunc(slices.Clone(members), func(op dexfmt.Op) bool { return counts[op] == 0 })
		if family := familyOf(members[0]); len(members) == 1 && len(ops) == 1 && cost(ops).within(separable) {
			add("", ops)
			split[family] = true
		} else {
			unsure[family] = append(unsure[family], ops...)
		}
	}
	for family, ops := range unsure {
		if slices.Sort(ops); len(ops) > 0 && split[family] {
			add("other "+families[family].name, ops)
		} else if len(ops) > 0 {
			add(families[family].name, ops)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Count*b.Cost.Value, a.Count*a.Cost.Value) })
	return groups
}
