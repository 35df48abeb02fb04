package attribute

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/testapks"
)

// A rig plants costs on a script. The exam in testapks/powersim does so on real traces.
type rig struct {
	*script
	random  *rand.Rand
	period  float64
	samples []float64
	costs   map[dexfmt.Op]float64
	kernels []*profile.Method
	// runningWatts is drawn on top of the opcodes' costs. noise is that of a sample, in watts, and memory its correlation.
	runningWatts, noise, memory float64

	counts                   map[*profile.Method]float64
	probes, callJoules, tail float64
}

const (
	idleWatts, eventJoules, sendWatts, tailWatts = 0.3, 4e-6, 0.9, 0.25
	lead                                         = 1.0 // seconds of log before the recording
	send                                         = "LNet;->send()V"
)

func newRig(t *testing.T, seed uint64, period float64) *rig {
	device := &phone.Model{Components: []phone.Component{{Name: "radio", APIs: []string{"Net"}, TailWatts: tailWatts, TailSeconds: 0.05}}}
	r := &rig{
		script: newScript(t, device), random: rand.New(rand.NewPCG(seed, 0)), period: period, noise: 0.01,
		costs: map[dexfmt.Op]float64{}, counts: map[*profile.Method]float64{},
	}
	// The two moves always run together.
	for i, code := range []string{
		"add-int add-int if-ge", "add-int mul-int mul-int if-ge", "aget aget aput add-int if-ge", "div-int if-ge", "aget if-ge",
		"mul-int div-int aput if-ge", "move move-wide add-int if-ge", "if-ge", "add-int aput aput move move-wide mul-int aget div-int if-ge",
	} {
		m := r.define(string(rune('a'+i)), code)
		r.kernels = append(r.kernels, m)
		for _, in := range m.Instructions {
			r.costs[in.Op] = 8e-6 * math.Exp(0.6*r.random.NormFloat64())
		}
	}
	return r
}

func (r *rig) draw(from, to int64, joules float64) {
	begin, end := (lead+seconds(from))/r.period, (lead+seconds(to))/r.period
	for i := int(begin); float64(i) < end; i++ {
		for len(r.samples) <= i {
			r.samples = append(r.samples, 0)
		}
		r.samples[i] += joules * (min(end, float64(i+1)) - max(begin, float64(i))) / (end - begin)
	}
}

// work runs kernels in bursts of up to some length, with rests, and returns when it ends.
func (r *rig) work(tid, bursts int, longest int64, sends bool) (now int64) {
	sender := r.define("send", "invoke-static")
	for range bursts {
		m, start := r.kernels[r.random.IntN(len(r.kernels))], now
		speed := 1 + r.random.Float64()
		for end := now + r.random.Int64N(longest); now <= end; {
			length := int64(speed * float64(50*us+10*us*int64(len(m.Instructions))))
			joules := eventJoules + r.runningWatts*seconds(length)
			for _, in := range m.Instructions {
				joules += r.costs[in.Op]
			}
			r.path(tid, m, now, now+length)
			r.draw(now, now+length, joules)
			now, r.counts[m], r.probes = now+length, r.counts[m]+1, r.probes+eventJoules
		}
		r.emit(profile.Event{Kind: profile.Invocation, TID: tid, Method: m, Start: start, End: now})
		if sends && r.random.IntN(4) == 0 {
			end := now + 3*ms + r.random.Int64N(longest)
			joules := sendWatts * (0.8 + 0.4*r.random.Float64()) * seconds(end-now)
			r.call(tid, sender, send, now, end)
			r.draw(now, end, joules)
			r.draw(end, end+50*ms, tailWatts*0.05)
			now, r.callJoules, r.tail = end+50*ms, r.callJoules+joules, r.tail+tailWatts*0.05
		}
		now += r.random.Int64N(longest / 3)
	}
	return now
}

func (r *rig) log() *power.Log {
	samples, noise := slices.Concat(r.samples, make([]float64, int(lead/r.period))), 0.0
	for i := range samples {
		noise = r.memory*noise + math.Sqrt(1-r.memory*r.memory)*r.noise*r.random.NormFloat64()
		samples[i] += (idleWatts + noise) * r.period
	}
	return logOf(-lead, r.period, samples...)
}

func (r *rig) planted(m *profile.Method, i int) float64 {
	return r.counts[m] * r.costs[m.Instructions[i].Op]
}

func (r *rig) plantedIn(m *profile.Method) (sum float64) {
	for i := range m.Instructions {
		sum += r.planted(m, i)
	}
	return sum
}

