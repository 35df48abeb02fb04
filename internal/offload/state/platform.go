package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
)

// An outer is a method outside the app, with its rule.
type outer struct {
	signature
	selector string
	rule     *rules.Rule
	// cause is nil if the rule allows it.
	cause *cause
	// makes reports whether its result may be a new object.
	makes bool
}

// ruleFor returns the rule for a member outside the app, and the cause if it blocks.
func (a *analysis) ruleFor(name string, class *callgraph.Class) (*rules.Rule, *cause) {
	rule, known := a.memberRules[name]
	if !known {
		rule = a.rules.Member(name)
		a.memberRules[name] = rule
	}
	if rule == nil && class != nil && class.Missing {
		return nil, a.causeOf(name, unseen, always)
	}
	return rule, a.verdictOf(name, rule)
}

func (a *analysis) verdictOf(name string, rule *rules.Rule) *cause {
	switch {
	case rule == nil:
		return a.causeOf(name, unlisted, always)
	case rule.Reason == "":
		return nil
	case rule.UnlessThrowing:
		return a.causeOf(name, rule.Reason, mild)
	}
	return a.causeOf(name, rule.Reason, always)
}

func (a *analysis) outerOf(m *callgraph.Method) *outer {
	o := a.methods[m.ID].outer
	if o == nil {
		o = &outer{signature: a.signatureOf(m.Name, false), selector: selector(m), makes: true}
		if o.rule, o.cause = a.ruleFor(m.Name, m.Class); o.rule != nil {
			for _, e := range o.rule.Effects {
				if e.Verb == rules.Returns {
					o.makes = slices.Contains(e.On, rules.Operand{Index: rules.Result})
				}
			}
		}
		if o.params[0].elem != nil && strings.HasPrefix(o.selector, "clone(") {
			o.result = o.params[0]
		}
		a.methods[m.ID].outer = o
	}
	return o
}

// A platformCall is the application of a rule to some operands.
type platformCall struct {
	*solver
	*outer
	call *call
	args []set
	// fresh holds the object that it makes, and answers what its callbacks return.
	fresh, answers set
}

func (s *solver) callPlatform(c *call, target *callgraph.Method, args []set) set {
	o := s.outerOf(target)
	if o.cause != nil && s.isLooseHook(c.site) && !slices.ContainsFunc(args[0], func(n *node) bool { return n.typ.is(o.params[0]) }) {
		return nil
	}
	if o.cause != nil {
		if s.hit(o.cause, origin{}); o.cause.strength == always {
			return s.lose(args)
		}
	}
	p := platformCall{solver: s, outer: o, call: c, args: slices.Clone(args[:min(len(args), len(o.params))])}
	for i, nodes := range p.args {
		p.args[i] = s.only(nodes, o.params[i])
	}
	if c.site != nil {
		p.args[0] = slices.DeleteFunc(slices.Clone(p.args[0]), func(n *node) bool { return s.alwaysOverrides(n, o.selector) })
	}
	if h := s.hooks[o.selector]; h != nil {
		// These are sure to run the version in Object.
		super := c.site == nil && o.params[0] == s.object
		for _, n := range p.args[0] {
			if super || n.typ.elem != nil {
				s.callBackObject(n, n.typ, h)
			}
		}
		if super {
			return s.cast(nil, o.result)
		}
	}
	p.fresh = p.newResult()
	if o.rule.Remade != "" {
		s.touch(s.statics, s.global(o.rule.Remade, false), false)
	}
	p.callOverrides()
	p.callHidden(target)
	for i, nodes := range p.args {
		if !o.rule.ListsReads && (i == 0 || o.params[i] != s.object || !o.params[0].value && nameOf(target) == "equals") {
			s.touch(nodes, s.content, false)
		}
	}
	result := p.fresh
	for _, e := range o.rule.Effects {
		result = result.union(p.effect(e, target))
	}
	if len(p.answers) > 0 {
		// What a callback returns may be thrown, or end up in the result. It may be the result too, unless that only keeps the callback.
		s.linkOwn(p.fresh, s.content, p.answers)
		s.flow(thrown, slices.DeleteFunc(slices.Clone(p.answers), func(n *node) bool { return !n.typ.is(s.throwable) }))
		if !o.rule.Has(rules.Uses) {
			result = result.union(p.answers)
		}
	}
	return s.cast(result, o.result)
}

// newResult returns the object that the call makes, if it makes one.
func (p *platformCall) newResult() set {
	c, t := p.call, p.result
	switch {
	case t.primitive() || !p.makes:
		return nil
	case c.result == nil && !t.value:
		c.result = p.newNode(node{kind: given, typ: t})
	case t.value || c.result.typ != t:
		return set{p.blur(p.anyNew(given, t))}
	}
	return set{p.blur(c.result)}
}

