package operations

import (
	"fmt"
	"slices"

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
	var probed dexfmt.Code
	if err := definition.Decode(&probed); err != nil {
		return err
	}
	code.Registers = max(originalFrame(&probed, code), code.Ins, frameInUse(code))
	if err := n.graph.Build(definition, code); err != nil {
		return err
	}
	n.types, err = n.graph.Types()
	return err
}

// originalFrame returns the size of the frame without the probes' registers, which says where the arguments are. The
// probes have either taken the top and begin by moving the arguments down, or have moved every register up.
func originalFrame(probed, code *dexfmt.Code) int {
	first := &probed.Insns[0]
	if dexfmt.Move <= first.Op && first.Op <= dexfmt.MoveObject16 && int(first.Regs[1]) == probed.Registers-probed.Ins {
		return int(first.Regs[0]) + probed.Ins
	}
	return probed.Registers - (frameInUse(probed) - frameInUse(code))
}

// frameInUse returns the number of registers up to the highest that an instruction names.
func frameInUse(c *dexfmt.Code) (size int) {
	var operands []dexfmt.Operand
	for in := range slices.Values(c.Insns) {
		operands = in.Operands(operands[:0])
		for _, o := range operands {
			if size = max(size, int(o.Reg)+1); o.Width == dexfmt.Wide {
				size = max(size, int(o.Reg)+2)
			}
		}
	}
	return size
}
