package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// A node stands for some objects: those at a path when the method is entered, or those that one place makes.
type node struct {
	id   int32
	kind nodeKind
	// param is 0 for this, and counts the declared parameters from 1.
	param uint8
	// depth counts the steps from a parameter or a static field.
	depth  uint8
	typ    *typ
	parent *node
	step   *field
	// root is the static field at which a path starts, or nil.
	root *field
	// star caches [analysis.star].
	star *node
	// mark is that of the last search that came by.
	mark int32
}

type nodeKind uint8

const (
	made     nodeKind = iota // by the app, of exactly its type
	given                    // made by the platform, of its type or one below
	mixed                    // any new object, in a method that is too tangled to tell them apart
	constant                 // immutable, and reached from a final static field, which stands for all that is read of it
	param                    // a parameter
	statics                  // the one object whose fields are the static fields
	stepped                  // a field or the content of its parent
	anything                 // its parent and all that it reaches
)

func (n *node) outside() bool { return n.kind >= param }

// A field is a step from an object. Besides the app's fields there are those of [analysis] that stand for the inside of
// arrays and platform objects, and static ones for native globals and resources.
type field struct {
	id   int32
	name string
	// owner is nil unless the app declares it.
	owner, typ              *typ
	static, final, volatile bool
	native, resource        bool
}

func (a *analysis) newField(f field) *field {
	a.fieldCount++
	f.id = a.fieldCount
	return &f
}

func (a *analysis) fieldOf(of *callgraph.Field) *field {
	f := a.fields[of]
	if f == nil {
		access := of.Def.Access
		f = a.newField(field{
			name: of.Name, owner: a.typeOf(of.Class.Name), typ: a.fieldType(of.Name),
			static: access&dexfmt.Static != 0, final: access&dexfmt.Final != 0, volatile: access&dexfmt.Volatile != 0,
		})
		a.fields[of] = f
	}
	return f
}

func (a *analysis) fieldType(name string) *typ {
	return a.typeOf(name[strings.LastIndexByte(name, ':')+1:])
}

// global returns the static field that stands for a native global or a resource.
func (a *analysis) global(name string, native bool) *field {
	f := a.globals[name]
	if f == nil {
		f = a.newField(field{name: name, typ: a.typeOf("I"), static: true, native: native, resource: !native})
		a.globals[name] = f
	}
	return f
}

func (a *analysis) newNode(n node) *node {
	a.nodeCount++
	n.id = a.nodeCount
	return &n
}

// A nodeKey identifies a node other than that of a place in the code.
type nodeKey uint64

func keyOf(kind nodeKind, x, y int32) nodeKey { return nodeKey(kind)<<60 | nodeKey(x)<<30 | nodeKey(y) }

func (a *analysis) intern(key nodeKey, n node) *node {
	found := a.nodes[key]
	if found == nil {
		n.kind = nodeKind(key >> 60)
		found = a.newNode(n)
		a.nodes[key] = found
	}
	return found
}

func (a *analysis) paramNode(index int, t *typ) *node {
	return a.intern(keyOf(param, int32(index), t.id), node{param: uint8(index), typ: t})
}

// anyNew returns the node for all new objects of a type, which is all that a summary tells apart.
func (a *analysis) anyNew(kind nodeKind, t *typ) *node {
	return a.intern(keyOf(kind, t.id, 0), node{typ: t})
}

// star returns the node for an outside object and all that it reaches.
func (a *analysis) star(n *node) *node {
	if n.kind == anything || n.typ.value || n.typ.elem != nil && n.typ.elem.value {
		return n
	}
	if n.star == nil {
		n.star = a.newNode(node{kind: anything, typ: a.object, parent: n, depth: n.depth, root: n.root})
	}
	return n.star
}

func (a *analysis) stepType(n *node, f *field) *typ {
	if f == a.content && n.typ.elem != nil {
		return n.typ.elem
	}
	return f.typ
}

// recurs reports whether a step from n repeats one on the way there, or leads to a type that is on the way twice.
func (a *analysis) recurs(n *node, f *field) bool {
	if f == a.content {
		return n.typ.elem == nil && n.step == f && n.parent.step == f
	}
	same := 0
	for ; n != nil; n = n.parent {
		if n.typ == f.typ && f.typ.app != nil {
			same++
		}
		if n.step == f || same == 2 {
			return true
		}
	}
	return false
}

// mayBe reports whether an object of a node can have a type.
func (a *analysis) mayBe(n *node, t *typ) bool {
	switch {
	case n.kind == made:
		return n.typ.is(t) || n.typ.missing
	case n.kind == given && t.app != nil:
		return n.typ.app != nil && a.overlap(n.typ, t)
	}
	return a.overlap(n.typ, t)
}

// has reports whether an object of a node can have a field.
func (a *analysis) has(n *node, f *field) bool {
	switch {
	case f.static || n.kind == statics:
		return f.static && n.kind == statics
	case f.owner != nil:
		return a.mayBe(n, f.owner)
	}
	return f == a.whatever || !n.typ.value && (n.typ.app == nil || a.extendsPlatform(n.typ))
}

// A search collects nodes, each once. Only one can be under way.
type search struct {
	list []*node
	mark int32
}

func (a *analysis) newSearch() search {
	a.marks++
	return search{mark: a.marks}
}

func (s *search) add(n *node) {
	if n.mark != s.mark {
		n.mark, s.list = s.mark, append(s.list, n)
	}
}

// A set holds nodes in the order of their ids. It is never changed in place.
type set []*node

func byID(m, n *node) int { return int(m.id - n.id) }

func (s set) with(n *node) set {
	at, found := slices.BinarySearchFunc(s, n, byID)
	if found {
		return s
	}
	return slices.Insert(slices.Clip(s), at, n)
}

func (s set) union(t set) set {
	if len(s) < len(t) {
		s, t = t, s
	}
	extra, i := 0, 0
	for _, n := range t {
		for i < len(s) && s[i].id < n.id {
			i++
		}
		if i == len(s) || s[i] != n {
			extra++
		}
	}
	if extra == 0 {
		return s
	}
	both := make(set, 0, len(s)+extra)
	for len(s) > 0 && len(t) > 0 {
		switch {
		case s[0] == t[0]:
			t = t[1:]
		case s[0].id < t[0].id:
			both, s = append(both, s[0]), s[1:]
		default:
			both, t = append(both, t[0]), t[1:]
		}
	}
	return append(append(both, s...), t...)
}

// setOf makes a set of a list, which it takes over.
func setOf(list []*node) set {
	slices.SortFunc(list, byID)
	return slices.Compact(list)
}

// only returns those of the nodes that can have a type.
func (a *analysis) only(s set, t *typ) set {
	cannot := func(n *node) bool { return !a.mayBe(n, t) }
	if t == a.object || !slices.ContainsFunc(s, cannot) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), cannot)
}
