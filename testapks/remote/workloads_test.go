package remote

import (
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// workloads offloads a few coarse methods of real libraries.
func (x exam) workloads(t *testing.T) {
	if !testapks.Everything() {
		t.Skip("it takes long")
	}
	const math = "org.apache.commons.math3."
	plans := map[string][]string{
		"gson": {"Main#item", "com.google.gson.JsonParser#parseString", "com.google.gson.Gson#toJson", "com.google.gson.Gson#fromJson"},
		"math3": {
			math + "transform.FastFourierTransformer#transform", math + "ode.nonstiff.EmbeddedRungeKuttaIntegrator#integrate",
			math + "linear.LUDecomposition#getDeterminant", math + "linear.SingularValueDecomposition#getConditionNumber",
			math + "stat.descriptive.DescriptiveStatistics#getKurtosis", math + "stat.descriptive.rank.Percentile#evaluate",
		},
	}
	for _, p := range testapks.Workloads(t) {
		if plans[p.Name] == nil {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			var flags []string
			for _, name := range plans[p.Name] {
				flags = append(flags, "--method", name, "--main-thread", name)
			}
			app := must(x.Instrument(p.Path, flags, "--mode", "none"))(t)
			s := x.always(t, x.serve(t, app).Address)
			if got := must(x.Run(app, s, "", "Main"))(t); got != p.Expected {
				t.Errorf("got %q, want %q", got, p.Expected)
			}
			remote := 0
			for method, c := range must(x.Report(app, s.Dir))(t) {
				remote += c.Remote
				t.Logf("%s: %d remote, %v", method, c.Remote, c.Reasons)
			}
			if remote == 0 {
				t.Error("no call was remote")
			}
		})
	}
}
