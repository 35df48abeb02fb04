package extract

import (
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// trim returns a copy of a kept class with only its kept members.
func (n *needs) trim(c *callgraph.Class, served bool) (*dexfmt.Class, error) {
	def, pool := *c.Def, c.Def.Pool
	def.Fields, def.Methods, def.Annotations = nil, nil, keptAnnotations(pool, def.Annotations)
	for _, f := range c.Fields {
		if n.fields[f] {
			field := *f.Def
			field.Annotations = keptAnnotations(pool, field.Annotations)
			def.Fields = append(def.Fields, field)
		}
	}
	supertypes := statepath.Supertypes(c)
	for _, m := range c.Methods {
		if !n.declared[m] && !n.diverts(m, supertypes) {
			continue
		}
		method := dexfmt.Method{ID: m.Def.ID, Access: m.Def.Access}
		switch {
		case n.code[m], n.declared[m] && m.Def.Access&dexfmt.Native != 0:
			method = *m.Def
			method.Annotations, method.ParamAnnotations = keptAnnotations(pool, method.Annotations), slices.Clone(method.ParamAnnotations)
			for i, set := range method.ParamAnnotations {
				method.ParamAnnotations[i] = keptAnnotations(pool, set)
			}
			// The calls that reach a method which cannot be watched stay local.
			if served && (watch(&method) != nil || n.isOnlyTried(m) && skipInCalls(&method) != nil) {
				if err := makeStub(&method, m); err != nil {
					return nil, fmt.Errorf("%s: %w", m.Name, err)
				}
			}
		case m == c.Init:
			continue
		case m.Def.Access&dexfmt.Abstract == 0:
			if err := makeStub(&method, m); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
		}
		def.Methods = append(def.Methods, method)
	}
	if served {
		return &def, watchToString(&def)
	}
	return &def, nil
}

// diverts reports whether a call that the graph has missed could run an inherited method if m were left out.
func (n *needs) diverts(m *callgraph.Method, supertypes []*callgraph.Class) bool {
	if !virtual(m) {
		return false
	}
	key := nameAndProto(m.Name)
	return overridesJava(m, supertypes) || n.dispatched[key] && slices.ContainsFunc(supertypes[1:], func(above *callgraph.Class) bool {
		if above.Def == nil {
			return overridable(above, key)
		}
		return n.code[n.graph.Method(above.Name+"->"+key)]
	})
}

// makeStub gives a method code that throws. The error's stack trace names the method.
func makeStub(method *dexfmt.Method, m *callgraph.Method) error {
	const errorClass, locals = "Ljava/lang/LinkageError;", 2
	pool := m.Class.Def.Pool
	ins := 0
	if method.Access&dexfmt.Static == 0 {
		ins++
	}
	params, _ := statepath.Prototype(m)
	for _, typ := range params {
		if ins++; typ == "J" || typ == "D" {
			ins++
		}
	}
	method.Access &^= dexfmt.Native | dexfmt.Synchronized
	return method.SetCode(&dexfmt.Code{Pool: pool, Registers: locals + ins, Ins: ins, Insns: []dexfmt.Insn{
		{Op: dexfmt.NewInstance, Ref: uint32(pool.AddType(errorClass))},
		{Op: dexfmt.ConstString, Regs: [5]uint16{1}, Ref: uint32(pool.AddString("this method was not extracted"))},
		{Op: dexfmt.InvokeDirect, Args: 2, Regs: [5]uint16{0, 1}, Ref: uint32(pool.AddMethod(errorClass, "<init>", "V", "Ljava/lang/String;"))},
		{Op: dexfmt.Throw},
	}})
}
