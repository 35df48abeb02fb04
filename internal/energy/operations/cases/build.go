package cases

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
)

// rewrite writes the app to a path in the folder.
func (m *maker) rewrite(ctx context.Context, name string, o rewrite.Options) (*rewrite.Result, error) {
	app, err := apk.Open(m.App...)
	if err != nil {
		return nil, err
	}
	defer app.Close()
	result, err := rewrite.Run(ctx, app, m.list.Path(name), o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.App[0], err)
	}
	return result, nil
}

func (m *maker) options(mode rewrite.Mode, passes ...rewrite.Pass) rewrite.Options {
	o := m.Rewrite
	o.Mode, o.Passes = mode, passes
	return o
}

// buildWhole writes the case that leaves out nothing, and returns the methods that got probes, as yet without counts.
func (m *maker) buildWhole(ctx context.Context, c Case) (map[string]*profile.Method, error) {
	var mu sync.Mutex
	probed, uncounted := map[string]*profile.Method{}, new(profile.Method)
	result, err := m.rewrite(ctx, c.Counting, m.options(rewrite.Paths, rewrite.Pass{Name: "list", Run: func(e *rewrite.Editor) error {
		name := e.Class().Pool.MethodName(e.Graph().Method.ID)
		mu.Lock()
		defer mu.Unlock()
		probed[name] = uncounted
		return nil
	}}))
	if err != nil {
		return nil, err
	}
	m.Warn(result.Warnings...)
	for _, skip := range result.Skipped {
		delete(probed, skip.Method)
		m.Warn(fmt.Sprintf("%s gets no probes, and counts as a library function: %s", skip.Method, skip.Reason))
	}
	return probed, m.build(ctx, c.Unprobed, rewrite.None, nil)
}

// build writes the app without some blocks.
func (m *maker) build(ctx context.Context, name string, mode rewrite.Mode, leftOut []candidate) error {
	drops := map[string][]int32{}
	for _, c := range leftOut {
		drops[c.Method] = append(drops[c.Method], c.drops...)
	}
	for _, pcs := range drops {
		slices.Sort(pcs)
	}
	result, err := m.rewrite(ctx, name, m.options(mode, rewrite.Pass{Name: "leave out", Run: func(e *rewrite.Editor) error {
		g := e.Graph()
		pcs := drops[e.Class().Pool.MethodName(g.Method.ID)]
		for at := 0; at < len(g.Code.Insns) && len(pcs) > 0; at++ {
			if g.Code.Insns[at].PC == pcs[0] {
				e.Replace(dexfmt.Label(at))
				pcs = pcs[1:]
			}
		}
		return nil
	}}))
	if err != nil {
		return err
	}
	// The counting app would no longer do what the unprobed one does.
	for _, skip := range result.Skipped {
		if drops[skip.Method] != nil {
			return &Failure{fmt.Sprintf("%s cannot be changed: %s", skip.Method, skip.Reason)}
		}
	}
	return nil
}

// buildIdle writes the program that exits at its first instruction, and reports whether it has a main method to do so.
func (m *maker) buildIdle(ctx context.Context, name string) (bool, error) {
	var found atomic.Bool
	exit := func(e *rewrite.Editor) error {
		pool := e.Class().Pool
		isMain := func(m dexfmt.Method) bool {
			return m.Access&dexfmt.Static != 0 && selectorOf(pool, m.ID) == selector{name: "main", signature: "([Ljava/lang/String;)V"}
		}
		method := e.Graph().Method
		if isMain(*method) || selectorOf(pool, method.ID).name == "<clinit>" && slices.ContainsFunc(e.Class().Methods, isMain) {
			status := [5]uint16{e.NewRegisters(1)}
			e.AtEntry(dexfmt.Insn{Op: dexfmt.Const16, Regs: status},
				dexfmt.Insn{Op: dexfmt.InvokeStaticRange, Args: 1, Regs: status, Ref: uint32(pool.AddMethod("Ljava/lang/System;", "exit", "V", "I"))})
			found.Store(true)
		}
		return nil
	}
	_, err := m.rewrite(ctx, name, rewrite.Options{Mode: rewrite.None, Key: m.Rewrite.Key, Passes: []rewrite.Pass{{Name: "exit", Run: exit}}})
	return found.Load(), err
}
