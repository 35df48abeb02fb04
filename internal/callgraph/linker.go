package callgraph

import "github.com/dexwright/dexwright/dexfmt"

// A linker turns the ids of one dex file into the graph's classes and members, each once.
type linker struct {
	g       *Graph
	pool    *dexfmt.Pool
	classAt []*Class
	protoAt []*prototype
	refAt   []*ref
	fieldAt []*Field
}

func (g *Graph) linkerOf(pool *dexfmt.Pool) *linker {
	l := g.linkers[pool]
	if l == nil {
		l = &linker{g: g, pool: pool}
		g.linkers[pool] = l
	}
	return l
}

// slot returns the place of an id in a table, which grows with the pool.
func slot[T any](l *linker, table *[]*T, kind dexfmt.RefKind, id uint32) **T {
	if int(id) >= len(*table) {
		*table = append(*table, make([]*T, l.pool.Len(kind)-len(*table))...)
	}
	return &(*table)[id]
}

func (l *linker) class(id dexfmt.TypeID) *Class {
	c := slot(l, &l.classAt, dexfmt.TypeRef, uint32(id))
	if *c == nil {
		*c = l.g.class(l.pool.Type(id))
	}
	return *c
}

// owner is like class, for where a primitive type makes no sense.
func (l *linker) owner(id dexfmt.TypeID) *Class {
	if c := l.class(id); c != nil {
		return c
	}
	return l.g.object
}

func (l *linker) prototype(id dexfmt.ProtoID) *prototype {
	p := slot(l, &l.protoAt, dexfmt.ProtoRef, uint32(id))
	if *p == nil {
		proto := l.pool.Proto(id)
		*p = &prototype{text: l.pool.Signature(id), result: l.class(proto.Return), params: make([]*Class, len(proto.Params))}
		for i, param := range proto.Params {
			(*p).params[i] = l.class(param)
		}
	}
	return *p
}

func (l *linker) selector(key dexfmt.MethodKey) *selector {
	name, proto := l.pool.String(key.Name), l.prototype(key.Proto)
	var buffer [256]byte
	text := append(append(buffer[:0], name...), proto.text...)
	s := l.g.selectors[string(text)]
	if s == nil {
		s = &selector{text: string(text), name: name, prototype: proto}
		l.g.selectors[s.text] = s
	}
	return s
}

func (l *linker) ref(id dexfmt.MethodID) *ref {
	r := slot(l, &l.refAt, dexfmt.MethodRef, uint32(id))
	if *r == nil {
		key := l.pool.Method(id)
		*r = l.g.ref(l.owner(key.Class), l.selector(key))
	}
	return *r
}

func (l *linker) field(id dexfmt.FieldID) *Field {
	f := slot(l, &l.fieldAt, dexfmt.FieldRef, uint32(id))
	if *f == nil {
		key := l.pool.Field(id)
		*f = l.g.resolveField(l.owner(key.Class), l.pool.String(key.Name)+":"+l.pool.Type(key.Type))
	}
	return *f
}
