package callgraph

import "github.com/dexwright/dexwright/dexfmt"

// A model says what a platform method does beyond keeping its arguments and calling their overrides.
type model struct {
	apply func(*modelled)
	// gives is set if apply supplies the whole result.
	gives bool
	// runs is set if the method can run code that its arguments only name.
	runs bool
}

// models is keyed like inert.
var models = map[string]*model{}

func init() {
	add := func(m model, class string, names ...string) {
		for _, name := range names {
			models["L"+class+";->"+name] = &m
		}
	}
	const (
		class   = "java/lang/Class"
		reflect = "java/lang/reflect/"
		atomic  = "java/util/concurrent/atomic/"
		lookup  = "java/lang/invoke/MethodHandles$Lookup"
	)
	gives := func(apply func(*modelled)) model { return model{apply: apply, gives: true} }
	runs := func(apply func(*modelled)) model { return model{apply: apply, runs: true} }
	both := func(apply func(*modelled)) model { return model{apply: apply, gives: true, runs: true} }

	add(gives(passes(0)), "java/lang/Object", "clone")
	add(gives(passes(0)), "java/util/Objects", "requireNonNull")
	add(gives(passes(0)), class, "asSubclass")
	add(gives(passes(1)), class, "cast")
	add(gives((*modelled).getClass), "java/lang/Object", "getClass")
	add(gives((*modelled).getName), class, "getName", "getCanonicalName")
	add(gives((*modelled).getSuperclass), class, "getSuperclass")

	add(model{apply: (*modelled).getNested}, class, "getDeclaredClasses", "getClasses")

	add(both((*modelled).forName), class, "forName")
	add(gives((*modelled).forName), "java/lang/ClassLoader", "loadClass")
	add(both((*modelled).newInstance), class, "newInstance")
	add(gives((*modelled).getMembers), class, "getMethod", "getDeclaredMethod", "getMethods", "getDeclaredMethods",
		"getConstructor", "getDeclaredConstructor", "getConstructors", "getDeclaredConstructors")
	add(runs((*modelled).useMember), reflect+"Method", "invoke")
	add(both((*modelled).useMember), reflect+"Constructor", "newInstance")
	add(runs((*modelled).findHandle), lookup, "findVirtual", "findStatic", "findSpecial", "findConstructor", "bind")
	add(runs((*modelled).useMember), lookup, "unreflect", "unreflectSpecial", "unreflectConstructor")
	add(runs((*modelled).newProxy), reflect+"Proxy", "newProxyInstance", "getProxyClass")
	add(runs((*modelled).allocate), "sun/misc/Unsafe", "allocateInstance")
	add(model{apply: (*modelled).getAnnotations}, class, "getAnnotation", "getAnnotations", "getDeclaredAnnotations")
	add(model{apply: (*modelled).getAnnotations}, reflect+"AccessibleObject", "getAnnotation", "getAnnotations", "getDeclaredAnnotations")

	fields := model{apply: (*modelled).getFields}
	add(fields, class, "getField", "getDeclaredField", "getFields", "getDeclaredFields")
	add(fields, atomic+"AtomicReferenceFieldUpdater", "newUpdater")
	add(fields, lookup, "findGetter", "findSetter", "findStaticGetter", "findStaticSetter", "findVarHandle", "findStaticVarHandle")
	add(model{apply: (*modelled).accessField}, reflect+"Field", "get", "set")
	add(model{apply: (*modelled).accessField}, "sun/misc/Unsafe", "getObject", "getObjectVolatile", "putObject", "putObjectVolatile",
		"putOrderedObject", "compareAndSwapObject", "getAndSetObject")

	enums := runs((*modelled).enumConstants)
	add(enums, "java/lang/Enum", "valueOf")
	add(enums, class, "getEnumConstants")
	add(enums, "java/util/EnumSet", "allOf", "noneOf", "of", "range", "copyOf")
	add(enums, "java/util/EnumMap", "<init>")

	add(runs((*modelled).loadServices), "java/util/ServiceLoader", "load", "loadInstalled")
	add(runs((*modelled).instantiateNamed), "android/app/Fragment", "instantiate")
	add(runs((*modelled).animate), "android/animation/ObjectAnimator", "ofFloat", "ofInt", "ofArgb", "ofObject", "setPropertyName")
	add(runs((*modelled).animate), "android/animation/PropertyValuesHolder", "ofFloat", "ofInt", "ofObject", "ofKeyframe")
	add(runs((*modelled).loadAnimator), "android/animation/AnimatorInflater", "loadAnimator", "loadStateListAnimator")

	add(runs((*modelled).serialise), "java/io/ObjectOutputStream", "writeObject", "writeUnshared")
	add(runs((*modelled).serialise), "java/io/ObjectOutput", "writeObject")
	add(runs((*modelled).deserialise), "java/io/ObjectInputStream", "readObject", "readUnshared")
	add(runs((*modelled).deserialise), "java/io/ObjectInput", "readObject")
	unparcel := runs((*modelled).unparcel)
	add(unparcel, "android/os/Parcel", "readSerializable", "readParcelable")
	add(unparcel, "android/os/Bundle", "getSerializable", "getParcelable")
	add(unparcel, "android/content/Intent", "getSerializableExtra", "getParcelableExtra")

	loads := runs(func(c *modelled) { c.in.unknown = unknownLoaded })
	for _, loader := range []string{"BaseDexClassLoader", "DexClassLoader", "PathClassLoader", "InMemoryDexClassLoader", "DelegateLastClassLoader"} {
		add(loads, "dalvik/system/"+loader, "<init>")
	}
}

