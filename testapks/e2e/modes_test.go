package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
)

// runtimeClass returns the name that a class of the runtime has in an app.
func runtimeClass(t *testing.T, app, name string) string {
	t.Helper()
	for _, class := range classesOf(t, app) {
		if descriptor := class.Pool.Type(class.Type); strings.HasSuffix(descriptor, "/"+name+";") {
			return strings.ReplaceAll(descriptor[1:len(descriptor)-1], "/", ".")
		}
	}
	t.Fatalf("the app has no class %s", name)
	return ""
}

func events(t *testing.T, p *profile.Profile) (all []profile.Event) {
	t.Helper()
	if err := p.Events(func(e *profile.Event) error { all = append(all, *e); return nil }); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestModes(t *testing.T) {
	program := compile(t, "traced")
	build := func(o rewrite.Options) string {
		o.Include = []string{"Work"}
		out, _ := instrument(t, program, o)
		return out
	}
	traced, coarse := build(rewrite.Options{Mode: rewrite.Trace}), build(rewrite.Options{Mode: rewrite.Calls})

	for _, app := range []string{traced, coarse} {
		t.Run("story", func(t *testing.T) {
			t.Parallel()
			checkStory(t, app)
		})
	}

	t.Run("size limit", func(t *testing.T) {
		t.Parallel()
		app := build(rewrite.Options{Mode: rewrite.Calls, TraceMegabytes: 1})
		p := read(t, app, prepare(t, "-cp", app, "Main", "many").expect(t, "", 0).recordings)
		kept := uint64(0)
		for _, e := range events(t, p) {
			if kept++; !e.Unfinished {
				kept++
			}
		}
		info, err := os.Stat(p.Recordings[0])
		if err != nil || info.Size() > 1<<20+1<<10 || uint64(info.Size()) > 8*kept {
			t.Errorf("%d events take %d bytes: %v", kept, info.Size(), err)
		}
		if dropped := p.Processes[0].Dropped; kept+dropped != 2*500001 || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "--trace-limit") {
			t.Errorf("kept %d events and dropped %d, with the warnings %q", kept, dropped, p.Warnings)
		}
	})

	t.Run("an event after a pause keeps its time in 8 bytes", func(t *testing.T) {
		t.Parallel()
		checkPauses(t, traced)
	})

	t.Run("events allocate nothing", func(t *testing.T) {
		t.Parallel()
		expectSteps(t, 200001, traced, prepare(t, "-cp", traced, "Main", "allocations").expect(t, "0\n", 0).recordings)
	})

	t.Run("many threads", func(t *testing.T) {
		t.Parallel()
		p := expectSteps(t, 300*1000, traced, prepare(t, "-cp", traced, "Main", "threads").expect(t, "", 0).recordings)
		if diff := checkNesting(p); len(p.Processes[0].Threads) != 300 || diff != "" {
			t.Errorf("%d threads\n%s", len(p.Processes[0].Threads), diff)
		}
	})

	t.Run("events lost on a full stack are counted", func(t *testing.T) {
		t.Parallel()
		p := expectSteps(t, 1, traced, prepare(t, "-cp", traced, "Main", "overflow").expect(t, "", 0).recordings)
		unfinished := slices.DeleteFunc(events(t, p), func(e profile.Event) bool { return !e.Unfinished })
		if dropped := p.Processes[0].Dropped; dropped == 0 || uint64(len(unfinished)) > dropped {
			t.Errorf("dropped %d events, and left these unfinished: %+v", dropped, unfinished)
		}
	})

	whole, _ := instrument(t, program, coverage)
	for _, app := range []string{whole, build(coverage)} {
		t.Run("a hit survives kill -9 at once", func(t *testing.T) {
			t.Parallel()
			p := expectSteps(t, 1, app, prepare(t, "-cp", app, "Main", "die").expect(t, "", -1).recordings)
			lines := method(t, p, "LWork;->die").Lines()
			if lines[0].Count != 1 || lines[1].Count != 1 || lines[3].Count != 0 || len(p.Warnings) > 0 {
				t.Errorf("the lines are %v, with the warnings %q", lines, p.Warnings)
			}
		})
	}

	for _, app := range []string{build(plain), build(coverage), whole, traced} {
		t.Run("a recording for each test", func(t *testing.T) {
			t.Parallel()
			p := read(t, app, prepare(t, "-cp", app, "Main", "tests", runtimeClass(t, app, "Recorder")).expect(t, "", 0).recordings)
			var got []string
			for _, name := range []string{"many", "step", "unused", "pause"} {
				m := method(t, p, "LWork;->"+name)
				got = append(got, fmt.Sprint(name, " ", m.Calls))
				for _, reach := range m.Tests {
					got = append(got, reach.Test)
				}
			}
			want := []string{"many 1", "T#first", "step 3", "T#first", "T#second", "unused 0", "pause 1"}
			if p.Mode == profile.Coverage {
				want[2] = "step 1"
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("in mode %v: %s", p.Mode, diff)
			}
		})
	}
}

func checkStory(t *testing.T, app string) {
	r := prepare(t, "-cp", app, "Main", "story")
	var pid, tid int
	var start, end, wallMillis int64
	if err := r.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &r.stderr)
	}
	if _, err := fmt.Sscan(r.stdout.String(), &pid, &tid, &start, &end, &wallMillis); err != nil {
		t.Fatal(err)
	}
	p := read(t, app, r.recordings)
	process := p.Processes[0]
	if process.PID != pid || !slices.Equal(process.Threads, []profile.Thread{{TID: tid, Name: "worker"}}) || process.Dropped != 0 {
		t.Errorf("got %+v, want the process %d and the thread %d", process, pid, tid)
	}
	// The program read its two clocks one after the other, so the bound is only for a machine that stalls.
	if a := process.Anchors[0]; max(a.Wall-a.Monotonic-(wallMillis*1e6-end), wallMillis*1e6-end-(a.Wall-a.Monotonic)) > 10e9 {
		t.Errorf("the anchor %+v does not fit %d ms at %d ns", a, wallMillis, end)
	}
	var got []string
	for _, e := range events(t, p) {
		if e.PID != pid || e.TID != tid || e.Start < start || e.End > end || e.Unfinished {
			t.Errorf("%+v is not within %d to %d on the worker", e, start, end)
		}
		if e.Method.Name == "pause" && e.End-e.Start < 50e6 {
			t.Errorf("a sleep of 50 ms took %d ns", e.End-e.Start)
		}
		if e.Kind != profile.PathRun {
			got = append(got, strings.TrimSpace(fmt.Sprint(e.Depth, " ", e.Method.Name, " ", e.Callee)))
		}
	}
	want := []string{
		"0 story Landroid/system/Os;->gettid()I", "0 story Ljava/io/File;->exists()Z",
		"1 outer Ljava/io/FileInputStream;-><init>(Ljava/lang/String;)V", "1 outer", "1 pause", "0 story LWork;->inherited()V", "0 story",
	}
	if diff := cmp.Diff(want, got) + checkNesting(p); diff != "" {
		t.Error(diff)
	}
}
