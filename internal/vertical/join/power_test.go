package join

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

const (
	plantedIdle = 0.4
	// The simulated phone's first sample is at this time of its clock, in nanoseconds, and of its log, in seconds.
	firstSample = 500_000 * ms
	logOffset   = 1.5
)

// A simulation is a phone whose two threads draw planted watts in each layer, and its meter with 5% noise.
type simulation struct {
	p      *sampled.Profile
	log    *power.Log
	joules map[sampled.Layer]float64
}

func simulatePhone(clock sampled.Clock, readingMillis int, rests bool) simulation {
	kinds := []struct {
		stack string
		watts float64
	}{{"~i .f", 1}, {"work", 2.5}, {"#read", 0.6}, {"!alloc .f", 1.5}, {"", 0}}
	if !rests {
		kinds = kinds[:4]
	}
	s := simulation{newProfile(clock), &power.Log{Times: []float64{0}, Joules: []float64{0}}, map[sampled.Layer]float64{}}
	random := rand.New(rand.NewPCG(3, 4))
	var kind, left [2]int
	var joules float64
	for milli := range 23_000 {
		joules += plantedIdle / 1000
		for thread := range int32(2) {
			if since := int64(milli) - logOffset*1000; since >= 0 && since < 20_000 {
				if left[thread]--; left[thread] < 0 && since > 0 {
					kind[thread], left[thread] = random.IntN(len(kinds)), 5+random.IntN(150)
				}
				if k := kinds[kind[thread]]; k.stack != "" {
					addSample(s.p, thread, firstSample+since*ms, k.stack)
					joules += k.watts / 1000
					s.joules[s.layerOf(len(s.p.Samples)-1)] += k.watts / 1000
				}
			}
		}
		if (milli+1)%readingMillis == 0 {
			s.log.Times = append(s.log.Times, (float64(milli)+0.5)/1000)
			s.log.Joules = append(s.log.Joules, s.log.Joules[len(s.log.Joules)-1]+joules*(1+0.05*random.NormFloat64()))
			joules = 0
		}
	}
	return s
}

func (s simulation) layerOf(sample int) sampled.Layer {
	return leafOf(s.p, s.p.Stacks[s.p.Samples[sample].Stack]).Layer
}

func TestPower(t *testing.T) {
	offset := logOffset
	onClock := func(clock power.Clock, origin int64) func(*power.Log) {
		return func(log *power.Log) { log.Clock, log.Origin = clock, origin-logOffset*1e9 }
	}
	trace := &Traced{
		monotonic: func(time int64) int64 { return time + 3000*ms },
		processes: []profile.Process{{Anchors: []profile.Anchor{{Monotonic: firstSample + 3000*ms, Boot: 900_000 * ms}}}},
	}
	for _, c := range []struct {
		name, by string
		clock    sampled.Clock
		millis   int
		log      func(*power.Log)
		options  PowerOptions
		busy     bool
	}{
		{name: "same clock", by: "anchors", clock: sampled.Monotonic, millis: 1, log: onClock(power.Monotonic, firstSample)},
		{name: "boot clock", by: "anchors", clock: sampled.Boot, millis: 10, log: onClock(power.Boot, firstSample)},
		{name: "time of day", by: "anchors", clock: sampled.Realtime, millis: 10, log: onClock(power.Unix, firstSample)},
		{name: "the trace's anchors", by: "anchors", clock: sampled.KernelClock, millis: 10, log: onClock(power.Boot, 900_000*ms), options: PowerOptions{Trace: trace}},
		{name: "clocks that differ", by: "correlation", clock: sampled.Boot, millis: 10, log: onClock(power.Monotonic, firstSample/2)},
		{name: "slow rail", by: "offset", clock: sampled.KernelClock, millis: 100, options: PowerOptions{Offset: &offset}},
		{name: "never idle", by: "correlation", clock: sampled.KernelClock, millis: 1, busy: true, options: PowerOptions{Device: &phone.Model{IdleWatts: plantedIdle}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := simulatePhone(c.clock, c.millis, !c.busy)
			if c.log != nil {
				c.log(s.log)
			}
			e, err := Power(s.p, s.log, c.options)
			if err != nil {
				t.Fatal(err)
			}
			got, sum := map[sampled.Layer]float64{}, e.IdleJoules+e.OtherJoules
			for i, sample := range s.p.Samples {
				got[s.layerOf(i)] += sample.Joules
				sum += sample.Joules
			}
			worst := 0.0
			for layer, want := range s.joules {
				worst = max(worst, math.Abs(got[layer]/want-1))
			}
			t.Logf("worst layer %.1f%% out, idle %.3f W", 100*worst, e.IdleWatts)
			if worst > 0.05 || math.Abs(e.IdleWatts-plantedIdle) > 0.05 {
				t.Errorf("got %v and %.3f W idle, planted %v", got, e.IdleWatts, s.joules)
			}
			if e.AlignedBy != c.by || math.Abs(e.Offset-logOffset) > 0.005 || math.Abs(sum-e.Joules) > 1e-6 || len(s.p.Warnings) > 0 {
				t.Errorf("%s The parts add up to %g J. Warnings: %q", e.Summary(), sum, s.p.Warnings)
			}
		})
	}
}

func TestPowerSaysWhatItCannotTell(t *testing.T) {
	offset, far := logOffset, 100.0
	run := func(s simulation, warning string) {
		t.Helper()
		if _, err := Power(s.p, s.log, PowerOptions{Offset: &offset}); err != nil {
			t.Fatal(err)
		}
		wantWarning(t, s.p, warning)
	}
	run(simulatePhone(sampled.Monotonic, 10, false), "does not show the idle power")
	run(simulatePhone(sampled.Monotonic, 1000, true), "too slow to see")
	run(simulatePhone(sampled.Monotonic, 5000, true), "too few readings")
	s := simulatePhone(sampled.Monotonic, 10, true)
	s.log.Gaps = []power.Interval{{From: 5, To: 10}}
	run(s, "measured nothing for 2")
	if _, err := Power(s.p, s.log, PowerOptions{Offset: &far}); err == nil || !strings.Contains(err.Error(), "outside the log") {
		t.Errorf("with an offset past the log: %v", err)
	}
	s.p.Events[0].Name = "off-cpu"
	if _, err := Power(s.p, s.log, PowerOptions{Offset: &offset}); err == nil || !strings.Contains(err.Error(), "on the CPU") {
		t.Errorf("with samples of waiting only: %v", err)
	}
}
