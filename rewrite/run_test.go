package rewrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/rewrite/internal/runtimedex"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
	"github.com/dexwright/dexwright/testapks/opened"
)

func members(class *dexfmt.Class) (names []string) {
	for _, f := range class.Fields {
		names = append(names, fmt.Sprint(class.Pool.FieldName(f.ID), f.Access))
	}
	for _, m := range class.Methods {
		names = append(names, fmt.Sprint(class.Pool.MethodName(m.ID), m.Access))
	}
	return names
}

// calls describes each call of a method: its callee, line, lock depth, and the types that are caught around it.
func calls(t *testing.T, m *dexfmt.Method) (described []string) {
	var g cfg.Graph
	code := codeOf(t, m)
	if err := g.Build(m, code); err != nil {
		t.Fatal(err)
	}
	lines := code.Lines(nil)
	depths, _ := g.LockDepths()
	for at, in := range code.Insns {
		if in.Op.Ref() != dexfmt.MethodRef || strings.HasPrefix(code.Pool.MethodName(dexfmt.MethodID(in.Ref)), "Ldexwright/") {
			continue
		}
		if lines[at] == dexfmt.NoLine {
			lines[at] = in.PC
		}
		text := fmt.Sprint(code.Pool.MethodName(dexfmt.MethodID(in.Ref)), " line ", lines[at])
		if depths != nil {
			text += fmt.Sprint(" locks ", depths[at])
		}
		if try := g.TryAt(dexfmt.Label(at)); try >= 0 {
			for _, h := range code.Tries[try].Handlers {
				text += code.Pool.Type(h.Type) // a catch-all adds nothing
			}
		}
		described = append(described, text)
	}
	return described
}

