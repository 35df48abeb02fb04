package rank

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/offload/statepath"
	"github.com/dexwright/dexwright/testapks/planned"
)

const source = "testdata/Main.java"

// names returns the names of the roots as the source has them.
func names(roots []Root) (list []string) {
	for _, r := range roots {
		class, name, _ := statepath.Member(r.Method.Name)
		if name == "<init>" {
			name = strings.TrimSuffix(class[strings.LastIndexAny(class, "L$")+1:], ";")
		}
		list = append(list, name)
	}
	return list
}

func expectOrder(t *testing.T, roots []Root, want ...string) {
	t.Helper()
	got := slices.DeleteFunc(names(roots), func(name string) bool { return !slices.Contains(want, name) })
	if !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}

func TestRoots(t *testing.T) {
	program := planned.Compile(t, source)
	_, plan := planned.App(t, program)
	roots := Roots(plan, nil)

	t.Run("are those that the source marks", func(t *testing.T) {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for _, match := range regexp.MustCompile(`(\w+)\(.* // root\b`).FindAllSubmatch(text, -1) {
			want = append(want, string(match[1]))
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(names(roots)))); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("by estimate", func(t *testing.T) {
		expectOrder(t, roots, "neverRun", "twoLoops", "callsInLoop", "oneLoop", "overArray", "outer", "straight", "deadCallee")
		expectOrder(t, roots, "recursive", "oneLoop")
	})
}
