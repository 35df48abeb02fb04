package callgraph

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
)

// reflector is what the models of reflection share.
type reflector struct {
	methodsByName map[string][]*Method
	fieldsByName  map[string][]*Field
	annotated     []*Method
	// accessed receives the objects whose fields are accessed through a Field. All their fields are exposed once a
	// Field can be any at all.
	accessed                   *node
	anyField, annotationsKnown bool
}

const runtimeVisibility = 1

func (b *builder) indexNames() {
	if b.methodsByName != nil {
		return
	}
	b.methodsByName, b.fieldsByName = map[string][]*Method{}, map[string][]*Field{}
	for _, c := range b.Classes {
		for _, m := range c.Methods {
			b.methodsByName[m.selector.name] = append(b.methodsByName[m.selector.name], m)
			if slices.ContainsFunc(m.Def.Annotations, func(a *dexfmt.Annotation) bool {
				return a.Visibility == runtimeVisibility && !strings.HasSuffix(c.Def.Pool.Type(a.Type), "/Deprecated;")
			}) {
				b.annotated = append(b.annotated, m)
			}
		}
		for _, f := range c.Fields {
			b.fieldsByName[f.name] = append(b.fieldsByName[f.name], f)
		}
	}
}

// describe returns a new object of a platform class that stands for another class, or for members of it.
func (b *builder) describe(typ string, about *Class) *object {
	o := b.newObject(exact, b.class(typ))
	o.about = about
	return o
}

// mirror returns the Class of a class, or of a primitive type if that is nil.
func (b *builder) mirror(c *Class) *object {
	if c == nil {
		c = b.object // It has no members of the app's either.
	}
	if c.mirror == nil {
		c.mirror = b.describe(classType, c)
	}
	return c.mirror
}

func (b *builder) nameOf(c *Class) *object {
	if c.name == nil {
		c.name = b.describe(stringType, c)
	}
	return c.name
}

func descriptor(name string) string {
	if name = strings.ReplaceAll(name, ".", "/"); strings.HasPrefix(name, "[") {
		return name
	}
	return "L" + name + ";"
}

// text returns the object for a constant string. Only the names of the app's classes are told apart.
func (b *builder) text(s string) *object {
	const longestName = 300
	if len(s) <= longestName && !strings.ContainsAny(s, " /") {
		if c := b.classes[descriptor(s)]; c != nil && c.Def != nil {
			return b.nameOf(c)
		}
	}
	return b.instance(b.class(stringType))
}

// described calls see for the objects of a node that describe something, and unknown for one that does not.
func (b *builder) described(n *node, see func(*object), unknown func()) {
	b.watch(n, func(o *object) {
		if o.about != nil {
			see(o)
		} else {
			unknown()
		}
	})
}

// orHeld is like described. It takes an object that describes nothing to be any of those that the platform holds.
func (b *builder) orHeld(n *node, typ string, see func(*object), unknown func()) {
	done := false
	b.described(n, see, func() {
		if !done {
			done = true
			unknown()
			b.watch(candidates(open, b.class(typ)), see)
		}
	})
}

func (c *modelled) giveUnknown() { c.flow(c.fromPlatform(c.ref.result), c.result) }

func (c *modelled) getClass() {
	c.watch(c.args[0], func(o *object) {
		if o.kind == exact && o.lambda == nil && o.elements == nil {
			c.give(c.mirror(o.class))
			return
		}
		c.giveUnknown()
		if o.isVague() && o.class.Def != nil {
			c.watch(candidates(o.kind, o.class), func(o *object) { c.give(c.mirror(o.class)) })
		}
	})
}

func (c *modelled) getName() {
	c.giveUnknown()
	c.described(c.args[0], func(o *object) {
		if o.about.Def != nil {
			c.give(c.nameOf(o.about))
		}
	}, func() {})
}

func (c *modelled) getSuperclass() {
	c.described(c.args[0], func(o *object) { c.give(c.mirror(o.about.Super)) }, c.giveUnknown)
}

// namedClasses calls see for each class that the String argument can name, and unknown if it can name others.
func (c *modelled) namedClasses(see func(*Class), unknown func()) {
	names, complete := c.names()
	for _, name := range names {
		if class := c.Graph.class(descriptor(name)); class != nil {
			see(class)
		}
	}
	if !complete {
		c.orHeld(c.argument(stringType), stringType, func(o *object) { see(o.about) }, unknown)
	}
}

func (c *modelled) forName() {
	initialises := c.ref.name == "forName"
	c.namedClasses(func(class *Class) {
		if c.give(c.mirror(class)); initialises {
			c.initialiseFrom(c.at(), class)
		}
	}, func() {
		if c.giveUnknown(); initialises {
			c.at().unknown = unknownClass
		}
	})
}

// make constructs a class for the caller.
func (c *modelled) make(class *Class, suits func(*Method) bool) {
	if class.Def == nil {
		c.at().unknown = platformMember
		c.flow(c.fromPlatform(class), c.result)
	}
	c.give(c.construct(c.at(), class, suits))
}

// makeUnknown constructs a class that is not known. It is taken to be any that the result is cast to.
func (c *modelled) makeUnknown(suits func(*Method) bool) {
	c.at().unknown = unknownClass
	c.flow(c.fromAnywhere(c.ref.result), c.result)
	for _, typ := range c.castTo() {
		for _, class := range typ.concrete {
			c.make(class, suits)
		}
	}
}

func (c *modelled) newInstance() {
	c.orHeld(c.args[0], classType, func(o *object) { c.make(o.about, takesNothing) }, func() { c.makeUnknown(takesNothing) })
}

