package attribute

import (
	"math"

	"gonum.org/v1/gonum/floats"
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
	var squares, scatter, jacobian float64
	for j, l := range logs[c.opcodes:] {
		squares, jacobian = squares+l*l*c.precisions[j], jacobian+l
	}
	scatter = floats.Dot(logs[:c.opcodes], logs[:c.opcodes])
	weights, weighted := 1.0/(vague*vague), 0.0
	for _, members := range c.members {
		sum := 0.0
		for _, j := range members {
			sum += logs[j]
		}
		mean, weight := sum/float64(len(members)), c.familyWeight(members)
		scatter, jacobian = scatter-sum*mean, jacobian+sum
		squares, weights, weighted = squares+weight*mean*mean, weights+weight, weighted+weight*mean
	}
	return (squares+scatter/c.within-weighted*weighted/weights)/2 + jacobian
}

// familyWeight returns one over the variance of the mean logarithm of a family's members, about that of all opcodes.
func (c *chain) familyWeight(members []int) float64 {
	size := float64(len(members))
	return size / (size*c.between + c.within)
}

// spreadPrior is the rest of the prior: the part that depends on the spreads alone.
func (c *chain) spreadPrior() float64 {
	product, weights := 1.0, 1.0/(vague*vague)
	for _, members := range c.members {
		product, weights = product*c.familyWeight(members), weights+c.familyWeight(members)
	}
	logDeterminant := float64(c.opcodes-len(c.members))*math.Log(c.within) + math.Log(weights/product)
	within := math.Log(math.Sqrt(c.within)/opcodeSpread) / hyperSpread
	between := math.Log(math.Sqrt(c.between)/familySpread) / hyperSpread
	return (logDeterminant + within*within + between*between) / 2
}

// priorPrecision returns the inverse of the prior covariance of the logarithms.
func (c *chain) priorPrecision() *mat.SymDense {
	precision := mat.NewSymDense(len(c.columns), nil)
	for j, value := range c.precisions {
		precision.SetSym(c.opcodes+j, c.opcodes+j, value)
	}
	shares, sizes, total := make([]float64, c.opcodes), make([]float64, c.opcodes), 1.0/(vague*vague)
	for _, members := range c.members {
		total += c.familyWeight(members)
		for _, j := range members {
			sizes[j] = float64(len(members))
			shares[j] = c.familyWeight(members) / sizes[j]
		}
	}
	for j := range c.opcodes {
		for k := range j + 1 {
			value := -shares[j] * shares[k] / total
			if c.columns[j].family == c.columns[k].family {
				value += (shares[j] - 1/c.within) / sizes[j]
			}
			if j == k {
				value += 1 / c.within
			}
			precision.SetSym(k, j, value)
		}
	}
	return precision
}