func TestFastMeter(t *testing.T) {
	r := newRig(t, 1, 0.0002)
	r.work(1, 150, 20*ms, true)
	r.work(2, 60, 20*ms, false)
	got := r.result(r.log())
	if got.Unit != Joules || got.Fit.HeldOutR2 < 0.95 || got.Fit.AccumulatedError > 0.01 || got.Fit.Coverage < 0.999 || len(got.Warnings) > 0 {
		t.Errorf("the fit in %s is %+v, with warnings %q", got.Unit, got.Fit, got.Warnings)
	}
	near(t, "the idle power", got.IdleWatts.Value, idleWatts, 0.01)
	near(t, "the calls", got.APIs[0].Active.Value, r.callJoules, 0.01)
	near(t, "the tails", got.APIs[0].Tail.Value, r.tail, 0.02)
	if math.Abs(got.Totals.Unexplained) > 0.005*got.Totals.Measured {
		t.Errorf("the totals are %+v", got.Totals)
	}
	// Every path has one event and one branch, so only the guesses tell those apart.
	for _, m := range r.kernels {
		sum := 0.0
		for i, in := range m.Instructions {
			e, want := got.Sum([]Term{{m, i, 1}}), r.planted(m, i)
			sum += got.Value(m, i)
			if name := in.Op.String(); name != "if-ge" && !strings.HasPrefix(name, "move") {
				near(t, m.Name+"'s "+name, e.Value, want, 0.03)
			} else if e.within(0.2) && name != "if-ge" {
				t.Errorf("%s's %s is %+v, which the data cannot show", m.Name, name, e)
			}
		}
		near(t, "the sum of the values of "+m.Name, sum, got.Sum(whole(m)).Value, 1e-9)
	}
	for _, g := range got.Groups {
		if g.Name == "moves" && len(g.Ops) == 2 {
			near(t, "the mean of the moves", g.Cost.Value, (r.costs[dexfmt.Move]+r.costs[dexfmt.MoveWide])/2, 0.03)
			return
		}
	}
	t.Errorf("the moves are not grouped: %+v", got.Groups)
}

func TestIntervalsOnASlowRailWithCorrelatedNoise(t *testing.T) {
	seeds := uint64(8)
	if testapks.Everything() {
		seeds = 60
	}
	var held, all float64
	for seed := range seeds {
		r := newRig(t, seed, 0.25)
		r.memory, r.device.CPU.ProbeJoules = 0.6, eventJoules
		r.work(1, 100, 600*ms, true)
		got := r.result(r.log())
		check := func(e Estimate, want float64) {
			if all++; e.Low <= want && want <= e.High {
				held++
			}
			if e.Low < 0 {
				t.Errorf("%+v is below zero", e)
			}
		}
		check(got.APIs[0].Active, r.callJoules)
		for _, m := range r.kernels {
			check(got.Own(whole(m)), r.plantedIn(m))
			check(got.Own([]Term{{m, 0, 1}}), r.planted(m, 0))
		}
		near(t, "all instructions and probes", got.Totals.Instructions.Value+got.Totals.Probes.Value,
			got.Totals.Measured-idleWatts*got.Fit.Seconds-r.callJoules-r.tail, 0.1)
	}
	if t.Logf("%g of %g intervals hold", held, all); held < 0.9*all {
		t.Error("that is under 90%")
	}
}

// On a real phone, power follows time more than it follows opcodes.
func TestPowerThatFollowsTime(t *testing.T) {
	r := newRig(t, 2, 0.001)
	r.runningWatts = 1
	clear(r.costs)
	r.work(1, 150, 20*ms, false)
	got := r.result(r.log())
	if got.Fit.HeldOutR2 < 0.99 || len(got.Outliers) > 5 {
		t.Errorf("the fit is %+v, with %d outliers", got.Fit, len(got.Outliers))
	}
	near(t, "instructions and probes", got.Totals.Instructions.Value+got.Totals.Probes.Value, got.Totals.Measured-idleWatts*got.Fit.Seconds, 0.01)
}

func TestBurstsOfEnergyAreReportedApart(t *testing.T) {
	r := newRig(t, 3, 0.0002)
	r.device.CPU.ProbeJoules = eventJoules
	end := r.work(1, 150, 20*ms, false)
	const bursts, joules = 20, 0.004
	for i := range int64(bursts) {
		r.draw(end/bursts*i+5*ms, end/bursts*i+5*ms+300*us, joules)
	}
	got := r.result(r.log())
	near(t, "the outliers", got.Totals.Outliers.Value, bursts*joules, 0.03)
	for _, o := range got.Outliers[:bursts] {
		near(t, "an outlier's excess", o.Excess.Value, joules, 0.1)
	}
	near(t, "a method", got.Sum(whole(r.kernels[8])).Value, r.plantedIn(r.kernels[8]), 0.02)
}

