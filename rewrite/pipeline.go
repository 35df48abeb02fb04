package rewrite

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/rewrite/internal/probes"
)

// A step is a pass as the pipeline runs it. An error leaves the method as it was.
type step struct {
	name string
	run  func(*worker) error
}

// pipeline returns the steps that each selected method goes through.
func pipeline(o *Options) ([]step, error) {
	steps := []step{{"decode", (*worker).decode}}
	for _, pass := range o.Passes {
		if pass.Name == "" || pass.Run == nil {
			return nil, errors.New("a pass needs a Name and a Run")
		}
		steps = append(steps, step{pass.Name, func(w *worker) error { return w.edit(pass) }})
	}
	if probing, found := probeModes[o.Mode]; found {
		steps = append(steps, step{probing.name, (*worker).probe})
	} else if o.Mode != None {
		return nil, fmt.Errorf("there is no mode %d", o.Mode)
	}
	steps = append(steps, step{"encode", (*worker).encode})

	var names []string
	for _, s := range steps {
		if slices.Contains(names, s.name) {
			return nil, fmt.Errorf("two passes are named %q", s.name)
		}
		names = append(names, s.name)
	}
	if names = names[:len(names)-1]; o.DumpAfter != "" && !slices.Contains(names, o.DumpAfter) {
		return nil, fmt.Errorf("there is no pass %q to dump after: choose from %s", o.DumpAfter, strings.Join(names, ", "))
	}
	if o.DumpAfter != "" && o.Dump == nil {
		return nil, errors.New("DumpAfter needs a Dump to write to")
	}
	return steps, nil
}

// A worker takes methods through the pipeline, one at a time. It keeps its storage between them.
type worker struct {
	job    *job
	class  *dexfmt.Class
	method *dexfmt.Method

	// The passes build code from one buffer into the other.
	buffers [2]dexfmt.Code
	code    *dexfmt.Code
	changed bool
	// graph is that of code, until the pass of the mode has run.
	graph cfg.Graph
	// lines has the original line of each instruction in graph.
	lines []int32

	// The code that a builder made lasts only until its next use, so each buffer has its own.
	builders [2]emit.Builder
	probes   probes.Pass
	// outer is for the prologue and the native calls' sites, which go around all that.
	outer [2]layer
}

// rewrite returns the reason why the method was left as it was, or nil. Its error is a bug.
func (w *worker) rewrite(class *dexfmt.Class, m *dexfmt.Method) (reason, err error) {
	w.class, w.method, w.changed = class, m, false
	o, steps, current := w.job.options, w.job.steps, 0
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("pass %s panicked on %s: %v\n%s", steps[current].name, class.Pool.MethodName(m.ID), p, debug.Stack())
		}
	}()
	for i, s := range steps {
		var start time.Time
		if current = i; o.Timings {
			start = time.Now()
		}
		if reason = s.run(w); o.Timings {
			w.job.times[i] += time.Since(start)
		}
		if reason != nil {
			return reason, nil
		}
		if s.name == o.DumpAfter {
			fmt.Fprintf(&w.job.dump, "%s\n%v\n", class.Pool.MethodName(m.ID), w.code)
		}
	}
	return nil, nil
}

// spare returns the index of the buffer that does not hold the current code.
func (w *worker) spare() int {
	if w.code == &w.buffers[0] {
		return 1
	}
	return 0
}

func (w *worker) analyse() error {
	if err := w.graph.Build(w.method, w.code); err != nil {
		return err
	}
	return w.graph.Check()
}

func (w *worker) decode() error {
	w.code = &w.buffers[0]
	if err := w.method.Decode(w.code); err != nil {
		return err
	}
	w.lines = w.code.Lines(w.lines[:0])
	return w.analyse()
}

func (w *worker) edit(pass Pass) error {
	e := Editor{class: w.class, graph: &w.graph}
	err := pass.Run(&e)
	if err == nil {
		err = e.err
	}
	if err == nil && e.changed() {
		err = w.apply(&e)
	}
	if err != nil {
		return fmt.Errorf("pass %s: %w", pass.Name, err)
	}
	return nil
}

func (w *worker) apply(e *Editor) error {
	spare := w.spare()
	if err := e.apply(&w.builders[spare], &w.buffers[spare]); err != nil {
		return err
	}
	lineAt := make(map[int32]int32, len(w.lines))
	for i, line := range w.lines {
		lineAt[w.code.Insns[i].PC] = line
	}
	lineAt[dexfmt.NoPC] = dexfmt.NoLine
	w.code, w.changed, w.lines = &w.buffers[spare], true, w.lines[:0]
	for i := range w.code.Insns {
		w.lines = append(w.lines, lineAt[w.code.Insns[i].PC])
	}
	// The analyses trust the registers to lie in the frame.
	trial := *w.method
	if err := trial.SetCode(w.code); err != nil {
		return err
	}
	return w.analyse()
}

func (w *worker) probe() error {
	w.code, w.changed = &w.buffers[w.spare()], true
	return w.probes.Rewrite(&w.job.bank, w.class, &w.graph, w.lines, w.code)
}

// largestCompiled is the most code units that Android compiles by default.
const largestCompiled = 10000

func (w *worker) encode() error {
	outgrown, err := w.store()
	if err == nil && w.job.options.Mode != None {
		w.probes.Commit(w.class, outgrown)
	}
	return err
}

// store gives the method its new code, if it has any, and reports whether that is now too large to compile.
func (w *worker) store() (outgrown bool, err error) {
	code, err := w.addPrologue()
	if err != nil || !w.changed {
		return false, err
	}
	rewritten := *w.method
	if err := rewritten.SetCode(code); err != nil {
		return false, err
	}
	if err := emit.CheckSize(&rewritten, code); err != nil {
		return false, err
	}
	if outgrown = w.method.Units() <= largestCompiled && rewritten.Units() > largestCompiled; outgrown {
		w.job.outgrown = append(w.job.outgrown, w.class.Pool.MethodName(w.method.ID))
	}
	*w.method, w.job.changed = rewritten, true
	return outgrown, nil
}
