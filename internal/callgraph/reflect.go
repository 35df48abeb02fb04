package callgraph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
)

// reflector is what the models of reflection share.
type reflector struct {
	sharedWork    map[purpose]*modelled
	memberLists   map[memberList]*object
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

// described calls see for each object of a node that describes something, and unknown once if any does not.
func (b *builder) described(n *node, see func(*object), unknown func()) {
	known := true
	b.watch(n, func(o *object) {
		if o.about != nil {
			see(o)
		} else if known {
			known = false
			unknown()
		}
	})
}

// orHeld is like described. It takes an object that describes nothing to be any of those that the platform holds.
func (c *modelled) orHeld(n *node, typ string, see func(*modelled, *object), unknown func()) {
	c.described(n, func(o *object) { see(c, o) }, func() {
		unknown()
		c.once("held", func(c *modelled) {
			c.watch(candidates(open, c.Graph.class(typ)), func(o *object) { see(c, o) })
		})
	})
}

// classes is orHeld for the Class argument.
func (c *modelled) classes(see func(*modelled, *Class), unknown func()) {
	c.orHeld(c.argument(classType), classType, func(c *modelled, o *object) { see(c, o.about) }, unknown)
}

func (c *modelled) doubtClass() { c.in.unknown = unknownClass }

func (c *modelled) giveUnknown() { c.flow(c.fromPlatform(c.ref.result), c.result) }

func (c *modelled) getClass() {
	c.watch(c.receiver(), func(o *object) {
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
	c.described(c.receiver(), func(o *object) {
		if o.about.Def != nil {
			c.give(c.nameOf(o.about))
		}
	}, func() {})
}

func (c *modelled) getSuperclass() {
	c.described(c.receiver(), func(o *object) { c.give(c.mirror(o.about.Super)) }, c.giveUnknown)
}

// getNested hands the platform the classes that are nested in another, by their names.
func (c *modelled) getNested() {
	c.described(c.receiver(), func(o *object) {
		prefix := strings.TrimSuffix(o.about.Name, ";") + "$"
		for _, class := range c.Classes {
			if strings.HasPrefix(class.Name, prefix) {
				c.put(c.mirror(class), c.platform)
			}
		}
	}, func() {})
}

// namedClasses calls see for each class that the String argument can name, and unknown if it can name others.
func (c *modelled) namedClasses(see func(*modelled, *Class), unknown func()) {
	names, complete := c.names()
	for _, name := range names {
		if class := c.Graph.class(descriptor(name)); class != nil {
			see(c, class)
		}
	}
	if !complete {
		c.orHeld(c.argument(stringType), stringType, func(c *modelled, o *object) { see(c, o.about) }, unknown)
	}
}

func (c *modelled) forName() {
	initialises := c.ref.name == "forName"
	c.namedClasses(func(c *modelled, class *Class) {
		if c.give(c.mirror(class)); initialises {
			c.initialiseFrom(c.in, class)
		}
	}, func() {
		if c.giveUnknown(); initialises {
			c.doubtClass()
		}
	})
}

// make constructs a class for the caller.
func (c *modelled) make(class *Class, suits func(*Method) bool) {
	if class.Def == nil {
		c.in.unknown = cmp.Or(c.in.unknown, platformMember)
		c.flow(c.fromPlatform(class), c.result)
	}
	c.give(c.construct(c.in, class, suits))
}

func (c *modelled) makePlain(class *Class) { c.make(class, takesNothing) }

// makeUnknown constructs a class that is not known. It is taken to be any that the result is cast to.
func (c *modelled) makeUnknown(suits func(*Method) bool) {
	c.doubtClass()
	c.flow(c.fromAnywhere(c.ref.result), c.result)
	for _, typ := range c.castTo() {
		for _, class := range typ.concrete {
			c.make(class, suits)
		}
	}
}

func (c *modelled) newInstance() {
	c.classes((*modelled).makePlain, func() { c.makeUnknown(takesNothing) })
}

func (c *modelled) instantiateNamed() {
	c.namedClasses(func(c *modelled, class *Class) {
		if fragment := c.ref.result; fragment != nil && class.Extends(fragment) {
			c.makePlain(class)
		}
	}, func() { c.makeUnknown(takesNothing) })
}

func (c *modelled) allocate() {
	c.classes(func(c *modelled, class *Class) {
		if class.isConcrete() {
			c.initialiseFrom(c.in, class)
			c.give(c.instantiate(class))
		}
	}, func() { c.makeUnknown(func(*Method) bool { return false }) })
}

func (c *modelled) newProxy() {
	interfaces := new(node)
	if i := c.position("[" + classType); i >= 0 {
		elements, literal := literalElements(c.method.body, c.method.body[c.v].args[i])
		for _, element := range elements {
			c.flow(c.node(element), interfaces)
		}
		if !literal {
			c.watch(c.args[i], func(array *object) { c.flow(c.elementsOf(array), interfaces) })
		}
	}
	c.orHeld(interfaces, classType, func(c *modelled, o *object) {
		if typ := o.about; typ.isInterface() && typ.proxy == nil {
			typ.proxy = c.newObject(proxy, typ)
			c.exist(typ.proxy)
			c.put(typ.proxy, c.platform)
			c.put(c.members(memberList{class: typ, inherited: true}), c.platform) // for the handler
		}
	}, c.doubtClass)
}

func (c *modelled) loadServices() {
	c.classes(func(c *modelled, service *Class) {
		for _, provider := range c.services[service] {
			c.construct(c.in, provider, takesNothing)
		}
	}, c.doubtClass)
}
