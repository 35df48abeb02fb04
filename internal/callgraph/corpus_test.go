package callgraph

import (
	"bytes"
	"crypto/sha256"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// checkShape checks what holds of every graph.
func checkShape(t *testing.T, g *Graph) {
	t.Helper()
	for _, e := range g.Entries {
		if !e.Method.Reachable || e.Method.Def == nil {
			t.Errorf("the entry point %s is not a reachable method of the app's", e.Method.Name)
		}
	}
	checked := map[**Method]bool{}
	for id, m := range g.Methods {
		if m.ID != id {
			t.Fatalf("%s has the ID %d at %d", m.Name, m.ID, id)
		}
		for i, site := range m.Sites {
			if i > 0 && site.PC < m.Sites[i-1].PC {
				t.Errorf("the sites of %s are out of order", m.Name)
			}
			if !m.Reachable || len(site.Targets) == 0 || checked[&site.Targets[0]] {
				continue
			}
			checked[&site.Targets[0]] = true
			for j, target := range site.Targets {
				if !target.Reachable || j > 0 && target.ID <= site.Targets[j-1].ID {
					t.Errorf("%s calls %s, which is not reachable or out of order", m.Name, target.Name)
				}
			}
		}
	}
}

// edgesAt counts the virtual-call edges that one graph has in the methods that are reachable in another.
func edgesAt(g, in *Graph) (edges int) {
	for _, m := range in.appMethods() {
		for _, site := range g.Methods[m.ID].Sites {
			if m.Reachable && site.Kind == Virtual {
				edges += len(site.Targets)
			}
		}
	}
	return edges
}

func TestVTAHasHalfTheEdgesOfCHA(t *testing.T) {
	t.Parallel()
	const largest = 34_000 // methods
	var vta, cha, chaAtSameSites int
	for _, app := range testapks.Corpus(t) {
		if !testapks.Everything() && (app.Methods > largest || app.MinSDK == 0) {
			continue
		}
		precise, coarse := build(t, app.Path, Options{}), build(t, app.Path, Options{Algorithm: CHA})
		checkShape(t, precise)
		checkShape(t, coarse)
		s, all, same := precise.summary(), edgesAt(coarse, coarse), edgesAt(coarse, precise)
		t.Logf("%s: %d of %d methods, %d sites; edges: %d by VTA, %d by CHA, %d by CHA at the same sites",
			app.Name, s.Reachable, s.Methods, s.VirtualSites, s.VirtualEdges, all, same)
		vta, cha, chaAtSameSites = vta+s.VirtualEdges, cha+all, chaAtSameSites+same
	}
	t.Logf("in all: %d by VTA, %d by CHA, %d by CHA at the same sites", vta, cha, chaAtSameSites)
	if vta == 0 || 2*vta > cha {
		t.Error("VTA has more than half of CHA's edges")
	}
}

func TestOutputIsTheSameEveryTime(t *testing.T) {
	t.Parallel()
	path := testapks.App(t, "app-prod-debug.apk")
	var sums [2][]byte
	for i := range sums {
		hash := sha256.New()
		if err := WriteJSON(hash, View{Graph: build(t, path, Options{})}); err != nil {
			t.Fatal(err)
		}
		sums[i] = hash.Sum(nil)
	}
	if !bytes.Equal(sums[0], sums[1]) {
		t.Error("two runs differ")
	}
}
