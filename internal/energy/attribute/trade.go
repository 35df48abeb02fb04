package attribute

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Every path has a probe, so the rows often fix little more than what opcodes and probes cost together. The posterior
// is then a long ridge, which narrows to a point where the opcodes cost nothing. Moves of a fixed length creep along it,
// or stick in that point. A trade instead multiplies some opcodes' costs, and has the other columns make up the difference.

// aimTrades sets the direction of each opcode's trade, for the neighbourhood of some costs. Its step is for the columns
// after the opcodes: how they best make up for one more unit of that opcode.
func (c *chain) aimTrades(near []float64) error {
	n, first := len(near), c.opcodes
	if c.trades = c.trades[:0]; first == 0 || first == n {
		return nil
	}
	precision := mat.NewSymDense(n-first, nil)
	for j := first; j < n; j++ {
		for k := j; k < n; k++ {
			precision.SetSym(j-first, k-first, c.full.At(j, k)*near[j]*near[k]/c.noise)
		}
		precision.SetSym(j-first, j-first, precision.At(j-first, j-first)*(1+1e-12)+c.precisions[j-first])
	}
	var factors mat.Cholesky
	if !factors.Factorize(precision) {
		return errSingular
	}
	for j := range first {
		m := move{step: make([]float64, n-first), pull: mat.Row(nil, j, c.full)}
		step := mat.NewVecDense(n-first, floats.MulTo(m.step, m.pull[first:], near[first:]))
		_ = factors.SolveVecTo(step, step) // as in aim
		for k := range m.step {
			m.step[k] *= -near[first+k] / c.noise
			floats.AddScaled(m.pull, m.step[k], c.full.RawRowView(first+k))
		}
		c.trades = append(c.trades, m)
	}
	return nil
}

// trade tries a multiple of some opcodes' costs. The inverse multiple undoes it, so the Metropolis rule holds.
func (c *chain) trade(opcodes []int) {
	change := c.random.NormFloat64() * math.Exp(0.5-3*c.random.Float64())
	growth, step, pull := math.Expm1(change), c.trial, c.pull
	clear(step)
	clear(pull)
	copy(c.trialLogs, c.logs)
	for _, j := range opcodes {
		step[j], c.trialLogs[j] = growth*c.costs[j], c.logs[j]+change
		floats.AddScaled(step[c.opcodes:], step[j], c.trades[j].step)
		floats.AddScaled(pull, step[j], c.trades[j].pull)
	}
	for j := c.opcodes; j < len(step); j++ {
		if c.costs[j]+step[j] <= 0 {
			return
		}
		c.trialLogs[j] += math.Log1p(step[j] / c.costs[j])
	}
	worse, penalty := 2*floats.Dot(step, c.gradient)+floats.Dot(step, pull), c.prior(c.trialLogs)
	if worse/(2*c.noise)+penalty-c.penalty-change*float64(len(opcodes)) < c.random.ExpFloat64() {
		floats.Add(c.costs, step)
		floats.Add(c.gradient, pull)
		c.logs, c.trialLogs = c.trialLogs, c.logs
		c.misfit, c.penalty = c.misfit+worse, penalty
	}
}
