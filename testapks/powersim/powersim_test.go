package powersim

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestSharesNoCodeWithTheEstimator(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "-test", ".").Output()
	if err != nil || !strings.Contains(string(output), "dexwright/profile\n") {
		t.Fatalf("go list gave %q, %v", output, err)
	}
	for path := range strings.Lines(string(output)) {
		if strings.Contains(path, "/internal/energy") || strings.Contains(path, "gonum") {
			t.Errorf("the simulator depends on %s", path)
		}
	}
}

func TestEnergyIsSpreadByTime(t *testing.T) {
	s := make(series, 4)
	s.add(0.5, 2.5, 8)
	s.add(3.25, 3.25, 1)
	if diff := cmp.Diff(series{2, 4, 2, 1}, s); diff != "" {
		t.Error(diff)
	}
}

func TestTheNextCallCutsATailShort(t *testing.T) {
	const ms = 1e6
	s := Simulation{clock: clock{rate: 1}, rest: make(series, 5000)}
	s.addTails([]span{{50 * ms, 60 * ms}, {0, 20 * ms}})
	want := []float64{tailWatts * (0.03 + tailSeconds), tailWatts * 0.03, 0}
	if diff := cmp.Diff(want, []float64{s.tails, sum(s.rest[:250]), sum(s.rest[250:300])}, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestTheMeterIsNoisyButUnbiased(t *testing.T) {
	const samples, watts = 500000, 1.5
	steady := make(series, samples)
	steady.add(0, samples, watts*samples*sampleSeconds)
	read := measure(rand.New(rand.NewPCG(1, 1)), steady)
	mean, variance := sum(read)/samples/sampleSeconds, 0.0
	for _, joules := range read {
		off := joules/sampleSeconds - mean
		variance += off * off / samples
	}
	want := math.Hypot(math.Hypot(noiseWatts, noiseShare*(watts+idleWatts)), wanderShare*watts)
	if math.Abs(mean/(watts+idleWatts)-1) > 0.005 || math.Abs(math.Sqrt(variance)/want-1) > 0.1 {
		t.Errorf("the meter read %.4f W with a deviation of %.4f, not %.4f and %.4f", mean, math.Sqrt(variance), watts+idleWatts, want)
	}
}

func TestMarksFindEachKindOfMiss(t *testing.T) {
	// Line n costs n joules. The report has the last two at 0, with no interval, and the others within a tenth.
	s := Simulation{clock: clock{offset: 1}, lines: map[line]float64{}, calls: map[string]float64{"a": 6, "b": 3, "c": 1}, tails: 4}
	var lines []string
	for n := 1.0; n <= 20; n++ {
		s.lines[line{"A.java", int(n)}] = n
		if n <= 18 {
			lines = append(lines, fmt.Sprintf(`{"file": "A.java", "line": %g, "instructions": {"joules": %g, "low": %g, "high": %g}}`, n, 1.05*n, 0.95*n, 1.15*n))
		}
	}
	var r Report
	err := json.Unmarshal([]byte(`{"alignment": {"offset_seconds": 1.5}, "lines": [`+strings.Join(lines, ",")+`], "apis": [
		{"callee": "a", "active": {"joules": 7}, "tail": {"joules": 3}}, {"callee": "b", "active": {"joules": 2}}]}`), &r)
	if err != nil {
		t.Fatal(err)
	}
	want := Marks{CallError: 0.3, TailError: 0.25, TopTen: 8, Held: 0.9, HalfWidth: 0.1, LineError: 0.05, OffsetError: 0.5}
	if diff := cmp.Diff(want, s.Mark(&r), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}
