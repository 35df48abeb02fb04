package sampling

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// tolerance is in percentage points of a thread's time.
const tolerance = 5

var (
	threads = []string{"left", "right"}
	layerOf = map[string]string{"inBytecode": "app", "inLibrary": "native", "inKernel": "kernel"}
)

func TestVertical(t *testing.T) {
	l := newLab(t)
	paths, calls := l.instrument(t, "trace", "--exclude", "Main$Loop"), l.instrument(t, "calls")

	t.Run("layers without a trace", func(t *testing.T) {
		r := l.recordShares(t, l.plain, "-e cpu-clock")
		for _, thread := range threads {
			got := l.vertical(t, r, "--thread", thread)
			for method, want := range r.shares(thread) {
				layer := strings.Replace(layerOf[method], "app", "bytecode", 1)
				near(t, thread+" in "+layer, 100*sum(got.Layers, layer, self)/got.Total, want)
			}
		}
	})

	var runs []*run
	for _, c := range []struct {
		app, flags, clock string
		slow              bool
	}{
		{app: paths, flags: "-g -k mono", clock: "monotonic"},
		{app: paths, flags: "", clock: "estimate"},
		{app: calls, flags: "-k mono", clock: "monotonic"},
		{app: calls, flags: "-g", clock: "estimate"},
		{app: paths, flags: "-k realtime", clock: "anchors", slow: true},
		{app: paths, flags: "-k monotonic_raw", clock: "estimate", slow: true},
		{app: paths, flags: "-k boottime", slow: true},
		{app: calls, flags: "--call-graph dwarf -F 1000 -k mono", clock: "monotonic", slow: true},
	} {
		if c.slow && !testapks.Everything() {
			continue
		}
		r := l.recordShares(t, c.app, "-e cpu-clock "+c.flags)
		runs = append(runs, r)
		t.Run(strings.TrimSpace(filepath.Base(c.app)+" "+c.flags), func(t *testing.T) {
			for _, thread := range threads {
				got := l.vertical(t, r, r.traced("--thread", thread)...)
				if t.Log(got.Trace.Summary()); c.clock != "" && got.Trace.Clock != c.clock {
					t.Errorf("the clocks were matched by %s", got.Trace.Clock)
				}
				checkMethods(t, l, r, thread, got.Total)
				checkLines(t, got, r.shares(thread))
				if c.app == paths {
					near(t, thread+" on paths of inKernel", 100*sum(got.Paths, "Main.inKernel", total)/got.Total, r.shares(thread)["inKernel"])
				}
			}
		})
	}

	t.Run("another run", func(t *testing.T) {
		output, err := exec.Command(l.dexwright, "vertical", runs[0].samples, "--app", paths, "--recording", runs[1].recording).CombinedOutput()
		if err == nil || !strings.Contains(string(output), "no thread of the trace was sampled") {
			t.Errorf("got %v: %s", err, output)
		}
	})
	t.Run("energy", func(t *testing.T) { checkEnergy(t, l, runs[0]) })
	t.Run("jni", func(t *testing.T) {
		checkJNI(t, l, l.record(t, calls, "-e cpu-clock -k mono --call-graph dwarf -F 2000", "ask"), true)
		checkJNI(t, l, l.record(t, calls, "-e cpu-clock -k mono", "ask"), false)
	})
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	t.Logf("%s: %.1f%%, and %.1f%% in truth: %.1f off", what, got, want, math.Abs(got-want))
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is more than %d points off", what, tolerance)
	}
}

// checkMethods counts a sample only if it is both in the right layer and under the right method.
func checkMethods(t *testing.T, l *lab, r *run, thread string, whole float64) {
	for method, want := range r.shares(thread) {
		got := l.vertical(t, r, r.traced("--thread", thread, "--method", "Main#"+method)...)
		near(t, fmt.Sprintf("%s in %s under %s", thread, layerOf[method], method), 100*sum(got.Layers, layerOf[method], self)/whole, want)
	}
}

