package callgraph

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
)

// A ref is a method as an instruction names it.
type ref struct {
	class *Class
	*selector
	// declared is the app's method that the class declares or inherits from a superclass, or nil.
	declared *Method
	shared   *call        // see [builder.share]
	indirect *indirection // see [builder.callIndirectly]
	// These are set by [Graph.classify].
	classified, inert bool
	model             *model
}

func (g *Graph) ref(c *Class, s *selector) *ref {
	r := g.refs[member{c, s}]
	if r == nil {
		r = &ref{class: c, selector: s}
		for at := c; at.Def != nil && r.declared == nil; at = at.Super {
			r.declared = g.methods[member{at, s}]
		}
		g.refs[member{c, s}] = r
	}
	return r
}

// outer returns the class itself or its nearest superclass outside the app.
func (c *Class) outer() *Class {
	for c.Def != nil {
		c = c.Super
	}
	return c
}

// direct returns the target of an invoke-static or invoke-direct, or nil if the call can only throw.
func (g *Graph) direct(r *ref) *Method {
	switch outer := r.class.outer(); {
	case r.declared != nil:
		return r.declared
	case r.class.Def != nil && (outer == g.object || r.name == "<init>"):
		return nil
	default:
		return g.outside(outer, r.selector)
	}
}

// super returns the target of an invoke-super. Unless it names an interface, the search starts above the caller,
// whichever of its superclasses it names.
func (g *Graph) super(caller *Class, r *ref) *Method {
	if r.class.isInterface() || r.class.Missing && !slices.Contains(caller.Super.supers, r.class) {
		return g.dispatch(r.class, r)
	}
	return g.dispatch(caller.Super, r)
}

// dispatch returns what a virtual call runs on an instance of c, or nil if it can only throw.
func (g *Graph) dispatch(c *Class, r *ref) *Method {
	switch m := r.declared; {
	case m == nil || m.is(dexfmt.Public|dexfmt.Protected) && !m.is(dexfmt.Static):
		if found := g.lookUp(c, r.selector); found != nil || r.class.Def != nil {
			return found
		}
		return g.outside(r.class, r.selector) // It may be hidden, or newer than the table.
	case m.is(dexfmt.Static):
		return nil
	case m.is(dexfmt.Private):
		return m
	}
	if m := g.overrider(c, r.declared); !m.is(dexfmt.Abstract) {
		return m
	}
	return nil
}

// mayDefine reports whether a class may have a method of the app's for a selector. That is much cheaper to rule out
// than a dispatch.
func (c *Class) mayDefine(s *selector) bool {
	const few = 8
	return len(s.owners) > few || slices.ContainsFunc(s.owners, func(m *Method) bool { return c.Extends(m.Class) })
}

// overrider follows a package-private method down to c. Another package can override it only once it has been made
// public or protected.
func (g *Graph) overrider(c *Class, m *Method) *Method {
	if c == m.Class || c.Def == nil {
		return m
	}
	above, own := g.overrider(c.Super, m), g.methods[member{c, m.selector}]
	if own != nil && !own.is(dexfmt.Static|dexfmt.Private) &&
		(above.is(dexfmt.Public|dexfmt.Protected) || above.Class.packageName() == c.packageName()) {
		return own
	}
	return above
}

// lookUp dispatches a method that any class can override.
func (g *Graph) lookUp(c *Class, s *selector) *Method {
	if c.Def == nil {
		return g.outside(c, s)
	}
	m, known := g.lookedUp[member{c, s}]
	if !known {
		if m = g.inherited(c, s); m != nil && m.is(dexfmt.Abstract) {
			m = nil
		}
		g.lookedUp[member{c, s}] = m
	}
	return m
}

// inherited prefers a superclass's method, even an abstract one, to a default method.
func (g *Graph) inherited(c *Class, s *selector) *Method {
	at := c
	for ; at.Def != nil; at = at.Super {
		if m := g.methods[member{at, s}]; m != nil && !m.is(dexfmt.Static|dexfmt.Private) {
			return m
		}
	}
	for above := at; above != nil; above = above.Super {
		if above.api != nil && above.api.Declares(s.text) {
			return g.outside(at, s)
		}
	}
	if m := g.defaultMethod(c, s); m != nil {
		return m
	}
	if at != g.object {
		return g.outside(at, s)
	}
	for _, super := range c.supers {
		if super.Missing || super.api != nil && super.api.Declares(s.text) {
			return g.outside(super, s)
		}
	}
	return nil
}

// defaultMethod returns the app's default method that no more specific interface of c declares again.
func (g *Graph) defaultMethod(c *Class, s *selector) *Method {
	var found []*Method
	for _, super := range c.supers {
		if super.Def == nil || !super.isInterface() {
			continue
		}
		if m := g.methods[member{super, s}]; m != nil && !m.is(dexfmt.Static|dexfmt.Private) {
			found = append(found, m)
		}
	}
	for _, m := range found {
		hides := func(other *Method) bool { return other != m && other.Class.Extends(m.Class) }
		if !m.is(dexfmt.Abstract) && !slices.ContainsFunc(found, hides) {
			return m
		}
	}
	return nil
}

// resolveField searches a class, then its interfaces, then its superclass.
func (g *Graph) resolveField(c *Class, nameAndType string) *Field {
	for at := c; at.Def != nil; at = at.Super {
		if f := g.fields[fieldKey{at, nameAndType}]; f != nil {
			return f
		}
		for _, direct := range at.Interfaces {
			for _, super := range direct.supers {
				if f := g.fields[fieldKey{super, nameAndType}]; f != nil && f.Def != nil {
					return f
				}
			}
		}
	}
	if outer := c.outer(); outer != g.object {
		c = outer
	}
	f := g.fields[fieldKey{c, nameAndType}]
	if f == nil {
		name, typ, _ := strings.Cut(nameAndType, ":")
		f = &Field{Name: c.Name + "->" + nameAndType, Class: c, name: name, typ: g.class(typ)}
		g.fields[fieldKey{c, nameAndType}] = f
	}
	return f
}
