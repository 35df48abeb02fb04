package attribute

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A chain draws costs from their posterior, by the Metropolis rule. Where opcodes always run together, least squares
// has no one answer: the draws then range over every split that fits, and the intervals show it.
type chain struct {
	evidence
	full    *mat.Dense // the gram, both halves
	columns []column
	random  *rand.Rand

	costs, logs []float64
	// gradient is X'W(Xb − y), misfit the weighted sum of squared residuals, and noise their variance.
	gradient      []float64
	misfit, noise float64
	// within and between are the variances of logarithms in a family and among families.
	within, between float64
	// The first so many columns are opcodes. members has those of each family that ran.
	opcodes int
	members [][]int
	// precisions has one over the prior variance of each later column's logarithm.
	precisions []float64
	// penalty is minus the log of the prior's density.
	penalty float64
	// moves are directions in which the posterior is about independent, each a standard deviation long.
	moves []move
	// trades are by opcode: see [chain.aimTrades].
	trades []move
	// loose are the columns that the rows leave free to double, even when the others stay.
	loose                  []int
	trial, trialLogs, pull []float64
}

type move struct {
	step, pull []float64 // pull is the gram times step
	curvature  float64
}

var errSingular = errors.New("the costs cannot be fitted: the log or the trace holds numbers of wildly different sizes")

func newChain(e evidence, columns []column) *chain {
	n := len(columns)
	c := &chain{
		evidence: e, full: mat.DenseCopyOf(e.gram), columns: columns, random: rand.New(rand.NewPCG(3, 4)), noise: 1,
		within: opcodeSpread * opcodeSpread, between: familySpread * familySpread,
		costs: make([]float64, n), logs: make([]float64, n), gradient: make([]float64, n),
		trial: make([]float64, n), trialLogs: make([]float64, n), pull: make([]float64, n), members: make([][]int, len(families)),
	}
	for j, column := range columns {
		if c.costs[j] = column.guess; column.opcode {
			c.opcodes, c.members[column.family] = j+1, append(c.members[column.family], j)
		} else {
			c.precisions = append(c.precisions, 1/square(column.spread))
		}
	}
	c.members = slices.DeleteFunc(c.members, func(members []int) bool { return members == nil })
	c.refresh()
	return c
}

func (c *chain) startAt(costs []float64) {
	copy(c.costs, costs)
	c.refresh()
}

// refresh works out all that follows from the costs.
func (c *chain) refresh() {
	c.misfit = c.squares
	for j, cost := range c.costs {
		c.logs[j], c.gradient[j] = math.Log(cost/c.columns[j].guess), floats.Dot(c.full.RawRowView(j), c.costs)-c.moments[j]
		c.misfit += cost * (c.gradient[j] - c.moments[j])
	}
	c.penalty = c.prior(c.logs)
}

// curvature factorises the posterior's precision near some costs, for changes relative to those.
func (c *chain) curvature(prior *mat.SymDense, near []float64) (*mat.Cholesky, error) {
	n := len(near)
	data := slices.Clone(prior.RawSymmetric().Data)
	for j := range n {
		row, gram, scale := data[j*n:][:n], c.full.RawRowView(j), near[j]/c.noise
		for k := j; k < n; k++ {
			row[k] += gram[k] * scale * near[k]
		}
		row[j] *= 1 + 1e-12
	}
	precision := mat.NewSymDense(n, data)
	var factors mat.Cholesky
	if !factors.Factorize(precision) {
		return nil, errSingular
	}
	return &factors, nil
}

// climb goes to the most likely logarithms by the Gauss-Newton method. The noise follows the misfit down, so that the
// prior guides the early steps.
func (c *chain) climb() error {
	n, precision := len(c.costs), c.priorPrecision()
	slope, step := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	for round := range 200 {
		c.noise = (max(c.misfit, 0) + noiseRows) / (c.rows + noiseRows)
		factors, err := c.curvature(precision, c.costs)
		if err != nil {
			return err
		}
		slope.MulVec(precision, mat.NewVecDense(n, c.logs))
		for j, cost := range c.costs {
			slope.SetVec(j, -slope.AtVec(j)-c.gradient[j]*cost/c.noise)
		}
		// The only error is a warning of ill condition, and the next step mends this one.
		_ = factors.SolveVecTo(step, slope)
		// The step is taken on the costs themselves, in which the rows are linear. None more than halves or triples.
		// Later steps are shorter, lest they swing about.
		length := 1 / (1 + float64(round/10)/2)
		for _, s := range step.RawVector().Data {
			length = min(length, 1/max(-2*s, s/2, 1))
		}
		for j := range c.costs {
			c.costs[j] *= 1 + length*step.AtVec(j)
		}
		// Within a fraction of a standard deviation is near enough.
		if c.refresh(); mat.Dot(slope, step) < 0.1 {
			break
		}
	}
	return nil
}

// doubts returns about the standard deviation of each cost, as a share of it.
func (c *chain) doubts() ([]float64, error) {
	if err := c.climb(); err != nil {
		return nil, err
	}
	factors, err := c.curvature(c.priorPrecision(), c.costs)
	if err != nil {
		return nil, err
	}
	var covariance mat.SymDense
	_ = factors.InverseTo(&covariance) // as in climb
	doubts := make([]float64, len(c.costs))
	for j := range doubts {
		doubts[j] = math.Sqrt(covariance.At(j, j))
	}
	return doubts, nil
}

