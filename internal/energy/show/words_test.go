package show

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/dexwright/dexwright/internal/energy/attribute"
)

func TestSpell(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0 J", 1234.4: "1234 J", 99.96: "100 J", 9.996: "10.0 J", 0.9996: "1.00 J", 0.9994: "999 mJ", -0.01234: "-12.3 mJ", 2.5e-9: "2.50 nJ", -1e-16: "0 J",
	} {
		if got := spell(value, "J"); got != want {
			t.Errorf("%v is spelled %q, want %q", value, got, want)
		}
	}
}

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
