package state

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// constantsAmong returns the enum constants that a cast to a type may find among some nodes. The platform can look them up
// by itself, as Enum.valueOf and EnumSet.allOf do, and so can any call that is not followed.
func (s *solver) constantsAmong(nodes set, t *typ) (found set) {
	if t.elem != nil {
		// An array of the type itself stands in for the one that holds them.
		if len(s.enumsBelow(t.elem)) > 0 {
			found = s.constantsAmong(nodes.union(s.load(slices.DeleteFunc(slices.Clone(nodes), (*node).outside), s.content)), t.elem)
		}
		if len(found) == 0 {
			return nil
		}
		array := set{s.blur(s.anyNew(given, t))}
		s.linkOwn(array, s.content, found)
		return array
	}
	if t.app == nil {
		return nil
	}
	vague := func(n *node) bool {
		return n.kind == given && !n.typ.value || n.kind == mixed || s.mode == lenient && n.outside() && n.root == nil && !n.typ.is(t)
	}
	if slices.Contains(nodes, s.anyConstant) || !t.iface && slices.ContainsFunc(nodes, vague) {
		for _, enum := range s.enumsBelow(t) {
			found = found.union(s.constantsOf(enum))
		}
	}
	return found
}

// enumsBelow returns the enums that have a constant of one of the app's types.
func (a *analysis) enumsBelow(t *typ) (enums []*typ) {
	if t.app == nil || !t.iface && !t.is(a.enum) {
		return nil
	}
	for _, class := range t.below {
		if enum := a.enumOf(class); enum != nil && !slices.Contains(enums, enum) {
			enums = append(enums, enum)
		}
	}
	return enums
}

// enumOf returns the enum that declares the constants of a class, or nil. A constant with a body has a class of its own.
func (a *analysis) enumOf(class *typ) *typ {
	for class != nil && class.super != a.enum {
		class = class.super
	}
	return class
}

// constantsOf returns an enum's constants, by way of the array of them if it still has one.
func (s *solver) constantsOf(t *typ) (nodes set) {
	for _, of := range t.app.Fields {
		if f := s.fieldOf(of); f.static && f.typ.elem == t && of.Def.Access&dexfmt.Synthetic != 0 {
			return s.load(s.load(s.statics, f), s.content)
		}
	}
	for _, of := range t.app.Fields {
		if f := s.fieldOf(of); f.static && f.typ == t {
			nodes = nodes.union(s.load(s.statics, f))
		}
	}
	return nodes
}

// callBackConstants calls a hook on a constant of any enum that overrides it.
func (s *solver) callBackConstants(h *hook, site *callgraph.Site) {
	for _, class := range s.enum.below {
		if m := class.virtuals()[h.selector]; m != nil && s.exists(class) && (site == nil || slices.Contains(site.Targets, m)) {
			s.enter(m, []set{s.constantsOf(s.enumOf(class))})
		}
	}
}

// isMutableEnum reports whether a type is one of the app's enums whose constants can change, or an array of such.
func (a *analysis) isMutableEnum(t *typ) bool {
	if t.elem != nil {
		t = t.elem
	}
	return t.app != nil && t.is(a.enum) && !a.immutable(t)
}
