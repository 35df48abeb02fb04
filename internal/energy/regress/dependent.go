package regress

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Dependency says that a column is nearly a sum of multiples of earlier ones, so that no fit can tell its
// coefficient from theirs.
type Dependency struct {
	Column int
	// On lists those columns, the one that contributes most first. It is empty for a column of zeros.
	On []int
}

// Dependencies returns the columns of x that earlier columns reproduce, but for the share tolerance of their length:
// 1e-5 finds exact dependence, and 0.03 a variance inflated about a thousandfold. The columns that remain are
// independent, so put first those that you would rather keep. Nil weights are ones.
func Dependencies(x *mat.Dense, weights []float64, tolerance float64) []Dependency {
	gram := gramOf(x, weights)
	gram = normalised(gram, lengthsOf(gram))
	var found []Dependency
	var kept []int
	for j := range gram.SymmetricDim() {
		products := mat.Col(nil, j, gram)
		shares := solveSubset(gram, products, kept)
		if gram.At(j, j)-floats.Dot(shares, products) > tolerance*tolerance {
			kept = append(kept, j)
			continue
		}
		on := slices.DeleteFunc(slices.Clone(kept), func(k int) bool { return math.Abs(shares[k]) <= tolerance })
		slices.SortStableFunc(on, func(a, b int) int { return cmp.Compare(math.Abs(shares[b]), math.Abs(shares[a])) })
		found = append(found, Dependency{j, on})
	}
	return found
}
