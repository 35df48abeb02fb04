package cases

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/energy/operations/stored"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
)

// Options says which cases [Make] makes.
type Options struct {
	App []string
	// Rewrite has the key, and the patterns of the code to count. Only that code is left out.
	Rewrite rewrite.Options
	// Count includes the whole app.
	Count int
	Seed  uint64
	// Runner, unless nil, tries the busiest blocks, as many as Trials, and then each case, whose recordings are kept.
	Runner *Runner
	Trials int
	Warn   func(...string)
	// Progress may be nil.
	Progress func(done, total int)
}

// Repeats is how often the paper measures each case, and so the number of its rows in the table.
const Repeats = 10

// Blocks that stand for more than mostWork of the app's instructions always stay, and a case must keep leastWork of
// them: otherwise it measures little but noise.
const mostWork, leastWork = 0.6, 0.1

type maker struct {
	Options
	list *List
	ext  string
	// whole is the number of instructions that the whole app ran, if it was run.
	whole float64
}

// Make fills the folder dir, which must be new or empty, whole or not at all.
func Make(ctx context.Context, dir string, o Options) (*List, error) {
	dir = filepath.Clean(dir)
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is in the way, and may hold measurements: delete it, or name a new folder with -o", dir)
	}
	app, err := apk.Open(o.App...)
	if err != nil {
		return nil, err
	}
	m := &maker{Options: o, ext: app.Ext(), list: &List{Header: header, App: filepath.Base(o.App[0]), Seed: o.Seed}}
	program := app.Kind() == apk.Dex || app.Kind() == apk.Zip
	if err := cmp.Or(app.Close(), os.MkdirAll(filepath.Dir(dir), 0o777)); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".cases")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.list.dir = filepath.Join(scratch, "cases")
	if err := m.fill(ctx, program); err != nil {
		return nil, err
	}
	_ = os.Remove(dir) // If it is still there, renaming says so.
	staged := m.list.dir
	m.list.dir = dir
	return m.list, os.Rename(staged, dir)
}

func (m *maker) fill(ctx context.Context, program bool) error {
	probed, err := m.addWhole(ctx)
	if err != nil {
		return err
	}
	candidates, err := findCandidates(ctx, m.App, probed, m.Runner != nil)
	if err != nil {
		return err
	}
	usable, err := m.screen(ctx, candidates)
	if err != nil {
		return err
	}
	if len(usable) == 0 {
		return fmt.Errorf("%s: %w", m.App[0], m.noBlocks(len(candidates)))
	}
	for _, c := range usable {
		m.list.Blocks = append(m.list.Blocks, c.Block)
	}
	if err := m.addCases(ctx, usable); err != nil {
		return err
	}
	if program {
		m.list.Idle = "idle" + m.ext
		if found, err := m.buildIdle(ctx, m.list.Idle); err != nil {
			return err
		} else if !found {
			_, m.list.Idle = os.Remove(m.list.Path(m.list.Idle)), ""
		}
	}
	return cmp.Or(
		atomicfile.Write(ctx, m.list.Path(ListFile), nil, func(w io.Writer) error { return stored.Write(w, m.list) }),
		atomicfile.Write(ctx, m.list.Path(TableFile), nil, m.list.writeBlankTable))
}

func (m *maker) noBlocks(candidates int) error {
	switch {
	case candidates == 0:
		return errors.New("no block has a store or a call that could be left out: select more of the code")
	case m.Runner == nil:
		return fmt.Errorf("the app seems to depend on each of the %s that could be left out: give a command after -- to try them", words.Count(candidates, "block"))
	}
	return errors.New("no block can be left out, since the app then fails or does next to nothing: use a scenario that does not check its results, or more --trials")
}

func (m *maker) newCase(leftOut []int) Case {
	name := fmt.Sprintf("case-%0*d", max(len(fmt.Sprint(m.Count-1)), 2), len(m.list.Cases))
	return Case{name, leftOut, name + "/counting" + m.ext, name + "/recordings", name + "/unprobed" + m.ext, m.Runner != nil}
}

// addWhole returns the probed methods, with their counts if there is a runner.
func (m *maker) addWhole(ctx context.Context) (map[string]*profile.Method, error) {
	c := m.newCase([]int{})
	m.list.Cases = append(m.list.Cases, c)
	probed, err := m.buildWhole(ctx, c)
	if err != nil || m.Runner == nil {
		return probed, cmp.Or(err, os.MkdirAll(m.list.Path(c.Recordings), 0o777))
	}
	p, err := m.record(ctx, c)
	if _, failed := errors.AsType[*Failure](err); failed {
		return nil, fmt.Errorf("with nothing left out, %w: check the command after --, and any --timeout", err)
	} else if err != nil {
		return nil, err
	}
	for _, method := range p.Methods {
		probed[method.String()] = method
	}
	m.whole = instructions(p)
	return probed, nil
}

