package pprof

import (
	"io"
	"math"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// Costs are a measure other than counts and elapsed time.
type Costs struct {
	// Name and Unit are as "energy" and "microjoules".
	Name, Unit string
	Comments   []string
	Samples    []Cost
}

// A Cost is what one instruction cost, or what it called.
type Cost struct {
	Method *profile.Method
	// Index is into the method's Instructions, or negative for the method as a whole.
	Index int
	// Callee, if it is set, becomes a frame above the instruction's.
	Callee mapping.Member
	// Kind is the value of the sample's label "kind".
	Kind  string
	Value float64
}

// WriteCosts writes a gzipped profile with one value a sample.
func WriteCosts(w io.Writer, r *coverage.Report, title string, costs Costs) error {
	b := newBuilder(w, r, title)
	b.out.sampleType(costs.Name, costs.Unit)
	for _, comment := range costs.Comments {
		b.out.setting(profileComment, words.Printable(comment))
	}
	// What rounding takes from one sample goes to the next, so that many small costs keep their sum.
	var owed float64
	for _, c := range costs.Samples {
		value := math.Round(c.Value + owed)
		if owed += c.Value - value; value <= 0 {
			continue
		}
		var stack []*location
		if c.Callee != (mapping.Member{}) {
			stack = append(stack, b.location(coverage.Place{Member: c.Callee}, nil))
		}
		if c.Index < 0 {
			stack = append(stack, b.entry(c.Method))
		} else {
			stack = append(stack, b.instruction(c.Method, c.Index))
		}
		label := message{}.number(labelKey, b.out.sharedString("kind")).number(labelText, b.out.sharedString(c.Kind))
		b.out.sample([]int64{int64(value)}, message{}.bytes(sampleLabel, label), stack...)
	}
	return b.out.close()
}
