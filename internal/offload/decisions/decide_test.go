package decisions

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func TestDecisionMaker(t *testing.T) {
	dex := compile(t)
	for name, test := range map[string]func(*phone){
		"break-even": breakEven, "tail": tail, "savings": savings, "radios": radios, "sizes": sizes, "drift": drift,
		"failures": failures, "forced": forced, "nesting": nesting, "cheap": cheap, "kept": kept, "threads": threads,
	} {
		t.Run(name, func(t *testing.T) { test(&phone{t, dex, t.TempDir(), samplePlan(t)}) })
	}
}

// The paper's equations (4.1.5) with its Tables 4.2 and 2.4, and the assumptions in docs/remote-decisions.md.
const awakeWatts = 0.02448 * 3.7

func localJoules(seconds, mhz float64) float64 {
	return seconds*awakeWatts + seconds*3.7*(0.02952+(0.22152-0.02952)*(mhz-384)/(1512-384))
}

// wifiJoules is for a server four times as fast as the phone, and a reply of one packet.
func wifiJoules(seconds, bytes, connectionAndTail float64) float64 {
	server := seconds / 4
	waiting := awakeWatts*(0.03+(bytes+307)/2.5e6+server) + 0.166*min(server/0.25, 1)
	return connectionAndTail + 0.731e-3*math.Ceil((bytes+154)/1500) + 0.486e-3 + waiting
}

