// Package regress fits y ≈ Xb, by least squares or by M-estimation with Tukey's bisquare, with or without the
// constraint b ≥ 0.
//
// There is no intercept unless X has a column of ones. Rows are taken to be in order of time, which matters only to
// the covariance. Zeros in X cost next to nothing, and 100,000 full rows of 100 columns take a second or two.
//
// Columns that depend on each other do not stop a fit: it gives one of the equally good answers, and an infinite
// variance to whatever differs between them. Dependencies names such columns beforehand.
package regress

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Options choose the kind of fit. The zero value is ordinary least squares.
type Options struct {
	// Robust gives a row less weight the further it lies from the fit, and none beyond Tuning times the scale.
	Robust bool
	// Tuning is the bisquare's constant. Zero means 4.685, which is 95% efficient for normal noise.
	Tuning float64
	// NonNegative keeps every coefficient at or above zero.
	NonNegative bool
	// Weights has one over each row's variance, up to a common factor. Zero leaves a row out, and nil means ones.
	Weights []float64
	// Tolerance ends a robust fit once a step moves no fitted value by more than this share of the scale. Zero means
	// a millionth.
	Tolerance float64
	// Lags is over how many following rows a row's noise may be correlated. Zero means independent rows.
	Lags int
	// SkipCovariance saves over half the time when only the coefficients are wanted, as in cross-validation.
	SkipCovariance bool
}

// Fit is the result of Solve.
type Fit struct {
	Coefficients []float64
	// Residuals has y − Xb for each row, those of weight zero included.
	Residuals []float64
	// Robustness has the bisquare's weight of each row, from 1 down to 0 for an outlier. It is 1 throughout for
	// least squares, and for rows that were left out.
	Robustness []float64
	// Scale is the standard deviation of the noise in a row of weight 1. A robust fit takes it from the median residual.
	Scale float64
	// Converged is false if the coefficients were still moving when the iterations ran out.
	Converged bool
	// Covariance is that of the coefficients. It allows for unequal variance, and for correlation within
	// Options.Lags. It takes no credit for NonNegative, and omits what the data leave open: prefer Variance.
	Covariance *mat.SymDense
	// Freedom is the number of rows that count, less the number of independent columns.
	Freedom int

	student float64     // how many standard errors make a margin
	lengths []float64   // of the weighted columns
	open    [][]float64 // unit vectors along which the coefficients, times lengths, can move without changing the fit
}

// Solve fits y, which has a value for each row of x.
func Solve(x *mat.Dense, y []float64, o Options) (*Fit, error) {
	if err := check(x, y, o.Weights); err != nil {
		return nil, err
	}
	if o.Tuning == 0 {
		o.Tuning = bisquareTuning
	}
	s := newSolver(x, y, o)
	fit := &Fit{Converged: s.iterate(nil, leastSquaresSteps, tolerance)}
	if o.Robust {
		// The bisquare has local minima. From least squares it would reject every row of a rare column that one
		// outlier has pulled away. Huber's loss has one minimum, which is near the right one.
		s.iterate(huber, huberSteps, max(roughTolerance, o.Tolerance))
		fit.Converged = s.iterate(func(z float64) float64 { return bisquare(z / o.Tuning) }, bisquareSteps, cmp.Or(o.Tolerance, tolerance))
	}
	fit.Coefficients, fit.Residuals, fit.Robustness, fit.Scale = s.b, s.residuals, s.robustness, s.scale
	if !o.Robust {
		fit.Scale = s.rootMeanSquare()
	}
	if !o.SkipCovariance {
		if err := s.covariance(fit); err != nil {
			return nil, err
		}
	}
	return fit, nil
}

func check(x *mat.Dense, y, weights []float64) error {
	if x == nil || x.IsEmpty() {
		return errors.New("there is nothing to fit")
	}
	rows, _ := x.Dims()
	if len(y) != rows || weights != nil && len(weights) != rows {
		return fmt.Errorf("%d rows have %d values and %d weights", rows, len(y), len(weights))
	}
	for i := range rows {
		if sum := y[i] + floats.Sum(x.RawRowView(i)); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("row %d of the fit has a number that is not finite", i)
		}
		if weights != nil && (weights[i] < 0 || math.IsNaN(weights[i]) || math.IsInf(weights[i], 0)) {
			return fmt.Errorf("row %d of the fit has the weight %v", i, weights[i])
		}
	}
	if weights != nil && floats.Max(weights) == 0 {
		return errors.New("every row of the fit has the weight 0")
	}
	return nil
}
