package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/offloading"
)

// judgedStates is how many states each method is run in.
const judgedStates = 12

// state has ART run each method from the extracted dex, with only the listed state.
func (x exam) state(t *testing.T) {
	for _, app := range x.Programs(t) {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			plan := x.offload(t, app.Path)
			plan.check(t, app)
			var claims []offloading.Claim
			for _, e := range app.Methods {
				for _, name := range append([]string{e.Prefix()}, e.Keys["also"]...) {
					if v := plan.find(t, name); v.Offloadable {
						claims = append(claims, offloading.Claim{Method: v.Method, Like: e, Reads: v.Reads, Writes: v.Writes, Remade: v.Remade})
					} else if name != e.Prefix() && e.Has("offloadable") {
						t.Errorf("%s is blocked (%s) by %v", v.Method, v.Reason, v.BlockedBy)
					}
				}
			}
			if len(claims) == 0 {
				t.Fatal("nothing is offloadable")
			}
			var libraryClasses []string
			states := judgedStates
			switch app.Name {
			case "Written":
				// Few at a time, and not neighbours, so that a method seldom gets code that only another asked for.
				const stride = 37
				size := 4
				if testapks.Everything() {
					size = 1
				}
				var mixed []offloading.Claim
				for first := range stride {
					for i := first; i < len(claims); i += stride {
						mixed = append(mixed, claims[i])
					}
				}
				claims = mixed
				for group := range slices.Chunk(claims, size) {
					x.extract(t, app, group)
				}
			case "Generated":
				x.extract(t, app, claims)
			default:
				libraryClasses, states = x.extract(t, app, claims), judgedStates/3
			}
			for i, difference := range x.Judge(t, app, claims, states, libraryClasses...) {
				if difference != "" {
					t.Errorf("%v\n\t%s\n\t%s", claims[i], x.Source(claims[i].Like), difference)
				}
			}
			t.Logf("judged %d methods in %d states each", len(claims), states)
		})
	}
}

// extract gives the claims one dex file. It returns the classes in it, but for those of the fixtures.
func (x exam) extract(t *testing.T, app offloading.App, claims []offloading.Claim) (classes []string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "extracted.zip")
	flags := []string{"--extract", out}
	for i := range claims {
		claims[i].Dex = out
		flags = append(flags, "--method", claims[i].Method)
	}
	x.offload(t, app.Path, flags...)
	for name := range methodsOf(t, out) {
		if strings.Contains(name, "Main;->") || strings.Contains(name, ";->reset(I)") && strings.HasPrefix(name, "Lstate/") {
			t.Errorf("%s was extracted for %s, which does not need it", name, claims[0].Method)
		}
	}
	for _, class := range classesOf(t, out) {
		if name := strings.Trim(class.Pool.Type(class.Type), "L;"); !strings.HasPrefix(name, "libraries/") {
			classes = append(classes, name)
		}
	}
	return classes
}

// judgeCanFail gives the judge the state that the comments list, which must pass, and then the same without each path in
// turn, which must not. So those lists are the least.
func (x exam) judgeCanFail(t *testing.T) {
	app := x.Programs(t)[0]
	plan := methodsOf(t, app.Path)
	var claims []offloading.Claim
	var dropped []string
	for _, e := range app.Methods {
		if !e.Has("reads") {
			continue
		}
		whole := offloading.Claim{Like: e, Dex: app.Path, Reads: e.Keys["reads"], Writes: e.Keys["writes"]}
		for name := range plan {
			if strings.HasPrefix(name, e.Prefix()) {
				whole.Method = name
			}
		}
		claims, dropped = append(claims, whole), append(dropped, "")
		for i, path := range whole.Reads {
			less := whole
			less.Reads = slices.Delete(slices.Clone(whole.Reads), i, i+1)
			claims, dropped = append(claims, less), append(dropped, "the read of "+path)
		}
		for i, path := range whole.Writes {
			less := whole
			less.Writes = slices.Delete(slices.Clone(whole.Writes), i, i+1)
			claims, dropped = append(claims, less), append(dropped, "the write of "+path)
		}
	}
	for i, difference := range x.Judge(t, app, claims, judgedStates) {
		switch {
		case dropped[i] == "" && difference != "":
			t.Errorf("%v\n\t%s", claims[i], difference)
		case dropped[i] != "" && !strings.HasPrefix(difference, "in state"):
			t.Errorf("%s: without %s, the judge said %q", claims[i].Method, dropped[i], difference)
		}
	}
	t.Logf("tried %d lists", len(claims))
}
