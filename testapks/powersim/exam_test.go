package powersim

import (
	"flag"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the first simulated phone")
	phones       = flag.Uint64("phones", 0, "how many phones to simulate in each case, in place of its own number")
	uncalibrated = flag.Bool("uncalibrated", false, "leave the probes' cost out of the device file")
)

// The arguments of the runs of testdata/programs/Phases.java. A short one takes 3 seconds. The long one takes 45, and is
// busy for a tenth of them.
var (
	shortRun      = []string{"Phases", "1", "500", "3000", "2"}
	otherShortRun = []string{"Phases", "2", "500", "3000", "2"}
	longRun       = []string{"Phases", "3", "500", "8000", "85"}
)

// onPhones runs a check on simulations of a trace.
func onPhones(t *testing.T, trace *Trace, n uint64, check func(*Simulation)) {
	t.Helper()
	if *phones > 0 {
		n = *phones
	}
	for seed := *firstSeed; seed < *firstSeed+n; seed++ {
		s := must(Simulate(trace, seed))(t)
		planted := sum(slices.Collect(maps.Values(s.lines))) + float64(s.probes)*probeJoules
		if math.Abs(sum(s.code)/planted-1) > 1e-6 {
			t.Fatalf("the simulator spent %g J on code, and planted %g", sum(s.code), planted)
		}
		check(s)
	}
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func TestAttribution(t *testing.T) {
	lab := Lab{Artrun: testapks.Tool(t, "artrun"), Dir: t.ArtifactDir()}
	lab.Dexwright = filepath.Join(lab.Dir, "dexwright")
	testapks.Run(t, "go", "build", "-o", lab.Dexwright, "github.com/dexwright/dexwright/cmd/dexwright")
	dex := filepath.Join(lab.Dir, "programs.dex")
	testapks.Run(t, "artdex", dex, "testdata/programs/Phases.java", "testdata/programs/Work.java")
	phases := must(lab.Instrument(t.Context(), dex))(t)

	// The long run mostly sleeps, so the others go on beside it.
	t.Run("rail", func(t *testing.T) {
		t.Parallel()
		examineRail(t, lab, must(lab.Record(t.Context(), phases, longRun...))(t))
	})
	t.Run("meter", func(t *testing.T) {
		t.Parallel()
		t.Run("phases", func(t *testing.T) { examineMeter(t, lab, phases, shortRun, otherShortRun, true) })
		t.Run("gson", func(t *testing.T) {
			for _, w := range testapks.Workloads(t) {
				if w.Name == "gson" {
					// Gson's lines around the tenth place are within a few percent of each other, so that the timings of a
					// fresh trace can decide whether nine are found. The benchmark's section "lines" judges that.
					examineMeter(t, lab, must(lab.Instrument(t.Context(), w.Path))(t), []string{"Main"}, []string{"Main"}, false)
					return
				}
			}
			t.Fatal("there is no such workload")
		})
	})
}

func examineMeter(t *testing.T, lab Lab, app string, args, otherArgs []string, topTen bool) {
	trace, other := must(lab.Record(t.Context(), app, args...))(t), must(lab.Record(t.Context(), app, otherArgs...))(t)
	onPhones(t, trace, 1, func(s *Simulation) {
		for _, c := range []Conditions{{Uncalibrated: *uncalibrated}, {Uncalibrated: *uncalibrated, NoOffset: true}} {
			r := must(lab.Examine(t.Context(), s, c))(t)
			m, p := s.Mark(r), must(s.Predict(r, other))(t)
			t.Logf("phone %d, %+v: it claims R² %.4f and an error of %.4f\n%+.3v\n%+.3v", s.seed, c, r.HeldOutR2, r.AccumulatedError, p, m)
			for target, met := range map[string]bool{
				"R² of 0.95 on held-out data":     r.HeldOutR2 >= 0.95 && p.R2 >= 0.95,
				"an accumulated error of 3%":      r.AccumulatedError <= 0.03 && p.AccumulatedError <= 0.03,
				"the calls' energy within 5%":     m.CallError <= 0.05 && m.TailError <= 0.05,
				"nine of the ten costliest lines": m.TopTen >= 9 || !topTen,
			} {
				if !met {
					t.Errorf("phone %d, %+v: missed %s", s.seed, c, target)
				}
			}
		}
	})
}

// The lines of one report share their errors, so the intervals are judged over several phones.
func examineRail(t *testing.T, lab Lab, trace *Trace) {
	var held, widths []float64
	onPhones(t, trace, 10, func(s *Simulation) {
		m := s.Mark(must(lab.Examine(t.Context(), s, Conditions{Rail: true, Uncalibrated: *uncalibrated}))(t))
		t.Logf("phone %d: %+.3v", s.seed, m)
		held, widths = append(held, m.Held), append(widths, m.HalfWidth)
	})
	if share := sum(held) / float64(len(held)); share < 0.9 {
		t.Errorf("the intervals hold %.1f%% of the planted values, under 90%%", 100*share)
	}
	if width := median(widths); width > 0.25 {
		t.Errorf("the median half-width of the ten costliest lines is %.1f%%, over 25%%", 100*width)
	}
}
