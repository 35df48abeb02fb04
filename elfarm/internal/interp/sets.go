package interp

import "slices"

// A set is two or more atoms without marks, in order.
type set struct {
	atoms []value
	kinds kinds
}

// sets gives equal sets the same index, so that values compare with ==.
type sets struct {
	all        []set
	index      hashIndex
	spareAtoms []value
	// twoInputs lets a set hold two inputs, which is what it takes to look into a tree or a list. It is for small functions.
	twoInputs bool
	// recent remembers unions by a hash of their operands.
	recent [1 << 12]struct {
		a, b, union value
		twoInputs   bool
	}
}

// room is how many atoms of a kind a set can hold. A set that drops some is open.
func (t *sets) room(k kind) int {
	switch k {
	case kindInput:
		if t.twoInputs {
			return 2
		}
		return 1
	case kindLocal:
		return 2
	case kindHeap:
		return 3
	case kindInteger:
		return 12
	}
	return 24
}

// atomsOf returns v's atoms without marks. One is space for a single atom.
func (t *sets) atomsOf(v value, one *[1]value) []value {
	switch v.kind() {
	case kindUnknown, kindNothing:
		return nil
	case kindSet:
		return t.all[v.index()].atoms
	}
	one[0] = v &^ marks
	return one[:]
}

func (t *sets) kindsOf(v value) kinds {
	if v.kind() == kindSet {
		return t.all[v.index()].kinds
	}
	return 1 << v.kind()
}

// holds reports whether v has an atom of one of the kinds.
func (t *sets) holds(v value, ks kinds) bool { return t.kindsOf(v)&ks != 0 }

// only returns v without the atoms that are not of the kinds.
func (t *sets) only(v value, ks kinds) value {
	switch have := t.kindsOf(v); {
	case have&^ks == 0:
		return v
	case have&ks == 0:
		return nothing
	}
	var buffer [32]value
	kept := slices.DeleteFunc(append(buffer[:0], t.all[v.index()].atoms...), func(a value) bool { return !ks.has(a.kind()) })
	return t.gather(kept).with(v)
}

// each joins what f gives for each atom of v, with v's marks.
func (t *sets) each(v value, f func(value) value) value {
	if v.kind() != kindSet {
		return f(v &^ marks).with(v)
	}
	var buffer [32]value
	var one [1]value
	atoms, rest := buffer[:0], nothing
	for _, a := range t.all[v.index()].atoms {
		if r := f(a); r.kind() <= kindInteger || t.kindsOf(r) == 1<<kindInteger {
			rest = t.join(rest, r)
		} else {
			atoms, v = append(atoms, t.atomsOf(r, &one)...), v|r&marks
		}
	}
	if len(atoms) > 0 {
		rest = t.join(rest, t.gather(atoms))
	}
	return rest.with(v)
}

// join returns a value that covers a and b. Integers give way to everything else.
func (t *sets) join(a, b value) value {
	if a == b {
		return a
	}
	if a > b {
		a, b = b, a
	}
	const numbers = 1 << kindInteger
	switch {
	case a == nothing:
		return b
	case a == unknown:
		if b == nothing || t.kindsOf(b) == numbers {
			return unknown
		}
		return b | open
	case a&^marks == b&^marks:
		return a | b
	case a.kind() == kindInput && b.kind() == kindInput:
		if a.base() == b.base() {
			return a.at(min(a.offset(), b.offset())).with(b) | vague
		}
		if t.twoInputs {
			break
		}
		if a.index() > b.index() { // The earlier is nearer to an argument.
			a, b = b, a
		}
		return a.with(b | open)
	}
	if t.kindsOf(b) == numbers {
		a, b = b, a
	}
	if t.kindsOf(a) == numbers && t.kindsOf(b) != numbers {
		if a&^soft != null && t.holds(b, 1<<kindInput) {
			return b | open
		}
		return b.with(a | soft)
	}
	m := a | b
	a, b = a&^marks, b&^marks
	slot := &t.recent[(a*0x9e3779b97f4a7c15+b)*0xbf58476d1ce4e5b9>>52]
	if slot.a != a || slot.b != b || slot.twoInputs != t.twoInputs {
		var buffer [64]value
		var one, other [1]value
		slot.twoInputs = t.twoInputs
		slot.a, slot.b, slot.union = a, b, t.gather(append(append(buffer[:0], t.atomsOf(a, &one)...), t.atomsOf(b, &other)...))
	}
	return slot.union.with(m)
}

// gather makes a value of atoms, which it reorders. Of too many it keeps the earliest, which for inputs are the arguments.
func (t *sets) gather(atoms []value) value {
	slices.SortFunc(atoms, func(a, b value) int {
		if a&^vague < b&^vague || a&^vague == b&^vague && a > b {
			return -1
		}
		return 1
	})
	var m value
	var ks kinds
	kept, count := atoms[:0], 0
	for _, a := range atoms {
		if n := len(kept); n > 0 {
			last := &kept[n-1]
			switch k := a.kind(); {
			case *last&^vague == a&^vague:
				continue
			case last.base() == a.base() && k == kindHeap:
				*last = last.blur()
				continue
			case last.base() == a.base() && k == kindInput:
				*last = last.at(min(last.offset(), a.offset())) | vague
				continue
			case last.kind() != k:
				count = 0
			case count == t.room(k) && k == kindInteger:
				return unknown
			case count == t.room(k):
				m = open
				continue
			}
		}
		kept, count, ks = append(kept, a), count+1, ks|1<<a.kind()
	}
	if len(kept) == 1 {
		return kept[0] | m
	}
	var hash uint64
	for _, a := range kept {
		hash = mix(hash, uint64(a))
	}
	index, found := t.index.find(hash, func(i int) bool { return slices.Equal(t.all[i].atoms, kept) })
	if !found {
		if len(t.spareAtoms) < len(kept) {
			t.spareAtoms = make([]value, 1024)
		}
		n := copy(t.spareAtoms, kept)
		t.all, t.spareAtoms = append(t.all, set{t.spareAtoms[:n:n], ks}), t.spareAtoms[n:]
	}
	return atom(kindSet, index, 0).with(m)
}

// widen is join for the way back into a loop, where a counter or a pointer that moves must settle at once.
func (t *sets) widen(old, next value) value {
	joined := t.join(old, next)
	if joined&^marks == old&^marks || old.kind() <= kindNothing {
		return joined
	}
	if t.kindsOf(joined) == 1<<kindInteger {
		return unknown
	}
	const stride = 256
	var buffer [64]value
	var one, other [1]value
	atoms := append(buffer[:0], t.atomsOf(old, &one)...)
	if t.kindsOf(old) == 1<<kindInteger {
		return joined
	}
	for _, a := range t.atomsOf(next, &other) {
		if a.kind() == kindInteger || slices.Contains(atoms, a) {
			continue
		}
		i := slices.IndexFunc(atoms, func(o value) bool {
			distance := a.offset() - o.offset()
			return o.base() == a.base() && pointers.has(a.kind()) && (a.kind() != kindImage || -stride <= distance && distance <= stride)
		})
		if i >= 0 {
			atoms[i] = atoms[i].blur()
		} else {
			atoms = append(atoms, a)
		}
	}
	return t.gather(atoms).with(joined)
}

// freeze is join for a block that has run too often: only JNI's values are still added.
func (t *sets) freeze(old, next value) value {
	joined := t.join(old, next)
	if joined&^marks == old&^marks {
		return joined
	}
	return t.join(t.join(old, t.only(next, jniKinds&^(1<<kindTable))), unknown)
}
