package extract

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/rank"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
	"github.com/dexwright/dexwright/testapks/planned"
)

func save(t *testing.T, app *apk.App, p *offload.Plan, chosen ...*callgraph.Method) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := Write(&out, app, p, chosen); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "extracted.zip")
	if err := os.WriteFile(path, out.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func saveRoots(t *testing.T, path string) string {
	t.Helper()
	app, p := planned.App(t, path)
	var roots []*callgraph.Method
	for _, root := range rank.Roots(p, nil) {
		roots = append(roots, root.Method)
	}
	if len(roots) < 100 {
		t.Fatalf("there are only %d roots", len(roots))
	}
	return save(t, app, p, roots...)
}

// contents returns the names of the classes and methods in a file.
func contents(t *testing.T, path string) (names []string) {
	t.Helper()
	app, err := apk.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	err = appcode.EachClass(app, func(c *dexfmt.Class) error {
		names = append(names, c.Pool.Type(c.Type))
		for _, m := range c.Methods {
			names = append(names, c.Pool.MethodName(m.ID))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestOnlyWhatIsNeeded(t *testing.T) {
	app, p := planned.App(t, testapks.Sample(t))
	const sieve = "Lcom/example/sample/Primes;->countBelow(I)I"
	path := save(t, app, p, p.Graph.Method(sieve))
	if diff := cmp.Diff([]string{"Lcom/example/sample/Primes;", sieve}, contents(t, path)); diff != "" {
		t.Error(diff)
	}
	expectFiles(t, path, "classes.dex")
}

func expectFiles(t *testing.T, path string, want ...string) {
	t.Helper()
	var got []string
	for _, file := range fixture.ReadZip(t, path) {
		got = append(got, file.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the zip has %q, want %q", got, want)
	}
}

func TestBlockedMethodIsRefused(t *testing.T) {
	app, p := planned.App(t, testapks.Sample(t))
	m := p.Graph.Method("Lcom/example/sample/Main;->main([Ljava/lang/String;)V")
	_, err := Write(io.Discard, app, p, []*callgraph.Method{m})
	if err == nil || !strings.Contains(err.Error(), m.Name) || !strings.Contains(err.Error(), p.Verdicts[m.ID].Block.Cause) {
		t.Errorf("got %v", err)
	}
}

func TestOnART(t *testing.T) {
	t.Parallel()
	program := planned.Compile(t, "testdata/Main.java", "testdata/Server.java", "testdata/NativeServer.java", "testdata/Load.java")
	_, p := planned.App(t, program)
	t.Run("same results", func(t *testing.T) { sameResults(t, program) })
	t.Run("libraries and resources", func(t *testing.T) { librariesAndResources(t, program, alone(t, p, "LNativeServer;")) })
	t.Run("every class loads", func(t *testing.T) {
		workloads := testapks.Workloads(t)
		gson := workloads[slices.IndexFunc(workloads, func(w testapks.Program) bool { return w.Name == "gson" })]
		extracted, load := saveRoots(t, gson.Path), alone(t, p, "LLoad;")
		if got := testapks.Run(t, "artrun", "-cp", extracted+":"+load, "Load", extracted); got != "done\n" {
			t.Error(got)
		}
	})
}

func sameResults(t *testing.T, program string) {
	app, p := planned.App(t, program)
	chosen := slices.DeleteFunc(slices.Clone(p.Graph.Class("LWork;").Methods), func(m *callgraph.Method) bool {
		return strings.Contains(m.Name, "unrelated")
	})
	extracted := save(t, app, p, append(chosen, p.Graph.Method("LNoisy;->scale(I)I"))...)

	whole, _, _ := strings.Cut(testapks.Run(t, "artrun", "-cp", program, "Main"), "\n")
	want := whole + "\n42\nclass Detail, 2\njava.lang.LinkageError: this method was not extracted\n"
	if got := testapks.Run(t, "artrun", "-cp", extracted+":"+alone(t, p, "LServer;"), "Server"); got != want {
		t.Errorf("the server printed\n%swant\n%s", got, want)
	}
	kept := contents(t, extracted)
	for _, name := range []string{"LMain;", "LUnrelated;", "LSquare;->perimeter()I", "LNoisy;-><clinit>()V", "LBlob;-><init>()V"} {
		if slices.Contains(kept, name) {
			t.Errorf("%s is kept", name)
		}
	}
}

// The libraries are analysed as ARM64 code, and run as the host's.
func librariesAndResources(t *testing.T, program, server string) {
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	arm, host := link(t, "aarch64-linux-android21"), link(t, "x86_64-linux-gnu")
	app, p := planned.App(t, fixture.WriteZip(t, filepath.Join(t.TempDir(), "app.zip"), []fixture.File{
		{Name: "classes.dex", Data: read(program)},
		{Name: "assets/data.txt"},
		{Name: "META-INF/CERT.SF"},
		{Name: probemap.FileName},
		{Name: "lib/arm64-v8a/libwork.so", Data: read(arm + "/libwork.so")},
		{Name: "lib/arm64-v8a/liboffset.so", Data: read(arm + "/liboffset.so")},
		{Name: "lib/arm64-v8a/libother.so", Data: read(arm + "/libother.so")},
		{Name: "lib/x86_64/libwork.so", Data: read(host + "/libwork.so")},
	}))
	expectFiles(t, save(t, app, p, p.Graph.Method("LPackaged;->asset(I)I")), "classes.dex", "assets/data.txt")
	expectFiles(t, save(t, app, p, p.Graph.Method("LPackaged;->load()V")), "classes.dex", "lib/arm64-v8a/libother.so")
	extracted := save(t, app, p, p.Graph.Method("LNative;->plus(I)I"))
	expectFiles(t, extracted, "classes.dex", "lib/arm64-v8a/libwork.so", "lib/arm64-v8a/liboffset.so")
	if got := testapks.Run(t, "artrun", "-Djava.library.path="+host, "-cp", extracted+":"+server, "NativeServer"); got != "42\n" {
		t.Errorf("the server printed %q", got)
	}
}

// link returns a folder with libwork.so, which needs liboffset.so, and with libother.so, which is empty.
func link(t *testing.T, target string) string {
	dir, include := t.TempDir(), filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include")
	for _, inputs := range [][]string{{"liboffset.so", "testdata/offset.c"}, {"libwork.so", "testdata/work.c", "-L" + dir, "-loffset", "-Wl,-rpath," + dir}, {"libother.so", "-xc", os.DevNull}} {
		testapks.Run(t, "clang", append([]string{
			"--target=" + target, "-O2", "-fPIC", "-shared", "-nostdlib", "-nostdlibinc", "-fuse-ld=lld", "-I", include,
			"-Wl,-soname," + inputs[0], "-o", filepath.Join(dir, inputs[0]),
		}, inputs[1:]...)...)
	}
	return dir
}

// alone returns the path of a dex file with one class.
func alone(t *testing.T, p *offload.Plan, class string) string {
	file := dexfmt.File{Version: 38, Pool: new(dexfmt.Pool), Classes: []*dexfmt.Class{p.Graph.Class(class).Def}}
	images, err := file.Encode()
	path := filepath.Join(t.TempDir(), "alone.dex")
	if err != nil || os.WriteFile(path, images[0].Data, 0o600) != nil {
		t.Fatal(err)
	}
	return path
}

// Even a soft failure, such as a class or member that is missing, must be one that the whole app has too.
func TestRealAppsVerify(t *testing.T) {
	for _, name := range []string{"settings_apk-debug.apk", "okhttp.d8.039.dex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := testapks.App(t, name)
			before := failures(t, path)
			for failure, line := range failures(t, saveRoots(t, path)) {
				if before[failure] == "" {
					t.Error(line)
				}
			}
		})
	}
}

// failures returns artverify's lines by their kind and method.
func failures(t *testing.T, path string) map[[2]string]string {
	found := map[[2]string]string{}
	for line := range strings.Lines(testapks.Run(t, "artverify", "-v", path)) {
		if columns := strings.Split(line, "\t"); len(columns) > 2 {
			found[[2]string(columns)] = line
		}
	}
	return found
}
