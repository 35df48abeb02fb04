package extract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/statepath"
	"github.com/dexwright/dexwright/internal/platform"
)

// needs is the part of an app that is kept.
type needs struct {
	plan  *offload.Plan
	graph *callgraph.Graph
	paths *statepath.Resolver
	files map[string]*apk.Part

	classes  map[*callgraph.Class]bool
	fields   map[*callgraph.Field]bool
	standIns []*dexfmt.Class
	// code holds the methods that keep their code, and declared those that must at least exist.
	code, declared map[*callgraph.Method]bool
	// forCalls is the part of code that calls need. The rest is for trials.
	forCalls map[*callgraph.Method]bool
	// dispatched holds the name and prototype of each virtual call.
	dispatched map[string]bool
	// libraries holds file names.
	libraries map[string]bool
	resources bool

	// What is done already.
	made, sent, sentWhole map[*callgraph.Class]bool
	called                map[string]bool
	// pending holds the methods whose code is yet to be read.
	pending []*callgraph.Method
}

func findNeeds(p *offload.Plan, files map[string]*apk.Part, chosen []*callgraph.Method) (*needs, error) {
	type classSet = map[*callgraph.Class]bool
	n := &needs{
		plan: p, graph: p.Graph, paths: statepath.NewResolver(p.Graph), files: files,
		classes: classSet{}, made: classSet{}, sent: classSet{}, sentWhole: classSet{},
		fields: map[*callgraph.Field]bool{}, code: map[*callgraph.Method]bool{}, declared: map[*callgraph.Method]bool{},
		dispatched: map[string]bool{}, libraries: map[string]bool{}, called: map[string]bool{},
	}
	for _, m := range chosen {
		n.keepCode(m)
		n.keepState(m)
	}
	return n, n.follow()
}

// follow keeps all that the pending methods need.
func (n *needs) follow() error {
	var code dexfmt.Code
	for len(n.pending) > 0 {
		m := n.pending[0]
		n.pending = n.pending[1:]
		for _, callee := range n.plan.Verdicts[m.ID].Calls {
			n.keepCallee(callee)
		}
		if m.Def.Access&dexfmt.Native != 0 {
			n.keepNative(m)
			continue
		}
		if err := m.Def.Decode(&code); err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
		n.keepReferences(&code)
		n.keepLoaded(m, &code)
	}
	return nil
}

// keepCode keeps a method whole if it is the app's and offloadable.
func (n *needs) keepCode(m *callgraph.Method) {
	if m != nil && m.Def != nil && n.plan.Verdicts[m.ID].Block == nil {
		n.keepCallee(m)
	}
}

// keepCallee keeps a method whole, even one that is blocked for other callers, as by a lock on their objects.
func (n *needs) keepCallee(m *callgraph.Method) {
	if n.code[m] || m.Def.Access&dexfmt.Abstract != 0 {
		return
	}
	n.code[m], n.pending = true, append(n.pending, m)
	n.declare(m)
	n.keepAnnotated(m.Class.Def.Pool, m.Def.Annotations)
	for _, set := range m.Def.ParamAnnotations {
		n.keepAnnotated(m.Class.Def.Pool, set)
	}
	if m == m.Class.Init {
		// An initialiser runs before any state arrives, so the server makes all that it reads.
		state := &n.plan.Verdicts[m.ID].State
		n.remake(m, state.Remade)
		n.remake(m, state.Reads)
	}
}

func (n *needs) declare(m *callgraph.Method) {
	if n.declared[m] {
		return
	}
	n.declared[m] = true
	n.keepClass(m.Class)
	params, result := statepath.Prototype(m)
	for _, typ := range append(params, result) {
		n.keepClass(n.class(typ))
	}
}

// class returns the class of a type or of its elements, or nil.
func (n *needs) class(descriptor string) *callgraph.Class {
	return n.graph.Class(strings.TrimLeft(descriptor, "["))
}

// keepClass keeps what it takes to load a class, and to list its fields by reflection.
func (n *needs) keepClass(c *callgraph.Class) {
	if c != nil && c.Def == nil {
		n.keepStandIn(c)
	}
	if c == nil || c.Def == nil || n.classes[c] {
		return
	}
	n.classes[c] = true
	n.keepClass(c.Super)
	for _, above := range c.Interfaces {
		n.keepClass(above)
	}
	n.keepAnnotated(c.Def.Pool, c.Def.Annotations)
	for _, f := range c.Fields {
		if _, name, _ := statepath.Member(f.Name); f.Def.Access&dexfmt.Static == 0 || name == "serialVersionUID" {
			n.keepField(f)
		}
	}
	switch {
	case c.Def.Access&dexfmt.Enum != 0: // Constants are found by name, for which the platform calls values.
		if n.keepCode(c.Init); n.code[c.Init] {
			n.keepCode(n.graph.Method(c.Name + "->values()[" + c.Name))
		}
	case c.Def.Access&dexfmt.AnnotationType != 0:
		for _, m := range c.Methods {
			if m != c.Init {
				n.declare(m)
			}
		}
	}
}

// keepStandIn keeps the empty class that D8 adds for a new one of the platform, so that older runtimes load its subtypes.
func (n *needs) keepStandIn(c *callgraph.Class) {
	def := c.Hidden
	if def == nil || def.Access&dexfmt.Synthetic == 0 || slices.Contains(n.standIns, def) {
		return
	}
	n.standIns = append(n.standIns, def)
	for _, above := range append([]dexfmt.TypeID{def.Super}, def.Interfaces...) {
		n.keepEntry(def.Pool, dexfmt.TypeRef, uint32(above))
	}
}

