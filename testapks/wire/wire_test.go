package wire

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func TestState(t *testing.T) {
	sources, err := filepath.Glob("src/*/*.java")
	if err != nil {
		t.Fatal(err)
	}
	dex := filepath.Join(t.TempDir(), "wire.dex")
	t.Setenv("CLASSPATH", "../../runtime/offload/src")
	testapks.Run(t, "artdex", append([]string{dex}, sources...)...)
	run := func(t *testing.T, class string, args ...string) string {
		return testapks.Run(t, "artrun", append([]string{"-cp", dex, "dexwright.runtime.offload." + class}, args...)...)
	}
	graphs, damaged := 250, 2
	if testapks.Everything() {
		graphs, damaged = 10000, 20
	}

	// The two lines of hexadecimal are samples of version 1 of a request and a reply.
	t.Run("cases", func(t *testing.T) {
		want, err := os.ReadFile("testdata/cases.txt")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), run(t, "Cases")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
	t.Run("random graphs", func(t *testing.T) {
		got := tally(t, run(t, "Trial", "graphs", strconv.Itoa(graphs)))
		if got["threw"] < graphs/10 || got["returned"]+got["threw"] < graphs*99/100 {
			t.Errorf("too few of %d calls ran remotely, or threw: %v", graphs, got)
		}
	})
	t.Run("damaged replies", func(t *testing.T) {
		got := tally(t, run(t, "Trial", "damage", strconv.Itoa(damaged)))
		if got["refused"] < 100 || got["cut"] != got["refused"]+got["well-formed"] {
			t.Errorf("want a cut and a change for each byte, and many refused: %v", got)
		}
	})
}

// tally reads lines of a count and an outcome.
func tally(t *testing.T, output string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for line := range strings.Lines(output) {
		count, outcome, _ := strings.Cut(strings.TrimSpace(line), " ")
		n, err := strconv.Atoi(count)
		if err != nil {
			t.Fatalf("unexpected line %q", line)
		}
		counts[outcome] = n
	}
	t.Log(counts)
	return counts
}
