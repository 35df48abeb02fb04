package callgraph

import (
	"testing"

	"github.com/dexwright/dexwright/testapks/opened"
)

func build(t *testing.T, path string, o Options) *Graph {
	t.Helper()
	g, err := Build(t.Context(), opened.App(t, path), o)
	if err != nil {
		t.Fatal(err)
	}
	return g
}
