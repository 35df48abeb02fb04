package regress

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// singular is the eigenvalue of a normalised X'WX below which the data say nothing about a direction.
const singular = 1e-11

// Variance returns the variance of the sum of the coefficients times c. It is infinite if the data leave that sum
// open, as when c tells apart two columns that always occur together.
func (f *Fit) Variance(c []float64) float64 {
	if len(f.open) > 0 {
		scaled := floats.DivTo(make([]float64, len(c)), c, f.lengths)
		for _, direction := range f.open {
			if math.Abs(floats.Dot(direction, scaled)) > 1e-4*floats.Norm(scaled, 2) {
				return math.Inf(1)
			}
		}
	}
	return max(0, quadratic(f.Covariance, c))
}

// Margin returns half the width of the 95% interval of the sum of the coefficients times c.
func (f *Fit) Margin(c []float64) float64 {
	if f.Freedom < 1 {
		return math.Inf(1)
	}
	return f.student * math.Sqrt(f.Variance(c))
}

// covariance fills in the sandwich estimate: the inverse of the loss's curvature on both sides of the scores' covariance.
func (s *solver) covariance(fit *Fit) error {
	gram, weights := s.gram, s.Weights
	if s.Robust {
		weights = floats.MulTo(make([]float64, len(s.y)), s.Weights, s.robustness)
		gram = gramOf(s.x, weights)
	}
	root, err := fit.inverseRoot(gram)
	if err != nil {
		return err
	}
	var inverse mat.SymDense
	inverse.SymOuterK(1, root)
	fit.Freedom = len(fit.open) - len(s.b)
	for _, w := range weights {
		if w > 0 {
			fit.Freedom++
		}
	}
	fit.student = distuv.StudentsT{Sigma: 1, Nu: float64(max(1, fit.Freedom))}.Quantile(0.975)

	scores := s.scoreCovariance(weights)
	// A row draws the fit towards itself, which hides the share of its noise that is its leverage. That share is put
	// back at the common scale, or a column with one row would seem to be known exactly.
	for i, w := range weights {
		row := s.x.RawRowView(i)
		if leverage := w * quadratic(&inverse, row); leverage > 0.005 {
			addOuter(scores, w*leverage*fit.Scale*fit.Scale, row)
		}
	}
	if s.Robust {
		if err := s.invertCurvature(&inverse, root); err != nil {
			return err
		}
	}
	var product mat.Dense
	product.Product(&inverse, scores, &inverse)
	fit.Covariance = mat.NewSymDense(len(s.b), product.RawMatrix().Data)
	return nil
}

// invertCurvature stores the inverse of the robust loss's second derivative. For a rare column that can be flat or
// negative by chance, so in no direction is it let fall far below X'WX, whose inverse root is given.
func (s *solver) invertCurvature(inverse *mat.SymDense, root *mat.Dense) error {
	const flattest = 0.4
	slopes := make([]float64, len(s.y))
	for i, w := range s.robustness {
		slopes[i] = s.Weights[i] * (5*w - 4*math.Sqrt(w)) // (1 − u²)(1 − 5u²)
	}
	var relative, factor mat.Dense
	relative.Product(root.T(), gramOf(s.x, slopes), root)
	values, vectors, err := decompose(mat.NewSymDense(len(s.b), relative.RawMatrix().Data))
	if err != nil {
		return err
	}
	vectors.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(max(values[j], flattest)) }, vectors)
	factor.Mul(root, vectors)
	inverse.SymOuterK(1, &factor)
	return nil
}

// scoreCovariance is Newey and West's estimate, formed from the scores' sums over a moving window so that it is never
// negative. A long window moves by a quarter of its length.
func (s *solver) scoreCovariance(weights []float64) *mat.SymDense {
	window := min(max(s.Lags, 0), len(s.y)/4) + 1
	stride := max(1, window/4)
	out, sum := mat.NewSymDense(len(s.b), nil), make([]float64, len(s.b))
	for start := 1 - window; start < len(s.y); start += stride {
		clear(sum)
		for i := max(start, 0); i < min(start+window, len(s.y)); i++ {
			floats.AddScaled(sum, weights[i]*s.residuals[i], s.x.RawRowView(i))
		}
		addOuter(out, float64(stride)/float64(window), sum)
	}
	return out
}

// inverseRoot returns the R for which RR' is the pseudo-inverse of gram, and notes the directions that gram leaves open.
func (f *Fit) inverseRoot(gram *mat.SymDense) (*mat.Dense, error) {
	f.lengths = lengthsOf(gram)
	values, root, err := decompose(normalised(gram, f.lengths))
	if err != nil {
		return nil, err
	}
	for j, value := range values {
		direction := mat.Col(nil, j, root)
		if value < singular {
			f.open = append(f.open, slices.Clone(direction))
			value = math.Inf(1)
		}
		floats.Div(direction, f.lengths)
		floats.Scale(1/math.Sqrt(value), direction)
		root.SetCol(j, direction)
	}
	return root, nil
}

// decompose returns the eigenvalues of m, and its eigenvectors as columns.
func decompose(m *mat.SymDense) ([]float64, *mat.Dense, error) {
	var eigen mat.EigenSym
	if !eigen.Factorize(m, true) {
		return nil, nil, errors.New("the numbers of the fit are too large to work with")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	return eigen.Values(nil), &vectors, nil
}
