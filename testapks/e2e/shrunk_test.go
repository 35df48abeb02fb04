package e2e

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report"
	model "github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func TestShrunkPrograms(t *testing.T) {
	for _, program := range testapks.Shrunk(t) {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			// The programs print stack traces.
			checkProgram(t, program.Program, everyForm...)
			checkProgram(t, program.Original, everyForm...)

			out, _ := instrument(t, program.Path, rewrite.Options{})
			r := prepare(t, "-cp", out, "Main").expect(t, program.Expected, 0)
			names, err := mapping.ReadFile(program.Mapping)
			if err != nil {
				t.Fatal(err)
			}
			arranged, err := model.New(read(t, out, r.recordings), model.Options{Names: names})
			if err != nil {
				t.Fatal(err)
			}
			var text strings.Builder
			if err := report.JSON(&text, arranged, report.Options{}); err != nil {
				t.Fatal(err)
			}
			var document struct {
				Methods []struct {
					Method, File string
					Lines        []struct {
						Line, Count   int
						Inlined, File string
					}
				}
			}
			if err := json.Unmarshal([]byte(text.String()), &document); err != nil {
				t.Fatal(err)
			}
			// Line 14 of Prices.java tests each of 13 items in three totals, and line 9 throws once.
			got := map[int]int{}
			for _, m := range document.Methods {
				for _, line := range m.Lines {
					if source := cmp.Or(line.Inlined, m.Method); strings.HasPrefix(source, "Lcom/example/shop/Prices;->") {
						if file := cmp.Or(line.File, m.File); file != "Prices.java" {
							t.Errorf("%s is in %s", source, file)
						}
						got[line.Line] += line.Count
					}
				}
			}
			if got[14] != 39 || got[9] != 1 {
				t.Errorf("the counts of Prices.java's lines are %v", got)
			}
		})
	}
}

func TestPatternsUseOriginalNames(t *testing.T) {
	shrunk := testapks.Shrunk(t)
	program := shrunk[slices.IndexFunc(shrunk, func(p testapks.ShrunkProgram) bool { return p.Name == "r8-lines" })]
	options := rewrite.Options{Include: []string{"com.example.shop.Basket#total"}}
	if _, err := rewrite.Run(t.Context(), opened.App(t, program.Path), t.TempDir()+"/out.zip", options); err == nil || !strings.Contains(err.Error(), "--mapping") {
		t.Errorf("without the mapping: %v", err)
	}
	options.Mapping = program.Mapping
	out, result := instrument(t, program.Path, options)
	r := prepare(t, "-cp", out, "Main").expect(t, program.Expected, 0)
	if p := read(t, out, r.recordings); result.Rewritten != 1 || p.Methods[0].Calls != 3 {
		t.Errorf("probed %d methods, and the first has %d calls", result.Rewritten, p.Methods[0].Calls)
	}

	options.Mapping = shrunk[slices.IndexFunc(shrunk, func(p testapks.ShrunkProgram) bool { return p.Name == "r8-pc" })].Mapping
	if _, err := rewrite.Run(t.Context(), opened.App(t, program.Path), t.TempDir()+"/out.zip", options); err == nil || !strings.Contains(err.Error(), "another build") {
		t.Errorf("with another build's mapping: %v", err)
	}
}
