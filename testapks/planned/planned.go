// Package planned gives tests the plan for offloading an app.
package planned

import (
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

// App analyses an app with the default options. It stays open until the test ends.
func App(t testing.TB, path string) (*apk.App, *offload.Plan) {
	t.Helper()
	app := opened.App(t, path)
	graph, err := callgraph.Build(t.Context(), app, callgraph.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return app, analyze(t, graph)
}

// Recorded instruments a program and runs its class main on ART. It returns the plan, and what each method ran.
func Recorded(t testing.TB, path, main string) (*offload.Plan, []callgraph.Counts) {
	t.Helper()
	instrumented, recordings := filepath.Join(t.TempDir(), "instrumented.zip"), t.TempDir()
	if _, err := rewrite.Run(t.Context(), opened.App(t, path), instrumented, rewrite.Options{}); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "artrun", "-Ddexwright.dir="+recordings, "-cp", instrumented, main)
	graph, recording, err := callgraph.BuildRecorded(t.Context(), opened.App(t, instrumented), []string{recordings}, callgraph.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return analyze(t, graph), recording.Counts
}

func analyze(t testing.TB, graph *callgraph.Graph) *offload.Plan {
	t.Helper()
	plan, err := offload.Analyze(t.Context(), graph, offload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// Compile returns the path of a dex file made from Java sources.
func Compile(t testing.TB, sources ...string) string {
	t.Helper()
	dex := filepath.Join(t.TempDir(), "program.dex")
	testapks.Run(t, "artdex", append([]string{dex}, sources...)...)
	return dex
}
