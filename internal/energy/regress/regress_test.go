package regress

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func matrix(rows ...[]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func solve(t testing.TB, x *mat.Dense, y []float64, o Options) *Fit {
	t.Helper()
	fit, err := Solve(x, y, o)
	if err != nil {
		t.Fatal(err)
	}
	if !fit.Converged {
		t.Error("the fit did not converge")
	}
	return fit
}

// outliers returns the rows to which a robust fit gave no weight.
func outliers(fit *Fit) (rows []int) {
	for i, w := range fit.Robustness {
		if w == 0 {
			rows = append(rows, i)
		}
	}
	return rows
}

// The answers are those of statsmodels and SciPy: see testdata/reference.py.
func TestAgreesWithStatsmodelsAndSciPy(t *testing.T) {
	var reference struct {
		Cases []struct {
			Options
			Name                        string
			X                           [][]float64
			Y, Coefficients, Robustness []float64
			Scale                       float64
		}
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &reference); err != nil || len(reference.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	fiveDigits := cmpopts.EquateApprox(1e-5, 0)
	for _, c := range reference.Cases {
		t.Run(c.Name, func(t *testing.T) {
			fit := solve(t, matrix(c.X...), c.Y, c.Options)
			if diff := cmp.Diff(c.Coefficients, fit.Coefficients, fiveDigits); diff != "" {
				t.Errorf("coefficients (-theirs +ours):\n%s", diff)
			}
			if c.Scale != 0 && !cmp.Equal(c.Scale, fit.Scale, fiveDigits) {
				t.Errorf("the scale is %v, want %v", fit.Scale, c.Scale)
			}
			if c.Robust && !floats.EqualApprox(c.Robustness, fit.Robustness, 1e-5) {
				t.Errorf("the weights are %v, want %v", fit.Robustness, c.Robustness)
			}
		})
	}
}

// counts returns a problem whose costs are 1, 2, 3 and so on, without noise.
func counts(random *rand.Rand, rows, columns int) (*mat.Dense, []float64) {
	x, y := mat.NewDense(rows, columns, nil), make([]float64, rows)
	for i := range rows {
		for j := range columns {
			x.Set(i, j, float64(random.IntN(10)))
			y[i] += x.At(i, j) * float64(j+1)
		}
	}
	return x, y
}

func TestOutliersDoNotMoveARareColumn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	x, y := counts(random, 500, 4)
	var planted []int
	for i := range y {
		if i >= 8 {
			y[i] -= 4 * x.At(i, 3)
			x.Set(i, 3, 0)
		}
		y[i] += random.Float64() - 0.5
		if i%25 == 0 {
			y[i] += 5000
			planted = append(planted, i)
		}
	}
	fit := solve(t, x, y, Options{Robust: true, NonNegative: true})
	if !floats.EqualApprox(fit.Coefficients, []float64{1, 2, 3, 4}, 0.03) || !slices.Equal(outliers(fit), planted) {
		t.Errorf("the costs are %v, and the outliers %v", fit.Coefficients, outliers(fit))
	}
}

func TestExactDataInAnyUnitHaveNoOutliers(t *testing.T) {
	for _, unit := range []float64{0, 1e-12, 1, 1e9} {
		x, y := counts(rand.New(rand.NewPCG(2, 2)), 50, 3)
		floats.Scale(unit, y)
		fit := solve(t, x, y, Options{Robust: true, NonNegative: true})
		if !cmp.Equal(fit.Coefficients, []float64{unit, 2 * unit, 3 * unit}, cmpopts.EquateApprox(1e-9, 0)) || outliers(fit) != nil {
			t.Errorf("in units of %v the costs are %v, and the outliers %v", unit, fit.Coefficients, outliers(fit))
		}
	}
}

// The noise grows with the first column, and both are correlated over time. The textbook interval would be far too narrow.
func TestIntervalsHoldTheTruth(t *testing.T) {
	const trials, rows = 200, 400
	random := rand.New(rand.NewPCG(3, 3))
	for _, robust := range []bool{false, true} {
		held := 0
		for range trials {
			x, y := mat.NewDense(rows, 2, nil), make([]float64, rows)
			var level, noise float64
			for i := range y {
				level, noise = 0.8*level+random.NormFloat64(), 0.6*noise+random.NormFloat64()
				x.SetRow(i, []float64{level, 1})
				y[i] = 2*level + 5 + noise*(1+math.Abs(level))
			}
			fit := solve(t, x, y, Options{Robust: robust, Lags: 12})
			if math.Abs(fit.Coefficients[0]-2) <= fit.Margin([]float64{1, 0}) {
				held++
			}
		}
		if held < trials*88/100 || held > trials*99/100 {
			t.Errorf("robust %v: %d of %d intervals hold the truth", robust, held, trials)
		}
	}
}

func TestColumnsThatCannotBeSeparated(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	x, y := counts(random, 100, 6)
	for i := range y {
		row := x.RawRowView(i)
		row[2], row[3], row[5] = row[0]+3*row[1], 0, 0
		if i == 0 {
			row[5] = 1
		}
		y[i] = floats.Sum(row) + random.NormFloat64()
	}
	want := []Dependency{{2, []int{1, 0}}, {3, nil}}
	if diff := cmp.Diff(want, Dependencies(x, nil, 1e-5), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	for _, o := range []Options{{}, {Robust: true, NonNegative: true}} {
		fit := solve(t, x, y, o)
		together := []float64{1, 0, 1, 0, 0, 0}
		if sum, margin := floats.Dot(together, fit.Coefficients), fit.Margin(together); math.Abs(sum-2) > margin || margin > 0.2 {
			t.Errorf("two columns together cost %v ± %v, want 2", sum, margin)
		}
		for _, alone := range [][]float64{{1, 0, 0, 0, 0, 0}, {0, 0, 0, 1, 0, 0}} {
			if margin := fit.Margin(alone); !math.IsInf(margin, 1) {
				t.Errorf("%v has the margin %v, though the data leave it open", alone, margin)
			}
		}
		if margin := fit.Margin([]float64{0, 0, 0, 0, 0, 1}); margin < 1.5 || margin > 3 {
			t.Errorf("a column with one row has the margin %v, want about twice the noise", margin)
		}
	}
}

func TestBadInput(t *testing.T) {
	x := matrix([]float64{1}, []float64{2})
	for name, c := range map[string]struct {
		x          *mat.Dense
		y, weights []float64
	}{
		"empty":           {},
		"short":           {x, []float64{1}, nil},
		"NaN":             {x, []float64{1, math.NaN()}, nil},
		"negative weight": {x, []float64{1, 2}, []float64{1, -1}},
		"no weight":       {x, []float64{1, 2}, []float64{0, 0}},
	} {
		if _, err := Solve(c.x, c.y, Options{Weights: c.weights}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 5))
	x, y := counts(random, 100_000, 100)
	for i := range y {
		y[i] += random.NormFloat64() / random.Float64()
	}
	for b.Loop() {
		solve(b, x, y, Options{Robust: true, NonNegative: true, Lags: 20})
	}
}
