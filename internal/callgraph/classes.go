package callgraph

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/platform"
)

const (
	objectType       = "Ljava/lang/Object;"
	stringType       = "Ljava/lang/String;"
	classType        = "Ljava/lang/Class;"
	throwableType    = "Ljava/lang/Throwable;"
	serializableType = "Ljava/io/Serializable;"
)

// These bound the work on a hierarchy that no compiler would write.
const (
	maxSupertypes = 1000
	maxDimensions = 255
)

// An index finds classes and members by name. It makes those outside the app when they are first asked for.
type index struct {
	lock      sync.Mutex // held by the exported methods
	classes   map[string]*Class
	selectors map[string]*selector
	methods   map[member]*Method
	fields    map[fieldKey]*Field
	refs      map[member]*ref
	lookedUp  map[member]*Method
	linkers   map[*dexfmt.Pool]*linker
	object    *Class
}

type member struct {
	class    *Class
	selector *selector
}

type fieldKey struct {
	class       *Class
	nameAndType string
}

// linked is a class's place in the hierarchy.
type linked struct {
	api     *platform.Class
	element *Class   // of an array of objects
	supers  []*Class // itself and all that it can be assigned to; nil until it is linked
	linking bool
	// concrete lists the app's classes that can be assigned to it and can have instances.
	concrete []*Class
	inits    []*Method // see initialisers
}

// A selector is a method's name and prototype. A primitive type is nil in it.
type selector struct {
	text, name string
	*prototype
	// owners lists the app's methods that have it.
	owners []*Method
}

type prototype struct {
	text   string
	params []*Class
	result *Class
}

func (c *Class) isInterface() bool {
	return c.Def != nil && c.Def.Access&dexfmt.Interface != 0 || c.api != nil && c.api.Interface
}

func (c *Class) isConcrete() bool {
	return c.Def != nil && c.Def.Access&(dexfmt.Interface|dexfmt.Abstract) == 0
}

func (c *Class) isArray() bool { return strings.HasPrefix(c.Name, "[") }

// isFinal reports whether nothing else can be assigned to the class.
func (c *Class) isFinal() bool {
	return c.Def != nil && c.Def.Access&dexfmt.Final != 0 || c.api != nil && c.api.Final || c.isArray() && c.element == nil
}

func (c *Class) packageName() string { return c.Name[:strings.LastIndexByte(c.Name, '/')+1] }

// newGraph links the classes, which are in load order.
func newGraph(defs []*dexfmt.Class) *Graph {
	methods := 0
	for _, def := range defs {
		methods += len(def.Methods)
	}
	g := &Graph{index: index{
		classes: make(map[string]*Class, 2*len(defs)), selectors: make(map[string]*selector, methods),
		methods: make(map[member]*Method, methods), fields: map[fieldKey]*Field{}, refs: make(map[member]*ref, methods),
		lookedUp: map[member]*Method{}, linkers: map[*dexfmt.Pool]*linker{},
	}}
	var hidden []*Class
	for _, def := range defs {
		name := def.Pool.Type(def.Type)
		switch {
		case g.classes[name] != nil || !strings.HasPrefix(name, "L"):
		case isBuiltIn(name):
			g.classes[name] = &Class{Name: name, Hidden: def}
			hidden = append(hidden, g.classes[name])
		default:
			g.classes[name] = &Class{Name: name, Def: def}
			g.Classes = append(g.Classes, g.classes[name])
		}
	}
	g.object = g.class(objectType)
	for _, c := range hidden {
		g.linkClass(c)
	}
	for _, c := range g.Classes {
		g.linkClass(c)
		g.declareMembers(c)
		if c.isConcrete() {
			for _, super := range c.supers {
				super.concrete = append(super.concrete, c)
			}
		}
	}
	return g
}

// optionalLibraries are in the platform's table, but an app loads its own copy if it has one.
var optionalLibraries = []string{"Ljunit/", "Landroid/test/", "Lorg/apache/", "Landroid/net/http/"}

// isBuiltIn reports whether Android has a class, which then hides the app's copy.
func isBuiltIn(name string) bool {
	return !slices.ContainsFunc(optionalLibraries, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) &&
		platform.Lookup(name) != nil
}

// class returns the linked class with a descriptor, or nil for a primitive type.
func (g *Graph) class(name string) *Class {
	if len(name) < 2 {
		return nil
	}
	c := g.classes[name]
	if c == nil {
		c = &Class{Name: name}
		g.classes[name] = c
	}
	g.linkClass(c)
	return c
}

