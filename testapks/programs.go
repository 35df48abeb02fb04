package testapks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Program is a zip of dex files for which `artrun -cp Path Main` prints Expected and exits with 0.
type Program struct {
	Name     string
	Path     string
	Expected string
	Stable   bool   // every run executes each instruction the same number of times
	Counts   string // the path of what `artrun --count` wrote for it in the setup, or ""
}

// unstable gives the reason for each torture program or workload whose instruction counts vary.
var unstable = map[string]string{
	"recursion": "the depth of a stack overflow depends on the size of the frames",
}

// Torture returns the small programs with hard bytecode that are built from the torture folder.
func Torture(t testing.TB) []Program {
	t.Helper()
	return programs(t, cachedPath(t, "torture"), sourcePath(t, "torture/expected"))
}

// Workloads returns the programs that put real libraries to work, each for about a second.
func Workloads(t testing.TB) []Program {
	t.Helper()
	dir := cachedPath(t, "workloads")
	return programs(t, dir, dir)
}

// Suite returns those of ART's own tests that pass on artrun. Some hold methods that are meant to fail
// verification. Run them in a scratch folder, with -Djava.io.tmpdir naming it.
func Suite(t testing.TB) []Program {
	t.Helper()
	list := cachedPath(t, "artrun/suite/cases.txt")
	dir := filepath.Dir(list)
	stable := strings.Fields(readText(t, filepath.Join(dir, "stable.txt")))
	var suite []Program
	for name := range strings.FieldsSeq(readText(t, list)) {
		counts := filepath.Join(dir, "cases", name, "counts.txt")
		if _, err := os.Stat(counts); err != nil {
			counts = ""
		}
		suite = append(suite, Program{
			Name:     name,
			Path:     filepath.Join(dir, "cases", name, "app.zip"),
			Expected: readText(t, filepath.Join(dir, "cases", name, "expected.txt")),
			Stable:   slices.Contains(stable, name),
			Counts:   counts,
		})
	}
	if len(suite) == 0 {
		t.Fatalf("%s is empty: delete its folder and run testapks/setup.sh", list)
	}
	return suite
}

// programs pairs each NAME.zip in dir with NAME.txt in expectedDir.
func programs(t testing.TB, dir, expectedDir string) []Program {
	t.Helper()
	zips, err := filepath.Glob(filepath.Join(dir, "*.zip"))
	if err != nil || len(zips) == 0 {
		t.Fatalf("%s holds no programs: delete it and run testapks/setup.sh", dir)
	}
	var all []Program
	for _, zip := range zips {
		name := strings.TrimSuffix(filepath.Base(zip), ".zip")
		_, varies := unstable[name]
		all = append(all, Program{
			Name:     name,
			Path:     zip,
			Expected: readText(t, filepath.Join(expectedDir, name+".txt")),
			Stable:   !varies,
		})
	}
	return all
}

// A ShrunkProgram is the program in the shrunk folder after an optimiser and obfuscator. It prints
// stack traces, so Expected holds new names and lines.
type ShrunkProgram struct {
	Program
	Mapping  string  // the path of its mapping file
	Original Program // the same program as written
}

// Shrunk returns the programs named proguard, r8-lines and r8-pc. The last has no line tables.
func Shrunk(t testing.TB) []ShrunkProgram {
	t.Helper()
	var shrunk []ShrunkProgram
	for _, part := range []string{"proguarded", "minified"} {
		dir := cachedPath(t, part)
		all := programs(t, dir, dir)
		plain := slices.IndexFunc(all, func(p Program) bool { return p.Name == "plain" })
		for i, p := range all {
			if i != plain {
				shrunk = append(shrunk, ShrunkProgram{p, filepath.Join(dir, p.Name+".map"), all[plain]})
			}
		}
	}
	return shrunk
}
