package interp

import (
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/code"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A jump table is read by running its block again for each index, so no pattern of instructions need be known.

// A tableProbe watches the current block for a load from constant memory at an unknown index.
type tableProbe struct {
	from *state // at the start of the block
	read bool
	// Of the last such load: where the table starts, and how it is indexed.
	start value
	used  tableIndex
	// index is that of the load that is being made, if the run is watching the registers for one.
	index    tableIndex
	watching bool
	// forced is the index that such a load uses, or -1. While it is not, the block's exit only sets target.
	forced int64
	target value
}

type jumpTable struct {
	targets []*code.Block
	// whole reports whether the table's length is known.
	whole bool
	// hub, if set, is a block that has the same targets, and is gone to in their place.
	hub *code.Block
}

type tableKey struct {
	first *code.Block
	count int
}

// addTable gives a block its table. An interpreter with computed gotos has a copy of one jump in each of that jump's
// cases, so the copies share a hub, lest the work be quadratic.
func (l *library) addTable(b *code.Block, table jumpTable) jumpTable {
	const leastForHub = 16
	if key := (tableKey{table.targets[0], len(table.targets)}); key.count >= leastForHub {
		if hub := l.hubs[key]; hub == nil {
			l.hubs[key] = l.code.NewHub(b)
			l.tables[l.hubs[key]] = jumpTable{targets: table.targets, whole: true}
		} else if slices.Equal(l.tables[hub].targets, table.targets) {
			table.hub = hub
		}
	}
	l.tables[b] = table
	return table
}

// followTable takes s to each case of the jump table that ends the current block, and reports whether there is one.
func (r *run) followTable(s *state) bool {
	table, ok := r.library.tables[r.block]
	if !ok {
		if table = r.readTable(int64(s.cases)); len(table.targets) == 0 {
			return false
		}
		table = r.library.addTable(r.block, table)
	}
	if !table.whole {
		r.note(r.here(Unresolved))
	}
	if s.cases = 0; table.hub != nil {
		r.flow(s, table.hub)
		return true
	}
	for _, to := range table.targets {
		r.jump(s, to)
	}
	return true
}

func (r *run) readTable(cases int64) (table jumpTable) {
	const maxCases = 4096
	probe, b, l := r.table, r.block, r.library
	s := r.newState()
	defer func() { r.table, r.at, r.states = probe, position{l, b}, append(r.states, s) }()
	if probe.read {
		cases = probe.used.count
	}
	low, high := l.Image.Extent(b.Last)
	// A table that follows its jump ends where the first case begins.
	inline := probe.read && uint64(probe.start.offset()) >= b.Last && uint64(probe.start.offset()) < high
	end := high
	// Nothing marks the end of a table of offsets whose index is not checked, and the next table's entries point anywhere.
	// A true case seldom starts in the middle of straight code.
	unmarked := probe.read && cases == 0 && !inline && probe.used.stride < int64(r.word) && b.Address&1 == 0
	const maxDoubtful = 3
	doubtful, sure := 0, 0
	for i := int64(0); i < maxCases && !r.exhausted(); i++ {
		if i == cases && cases > 0 || inline && uint64(probe.start.offset()+(i+1)*probe.used.stride) > end {
			table.whole = true
			break
		}
		r.steps -= (len(probe.from.cells) + len(table.targets)) / itemsPerStep
		s.copyFrom(probe.from)
		r.table = tableProbe{from: probe.from, forced: i, target: nothing}
		r.execute(s, 0)
		target := r.table.target
		if !probe.read && target.kind() == kindImage { // A list of branches, as after add pc, pc, r0, lsl #2.
			if target = target.at(target.offset()+4*i) &^ vague; cases == 0 {
				break
			}
		}
		address := uint64(target.offset())
		if !target.is(kindImage) || !r.isOwnCode(target) {
			break
		}
		if inline && address&^1 >= uint64(probe.start.offset()) && address&^1 < uint64(probe.start.offset()+(i+1)*probe.used.stride) {
			table.whole = true // The entry is padding.
			break
		}
		// A case may be a tail call, once the frame is gone.
		if (address < low || address >= high) && (!l.code.At(address).Entry || s.regs[ir.SP] != stackTop) {
			break
		}
		if address > b.Last {
			end = min(end, address&^1)
		}
		to := l.code.At(address)
		if slices.Contains(table.targets, to) {
			continue
		}
		table.targets = append(table.targets, to)
		if !unmarked || l.code.FollowsTransfer(address) {
			doubtful, sure = max(doubtful-1, 0), len(table.targets)
		} else if doubtful++; doubtful == maxDoubtful {
			table.targets = table.targets[:sure]
			break
		}
	}
	return table
}

// loadEntry loads from constant memory at an unknown index.
func (r *run) loadEntry(address value, size uint8, signed bool) value {
	t, start := &r.table, address&^vague
	t.read, t.start, t.used = true, start, t.index
	if t.used.stride < int64(size) {
		t.used.stride = int64(size)
	}
	switch {
	case t.forced >= 0:
		return r.constant(r.plus(start, t.forced*t.used.stride), size, signed)
	case size != r.word:
		return unknown
	}
	return r.pointersFrom(start, t.index)
}

// pointersFrom returns the pointers in a column of a table.
func (r *run) pointersFrom(start value, index tableIndex) value {
	l, address := r.place(start)
	first, ok := r.pointerAt(l, address)
	if !ok || !r.context.jni && !r.isCallable(first) {
		return unknown
	}
	// Where the length of a row is not known, the other columns are told apart only as code from data.
	exact := index.stride > 0 && index.stride%int64(r.word) == 0
	if !exact {
		index = tableIndex{stride: int64(r.word)}
	}
	var buffer [32]value
	atoms := buffer[:0]
	for i := int64(0); len(atoms) < len(buffer) && (index.count == 0 || i < index.count); i++ {
		v, ok := r.pointerAt(l, address+uint64(i*index.stride))
		fits := r.isCallable(v) == r.isCallable(first)
		if !ok || v == unknown || exact && !fits || r.isLabel(v, first) || i > 4*int64(len(buffer)) {
			break
		}
		if fits {
			atoms = append(atoms, v)
		}
	}
	switch {
	case len(atoms) == 0:
		return unknown
	case int64(len(atoms)) != index.count:
		return r.gather(atoms) | open
	}
	return r.gather(atoms)
}

// isLabel reports whether a pointer that comes after a table of functions is into the middle of one, as a computed
// goto's are. ARM's unwind tables do not list every function, but there a label lacks the Thumb bit.
func (p *Program) isLabel(v, first value) bool {
	if !p.isCode(v) || !p.isCode(first) {
		return false
	}
	listed := func(a value) bool {
		l, address := p.place(a)
		start, _ := l.Image.Extent(address)
		return start == address&^1
	}
	if p.word == 4 {
		return first.offset()&1 > v.offset()&1 && !listed(v)
	}
	return !listed(v) && listed(first)
}

func (p *Program) isCallable(a value) bool {
	return a.kind() == kindImported || p.isCode(a)
}

func (p *Program) isCode(a value) bool {
	return a.kind() == kindImage && p.libraries[a.index()].code.Holds(uint64(a.offset()))
}
