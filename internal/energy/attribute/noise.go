package attribute

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dexwright/dexwright/internal/energy/regress"
)

const (
	// finest is the least noise that a window is taken to have, as a share of its energy.
	finest = 0.001
	// clip keeps outliers out of a variance: a squared residual counts as at most so many times what is expected.
	clip = 9
)

// noise sets the variance of each window's noise. It grows with the window's length and its power, with the time in
// timed calls, whose power varies, and where the power steps, since the clocks are never quite in line. Only the
// windows that have weight are judged by.
func (m *metering) noise(p *problem, residuals []float64) error {
	n := len(m.windows)
	watts := make([]float64, n)
	var ratios []float64
	for w := range watts {
		if watts[w] = (p.y[w] - residuals[w]) / p.sizes[w]; p.weights[w] > 0 {
			ratios = append(ratios, square(residuals[w])/p.sizes[w])
		}
	}
	const medianOfChiSquared = 0.455
	usual, meanWatts, lowest := regress.Median(ratios)/medianOfChiSquared, floats.Sum(p.y)/floats.Sum(p.sizes), floats.Min(watts)
	// Few windows cannot show how the noise varies.
	even := usual * min(1, 20/float64(len(ratios)))

	causes := mat.NewDense(n, 5, nil)
	floor, variances := make([]float64, n), make([]float64, n)
	for w, length := range p.sizes {
		step := math.Abs(watts[min(w+1, n-1)]-watts[w]) + math.Abs(watts[w]-watts[max(w-1, 0)])
		active := watts[w] - lowest
		causes.SetRow(w, []float64{length, square(active) * length, active * length, square(m.calling[w]), square(step)})
		floor[w] = square(finest*length*max(watts[w], meanWatts/10)) + even*length
		variances[w] = usual*length + floor[w]
	}
	squares, weights := make([]float64, n), make([]float64, n)
	var ofCalls float64
	for range 6 {
		for w, v := range variances {
			if p.weights[w] > 0 {
				squares[w], weights[w] = min(square(residuals[w]), clip*v), 1/square(v)
			}
		}
		fit, err := regress.Solve(causes, squares, regress.Options{NonNegative: true, Weights: weights, SkipCovariance: true})
		if err != nil {
			return err
		}
		ofCalls = fit.Coefficients[3]
		for w := range variances {
			variances[w] = max(squares[w]-fit.Residuals[w], floor[w])
		}
	}
	m.variances, m.callVariances = variances, make([]float64, n)
	for w := range variances {
		m.callVariances[w] = ofCalls * square(m.calling[w])
		variances[w] = max(variances[w]-m.callVariances[w], floor[w])
	}
	return nil
}

// persistence returns how many rows are worth one independent row: one more than twice the sum of the residuals'
// autocorrelations, up to where they are lost in noise (Geyer's rule).
func persistence(residuals, weights []float64) float64 {
	var scores []float64
	for i, w := range weights {
		if w > 0 {
			scores = append(scores, residuals[i]*math.Sqrt(w))
		}
	}
	whole := floats.Dot(scores, scores)
	if whole == 0 {
		return 1
	}
	correlation := func(lag int) float64 { return floats.Dot(scores[lag:], scores[:len(scores)-lag]) / whole }
	sum := -1.0
	for lag := 0; lag+1 < len(scores)/4; lag += 2 {
		pair := correlation(lag) + correlation(lag+1)
		if pair <= 0 {
			break
		}
		sum += 2 * pair
	}
	return max(sum, 1)
}
