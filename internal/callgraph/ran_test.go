package callgraph

import (
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
	"github.com/dexwright/dexwright/testapks/opened"
)

// ranOnART returns the names of the methods that ART ran of a program. Some of ART's own tests fail on a busy machine.
func ranOnART(t *testing.T, program testapks.Program, mustPass bool) []string {
	t.Helper()
	scratch := t.TempDir()
	file := filepath.Join(scratch, "counts")
	run := exec.CommandContext(t.Context(), testapks.Tool(t, "artrun"), "--count", file, "-Djava.io.tmpdir="+scratch, "-cp", program.Path, "Main")
	run.Dir = scratch
	if output, err := run.CombinedOutput(); err != nil && mustPass {
		t.Fatalf("%s: %v\n%.2000s", program.Name, err, output)
	}
	counts, err := os.ReadFile(file)
	if err != nil || len(counts) == 0 {
		t.Fatalf("ART counted nothing for %s: %v", program.Name, err)
	}
	var ran []string
	for line := range strings.Lines(string(counts)) {
		name, _, _ := strings.Cut(line, "\t")
		ran = append(ran, name)
	}
	return slices.Compact(ran)
}

// A tally counts the methods that ran, and those of them that a graph lacks.
type tally struct {
	ran, missed, reachable, all int
	kinds                       map[string]int
}

func (sum *tally) add(t *testing.T, program testapks.Program, algorithm Algorithm, names []string) {
	t.Helper()
	app := opened.App(t, program.Path)
	defs, err := classesOf(app)
	if err != nil {
		t.Fatal(err)
	}
	b, err := analyseApp(t.Context(), app, defs, Options{Algorithm: algorithm})
	if err != nil {
		t.Fatal(err)
	}
	var ran []*Method
	for _, name := range names {
		if m := b.Method(name); m != nil && m.Def != nil {
			ran = append(ran, m)
		} else {
			t.Errorf("%s: the graph has no %s", program.Name, name)
		}
	}
	kinds := map[*Method]string{}
	for _, miss := range b.explainMisses(ran) {
		kinds[miss.Method] = miss.Kind
	}
	g, err := b.finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range ran {
		if m.Reachable == (kinds[m] != "") {
			t.Errorf("%s: %s is reachable: %v, and missed as %q", program.Name, m.Name, m.Reachable, kinds[m])
		}
		if !m.Reachable {
			t.Logf("%s: %s: %s", program.Name, m.Name, kinds[m])
			sum.missed++
			sum.kinds[kinds[m]]++
		}
	}
	s := g.summary()
	sum.ran, sum.reachable, sum.all = sum.ran+len(ran), sum.reachable+s.Reachable, sum.all+s.Methods
}

func (sum *tally) expect(t *testing.T, percent int) {
	t.Helper()
	t.Logf("%d ran, %d missed; %d of %d are reachable", sum.ran, sum.missed, sum.reachable, sum.all)
	for _, kind := range slices.Sorted(maps.Keys(sum.kinds)) {
		t.Logf("%5d %s", sum.kinds[kind], kind)
	}
	if sum.ran == 0 || 100*(sum.ran-sum.missed) < percent*sum.ran {
		t.Errorf("fewer than %d%% of the methods that ran are reachable", percent)
	}
}

func TestWorkloadsRunWithinTheGraph(t *testing.T) {
	for _, program := range testapks.Workloads(t) {
		if !testapks.Everything() && program.Name != "gson" && program.Name != "baksmali" {
			continue
		}
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			ran := ranOnART(t, program, true)
			for _, algorithm := range []Algorithm{VTA, RTA, CHA} {
				sum := tally{kinds: map[string]int{}}
				sum.add(t, program, algorithm, ran)
				sum.expect(t, 99)
			}
		})
	}
}

// TestCoroutinesRunWithinTheGraph joins the program with which coverage is tested and Kotlin's library.
func TestCoroutinesRunWithinTheGraph(t *testing.T) {
	t.Parallel()
	testapks.R8(t)
	cache, err := testapks.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	library := fixture.File{Name: "classes2.dex", Data: fixture.DexOf(t, filepath.Join(cache, "coverage", "kotlin.zip"))}
	program := testapks.Program{Name: "kotlin", Path: zipOf(t, fixture.DexOf(t, filepath.Join(cache, "coverage", "debug.zip")), library)}
	ran, sum := ranOnART(t, program, true), tally{kinds: map[string]int{}}
	if !slices.ContainsFunc(ran, func(name string) bool { return strings.Contains(name, "->invokeSuspend(") }) {
		t.Error("no coroutine ran")
	}
	sum.add(t, program, VTA, ran)
	sum.expect(t, 100)
}

func TestARTSuiteRunsWithinTheGraph(t *testing.T) {
	t.Parallel()
	sum := tally{kinds: map[string]int{}}
	for _, program := range testapks.Suite(t) {
		if testapks.Everything() || crc32.ChecksumIEEE([]byte(program.Name))%12 == 0 {
			sum.add(t, program, VTA, ranOnART(t, program, false))
		}
	}
	sum.expect(t, 97)
}
