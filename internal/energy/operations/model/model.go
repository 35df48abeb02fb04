// Package model fits the cost of each operation to measured cases, says how well that predicts cases which it has
// not seen, and keeps it in a file.
//
// A case costs the sum of its operations, and nothing besides: what the idle runs measure has been taken off.
// Some dozens of cases cannot settle hundreds of costs, so operations share one until the cases show that they differ.
package model

import (
	"fmt"
	"io"

	"github.com/dexwright/dexwright/internal/energy/operations"
	"github.com/dexwright/dexwright/internal/energy/operations/stored"
)

var header = stored.Header{Format: "dexwright energy fit", Version: 1}

// A Model is the content of a model file. Its figures are in its Unit.
type Model struct {
	stored.Header
	Measure Measure `json:"measure"`
	Unit    string  `json:"unit"`
	// App names the app of the cases.
	App        string     `json:"app"`
	Groups     []Group    `json:"groups"`
	Validation Validation `json:"validation"`
	Cases      []Case     `json:"cases"`
}

// A Measure is what the cases were measured in.
type Measure string

// The measures.
const (
	Energy Measure = "energy"
	Time   Measure = "time"
)

// Unit returns the name of the unit of all figures.
func (m Measure) Unit() string { return map[Measure]string{Energy: "joules", Time: "seconds"}[m] }

// Symbol returns the unit's letter.
func (m Measure) Symbol() string { return map[Measure]string{Energy: "J", Time: "s"}[m] }

// Noun returns what to call the measure in a sentence.
func (m Measure) Noun() string { return map[Measure]string{Energy: "energy", Time: "CPU time"}[m] }

// A Group is operations that the cases do not tell apart.
type Group struct {
	// Cost is that of running any of them once.
	Cost float64 `json:"cost"`
	// Share is the group's part of the cost of all the cases, from 0 to 1.
	Share float64 `json:"share"`
	// Operations begins with the most run.
	Operations []operations.Operation `json:"operations"`
}

// A Case is one that the model was fitted to.
type Case struct {
	Name         string `json:"name"`
	Runs         int    `json:"runs"`
	Instructions uint64 `json:"instructions"`
	// Measured is what a run took, less the Idle run's.
	Measured float64 `json:"measured"`
	Idle     float64 `json:"idle"`
	// Predicted is by a model that had not seen the case.
	Predicted float64 `json:"predicted"`
}

// Validation is the result of cross-validation.
type Validation struct {
	Rounds []Round `json:"rounds"`
	// HeldOut is over all cases, each predicted in the round that held it out.
	HeldOut Score `json:"held_out"`
	// These are the same for a cost that is the same in every case, and for one that is the same for every instruction.
	Mean         Score `json:"mean"`
	Instructions Score `json:"instructions"`
}

// A Round is a fit to three quarters of the cases.
type Round struct {
	Training Score `json:"training"`
	HeldOut  Score `json:"held_out"`
}

// A Score compares predictions with measurements.
type Score struct {
	// R is their correlation, or 0 if either does not vary.
	R float64 `json:"r"`
	// NMAE is the mean of the errors, each as a share of its measurement.
	NMAE float64 `json:"nmae"`
}

// Read reads a model file.
func Read(path string) (*Model, error) {
	m := new(Model)
	if err := stored.Read(path, header, m); err != nil {
		return nil, err
	}
	if m.Measure.Unit() == "" || m.Unit != m.Measure.Unit() {
		return nil, fmt.Errorf("%s: its measure must be energy in joules or time in seconds, not %q in %q", path, m.Measure, m.Unit)
	}
	seen := map[string]bool{}
	for i, g := range m.Groups {
		if g.Cost < 0 || g.Cost > 1e9 {
			return nil, fmt.Errorf("%s: group %d costs %g %s, which no operation does", path, i+1, g.Cost, m.Unit)
		}
		for _, o := range g.Operations {
			if seen[o.Name] {
				return nil, fmt.Errorf("%s: %s has two costs: keep it in one group", path, o.Name)
			}
			seen[o.Name] = true
		}
	}
	if len(seen) == 0 {
		return nil, fmt.Errorf("%s has no operations: run %s again", path, header.Format)
	}
	return m, nil
}

// Write writes the model's file.
func (m *Model) Write(w io.Writer) error { return stored.Write(w, m) }

// Costs returns the cost of each operation that the model knows, by its name.
func (m *Model) Costs() map[string]float64 {
	costs := map[string]float64{}
	for _, g := range m.Groups {
		for _, o := range g.Operations {
			costs[o.Name] = g.Cost
		}
	}
	return costs
}
