package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/prologue"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

// standIn compiles a runtime that has no server, and fails wherever the real one could.
func standIn(t *testing.T) []byte {
	dex := filepath.Join(t.TempDir(), "classes.dex")
	sources, _ := filepath.Glob("testdata/prologue/*.java")
	testapks.Run(t, "artdex", append([]string{dex}, sources...)...)
	data, err := os.ReadFile(dex)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// withPrologues gives a prologue to every method of the classes with a prefix, but for constructors and the largest.
func withPrologues(t *testing.T, o rewrite.Options, runtime []byte, program, prefix string) rewrite.Options {
	files, err := dexfmt.Parse(runtime)
	if err != nil {
		t.Fatal(err)
	}
	o.Offload = &prologue.Set{Methods: map[string]map[string]int{}, Runtime: files[0]}
	for _, class := range classesOf(t, program) {
		pool, ids := class.Pool, map[string]int{}
		for _, m := range class.Methods {
			switch name := pool.MethodName(m.ID); {
			case !strings.HasPrefix(name, prefix) || strings.Contains(name, "<init>") || m.Units() > 40000:
			case strings.Contains(name, "<clinit>"):
				ids[name] = prologue.Watched
			default:
				if ids[name] = len(pool.Proto(pool.Method(m.ID).Proto).Params); m.Access&dexfmt.Static == 0 {
					ids[name]++
				}
			}
		}
		o.Offload.Methods[pool.Type(class.Type)] = ids
	}
	return o
}

func TestPrologues(t *testing.T) {
	runtime := standIn(t)
	t.Run("every type and way", func(t *testing.T) {
		t.Parallel()
		program := compile(t, "prologued")
		original := prepare(t, "-cp", program, "Main")
		if err := original.Run(); err != nil {
			t.Fatalf("%v\n%s", err, &original.stderr)
		}
		var outs []string
		for _, o := range []rewrite.Options{{Mode: rewrite.None}, atomic, coverage, trace, {Include: []string{"#main"}}} {
			out, _ := instrument(t, program, withPrologues(t, o, runtime, program, "LMain$"))
			prepare(t, "-cp", out, "Main", "check").expect(t, original.stdout.String()+"0 open, 19 remote, after LMain$Cases;\n", 0)
			if outs = append(outs, out); o.Mode != rewrite.None {
				checkRecovery(t, program, out)
			}
		}
		checkVerifiers(t, program, outs...)
	})
	for _, program := range testapks.Torture(t) {
		if !testapks.Everything() && !slices.Contains([]string{"frames", "shapes", "exceptions"}, program.Name) {
			continue
		}
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			checkPrologues(t, program, runtime)
		})
	}
}

// checkPrologues checks a program's output, counts and recovered code with a prologue on each method.
func checkPrologues(t *testing.T, program testapks.Program, runtime []byte) {
	probed := withPrologues(t, atomic, runtime, program.Path, "")
	checkProgram(t, program, withPrologues(t, rewrite.Options{Mode: rewrite.None}, runtime, program.Path, ""))
	out, _ := instrument(t, program.Path, probed)
	if dependsOnRuntime[program.Name] == "" {
		checkProgram(t, program, probed)
	} else {
		// Its counts could only be compared within one run, by a judge that knows of no additions but probes.
		runMain(t, out, program.Expected)
	}
	checkRecovery(t, program.Path, out)
	checkVerifiers(t, program.Path, out)
}
