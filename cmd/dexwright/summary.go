package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/pass"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/rewrite"
)

// A summary is what instrument prints. docs/instrument.md lists the fields.
type summary struct {
	Version    int    `json:"version"`
	Mode       string `json:"mode"`
	Output     string `json:"output"`
	TestOutput string `json:"test_output,omitempty"`
	Key        string `json:"key,omitempty"`
	Methods    struct {
		Total    int `json:"total"`
		Probed   int `json:"probed"`
		Excluded int `json:"excluded"`
	} `json:"methods"`
	Skipped  []skippedMethod `json:"skipped"`
	Outgrown []string        `json:"outgrown"`
	Counters int             `json:"counters"`
	DexBytes struct {
		Before int `json:"before"`
		After  int `json:"after"`
	} `json:"dex_bytes"`
	Offload  *offloadSummary `json:"offload,omitempty"`
	Warnings []string        `json:"warnings"`
	Timings  []timing        `json:"timings,omitempty"`
}

type skippedMethod struct {
	Method string `json:"method"`
	Reason string `json:"reason"`
}

type timing struct {
	Step    string  `json:"step"`
	Seconds float64 `json:"seconds"`
}

func summarise(f *instrumentFlags, app *apk.App, r *rewrite.Result, offloading *pass.Result) *summary {
	s := &summary{
		Version: 1, Mode: *f.mode, Output: f.output, TestOutput: f.testOutput, Counters: r.Counters,
		Skipped: []skippedMethod{}, Outgrown: append([]string{}, r.Outgrown...), Warnings: append([]string{}, r.Warnings...),
	}
	if f.options.Key != nil && app.Kind() != apk.Dex && app.Kind() != apk.Zip {
		s.Key = f.options.Key.String()
	}
	if f.options.Mode != rewrite.None {
		s.Methods.Total, s.Methods.Probed, s.Methods.Excluded = r.Methods, r.Rewritten, r.Excluded
	}
	s.DexBytes.Before, s.DexBytes.After = r.DexBefore, r.DexAfter
	if offloading != nil {
		s.Offload, s.Warnings = summariseOffload(offloading), append(s.Warnings, offloading.Warnings...)
	}
	for _, skip := range r.Skipped {
		s.Skipped = append(s.Skipped, skippedMethod(skip))
	}
	for _, t := range r.Timings {
		s.Timings = append(s.Timings, timing{t.Step, t.Time.Seconds()})
	}
	return s
}

func (s *summary) showJSON() error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

func (s *summary) showText() error {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(words.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	if s.Mode != "none" {
		details := ""
		if s.Methods.Excluded > 0 {
			details = " (" + words.Number(s.Methods.Excluded) + " excluded)"
		}
		if s.Counters > 0 {
			details += ", with " + words.Count(s.Counters, "counter")
		}
		line("Probed %s of %s%s. The dex files grew %.2f times.", words.Number(s.Methods.Probed), words.Count(s.Methods.Total, "method"),
			details, float64(s.DexBytes.After)/float64(s.DexBytes.Before))
	}
	for _, skip := range s.Skipped {
		line("Skipped %s: %s.", skip.Method, skip.Reason)
	}
	for _, method := range s.Outgrown {
		line("%s is now too large for Android to compile, and will be slow.", method)
	}
	if s.Offload != nil {
		s.Offload.showText(line)
	}
	for _, t := range s.Timings {
		line("%7.3f s  %s", t.Seconds, t.Step)
	}
	if s.Key != "" {
		line("Wrote %s, signed with %s.", s.Output, s.Key)
	} else {
		line("Wrote %s, unsigned.", s.Output)
	}
	if s.TestOutput != "" {
		line("Wrote the test APK to %s.", s.TestOutput)
	}
	return show(out.String())
}