// evenAt returns the local time at which both ways cost the same.
func evenAt(bytes, mhz, connectionAndTail float64) float64 {
	low, high := 0.0, 100.0
	for range 50 {
		if middle := (low + high) / 2; localJoules(middle, mhz) < wifiJoules(middle, bytes, connectionAndTail) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// calls makes calls far enough apart for any radio to fall asleep.
func calls(n, argument int, seconds float64) string {
	return strings.Repeat(fmt.Sprintf("call %d %g; wait 15;", argument, seconds), n)
}

func breakEven(p *phone) {
	for _, mhz := range []float64{1512, 918, 384} {
		for _, bytes := range []float64{100, 1e5, 1e6} {
			if bytes == 1e6 && mhz != 1512 && !testapks.Everything() {
				continue
			}
			even, setup := evenAt(bytes, mhz, 0.132+0.166), fmt.Sprintf("mhz %g; bytes %.0f;", mhz, bytes)
			p.Logf("at %g MHz, %.0f bytes break even at %.3f s", mhz, bytes, even)
			p.fresh().expect(setup+calls(5, 1, 0.995*even), "LLLLL")
			p.fresh().expect(setup+calls(5, 1, 1.005*even), "LLRRR")
		}
	}
}

// A call that cannot pay for waking the radio follows one that can.
func tail(p *phone) {
	even := evenAt(0, 1512, 0.166*0.1/0.25)
	for share, want := range map[float64]string{0.99: "L", 1.01: "R"} {
		wake, small := "other 2; wait 0.1;", calls(1, 1, share*even)
		p.fresh().expect("other 2; other 2;"+small+small+wake+small+wake+small+small, "LLLLR"+"LR"+want+"L")
	}
}

func savings(p *phone) {
	p.expect("bytes 30000;"+calls(5, 1, 2), "LLRRR")
	m := p.summary().Methods[0]
	seconds, joules, known := m.Net()
	wantSeconds, wantJoules := 3*(2-0.5-0.03-30306/2.5e6), 3*(localJoules(2, 1512)-wifiJoules(2, 30000, 0.132+0.166))
	if !known || math.Abs(seconds-wantSeconds) > 1e-6 || math.Abs(joules-wantJoules) > 1e-6 {
		p.Errorf("saved %g s and %g J (%v), want %g and %g", seconds, joules, known, wantSeconds, wantJoules)
	}
	m.Saved, m.Lost = Estimate{}, Estimate{}
	want := Method{Name: "LA;->f(I)V", Local: 2, Remote: 3, Sent: 3 * 30153, Received: 3 * 153,
		Reasons: map[string]int64{"being profiled": 2}, Radios: map[string]int64{"wifi": 3}}
	if diff := cmp.Diff(want, m); diff != "" {
		p.Error(diff)
	}
}

func radios(p *phone) {
	// 3G needs 13.27 J for any call, and 0.238 W of the 0.910 W that are saved go on waiting: 19.7 s break even.
	p.fresh().expect("set radios mobile;"+calls(3, 1, 19.5)+"set radios mobile,wifi=127.0.0.1;"+calls(2, 1, 19.5), "LLLLB")
	p.fresh().expect("set radios mobile;"+calls(3, 1, 20), "LLR")
	// Only compressed do these bytes pay.
	p.fresh().expect("bytes 2000000;"+calls(4, 1, 1), "LLLL")
	p.fresh().expect("bytes 2000000; zeros;"+calls(4, 1, 1), "LLZZ")
	p.expect(calls(3, 1, 1)+"set radios none;"+calls(1, 1, 1)+"set radios wfi;"+calls(1, 1, 1), "LLRLL")
	if s := p.summary(); s.Methods[0].Reasons["no radio is up"] != 2 || !strings.Contains(fmt.Sprint(s.Warnings), `"wfi"`) {
		p.Errorf("got %+v", s)
	}
}

func sizes(p *phone) {
	small, large := calls(1, 100, 0.0001), calls(1, 1000000, 2)
	p.fresh().expect(strings.Repeat(small+large, 5), "LLLLLRLRLR")
	// A depth, of which one more is five times the work.
	p.plan.Methods[0].Reads = []string{"arg0.depth"}
	for _, shape := range []string{"int", "array", "list", "field"} {
		p.fresh().expect("shape "+shape+";"+strings.Repeat(calls(1, 5, 0.2)+calls(1, 6, 1), 4), "LLLLLRLR")
	}
	// The size is in the state, so only the request shows it.
	hidden := "bytes 100;" + calls(1, 0, 0.01) + "bytes 50000;" + calls(1, 0, 2)
	p.fresh().expect(strings.Repeat(hidden, 5), "LLLLLRLRLR")
	// Between two measured sizes, none needs measuring.
	p.fresh().expect(calls(2, 1000, 1)+calls(2, 3000, 3)+calls(1, 2000, 2), "LLLLR")
	// An argument that makes no difference.
	var seeds string
	random := rand.New(rand.NewPCG(1, 2))
	for range 24 {
		seeds += calls(1, int(random.Int32()), 2)
	}
	if got := p.fresh().run(seeds); strings.Count(got, "L") > 8 {
		p.Errorf("with ever new seeds: %s", got)
	}
}

func drift(p *phone) {
	start := calls(3, 1, 1)
	// The work shrinks, or grows, and no argument shows it.
	p.fresh().expect(start+calls(6, 1, 0.05), "LLR"+"RRLLLL")
	if got := p.fresh().run(calls(3, 1, 0.05) + calls(4, 1, 2)); !strings.HasPrefix(got, "LLLL") || !strings.HasSuffix(got, "RR") {
		p.Errorf("after the work grew: %s", got)
	}
	// The server becomes too slow to wait for, and later recovers.
	p.fresh().expect(start+"share 20;"+calls(7, 1, 1)+"share 0.25; wait 600;"+calls(2, 1, 1), "LLR"+"RRLLRLL"+"RR")
	p.fresh().expect(start+"wait 90000;"+start, "LLRLLR")
}

func failures(p *phone) {
	// The pauses are 5 s and 10 s, and hold for every method.
	p.expect("other 1; other 1;"+calls(2, 1, 1)+"fail no server; call 1 1; timeout; call 1 1; other 1; wait 3; call 1 1; wait 6; call 1 1; fail ; wait 3; call 1 1",
		"LLLLF(7061)LLFLR")
	want := map[string]int64{"being profiled": 2, "no server": 2, "backing off after: no server": 2}
	if diff := cmp.Diff(want, p.summary().Methods[0].Reasons); diff != "" {
		p.Error(diff)
	}
	p.fresh().expect(calls(2, 1, 1)+"fail server: memory limit; call 1 1; fail ; other 1; other 1; other 1; call 1 1", "LLFLLRL")
	p.fresh().expect(calls(2, 1, 1)+"fail no server; call 1 1; fail ; set server 127.0.0.1:2; call 1 1", "LLFR")
}

func forced(p *phone) {
	p.expect("set offload always; interrupt; call 1 0; interrupted; timeout; set timeout 250; fail time-out; call 1 0; call 1 0; timeout;"+
		"fail refused: wrong secret; call 1 0; call 1 0; set offload never;"+calls(3, 1, 5), "Rtrue(60061)FF(250)FLLLL")
	if m := p.summary().Methods[0]; m.Reasons["never was chosen"] != 3 || m.Reasons["refused: wrong secret"] != 2 {
		p.Errorf("got %+v", m)
	} else if _, _, known := m.Net(); known {
		p.Error("a saving is known, though nothing was measured before the remote call")
	}
	p = p.fresh()
	p.expect("main; set offload always;"+calls(3, 1, 5), "LLL")
	if got := p.summary().Methods[0].Reasons; got["on the main thread"] != 3 {
		p.Errorf("got %v", got)
	}
	p.plan.Methods[0].MainThread = true
	p.fresh().expect("main;"+calls(3, 1, 5), "LLR")
}

func nesting(p *phone) {
	// The outer call is charged for what its inner ones would have cost, and so goes as a whole in the end.
	p.fresh().expect(strings.Repeat("outer 3 1; wait 15;", 3), "L[LLR]L[RRR]R[]")
	p.fresh().expect("unsendable 1;"+strings.Repeat("outer 3 1; wait 15;", 3), "L[LLR]L[RRR]L[RRR]")
	p.fresh().expect("set offload always; fail time-out; outer 3 1; call 1 1", "F[LLL]F")
	readings, _ := strconv.Atoi(p.run("recurse 12; readings"))
	if m := p.summary().Methods[0]; m.Local != 1<<13-1 || m.Reasons["inside a local call"] != m.Local-1 || readings == 0 || readings > 10 {
		p.Errorf("a recursion read the clocks %d times, and gave %+v", readings, m)
	}
}

func cheap(p *phone) {
	var calls, readings int
	if _, err := fmt.Sscan(p.run("threads 1 100000; readings"), &calls, &readings); err != nil || readings > calls/25 {
		p.Errorf("%d cheap calls read the clocks %d times (%v)", calls, readings, err)
	}
	// A costly call that hides among the counted ones is found in the end.
	round := strings.Repeat("call 1 0;", 300) + "call 1000000 2;"
	if got := strings.ReplaceAll(p.fresh().run(strings.Repeat(round, 10)), strings.Repeat("L", 300), ""); !strings.HasSuffix(got, "RRR") {
		p.Errorf("the costly calls went %s", got)
	}
}

func kept(p *phone) {
	p.expect(calls(3, 1, 1), "LLR")
	p.expect(calls(2, 1, 1)+"exit", "RR")
	if s := p.summary(); len(s.Files) != 2 || s.Methods[0].Local != 2 || s.Methods[0].Remote != 3 || s.Warnings != nil {
		p.Errorf("got %+v", s)
	}
	const name = "010200000000000000000000000000ff.dwprofile"
	sample, err := os.ReadFile("testdata/v1/" + name)
	if err != nil {
		p.Fatal(err)
	}
	damaged := slices.Clone(sample)
	damaged[len(damaged)/2] ^= 1
	for i, content := range [][]byte{sample, damaged, sample[:len(sample)-3], nil} {
		p := p.fresh()
		if err := os.WriteFile(filepath.Join(p.dir, name), content, 0o600); err != nil {
			p.Fatal(err)
		}
		p.expect(calls(3, 1, 1), []string{"RRR", "LLR"}[min(i, 1)])
		if warnings := p.summary().Warnings; len(warnings) != min(i, 1) {
			p.Errorf("file %d gave the warnings %q", i, warnings)
		}
	}
}

func threads(p *phone) {
	p.expect("threads 8 20000", "160000 ")
	if m := p.summary().Methods[0]; m.Local != 160000 {
		p.Errorf("counted %+v", m)
	}
	// Once main has returned, a bare runtime starts no thread.
	p = p.fresh()
	if p.expect("late;"+calls(3, 1, 1), "LLR"); p.summary().Methods[0].Remote != 1 {
		p.Errorf("after main, counted %+v", p.summary().Methods[0])
	}
}
