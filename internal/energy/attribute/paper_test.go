package attribute

import (
	"cmp"
	"testing"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
)

// measure takes the steps of [Result.attributeEnergy], but for the fit. As in the paper, nothing is known of the costs
// but what the device file says of the tails.
func (s *script) measure(log *power.Log) map[string]Usage {
	s.readCode()
	device, table := cmp.Or(s.device, &phone.Model{}), newOpcodeTable(s.trace)
	times, err := s.fitTimes(table)
	if err != nil {
		s.t.Fatal(err)
	}
	l := newLayout(s.trace, table, times, device, log.MeanWatts())
	tails, wakes := findTails(s.calls, device.Components)
	windows := s.cutWindows(log, func(moment int64) float64 { return seconds(moment - epoch) }, s.spans(tails), 0)
	m := &metering{
		design: newDesign(s.trace, l, windows, tails, wakes), odd: make([]bool, len(windows)),
		variances: make([]float64, len(windows)), callVariances: make([]float64, len(windows)),
		posterior: &posterior{make([]float64, len(l.columns)), make([][]float64, len(l.columns))},
	}
	for i, c := range device.Components {
		m.costs[l.tails[i]] = c.TailWatts
	}
	usages := map[string]Usage{}
	for _, a := range m.measureCalls(s.trace) {
		usages[a.callee] = (&ledger{times: times, energy: m.posterior}).usage([]*account{a})
	}
	return usages
}

func TestFigure2CallShorterThanASample(t *testing.T) {
	s := newScript(t, nil)
	s.call(1, s.define("f", "invoke-static"), "LOs;->i()V", 12*ms, 15*ms)
	got := s.measure(logOf(0, 0.010, 5, 8, 3))
	near(t, "the call", got["LOs;->i()V"].Active.Value, (15.0-12)/(20-10)*8, 1e-6)
}

func TestFigure3Tails(t *testing.T) {
	const watts, tail = 0.5, 0.1
	s := newScript(t, &phone.Model{Components: []phone.Component{{Name: "radio", APIs: []string{"Net"}, TailWatts: watts, TailSeconds: tail}}})
	s.call(1, s.define("f", "invoke-static"), "LNet;->one()V", 0, 20*ms)
	s.call(1, s.define("g", "invoke-static"), "LNet;->two()V", 50*ms, 60*ms)
	samples := []float64{1, 2, 0.005, 0.005, 0.005, 4}
	for range 12 {
		samples = append(samples, 0.005)
	}
	got := s.measure(logOf(0, 0.010, samples...))
	near(t, "the tail that the next call cuts short", got["LNet;->one()V"].Tail.Value, (0.050-0.020)/tail*watts*tail, 1e-6)
	near(t, "the whole tail", got["LNet;->two()V"].Tail.Value, watts*tail, 1e-6)
	near(t, "the first call", got["LNet;->one()V"].Active.Value, 1+2, 1e-6)
	near(t, "the second call", got["LNet;->two()V"].Active.Value, 4, 1e-6)
}

func TestFigure4ConcurrentThreads(t *testing.T) {
	const e12, e23, e34 = 5.0, 8.0, 21.0
	s := newScript(t, nil)
	work := s.define("work", "add-int")
	s.call(1, s.define("f", "invoke-static"), "LOs;->i()V", 0, 30*ms)
	s.invoke(2, 0, work, 10*ms, 35*ms)
	s.invoke(3, 0, work, 20*ms, 40*ms)
	// A thread that waits takes no share.
	s.invoke(4, 0, s.define("nap", "Ljava/lang/Thread;->sleep(J)V"), 0, 40*ms)
	got := s.measure(logOf(0, 0.010, e12, e23, e34, 100))
	near(t, "the call", got["LOs;->i()V"].Active.Value, e12+e23/2+e34/3, 1e-6)
}

func TestTailsOfCallsThatOverlap(t *testing.T) {
	long, short, other := &owner{}, &owner{}, &owner{component: 1}
	tails, wakes := findTails(
		[]call{{short, 10 * ms, 20 * ms}, {other, 60 * ms, 70 * ms}, {long, 0, 50 * ms}, {short, 500 * ms, 510 * ms}},
		[]phone.Component{{TailSeconds: 0.1}, {}})
	if len(tails) != 2 || tails[0] != (call{long, 50 * ms, 150 * ms}) || tails[1] != (call{short, 510 * ms, 610 * ms}) {
		t.Errorf("the tails are %v", tails)
	}
	if len(wakes) != 3 || wakes[0].site != long || wakes[1].site != other || wakes[2].start != 500*ms {
		t.Errorf("the calls that wake a component are %v", wakes)
	}
}
