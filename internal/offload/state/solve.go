package state

import (
	"slices"

	"github.com/dexwright/dexwright/internal/callgraph"
)

// A summary is what a caller needs to know of a method.
type summary struct {
	effects         []effect
	edges           []edge
	returns, throws set
	needs           []need
	// origins is parallel to needs.
	origins []origin
	pending []pending
	// hash tells whether two summaries of a method differ.
	hash uint64
}

// A need blocks a method, but not a caller that made the object itself. One with no object blocks each caller but those
// that are about to throw.
type need struct {
	on    *node
	typ   *typ
	cause *cause
}

// An origin is the callee that a need came from, if any, and the number of calls to its source.
type origin struct {
	via      *method
	distance int
}

// A solver finds the summary of one method from those of its callees.
type solver struct {
	objects
	method *method
	body   *body
	vars   []set
	// changed reports whether a variable grew in this round.
	changed bool
	needs   ordered[need]
	origins []origin
	pending ordered[pending]
	// throwing is that of the current step.
	throwing bool
	mode     mode
	// stop is set once the method is known to be blocked.
	stop *block
	// memo holds what the callee's nodes are in the caller, during [solver.apply].
	memo map[*node]set
	// running holds the callbacks that are being applied, to end their recursion.
	running []pending
}

type mode uint8

const (
	deferring mode = iota // leaves callbacks on outside objects of unknown class to the callers
	closing               // applies each method that such a callback can run
	merging               // does the same through one cached summary of them all
	lenient               // goes on past what blocks, only to find which static objects change
)

// Bounds on the length of paths, and on the size of a summary or a variable before that length is cut.
const (
	maxDepth   = 5
	maxEffects = 400
	maxNodes   = 48
)

// solve runs a body's steps until nothing changes, with paths as long as the bounds allow.
func (s *solver) solve(m *method, b *body, how mode) {
	s.method, s.body, s.mode = m, b, how
	for !s.attempt(m.limit) {
		m.limit = m.limit * 2 / 3
	}
}

func (s *solver) begin(limit uint8) {
	s.reset(limit)
	s.needs.reset()
	s.pending.reset()
	s.origins, s.stop, s.throwing = s.origins[:0], nil, false
	s.vars = append(s.vars[:0], make([]set, s.body.variables)...)
	s.vars[staticsVar] = s.statics
	for i, t := range s.body.params {
		switch {
		case t == nil || t.primitive():
		case t.value:
			s.vars[firstParam+variable(i)] = set{s.anyNew(given, t)}
		default:
			s.vars[firstParam+variable(i)] = set{s.paramNode(i, t)}
		}
	}
}

func (s *solver) attempt(limit uint8) bool {
	s.begin(limit)
	steps := s.body.steps
	for i := range steps {
		if steps[i].stamp = -1; steps[i].call != nil {
			steps[i].call.pool = nil
		}
	}
	for version := 0; s.changed || version != s.version; {
		s.changed, version = false, s.version
		if s.method.rounds > accumulateAfter && s.mode <= closing {
			s.applyOwn()
		}
		for i := range steps {
			st := &steps[i]
			s.run(st)
			if s.stop != nil {
				return true
			}
			if limit > 0 && (len(s.vars[st.to]) > maxNodes && s.hasLongPaths(s.vars[st.to]) || s.tooLarge()) {
				return false
			}
		}
	}
	for i := range steps {
		if st := &steps[i]; st.op == opSome && !st.typ.value && len(s.only(s.vars[st.base], st.typ)) == 0 {
			s.hit(st.cause, origin{})
		}
	}
	return true
}

func (s *solver) hasLongPaths(nodes set) bool {
	long := 0
	for _, n := range nodes {
		if n.depth > 0 {
			long++
		}
	}
	return long > maxNodes
}

func (s *solver) tooLarge() bool {
	return len(s.effects.list) > maxEffects || len(s.stores.list) > maxEffects || len(s.pending.list) > maxEffects
}