// modelled is a call of a platform method that has a model.
type modelled struct {
	frame
	v      value
	ref    *ref
	args   []*node
	result *node
	in     *indirection
}

func (f frame) applyModel(v value, r *ref, virtual bool) {
	c := &modelled{frame: f, v: v, ref: r, in: f.indirection(v)}
	if r.result != nil {
		c.result = f.define(v, f.newNode(r.result))
	}
	c.args = f.nodes(f.method.body[v].args)
	switch {
	case virtual && r.name != "getClass" && (len(r.class.concrete) > 0 || r.class.isInterface()):
		f.resolve(&call{ref: r, args: c.args, result: c.result})
	case !r.inert:
		f.callPlatform(c.args, nil, nil)
	}
	if !r.model.gives {
		f.flow(f.fromPlatform(r.result), c.result)
	}
	r.model.apply(c)
}

// A purpose tells apart the work that calls share.
type purpose struct {
	ref    *ref
	detail string
}

// once does work that is the same for all calls of the method, or for all that agree in a detail. The work gets a
// call of its own, whose targets and result become those of each.
func (c *modelled) once(detail string, work func(*modelled)) {
	shared := c.sharedWork[purpose{c.ref, detail}]
	if shared == nil {
		shared = &modelled{frame: c.frame, v: c.v, ref: c.ref, args: c.args, result: new(node), in: new(indirection)}
		c.sharedWork[purpose{c.ref, detail}] = shared
		work(shared)
	}
	c.in.include(shared.in)
	c.flow(shared.result, c.result)
}

func (c *modelled) give(o *object) {
	if o != nil {
		c.put(o, c.result)
	}
}

func (c *modelled) receiver() *node {
	if len(c.args) == len(c.ref.params) {
		return nil // Only code that does not verify calls it so.
	}
	return c.args[0]
}

func passes(arg int) func(*modelled) {
	return func(c *modelled) {
		if arg < len(c.args) {
			c.flow(c.args[arg], c.result)
		}
	}
}

// position returns the index of the first argument of a type, which may be the receiver, or -1.
func (c *modelled) position(typ string) int {
	first := len(c.args) - len(c.ref.params)
	if first == 1 && c.ref.class.Name == typ {
		return 0
	}
	for i, param := range c.ref.params {
		if param != nil && param.Name == typ {
			return first + i
		}
	}
	return -1
}

// argument returns the first argument of a type, or nil.
func (c *modelled) argument(typ string) *node {
	if i := c.position(typ); i >= 0 {
		return c.args[i]
	}
	return nil
}

// names returns the constants that the first String argument can be, and whether it can be nothing else.
func (c *modelled) names() (names []string, complete bool) {
	i := c.position(stringType)
	if i < 0 {
		return nil, false
	}
	complete = true
	for _, st := range sources(c.method.body, c.method.body[c.v].args[i]) {
		if st.op == constString {
			names = append(names, c.pool.String(dexfmt.StringID(st.id)))
		} else {
			complete = false
		}
	}
	return names, complete
}

// castTo returns the app's or the platform's types to which the method casts the call's result.
func (c *modelled) castTo() (types []*Class) {
	for i := range c.method.body {
		if st := &c.method.body[i]; st.op == cast && st.args[0] == c.v {
			types = append(types, c.owner(dexfmt.TypeID(st.id)))
		}
	}
	return types
}
