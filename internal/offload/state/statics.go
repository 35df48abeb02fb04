package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// stability says which static fields the server can remake by running their class's initialiser.
type stability struct {
	*analysis
	// changed holds those whose objects some code writes, or lets go where it cannot be followed.
	changed map[*field]bool
	// impure holds the classes whose initialisers are blocked, or read what cannot be remade.
	impure map[*typ]bool
	paths  map[effect]string
}

func (a *analysis) findStableStatics(app []method, summaries []summary, results []Result, s *solver, l *lowerer) *stability {
	st := &stability{a, map[*field]bool{}, map[*typ]bool{}, map[effect]string{}}
	wanted := map[*field]bool{}
	for i := range app {
		m, sum := &app[i], &summaries[i]
		if m.blocked != nil {
			continue
		}
		st.noteChanges(m, sum, nil)
		for _, e := range sum.effects {
			if root := e.root(); root != nil && root.final && !a.immutable(root.typ) {
				wanted[root] = true
			}
		}
		m.leaks = slices.ContainsFunc(a.exposed(sum, slices.Concat(sum.returns, sum.throws)), a.isMutableStatic)
	}
	st.noteHandedOver(app, summaries)
	for i := range app {
		if m := &app[i]; m.blocked != nil && m.Def.Units() > 0 && st.meetsStatics(m, wanted, &l.code) {
			st.followBlocked(m, s, l)
		} else if m.blocked != nil {
			st.noteNative(m)
		}
	}
	st.findImpure(app, summaries, results)
	return st
}

// noteHandedOver marks the static objects that are returned to the platform where that is not followed: by an entry point,
// or by a callback of a blocked method.
func (st *stability) noteHandedOver(app []method, summaries []summary) {
	var givers ordered[*callgraph.Method]
	for _, entry := range st.graph.Entries {
		givers.add(entry.Method)
	}
	for i := range app {
		if m := &app[i]; m.blocked == nil || st.isDead(m) {
			continue
		}
		for _, site := range app[i].Sites {
			if site.Kind != callgraph.Callback {
				continue
			}
			for _, target := range site.Targets {
				if st.leaks(target) {
					givers.add(target)
				}
			}
		}
	}
	for _, m := range givers.list {
		if st.leaks(m) {
			sum := &summaries[m.ID]
			st.noteChanges(&app[m.ID], sum, slices.Concat(sum.returns, sum.throws))
		}
	}
}

// noteNative marks the static fields that a blocked native method names.
func (st *stability) noteNative(m *method) {
	for _, n := range m.Native {
		for _, use := range n.Uses {
			if !strings.HasSuffix(use.Function, "StaticObjectField") || strings.Contains(use.Name, "?") {
				continue
			}
			if f := st.graph.FieldNamed(use.Name); f != nil && f.Def != nil {
				st.changed[st.fieldOf(f)] = true
			}
		}
	}
}

// meetsStatics reports whether a blocked method gets hold of an object that might be remade.
func (st *stability) meetsStatics(m *method, wanted map[*field]bool, code *dexfmt.Code) bool {
	for _, site := range m.Sites {
		if site.Kind != callgraph.Callback && slices.ContainsFunc(site.Targets, st.leaks) {
			return true
		}
	}
	if len(wanted) == 0 || m.Def.Decode(code) != nil {
		return false
	}
	for i := range code.Insns {
		switch in := &code.Insns[i]; in.Op {
		case dexfmt.SgetObject:
			if f := st.fields[st.graph.Field(code.Pool, dexfmt.FieldID(in.Ref))]; wanted[f] && !st.changed[f] {
				return true
			}
		case dexfmt.CheckCast:
			if st.isMutableEnum(st.typeOf(code.Pool.Type(dexfmt.TypeID(in.Ref)))) {
				return true
			}
		}
	}
	return false
}

func (st *stability) followBlocked(m *method, s *solver, l *lowerer) {
	b := l.lower(m)
	if b == nil {
		return
	}
	m.grain = fine + 1
	sum := s.solve(m, b, lenient)
	if st.isDead(m) {
		// Only what it is seen to write counts, as the graph may be wrong but seldom is.
		sum = summary{effects: sum.effects}
	}
	st.noteChanges(m, &sum, slices.Concat(sum.returns, sum.throws))
}

func (a *analysis) leaks(m *callgraph.Method) bool { return a.methods[m.ID].leaks }

// concernsStatics reports whether a call is given a static object, or returns one.
func (s *solver) concernsStatics(c *call, args []set) bool {
	return slices.ContainsFunc(c.targets, s.leaks) || slices.ContainsFunc(s.kept(slices.Concat(args...)), s.isMutableStatic)
}

// lose stands for a call that is not followed, in lenient mode: it may keep its arguments, and return anything.
func (s *solver) lose(args []set) set {
	if s.mode != lenient || s.isDead(s.method) {
		return nil
	}
	const noParameter = 255
	elsewhere := set{s.star(s.paramNode(noParameter, s.object))}
	for _, nodes := range args {
		s.link(elsewhere, s.function, nodes)
		s.link(slices.DeleteFunc(slices.Clone(nodes), (*node).outside), s.whatever, elsewhere)
	}
	return elsewhere
}

func (a *analysis) isMutableStatic(n *node) bool {
	if n.kind == anything {
		n = n.parent
	}
	return n.root != nil && !a.immutable(n.typ)
}

