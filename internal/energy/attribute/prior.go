package attribute

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// A column is one cost to be fitted, and what is known of it beforehand: its logarithm is normal, about that of guess.
// So it is never negative.
type column struct {
	guess, spread float64
	// An opcode's spread is that of the mean of all opcodes. Its family lies about that mean, and it lies
	// about its family, each by as much as the data suggest.
	opcode bool
	family int
}

// The spreads of a cost of which nothing is known, and of one that the device file gives. Its figure for an event is taken
// almost as it is: events come with calls and loops, so the log can hardly check it, and they cost more than the app.
const (
	vague = 2
	known = 0.03
	exact = 0.003
)

// Before the data are seen, the logarithms of opcodes are taken to lie this far from their family's, and those of
// families from the mean, each give or take a factor of e to the hyperSpread.
const (
	opcodeSpread = 0.4
	familySpread = 0.6
	hyperSpread  = 0.4
)

// prior returns minus the log of the prior density of some costs, given their logarithms relative to the guesses. It
// leaves out what depends on the spreads alone.
func (c *chain) prior(logs []float64) float64 {
	clear(c.sums)
	var squares, scatter, jacobian float64
	for j, l := range logs {
		if column := &c.columns[j]; column.opcode {
			c.sums[column.family] += l
			scatter += l * l
		} else {
			squares += l * l / (column.spread * column.spread)
		}
		jacobian += l
	}
	weights, weighted := 1.0/(vague*vague), 0.0
	for f, size := range c.sizes {
		if size > 0 {
			mean, weight := c.sums[f]/size, 1/(c.between+c.within/size)
			scatter -= size * mean * mean
			squares, weights, weighted = squares+weight*mean*mean, weights+weight, weighted+weight*mean
		}
	}
	return (squares+scatter/c.within-weighted*weighted/weights)/2 + jacobian
}

// spreadPrior is the rest of the prior: the part that depends on the spreads alone.
func (c *chain) spreadPrior() float64 {
	logDeterminant, weights := 0.0, 1.0/(vague*vague)
	for _, size := range c.sizes {
		if size > 0 {
			logDeterminant += (size-1)*math.Log(c.within) + math.Log(c.between+c.within/size)
			weights += 1 / (c.between + c.within/size)
		}
	}
	within := math.Log(math.Sqrt(c.within)/opcodeSpread) / hyperSpread
	between := math.Log(math.Sqrt(c.between)/familySpread) / hyperSpread
	return (logDeterminant + math.Log(weights) + within*within + between*between) / 2
}

// priorPrecision returns the inverse of the prior covariance of the logarithms.
func (c *chain) priorPrecision() *mat.SymDense {
	weights, total := make([]float64, len(c.sizes)), 1.0/(vague*vague)
	for f, size := range c.sizes {
		if size > 0 {
			weights[f] = 1 / (c.between + c.within/size)
			total += weights[f]
		}
	}
	precision := mat.NewSymDense(len(c.columns), nil)
	for j, a := range c.columns {
		if !a.opcode {
			precision.SetSym(j, j, 1/(a.spread*a.spread))
			continue
		}
		size := c.sizes[a.family]
		for k, b := range c.columns[:j+1] {
			if !b.opcode {
				continue
			}
			value := -weights[a.family] / size * weights[b.family] / c.sizes[b.family] / total
			if a.family == b.family {
				value += weights[a.family]/(size*size) - 1/(size*c.within)
			}
			if j == k {
				value += 1 / c.within
			}
			precision.SetSym(k, j, value)
		}
	}
	return precision
}
