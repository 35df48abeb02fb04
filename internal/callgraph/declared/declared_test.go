package declared

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func read(t testing.TB, path string) *Names {
	t.Helper()
	app, err := apk.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	names, err := Read(app)
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func readFiles(t *testing.T, files []fixture.File) *Names {
	t.Helper()
	return read(t, fixture.WriteZip(t, filepath.Join(t.TempDir(), "app"), files))
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// link compiles testdata/app, and returns the files of the APK.
func link(t *testing.T, flags ...string) []fixture.File {
	dir := t.TempDir()
	compiled, out := filepath.Join(dir, "res.zip"), filepath.Join(dir, "app.apk")
	testapks.Run(t, "aapt2", "compile", "--dir", "testdata/app/res", "-o", compiled)
	testapks.Run(t, "aapt2", slices.Concat([]string{
		"link", "--warn-manifest-validation", "-I", "/usr/share/android-framework-res/framework-res.apk",
		"--manifest", "testdata/app/AndroidManifest.xml", "-o", out, compiled,
	}, flags)...)
	return fixture.ReadZip(t, out)
}

func TestEveryKindOfName(t *testing.T) {
	want := &Names{
		Package: "p.q", HasManifest: true, Services: map[string][]string{},
		Components: []Component{
			{"meta-data", "Llib/First;"}, {"meta-data", "Llib/Registrar;"}, {"meta-data", "Llib/Second;"}, {"meta-data", "Llib/components;"},
			{"provider", "Lother/Provider$Inner;"}, {"application", "Lp/q/App;"}, {"backup agent", "Lp/q/Backup;"},
			{"component factory", "Lp/q/Factory;"}, {"activity", "Lp/q/Main;"},
			{"zygote preload", "Lp/q/Preload;"}, {"receiver", "Lp/q/Receiver;"}, {"instrumentation", "Lp/q/Runner;"},
			{"service", "Lp/q/Service;"}, {"activity", "Lp/q/Target;"},
		},
		Inflated: []string{
			"Landroid/support/v14/preference/PreferenceScreen;", "Landroid/support/v7/preference/PreferenceScreen;",
			"Landroid/support/v7/widget/GridLayoutManager;", "Landroidx/preference/PreferenceScreen;",
			"Landroidx/recyclerview/widget/GridLayoutManager;", "Lp/q/Behaviour;", "Lp/q/Relative;",
			"Lv/ActionProvider;", "Lv/ActionView;", "Lv/Custom;", "Lv/Fragment;", "Lv/InArray;", "Lv/InStyle;", "Lv/KeyListener;",
			"Lv/Outer$Inner;", "Lv/Settings;",
		},
		Handlers: []string{"direct", "inGerman", "indirect"}, Properties: []string{"left", "speed", "top"},
	}
	files := link(t)
	equal(t, "APK", readFiles(t, files), want)

	// A shrinker moves the files, and renames them in the table.
	var moved []fixture.File
	for _, f := range files {
		const from, to = "res/layout/main.xml", "r/aaaaaaaaaaaaa.png"
		moved = append(moved, fixture.File{Name: strings.Replace(f.Name, from, to, 1), Data: []byte(strings.ReplaceAll(string(f.Data), from, to))})
	}
	equal(t, "shrunk APK", readFiles(t, moved), want)

	bundle := []fixture.File{{Name: "BundleConfig.pb"}}
	for _, f := range link(t, "--proto-format") {
		bundle = append(bundle, fixture.File{Name: "base/" + strings.Replace(f.Name, manifestName, "manifest/"+manifestName, 1), Data: f.Data})
	}
	equal(t, "bundle", readFiles(t, bundle), want)
}

func TestAllSplitsCount(t *testing.T) {
	dex := [][]byte{fixture.DexOf(t, testapks.Sample(t))}
	app := fixture.App{
		Package: "p.q",
		Base:    fixture.Module{Dex: dex, Children: `<activity android:name=".A"/>`},
		Splits: []fixture.Module{{
			Name: "feature", Dex: dex, Children: `<service android:name=".S"/>`,
			Files: []fixture.File{{Name: "META-INF/services/p.I", Data: []byte("p.Impl")}},
		}},
	}
	for _, path := range []string{app.Folder(t), app.Bundle(t)} {
		names := read(t, path)
		equal(t, "components", names.Components, []Component{{"activity", "Lp/q/A;"}, {"service", "Lp/q/S;"}})
		equal(t, "services", names.Services, map[string][]string{"Lp/I;": {"Lp/Impl;"}})
	}
}

func TestServicesWithoutAManifest(t *testing.T) {
	got := readFiles(t, []fixture.File{
		{Name: "classes.dex", Data: fixture.DexOf(t, testapks.Sample(t))},
		{Name: "META-INF/services/a.I$J", Data: []byte("# a.No\r\n\ta.C # why\r\n\r\nB\ra.C\nnot a class\n")},
	})
	equal(t, "names", got, &Names{Services: map[string][]string{"La/I$J;": {"LB;", "La/C;"}}})
}

func TestABrokenResourceIsAWarning(t *testing.T) {
	for broken, handlers := range map[string][]string{"res/layout/main.xml": nil, "resources.arsc": {"onEvaluate"}} {
		files := fixture.ReadZip(t, testapks.Sample(t))
		f := &files[slices.IndexFunc(files, func(f fixture.File) bool { return f.Name == broken })]
		f.Data = f.Data[:len(f.Data)/2]
		names := readFiles(t, files)
		if len(names.Warnings) != 1 || !strings.Contains(names.Warnings[0], broken) || len(names.Components) != 5 {
			t.Errorf("with half of %s: warnings %q, components %v", broken, names.Warnings, names.Components)
		}
		equal(t, "handlers", names.Handlers, handlers)
	}
}

func BenchmarkApiDemos(b *testing.B) {
	path := testapks.App(b, "ApiDemos-debug.apk")
	for b.Loop() {
		read(b, path)
	}
}
