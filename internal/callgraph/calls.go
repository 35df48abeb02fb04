package callgraph

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// maxLinks is the number of targets with which a call keeps its arguments and result apart from those of other calls.
const maxLinks = 16

// A call is a virtual call being resolved.
type call struct {
	*ref
	args   []*node // the receiver first
	result *node
	links  []*Method
	linked map[*Method]bool // in place of links, in a ref's shared call
	// joined is set once the ref's shared call does its work, and leaves once it can go to the platform.
	joined, leaves bool
}

// inert lists platform methods that neither keep their receiver and arguments nor call them.
var inert = map[string]bool{
	"Ljava/lang/Object;-><init>": true, "Ljava/lang/Object;->getClass": true, "Ljava/lang/Object;->clone": true,
	"Ljava/lang/Object;->notify": true, "Ljava/lang/Object;->notifyAll": true, "Ljava/lang/Object;->wait": true,
	"Ljava/lang/Enum;-><init>": true, "Ljava/lang/Enum;->name": true, "Ljava/lang/Enum;->ordinal": true,
	"Ljava/lang/System;->identityHashCode": true, "Ljava/lang/Thread;->holdsLock": true,
	"Ljava/lang/Class;->isInstance": true, "Ljava/lang/Class;->isAssignableFrom": true,
	"Ljava/lang/Class;->desiredAssertionStatus": true, "Ljava/lang/Class;->getClassLoader": true,
	"Ljava/lang/Class;->getSimpleName": true, "Ljava/lang/Class;->getName": true, "Ljava/lang/Class;->getCanonicalName": true,
	"Ljava/lang/Class;->cast": true, "Ljava/lang/Class;->asSubclass": true, "Ljava/lang/Class;->getSuperclass": true,
	"Ljava/util/Objects;->requireNonNull": true,
}

// lookUpAPI finds a method in a table of platform methods, under its class or a superclass.
func lookUpAPI[T any](table map[string]T, c *Class, name string) (found T) {
	var buffer [256]byte
	for at := c.outer(); at != nil; at = at.Super {
		if found, ok := table[string(append(append(append(buffer[:0], at.Name...), "->"...), name...))]; ok {
			return found
		}
		if name == "<init>" {
			break
		}
	}
	return found
}

// classify looks a ref up in the tables of platform methods, once.
func (g *Graph) classify(r *ref) {
	if r.classified {
		return
	}
	if r.classified = true; r.declared == nil && !g.isOverload(r) {
		r.inert, r.model = lookUpAPI(inert, r.class, r.name), lookUpAPI(models, r.class, r.name)
	}
}

// isOverload reports whether a ref only shares its name with the method that the tables mean.
func (g *Graph) isOverload(r *ref) bool {
	switch r.name {
	case "clone": // A collection's own shares its content with the copy.
		return len(r.params) > 0 || r.result != g.object || !r.class.isArray() && (r.class.outer() != g.object || r.class.isInterface())
	case "getClass", "notify", "notifyAll", "name", "ordinal":
		return len(r.params) > 0
	case "wait":
		return slices.ContainsFunc(r.params, func(c *Class) bool { return c != nil })
	case "requireNonNull":
		return len(r.params) > 1 && r.params[1] != g.class(stringType)
	}
	return false
}

// target returns what a step other than a virtual call runs, or nil if it can only throw.
func (g *Graph) target(caller *Method, st *step, r *ref) *Method {
	if st.op == callSuper {
		return g.super(caller.Class, r)
	}
	if m := g.direct(r); m != nil && (m.Def == nil || m.is(dexfmt.Static) == (st.op == callStatic)) {
		return m
	}
	return nil
}

func (f frame) invoke(v value) {
	st := &f.method.body[v]
	r := f.ref(dexfmt.MethodID(st.id))
	f.classify(r)
	var target *Method
	if st.op != callVirtual {
		if target = f.target(f.method, st, r); target == nil {
			return
		}
	}
	switch {
	case target != nil && target.Def != nil:
		if st.op == callStatic {
			f.initialise(target.Class)
		}
		f.reach(target)
		f.define(v, target.result)
		for i, param := range target.params {
			f.flow(f.arg(st, i), param)
		}
	case r.model != nil:
		f.applyModel(v, r, target == nil)
	case target != nil || r.class.Def == nil && r.class.isFinal():
		f.define(v, f.fromPlatform(r.result))
		if !r.inert {
			f.callPlatform(f.nodes(st.args), nil, nil)
		}
	default:
		c := &call{ref: r}
		if r.result != nil {
			c.result = f.define(v, new(node))
		}
		c.args = f.nodes(st.args)
		f.resolve(c)
	}
}

