package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	bisquareTuning = 4.685
	huberTuning    = 1.345
	normalQuartile = 0.6744897501960817 // the median size of a standard normal number

	leastSquaresSteps = 10
	huberSteps        = 40
	bisquareSteps     = 300

	// A fit has converged when a step moves no fitted value by more than this share of the scale.
	tolerance      = 1e-6
	roughTolerance = 0.02
	// roundoff is the share of a typical y below which a residual is an error of arithmetic.
	roundoff = 1e-10
)

func huber(z float64) float64 { return min(1, huberTuning/math.Abs(z)) }

func bisquare(u float64) float64 {
	if math.Abs(u) >= 1 {
		return 0
	}
	return (1 - u*u) * (1 - u*u)
}

// A solver does iteratively reweighted least squares.
//
// Forming X'WX anew in each step would take nearly all the time. So gram is formed with each row's robustness rounded
// up to a power of two, and a step corrects it for the few rows whose rounded value has changed. The gradient is
// exact, so the answer is the same, and rounding up means that no step overshoots.
type solver struct {
	Options
	x     *mat.Dense
	y     []float64
	roots []float64 // the square roots of the weights
	rows  int       // how many have a weight
	floor float64   // residuals below it are errors of arithmetic

	gram    *mat.SymDense
	rounded []float64 // each row's robustness in gram
	lengths []float64 // of the weighted columns; 1 for an empty one

	b, residuals, robustness []float64
	scale                    float64
	sizes                    []float64 // scratch for the median
}

func newSolver(x *mat.Dense, y []float64, o Options) *solver {
	rows, columns := x.Dims()
	ones := slices.Repeat([]float64{1}, rows)
	if o.Weights == nil {
		o.Weights = ones
	}
	s := &solver{
		Options: o, x: x, y: y, roots: make([]float64, rows),
		gram: gramOf(x, o.Weights), rounded: slices.Clone(ones),
		b: make([]float64, columns), residuals: slices.Clone(y), robustness: slices.Clone(ones),
	}
	for i, w := range o.Weights {
		if w > 0 {
			s.roots[i] = math.Sqrt(w)
			s.floor += s.roots[i] * math.Abs(y[i])
			s.rows++
		}
	}
	s.floor = max(roundoff*s.floor/float64(s.rows), math.SmallestNonzeroFloat64)
	s.lengths = lengthsOf(s.gram)
	return s
}

// iterate steps until the fit stands still, and says whether it did. A nil weight means least squares, for which
// the steps after the first only remove errors of arithmetic.
func (s *solver) iterate(weight func(z float64) float64, steps int, tolerance float64) bool {
	s.reweigh(weight)
	for range steps {
		moved := s.step()
		s.reweigh(weight)
		if moved <= max(tolerance*s.scale, s.floor/10) {
			return true
		}
	}
	return false
}

// reweigh brings the scale, the robustness and gram up to date with the residuals.
func (s *solver) reweigh(weight func(z float64) float64) {
	if weight == nil {
		return
	}
	s.sizes = s.sizes[:0]
	for i, root := range s.roots {
		if root > 0 {
			s.sizes = append(s.sizes, root*math.Abs(s.residuals[i]))
		}
	}
	s.scale = max(Median(s.sizes)/normalQuartile, s.floor)
	for i, root := range s.roots {
		w := weight(root * s.residuals[i] / s.scale)
		s.robustness[i] = w
		if rounded := roundUp(w); rounded != s.rounded[i] {
			addOuter(s.gram, s.Weights[i]*(rounded-s.rounded[i]), s.x.RawRowView(i))
			s.rounded[i] = rounded
		}
	}
}

// roundUp returns the least power of two that is at least w, or 0 for 0.
func roundUp(w float64) float64 {
	fraction, exponent := math.Frexp(w)
	if fraction <= 0.5 {
		return w
	}
	return math.Ldexp(1, exponent)
}

// step improves the coefficients for the present robustness. It returns how far a fitted value moved at most.
func (s *solver) step() (moved float64) {
	gradient := make([]float64, len(s.b))
	for i, r := range s.residuals {
		floats.AddScaled(gradient, s.Weights[i]*s.robustness[i]*r, s.x.RawRowView(i))
	}
	floats.Div(gradient, s.lengths)
	floats.Mul(s.b, s.lengths)
	descend(normalised(s.gram, s.lengths), gradient, s.b, s.NonNegative)
	floats.Div(s.b, s.lengths)
	for i, old := range s.residuals {
		s.residuals[i] = s.y[i] - floats.Dot(s.x.RawRowView(i), s.b)
		moved = max(moved, s.roots[i]*math.Abs(s.residuals[i]-old))
	}
	return moved
}

func (s *solver) rootMeanSquare() float64 {
	var sum float64
	for i, r := range s.residuals {
		sum += s.Weights[i] * r * r
	}
	return math.Sqrt(sum / float64(max(1, s.rows-len(s.b))))
}

// Median returns the median of values, which it reorders, in linear time. It is 0 for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	middle := len(values) / 2
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[middle], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < middle {
			low = i
		}
		if middle < i {
			high = j
		}
	}
	if len(values)%2 == 1 {
		return values[middle]
	}
	return (slices.Max(values[:middle]) + values[middle]) / 2
}
