package callgraph

import (
	"context"

	"github.com/dexwright/dexwright/dexfmt"
)

// A builder finds the methods that can run and the objects that they handle, both growing until nothing changes.
type builder struct {
	*Graph
	scanner
	reflector

	objects []*object
	// vague holds the open and wild objects, and unbounded those whose supertypes are not all known.
	vague, wild, unbounded set
	// platform receives what the app hands over.
	platform *node
	changed  []*node
	// reached lists the methods that can run. Those before analysed have been.
	reached  []*Method
	analysed int
	// started lists the methods that something outside the app's code calls, each with its reason.
	started []Entry
	// expected lists the app's types that a wild receiver was taken for.
	expected []*Class
	// unreceived lists calls of the platform's methods that may turn out to have no receiver.
	unreceived []*call
	// blind is set once the platform may hold an object of any class.
	blind bool

	callbacks map[*Class][]*Method
	handlers  map[string]bool // the names in android:onClick
	animated  []string        // the properties that resources name
	services  map[*Class][]*Class
}

// An activation is the state of a method that can run.
type activation struct {
	params []*node // the receiver's first
	result *node
	body   []step
	values []*node
	// indirect has what the steps can run beside the method that they name.
	indirect map[value]*indirection
	// open is set once the platform can call the method.
	open bool
}

func newBuilder(g *Graph) *builder {
	b := &builder{Graph: g, platform: &node{isPool: true}, callbacks: map[*Class][]*Method{}, handlers: map[string]bool{}, services: map[*Class][]*Class{}}
	b.sharedWork, b.memberLists = map[purpose]*modelled{}, map[memberList]*object{}
	b.watch(b.platform, b.hold)
	return b
}

