// Package recorded gives the tests of reports a profile of a real run on ART.
package recorded

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

// Run instruments an app, runs its class main, and reads the recordings and the code. A driver is a dex file that runs
// beside the app, without probes.
func Run(t testing.TB, path string, o rewrite.Options, main string, drivers ...string) *profile.Profile {
	t.Helper()
	original, recordings := opened.App(t, path), t.TempDir()
	out := filepath.Join(t.TempDir(), "app"+original.Ext())
	if _, err := rewrite.Run(t.Context(), original, out, o); err != nil {
		t.Fatal(err)
	}
	classPath := out
	for _, driver := range drivers {
		classPath += ":" + driver
	}
	testapks.Run(t, "artrun", "-Ddexwright.dir="+recordings, "-cp", classPath, main)
	app := opened.App(t, out)
	p, err := profile.Read(app, recordings)
	if err == nil {
		err = p.ReadCode(app)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Sample runs the sample app without its activity.
func Sample(t testing.TB, mode rewrite.Mode) *profile.Profile {
	t.Helper()
	return Run(t, testapks.Sample(t), rewrite.Options{Mode: mode}, "com.example.sample.Main")
}

// Threads traces, in both modes, a program whose threads, named left and right, each sort a list, in which the library calls back into
// the program, and then sleep for 30 ms. Calls of Collections.sort and Thread.sleep are timed.
func Threads(t testing.TB) (trace, calls *profile.Profile) {
	t.Helper()
	dex := filepath.Join(t.TempDir(), "classes.dex")
	testapks.Run(t, "artdex", dex, Path("recorded/testdata/Main.java"))
	api := []string{"java.util.Collections#sort", "java.lang.Thread#sleep"}
	return Run(t, dex, rewrite.Options{Mode: rewrite.Trace, API: api}, "Main"), Run(t, dex, rewrite.Options{Mode: rewrite.Calls, API: api}, "Main")
}

// Shrunk runs the program that R8 has optimised, and arranges its profile with the mapping and the sources.
func Shrunk(t testing.TB) *coverage.Report {
	t.Helper()
	program := testapks.Shrunk(t)[1]
	names, err := mapping.ReadFile(program.Mapping)
	if err != nil {
		t.Fatal(err)
	}
	return arrange(t, Run(t, program.Path, rewrite.Options{}, "Main"), names, Path("shrunk/src"))
}

// Report arranges a profile, with the source files under some folders.
func Report(t testing.TB, p *profile.Profile, sources ...string) *coverage.Report {
	t.Helper()
	return arrange(t, p, nil, sources...)
}

func arrange(t testing.TB, p *profile.Profile, names *mapping.Map, folders ...string) *coverage.Report {
	t.Helper()
	sources, err := coverage.FindSources(folders)
	if err != nil {
		t.Fatal(err)
	}
	r, err := coverage.New(p, coverage.Options{Names: names, Sources: sources})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Path returns the path of something in the testapks folder, such as "sample/src".
func Path(name string) string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(self), "..", filepath.FromSlash(name))
}
