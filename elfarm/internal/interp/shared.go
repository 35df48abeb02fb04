package interp

import (
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/code"
)

// A sharedWord is a word of a global or a heap block, or something that is kept like one, such as a thread-local value.
type sharedWord struct {
	v       value // the join of what has been stored, or nothing
	readers []*Context
	changes int
}

// A site names the heap blocks that one call allocates.
type site struct {
	library *library
	call    *code.Block // the block that ends in the call
	inner   *code.Block // the same, or the block of a straight function that the call runs in place
	owner   *function
	// A site without a call is the piece of its owner's stack at start, or else the thread-local variable whose
	// descriptor is there in its library, or else one of the system's blocks.
	start int64
}

// blockOf returns a pointer to the start of a site's block.
func (p *Program) blockOf(s site) value {
	hash := mix(0, uint64(s.start))
	if s.owner != nil {
		hash = mix(hash, s.owner.entry.Address)
	}
	if s.call != nil {
		hash = mix(hash, s.call.Address)
	}
	return atom(kindHeap, p.sites.number(s, hash), 0)
}

func (p *Program) sharedWord(address value) *sharedWord {
	index := p.addresses.number(address, mix(0, uint64(address)))
	if index == len(p.shared) {
		p.shared = append(p.shared, &sharedWord{v: nothing})
	}
	return p.shared[index]
}

// peekShared returns what has been stored in a word, and has the running context run again if that changes.
func (r *run) peekShared(address value) value {
	w := r.sharedWord(address)
	if n := len(w.readers); n == 0 || w.readers[n-1] != r.context {
		w.readers = append(w.readers, r.context)
	}
	return w.v
}

// loadShared returns what a word may hold.
func (r *run) loadShared(address, initial value) value {
	v := r.join(initial, r.peekShared(address)).with(soft)
	r.context.jni = r.context.jni || r.isJNI(v)
	return v
}

// share adds to what a word may hold. Of numbers it keeps only that one was stored.
func (p *Program) share(address, v value) {
	if v&^soft == null || v == nothing {
		return
	}
	if !p.holds(v, lasting) {
		v = unknown
	}
	w := p.sharedWord(address)
	if v != unknown {
		p.sharesEnv = p.sharesEnv || p.holds(v, 1<<kindEnv)
		p.noteHolder(address, v)
	}
	old, next := w.v, p.join(w.v, v&^soft)
	if next == old {
		return
	}
	// A word that keeps changing is given up, but for what leads to JNI and for a global's functions.
	const patience, globalPatience = 2, 32
	if w.changes++; w.changes > patience && (address.kind() != kindImage || w.changes > globalPatience || v&soft != 0 && v.kind() != kindSet) {
		next = p.join(p.join(old, p.preciousPart(v)), unknown)
	}
	if w.v = next; next == old {
		return
	}
	initial := nothing
	if address.is(kindImage) {
		initial = p.constant(address, p.word, false)
	}
	before, after := p.join(initial, old), p.join(initial, next)
	wasNumber := before.kind() == kindInteger
	if before == nothing || wasNumber {
		before = unknown
	}
	u := p.urgencyOf(before, after)
	if address.kind() == kindImage && before == unknown && p.mayBeFunction(after) {
		u = max(u, correcting)
	}
	p.steps -= len(w.readers) / itemsPerStep
	w.readers = slices.DeleteFunc(w.readers, func(c *Context) bool {
		// Only code that uses JNI took an empty global for null.
		return c.jni && wasNumber && p.invalidate(c, correcting) || p.invalidate(c, u)
	})
}

// A heapBlock is what is known of the blocks of a site.
type heapBlock struct {
	used bool // a pointer has been stored in it, or a pointer to it
	// precious reports whether it leads to one of JNI's values. Until then, holders lists the words that were given it.
	precious bool
	holders  []holder
}

type holder struct{ address, pointer value }

