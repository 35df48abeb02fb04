package dexfmt

import "slices"

// class reads the class_def_item under the cursor, which is the file's index-th, and all that hangs from it.
func (p *parser) class(index int) *Class {
	c := &Class{
		Pool:       p.pool,
		Type:       TypeID(p.id(TypeRef, p.u32())),
		Access:     Access(p.u32()),
		Super:      TypeID(p.optionalID(TypeRef, p.u32())),
		Interfaces: slices.Clone(p.typeList(p.u32())),
		SourceFile: StringID(p.optionalID(StringRef, p.u32())),
	}
	directory, data, values := p.u32(), p.u32(), p.u32()
	statics := 0
	if data != 0 {
		p.at(data, func() { statics = p.classData(c) })
	}
	if values != 0 {
		p.at(values, func() { p.staticValues(c.Fields[:statics]) })
	}
	if directory != 0 {
		p.at(directory, func() { p.directory(c) })
	}
	if p.hiddenAPI != 0 {
		p.hiddenAPIFlags(c, index)
	}
	return c
}

// classData reads the members, and returns the number of static fields, which come first.
func (p *parser) classData(c *Class) int {
	statics, instance := p.count(p.uleb(), 2), p.count(p.uleb(), 2)
	direct, virtual := p.count(p.uleb(), 3), p.count(p.uleb(), 3)
	if max(statics, instance) > tableLimits[FieldRef] || max(direct, virtual) > tableLimits[MethodRef] {
		p.fail("a class has more members than a file can index")
		return 0
	}
	// A member takes far more room in memory than in the file.
	p.spend(16 * (statics + instance + direct + virtual))
	c.Fields, c.Methods = make([]Field, statics+instance), make([]Method, direct+virtual)
	var id uint32
	for i := range c.Fields {
		if i == statics {
			id = 0
		}
		id += p.uleb()
		f := &c.Fields[i]
		f.ID, f.Access = FieldID(p.id(FieldRef, id)), Access(p.uleb())
		if (f.Access&Static != 0) != (i < statics) {
			p.fail("field %d is in the wrong list for its access flags", id)
		}
	}
	for i := range c.Methods {
		if i == 0 || i == direct {
			id = 0
		}
		id += p.uleb()
		m := &c.Methods[i]
		m.ID, m.Access = MethodID(p.id(MethodRef, id)), Access(p.uleb())
		// Old compilers left the constructor flag out, and Android supplies it.
		if i < direct && !m.direct() && p.err == nil && p.pool.String(p.pool.Method(m.ID).Name) == "<init>" {
			m.Access |= Constructor
		}
		if m.direct() != (i < direct) {
			p.fail("method %d is in the wrong list for its access flags", id)
		}
		if code := p.uleb(); code != 0 {
			p.at(code, func() { m.body = p.body() })
		}
	}
	return statics
}

// body finds the ends of a code item and of its debug information, and checks the ids in all but the instructions.
func (p *parser) body() body {
	start := p.pos
	header := p.bytes(codeHeaderSize)
	tries, debug := le.Uint16(header[6:]), le.Uint32(header[8:])
	units := p.count(le.Uint32(header[12:]), 2)
	p.bytes(2 * units)
	if tries > 0 {
		p.bytes(2 * (units & 1))
		p.handlerLists(p.bytes(trySize * p.count(uint32(tries), trySize)))
	}
	if p.err != nil {
		return body{}
	}
	b := body{pool: p.pool, item: p.data[start:p.pos], offset: uint32(start + codeHeaderSize)}
	if debug != 0 {
		b.debug = p.debugInfo(debug)
	}
	return b
}

func (p *parser) debugInfo(offset uint32) (item []byte) {
	if known, ok := p.debugItems[offset]; ok {
		p.spend(known.cost)
		return known.item
	}
	p.at(offset, func() {
		start := p.pos
		tail := scanDebug(&p.cursor, func(kind RefKind, id uint32, _ int) { p.optionalID(kind, id) })
		if item = p.data[start:p.pos]; len(item) >= longDebug && tail-start < longDebug {
			p.debugItems[offset] = shared[[]byte]{item, tail - start}
		}
	})
	return item
}

// handlerLists reads past the lists that follow the given try items, and checks that each item points at one.
func (p *parser) handlerLists(items []byte) {
	base := p.pos
	starts := make([]int, 0, 16)
	for range p.count(p.uleb(), 2) {
		starts = append(starts, p.pos-base)
		readHandlers(&p.cursor, func(t TypeID, _ uint32) { p.optionalID(TypeRef, uint32(t)) })
	}
	starts = append(starts, p.pos-base)
	for ; len(items) > 0; items = items[trySize:] {
		i, found := slices.BinarySearch(starts[:len(starts)-1], int(le.Uint16(items[6:])))
		if !found {
			p.fail("a try range has no handlers")
			return
		}
		p.spend((starts[i+1] - starts[i]) / 4)
	}
}

