package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// gramOf returns X'WX. Nil weights are ones.
func gramOf(x *mat.Dense, weights []float64) *mat.SymDense {
	rows, columns := x.Dims()
	gram := mat.NewSymDense(columns, nil)
	for i := range rows {
		w := 1.0
		if weights != nil {
			w = weights[i]
		}
		addOuter(gram, w, x.RawRowView(i))
	}
	return gram
}

// addOuter adds w·vv' to m. Unlike SymRankOne, it is vectorised and skips zeros.
func addOuter(m *mat.SymDense, w float64, v []float64) {
	if w == 0 {
		return
	}
	data, n := m.RawSymmetric().Data, len(v)
	for j, value := range v {
		if value != 0 {
			floats.AddScaled(data[j*n+j:(j+1)*n], w*value, v[j:])
		}
	}
}

// quadratic returns v'mv.
func quadratic(m *mat.SymDense, v []float64) (sum float64) {
	data, n := m.RawSymmetric().Data, len(v)
	for j, value := range v {
		if value != 0 {
			sum += value * (data[j*n+j]*value + 2*floats.Dot(data[j*n+j+1:(j+1)*n], v[j+1:]))
		}
	}
	return sum
}

// lengthsOf returns the length of each column behind gram, or 1 for an empty one.
func lengthsOf(gram *mat.SymDense) []float64 {
	lengths := make([]float64, gram.SymmetricDim())
	for j := range lengths {
		if lengths[j] = math.Sqrt(gram.At(j, j)); lengths[j] == 0 {
			lengths[j] = 1
		}
	}
	return lengths
}

// normalised returns gram for columns divided by lengths, so that their units do not matter.
func normalised(gram *mat.SymDense, lengths []float64) *mat.SymDense {
	out := mat.NewSymDense(len(lengths), nil)
	for j := range lengths {
		for k := j; k < len(lengths); k++ {
			out.SetSym(j, k, gram.At(j, k)/lengths[j]/lengths[k])
		}
	}
	return out
}

// solveSubset solves the equations gram·d = right in the given columns. The others of d are 0.
func solveSubset(gram *mat.SymDense, right []float64, columns []int) []float64 {
	d := make([]float64, len(right))
	if len(columns) == 0 {
		return d
	}
	var part mat.SymDense
	part.SubsetSym(gram, columns)
	// A ridge makes dependent columns solvable. It shortens a step, but does not move the point where steps end.
	var factor mat.Cholesky
	for ridge, done := 1e-12, false; !done; ridge *= 100 {
		if ridge > 1 {
			return d
		}
		for j := range columns {
			part.SetSym(j, j, part.At(j, j)+ridge)
		}
		done = factor.Factorize(&part)
	}
	v := mat.NewVecDense(len(columns), nil)
	for j, column := range columns {
		v.SetVec(j, right[column])
	}
	_ = factor.SolveVecTo(v, v) // it only warns of the condition, and solves all the same
	for j, column := range columns {
		d[column] = v.AtVec(j)
	}
	return d
}

// descend adds to b the d that minimises d'·gram·d/2 − gradient'd, and overwrites gradient. With nonNegative it keeps
// b ≥ 0, by Lawson and Hanson's active set, started from the columns in which b is positive.
func descend(gram *mat.SymDense, gradient, b []float64, nonNegative bool) {
	free := make([]bool, len(b))
	for j := range b {
		free[j] = !nonNegative || b[j] > 0
	}
	negligible := 1e-14 * (floats.Norm(gradient, math.Inf(1)) + floats.Norm(b, math.Inf(1)))
	for range 10 * len(b) {
		var columns []int
		for j := range b {
			if free[j] {
				columns = append(columns, j)
			}
		}
		d := solveSubset(gram, gradient, columns)
		share, blocked := 1.0, -1
		for _, j := range columns {
			if nonNegative && b[j]+share*d[j] < 0 {
				share, blocked = -b[j]/d[j], j
			}
		}
		for _, j := range columns {
			if b[j] += share * d[j]; nonNegative {
				b[j] = max(b[j], 0)
			}
			for k := range gradient {
				gradient[k] -= share * d[j] * gram.At(j, k)
			}
		}
		if blocked >= 0 {
			b[blocked], free[blocked] = 0, false
			continue
		}
		steepest := -1
		for j, g := range gradient {
			if !free[j] && g > negligible && (steepest < 0 || g > gradient[steepest]) {
				steepest = j
			}
		}
		if steepest < 0 {
			return
		}
		free[steepest] = true
	}
}
