package e2e

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

// A check holds one program's profiles against ART's counts of it.
type check struct {
	testapks.Program
	truth     counts
	fromSetup bool // truth is what the setup counted, which saves a run
	// paths is the last profile with paths that proved right.
	paths *profile.Profile
}

// checkProgram checks what a program prints under each of the options. Where those promise exact counts, it also
// checks the count of every instruction.
func checkProgram(t *testing.T, program testapks.Program, variants ...rewrite.Options) {
	c := check{Program: program}
	for _, options := range variants {
		if options.Mode == rewrite.Trace && c.overflowsTrace() {
			t.Log("not traced: it makes more events than the default size limit holds")
			continue
		}
		out, result := instrument(t, program.Path, options)
		for _, skip := range result.Skipped {
			if !slices.Contains(mayBeSkipped[program.Name], skip.Method) {
				t.Errorf("skipped %s: %s", skip.Method, skip.Reason)
			}
		}
		r := runMain(t, out, program.Expected)
		switch {
		case options.Mode == rewrite.None, options.Mode == rewrite.Paths && !options.Atomic:
		case dependsOnRuntime[program.Name] != "" && options.Mode == rewrite.Paths:
			checkWithinRun(t, program, out)
		case dependsOnRuntime[program.Name] != "" || dependsOnTiming[program.Name] != "" || !program.Stable:
			t.Log("counts not compared: they differ from run to run")
		default:
			c.againstOriginal(t, out, r)
		}
	}
}

func (c *check) overflowsTrace() bool {
	events := uint64(0)
	for i := 0; c.paths != nil && i < len(c.paths.Methods); i++ {
		events += c.paths.Methods[i].Calls
		for _, path := range c.paths.Methods[i].Paths {
			events += path.Count
		}
	}
	return 6*events > 240<<20
}

// againstOriginal compares a run's counts with ART's counts of the original. Two equal runs made the program stable,
// but a busy machine can still change what its threads do. A wrong count would differ in every try.
func (c *check) againstOriginal(t *testing.T, instrumented string, r *run) {
	if c.truth == nil && c.Counts != "" {
		c.truth, c.fromSetup = readCounts(t, c.Counts), true
	} else if c.truth == nil {
		c.truth = groundTruth(t, c.Path, c.Expected, nil)
	}
	for try := 1; ; try++ {
		p := read(t, instrumented, r.recordings)
		diff := c.compare(p)
		if diff != "" && c.fromSetup {
			// The setup ran in another folder, so counts that differ from its own must not excuse the program below.
			t.Log("counting again: the setup's counts differ")
			c.truth, c.fromSetup = groundTruth(t, c.Path, c.Expected, nil), false
			diff = c.compare(p)
		}
		if diff == "" {
			if p.Mode == profile.Paths {
				c.paths = p
			}
			return
		} else if try == 4 {
			t.Fatalf("in mode %v, with the warnings %q:\n%s", p.Mode, p.Warnings, diff)
		}
		t.Logf("counts differed in try %d", try)
		if !reflect.DeepEqual(c.truth, groundTruth(t, c.Path, c.Expected, nil)) {
			t.Log("counts not compared: those of the original differ from run to run")
			return
		}
		r = runMain(t, instrumented, c.Expected)
	}
}

func (c *check) compare(p *profile.Profile) string {
	switch p.Mode {
	case profile.Coverage:
		return c.compareCoverage(p)
	case profile.Calls:
		return c.compareCalls(p) + checkNesting(p)
	case profile.Trace:
		return compareCounts(c.Name, c.truth, decoded(p)) + checkNesting(p)
	}
	return compareCounts(c.Name, c.truth, decoded(p))
}

// counterpart returns a method as the profile of paths has it, unless its counts there are incomplete.
func (c *check) counterpart(p *profile.Profile, i int) *profile.Method {
	if c.paths == nil || len(c.paths.Methods) != len(p.Methods) || slices.Contains(stillRunningAtExit[c.Name], p.Methods[i].String()) {
		return nil
	}
	return c.paths.Methods[i]
}

// compareCoverage allows only the rest of a line that threw to be covered without having run.
func (c *check) compareCoverage(p *profile.Profile) (diff string) {
	for i, m := range p.Methods {
		ran := c.truth[m.String()]
		if slices.Contains(upToTheCollector, m.String()) {
			continue
		}
		for _, block := range m.Blocks {
			var last profile.Instruction // that ran
			for _, in := range m.Instructions[block.Start:block.End] {
				restOfLine := last.Count > 0 && (in.Line == last.Line && in.Line != dexfmt.NoLine || in.Op >= dexfmt.MoveResult && in.Op <= dexfmt.MoveResultObject)
				if ran[in.PC] > 0 {
					last = in
				}
				if covered := in.Count == 1; covered != (ran[in.PC] > 0) && (!covered || !restOfLine) {
					diff += fmt.Sprintf("%v at pc %d: covered is %d, and it ran %d times\n", m, in.PC, in.Count, ran[in.PC])
				}
			}
		}
		counted := c.counterpart(p, i)
		if counted != nil && (!slices.Equal(m.Blocks, counted.Blocks) || len(m.Edges) != len(counted.Edges)) {
			diff += fmt.Sprintf("%v has the edges %v, and with paths %v\n", m, m.Edges, counted.Edges)
			continue
		}
		for e := 0; counted != nil && e < len(m.Edges); e++ {
			last := m.Instructions[m.Blocks[m.Edges[e].From].End-1]
			branches := last.Op.IsSwitch() || last.Op.IsBranch() && last.Op.Continues()
			if branches && m.Edges[e].Count != min(counted.Edges[e].Count, 1) {
				diff += fmt.Sprintf("%v: the branch at pc %d is %+v, and with paths %+v\n", m, last.PC, m.Edges[e], counted.Edges[e])
			}
		}
	}
	return diff
}

