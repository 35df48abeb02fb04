package coverage_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

type format = func(io.Writer, *coverage.Report, report.Options) error

func export(t *testing.T, r *coverage.Report, write format, name string) string {
	t.Helper()
	var text strings.Builder
	path := filepath.Join(t.TempDir(), name)
	if err := write(&text, r, report.Options{Title: `a "b" & <c>`}); err != nil || os.WriteFile(path, []byte(text.String()), 0o600) != nil {
		t.Fatal("cannot export:", err)
	}
	return path
}

// validate checks both XML formats against their DTDs.
func validate(t *testing.T, r *coverage.Report) {
	t.Helper()
	for name, write := range map[string]format{"jacoco": report.JaCoCo, "cobertura": report.Cobertura} {
		testapks.Run(t, "xmllint", "--noout", "--nonet", "--dtdvalid", built(t, name+".dtd"), export(t, r, write, name+".xml"))
	}
}

// genhtml checks that LCOV's own tool reads the report without a complaint, and finds its totals.
func genhtml(t *testing.T, r *coverage.Report, options ...string) {
	t.Helper()
	args := append([]string{"--branch-coverage", "-o", t.TempDir(), export(t, r, report.LCOV, "lcov.info")}, options...)
	said, err := exec.Command(testapks.Tool(t, "genhtml"), args...).CombinedOutput()
	if err != nil || strings.Contains(string(said), "WARNING") {
		t.Fatalf("%v\n%s", err, said)
	}
	for name, c := range map[string]coverage.Counter{"line": r.Counters.Lines, "function": r.Counters.Methods, "branch": r.Counters.Branches} {
		if want := fmt.Sprintf("(%d of %d %s", c.Covered, c.Total(), name); !strings.Contains(string(said), want) {
			t.Errorf("want %s in\n%s", want, said)
		}
	}
}

func TestExportsAreReadByTheirTools(t *testing.T) {
	repository := t.TempDir()
	if err := os.CopyFS(filepath.Join(repository, "src"), os.DirFS("testdata/cases")); err != nil {
		t.Fatal(err)
	}
	in := runCases(t, "debug", rewrite.Paths)
	var err error
	if in.Sources, err = coverage.FindSources([]string{filepath.Join(repository, "src")}); err != nil {
		t.Fatal(err)
	}
	r := load(t, in)
	validate(t, r)
	genhtml(t, r)

	// diff-cover lists the missed lines among those that a commit adds.
	inRepository := func(tool string, args ...string) {
		t.Helper()
		cmd := exec.Command(testapks.Tool(t, tool), args...)
		cmd.Dir, cmd.Env = repository, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "EMAIL=t@example.com", "GIT_AUTHOR_NAME=t", "GIT_COMMITTER_NAME=t")
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s %v: %v\n%s", tool, args, err, said)
		}
	}
	inRepository("git", "init")
	inRepository("git", "commit", "--allow-empty", "-m", "nothing")
	inRepository("git", "add", "src")
	inRepository("git", "commit", "-m", "everything")
	inRepository("diff-cover", export(t, r, report.Cobertura, "cobertura.xml"), "--compare-branch", "HEAD~", "--json-report", "read.json")
	var read struct {
		Files map[string]struct {
			Missed []int `json:"violation_lines"`
		} `json:"src_stats"`
	}
	if text, err := os.ReadFile(filepath.Join(repository, "read.json")); err != nil || json.Unmarshal(text, &read) != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	for f := range r.Files() {
		var missed []int
		for _, line := range f.Lines {
			if line.Count == 0 {
				missed = append(missed, line.Number)
			}
		}
		if got := read.Files["src/"+f.Name].Missed; missed == nil || !slices.Equal(got, missed) {
			t.Errorf("%s: diff-cover finds %v missed, want %v", f.Name, got, missed)
		}
	}
}

func TestOddNamesLeaveExportsValid(t *testing.T) {
	var methods []*profile.Method
	for _, name := range []string{"<init>", `a "b", & c`, "x\nDA:1,1\x00\x1b", "\xff\ufffe"} {
		methods = append(methods, &profile.Method{
			Class: "Lp&q/A<'>;", Name: name, Signature: "()V", SourceFile: "A\n<.kt", Calls: 1,
			Instructions: []profile.Instruction{{Line: int32(len(methods) + 2), Op: dexfmt.IfEqz, Count: 1}, {PC: 2, Line: 9}},
			Blocks:       []profile.Span{{Start: 0, End: 1}, {Start: 1, End: 2}},
			Edges:        []profile.Edge{{To: 1, Count: 1}, {To: 1}},
		})
	}
	r, err := coverage.New(&profile.Profile{Methods: methods}, coverage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	validate(t, r)
	genhtml(t, r, "--no-source")
}

func TestCodeWithoutLinesIsInTheXML(t *testing.T) {
	r := neverRun(t, "classes_tc_proguard.dex")
	if c := r.Counters; c.Lines.Total() != 0 || c.Methods.Missed == 0 || c.Branches.Missed == 0 {
		t.Errorf("%+v", c)
	}
	if warnings := report.SourceWarnings(r, true); len(warnings) != 1 || !strings.Contains(warnings[0], "no line numbers") {
		t.Errorf("the warnings are %q", warnings)
	}
	validate(t, r)
}
