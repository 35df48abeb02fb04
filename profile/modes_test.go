package profile

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/apk"
)

// Each of these folders has the sample app's dex in one mode, and a recording of its Main. Like the others in
// testdata, they are never made again.
const (
	storedCoverage = "testdata/v1-coverage"
	storedTrace    = "testdata/v1-trace"
	storedCalls    = "testdata/v1-calls"
)

func readStored(t testing.TB, dir, recording string) *Profile {
	t.Helper()
	app, err := apk.Open(dir + "/app.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	p, err := Read(app, dir+"/"+recording)
	if err != nil || len(p.Warnings) > 0 {
		t.Fatal(err, p)
	}
	return p
}

func TestVersion1Coverage(t *testing.T) {
	app, _, _ := stored(t)
	counted, err := Read(app, storedRecording)
	if err != nil {
		t.Fatal(err)
	}
	p := readStored(t, storedCoverage, "mapped.dwrec")
	if p.Mode != Coverage || len(p.Methods) != len(counted.Methods) {
		t.Fatalf("mode %v, with %d methods", p.Mode, len(p.Methods))
	}
	for i, m := range p.Methods {
		for j, line := range m.Lines() {
			if want := counted.Methods[i].Lines()[j]; line.Count != min(want.Count, 1) {
				t.Errorf("%v has %+v, and with paths %+v", m, line, want)
			}
		}
	}
}

func TestVersion1Traces(t *testing.T) {
	for dir, paths := range map[string]int{storedTrace: 1, storedCalls: 0} {
		p := readStored(t, dir, "run.dwrec")
		kinds, deepest := map[EventKind]int{}, 0
		err := p.Events(func(e *Event) error {
			if e.Method.Name == "answer" {
				kinds[e.Kind]++
			}
			if deepest = max(deepest, e.Depth); e.End < e.Start || e.TID != p.Processes[0].Threads[0].TID {
				t.Errorf("%+v", e)
			}
			return nil
		})
		// Main has Session answer five requests, each by one path.
		if err != nil || kinds[Invocation] != 5 || kinds[PathRun] != 5*paths || kinds[APICall] == 0 || deepest < 2 {
			t.Errorf("%s has %v, to a depth of %d: %v", dir, kinds, deepest, err)
		}
		if process := p.Processes[0]; process.PID == 0 || process.Threads[0].Name != "main" || len(process.Anchors) == 0 {
			t.Errorf("%s has %+v", dir, process)
		}
	}
}

// The sample is the case "pauses" of the end-to-end tests' program "traced". It is never made again.
func TestVersion2Trace(t *testing.T) {
	var starts []int64
	err := readStored(t, "testdata/v2-trace", "run.dwrec").Events(func(e *Event) error {
		if e.Kind == Invocation && !e.Unfinished {
			starts = append(starts, e.Start)
		}
		return nil
	})
	// Before the second and third calls, and after them, the program read the clock.
	if err != nil || len(starts) != 3 || starts[1] < 12186907996150 || starts[1] > 12186908080826 || starts[2] < 12188010636165 || starts[2] > 12188010682224 {
		t.Errorf("the calls start at %v: %v", starts, err)
	}
}

func TestEventsStop(t *testing.T) {
	enough, seen := errors.New("enough"), 0
	if err := readStored(t, storedTrace, "run.dwrec").Events(func(*Event) error { seen++; return enough }); !errors.Is(err, enough) || seen != 1 {
		t.Errorf("got %v after %d events", err, seen)
	}
	if err := readStored(t, storedCoverage, "mapped.dwrec").Events(nil); err == nil || !strings.Contains(err.Error(), "--mode trace") {
		t.Errorf("the events of coverage: %v", err)
	}
}

func TestTornFilesGiveWhatIsWhole(t *testing.T) {
	for dir, name := range map[string]string{storedCoverage: "mapped.dwrec", storedTrace: "run.dwrec"} {
		p := readStored(t, dir, name)
		data, err := os.ReadFile(dir + "/" + name)
		if err != nil {
			t.Fatal(err)
		}
		whole, err := p.readRecording(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		// The cut falls among the counters of the one, and in the frame that is added to the other.
		cut := len(bytes.TrimRight(data, "\x00")) - 20
		if p.Mode == Trace {
			data, cut = append(data, framed(droppedFrame, 1)...), len(data)+frameHead+1
		}
		torn, err := p.readRecording(bytes.NewReader(data[:cut]))
		if err != nil || len(torn.warnings) != 1 || len(torn.totals) < len(whole.totals)-6 {
			t.Errorf("%s has %d of %d counters, and the warnings %q: %v", dir, len(torn.totals), len(whole.totals), torn.warnings, err)
		}
	}
}

func FuzzTrace(f *testing.F) {
	p := readStored(f, storedTrace, "run.dwrec")
	good, err := os.ReadFile(p.Recordings[0])
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte{eventsFrame, 0, 0, 5, 0, 0, 0, 0xff, 0xff, 1, 0})
	f.Add([]byte{pausedFrame, 0, 3, 5, 0, 0, 0, 0xff, 0xff, 1, 0})
	f.Fuzz(func(t *testing.T, content []byte) {
		data := append(bytes.Clone(good), framed(content...)...)
		_, counting := p.readRecording(bytes.NewReader(data))
		r := replay{profile: p, meanings: map[uint32]*meaning{}, visit: func(*Event) error { return nil }}
		if replaying := r.file(bytes.NewReader(data)); (counting == nil) != (replaying == nil) {
			t.Errorf("counting gave %v, and replaying %v", counting, replaying)
		}
	})
}
