package callgraph

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

const proxyType = "Ljava/lang/reflect/Proxy;"

func (l *lister) virtualSite(r *ref, receivers set) Site {
	l.key = l.key[:0]
	receivers = l.narrow(receivers, r.class)
	return l.remember(r, Virtual, func(site *Site) {
		byHierarchy := !l.solved || l.Algorithm == CHA
		add := func(targets []*Method, o *object) []*Method { return l.appendTargets(targets, o, r) }
		addOwn := func(targets []*Method, o *object) []*Method {
			if o == o.class.instance && !l.overridesIn(o.class, r) {
				return targets
			}
			return add(targets, o)
		}
		doubtful := len(receivers) == 0 && l.blind && len(r.class.concrete) > 0
		for number := range receivers.all() {
			o := l.objects[number]
			if !o.isVague() {
				site.Targets = add(site.Targets, o)
				continue
			}
			if o.class.isImplemented() {
				site.Targets = append(site.Targets, l.outside(o.class.platformType(), r.selector))
			}
			add := add
			if o.class.Def == nil {
				add = addOwn // The platform's type stands for all its subclasses' versions of the method.
			}
			seen := l.expand(view{object: o, ref: r, solved: l.solved}, byHierarchy, add)
			site.Targets = append(site.Targets, seen...)
			if !byHierarchy && !doubtful && (o.kind == wild || l.blind && o.class.Def != nil) {
				doubtful = hasOthers(l.expand(view{object: o, ref: r}, true, add), seen)
			}
		}
		if doubtful && !byHierarchy {
			site.Unknown = unknownReceiver
		}
	})
}

// overridesIn reports whether a virtual call on an instance of a class runs the app's code.
func (g *Graph) overridesIn(c *Class, r *ref) bool {
	if !c.mayDefine(r.selector) {
		return false
	}
	m := g.dispatch(c, r)
	return m != nil && m.Def != nil
}

// hasOthers reports whether a sorted list has a method of the app's that another lacks.
func hasOthers(all, some []*Method) bool {
	return slices.ContainsFunc(all, func(m *Method) bool {
		_, found := slices.BinarySearchFunc(some, m.ID, func(t *Method, id int) int { return t.ID - id })
		return !found && m.Def != nil
	})
}

// platformType returns the class itself, or for an annotation of the app's the platform's interface that it extends.
func (c *Class) platformType() *Class {
	if c.Def != nil && len(c.Interfaces) > 0 && c.Interfaces[0].Def == nil {
		return c.Interfaces[0]
	}
	return c.outer()
}

// appendTargets adds what a call runs on an object that is not vague.
func (l *lister) appendTargets(targets []*Method, o *object, r *ref) []*Method {
	switch {
	case !r.accepts(o):
		return targets
	case o.lambda != nil && o.lambda.implements(r):
		return append(targets, o.lambda.bodies()...)
	case o.kind == proxy:
		return append(append(targets, l.invocationHandlers()...), l.outside(l.Graph.class(proxyType), r.selector))
	}
	if m := l.dispatch(o.class, r); m != nil {
		return append(targets, m)
	}
	return targets
}

func (l *lister) invocationHandlers() []*Method {
	if l.invokers == nil {
		l.invokers = append([]*Method{}, l.Held("invoke("+objectType+methodType+"["+objectType+")"+objectType)...)
	}
	return l.invokers
}

// byHierarchy returns all that a call of a ref can run.
func (g *Graph) byHierarchy(r *ref) (targets []*Method) {
	if m := r.declared; m != nil && (m.is(dexfmt.Static) || r.name == "<init>") {
		return []*Method{m}
	}
	if r.class.Def == nil {
		targets = append(targets, g.outside(r.class, r.selector))
	}
	return append(targets, g.overriders(r)...)
}

// overriders returns what a virtual call runs on each of the app's classes that it can be made on.
func (g *Graph) overriders(r *ref) (targets []*Method) {
	for _, c := range r.class.concrete {
		if m := g.dispatch(c, r); m != nil {
			targets = append(targets, m)
		}
	}
	return targets
}

// mayCallBack reports whether the platform can call the app through a variable of a type.
func mayCallBack(typ *Class) bool {
	for typ != nil && typ.isArray() {
		typ = typ.element
	}
	return typ != nil && (len(typ.concrete) > 0 || typ.isInterface())
}

