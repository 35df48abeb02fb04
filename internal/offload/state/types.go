package state

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/platform"
)

// A typ is a class, an array type or a primitive type.
type typ struct {
	id   int32
	name string
	// app and platform are nil unless it is one of theirs.
	app      *callgraph.Class
	platform *platform.Class
	super    *typ
	elem     *typ
	// above holds it and all that it extends or implements, and below the app's concrete classes that it is above.
	above, below []*typ
	iface        bool
	// collection reports whether it is a collection, a map, an entry or an iterator.
	collection bool
	// missing reports that it, or something above it, is neither the app's nor the platform's.
	missing bool
	// value reports that an instance never changes, holds nothing of the app's, and is as good as any equal one.
	value bool
	// frozen caches immutable: 1 for yes and -1 for no.
	frozen  int8
	methods map[string]*callgraph.Method
}

var valueClasses = strings.Fields(`java/lang/String java/lang/Boolean java/lang/Byte java/lang/Character java/lang/Short
	java/lang/Integer java/lang/Long java/lang/Float java/lang/Double java/lang/Class java/math/BigInteger java/math/BigDecimal
	java/math/MathContext java/math/RoundingMode java/util/Locale java/util/UUID java/util/regex/Pattern java/nio/ByteOrder
	java/nio/charset/Charset java/lang/StackTraceElement java/util/concurrent/TimeUnit`)

var collectionTypes = []string{"Ljava/lang/Iterable;", "Ljava/util/Map;", "Ljava/util/Map$Entry;", "Ljava/util/Iterator;", "Ljava/util/Enumeration;"}

func (t *typ) primitive() bool { return len(t.name) <= 1 }

func (a *analysis) typeOf(name string) *typ {
	if t := a.types[name]; t != nil {
		return t
	}
	t := &typ{id: int32(len(a.types)), name: name}
	a.types[name], t.above = t, []*typ{t}
	t.collection = slices.Contains(collectionTypes, name)
	var parents []string
	switch class := a.graph.Class(name); {
	case t.primitive():
		t.value = true
	case name[0] == '[':
		t.elem, parents = a.typeOf(name[1:]), []string{"Ljava/lang/Object;", "Ljava/lang/Cloneable;", "Ljava/io/Serializable;"}
	case class != nil && class.Def != nil:
		t.app, t.iface = class, class.Def.Access&dexfmt.Interface != 0
		parents = append(parents, class.Def.Pool.Type(class.Def.Super))
		for _, id := range class.Def.Interfaces {
			parents = append(parents, class.Def.Pool.Type(id))
		}
	default:
		if t.platform = platform.Lookup(name); t.platform == nil {
			t.missing, parents = true, []string{"Ljava/lang/Object;"}
			break
		}
		t.iface, t.value = t.platform.Interface, slices.Contains(valueClasses, name[1:len(name)-1])
		parents = append([]string{t.platform.Super}, t.platform.Interfaces...)
	}
	for i, name := range parents {
		if name == "" {
			continue
		}
		parent := a.typeOf(name)
		if i == 0 && !slices.Contains(parent.above, t) && parent.id != t.id && !parent.inherits(t) {
			t.super = parent
		}
		t.missing, t.collection = t.missing || parent.missing, t.collection || parent.collection
		for _, up := range parent.above {
			if !slices.Contains(t.above, up) {
				t.above = append(t.above, up)
			}
		}
	}
	return t
}

// inherits reports whether other is among the superclasses. It keeps a malformed app's hierarchy free of cycles.
func (t *typ) inherits(other *typ) bool {
	for ; t != nil; t = t.super {
		if t == other {
			return true
		}
	}
	return false
}

func (a *analysis) linkTypes() {
	for _, class := range a.graph.Classes {
		if t := a.typeOf(class.Name); class.Def.Access&(dexfmt.Interface|dexfmt.Abstract) == 0 {
			for _, up := range t.above {
				up.below = append(up.below, t)
			}
		}
	}
}

// is reports whether every t is an other.
func (t *typ) is(other *typ) bool {
	if t.elem != nil && other.elem != nil {
		return t.elem.is(other.elem)
	}
	return other.name == "Ljava/lang/Object;" && !t.primitive() || slices.Contains(t.above, other)
}

// overlap reports whether one object can be of both types.
func (a *analysis) overlap(s, t *typ) bool {
	switch {
	case s == t || s == a.object || t == a.object:
		return true
	case s.elem != nil && t.elem != nil:
		return s.elem == t.elem || !s.elem.primitive() && !t.elem.primitive() && a.overlap(s.elem, t.elem)
	case s.is(t) || t.is(s):
		return true
	case s.elem != nil || t.elem != nil || s.value || t.value:
		return false
	case s.missing || t.missing:
		return true
	case !s.iface && !t.iface:
		return false
	case s.app == nil && t.app == nil:
		return !s.platform.Final && !t.platform.Final
	}
	key := [2]int32{s.id, t.id}
	both, known := a.overlaps[key]
	if !known {
		both = slices.ContainsFunc(s.below, func(c *typ) bool { return c.is(t) })
		a.overlaps[key] = both
	}
	return both
}

// immutable reports whether nothing that an instance reaches can change.
func (a *analysis) immutable(t *typ) bool {
	if t.value || t.app == nil || t.iface {
		return t.value
	}
	if t.frozen == 0 {
		t.frozen = -1
		if !slices.ContainsFunc(t.below, a.changeable) {
			t.frozen = 1
		}
	}
	return t.frozen > 0
}

func (a *analysis) changeable(t *typ) bool {
	for ; t != nil && t.app != nil; t = t.super {
		for _, f := range t.app.Fields {
			if f := a.fieldOf(f); !f.static && (!f.final || !a.immutable(f.typ)) {
				return true
			}
		}
	}
	return t != a.object && t != a.enum
}

// selector returns a method's name and prototype.
func selector(m *callgraph.Method) string {
	_, after, _ := strings.Cut(m.Name, "->")
	return after
}

// virtuals returns the app's code that a virtual call can run on an instance of exactly this class, by selector.
func (t *typ) virtuals() map[string]*callgraph.Method {
	if t.methods != nil || t.app == nil {
		return t.methods
	}
	t.methods = map[string]*callgraph.Method{}
	for _, interfaces := range []bool{false, true} {
		for _, up := range t.above {
			if up.app == nil || up.iface != interfaces {
				continue
			}
			for _, m := range up.app.Methods {
				if m.Def.Access&(dexfmt.Static|dexfmt.Private|dexfmt.Constructor|dexfmt.Abstract) != 0 {
					continue
				}
				if old := t.methods[selector(m)]; old == nil || interfaces && m.Class.Extends(old.Class) {
					t.methods[selector(m)] = m
				}
			}
		}
	}
	return t.methods
}

// A signature is the types of a method's operands. The receiver is first, and nil in a static method.
type signature struct {
	params []*typ
	result *typ
}

// signatureOf reads a name like "Lcom/x/A;->f(I)V".
func (a *analysis) signatureOf(name string, static bool) signature {
	class, rest, _ := strings.Cut(name, "->")
	_, rest, _ = strings.Cut(rest, "(")
	params, result, _ := strings.Cut(rest, ")")
	s := signature{[]*typ{nil}, a.typeOf(result)}
	if !static {
		s.params[0] = a.typeOf(class)
	}
	for params != "" {
		n := min(len(params)-len(strings.TrimLeft(params, "["))+1, len(params))
		if params[n-1] == 'L' {
			n = max(n, strings.IndexByte(params, ';')+1)
		}
		s.params, params = append(s.params, a.typeOf(params[:n])), params[n:]
	}
	return s
}