// applyOwn adds the method's last summary to the one being made.
func (s *solver) applyOwn() {
	s.throwing = false
	s.flow(returned, s.apply(s.method, s.vars[firstParam:][:len(s.body.params)]))
}

func (s *solver) flow(to variable, nodes set) {
	if old := s.vars[to]; len(nodes) > 0 && to != nothing {
		s.vars[to] = old.union(nodes)
		s.changed = s.changed || len(s.vars[to]) > len(old)
	}
}

func (s *solver) run(st *step) {
	// Sets only grow, so their sizes tell whether the step has anything new to do.
	stamp := len(s.vars[st.base]) + len(s.vars[st.from])
	if st.op == opLoad || st.op == opStore || st.op == opCall {
		stamp += s.version
	}
	if st.op == opCall {
		for _, v := range st.call.args {
			stamp += len(s.vars[v])
		}
	}
	if stamp == st.stamp {
		return
	}
	st.stamp, s.throwing = stamp, st.throwing
	switch base := s.vars[st.base]; st.op {
	case opCopy:
		s.flow(st.to, s.cast(s.vars[st.from], st.typ))
	case opNew:
		s.flow(st.to, set{st.node})
	case opLoad:
		s.flow(st.to, s.load(base, st.field))
	case opStore:
		s.store(base, st.field, s.vars[st.from])
	case opOwn:
		s.own(base, st.typ, st.cause, origin{})
	case opCause:
		s.hit(st.cause, origin{})
	case opCall:
		s.flow(st.to, s.call(st.call))
	}
}

func (s *solver) cast(nodes set, t *typ) set {
	if t.primitive() {
		return nil
	}
	if t.value {
		return set{s.anyNew(given, t)}
	}
	nodes = s.only(nodes, t)
	// The platform can find an enum's constants by itself, as Enum.valueOf and EnumSet.allOf do.
	if t.app != nil && t.is(s.enum) && !s.immutable(t) && slices.ContainsFunc(nodes, func(n *node) bool { return n.kind == given }) {
		for _, f := range t.app.Fields {
			if f := s.fieldOf(f); f.static && f.final && f.typ == t {
				nodes = nodes.union(s.load(s.statics, f))
			}
		}
	}
	return nodes
}

// hit notes something that the method may do whatever its operands are.
func (s *solver) hit(c *cause, from origin) {
	switch {
	case c.strength == always:
		s.block(&block{cause: c})
	case c.strength == conditional || !s.throwing:
		s.require(need{cause: c}, from)
	}
}

func (s *solver) block(b *block) {
	if s.stop == nil && s.mode != lenient {
		s.stop = b
	}
}

// own notes that those of the nodes that have a type must not come from outside.
func (s *solver) own(nodes set, t *typ, c *cause, from origin) {
	for _, n := range nodes {
		switch {
		case n.typ.value && c == s.locks:
			// Strings, classes and boxes are shared by the whole process.
			s.require(need{cause: c}, from)
		case n.outside() && (n.kind == statics || s.mayBe(n, t) && !s.harmless(n, c)):
			s.require(need{n, t, c}, from)
		}
	}
}

func (s *solver) require(n need, from origin) {
	// One cause for each object and reason is enough, and keeps summaries small.
	at := slices.IndexFunc(s.needs.list, func(old need) bool {
		return old.on == n.on && old.typ == n.typ && old.cause.reason == n.cause.reason && old.cause.strength == n.cause.strength
	})
	if at < 0 {
		s.needs.list, s.origins = append(s.needs.list, n), append(s.origins, from)
	} else if from.distance < s.origins[at].distance {
		s.needs.list[at], s.origins[at] = n, from
	}
}

