package callgraph

import (
	"slices"
	"sort"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/elfarm"
)

// A Graph is an app's methods, and what each can call.
type Graph struct {
	// Package is the application id, or "" without a manifest.
	Package string
	// Classes holds the app's classes in load order, without those that the platform or an earlier one hides.
	Classes []*Class
	// Methods holds the app's methods, and then the others that they call. A method's ID is its index.
	Methods []*Method
	Entries []Entry
	// Warnings says what the user should know about the input.
	Warnings []string
	// Algorithm is the one that built it.
	Algorithm Algorithm
	// ABI is that of the native libraries, and JNI is what they do. Both are unset if the app has none.
	ABI string
	JNI *elfarm.Result

	index
}

// A Class is one of the app's, one of the platform's, or one that is referred to and found in neither.
type Class struct {
	// Name is a descriptor, such as "Lcom/x/A;" or "[I".
	Name string
	// Def is nil outside the app.
	Def *dexfmt.Class
	// Hidden is the app's copy of a platform class, which only an Android that lacks the class loads.
	Hidden *dexfmt.Class
	// Missing reports that neither the app nor the platform has it.
	Missing    bool
	Super      *Class
	Interfaces []*Class
	// Methods and Fields are those that an app class declares, in the order of Def's.
	Methods []*Method
	Fields  []*Field
	// Init is its <clinit>, or nil.
	Init *Method
	// Instantiated reports whether reachable code, or the platform, can make one.
	Instantiated bool

	isHeld bool // by the platform
	linked
	population
}

// A Field is a field of the app's, or one outside it that the app refers to.
type Field struct {
	// Name is written like "Lcom/x/A;->n:I", with the class that declares it if that is the app's.
	Name  string
	Class *Class
	// Def is nil outside the app.
	Def *dexfmt.Field

	name    string
	typ     *Class // nil for a primitive
	node    *node
	exposed bool
}

// A Method is a node of the graph.
type Method struct {
	ID int
	// Name is written like "Lcom/x/A;->f(I)V". Outside the app, the class is the platform class that the receiver is
	// known to be or to extend, which may inherit the method.
	Name  string
	Class *Class
	// Def is nil outside the app. Its ids belong to Class.Def.Pool.
	Def *dexfmt.Method
	// Reachable reports whether a chain of calls leads here from an entry point.
	Reachable bool
	// Sites is in the order of the code. A method that is not reachable has them too, resolved by the class hierarchy.
	Sites []Site
	// Native holds the summary of each function that a native method is bound to. It is empty if there is none.
	Native []*elfarm.Native
	// Broken says why its code could not be read, if it could not.
	Broken string

	selector *selector
	self     [1]*Method // see alone
	*activation
}

// A Site is a place from which other methods can run. One instruction may have several, of different kinds.
type Site struct {
	// PC is in code units, or -1 in a native method.
	PC   int32
	Kind SiteKind
	// Targets is in the order of the IDs. Sites share these slices, so they must not be changed.
	Targets []*Method
	// Unknown says why there may be other targets, if there may.
	Unknown string
}

// A SiteKind says how a site's targets come to run.
type SiteKind uint8

// The kinds of site.
const (
	Direct     SiteKind = iota // invoke-static, invoke-direct and invoke-super
	Virtual                    // invoke-virtual and invoke-interface, with the body of a lambda among the targets
	Initialise                 // class initialisers that the instruction can start
	Callback                   // methods of the objects that are handed to the platform here, which it may call, now or later
	Reflective                 // reflection, method handles and service loaders
	FromNative                 // what a native method calls through JNI
)

// An Entry is a method that something outside the app calls.
type Entry struct {
	Method *Method
	// Why is a short phrase, such as "activity in the manifest".
	Why string
}

// String returns the kind's name in lower case.
func (k SiteKind) String() string {
	return [...]string{"direct", "virtual", "initialise", "callback", "reflective", "native"}[k]
}

// Class returns the class with a descriptor, or nil if nothing refers to it.
func (g *Graph) Class(descriptor string) *Class {
	g.lock.Lock()
	defer g.lock.Unlock()
	return g.classes[descriptor]
}

// Method returns the method with a name such as "Lcom/x/A;->f(I)V", or nil.
func (g *Graph) Method(name string) *Method {
	class, rest, _ := strings.Cut(name, "->")
	g.lock.Lock()
	defer g.lock.Unlock()
	return g.methods[member{g.classes[class], g.selectors[rest]}]
}

// Field returns the field that an instruction's operand stands for, which a superclass or an interface may declare.
func (g *Graph) Field(pool *dexfmt.Pool, id dexfmt.FieldID) *Field {
	g.lock.Lock()
	defer g.lock.Unlock()
	return g.linkerOf(pool).field(id)
}

// FieldNamed is like [Graph.Field] for a name such as "Lcom/x/A;->n:I". It returns nil if that is not a field's name,
// or if nothing refers to the class.
func (g *Graph) FieldNamed(name string) *Field {
	class, rest, _ := strings.Cut(name, "->")
	g.lock.Lock()
	defer g.lock.Unlock()
	if g.classes[class] == nil || !strings.Contains(rest, ":") {
		return nil
	}
	return g.resolveField(g.classes[class], rest)
}

// Extends reports whether c is other, or can be assigned to it.
func (c *Class) Extends(other *Class) bool { return slices.Contains(c.supers, other) }

// Held returns the app's methods with a name and prototype, such as "hashCode()I", on the objects that the platform
// may hold: in a collection, say.
func (g *Graph) Held(nameAndProto string) []*Method {
	g.lock.Lock()
	defer g.lock.Unlock()
	var found []*Method
	if s := g.selectors[nameAndProto]; s != nil {
		for _, c := range g.Classes {
			if !c.isHeld {
				continue
			}
			if m := g.lookUp(c, s); m != nil && m.Def != nil {
				found = append(found, m)
			}
		}
	}
	return sorted(found)
}

func (g *Graph) appMethods() []*Method {
	return g.Methods[:sort.Search(len(g.Methods), func(i int) bool { return g.Methods[i].Def == nil })]
}

// sorted puts methods in the order of their IDs, each once.
func sorted(methods []*Method) []*Method {
	slices.SortFunc(methods, func(a, b *Method) int { return a.ID - b.ID })
	return slices.Clip(slices.Compact(methods))
}

func (m *Method) is(flags dexfmt.Access) bool { return m.Def != nil && m.Def.Access&flags != 0 }
