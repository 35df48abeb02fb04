package extract

import (
	"archive/zip"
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
	"github.com/dexwright/dexwright/testapks"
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
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(archive.File) != 1 || archive.Close() != nil {
		t.Errorf("the zip has %d files", len(archive.File))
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

func TestBehavesTheSameOnART(t *testing.T) {
	program := planned.Compile(t, "testdata/Main.java", "testdata/Server.java")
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
			app, p := planned.App(t, path)
			var roots []*callgraph.Method
			for _, root := range rank.Roots(p, nil) {
				roots = append(roots, root.Method)
			}
			if len(roots) < 100 {
				t.Fatalf("there are only %d roots", len(roots))
			}
			before := failures(t, path)
			for failure, line := range failures(t, save(t, app, p, roots...)) {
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
