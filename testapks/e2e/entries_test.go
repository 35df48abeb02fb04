package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// sampleEntries lists the methods of the sample app that Android calls, by what tells it to.
var sampleEntries = map[string][]string{
	"manifest": {
		"SampleApplication.<init>", "SampleApplication.onCreate",
		"MainActivity.<init>", "MainActivity.onCreate",
		"SieveService.<init>", "SieveService.onHandleIntent",
		"FormulaReceiver.<init>", "FormulaReceiver.onReceive",
		"EmptyProvider.<init>", "EmptyProvider.onCreate", "EmptyProvider.getType", "EmptyProvider.query",
		"EmptyProvider.insert", "EmptyProvider.update", "EmptyProvider.delete",
	},
	"layout":   {"MainActivity.onEvaluate", "Meter.<init>", "Meter.onDraw"},
	"listener": {"MainActivity$1.onClick"},
	// Only the layout's handler and the listener lead to these.
	"calls": {"MainActivity.show", "Session.countPrimes"},
}

// sampleDead has the planted dead code, and a main method, which Android does not call.
var sampleDead = []string{"Forgotten.<init>", "Forgotten.onCreate", "Forgotten.onClick", "Meter.onReset", "Calculator.<init>", "Main.main"}

func TestSampleEntryPoints(t *testing.T) {
	program := filepath.Join(t.TempDir(), "dexwright")
	testapks.Run(t, "go", "build", "-o", program, "github.com/dexwright/dexwright/cmd/dexwright")
	var graph struct {
		Methods []struct {
			Method    string
			Reachable bool
		}
	}
	if err := json.Unmarshal([]byte(testapks.Run(t, program, "callgraph", testapks.Sample(t), "--format", "json")), &graph); err != nil {
		t.Fatal(err)
	}
	reachable := map[string]bool{}
	for _, m := range graph.Methods {
		name, _, _ := strings.Cut(strings.TrimPrefix(m.Method, "Lcom/example/sample/"), "(")
		reachable[strings.Replace(name, ";->", ".", 1)] = m.Reachable
	}
	for through, methods := range sampleEntries {
		for _, m := range methods {
			if !reachable[m] {
				t.Errorf("%s is not reached through the %s", m, through)
			}
		}
	}
	for _, m := range sampleDead {
		if is, listed := reachable[m]; is || !listed {
			t.Errorf("the dead %s: listed %v, reachable %v", m, listed, is)
		}
	}
}
