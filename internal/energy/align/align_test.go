package align

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
)

const start = int64(5e12) // of the recording, on CLOCK_MONOTONIC

// A scene is a made-up run and the log of it. An app works in bursts, with its CPU and now and then its radio.
type scene struct {
	rate, seconds, burst, noise float64 // hertz; of the run; of a mean burst and pause; watts
	offset, drift               float64
	late                        float64 // seconds from the first event to the first anchor
	regular                     bool    // the bursts are all alike, and the phone does the same before and after the run
	tail                        float64 // seconds for which a third series follows each burst
	seed                        uint64
}

func (s scene) make() (*power.Log, []profile.Process, *Activity) {
	random := rand.New(rand.NewPCG(s.seed, 1))
	n := int((s.offset + s.seconds + 3) * s.rate)
	log := &power.Log{Times: make([]float64, n+1), Joules: make([]float64, n+1)}
	for i := range n {
		log.Times[i+1] = float64(i+1) / s.rate
	}
	processes := []profile.Process{{Anchors: []profile.Anchor{{Monotonic: start + int64(s.late*1e9)}}}}
	activity := NewActivity(log, start, processes)
	length := func() float64 {
		if s.regular {
			return s.burst
		}
		return s.burst * random.ExpFloat64()
	}
	t, end := 0.0, s.seconds
	if s.regular {
		t, end = -2*s.burst*math.Floor(s.offset/s.burst/2), s.seconds+2
	}
	draw := func(series int, from, to, watts float64) {
		if from >= 0 && to <= s.seconds+s.tail {
			activity.Add(series, start+int64(from*1e9), start+int64(to*1e9), 1)
		}
		low, high := (s.offset+from*(1+s.drift))*s.rate, (s.offset+to*(1+s.drift))*s.rate
		for i := max(0, int(low)); i <= int(high) && i < n; i++ {
			log.Joules[i+1] += watts * (min(high, float64(i+1)) - max(low, float64(i))) / s.rate
		}
	}
	for ; t < end; t += length() {
		from, series, watts := t, 0, 0.8
		if t = min(end, t+length()); !s.regular {
			watts += 0.4 * random.Float64()
			if random.IntN(5) == 0 {
				series, watts = 1, 3
			}
		}
		if draw(series, from, t, watts); s.tail > 0 {
			draw(2, t, t+s.tail, 0.4)
		}
	}
	for i := range n {
		idle := 0.5 + 0.2*math.Sin(log.Times[i]/3)
		log.Joules[i+1] += log.Joules[i] + (idle+s.noise*random.NormFloat64())/s.rate
	}
	return log, processes, activity
}

// miss returns by how many seconds the worse end of the run is misplaced.
func (s scene) miss(a *Alignment) float64 {
	return max(math.Abs(a.LogTime(start)-s.offset), math.Abs(a.LogTime(start+int64(s.seconds*1e9))-s.offset-s.seconds*(1+s.drift)))
}

var fast = scene{rate: 5000, seconds: 20, burst: 0.01, noise: 0.05, offset: 3.21987, drift: 120e-6}

