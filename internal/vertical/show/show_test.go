package show

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/vertical/join"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/testapks"
)

// awkward is a name that would be markup, a quote or a separator in some format.
const awkward = "<img src=x>\"\\N&amp;;\x1b\n</script>"

var frames = map[string]sampled.Frame{
	"loop":    {Layer: sampled.Framework, Kind: sampled.Compiled, Library: "/system/boot.oat", Name: "android.os.Looper.loop"},
	"walk":    method("com.x.Tree.walk", "Lcom/x/Tree;->walk()V", 10),
	"walk11":  method("com.x.Tree.walk", "Lcom/x/Tree;->walk()V", 11),
	"walkJIT": {Layer: sampled.App, Kind: sampled.JIT, Library: "[JIT app cache]", Name: "com.x.Tree.walk", Method: "Lcom/x/Tree;->walk()V"},
	"save":    {Layer: sampled.App, Kind: sampled.Traced, Library: "/data/base.apk", Name: "com.x.Tree.save", Method: "Lcom/x/Tree;->save(I)V", Path: 1},
	"saveAll": method("com.x.Tree.save", "Lcom/x/Tree;->save()V", 30),
	"okio":    method("okio.Sink.<init>", "La/b;-><init>()V", 5),
	"mterp":   {Layer: sampled.Bytecode, Library: "/apex/libart.so", Name: "ExecuteMterpImpl", Interpreter: true},
	"alloc":   {Layer: sampled.Runtime, Library: "/apex/libart.so", Name: "art::gc::Heap::Alloc(int)"},
	"write":   {Layer: sampled.Native, Library: "/lib/libc.so", Name: "write"},
	"vfs":     {Layer: sampled.Kernel, Library: "[kernel.kallsyms]", Name: "vfs_write"},
	"bare":    {Layer: sampled.Native, Library: "/lib/libz.so"},
	"awkward": {Layer: sampled.Native, Library: "/lib/libz.so", Name: awkward},
}

func method(name, descriptor string, line int32) sampled.Frame {
	return sampled.Frame{Layer: sampled.App, Kind: sampled.Interpreted, Library: "/data/base.apk", Name: name, Method: descriptor, File: "com/x/Tree.java", Line: line}
}

// example has 100 samples of 10 ms, so that a sample is 1%, and one of another event. One in the kernel takes 2 mJ, others 1.
func example() *sampled.Profile {
	p := &sampled.Profile{
		Sampler: "simpleperf", Events: []sampled.Event{{Name: "page-faults"}, {Name: "cpu-clock", Timed: true}},
		Threads: []sampled.Thread{{PID: 7, TID: 7, Process: "com.x", Name: "main"}, {PID: 9, TID: 10, Process: "com.x:zip", Name: "pool-1"}},
	}
	for _, s := range []struct {
		thread, count int32
		stack         string
	}{
		{0, 20, "loop walk mterp walk mterp walk11 mterp"},
		{0, 5, "loop walkJIT"},
		{0, 10, "loop walk mterp alloc"},
		{0, 40, "loop walk save write vfs"},
		{0, 15, "loop saveAll okio write"},
		{1, 6, "bare"},
		{1, 4, "bare awkward"},
	} {
		var stack []sampled.FrameID
		for _, name := range slices.Backward(strings.Fields(s.stack)) {
			stack = append(stack, p.AddFrame(frames[name]))
		}
		sample := sampled.Sample{Period: 1e7, Joules: 0.001, Stack: p.AddStack(stack), Thread: s.thread, Event: 1}
		if p.LayerOf(sample) == sampled.Kernel {
			sample.Joules = 0.002
		}
		p.Samples = append(p.Samples, slices.Repeat([]sampled.Sample{sample}, int(s.count))...)
	}
	p.Samples = append(p.Samples, sampled.Sample{Period: 1234})
	return p
}

var exampleJNI = &join.JNICalls{Natives: []join.Native{{Method: "Lcom/x/N;->f()V", Samples: 9, Calls: []join.JNICall{
	{Function: "FindClass", Samples: 3, Verdict: "seen and predicted"}, {Function: "Throw", Verdict: "predicted only"},
}}}}

func render(t *testing.T, p *sampled.Profile, o Options, format func(*View, io.Writer) error) string {
	t.Helper()
	o.Title = "perf.data"
	v, err := New(p, o)
	if err != nil {
		t.Fatal(err)
	}
	v.JNI = exampleJNI
	var out strings.Builder
	if err := format(v, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// expect looks for patterns in a text, in which all white space has become single spaces.
func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(text), " ")) {
			t.Errorf("%s is not in:\n%s", pattern, text)
		}
	}
}

