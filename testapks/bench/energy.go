package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/testapks/powersim"
)

// energyLab compiles the programs of package powersim, once.
func (b *bench) energyLab() (lab powersim.Lab, dex string, err error) {
	bin, dex := filepath.Join(b.cache, "artrun", "bin"), b.scratch("programs.dex")
	if _, err = os.Stat(dex); err != nil {
		sources, _ := filepath.Glob("testapks/powersim/testdata/programs/*.java")
		_, _, err = b.execute(append([]string{filepath.Join(bin, "artdex"), dex}, sources...)...)
	}
	return powersim.Lab{Dexwright: b.binary, Artrun: filepath.Join(bin, "artrun"), Dir: b.work}, dex, err
}

// inTime traces a program but for one class, and returns what it printed and its attribution of time.
func (b *bench) inTime(mode, unprobed string, args ...string) (*powersim.Trace, string, *powersim.Report, error) {
	lab, dex, err := b.energyLab()
	if err != nil {
		return nil, "", nil, err
	}
	app, dir := b.scratch("timed.zip"), b.scratch("timed")
	if _, _, err := b.execute(b.instrument(2, dex, app, "--mode", mode, "--exclude", unprobed)...); err != nil {
		return nil, "", nil, err
	}
	if err := os.RemoveAll(dir); err != nil {
		return nil, "", nil, err
	}
	_, output, err := b.execute(append([]string{lab.Artrun, "-Ddexwright.dir=" + dir, "-cp", app}, args...)...)
	if err != nil {
		return nil, "", nil, err
	}
	trace, err := powersim.Open(app, dir)
	if err != nil {
		return nil, "", nil, err
	}
	report, err := lab.Attribute(b.ctx, trace, "--measure", "time")
	return trace, output, report, err
}

var seededMethods = []string{"LSeeded;->inTheOpen(I)V", "LSeeded;->hidden(I)V"}

func (b *bench) outliers(t *table) error {
	t.add("of each kind", "flagged", "", "other paths flagged")
	for _, n := range []int{20, 50, 100, 200} {
		trace, output, report, err := b.inTime("trace", "Seeds", "Seeded", fmt.Sprint(n))
		if err != nil {
			return err
		}
		seeded, found := 0, 0
		for line := range strings.Lines(output) {
			var start, end int64
			if _, err := fmt.Sscan(line, &start, &end); err != nil {
				return err
			}
			// The path that is flagged must be the one that holds the event.
			middle := float64((start+end)/2-trace.Start()) / 1e9
			seeded++
			for _, o := range report.Outliers {
				if o.Start <= middle && middle <= o.Start+o.Duration && slices.Contains(seededMethods, o.Method) {
					found++
					break
				}
			}
		}
		if seeded != 2*n {
			return fmt.Errorf("%d events were seeded, not %d", seeded, 2*n)
		}
		others, paths := float64(len(report.Outliers)-found), float64(trace.Paths()-seeded)
		t.add(fmt.Sprint(n), fmt.Sprintf("%d of %d", found, seeded), met(found == seeded, "all"),
			fmt.Sprintf("%.0f of %.0f", others, paths), share(others/paths), verdict(others/paths, falseOutlierTarget, share))
	}
	return nil
}

func (b *bench) ranking(t *table) error {
	return errors.Join(b.rankingIn(t, "trace"), b.rankingIn(t, "calls"))
}

func (b *bench) rankingIn(t *table, mode string) error {
	const costliest = 5
	lab, dex, err := b.energyLab()
	if err != nil {
		return err
	}
	_, plainOutput, err := b.execute(lab.Artrun, "-cp", dex, "Timed")
	if err != nil {
		return err
	}
	_, probedOutput, report, err := b.inTime(mode, "Timed", "Timed")
	if err != nil {
		return err
	}
	plain, probed, attributed := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for output, times := range map[string]map[string]float64{plainOutput: plain, probedOutput: probed} {
		for line := range strings.Lines(output) {
			var name string
			var nanoseconds float64
			if _, err := fmt.Sscan(line, &name, &nanoseconds); err != nil {
				return err
			}
			times[name] = nanoseconds / 1e9
		}
	}
	for _, m := range report.Methods {
		name, _, _ := strings.Cut(strings.TrimPrefix(m.Method, "LWork;->"), "(")
		if _, timed := plain[name]; timed {
			attributed[name] = m.Seconds
		}
	}
	ranked := func(times map[string]float64) []string {
		return slices.SortedFunc(maps.Keys(plain), func(x, y string) int { return cmp.Or(cmp.Compare(times[y], times[x]), cmp.Compare(x, y)) })
	}
	cell := func(times map[string]float64, name string) string {
		return fmt.Sprintf("%.1f ms (%d)", times[name]*1e3, slices.Index(ranked(times), name)+1)
	}
	t.add("mode "+mode, "timed without probes", "timed with them", "attributed")
	for _, name := range ranked(plain) {
		t.add(name, cell(plain, name), cell(probed, name), cell(attributed, name))
	}
	t.add("", "", "", met(slices.Equal(ranked(plain)[:costliest], ranked(attributed)[:costliest]), "the same first five"))
	return nil
}