func (n *needs) keepField(f *callgraph.Field) {
	if f == nil || f.Def == nil || n.fields[f] {
		return
	}
	n.fields[f] = true
	if f.Def.Value != nil {
		n.keepValue(f.Class.Def.Pool, f.Def.Value)
	}
	_, _, typ := statepath.Member(f.Name)
	n.keepClass(f.Class)
	n.keepClass(n.class(typ))
	n.keepAnnotated(f.Class.Def.Pool, f.Def.Annotations)
}

func (n *needs) keepReferences(code *dexfmt.Code) {
	pool := code.Pool
	for i := range code.Insns {
		switch in := &code.Insns[i]; in.Op {
		case dexfmt.NewInstance:
			n.keepMade(n.class(pool.Type(dexfmt.TypeID(in.Ref))))
		case dexfmt.CheckCast, dexfmt.InstanceOf:
			// This is all that tells the classes of the objects in a collection.
			n.keepSent(n.class(pool.Type(dexfmt.TypeID(in.Ref))), len(n.sentWhole) > 0)
		case dexfmt.InvokeVirtual, dexfmt.InvokeVirtualRange, dexfmt.InvokeInterface, dexfmt.InvokeInterfaceRange:
			n.dispatched[nameAndProto(pool.MethodName(dexfmt.MethodID(in.Ref)))] = true
			fallthrough
		default:
			n.keepEntry(pool, in.Op.Ref(), in.Ref)
		}
	}
	for _, try := range code.Tries {
		for _, h := range try.Handlers {
			n.keepEntry(pool, dexfmt.TypeRef, uint32(h.Type))
		}
	}
}

// keepEntry keeps what an entry of a pool resolves to.
func (n *needs) keepEntry(pool *dexfmt.Pool, kind dexfmt.RefKind, id uint32) {
	switch kind {
	case dexfmt.TypeRef:
		n.keepClass(n.class(pool.Type(dexfmt.TypeID(id))))
	case dexfmt.FieldRef:
		n.keepEntry(pool, dexfmt.TypeRef, uint32(pool.Field(dexfmt.FieldID(id)).Class))
		n.keepField(n.graph.Field(pool, dexfmt.FieldID(id)))
	case dexfmt.MethodRef:
		n.keepEntry(pool, dexfmt.ProtoRef, uint32(pool.Method(dexfmt.MethodID(id)).Proto))
		n.keepCalled(pool.MethodName(dexfmt.MethodID(id)))
	case dexfmt.ProtoRef:
		proto := pool.Proto(dexfmt.ProtoID(id))
		n.keepEntry(pool, dexfmt.TypeRef, uint32(proto.Return))
		for _, t := range proto.Params {
			n.keepEntry(pool, dexfmt.TypeRef, uint32(t))
		}
	case dexfmt.MethodHandleRef:
		const firstMethodKind = 4
		if h := pool.MethodHandle(dexfmt.MethodHandleID(id)); h.Kind < firstMethodKind {
			n.keepEntry(pool, dexfmt.FieldRef, h.Member)
		} else {
			n.dispatched[nameAndProto(pool.MethodName(dexfmt.MethodID(h.Member)))] = true
			n.keepEntry(pool, dexfmt.MethodRef, h.Member)
		}
	case dexfmt.CallSiteRef:
		n.keepValue(pool, &dexfmt.Value{Array: pool.CallSite(dexfmt.CallSiteID(id))})
	}
}

// keepCalled declares the method that a reference links to: the nearest in a class, or else those in interfaces.
func (n *needs) keepCalled(reference string) {
	if n.called[reference] {
		return
	}
	n.called[reference] = true
	class, _, _ := statepath.Member(reference)
	c := n.class(class)
	n.keepClass(c)
	for _, above := range statepath.Supertypes(c) {
		if m := n.graph.Method(above.Name + reference[len(class):]); m != nil && m.Def != nil {
			if n.declare(m); above == c || above.Def.Access&dexfmt.Interface == 0 {
				return
			}
		}
	}
}

// keepMade keeps a class that the server instantiates, with the methods that Java's own classes may call on it.
func (n *needs) keepMade(c *callgraph.Class) {
	if n.keepClass(c); c == nil || n.made[c] {
		return
	}
	n.made[c] = true
	supertypes := statepath.Supertypes(c)
	for _, above := range supertypes {
		for _, m := range above.Methods {
			if overridesJava(m, supertypes) {
				n.keepCode(m)
			}
		}
	}
}

// overridesJava reports whether a method overrides or implements one of a java.* class among the supertypes.
func overridesJava(m *callgraph.Method, supertypes []*callgraph.Class) bool {
	key := nameAndProto(m.Name)
	return virtual(m) && key != "finalize()V" && slices.ContainsFunc(supertypes, func(above *callgraph.Class) bool {
		return strings.HasPrefix(above.Name, "Ljava") && overridable(above, key)
	})
}

func overridable(c *callgraph.Class, nameAndProto string) bool {
	known := platform.Lookup(c.Name)
	return known != nil && known.Overridable(nameAndProto)
}

func virtual(m *callgraph.Method) bool {
	return m.Def.Access&(dexfmt.Static|dexfmt.Private|dexfmt.Constructor) == 0
}

func nameAndProto(method string) string {
	_, rest, _ := strings.Cut(method, "->")
	return rest
}
