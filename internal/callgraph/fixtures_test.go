package callgraph

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

// A line of a fixture may end with a comment that holds clauses, divided by semicolons:
//
//	live, dead          the line's methods are reachable, or none is
//	entry: WHY          one of them is an entry point
//	virtual: A.f B.f ?  these are all the targets of the line's sites of that kind, and ? if one may have others
//
// A clause is about VTA, unless it starts with rta or cha.
var (
	comment = regexp.MustCompile(`\S +(?://|#) (.*)$`)
	clause  = regexp.MustCompile(`^(?:(rta|cha) )?(live|dead|entry|direct|virtual|initialise|callback|reflective)(?:: (.+))?$`)
)

func source(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// assemble makes a dex file of any number of classes, in which each instruction has its line.
func assemble(t *testing.T, text string) []byte {
	t.Helper()
	var classes []string
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(line, ".class") {
			classes = append(classes, "")
		}
		if strings.HasPrefix(line, "    ") && !strings.HasPrefix(line, "    .") {
			line = fmt.Sprintf(".line %d\n%s", i+1, line)
		}
		if len(classes) > 0 {
			classes[len(classes)-1] += line + "\n"
		}
	}
	dir := t.TempDir()
	for i, class := range classes {
		write(t, filepath.Join(dir, fmt.Sprint(i, ".smali")), class)
	}
	out := filepath.Join(dir, "classes.dex")
	said := testapks.Run(t, "smali", "assemble", "--api", "28", "--jobs", "1", "-o", out, dir)
	dex, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err, said)
	}
	return dex
}

func zipOf(t *testing.T, dex []byte, others ...fixture.File) string {
	t.Helper()
	return fixture.WriteZip(t, filepath.Join(t.TempDir(), "app.zip"), append(others, fixture.File{Name: "classes.dex", Data: dex}))
}

// short spells a method as "Class.name".
func short(m *Method) string {
	class := strings.TrimSuffix(m.Class.Name, ";")
	element := strings.TrimLeft(class, "[")
	return class[:len(class)-len(element)] + element[max(1, strings.LastIndexByte(element, '/')+1):] + "." + m.selector.name
}

func describe(sites []Site, kind string) []string {
	var names []string
	for _, site := range sites {
		if site.Kind.String() != kind {
			continue
		}
		for _, target := range site.Targets {
			names = append(names, short(target))
		}
		if site.Unknown != "" {
			names = append(names, "?")
		}
	}
	if names == nil {
		return []string{"none"}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// A place is what a graph has on one line of the source.
type place struct {
	methods []*Method
	sites   []Site
}

func placesOf(t *testing.T, g *Graph) map[int]place {
	t.Helper()
	places := map[int]place{}
	for _, m := range g.appMethods() {
		var code dexfmt.Code
		if m.Def.Units() == 0 {
			continue
		} else if err := m.Def.Decode(&code); err != nil {
			t.Fatal(err)
		}
		for i, line := range code.Lines(nil) {
			p := places[int(line)]
			p.methods = append(p.methods, m)
			for _, site := range m.Sites {
				if site.PC == code.Insns[i].PC {
					p.sites = append(p.sites, site)
				}
			}
			places[int(line)] = p
		}
	}
	return places
}

func (p place) answer(g *Graph, question string) string {
	switch question {
	case "live", "dead":
		if slices.ContainsFunc(p.methods, func(m *Method) bool { return m.Reachable }) {
			return "live"
		}
		return "dead"
	case "entry":
		if i := slices.IndexFunc(g.Entries, func(e Entry) bool { return slices.Contains(p.methods, e.Method) }); i >= 0 {
			return g.Entries[i].Why
		}
		return "none"
	}
	return strings.Join(describe(p.sites, question), " ")
}

// checkComments holds the graph of each algorithm against a fixture's comments, and returns them.
func checkComments(t *testing.T, name, path string, entries ...string) []*Graph {
	t.Helper()
	var graphs []*Graph
	checked := 0
	for algorithm, prefix := range []string{VTA: "", RTA: "rta", CHA: "cha"} {
		g := build(t, path, Options{Algorithm: Algorithm(algorithm), Entries: entries})
		graphs = append(graphs, g)
		places := placesOf(t, g)
		for i, line := range strings.Split(source(t, name), "\n") {
			found := comment.FindStringSubmatch(line)
			if found == nil {
				continue
			}
			for text := range strings.SplitSeq(found[1], "; ") {
				parts, p := clause.FindStringSubmatch(text), places[i+1]
				if parts == nil || p.methods == nil {
					t.Fatalf("%s:%d: %q is not a clause, or the line has no code", name, i+1, text)
				}
				want := strings.Join(slices.Sorted(strings.FieldsSeq(parts[3])), " ")
				if parts[2] == "entry" {
					want = parts[3]
				} else if want == "" {
					want = parts[2]
				}
				if got := p.answer(g, parts[2]); parts[1] == prefix && got != want {
					t.Errorf("%s:%d: got %q, want %q", name, i+1, got, text)
				}
				checked++
			}
		}
	}
	if checked == 0 {
		t.Errorf("%s expects nothing", name)
	}
	return graphs
}

// checkRun has ART run a fixture, to show that its comments ask for what is true.
func checkRun(t *testing.T, path string, graphs []*Graph) {
	t.Helper()
	ran := ranOnART(t, testapks.Program{Name: t.Name(), Path: path}, true)
	for _, g := range graphs {
		for _, name := range ran {
			if m := g.Method(name); m == nil || !m.Reachable {
				t.Errorf("%s ran, but is not reachable by %v", name, g.Algorithm)
			}
		}
	}
}

func TestJava(t *testing.T) {
	for _, name := range []string{"Flow.java", "Reflection.java"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dex := filepath.Join(t.TempDir(), "classes.dex")
			testapks.Run(t, "artdex", dex, filepath.Join("testdata", name))
			checkRun(t, dex, checkComments(t, name, dex))
		})
	}
}

