package device

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

func TestListenerIsPassedOnlyWhereItCanLoad(t *testing.T) {
	for name, c := range map[string]struct {
		target, given, loadable string
		want, warning           string
	}{
		"usual":           {"a.b", "x.Y", androidXListener, "x.Y," + androidXListener, ""},
		"given already":   {"a.b", junitListener, androidXListener, junitListener, ""},
		"another process": {"a.b.test", "x.Y", androidXListener, "x.Y", "in the process of a.b.test"},
		"no JUnit 4":      {"a.b", "x.Y", "", "x.Y", "has no JUnit 4"},
	} {
		var log strings.Builder
		r := &runner{
			session: &session{Options: Options{Log: &log}, app: &app{Manifest: &apk.Manifest{Package: "a.b"}, probes: []byte{}}},
			plan:    Plan{Arguments: []Argument{{"listener", c.given}}},
		}
		got := r.runnerArguments(&suite{&app{}, apk.Runner{Target: c.target}, c.loadable})
		if len(got) != 1 || got[0].Value != c.want || (log.Len() == 0) != (c.warning == "") || !strings.Contains(log.String(), c.warning) {
			t.Errorf("%s: got %v, and the warning %q", name, got, &log)
		}
	}
}

func TestListenerGoesByTheClassesThatAreDefined(t *testing.T) {
	built := func(name string) *app { return &app{path: filepath.Join(testapks.Android(t), name)} }
	// An instrumented app refers to both base classes, and has neither.
	instrumented := &app{path: filepath.Join(t.TempDir(), "app.apk")}
	release, err := apk.Open(built("release.apk").path)
	if err != nil {
		t.Fatal(err)
	}
	defer release.Close()
	if _, err := rewrite.Run(t.Context(), release, instrumented.path, rewrite.Options{}); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		tests, app *app
		want       string
	}{
		"AndroidX Test":           {built("tests.apk"), instrumented, androidXListener},
		"JUnit alone":             {built("junit.apk"), instrumented, junitListener},
		"both in the app":         {built("debug.apk"), built("tests.apk"), androidXListener},
		"the app as its own test": {instrumented, instrumented, ""},
	} {
		if got, err := chooseListener(c.tests, c.app); got != c.want || err != nil {
			t.Errorf("%s: got %q, want %q: %v", name, got, c.want, err)
		}
	}
}
