package state

import (
	"slices"

	"github.com/dexwright/dexwright/internal/callgraph"
)

// containerTypes are the platform's types whose hooks call those of objects of any class.
var containerTypes = []string{
	"Ljava/lang/Iterable;", "Ljava/util/Map;", "Ljava/util/Map$Entry;", "Ljava/util/Optional;", "Landroid/util/Pair;",
	"Landroid/util/SparseArray;", "Landroid/util/LongSparseArray;", "Lorg/json/JSONObject;", "Lorg/json/JSONArray;",
	"Ljava/util/concurrent/atomic/AtomicReference;",
}

// postpone deals with a callback on an outside object of unknown class.
func (s *solver) postpone(p pending, others set) {
	switch s.mode {
	case deferring:
		if s.grain == coarse {
			if p.typ = s.object; p.site != nil {
				p.site = s.anySite(p.hook)
			}
		}
		if s.pending.add(p); len(others) > 0 {
			if s.arguments == nil {
				s.arguments = map[pending]set{}
			}
			s.arguments[p] = s.arguments[p].union(others)
		}
		return
	case lenient:
		return
	}
	if p.typ == s.object && p.on.typ.platform != nil || p.on.typ.is(p.typ) {
		p.typ = p.on.typ
	}
	on, others := s.reach(set{p.on}), s.reach(others)
	if p.site == nil && p.hook != s.inspect {
		s.touch(on.union(others), s.content, false)
		if p.hook.identity && p.hook.selector[0] == 'h' && p.typ == s.object && (p.on.kind == param || p.on.kind == stepped && p.on.step != s.content) {
			s.own(set{p.on}, s.object, s.identityCause(s.object), origin{})
		}
	}
	p.on = nil
	m := s.mergedFor(p)
	if s.mode == merging {
		if s.solveMerged(m); m.blocked != nil {
			s.block(m.blocked)
		} else {
			s.method.calls.add(m)
			s.apply(m, []set{on, others})
		}
		return
	}
	for _, n := range on {
		if s.firstVisitOf(visit{pending: pending{on: n}, merged: m}, others) {
			s.enterEach(m.stands, on, others)
			return
		}
	}
}

// anySite returns a site that stands for every call of a hook by the app's code.
func (a *analysis) anySite(h *hook) *callgraph.Site {
	if h.anySite == nil {
		var targets ordered[*callgraph.Method]
		for _, class := range a.object.below {
			if m := class.virtuals()[h.selector]; m != nil && (class.app.Instantiated || len(a.graph.Entries) == 0) {
				targets.add(m)
			}
		}
		h.anySite = &callgraph.Site{Targets: targets.list}
	}
	return h.anySite
}

func (s *solver) enterEach(targets []*callgraph.Method, on, others set) {
	for _, target := range targets {
		if s.stop == nil {
			s.enter(target, []set{on, others, others})
		}
	}
}

// mergedFor returns a made-up method that stands for all of the app's that a callback can run.
func (s *solver) mergedFor(p pending) *method {
	m := s.merged[p]
	if m != nil {
		return m
	}
	m = &method{}
	s.merged[p] = m
	switch {
	case p.hook.selector == "":
		m.stands = s.hiddenBy(p.hook, p.typ)
	case p.site != nil:
		m.stands = slices.DeleteFunc(slices.Clone(p.site.Targets), func(t *callgraph.Method) bool { return t.Def == nil })
	default:
		m.stands = s.hookTargets(p.hook, p.typ)
	}
	return m
}

// hookTargets returns the app's methods that a hook can run, for an object that is only known to have a type.
func (a *analysis) hookTargets(h *hook, t *typ) []*callgraph.Method {
	var targets ordered[*callgraph.Method]
	add := func(methods ...*callgraph.Method) {
		for _, m := range methods {
			targets.add(m)
		}
	}
	for _, class := range t.below {
		if own := class.virtuals()[h.selector]; own != nil && (t != a.object && class.app.Instantiated || len(a.graph.Entries) == 0) {
			add(own)
		}
	}
	if slices.ContainsFunc(containerTypes, func(name string) bool { c := a.typeOf(name); return t.is(c) || c.is(t) }) {
		add(a.graph.Held(h.selector)...)
		t = a.object
	}
	if a.hooks[h.selector] == nil {
		return targets.list
	}
	inherits := func(class *typ) bool { return class.virtuals()[h.selector] == nil }
	prints := h.selector[0] == 't'
	add(a.inherited(t, h.binary, func(class *typ) bool {
		return inherits(class) && platformBase(class) != a.object && (a.isInspected(class) || prints && class.is(a.throwable))
	})...)
	if prints && t == a.object {
		// Object's toString calls hashCode.
		for _, m := range a.graph.Held("hashCode()I") {
			if slices.ContainsFunc(a.methods[m.ID].owner.below, func(class *typ) bool { return inherits(class) && platformBase(class) == a.object }) {
				add(m)
			}
		}
	}
	return targets.list
}

// solveMerged finds, once, the summary of a made-up method. Its paths are only "this.*" and the like.
func (a *analysis) solveMerged(m *method) {
	if m.rounds++; m.rounds > 1 {
		return
	}
	s := &solver{objects: objects{analysis: a}, method: m, mode: closing}
	s.body = &body{signature: signature{params: []*typ{a.object, a.object}}, variables: firstParam + 2}
	s.begin(coarse)
	for version := 0; version != s.version && s.stop == nil; {
		version = s.nextRound()
		s.enterEach(m.stands, s.reach(s.vars[firstParam]), s.reach(s.vars[firstParam+1]))
	}
	if m.blocked = s.stop; m.blocked == nil {
		m.summary = s.summarise()
	}
}

// closed returns a method's summary with its pending callbacks carried out, or what blocks one of those.
func (s *solver) closed(m *method) (summary, *block) {
	if len(m.summary.pending) == 0 {
		return m.summary, nil
	}
	sig := m.signatureIn(s.analysis)
	s.method, s.mode = m, merging
	s.body = &body{signature: *sig, variables: firstParam + variable(len(sig.params))}
	for g := m.grain; ; g++ {
		s.begin(g)
		for version := 0; version != s.version && s.stop == nil && !s.exhausted(); {
			version = s.nextRound()
			s.applyOwn()
		}
		if s.checkApplication(); s.stop != nil || !s.exhausted() {
			return s.summarise(), s.stop
		}
	}
}
