package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// A hook is a method that the platform calls on objects of any class.
type hook struct {
	id int32
	// selector is "" for the hook that runs the functions that an object was made with.
	selector string
	// binary reports whether it takes another object, and identity whether the version in Object gives away an address.
	binary, identity bool
}

// A pending callback is on an outside object whose class a caller may know better.
type pending struct {
	on, arg *node
	// typ is what the object is known to be.
	typ  *typ
	hook *hook
	// site is set if the app's code makes the call, and then only its targets in the app are meant.
	site *callgraph.Site
}

func (a *analysis) makeHooks() {
	hashCode, key := &hook{1, "hashCode()I", false, true}, &hook{2, "hashCode()I", false, false}
	equals, toString := &hook{3, "equals(Ljava/lang/Object;)Z", true, false}, &hook{4, "toString()Ljava/lang/String;", false, true}
	compareTo := &hook{5, "compareTo(Ljava/lang/Object;)I", true, false}
	a.hooks = map[string]*hook{hashCode.selector: hashCode, equals.selector: equals, toString.selector: toString}
	a.hooksByWord = map[string][]*hook{
		"hashCode": {hashCode}, "equals": {equals}, "toString": {toString}, "compareTo": {compareTo},
		"key": {key, equals}, "kept": {{6, "", true, false}},
	}
}

func (s *solver) callBack(on, others set, h *hook, site *callgraph.Site) {
	s.callBackAs(on, others, h, site, s.object)
}

// callBackAs calls a hook on objects that are known to have a type.
func (s *solver) callBackAs(on, others set, h *hook, site *callgraph.Site, t *typ) {
	if h.selector == "" {
		s.callKept(on, others, h, t)
		return
	}
	for _, n := range on {
		key := pending{on: n, hook: h, site: site}
		if n.typ.value || s.stop != nil || slices.Contains(s.running, key) {
			continue
		}
		s.running = append(s.running, key)
		switch {
		case n.typ.app != nil:
			s.callBackApp(n, others, h, site)
		case n.outside() && n.typ.elem == nil && (n.typ.platform == nil || !n.typ.platform.Final):
			s.postpone(pending{on: n, typ: t, hook: h, site: site}, others)
		case site == nil:
			s.callBackContent(n, others, h)
		}
		s.running = s.running[:len(s.running)-1]
	}
}

// callBackContent is what a hook does on a platform object: the same on all that it holds.
func (s *solver) callBackContent(n *node, others set, h *hook) {
	if h.binary {
		others = others.union(s.load(s.containers(others), s.content))
	}
	s.callBack(s.load(set{n}, s.content), others, h, nil)
}

func (s *solver) callBackApp(n *node, others set, h *hook, site *callgraph.Site) {
	var targets ordered[*callgraph.Method]
	for _, class := range s.classesOf(n) {
		switch m, base := class.virtuals()[h.selector], platformBase(class); {
		case m != nil:
			if site == nil || slices.Contains(site.Targets, m) {
				targets.add(m)
			}
		case site != nil:
		case base == s.object || base == s.enum:
			if base == s.object || h.selector[0] == 'h' {
				s.callBackObject(n, class, h)
			}
		default:
			s.callAll([]handover{{on: n, typ: base}}, nil)
			s.callBackContent(n, others, h)
		}
	}
	for _, m := range targets.list {
		s.enter(m, []set{{n}, others})
	}
}

// callBackObject is what a hook does in java.lang.Object itself.
func (s *solver) callBackObject(n *node, class *typ, h *hook) {
	switch own := class.virtuals()["hashCode()I"]; {
	case !h.identity:
	case own != nil && h.selector[0] == 't':
		s.callBack(set{n}, nil, s.hooks["hashCode()I"], nil)
	default:
		s.own(set{n}, class, s.identityCause(class), origin{})
	}
}

func (a *analysis) identityCause(t *typ) *cause {
	return a.causeOf("the identity hash of "+t.name, identity, conditional)
}

