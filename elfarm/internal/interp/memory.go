package interp

import (
	"encoding/binary"

	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// load returns the size bytes at an address, widened.
func (r *run) load(s *state, address value, size uint8, signed bool) value {
	switch address.kind() {
	case kindUnknown:
		return unknown
	case kindSet:
		return r.each(address, func(a value) value { return r.load(s, a, size, signed) })
	}
	v := r.loadAtom(s, address&^marks, size, signed)
	if r.table.forced >= 0 && address.kind() == kindImage {
		return v // The address of a jump table may have been spilled, but nothing changes it.
	}
	if address&open != 0 {
		return r.join(v, unknown)
	}
	return v.with(address)
}

func (r *run) loadAtom(s *state, a value, size uint8, signed bool) value {
	switch k := a.kind(); {
	case k == kindImage:
		return r.loadImage(a, size, signed)
	case k == kindLocal && a&vague == 0:
		return r.loadLocal(s, a.offset(), size, signed)
	case size != r.word:
		return unknown
	case k == kindLocal:
		return r.loadLocalArray(s, a.offset())
	case k == kindHeap:
		v := r.loadShared(heapWord(a), nothing)
		if a&vague != 0 && r.context.jni {
			v = r.join(v, r.loadShared(a&^vague, nothing))
		}
		if v == nothing {
			return unknown
		}
		// A block may also be reached by ways that were not followed, which are likely to store other callbacks.
		if a&vague != 0 || v.kind() != kindSet && r.isCallable(v&^marks) {
			v = r.join(v, unknown)
		}
		return r.orElement(v, a.base()|vague)
	case a&vague != 0:
		return unknown
	case k == kindInput:
		return r.loadInput(a)
	case k == kindEnv:
		return atom(kindTable, a.index(), 0)
	case k == kindTable:
		return atom(kindFunction, a.index(), a.offset())
	}
	return unknown
}

func inStack(offset int64) bool { return -vectors < offset && offset < vectors/2 }

func (r *run) loadLocal(s *state, offset int64, size uint8, signed bool) value {
	if !inStack(offset) {
		return unknown
	}
	v, ok := s.get(int32(offset), size)
	if !ok && offset >= 0 && offset%int64(r.word) == 0 && r.context.enter == nil {
		// A bound number was put in a cell at the start, so this one has been overwritten.
		if v = r.input(r.numberInput(input{stackInput, int32(offset), 1})); r.kindsOf(v) == 1<<kindInteger {
			v = unknown
		}
	}
	if v.kind() == kindInput && size < r.word {
		if size == 4 {
			return v | soft
		}
		r.tested(v)
	}
	return r.extend(v, size, signed)
}

// loadLocalArray loads at an unknown index from an array on the stack, which is taken to end at the first gap.
func (r *run) loadLocalArray(s *state, offset int64) value {
	if !inStack(offset) {
		return unknown
	}
	v := unknown
	for at := int32(offset); at < 0; at += int32(r.word) {
		next, ok := s.get(at, r.word)
		if !ok || next.kind() != kindImage {
			break
		}
		v = r.join(v, next)
	}
	return v
}

// likelyElements stands in for the length of an array of pointers, which is not known.
const likelyElements = 16

// storeLocalArray adds a pointer to each element of an array of pointers on the stack.
func (r *run) storeLocalArray(s *state, at int32, v value) {
	const elements = plainPointers | 1<<kindLocal
	i := s.find(at)
	if i < len(s.cells) && s.cells[i].at < at+likelyElements*int32(r.word) {
		at = s.cells[i].at // The elements before it are not known.
	}
	for ; r.holds(v, elements) && i < len(s.cells) && s.cells[i].at == at && r.holds(s.cells[i].v, elements); i++ {
		s.cells[i].v, at = r.join(s.cells[i].v, v), at+int32(r.word)
	}
}

// orElement makes a pointer that was loaded from a known place open, if another was stored at an unknown index that
// may be the same place. The shared word for that is given.
func (r *run) orElement(v, indexed value) value {
	if v&open == 0 && r.holds(v, plainPointers|1<<kindPrivate) && r.holds(r.peekShared(indexed), plainPointers|1<<kindPrivate) {
		return v | open
	}
	return v
}

// loadInput gives a name to the word that an input points to, and adds what this function has stored there.
func (r *run) loadInput(a value) value {
	v := unknown
	if depth := r.inputs.items[a.index()].depth; depth < maxInputDepth && r.isField(a.offset()) {
		v = r.input(r.numberInput(input{int32(a.index()), int32(a.offset()), depth + 1}))
	}
	for _, e := range r.effects {
		if e.address == a {
			return r.join(v, e.v)
		}
	}
	return v
}

// isField reports whether a pointer can lie at an offset of an object. Other offsets come from tagged values and tables.
func (p *Program) isField(offset int64) bool {
	const largest = 16 << 10
	return -largest < offset && offset < largest && offset%int64(p.word) == 0
}

// input returns the value that the running context binds an input to, or else the input itself.
func (r *run) input(index int) value {
	if v, ok := r.context.bound(index); ok {
		return v
	}
	return atom(kindInput, index, 0)
}

func (r *run) loadImage(a value, size uint8, signed bool) value {
	switch access := r.accessOf(a); {
	case access == image.Unmapped:
		return unknown
	case access != image.Writable && a&vague != 0:
		return r.loadEntry(a, size, signed)
	case access != image.Writable:
		return r.constant(a, size, signed)
	case size != r.word && (a&vague != 0 || !r.context.jni || r.isWritten(a)):
		return unknown
	case size != r.word:
		return r.constant(a, size, signed).with(soft)
	case a&vague != 0:
		return r.join(r.loadShared(a&^vague, r.pointersFrom(a&^vague, r.table.index)), unknown)
	}
	initial := r.constant(a, size, signed)
	v := r.loadShared(a, initial)
	switch {
	case v.kind() == kindInteger && !r.context.jni:
		return unknown
	case v == null|soft && r.unrolled > 0 && r.endsTable(a):
		return null
	}
	return r.orElement(v, a|vague)
}

// endsTable reports whether a null word of initialised data comes soon after a pointer, as the last row of a table does.
func (p *Program) endsTable(a value) bool {
	const longestRow = 8
	l, address := p.place(a)
	for i := range uint64(longestRow) {
		if _, ok := l.Image.Pointer(address - (i+1)*uint64(p.word)); ok {
			return l.Image.Bytes(address) != nil
		}
	}
	return false
}

// constant returns what a library holds at an address when it has just been loaded.
func (p *Program) constant(a value, size uint8, signed bool) value {
	if a.kind() != kindImage {
		return unknown
	}
	l, address := p.place(a)
	if v, ok := p.pointerAt(l, address); ok {
		return p.extend(v, size, signed)
	}
	data := l.Image.Bytes(address)
	var word [8]byte
	switch {
	case data == nil && l.Image.Access(address) == image.Writable:
		return null
	case int(size) > min(len(data), len(word)):
		return unknown
	}
	copy(word[:], data[:size])
	return p.extend(integer(int64(binary.LittleEndian.Uint64(word[:]))), size, signed)
}

// store writes size bytes at an address.
func (r *run) store(s *state, address value, size uint8, v value) {
	if size < r.word && v.kind() != kindInput {
		v = r.extend(v, size, false)
	}
	r.escape(s, v)
	if address.is(kindLocal) && address&open == 0 && inStack(address.offset()) {
		s.put(int32(address.offset()), size, v)
		for _, start := range r.published {
			r.publishWord(start, address.offset()-start.offset(), v)
		}
		return
	}
	if size != r.word {
		v = unknown
	}
	if s.escaped != notEscaped && (address.kind() <= kindInteger || address&open != 0 || r.holds(address, 1<<kindInput) && s.escaped >= 0) {
		s.soften(s.escaped)
	}
	if address.kind() == kindSet && address&open != 0 && r.holds(address, 1<<kindHeap) && !r.context.jni {
		v = unknown
	}
	var one [1]value
	for _, a := range r.atomsOf(address, &one) {
		r.mayStore(s, a, size, v)
	}
}

// mayStore adds v to what a place may hold.
func (r *run) mayStore(s *state, a value, size uint8, v value) {
	switch k := a.kind(); {
	case k == kindLocal && !inStack(a.offset()):
	case k == kindLocal && a&vague != 0:
		s.soften(wholeStack) // The index may be negative.
		r.storeLocalArray(s, int32(a.offset()), v)
	case k == kindLocal:
		old, _ := s.get(int32(a.offset()), size)
		s.put(int32(a.offset()), size, r.join(old, v))
	case size != r.word:
	case k == kindInput:
		if a&vague == 0 && (r.context.jni || r.isNear(a)) {
			if v = r.worthKeeping(v); r.holds(v, lasting|1<<kindInput) {
				r.postpone(a, v)
			}
		}
	case k == kindObject && a.offset() != 0, a == threadValues: // A callee's store in one of the words that have no address.
		r.storeShared(a, v)
	case k == kindHeap, r.accessOf(a) == image.Writable:
		if v.is(kindLocal) && r.context.jni {
			v = r.publishStack(s, v)
		}
		if k == kindHeap {
			r.storeShared(heapWord(a), v)
		} else {
			r.storeShared(a&^vague, v)
			for i := int64(1); i < likelyElements && a&vague != 0 && r.holds(v, plainPointers); i++ {
				r.share(r.plus(a, i*int64(r.word)), private)
			}
		}
	}
}

// heapWord returns the shared word for a pointer into a block. One word stands for all at unknown offsets.
func heapWord(a value) value {
	if a&vague != 0 || a.offset() < 0 {
		return a.base() | vague
	}
	return a
}

func (r *run) storeShared(address, v value) {
	if v = r.worthKeeping(v); r.holds(v, 1<<kindInput) {
		r.postpone(address, v)
	} else {
		r.share(address, v)
	}
}

// isNear reports whether an input is an argument, or is loaded straight through one.
func (p *Program) isNear(a value) bool { return p.inputs.items[a.index()].depth <= 1 }

// worthKeeping returns v as others may read it. An input that has been through sums or joins is most likely a number.
func (r *run) worthKeeping(v value) value {
	if v.kind() == kindInput && (v&(open|vague) != 0 && !r.context.jni || r.inputs.items[v.index()].depth > 2) {
		return unknown
	}
	if v.kind() == kindSet && v&open != 0 && r.context.jni && r.mayBeFunction(v) {
		return r.each(v, func(a value) value {
			if !r.isCallable(a) {
				return unknown
			}
			return a
		})
	}
	// Pointers into the middle of blocks, as an allocator of the program's own hands out, would link every block to all.
	if v.kind() == kindSet && v&open != 0 && !r.isJNI(v) || v.kind() == kindHeap && v&vague != 0 {
		return unknown
	}
	if r.holds(v, jniKinds) && !r.isJNI(v) {
		return unknown
	}
	return r.outward(v)
}

// outward returns what a value means outside the running function.
func (r *run) outward(v value) value {
	const own kinds = 1<<kindLocal | 1<<kindCaller
	switch {
	case v == nothing:
		return null | soft
	case !r.holds(v, own):
		return v
	}
	return r.join(r.only(v, ^own), unknown)
}

// escape notes that other code may now have a pointer into the stack.
func (r *run) escape(s *state, v value) {
	if !r.holds(v, 1<<kindLocal) {
		return
	}
	var one [1]value
	for _, a := range r.atomsOf(v, &one) {
		if a.kind() == kindLocal && inStack(a.offset()) {
			s.escaped = min(s.escaped, int32(a.offset()))
		}
	}
}

// copyMemory follows the pointers in a block of memory that is copied.
func (r *run) copyMemory(s *state, to, from, length value) {
	const maxWords, maxInputWords = 512, 16
	if to == unknown || length.is(kindInteger) && length.offset() <= 0 {
		return
	}
	if !length.is(kindInteger) {
		if v := r.load(s, from, r.word, false); r.holds(v, plainPointers) {
			r.store(s, r.compute(ir.Add, to, unknown, r.word), r.word, v)
		}
		return
	}
	words := min(length.offset()/int64(r.word), maxWords)
	if !r.holds(from, 1<<kindImage|1<<kindLocal) {
		words = min(words, maxInputWords)
	}
	r.steps -= int(words)
	for i := range words {
		offset := i * int64(r.word)
		r.store(s, r.plus(to, offset), r.word, r.load(s, r.plus(from, offset), r.word, false))
	}
}
