package callgraph

import (
	"encoding/binary"
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// A lister writes the sites of methods, once the builder has found all objects.
type lister struct {
	*builder
	*linker
	method *Method
	body   []step
	// solved is set if the method's values have nodes. If not, they have their declared types.
	solved bool
	sites  []Site
	key    []byte
	// known lets the sites that name one method and have the same objects share their targets.
	known    map[question]Site
	views    map[seenAs][]*Method
	invokers []*Method
}

type question struct {
	ref     *ref
	kind    SiteKind
	solved  bool
	objects string
}

func (l *lister) list(m *Method) {
	l.method, l.linker, l.solved, l.sites = m, l.linkerOf(m.Class.Def.Pool), m.activation != nil, l.sites[:0]
	switch {
	case m.is(dexfmt.Native) && l.solved:
		l.addIndirect(-1, FromNative, m.indirect[0])
	case m.is(dexfmt.Native):
		l.addIndirect(-1, FromNative, l.nativeSite(m))
	case l.solved:
		l.body = m.body
	default:
		l.body = l.read(m)
	}
	for v := 0; v < len(l.body) && !m.is(dexfmt.Native); v++ {
		l.listStep(value(v))
	}
	if len(l.sites) > 0 {
		m.Sites = slices.Clone(l.sites)
	}
}

func (l *lister) add(pc int32, site Site) {
	if site.PC = pc; len(site.Targets) > 0 || site.Unknown != "" || site.Kind <= Virtual {
		l.sites = append(l.sites, site)
	}
}

func (l *lister) addIndirect(pc int32, kind SiteKind, in *indirection) {
	if in != nil {
		targets, unknown := in.flatten()
		l.add(pc, Site{Kind: kind, Targets: targets, Unknown: unknown})
	}
}

// addInitialisers leaves out those that have begun by the time that the method runs.
func (l *lister) addInitialisers(pc int32, c *Class) {
	inits, begun := c.initialisers(), l.method.Class.initialisers()
	if has := func(m *Method) bool { return slices.Contains(begun, m) }; slices.ContainsFunc(inits, has) {
		if c == l.method.Class {
			return
		}
		inits = slices.DeleteFunc(slices.Clone(inits), has)
	}
	l.add(pc, Site{Kind: Initialise, Targets: inits})
}

func (l *lister) listStep(v value) {
	switch st := &l.body[v]; st.op {
	case newObject:
		c := l.owner(dexfmt.TypeID(st.id))
		l.addInitialisers(st.pc, c)
		if m := l.finaliser(c); m != nil {
			l.add(st.pc, Site{Kind: Callback, Targets: []*Method{m}})
		}
	case getStatic, putStatic:
		l.addInitialisers(st.pc, l.field(dexfmt.FieldID(st.id)).Class)
	case callVirtual, callSuper, callDirect, callStatic:
		l.listInvoke(v)
	case constHandle, callPolymorphic, callCustom:
		if l.solved {
			l.addIndirect(st.pc, Reflective, l.method.indirect[v])
		} else {
			l.add(st.pc, Site{Kind: Reflective, Unknown: notAnalysed})
		}
	}
}

func (l *lister) listInvoke(v value) {
	st := &l.body[v]
	r := l.linker.ref(dexfmt.MethodID(st.id))
	l.classify(r)
	site := Site{Kind: Direct}
	if st.op == callVirtual {
		site = l.virtualSite(r, l.receivers(st, r))
	} else if m := l.target(l.method, st, r); m != nil {
		if site.Targets = m.alone(); st.op == callStatic {
			l.addInitialisers(st.pc, m.Class)
		}
	}
	l.add(st.pc, site)
	if n := len(site.Targets); n == 0 || site.Targets[n-1].Def != nil {
		return
	}
	if !r.inert {
		l.add(st.pc, l.callbackSite(st, r))
	}
	switch {
	case r.model == nil:
	case l.solved:
		l.addIndirect(st.pc, Reflective, l.method.indirect[v])
	case r.model.runs:
		l.addIndirect(st.pc, Reflective, l.guessModel(st, r))
	}
}

// guessModel resolves the reflection of a method that is not reachable, which it does only for enums.
func (l *lister) guessModel(st *step, r *ref) *indirection {
	if len(st.args) > 0 && r.class.Name == "Ljava/lang/Enum;" {
		if from := &l.body[st.args[0]]; from.op == constClass {
			enum := l.owner(dexfmt.TypeID(from.id))
			return &indirection{targets: slices.Concat(enum.initialisers(), l.findMembers(memberList{class: enum, name: "values"}))}
		}
	}
	return &indirection{unknown: notAnalysed}
}

// alone returns a list of only this method.
func (m *Method) alone() []*Method {
	if m.self[0] == nil {
		m.self[0] = m
	}
	return m.self[:]
}

func (l *lister) receivers(st *step, r *ref) set {
	if l.Algorithm != VTA || r.class.Def == nil && r.class.isFinal() {
		return l.fromPlatform(r.class).objects
	}
	if objects := l.objectsOf(st.args[0]); len(objects) > 0 || r.class.Def != nil {
		return objects
	}
	return l.instance(r.class).alone.objects
}

func (l *lister) objectsOf(v value) set {
	if !l.solved {
		return l.declared(v, 0)
	}
	if n := l.method.values[v]; n != nil {
		return n.objects
	}
	return nil
}

// declared returns the objects of a value by the types that the method itself shows.
func (l *lister) declared(v value, depth int) (objects set) {
	const maxDepth = 3
	from := sources(l.body, v)
	for _, st := range from {
		var n *node
		switch typ := l.typeOf(st); {
		case st.op == newObject:
			n = l.instance(typ).alone
		case st.op == parameter && !l.method.is(dexfmt.Static) && st.id == 0:
			n = l.fromPlatform(l.method.Class)
		case st.op == parameter && !l.method.is(dexfmt.Static):
			n = l.fromPlatform(l.method.selector.params[st.id-1])
		case st.op == parameter:
			n = l.fromPlatform(l.method.selector.params[st.id])
		case st.op == getElement && depth < maxDepth:
			n = new(node)
			for number := range l.declared(st.args[0], depth+1).all() {
				l.flow(l.elementsOf(l.objects[number]), n)
			}
		case typ != nil:
			n = l.fromPlatform(typ)
		default:
			n = l.fromPlatform(l.object)
		}
		if len(from) == 1 {
			return n.objects
		}
		for _, w := range n.objects {
			objects.add(w)
		}
	}
	return objects
}

// remember answers a question about the objects in l.key once.
func (l *lister) remember(r *ref, kind SiteKind, answer func(*Site)) Site {
	site, ok := l.known[question{r, kind, l.solved, string(l.key)}]
	if !ok {
		site.Kind = kind
		answer(&site)
		site.Targets = sorted(site.Targets)
		l.known[question{r, kind, l.solved, string(l.key)}] = site
	}
	return site
}

func (l *lister) addToKey(objects set) {
	for _, w := range objects {
		l.key = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(l.key, uint32(w.at)+1), w.bits)
	}
	l.key = append(l.key, 0, 0, 0, 0)
}

