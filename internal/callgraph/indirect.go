package callgraph

import (
	"cmp"

	"github.com/dexwright/dexwright/dexfmt"
)

// Why a site may have other targets.
const (
	unknownClass    = "the class is not a constant"
	unknownMethod   = "the method is not a constant"
	platformMember  = "it calls the platform by reflection"
	unknownHandle   = "it calls a method handle"
	unknownLinkage  = "a bootstrap method chooses the target"
	unknownStream   = "a stream names the classes"
	unknownReceiver = "the receiver may have been made by unseen code"
	unknownArgument = "an argument may have been made by unseen code"
	unknownLoaded   = "it loads code"
	notAnalysed     = "reflection is resolved only in reachable methods"
	unboundNative   = "no library has a function for it"
	foreignNative   = "its library is not ARM code"
	unresolvedJNI   = "its native code makes calls that could not be resolved"
)

// An indirection is what a place can run other than by naming it in an invoke.
type indirection struct {
	targets []*Method
	unknown string
	// includes lists others that many places share, and whose targets are this one's too.
	includes []*indirection
}

func (in *indirection) include(other *indirection) { in.includes = append(in.includes, other) }

// flatten returns the targets, in any order and perhaps repeated, and the first doubt of an indirection and all that it includes.
func (in *indirection) flatten() (targets []*Method, unknown string) {
	seen := map[*indirection]bool{in: true}
	for todo := []*indirection{in}; len(todo) > 0; todo = todo[1:] {
		targets, unknown = append(targets, todo[0].targets...), cmp.Or(unknown, todo[0].unknown)
		for _, other := range todo[0].includes {
			if !seen[other] {
				seen[other], todo = true, append(todo, other)
			}
		}
	}
	return targets, unknown
}

func (f frame) indirection(v value) *indirection {
	m := f.method
	if m.indirect == nil {
		m.indirect = map[value]*indirection{}
	}
	if m.indirect[v] == nil {
		m.indirect[v] = new(indirection)
	}
	return m.indirect[v]
}

const calledIndirectly = "called by reflection or from native code"

func (b *builder) initialiseFrom(in *indirection, c *Class) {
	b.initialise(c)
	in.targets = append(in.targets, c.initialisers()...)
}

// construct makes an instance of a class with those of its constructors that suit.
func (b *builder) construct(in *indirection, c *Class, suits func(*Method) bool) *object {
	var made *object
	for _, m := range c.Methods {
		if m.selector.name == "<init>" && c.isConcrete() && suits(m) {
			made = b.instantiate(c)
			b.initialiseFrom(in, c)
			b.callOn(in, made, m)
		}
	}
	return made
}

func anyMethod(*Method) bool      { return true }
func takesNothing(m *Method) bool { return len(m.selector.params) == 0 }

// each calls see for the objects of a type in a node, with each vague one replaced by its candidates. It may do so
// several times for one object.
func (b *builder) each(n *node, typ *Class, see func(*object)) {
	b.watch(n, func(o *object) {
		switch {
		case !o.isVague() && o.class.Extends(typ):
			see(o)
		case o.isVague() && mayOverlap(o.class, typ):
			b.watch(candidates(o.kind, narrower(o.class, typ)), see)
		}
	})
}

// callIndirectly lets the platform call a ref, and a virtual method on any object that it holds.
func (b *builder) callIndirectly(r *ref) *indirection {
	if r.indirect != nil {
		return r.indirect
	}
	in, m := new(indirection), r.declared
	r.indirect = in
	switch {
	case r.name == "<init>" && m != nil:
		if made := b.construct(in, r.class, func(other *Method) bool { return other == m }); made != nil {
			b.put(made, b.platform)
		}
	case m != nil && m.is(dexfmt.Static):
		b.initialiseFrom(in, m.Class)
		b.start(m, calledIndirectly)
		in.targets = append(in.targets, m)
	default:
		if r.class.Def == nil {
			in.targets = append(in.targets, b.outside(r.class, r.selector))
		}
		b.watch(candidates(open, r.class), func(o *object) {
			if o.lambda != nil {
				in.include(&o.lambda.indirection)
			} else if o.kind == exact && o.class.Def != nil && r.name != "<init>" {
				b.callOn(in, o, b.dispatch(o.class, r))
			}
		})
	}
	return in
}