// lines judges the ten costliest lines of a real workload, which are too close to the next for a test that never fails.
func (b *bench) lines(t *table) error {
	const phones = 5
	lab, _, err := b.energyLab()
	if err != nil {
		return err
	}
	app, err := lab.Instrument(b.ctx, filepath.Join(b.cache, "workloads", "gson.zip"))
	if err != nil {
		return err
	}
	trace, err := lab.Record(b.ctx, app, "Main")
	if err != nil {
		return err
	}
	t.add("gson", "found of ten (their error), with the offset", "", "without it")
	for seed := uint64(1); seed <= phones; seed++ {
		s, err := powersim.Simulate(trace, seed)
		if err != nil {
			return err
		}
		row := []string{fmt.Sprint("phone ", seed)}
		for _, c := range []powersim.Conditions{{}, {NoOffset: true}} {
			report, err := lab.Examine(b.ctx, s, c)
			if err != nil {
				return err
			}
			m := s.Mark(report)
			row = append(row, fmt.Sprintf("%d (%s)", m.TopTen, share(m.LineError)), met(m.TopTen >= 9, "9"))
		}
		t.add(row...)
	}
	return nil
}

// attribute times ten million events against ten minutes of samples: as recorded, when they fill a few seconds of the
// log, and stretched over all of it, when every sample has to be fitted.
func (b *bench) attribute(t *table) error {
	const logTime = 10 * time.Minute
	lab, dex, err := b.energyLab()
	if err != nil {
		return err
	}
	app, err := lab.Instrument(b.ctx, dex)
	if err != nil {
		return err
	}
	trace, err := lab.Record(b.ctx, app, "Phases", "1", "2340", "3000", "0")
	if err != nil {
		return err
	}
	for _, stretched := range []bool{false, true} {
		if stretched {
			if err := stretch(trace.File(), trace.Start(), float64(logTime)/float64(trace.Duration())); err != nil {
				return err
			}
			paths := trace.Paths()
			if trace, err = powersim.Open(app, trace.Recordings); err != nil {
				return err
			}
			if trace.Paths() != paths {
				return fmt.Errorf("stretching left %d of %d paths", trace.Paths(), paths)
			}
		}
		s, err := powersim.SimulateFor(trace, 1, logTime)
		if err != nil {
			return err
		}
		flags, err := s.Write(b.work, powersim.Conditions{})
		if err != nil {
			return err
		}
		costs, err := b.interleave(b.slowRuns, func() (cost, error) { return decode(trace) }, b.commands(lab.Command(trace, flags...)))
		if err != nil {
			return err
		}
		subject := fmt.Sprintf("%s events in %.0f s", millions(float64(s.Events())), trace.Duration().Seconds())
		t.compare(subject, "wall time / decoding", costs[1].wall, costs[0].wall, seconds, attributeTarget)
		t.compare("", "CPU time / decoding", costs[1].cpu, costs[0].cpu, seconds, attributeTarget)
		t.add("", "peak memory", megabytes(costs[1].peak), "", verdict(costs[1].peak, attributePeakTarget, megabytes))
	}
	return nil
}

// decode returns the cost, in this process, of the least that gives a trace's events: opening the app, profile.Read, and
// one pass of Events that does nothing with them.
func decode(trace *powersim.Trace) (cost, error) {
	cpu := func() float64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a wrong argument
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	start, before := time.Now(), cpu()
	app, err := apk.Open(trace.App)
	if err != nil {
		return cost{}, err
	}
	defer app.Close()
	p, err := profile.Read(app, trace.Recordings)
	if err == nil {
		err = p.Events(func(*profile.Event) error { return nil })
	}
	return cost{cpu: cpu() - before, wall: time.Since(start).Seconds()}, err
}
