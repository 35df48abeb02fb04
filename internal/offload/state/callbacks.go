package state

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
)

// A hook is a method that the platform calls on objects of any class.
type hook struct {
	id int32
	// selector is "" if it stands for several methods.
	selector string
	// binary reports whether it takes another object, and identity whether the version in Object gives away an address.
	binary, identity bool
	anySite          *callgraph.Site
}

// A pending callback is on an outside object whose class a caller may know better.
type pending struct {
	on *node
	// typ is what the object is known to be.
	typ  *typ
	hook *hook
	// site is set if the app's code makes the call, and then only its targets in the app are meant.
	site *callgraph.Site
}

func (a *analysis) makeHooks() {
	hashCode, key := &hook{id: 1, selector: "hashCode()I", identity: true}, &hook{id: 2, selector: "hashCode()I"}
	equals := &hook{id: 3, selector: "equals(Ljava/lang/Object;)Z", binary: true}
	toString := &hook{id: 4, selector: "toString()Ljava/lang/String;", identity: true}
	compareTo := &hook{id: 5, selector: "compareTo(Ljava/lang/Object;)I", binary: true}
	a.hooks = map[string]*hook{hashCode.selector: hashCode, equals.selector: equals, toString.selector: toString}
	a.inspect, a.lookThrough, a.changeThrough = &hook{id: 8}, &hook{id: 9}, &hook{id: 10, binary: true}
	a.keptHook = &hook{id: 6, binary: true}
	a.hooksByWord = map[string][]*hook{
		"hashCode": {hashCode}, "equals": {equals}, "toString": {toString}, "compareTo": {compareTo},
		"format": {toString, key, {id: 7, selector: "formatTo(Ljava/util/Formatter;III)V"}},
		"key":    {key, equals}, "kept": {a.keptHook},
	}
}

// callBack calls a hook on objects of any type.
func (s *solver) callBack(on, others set, h *hook, site *callgraph.Site) {
	s.callBackAs(on, others, h, site, s.object)
}

// callBackAs calls a hook on objects that are known to have a type.
func (s *solver) callBackAs(on, others set, h *hook, site *callgraph.Site, t *typ) {
	if h.selector == "" {
		s.callSeveral(on, others, h, t)
		return
	}
	for _, n := range on {
		if n.typ.value || s.stop != nil || !s.firstVisit(pending{on: n, typ: t, hook: h, site: site}, others) {
			continue
		}
		if site == nil {
			s.checkPlatformHook(n, h)
		}
		switch {
		case n == s.anyConstant:
			s.callBackConstants(h, site)
		case n.typ.app != nil:
			s.callBackApp(n, others, h, site)
		case n.kind == mixed || n.kind == constant:
			if s.postpone(pending{on: n, typ: t, hook: h, site: site}, others); site == nil {
				s.callBackContent(n, others, h)
			}
		case n.outside() && n.typ.elem == nil && (n.typ.platform == nil || !n.typ.platform.Final):
			s.postpone(pending{on: n, typ: t, hook: h, site: site}, others)
		case site == nil:
			s.callBackContent(n, others, h)
		}
	}
}

// checkPlatformHook applies the verdict of a platform class's own rule, so that "" + date is judged like date.toString().
func (s *solver) checkPlatformHook(n *node, h *hook) {
	if n.typ.platform == nil || n.typ.iface || n.typ == s.object || n == s.anyConstant || s.hooks[h.selector] == nil {
		return
	}
	name := n.typ.name + "->" + h.selector
	rule, why := s.ruleFor(name, nil)
	if rule == nil {
		return
	}
	if why != nil {
		s.hit(why, origin{})
	}
	for _, e := range rule.Effects {
		if e.Verb == rules.Own {
			s.own(set{n}, n.typ, s.causeOf(name, e.Word, conditional), origin{})
		}
	}
}

// A visit is a callback in one context.
type visit struct {
	pending
	// merged is set once the pending callback has been resolved.
	merged   *method
	throwing bool
}

// firstVisit reports whether a callback has yet to be applied with these arguments in this round. That ends recursion.
func (s *solver) firstVisit(p pending, others set) bool {
	return s.firstVisitOf(visit{pending: p}, others)
}

func (s *solver) firstVisitOf(key visit, others set) bool {
	if s.work += 4 + len(others); s.exhausted() {
		return false
	}
	key.throwing = s.throwing
	old, seen := s.visited[key]
	both := old.union(others)
	if seen && len(both) == len(old) {
		return false
	}
	if s.visited == nil {
		s.visited = map[visit]set{}
	}
	s.visited[key] = both
	return true
}

// callBackContent is what a hook does on a platform object: the same on all that it holds.
func (s *solver) callBackContent(n *node, others set, h *hook) {
	if h == s.hooksByWord["equals"][0] && n.typ.elem == nil {
		s.callSeveral(others, nil, s.inspect, s.object)
	}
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
			s.callBack(s.callAll([]handover{{on: n, typ: base, looks: true, walks: !h.binary}}, nil), others, h, nil)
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