func (p *parser) staticValues(fields []Field) {
	values := p.array(0)
	if len(values) > len(fields) {
		p.fail("a class has %d static values for %d static fields", len(values), len(fields))
		return
	}
	for i := range values {
		fields[i].Value = &values[i]
	}
}

// directory attaches annotations to the class and its members. Android never looks up those of a member that the
// class does not define, so they are dropped.
func (p *parser) directory(c *Class) {
	c.Annotations = p.annotationSet(p.u32())
	fields, methods, params := p.count(p.u32(), 8), p.count(p.u32(), 8), p.count(p.u32(), 8)
	findField := finder(c.Fields, fields, func(f *Field) uint32 { return uint32(f.ID) })
	for range fields {
		f := findField(p.u32())
		f.Annotations = p.annotationSet(p.u32())
	}
	findMethod := finder(c.Methods, methods+params, func(m *Method) uint32 { return uint32(m.ID) })
	for range methods {
		m := findMethod(p.u32())
		m.Annotations = p.annotationSet(p.u32())
	}
	for range params {
		m := findMethod(p.u32())
		p.at(p.u32(), func() {
			m.ParamAnnotations = make([][]*Annotation, p.count(p.u32(), 4))
			for i := range m.ParamAnnotations {
				m.ParamAnnotations[i] = p.annotationSet(p.u32())
			}
		})
	}
}

// finder returns a function that finds a member by id, or else gives a throwaway one.
func finder[T any](members []T, lookups int, id func(*T) uint32) func(uint32) *T {
	if lookups == 0 {
		return nil
	}
	byID := make(map[uint32]*T, len(members))
	for i := range members {
		byID[id(&members[i])] = &members[i]
	}
	return func(id uint32) *T {
		if member := byID[id]; member != nil {
			return member
		}
		return new(T)
	}
}

// annotationSet tells an empty set from none, because old Android versions need the former in parameter lists.
func (p *parser) annotationSet(offset uint32) []*Annotation {
	if offset == 0 {
		return nil
	}
	if known, ok := p.annotations[offset]; ok {
		p.spend(known.cost)
		return slices.Clone(known.item)
	}
	var set []*Annotation
	before := p.spent
	p.at(offset, func() {
		set = make([]*Annotation, p.count(p.u32(), 4))
		for i := range set {
			p.at(p.u32(), func() {
				visibility := p.u8()
				set[i] = p.annotation(0)
				set[i].Visibility = visibility
			})
		}
	})
	p.annotations[offset] = shared[[]*Annotation]{set, p.spent - before}
	return set
}

func (p *parser) hiddenAPIFlags(c *Class, index int) {
	var offset uint32
	p.at(p.hiddenAPI+4+4*uint32(index), func() { offset = p.u32() })
	if offset == 0 {
		return
	}
	p.at(p.hiddenAPI+offset, func() {
		for i := range c.Fields {
			c.Fields[i].HiddenAPI = p.uleb()
		}
		for i := range c.Methods {
			c.Methods[i].HiddenAPI = p.uleb()
		}
	})
}

const maxValueDepth = 100

// Nested lists could each claim the whole file, so one that is longer than this grows only as its values arrive.
const trustedCount = 1024

func (p *parser) annotation(depth int) *Annotation {
	a := &Annotation{Type: TypeID(p.id(TypeRef, p.uleb()))}
	n := p.count(p.uleb(), 2)
	a.Elements = make([]Element, 0, min(n, trustedCount))
	for len(a.Elements) < n && p.err == nil {
		a.Elements = append(a.Elements, Element{StringID(p.id(StringRef, p.uleb())), p.value(depth)})
	}
	return a
}

func (p *parser) array(depth int) []Value {
	n := p.count(p.uleb(), 1)
	values := make([]Value, 0, min(n, trustedCount))
	for len(values) < n && p.err == nil {
		values = append(values, p.value(depth))
	}
	return values
}

func (p *parser) value(depth int) Value {
	if depth > maxValueDepth {
		p.fail("values are nested more than %d deep", maxValueDepth)
		return Value{}
	}
	// A value takes far more room in memory than in the file.
	p.spend(4)
	head := p.u8()
	v, size := Value{Kind: ValueKind(head & 0x1f)}, int(head>>5)+1
	layout := valueLayouts[v.Kind]
	switch {
	case v.Kind == ArrayValue:
		v.Array = p.array(depth + 1)
	case v.Kind == AnnotationValue:
		v.Annotation = p.annotation(depth + 1)
	case v.Kind == NullValue:
	case v.Kind == BooleanValue:
		v.Bits = int64(head >> 5 & 1)
	case size > layout.size:
		p.fail("bad encoded value %#02x", head)
	default:
		for i, b := range p.bytes(size) {
			v.Bits |= int64(b) << (8 * i)
		}
		switch {
		case layout.signed:
			v.Bits = v.Bits << (64 - 8*size) >> (64 - 8*size)
		case layout.float:
			v.Bits <<= 8 * (layout.size - size)
		case layout.ref != NoRef:
			p.id(layout.ref, uint32(v.Bits))
		}
	}
	return v
}
