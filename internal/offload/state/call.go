package state

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

func (s *solver) call(c *call) set {
	args := make([]set, len(c.args))
	for i, v := range c.args {
		args[i] = s.vars[v]
	}
	if s.mode == lenient && (len(c.targets) > maxLenientTargets || !s.concernsStatics(c, args)) {
		return s.lose(args)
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
		case c.site != nil && target.Def.Access&dexfmt.Static != 0:
			s.hit(s.causeOf("a lambda made by invoke-custom", unseen, always), origin{})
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
		if s.mode != lenient && s.method.calls.add(m) && s.method.Method != nil {
			m.dependents = append(m.dependents, s.method)
		}
		if s.grain == coarse {
			return s.applyOnce(m, args)
		}
		return s.apply(m, args)
	}
	if s.mode == lenient {
		return s.lose(args)
	}
	s.block(&block{next: m})
	return nil
}

// An application is all of a round's calls of one method, taken together.
type application struct {
	args   []set
	result set
}

// applyOnce applies a summary to the arguments of all calls so far, unless these add none.
func (s *solver) applyOnce(m *method, args []set) set {
	key := visit{merged: m, throwing: s.throwing}
	all := s.applied[key]
	grew := all == nil
	if grew {
		if all = (&application{}); s.applied == nil {
			s.applied = map[visit]*application{}
		}
		s.applied[key] = all
	}
	for i, nodes := range args {
		if i == len(all.args) {
			all.args = append(all.args, nil)
		}
		size := len(all.args[i])
		all.args[i] = all.args[i].union(nodes)
		grew = grew || len(all.args[i]) > size
	}
	if grew {
		all.result = all.result.union(s.apply(m, slices.Clone(all.args)))
	}
	return all.result
}

// apply carries a callee's summary over to its arguments, and returns its result.
func (s *solver) apply(m *method, args []set) set {
	sum := &m.summary
	if s.work++; sum.hash == 0 || s.exhausted() {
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
		if from, to := s.resolve(e.from, args), s.resolve(e.to, args); e.from.outside() {
			s.link(from, e.field, to)
		} else {
			s.linkOwn(from, e.field, to)
		}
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
		operands[i] = [2]set{s.only(s.resolve(p.on, args), p.typ), s.resolveAll(sum.arguments[i], args)}
	}
	for i, p := range sum.pending {
		s.callBackAs(operands[i][0], operands[i][1], p.hook, p.site, p.typ)
	}
	return result
}

// resolve returns what a node of a callee's summary is here.
func (s *solver) resolve(n *node, args []set) set {
	switch {
	case n.kind == statics:
		return s.statics
	case n == s.application:
		return set{s.blur(n)}
	case n.kind == param && int(n.param) >= len(args):
		return nil
	case n.kind == param:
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
			nodes = set{s.blur(n)}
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
