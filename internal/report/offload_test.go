package report

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/browser"
	"github.com/dexwright/dexwright/testapks/fixture"
)

const storedDecisions = "../offload/decisions/testdata/v1"

// offloading returns the input for an app whose plan fits the stored sample.
func offloading(t *testing.T, more ...fixture.File) Input {
	plan := carried.Plan{Build: [16]byte{1, 2, 15: 0xff}, Server: "127.0.0.1:1", Decide: "auto", Device: map[string]string{"name": "<b>S2", "assumed": "3.7 V"},
		Methods: []carried.Method{{Name: "LA;->f(I)V"}, {Name: "LA;->g(I)V"}, {Name: "LA;->idle()V"}}}
	more = append(more, fixture.File{Name: "classes.dex", Data: fixture.DexOf(t, testapks.Sample(t))}, fixture.File{Name: carried.PlanFile, Data: []byte(plan.Text())})
	return Input{App: fixture.WriteZip(t, filepath.Join(t.TempDir(), "app.zip"), more), Recordings: []string{storedDecisions}}
}

func loadOffload(t *testing.T, in Input) Options {
	t.Helper()
	o, err := LoadOffload(in)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Title: "app", Offload: o}
}

func TestOffloadAsText(t *testing.T) {
	var out strings.Builder
	if err := OffloadText(&out, loadOffload(t, offloading(t))); err != nil {
		t.Fatal(err)
	}
	want := `Offloading, over 1 run: 4 calls ran on the phone and 3 on the server, in 2 of 3 planned methods.
Savings are estimates, less what profiling and failures cost. Device: <b>S2.
Assumed: 3.7 V.

  local  remote  bytes sent  bytes received  est. time saved  est. energy saved  method
      3       2         306             306           1.44 s             839 mJ  A.f(int)
      1       1         653             153        not known          not known  A.g(int)

A.f(int)
  2 remote over wifi
  2 local: being profiled
  1 local: never was chosen

A.g(int)
  1 remote over mobile
  1 compressed
  1 remote with no estimate, since no call of that size was measured on the phone
  1 local: no server
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestOffloadBesideCountsAsJSON(t *testing.T) {
	in := offloading(t, fixture.File{Name: probemap.FileName})
	in.Mapping = write(t, t.TempDir(), "mapping.txt", "com.x.Primes -> A:\n    void count(int) -> f\n")
	o := loadOffload(t, in)
	var out bytes.Buffer
	if err := JSON(&out, arrange(t, onePath("LB;", "h", "B.java", 1), coverage.Options{}), o); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Methods []any
		Offload []jsonOffloadMethod
	}
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || len(got.Methods) != 1 || len(got.Offload) != 3 {
		t.Fatalf("%v: %s", err, &out)
	}
	want := jsonOffloadMethod{Method: "Lcom/x/Primes;->count(I)V", Obfuscated: "LA;->f(I)V", Local: 3, Remote: 2, Sent: 306, Received: 306, EstimatedCalls: 2,
		Reasons: map[string]int64{"being profiled": 2, "never was chosen": 1}, Radios: map[string]int64{"wifi": 2}, Seconds: new(1.4397552), Joules: new(0.839221266)}
	if diff := cmp.Diff(want, got.Offload[0]); diff != "" || got.Offload[1].Joules != nil {
		t.Errorf("%s in %s", diff, &out)
	}
	if warnings := strings.Join(o.Offload.Warnings, "\n"); !strings.Contains(warnings, "the server ran 3 calls") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestOffloadWithoutFiles(t *testing.T) {
	in := offloading(t)
	in.Recordings = []string{t.TempDir()}
	if _, err := LoadOffload(in); err == nil || !strings.Contains(err.Error(), "no .dwoff file") {
		t.Errorf("got %v", err)
	}
}

func TestOffloadAsAPage(t *testing.T) {
	var alone, beside bytes.Buffer
	if err := OffloadHTML(&alone, loadOffload(t, offloading(t))); err != nil {
		t.Fatal(err)
	}
	p := browser.Open(t, write(t, t.TempDir(), "alone.html", alone.String()))
	p.Visit("#")
	p.Expect("h2", "Offloading")
	p.Expect("#offload tr:first-child .figure:is(td)", "3", "2", "306", "306", "1.44 s", "839 mJ")
	p.ExpectIn("main p", "Device: <b>S2.")
	p.Search("A.g")
	p.Expect("#offload td:last-child", "not known")

	o := loadOffload(t, offloading(t, fixture.File{Name: probemap.FileName}))
	r := arrange(t, onePath("LB;", "h", "B.java", 1), coverage.Options{})
	if err := HTML(&beside, r, o); err != nil {
		t.Fatal(err)
	}
	p.Load(beside.Bytes())
	p.Visit("#")
	p.Expect("h2", "Offloading", "Hottest methods", "Packages")
}
