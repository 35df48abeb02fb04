package show

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/dexwright/dexwright/internal/energy/attribute"
)

func TestAnOpenInterval(t *testing.T) {
	v, open := &View{Result: &attribute.Result{Unit: attribute.Seconds}}, attribute.Estimate{Value: 2, Low: 1, High: math.Inf(1)}
	if got := v.interval(open); got != "1.00 s or more" {
		t.Errorf("as text it is %q", got)
	}
	if got, err := json.Marshal(v.figure(open)); string(got) != `{"seconds":2,"low":1,"high":null}` {
		t.Errorf("as JSON it is %s, %v", got, err)
	}
}

func TestAFitThatCannotBeJudged(t *testing.T) {
	fit := attribute.Fit{Rows: 2, R2: 0.5, HeldOutR2: math.NaN(), AccumulatedError: math.NaN()}
	v := &View{Result: &attribute.Result{Unit: attribute.Seconds, Fit: fit}}
	if got := v.summary()[1]; got != "Fit over 2 paths: R² 0.500." {
		t.Errorf("the summary says %q", got)
	}
}
