package cases

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

// complaints returns the kind and place of each HARD and LOCK line of one of ART's verifiers.
func complaints(t *testing.T, verifier, app string) (found []string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), testapks.Tool(t, verifier), app).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) || !strings.Contains(string(output), "methods=") {
		t.Fatalf("%s %s: %v\n%.2000s", verifier, app, err, output)
	}
	for line := range strings.Lines(string(output)) {
		if fields := strings.SplitN(line, "\t", 3); fields[0] == "HARD" || fields[0] == "LOCK" {
			found = append(found, fields[0]+" "+fields[1])
		}
	}
	return found
}

// survey returns what builds cases of an app, and all the blocks that they could leave out.
func survey(t *testing.T, path string) (*maker, []candidate) {
	t.Helper()
	m := &maker{Options: Options{App: []string{path}, Warn: func(...string) {}}, list: &List{dir: t.TempDir()}, ext: opened.App(t, path).Ext()}
	probed, err := m.buildWhole(t.Context(), m.newCase(nil))
	if err != nil {
		t.Fatal(err)
	}
	all, err := findCandidates(t.Context(), m.App, probed, false)
	if err != nil {
		t.Fatal(err)
	}
	return m, all
}

// checkVerifies leaves out every other block, the risky ones too, and with everything also the rest, and then all.
// It returns the number of blocks.
func checkVerifies(t *testing.T, path string) int {
	t.Helper()
	m, all := survey(t, path)
	c := m.newCase(nil)
	var halves [2][]candidate
	for i, block := range all {
		halves[i%2] = append(halves[i%2], block)
	}
	choices, verifiers := [][]candidate{halves[0]}, []string{"artverify14"}
	if testapks.Everything() {
		choices, verifiers = append(choices, halves[1], all), append(verifiers, "artverify")
	}
	for _, leftOut := range choices {
		for name, mode := range map[string]rewrite.Mode{c.Counting: rewrite.Paths, c.Unprobed: rewrite.None} {
			if err := m.build(t.Context(), name, mode, leftOut); err != nil {
				t.Fatal(err)
			}
			for _, verifier := range verifiers {
				if got := complaints(t, verifier, m.list.Path(name)); got != nil {
					before := complaints(t, verifier, path)
					if got = slices.DeleteFunc(got, func(line string) bool { return slices.Contains(before, line) }); len(got) > 0 {
						t.Errorf("%s has new complaints of %s without %d blocks: %.500s", verifier, name, len(leftOut), strings.Join(got, "\n"))
					}
				}
			}
		}
	}
	return len(all)
}

func TestCasesVerify(t *testing.T) {
	var paths []string
	for _, p := range testapks.Torture(t) {
		// These two are large, and have only their tables to try.
		if p.Name != "methodids" && p.Name != "strings" || testapks.Everything() {
			paths = append(paths, p.Path)
		}
	}
	for _, p := range testapks.Workloads(t) {
		if p.Name == "gson" || testapks.Everything() {
			paths = append(paths, p.Path)
		}
	}
	for _, app := range testapks.Corpus(t) {
		if app.Name == "okhttp.d8.039.dex" || app.Name == "com.teleca.jamendo_35.apk" || testapks.Everything() {
			paths = append(paths, app.Path)
		}
	}
	blocks := 0
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { blocks += checkVerifies(t, path) })
	}
	if t.Logf("%d blocks in %d apps", blocks, len(paths)); blocks < 2000 {
		t.Errorf("only %d blocks could be left out", blocks)
	}
}