func (s *solver) call(c *call) set {
	args := make([]set, len(c.args))
	for i, v := range c.args {
		args[i] = s.vars[v]
	}
	receivers := args[0]
	var result set
	var h *hook
	if c.site != nil && len(c.targets) > 0 {
		h = s.hooks[selector(c.targets[0])]
	}
	if h != nil && slices.ContainsFunc(c.targets, func(t *callgraph.Method) bool { return t.Def != nil }) {
		s.callBack(receivers, slices.Concat(args[1:]...), h, c.site)
	}
	for _, target := range c.targets {
		args[0] = receivers
		switch {
		case s.stop != nil:
		case target.Def == nil:
			result = result.union(s.callPlatform(c, target, args))
		case h != nil:
		case c.site != nil && len(c.targets) > 1:
			if args[0] = s.receiversOf(target, receivers); len(args[0]) > 0 {
				result = result.union(s.enter(target, args))
			}
		default:
			result = result.union(s.enter(target, args))
		}
	}
	return result
}

// receiversOf returns those of a virtual call's receivers for which it can run a target.
func (s *solver) receiversOf(target *callgraph.Method, receivers set) set {
	owner := s.methods[target.ID].owner
	var fitting set
	for _, n := range receivers {
		if s.mayBe(n, owner) && (n.kind != made || !s.overridden(n.typ, target)) {
			fitting = append(fitting, n)
		}
	}
	return fitting
}

// enter applies one of the app's methods.
func (s *solver) enter(target *callgraph.Method, args []set) set {
	m := &s.methods[target.ID]
	if m.blocked == nil {
		s.depend(s.method, m)
		return s.apply(m, args)
	}
	if s.mode == lenient {
		return s.lose(args)
	}
	s.block(&block{next: m})
	return nil
}

// apply carries a callee's summary over to its arguments, and returns its result.
func (s *solver) apply(m *method, args []set) set {
	sum := &m.summary
	if sum.hash == 0 {
		return nil
	}
	if s.memo == nil || len(s.memo) > 64 {
		s.memo = map[*node]set{}
	} else if len(s.memo) > 0 {
		clear(s.memo)
	}
	for _, e := range sum.effects {
		s.touch(s.resolve(e.on, args), e.field, e.write)
	}
	for _, e := range sum.edges {
		s.link(s.resolve(e.from, args), e.field, s.resolve(e.to, args))
	}
	for i, n := range sum.needs {
		from := origin{m, sum.origins[i].distance + 1}
		if m == s.method || m.Method == nil {
			from = sum.origins[i]
		}
		if n.on == nil {
			s.hit(n.cause, from)
		} else {
			s.own(s.resolve(n.on, args), n.typ, n.cause, from)
		}
	}
	s.flow(thrown, s.resolveAll(sum.throws, args))
	result := s.resolveAll(sum.returns, args)
	// Callbacks apply other summaries, so the memo must be done with first.
	operands := make([][2]set, len(sum.pending))
	for i, p := range sum.pending {
		operands[i] = [2]set{s.only(s.resolve(p.on, args), p.typ), s.resolve(p.arg, args)}
	}
	for i, p := range sum.pending {
		s.callBackAs(operands[i][0], operands[i][1], p.hook, p.site, p.typ)
	}
	return result
}

// resolve returns what a node of a callee's summary is here.
func (s *solver) resolve(n *node, args []set) set {
	switch {
	case n == nil:
		return nil
	case n.kind == statics:
		return s.statics
	case n.kind == param && int(n.param) < len(args):
		return s.only(args[n.param], n.typ)
	}
	nodes, known := s.memo[n]
	if !known {
		switch n.kind {
		case stepped:
			nodes = s.load(s.resolve(n.parent, args), n.step)
		case anything:
			nodes = s.reach(s.resolve(n.parent, args))
		default:
			nodes = set{n}
		}
		s.memo[n] = nodes
	}
	return nodes
}

func (s *solver) resolveAll(nodes set, args []set) (all set) {
	for _, n := range nodes {
		all = all.union(s.resolve(n, args))
	}
	return all
}
