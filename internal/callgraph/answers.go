package callgraph

import (
	"encoding/binary"
	"slices"
)

// answers lets sites share their work and their lists of targets. Without that, an app in which thousands of sites each
// have thousands of targets would not fit in memory.
type answers struct {
	key      []byte
	known    map[question]Site
	views    map[view][]*Method
	lists    map[uint64][]*Method // by a hash
	marks    []bool               // by ID
	scratch  []*Method
	invokers []*Method
}

// A question is about the objects at a site.
type question struct {
	ref     *ref
	kind    SiteKind
	solved  bool
	objects string
}

// A view is an object as the receiver of a ref, or as an argument of a type.
type view struct {
	object *object
	ref    *ref
	typ    *Class
	solved bool
}

func newLister(b *builder) *lister {
	return &lister{builder: b, answers: answers{known: map[question]Site{}, views: map[view][]*Method{}, lists: map[uint64][]*Method{}}}
}

// intern returns the one sorted list of these methods. It overwrites its argument.
func (l *lister) intern(methods []*Method) []*Method {
	if len(methods) == 0 {
		return nil
	}
	l.marks = append(l.marks, make([]bool, len(l.Methods)-len(l.marks))...)
	distinct, hash := methods[:0], uint64(0)
	for _, m := range methods {
		if !l.marks[m.ID] {
			mixed := uint64(m.ID+1) * 0x9e3779b97f4a7c15
			l.marks[m.ID], distinct, hash = true, append(distinct, m), hash+mixed*(mixed>>32|1)
		}
	}
	list := distinct[0].alone()
	if len(distinct) > 1 {
		list = l.lists[hash]
		if len(list) != len(distinct) || slices.ContainsFunc(list, func(m *Method) bool { return !l.marks[m.ID] }) {
			list = sorted(slices.Clone(distinct))
			l.lists[hash] = list
		}
	}
	for _, m := range distinct {
		l.marks[m.ID] = false
	}
	return list
}

// alone returns a list of only this method.
func (m *Method) alone() []*Method {
	m.self[0] = m
	return m.self[:]
}

// remember answers a question about the objects in l.key once.
func (l *lister) remember(r *ref, kind SiteKind, answer func(*Site)) Site {
	site, ok := l.known[question{r, kind, l.solved, string(l.key)}]
	if !ok {
		site.Kind, site.Targets = kind, l.scratch[:0]
		answer(&site)
		l.scratch, site.Targets = site.Targets, l.intern(site.Targets)
		l.known[question{r, kind, l.solved, string(l.key)}] = site
	}
	return site
}

// narrow returns the objects as a variable of a type has them, without those that a vague one stands for. It adds them
// to l.key.
func (l *lister) narrow(objects set, typ *Class) set {
	narrowed := objects
	if len(objects) > 1 || len(objects) == 1 && objects[0].bits&l.vague.bitsAt(objects[0].at) != 0 {
		n := node{bound: typ, isPool: true}
		l.pour(objects, &n)
		narrowed = n.objects
	}
	if all := typ.open; all != nil && narrowed.has(all.number) {
		rest := all.alone.objects
		for number := range narrowed.all() {
			if o := l.objects[number]; o.kind == wild || !o.isVague() && (!o.held || o.class.Def == nil) {
				rest = slices.Clone(rest)
				rest.add(wordOf(number))
			}
		}
		narrowed = rest
	}
	for _, w := range narrowed {
		l.key = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(l.key, uint32(w.at)+1), w.bits)
	}
	l.key = append(l.key, 0, 0, 0, 0)
	return narrowed
}

// expand returns what add gives for all objects that a vague one can be, apart from the platform's own.
func (l *lister) expand(v view, byHierarchy bool, add func([]*Method, *object) []*Method) []*Method {
	targets, known := l.views[v]
	if known {
		return targets
	}
	kind, typ := v.object.kind, v.object.class
	if byHierarchy {
		for _, c := range typ.concrete {
			targets = add(targets, l.instance(c))
		}
		kind = wild
	}
	for number := range candidates(kind, typ).objects.all() {
		if o := l.objects[number]; o.about == nil && (!byHierarchy || o != o.class.instance) {
			targets = add(targets, o)
		}
	}
	l.views[v] = l.intern(targets)
	return l.views[v]
}