// effect carries out one of the rule's effects, and returns what it adds to the result.
func (p *platformCall) effect(e rules.Effect, target *callgraph.Method) set {
	var on set
	for _, o := range e.On {
		on = on.union(p.operand(o))
	}
	switch e.Verb {
	case rules.Reads:
		p.touch(on, p.content, false)
	case rules.Deep:
		p.readAll(on)
	case rules.Writes:
		p.store(on, p.content, p.answers)
	case rules.Moves:
		p.touch(on, p.position, true)
	case rules.Returns:
		return on
	case rules.Holds:
		into := p.operand(e.Into)
		if e.Into.Index != rules.Result && !strings.HasPrefix(p.selector, "<init>") {
			p.store(into, p.content, on.union(p.answers))
			break
		}
		// What a new object starts with is its own, and does not go to what it views.
		for _, n := range into {
			p.touchOne(n, p.content, true)
		}
		p.linkOwn(into, p.content, on.union(p.answers))
	case rules.Views:
		p.store(p.operand(e.Into), p.viewed, on)
	case rules.Wraps:
		p.store(p.operand(e.Into), p.wrapped, on)
	case rules.Uses:
		p.store(p.operand(e.Into), p.function, on)
	case rules.Own:
		for _, o := range e.On {
			t := p.object
			if at := o.Index + 1; o.Depth == 0 && at >= 0 && at < len(p.params) {
				t = p.params[at]
			}
			nodes := p.operand(o)
			if p.isLooseHook(p.call.site) {
				nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !n.typ.is(t) })
			}
			p.own(nodes, t, p.causeOf(target.Name, e.Word, conditional), origin{})
		}
	case rules.Calls:
		t := p.object
		if slices.Equal(e.On, []rules.Operand{{Index: rules.This}}) {
			t = p.params[0]
		}
		for _, h := range p.hooksByWord[e.Word] {
			var others set
			if h.binary {
				others = p.pool()
			}
			p.callBackAs(on, others, h, nil, t)
		}
	}
	return nil
}

func (p *platformCall) operand(o rules.Operand) (nodes set) {
	switch at := o.Index + 1; {
	case o.Index == rules.Result:
		nodes = p.fresh
	case o.Index == rules.Enums:
		nodes = set{p.anyConstant}
	case o.Index == rules.Application:
		nodes = set{p.blur(p.application)}
	case o.Index == rules.Args:
		for _, arg := range p.args[1:] {
			nodes = nodes.union(arg)
		}
	case at < len(p.args):
		nodes = p.args[at]
	}
	for range o.Depth {
		nodes = p.load(nodes, p.content).union(p.answers)
	}
	return nodes
}

// pool returns what the call may pass to a callback: its operands, what they hold, and what other callbacks return.
func (p *platformCall) pool() set {
	all := p.answers
	for i, nodes := range p.args {
		if all = all.union(nodes); (i == 0 || p.params[i] != p.object) && !p.params[i].is(p.throwable) {
			all = all.union(p.load(p.containers(nodes), p.content))
		}
	}
	return all
}

// containers drops the objects that are wholly the app's.
func (s *solver) containers(nodes set) set {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.typ.app != nil && !s.extendsPlatform(n.typ) })
}

// callOverrides applies the methods that the app's objects among the operands have for the platform to call: those of
// each operand's declared type. They may run later, but the order of effects does not matter.
func (p *platformCall) callOverrides() {
	if slices.Equal(p.rule.Overrides, []string{"none"}) {
		return
	}
	var work []handover
	for i, nodes := range p.args {
		t := p.params[i]
		if t.platform == nil || t.platform.Final || t.value || t == p.object || i == 0 && p.selector == "<init>()V" && p.rule.Overrides == nil {
			continue
		}
		for _, n := range nodes {
			work = append(work, handover{on: n, typ: t, operand: true, looks: !p.mayChange(i), receiver: i == 0 && p.call.site != nil})
		}
	}
	p.answers = p.callAll(work, p)
}

// mayChange reports whether the call changes an operand, or makes a view through which it can be changed.
func (o *outer) mayChange(at int) bool {
	is := func(x rules.Operand) bool {
		return x.Index == at-1 && x.Index >= rules.This || x.Index == rules.Args && at > 0
	}
	return slices.ContainsFunc(o.rule.Effects, func(e rules.Effect) bool {
		switch e.Verb {
		case rules.Holds:
			return is(e.Into)
		case rules.Writes, rules.Views, rules.Wraps:
			return slices.ContainsFunc(e.On, is)
		}
		return false
	})
}

// harmless reports whether an outside object is safe to use in spite of a rule that wants the call's own.
func (a *analysis) harmless(n *node, c *cause) bool {
	if c.reason != files && c.reason != unseen {
		return false
	}
	if n.kind == anything {
		return a.immutable(n.parent.typ)
	}
	base := platformBase(n.typ)
	// The app's own kind of InputStream, say, is judged by its code.
	if n.typ.app != nil && !n.typ.iface && (base == a.object || base.super == a.object) {
		return true
	}
	rule, why := a.ruleFor(base.name+"->close()V", nil)
	return why == nil && base.is(a.typeOf("Ljava/io/Closeable;")) && !rule.Has(rules.Own)
}
