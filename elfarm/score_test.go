package elfarm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/testapks/native"
)

const (
	leastPrecision = 0.99
	leastRecall    = 0.98
)

// checkScore measures the precision and recall of call sites. One that is marked dead counts neither way.
func checkScore(t *testing.T, build *native.Build, result *elfarm.Result) {
	type site struct {
		elfarm.Place
		function string
	}
	unmatched := map[site]bool{}
	for _, call := range result.Calls {
		unmatched[site{call.Place, call.Function}] = true
	}
	var found, missed int
	for _, l := range build.Libraries {
		for _, s := range l.Sites {
			key := site{elfarm.Place{Library: l.Name, Address: s.Address}, s.Function}
			switch {
			case s.Dead:
			case unmatched[key]:
				found++
			default:
				missed++
				t.Logf("missed %s: %s %#x in %s, %s", s.Function, l.Name, s.Address, l.SymbolAt(s.Address).Name, s.Source)
			}
			delete(unmatched, key)
		}
	}
	for _, call := range result.Calls {
		if unmatched[site{call.Place, call.Function}] {
			t.Logf("false %s: %s", call.Function, fixtureLibrary(t, build, call.Library).Describe(call.Address))
		}
	}
	precision := float64(found) / float64(max(found+len(unmatched), 1))
	recall := float64(found) / float64(found+missed)
	t.Logf("%s: %d sites, %d found, %d missed, %d false: precision %.2f%%, recall %.2f%%",
		build.Config, found+missed, found, missed, len(unmatched), 100*precision, 100*recall)
	if precision < leastPrecision || recall < leastRecall {
		t.Errorf("want a precision of %v and a recall of %v", leastPrecision, leastRecall)
	}
}

// checkTruth makes sure that a build has the hard cases, and that its sites agree with the comments in the source.
func checkTruth(t *testing.T, build *native.Build) {
	var sites, shared, outlined, dead int
	called := map[string]bool{}
	for _, l := range build.Libraries {
		for i, s := range l.Sites {
			sites++
			called[s.Function] = true
			if i > 0 && l.Sites[i-1].Address == s.Address {
				shared++
			}
			if strings.HasPrefix(l.SymbolAt(s.Address).Name, "OUTLINED_FUNCTION") {
				outlined++
			}
			if s.Dead {
				dead++
			}
		}
	}
	t.Logf("%d sites of %d functions: %d share an instruction with another, %d are outlined, %d are dead",
		sites, len(called), shared, outlined, dead)
	if sites < 250 || shared == 0 || dead != 2 || build.Level == "Oz" && build.Target != "thumb1" && outlined == 0 {
		t.Error("the build lacks a kind of site")
	}
	for _, n := range build.Natives {
		for _, function := range n.Want["jni"] {
			if !called[function] {
				t.Errorf("%s: no site calls %s", n.Source, function)
			}
		}
	}
}

func fixtureLibrary(t *testing.T, build *native.Build, name string) *native.Library {
	t.Helper()
	i := slices.IndexFunc(build.Libraries, func(l *native.Library) bool { return l.Name == name })
	if i < 0 {
		t.Fatalf("the result names a library %q", name)
	}
	return build.Libraries[i]
}
