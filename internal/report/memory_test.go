package report

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

func liveHeap() int {
	var stats runtime.MemStats
	// Pools are emptied by the second collection.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The limits are a tenth above what is needed. A process peaks at about 1.6 times what it keeps.
func TestMemoryKeptForEachMethod(t *testing.T) {
	app, err := apk.Open(testapks.App(t, "ApiDemos-debug.apk"))
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	in := Input{App: filepath.Join(t.TempDir(), "app.apk"), Recordings: []string{filepath.Join(t.TempDir(), "empty.dwrec")}}
	if _, err := rewrite.Run(t.Context(), app, in.App, rewrite.Options{}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(in.Recordings[0], nil, 0o600); err != nil {
		t.Fatal(err)
	}
	before := liveHeap()
	r, err := Load(in)
	if err != nil {
		t.Fatal(err)
	}
	methods := len(r.Profile.Methods)
	check := func(what string, limit int) {
		if kept := (liveHeap() - before) / methods; kept > limit {
			t.Errorf("%s keeps %d bytes a method, and may keep %d", what, kept, limit)
		}
	}
	check("a report", 2900)
	r.Profile.ForgetCode()
	check("a report without code", 2200)
	baseline := NewBaseline(r)
	check("a baseline", 350)
	runtime.KeepAlive(baseline)
	runtime.KeepAlive(app)
}
