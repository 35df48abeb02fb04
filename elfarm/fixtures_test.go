package elfarm_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/testapks/native"
)

var keepFixtures = flag.String("keep", "", "build the C and C++ fixtures in this `folder`, and keep them")

// TestFixtures builds the libraries of testapks/native for each target and level, and judges their analysis.
func TestFixtures(t *testing.T) {
	for _, config := range native.Configs() {
		t.Run(config.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if *keepFixtures != "" {
				dir = filepath.Join(*keepFixtures, config.String())
				if err := os.RemoveAll(dir); err != nil {
					t.Fatal(err)
				}
			}
			build := native.Compile(t, config, dir)
			t.Run("truth", func(t *testing.T) { checkTruth(t, build) })
			result := analyzeFixtures(t, build, nil)
			t.Run("score", func(t *testing.T) { checkScore(t, build, result) })
			t.Run("bindings", func(t *testing.T) { checkBindings(t, build, result) })
			t.Run("summaries", func(t *testing.T) { checkSummaries(t, build, result) })
			t.Run("reach", func(t *testing.T) { checkReach(t, build, result) })
			t.Run("activity", func(t *testing.T) { checkActivity(t, result) })
			if config.Level == "Oz" {
				t.Run("mutants", func(t *testing.T) { checkMutants(t, build) })
			}
			if config.Level == "O2" && (config.Target == "thumb" || config.Target == "arm64") {
				t.Run("undeclared", func(t *testing.T) { checkUndeclared(t, build) })
				t.Run("relocations", func(t *testing.T) { checkVariants(t, build) })
			}
		})
	}
}

// analyzeFixtures analyses a build's libraries, with other contents for those that replaced names.
func analyzeFixtures(t *testing.T, build *native.Build, replaced map[string][]byte) *elfarm.Result {
	t.Helper()
	var libraries []elfarm.Library
	for _, l := range build.Libraries {
		data, ok := replaced[l.Name]
		if !ok {
			data = l.Data
		}
		libraries = append(libraries, elfarm.Library{Name: l.Name, Data: data})
	}
	var declarations []elfarm.Declaration
	for _, n := range build.Natives {
		declarations = append(declarations, elfarm.Declaration{Method: n.Method, Static: n.Static})
	}
	result, err := elfarm.Analyze(t.Context(), libraries, declarations)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// checkVariants wants one answer, whatever the format of the relocations, and with or without section headers.
func checkVariants(t *testing.T, build *native.Build) {
	plain, objects := build.Variants(t, "libplain.so"), build.Variants(t, "libobjects.so")
	var want *elfarm.Result
	for i, variant := range plain {
		got := analyzeFixtures(t, build, map[string][]byte{"libplain.so": variant.Data, "libobjects.so": objects[i].Data})
		if i == 0 {
			want = got
			if len(want.Calls) == 0 {
				t.Fatal("no calls were found")
			}
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("-%s +%s:\n%.3000s", plain[0].Name, variant.Name, diff)
		}
	}
}
