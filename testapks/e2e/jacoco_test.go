package e2e

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

// jacocoWorkloads has the libraries of each workload, and the lines that ran although JaCoCo says that they did not.
var jacocoWorkloads = map[string]struct{ jars, alsoRan []string }{
	// The second line throws, since Android has no records, and so JaCoCo loses the first too.
	"gson":  {[]string{"gson"}, []string{"ReflectionHelper.java:18", "ReflectionHelper.java:183"}},
	"bzip2": {[]string{"commons-compress"}, nil},
	// D8 has moved a call of Integer.valueOf from this line to before the if that guards it.
	"math3":    {[]string{"commons-math3"}, []string{"ResizableDoubleArray.java:557"}},
	"baksmali": {[]string{"baksmali", "dexlib2", "smali-util", "guava"}, nil},
}

// A jacocoReport has the lines and methods of a report in JaCoCo's format, and whether each is covered.
type jacocoReport struct{ lines, methods map[string]bool }

func parseJaCoCo(t *testing.T, text string) jacocoReport {
	t.Helper()
	var document struct {
		Packages []struct {
			Name    string `xml:"name,attr"`
			Classes []struct {
				Name    string `xml:"name,attr"`
				Methods []struct {
					Name     string `xml:"name,attr"`
					Desc     string `xml:"desc,attr"`
					Counters []struct {
						Covered int `xml:"covered,attr"`
					} `xml:"counter"`
				} `xml:"method"`
			} `xml:"class"`
			Files []struct {
				Name  string `xml:"name,attr"`
				Lines []struct {
					Number  int `xml:"nr,attr"`
					Covered int `xml:"ci,attr"`
				} `xml:"line"`
			} `xml:"sourcefile"`
		} `xml:"package"`
	}
	if err := xml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	r := jacocoReport{map[string]bool{}, map[string]bool{}}
	for _, p := range document.Packages {
		if p.Name == "" {
			continue // The workload's driver has none of JaCoCo's probes.
		}
		for _, c := range p.Classes {
			for _, m := range c.Methods {
				r.methods[c.Name+"."+m.Name+m.Desc] = m.Counters[0].Covered > 0
			}
		}
		for _, f := range p.Files {
			for _, line := range f.Lines {
				r.lines[fmt.Sprintf("%s/%s:%d", p.Name, f.Name, line.Number)] = line.Covered > 0
			}
		}
	}
	return r
}

// coveredOnlyIn returns the lines that are covered in a and not in b, without their folders. It leaves out those that
// only a collection runs.
func coveredOnlyIn(a, b jacocoReport) (lines []string) {
	for _, line := range slices.Sorted(maps.Keys(a.lines)) {
		short := line[strings.LastIndexByte(line, '/')+1:]
		if a.lines[line] && !b.lines[line] && !linesUpToTheCollector.MatchString(short) {
			lines = append(lines, short)
		}
	}
	return lines
}

// Both tools measure the same run on ART. The judge's analysis is of the class files, and ours of D8's debug build.
func TestSameCoverageAsJaCoCo(t *testing.T) {
	const tools, jars = "../../internal/report/coverage/testdata/jacoco/", "/usr/share/java/"
	workloads := testapks.Workloads(t)
	testapks.R8(t)
	cache, err := testapks.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	dump := filepath.Join(t.TempDir(), "dump.dex")
	testapks.Run(t, "artdex", dump, tools+"Dump.java")
	for _, program := range workloads {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			workload, zip := jacocoWorkloads[program.Name], program.Name+".zip"
			probes, file := filepath.Join(t.TempDir(), "probes"), filepath.Join(t.TempDir(), "report.xml")
			prepare(t, "-cp", dump+":"+filepath.Join(cache, "jacoco", zip), "Dump", probes).expect(t, program.Expected, 0)
			args := []string{
				"-cp", jars + "org.jacoco.core.jar:" + jars + "org.jacoco.report.jar:" + jars + "asm-all.jar",
				tools + "Analyze.java", probes, file,
			}
			for _, jar := range workload.jars {
				args = append(args, jars+jar+".jar")
			}
			testapks.Run(t, "java", args...)
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want := parseJaCoCo(t, string(text))

			out, _ := instrument(t, filepath.Join(cache, "coverage", zip), rewrite.Options{Mode: rewrite.Coverage})
			run := prepare(t, "-cp", out, "Main").expect(t, program.Expected, 0)
			r, err := report.Load(report.Input{App: out, Recordings: []string{run.recordings}})
			if err != nil {
				t.Fatal(err)
			}
			var ours strings.Builder
			if err := report.JaCoCo(&ours, r, report.Options{}); err != nil {
				t.Fatal(err)
			}
			got := parseJaCoCo(t, ours.String())

			if lost := coveredOnlyIn(want, got); lost != nil || r.Counters.Lines.Covered < 1000 {
				t.Errorf("%d lines are covered, and only JaCoCo has %v", r.Counters.Lines.Covered, lost)
			}
			if diff := cmp.Diff(workload.alsoRan, coveredOnlyIn(got, want)); diff != "" {
				t.Error("lines that JaCoCo has as missed:", diff)
			}
			if a, b := len(got.lines), len(want.lines); max(a-b, b-a) > b/1000 {
				t.Errorf("%d lines count, and %d for JaCoCo", a, b)
			}
			for method, covered := range want.methods {
				mustRun := covered && !slices.Contains(upToTheCollector, "L"+strings.Replace(method, ".", ";->", 1))
				if ran, counts := got.methods[method]; !counts || mustRun && !ran {
					t.Errorf("%s: counts %t, covered %t; JaCoCo has covered %t", method, counts, ran, covered)
				}
			}
			if len(got.methods) != len(want.methods) {
				t.Errorf("%d methods count, and %d for JaCoCo", len(got.methods), len(want.methods))
			}
		})
	}
}
