package join

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

const (
	pid = 7
	ms  = 1_000_000
)

// frameOf reads a frame as these tests write it: the first character tells its kind, and a method is of the class A.
func frameOf(text string) sampled.Frame {
	name := text[1:]
	switch text[0] {
	case '.':
		return sampled.Frame{Layer: sampled.App, Kind: sampled.Interpreted, Name: "A." + name, Method: "LA;->" + name + "()V", Library: "base.apk", Line: 5}
	case '+':
		return sampled.Frame{Layer: sampled.App, Kind: sampled.Traced, Name: "A." + name, Method: "LA;->" + name + "()V"}
	case '*':
		return sampled.Frame{Layer: sampled.Framework, Kind: sampled.Compiled, Name: name}
	case '?':
		return sampled.Frame{Layer: sampled.Probes, Kind: sampled.Interpreted, Name: name}
	case '~':
		return sampled.Frame{Layer: sampled.Bytecode, Interpreter: true, Name: name, Library: "libart.so"}
	case '!':
		return sampled.Frame{Layer: sampled.Runtime, Name: name, Library: "libart.so"}
	case '@':
		return sampled.Frame{Layer: sampled.Runtime, Name: name, JNI: name, Library: "libart.so"}
	case '#':
		return sampled.Frame{Layer: sampled.Kernel, Name: name}
	}
	return sampled.Frame{Layer: sampled.Native, Name: text, Library: "/data/app/lib/arm64/libx.so"}
}

func newProfile(clock sampled.Clock) *sampled.Profile {
	return &sampled.Profile{Clock: clock, Events: []sampled.Event{{Name: "cpu-clock", Timed: true}}, Threads: []sampled.Thread{
		{PID: pid, TID: 7, Name: "main"}, {PID: pid, TID: 8, Name: "other"}, {PID: pid, TID: 9, Name: "dexwright-trace"},
	}}
}

// addSample takes a stack with its innermost frame first.
func addSample(p *sampled.Profile, thread int32, time int64, stack string) {
	var frames []sampled.FrameID
	for _, text := range strings.Fields(stack) {
		frames = append(frames, p.AddFrame(frameOf(text)))
	}
	p.Samples = append(p.Samples, sampled.Sample{Time: time, Period: ms, Thread: thread, Stack: p.AddStack(frames)})
}

// describe gives a sample's layer and stack. A traced frame has a plus, its line after a colon, and any frame its path after a slash.
func describe(p *sampled.Profile, s sampled.Sample) string {
	text := p.LayerOf(s).String() + ":"
	for _, id := range p.Stacks[s.Stack] {
		f := p.Frames[id]
		text += " " + strings.TrimPrefix(f.Name, "A.")
		if f.Kind == sampled.Traced {
			text += "+"
			if f.Line > 0 {
				text += fmt.Sprint(":", f.Line)
			}
		}
		if f.Path > 0 {
			text += fmt.Sprint("/", f.Path-1)
		}
	}
	return text
}

// A script is a trace, written from the outside in.
type script struct {
	events  []profile.Event
	methods map[string]*profile.Method
	names   *mapping.Map
}

// in runs one path of a method, as "f" or "f>LA;->n()V" if it makes a timed call throughout.
func (s *script) in(tid int, start, end int64, path int, stack ...string) {
	if len(stack) == 0 {
		return
	}
	s.in(tid, start, end, path, stack[1:]...)
	name, callee, calls := strings.Cut(stack[0], ">")
	if s.methods[name] == nil {
		if s.methods == nil {
			s.methods = map[string]*profile.Method{}
		}
		s.methods[name] = &profile.Method{Class: "LA;", Name: name, Signature: "()V", Instructions: []profile.Instruction{{PC: 0, Line: 10}, {PC: 3, Line: 11}}}
	}
	e := profile.Event{PID: pid, TID: tid, Start: start, End: end, Method: s.methods[name]}
	call, run := e, e
	call.Kind, call.PC, call.Callee, run.Kind, run.Path = profile.APICall, 3, callee, profile.PathRun, path
	if calls {
		s.events = append(s.events, call)
	}
	if path >= 0 {
		s.events = append(s.events, run)
	}
	s.events = append(s.events, e)
}