// callPlatform hands the arguments to the platform, which gives a result of a type.
func (b *builder) callPlatform(args []*node, typ *Class, result *node) {
	for _, arg := range args {
		b.flow(arg, b.platform)
	}
	b.flow(b.fromPlatform(typ), result)
}

// resolve links a virtual call to its targets, now and later.
func (b *builder) resolve(c *call) {
	if b.Algorithm != VTA {
		b.callPlatform(c.args[1:], c.ref.result, c.result)
		if c.class.Def == nil && !c.inert {
			b.flow(c.args[0], b.platform)
		}
		b.share(c.ref)
		return
	}
	if c.class.Def == nil {
		b.unreceived = append(b.unreceived, c)
	}
	b.watch(c.args[0], func(o *object) {
		switch {
		case o.isVague():
			b.receiveVague(c, o)
		case !c.joined:
			b.receive(c, o)
		}
	})
}

// share returns the call that stands for all calls of a ref with many receivers. That keeps the number of flows near
// that of sites plus targets, and not their product. Each site still gets the targets of its own receivers.
func (b *builder) share(r *ref) *call {
	if r.shared != nil {
		return r.shared
	}
	c := &call{ref: r, args: []*node{b.newNode(r.class)}, linked: map[*Method]bool{}}
	r.shared, c.args[0].isPool = c, true
	if b.Algorithm == VTA {
		c.result = b.variable(r.result)
		for _, param := range r.params {
			c.args = append(c.args, b.variable(param))
		}
	}
	b.watch(c.args[0], func(o *object) {
		if o.isVague() {
			b.flow(candidates(o.kind, o.class), c.args[0])
		} else {
			b.receive(c, o)
		}
	})
	if b.Algorithm != VTA {
		b.flow(candidates(wild, r.class), c.args[0])
	}
	for i := 0; b.Algorithm == CHA && i < len(r.class.concrete); i++ {
		b.put(b.instance(r.class.concrete[i]), c.args[0])
	}
	return c
}

func (b *builder) join(c *call) {
	if !c.joined {
		c.joined = true
		shared := b.share(c.ref)
		for i, arg := range c.args {
			b.flow(arg, shared.args[i])
		}
		b.flow(shared.result, c.result)
	}
}

// isImplemented reports whether the platform can make an instance of a type by itself.
func (c *Class) isImplemented() bool { return c.Def == nil || c.Def.Access&dexfmt.AnnotationType != 0 }

func (b *builder) receiveVague(c *call, o *object) {
	if !mayOverlap(o.class, c.class) {
		return
	}
	bound := narrower(o.class, c.class)
	if bound.isImplemented() {
		b.leave(c)
		if o.kind == wild {
			// What comes out of a wild collection is wild.
			b.flow(b.fromAnywhere(c.ref.result), c.result)
		}
	}
	if o.kind == wild && bound.Def != nil && len(candidates(wild, bound).objects) == 0 {
		b.expected = append(b.expected, bound)
	}
	if len(bound.concrete) > 0 || bound.isInterface() {
		b.join(c)
	}
}

func (b *builder) leave(c *call) {
	if !c.leaves && b.Algorithm == VTA {
		c.leaves = true
		b.callPlatform(c.args[1:], c.ref.result, c.result)
	}
}

// accepts reports whether an object that is not vague can be the receiver of a ref.
func (r *ref) accepts(o *object) bool {
	return o.class.Extends(r.class) || r.class.Def == nil && o.class.hasMissingSuper()
}

func (b *builder) receive(c *call, o *object) {
	if !c.accepts(o) {
		return
	}
	var m *Method
	switch {
	case o.lambda != nil && o.lambda.implements(c.ref):
		b.leave(c)
		b.runLambda(o)
		return
	case o.kind == exact && o.class.Def != nil:
		if m = b.dispatch(o.class, c.ref); m == nil && o.lambda == nil {
			return
		}
	}
	if m == nil || m.Def == nil {
		b.leave(c)
		if b.Algorithm == VTA && !c.inert {
			b.put(o, b.platform)
		}
		return
	}
	b.link(c, m)
	if b.Algorithm == VTA {
		b.put(o, m.params[0])
	}
}

func (b *builder) link(c *call, m *Method) {
	b.reach(m)
	switch {
	case b.Algorithm != VTA || c.linked[m] || slices.Contains(c.links, m):
		return
	case c.linked != nil:
		c.linked[m] = true
	case len(c.links) == maxLinks:
		b.join(c)
		return
	default:
		c.links = append(c.links, m)
	}
	for i := 1; i < len(c.args); i++ {
		b.flow(c.args[i], m.params[i])
	}
	b.flow(m.result, c.result)
}