func TestClassesKeepTheirMembersLinesLocksAndHandlers(t *testing.T) {
	for name, path := range map[string]func() string{
		"sample":   func() string { return testapks.Sample(t) },
		"ApiDemos": func() string { return testapks.App(t, "ApiDemos-debug.apk") },
	} {
		if name != "sample" && testing.Short() {
			continue
		}
		out, _ := run(t, path(), Options{})
		before, after := classesOf(t, path()), classesOf(t, out)
		for name := range after {
			if before[name] == nil && !runtimedex.Owns(name) {
				t.Errorf("the app gained %s", name)
			}
		}
		for name, class := range before {
			if diff := cmp.Diff(members(class), members(after[name])); diff != "" {
				t.Fatal(diff)
			}
			for i := range class.Methods {
				if class.Methods[i].Units() == 0 {
					continue
				}
				if want, got := calls(t, &class.Methods[i]), calls(t, &after[name].Methods[i]); !slices.Equal(want, got) {
					t.Fatalf("%s: %s", class.Pool.MethodName(class.Methods[i].ID), cmp.Diff(want, got))
				}
			}
		}
	}
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	app := testapks.App(t, "ApiDemos-debug.apk")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first []byte
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		out, _ := run(t, app, Options{})
		data, err := os.ReadFile(out)
		if first == nil {
			first = data
		}
		if err != nil || !bytes.Equal(first, data) {
			t.Errorf("%d cores give other bytes: %v", cores, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	sample := testapks.Sample(t)
	instrumented, _ := run(t, sample, Options{})
	nothing := func(*Editor) error { return nil }
	for want, c := range map[string]struct {
		app string
		o   Options
	}{
		"already instrumented":   {instrumented, Options{}},
		"select no method":       {sample, Options{Include: []string{"org.*"}}},
		"two passes are named":   {sample, Options{Passes: []Pass{{"paths", nothing}}}},
		"needs a Name":           {sample, Options{Passes: []Pass{{Run: nothing}}}},
		"choose from decode, ":   {sample, Options{DumpAfter: "other"}},
		"no mode 9":              {sample, Options{Mode: 9}},
		"pass bad panicked on L": {sample, Options{Passes: []Pass{{"bad", func(*Editor) error { panic("boom") }}}}},
	} {
		out, _, err := try(t, c.app, c.o)
		if _, missing := os.Stat(out); err == nil || !strings.Contains(err.Error(), want) || missing == nil {
			t.Errorf("got %v, want %q and no output", err, want)
		}
	}
	if _, _, err := try(t, instrumented, Options{Mode: None}); err != nil {
		t.Errorf("signing an instrumented app again: %v", err)
	}
}

func TestCancellingLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := t.TempDir()
	_, err := Run(ctx, opened.App(t, testapks.Sample(t)), filepath.Join(dir, "out.apk"), Options{Progress: func(int, int) { cancel() }})
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

func probedNames(t *testing.T, out string) (names []string) {
	t.Helper()
	data, err := opened.App(t, out).Parts()[0].ReadFile(probemap.FileName)
	if err != nil {
		t.Fatal(err)
	}
	probes, err := probemap.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range probes.Methods {
		if m.Outgrown {
			m.Class += " outgrown"
		}
		names = append(names, m.Class)
	}
	slices.Sort(names)
	return names
}

func zipOf(t *testing.T, dex []byte) string {
	return fixture.WriteZip(t, filepath.Join(t.TempDir(), "in.zip"), []fixture.File{{Name: "classes.dex", Data: dex}})
}

func TestSelection(t *testing.T) {
	app := zipOf(t, buildDex(t, 35, nil, "Lcom/x/A;", "Lcom/x/A$B;", "Lcom/x/y/C;", "Landroidx/core/D;", "Lkotlin/E;"))
	for _, c := range []struct {
		o        Options
		want     string
		warnings int
	}{
		{Options{AppOnly: true}, "Lcom/x/A$B; Lcom/x/A; Lcom/x/y/C;", 0},
		{Options{Include: []string{"com.x.*"}, Exclude: []string{"com.x.A"}}, "Lcom/x/y/C;", 0},
		{Options{Include: []string{"kotlin.E#f", "kotlin.E#g"}, Exclude: []string{"org.*"}}, "Lkotlin/E;", 2},
	} {
		out, result := run(t, app, c.o)
		names := probedNames(t, out)
		if got := strings.Join(names, " "); got != c.want || result.Excluded != 5-len(names) || len(result.Warnings) != c.warnings {
			t.Errorf("%+v probed %s, with the result %+v", c.o, got, result)
		}
	}
}

func TestMethodsThatGrowTooLarge(t *testing.T) {
	// Each division takes one unit, and gains two.
	sizes := map[string]int{"LSmall;": 3000, "LSlow;": 4000, "LAlreadySlow;": 11000, "LHuge;": 22000}
	app := zipOf(t, buildDex(t, 35, func(class string, c *dexfmt.Code) {
		c.Insns = slices.Repeat([]dexfmt.Insn{{Op: dexfmt.DivInt2Addr}}, sizes[class])
	}, "LSmall;", "LSlow;", "LAlreadySlow;", "LHuge;"))
	out, result := run(t, app, Options{})
	if len(result.Skipped) != 1 || result.Skipped[0].Method != "LHuge;->f(I)V" || !strings.Contains(result.Skipped[0].Reason, "code units") {
		t.Errorf("skipped %v", result.Skipped)
	}
	if units := classesOf(t, out)["LHuge;"].Methods[0].Units(); units != 22001 {
		t.Errorf("the skipped method has %d units", units)
	}
	if got := fmt.Sprint(result.Outgrown, probedNames(t, out)); got != "[LSlow;->f(I)V] [LAlreadySlow; LSlow; outgrown LSmall;]" {
		t.Error(got)
	}
}

func TestInvalidLockingStaysInvalid(t *testing.T) {
	app := zipOf(t, buildDex(t, 35, func(_ string, c *dexfmt.Code) {
		c.Insns = []dexfmt.Insn{{Op: dexfmt.MonitorEnter}, {Op: dexfmt.ArrayLength}, {Op: dexfmt.MonitorExit}}
		c.Tries = []dexfmt.Try{{Start: 1, End: 2, Handlers: []dexfmt.Handler{{Type: c.Pool.AddType("Ljava/lang/Error;"), Target: 2}}}}
	}, "LA;"))
	if _, result := run(t, app, Options{}); len(result.Skipped) != 1 || !strings.Contains(result.Skipped[0].Reason, "no catch-all") {
		t.Errorf("skipped %v", result.Skipped)
	}
}

func TestDebuggerFindsTheArguments(t *testing.T) {
	// In a frame of 16 the argument cannot move up, so it is copied back down.
	for registers, want := range map[int]string{4: "[{5 x}]", 16: "[{15 n} {2 x}]"} {
		app := zipOf(t, buildDex(t, 35, func(_ string, c *dexfmt.Code) {
			c.Registers, c.ParamNames = registers, []dexfmt.StringID{c.Pool.AddString("n")}
			c.Insns = []dexfmt.Insn{{Op: dexfmt.NegInt, Regs: [5]uint16{2, uint16(registers - 1)}}}
			c.Debug = []dexfmt.DebugEvent{{Kind: dexfmt.StartLocal, At: 1, Reg: 2, Name: c.Pool.AddString("x"), Type: c.Pool.AddType("I"), Signature: dexfmt.NoString}}
		}, "LA;"))
		out, _ := run(t, app, Options{})
		code := codeOf(t, &classesOf(t, out)["LA;"].Methods[0])
		var locals []string
		for _, e := range code.Debug {
			if e.Kind == dexfmt.StartLocal {
				locals = append(locals, fmt.Sprintf("{%d %s}", e.Reg, code.Pool.String(e.Name)))
			}
		}
		if got := fmt.Sprint(locals); got != want {
			t.Errorf("with %d registers the locals are %s, want %s\n%v", registers, got, want, code)
		}
	}
}
