package powersim

import (
	"context"
	"encoding/json"
	"fmt"
)

// A Report is what the exam reads of the command's JSON.
type Report struct {
}

// Attribute runs `dexwright energy attribute` on a trace.
func (l Lab) Attribute(ctx context.Context, t *Trace, flags ...string) (*Report, error) {
	output, err := run(ctx, l.Command(t, flags...)...)
	if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(output, &r); err != nil {
		return nil, fmt.Errorf("the JSON of energy attribute: %w", err)
	}
	return &r, nil
}

// Command returns the command line of [Lab.Attribute].
func (l Lab) Command(t *Trace, flags ...string) []string {
	return append([]string{l.Dexwright, "energy", "attribute", t.App, t.Recordings, "--format", "json"}, flags...)
}
