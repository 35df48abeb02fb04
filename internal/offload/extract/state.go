package extract

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// keyMethods are those that a collection calls when the server fills it with objects that were sent.
var keyMethods = []string{
	"hashCode()I", "equals(Ljava/lang/Object;)Z", "compareTo(Ljava/lang/Object;)I", "compare(Ljava/lang/Object;Ljava/lang/Object;)I",
}

// keepState keeps what the server needs to hold the state of a chosen method.
func (n *needs) keepState(m *callgraph.Method) {
	state, pool := &n.plan.Verdicts[m.ID].State, m.Class.Def.Pool
	n.remake(m, state.Remade)
	params, _ := statepath.Prototype(m)
	if m.Def.Access&dexfmt.Static == 0 {
		params = append(params, m.Class.Name)
	}
	for _, typ := range params {
		n.keepSent(n.class(typ), false)
	}
	for _, path := range slices.Concat(state.Reads, state.Writes) {
		steps := n.paths.Steps(m, path)
		whole := steps[len(steps)-1].Name == statepath.Everything
		for i, step := range steps {
			n.keepField(step.Field)
			n.keepSent(n.class(step.Type), whole && i == len(steps)-2)
			if step.Field != nil && step.Field.Def != nil {
				n.keepArguments(step.Field.Class.Def.Pool, step.Field.Def.Annotations, whole)
			} else if i == 0 {
				n.keepArguments(pool, m.Def.Annotations, whole)
			}
		}
	}
}

// remake keeps what makes the static fields and resources in a list. It passes over other paths.
func (n *needs) remake(m *callgraph.Method, list []string) {
	for _, name := range list {
		if name == "resources" {
			n.resources = true
			// The phone sends what getApplicationContext returns.
			n.keepSent(n.class("Landroid/app/Application;"), false)
		} else if f := n.paths.Steps(m, name)[0].Field; f != nil {
			n.keepField(f)
			n.keepCode(f.Class.Init)
		}
	}
}

// keepSent keeps the classes of the objects of a type, and if they are sent whole, of all that those can refer to.
func (n *needs) keepSent(typ *callgraph.Class, whole bool) {
	if typ == nil || n.sentWhole[typ] || n.sent[typ] && !whole {
		return
	}
	if n.sent[typ] = true; whole {
		n.sentWhole[typ] = true
	}
	// Nearly any class may be behind one of the platform's types. Those whose code can run are kept for that.
	// A context is the exception, since a plain object cannot take its place.
	if typ.Def == nil && !slices.Contains(statepath.Supertypes(typ), n.class("Landroid/content/Context;")) {
		return
	}
	for _, c := range append([]*callgraph.Class{typ}, n.paths.Subtypes(typ)...) {
		if n.keepClass(c); whole && typ.Def != nil {
			n.keepContent(c)
		}
	}
}

func (n *needs) keepContent(c *callgraph.Class) {
	for _, above := range statepath.Supertypes(c) {
		if above.Def == nil {
			continue
		}
		for _, key := range keyMethods {
			n.keepCode(n.graph.Method(above.Name + "->" + key))
		}
		for _, f := range above.Fields {
			if _, _, typ := statepath.Member(f.Name); f.Def.Access&dexfmt.Static == 0 {
				n.keepSent(n.class(typ), true)
				n.keepArguments(above.Def.Pool, f.Def.Annotations, true)
			}
		}
	}
}

// keepArguments takes the classes in a member's generic signature to be sent, such as Item for List<Item>.
func (n *needs) keepArguments(pool *dexfmt.Pool, annotations []*dexfmt.Annotation, whole bool) {
	for _, a := range annotations {
		if pool.Type(a.Type) != "Ldalvik/annotation/Signature;" || len(a.Elements) == 0 {
			continue
		}
		var signature strings.Builder
		for _, piece := range a.Elements[0].Value.Array {
			if piece.Kind == dexfmt.StringValue {
				signature.WriteString(pool.String(dexfmt.StringID(piece.Bits)))
			}
		}
		for _, name := range strings.FieldsFunc(signature.String(), func(r rune) bool { return strings.ContainsRune("<>;():", r) }) {
			n.keepSent(n.class(strings.TrimLeft(name, "+-*[ZBCSIJFD")+";"), whole)
		}
	}
}
