package rewrite

import (
	"bytes"
	"slices"
	"time"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/rewrite/internal/probes"
)

// unitsPerJob keeps the jobs small enough to share out evenly, and most indexes into a bank within 16 bits. Coverage
// needs fewer counters, and pays for each bank with its padding.
func unitsPerJob(mode Mode) int {
	if mode == Coverage {
		return 60000
	}
	return 12000
}

// A job is a run of classes that one worker rewrites, and what came of that. Their methods share a bank of counters.
type job struct {
	options *Options
	steps   []step
	dex     *dexFile
	classes []*dexfmt.Class
	bank    probes.Bank

	rewritten, excluded int
	changed             bool
	skipped             []Skip
	outgrown            []string
	times               []time.Duration // for each step
	dump                bytes.Buffer
}

// divide returns the classes in runs of about the given number of code units.
func divide(classes []*dexfmt.Class, size int) (runs [][]*dexfmt.Class) {
	first, units := 0, 0
	for i, class := range classes {
		for m := range class.Methods {
			units += class.Methods[m].Units()
		}
		if units >= size || i == len(classes)-1 {
			runs, first, units = append(runs, classes[first:i+1]), i+1, 0
		}
	}
	return runs
}

func (j *job) run(w *worker, s *selection) error {
	w.job, j.times = j, make([]time.Duration, len(j.steps))
	for _, class := range j.classes {
		selected, lined, changed := s.in(class), false, false
		var untouched []*dexfmt.Method
		for i := range class.Methods {
			m := &class.Methods[i]
			if m.Units() == 0 {
				continue
			}
			taken, err := j.take(w, class, m, selected)
			if err == nil && !taken {
				taken, err = w.onlyPrologue(class, m)
			}
			if err != nil {
				return err
			}
			if taken {
				lined, changed = lined || slices.ContainsFunc(w.lines, isLine), changed || w.changed
			} else {
				untouched = append(untouched, m)
			}
		}
		// A stack trace names no file for code without lines, and that code now has its old offsets as lines.
		if changed && !lined && !slices.ContainsFunc(untouched, w.hasLines) {
			class.SourceFile = dexfmt.NoString
		}
	}
	return nil
}

// take reports whether a method went through the whole pipeline, and counts it.
func (j *job) take(w *worker, class *dexfmt.Class, m *dexfmt.Method, selected func(*dexfmt.Method) bool) (bool, error) {
	if !j.options.hasPasses() {
		return false, nil
	}
	if !selected(m) {
		j.excluded++
		return false, nil
	}
	reason, err := w.rewrite(class, m)
	if reason != nil {
		j.skipped = append(j.skipped, Skip{class.Pool.MethodName(m.ID), reason.Error()})
		return false, err
	}
	j.rewritten++
	return true, err
}

func isLine(line int32) bool { return line != dexfmt.NoLine }

func (w *worker) hasLines(m *dexfmt.Method) bool {
	code := &w.buffers[0]
	return m.Decode(code) != nil || slices.ContainsFunc(code.Debug, func(e dexfmt.DebugEvent) bool { return e.Kind == dexfmt.Position })
}
