package device

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/decisions"
	"github.com/dexwright/dexwright/testapks/android"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func TestPullTakesTheDecisionsOfAnAppWithoutProbes(t *testing.T) {
	root := t.TempDir()
	variables, err := android.NewDevice(t).Boot(root)
	if err != nil {
		t.Fatal(err)
	}
	plan := &carried.Plan{Build: [16]byte{1}, Server: "127.0.0.1:1", Decide: "auto", Methods: []carried.Method{{Name: "LA;->f()V"}}}
	app := fixture.App{Base: fixture.Module{Files: []fixture.File{{Name: carried.PlanFile, Data: []byte(plan.Text())}}}}.APK(t)
	for name, value := range variables {
		t.Setenv(name, value)
	}
	folder := filepath.Join(root, "sdcard/Android/media/com.example.fixture/dexwright")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	ours := decisions.Head(plan) + "the rest\n"
	for name, text := range map[string]string{"1-1.dwoff": ours, "2-2.dwoff": decisions.Head(&carried.Plan{}), "01.dwprofile": ours, "3-3.dwoff.3.tmp": ours} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	o := Options{App: app, Output: t.TempDir(), ADB: filepath.Join(root, "host", "adb"), Log: &log}
	for range 2 {
		n, err := Pull(t.Context(), o)
		copied, _ := os.ReadFile(filepath.Join(o.Output, "1-1.dwoff"))
		if err != nil || n != 1 || string(copied) != ours || !strings.Contains(log.String(), "left 1 recording of other builds") {
			t.Fatalf("copied %d files, one with %q: %v\n%s", n, copied, err, &log)
		}
	}
}
