package attribute

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/dexwright/dexwright/internal/energy/regress"
)

// A problem is a regression: y is about x times the costs.
type problem struct {
	columns []column
	x       *mat.Dense
	y       []float64
	// sizes has each row's seconds, or runs. R² is that of y over size, so that it gains nothing from unequal rows.
	sizes []float64
	// weights has one over each row's variance, or zero to leave the row out.
	weights []float64
}

// robust reports whether there are rows enough to tell an outlier from so many free costs.
func (p *problem) robust(free int) bool {
	rows := floats.Count(func(w float64) bool { return w > 0 }, p.weights)
	return rows >= max(30, 3*free)
}

func (p *problem) solve(robust bool) (*regress.Fit, error) {
	return regress.Solve(p.x, p.y, regress.Options{Robust: robust, NonNegative: true, Weights: p.weights, SkipCovariance: true})
}

func (p *problem) predict(costs []float64) []float64 {
	predicted := make([]float64, len(p.y))
	for i := range predicted {
		predicted[i] = dot(costs, p.x.RawRowView(i))
	}
	return predicted
}

// faint is the share of the total under which what lies above idle is taken for noise.
const faint = 0.001

// quality says how well some costs fit the rows that have weight. The error is a share of the total less base.
func (p *problem) quality(costs []float64, basePerSize float64) (Fit, error) {
	predicted := p.predict(costs)
	fit := Fit{HeldOutR2: math.NaN(), AccumulatedError: math.NaN()}
	var missed, total, base float64
	for i, w := range p.weights {
		if w > 0 {
			fit.Rows, missed, total, base = fit.Rows+1, missed+predicted[i]-p.y[i], total+p.y[i], base+basePerSize*p.sizes[i]
		}
	}
	if total-base > faint*total {
		fit.AccumulatedError = math.Abs(missed) / (total - base)
	}
	fit.R2 = p.rSquared(predicted)
	if fit.Rows < folds {
		return fit, nil
	}
	heldOut, err := p.crossValidate(fit.Rows, costs)
	if err == nil {
		fit.HeldOutR2 = p.rSquared(heldOut)
	}
	return fit, err
}

func (p *problem) rSquared(predicted []float64) float64 {
	var sum, size, missed, spread float64
	for i, w := range p.weights {
		if w > 0 {
			sum, size = sum+p.y[i], size+p.sizes[i]
		}
	}
	for i, w := range p.weights {
		if w > 0 {
			missed += square(p.y[i]-predicted[i]) / p.sizes[i]
			spread += square(p.y[i]-sum/size*p.sizes[i]) / p.sizes[i]
		}
	}
	if spread == 0 {
		return 0
	}
	return 1 - missed/spread
}

// Rows are held out in blocks, because neighbours share their noise.
const (
	folds  = 4
	blocks = 16 * folds
)

// crossValidate predicts each row that has weight from the costs that the other folds make most likely. The
// search starts from the costs of all rows, and leaves out the columns that those do.
func (p *problem) crossValidate(rows int, costs []float64) ([]float64, error) {
	var parts [folds]evidence
	var weights [folds][]float64
	for fold := range folds {
		weights[fold] = make([]float64, len(p.y))
		seen := 0
		for i, w := range p.weights {
			if w > 0 {
				if seen*min(blocks, rows)/rows%folds == fold {
					weights[fold][i] = w
				}
				seen++
			}
		}
		parts[fold] = newEvidence(p.x, p.y, weights[fold])
	}
	kept := slices.DeleteFunc(upTo(len(costs)), func(j int) bool { return costs[j] == 0 })
	predicted := make([]float64, len(p.y))
	for fold := range folds {
		training := newEvidence(p.x, nil, nil)
		for other, part := range parts {
			if other != fold {
				training.add(part)
			}
		}
		c := newChain(training.of(kept), pick(p.columns, kept))
		c.startAt(pick(costs, kept))
		if err := c.climb(); err != nil {
			return nil, err
		}
		for i, w := range weights[fold] {
			if w > 0 {
				predicted[i] = dot(c.costs, pick(p.x.RawRowView(i), kept))
			}
		}
	}
	return predicted, nil
}

// A posterior is what is known of the costs once the rows have been seen.
type posterior struct {
	// costs has the means.
	costs []float64
	// deviations has, for each column, how far each draw lies from the mean. It is nil for a column that was left out.
	deviations [][]float64
}

// newPosterior fits some of the columns, with about so many operations. The others cost nothing.
func newPosterior(e evidence, columns []column, kept []int, effort int) (*posterior, error) {
	apart := min(max(effort/(drawCount*len(kept)*len(kept)), 1), 16)
	draws, err := newChain(e.of(kept), pick(columns, kept)).draw(apart)
	if err != nil {
		return nil, err
	}
	p := &posterior{make([]float64, len(columns)), make([][]float64, len(columns))}
	for i, j := range kept {
		p.costs[j], p.deviations[j] = stat.Mean(draws[i], nil), draws[i]
		floats.AddConst(-p.costs[j], draws[i])
	}
	return p, nil
}

// A form is a figure that is linear in the costs.
type form struct {
	fixed float64
	load  []float64 // by column
	// variance is that of what the costs leave out.
	variance float64
}

func (p *posterior) newForm() *form { return &form{load: make([]float64, len(p.costs))} }

func (f *form) add(weight float64, other *form) {
	f.fixed, f.variance = f.fixed+weight*other.fixed, f.variance+weight*weight*other.variance
	floats.AddScaled(f.load, weight, other.load)
}

func (p *posterior) value(f *form) float64 { return max(0, f.fixed+dot(f.load, p.costs)) }

// z95 is the reach of a 95% interval, in standard deviations.
const z95 = 1.96

// estimate takes the interval from the draws' variance and skew (Cornish and Fisher), which is steadier than their
// quantiles.
func (p *posterior) estimate(f *form) Estimate {
	var deviations [drawCount]float64
	for j, load := range f.load {
		if load != 0 && p.deviations[j] != nil {
			floats.AddScaled(deviations[:], load, p.deviations[j])
		}
	}
	variance, third := f.variance, 0.0
	for _, d := range deviations {
		variance, third = variance+d*d/drawCount, third+d*d*d/drawCount
	}
	value, sd := p.value(f), math.Sqrt(variance)
	if sd == 0 {
		return Estimate{value, value, value}
	}
	lean := min(max(third/variance/sd, -2), 2) * (z95*z95 - 1) / 6
	// A figure with a long upper tail may also be close to nothing, so only the side that leans out moves.
	return Estimate{value, max(0, value+sd*(min(lean, 0)-z95)), value + sd*(max(lean, 0)+z95)}
}

// of returns the estimate of some amount of one column.
func (p *posterior) of(column int, amount float64) Estimate {
	f := p.newForm()
	f.load[column] = amount
	return p.estimate(f)
}

func (e Estimate) times(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Low * factor, e.High * factor}
}

// within reports whether the interval's half width is at most a share of the value.
func (e Estimate) within(share float64) bool { return e.High-e.Low <= 2*share*e.Value }

func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, j := range indexes {
		picked[i] = all[j]
	}
	return picked
}

func upTo(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

func square(x float64) float64 { return x * x }
