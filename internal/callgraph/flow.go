package callgraph

import (
	"cmp"
	"math/bits"
	"slices"
)

// maxObjects is the number of objects that a variable tells apart. Further ones count as passing through the platform,
// so that one open object stands for them all.
const maxObjects = 64

// A node is a variable: a parameter, a result, a field, an array's elements, or a value within a method. A nil node is
// always null or primitive.
type node struct {
	objects set
	// fresh holds the objects that have not been passed on yet.
	fresh set
	// bound is the declared type, or nil if any object may enter.
	bound    *Class
	into     []*node
	watchers []func(*object)
	// A constant node never changes. What flows into it goes to the platform.
	constant bool
	// A pool is not a variable, and has no limit.
	isPool bool
	size   int32
}

func (b *builder) newNode(bound *Class) *node {
	if bound == b.object {
		bound = nil
	}
	return &node{bound: bound}
}

// flow makes every object of one node, now and later, an object of another.
func (b *builder) flow(from, to *node) {
	if from == nil || to == nil || from == to {
		return
	}
	if to.constant {
		to = b.platform
	}
	if !from.constant {
		if n := len(from.into); n > 0 && from.into[n-1] == to {
			return
		}
		from.into = append(from.into, to)
	}
	b.pour(from.objects, to)
}

func (b *builder) put(o *object, to *node) { b.flow(o.alone, to) }

// pour adds those objects to a node that its type admits. A vague object of another type becomes one of that type.
func (b *builder) pour(objects set, to *node) {
	for _, w := range objects {
		if to.bound == nil {
			b.insert(w, to)
			continue
		}
		admitted := w.bits & to.bound.admits.bitsAt(w.at)
		b.insert(word{w.at, admitted}, to)
		if admitted == w.bits {
			continue
		}
		for n := range (set{{w.at, w.bits &^ admitted & b.vague.bitsAt(w.at)}}).all() {
			if o := b.objects[n]; mayOverlap(o.class, to.bound) {
				b.insert(wordOf(b.vagueObject(o.kind, to.bound).number), to)
			}
		}
		if to.bound.Def == nil && !to.bound.isFinal() {
			// A class that extends a missing one may be of any type outside the app.
			b.insert(word{w.at, w.bits & b.unbounded.bitsAt(w.at)}, to)
		}
	}
}

func (b *builder) insert(w word, to *node) {
	switch {
	case w.bits == 0:
	case to.size <= maxObjects || to.isPool:
		b.enlarge(w, to)
		if to.size > maxObjects && !to.isPool {
			b.enlarge(wordOf(b.vagueObject(open, cmp.Or(to.bound, b.object)).number), to)
		}
	default:
		b.enlarge(word{w.at, w.bits &^ b.vague.bitsAt(w.at)}, b.platform)
		if w.bits&b.wild.bitsAt(w.at) != 0 {
			b.enlarge(wordOf(b.vagueObject(wild, cmp.Or(to.bound, b.object)).number), to)
		}
	}
}

func (b *builder) enlarge(w word, to *node) {
	if w.bits = to.objects.add(w); w.bits == 0 {
		return
	}
	if to.size += int32(bits.OnesCount64(w.bits)); len(to.into)+len(to.watchers) == 0 {
		return
	}
	if len(to.fresh) == 0 {
		b.changed = append(b.changed, to)
	}
	to.fresh.add(w)
}

// watch calls see once for each object of a node, now and later.
func (b *builder) watch(n *node, see func(*object)) {
	if n == nil {
		return
	}
	seen := n.objects
	if !n.constant {
		seen = slices.Clone(seen)
		for i := 0; i < len(seen) && len(n.fresh) > 0; i++ {
			seen[i].bits &^= n.fresh.bitsAt(seen[i].at)
		}
		n.watchers = append(n.watchers, see)
	}
	for number := range seen.all() {
		see(b.objects[number])
	}
}

// propagate passes a node's fresh objects on.
func (b *builder) propagate(n *node) {
	fresh, watchers := n.fresh, n.watchers
	n.fresh = nil
	for _, to := range n.into {
		b.pour(fresh, to)
	}
	for _, see := range watchers {
		for number := range fresh.all() {
			see(b.objects[number])
		}
	}
}
