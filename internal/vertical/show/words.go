package show

import (
	"fmt"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/internal/words"
)

// layerLooks has what each layer means, and its colour in the call graph and on the page. Black text is legible on all.
var layerLooks = [layerCount]struct{ meaning, colour string }{
	sampled.App:       {"the app's bytecode", "#7fd19b"},
	sampled.Framework: {"Android's and Java's bytecode", "#8ab8f5"},
	sampled.Bytecode:  {"the interpreter, in an unseen method", "#a5e3e0"},
	sampled.Probes:    {"what dexwright added", "#f2b3d9"},
	sampled.Runtime:   {"ART: allocation, locks, JNI, JIT", "#c3a6f0"},
	sampled.Native:    {"native libraries", "#f5d36e"},
	sampled.Kernel:    {"system calls, faults, interrupts", "#f5977a"},
	sampled.Unknown:   {"addresses in no known file", "#cfd3da"},
}

// measure is what the event's amounts are.
func (v *View) measure() string {
	if v.event.Timed {
		return "time"
	}
	return "count"
}

func (v *View) amount(period uint64) string {
	if v.event.Timed {
		return milli(float64(period)/1e9, "s")
	}
	return words.Number(period)
}

func milli(value float64, unit string) string {
	switch {
	case value >= 1:
		return fmt.Sprintf("%.2f %s", value, unit)
	case value >= 0.01:
		return fmt.Sprintf("%.0f m%s", 1000*value, unit)
	}
	return fmt.Sprintf("%.2f m%s", 1000*value, unit)
}

// share is of the chosen samples, and a dash for none.
func (v *View) share(w weight) string { return percent(float64(w.period), float64(v.whole.period)) }

func percent(part, whole float64) string {
	switch {
	case part == 0 || whole == 0:
		return "-"
	case part < whole/2000:
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*part/whole)
}

// summary says what was measured. Its first line stands alone.
func (v *View) summary() []string {
	amount := v.amount(v.whole.period) + " of " + v.event.Name
	if !v.event.Timed {
		amount = v.amount(v.whole.period) + " " + v.event.Name + " (a count, not time)"
	}
	lines := []string{fmt.Sprintf("%s in %s, by %s.", amount, words.Count(v.whole.samples, "sample"), v.profile.Sampler)}
	var flags []string
	for _, l := range v.levels() {
		for _, pattern := range l.patterns {
			flags = append(flags, "--"+l.flag+" "+pattern)
		}
	}
	if flags != nil {
		lines = append(lines, fmt.Sprintf("Shares are of what %s chose: %s of the recording.",
			strings.Join(flags, " "), percent(float64(v.whole.period), float64(v.recorded.period))))
	}
	if v.options.Trace != nil {
		lines = append(lines, v.options.Trace.Summary())
	}
	if v.options.Energy != nil {
		lines = append(lines, v.options.Energy.Summary())
	}
	return lines
}

// advice says why nothing is charged to the app's methods.
func (v *View) advice() string {
	const none = "No sample has a method of the app on its stack."
	switch {
	case v.whole.samples < v.recorded.samples:
		return "No sample that the filters chose has a method of the app on its stack."
	case v.profile.Sampler == "perf":
		return none + " perf cannot see which method is interpreted: instrument the app, and join its trace with --app and --recording."
	}
	return none + " If the app's bytecode ran, record with -g, on Android 9 or later, or join a trace with --app and --recording."
}