// callbackSite lists what the platform can call on the arguments of a call, through their parameters' types. The
// receiver counts too, if it is the app's and the method is one that it inherits.
func (l *lister) callbackSite(st *step, r *ref) Site {
	type argument struct {
		typ     *Class
		objects set
	}
	var buffer [8]argument
	args, first, empty := buffer[:0], len(st.args)-len(r.params), true
	l.key = l.key[:0]
	for i, v := range st.args {
		arg := argument{typ: r.class.platformType()}
		if i >= first {
			arg.typ = r.params[i-first]
		} else if !r.class.isInterface() {
			arg.typ = r.class.outer()
		}
		if mayCallBack(arg.typ) {
			arg.typ, arg.objects = l.handedOver(v, arg.typ)
		}
		args, empty = append(args, arg), empty && len(arg.objects) == 0
	}
	if empty {
		return Site{Kind: Callback}
	}
	l.key = append(l.key, byte(st.op))
	return l.remember(r, Callback, func(site *Site) {
		for i, arg := range args {
			for number := range arg.objects.all() {
				o := l.objects[number]
				if o.kind == wild && l.solved && l.mayHaveOtherCallbacks(o, arg.typ) {
					site.Unknown = unknownArgument
				}
				if i >= first {
					site.Targets = l.appendCallbacks(site.Targets, o, arg.typ, maxArrayDepth)
				} else {
					site.Targets = l.appendOwnCallbacks(site.Targets, o, arg.typ, r, st.op == callVirtual)
				}
			}
		}
	})
}

// mayHaveOtherCallbacks reports whether the class hierarchy gives a wild object more callbacks than the analysis did.
func (l *lister) mayHaveOtherCallbacks(o *object, typ *Class) bool {
	seen := l.appendCallbacks(nil, o, typ, 0)
	l.solved = false
	defer func() { l.solved = true }()
	return hasOthers(l.appendCallbacks(nil, o, typ, 0), seen)
}

// handedOver returns the objects of an argument, and the type that the platform sees. For variable arguments, those are
// the elements.
func (l *lister) handedOver(v value, typ *Class) (*Class, set) {
	elements, literal := literalElements(l.body, v)
	if !literal || typ.element == nil {
		return typ, l.narrow(l.objectsOf(v), typ)
	}
	var objects set
	for _, element := range elements {
		for _, w := range l.objectsOf(element) {
			objects.add(w)
		}
	}
	l.key = append(l.key, '[')
	return typ.element, l.narrow(objects, typ.element)
}

// appendOwnCallbacks is appendCallbacks for a receiver. It passes over the classes that override a virtual call.
func (l *lister) appendOwnCallbacks(targets []*Method, o *object, typ *Class, r *ref, virtual bool) []*Method {
	add := func(targets []*Method, o *object) []*Method {
		if o.kind != exact || !o.class.isConcrete() || virtual && l.overridesIn(o.class, r) {
			return targets
		}
		return l.appendCallbacks(targets, o, typ, 0)
	}
	switch {
	case !o.isVague():
		return add(targets, o)
	case !virtual || r.owners == nil && !typ.isInterface():
		return l.appendCallbacks(targets, o, typ, 0)
	}
	return append(targets, l.expand(view{o, r, typ, l.solved}, !l.solved, add)...)
}

// maxArrayDepth bounds the look into arrays, which can hold themselves.
const maxArrayDepth = 2

func (l *lister) appendCallbacks(targets []*Method, o *object, typ *Class, depth int) []*Method {
	switch {
	case o.class.isArray():
		if elements := l.elementsOf(o); elements != nil && typ.element != nil && depth > 0 {
			for number := range elements.objects.all() {
				targets = l.appendCallbacks(targets, l.objects[number], typ.element, depth-1)
			}
		}
	case o.isVague():
		add := func(targets []*Method, o *object) []*Method { return l.appendCallbacks(targets, o, typ, 0) }
		return append(targets, l.expand(view{object: o, typ: typ, solved: l.solved}, !l.solved, add)...)
	case o.lambda != nil && typ.isInterface():
		return append(targets, o.lambda.bodies()...)
	case o.kind == proxy:
		return append(targets, l.invocationHandlers()...)
	case o.kind == exact && o.class.isConcrete() && (o.held || !l.solved):
		return append(targets, l.callbacksAs(o, typ)...)
	}
	return targets
}

// callbacksAs returns the methods of an exact object that the platform can call through a type.
func (l *lister) callbacksAs(o *object, typ *Class) []*Method {
	all := l.callbacksOf(o.class)
	if len(all) == 0 {
		return nil
	}
	found, known := l.views[view{object: o, typ: typ}]
	if !known {
		found = slices.DeleteFunc(slices.Clone(all), func(m *Method) bool { return !overrides(m.selector, typ) })
		l.views[view{object: o, typ: typ}] = found
	}
	return found
}
