package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/browser"
	"github.com/dexwright/dexwright/testapks/powersim"
	"github.com/dexwright/dexwright/testapks/recorded"
)

// attributed is what the tests read of the JSON. How true its figures are is for package powersim to judge.
type attributed struct {
	Lines, Methods, Classes []attributedPart
	APIs                    []struct {
		Callee string
		Joules float64
	}
	Totals map[string]struct{ Joules float64 }
}

type attributedPart struct {
	File              string
	Line              int
	Joules, Low, High float64
}

func attributeAsJSON(t *testing.T, args ...string) (a attributed) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "energy.json")
	testapks.Run(t, "dexwright", slices.Concat([]string{"energy", "attribute", "--format", "json", "-o", path}, args)...)
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &a)
	}
	if err != nil || len(a.Lines) == 0 {
		t.Fatalf("got %v from %.200s", err, data)
	}
	return a
}

// The log is simulated, over a real trace.
func TestEnergyAttribute(t *testing.T) {
	lab := powersim.Lab{Dexwright: "dexwright", Artrun: testapks.Tool(t, "artrun"), Dir: t.ArtifactDir()}
	sources, dex := recorded.Path("powersim/testdata/programs"), filepath.Join(lab.Dir, "programs.dex")
	testapks.Run(t, "artdex", dex, filepath.Join(sources, "Phases.java"), filepath.Join(sources, "Work.java"))
	app, err := lab.Instrument(t.Context(), dex)
	if err != nil {
		t.Fatal(err)
	}
	trace, err := lab.Record(t.Context(), app, "Phases", "1", "120", "2000", "2")
	if err != nil {
		t.Fatal(err)
	}
	simulation, err := powersim.Simulate(trace, 1)
	if err != nil {
		t.Fatal(err)
	}
	flags, err := simulation.Write(lab.Dir, powersim.Conditions{NoOffset: true})
	if err != nil {
		t.Fatal(err)
	}
	args := slices.Concat([]string{app, trace.Recordings, "--source", sources}, flags)
	a := attributeAsJSON(t, args...)
	write := func(t *testing.T, format string, args ...string) string {
		path := filepath.Join(t.ArtifactDir(), "energy."+format)
		testapks.Run(t, "dexwright", slices.Concat([]string{"energy", "attribute", "--format", format, "-o", path}, args)...)
		return path
	}

	t.Run("sums", func(t *testing.T) { checkSums(t, a) })
	t.Run("pprof", func(t *testing.T) { checkEnergyProfile(t, a, write(t, "pprof", args...)) })
	t.Run("html", func(t *testing.T) {
		p := browser.Open(t, write(t, "html", args...))
		checkEnergyPage(p, a)
		page, err := os.ReadFile(write(t, "html", withMarkup(t, app, trace.Recordings, sources)...))
		if err != nil {
			t.Fatal(err)
		}
		p.Load(page)
		checkTimePage(p)
	})
	t.Run("scripts", func(t *testing.T) {
		runScripts(t, filepath.Join("testdata", "attribute"), map[string]string{
			"APP": app, "RUN": trace.Recordings, "SOURCES": sources, "LOG": filepath.Join(lab.Dir, "power.csv"), "DEVICE": filepath.Join(lab.Dir, "device.json"),
			"STORED": recorded.Path("../profile/testdata/v1"),
		})
	})
}

func checkSums(t *testing.T, a attributed) {
	charged := a.Totals["instructions"].Joules + a.Totals["api"].Joules + a.Totals["tails"].Joules
	for i, list := range [][]attributedPart{a.Lines, a.Methods, a.Classes} {
		var sum float64
		for _, part := range list {
			if sum += part.Joules; part.Low < 0 || part.Low > part.Joules || part.High != 0 && part.High < part.Joules {
				t.Errorf("the interval of %+v does not hold its value", part)
			}
		}
		if math.Abs(sum/charged-1) > 1e-6 {
			t.Errorf("list %d adds up to %v J, and the totals to %v", i, sum, charged)
		}
	}
	var sum float64
	for _, total := range a.Totals {
		sum += total.Joules
	}
	if measured := a.Totals["measured"].Joules; math.Abs(sum/measured-2) > 1e-6 {
		t.Errorf("the parts of %v J add up to %v", measured, sum-measured)
	}
}