func (b *builder) solve(ctx context.Context) error {
	for {
		for b.analysed < len(b.reached) {
			b.analysed++
			b.analyse(b.reached[b.analysed-1])
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		changed := b.changed
		b.changed = nil
		for _, n := range changed {
			b.propagate(n)
		}
		if len(changed) == 0 && !b.meetExpectations() {
			return nil
		}
	}
}

// variable returns a node for a parameter, result or field. Only VTA tells those of one type apart.
func (b *builder) variable(c *Class) *node {
	if c == nil || b.Algorithm != VTA || c.isArray() && c.element == nil {
		return b.fromPlatform(c)
	}
	return b.newNode(c)
}

// reach notes that a method of the app's can run.
func (b *builder) reach(m *Method) {
	if m.activation != nil {
		return
	}
	m.activation = &activation{result: b.variable(m.selector.result), params: make([]*node, 0, 1+len(m.selector.params))}
	if !m.is(dexfmt.Static) {
		m.params = append(m.params, b.variable(m.Class))
	}
	for _, c := range m.selector.params {
		m.params = append(m.params, b.variable(c))
	}
	b.reached = append(b.reached, m)
}

func (b *builder) initialise(c *Class) {
	if !c.initialised {
		c.initialised = true
		for _, m := range c.initialisers() {
			b.start(m, "class initialiser")
		}
	}
}

func (b *builder) fieldNode(f *Field) *node {
	if f.node == nil && f.typ != nil {
		if f.Def == nil {
			return b.fromPlatform(f.typ)
		}
		f.node = b.variable(f.typ)
		if f.Def.Value != nil && f.Def.Value.Kind != dexfmt.NullValue {
			b.flow(b.initialValue(f), f.node)
		}
	}
	return f.node
}

func (b *builder) initialValue(f *Field) *node {
	switch v, pool := f.Def.Value, f.Class.Def.Pool; v.Kind {
	case dexfmt.StringValue:
		return b.text(pool.String(dexfmt.StringID(v.Bits))).alone
	case dexfmt.TypeValue:
		return b.mirror(b.linkerOf(pool).class(dexfmt.TypeID(v.Bits))).alone
	}
	return b.fromPlatform(f.typ)
}

// A frame is a method being analysed.
type frame struct {
	*builder
	*linker
	method *Method
}

// read returns a method's body, which lasts until the next is read. It is empty if there is no code to read.
func (b *builder) read(m *Method) []step {
	if m.Def.Units() == 0 {
		return nil
	}
	body, err := b.scan(m)
	if err != nil {
		m.Broken = err.Error()
	}
	return body
}

func (b *builder) analyse(m *Method) {
	if m.is(dexfmt.Native) {
		b.analyseNative(m)
		return
	}
	if b.read(m) == nil {
		b.callPlatform(m.params, m.selector.result, m.result)
		return
	}
	m.body = b.keep()
	m.values = make([]*node, len(m.body))
	f := frame{b, b.linkerOf(m.Class.Def.Pool), m}
	for v := range m.body {
		f.perform(value(v))
	}
}

// perform does a step's effects. A value without effects gets its node when something uses it.
func (f frame) perform(v value) {
	switch st := &f.method.body[v]; st.op {
	case newObject:
		f.instantiate(f.owner(dexfmt.TypeID(st.id)))
	case throw:
		f.flow(f.arg(st, 0), f.platform)
	case result:
		f.flow(f.arg(st, 0), f.method.result)
	case getStatic:
		f.initialise(f.field(dexfmt.FieldID(st.id)).Class)
	case putStatic, putField:
		field := f.field(dexfmt.FieldID(st.id))
		if st.op == putStatic {
			f.initialise(field.Class)
		}
		if field.typ != nil {
			f.flow(f.arg(st, 0), f.fieldNode(field))
		}
	case putElement:
		stored := f.arg(st, 0)
		f.watch(f.arg(st, 1), func(array *object) {
			if array.elements != nil {
				f.flow(stored, array.elements)
			} else {
				f.flow(stored, f.platform)
			}
		})
	case cast, constHandle, callVirtual, callSuper, callDirect, callStatic, callPolymorphic, callCustom:
		f.node(v)
	}
}

func (f frame) arg(st *step, i int) *node { return f.node(st.args[i]) }

func (f frame) nodes(values []value) []*node {
	nodes := make([]*node, len(values))
	for i, v := range values {
		nodes[i] = f.node(v)
	}
	return nodes
}

// none marks a value that has been evaluated and has no node.
var none = new(node)

// node returns the node of a value. A step that may depend on itself sets its node before it asks for others.
func (f frame) node(v value) *node {
	own := &f.method.values[v]
	if *own == nil {
		*own = none
		if n := f.evaluate(v); n != nil {
			*own = n
		}
	}
	if *own == none {
		return nil
	}
	return *own
}

func (f frame) define(v value, n *node) *node {
	if n != nil {
		f.method.values[v] = n
	}
	return n
}

func (f frame) evaluate(v value) *node {
	switch st := &f.method.body[v]; st.op {
	case parameter:
		return f.method.params[st.id]
	case merge:
		n := f.define(v, new(node))
		for i := range st.args {
			f.flow(f.arg(st, i), n)
		}
	case newObject:
		return f.instance(f.owner(dexfmt.TypeID(st.id))).alone
	case newArray:
		array := f.array(f.owner(dexfmt.TypeID(st.id)))
		f.define(v, array.alone)
		for i := range st.args {
			f.flow(f.arg(st, i), array.elements)
		}
	case constString:
		return f.text(f.pool.String(dexfmt.StringID(st.id))).alone
	case constClass:
		return f.mirror(f.linker.class(dexfmt.TypeID(st.id))).alone
	case constHandle:
		f.callHandle(f.indirection(v), dexfmt.MethodHandleID(st.id))
		return f.fromPlatform(f.typeOf(st))
	case constType, caught:
		return f.fromPlatform(f.typeOf(st))
	case cast:
		n := f.define(v, f.newNode(f.owner(dexfmt.TypeID(st.id))))
		f.flow(f.arg(st, 0), n)
	case getField, getStatic:
		return f.fieldNode(f.field(dexfmt.FieldID(st.id)))
	case getElement:
		n := f.define(v, new(node))
		f.watch(f.arg(st, 0), func(array *object) { f.flow(f.elementsOf(array), n) })
	case callVirtual, callSuper, callDirect, callStatic:
		f.invoke(v)
	case callPolymorphic:
		f.invokePolymorphic(v)
	case callCustom:
		f.invokeCustom(v)
	}
	return nil
}

// typeOf returns the declared type of a step's value, or nil if it has none of its own.
func (l *linker) typeOf(st *step) *Class {
	switch st.op {
	case newObject, newArray, cast:
		return l.owner(dexfmt.TypeID(st.id))
	case constString:
		return l.g.class(stringType)
	case constClass:
		return l.g.class(classType)
	case constHandle:
		return l.g.class("Ljava/lang/invoke/MethodHandle;")
	case constType:
		return l.g.class("Ljava/lang/invoke/MethodType;")
	case caught:
		if dexfmt.TypeID(st.id) == dexfmt.NoType {
			return l.g.class(throwableType)
		}
		return l.owner(dexfmt.TypeID(st.id))
	case getField, getStatic:
		return l.field(dexfmt.FieldID(st.id)).typ
	case callVirtual, callSuper, callDirect, callStatic:
		return l.ref(dexfmt.MethodID(st.id)).result
	}
	return nil
}

// array returns a new object for the arrays that one instruction makes.
func (b *builder) array(c *Class) *object {
	if c.element == nil {
		return b.instance(c)
	}
	o := b.newObject(exact, c)
	o.elements = b.newNode(c.element)
	return o
}

func (b *builder) elementsOf(array *object) *node {
	switch {
	case array.elements != nil:
		return array.elements
	case !array.isVague():
		return nil
	case array.class.element != nil:
		return b.vagueObject(array.kind, array.class.element).alone
	}
	return b.vagueObject(array.kind, b.object).alone
}
