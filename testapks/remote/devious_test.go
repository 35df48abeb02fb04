package remote

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// devious checks that a call stays local if it has seen what only the server has, even if it goes on as if it had not.
func (x exam) devious(t *testing.T) {
	want := map[string]struct {
		remote  int
		reasons []string
	}{
		"allocate":  {1, []string{"server: memory limit"}},
		"recurse":   {1, []string{"inside a local call", "server: the server met a java.lang.StackOverflowError"}},
		"faulty":    {0, []string{"cannot gather the state: java.lang.NoClassDefFoundError", "server: cannot rebuild the state: java.lang.ExceptionInInitializerError"}},
		"sound":     {3, nil},
		"hash":      {1, []string{"server: an identity hash is shown"}},
		"text":      {2, []string{"server: an identity hash is shown"}},
		"divide":    {2, nil},
		"className": {2, []string{"server: the server lacks a class"}},
		"show":      {1, []string{"server: an identity hash is shown", "server: the server met a java.lang.NoClassDefFoundError"}},
	}
	names := []string{"app.Devious#append", "app.Devious#write"}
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
	for _, name := range []string{"append", "write"} {
		if c := report["app/Devious."+name]; c.Remote == 0 {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func (x exam) shrunk(t *testing.T) {
	dir, core := t.TempDir(), filepath.Join(x.art, "tools/core-classes.jar")
	rules, app := filepath.Join(dir, "rules"), filepath.Join(dir, "app.zip")
	must(0, os.WriteFile(rules, []byte("-keep class Main { *; }"), 0o600))(t)
	must(x.output("javac", "-nowarn", "-source", "8", "-target", "8", "-d", dir, "testdata/shrunk/Main.java"))(t)
	r8 := []string{"java", "-cp", testapks.R8(t), "com.android.tools.r8.R8", "--release", "--lib", core, "--pg-conf", rules, "--output", app}
	must(x.output(append(r8, must(filepath.Glob(filepath.Join(dir, "*.class")))(t)...)...))(t)
	app = must(x.Instrument(app, append(Methods("Main#twice"), "--main-thread", "Main#twice"), "--mode", "none"))(t)
	s := x.always(t, x.serve(t, app).Address)
	if got := must(x.Run(app, s, "", "Main"))(t); got != "4 4 2\n" {
		t.Errorf("it printed %q", got)
	}
	if c := must(x.Report(app, s.Dir))(t)["Main.twice"]; c.Remote != 2 {
		t.Errorf("got %+v", c)
	}
}
