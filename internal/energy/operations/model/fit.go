package model

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/words"
)

// A Sample is a case with its counts. It has run some operation, and Measured is positive.
type Sample struct {
	Case
	Counts map[operations.Operation]uint64
}

const (
	rounds = 4
	// FewestCases holds out two in each round, the fewest that have a correlation.
	FewestCases = 2 * rounds
)

// Fit fits a model to all the samples, and validates the method on them. The seed divides them among the rounds.
func Fit(app string, measure Measure, samples []Sample, seed uint64) (*Model, error) {
	if len(samples) < FewestCases {
		return nil, fmt.Errorf("only %s with both counts and a measurement: cross-validation needs %d", words.Count(len(samples), "case"), FewestCases)
	}
	m := &Model{Header: header, Measure: measure, Unit: measure.Unit(), App: app}
	var err error
	if m.Groups, err = fitGroups(samples); err != nil {
		return nil, err
	}
	roundOf := rand.New(rand.NewPCG(seed, 1)).Perm(len(samples))
	var all, byMean, byInstructions comparison
	for _, s := range samples {
		m.Cases = append(m.Cases, s.Case)
	}
	for round := range rounds {
		var training []Sample
		for i, s := range samples {
			if roundOf[i]%rounds != round {
				training = append(training, s)
			}
		}
		var trained Model
		if trained.Groups, err = fitGroups(training); err != nil {
			return nil, err
		}
		mean, perInstruction := trivialCosts(training)
		var seen, held comparison
		for i, s := range samples {
			predicted := trained.predict(s)
			if roundOf[i]%rounds != round {
				seen.add(predicted, s)
				continue
			}
			m.Cases[i].Predicted = predicted
			held.add(predicted, s)
			all.add(predicted, s)
			byMean.add(mean, s)
			byInstructions.add(perInstruction*float64(s.Instructions), s)
		}
		m.Validation.Rounds = append(m.Validation.Rounds, Round{seen.score(), held.score()})
	}
	m.Validation.HeldOut, m.Validation.Mean, m.Validation.Instructions = all.score(), byMean.score(), byInstructions.score()
	return m, nil
}

// predict adds in the model's order, so that it gives the same digits every time.
func (m *Model) predict(s Sample) (cost float64) {
	for _, g := range m.Groups {
		for _, o := range g.Operations {
			cost += g.Cost * float64(s.Counts[o])
		}
	}
	return cost
}

// trivialCosts returns the mean cost of a case, and the cost of an instruction with the least relative errors.
func trivialCosts(samples []Sample) (mean, perInstruction float64) {
	var sum, squares float64
	for _, s := range samples {
		x := float64(s.Instructions) / s.Measured
		mean, sum, squares = mean+s.Measured/float64(len(samples)), sum+x, squares+x*x
	}
	return mean, sum / squares
}

type comparison struct{ predicted, measured []float64 }

func (c *comparison) add(predicted float64, s Sample) {
	c.predicted, c.measured = append(c.predicted, predicted), append(c.measured, s.Measured)
}

// score is by equation 6 of the paper.
func (c *comparison) score() (s Score) {
	for i, measured := range c.measured {
		s.NMAE += math.Abs(c.predicted[i]-measured) / measured / float64(len(c.measured))
	}
	if r := stat.Correlation(c.predicted, c.measured, nil); !math.IsNaN(r) && !math.IsInf(r, 0) {
		s.R = r
	}
	return s
}

// Warnings tells what makes the model less than its figures suggest.
func (m *Model) Warnings() (warnings []string) {
	const poor, slight = 0.2, 0.05
	switch v := m.Validation; {
	// The mean is then as good as the model, since what varies is noise.
	case v.Mean.NMAE < slight, v.HeldOut.NMAE <= poor && v.HeldOut.NMAE > 0.9*v.Mean.NMAE:
		warnings = append(warnings, "the cases hardly differ beyond their noise, so they say little about each operation: "+
			"leave out busier blocks, by giving energy cases a command after -- or a scenario that does more")
	case v.HeldOut.NMAE > poor:
		warnings = append(warnings, fmt.Sprintf("the model misses held-out cases by %.0f%%: use more cases, longer runs or a quieter machine", 100*v.HeldOut.NMAE))
	case v.HeldOut.NMAE >= v.Instructions.NMAE:
		warnings = append(warnings, "the model predicts no better than the number of instructions does: use more cases or more runs")
	}
	return warnings
}
