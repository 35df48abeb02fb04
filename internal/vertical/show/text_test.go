package show

import (
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

func TestShorten(t *testing.T) {
	long := strings.Repeat("x", 70)
	for name, want := range map[string]string{
		"f<int>(int)": "f<int>(int)",
		"a::f(void (*)(int), " + long + ") const":        "a::f(...)",
		"v<float, (p)0>::v(v<" + long + ", (p)0>)":       "v<float, (p)0>::v(...)",
		"void Visit<true, (Flags)0, A<" + long + "> >()": "void Visit<true, (Flags)0, A<...> >()",
		"(anonymous namespace)::" + long:                 "(anonymous namespace)::" + long,
		"a::operator()(" + long + ")":                    "a::operator()(...)",
		long + ".<init>(I)V":                             long + ".<init>(...)",
		long + long + "y":                                long + long + "...",
	} {
		if got := shorten(name); got != want {
			t.Errorf("%s became %s, not %s", name, got, want)
		}
	}
}

func TestTextOfPerfWithoutATrace(t *testing.T) {
	p := &sampled.Profile{
		Sampler: "perf", Events: []sampled.Event{{Name: "cpu-clock:ppp", Timed: true}},
		Threads: []sampled.Thread{{PID: 7, TID: 7, Process: "com.x", Name: sampled.Unnamed}},
	}
	p.Samples = []sampled.Sample{{Period: 1, Stack: p.AddStack([]sampled.FrameID{p.AddFrame(frames["mterp"])})}}
	expect(t, render(t, p, Options{Filter: Filter{Event: "cpu-clock"}}, (*View).Text),
		`of cpu-clock:ppp`, `perf cannot see which method`, `main \(7\) of com.x`)
}