func (m *maker) record(ctx context.Context, c Case) (*profile.Profile, error) {
	if err := m.Runner.Record(ctx, m.list.Path(c.Counting), m.list.Path(c.Recordings)); err != nil {
		return nil, err
	}
	app, err := apk.Open(m.list.Path(c.Counting))
	if err != nil {
		return nil, err
	}
	defer app.Close()
	return profile.Read(app, m.list.Path(c.Recordings))
}

func instructions(p *profile.Profile) (sum float64) {
	for _, m := range p.Methods {
		for _, in := range m.Instructions {
			sum += float64(in.Count)
		}
	}
	return sum
}

// screen returns the candidates that are not risky, and those that the app has been seen to do without.
func (m *maker) screen(ctx context.Context, candidates []candidate) (usable []candidate, err error) {
	trials, failures := 0, 0
	if m.Runner != nil {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.weight > mostWork*m.whole })
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
		trials = min(m.Trials, len(candidates))
	}
	trial, example := "trial"+m.ext, ""
	for i, c := range candidates {
		if i >= trials {
			if !c.risky {
				usable = append(usable, c)
			}
			continue
		}
		m.progress(i, trials)
		if err = m.build(ctx, trial, rewrite.None, []candidate{c}); err == nil {
			_, err = m.Runner.Time(ctx, m.list.Path(trial))
		}
		if _, failed := errors.AsType[*Failure](err); failed {
			failures, example = failures+1, cmp.Or(example, fmt.Sprintf("without pc %d of %s, %v", c.PC, c.Method, err))
		} else if err != nil {
			return nil, err
		} else {
			usable = append(usable, c)
		}
	}
	if m.progress(1, 1); failures > 0 {
		m.Warn(fmt.Sprintf("the app needs %d of the %s that were tried, so every case keeps them: %s", failures, words.Count(trials, "block"), example))
	}
	return usable, os.RemoveAll(m.list.Path(trial))
}

func (m *maker) progress(done, total int) {
	if m.Progress != nil {
		m.Progress(done, total)
	}
}

// addCases draws cases until there are enough, as many have failed, or the blocks allow no more.
func (m *maker) addCases(ctx context.Context, usable []candidate) error {
	random, drawn := rand.New(rand.NewPCG(m.Seed, 0)), map[string]bool{}
	for draws, failures := 0, 0; len(m.list.Cases) < m.Count && failures < m.Count && draws < 100*m.Count; draws++ {
		m.progress(len(m.list.Cases), m.Count)
		// Cases differ in how much they leave out, and each block has its turn in one of them.
		share, period := 0.05+0.45*random.Float64(), min(m.Count-1, len(usable))
		var indexes []int
		var leftOut []candidate
		for i, c := range usable {
			if random.Float64() < share || i%period == draws%period {
				indexes, leftOut = append(indexes, i), append(leftOut, c)
			}
		}
		if drawn[fmt.Sprint(indexes)] {
			continue
		}
		drawn[fmt.Sprint(indexes)] = true
		c := m.newCase(indexes)
		err := m.makeCase(ctx, c, leftOut)
		if _, failed := errors.AsType[*Failure](err); failed {
			m.Warn(fmt.Sprintf("dropped a case that leaves out %s: %v", words.Count(len(leftOut), "block"), err))
			failures, err = failures+1, os.RemoveAll(m.list.Path(c.Name))
		} else {
			m.list.Cases = append(m.list.Cases, c)
		}
		if err != nil {
			return err
		}
	}
	if m.progress(1, 1); len(m.list.Cases) < m.Count {
		m.Warn(fmt.Sprintf("the %s that can be left out gave only %d of the %d cases", words.Count(len(usable), "block"), len(m.list.Cases), m.Count))
	}
	return nil
}

func (m *maker) makeCase(ctx context.Context, c Case, leftOut []candidate) error {
	if err := m.build(ctx, c.Counting, rewrite.Paths, leftOut); err != nil {
		return err
	}
	if m.Runner != nil {
		p, err := m.record(ctx, c)
		if err != nil {
			return err
		}
		if ran := instructions(p); ran < leastWork*m.whole {
			return &Failure{fmt.Sprintf("it ran only %.1f%% of the whole app's instructions", 100*ran/m.whole)}
		}
	}
	return cmp.Or(m.build(ctx, c.Unprobed, rewrite.None, leftOut), os.MkdirAll(m.list.Path(c.Recordings), 0o777))
}

func (l *List) writeBlankTable(w io.Writer) error {
	var text strings.Builder
	text.WriteString("case,run,joules,idle_joules\n")
	for _, c := range l.Cases {
		for run := range Repeats {
			fmt.Fprintf(&text, "%s,%d,,\n", c.Name, run+1)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