func TestLogWithAGapThatEndsEarly(t *testing.T) {
	r := newRig(t, 4, 0.001)
	r.device.CPU.ProbeJoules = eventJoules
	end := seconds(r.work(1, 200, 20*ms, false))
	log := r.log()
	last, from, to := nearestEdge(log, 0.6*end), nearestEdge(log, 0.1*end), nearestEdge(log, 0.2*end)
	log.Times, log.Joules, log.Gaps = log.Times[:last], log.Joules[:last], []power.Interval{{From: log.Times[from], To: log.Times[to]}}
	for i := from; i < last; i++ {
		log.Joules[i] += 0.0001 * float64(min(i, to)-from)
	}
	got := r.result(log)
	near(t, "the coverage", got.Fit.Coverage, 0.5, 0.1)
	near(t, "the seconds", got.Fit.Seconds, end/2, 0.01)
	mention(t, got.Warnings, "the log covers")
	for _, g := range got.Groups {
		if g.Name == "div-int" {
			near(t, "a division", g.Cost.Value, r.costs[dexfmt.DivInt], 0.05)
		}
	}
	if math.Abs(got.Totals.Unexplained) > 0.005*got.Totals.Measured {
		t.Errorf("the totals are %+v", got.Totals)
	}
}

func TestStaleDeviceFile(t *testing.T) {
	r := newRig(t, 5, 0.001)
	r.device.IdleWatts = idleWatts / 5
	r.work(1, 100, 20*ms, false)
	got := r.result(r.log())
	near(t, "the idle power", got.IdleWatts.Value, idleWatts, 0.02)
	mention(t, got.Warnings, "idle_watts")
}

func TestLogOfAnIdlePhone(t *testing.T) {
	for _, noise := range []float64{0, 0.005} {
		r := newRig(t, 5, 0.001)
		r.noise = noise
		r.work(1, 100, 20*ms, false)
		clear(r.samples)
		got := r.result(r.log())
		near(t, "the idle power", got.IdleWatts.Value, idleWatts, 0.01)
		mention(t, got.Warnings, "no more than idle power")
		if !math.IsNaN(got.Fit.AccumulatedError) {
			t.Errorf("the accumulated error is %v of nothing", got.Fit.AccumulatedError)
		}
	}
}

// Another app draws power for as long as this one runs, which a fit to the run alone would take for idle power.
func TestPowerThatNothingExplains(t *testing.T) {
	r := newRig(t, 5, 0.001)
	end := r.work(1, 100, 20*ms, false)
	r.draw(0, end, 0.3*seconds(end))
	got := r.result(r.log())
	mention(t, got.Warnings, "the intervals do not allow for that")
	mention(t, got.Warnings, "predicts little")
}

func TestCallsShorterThanTheClocksAreSure(t *testing.T) {
	calls := API{Callee: send, Usage: Usage{Calls: 20, Seconds: 20 * 0.001, Active: Estimate{Value: 1}}}
	for margin, warnings := range map[float64]int{0: 0, 0.0005: 0, 0.0025: 1, math.Inf(1): 0} {
		r := &Result{Alignment: &align.Alignment{Margin: margin}, APIs: []API{calls}}
		if r.judgeMargin(); len(r.Warnings) != warnings {
			t.Errorf("a margin of %v s for calls of 1 ms gives %q", margin, r.Warnings)
		}
	}
}

func TestLogsThatCannotBeFitted(t *testing.T) {
	for want, log := range map[string]*power.Log{
		"record for longer": logOf(0, 0.25, 1, 1, 1, 1),
		"not above zero":    logOf(0, 0.001, make([]float64, 1000)...),
	} {
		r := newRig(t, 6, 0.25)
		r.work(1, 20, 20*ms, false)
		if _, err := r.attribute(log); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestOneLoopAsksForMoreRuns(t *testing.T) {
	r := newRig(t, 7, 0.001)
	r.kernels = r.kernels[8:]
	r.work(1, 50, 20*ms, false)
	mention(t, r.result(r.log()).Advice, "record more runs")
}

// Two processes run a minute apart, in mode calls, and each drops events while it works.
func TestMethodsOfTwoProcessesWithoutPaths(t *testing.T) {
	r := newRig(t, 8, 0.001)
	r.device.CPU.ProbeJoules = eventJoules
	for _, m := range r.kernels {
		m.Paths = nil
	}
	watts, planted := []float64{0.5, 1.5}, make([]float64, 2)
	for process, start := range []int64{0, 60_000 * ms} {
		now := start
		for i := range 60 {
			end := now + 2*ms + r.random.Int64N(20*ms)
			joules := watts[i%2] * seconds(end-now)
			r.draw(now, end, joules)
			r.emit(profile.Event{Kind: profile.Invocation, PID: 1 + process, TID: 1, Method: r.kernels[i%2], Start: now, End: end, Unfinished: i == 30})
			if planted[i%2] += joules; i == 30 {
				r.draw(end, end+200*ms, 0.2)
				end += 200 * ms
			}
			now = end + r.random.Int64N(10*ms)
		}
	}
	got := r.result(r.log())
	for i, want := range planted {
		near(t, "a method", got.Sum(whole(r.kernels[i])).Value, want, 0.01)
	}
	near(t, "what was dropped", got.Totals.Unexplained, 2*0.2, 0.03)
	if got.Fit.Seconds > 3 || got.Fit.Coverage < 0.999 {
		t.Errorf("the fit is %+v", got.Fit)
	}
}