func (p *Program) heapBlock(a value) *heapBlock {
	for a.index() >= len(p.blocks) {
		p.blocks = append(p.blocks, heapBlock{})
	}
	return &p.blocks[a.index()]
}

// noteHolder notes that v is stored at an address.
func (p *Program) noteHolder(address, v value) {
	const maxHolders = 16
	var one [1]value
	for _, a := range p.atomsOf(v, &one) {
		if a.kind() != kindHeap {
			continue
		}
		b, h := p.heapBlock(a), holder{address, a}
		if b.used = true; !b.precious && len(b.holders) < maxHolders && !slices.Contains(b.holders, h) {
			b.holders = append(b.holders, h)
		}
	}
	if address.kind() != kindHeap {
		return
	}
	b := p.heapBlock(address)
	if b.used = true; b.precious || !p.isPrecious(v) {
		return
	}
	holders := b.holders
	b.precious, b.holders = true, nil
	for _, h := range holders {
		p.share(h.address, h.pointer)
		w := p.sharedWord(h.address)
		for _, c := range w.readers {
			p.invalidate(c, vital)
		}
		w.readers = w.readers[:0]
	}
}

// isPrecious reports whether v is, or points to a block that leads to, an environment, a class or an id.
func (p *Program) isPrecious(v value) bool {
	return p.holds(v, preciousKinds) || p.holds(v, 1<<kindHeap) && p.preciousPart(v) != nothing
}

const preciousKinds = jniKinds &^ (1 << kindObject)

// isJNI reports whether v can only be one of JNI's values, as far as it is known. A word that seems to hold one of those
// or a pointer of another sort is two things that were not told apart, and must not spread.
func (p *Program) isJNI(v value) bool {
	ks := p.kindsOf(v)
	return ks&jniKinds != 0 && ks&^(jniKinds|1<<kindInput) == 0
}

func (p *Program) preciousPart(v value) value {
	var one [1]value
	part := nothing
	for _, a := range p.atomsOf(v, &one) {
		if preciousKinds.has(a.kind()) || a.kind() == kindHeap && p.heapBlock(a).precious {
			part = p.join(part, a)
		}
	}
	return part
}

// allocate returns a pointer to a block that is named after the current call.
func (r *run) allocate() value {
	return r.blockOf(site{library: r.library, call: r.block, inner: r.caller, owner: r.context.function})
}

// publishStack returns a pointer to a copy of some of the stack, for a pointer into it that is stored in shared memory.
// A lambda that captures its JNIEnv by reference does that.
func (r *run) publishStack(s *state, local value) value {
	const maxPublished = 8
	local &^= marks
	if len(r.published) < maxPublished && !slices.Contains(r.published, local) {
		r.published = append(r.published, local)
	}
	for offset := int64(0); offset < publishedWords*int64(r.word); offset += int64(r.word) {
		r.publishWord(local, offset, r.load(s, r.plus(local, offset), r.word, false))
	}
	return r.copyOf(local) | open
}

const publishedWords = 8

func (r *run) copyOf(local value) value {
	return r.blockOf(site{owner: r.context.function, start: local.offset()})
}

// publishWord adds to a word of such a copy what leads to JNI.
func (r *run) publishWord(local value, offset int64, v value) {
	if 0 <= offset && offset < publishedWords*int64(r.word) && v&open == 0 && (r.isJNI(v) || r.kindsOf(v) == 1<<kindHeap && r.isPrecious(v)) {
		r.share(r.plus(r.copyOf(local), offset), v)
	}
}

// rename names after the current call the blocks that a function allocates only to return them, as operator new does.
func (r *run) rename(v value, callee *function) value {
	if !r.holds(v, 1<<kindHeap) {
		return v
	}
	return r.each(v, func(a value) value {
		if a.kind() != kindHeap || r.sites.items[a.index()].owner != callee || r.heapBlock(a).used {
			return a
		}
		return r.allocate().at(a.offset()) | a&vague
	})
}