// exposed returns some nodes of a summary, with all that they reach through new objects.
func (a *analysis) exposed(sum *summary, roots []*node) []*node {
	seen := a.newSearch()
	for _, n := range roots {
		seen.add(n)
	}
	for size := 0; size != len(seen.list); {
		size = len(seen.list)
		for _, e := range sum.edges {
			if !e.from.outside() && e.from.mark == seen.mark {
				seen.add(e.to)
			}
		}
	}
	return seen.list
}

// noteChanges marks the static objects that a method writes or stores in outside objects, and those among lost.
func (st *stability) noteChanges(m *method, sum *summary, lost []*node) {
	building := st.onlyInitialises(m)
	foreign := func(root *field) bool { return root != nil && (!building || root.owner != m.owner) }
	for _, e := range sum.effects {
		if root := e.root(); e.write && foreign(root) {
			st.changed[root] = true
		} else if e.write && root == nil && nameOf(m.Method) != "<init>" {
			st.noteConstants(e.on)
		}
	}
	var built []*node
	for _, e := range sum.edges {
		switch root := (effect{on: e.from, field: e.field}).root(); {
		case !e.from.outside():
		case root == nil || foreign(root):
			lost = append(lost, e.to)
		case !m.isInit() || m.blocked != nil:
			// Otherwise the two fields are known to share it.
			built = append(built, e.to)
		}
	}
	for _, n := range st.exposed(sum, built) {
		if st.isMutableStatic(n) && foreign(n.root) {
			st.changed[n.root] = true
		}
	}
	for _, n := range st.exposed(sum, lost) {
		if st.isMutableStatic(n) {
			st.changed[n.root] = true
		}
	}
}

// noteConstants marks the constants of each enum on the path to a write. The platform can pass any of them unseen.
func (st *stability) noteConstants(n *node) {
	for ; n != nil; n = n.parent {
		if enum := st.enumOf(n.typ); enum != nil && enum.app != nil {
			for _, of := range enum.app.Fields {
				if f := st.fieldOf(of); f.static && (f.typ == enum || f.typ.elem == enum) {
					st.changed[f] = true
				}
			}
		}
	}
}

// onlyInitialises reports whether a method runs only as a part of its class's initialiser.
func (st *stability) onlyInitialises(m *method) bool {
	const hidden = dexfmt.Private | dexfmt.Static
	return m.isInit() || m.Def.Access&hidden == hidden && len(m.callers) > 0 &&
		!slices.ContainsFunc(m.callers, func(c *method) bool { return c.Method != m.Class.Init })
}

// findImpure clears an initialiser once those whose fields it reads are cleared. So those in a cycle stay impure, as
// their results depend on which starts first.
func (st *stability) findImpure(app []method, summaries []summary, results []Result) {
	var inits []*method
	var pairs [][2]*field
	for i := range app {
		if m := &app[i]; m.isInit() {
			if st.impure[m.owner], pairs = true, append(pairs, m.sharing...); results[i].Reason == "" {
				inits = append(inits, m)
			}
		}
	}
	st.shareChanges(pairs)
	for more := true; more; {
		more = false
		for _, m := range inits {
			if st.impure[m.owner] && !slices.ContainsFunc(summaries[m.ID].effects, func(e effect) bool {
				root := e.root()
				return root != nil && root.owner != m.owner && !e.write && !st.stable(e)
			}) {
				st.impure[m.owner], more = false, true
			}
		}
	}
}

// shareChanges marks the fields that an initialiser may give the same object as one that changes, or is not final.
func (st *stability) shareChanges(pairs [][2]*field) {
	for more := true; more; {
		more = false
		for _, pair := range pairs {
			for i, f := range pair {
				if other := pair[1-i]; (st.changed[f] || !f.final) && !st.changed[other] {
					st.changed[other], more = true, true
				}
			}
		}
	}
}

// sharing returns pairs of static fields that may reach one mutable object after the initialiser that was just solved.
func (s *solver) sharing() (pairs [][2]*field) {
	holder := map[*node]*field{}
	for _, e := range s.stores.list {
		root := effect{on: e.from, field: e.field}.root()
		if root == nil {
			continue
		}
		for _, n := range s.kept([]*node{e.to}) {
			other := holder[n]
			switch {
			case n.outside() && s.isMutableStatic(n):
				other = n.root
			case n.outside() || s.immutable(n.typ):
				continue
			case other == nil:
				holder[n] = root
			}
			if other != nil && other != root {
				pairs = append(pairs, [2]*field{root, other})
			}
		}
	}
	return pairs
}

// stable reports whether the server's own copy of a static field has the right value for a read.
func (st *stability) stable(e effect) bool {
	root := e.root()
	switch {
	case root == nil || e.write:
		return false
	case root.resource:
		return true
	case !root.final || st.impure[root.owner]:
		return false
	case !st.changed[root] || st.immutable(root.typ):
		return true
	case !root.typ.is(st.enum) || e.on.kind == anything:
		return false
	}
	// An enum's constant is the same object on both sides, so only its fields that can change are sent.
	for n := e.on; n.kind != statics; n = n.parent {
		if !n.step.final {
			return false
		}
	}
	return e.field.final && (e.on.kind == statics || st.immutable(e.field.typ))
}
