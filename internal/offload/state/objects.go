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
type slot uint64

func slotOf(n *node, f *field) slot {
	if n == nil {
		return slot(f.id)
	}
	return slot(n.id)<<32 | slot(f.id)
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

// A grain says how finely a method's objects are told apart. It grows when the finer one takes too much work or room.
type grain uint8

// Each grain but the last has a bound on the length of paths. The last also has one node for all new objects, and one
// field for all links.
const (
	fine   grain = 0
	coarse grain = 3
)

var depths = [...]uint8{5, 2, 0, 0}

// objects is what one method, with its callees, does to objects.
type objects struct {
	*analysis
	grain grain
	// work counts the nodes that have been handled.
	work  int
	slots map[slot]set
	// filled lists the fields that each new object, or nil, has a slot for.
	filled map[*node][]*field
	// version counts the changes of slots.
	version int
	// linked reports whether a new object views, wraps or uses another.
	linked bool
	// vague reports whether there is a link through whatever field.
	vague bool
	// repeats reports whether the code loops or recurses, so that a path round a recursive type may have no end.
	repeats bool
	effects ordered[effect]
	// stores holds the edges from outside objects.
	stores ordered[edge]
}

func (h *objects) reset(g grain) {
	h.grain, h.version, h.linked, h.vague, h.work = g, 1, false, false, 0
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
				s = s.union(h.slots[slotOf(n, link)])
			}
			if h.vague && n.typ.elem == nil && (n.typ.app == nil || h.extendsPlatform(n.typ)) {
				s = s.union(h.slots[slotOf(n, h.whatever)])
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
	switch h.work++; {
	case !n.outside() || !h.has(n, f):
	case n.kind != anything:
		h.effects.add(effect{n, f, write})
	case !write:
		h.effects.add(effect{n, h.content, false})
	case h.immutable(n.parent.typ):
	case h.grain == coarse:
		h.effects.add(effect{n, h.whatever, true})
	default:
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
		case n.kind == constant || n.kind == statics && f.final && h.immutable(t):
			if n.kind == statics {
				h.touchOne(h.star(h.child(n, f)), h.content, false)
			}
			found = found.with(h.blur(h.anyNew(constant, t)))
		case n.outside():
			found = found.with(h.blur(h.child(n, f))).union(h.only(h.held(nil, f), t))
		default:
			found = found.union(h.only(h.held(n, f), t))
		}
	}
	h.work += len(found)
	return found
}

func (h *objects) held(n *node, f *field) set {
	nodes := h.slots[slotOf(n, f)]
	if !h.vague || f.static {
		return nodes
	}
	// Such links lead through the mixed node, so that there is not one for each pair of objects.
	if vague := h.slots[slotOf(n, h.whatever)]; len(vague) > 0 {
		return nodes.union(vague).union(h.slots[slotOf(h.mixed, h.whatever)])
	}
	return nodes
}

// blur returns what stands for a node at the current grain.
func (h *objects) blur(n *node) *node {
	switch {
	case h.grain != coarse || n.typ.value || n == h.anyConstant:
		return n
	case n.kind == constant:
		return h.anyNew(constant, h.object)
	case n.outside():
		return h.star(n)
	}
	return h.mixed
}

// store writes a field.
func (h *objects) store(s set, f *field, values set) {
	h.touch(s, f, true)
	h.link(s, f, values)
}

// link lets a field hold values, without noting a write.
func (h *objects) link(s set, f *field, values set) {
	if len(values) > 0 {
		h.linkOwn(h.holders(s, f), f, values)
	}
}

// linkOwn is like link, but leaves out what the objects view or wrap.
func (h *objects) linkOwn(holders set, f *field, values set) {
	if isValue := func(n *node) bool { return n.typ.value }; slices.ContainsFunc(values, isValue) {
		values = slices.DeleteFunc(slices.Clone(values), isValue)
	}
	if len(values) == 0 {
		return
	}
	if h.grain == coarse && !f.static {
		if holders = slices.DeleteFunc(slices.Clone(holders), func(n *node) bool { return !h.accepts(n, f) }); len(holders) > 0 {
			h.linkEach(set{h.mixed}, h.whatever, values)
			h.linkEach(holders, h.whatever, set{h.mixed})
		}
		return
	}
	h.linkEach(holders, f, values)
}

func (h *objects) accepts(n *node, f *field) bool {
	return !h.stepType(n, f).value && n.kind != constant && h.has(n, f) && (n.kind != anything || !h.immutable(n.parent.typ))
}

func (h *objects) linkEach(holders set, f *field, values set) {
	for _, n := range holders {
		if h.work += len(values); !h.accepts(n, f) {
			continue
		}
		fitting, holder := h.only(values, h.stepType(n, f)), n
		if n.outside() {
			holder = nil
			for _, v := range fitting {
				h.stores.add(edge{n, f, v})
			}
		}
		key := slotOf(holder, f)
		old := h.slots[key]
		if both := old.union(fitting); len(both) > len(old) {
			if len(old) == 0 {
				h.filled[holder] = append(h.filled[holder], f)
			}
			h.slots[key] = both
			h.version++
			h.vague = h.vague || f == h.whatever
			h.linked = h.linked || f.owner == nil && f != h.content
		}
	}
}

// reach returns the objects with all that they reach, where a star stands for what an outside one does.
func (h *objects) reach(s set) set {
	seen := h.newSearch()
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
				add(h.slots[slotOf(n, f)])
			}
		}
	}
	h.work += len(seen.list)
	return setOf(seen.list)
}

// readAll reads all that some objects reach.
func (h *objects) readAll(s set) { h.touch(h.reach(s), h.content, false) }

// kept returns the objects with those that they reach through new objects.
func (h *objects) kept(roots []*node) []*node {
	seen := h.newSearch()
	for _, n := range roots {
		seen.add(n)
	}
	for i := 0; i < len(seen.list); i++ {
		if n := seen.list[i]; !n.outside() {
			for _, f := range h.filled[n] {
				for _, to := range h.slots[slotOf(n, f)] {
					seen.add(to)
				}
			}
		}
	}
	return seen.list
}

// child returns the node for a field of an outside object. Past the limit, or round a recursive type, that is a star.
func (h *objects) child(n *node, f *field) *node {
	if n.kind == anything {
		return n
	}
	t := h.stepType(n, f)
	next := node{typ: t, parent: n, step: f, depth: n.depth + 1, root: n.root}
	if n.kind == statics {
		next.depth, next.root = 0, f
	} else if flat := t.elem != nil && t.elem.primitive(); n.depth >= depths[h.grain] && !flat || (h.repeats || f == h.content) && h.recurs(n, f) {
		return h.star(n)
	}
	return h.intern(keyOf(stepped, n.id, f.id), next)
}
