package callgraph

import (
	"encoding/binary"
	"encoding/json"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func TestSample(t *testing.T) {
	for _, algorithm := range []Algorithm{VTA, RTA} {
		g := build(t, testapks.Sample(t), Options{Algorithm: algorithm})
		checkShape(t, g)
		var dead []string
		for _, m := range g.appMethods() {
			if !m.Reachable && m.selector.name != "<init>" {
				dead = append(dead, short(m))
			}
		}
		if diff := cmp.Diff([]string{"Forgotten.onClick", "Forgotten.onCreate", "Main.main", "Meter.onReset"}, slices.Sorted(slices.Values(dead))); diff != "" {
			t.Errorf("dead by %v (-want +got):\n%s", algorithm, diff)
		}
	}
}

func TestLookUps(t *testing.T) {
	g := build(t, testapks.Sample(t), Options{})
	activity, context := g.Class("Lcom/example/sample/MainActivity;"), g.Class("Landroid/content/Context;")
	if !activity.Extends(context) || context.Extends(activity) || !activity.Instantiated || g.Class("Lcom/example/sample/Forgotten;").Instantiated {
		t.Error("the classes are not as the sample's source has them")
	}
	if g.Class("Lno/Such;") != nil || g.Method("Lno/Such;->f()V") != nil || g.Method("") != nil || g.FieldNamed("Lno/Such;->n:I") != nil {
		t.Error("something was found that does not exist")
	}
	for _, c := range g.Classes {
		for _, f := range c.Fields {
			if g.FieldNamed(f.Name) != f || g.Field(c.Def.Pool, f.Def.ID) != f {
				t.Errorf("%s is not found", f.Name)
			}
		}
	}
	if held := g.Held("onClick(Landroid/view/View;)V"); len(held) == 0 || slices.ContainsFunc(held, func(m *Method) bool { return !m.Reachable }) {
		t.Errorf("the platform holds %d listeners, or a dead one", len(held))
	}
}

// TestJSONIsClosed follows the calls and groups of the output from its entry points.
func TestJSONIsClosed(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	if err := WriteJSON(&text, View{Graph: build(t, testapks.App(t, "com.teleca.jamendo_35.apk"), Options{})}); err != nil {
		t.Fatal(err)
	}
	var document struct {
		Entries []jsonEntry
		Methods []struct {
			Method    string
			Reachable bool
			Calls     []string
			Groups    []int
		}
		Groups [][]string
	}
	if err := json.Unmarshal([]byte(text.String()), &document); err != nil || len(document.Groups) == 0 {
		t.Fatalf("%d groups, %v", len(document.Groups), err)
	}
	callees, reached := map[string][]string{}, map[string]bool{}
	for _, m := range document.Methods {
		callees[m.Method] = m.Calls
		for _, number := range m.Groups {
			callees[m.Method] = append(callees[m.Method], document.Groups[number]...)
		}
	}
	var visit func(string)
	visit = func(name string) {
		if !reached[name] {
			reached[name] = true
			for _, callee := range callees[name] {
				visit(callee)
			}
		}
	}
	for _, e := range document.Entries {
		visit(e.Method)
	}
	for _, m := range document.Methods {
		if m.Reachable != reached[m.Method] {
			t.Errorf("%s says that it is reachable: %v", m.Method, m.Reachable)
		}
	}
}

// buildDamaged analyses every method of a dex file, whose checksum it first corrects. It reports whether that parses.
func buildDamaged(t *testing.T, dex []byte) bool {
	const checksum, checked = 8, 12
	if len(dex) > checked {
		binary.LittleEndian.PutUint32(dex[checksum:], adler32.Checksum(dex[checked:]))
	}
	app, err := apk.Open(write(t, filepath.Join(t.TempDir(), "classes.dex"), string(dex)))
	if err != nil {
		return false
	}
	defer app.Close()
	for _, o := range []Options{{}, {Entries: []string{"*"}}, {Entries: []string{"*"}, Algorithm: CHA}} {
		g, err := Build(t.Context(), app, o)
		if err != nil {
			return false
		}
		checkShape(t, g)
		if err := WriteText(io.Discard, View{Graph: g}); err != nil {
			t.Error(err)
		}
	}
	return true
}

func TestDamagedCode(t *testing.T) {
	dex, random, parsed := fixture.DexOf(t, testapks.Sample(t)), rand.New(rand.NewPCG(1, 2)), 0
	for range 400 {
		damaged := slices.Clone(dex)
		damaged[random.IntN(len(dex))] = byte(random.IntN(1 << random.IntN(9)))
		if buildDamaged(t, damaged) {
			parsed++
		}
	}
	if parsed < 100 {
		t.Errorf("only %d damaged files got as far as the analysis", parsed)
	}
}

func FuzzBuild(f *testing.F) {
	f.Add(fixture.DexOf(f, testapks.Sample(f)))
	f.Fuzz(func(t *testing.T, dex []byte) { buildDamaged(t, slices.Clone(dex)) })
}