// classesOf returns the app's classes that an object can have.
func (s *solver) classesOf(n *node) []*typ {
	switch {
	case n.kind == given:
		return nil
	case n.kind == made && n.typ.app != nil:
		return []*typ{n.typ}
	case n.kind == made:
		return nil
	}
	return n.typ.below
}

func platformBase(t *typ) *typ {
	for t.app != nil && t.super != nil {
		t = t.super
	}
	return t
}

// extendsPlatform reports whether an instance of an app's type can have state that is the platform's.
func (a *analysis) extendsPlatform(t *typ) bool {
	if !t.iface {
		base := platformBase(t)
		return base != a.object && base != a.enum
	}
	return slices.ContainsFunc(t.below, a.extendsPlatform)
}

// alwaysOverrides reports whether a virtual call on an object is sure to run the app's code.
func (s *solver) alwaysOverrides(n *node, selector string) bool {
	return n.typ.app != nil && n.kind != given &&
		!slices.ContainsFunc(s.classesOf(n), func(class *typ) bool { return class.virtuals()[selector] == nil })
}

// overridden reports whether a virtual call on an instance of exactly a class is sure not to run a method.
func (a *analysis) overridden(class *typ, m *callgraph.Method) bool {
	actual := class.virtuals()[selector(m)]
	return actual != nil && actual != m && m.Def.Access&(dexfmt.Public|dexfmt.Protected) != 0 &&
		actual.Class.Def.Access&dexfmt.Interface == 0 && actual.Class.Extends(m.Class)
}

// A handover is an object that the platform has as one of its own types.
type handover struct {
	on  *node
	typ *typ
	// receiver reports that the platform's code runs on it only if its class does not override the method being called.
	receiver bool
	// operand reports that the call itself is given it, so that the graph knows what it can be.
	operand bool
}

// callAll applies the app's methods that override those of each object's type, and then those of the objects that they
// return, such as an iterator. It returns all that they return. The call is nil if a hook caused this.
func (s *solver) callAll(work []handover, p *platformCall) (answers set) {
	var pool set
	if p != nil {
		pool = p.call.pool
	}
	for i := 0; i < len(work) && s.stop == nil; i++ {
		w := work[i]
		work = s.appendBehind(work, w.on)
		for _, m := range s.overrides(w, p) {
			sig := s.methods[m.ID].signatureIn(s.analysis)
			args := []set{{w.on}}
			for _, t := range sig.params[1:] {
				if p != nil && !t.value {
					p.answers = answers
					pool = pool.union(p.pool())
				}
				args = append(args, pool.with(s.anyNew(given, t)))
			}
			result := s.enter(m, args)
			answers = answers.union(result)
			for _, n := range result {
				if t := s.handedAs(n, sig.result); t != nil && !slices.Contains(work, handover{on: n, typ: t}) {
					work = append(work, handover{on: n, typ: t})
				}
			}
		}
	}
	if p == nil {
		return answers
	}
	// A collection's answers are themselves collections or iterators, whose content counts as its own.
	inner := s.load(s.containers(s.only(answers, s.typeOf("Ljava/lang/Iterable;")).union(s.only(answers, s.typeOf("Ljava/util/Iterator;"))).union(s.only(answers, s.typeOf("[Ljava/lang/Object;")))), s.content)
	// One callback's answer can be the argument of another, which then has to run again.
	if answers = answers.union(inner); len(p.call.pool.union(answers)) > len(p.call.pool) {
		p.call.pool = p.call.pool.union(answers)
		s.version++
	}
	return answers
}

