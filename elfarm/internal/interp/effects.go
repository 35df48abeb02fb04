package interp

import "github.com/dexwright/dexwright/elfarm/internal/image"

// postpone leaves a store to the callers.
func (r *run) postpone(address, v value) {
	// Every path comes this way if no other has returned, or waits to be run.
	sure := !r.unsure && r.result == nothing && r.queue.empty()
	for i := range r.effects {
		if e := &r.effects[i]; e.address == address {
			e.v, e.sure = r.join(e.v, v), e.sure || sure
			return
		}
	}
	const maxEffects, maxJNIEffects = 16, 96
	switch {
	case len(r.effects) < maxEffects || len(r.effects) < maxJNIEffects && r.isJNI(v):
		r.effects = append(r.effects, effect{address, v, sure})
	case address.kind() != kindInput:
		r.share(address, r.join(r.only(v, lasting), unknown))
	case r.isJNI(v):
		r.limit(tooManyStores)
	}
}

// overwrite notes that a callee may have stored something else in a word of the stack. A table of virtual functions stays.
func (r *run) overwrite(s *state, address value) {
	if !inStack(address.offset()) {
		return
	}
	if old, ok := s.get(int32(address.offset()), r.word); ok && (old.kind() != kindImage || r.isCode(old) || r.accessOf(old) == image.Writable) {
		s.put(int32(address.offset()), r.word, r.join(old, unknown))
	}
}

// applyEffect makes a callee's store, once its address and value are the caller's.
func (r *run) applyEffect(s *state, e effect) {
	r.context.jni = r.context.jni || r.isJNI(e.v)
	v := e.v
	if e.address.is(kindLocal) {
		v = v.with(soft)
		switch old := r.load(s, e.address, r.word, false); {
		case v.kind() <= kindInteger && r.holds(old, jniKinds):
			return
		case r.isCallable(old &^ marks), !e.sure && r.holds(old, lasting|1<<kindLocal) && r.isJNI(old) == r.isJNI(v):
			// What was there before may stay. If it is of another sort, it is left from an earlier use of the place.
			v = r.join(old&^open, v)
		}
	}
	r.unsure = !e.sure
	r.store(s, e.address, r.word, v)
	r.unsure = false
}
