package state

import "slices"

// An effect is a read or a write of a field of outside objects.
type effect struct {
	on    *node
	field *field
	write bool
}

// An edge says that a field may be set to an object.
type edge struct {
	from  *node
	field *field
	to    *node
}

// A slot is a field of a new object. With no node it is that field of every outside object, since any two paths may lead
// to the same one.
type slot struct {
	node  *node
	field *field
}

// An ordered set remembers the order of insertion, which keeps results the same from run to run.
type ordered[T comparable] struct {
	list []T
	has  map[T]struct{}
}

// small is the size up to which a search is faster than a map.
const small = 16

func (o *ordered[T]) add(x T) bool {
	if len(o.list) < small {
		if slices.Contains(o.list, x) {
			return false
		}
	} else {
		if o.has == nil {
			o.has = make(map[T]struct{}, 4*small)
			for _, old := range o.list {
				o.has[old] = struct{}{}
			}
		}
		if _, found := o.has[x]; found {
			return false
		}
		o.has[x] = struct{}{}
	}
	o.list = append(o.list, x)
	return true
}

func (o *ordered[T]) reset() { o.list, o.has = o.list[:0], nil }

// objects is what one method, with its callees, does to objects.
type objects struct {
	*analysis
	// limit bounds the length of paths.
	limit uint8
	slots map[slot]set
	// filled lists the fields that each new object, or nil, has a slot for.
	filled map[*node][]*field
	// version counts the changes of slots.
	version int
	// linked reports whether a new object views, wraps or uses another.
	linked  bool
	effects ordered[effect]
	// stores holds the edges from outside objects.
	stores ordered[edge]
}

func (h *objects) reset(limit uint8) {
	h.limit, h.version, h.linked = limit, 1, false
	if h.slots == nil || len(h.slots) > 64 {
		h.slots, h.filled = map[slot]set{}, map[*node][]*field{}
	} else if len(h.slots) > 0 {
		clear(h.slots)
		clear(h.filled)
	}
	h.effects.reset()
	h.stores.reset()
}

// behind returns the nodes with all that they lead to through some of the platform's links.
func (h *objects) behind(s set, links ...*field) set {
	for size := 0; size != len(s) && h.linked; {
		size = len(s)
		for _, n := range s {
			if n.outside() || n.typ.elem != nil && n.kind == made {
				continue
			}
			for _, link := range links {
				s = s.union(h.slots[slot{n, link}])
			}
		}
	}
	return s
}

// holders returns the objects whose field it is that an access through some nodes touches.
func (h *objects) holders(s set, f *field) set {
	switch f {
	case h.content:
		return h.behind(s, h.viewed, h.wrapped)
	case h.position:
		return h.behind(s, h.wrapped)
	}
	return s
}

// touch notes a read or write of a field. Only that of an outside object matters.
func (h *objects) touch(s set, f *field, write bool) {
	for _, n := range h.holders(s, f) {
		h.touchOne(n, f, write)
	}
}

func (h *objects) touchOne(n *node, f *field, write bool) {
	switch {
	case !n.outside() || !h.has(n, f):
	case n.kind != anything:
		h.effects.add(effect{n, f, write})
	case !write:
		h.effects.add(effect{n, h.content, false})
	case !h.immutable(n.parent.typ):
		h.effects.add(effect{n, f, true})
	}
}

// load reads a field, and returns what it may hold.
func (h *objects) load(s set, f *field) set {
	var found set
	for _, n := range h.holders(s, f) {
		if !h.has(n, f) {
			continue
		}
		h.touchOne(n, f, false)
		switch t := h.stepType(n, f); {
		case t.primitive():
		case t.value:
			found = found.with(h.anyNew(given, t))
		case n.outside():
			found = found.with(h.child(n, f, h.limit)).union(h.only(h.slots[slot{nil, f}], t))
		default:
			found = found.union(h.slots[slot{n, f}])
		}
	}
	return found
}

// store writes a field.
func (h *objects) store(s set, f *field, values set) {
	h.touch(s, f, true)
	h.link(s, f, values)
}

// link lets a field hold values, without noting a write.
func (h *objects) link(s set, f *field, values set) {
	if isValue := func(n *node) bool { return n.typ.value }; slices.ContainsFunc(values, isValue) {
		values = slices.DeleteFunc(slices.Clone(values), isValue)
	}
	if len(values) == 0 {
		return
	}
	for _, n := range h.holders(s, f) {
		t := h.stepType(n, f)
		if t.value || !h.has(n, f) || n.kind == anything && h.immutable(n.parent.typ) {
			continue
		}
		fitting, key := h.only(values, t), slot{n, f}
		if n.outside() {
			key.node = nil
			for _, v := range fitting {
				h.stores.add(edge{n, f, v})
			}
		}
		old := h.slots[key]
		if both := old.union(fitting); len(both) > len(old) {
			if len(old) == 0 {
				h.filled[key.node] = append(h.filled[key.node], f)
			}
			h.slots[key] = both
			h.version++
			h.linked = h.linked || f.owner == nil && f != h.content
		}
	}
}

// reach returns the objects with all that they reach, where a star stands for what an outside one does.
func (h *objects) reach(s set) set {
	var seen ordered[*node]
	add := func(s set) {
		for _, n := range s {
			if n.outside() {
				n = h.star(n)
			}
			seen.add(n)
		}
	}
	add(s)
	wentOutside := false
	for i := 0; i < len(seen.list); i++ {
		n := seen.list[i]
		if n.outside() {
			if wentOutside || n.kind != anything || h.immutable(n.parent.typ) {
				continue
			}
			n, wentOutside = nil, true
		}
		for _, f := range h.filled[n] {
			if !f.static {
				add(h.slots[slot{n, f}])
			}
		}
	}
	return setOf(seen.list)
}

// readAll reads all that some objects reach.
func (h *objects) readAll(s set) { h.touch(h.reach(s), h.content, false) }

// kept returns the objects with those that they reach through new objects.
func (h *objects) kept(roots []*node) []*node {
	var seen ordered[*node]
	for _, n := range roots {
		seen.add(n)
	}
	for i := 0; i < len(seen.list); i++ {
		if n := seen.list[i]; !n.outside() {
			for _, f := range h.filled[n] {
				for _, to := range h.slots[slot{n, f}] {
					seen.add(to)
				}
			}
		}
	}
	return seen.list
}