// appendBehind adds the app's objects that a platform object was made from, and may call now.
func (s *solver) appendBehind(work []handover, n *node) []handover {
	if !s.linked {
		return work
	}
	for _, inner := range s.behind(set{n}, s.viewed, s.wrapped, s.function) {
		next := handover{on: inner}
		if inner.outside() && inner.typ.platform != nil && inner.typ.iface && (strings.Contains(inner.typ.name, "/function/") || inner.typ.name == "Ljava/util/Comparator;") {
			next.typ = inner.typ
		}
		if inner != n && (inner.typ.app != nil || next.typ != nil) && !slices.Contains(work, next) {
			work = append(work, next)
		}
	}
	return work
}

// handedAs returns the type by which the platform may use a callback's result, or nil if it only holds it.
func (s *solver) handedAs(n *node, declared *typ) *typ {
	if entry := s.typeOf("Ljava/util/Map$Entry;"); n.typ.app != nil && n.typ.is(entry) {
		return entry
	}
	if declared.platform != nil && declared != s.object && !declared.value {
		return declared
	}
	return nil
}

// overrides returns the methods that the platform may call on an object that it was handed.
func (s *solver) overrides(w handover, p *platformCall) []*callgraph.Method {
	n := w.on
	if n.kind == given || n.kind == made && n.typ.app == nil {
		return nil
	}
	classes, open := s.classesOf(n), n.typ.app == nil
	if open && w.operand && len(p.call.handed) == 0 {
		return nil
	}
	if open && len(w.typ.below) < len(classes) {
		classes = w.typ.below
	}
	var found ordered[*callgraph.Method]
	for _, class := range classes {
		if w.typ != nil && !class.is(w.typ) || open && (!class.is(n.typ) || !s.exists(class)) || w.receiver && class.virtuals()[p.selector] != nil {
			continue
		}
		for _, m := range s.overridesOf(class, w.typ) {
			name, _, _ := strings.Cut(selector(m), "(")
			switch {
			case p != nil && p.rule.Overrides != nil && !slices.Contains(p.rule.Overrides, name):
			case w.operand && open && !p.call.hands(m):
			default:
				found.add(m)
			}
		}
	}
	return found.list
}

// exists reports whether the method being solved can meet an instance of a class.
func (s *solver) exists(class *typ) bool {
	return class.app.Instantiated || s.method.Method != nil && !s.method.Reachable
}

// hands reports whether the call graph has a callback at a call.
func (c *call) hands(m *callgraph.Method) bool {
	_, found := slices.BinarySearchFunc(c.handed, m, func(x, y *callgraph.Method) int { return x.ID - y.ID })
	return found
}

// overridesOf returns a class's methods that override those of a platform type other than Object, or of any if that is nil.
func (a *analysis) overridesOf(class, of *typ) []*callgraph.Method {
	key := [2]*typ{class, of}
	list, known := a.overriders[key]
	if !known {
		if of == nil {
			of = class
		}
		for selector, m := range class.virtuals() {
			if !a.object.platform.Declares(selector) &&
				slices.ContainsFunc(of.above, func(t *typ) bool { return t.platform != nil && t.platform.Overridable(selector) }) {
				list = append(list, m)
			}
		}
		slices.SortFunc(list, func(m, n *callgraph.Method) int { return m.ID - n.ID })
		a.overriders[key] = list
	}
	return list
}

// callKept runs the functions that platform objects were made with, such as a TreeMap's comparator.
func (s *solver) callKept(on, others set, h *hook, t *typ) {
	if len(s.keptFunctions) == 0 {
		return
	}
	for _, n := range s.behind(on, s.viewed, s.wrapped, s.function) {
		key := pending{on: n, hook: h}
		switch {
		case slices.Contains(s.running, key) || n.typ.elem != nil:
		case n.typ.app != nil && n.kind != given:
			s.running = append(s.running, key)
			for _, m := range s.overrides(handover{on: n}, nil) {
				if slices.Contains(s.keptFunctions, m) {
					s.enter(m, []set{{n}, others, others})
				}
			}
			s.running = s.running[:len(s.running)-1]
		case n.outside():
			s.postpone(pending{on: n, typ: t, hook: h}, others)
		}
	}
}
