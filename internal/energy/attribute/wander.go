package attribute

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A wander is the slow part of the noise, which strays from nothing and returns. Left in, it would pass for the cost of
// whatever ran at the time.
type wander struct {
	// variance is in watts squared, and memory is the seconds in which its correlation falls to 1/e.
	variance, memory float64
	// white is the factor by which the rest of a row's variance differs from one over its weight.
	white float64
	// exposure has the seconds for which it counts in each row.
	exposure []float64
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
		variance := square(d.exposure[i])*doubt + d.white/w
		gain := doubt * d.exposure[i] / variance
		doubt *= 1 - gain*d.exposure[i]
		step(i, remains, variance, gain)
	}
}

// findWander returns the likelier of two kinds. The power of the rest of the phone wanders whatever the app does. What work
// costs wanders too, with temperature and voltage, and that shows only as far as there is work. The times are the rows'
// own, in seconds.
func findWander(p *problem, times, residuals []float64) wander {
	best, least := fitWander(p, times, residuals, p.sizes)
	if work := workSeconds(p, residuals); work != nil {
		if d, badness := fitWander(p, times, residuals, work); badness < least {
			return d
		}
	}
	return best
}

// workSeconds returns how long each row's fitted energy above the lowest power would last at the usual power of work.
// It returns nil if there is no work.
func workSeconds(p *problem, residuals []float64) []float64 {
	work, lowest := floats.SubTo(make([]float64, len(p.y)), p.y, residuals), math.Inf(1)
	for i, w := range p.weights {
		if w > 0 {
			lowest = min(lowest, work[i]/p.sizes[i])
		}
	}
	var joules, weighted float64
	for i, w := range p.weights {
		if work[i] = max(0, work[i]-lowest*p.sizes[i]); w > 0 {
			joules, weighted = joules+work[i], weighted+square(work[i])/p.sizes[i]
		}
	}
	if weighted == 0 {
		return nil
	}
	floats.Scale(joules/weighted, work)
	return work
}

// fitWander returns the most likely wander with some exposure, and minus twice its log likelihood.
func fitWander(p *problem, times, residuals, exposure []float64) (wander, float64) {
	var rows, precision float64
	for i, w := range p.weights {
		if w > 0 {
			rows, precision = rows+1, precision+w*square(exposure[i])
		}
	}
	// judge returns minus twice the log likelihood, when the scale of all the noise is the best for it.
	judge := func(d wander) (wander, float64) {
		var guess, squares, logs float64
		product := 1.0
		d.filter(p, times, func(i int, remains, variance, gain float64) {
			surprise := residuals[i] - d.exposure[i]*remains*guess
			guess, squares = remains*guess+gain*surprise, squares+square(surprise)/variance
			if product *= variance * p.weights[i]; product > 1e100 {
				product, logs = 1, logs+math.Log(product)
			}
		})
		// The weights are never taken for far too cautious: with few rows, the residuals are smaller than the noise.
		scale := max(squares/rows, 1e-9)
		return wander{d.variance * max(scale, 0.1), d.memory, max(scale, 0.1), exposure}, rows*math.Log(scale) + logs + math.Log(product)
	}
	// The search walks downhill on a grid, whose points are a factor of 3 apart in memory and in variance.
	type point struct{ memory, variance int }
	const weakest, strongest = -4, 4
	length := times[len(times)-1] - times[0]
	shortest := int(math.Log(rows) / math.Log(3))
	var best wander
	least, seen := math.Inf(1), map[point]bool{}
	for at, next := (point{-1, 0}), (point{shortest / 2, 0}); at != next; {
		at = next
		for memory := max(at.memory-1, 0); memory <= min(at.memory+1, shortest); memory++ {
			for variance := max(at.variance-1, weakest); variance <= min(at.variance+1, strongest); variance++ {
				here := point{memory, variance}
				if seen[here] {
					continue
				}
				seen[here] = true
				d, badness := judge(wander{math.Pow(3, float64(variance)) * rows / precision, length / 2 / math.Pow(3, float64(memory)), 1, exposure})
				if badness < least {
					best, least, next = d, badness, here
				}
			}
		}
	}
	if none, badness := judge(wander{0, length, 1, exposure}); !(least < badness) {
		return none, badness
	}
	return best, least
}

// whiten returns a problem with the same answer and independent rows: each is what the earlier ones did not foretell.
func (d wander) whiten(p *problem, times []float64) *problem {
	rows, columns := p.x.Dims()
	white := &problem{columns: p.columns, x: mat.NewDense(rows, columns, nil), y: make([]float64, rows), sizes: p.sizes, weights: make([]float64, rows)}
	guesses, guess := make([]float64, columns), 0.0
	d.filter(p, times, func(i int, remains, variance, gain float64) {
		floats.Scale(remains, guesses)
		row := floats.AddScaledTo(white.x.RawRowView(i), p.x.RawRowView(i), -d.exposure[i], guesses)
		floats.AddScaled(guesses, gain, row)
		// A guess that has all but faded would slow the arithmetic down.
		for j, g := range guesses {
			if math.Abs(g) < 1e-30 {
				guesses[j] = 0
			}
		}
		white.y[i], white.weights[i] = p.y[i]-d.exposure[i]*remains*guess, 1/variance
		guess = remains*guess + gain*white.y[i]
	})
	return white
}
