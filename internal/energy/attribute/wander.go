package attribute

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A wander is the slow part of the noise: the power of the rest of the phone, which strays from its mean and returns.
// Left in, it would pass for the cost of whatever ran at the time.
type wander struct {
	// variance is in watts squared, and memory is the seconds in which its correlation falls to 1/e.
	variance, memory float64
	// white is the factor by which the rest of a row's variance differs from one over its weight.
	white float64
}

// filter is Kalman's. For each row with weight it yields how much of the last guess at the wander remains, the variance of
// the row's surprise, and how much of that surprise to add to the guess.
func (d wander) filter(p *problem, times []float64, step func(row int, remains, variance, gain float64)) {
	doubt, last := d.variance, times[0]
	var gap, remains float64
	for i, w := range p.weights {
		if w == 0 {
			continue
		}
		// Most windows are of one length.
		if next := times[i] - last; math.Abs(next-gap) >= 1e-3*gap {
			gap, remains = next, math.Exp(-next/d.memory)
		}
		doubt, last = d.variance+square(remains)*(doubt-d.variance), times[i]
		variance := square(p.sizes[i])*doubt + d.white/w
		gain := doubt * p.sizes[i] / variance
		doubt *= 1 - gain*p.sizes[i]
		step(i, remains, variance, gain)
	}
}

// findWander returns the most likely wander of a grid. The times are the rows' own, in seconds.
func findWander(p *problem, times, residuals []float64) wander {
	var rows, precision float64
	for i, w := range p.weights {
		if w > 0 {
			rows, precision = rows+1, precision+w*square(p.sizes[i])
		}
	}
	// judge returns minus twice the log likelihood, when the scale of all the noise is the best for it.
	judge := func(d wander) (wander, float64) {
		var guess, squares, logs float64
		product := 1.0
		d.filter(p, times, func(i int, remains, variance, gain float64) {
			surprise := residuals[i] - p.sizes[i]*remains*guess
			guess, squares = remains*guess+gain*surprise, squares+square(surprise)/variance
			if product *= variance * p.weights[i]; product > 1e100 {
				product, logs = 1, logs+math.Log(product)
			}
		})
		// The weights are never taken for far too cautious: with few rows, the residuals are smaller than the noise.
		scale := max(squares/rows, 1e-9)
		return wander{d.variance * max(scale, 0.1), d.memory, max(scale, 0.1)}, rows*math.Log(scale) + logs + math.Log(product)
	}
	length := times[len(times)-1] - times[0]
	best, least := judge(wander{0, length, 1})
	for memory := length / 2; memory > length/rows/2; memory /= 3 {
		for ratio := 0.01; ratio < 100; ratio *= 3 {
			if d, badness := judge(wander{ratio * rows / precision, memory, 1}); badness < least {
				best, least = d, badness
			}
		}
	}
	return best
}

// whiten returns a problem with the same answer and independent rows: each is what the earlier ones did not foretell.
func (d wander) whiten(p *problem, times []float64) *problem {
	rows, columns := p.x.Dims()
	white := &problem{columns: p.columns, x: mat.NewDense(rows, columns, nil), y: make([]float64, rows), sizes: p.sizes, weights: make([]float64, rows)}
	guesses, guess := make([]float64, columns), 0.0
	d.filter(p, times, func(i int, remains, variance, gain float64) {
		floats.Scale(remains, guesses)
		row := floats.AddScaledTo(white.x.RawRowView(i), p.x.RawRowView(i), -p.sizes[i], guesses)
		floats.AddScaled(guesses, gain, row)
		// A guess that has all but faded would slow the arithmetic down.
		for j, g := range guesses {
			if math.Abs(g) < 1e-30 {
				guesses[j] = 0
			}
		}
		white.y[i], white.weights[i] = p.y[i]-p.sizes[i]*remains*guess, 1/variance
		guess = remains*guess + gain*white.y[i]
	})
	return white
}
