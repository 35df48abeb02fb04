package rewrite

import (
	"fmt"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/prologue"
)

// prologueID returns the id of the prologue that a method is to get, if any.
func (o *Options) prologueID(class *dexfmt.Class, m *dexfmt.Method) (id int, wanted bool) {
	if o.Offload == nil {
		return 0, false
	}
	if methods := o.Offload.Methods[class.Pool.Type(class.Type)]; methods != nil {
		id, wanted = methods[class.Pool.MethodName(m.ID)]
	}
	return id, wanted
}

// addPrologue returns the finished code with its prologue, if it is to get one. The code itself stays as it is, since
// the probe map describes it.
func (w *worker) addPrologue() (*dexfmt.Code, error) {
	id, wanted := w.job.options.prologueID(w.class, w.method)
	if !wanted {
		return w.code, nil
	}
	w.changed = true
	if err := w.outer.graph.Build(w.method, w.code); err != nil {
		return nil, err
	}
	return &w.outer.code, prologue.Add(&w.outer.builder, &w.outer.graph, id, &w.outer.code)
}

// onlyPrologue gives a method that the passes leave alone its prologue, and reports whether it was to get one.
func (w *worker) onlyPrologue(class *dexfmt.Class, m *dexfmt.Method) (bool, error) {
	if _, wanted := w.job.options.prologueID(class, m); !wanted {
		return false, nil
	}
	w.class, w.method = class, m
	err := w.decode()
	if err == nil {
		_, err = w.store()
	}
	if err != nil {
		return false, fmt.Errorf("%s cannot take its prologue: %w: leave it out of the plan", class.Pool.MethodName(m.ID), err)
	}
	return true, nil
}
