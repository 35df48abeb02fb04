package offload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/testapks"
)

func graphOf(t *testing.T, path string) *callgraph.Graph {
	t.Helper()
	app, err := apk.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { app.Close() })
	g, err := callgraph.Build(t.Context(), app, callgraph.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func analyze(t *testing.T, g *callgraph.Graph, rules ...string) *Plan {
	t.Helper()
	plan, err := Analyze(t.Context(), g, Options{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func verdictOn(t *testing.T, p *Plan, name string) Verdict {
	t.Helper()
	at := slices.IndexFunc(p.Graph.Methods, func(m *callgraph.Method) bool { return strings.HasPrefix(m.Name, "LMain;->"+name+"(") })
	if at < 0 {
		t.Fatalf("Main has no method %s", name)
	}
	return p.Verdicts[at]
}

var (
	expectation = regexp.MustCompile(`(?m)^    // (.*)\n[^(]* (\w+)\(`)
	staticField = regexp.MustCompile(`L[\w$]+;->([\w$]+):\[*(?:L[^;]+;|\w)`)
)

func TestFixture(t *testing.T) {
	t.Parallel()
	const source = "testdata/Main.java"
	dex := filepath.Join(t.TempDir(), "main.dex")
	testapks.Run(t, "artdex", dex, source)
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	g := graphOf(t, dex)
	plan := analyze(t, g)
	checkChains(t, plan)
	expected := expectation.FindAllStringSubmatch(string(text), -1)
	if len(expected) != strings.Count(string(text), "\n    // ") {
		t.Fatal("a comment is not before a method")
	}
	for _, e := range expected {
		want, v := e[1], verdictOn(t, plan, e[2])
		if reason, cause, _ := strings.Cut(want, ": "); v.Block != nil {
			if string(v.Block.Reason) != reason || !strings.Contains(v.Block.Cause, cause) {
				t.Errorf("%s: %s: %s, want %s", e[2], v.Block.Reason, v.Block.Cause, want)
			}
		} else if got := staticField.ReplaceAllString(fmt.Sprint(v.State.Reads, v.State.Writes, v.State.Remade), "$1"); got != want {
			t.Errorf("%s: %s, want %s", e[2], got, want)
		}
	}

	rules := filepath.Join(t.TempDir(), "my.rules")
	const more = "[java.lang.System]\ncurrentTimeMillis = allow remade=clock\n[java.util.ArrayList]\nadd = block ui\n" +
		"[a.* libc android.view.View java.lang.Sytem]\nf = block ui\n"
	if err := os.WriteFile(rules, []byte(more), 0o644); err != nil {
		t.Fatal(err)
	}
	plan = analyze(t, g, rules)
	if len(g.Warnings) != 1 || !strings.HasPrefix(g.Warnings[0], "the rules for java.lang.Sytem have no effect: neither") {
		t.Errorf("the warnings are %q", g.Warnings)
	}
	if v := verdictOn(t, plan, "checkLate"); v.Block != nil || !slices.Equal(v.State.Remade, []string{"clock"}) {
		t.Errorf("with the clock allowed: %+v", v)
	}
	if v := verdictOn(t, plan, "throughAList"); v.Block == nil || v.Block.Reason != UI {
		t.Errorf("with add blocked: %+v", v)
	}
}

// checkChains checks that each chain ends, and at the cause that its first link names.
func checkChains(t *testing.T, p *Plan) {
	t.Helper()
	for id, v := range p.Verdicts {
		for b, length := v.Block, 0; b != nil && b.Next != nil; length++ {
			if b = p.Verdicts[b.Next.ID].Block; b == nil || b.Cause != v.Block.Cause || length > len(p.Verdicts) {
				t.Fatalf("the chain of %s does not lead to %s", p.Graph.Methods[id].Name, v.Block.Cause)
			}
		}
	}
}

// checkCallers checks that no method is offloadable that is sure to call one which blocks all its callers.
func checkCallers(t *testing.T, p *Plan) {
	t.Helper()
	for id, v := range p.Verdicts {
		for _, site := range p.Graph.Methods[id].Sites {
			if v.Block != nil || site.Kind != callgraph.Direct || len(site.Targets) == 0 || site.Targets[0].Def == nil {
				continue
			}
			if b := p.Verdicts[site.Targets[0].ID].Block; b != nil && (b.Reason == UI || b.Reason == Hardware) && b.Next == nil {
				t.Errorf("%s is offloadable, and calls %s", p.Graph.Methods[id].Name, b.Cause)
			}
		}
	}
}

func checkApp(t *testing.T, path string) {
	t.Helper()
	g := graphOf(t, path)
	plan := analyze(t, g)
	checkChains(t, plan)
	checkCallers(t, plan)
	if blocked := func(v Verdict) bool { return v.Block != nil }; !slices.ContainsFunc(plan.Verdicts, blocked) ||
		len(slices.DeleteFunc(slices.Clone(plan.Verdicts), blocked)) == 0 {
		t.Error("all methods have the same verdict")
	}
	for id, again := range analyze(t, g).Verdicts {
		if first := plan.Verdicts[id]; !reflect.DeepEqual(first.State, again.State) || !slices.Equal(first.Calls, again.Calls) ||
			(first.Block == nil) != (again.Block == nil) || first.Block != nil && *first.Block != *again.Block {
			t.Fatalf("a second run differs at %s", g.Methods[id].Name)
		}
	}
}

func TestSample(t *testing.T) { checkApp(t, testapks.Sample(t)) }

func TestRealApp(t *testing.T) {
	t.Parallel()
	checkApp(t, testapks.App(t, "okhttp.d8.039.dex"))
}

func TestRulesForTheAppsOwnClass(t *testing.T) {
	g := graphOf(t, testapks.Sample(t))
	class := strings.ReplaceAll(strings.TrimSuffix(g.Methods[0].Class.Name[1:], ";"), "/", ".")
	rules := filepath.Join(t.TempDir(), "my.rules")
	if err := os.WriteFile(rules, []byte("["+class+"]\n* = block ui\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	analyze(t, g, rules)
	if want := class + " have no effect: it is the app's own"; !strings.Contains(strings.Join(g.Warnings, "\n"), want) {
		t.Errorf("the warnings are %q, want %s", g.Warnings, want)
	}
}

func TestCancel(t *testing.T) {
	g := graphOf(t, testapks.Sample(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Analyze(ctx, g, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
