package remote

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/offloading"
)

// fixtures offloads the methods on which the analysis is judged, and compares all that they can reach afterwards.
func (x exam) fixtures(t *testing.T) {
	randomMethods, states := 24, 2
	if testapks.Everything() {
		randomMethods, states = 400, 12
	}
	apps := offloading.Compile(t, 1, randomMethods).Programs(t)
	if !testapks.Everything() {
		apps = apps[:2]
	}
	for _, app := range apps {
		t.Run(app.Name, func(t *testing.T) {
			var names []string
			var input strings.Builder
			for _, e := range app.Methods {
				if e.Has("offloadable") {
					names = append(names, strings.ReplaceAll(e.Class, "/", ".")+"#"+e.Name)
					input.WriteString(app.Call(e) + "\n")
				}
			}
			offloaded := must(x.Instrument(app.Path, Methods(names...), "--mode", "none"))(t)
			s := x.always(t, x.serve(t, offloaded).Address)
			run := func(app string, s Settings) []string {
				return strings.Split(must(x.Run(app, s, input.String(), "judge.Replay", strconv.Itoa(states)))(t), "\n")
			}
			want, got := run(app.Path, Settings{}), run(offloaded, s)
			if len(want) != len(names)*states+1 || len(got) != len(want) {
				t.Fatalf("%d methods gave %d lines, and %d when offloaded", len(names), len(want), len(got))
			}
			for i := range want {
				if got[i] != want[i] {
					from := 0
					for from < min(len(got[i]), len(want[i])) && got[i][from] == want[i][from] {
						from++
					}
					from = max(0, from-100)
					t.Errorf("%s in state %d:\n got %.250s\nwant %.250s", names[i/states], i%states, got[i][from:], want[i][from:])
				}
			}
			local, remote := 0, 0
			for method, c := range must(x.Report(offloaded, s.Dir))(t) {
				local, remote = local+c.Local, remote+c.Remote
				if c.Local > 0 {
					t.Logf("%s: %d remote, %v", method, c.Remote, c.Reasons)
				}
			}
			if t.Logf("%d methods: %d remote calls, %d local", len(names), remote, local); remote < len(names)*states*2/3 {
				t.Error("too few calls were remote")
			}
		})
	}
}
