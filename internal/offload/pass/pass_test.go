package pass

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/prologue"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
	"github.com/dexwright/dexwright/testapks/opened"
)

func prepare(t *testing.T, app *apk.App, methods ...string) *Result {
	t.Helper()
	headers, err := appcode.ReadHeaders(app)
	if err != nil {
		t.Fatal(err)
	}
	plan := &planfile.Plan{Fingerprint: headers.Fingerprint}
	for _, name := range methods {
		plan.Methods = append(plan.Methods, planfile.Method{Name: name})
	}
	r, err := Prepare(t.Context(), app, plan, Options{Server: carried.DefaultAddress, Decide: "never"})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const initialisers = `
public class Main {
	static int seed = 1;
	static class Plain { static final int[] TABLE = {1, 2}; }
	static class Copies { static int value = seed; }
	static class Behind { static final int[] TABLE = {Copies.value}; }
	static int plain(int i) { return Plain.TABLE[i]; }
	static int copies(int i) { return Copies.value + i; }
	static int behind(int i) { return Behind.TABLE[i]; }
	public static void main(String[] args) { seed = 2; System.out.println(plain(0) + copies(0) + behind(0)); }
}`

func TestCallsAwaitInitialisersWhoseTimeMatters(t *testing.T) {
	source, dex := filepath.Join(t.TempDir(), "Main.java"), filepath.Join(t.TempDir(), "classes.dex")
	if err := os.WriteFile(source, []byte(initialisers), 0o600); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "artdex", dex, source)
	r := prepare(t, opened.App(t, dex), "LMain;->plain(I)I", "LMain;->copies(I)I", "LMain;->behind(I)I")
	got := map[string][]string{}
	for _, m := range r.Plan.Methods {
		got[m.Name] = m.Awaits
		if m.Name == "LMain;->plain(I)I" && !cmp.Equal(m.Starts, []string{"LMain$Plain;"}) {
			t.Errorf("the server is to try %v", m.Starts)
		}
	}
	want := map[string][]string{"LMain;->plain(I)I": nil, "LMain;->copies(I)I": {"LMain$Copies;"}, "LMain;->behind(I)I": {"LMain$Behind;"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, class := range []string{"LMain$Copies;", "LMain$Plain;"} {
		if r.Code.Methods[class][class+"-><clinit>()V"] != prologue.Watched {
			t.Errorf("the prologues are %v", r.Code.Methods)
		}
	}
}

func TestOnlyTheBaseIsEquipped(t *testing.T) {
	const method = "Lcom/example/sample/Primes;->countBelow(I)I"
	code := [][]byte{fixture.DexOf(t, testapks.Sample(t))}
	source := fixture.App{Base: fixture.Module{Dex: testapks.DexFiles(t, testapks.App(t, "classes_tc_dasho.dex"))}, Splits: []fixture.Module{{Name: "feature", Dex: code}}}
	old := source
	old.MinSDK = "19"
	for input, baseFiles := range map[string]int{source.Folder(t): 2, source.Bundle(t): 2, old.Bundle(t): 1} {
		app := opened.App(t, input)
		r, out := prepare(t, app, method), filepath.Join(t.TempDir(), "out"+app.Ext())
		if _, err := rewrite.Run(t.Context(), app, out, rewrite.Options{Mode: rewrite.None, Offload: r.Code}); err != nil {
			t.Fatal(err)
		}
		app = opened.App(t, out)
		base, feature := app.Parts()[0], app.Parts()[1]
		if plan, err := carried.Read(app); err != nil || plan.Text() != r.Plan.Text() || len(base.DexNames()) != baseFiles || len(feature.DexNames()) != 1 {
			t.Fatalf("%s: %v, with %q and %q", input, err, base.DexNames(), feature.DexNames())
		}
		for _, c := range []struct {
			part       *apk.Part
			file, text string
			want       bool
		}{
			{base, base.DexNames()[baseFiles-1], r.Plan.Text(), true}, {base, "AndroidManifest.xml", "INTERNET", true},
			{feature, "classes.dex", "/Dispatch;", true}, {feature, "classes.dex", r.Plan.Text(), false}, {feature, "AndroidManifest.xml", "INTERNET", false},
		} {
			data, err := c.part.ReadFile(c.file)
			if has := strings.Contains(strings.ReplaceAll(string(data), "\x00", ""), c.text); err != nil || has != c.want {
				t.Errorf("%s: %s of %s has %.30q: %t, %v", input, c.file, c.part.Name, c.text, has, err)
			}
		}
	}
}

func TestThePlanAddsToTheState(t *testing.T) {
	for coarse, want := range map[bool]carried.Method{
		false: {Reads: []string{"arg0", "this.a.*", "this.b"}, Writes: []string{"this.a", "this.a.*", "this.b"}},
		true:  {Reads: []string{"arg0", "this.a.*", "this.b"}, Writes: []string{"this.a", "this.b"}},
	} {
		m := carried.Method{Reads: []string{"arg0", "this.a.*"}, Writes: []string{"this.a"}}
		addState(&m, &planfile.Method{Reads: []string{"this.a.*"}, Writes: []string{"this.b", "this.a.*"}}, coarse)
		if diff := cmp.Diff(want, m); diff != "" {
			t.Errorf("coarse %t: %s", coarse, diff)
		}
	}
}
