package resolve

import "math/rand/v2"

// A region is a range of memory that shows a library from an offset on.
type region struct {
	start, end, offset uint64
	// mapped is where the mapping started, before others covered parts of it.
	mapped  uint64
	library *library
}

// A space is a set of regions that do not overlap, and nil is the empty one. It is a treap that never changes, so
// that a fork costs nothing, and each of the JIT's many mappings a logarithm.
type space struct {
	region
	priority    uint32
	left, right *space
}

func (s *space) find(address uint64) *region {
	for s != nil {
		switch {
		case address < s.start:
			s = s.left
		case address >= s.end:
			s = s.right
		default:
			return &s.region
		}
	}
	return nil
}

// with returns the space after a region is mapped over it.
func (s *space) with(r region) *space {
	if r.end <= r.start {
		return s
	}
	return s.below(r.start).join(&space{region: r, priority: rand.Uint32()}).join(s.from(r.end))
}

// below returns what lies under an address.
func (s *space) below(address uint64) *space {
	if s == nil {
		return nil
	}
	if s.start >= address {
		return s.left.below(address)
	}
	cut := *s
	cut.end, cut.right = min(s.end, address), s.right.below(address)
	return &cut
}

// from returns what lies at an address and above.
func (s *space) from(address uint64) *space {
	if s == nil {
		return nil
	}
	if s.end <= address {
		return s.right.from(address)
	}
	cut := *s
	cut.left = s.left.from(address)
	if s.start < address {
		cut.start, cut.offset = address, s.offset+address-s.start
	}
	return &cut
}

// join returns the union with a space that lies wholly above.
func (s *space) join(above *space) *space {
	switch {
	case s == nil:
		return above
	case above == nil:
		return s
	case s.priority > above.priority:
		top := *s
		top.right = s.right.join(above)
		return &top
	}
	top := *above
	top.left = s.join(above.left)
	return &top
}
