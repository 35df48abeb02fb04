// Bench measures the dexwright binary beside its peers, and prints each ratio next to its target.
// Run it with make bench; docs/testing.md describes the sections.
//
// A missed target is a result, not a failure. The exit status is 1 only if a program fails, a workload
// prints the wrong thing, or the same input gives different bytes.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/testapks"
)

type section struct {
	name, title string
	run         func(*bench, *table) error
}

var sections = []section{
	{"size", "Size of the output", (*bench).size},
	{"speed", "Time and memory of instrumenting", (*bench).speed},
	{"apktool", "CPU time beside apktool's decode and build, zipalign and apksigner", (*bench).apktool},
	{"same", "The same bytes whatever GOMAXPROCS is", (*bench).same},
	{"scale", "Ten times the code", (*bench).scale},
	{"workloads", "CPU time of the workloads on ART's interpreter, start-up included", (*bench).workloadTimes},
	{"instructions", "Instructions that the workloads execute", (*bench).workloadInstructions},
	{"events", "The cost of a trace's events on ART's interpreter", (*bench).eventCost},
	{"traces", "Traces of the workloads", (*bench).traces},
	{"jni", "CPU time of analysing a library, beside llvm-objdump's of printing it", (*bench).jni},
	{"offload", "CPU time of finding offloadable methods, beside Androguard's and Soot's call graphs", (*bench).offload},
	{"remote", "Offloaded calls, with both sides on ART's interpreter and loopback between them", (*bench).remote},
	{"outliers", "Seeded collections and thread switches that energy attribute flags, with time as its measure", (*bench).outliers},
	{"ranking", "The costliest methods by energy attribute, with time as its measure", (*bench).ranking},
	{"lines", "The costliest lines that energy attribute finds in a simulated log at 5 kHz", (*bench).lines},
	{"attribute", "Attributing a simulated log of ten minutes at 5 kHz, beside only decoding the trace", (*bench).attribute},
	{"operations", "The model of operations, with CPU time on ART's interpreter as its measure", (*bench).operations},
	{"vertical", "A sampled recording ten times as large, and perf on the same file", (*bench).vertical},
}

// A bench holds the settings of one run.
type bench struct {
	ctx            context.Context
	binary         string
	apps, analysed []string // to instrument, and to find offloadable methods in
	runs, slowRuns int
	least          bool
	cache, work    string
}

func main() {
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	var b bench
	chosen := pflag.StringSlice("sections", names, "what to measure")
	pflag.StringVar(&b.binary, "binary", "bin/dexwright", "the program to measure")
	pflag.StringArrayVar(&b.apps, "app", nil, "an APK to measure in place of the two from the corpus; may be repeated")
	pflag.IntVar(&b.runs, "runs", 7, "how many runs each median is of")
	pflag.IntVar(&b.slowRuns, "apktool-runs", 3, "the same for the apktool, traces, jni, offload and attribute sections")
	pflag.BoolVar(&b.least, "least", false, "take the least of the runs and not their median, which is steadier on a busy machine")
	pflag.Parse()
	unknown := slices.ContainsFunc(*chosen, func(name string) bool { return !slices.Contains(names, name) })
	if unknown || pflag.NArg() > 0 || b.runs < 1 || b.slowRuns < 1 {
		pflag.Usage()
		os.Exit(2)
	}
	if err := b.run(*chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(chosen []string) (err error) {
	var stop func()
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if b.cache, err = testapks.CacheDir(); err != nil {
		return err
	}
	b.analysed = b.apps
	if b.apps == nil {
		corpus := func(name string) string { return filepath.Join(b.cache, "corpus", name) }
		b.apps = []string{corpus("ApiDemos-debug.apk"), corpus("appium-uiautomator2-server-v10.6.6.apk")}
		b.analysed = []string{b.apps[0], corpus("app-debug-androidTest.apk")}
	}
	if b.work, err = os.MkdirTemp("", "dexwright-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()

	statistic := "medians"
	if b.least {
		statistic = "the least"
	}
	fmt.Printf("%s, %d cores, %s; %s of %d interleaved runs (apktool, traces, jni, offload, attribute: %d)\n",
		processor(), runtime.NumCPU(), runtime.Version(), statistic, b.runs, b.slowRuns)
	for _, s := range sections {
		if !slices.Contains(chosen, s.name) {
			continue
		}
		fmt.Printf("\n%s\n", s.title)
		var t table
		if err := errors.Join(s.run(b, &t), t.write(os.Stdout)); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// scratch returns the path of a file that lasts for this run.
func (b *bench) scratch(name string) string { return filepath.Join(b.work, name) }

func processor() string {
	info, err := os.ReadFile("/proc/cpuinfo")
	if _, rest, found := strings.Cut(string(info), "model name\t: "); err == nil && found {
		name, _, _ := strings.Cut(rest, "\n")
		return name
	}
	return runtime.GOOS + "/" + runtime.GOARCH
}
