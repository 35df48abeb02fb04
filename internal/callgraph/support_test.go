package callgraph

import (
	"testing"

	"github.com/dexwright/dexwright/apk"
)

func openApp(t *testing.T, path string) *apk.App {
	t.Helper()
	app, err := apk.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = app.Close() })
	return app
}

func build(t *testing.T, path string, o Options) *Graph {
	t.Helper()
	g, err := Build(t.Context(), openApp(t, path), o)
	if err != nil {
		t.Fatal(err)
	}
	return g
}
