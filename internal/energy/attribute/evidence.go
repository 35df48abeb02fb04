package attribute

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// evidence is all that the rows of a weighted regression say about its coefficients.
type evidence struct {
	gram    *mat.SymDense // X'WX
	moments []float64     // X'Wy
	squares float64       // y'Wy
	// rows is how many independent rows they are worth.
	rows float64
}

func newEvidence(x *mat.Dense, y, weights []float64) evidence {
	_, columns := x.Dims()
	e := evidence{gram: mat.NewSymDense(columns, nil), moments: make([]float64, columns)}
	gram := e.gram.RawSymmetric()
	for i, w := range weights {
		if w == 0 {
			continue
		}
		row := x.RawRowView(i)
		for j, v := range row {
			if v != 0 {
				floats.AddScaled(gram.Data[j*gram.Stride+j:][:columns-j], w*v, row[j:])
				e.moments[j] += w * v * y[i]
			}
		}
		e.squares, e.rows = e.squares+w*y[i]*y[i], e.rows+1
	}
	return e
}

func (e *evidence) add(other evidence) {
	e.gram.AddSym(e.gram, other.gram)
	floats.Add(e.moments, other.moments)
	e.squares, e.rows = e.squares+other.squares, e.rows+other.rows
}

// discount counts so many rows as one, and their noise as greater by some factor than the residuals show.
func (e *evidence) discount(rows, noise float64) {
	e.gram.ScaleSym(1/(rows*noise), e.gram)
	floats.Scale(1/(rows*noise), e.moments)
	e.squares, e.rows = e.squares/(rows*noise), e.rows/(rows*noise)
}

// of returns the evidence on some of the columns, when the others cost nothing.
func (e evidence) of(columns []int) evidence {
	part := evidence{gram: &mat.SymDense{}, squares: e.squares, rows: e.rows}
	part.gram.SubsetSym(e.gram, columns)
	for _, j := range columns {
		part.moments = append(part.moments, e.moments[j])
	}
	return part
}
