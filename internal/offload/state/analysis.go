// Package state decides which methods a server can run, and finds the state that each reads and writes.
//
// Each method becomes a body: steps on variables that hold nodes. A node is either a path from a parameter or a static
// field, as the heap is on entry, or the objects that one place makes. A solver runs the steps to a fixed point, applying
// the summary of each callee, and callers are solved again when a summary changes. Effects on new objects are dropped.
//
// Some things block whatever the operands are, and block every caller. Others, such as a lock, are needs: they block only
// while their object comes from outside, so a caller that made it is free.
package state

import (
	"container/heap"
	"context"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
)

// A Result is about one method. Its fields are those of offload.Block and offload.State. Reason is "" if nothing blocks it.
type Result struct {
	Next                                             *callgraph.Method
	Calls                                            []*callgraph.Method
	Cause, Reason                                    string
	Reads, Writes, NativeReads, NativeWrites, Remade []string
}

type analysis struct {
	graph   *callgraph.Graph
	rules   *rules.Set
	methods []method
	queue   queue

	types                         map[string]*typ
	object, text, enum, throwable *typ
	overlaps                      map[[2]int32]bool
	overriders                    map[[2]*typ][]*callgraph.Method
	fields                        map[*callgraph.Field]*field
	globals                       map[string]*field
	// content is what an array or a platform object holds, and position where an iterator or a stream is. The others lead
	// to what it shares them with, and to the functions that it runs.
	content, position, viewed, wrapped, function *field
	// whatever stands for any field, in a coarse summary.
	whatever *field
	nodes    map[nodeKey]*node
	// statics holds the one node of that kind.
	statics set
	// anyConstant is a constant of one of the app's enums that the platform has looked up.
	mixed, anyConstant *node
	// application is the Application object, which is reached as if by a static field.
	application                  *node
	fieldCount, nodeCount, marks int32

	memberRules map[string]*rules.Rule
	causes      map[cause]*cause
	locks       *cause
	hooks       map[string]*hook
	hooksByWord map[string][]*hook
	// These hooks stand for several methods: the functions that an object was made with, what equals calls on the other
	// collection, and what reading or changing a view calls on the app's collection behind it.
	keptHook, inspect, lookThrough, changeThrough *hook
	// views holds those methods, by the type of the view.
	views []view
	// mapsFiles reports whether a buffer can be a file.
	mapsFiles     bool
	keptFunctions []*callgraph.Method
	merged        map[pending]*method
}

type method struct {
	// Method is nil in one that stands for several others.
	*callgraph.Method
	stands []*callgraph.Method
	// outer is set outside the app, and the rest inside.
	outer *outer

	owner *typ
	sig   *signature
	// used and surely are those of its body.
	used    []bool
	surely  []*field
	summary summary
	// sharing is set for a class initialiser: see [solver.sharing].
	sharing [][2]*field
	// blocked is set if something blocks it and all its callers.
	blocked *block
	// callers are sure to be blocked if it is, and dependents have used its summary.
	callers    []*method
	dependents []*method
	// calls holds the methods whose summaries it has used.
	calls ordered[*method]
	// order puts callees first.
	order  int32
	queued bool
	// leaks reports whether its result can lead to a static object that may change.
	leaks  bool
	grain  grain
	rounds int
}

func (m *method) signatureIn(a *analysis) *signature {
	if m.sig == nil {
		sig := a.signatureOf(m.Name, m.Def.Access&dexfmt.Static != 0)
		m.sig = &sig
	}
	return m.sig
}

// callees returns the app's methods whose summaries it has used, also by way of a made-up one.
func (m *method) callees() []*callgraph.Method {
	var list []*callgraph.Method
	for _, callee := range m.calls.list {
		if callee.Method != nil {
			list = append(list, callee.Method)
		} else {
			list = append(list, callee.callees()...)
		}
	}
	return list
}

// isDead reports whether the app has entry points, and none leads to a method.
func (a *analysis) isDead(m *method) bool {
	return m.Method != nil && !m.Reachable && len(a.graph.Entries) > 0
}

func (m *method) isInit() bool { return m.Class.Init == m.Method }

// A method that keeps being solved again gets shorter paths, and at last keeps its old summary too, which ends the iteration.
const (
	shortenAfter    = 5
	accumulateAfter = 10
)

// Analyze returns a result for each of the app's methods, at its ID.
func Analyze(ctx context.Context, g *callgraph.Graph, r *rules.Set) ([]Result, error) {
	a := newAnalysis(g, r)
	app := a.appMethods()
	a.findHidden(app)
	a.findDirectCauses(app)
	a.orderMethods(app)
	s, l := &solver{objects: objects{analysis: a}}, &lowerer{analysis: a}
	for a.queue.Len() > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m := heap.Pop(&a.queue).(*method)
		if m.queued = false; m.blocked == nil {
			a.update(m, s, l)
		}
	}
	results := make([]Result, len(app))
	a.findChains(app, results)
	summaries := a.judge(app, s, results)
	st := a.findStableStatics(app, summaries, results, s, l)
	for i := range app {
		if app[i].blocked == nil {
			results[i].Calls = app[i].callees()
		}
		if results[i].Reason == "" {
			st.describe(&app[i], &summaries[i], &results[i])
		}
	}
	return results, ctx.Err()
}