func TestTextAnswersOnItsFirstScreen(t *testing.T) {
	text := render(t, example(), Options{Top: 10}, (*View).Text)
	expect(t, strings.Join(strings.Split(text, "\n")[:24], "\n"),
		`^1.00 s of cpu-clock in 100 samples, by simpleperf\.`,
		`25.0% 250 ms 90.0% app .* 10.0% 100 ms 10.0% runtime .* 25.0% 250 ms 65.0% native .* 40.0% 400 ms 40.0% kernel`,
		`caused app runtime native kernel by the app's method 10.0% - - 10.0% - \(none on the stack\) 40.0% - - - 40.0% com.x.Tree.save\(I\)V 35.0% 25.0% 10.0% - - com.x.Tree.walk 15.0% - - 15.0% - okio`)
	expect(t, text,
		`50.0% - 10.0% - 40.0% Tree.java:10 in com.x.Tree.walk`, // save has no line, so its time is its call's.
		`20.0% 20.0% - - - Tree.java:11 in com.x.Tree.walk`, `40.0% path 0 of com.x.Tree.save`,
		`25.0% 250 ms 75.0% app com.x.Tree.walk`, `6.0% 60 ms 10.0% native \[libz.so\]`, `10.0% 100 ms 10.0% libz.so`,
		`10.0% - - 10.0% - pool-1 \(10\) of com.x:zip \(9\)`, `20.0% interpreted, 5.0% JIT-compiled`,
		`9 Lcom/x/N;->f\(\)V 3 seen and predicted FindClass 0 predicted only Throw`)
	if strings.Contains(text, "\x1b") || strings.Contains(text, "energy") {
		t.Errorf("the text has an escape or energy:\n%s", text)
	}
}

func TestOptionsOfTheText(t *testing.T) {
	text := func(o Options) string { return render(t, example(), o, (*View).Text) }
	expect(t, text(Options{Top: 1}), `40.0% kernel`, `save\(I\)V and 2 more`)
	expect(t, text(Options{Interpreter: true}), `5.0% 50 ms 90.0% app`, `20.0% 200 ms 30.0% bytecode`)
	expect(t, text(Options{Energy: &join.Energy{}}), `400 ms 80 mJ 40.0% kernel`, `35.0% 35 mJ 25.0%`)
	expect(t, text(Options{Filter: Filter{Event: "page-faults"}}), `^1,234 page-faults \(a count, not time\) in 1 sample,`, `self count total`)
	expect(t, text(Options{Filter: Filter{Threads: []string{"pool-*"}}}), `--thread pool-\* chose: 10.0% of the recording`, `No sample that the filters chose has a method of the app`)
	// The library's time goes to the package that called it.
	expect(t, text(Options{Filter: Filter{Packages: []string{"com.x"}}}), `16.7% - - 16.7% - com.x.Tree.save\(\)V`)
}

func TestFilters(t *testing.T) {
	list := strings.Fields
	for _, c := range []struct {
		Filter
		samples uint64
		failure string
	}{
		{Filter{Processes: list("com.x")}, 90, ""},
		{Filter{Processes: list("9")}, 10, ""},
		{Filter{Threads: list("10 ma?n")}, 100, ""},
		{Filter{Packages: list("okio.*")}, 15, ""},
		{Filter{Packages: list("android.os")}, 90, ""},
		{Filter{Methods: list("com.x.Tree#save")}, 55, ""},
		{Filter{Methods: list("com.x.Tree.save")}, 55, ""},
		{Filter{Methods: list("Lcom/x/Tree;->save(I)V")}, 40, ""},
		{Filter{Methods: list("com.x.Tree.save()V")}, 15, ""},
		{Filter{Methods: list("La/b;-><init>")}, 15, ""},
		{Filter{Methods: list("art::gc::*::Alloc vfs_write")}, 50, ""},
		{Filter{Packages: list("okio"), Methods: list("write")}, 15, ""},
		{Filter{Event: "cycles"}, 0, "--event cycles has no samples: choose from page-faults, cpu-clock"},
		{Filter{Processes: list("com")}, 0, "--process com matches no sample: the processes are com.x (7), com.x:zip (9)"},
		{Filter{Threads: list("main mian")}, 0, "--thread mian matches no sample: the threads are main (7), pool-1 (10)"},
		{Filter{Processes: list("7"), Threads: list("10")}, 0, "--thread 10 matches no sample: the threads are main (7)"},
		{Filter{Packages: list("com.y")}, 0, "--package com.y matches no sample: the packages are com.x, okio, android.os"},
		{Filter{Threads: list("10"), Packages: list("com.x")}, 0, "--package com.x matches no sample: the samples name no packages"},
		{Filter{Packages: list("okio"), Methods: list("#walk")}, 0,
			"--method #walk matches no sample: the functions are com.x.Tree.save, okio.Sink.<init>, android.os.Looper.loop, write"},
	} {
		v, err := New(example(), Options{Filter: c.Filter})
		if err != nil && err.Error() != c.failure || err == nil && (c.failure != "" || v.whole.samples != c.samples) {
			t.Errorf("%+v gave %+v, %v", c, v, err)
		}
	}
	if _, err := New(&sampled.Profile{}, Options{}); err == nil || !strings.Contains(err.Error(), "no samples") {
		t.Errorf("an empty profile gave %v", err)
	}
}

