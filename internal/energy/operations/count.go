package operations

import (
	"fmt"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
)

// A Run is a recording with the operations of the code that ran.
type Run struct {
	Report *coverage.Report
	// Methods has those that ran, in the app's order.
	Methods []Method
}

// A Method is a method with its operations.
type Method struct {
	*profile.Method
	// Operations has those of each of Instructions. They ran as often as it did.
	Operations [][]Operation
}

// Load reads the recordings of an app that counts paths or traces them.
func Load(in report.Input) (*Run, error) {
	in.Untimed, in.Unfiltered = true, true
	r, err := report.Load(in)
	if err != nil {
		return nil, err
	}
	if mode := r.Profile.Mode; mode != profile.Paths {
		return nil, fmt.Errorf("%s is in mode %v, which does not count how often code runs: instrument it with --mode paths", in.App, mode)
	}
	l, err := newLibrary(r, in.App)
	if err != nil {
		return nil, err
	}
	run, n := &Run{Report: r}, namer{library: l, graph: new(cfg.Graph)}
	for _, m := range r.Profile.Methods {
		if len(m.Paths) == 0 {
			continue
		}
		if err := n.enter(m); err != nil {
			return nil, fmt.Errorf("%v: %w", m, err)
		}
		named := Method{m, make([][]Operation, len(m.Instructions))}
		for i := range m.Instructions {
			named.Operations[i] = n.operations(dexfmt.Label(i))
		}
		run.Methods = append(run.Methods, named)
	}
	r.Profile.ForgetCode()
	return run, nil
}

// Totals returns how often each operation ran, and the number of instructions that did.
func (r *Run) Totals() (counts map[Operation]uint64, instructions uint64) {
	counts = map[Operation]uint64{}
	for _, m := range r.Methods {
		for i, in := range m.Instructions {
			instructions += in.Count
			for _, o := range m.Operations[i] {
				if in.Count > 0 {
					counts[o] += in.Count
				}
			}
		}
	}
	return counts, instructions
}

func (n *namer) enter(m *profile.Method) error {
	code, err := m.Code()
	if err != nil {
		return err
	}
	_, definition := m.Definition()
	if err := n.graph.Build(definition, code); err != nil {
		return err
	}
	n.types, err = n.graph.Types()
	return err
}
