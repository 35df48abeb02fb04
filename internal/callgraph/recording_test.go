package callgraph

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func record(t *testing.T, path string, o rewrite.Options) (*Graph, *Recording) {
	t.Helper()
	instrumented, dir := filepath.Join(t.TempDir(), "app.zip"), t.TempDir()
	if _, err := rewrite.Run(t.Context(), opened.App(t, path), instrumented, o); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "artrun", "-Ddexwright.dir="+dir, "-cp", instrumented, "Main")
	g, r, err := BuildRecorded(t.Context(), opened.App(t, instrumented), []string{dir}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g, r
}

// calls spells the targets of each site, and says which methods are reachable.
func calls(g *Graph) map[string]string {
	all := map[string]string{}
	for _, m := range g.appMethods() {
		var text bytes.Buffer
		for _, site := range m.Sites {
			for _, name := range describe([]Site{site}, site.Kind.String()) {
				text.WriteString(name + " ")
			}
			text.WriteString(site.Kind.String() + "\n")
		}
		if m.Reachable {
			text.WriteString("reachable")
		}
		all[m.Name] = text.String()
	}
	return all
}

func TestProbesLeaveNoTrace(t *testing.T) {
	for _, program := range testapks.Workloads(t) {
		if program.Name != "gson" && !testapks.Everything() {
			continue
		}
		for _, o := range []rewrite.Options{{Atomic: true}, {Mode: rewrite.Coverage}, {Mode: rewrite.Calls}} {
			t.Run(program.Name, func(t *testing.T) {
				t.Parallel()
				g, r := record(t, program.Path, o)
				if diff := cmp.Diff(calls(build(t, program.Path, Options{})), calls(g)); diff != "" || r.Ran == 0 || len(r.Missed) > 0 {
					t.Errorf("%d ran, %d missed (-original +instrumented):\n%.2000s", r.Ran, len(r.Missed), diff)
				}
			})
		}
	}
}

func TestRecordingAddsWhatWasMissed(t *testing.T) {
	t.Parallel()
	g, r := record(t, zipOf(t, assemble(t, source(t, "missed.smali"))), rewrite.Options{})
	kinds := map[string]string{}
	for _, miss := range r.Missed {
		if kinds[short(miss.Method)] = miss.Kind; !miss.Method.Reachable {
			t.Errorf("%s ran, but is not reachable", miss.Method.Name)
		}
	}
	want := map[string]string{
		"Hidden.<clinit>": missedInitialiser, "Hidden.<init>": missedConstructor, "Hidden.toString": missedCallback,
		"Hidden.helper": missedFollower,
	}
	if diff := cmp.Diff(want, kinds); diff != "" || r.Ran != 5 {
		t.Errorf("%d ran (-want +got):\n%s", r.Ran, diff)
	}
	if g.Method("LHidden;->unused()V").Reachable {
		t.Error("a method that never ran became reachable")
	}
	got := r.Counts[g.Method("LHidden;->toString()Ljava/lang/String;").ID]
	if diff := cmp.Diff(Counts{Calls: 1, Instructions: 12, Sites: []uint64{3}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
