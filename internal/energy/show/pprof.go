package show

import (
	"io"

	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/report/pprof"
)

// Pprof writes what is charged to lines. An API is a frame above the line that calls it.
func (v *View) Pprof(w io.Writer) error {
	costs, scale := pprof.Costs{Name: v.measure(), Unit: "nanoseconds", Comments: v.summary()}, 1e9
	if v.Unit == attribute.Joules {
		costs.Unit, scale = "microjoules", 1e6
	}
	for in := range v.instructions {
		own := v.Value(in.method, in.index) - v.calls[in]
		costs.Samples = append(costs.Samples, pprof.Cost{Method: in.method, Index: in.index, Kind: "instructions", Value: own * scale})
	}
	for _, api := range v.APIs {
		for _, s := range api.Sites {
			costs.Samples = append(costs.Samples,
				pprof.Cost{Method: s.Method, Index: s.Index, Callee: v.callee(api), Kind: "api", Value: s.Active.Value * scale},
				pprof.Cost{Method: s.Method, Index: s.Index, Callee: v.callee(api), Kind: "tail", Value: s.Tail.Value * scale})
		}
	}
	return pprof.WriteCosts(w, v.source, v.Title, costs)
}