func (c *modelled) instantiateNamed() {
	fragment := c.ref.result
	c.namedClasses(func(class *Class) {
		if fragment != nil && class.Extends(fragment) {
			c.make(class, takesNothing)
		}
	}, func() { c.makeUnknown(takesNothing) })
}

func (c *modelled) allocate() {
	c.orHeld(c.argument(classType), classType, func(o *object) {
		if o.about.isConcrete() {
			c.initialiseFrom(c.at(), o.about)
			c.give(c.instantiate(o.about))
		}
	}, func() { c.makeUnknown(func(*Method) bool { return false }) })
}

// membersOf returns the methods of a class that have one of the names, or all but initialisers if there are no names.
func membersOf(class *Class, names []string, inherited bool) (found []*Method) {
	for _, super := range class.supers {
		for _, m := range super.Methods {
			if names == nil && m.selector.name[0] != '<' || slices.Contains(names, m.selector.name) {
				found = append(found, m)
			}
		}
		if !inherited {
			break
		}
	}
	return found
}

// lookUpMembers calls see with the methods or constructors that a look-up can find in each class. The class is nil
// for those that are guessed.
func (c *modelled) lookUpMembers(see func(*Class, []*Method)) {
	names, complete := c.names()
	constructors := strings.Contains(c.ref.name, "Constructor")
	if constructors {
		names, complete = []string{"<init>"}, true
	} else if !complete {
		names = nil
	}
	inherited := !constructors && !strings.Contains(c.ref.name, "Declared")
	known := func(o *object) { see(o.about, membersOf(o.about, names, inherited)) }
	if constructors {
		c.orHeld(c.argument(classType), classType, known, func() { see(nil, nil) })
		return
	}
	guess := func() {
		c.indexNames()
		var guessed []*Method
		if names == nil {
			guessed = c.annotated
		}
		for _, name := range names {
			guessed = append(guessed, c.methodsByName[name]...)
		}
		see(nil, guessed)
	}
	if c.position(classType) < 0 {
		guess()
	}
	c.described(c.argument(classType), known, guess)
}

func (c *modelled) getMembers() {
	typ, found := c.ref.result, c.result
	if typ == nil {
		return
	}
	if typ.element != nil {
		array := c.array(typ)
		c.give(array)
		typ, found = typ.element, array.elements
	}
	c.lookUpMembers(func(class *Class, members []*Method) {
		if class == nil {
			c.put(c.instance(typ), found)
			class = c.object
		}
		o := c.describe(typ.Name, class)
		o.members = members
		c.put(o, found)
	})
}

func (c *modelled) callMembers(members []*Method, receivers *node) {
	for _, m := range members {
		if m.selector.name == "<init>" {
			c.make(m.Class, func(other *Method) bool { return other == m })
		} else {
			c.callIndirectly(c.at(), c.Graph.ref(m.Class, m.selector), receivers)
		}
	}
}

// useMember calls what a Method or a Constructor stands for.
func (c *modelled) useMember(member *node, typ string, receivers *node) {
	constructs := typ == "Ljava/lang/reflect/Constructor;"
	c.orHeld(member, typ, func(o *object) {
		if o.about.Def == nil && constructs {
			c.make(o.about, anyMethod)
		} else if len(o.members) == 0 && c.at().unknown == "" {
			c.at().unknown = platformMember
		}
		c.callMembers(o.members, receivers)
	}, func() {
		if c.at().unknown = unknownMethod; constructs {
			c.makeUnknown(anyMethod)
		}
	})
}

func (c *modelled) invokeMember() { c.useMember(c.args[0], c.ref.class.Name, c.argument(objectType)) }

func (c *modelled) unreflect() {
	if len(c.args) > 1 && c.ref.params[0] != nil {
		c.useMember(c.args[1], c.ref.params[0].Name, c.fromPlatform(c.object))
	}
}

func (c *modelled) findHandle() {
	c.lookUpMembers(func(class *Class, members []*Method) {
		if class == nil {
			c.at().unknown = unknownClass
		}
		for _, m := range members {
			c.callIndirectly(c.at(), c.Graph.ref(m.Class, m.selector), c.fromPlatform(c.object))
			if c.ref.name == "findSpecial" && !m.is(dexfmt.Abstract) {
				c.at().targets = append(c.at().targets, m)
				c.startOn(c.vagueObject(open, m.Class), m, calledIndirectly)
			}
		}
	})
}

func (c *modelled) newProxy() {
	interfaces := new(node)
	c.watch(c.argument("["+classType), func(array *object) { c.flow(c.elementsOf(array), interfaces) })
	c.orHeld(interfaces, classType, func(o *object) {
		if typ := o.about; typ.isInterface() && typ.proxy == nil {
			typ.proxy = c.newObject(proxy, typ)
			c.exist(typ.proxy)
			c.put(typ.proxy, c.platform)
		}
	}, func() { c.at().unknown = unknownClass })
}

func (c *modelled) loadServices() {
	c.orHeld(c.argument(classType), classType, func(o *object) {
		for _, provider := range c.services[o.about] {
			c.construct(c.at(), provider, takesNothing)
		}
	}, func() { c.at().unknown = unknownClass })
}

// animate calls the accessors of a property, on whatever object is animated.
func (c *modelled) animate() {
	names, complete := c.names()
	if !complete && c.position(stringType) >= 0 {
		c.at().unknown = unknownMethod
	}
	targets := c.argument(objectType)
	if c.position(objectType) < 0 {
		targets = c.fromPlatform(c.object)
	}
	c.indexNames()
	for _, name := range names {
		if name != "" {
			property := strings.ToUpper(name[:1]) + name[1:]
			c.callMembers(slices.Concat(c.methodsByName["set"+property], c.methodsByName["get"+property]), targets)
		}
	}
}
