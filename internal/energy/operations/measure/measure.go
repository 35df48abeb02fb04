// Package measure brings together what each case did and what it took: its recordings, and a table of measurements that
// a user has filled in or a runner has taken.
package measure

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/energy/operations/cases"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// A Timer measures the CPU time of cases.
type Timer struct {
	Runner *cases.Runner
	Runs   int
	Seed   uint64
	Warn   func(...string)
	// Progress may be nil.
	Progress func(done, total int)
}

// Time runs each case several times, each with an idle run. The cases take turns in a changing order, so that a busy
// spell of the machine favours none. One without recordings is recorded first, and one that fails is dropped.
func (t *Timer) Time(ctx context.Context, list *cases.List) (*Table, error) {
	table := &Table{Measure: model.Time, Runs: map[string][]Run{}, Paired: list.Idle != "", failed: map[string]bool{}}
	order, random := slices.Clone(list.Cases), rand.New(rand.NewPCG(t.Seed, 2))
	for round := range t.Runs {
		for i, c := range order {
			if t.Progress != nil {
				t.Progress(round*len(order)+i+1, t.Runs*len(order))
			}
			if table.failed[c.Name] {
				continue
			}
			run, err := t.run(ctx, list, c)
			switch _, failed := errors.AsType[*cases.Failure](err); {
			case failed && round == 0 && i == 0:
				return nil, fmt.Errorf("with nothing left out, %w: check the command after --, and any --timeout", err)
			case failed:
				t.Warn(fmt.Sprintf("dropped %s: %v", c.Name, err))
				table.failed[c.Name] = true
				delete(table.Runs, c.Name)
			case err != nil:
				return nil, err
			default:
				table.Runs[c.Name] = append(table.Runs[c.Name], run)
			}
		}
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	return table, nil
}

func (t *Timer) run(ctx context.Context, list *cases.List, c cases.Case) (run Run, err error) {
	if recordings := list.Path(c.Recordings); !cases.HasRecordings(recordings) {
		if err := t.Runner.Record(ctx, list.Path(c.Counting), recordings); err != nil {
			return run, err
		}
	}
	// The case goes first, since the very first run sets the limit on the others.
	if run.Value, err = t.Runner.Time(ctx, list.Path(c.Unprobed)); err != nil || list.Idle == "" {
		return run, err
	}
	if run.Idle, err = t.Runner.Time(ctx, list.Path(list.Idle)); err != nil {
		// This is no failure of the case.
		return run, fmt.Errorf("%s, which exits as soon as it starts: %s", list.Path(list.Idle), err.Error())
	}
	return run, nil
}

// Samples counts the operations of each measured case. It drops with a warning those that are of no use.
func Samples(ctx context.Context, list *cases.List, table *Table, mapping string, warn func(...string)) ([]model.Sample, error) {
	if !table.Paired {
		warn("there are no idle runs, so the costs include whatever the phone or the runtime takes anyway")
	}
	var samples []model.Sample
	var unmeasured, unrecorded []string
	var whole *outcome
	for i, c := range list.Cases {
		recorded, measured := cases.HasRecordings(list.Path(c.Recordings)), table.Runs[c.Name] != nil
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !measured && !table.failed[c.Name]:
			unmeasured = append(unmeasured, c.Name)
		case measured && !recorded:
			unrecorded = append(unrecorded, c.Name)
		}
		if !recorded || !measured && i > 0 {
			continue
		}
		run, err := operations.Load(report.Input{App: list.Path(c.Counting), Recordings: []string{list.Path(c.Recordings)}, Mapping: mapping})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		warn(run.Report.Profile.Warnings...)
		s := model.Sample{Case: table.summarise(c.Name)}
		s.Counts, s.Instructions = run.Totals()
		got := outcomeOf(run, s.Instructions)
		if i == 0 {
			whole = got
		}
		if problem := problemOf(s, got, whole, c.Tried); measured && problem != "" {
			warn(fmt.Sprintf("dropped %s: %s", c.Name, problem))
		} else if measured {
			samples = append(samples, s)
		}
	}
	warnOfAll(warn, unmeasured, "no measurement")
	warnOfAll(warn, unrecorded, "no recording of the counting app")
	return samples, nil
}

func warnOfAll(warn func(...string), names []string, lack string) {
	const most = 5
	count := words.Count(len(names), "case")
	if len(names) > most {
		names = append(names[:most], "...")
	}
	if len(names) > 0 {
		warn(fmt.Sprintf("dropped %s with %s: %s", count, lack, strings.Join(names, ", ")))
	}
}

// summarise takes the mean, as the paper does. Times lose a fifth at each end first, since other work disturbs them.
func (t *Table) summarise(name string) model.Case {
	runs := t.Runs[name]
	net, idle := make([]float64, len(runs)), make([]float64, len(runs))
	for i, run := range runs {
		net[i], idle[i] = run.Value-run.Idle, run.Idle
	}
	if slices.Sort(net); t.Measure == model.Time {
		net = net[len(net)/5 : len(net)-len(net)/5]
	}
	return model.Case{Name: name, Runs: len(runs), Measured: stat.Mean(net, nil), Idle: stat.Mean(idle, nil)}
}

// An outcome is what a recording shows of how a run went.
type outcome struct {
	instructions uint64
	// faults has the places where the app's own instructions threw, rather than a call.
	faults []string
}

func outcomeOf(run *operations.Run, instructions uint64) *outcome {
	o := &outcome{instructions: instructions}
	for _, m := range run.Methods {
		for _, path := range m.Paths {
			if last := m.Instructions[path.Spans[len(path.Spans)-1].End-1]; path.To == profile.Exception && !last.Op.IsInvoke() {
				o.faults = append(o.faults, fmt.Sprintf("pc %d of %v", last.PC, m.Method))
			}
		}
	}
	return o
}

// problemOf says why a case cannot be used, or "". One that nobody has seen succeed is judged by its recording.
func problemOf(s model.Sample, got, whole *outcome, tried bool) string {
	const runaway = 10
	switch {
	case s.Instructions == 0:
		return "no probed code ran"
	case s.Measured <= 0:
		return "it took no more than its idle runs"
	case tried || whole == nil:
		return ""
	case got.instructions > runaway*whole.instructions:
		return fmt.Sprintf("it ran %d times the instructions of the whole app, as if in a loop", got.instructions/max(whole.instructions, 1))
	}
	for _, fault := range got.faults {
		if !slices.Contains(whole.faults, fault) {
			return "it seems to have crashed: it threw at " + fault + ", where the whole app does not"
		}
	}
	return ""
}