func newAnalysis(g *callgraph.Graph, r *rules.Set) *analysis {
	a := &analysis{
		graph: g, rules: r, methods: make([]method, len(g.Methods)),
		types: map[string]*typ{}, overlaps: map[[2]int32]bool{}, overriders: map[[2]*typ][]*callgraph.Method{},
		fields: map[*callgraph.Field]*field{}, globals: map[string]*field{}, nodes: map[nodeKey]*node{},
		memberRules: map[string]*rules.Rule{}, causes: map[cause]*cause{}, merged: map[pending]*method{},
	}
	a.object, a.text = a.typeOf("Ljava/lang/Object;"), a.typeOf("Ljava/lang/String;")
	a.enum, a.throwable = a.typeOf("Ljava/lang/Enum;"), a.typeOf("Ljava/lang/Throwable;")
	for _, f := range []**field{&a.content, &a.position, &a.viewed, &a.wrapped, &a.function, &a.whatever} {
		*f = a.newField(field{typ: a.object})
	}
	a.statics = set{a.newNode(node{kind: statics, typ: a.object})}
	a.mixed, a.anyConstant = a.anyNew(mixed, a.object), a.anyNew(given, a.enum)
	app := a.newField(field{name: "the Application object", typ: a.typeOf("Landroid/content/Context;"), static: true})
	a.application = a.newNode(node{kind: stepped, typ: app.typ, parent: a.statics[0], step: app, root: app})
	a.locks = a.causeOf("synchronized on an object that other threads can reach", threads, conditional)
	a.makeHooks()
	a.linkTypes()
	for i, m := range g.Methods {
		if a.methods[i].Method = m; m.Def != nil {
			a.methods[i].owner = a.typeOf(m.Class.Name)
		}
	}
	return a
}

func (a *analysis) appMethods() []method {
	n := 0
	for n < len(a.methods) && a.methods[n].Def != nil {
		n++
	}
	return a.methods[:n]
}

// maxOrdered bounds the targets of a site that orderMethods follows. A longer list most often holds a blocked one.
const maxOrdered = 64

// orderMethods queues the methods in postorder, so that only those in a cycle are solved twice.
func (a *analysis) orderMethods(app []method) {
	type frame struct {
		m            *method
		site, target int
	}
	var stack []frame
	visit := func(m *method) {
		if m.Def != nil && m.blocked == nil && !m.queued {
			m.queued, stack = true, append(stack, frame{m: m})
		}
	}
	for i := range app {
		for visit(&app[i]); len(stack) > 0; {
			switch top := &stack[len(stack)-1]; {
			case top.site == len(top.m.Sites):
				top.m.order, a.queue = int32(len(a.queue)), append(a.queue, top.m)
				stack = stack[:len(stack)-1]
			case top.target == min(len(top.m.Sites[top.site].Targets), maxOrdered):
				top.site, top.target = top.site+1, 0
			default:
				top.target++
				visit(&a.methods[top.m.Sites[top.site].Targets[top.target-1].ID])
			}
		}
	}
}

// update solves a method, and queues those that have to know if the outcome is new.
func (a *analysis) update(m *method, s *solver, l *lowerer) {
	b := a.bodyOf(m, l)
	if b == nil {
		a.markBlocked(m, &block{cause: a.causeOf("code that cannot be followed", unseen, always)})
		return
	}
	m.used, m.surely = b.used, b.surely
	if m.rounds++; m.rounds > shortenAfter {
		m.grain = min(m.grain+1, coarse)
	}
	how := deferring
	if m.isInit() {
		how = closing
	}
	sum := s.solve(m, b, how)
	if m.isInit() && s.stop == nil {
		s.stop, m.sharing = s.judgeInit(), s.sharing()
	}
	if s.stop != nil {
		a.markBlocked(m, s.stop)
		return
	}
	old := m.summary.hash
	if m.summary = sum; sum.hash != old {
		a.wake(m)
	}
}

func (a *analysis) bodyOf(m *method, l *lowerer) *body {
	if m.Def.Access&dexfmt.Native != 0 {
		return a.lowerNative(m)
	}
	return l.lower(m)
}

func (a *analysis) wake(m *method) {
	for _, d := range m.dependents {
		if !d.queued && d.blocked == nil {
			// It waits until the others of its cycle have had their turn.
			if d.queued = true; d.order <= m.order {
				d.order = m.order + 1
			}
			heap.Push(&a.queue, d)
		}
	}
}

// A queue gives the method of the lowest order.
type queue []*method

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].order < q[j].order }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(m any)        { *q = append(*q, m.(*method)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