func checkEnergyProfile(t *testing.T, a attributed, path string) {
	output := testapks.Run(t, "go", "tool", "pprof", "-top", "-lines", "-nodefraction=0", path)
	if !strings.Contains(output, "Type: energy") {
		t.Errorf("pprof shows no energy:\n%.500s", output)
	}
	api, _, _ := strings.Cut(strings.NewReplacer("/", ".", ";->", ".").Replace(a.APIs[0].Callee[1:]), "(")
	want := map[string]float64{api + `\(`: a.APIs[0].Joules}
	for _, line := range a.Lines[:5] {
		want[fmt.Sprintf("%s:%d\n", line.File, line.Line)] = line.Joules
	}
	for name, joules := range want {
		var sum float64
		for _, row := range regexp.MustCompile(`% +(\d+)microjoules +\S+% .*`+name).FindAllStringSubmatch(output, -1) {
			cumulative, _ := strconv.ParseFloat(row[1], 64)
			sum += cumulative
		}
		if math.Abs(sum-joules*1e6) > 10 {
			t.Errorf("pprof gives %q %v microjoules, want %v:\n%.2000s", name, sum, joules*1e6, output)
		}
	}
}

func checkEnergyPage(p *browser.Page, a attributed) {
	p.ExpectIn(".summary", "Aligned by correlation")
	p.ExpectIn("#by-api", "android.system.Os.poll(")
	first, row := a.Lines[0], fmt.Sprintf("#L%d", a.Lines[0].Line)
	p.Click("#by-line tr:first-child a", fmt.Sprintf("%s:%d", first.File, first.Line))
	number, unit, _ := strings.Cut(p.Texts(row + ".selected.costly .cost")[0], " ")
	shown, _ := strconv.ParseFloat(number, 64)
	if math.Abs(shown*map[string]float64{"J": 1, "mJ": 1e-3, "µJ": 1e-6}[unit]/first.Joules-1) > 0.01 {
		p.Errorf("the costliest line shows %s %s, want %v J", number, unit, first.Joules)
	}
	p.ExpectIn(".detail", "95% interval: ")
	if !browser.Evaluate[bool](p, `["measured", "modelled", "running"].every((kind) => {
		const curve = document.querySelector("path." + kind).getBoundingClientRect();
		return curve.width > 100 && curve.height > 20 && curve.top > 0 && curve.bottom < innerHeight &&
			curve.left > document.querySelector(%s).getBoundingClientRect().right;
	})`, row) {
		p.Error("the curves are not in view beside the line")
	}
	p.Click("#methods a", "")
	p.ExpectIn(".tiles", "Energy")
	p.ExpectIn(".curve", "this code was running")
}

const markup = "<img src=x onerror=alert(1)>"

// withMarkup returns the arguments for attributing time, with markup in each line of source.
func withMarkup(t *testing.T, app, recordings, sources string) []string {
	dir := t.TempDir()
	for _, name := range []string{"Phases.java", "Work.java"} {
		text, err := os.ReadFile(filepath.Join(sources, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), bytes.ReplaceAll(text, []byte("\n"), []byte("\n"+markup)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return []string{app, recordings, "--measure", "time", "--source", dir}
}

func checkTimePage(p *browser.Page) {
	p.Visit("#")
	p.ExpectIn(".summary", "Time, not energy")
	p.ExpectIn("#by-line tr:first-child small", markup)
	for _, link := range []string{"#by-line a", "#methods a", "nav a"} {
		p.Click(link, "")
		p.Expect("img, .curve")
		text := strings.Replace(p.Texts("main")[0]+p.Texts("footer")[0], "not energy", "", 1)
		if found := regexp.MustCompile(`(?i)energy|joule|\d [mµnp]?[JW]`).FindString(text); found != "" {
			p.Errorf("a page of time says %q", found)
		}
	}
}

// R8 has inlined, outlined and renamed much of this program.
func TestAttributedLinesAreThoseOfReport(t *testing.T) {
	program, dir := testapks.Shrunk(t)[1], t.TempDir()
	app, lcov := filepath.Join(dir, "app.zip"), filepath.Join(dir, "lcov.info")
	testapks.Run(t, "dexwright", "instrument", program.Path, "--mode", "trace", "-o", app)
	testapks.Run(t, "artrun", "-Ddexwright.dir="+dir, "-cp", app, "Main")
	testapks.Run(t, "dexwright", "report", app, dir, "--mapping", program.Mapping, "--no-filter", "--format", "lcov", "-o", lcov)
	text, err := os.ReadFile(lcov)
	if err != nil {
		t.Fatal(err)
	}
	var file string
	ran := map[string]bool{}
	for _, record := range regexp.MustCompile(`(?m)^(?:SF:(.*)|DA:(\d+),[1-9].*)$`).FindAllStringSubmatch(string(text), -1) {
		if record[1] != "" {
			file = record[1]
		} else {
			ran[file+":"+record[2]] = true
		}
	}
	charged := map[string]bool{}
	for _, line := range attributeAsJSON(t, app, dir, "--mapping", program.Mapping, "--measure", "time").Lines {
		if line.Line > 0 {
			charged[fmt.Sprintf("%s:%d", line.File, line.Line)] = true
		}
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(ran)), slices.Sorted(maps.Keys(charged))); diff != "" {
		t.Errorf("lines (-report +energy):\n%s", diff)
	}
}
