package remote

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// buildNative makes the app of testdata/native, and its library for the phone and the server.
func (x exam) buildNative(t *testing.T) string {
	t.Helper()
	root, app := t.TempDir(), filepath.Join(t.TempDir(), "app.zip")
	must(0, os.MkdirAll(filepath.Join(root, "lib/arm64-v8a"), 0o700))(t)
	testapks.Run(t, "artdex", filepath.Join(root, "classes.dex"), "testdata/native/Main.java")
	clang := []string{"-O2", "-s", "-fPIC", "-shared", "-nostdlib", "-nostdlibinc", "-fuse-ld=lld", "-I", filepath.Join(x.art, "include"), "testdata/native/roots.c", "-o"}
	for _, flags := range [][]string{
		{filepath.Join(root, "lib/arm64-v8a/libroots.so"), "--target=aarch64-linux-android21"}, {x.path("phone/libroots.so")}, {x.path("server/libroots.so")},
	} {
		testapks.Run(t, "clang", slices.Concat(clang, flags)...)
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	must(0, errors.Join(w.AddFS(os.DirFS(root)), w.Close(), os.WriteFile(app, packed.Bytes(), 0o600)))(t)
	return app
}

// nativeRoots offloads native methods that have no Java method around them.
func (x exam) nativeRoots(t *testing.T) {
	original := x.buildNative(t)
	app := must(x.Instrument(original, Methods("Main$Filter#*", "Main$Broken#negate", "Main$Early#twice")))(t)
	s := x.always(t, x.serve(t, app).Address)
	want, got := must(x.Run(original, Settings{}, "", "Main"))(t), must(x.Run(app, s, "", "Main"))(t)
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("-original +offloaded:\n%s", diff)
	}
	report := must(x.Report(app, s.Dir))(t)
	// The call that starts a class's initialiser is local, and one on null is not a call.
	for method, n := range map[string][2]int{
		"Filter.blur": {1, 2}, "Filter.mix": {0, 1}, "Filter.copy": {0, 1}, "Filter.check": {0, 2}, "Filter.amplify": {0, 2}, "Broken.negate": {2, 0},
		"Early.twice": {1, 1},
	} {
		if c := report["Main$"+method]; n != [2]int{c.Local, c.Remote} {
			t.Errorf("%s: want %v local and remote calls, got %+v", method, n, c)
		}
	}
	var rest struct {
		Left []struct{ Method, Reason string } `json:"offload_left"`
	}
	must(0, json.Unmarshal([]byte(must(x.output(x.binary, "report", app, s.Dir, "--format", "json"))(t)), &rest))(t)
	text := must(x.output(x.binary, "report", app, s.Dir))(t)
	short := must(x.output(x.binary, "report", app, s.Dir, "--top", "1"))(t)
	if _, left, _ := strings.Cut(short, "not counted:\n"); !strings.Contains(left, fmt.Sprintf("\n  and %d more: see --top\n", len(rest.Left)-1)) {
		t.Errorf("the methods that were left do not obey --top:\n%s", short)
	}
	for method, reason := range map[string]string{"count": "writes the global", "locked": "synchronized", "overridden": "overrides it", "<init>": "constructor"} {
		if !strings.Contains(text, reason) || !slices.ContainsFunc(rest.Left, func(l struct{ Method, Reason string }) bool {
			return strings.Contains(l.Method, fmt.Sprintf("->%s(", method)) && strings.Contains(l.Reason, reason)
		}) {
			t.Errorf("the report lacks %s with the reason %q: %v\n%s", method, reason, rest.Left, text)
		}
	}
}