func TestCorrelationFindsOffsetAndDrift(t *testing.T) {
	for name, c := range map[string]struct {
		scene
		samples float64 // the miss that is allowed
	}{
		"a meter":                  {fast, 0.1},
		"bursts within a sample":   {scene{rate: 5000, seconds: 4, burst: 0.0001, noise: 0.05, offset: 1.00003, drift: -200e-6}, 0.2},
		"long bursts, much noise":  {scene{rate: 5000, seconds: 20, burst: 0.5, noise: 1, offset: 7.5, drift: 50e-6}, 10},
		"a short run in long log":  {scene{rate: 5000, seconds: 0.3, burst: 0.005, noise: 0.05, offset: 40.1234}, 0.2},
		"a phone's rails":          {scene{rate: 4, seconds: 120, burst: 0.4, noise: 0.02, offset: 10.6}, 0.1},
		"a short run on the rails": {scene{rate: 4, seconds: 15, burst: 0.4, noise: 0.02, offset: 5.1}, 0.2},
	} {
		log, processes, activity := c.make()
		a, err := Find(log, start, processes, activity, Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if miss := c.miss(a); miss*c.rate > c.samples || miss > 2*a.Margin || a.Margin*c.rate > 2*c.samples || a.Warnings != nil || a.Rival >= a.Correlation {
			t.Errorf("%s: missed by %.3g s: %+v", name, miss, *a)
		}
	}
}

// The app changes many times in a sample. A tail follows its burst, so a wrong weight for it looks like a shift.
func TestTheMarginHoldsOnSlowLogs(t *testing.T) {
	const runs = 100
	for _, s := range []scene{
		{rate: 4, burst: 0.01, noise: 0.003}, {rate: 4, burst: 0.03, tail: 0.12, noise: 0.03}, {rate: 10, burst: 0.01, tail: 0.12, noise: 0.03},
	} {
		held, margins := 0, 0.0
		for seed := range uint64(runs) {
			s.seconds, s.offset, s.drift, s.seed = 8, 2+0.0137*float64(seed), 1e-4, seed
			log, processes, activity := s.make()
			a, err := Find(log, start, processes, activity, Options{})
			if err != nil || a.Warnings != nil {
				t.Fatalf("%+v: got %+v, %v", s, a, err)
			}
			if margins += a.Margin; s.miss(a) <= a.Margin {
				held++
			}
		}
		if held < 0.92*runs || margins/runs*s.rate > 0.05 {
			t.Errorf("%+v: a mean margin of %.2g s held in %d of %d runs", s, margins/runs, held, runs)
		}
	}
}

func TestARivalIsNamedWithTheFiguresOfTheReport(t *testing.T) {
	warned := 0
	for seed := range uint64(40) {
		s := scene{rate: 4, seconds: 30, burst: 1, noise: 0.3, offset: 5, seed: seed}
		log, processes, activity := s.make()
		if a, err := Find(log, start, processes, activity, Options{}); err == nil && a.Warnings != nil {
			warned++
			figures := fmt.Sprintf(`at %.4f s \(correlation %.2f\).*\(%.2f\)`, a.Offset, a.Correlation, a.Rival)
			if !regexp.MustCompile(figures).MatchString(a.Warnings[0]) || a.Rival >= a.Correlation || 1-a.Rival*a.Rival > 5*(1-a.Correlation*a.Correlation) {
				t.Errorf("seed %d: got %+v", seed, *a)
			}
		}
	}
	if warned == 0 {
		t.Error("no run has a rival")
	}
}

func TestRoughOffsetsAreRefined(t *testing.T) {
	log, processes, activity := fast.make()
	for _, wrong := range []float64{0, 0.0007, -0.03, 0.8} {
		a, err := Find(log, start, processes, activity, Options{Offset: new(fast.offset + wrong)})
		if err != nil || a.Source != Offset || !a.Refined || fast.miss(a) > 2e-5 || math.Abs(a.Shift+wrong) > 2e-5 || a.Warnings != nil {
			t.Errorf("an offset that is out by %v s gave %+v, %v", wrong, a, err)
		}
	}
	a, err := Find(log, start, processes, activity, Options{Offset: new(0.0)})
	if err != nil || a.Offset != 0 || len(a.Warnings) != 1 || !strings.Contains(a.Warnings[0], "far better at 3.2199 s") {
		t.Errorf("a wrong offset gave %+v, %v", a, err)
	}
	if _, err := Find(log, start, processes, activity, Options{Offset: new(99.0)}); err == nil || !strings.Contains(err.Error(), "outside the log") {
		t.Errorf("an offset past the end gave %v", err)
	}
}

func TestAGoodOffsetStandsOnASlowRail(t *testing.T) {
	s := scene{rate: 4, seconds: 120, burst: 0.4, noise: 0.02, offset: 10.6}
	log, processes, activity := s.make()
	for wrong, refined := range map[float64]bool{0.015: false, 0.2: true} {
		a, err := Find(log, start, processes, activity, Options{Offset: new(s.offset + wrong)})
		if err != nil || a.Refined != refined || s.miss(a) > a.Margin {
			t.Errorf("an offset that is out by %v s gave %+v, %v", wrong, a, err)
		}
	}
}

func TestARunThatRepeatsItselfNeedsAnOffset(t *testing.T) {
	s := scene{rate: 1000, seconds: 10, burst: 0.1, noise: 0.2, offset: 4.05, regular: true}
	log, processes, activity := s.make()
	if a, err := Find(log, start, processes, activity, Options{}); err == nil || !strings.Contains(err.Error(), "as well start at") || !strings.Contains(err.Error(), "--offset") {
		t.Errorf("got %+v, %v", a, err)
	}
	if a, err := Find(log, start, processes, activity, Options{Offset: new(4.03)}); err != nil || s.miss(a) > 0.001 || a.Warnings != nil {
		t.Errorf("with an offset, got %+v, %v", a, err)
	}
}

func TestTheLogOfAnotherRunIsRefused(t *testing.T) {
	for seed := range uint64(12) {
		s := []scene{{rate: 1000, seconds: 5, burst: 0.02}, {rate: 1000, seconds: 5, burst: 0.3}, {rate: 4, seconds: 30, burst: 0.5}}[seed%3]
		s.noise, s.offset, s.seed = 0.05, 2, seed
		_, processes, activity := s.make()
		s.seed += 100
		log, _, _ := s.make()
		if a, err := Find(log, start, processes, activity, Options{}); err == nil && a.Warnings == nil {
			t.Errorf("%+v: got %+v", s, *a)
		}
	}
}

func TestALogThatCoversPartOfTheRun(t *testing.T) {
	log, processes, activity := fast.make()
	log.Times, log.Joules = log.Times[40_000:90_000], log.Joules[40_000:90_000]
	if a, err := Find(log, start, processes, activity, Options{}); err != nil || fast.miss(a) > 5e-5 {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestEventsBeforeTheFirstAnchorCount(t *testing.T) {
	s := scene{rate: 5000, seconds: 0.5, burst: 0.005, noise: 0.05, offset: 1, late: 0.6}
	log, processes, activity := s.make()
	if a, err := Find(log, start, processes, activity, Options{}); err != nil || s.miss(a) > 5e-5 || math.Abs(a.Offset-1) > 5e-5 {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestAnchors(t *testing.T) {
	const boot, wall = int64(9e12), int64(1_700_000_000e9)
	// The phone sleeps for two seconds after the second anchor.
	processes := []profile.Process{{Anchors: []profile.Anchor{
		{Monotonic: start, Boot: boot, Wall: wall}, {Monotonic: start + 1e9, Boot: boot + 1e9, Wall: wall + 1e9},
		{Monotonic: start + 3e9, Boot: boot + 5e9, Wall: wall + 5e9},
	}}}
	for _, c := range []struct {
		clock        power.Clock
		origin       int64
		early, later float64
	}{{power.Monotonic, start - 4e9, 4.5, 6}, {power.Boot, boot - 4e9, 4.5, 8}, {power.Unix, wall - 4e9, 4.5005, 8.0005}} {
		log := &power.Log{Clock: c.clock, Origin: c.origin, Times: []float64{0, 10}, Joules: []float64{0, 1}}
		a, err := Find(log, start, processes, nil, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if early, later := a.LogTime(start+0.5e9), a.LogTime(start+2e9); a.Source != Anchors || math.Abs(early-c.early)+math.Abs(later-c.later) > 1e-9 {
			t.Errorf("on the %v clock, the events are at %v and %v", c.clock, early, later)
		}
		// The runtime takes its first anchor only when it saves.
		if b, err := Find(log, start-1e9, processes, nil, Options{}); err != nil || math.Abs(b.Offset-a.Offset+1)+math.Abs(b.LogTime(start+2e9)-c.later) > 1e-9 {
			t.Errorf("on the %v clock, a start before the first anchor gave %+v, %v", c.clock, b, err)
		}
		log.Origin += 3600e9
		if _, err := Find(log, start, processes, nil, Options{}); err == nil {
			t.Errorf("on the %v clock, a log of an hour later was accepted", c.clock)
		}
	}
}

func TestAnotherMachinesClockIsCorrected(t *testing.T) {
	for _, wrong := range []float64{0.002, 2.5, 3600} {
		log, processes, activity := fast.make()
		processes[0].Anchors[0].Wall = 1_700_000_000e9
		log.Clock, log.Origin = power.Unix, 1_700_000_000e9-int64((fast.offset+wrong)*1e9)
		a, err := Find(log, start, processes, activity, Options{})
		if err != nil || fast.miss(a) > 2e-5 || (a.Warnings != nil) != (wrong == 3600) {
			t.Errorf("a clock that is out by %v s gave %+v, %v", wrong, a, err)
		}
	}
}

func BenchmarkTenMinutes(b *testing.B) {
	s := fast
	s.seconds = 600
	log, processes, activity := s.make()
	for name, o := range map[string]Options{"search": {}, "offset": {Offset: &s.offset}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if a, err := Find(log, start, processes, activity, o); err != nil || s.miss(a) > 2e-5 {
					b.Fatalf("got %+v, %v", a, err)
				}
			}
		})
	}
}