// expand calls see for each object that a vague one of a type can be, apart from the platform's own.
func (l *lister) expand(kind objectKind, typ *Class, byHierarchy bool, see func(*object)) {
	if byHierarchy {
		for _, c := range typ.concrete {
			see(l.instance(c))
		}
		kind = wild // for the lambdas and proxies
	}
	for number := range candidates(kind, typ).objects.all() {
		see(l.objects[number])
	}
}

func (l *lister) virtualSite(r *ref, receivers set) Site {
	l.key = l.key[:0]
	l.addToKey(receivers)
	return l.remember(r, Virtual, func(site *Site) {
		byHierarchy := !l.solved || l.Algorithm == CHA
		see := func(o *object) {
			if o.class.Def != nil || o.about == nil {
				site.Targets = l.appendTargets(site.Targets, o, r)
			}
		}
		var doubtful []*Class
		for number := range receivers.all() {
			o := l.objects[number]
			if !o.isVague() {
				site.Targets = l.appendTargets(site.Targets, o, r)
				continue
			}
			if !mayOverlap(o.class, r.class) {
				continue
			}
			bound := narrower(o.class, r.class)
			if bound.isImplemented() {
				site.Targets = append(site.Targets, l.outside(bound.platformType(), r.selector))
			}
			l.expand(o.kind, bound, byHierarchy, see)
			if o.kind == wild || l.blind && bound.Def != nil {
				doubtful = append(doubtful, bound)
			}
		}
		if len(receivers) == 0 && l.blind {
			doubtful = append(doubtful, r.class)
		}
		site.Targets = sorted(site.Targets)
		if !byHierarchy && slices.ContainsFunc(doubtful, func(c *Class) bool { return l.lacks(site.Targets, c, r) }) {
			site.Unknown = unknownReceiver
		}
	})
}

