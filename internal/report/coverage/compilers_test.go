package coverage_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/report"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func runMain(t *testing.T, program, mapping string) *coverage.Report {
	t.Helper()
	in := report.Input{App: instrument(t, program, rewrite.Options{}), Recordings: []string{t.TempDir()}, Mapping: mapping}
	testapks.Run(t, "artrun", "-Ddexwright.dir="+in.Recordings[0], "-cp", in.App, "Main")
	return load(t, in)
}

func TestDxsOneReturnCoversNoLineThatDidNotRun(t *testing.T) {
	t.Parallel()
	dex := filepath.Join(t.TempDir(), "classes.dex")
	testapks.Run(t, "artdex", dex, write(t, "Main.java", `public class Main {
		public static void main(String[] args) {
			if (args.length == 0) return;
			System.out.println(args[0]);
		}
		static void straight() {
			System.out.println();
		}
	}`))
	f := runMain(t, dex, "").Packages[0].Files[0]
	for line, want := range map[int]string{3: "partial 1/2", 4: "missed", 5: "none", 8: "missed"} {
		if got := status(f.Line(line)); got != want {
			t.Errorf("line %d is %s, want %s", line, got, want)
		}
	}
}

// outlinedProgram has enough copies of one piece of code for R8 to outline it. Method fN runs N times.
func outlinedProgram() string {
	const copies = 22
	text := "public class Main {\n static String end(StringBuilder b, String s) {\n return b.append(s).toString();\n }\n"
	calls := ""
	for i := range copies {
		text += fmt.Sprintf("static String f%d(String a, int n) {\n return end(new StringBuilder()\n .append(a)\n .append(n), a);\n }\n", i)
		calls += fmt.Sprintf("if (i < %d) f%[1]d(null, i);", i)
	}
	return text + fmt.Sprintf("public static void main(String[] args) { for (int i = 0; i < %d; i++) { %s } }}", copies, calls)
}

var retracedFrame = regexp.MustCompile(`caller (\d+)\n\s*at Main\.\w+\(Main\.java:(\d+)\)`)

func TestOutlinedCodeCountsWhereRetracePutsIt(t *testing.T) {
	t.Parallel()
	r8, dir := testapks.R8(t), t.TempDir()
	cache, err := testapks.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	java := func(main string, args ...string) string {
		return testapks.Run(t, "java", append([]string{"-cp", r8, main}, args...)...)
	}
	program, names := filepath.Join(dir, "out.zip"), filepath.Join(dir, "mapping.txt")
	java("com.sun.tools.javac.Main", "--release", "8", "-g", "-d", dir, write(t, "Main.java", outlinedProgram()))
	rules := write(t, "rules.pro", "-keep class Main { static *** main(...); static *** f*(...); }\n-keepattributes SourceFile,LineNumberTable\n")
	java("com.android.tools.r8.R8", "--release", "--min-api", "26", "--lib", filepath.Join(cache, "artrun/tools/core-classes.jar"),
		"--pg-conf", rules, "--pg-map-output", names, "--output", program, filepath.Join(dir, "Main.class"))
	r := runMain(t, program, names)

	// Retrace gets a stack trace for each instruction of the outline that can throw, under each caller.
	methods := r.Profile.Methods
	at := slices.IndexFunc(methods, func(m *profile.Method) bool { return strings.Contains(r.Code(m).Original.Class, "Outline") })
	if at < 0 {
		t.Fatal("R8 made no outline")
	}
	outline, traces := methods[at], ""
	for n, caller := range methods {
		for _, in := range outline.Instructions {
			if caller.Name[0] == 'f' && caller.Instructions[0].Op == dexfmt.InvokeStatic && in.Op.CanThrow() {
				traces += fmt.Sprintf("caller %d\n\tat %s.%s(SourceFile:%d)\n\tat Main.%s(SourceFile:0)\n",
					n, coverage.ClassPath(outline.Class), outline.Name, in.PC, caller.Name)
			}
		}
	}
	lines := map[*profile.Method][]int{}
	for _, match := range retracedFrame.FindAllStringSubmatch(java("com.android.tools.r8.retrace.Retrace", names, write(t, "traces.txt", traces)), -1) {
		n, _ := strconv.Atoi(match[1])
		line, _ := strconv.Atoi(match[2])
		lines[methods[n]] = slices.Compact(append(lines[methods[n]], line))
	}

	want, got := map[int]uint64{}, map[int]uint64{}
	for caller, lines := range lines {
		for _, line := range lines {
			want[line] += caller.Calls
		}
		for i := range caller.Paths {
			var onPath []int
			for _, p := range r.Code(caller).Places(&caller.Paths[i]) {
				onPath = append(onPath, p.Line)
			}
			if !slices.Equal(onPath, lines) {
				t.Errorf("the path of %v has the lines %v, want %v", caller, onPath, lines)
			}
		}
	}
	for f := range r.Files() {
		for _, line := range f.Lines {
			if name := line.Method.Member.Name; name != "main" {
				got[line.Number] = line.Count
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) != 1+22*3 {
		t.Errorf("of %d lines, -retrace +ours:\n%s", len(want), diff)
	}
}

func firstDex(t *testing.T, path string) []byte {
	t.Helper()
	app, err := apk.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	dex, err := app.Parts()[0].ReadFile("classes.dex")
	if err != nil {
		t.Fatal(err)
	}
	return dex
}

// Gradle's builds have dex files like the second one here.
func TestAnUnmarkedDexFileIsBuiltLikeTheRest(t *testing.T) {
	t.Parallel()
	dex, marked := firstDex(t, built(t, "debug.zip")), firstDex(t, testapks.App(t, "appium-uiautomator2-server-debug-androidTest.apk"))
	unmarked := bytes.Replace(dex, []byte(`~~D8{"backend":"dex","compilation-mode"`), []byte(`~~D8("backend":"dex","compilation-XXXX"`), 1)
	binary.LittleEndian.PutUint32(unmarked[8:], adler32.Checksum(unmarked[12:]))
	lines := func(files ...[]byte) int {
		var zipped bytes.Buffer
		z := zip.NewWriter(&zipped)
		for i, data := range files {
			w, _ := z.Create([]string{"classes.dex", "classes2.dex"}[i])
			_, _ = w.Write(data)
		}
		if err := z.Close(); err != nil {
			t.Fatal(err)
		}
		out := instrument(t, write(t, "app.zip", zipped.String()), rewrite.Options{Include: []string{"Main**", "Cases**"}})
		return load(t, report.Input{App: out, Recordings: []string{write(t, "empty.dwrec", "")}}).Counters.Lines.Total()
	}
	if want, alone, got := lines(dex), lines(unmarked), lines(marked, unmarked); got != want || alone >= want {
		t.Errorf("%d lines count, want %d; taken for dx's, %d", got, want, alone)
	}
}

func TestTheMappingOfAReleaseBuildIsDoubtedForADebugBuild(t *testing.T) {
	t.Parallel()
	r, err := report.Load(report.Input{
		App: instrument(t, built(t, "debug.zip"), rewrite.Options{}), Recordings: []string{write(t, "empty.dwrec", "")}, Mapping: built(t, "shrunk.map"),
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "the app is a debug build") {
		t.Errorf("the warnings are %q", r.Warnings)
	}
}
