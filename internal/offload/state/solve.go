package state

import "slices"

// A summary is what a caller needs to know of a method.
type summary struct {
	effects         []effect
	edges           []edge
	returns, throws set
	needs           []need
	// origins is parallel to needs.
	origins []origin
	pending []pending
	// arguments is parallel to pending.
	arguments []set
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
	// arguments has those of each pending callback.
	arguments map[pending]set
	// throwing is that of the current step.
	throwing bool
	mode     mode
	budget   int
	// stop is set once the method is known to be blocked.
	stop *block
	// memo holds what the callee's nodes are in the caller, during [solver.apply].
	memo map[*node]set
	// visited holds the arguments with which each callback has been applied in this round.
	visited map[visit]set
	applied map[visit]*application
}

type mode uint8

const (
	deferring mode = iota // leaves callbacks on outside objects of unknown class to the callers
	closing               // applies each method that such a callback can run
	merging               // does the same through one cached summary of them all
	lenient               // goes on past what blocks, only to find which static objects change
)

// Bounds on a summary's lists, and on the work of finding it, before a coarser grain is tried.
const (
	maxEffects  = 500
	maxEdges    = 250
	maxPending  = 60
	baseWork    = 20000
	workPerStep = 100
	// A call with more targets than this is not followed in lenient mode.
	maxLenientTargets = 8
)

// solve runs a body's steps until nothing changes, at the finest grain that the bounds allow. It returns the summary,
// unless the method is blocked.
func (s *solver) solve(m *method, b *body, how mode) summary {
	s.method, s.body, s.mode = m, b, how
	for ; ; m.grain++ {
		finished := s.attempt(m.grain)
		if s.stop != nil {
			return summary{}
		}
		if !finished {
			if s.isDead(m) || how == lenient {
				m.grain = coarse - 1
			}
			continue
		}
		if sum := s.summarise(); m.grain == coarse || len(sum.edges) <= maxEdges || m.isInit() {
			return sum
		}
	}
}

func (s *solver) begin(g grain) {
	s.reset(g)
	if s.budget = baseWork + workPerStep*len(s.body.steps); s.isDead(s.method) {
		s.budget /= 4
	}
	s.repeats = s.body.loops || s.method.rounds > 1 || g > fine
	s.needs.reset()
	s.pending.reset()
	s.arguments = nil
	s.origins, s.stop, s.throwing = s.origins[:0], nil, false
	s.vars = append(s.vars[:0], make([]set, s.body.variables)...)
	s.vars[staticsVar] = s.statics
	for i, t := range s.body.params {
		switch {
		case t == nil || t.primitive():
		case t.value:
			s.vars[firstParam+variable(i)] = set{s.anyNew(given, t)}
		default:
			s.vars[firstParam+variable(i)] = set{s.blur(s.paramNode(i, t))}
		}
	}
}

func (s *solver) attempt(g grain) bool {
	s.begin(g)
	steps := s.body.steps
	for i := range steps {
		if steps[i].stamp = -1; steps[i].call != nil {
			steps[i].call.pool = nil
		}
	}
	for version := 0; s.changed || version != s.version; {
		version = s.nextRound()
		if s.method.rounds > accumulateAfter && s.mode <= closing {
			s.applyOwn()
		}
		for i := range steps {
			st := &steps[i]
			s.run(st)
			if s.stop != nil {
				return true
			}
			if s.exhausted() {
				return false
			}
		}
	}
	for i := range steps {
		if st := &steps[i]; st.op == opSome && !st.typ.value && len(s.only(s.vars[st.base], st.typ)) == 0 {
			s.hit(st.cause, origin{})
		}
	}
	s.checkApplication()
	return true
}

// checkApplication blocks a method that looks into the Application object, which no path leads to.
func (s *solver) checkApplication() {
	if root := s.application.root; slices.ContainsFunc(s.effects.list, func(e effect) bool { return e.root() == root }) {
		s.hit(s.causeOf(root.name, device, always), origin{})
	}
}

// nextRound starts a pass over the steps, and returns the version of the heap.
func (s *solver) nextRound() int {
	s.changed, s.visited, s.applied = false, nil, nil
	return s.version
}

// exhausted reports whether the attempt is past its bounds. Its loops then end early, and it is thrown away.
func (s *solver) exhausted() bool {
	return s.grain != coarse && (s.work > s.budget || len(s.pending.list) > maxPending ||
		depths[s.grain] > 0 && len(s.effects.list) > maxEffects+len(s.body.steps))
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
		s.flow(st.to, set{s.blur(st.node)})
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
	return s.only(nodes, t).union(s.constantsAmong(nodes, t))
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
		switch fixed := n.kind == constant || n == s.anyConstant; {
		case n.typ.value && c == s.locks, fixed && c.reason != files && c.reason != unseen && s.mayBe(n, t):
			// Strings, classes, boxes and constants are shared by the whole process.
			s.require(need{cause: c}, from)
		case n.outside() && (n.kind == statics || s.mayBe(n, t) && !s.harmless(n, c)):
			s.require(need{n, t, c}, from)
		}
	}
}

func (s *solver) require(n need, from origin) {
	if s.grain == coarse && n.on != nil {
		n.typ = s.object
	}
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
