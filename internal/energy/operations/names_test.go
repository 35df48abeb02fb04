package operations

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func TestLinesRunTheOperationsInTheirComments(t *testing.T) {
	const source = "testdata/Main.java"
	dir := t.TempDir()
	dex, app := filepath.Join(dir, "classes.dex"), filepath.Join(dir, "app.zip")
	testapks.Run(t, "artdex", dex, source)
	if _, err := rewrite.Run(t.Context(), opened.App(t, dex), app, rewrite.Options{Exclude: []string{"Main$Unprobed"}}); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "artrun", "-Ddexwright.dir="+dir, "-cp", app, "Main")
	run, err := Load(report.Input{App: app, Recordings: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	got, want := map[int]map[string]int{}, map[int]map[string]int{}
	for i, line := range strings.Split(string(text), "\n") {
		if comment := regexp.MustCompile(`[;)] // (.*)`).FindStringSubmatch(line); comment != nil {
			got[i+1], want[i+1] = map[string]int{}, map[string]int{}
			for word := range strings.FieldsSeq(comment[1]) {
				name, times, _ := strings.Cut(word, "*")
				n, _ := strconv.Atoi(times)
				want[i+1][name] = max(n, 1)
			}
		}
	}
	for _, m := range run.Methods {
		for i, in := range m.Instructions {
			for _, o := range m.Operations[i] {
				if line := got[int(in.Line)]; line != nil && in.Count > 0 {
					line[o.Name] += int(in.Count)
				}
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("by line (-want +got):\n%s", diff)
	}
}

func TestEveryOpcodeHasAnOperation(t *testing.T) {
	pool := new(dexfmt.Pool)
	method := &dexfmt.Method{ID: pool.AddMethod("LA;", "f", "V"), Access: dexfmt.Static}
	pool.AddField("LA;", "n", "I")
	wellFormed := regexp.MustCompile(`^([A-Z][A-Za-z]+(_(32bit|64bit|[A-Za-z]+))*|A\.f\(\))$`)
	for code := range 256 {
		op := dexfmt.Op(code)
		if strings.HasPrefix(op.String(), "unused") || op == dexfmt.Data {
			continue
		}
		n := namer{library: &library{report: new(coverage.Report)}, graph: new(cfg.Graph)}
		err := n.graph.Build(method, &dexfmt.Code{
			Pool: pool, Registers: 2, Payloads: make([]dexfmt.Payload, 1),
			Insns: []dexfmt.Insn{{Op: op, Target: 2}, {Op: dexfmt.ReturnVoid}, {Op: dexfmt.Data}},
		})
		if err == nil {
			n.types, err = n.graph.Types()
		}
		if err != nil {
			t.Fatal(op, err)
		}
		for _, o := range n.operations(0) {
			if !wellFormed.MatchString(o.Name) || o.Class == "" {
				t.Errorf("%v is %+v", op, o)
			}
		}
	}
}
