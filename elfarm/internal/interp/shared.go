package interp

import "github.com/dexwright/dexwright/elfarm/internal/code"

// A sharedWord is a word of a global or a heap block, or something that is kept like one, such as a thread-local value.
type sharedWord struct {
	v       value // the join of what has been stored, or nothing
	readers []*Context
}

// A site names the heap blocks that one call allocates.
type site struct {
	library *library
	call    *code.Block // the block that ends in the call
	inner   *code.Block // the same, or the block of a straight function that the call runs in place
	owner   *function
}

func (p *Program) sharedWord(address value) *sharedWord {
	w := p.shared[address]
	if w == nil {
		w = &sharedWord{v: nothing}
		p.shared[address], p.sharedInOrder = w, append(p.sharedInOrder, w)
	}
	return w
}

// loadShared returns what a word may hold, and has the running context run again if that changes.
func (r *run) loadShared(address, initial value) value {
	w := r.sharedWord(address)
	if n := len(w.readers); n == 0 || w.readers[n-1] != r.context {
		w.readers = append(w.readers, r.context)
	}
	v := r.join(initial, w.v).with(soft)
	r.context.jni = r.context.jni || r.holds(v, jniKinds)
	return v
}

// share adds to what a word may hold. Of numbers it keeps only that one was stored.
func (p *Program) share(address, v value) {
	if v&^soft == null || v == nothing {
		return
	}
	if !p.holds(v, lasting) {
		v = unknown
	} else {
		if p.holds(v, 1<<kindEnv) {
			p.shareEnv()
		}
		p.markUsed(address)
		p.markUsed(v)
	}
	w := p.sharedWord(address)
	old := w.v
	if w.v = p.widen(old, v&^soft); w.v == old {
		return
	}
	// A reader that got something unknown has reported what it could not follow. To most, an empty word was unknown.
	initial := nothing
	if address.kind() == kindImage {
		initial = p.constant(address, p.word, false)
	}
	before, after := p.join(initial, old), p.join(initial, w.v)
	wasSure := p.holds(before, lasting) && before&open == 0
	vital := wasSure || p.holds(after, jniKinds) || p.mayBeFunction(after)
	kept := w.readers[:0]
	for _, c := range w.readers {
		if vital || after != unknown && (c.isCheap() || p.sharesEnv) || c.jni && before.kind() == kindInteger {
			p.invalidate(c)
		} else {
			kept = append(kept, c)
		}
	}
	w.readers = kept
}

// shareEnv notes that code which was not given a JNIEnv may get one. From then on, any pointer may lead to it.
func (p *Program) shareEnv() {
	if p.sharesEnv {
		return
	}
	p.sharesEnv = true
	for _, w := range p.sharedInOrder {
		if p.holds(w.v, lasting) {
			for _, c := range w.readers {
				p.invalidate(c)
			}
		}
	}
}

func (p *Program) markUsed(v value) {
	var one [1]value
	for _, a := range p.atomsOf(v, &one) {
		if a.kind() == kindHeap {
			p.usedSites[a.index()] = true
		}
	}
}

// allocate returns a pointer to a block that is named after the current call.
func (r *run) allocate() value {
	return atom(kindHeap, r.sites.number(site{r.library, r.block, r.caller, r.context.function}), 0)
}

// rename names after the current call the blocks that a function allocates only to return them, as operator new does.
func (r *run) rename(v value, callee *function) value {
	if !r.holds(v, 1<<kindHeap) {
		return v
	}
	return r.each(v, func(a value) value {
		if a.kind() != kindHeap || r.sites.items[a.index()].owner != callee || r.usedSites[a.index()] {
			return a
		}
		return r.allocate().at(a.offset()) | a&vague
	})
}