// checkLines looks for a native method's time at the line that calls it.
func checkLines(t *testing.T, got report, shares map[string]float64) {
	source := strings.Split(string(read(t, "testdata/Main.java")), "\n")
	for native, method := range map[string]string{"spin": "inLibrary", "readZeros": "inKernel"} {
		line := 1 + slices.IndexFunc(source, func(text string) bool { return strings.HasSuffix(text, "// calls "+native) })
		near(t, "Main."+native, 100*sum(got.Methods, "Main."+native, total)/got.Total, shares[method])
		near(t, fmt.Sprint("Main.java:", line), 100*sum(got.Lines, "Main."+method, func(r row) float64 {
			if r.File != "Main.java" || r.Line != line {
				return 0
			}
			return r.Total
		})/got.Total, shares[method])
	}
}

// checkEnergy simulates a meter on the monotonic clock. What drew its planted watts is told by perf's own listing.
func checkEnergy(t *testing.T, l *lab, r *run) {
	const idle, step = 0.3, 0.002
	planted := map[string]float64{}
	var start float64
	var readings []float64
	for line := range strings.Lines(testapks.Run(t, "perf", "script", "-i", r.samples, "-G", "--ns", "-F", "time,period,ip,dso")) {
		var time, period float64
		if _, err := fmt.Sscanf(strings.TrimSpace(line), "%f: %f", &time, &period); err != nil {
			t.Fatalf("perf printed %q: %v", line, err)
		}
		layer, watts := "other", 1.0
		if strings.Contains(line, "[kernel") {
			layer, watts = "kernel", 0.5
		} else if strings.Contains(line, ".so") && !strings.Contains(line, "libart.so") {
			layer, watts = "native", 3
		}
		if start == 0 {
			start = time - 0.1
		}
		at := int((time - start) / step)
		readings = append(readings, make([]float64, max(0, at+50-len(readings)))...)
		readings[at] += watts * period / 1e9 / step
		planted[layer] += watts * period / 1e9
	}
	log := []byte("time (s),power (W)\n")
	for i, watts := range readings {
		log = fmt.Appendf(log, "%.6f,%.6f\n", start+float64(i)*step, idle+watts)
	}
	path := filepath.Join(t.TempDir(), "power.csv")
	if err := os.WriteFile(path, log, 0o644); err != nil {
		t.Fatal(err)
	}
	all := planted["other"] + planted["kernel"] + planted["native"]
	for _, flags := range [][]string{r.traced("--power-clock", "monotonic"), {"--power-clock", "monotonic"}} {
		got := l.vertical(t, r, append(flags, "--power", path)...)
		t.Log(got.Energy.Summary())
		// Where the load never varies, the idle power is not known and stays in the samples.
		if got.Energy.IdleFrom == "unknown" {
			device := filepath.Join(t.TempDir(), "device.json")
			if err := os.WriteFile(device, fmt.Appendf(nil, `{"version": 1, "idle_watts": %g}`, idle), 0o644); err != nil {
				t.Fatal(err)
			}
			got = l.vertical(t, r, append(flags, "--power", path, "--device", device)...)
		}
		for _, layer := range []string{"kernel", "native"} {
			near(t, "energy in "+layer, 100*sum(got.Layers, layer, func(r row) float64 { return r.Joules })/all, 100*planted[layer]/all)
		}
	}
}

func checkJNI(t *testing.T, l *lab, r *run, withStacks bool) {
	got := l.vertical(t, r, r.traced()...).JNI
	if got == nil || got.ABI != "arm64-v8a" || !strings.Contains(got.Note, "arm64-v8a") || strings.Contains(got.Note, "lack their callers") == withStacks {
		t.Fatalf("got %+v", got)
	}
	want := map[string]string{"GetIntArrayRegion": "seen and predicted", "SetIntArrayRegion": "seen only", "MonitorEnter": "predicted only"}
	if withStacks {
		want["FindClass"], want["CallStaticVoidMethod"] = "seen and predicted", "seen and predicted"
	}
	inSource := string(read(t, "testdata/shares.c"))
	for _, native := range got.Natives {
		t.Logf("%+v", native)
		for _, call := range native.Calls {
			if native.Method != "LMain;->ask([IIZ)I" || !strings.Contains(inSource, "->"+call.Function+"(") {
				if withStacks {
					t.Errorf("%s does not call %s", native.Method, call.Function)
				}
			} else if want[call.Function] == call.Verdict {
				delete(want, call.Function)
			}
		}
	}
	if len(want) > 0 {
		t.Errorf("missing: %v", want)
	}
}
