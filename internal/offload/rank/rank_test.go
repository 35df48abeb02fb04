package rank

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/offload/statepath"
	"github.com/dexwright/dexwright/testapks"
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
		// A recursion in a loop costs what a loop in a loop does.
		work := func(name string) float64 { return roots[slices.Index(names(roots), name)].Work }
		if ratio := work("tree") / work("twoLoops"); ratio < 0.5 || ratio > 2 {
			t.Errorf("tree has %.1f times the work of twoLoops", ratio)
		}
	})
	t.Run("by a recording", func(t *testing.T) {
		measured := Roots(planned.Recorded(t, program, "Main"))
		expectOrder(t, measured, "oneLoop", "callsInLoop", "twoLoops", "straight", "neverRun", "deadCallee")

		// ART counts the instructions. Of inner's 42 calls, callsInLoop makes 40.
		counts := filepath.Join(t.TempDir(), "counts.tsv")
		testapks.Run(t, "artrun", "--count", counts, "-cp", program, "Main")
		ran := instructions(t, counts)
		for name, want := range map[string]Root{
			"oneLoop":     {Calls: 3, Work: ran["oneLoop"] / 3},
			"recursive":   {Calls: 3, Work: ran["recursive"] / 3},
			"locksItsOwn": {Calls: 1, Work: ran["locksItsOwn"] + ran["locked"] + ran["LMain$Key;"]/51},
			"sorts":       {Calls: 1, Work: ran["sorts"] + ran["compare"] + ran["LMain$ByRemainder;"] + ran["LMain$Key;"]*50/51},
			"callsInLoop": {Calls: 2, Work: (ran["callsInLoop"] + ran["inner"]*40/42) / 2},
		} {
			if got := measured[slices.Index(names(measured), name)]; got.Calls != want.Calls || math.Abs(got.Work-want.Work) > 1e-6 {
				t.Errorf("%s has %d calls of %v instructions, want %d of %v", name, got.Calls, got.Work, want.Calls, want.Work)
			}
		}
	})
}

// instructions sums a file of artrun --count by the methods' plain names, and constructors by their class.
func instructions(t *testing.T, path string) map[string]float64 {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sums := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		columns := strings.Fields(line)
		count, err := strconv.ParseFloat(columns[2], 64)
		if err != nil {
			t.Fatal(err)
		}
		class, name, _ := statepath.Member(columns[0])
		if name == "<init>" {
			name = class
		}
		sums[name] += count
	}
	return sums
}
