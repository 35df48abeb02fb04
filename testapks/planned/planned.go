// Package planned gives tests the plan for offloading an app.
package planned

import (
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/testapks"
)

// App analyses an app with the default options. It stays open until the test ends.
func App(t testing.TB, path string) (*apk.App, *offload.Plan) {
	t.Helper()
	app, err := apk.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { app.Close() })
	graph, err := callgraph.Build(t.Context(), app, callgraph.Options{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := offload.Analyze(t.Context(), graph, offload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return app, plan
}

// Compile returns the path of a dex file made from Java sources.
func Compile(t testing.TB, sources ...string) string {
	t.Helper()
	dex := filepath.Join(t.TempDir(), "program.dex")
	testapks.Run(t, "artdex", append([]string{dex}, sources...)...)
	return dex
}
