package e2e

import (
	"fmt"
	"math"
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

// withSites treats each method with a prefix as native, in all but the largest callers. No site can tell the difference.
func withSites(t *testing.T, o rewrite.Options, program, prefix string) rewrite.Options {
	o.Offload.Callers = map[string]map[string]prologue.Sites{}
	var code dexfmt.Code
	for _, class := range classesOf(t, program) {
		pool, callers := class.Pool, map[string]prologue.Sites{}
		for _, m := range class.Methods {
			if m.Units() == 0 || m.Units() > 1000 || m.Decode(&code) != nil || code.Registers > 100 {
				continue
			}
			sites := prologue.Sites{}
			for _, in := range code.Insns {
				if in.Op.Ref() != dexfmt.MethodRef || in.Op > dexfmt.InvokeInterfaceRange {
					continue
				}
				id := dexfmt.MethodID(in.Ref)
				if name := pool.MethodName(id); strings.HasPrefix(name, prefix) && !strings.Contains(name, "<init>") {
					if sites[name] = len(pool.Proto(pool.Method(id).Proto).Params); in.Op != dexfmt.InvokeStatic && in.Op != dexfmt.InvokeStaticRange {
						sites[name]++
					}
				}
			}
			callers[pool.MethodName(m.ID)] = sites
		}
		if name := pool.Type(class.Type); o.Offload.Callers[name] == nil {
			o.Offload.Callers[name] = callers
		}
	}
	return o
}

func TestSites(t *testing.T) {
	runtime := standIn(t)
	const none = "no class"
	t.Run("every type and way", func(t *testing.T) {
		t.Parallel()
		program := compile(t, "prologued")
		original := prepare(t, "-cp", program, "Main")
		if err := original.Run(); err != nil {
			t.Fatalf("%v\n%s", err, &original.stderr)
		}
		out, _ := instrument(t, program, withSites(t, withPrologues(t, atomic, runtime, program, "LMain$"), program, "LMain$"))
		prepare(t, "-cp", out, "Main", "check").expect(t, original.stdout.String()+"0 open, 19 remote, after LMain$Cases;\n", 0)
		checkRecovery(t, program, out)
		checkVerifiers(t, program, out)
	})
	for _, program := range testapks.Torture(t) {
		if !testapks.Everything() && program.Name != "exceptions" {
			continue
		}
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			probed := withSites(t, withPrologues(t, atomic, runtime, program.Path, none), program.Path, "")
			out, _ := instrument(t, program.Path, probed)
			if dependsOnRuntime[program.Name] == "" {
				checkProgram(t, program, probed)
				if testapks.Everything() {
					checkProgram(t, program, withSites(t, withPrologues(t, trace, runtime, program.Path, none), program.Path, ""))
				}
			} else {
				runMain(t, out, program.Expected)
			}
			checkRecovery(t, program.Path, out)
			checkVerifiers(t, program.Path, out)
		})
	}
	for _, app := range testapks.Corpus(t) {
		if !testapks.Everything() || !app.InSample() {
			continue
		}
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			out, _ := instrument(t, app.Path, withSites(t, withPrologues(t, rewrite.Options{}, runtime, app.Path, none), app.Path, "Ljava/lang/"))
			checkRecovery(t, app.Path, out)
			checkVerifiers(t, app.Path, out)
		})
	}
}

func TestRoomForAPrologueButNotForProbes(t *testing.T) {
	// Probes add to each branch, and a prologue only to the ends.
	source := fmt.Sprintf(`public class Main {
		static class Big { static int f(int a, int b) { int n = 0; %s return n; } }
		public static void main(String[] args) throws Exception {
			Class<?> dispatch = Class.forName("dexwright.runtime.offload.Dispatch");
			dispatch.getField("target").set(null, Big.class.getDeclaredMethod("f", int.class, int.class));
			((java.lang.reflect.Method) dispatch.getField("target").get(null)).setAccessible(true);
			System.out.println(Big.f(1, 2) + " " + Big.f(1, 2) + " " + dispatch.getField("remote").get(null));
		}
	}`, strings.Repeat("if (a < b) n++;", 200))
	file, program := filepath.Join(t.TempDir(), "Main.java"), filepath.Join(t.TempDir(), "classes.dex")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "artdex", program, file)
	o := withPrologues(t, atomic, standIn(t), program, "LMain$Big;->f")
	pad(t, program, "LMain$Big;->f(II)I", math.MaxUint16-200)
	out, result := instrument(t, program, o)
	if !slices.ContainsFunc(result.Skipped, func(s rewrite.Skip) bool { return s.Method == "LMain$Big;->f(II)I" }) {
		t.Errorf("the probes skipped %v", result.Skipped)
	}
	prepare(t, "-cp", out, "Main").expect(t, "200 200 1\n", 0)
}

// pad lengthens a method with nops before its last instruction.
func pad(t *testing.T, dex, method string, units int) {
	files, err := dexfmt.Parse(testapks.DexFiles(t, dex)[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, class := range files[0].Classes {
		for i := range class.Methods {
			var code dexfmt.Code
			if m := &class.Methods[i]; class.Pool.MethodName(m.ID) == method && m.Decode(&code) == nil {
				code.Insns = slices.Insert(code.Insns, len(code.Insns)-1, make([]dexfmt.Insn, units-m.Units())...)
				if err := m.SetCode(&code); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	images, err := files[0].Encode()
	if err == nil {
		err = os.WriteFile(dex, images[0].Data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
