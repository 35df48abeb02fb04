package cases

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

func mustRunner(t *testing.T, limit time.Duration, command ...string) *Runner {
	t.Helper()
	r, err := NewRunner(command, limit)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustMake(t *testing.T, o Options) (list *List, warnings string) {
	t.Helper()
	o.Warn = func(lines ...string) { warnings += strings.Join(lines, "\n") + "\n" }
	list, err := Make(t.Context(), filepath.Join(t.TempDir(), "cases"), o)
	if err != nil {
		t.Fatal(err)
	}
	return list, warnings
}

func TestAProgramWithTraps(t *testing.T) {
	dex := filepath.Join(t.TempDir(), "classes.dex")
	testapks.Run(t, "artdex", dex, "testdata/Main.java")
	artrun := []string{testapks.Tool(t, "artrun"), "-Ddexwright.dir={dir}", "-cp", "{app}", "Main"}
	leaves := func(l *List, prefix string) (n int) {
		for _, b := range l.Blocks {
			if strings.HasPrefix(b.Method, "LMain;->"+prefix) {
				n++
			}
		}
		return n
	}

	t.Run("are avoided without a run", func(t *testing.T) {
		list, _ := mustMake(t, Options{App: []string{dex}, Count: 6})
		if leaves(list, "harmless") != 3 || leaves(list, "fails")+leaves(list, "hangs") > 0 || len(list.Cases) != 6 {
			t.Errorf("%d cases, of the blocks %v", len(list.Cases), list.Blocks)
		}
		for app, want := range map[string]string{list.Cases[0].Unprobed: "ended", list.Idle: ""} {
			if got := testapks.Run(t, "artrun", "-cp", list.Path(app), "Main"); got != want {
				t.Errorf("%s printed %q, want %q", app, got, want)
			}
		}
		used := map[int]bool{}
		for _, c := range list.Cases {
			if _, err := mustRunner(t, time.Minute, append(artrun, "loop")...).Time(t.Context(), list.Path(c.Unprobed)); err != nil {
				t.Errorf("%s: %v", c.Name, err)
			}
			for _, i := range c.LeftOut {
				used[i] = true
			}
		}
		if len(used) != len(list.Blocks) {
			t.Errorf("the cases leave out %d of the %d blocks", len(used), len(list.Blocks))
		}
	})

	t.Run("are found by trial", func(t *testing.T) {
		list, warnings := mustMake(t, Options{App: []string{dex}, Count: 2, Trials: 100, Runner: mustRunner(t, time.Minute, artrun...)})
		if leaves(list, "fails") > 0 || !strings.Contains(warnings, "the app needs 11 of the") || !strings.Contains(warnings, "java.lang.") {
			t.Errorf("the blocks are %v, and the warnings:\n%s", list.Blocks, warnings)
		}
		if c := list.Cases[1]; !c.Tried || !HasRecordings(list.Path(c.Recordings)) {
			t.Errorf("%+v is not recorded", c)
		}
	})

	t.Run("end at the limit", func(t *testing.T) {
		m, all := survey(t, dex)
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.Method != "LMain;->hangs()V" })
		if err := m.build(t.Context(), "hang.zip", rewrite.None, all); err != nil {
			t.Fatal(err)
		}
		_, err := mustRunner(t, 700*time.Millisecond, append(artrun, "loop")...).Time(t.Context(), m.list.Path("hang.zip"))
		if _, failed := errors.AsType[*Failure](err); !failed || len(all) != 1 || !strings.Contains(err.Error(), "did not end within 700ms") {
			t.Errorf("without %v, got %v", all, err)
		}
	})
}

func TestTheSeedDecidesTheCases(t *testing.T) {
	last := func(seed uint64) []byte {
		list, _ := mustMake(t, Options{App: []string{testapks.Sample(t)}, Count: 3, Seed: seed})
		data, err := os.ReadFile(list.Path(list.Cases[2].Counting))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if first := last(1); !bytes.Equal(first, last(1)) || bytes.Equal(first, last(2)) {
		t.Error("want the same bytes from one seed, and others from another")
	}
}

func TestALimitEndsAScriptsChildren(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no process groups")
	}
	mark := filepath.Join(t.TempDir(), "mark")
	_, err := mustRunner(t, 50*time.Millisecond, "sh", "-c", `(sleep 0.5; touch "$0") & wait`, "{app}").Time(t.Context(), mark)
	time.Sleep(time.Second)
	if _, missing := os.Stat(mark); err == nil || missing == nil {
		t.Errorf("got %v, and the child ran on: %t", err, missing == nil)
	}
}

func TestAStoredListIsRead(t *testing.T) {
	list, err := Read("testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	want := Case{"case-01", []int{1}, "case-01/counting.zip", "case-01/recordings", "case-01/unprobed.zip", true}
	if diff := cmp.Diff(want, list.Cases[1]); diff != "" || list.Blocks[1] != (Block{"LMain;->paint(I)V", 8}) || list.Idle != "idle.zip" {
		t.Errorf("got %+v\n%s", list, diff)
	}
}

// The workloads check their own results, so nearly any change to what they compute is a failure.
func TestUntriedCasesOfRealCodeRun(t *testing.T) {
	for _, p := range append(testapks.Workloads(t), testapks.Torture(t)...) {
		if p.Name != "gson" && !testapks.Everything() {
			continue
		}
		m, all := survey(t, p.Path)
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.risky })
		if err := m.build(t.Context(), "case.zip", rewrite.None, all); err != nil {
			t.Fatal(err)
		}
		if _, err := mustRunner(t, time.Minute, testapks.Tool(t, "artrun"), "-cp", "{app}", "Main").Time(t.Context(), m.list.Path("case.zip")); err != nil {
			t.Errorf("%s without %d blocks: %v", p.Name, len(all), err)
		}
	}
}
