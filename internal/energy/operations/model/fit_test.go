package model

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/energy/operations"
)

var (
	add    = operations.Operation{Name: "Addition_int_int", Class: operations.Arithmetic}
	xor    = operations.Operation{Name: "Xor_int_int", Class: operations.Arithmetic}
	divide = operations.Operation{Name: "Division_int_int", Class: operations.Arithmetic}
	call   = operations.Operation{Name: "MethodInvocation_static", Class: operations.Control}
	back   = operations.Operation{Name: "Return_void", Class: operations.Function}
	sqrt   = operations.Operation{Name: "java.lang.Math.sqrt(double)", Class: operations.Library}
)

// simulate makes cases in which there is a return for each call.
func simulate(cases int, costs map[operations.Operation]float64, noise float64) (samples []Sample) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range cases {
		s := Sample{Case{Name: fmt.Sprint(i)}, map[operations.Operation]uint64{}}
		for _, o := range []operations.Operation{add, xor, divide, call, sqrt, operations.Nop} {
			s.Counts[o] = 1 + random.Uint64N(1e6)
		}
		s.Counts[back] = s.Counts[call]
		for o, n := range s.Counts {
			s.Instructions, s.Measured = s.Instructions+n, s.Measured+float64(n)*costs[o]
		}
		s.Measured *= math.Exp(noise * random.NormFloat64())
		samples = append(samples, s)
	}
	return samples
}

var planted = map[operations.Operation]float64{add: 2e-9, xor: 2e-9, divide: 20e-9, call: 70e-9, back: 10e-9, sqrt: 90e-9}

func mustFit(t *testing.T, samples []Sample) *Model {
	t.Helper()
	m, err := Fit("app", Time, samples, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestPlantedCostsAreFound(t *testing.T) {
	m := mustFit(t, simulate(60, planted, 0.005))
	got := m.Costs()
	// No case tells a call from its return, so they share their sum.
	for o, want := range map[operations.Operation]float64{add: 2e-9, xor: 2e-9, divide: 20e-9, call: 40e-9, back: 40e-9, sqrt: 90e-9, operations.Nop: 0} {
		if math.Abs(got[o.Name]-want) > 0.02*want+0.3e-9 {
			t.Errorf("%s costs %g, want %g", o.Name, got[o.Name], want)
		}
	}
	if len(m.Groups) != 5 || got[call.Name] != got[back.Name] || got[add.Name] != got[xor.Name] {
		t.Errorf("the groups are %v", m.Groups)
	}
	if v := m.Validation; len(v.Rounds) != 4 || v.HeldOut.NMAE > 0.01 || v.HeldOut.R < 0.999 || v.Instructions.NMAE < 0.15 || v.Mean.NMAE < v.Instructions.NMAE {
		t.Errorf("the validation is %+v", v)
	}
	var text bytes.Buffer
	if m.WriteText(&text); m.Warnings() != nil || strings.Contains(text.String(), "energy") || !strings.Contains(text.String(), "CPU time") {
		t.Errorf("got %v and\n%s", m.Warnings(), &text)
	}
}

func TestNoCostIsNegative(t *testing.T) {
	m := mustFit(t, simulate(40, map[operations.Operation]float64{add: 1, xor: 1, divide: 1, call: 1, back: 1, sqrt: -0.3}, 0))
	if slices.ContainsFunc(m.Groups, func(g Group) bool { return g.Cost < 0 }) || m.Costs()[sqrt.Name] != 0 {
		t.Errorf("the groups are %v", m.Groups)
	}
}

func TestACaseHasNoSayInItsOwnPrediction(t *testing.T) {
	samples := simulate(24, planted, 0.05)
	before := mustFit(t, samples)
	samples[5].Measured *= 3
	after := mustFit(t, samples)
	unchanged := 0
	for i := range samples {
		if before.Cases[i].Predicted == after.Cases[i].Predicted {
			unchanged++
		}
	}
	if before.Cases[5].Predicted != after.Cases[5].Predicted || unchanged != len(samples)/4 {
		t.Errorf("%d predictions are unchanged, and the case's went from %g to %g", unchanged, before.Cases[5].Predicted, after.Cases[5].Predicted)
	}
}

func TestScore(t *testing.T) {
	c := comparison{predicted: []float64{1, 2, 3}, measured: []float64{2, 1, 6}}
	// The errors are 1/2, 1/1 and 3/6. The covariance is 2, and the variances 1 and 7.
	if got := c.score(); math.Abs(got.NMAE-2.0/3) > 1e-12 || math.Abs(got.R-2/math.Sqrt(7)) > 1e-12 {
		t.Errorf("got %+v", got)
	}
}

func TestPoorCasesAreCalledSo(t *testing.T) {
	same := slices.Repeat(simulate(1, planted, 0), 12)
	noisy := slices.Clone(same)
	for i := range noisy {
		noisy[i].Measured *= 1 + 0.2*float64(i%2)
	}
	for want, samples := range map[string][]Sample{"hardly differ": same, "beyond their noise": noisy, "misses held-out": simulate(24, planted, 0.6)} {
		m := mustFit(t, samples)
		if got := strings.Join(m.Warnings(), "\n"); !strings.Contains(got, want) || m.Write(new(bytes.Buffer)) != nil {
			t.Errorf("got %q, want %q and a model that can be written", got, want)
		}
	}
	if groups := mustFit(t, same).Groups; len(groups) != 1 {
		t.Errorf("cases that are all the same gave the groups %v", groups)
	}
}

func TestAStoredModelIsRead(t *testing.T) {
	m, err := Read("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]float64{"BlockGoto_if": 0.001, "Less_int_int": 0.001, "MethodInvocation_static": 0.02}
	if diff := cmp.Diff(want, m.Costs()); diff != "" || m.Measure != Energy || m.Validation.HeldOut.NMAE != 0.05 {
		t.Errorf("got %+v\n%s", m, diff)
	}
}

func TestFormat(t *testing.T) {
	for figure, want := range map[float64]string{0: "0 s", 1234.5: "1234 s", 0.99996: "1 s", 0.0123456: "12.3 ms", -2.5e-9: "-2.5 ns", 0.09996: "100 ms"} {
		if got := Time.Format(figure); got != want {
			t.Errorf("%g is %q, want %q", figure, got, want)
		}
	}
}

func TestARareNopDoesNotStandInForOtherCosts(t *testing.T) {
	samples := simulate(12, nil, 0)
	for i, s := range samples {
		nops := s.Counts[operations.Nop] / 1e4
		samples[i].Counts = map[operations.Operation]uint64{add: 1e6 + s.Counts[add], operations.Nop: 1 + nops}
		samples[i].Measured = float64(1e6 + s.Counts[add] + 1e3*nops)
	}
	if costs := mustFit(t, samples).Costs(); costs[operations.Nop.Name] != costs[add.Name] {
		t.Errorf("the costs are %v", costs)
	}
}