// lacks reports whether the class hierarchy gives a call on a type more targets than it has.
func (l *lister) lacks(targets []*Method, typ *Class, r *ref) bool {
	return slices.ContainsFunc(typ.concrete, func(c *Class) bool {
		m := l.dispatch(c, r)
		if m == nil || m.Def == nil {
			return false
		}
		_, found := slices.BinarySearchFunc(targets, m.ID, func(t *Method, id int) int { return t.ID - id })
		return !found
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
		return append(append(targets, l.invocationHandlers()...), l.outside(l.Graph.class("Ljava/lang/reflect/Proxy;"), r.selector))
	}
	if m := l.dispatch(o.class, r); m != nil {
		return append(targets, m)
	}
	return targets
}

func (l *lister) invocationHandlers() []*Method {
	if l.invokers == nil {
		l.invokers = append([]*Method{}, l.Held("invoke(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;")...)
	}
	return l.invokers
}

// byHierarchy returns all that a call of a ref can run.
func (b *builder) byHierarchy(r *ref) (targets []*Method) {
	if m := r.declared; m != nil && (m.is(dexfmt.Static) || r.name == "<init>") {
		return m.alone()
	}
	if r.class.Def == nil {
		targets = append(targets, b.outside(r.class, r.selector))
	}
	return append(targets, b.overriders(r)...)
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

// callbackSite lists what the platform can call on the arguments of a call, through their parameters' types.
func (l *lister) callbackSite(st *step, r *ref) Site {
	first := len(st.args) - len(r.params)
	typeOf := func(i int) *Class {
		switch {
		case i >= first:
			return r.params[i-first]
		case r.class.Def != nil:
			return r.class.outer()
		}
		return r.class
	}
	var buffer [8]set
	args, any := buffer[:0], false
	l.key = l.key[:0]
	for i, v := range st.args {
		var objects set
		if typ := typeOf(i); typ != nil && (len(typ.concrete) > 0 || typ.element != nil || typ.isInterface()) {
			objects = l.objectsOf(v)
		}
		l.addToKey(objects)
		args, any = append(args, objects), any || len(objects) > 0
	}
	if !any {
		return Site{Kind: Callback}
	}
	return l.remember(r, Callback, func(site *Site) {
		for i, objects := range args {
			for number := range objects.all() {
				// An object of the platform's is not among the app's objects that may be the receiver.
				if o := l.objects[number]; i >= first || !o.isVague() || o.class.Def != nil {
					site.Targets = l.appendCallbacks(site.Targets, o, typeOf(i), maxArrayDepth)
				}
			}
		}
	})
}

// maxArrayDepth bounds the look into arrays, which can hold themselves.
const maxArrayDepth = 2

func (l *lister) appendCallbacks(targets []*Method, o *object, typ *Class, depth int) []*Method {
	switch {
	case o.class.element != nil && typ.element != nil && depth > 0:
		if elements := l.elementsOf(o); elements != nil {
			for number := range elements.objects.all() {
				targets = l.appendCallbacks(targets, l.objects[number], typ.element, depth-1)
			}
		}
	case o.isVague() && mayOverlap(o.class, typ):
		return append(targets, l.vagueCallbacks(o, typ)...)
	case o.lambda != nil && typ.isInterface():
		return append(targets, o.lambda.bodies()...)
	case o.kind == proxy:
		return append(targets, l.invocationHandlers()...)
	case o.kind == exact && o.class.isConcrete() && (o.held || !l.solved):
		for _, m := range l.callbacksOf(o.class) {
			if overrides(m.selector, typ) {
				targets = append(targets, m)
			}
		}
	}
	return targets
}

func (l *lister) vagueCallbacks(o *object, typ *Class) []*Method {
	key := seenAs{o, typ, l.solved}
	targets, known := l.views[key]
	if !known {
		l.expand(o.kind, narrower(o.class, typ), !l.solved, func(o *object) { targets = l.appendCallbacks(targets, o, typ, 0) })
		targets = slices.Clone(sorted(targets))
		l.views[key] = targets
	}
	return targets
}

type seenAs struct {
	object *object
	typ    *Class
	solved bool
}
