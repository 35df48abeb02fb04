package callgraph

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
)

// creatorField is how the platform makes a Parcelable again.
const creatorField = "CREATOR:Landroid/os/Parcelable$Creator;"

// instantiate notes that a class has instances.
func (b *builder) instantiate(c *Class) *object {
	o := b.instance(c)
	if c.Instantiated {
		return o
	}
	c.Instantiated = true
	if c.Def != nil {
		b.initialise(c)
		b.exist(o)
		if m := b.finaliser(c); m != nil {
			b.startOn(o, m, "finaliser")
		}
	}
	return o
}

// exist makes an object one that a wild object can be. Without flows, the platform may have it too.
func (b *builder) exist(o *object) {
	for _, super := range o.class.supers {
		b.put(o, candidates(wild, super))
	}
	if b.Algorithm != VTA {
		b.put(o, b.platform)
	}
}

func (g *Graph) finaliser(c *Class) *Method {
	if s := g.selectors["finalize()V"]; s != nil && c.Def != nil {
		if m := g.lookUp(c, s); m != nil && m.Def != nil {
			return m
		}
	}
	return nil
}

// hold lets the platform do all that it can with an object: give it back, and call it.
func (b *builder) hold(o *object) {
	o.held = true
	switch {
	case o.kind == wild && o.class.Def != nil:
		b.flow(candidates(wild, o.class), b.platform)
		b.blind = true
		return
	case o.isVague():
		b.blind = b.blind || o.kind == wild
		return
	case o.elements != nil:
		b.flow(o.elements, b.platform)
		b.flow(b.fromPlatform(o.class.element), o.elements)
		return
	case o.class.Def == nil && o == o.class.instance:
		return // An open object stands for it.
	}
	for _, super := range o.class.supers {
		b.put(o, candidates(open, super))
	}
	switch {
	case o.lambda != nil:
		b.runLambda(o)
	case o.kind == exact && o.class.Def != nil:
		o.class.isHeld = true
		for _, m := range b.callbacksOf(o.class) {
			b.startOn(o, m, "callback of an object that the platform holds")
		}
		if creator := b.fields[fieldKey{o.class, creatorField}]; creator != nil {
			b.expose(creator)
		}
	}
}

// start lets the platform call a method, with whatever it has. The reason is shown if no site leads to the method.
func (b *builder) start(m *Method, why string) {
	if b.reach(m); m.open {
		return
	}
	m.open, b.started = true, append(b.started, Entry{m, why})
	declared := m.params[len(m.params)-len(m.selector.params):]
	for i, c := range m.selector.params {
		b.flow(b.fromPlatform(c), declared[i])
	}
	b.flow(m.result, b.platform)
}

// startOn is like start for a method that has a receiver.
func (b *builder) startOn(receiver *object, m *Method, why string) {
	if b.start(m, why); !m.is(dexfmt.Static) {
		b.put(receiver, m.params[0])
	}
}

// expose lets the platform read and write a field.
func (b *builder) expose(f *Field) {
	if !f.exposed && f.typ != nil {
		f.exposed = true
		b.flow(b.fieldNode(f), b.platform)
		if f.Def == nil || f.Def.Access&(dexfmt.Static|dexfmt.Final) != dexfmt.Static|dexfmt.Final {
			b.flow(b.fromPlatform(f.typ), b.fieldNode(f))
		}
	}
}

// exposeInstance exposes the fields that an instance of a class has.
func (b *builder) exposeInstance(c *Class) {
	for ; c.Def != nil && !c.bare; c = c.Super {
		c.bare = true
		for _, f := range c.Fields {
			if f.Def.Access&dexfmt.Static == 0 {
				b.expose(f)
			}
		}
	}
}

// overrides reports whether a method is one that the platform can call on a variable of a type.
func overrides(s *selector, typ *Class) bool {
	for _, super := range typ.supers {
		if super.Missing {
			return true
		}
		if super.api != nil && super.api.Overridable(s.text) && s.text != "finalize()V" && (super.Super != nil || s.name != "clone") {
			return true
		}
	}
	return false
}

// callbacksOf returns the methods of a class's instances that the platform knows of.
func (b *builder) callbacksOf(c *Class) []*Method {
	found, known := b.callbacks[c]
	if known {
		return found
	}
	for _, super := range c.supers {
		for _, m := range super.Methods {
			if !m.is(dexfmt.Static|dexfmt.Private|dexfmt.Constructor) && (overrides(m.selector, c) || b.isNamed(m, c)) && b.lookUp(c, m.selector) == m {
				found = append(found, m)
			}
		}
	}
	b.callbacks[c] = sorted(found)
	return b.callbacks[c]
}

// isNamed reports whether the platform finds a method of a class by its name or by an annotation.
func (b *builder) isNamed(m *Method, c *Class) bool {
	return b.isHandler(m, c) || m.isAnnotated("Landroid/webkit/JavascriptInterface;")
}

func (b *builder) isHandler(m *Method, c *Class) bool {
	return b.handlers[m.selector.name] && strings.HasPrefix(m.selector.prototype.text, "(Landroid/view/") &&
		len(m.selector.params) == 1 && c.Extends(b.class("Landroid/content/Context;"))
}

func (m *Method) isAnnotated(prefix string) bool {
	return slices.ContainsFunc(m.Def.Annotations, func(a *dexfmt.Annotation) bool {
		return strings.HasPrefix(m.Class.Def.Pool.Type(a.Type), prefix)
	})
}

// conjure makes instances of the app's classes of a type, as unseen code may: without a constructor, and with anything
// in their fields.
func (b *builder) conjure(typ *Class) {
	for _, c := range typ.concrete {
		if c.conjured {
			continue
		}
		c.conjured = true
		b.put(b.instantiate(c), b.platform)
		for at := c; at.Def != nil; at = at.Super {
			for _, f := range at.Fields {
				if f.typ != nil && f.Def.Access&dexfmt.Static == 0 {
					b.flow(b.fromAnywhere(f.typ), b.fieldNode(f))
				}
			}
		}
	}
}

// meetExpectations makes up for objects that only unseen code can have made, once all others are known. It reports
// whether there may have been any.
func (b *builder) meetExpectations() bool {
	expected, calls := b.expected, b.unreceived
	b.expected, b.unreceived = nil, nil
	for _, c := range expected {
		if len(candidates(wild, c).objects) == 0 {
			b.conjure(c)
			for _, class := range c.concrete {
				b.construct(new(indirection), class, takesNothing)
			}
		}
	}
	for _, c := range calls {
		if c.args[0] == nil || len(c.args[0].objects) == 0 {
			b.leave(c)
		}
	}
	return len(expected)+len(calls) > 0
}