func TestResolution(t *testing.T) {
	t.Parallel()
	hidden := assemble(t, ".class public LTwice;\n.super Ljava/lang/Object;\n.method static native second()V\n.end method")
	path := zipOf(t, assemble(t, source(t, "resolution.smali")), fixture.File{Name: "classes2.dex", Data: hidden})
	graphs := checkComments(t, "resolution.smali", path)
	checkRun(t, path, graphs)
	if c := graphs[VTA].Class("Lorg/json/JSONArray;"); c.Def != nil || c.Hidden == nil {
		t.Error("the platform's class does not hide the app's")
	}
	if graphs[VTA].Method("LTwice;->second()V") != nil {
		t.Error("the graph has a method of a class that an earlier one hides")
	}
}

func TestInvokeCustom(t *testing.T) {
	t.Parallel()
	checkComments(t, "custom.smali", zipOf(t, assemble(t, source(t, "custom.smali"))))
}

func TestEntriesGetAnything(t *testing.T) {
	t.Parallel()
	checkComments(t, "entries.smali", zipOf(t, assemble(t, source(t, "entries.smali"))), "Api")
}

func TestAndroid(t *testing.T) {
	t.Parallel()
	app := fixture.App{Base: fixture.Module{
		Dex: [][]byte{assemble(t, source(t, "android.smali"))}, Children: `<activity android:name="app.Screen"/>`,
		Files: []fixture.File{{Name: "META-INF/services/Codec", Data: []byte("Provided\n")}, animator(t)},
	}}
	checkComments(t, "android.smali", app.APK(t))
}

// animator returns a compiled resource that animates the property speed.
func animator(t *testing.T) fixture.File {
	const app, name = "declared/testdata/app/", "res/animator/turn.xml"
	compiled, linked := filepath.Join(t.TempDir(), "res.zip"), filepath.Join(t.TempDir(), "app.apk")
	testapks.Run(t, "aapt2", "compile", "--dir", app+"res", "-o", compiled)
	testapks.Run(t, "aapt2", "link", "--warn-manifest-validation", "--no-auto-version", "-I", "/usr/share/android-framework-res/framework-res.apk",
		"--manifest", app+"AndroidManifest.xml", "-o", linked, compiled)
	files := fixture.ReadZip(t, linked)
	return files[slices.IndexFunc(files, func(f fixture.File) bool { return f.Name == name })]
}

func TestNative(t *testing.T) {
	t.Parallel()
	library := fixture.File{Name: "lib/arm64-v8a/libfixture.so", Data: compileC(t, "testdata/native.c")}
	g := checkComments(t, "native.smali", zipOf(t, assemble(t, source(t, "native.smali")), library))[VTA]
	got := map[string][]string{}
	for _, m := range g.appMethods() {
		if m.is(dexfmt.Native) {
			got[short(m)] = describe(m.Sites, "native")
		}
	}
	want := map[string][]string{
		"Main.tell": {"Loud.hear"}, "Main.make": {"Product.<init>"}, "Main.grow": {"List.add"},
		"Main.absent": {"?"}, "Main.idle": {"Main.forgotten"},
	}
	if diff := cmp.Diff(want, got); diff != "" || g.ABI != "arm64-v8a" {
		t.Errorf("for %q (-want +got):\n%s", g.ABI, diff)
	}
}

func compileC(t *testing.T, path string) []byte {
	t.Helper()
	object, linked := filepath.Join(t.TempDir(), "native.o"), filepath.Join(t.TempDir(), "native.so")
	include := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include")
	testapks.Run(t, "clang", "--target=aarch64-linux-android21", "-O2", "-fPIC", "-nostdlibinc", "-I", include, "-c", path, "-o", object)
	testapks.Run(t, "ld.lld", "-shared", "-s", "-o", linked, object)
	library, err := os.ReadFile(linked)
	if err != nil {
		t.Fatal(err)
	}
	return library
}
