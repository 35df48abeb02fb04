package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
)

// A view is a type of platform object that the app makes from one of its own collections, with the methods behind it.
type view struct {
	typ     *typ
	methods []*callgraph.Method
}

// findHidden finds the app's code that a platform object from outside can hide: that of the functions and collections
// which the app is seen to make such objects from.
func (a *analysis) findHidden(app []method) {
	var kept ordered[*callgraph.Method]
	var types ordered[*typ]
	behind := map[*typ]*ordered[*callgraph.Method]{}
	for i := range app {
		m := &app[i]
		if a.isDead(m) {
			continue
		}
		for j, site := range m.Sites {
			var handed []*callgraph.Method
			if j+1 < len(m.Sites) && m.Sites[j+1].PC == site.PC && m.Sites[j+1].Kind == callgraph.Callback {
				handed = m.Sites[j+1].Targets
			}
			for _, target := range outsideTargets(site.Targets) {
				o := a.outerOf(target)
				a.mapsFiles = a.mapsFiles || o.result.name == "Ljava/nio/MappedByteBuffer;"
				if o.rule == nil || len(handed) == 0 {
					continue
				}
				makesView := o.rule.Has(rules.Views) && o.result.collection
				if makesView && types.add(o.result) {
					behind[o.result] = &ordered[*callgraph.Method]{}
				}
				for k := 0; k < len(handed) && (makesView || o.rule.Keeps); k++ {
					switch callback, name := handed[k], selector(handed[k]); {
					case callback.Def == nil:
					case makesView && a.hooks[name] == nil:
						behind[o.result].add(callback)
					case o.rule.Keeps && (strings.HasPrefix(name, "compare(") || strings.HasPrefix(name, "apply")):
						kept.add(callback)
					}
				}
			}
		}
	}
	a.keptFunctions = kept.list
	for _, t := range types.list {
		a.views = append(a.views, view{t, behind[t].list})
	}
}

// hiddenBy returns the app's methods that a hook with no selector can run on an outside object of a type.
func (a *analysis) hiddenBy(h *hook, t *typ) []*callgraph.Method {
	var found ordered[*callgraph.Method]
	switch h {
	case a.keptHook:
		return a.keptFunctions
	case a.inspect:
		return a.inherited(t, true, a.isInspected)
	}
	for _, v := range a.views {
		if v.typ.is(t) || t.is(v.typ) || t.is(a.typeOf("Ljava/util/Iterator;")) ||
			v.typ.is(a.typeOf("Ljava/util/Map;")) && !t.is(a.typeOf("Ljava/util/List;")) {
			for _, m := range v.methods {
				if h == a.changeThrough || !isMutator(m) {
					found.add(m)
				}
			}
		}
	}
	return found.list
}

// isInspected reports whether the platform's equals, hashCode and toString can call a class's other methods.
func (a *analysis) isInspected(class *typ) bool {
	return class.collection && !class.is(a.typeOf("Ljava/util/Iterator;")) || class.is(a.typeOf("Ljava/util/Date;"))
}

// inherited returns the methods by which the platform looks into the instances of a type that pass a test.
func (a *analysis) inherited(t *typ, compares bool, test func(*typ) bool) (methods []*callgraph.Method) {
	for _, class := range t.below {
		if !class.app.Instantiated && len(a.graph.Entries) > 0 || !test(class) {
			continue
		}
		for _, m := range a.overridesOf(class, nil) {
			if name := nameOf(m); slices.Contains(walkers, name) || compares && strings.HasPrefix(name, "contains") {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// callSeveral carries out a hook with no selector.
func (s *solver) callSeveral(on, others set, h *hook, t *typ) {
	if len(s.mergedFor(pending{typ: t, hook: h}).stands) == 0 && h != s.inspect {
		return
	}
	for _, n := range s.behind(on, s.viewed, s.wrapped, s.function) {
		p := pending{on: n, typ: t, hook: h}
		switch {
		case n.typ.elem != nil || n.typ.value || !s.firstVisit(p, others):
		case n.typ.app == nil:
			if (n.outside() || n.kind == mixed) && s.mayHide(n, h) {
				s.postpone(p, others)
			}
		case h == s.keptHook:
			for _, m := range s.overrides(handover{on: n}, nil) {
				if slices.Contains(s.keptFunctions, m) {
					s.enter(m, []set{{n}, others, others})
				}
			}
		case slices.ContainsFunc(s.classesOf(n), s.isInspected) && (h == s.inspect || !slices.Contains(on, n)):
			s.callAll([]handover{{on: n, looks: h != s.changeThrough}}, nil)
		}
	}
}

// mayHide reports whether an object whose class is not known can be what a hook is about.
func (s *solver) mayHide(n *node, h *hook) bool {
	if h == s.inspect {
		return len(s.mergedFor(pending{typ: n.typ, hook: h}).stands) > 0
	}
	return h == s.keptHook || n.typ == s.object || n.typ.iface
}

// callHidden allows for what the call's operands may be, if they come from outside: views of the app's collections, and
// mapped files.
func (p *platformCall) callHidden(target *callgraph.Method) {
	for i, nodes := range p.args {
		switch t := p.params[i]; {
		case len(nodes) == 0:
		case p.mapsFiles && t.is(p.typeOf("Ljava/nio/Buffer;")):
			p.own(nodes, t, p.causeOf(target.Name, files, conditional), origin{})
		case len(p.views) == 0 || !t.iface || !t.collection:
		case p.mayChange(i) && !p.result.collection:
			p.callSeveral(slices.DeleteFunc(slices.Clone(nodes), isNew), p.pool(), p.changeThrough, t)
		default:
			p.callSeveral(slices.DeleteFunc(slices.Clone(nodes), isNew), nil, p.lookThrough, t)
		}
	}
}

func isNew(n *node) bool { return !n.outside() }