func (c *check) compareCalls(p *profile.Profile) (diff string) {
	for i, m := range p.Methods {
		if counted := c.counterpart(p, i); counted != nil && counted.Calls != m.Calls {
			diff += fmt.Sprintf("%v has %d calls, want %d\n", m, m.Calls, counted.Calls)
		}
	}
	return diff
}

// checkNesting checks that no two events of a thread overlap in part, and that they add up to the counts.
func checkNesting(p *profile.Profile) (diff string) {
	type interval struct{ start, end int64 }
	roots := map[int][]interval{} // by thread: the events that no later one has enclosed
	invocations, paths := map[*profile.Method]uint64{}, map[*profile.Method]uint64{}
	err := p.Events(func(e *profile.Event) error {
		open := roots[e.TID]
		for len(open) > 0 && open[len(open)-1].start >= e.Start && open[len(open)-1].end <= e.End {
			open = open[:len(open)-1]
		}
		if e.Start <= 0 || e.End < e.Start || len(open) > 0 && open[len(open)-1].end > e.Start {
			return fmt.Errorf("%+v of %v overlaps %v", e, e.Method, open[max(len(open)-1, 0):])
		}
		// Only the last few can matter to an event that is wrong.
		if open = append(open, interval{e.Start, e.End}); len(open) > 1<<16 {
			open = append(open[:0], open[len(open)/2:]...)
		}
		if roots[e.TID] = open; e.Kind == profile.PathRun {
			paths[e.Method]++
		} else if e.Kind == profile.Invocation && !e.Unfinished {
			invocations[e.Method]++
		}
		return nil
	})
	if err != nil {
		return err.Error()
	}
	for _, m := range p.Methods {
		for _, path := range m.Paths {
			paths[m] -= path.Count
		}
		if paths[m] != 0 || invocations[m] > m.Calls || invocations[m]+1 < m.Calls {
			diff += fmt.Sprintf("%v has %d calls and %d invocations, and %d path events too many\n", m, m.Calls, invocations[m], int64(paths[m]))
		}
	}
	return diff
}

// compareCounts describes the differences, other than in skipped methods and in those that were still running when
// the process ended. In the latter each instruction may be one short.
func compareCounts(program string, want, got counts) (diff string) {
	for _, name := range stillRunningAtExit[program] {
		for pc, n := range want[name] {
			if got[name][pc] == n-1 {
				got.add(name, pc, 1)
			}
		}
	}
	all := maps.Clone(want)
	maps.Copy(all, got)
	maps.DeleteFunc(all, func(name string, _ map[int32]uint64) bool { return slices.Contains(upToTheCollector, name) })
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !maps.Equal(want[name], got[name]) && (got[name] != nil || !slices.Contains(mayBeSkipped[program], name)) {
			diff += fmt.Sprintf("counts of %s by pc (-ART +decoded):\n%.600s\n", name, cmp.Diff(want[name], got[name]))
		}
	}
	return diff
}

// checkWithinRun has ART count the instrumented program, so that both counts come from one run. It compares the
// instructions of the kinds that no probe has, which keep their order.
func checkWithinRun(t *testing.T, program testapks.Program, instrumented string) {
	var recordings string
	counted := groundTruth(t, instrumented, program.Expected, &recordings)
	p, code := read(t, instrumented, recordings), methodsOf(t, instrumented)
	want, got := counts{}, counts{}
	for _, m := range p.Methods {
		name := m.String()
		probed := slices.DeleteFunc(code[name].Insns, func(in dexfmt.Insn) bool { return inProbes(in.Op) })
		for _, in := range m.Instructions {
			if !inProbes(in.Op) {
				want.add(name, in.PC, counted[name][probed[0].PC])
				got.add(name, in.PC, in.Count)
				probed = probed[1:]
			}
		}
	}
	if diff := compareCounts(program.Name, want, got); diff != "" || len(got) == 0 {
		t.Errorf("%d methods ran\n%s", len(got), diff)
	}
}

func inProbes(op dexfmt.Op) bool {
	return op <= dexfmt.MoveObject16 || op.IsBranch() || slices.Contains([]dexfmt.Op{
		dexfmt.Data, dexfmt.MoveException, dexfmt.Throw, dexfmt.Const4, dexfmt.Const16, dexfmt.Const, dexfmt.MonitorEnter, dexfmt.MonitorExit,
		dexfmt.Aget, dexfmt.Aput, dexfmt.SgetObject, dexfmt.AddInt, dexfmt.AddIntLit8, dexfmt.AddIntLit16, dexfmt.InvokeStatic,
	}, op)
}
