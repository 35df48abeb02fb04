package offloading

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

//go:embed src
var embedded embed.FS

// An App is a file to analyse, with what must be reported of it.
type App struct {
	Name, Path string
	Methods    []Expectation
	// Globals gives each C variable's name in dexwright's output.
	Globals map[string]string

	// maker is the class that makes the arguments, if the app is for the judge.
	maker string
}

// Fixtures holds the compiled sources.
type Fixtures struct {
	dir      string
	dex      map[string][]fixture.File // by top-level class, such as "state/Node"
	expected map[string][]Expectation
}

// programs lists the apps for the judge. Each gets a main method.
var programs = []struct {
	name, maker, workload string
	judged, others        []string
}{
	{"Written", "state/Make", "", []string{"state/Node", "state/Fields", "state/Tables", "state/Library", "state/Constants"}, []string{"state/Types", "state/Make"}},
	{"Generated", "state/Make", "", []string{"state/Random"}, []string{"state/Node", "state/Constants", "state/Types", "state/Make"}},
	{"Math", "libraries/MathCalls", "math3", []string{"libraries/MathCalls"}, nil},
	{"Compress", "libraries/CompressCalls", "bzip2", []string{"libraries/CompressCalls"}, nil},
	{"Gson", "libraries/GsonCalls", "gson", []string{"libraries/GsonCalls"}, nil},
}

func mainOf(name, maker string) string { return path.Dir(maker) + "/" + name + "Main" }

// Compile builds the sources with javac and D8, together with some random methods.
func Compile(t testing.TB, seed uint64, randomMethods int) *Fixtures {
	t.Helper()
	f := &Fixtures{dir: t.TempDir(), dex: map[string][]fixture.File{}, expected: map[string][]Expectation{}}
	check(t, os.CopyFS(f.dir, embedded))
	f.writeSource(t, "state/Random", randomClass(seed, randomMethods))
	for _, file := range f.sources(t) {
		text, err := os.ReadFile(file)
		check(t, err)
		all, err := readExpectations(filepath.Base(filepath.Dir(file)), string(text))
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for _, e := range all {
			f.expected[e.Class] = append(f.expected[e.Class], e)
		}
	}
	for _, p := range programs {
		pkg, name := path.Split(mainOf(p.name, p.maker))
		f.writeSource(t, pkg+name, mainClass(path.Clean(pkg), name, path.Base(p.maker), f.expectations(p.judged)))
	}

	core := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../tools/core-classes.jar")
	libraries := testapks.Robolectric(t) + "/*"
	for _, jar := range []string{"gson", "commons-math3", "commons-compress"} {
		libraries += ":/usr/share/java/" + jar + ".jar"
	}
	classes, dex := filepath.Join(f.dir, "classes"), filepath.Join(f.dir, "dex.zip")
	testapks.Run(t, "javac", append([]string{"-nowarn", "-proc:none",
		"-source", "8", "-target", "8", "-bootclasspath", core, "-cp", libraries, "-d", classes}, f.sources(t)...)...)
	classFiles, err := filepath.Glob(filepath.Join(classes, "*", "*.class"))
	check(t, err)
	testapks.Run(t, "java", append([]string{"-cp", testapks.R8(t), "com.android.tools.r8.D8",
		"--release", "--min-api", "26", "--intermediate", "--file-per-class-file", "--lib", core, "--output", dex}, classFiles...)...)
	for _, file := range fixture.ReadZip(t, dex) {
		class, _, _ := strings.Cut(strings.TrimSuffix(file.Name, ".dex"), "$")
		f.dex[class] = append(f.dex[class], file)
	}
	return f
}

func (f *Fixtures) sources(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(f.dir, "src", "*", "*.java"))
	check(t, err)
	return files
}

func (f *Fixtures) writeSource(t testing.TB, class, text string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(f.dir, "src", class+".java"), []byte(text), 0o644))
}

func (f *Fixtures) expectations(classes []string) (all []Expectation) {
	for _, class := range classes {
		all = append(all, f.expected[class]...)
	}
	return all
}

// classesIn returns the top-level classes of a package.
func (f *Fixtures) classesIn(pkg string) (classes []string) {
	for class := range f.dex {
		if path.Dir(class) == pkg {
			classes = append(classes, class)
		}
	}
	slices.Sort(classes)
	return classes
}

// dexOf returns the dex files of some top-level classes and of those inside them.
func (f *Fixtures) dexOf(classes ...string) (all [][]byte) {
	for _, class := range classes {
		for _, file := range f.dex[class] {
			all = append(all, file.Data)
		}
	}
	return all
}

