package pass

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/rules"
	"github.com/dexwright/dexwright/internal/offload/statepath"
	"github.com/dexwright/dexwright/internal/prologue"
)

// A judge says which methods can have a prologue, and what the runtime must know of them.
type judge struct {
	*offload.Plan
	rules *rules.Set
	// tried has the outcome of giving each method its prologue.
	tried map[*callgraph.Method]error
	// callers has the methods that may call each native method. It is made when first needed.
	callers map[*callgraph.Method][]*callgraph.Method
}

func newJudge(p *offload.Plan) (*judge, error) {
	set, err := rules.Load(nil)
	for i := 0; i < len(p.RuleTexts) && err == nil; i++ {
		err = set.Add("the plan's rules", p.RuleTexts[i])
	}
	return &judge{Plan: p, rules: set, tried: map[*callgraph.Method]error{}}, err
}

// plan returns a method's entry and the class initialisers to watch, or the reason why it must stay local.
func (j *judge) plan(m *callgraph.Method) (planned carried.Method, awaited []*callgraph.Method, err error) {
	if err := j.check(m); err != nil {
		return planned, nil, err
	}
	state := &j.Verdicts[m.ID].State
	planned = carried.Method{Name: m.Name, Static: m.Def.Access&dexfmt.Static != 0, Reads: state.Reads, Writes: state.Writes, Remade: state.Remade}
	reached, awaited := j.reach(m)
	for _, callee := range reached {
		for _, native := range callee.Native {
			if err := checkGlobals(native, j.Graph.JNI, j.rules); err != nil {
				return planned, nil, err
			}
			planned.Native, planned.Libraries = true, append(planned.Libraries, native.Library)
		}
	}
	if isNative(m) {
		awaited = append(awaited, j.startedByCalls(m)...)
	} else if err := j.try(m, len(j.Verdicts)); err != nil { // No id takes more room than this one.
		return planned, nil, err
	}
	for _, init := range awaited {
		if err := j.try(init, prologue.Watched); err != nil {
			return planned, nil, fmt.Errorf("it may start %s, which cannot be watched: %w", init.Name, err)
		}
		planned.Awaits = append(planned.Awaits, init.Class.Name)
	}
	for _, init := range j.startedByGathering(m) {
		if slices.Contains(awaited, init) || j.timeMatters(init) {
			continue
		}
		// One that cannot be watched is taken not to have started.
		if planned.Starts = append(planned.Starts, init.Class.Name); j.try(init, prologue.Watched) == nil {
			awaited = append(awaited, init)
		}
	}
	slices.Sort(planned.Awaits)
	slices.Sort(planned.Libraries)
	planned.Awaits, planned.Libraries = slices.Compact(planned.Awaits), slices.Compact(planned.Libraries)
	if all := slices.Concat([]string{m.Name}, state.Reads, state.Writes, state.Remade, planned.Libraries, planned.Awaits, planned.Starts); strings.ContainsAny(strings.Join(all, ""), "\t\n") {
		return planned, nil, errors.New("a name in its state has a tab or a line break")
	}
	return planned, awaited, nil
}

func (j *judge) check(m *callgraph.Method) error {
	_, name, _ := statepath.Member(m.Name)
	switch block := j.Verdicts[m.ID].Block; {
	case block != nil:
		return fmt.Errorf("it is blocked (%s) by %s", block.Reason, strings.Join(j.Chain(m), " -> "))
	case name == "<clinit>":
		return errors.New("it is a class initialiser")
	case name == "<init>":
		return errors.New("it is a constructor, whose object cannot leave before it is made")
	case m.Def.Units() == 0 && !isNative(m):
		return errors.New("it is abstract: choose the methods that implement it")
	}
	return nil
}

// try gives a copy of a method its prologue.
func (j *judge) try(m *callgraph.Method, id int) error {
	err, known := j.tried[m]
	if !known {
		err = tryAdding(*m.Def, func(g *cfg.Graph, dst *dexfmt.Code) error { return prologue.Add(new(emit.Builder), g, id, dst) })
		j.tried[m] = err
	}
	return err
}

func tryAdding(m dexfmt.Method, add func(*cfg.Graph, *dexfmt.Code) error) error {
	var old, wrapped dexfmt.Code
	var g cfg.Graph
	for _, step := range []func() error{
		func() error { return m.Decode(&old) },
		func() error { return g.Build(&m, &old) },
		g.Check,
		func() error { return add(&g, &wrapped) },
		func() error { return m.SetCode(&wrapped) },
		func() error { return emit.CheckSize(&m, &wrapped) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// reach returns the methods that a call can run, and apart from them the class initialisers that it can start and whose
// time matters. Those of its own class have started before the prologue runs.
func (j *judge) reach(root *callgraph.Method) (reached, awaited []*callgraph.Method) {
	seen := map[*callgraph.Method]bool{nil: true}
	for c := root.Class; c != nil; c = c.Super {
		seen[c.Init] = true
	}
	visit := func(m *callgraph.Method) {
		if seen[m] || m.Def == nil {
			return
		}
		if seen[m] = true; m == m.Class.Init && j.timeMatters(m) {
			awaited = append(awaited, m)
		} else {
			reached = append(reached, m)
		}
	}
	visit(root)
	state := &j.Verdicts[root.ID].State
	for _, path := range slices.Concat(state.Reads, state.Writes) {
		for c := j.Graph.Class(ownerOf(path)); c != nil; c = c.Super {
			visit(c.Init)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, callee := range j.Verdicts[reached[i].ID].Calls {
			visit(callee)
		}
		for _, site := range reached[i].Sites {
			if site.Kind == callgraph.Initialise {
				for _, init := range site.Targets {
					visit(init)
				}
			}
		}
	}
	return reached, awaited
}

// startedByGathering returns the initialisers of the classes whose statics the phone reads for a call, other than its own.
func (j *judge) startedByGathering(root *callgraph.Method) (inits []*callgraph.Method) {
	state := &j.Verdicts[root.ID].State
	for _, path := range slices.Concat(state.Reads, state.Writes, state.Remade) {
		for c := j.Graph.Class(ownerOf(path)); c != nil && c.Def != nil && c != root.Class; c = c.Super {
			// An interface with no default method does not start along with a class that implements it.
			if c.Def.Access&dexfmt.Interface != 0 || !root.Class.Extends(c) {
				inits = append(append(inits, c.Init), interfaceInitialisers(c)...)
			}
		}
	}
	inits = slices.DeleteFunc(inits, func(m *callgraph.Method) bool { return m == nil })
	slices.SortFunc(inits, func(a, b *callgraph.Method) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(inits)
}

// timeMatters reports whether it could be seen that an initialiser ran earlier or later than it would have.
func (j *judge) timeMatters(init *callgraph.Method) bool {
	v := &j.Verdicts[init.ID]
	return v.Block != nil || len(v.State.NativeReads)+len(v.State.NativeWrites) > 0 || slices.Contains(v.State.Remade, "libraries") ||
		slices.ContainsFunc(slices.Concat(v.State.Reads, v.State.Writes), func(path string) bool { return ownerOf(path) != init.Class.Name })
}

// ownerOf returns the class of the static field at which a path starts, or "".
func ownerOf(path string) string {
	if class, _, isStatic := strings.Cut(path, "->"); isStatic {
		return class
	}
	return ""
}
