package offload

import (
	"context"
	"fmt"
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
	"github.com/dexwright/dexwright/internal/offload/state"
	"github.com/dexwright/dexwright/internal/platform"
)

// Options says how an app is analysed. The zero value is the default.
type Options struct {
	// Rules names files that extend and overrule the built-in rules. The last one counts most.
	Rules []string
	// RuleTexts is like Rules, with the content of each file.
	RuleTexts []string
}

// Analyze gives a verdict on each of the app's methods. What is wrong with the rules is added to the graph's warnings.
func Analyze(ctx context.Context, g *callgraph.Graph, o Options) (*Plan, error) {
	set, err := rules.Load(o.Rules)
	for i := 0; i < len(o.RuleTexts) && err == nil; i++ {
		err = set.Add("the plan's rules", o.RuleTexts[i])
	}
	if err != nil {
		return nil, err
	}
	warnOfIdleRules(g, set)
	results, err := state.Analyze(ctx, g, set)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Graph: g, RuleTexts: set.Texts(), Verdicts: make([]Verdict, len(results))}
	for i, r := range results {
		if plan.Verdicts[i].Calls = r.Calls; r.Reason != "" {
			plan.Verdicts[i].Block = &Block{Next: r.Next, Cause: r.Cause, Reason: Reason(r.Reason)}
		} else {
			plan.Verdicts[i].State = State{r.Reads, r.Writes, r.NativeReads, r.NativeWrites, r.Remade}
		}
	}
	return plan, nil
}

// warnOfIdleRules names the classes for which the user's rules can have no effect. A "block" that is lost in silence would
// leave methods offloadable.
func warnOfIdleRules(g *callgraph.Graph, set *rules.Set) {
	for _, name := range set.Classes() {
		var why string
		switch class := g.Class(name); {
		case class != nil && class.Def != nil:
			why = "it is the app's own class, which is judged by its code"
		case class == nil && platform.Lookup(name) == nil:
			why = "neither Android nor the app knows that class; a nested one is written like java.util.Map$Entry"
		default:
			continue
		}
		g.Warnings = append(g.Warnings, fmt.Sprintf("the rules for %s have no effect: %s", strings.ReplaceAll(name[1:len(name)-1], "/", "."), why))
	}
}