func TestJSON(t *testing.T) {
	type split struct {
		Total       float64
		Layers      map[string]float64
		LayerJoules map[string]float64 `json:"layer_joules"`
	}
	type row struct {
		Name, Method, Layer, Library string
		Self, Total                  float64
		Caused                       *split
	}
	var got struct {
		Version        int
		Event, Unit    string
		Total          float64
		Layers         []row
		Methods, Lines []row
		Paths          []struct{ Path *int }
		Uncaused       split
		Warnings       []string
	}
	if err := json.Unmarshal([]byte(render(t, example(), Options{Energy: &join.Energy{}}, (*View).JSON)), &got); err != nil {
		t.Fatal(err)
	}
	want := row{"com.x.Tree.walk", "Lcom/x/Tree;->walk()V", "app", "/data/base.apk", 25e7, 75e7,
		&split{35e7, map[string]float64{"app": 25e7, "runtime": 10e7}, map[string]float64{"app": 0.025, "runtime": 0.01}}}
	if diff := cmp.Diff(want, got.Methods[1], cmp.Comparer(func(a, b float64) bool { return max(a-b, b-a) < 1e-9 })); diff != "" {
		t.Error(diff)
	}
	self, caused := 0.0, got.Uncaused.Total
	for _, m := range got.Methods {
		if self += m.Self; m.Caused != nil {
			caused += m.Caused.Total
		}
	}
	if got.Version != 1 || got.Unit != "nanoseconds" || got.Total != 1e9 || self != 1e9 || caused != 1e9 || *got.Paths[0].Path != 0 {
		t.Errorf("got %+v, whose methods add up to %v and %v", got, self, caused)
	}
	expect(t, strings.Join(got.Warnings, "\n"), "page-faults, cpu-clock; this is cpu-clock")
}

func TestFolded(t *testing.T) {
	want := `main;android.os.Looper.loop;com.x.Tree.save;okio.Sink.<init>;write 150000000
main;android.os.Looper.loop;com.x.Tree.walk 50000000
main;android.os.Looper.loop;com.x.Tree.walk;art::gc::Heap::Alloc(int) 100000000
main;android.os.Looper.loop;com.x.Tree.walk;com.x.Tree.save;write;vfs_write_[k] 400000000
main;android.os.Looper.loop;com.x.Tree.walk;com.x.Tree.walk;com.x.Tree.walk 200000000
pool-1;unknown 60000000
pool-1;unknown;<img src=x>"\N&amp::\x1b\n</script> 40000000
`
	if diff := cmp.Diff(want, render(t, example(), Options{}, (*View).Folded)); diff != "" {
		t.Error(diff)
	}
	expect(t, render(t, example(), Options{CallersOnly: true}, (*View).Folded), `^main;android.os.Looper.loop 150000000 .* pool-1 60000000`)
}

func TestGraphvizDrawsTheGraph(t *testing.T) {
	draw := func(nodes int) (labels, edges []string) {
		var graph struct {
			Objects []struct {
				Text []struct{ Text string } `json:"_ldraw_"`
			}
			Edges []struct {
				Tail, Head   int
				Label, Style string
			}
		}
		path := save(t, "profile.dot", render(t, example(), Options{Nodes: nodes}, (*View).Dot))
		if err := json.Unmarshal([]byte(testapks.Run(t, "dot", "-Tjson", path)), &graph); err != nil {
			t.Fatal(err)
		}
		for _, o := range graph.Objects {
			labels = append(labels, o.Text[2].Text)
		}
		for _, e := range graph.Edges {
			edges = append(edges, strings.Join([]string{labels[e.Tail], labels[e.Head], e.Label, e.Style}, " "))
		}
		slices.Sort(edges)
		return labels, edges
	}
	if labels, _ := draw(0); len(labels) != 10 || !slices.Contains(labels, `<img src=x>"\N&amp;;\x1b\n</script>`) {
		t.Errorf("the nodes are %q", labels)
	}
	want := []string{"com.x.Tree.save(I)V vfs_write 40.0% dashed", "com.x.Tree.walk com.x.Tree.save(I)V 40.0% solid", "com.x.Tree.walk com.x.Tree.walk 20.0% solid"}
	if _, edges := draw(3); !slices.Equal(edges, want) {
		t.Errorf("the edges are %q", edges)
	}
}

func TestPprofAgrees(t *testing.T) {
	path := save(t, "profile.pb.gz", render(t, example(), Options{Energy: &join.Energy{}}, (*View).Pprof))
	pprof := func(flags string) string {
		return testapks.Run(t, "go", append(strings.Fields("tool pprof -unit=ms "+flags), path)...)
	}
	expect(t, pprof("-top"), `File: perf.data .*Type: cpu-clock`, `250ms 25.00% \S+ 750ms 75.00% com.x.Tree.walk`, `okio.Sink.<init>`)
	expect(t, pprof("-tags"), `layer: .* 400\S* \( ?40.00%\): kernel`, `100\S* \( ?10.00%\): pool-1 \(10\)`)
	expect(t, pprof("-top -lines -tagfocus=layer=app"), `200ms 20.00% com.x.Tree.walk com/x/Tree.java:11`)
	expect(t, pprof("-top -sample_index=energy"), `80000\S* 57.14% .*vfs_write`)
}