// callOn lets the platform call a method, which may be nil, on an object.
func (b *builder) callOn(in *indirection, receiver *object, m *Method) {
	if m == nil {
		return
	}
	if n := len(in.targets); n == 0 || in.targets[n-1] != m {
		in.targets = append(in.targets, m)
	}
	if m.Def != nil {
		b.startOn(receiver, m, calledIndirectly)
	}
}

// lastFieldHandle is the greatest kind of method handle that accesses a field.
const lastFieldHandle = 3

// callHandle lets the platform use a method handle.
func (f frame) callHandle(in *indirection, id dexfmt.MethodHandleID) {
	h := f.pool.MethodHandle(id)
	if h.Kind <= lastFieldHandle {
		field := f.field(dexfmt.FieldID(h.Member))
		f.initialiseFrom(in, field.Class)
		f.expose(field)
		return
	}
	in.include(f.callIndirectly(f.ref(dexfmt.MethodID(h.Member))))
}

func (f frame) invokePolymorphic(v value) {
	f.define(v, f.fromPlatform(f.object))
	f.indirection(v).unknown = unknownHandle
	f.callPlatform(f.nodes(f.method.body[v].args), nil, nil)
}

// A lambda is the objects that one invoke-custom of LambdaMetafactory makes. What they capture and what they are called
// with counts as passing through the platform.
type lambda struct {
	indirection
	name string
	link func()
}

func (l *lambda) bodies() []*Method {
	targets, _ := l.flatten()
	return targets
}

func (l *lambda) implements(r *ref) bool { return l.name == r.name }

func (b *builder) runLambda(o *object) {
	if link := o.lambda.link; link != nil {
		o.lambda.link = nil
		link()
	}
}

// lambdaOf returns the interface, the method's name and the handle of its body, if a call site makes a lambda.
func (l *linker) lambdaOf(site []dexfmt.Value) (*Class, string, dexfmt.MethodHandleID) {
	const body = 4
	if len(site) <= body || site[0].Kind != dexfmt.MethodHandleValue || site[1].Kind != dexfmt.StringValue ||
		site[2].Kind != dexfmt.ProtoValue || site[body].Kind != dexfmt.MethodHandleValue {
		return nil, "", 0
	}
	bootstrap := l.pool.MethodHandle(dexfmt.MethodHandleID(site[0].Bits))
	if bootstrap.Kind <= lastFieldHandle || l.ref(dexfmt.MethodID(bootstrap.Member)).class.Name != "Ljava/lang/invoke/LambdaMetafactory;" {
		return nil, "", 0
	}
	return l.prototype(dexfmt.ProtoID(site[2].Bits)).result, l.pool.String(dexfmt.StringID(site[1].Bits)), dexfmt.MethodHandleID(site[body].Bits)
}

func (f frame) invokeCustom(v value) {
	st := &f.method.body[v]
	site := f.pool.CallSite(dexfmt.CallSiteID(st.id))
	if typ, name, body := f.lambdaOf(site); typ != nil {
		o := f.newObject(exact, typ)
		o.lambda = &lambda{name: name}
		o.lambda.link = func() { f.callHandle(&o.lambda.indirection, body) }
		f.exist(o)
		f.define(v, o.alone)
	} else {
		in := f.indirection(v)
		in.unknown = unknownLinkage
		for _, constant := range site {
			if constant.Kind == dexfmt.MethodHandleValue {
				f.callHandle(in, dexfmt.MethodHandleID(constant.Bits))
			}
		}
		f.define(v, f.fromPlatform(f.object))
	}
	f.callPlatform(f.nodes(st.args), nil, nil)
}
