package powersim

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
)

// A Report is what the exam reads of the command's JSON.
type Report struct {
	HeldOutR2        float64 `json:"r2_held_out"`
	AccumulatedError float64 `json:"accumulated_error"`
	Alignment        struct {
		Offset float64 `json:"offset_seconds"`
	}
	Probe figure
	Lines []struct {
		File         string
		Line         int
		Instructions figure
	}
	Methods []struct {
		Method  string
		Seconds float64
	}
	APIs []struct {
		Callee       string
		Active, Tail figure
	}
	Outliers []struct {
		Method   string
		Start    float64 `json:"start_seconds"`
		Duration float64 `json:"duration_seconds"`
	}
}

// A figure is an energy with its 95% interval.
type figure struct {
	Joules, Low float64
	High        *float64 // nil if the data leave it open
}

func (f figure) high() float64 {
	if f.High == nil {
		return math.Inf(1)
	}
	return *f.High
}

// byLine returns the energy of each line's instructions. It adds up the parts of a line that is in several methods.
func (r *Report) byLine() map[line]figure {
	lines := map[line]figure{}
	for _, l := range r.Lines {
		key, f := line{l.File, l.Line}, l.Instructions
		if other, ok := lines[key]; ok {
			f = figure{f.Joules + other.Joules, f.Low + other.Low, new(f.high() + other.high())}
		}
		lines[key] = f
	}
	return lines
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
