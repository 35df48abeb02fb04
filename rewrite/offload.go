package rewrite

import (
	"fmt"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/prologue"
)

// additions returns what offloading adds to a method.
func (o *Options) additions(class *dexfmt.Class, m *dexfmt.Method) (id int, hasPrologue bool, sites prologue.Sites) {
	if o.Offload == nil {
		return 0, false, nil
	}
	owner := class.Pool.Type(class.Type)
	if methods, callers := o.Offload.Methods[owner], o.Offload.Callers[owner]; methods != nil || callers != nil {
		name := class.Pool.MethodName(m.ID)
		id, hasPrologue = methods[name]
		sites = callers[name]
	}
	return id, hasPrologue, sites
}

// A layer is the storage for what goes around a method's finished code.
type layer struct {
	graph   cfg.Graph
	builder emit.Builder
	code    dexfmt.Code
}

// addPrologue returns the finished code with what offloading adds to it. The code itself stays as it is, since the
// probe map describes it.
func (w *worker) addPrologue() (code *dexfmt.Code, err error) {
	id, hasPrologue, sites := w.job.options.additions(w.class, w.method)
	code = w.code
	if l := &w.outer[0]; hasPrologue {
		if err = l.graph.Build(w.method, code); err == nil {
			code, err = &l.code, prologue.Add(&l.builder, &l.graph, id, &l.code)
		}
	}
	if l := &w.outer[1]; sites != nil && err == nil {
		if err = l.graph.Build(w.method, code); err == nil {
			code, err = &l.code, prologue.AddSites(&l.builder, &l.graph, sites, &l.code)
		}
	}
	w.changed = w.changed || code != w.code
	return code, err
}

// onlyPrologue gives a method that the passes leave alone its prologue, and reports whether it was to get one.
func (w *worker) onlyPrologue(class *dexfmt.Class, m *dexfmt.Method) (bool, error) {
	if _, hasPrologue, sites := w.job.options.additions(class, m); !hasPrologue && sites == nil {
		return false, nil
	}
	w.class, w.method = class, m
	err := w.decode()
	if err == nil {
		_, err = w.store()
	}
	if err != nil {
		return false, fmt.Errorf("%s cannot take its prologue: %w: leave it, or the native methods that it calls, out of the plan", class.Pool.MethodName(m.ID), err)
	}
	return true, nil
}
