package sampling

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/vertical/join"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

// A lab has the command, and the program in testdata: as an app with an ARM library, and with that library for the host.
type lab struct{ dir, dexwright, plain string }

func newLab(t *testing.T) *lab {
	testapks.Perf(t)
	dir := t.TempDir()
	l := &lab{dir: dir, dexwright: filepath.Join(dir, "dexwright")}
	testapks.Run(t, "go", "build", "-o", l.dexwright, "github.com/dexwright/dexwright/cmd/dexwright")
	dex, arm := filepath.Join(dir, "classes.dex"), filepath.Join(dir, "arm.so")
	testapks.Run(t, "artdex", dex, "testdata/Main.java")
	include := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include")
	flags := []string{"-O2", "-fPIC", "-shared", "-ffreestanding", "-fno-omit-frame-pointer", "-I" + include, "testdata/shares.c", "-o"}
	testapks.Run(t, "clang", append(flags, filepath.Join(dir, "libshares.so"))...)
	testapks.Run(t, "clang", append(flags, arm, "--target=aarch64-linux-android21", "-nostdlibinc", "-nostdlib", "-fuse-ld=lld")...)
	l.plain = fixture.WriteZip(t, filepath.Join(dir, "plain.zip"), []fixture.File{
		{Name: "classes.dex", Data: read(t, dex)}, {Name: "lib/arm64-v8a/libshares.so", Data: read(t, arm)},
	})
	return l
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (l *lab) instrument(t *testing.T, mode string, flags ...string) string {
	out := filepath.Join(l.dir, mode+".zip")
	testapks.Run(t, l.dexwright, append([]string{"instrument", l.plain, "--mode", mode, "-o", out}, flags...)...)
	return out
}

// A run is one of the program under perf.
type run struct {
	app, samples, recording string
	// spent has the nanoseconds of CPU time that the program measured, by thread and method.
	spent map[string]map[string]float64
}

// recordShares records the two threads. A thread's clock takes the kernel's interrupts for the program's own work, so
// where perf's own listing shows that a busy machine has added many, the run is not the one planned, and is repeated.
func (l *lab) recordShares(t *testing.T, app, perfFlags string) (r *run) {
	for range 4 {
		r = l.record(t, app, perfFlags)
		all, kernel := map[string]float64{}, map[string]float64{}
		for line := range strings.Lines(testapks.Run(t, "perf", "script", "-i", r.samples, "-G", "-F", "comm,period,ip,dso")) {
			var thread string
			var period float64
			if _, err := fmt.Sscan(line, &thread, &period); err == nil {
				if all[thread] += period; strings.Contains(line, "[kernel") {
					kernel[thread] += period
				}
			}
		}
		if !slices.ContainsFunc(threads, func(thread string) bool {
			return 100*kernel[thread]/all[thread] > r.shares(thread)["inKernel"]+tolerance/2.0
		}) {
			break
		}
		t.Log("interrupts disturbed a run")
	}
	return r
}

func (l *lab) record(t *testing.T, app, perfFlags string, args ...string) *run {
	dir := t.TempDir()
	r := &run{app, filepath.Join(dir, "perf.data"), filepath.Join(dir, "recording"), map[string]map[string]float64{}}
	// -N keeps copies of the libraries out of the user's home.
	output := testapks.Run(t, "perf", slices.Concat([]string{"record", "-N", "-o", r.samples}, strings.Fields(perfFlags),
		[]string{testapks.Tool(t, "artrun"), "-Ddexwright.dir=" + r.recording, "-Djava.library.path=" + l.dir, "-cp", app, "Main"}, args)...)
	for line := range strings.Lines(output) {
		var thread, method string
		var nanos float64
		if _, err := fmt.Sscan(line, &thread, &method, &nanos); err != nil {
			t.Fatalf("the program printed %q: %v", line, err)
		}
		if r.spent[thread] == nil {
			r.spent[thread] = map[string]float64{}
		}
		r.spent[thread][method] = nanos
	}
	return r
}

// shares returns each method's percentage of a thread's time.
func (r *run) shares(thread string) map[string]float64 {
	var total float64
	for _, nanos := range r.spent[thread] {
		total += nanos
	}
	shares := map[string]float64{}
	for method, nanos := range r.spent[thread] {
		shares[method] = 100 * nanos / total
	}
	return shares
}

// A report is what the tests read of the JSON.
type report struct {
	Total                  float64
	Layers, Methods, Lines []row
	Paths                  []row
	Trace                  *join.Traced
	Energy                 *join.Energy
	JNI                    *join.JNICalls
	Warnings               []string
}

type row struct {
	Name, Layer, File   string
	Line                int
	Self, Total, Joules float64
}

func (l *lab) vertical(t *testing.T, r *run, flags ...string) (result report) {
	t.Helper()
	output := testapks.Run(t, l.dexwright, append([]string{"vertical", r.samples, "--format", "json"}, flags...)...)
	if err := json.Unmarshal([]byte(output), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *run) traced(flags ...string) []string {
	return append([]string{"--app", r.app, "--recording", r.recording}, flags...)
}

// sum adds up a figure of the rows that have a name or, without one, are of a layer.
func sum(rows []row, name string, figure func(row) float64) (total float64) {
	for _, r := range rows {
		if r.Name == name || r.Name == "" && r.Layer == name {
			total += figure(r)
		}
	}
	return total
}

func self(r row) float64  { return r.Self }
func total(r row) float64 { return r.Total }
