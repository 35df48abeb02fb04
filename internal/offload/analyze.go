package offload

import (
	"context"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
	"github.com/dexwright/dexwright/internal/offload/state"
)

// Options says how an app is analysed. The zero value is the default.
type Options struct {
	// Rules names files that extend and overrule the built-in rules. The last one counts most.
	Rules []string
}

// Analyze gives a verdict on each of the app's methods.
func Analyze(ctx context.Context, g *callgraph.Graph, o Options) (*Plan, error) {
	set, err := rules.Load(o.Rules)
	if err != nil {
		return nil, err
	}
	results, err := state.Analyze(ctx, g, set)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Graph: g, Verdicts: make([]Verdict, len(results))}
	for i, r := range results {
		if plan.Verdicts[i].Calls = r.Calls; r.Reason != "" {
			plan.Verdicts[i].Block = &Block{Next: r.Next, Cause: r.Cause, Reason: Reason(r.Reason)}
		} else {
			plan.Verdicts[i].State = State{r.Reads, r.Writes, r.NativeReads, r.NativeWrites, r.Remade}
		}
	}
	return plan, nil
}