func (s *script) join(p *sampled.Profile, process profile.Process) (*Traced, error) {
	process.PID, process.Threads = pid, []profile.Thread{{TID: 7}, {TID: 8}}
	return joinEvents(p, []profile.Process{process}, s.names, func(visit func(*profile.Event) error) error {
		for i := range s.events {
			if err := visit(&s.events[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestMerge(t *testing.T) {
	const native, file = ">LA;->n()V", ">Ljava/io/InputStream;->read()I"
	for _, c := range []struct{ name, seen, traced, want string }{
		{"only the interpreter", "~mterp", "main f", "app: mterp f+/2 main+/2"},
		{"only a leaf", "#read", "main f" + native, "kernel: read n+ f+:11/2 main+/2"},
		{"the platform's bytecode", "~mterp", "f" + file, "framework: mterp java.io.InputStream.read+ f+:11/2"},
		{"native callers", "work Java_A_n ~stub ~mterp @Call start", "main f" + native, "native: work Java_A_n stub mterp n+ f+:11/2 main+/2 Call start"},
		{"a callback", "~mterp @Call Java_A_n ~stub start", "f" + native + " back", "app: mterp back+/2 Call Java_A_n stub n+ f+:11/2 start"},
		{"an unprobed callback", "~mterp @Call Java_A_n ~stub", "f" + native, "bytecode: mterp Call Java_A_n stub n+ f+:11/2"},
		{"all seen", "~mterp .g ~mterp .f", "f g", "app: mterp g/2 mterp f/2"},
		{"cut short", "!alloc .g", "main f g", "runtime: alloc g/2 f+/2 main+/2"},
		{"inlined by the JIT", "!alloc .g .f", "f g f", "runtime: alloc f+/2 g/2 f/2"},
		{"before its first event", ".f .g .f", "f g", "app: f g/2 f/2"},
		{"unprobed between", ".g *sort .helper .f", "main f g", "app: g/2 sort helper f/2 main+/2"},
		{"unprobed inside", "#read *File.read", "f" + file, "kernel: read File.read f+:11/2"},
		{"an override was seen", "#read *File.read .f", "f" + file, "kernel: read File.read f/2"},
		{"a timed call of a probed method", "~mterp", "f" + native + " n", "app: mterp n+/2 f+:11/2"},
		{"in a probe", "clock *nanoTime ?log .f", "main f", "probes: clock nanoTime log f"},
		{"called by our handler", ".f ?handler", "f", "app: f/2 handler"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, s := newProfile(sampled.Monotonic), new(script)
			addSample(p, 0, 15, c.seen)
			s.in(7, 10, 20, 2, strings.Fields(c.traced)...)
			if _, err := s.join(p, profile.Process{}); err != nil {
				t.Fatal(err)
			}
			if got := describe(p, p.Samples[0]); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestThreadsAndTimes(t *testing.T) {
	p, s := newProfile(sampled.Monotonic), new(script)
	s.in(7, 20, 30, 1, "f")
	s.in(8, 10, 45, -1, "g")
	s.in(7, 40, 50, 4, "f")
	s.in(7, 10, 60, 0, "main")
	for _, at := range [][2]int64{{0, 9}, {0, 10}, {0, 20}, {1, 20}, {2, 20}, {0, 30}, {0, 49}, {1, 49}, {0, 60}} {
		addSample(p, int32(at[0]), at[1], "~i")
	}
	result, err := s.join(p, profile.Process{Dropped: 1200})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, sample := range p.Samples {
		got = append(got, describe(p, sample))
	}
	want := []string{"bytecode: i", "app: i main+/0", "app: i f+/1 main+/0", "app: i g+", "probes: i", "app: i main+/0", "app: i f+/4 main+/0", "bytecode: i", "bytecode: i"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if result.Samples != 8 || result.Joined != 5 {
		t.Error(result.Summary())
	}
	wantWarning(t, p, "lacks 1,200 events")
	wantWarning(t, p, "the probes take a large share")
}

func wantWarning(t *testing.T, p *sampled.Profile, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(p.Warnings, "\n"), part) {
		t.Errorf("no warning has %q: %q", part, p.Warnings)
	}
}

func TestAnotherRun(t *testing.T) {
	s := new(script)
	s.in(7, 10, 20, 0, "f")
	for want, change := range map[string]func(*sampled.Profile){
		"no thread of the trace": func(p *sampled.Profile) { p.Threads[0].PID++ },
		"no sample was taken":    func(p *sampled.Profile) { p.Samples[0].Time += 100 },
	} {
		p := newProfile(sampled.Monotonic)
		addSample(p, 0, 15, "~i")
		change(p)
		if _, err := s.join(p, profile.Process{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// simulate runs two threads for some seconds from the monotonic time 100 s, and samples them by another clock, but for the
// first and the last tenth. It returns each sample's true method.
func simulate(p *sampled.Profile, seconds int64, phase func() int64, clock func(int64) int64) (s *script, truth map[[2]int64]string) {
	s, truth = new(script), map[[2]int64]string{}
	const start = 100_000 * ms
	end := start + seconds*1000*ms
	kinds := []struct{ frame, leaf string }{{"f", "~i"}, {"g>LA;->n()V", "work"}, {"wait>LA;->poll()V", ""}, {"h>LA;->io()V", "#read"}}
	for thread := range int32(2) {
		for now, i := int64(start), 0; now < end; i++ {
			kind, next := kinds[i%len(kinds)], now+phase()
			s.in(7+int(thread), now, next, -1, kind.frame)
			for at := (now/ms + 1) * ms; at < next && kind.leaf != ""; at += ms {
				if at > start+(end-start)/10 && at < end-(end-start)/10 {
					addSample(p, thread, clock(at), kind.leaf)
					truth[[2]int64{int64(thread), clock(at)}] = "A." + kind.frame[:1]
				}
			}
			now = next
		}
	}
	slices.SortStableFunc(p.Samples, func(a, b sampled.Sample) int { return int(a.Time - b.Time) })
	return s, truth
}

func TestClocks(t *testing.T) {
	const asleepAt, slept = 101_000 * ms, 5000 * ms
	anchors := []profile.Anchor{{Monotonic: asleepAt, Boot: asleepAt + ms, Wall: 1e18}, {Monotonic: asleepAt + 400*ms, Boot: asleepAt + 401*ms + slept, Wall: 1e18 + 400*ms + slept}}
	sleeping := func(offset int64) func(int64) int64 {
		return func(time int64) int64 {
			if time > asleepAt {
				time += slept
			}
			return time + offset
		}
	}
	for _, c := range []struct {
		name, by string
		clock    sampled.Clock
		seconds  int64
		read     func(int64) int64
		right    float64
	}{
		{"boot", byAnchors, sampled.Boot, 2, sleeping(ms), 1},
		{"realtime", byAnchors, sampled.Realtime, 2, sleeping(1e18 - asleepAt + 100_000), 0.98},
		{"near", byEstimate, sampled.KernelClock, 2, func(time int64) int64 { return time + 3_300_000 }, 0.98},
		{"far", byEstimate, sampled.KernelClock, 2, func(time int64) int64 { return time - 77_123_456_789 }, 0.98},
		{"drifting", byEstimate, sampled.MonotonicRaw, 20, func(time int64) int64 { return time + time/5000 }, 0.98},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, random := newProfile(c.clock), rand.New(rand.NewPCG(1, 2))
			s, truth := simulate(p, c.seconds, func() int64 { return ms + random.Int64N(20*ms) }, c.read)
			result, err := s.join(p, profile.Process{Anchors: anchors})
			if err != nil {
				t.Fatal(err)
			}
			right := 0.0
			for _, sample := range p.Samples {
				if stack := p.Stacks[sample.Stack]; p.Frames[stack[len(stack)-1]].Name == truth[[2]int64{int64(sample.Thread), sample.Time}] {
					right++
				}
			}
			right /= float64(len(p.Samples))
			out := math.Abs(float64(result.monotonic(c.read(101_000*ms))-101_000*ms)) / 1e9
			t.Logf("%.4f right, %g s out, margin %g s", right, out, result.Margin)
			if result.Clock != c.by || right < c.right || out > result.Margin || result.Margin > 0.001 {
				t.Errorf("%s It is %g s out, and %.3f of the samples are right.", result.Summary(), out, right)
			}
			if c.by == byEstimate {
				wantWarning(t, p, "was estimated")
				wantWarning(t, p, "-k mono")
			}
		})
	}
}

func TestAnEvenRhythmLeavesTheClockOpen(t *testing.T) {
	p := newProfile(sampled.KernelClock)
	s, _ := simulate(p, 2, func() int64 { return 10 * ms }, func(time int64) int64 { return time + 5000*ms })
	if _, err := s.join(p, profile.Process{}); err != nil {
		t.Fatal(err)
	}
	wantWarning(t, p, "their methods may be wrong")
}

func BenchmarkTrace(b *testing.B) {
	for _, clock := range []sampled.Clock{sampled.Monotonic, sampled.KernelClock} {
		for _, seconds := range []int64{20, 200} {
			b.Run(fmt.Sprint(clock, "/", seconds), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					p, random := newProfile(clock), rand.New(rand.NewPCG(1, 2))
					s, _ := simulate(p, seconds, func() int64 { return 1 + random.Int64N(ms/2) }, func(time int64) int64 { return time })
					b.StartTimer()
					if _, err := s.join(p, profile.Process{}); err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(len(s.events)), "events")
				}
			})
		}
	}
}

func TestMappingRestoresInlinedCalls(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mapping.txt")
	const text = "com.x.Basket -> A:\n    11:11:void weigh():70:70 -> f\n    11:11:void total():30 -> f\n    void scale() -> n\n"
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	names, err := mapping.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p, s := newProfile(sampled.Monotonic), &script{names: names}
	addSample(p, 0, 15, "work")
	s.in(7, 10, 20, 2, "f>LA;->n()V")
	if _, err := s.join(p, profile.Process{}); err != nil {
		t.Fatal(err)
	}
	const want = "native: work com.x.Basket.scale+ com.x.Basket.weigh+:70 com.x.Basket.total+:30/2"
	if got, inlined := describe(p, p.Samples[0]), p.Frames[p.Stacks[p.Samples[0].Stack][2]]; got != want || !inlined.Inlined || inlined.File != "com/x/Basket.java" {
		t.Errorf("got %s, with %+v", got, inlined)
	}
}
