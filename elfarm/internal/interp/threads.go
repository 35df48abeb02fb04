package interp

// A thread-local variable is taken for a block, which is named after the words of the GOT that describe it.

// threadBlock returns a pointer to the variable that a descriptor stands for, if v points to one.
func (p *Program) threadBlock(v value) (value, bool) {
	if !v.is(kindImage) {
		return unknown, false
	}
	l, address := p.place(v)
	if pointer, _ := l.Image.Pointer(address); !pointer.Indirect {
		return unknown, false
	}
	return p.blockOf(site{library: l, start: v.offset()}), true
}

func (p *Program) isThreadBlock(v value) bool {
	if v.kind() != kindHeap {
		return false
	}
	s := &p.sites.items[v.index()]
	return s.library != nil && s.call == nil
}