// pack writes a zip of some classes, after other dex files.
func (f *Fixtures) pack(t testing.TB, name string, classes []string, others ...[]byte) App {
	t.Helper()
	var files []fixture.File
	for i, data := range append(others, f.dexOf(classes...)...) {
		number := ""
		if i > 0 {
			number = strconv.Itoa(i + 1)
		}
		files = append(files, fixture.File{Name: "classes" + number + ".dex", Data: data, Stored: true})
	}
	return App{Name: name, Path: fixture.WriteZip(t, filepath.Join(t.TempDir(), name+".zip"), files), Methods: f.expectations(classes)}
}

// Figure returns one of the thesis's examples: Chains or Hello.
func (f *Fixtures) Figure(t testing.TB, name string) App {
	t.Helper()
	return f.pack(t, name, []string{"paper/" + name})
}

// Reasons returns an app for each of the classes Direct, Allowed and Natives.
func (f *Fixtures) Reasons(t testing.TB) []App {
	t.Helper()
	allowed := fixture.App{Package: "reasons.allowed", MinSDK: "26", Base: fixture.Module{
		Dex:      f.dexOf("reasons/Allowed"),
		Children: `<activity android:name="reasons.Allowed"/>`,
		Values:   `<string name="greeting">Hello</string>`,
		Files:    []fixture.File{{Name: "assets/words.txt", Data: []byte("one two\n")}},
	}}
	library, globals := f.compileNatives(t)
	natives := fixture.App{Package: "reasons.natives", MinSDK: "26", Base: fixture.Module{
		Dex:      f.dexOf("reasons/Natives"),
		Children: `<activity android:name="reasons.Natives"/>`,
		Files:    []fixture.File{{Name: "lib/arm64-v8a/libnatives.so", Data: library}},
	}}
	return []App{
		f.pack(t, "Direct", []string{"reasons/Direct"}),
		{Name: "Allowed", Path: allowed.APK(t), Methods: f.expected["reasons/Allowed"]},
		{Name: "Natives", Path: natives.APK(t), Methods: f.expected["reasons/Natives"], Globals: globals},
	}
}

// compileNatives returns the stripped library, and where its variables are.
func (f *Fixtures) compileNatives(t testing.TB) (library []byte, globals map[string]string) {
	t.Helper()
	dir := t.TempDir()
	object, linked := filepath.Join(dir, "natives.o"), filepath.Join(dir, "libnatives.so")
	include := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include")
	testapks.Run(t, "clang", "--target=aarch64-linux-android21", "-O2", "-fPIC", "-funwind-tables", "-fstack-protector-strong", "-Werror",
		"-nostdlibinc", "-I", include, "-c", filepath.Join(f.dir, "src/reasons/natives.c"), "-o", object)
	testapks.Run(t, "ld.lld", "-shared", "--eh-frame-hdr", "-z", "now", "-soname", "libnatives.so", "-o", linked, object)
	globals = map[string]string{}
	for line := range strings.Lines(testapks.Run(t, "llvm-nm", "--defined-only", linked)) {
		var address uint64
		var kind, name string
		_, err := fmt.Sscanf(line, "%x %s %s", &address, &kind, &name)
		check(t, err)
		globals[name] = fmt.Sprintf("libnatives.so+%#x", address)
	}
	testapks.Run(t, "llvm-objcopy", "--strip-all", linked)
	library, err := os.ReadFile(linked)
	check(t, err)
	return library, globals
}

// Devious returns the apps that reach the disk by a roundabout way.
func (f *Fixtures) Devious(t testing.TB) (apps []App) {
	t.Helper()
	for _, class := range f.classesIn("devious") {
		if class != "devious/Disk" {
			apps = append(apps, f.pack(t, path.Base(class), []string{class, "devious/Disk"}))
		}
	}
	return apps
}

// Programs returns the apps for the judge. The first is that of the state folder, and the second has the random methods.
func (f *Fixtures) Programs(t testing.TB) (apps []App) {
	t.Helper()
	for _, p := range programs {
		var library [][]byte
		for _, w := range testapks.Workloads(t) {
			if w.Name == p.workload {
				library = append(library, fixture.DexOf(t, w.Path))
			}
		}
		app := f.pack(t, p.name, slices.Concat(p.judged, p.others, []string{mainOf(p.name, p.maker)}), library...)
		app.maker, app.Methods = p.maker, f.expectations(p.judged)
		apps = append(apps, app)
	}
	return apps
}

// Source returns the line that declares a method, which for a random one is all of it.
func (f *Fixtures) Source(e Expectation) string {
	text, _ := fs.ReadFile(os.DirFS(f.dir), "src/"+e.Class+".java")
	for line := range strings.Lines(string(text)) {
		if m := methodLine.FindStringSubmatch(line); m != nil && m[2] == e.Name {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
