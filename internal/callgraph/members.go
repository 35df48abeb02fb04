package callgraph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
)

// This file has the models that find methods and constructors by reflection, and call them.

const (
	methodType      = "Ljava/lang/reflect/Method;"
	constructorType = "Ljava/lang/reflect/Constructor;"
)

// A memberList is what one look-up finds.
type memberList struct {
	// class is nil for a guess among all of the app's classes.
	class *Class
	// name is empty for all methods, or without a class for those that are annotated.
	name      string
	inherited bool
}

func (b *builder) findMembers(list memberList) (found []*Method) {
	if list.class == nil {
		if b.indexNames(); list.name == "" {
			return b.annotated
		}
		return b.methodsByName[list.name]
	}
	for _, super := range list.class.supers {
		for _, m := range super.Methods {
			if m.selector.name == list.name || list.name == "" && !strings.HasPrefix(m.selector.name, "<") {
				found = append(found, m)
			}
		}
		if !list.inherited {
			break
		}
	}
	return found
}

// members returns the Method or Constructor that stands for a list.
func (b *builder) members(list memberList) *object {
	o := b.memberLists[list]
	if o == nil {
		typ := methodType
		if list.name == "<init>" {
			typ = constructorType
		}
		o = b.describe(typ, cmp.Or(list.class, b.object))
		o.members, b.memberLists[list] = b.findMembers(list), o
		o.partial = len(o.members) == 0 || list.inherited && (list.name == "" || list.class.outer() != b.object)
	}
	return o
}

// lookUpMembers gives the result what a look-up can find.
func (c *modelled) lookUpMembers() {
	if strings.Contains(c.ref.name, "Constructor") {
		c.classes(func(c *modelled, class *Class) { c.give(c.members(memberList{class: class, name: "<init>"})) },
			func() { c.give(c.instance(c.Graph.class(constructorType))) })
		return
	}
	names, complete := c.names()
	if !complete {
		names = []string{""}
	}
	give := func(class *Class) {
		for _, name := range names {
			c.give(c.members(memberList{class, name, class != nil && !strings.Contains(c.ref.name, "Declared")}))
		}
	}
	guess := func() {
		c.give(c.instance(c.Graph.class(methodType)))
		give(nil)
	}
	if c.position(classType) < 0 {
		guess()
	}
	c.described(c.argument(classType), func(o *object) {
		if o.about.Def == nil {
			c.give(c.members(memberList{class: c.object}))
		} else {
			give(o.about)
		}
	}, guess)
}

func (c *modelled) getMembers() {
	if typ := c.ref.result; typ != nil && typ.element != nil {
		array := c.array(typ)
		c.give(array)
		c.result = array.elements
	}
	c.lookUpMembers()
}

// callMembers lets the platform call what a Method or a Constructor stands for.
func (b *builder) callMembers(o *object) *indirection {
	if o.called == nil {
		o.called = new(indirection)
		if o.partial {
			o.called.unknown = platformMember
		}
		for _, m := range o.members {
			o.called.include(b.callIndirectly(b.ref(m.Class, m.selector)))
		}
	}
	return o.called
}

func (c *modelled) callMethods(methods *node) {
	c.orHeld(methods, methodType, func(c *modelled, o *object) { c.in.include(c.callMembers(o)) },
		func() {
			c.in.unknown = unknownMethod
			c.flow(c.fromAnywhere(c.ref.result), c.result)
		})
}

func (c *modelled) callConstructors(constructors *node) {
	c.orHeld(constructors, constructorType, func(c *modelled, o *object) { c.make(o.about, anyMethod) },
		func() { c.makeUnknown(anyMethod) })
}

// useMember is for the methods that call a Method or a Constructor, or make a handle of it.
func (c *modelled) useMember() {
	c.callMethods(c.argument(methodType))
	c.callConstructors(c.argument(constructorType))
}

// findHandle takes the handle that a look-up gives to be called.
func (c *modelled) findHandle() {
	c.result = new(node)
	c.lookUpMembers()
	c.described(c.result, func(o *object) {
		c.in.include(c.callMembers(o))
		for _, m := range o.members {
			if c.ref.name == "findSpecial" && !m.is(dexfmt.Abstract) {
				c.callOn(c.in, c.vagueObject(open, m.Class), m)
			}
		}
	}, c.doubtClass)
}

// animate calls the accessors of a property.
func (c *modelled) animate() {
	names, complete := c.names()
	if !complete && c.position(stringType) >= 0 {
		// Libraries have inflaters of their own, which pass on a name from a resource.
		c.in.unknown = unknownMethod
		c.loadAnimator()
	}
	c.callAccessors(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
}

// loadAnimator calls the accessors of every property that a resource animates.
func (c *modelled) loadAnimator() {
	c.once("resources", func(shared *modelled) { shared.callAccessors(c.animated) })
}

func (c *modelled) callAccessors(properties []string) {
	c.indexNames()
	for _, name := range properties {
		property := strings.ToUpper(name[:1]) + name[1:]
		for _, m := range slices.Concat(c.methodsByName["set"+property], c.methodsByName["get"+property]) {
			if !m.is(dexfmt.Static) {
				c.in.include(c.callIndirectly(c.Graph.ref(m.Class, m.selector)))
			}
		}
	}
}