// noiseRows is how many rows the belief is worth that the weights are one over the variances.
const noiseRows = 2

// aim chooses the moves for the neighbourhood of some costs.
func (c *chain) aim(near []float64) error {
	factors, err := c.curvature(c.priorPrecision(), near)
	if err != nil {
		return err
	}
	var root, inverse mat.TriDense
	factors.UTo(&root)
	// Any directions will do, so one that is ill conditioned does no harm.
	_ = inverse.InverseTri(&root)
	n := len(near)
	c.moves, c.loose = c.moves[:0], c.loose[:0]
	for k := range n {
		if c.full.At(k, k)*square(near[k]) < 25*c.noise {
			c.loose = append(c.loose, k)
		}
		m := move{step: make([]float64, k+1), pull: make([]float64, n)}
		for j := range m.step {
			m.step[j] = inverse.At(j, k) * near[j]
			floats.AddScaled(m.pull, m.step[j], c.full.RawRowView(j))
		}
		m.curvature = dot(m.step, m.pull)
		c.moves = append(c.moves, m)
	}
	return c.aimTrades(near)
}

// sweep tries each move, each loose cost and a trade of each family and of all opcodes, and then draws the noise and the spreads.
func (c *chain) sweep() {
	for _, m := range c.moves {
		c.try(m, c.random.NormFloat64()*(0.5+2*c.random.Float64()))
	}
	for _, j := range c.loose {
		c.scale(j)
	}
	if len(c.trades) > 0 {
		for _, members := range c.members {
			c.trade(members)
		}
		c.trade(upTo(c.opcodes))
	}
	// The cube approximates a chi-squared draw (Wilson and Hilferty).
	freedom := c.rows + noiseRows
	v := 2 / (9 * freedom)
	c.noise = (max(c.misfit, 0) + noiseRows) / (freedom * math.Pow(max(1-v+c.random.NormFloat64()*math.Sqrt(v), 0.1), 3))

	within, between, before := c.within, c.between, c.penalty+c.spreadPrior()
	c.within, c.between = within*math.Exp(0.3*c.random.NormFloat64()), between*math.Exp(0.6*c.random.NormFloat64())
	if penalty := c.prior(c.logs); penalty+c.spreadPrior()-before < c.random.ExpFloat64() {
		c.penalty = penalty
	} else {
		c.within, c.between = within, between
	}
}

func (c *chain) try(m move, length float64) {
	copy(c.trialLogs, c.logs)
	for j, s := range m.step {
		if c.trial[j] = c.costs[j] + length*s; c.trial[j] <= 0 {
			return
		}
	}
	for j := range m.step {
		// Most costs barely move, and a series is quicker than the logarithm.
		if u := (c.trial[j] - c.costs[j]) / (c.trial[j] + c.costs[j]); math.Abs(u) < 0.1 {
			c.trialLogs[j] += u * (2 + u*u*(2.0/3+u*u*(2.0/5)))
		} else {
			c.trialLogs[j] = math.Log(c.trial[j] / c.columns[j].guess)
		}
	}
	worse, penalty := length*(2*dot(m.step, c.gradient)+length*m.curvature), c.prior(c.trialLogs)
	if worse/(2*c.noise)+penalty-c.penalty < c.random.ExpFloat64() {
		copy(c.costs, c.trial[:len(m.step)])
		c.logs, c.trialLogs = c.trialLogs, c.logs
		floats.AddScaled(c.gradient, length, m.pull)
		c.misfit, c.penalty = c.misfit+worse, penalty
	}
}

// scale tries a multiple of one cost. That explores the long tail of one that the rows say little about.
func (c *chain) scale(j int) {
	curvature := c.full.At(j, j)
	change := c.random.NormFloat64()
	length := c.costs[j] * math.Expm1(change)
	c.logs[j] += change
	worse, penalty := length*(2*c.gradient[j]+length*curvature), c.prior(c.logs)
	if worse/(2*c.noise)+penalty-c.penalty-change < c.random.ExpFloat64() {
		floats.AddScaled(c.gradient, length, c.full.RawRowView(j))
		c.costs[j], c.misfit, c.penalty = c.costs[j]+length, c.misfit+worse, penalty
	} else {
		c.logs[j] -= change
	}
}

// drawCount is how many draws are kept.
const drawCount = 400

// draw returns drawCount draws of each cost, so many sweeps apart.
func (c *chain) draw(apart int) ([][]float64, error) {
	if err := c.climb(); err != nil {
		return nil, err
	}
	near := slices.Clone(c.costs)
	for range 3 {
		if err := c.aim(near); err != nil {
			return nil, err
		}
		clear(near)
		sweeps := drawCount * apart / 8
		for range sweeps {
			c.sweep()
			floats.AddScaled(near, 1/float64(sweeps), c.costs)
		}
	}
	if err := c.aim(near); err != nil {
		return nil, err
	}
	draws := make([][]float64, len(c.costs))
	for range drawCount {
		for range apart {
			c.sweep()
		}
		for j, cost := range c.costs {
			draws[j] = append(draws[j], cost)
		}
	}
	return draws, nil
}

// dot is over the length of a, and b may be longer.
func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
