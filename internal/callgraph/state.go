package callgraph

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
)

// This file has the models by which the platform reads and makes the content of objects.

func (c *modelled) exposeByReflection(f *Field) {
	if f.Def.Access&dexfmt.Static != 0 {
		c.initialiseFrom(c.in, f.Class)
	}
	c.expose(f)
}

// holdDeclaredTypes is for libraries that map data to objects, which make instances of the classes that a field names.
func (b *builder) holdDeclaredTypes(f *Field) {
	typ := f.typ
	for typ != nil && typ.isArray() {
		typ = typ.element
	}
	if typ != nil && typ.Def != nil {
		b.put(b.mirror(typ), b.platform)
	}
	pool := f.Class.Def.Pool
	for _, a := range f.Def.Annotations {
		if pool.Type(a.Type) != "Ldalvik/annotation/Signature;" || len(a.Elements) == 0 {
			continue
		}
		for _, part := range a.Elements[0].Value.Array {
			if part.Kind != dexfmt.StringValue {
				continue
			}
			if c := b.classes[strings.TrimSuffix(pool.String(dexfmt.StringID(part.Bits)), ";")+";"]; c != nil && c.Def != nil {
				b.put(b.mirror(c), b.platform)
			}
		}
	}
}

func (c *modelled) getFields() {
	names, complete := c.names()
	inClass := func(c *modelled, class *Class) {
		for _, super := range class.supers {
			for _, f := range super.Fields {
				if !complete || slices.Contains(names, f.name) {
					c.exposeByReflection(f)
				}
				if !complete && f.Def.Access&dexfmt.Static == 0 {
					c.holdDeclaredTypes(f)
				}
			}
			if strings.Contains(c.ref.name, "Declared") {
				break
			}
		}
	}
	if !complete {
		c.classes(inClass, c.allowAnyField)
		return
	}
	c.described(c.argument(classType), func(o *object) { inClass(c, o.about) }, func() {
		c.indexNames()
		for _, name := range names {
			for _, f := range c.fieldsByName[name] {
				c.exposeByReflection(f)
			}
		}
	})
}

func (b *builder) allowAnyField() {
	if !b.anyField {
		b.anyField = true
		b.exposeAll(ensure(&b.accessed))
	}
}

func (b *builder) exposeAll(objects *node) {
	b.each(objects, b.object, func(o *object) { b.exposeInstance(o.class) })
}

func (c *modelled) accessField() { c.flow(c.argument(objectType), ensure(&c.accessed)) }

func (b *builder) enumValues(in *indirection, enum *Class) {
	if enum.Def == nil || enum.Def.Access&dexfmt.Enum == 0 {
		return
	}
	if enum.Super.Def != nil {
		enum = enum.Super // The class of a constant that has a body.
	}
	if s := b.selectors["values()["+enum.Name]; b.methods[member{enum, s}] != nil {
		in.include(b.callIndirectly(b.ref(enum, s)))
	}
}

func (c *modelled) enumConstants() {
	c.classes(func(c *modelled, enum *Class) { c.enumValues(c.in, enum) }, c.doubtClass)
	c.each(c.argument("Ljava/lang/Enum;"), c.Graph.class("Ljava/lang/Enum;"), func(o *object) { c.enumValues(c.in, o.class) })
}

// getAnnotations gives the platform the classes and the enum constants that annotations name.
func (c *modelled) getAnnotations() {
	if c.annotationsKnown {
		return
	}
	c.annotationsKnown = true
	for _, class := range c.Classes {
		l := c.linkerOf(class.Def.Pool)
		visit := func(annotations []*dexfmt.Annotation) {
			for _, a := range annotations {
				if name := l.pool.Type(a.Type); a.Visibility == runtimeVisibility && name != "Lkotlin/Metadata;" || name == "Ldalvik/annotation/AnnotationDefault;" {
					c.holdConstant(l, dexfmt.Value{Kind: dexfmt.AnnotationValue, Annotation: a})
				}
			}
		}
		visit(class.Def.Annotations)
		for _, f := range class.Fields {
			visit(f.Def.Annotations)
		}
		for _, m := range class.Methods {
			visit(m.Def.Annotations)
		}
	}
}

func (c *modelled) holdConstant(l *linker, v dexfmt.Value) {
	switch v.Kind {
	case dexfmt.TypeValue:
		c.put(c.mirror(l.class(dexfmt.TypeID(v.Bits))), c.platform)
	case dexfmt.EnumValue:
		if f := l.field(dexfmt.FieldID(v.Bits)); f.Def != nil {
			c.exposeByReflection(f)
		}
	case dexfmt.ArrayValue:
		for _, element := range v.Array {
			c.holdConstant(l, element)
		}
	case dexfmt.AnnotationValue:
		for _, element := range v.Annotation.Elements {
			c.holdConstant(l, element.Value)
		}
	}
}

// The methods that serialisation finds by name.
var (
	writingHooks = []string{"writeObject(Ljava/io/ObjectOutputStream;)V", "writeReplace()Ljava/lang/Object;"}
	readingHooks = []string{"readObject(Ljava/io/ObjectInputStream;)V", "readObjectNoData()V", "readResolve()Ljava/lang/Object;"}
)

// stream lets serialisation at the serialisable objects of a kind, and so at all that their fields hold.
func (c *modelled) stream(kind objectKind, hooks []string, more func(*modelled, *object)) {
	c.once(hooks[0], func(c *modelled) {
		c.watch(candidates(kind, c.Graph.class(serializableType)), func(o *object) {
			if o.kind != exact || !o.class.isConcrete() {
				return
			}
			c.put(o, c.platform)
			c.exposeInstance(o.class)
			for at := o.class; at.Def != nil; at = at.Super {
				for _, hook := range hooks {
					c.callOn(c.in, o, c.methods[member{at, c.selectors[hook]}])
				}
			}
			more(c, o)
		})
	})
}

func (c *modelled) serialise() { c.stream(open, writingHooks, func(*modelled, *object) {}) }

// readBack lets the platform make again the serialisable objects of a kind.
func (c *modelled) readBack(kind objectKind) {
	serializable, externalizable := c.Graph.class(serializableType), c.Graph.class("Ljava/io/Externalizable;")
	c.in.unknown = unknownStream
	c.stream(kind, readingHooks, func(c *modelled, o *object) {
		c.enumValues(c.in, o.class)
		first := o.class // whose constructor runs
		for first.Extends(serializable) && !o.class.Extends(externalizable) {
			first = first.Super
		}
		if first.Def != nil {
			c.callOn(c.in, o, c.methods[member{first, c.selectors["<init>()V"]}])
		}
	})
	for _, typ := range c.castTo() {
		if typ.Def != nil {
			c.conjure(typ)
		}
	}
}

func (c *modelled) deserialise() {
	c.readBack(wild)
	c.flow(c.fromAnywhere(c.ref.result), c.result)
}

// unparcel is for what Android has kept for the app, or brings from another.
func (c *modelled) unparcel() {
	if strings.Contains(c.ref.name, "Serializable") {
		c.serialise()
		c.readBack(open)
		return
	}
	c.in.unknown = unknownStream
	for _, typ := range c.castTo() {
		for _, class := range typ.concrete {
			if f := c.fields[fieldKey{class, creatorField}]; f != nil && typ.Def != nil {
				c.exposeByReflection(f)
			}
		}
	}
}
