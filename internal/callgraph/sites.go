package callgraph

import (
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
	answers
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
		l.add(pc, Site{Kind: kind, Targets: l.intern(targets), Unknown: unknown})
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
	r := l.ref(dexfmt.MethodID(st.id))
	l.classify(r)
	site := Site{Kind: Direct}
	if st.op == callVirtual && r.inert && r.name != "clone" {
		site = Site{Kind: Virtual, Targets: l.outside(r.class.outer(), r.selector).alone()} // It is final.
	} else if st.op == callVirtual {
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
