package attribute

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// One row fixes what opcodes and a far dearer probe cost together. It says nothing of the opcodes, so the draws must
// give their prior back, though that spans a factor of thousands.
func TestDrawsCoverARidge(t *testing.T) {
	const opcodes, kinds = 30, 6
	var columns []column
	row := make([]float64, opcodes+1)
	for j := range opcodes {
		columns = append(columns, column{guess: 1e-6, spread: vague, opcode: true, family: j % kinds})
	}
	floats.AddConst(1, row)
	columns = append(columns, column{guess: 1, spread: vague})
	draws, err := newChain(newEvidence(mat.NewDense(1, len(row), row), []float64{1}, []float64{1e12}), columns).draw(16)
	if err != nil {
		t.Fatal(err)
	}
	levels := make([]float64, drawCount)
	for i := range levels {
		sum := draws[opcodes][i]
		for j := range opcodes {
			levels[i], sum = levels[i]+math.Log(draws[j][i]/columns[j].guess)/opcodes, sum+draws[j][i]
		}
		near(t, "the sum", sum, 1, 1e-3)
	}
	mean, deviation := stat.MeanStdDev(levels, nil)
	if near(t, "the deviation of the opcodes' mean logarithm", deviation, vague, 0.2); math.Abs(mean) > 0.5 {
		t.Errorf("the opcodes' mean logarithm is %.2f, want 0", mean)
	}
}

// Whichever kind of wander the rows have, filtering leaves them independent.
func TestBothKindsOfWander(t *testing.T) {
	const rows, period, idle, busy, deviation, memory = 4000, 0.001, 0.1, 2.0, 0.05, 0.1
	for _, ofWork := range []bool{false, true} {
		random, remains, stray := rand.New(rand.NewPCG(1, 2)), math.Exp(-period/memory), 0.0
		p := &problem{x: mat.NewDense(rows, 1, nil)}
		var times, residuals []float64
		for i := range rows {
			stray = remains*stray + deviation*math.Sqrt(1-remains*remains)*random.NormFloat64()
			work := float64(random.IntN(2))
			missed := stray
			if ofWork {
				missed *= work
			}
			times, residuals = append(times, float64(i)*period), append(residuals, (missed+0.02*random.NormFloat64())*period)
			p.x.Set(i, 0, (idle+busy*work)*period)
			p.y, p.sizes, p.weights = append(p.y, p.x.At(i, 0)+residuals[i]), append(p.sizes, period), append(p.weights, 1/square(0.02*period))
		}
		found := findWander(p, times, residuals)
		white := found.whiten(p, times)
		what := fmt.Sprintf("with a wander of work %v, ", ofWork)
		near(t, what+"its deviation", math.Sqrt(found.variance), deviation, 0.4)
		near(t, what+"the rest of the noise", found.white, 1, 0.15)
		near(t, what+"the rows that are worth one", persistence(floats.SubTo(residuals, white.y, white.predict([]float64{1})), white.weights), 1, 0.6)
	}
}
