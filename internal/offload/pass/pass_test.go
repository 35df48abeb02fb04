package pass

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/prologue"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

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
	app := opened.App(t, dex)
	headers, err := appcode.ReadHeaders(app)
	if err != nil {
		t.Fatal(err)
	}
	plan := &planfile.Plan{Fingerprint: headers.Fingerprint, Methods: []planfile.Method{{Name: "LMain;->plain(I)I"}, {Name: "LMain;->copies(I)I"}, {Name: "LMain;->behind(I)I"}}}
	r, err := Prepare(t.Context(), app, plan, Options{Server: carried.DefaultAddress, Decide: "never"})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, m := range r.Plan.Methods {
		got[m.Name] = m.Awaits
	}
	want := map[string][]string{"LMain;->plain(I)I": nil, "LMain;->copies(I)I": {"LMain$Copies;"}, "LMain;->behind(I)I": {"LMain$Behind;"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if watched := r.Code.Methods["LMain$Copies;"]["LMain$Copies;-><clinit>()V"]; watched != prologue.Watched || r.Code.Methods["LMain$Plain;"] != nil {
		t.Errorf("the prologues are %v", r.Code.Methods)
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
