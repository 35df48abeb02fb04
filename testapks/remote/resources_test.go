package remote

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// readerCalls gives how often the reader calls each method that must be remote, and readerStays why the others are not.
var (
	readerCalls = map[string]int{
		"Page.turn": 2, "Page.load": 1, "Shelf.asset": 3, "Shelf.viaApplication": 1, "Shelf.seek": 1, "Shelf.values": 1, "Shelf.books": 1,
	}
	readerStays = map[string]string{
		"Shelf.images": "may differ", "Shelf.translated": "may differ", "Shelf.absent": "may differ", "Shelf.styled": "no stand-in for Resources.getText",
		"Shelf.foreign": "not the app's own", "Shelf.overridden": "getAssets is overridden", "Shelf.stream": "cannot send",
	}
)

// buildReader returns an APK, and a fake of Android's framework for the boot class path.
func (x exam) buildReader(t *testing.T) (app, framework string) {
	t.Helper()
	const source = "testdata/resources/"
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	glob := func(pattern string) []string { return must(filepath.Glob(pattern))(t) }
	core := filepath.Join(x.art, "tools/core-classes.jar")
	dx := []string{"java", "-cp", filepath.Join(x.art, "tools/dx.jar"), "com.android.dx.command.Main", "--dex", "--min-sdk-version=26", "--no-strict"}
	app, framework = at("reader.apk"), at("framework.jar")
	for _, command := range [][]string{
		slices.Concat([]string{"javac", "-nowarn", "-source", "8", "-target", "8", "-bootclasspath", core, "-sourcepath", source, "-d", dir}, glob(source+"reader/*")),
		append(slices.Clone(dx), "--output="+framework, at("android")),
		append(slices.Clone(dx), "--output="+at("classes.dex"), at("reader")),
		{testapks.Tool(t, "aapt2"), "compile", "--dir", source + "res", "-o", at("res.zip")},
		{"aapt2", "link", "-o", app, "--manifest", source + "AndroidManifest.xml", "-A", source + "assets",
			"-I", "/usr/share/android-framework-res/framework-res.apk", at("res.zip")},
		{"jar", "-uMf", app, "-C", dir, "classes.dex"},
	} {
		must(x.output(command...))(t)
	}
	return app, framework
}

func (x exam) instrumentReader(t *testing.T, app string) string {
	t.Helper()
	dir := t.TempDir()
	plan, out := filepath.Join(dir, "plan"), filepath.Join(dir, "reader.apk")
	flags := []string{x.binary, "offload", app, "--format", "json", "-o", plan, "--entry", "reader.Main#*"}
	for method := range readerCalls {
		flags = append(flags, Methods("reader."+strings.Replace(method, ".", "#", 1))...)
	}
	for method := range readerStays {
		flags = append(flags, Methods("reader."+strings.Replace(method, ".", "#", 1))...)
	}
	must(x.output(flags...))(t)
	must(x.output("env", "HOME="+dir, "XDG_CONFIG_HOME="+dir, x.binary, "instrument", app, "-o", out, "--offload", plan, "--secret", x.Secret))(t)
	return out
}

func (x exam) resources(t *testing.T) {
	original, framework := x.buildReader(t)
	app := x.instrumentReader(t, original)
	boot := fmt.Sprintf("-Xbootclasspath:%[1]s/framework/core.jar:%[1]s/framework/icu4j.jar:%s", x.art, framework)
	want := must(x.Run(original, Settings{Options: []string{boot}}, "", "reader.Main"))(t)
	run := func(t *testing.T, server *Server) map[string]Calls {
		t.Helper()
		s := x.always(t, server.Address)
		s.Options = append(s.Options, boot)
		got := must(x.Run(app, s, "", "reader.Main"))(t)
		if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
			t.Errorf("-original +offloaded:\n%s", diff)
		}
		return must(x.Report(app, s.Dir))(t)
	}

	// A device's dalvikvm has a framework on its boot class path, over which the stand-ins must take precedence.
	device := filepath.Join(t.TempDir(), "dalvikvm")
	must(0, os.WriteFile(device, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' '%s' \"$@\"\n", x.artrun(), boot), 0o700))(t)
	for name, program := range map[string]string{"without a framework": x.artrun(), "with a framework": device} {
		t.Run(name, func(t *testing.T) {
			report := run(t, x.serve(t, app, "--runtime", program))
			for method, n := range readerCalls {
				if c := report["reader/"+method]; c.Remote != n || c.Local != 0 {
					t.Errorf("want %d remote calls of %s, got %+v", n, method, c)
				}
			}
			for method, reason := range readerStays {
				if c := report["reader/"+method]; c.Remote != 0 || len(c.Reasons) != 1 || !strings.Contains(fmt.Sprint(c.Reasons), reason) {
					t.Errorf("want local calls of %s because of %q, got %+v", method, reason, c)
				}
			}
		})
	}

	t.Run("other assets", func(t *testing.T) {
		dir := t.TempDir()
		must(0, os.MkdirAll(filepath.Join(dir, "assets/books"), 0o700))(t)
		must(0, os.WriteFile(filepath.Join(dir, "assets/books/fox.txt"), []byte("a second edition\n"), 0o600))(t)
		must(x.output("jar", "-uMf", original, "-C", dir, "assets/books/fox.txt"))(t)
		c := run(t, x.serve(t, x.instrumentReader(t, original)))["reader/Shelf.asset"]
		if c.Remote != 0 || !strings.Contains(fmt.Sprint(c.Reasons), "another build") {
			t.Errorf("a server with the same code and other assets gave %+v", c)
		}
	})
}
