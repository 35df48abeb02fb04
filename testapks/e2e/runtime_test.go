package e2e

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks/opened"
)

func expectSteps(t *testing.T, want uint64, app string, recordings ...string) *profile.Profile {
	t.Helper()
	p := read(t, app, recordings...)
	if p.Mode == profile.Coverage {
		want = min(want, 1)
	}
	if got := method(t, p, "LWork;->step").Calls; got != want {
		t.Errorf("step has %d calls, want %d", got, want)
	}
	return p
}

// waiting starts the program, and returns once it has made its 100 steps. Closing the result lets it make 10 more.
func waiting(t *testing.T, app string) (*run, io.Closer) {
	t.Helper()
	r := prepare(t, "-cp", app, "Main", "wait")
	r.Stdout = nil
	stdin, err1 := r.StdinPipe()
	stdout, err2 := r.StdoutPipe()
	if err := r.Start(); err != nil || err1 != nil || err2 != nil {
		t.Fatal(err, err1, err2)
	}
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the program printed %q: %v", line, err)
	}
	return r, stdin
}

// awaitSave returns once the running program has saved its 100 steps of its own accord.
func awaitSave(t *testing.T, app string, r *run) {
	t.Helper()
	opened := opened.App(t, app)
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(50 * time.Millisecond) {
		if p, err := profile.Read(opened, r.recordings); err == nil && method(t, p, "LWork;->step").Calls == 100 {
			return
		}
	}
	t.Fatal("the counts were never saved")
}

func TestRuntime(t *testing.T) {
	program := compile(t, "endings")
	whole, _ := instrument(t, program, rewrite.Options{})
	part, _ := instrument(t, program, rewrite.Options{Include: []string{"Work"}})
	covered, _ := instrument(t, program, coverage)
	traced, _ := instrument(t, program, rewrite.Options{Mode: rewrite.Trace, Include: []string{"Work"}})

	for _, c := range []struct {
		ending string
		status int
		steps  uint64
	}{
		{"return", 0, 100}, {"throw", 1, 100}, {"exit", 3, 100}, {"halt", 4, 100}, {"hook", 3, 110},
		{"late-thread", 0, 110}, {"thread-crash", 0, 110}, {"android-crash", 10, 110}, {"strict", 0, 100},
	} {
		t.Run(c.ending, func(t *testing.T) {
			t.Parallel()
			for _, app := range []string{whole, part, covered, traced} {
				r := prepare(t, "-cp", app, "Main", c.ending).expect(t, "", c.status)
				if p := expectSteps(t, c.steps, app, r.recordings); len(p.Recordings) != 1 || len(p.Warnings) > 0 {
					t.Errorf("recordings %q, warnings %q", p.Recordings, p.Warnings)
				}
			}
		})
	}

	t.Run("kill -9", func(t *testing.T) {
		t.Parallel()
		for _, app := range []string{whole, traced} {
			r, _ := waiting(t, app)
			awaitSave(t, app, r)
			if err := r.Process.Kill(); err != nil || r.Wait() == nil {
				t.Fatal("the program was not killed:", err)
			}
			expectSteps(t, 100, app, r.recordings)
		}
	})

	t.Run("mapped file cleared while running", func(t *testing.T) {
		t.Parallel()
		r, resume := waiting(t, covered)
		if os.RemoveAll(r.recordings) != nil || resume.Close() != nil || r.Wait() != nil {
			t.Fatal(&r.stderr)
		}
		if calls := method(t, read(t, covered, r.recordings), "LMain;->main").Calls; calls != 1 {
			t.Error("the hits from before are lost")
		}
	})

	t.Run("files cleared while running", func(t *testing.T) {
		t.Parallel()
		r, resume := waiting(t, whole)
		awaitSave(t, whole, r)
		if os.RemoveAll(r.recordings) != nil || resume.Close() != nil || r.Wait() != nil {
			t.Fatal(&r.stderr)
		}
		expectSteps(t, 110, whole, r.recordings)
	})

	t.Run("storage out of reach", func(t *testing.T) {
		t.Parallel()
		r := prepare(t, "-cp", whole, "Main", "return")
		if os.Remove(r.recordings) != nil || os.WriteFile(r.recordings, nil, 0o600) != nil {
			t.Fatal("cannot put a file in the folder's place")
		}
		if r.expect(t, "", 0); !strings.Contains(r.stderr.String(), "dexwright: cannot save the recording") {
			t.Errorf("the runtime said %q", &r.stderr)
		}
	})

	t.Run("processes share a folder", func(t *testing.T) {
		t.Parallel()
		shared := t.TempDir()
		for range 3 {
			prepare(t, "-Ddexwright.dir="+shared, "-cp", whole, "Main", "return").expect(t, "", 0)
		}
		if p := expectSteps(t, 300, whole, shared, shared); len(p.Recordings) != 3 {
			t.Errorf("recordings: %q", p.Recordings)
		}
	})

	t.Run("the app's own storage", func(t *testing.T) {
		t.Parallel()
		data := t.TempDir()
		prepare(t, "-Ddexwright.dir=", "-Djava.io.tmpdir="+filepath.Join(data, "cache"), "-cp", whole, "Main", "return").expect(t, "", 0)
		expectSteps(t, 100, whole, filepath.Join(data, "files", "dexwright"))
	})

	t.Run("first probe on a full stack", func(t *testing.T) {
		t.Parallel()
		r := prepare(t, "-cp", part, "Main", "full-stack").expect(t, "true\n", 0)
		if calls := method(t, read(t, part, r.recordings), "LWork;->step").Calls; calls < 1000 {
			t.Errorf("step has %d calls, want those on the way back up", calls)
		}
	})

	t.Run("counts past 32 bits", func(t *testing.T) {
		t.Parallel()
		r := prepare(t, "-cp", whole, "Main", "overflow", runtimeClass(t, whole, "Counters")).expect(t, "", 0)
		expectSteps(t, 100+2*5<<30, whole, r.recordings)
	})

	t.Run("another build's recording", func(t *testing.T) {
		t.Parallel()
		r := prepare(t, "-cp", whole, "Main", "return").expect(t, "", 0)
		if _, err := profile.Read(opened.App(t, part), r.recordings); err == nil || !strings.Contains(err.Error(), "recorded by build") {
			t.Errorf("got %v", err)
		}
	})
}