func (g *Graph) linkClass(c *Class) {
	if c.supers != nil || c.linking {
		return
	}
	c.linking = true
	super, interfaces := g.parents(c)
	supers := []*Class{c}
	inherit := func(name string) *Class {
		parent := g.class(name)
		if parent == nil || parent.linking || len(supers)+len(parent.supers) > maxSupertypes {
			g.Warnings = append(g.Warnings, fmt.Sprintf("%s cannot extend %s: the hierarchy is circular or too deep", c.Name, name))
			return nil
		}
		for _, s := range parent.supers {
			if len(supers) == 1 || !slices.Contains(supers, s) {
				supers = append(supers, s)
			}
		}
		return parent
	}
	if c.Name != objectType {
		if c.Super = inherit(super); c.Super == nil {
			c.Super = inherit(objectType)
		}
	}
	for _, name := range interfaces {
		if parent := inherit(name); parent != nil {
			c.Interfaces = append(c.Interfaces, parent)
		}
	}
	c.supers, c.linking = supers, false
	if c.element != nil {
		for _, s := range c.element.supers[min(1, len(c.element.supers)):] {
			c.supers = append(c.supers, g.class("["+s.Name))
		}
	}
}

// parents finds out what kind of class c is, and names its direct supertypes.
func (g *Graph) parents(c *Class) (super string, interfaces []string) {
	switch {
	case c.Def != nil:
		for _, id := range c.Def.Interfaces {
			interfaces = append(interfaces, c.Def.Pool.Type(id))
		}
		return c.Def.Pool.Type(c.Def.Super), interfaces
	case c.isArray():
		if len(c.Name)-len(strings.TrimLeft(c.Name, "[")) <= maxDimensions {
			c.element = g.class(c.Name[1:])
		}
		return objectType, []string{"Ljava/lang/Cloneable;", serializableType}
	}
	if c.api = platform.Lookup(c.Name); c.api == nil {
		c.Missing = true
		return objectType, nil
	}
	if c.api.Super == "" {
		return objectType, c.api.Interfaces
	}
	return c.api.Super, c.api.Interfaces
}

func (g *Graph) declareMembers(c *Class) {
	l := g.linkerOf(c.Def.Pool)
	methods := make([]Method, len(c.Def.Methods))
	c.Methods = make([]*Method, len(methods))
	for i := range methods {
		m, def := &methods[i], &c.Def.Methods[i]
		s := l.selector(l.pool.Method(def.ID))
		*m = Method{ID: len(g.Methods), Name: c.Name + "->" + s.text, Class: c, Def: def, selector: s}
		c.Methods[i], g.Methods = m, append(g.Methods, m)
		if key := (member{c, s}); g.methods[key] == nil {
			g.methods[key], s.owners = m, append(s.owners, m)
		}
		if s.text == "<clinit>()V" {
			c.Init = m
		}
	}
	fields := make([]Field, len(c.Def.Fields))
	c.Fields = make([]*Field, len(fields))
	for i := range fields {
		def := &c.Def.Fields[i]
		key := l.pool.Field(def.ID)
		name := c.Name + "->" + l.pool.String(key.Name) + ":" + l.pool.Type(key.Type)
		fields[i] = Field{Name: name, Class: c, Def: def, name: l.pool.String(key.Name), typ: l.class(key.Type)}
		c.Fields[i] = &fields[i]
		g.fields[fieldKey{c, name[len(c.Name)+2:]}] = &fields[i]
	}
}

// outside returns the node for a method that the app does not define.
func (g *Graph) outside(c *Class, s *selector) *Method {
	m := g.methods[member{c, s}]
	if m == nil {
		m = &Method{ID: len(g.Methods), Name: c.Name + "->" + s.text, Class: c, selector: s}
		g.methods[member{c, s}], g.Methods = m, append(g.Methods, m)
	}
	return m
}

// initialisers returns the class initialisers that the first use of a class runs: its own, its superclasses', and those
// of their interfaces that have default methods.
func (c *Class) initialisers() []*Method {
	if c.inits == nil {
		c.inits = []*Method{}
		isDefault := func(m *Method) bool { return !m.is(dexfmt.Abstract | dexfmt.Static) }
		for _, s := range c.supers {
			if s.Init != nil && (s == c || !c.isInterface() && (!s.isInterface() || slices.ContainsFunc(s.Methods, isDefault))) {
				c.inits = append(c.inits, s.Init)
			}
		}
		c.inits = sorted(c.inits)
	}
	return c.inits
}
