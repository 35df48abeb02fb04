package remote

import (
	"maps"
	"slices"
	"testing"
)

// devious checks that a call stays local if it has seen what only the server has, even if it goes on as if it had not.
func (x exam) devious(t *testing.T) {
	want := map[string]struct {
		remote  int
		reasons []string
	}{
		"allocate":  {1, []string{"server: memory limit"}},
		"recurse":   {1, []string{"inside a local call", "server: the server met a java.lang.StackOverflowError"}},
		"divide":    {2, nil},
		"className": {2, []string{"server: the server lacks a class"}},
		"show":      {1, []string{"server: an identity hash is shown", "server: the server met a java.lang.NoClassDefFoundError"}},
	}
	names := []string{"app.Devious#append"}
	for name := range want {
		names = append(names, "app.Devious#"+name)
	}
	x.app = must(x.Instrument(x.App, Methods(names...), "--mode", "none"))(t)
	report := x.same(t, x.always(t, x.serve(t, x.app, "--memory-limit", "64").Address), "devious")
	for name, w := range want {
		if c := report["app/Devious."+name]; c.Remote != w.remote || !slices.Equal(slices.Sorted(maps.Keys(c.Reasons)), w.reasons) {
			t.Errorf("%s: got %+v, want %+v", name, c, w)
		}
	}
	if c := report["app/Devious.append"]; c.Remote == 0 {
		t.Errorf("got %+v", c)
	}
}
