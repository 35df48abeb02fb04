package attribute

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
	"github.com/dexwright/dexwright/testapks/recorded"
)

func TestTapeHoldsEachOwnersOwnTime(t *testing.T) {
	s := newScript(t, nil)
	outer, inner := s.define("outer", "invoke-static invoke-static"), s.define("inner", "nop")
	s.invoke(1, 1, inner, 10, 30)
	// The timed call calls back.
	s.invoke(1, 1, inner, 50, 55)
	s.emit(profile.Event{Kind: profile.APICall, TID: 1, Method: outer, PC: 1, Callee: "LOs;->i()V", Start: 32, End: 60})
	s.invoke(1, 0, outer, 0, 90)
	// Events are dropped, and the thread goes on.
	s.emit(profile.Event{Kind: profile.Invocation, TID: 1, Method: outer, Start: 100, End: 110, Unfinished: true})
	s.invoke(1, 0, inner, 200, 210)

	type piece struct {
		End   int64
		Kind  ownerKind
		Share float32
	}
	var got []piece
	for i := range s.tapes[0].length {
		segment := s.tapes[0].at(i)
		got = append(got, piece{segment.end - epoch, s.owners[segment.owner].kind, segment.share})
	}
	want := []piece{
		{0, outside, 0}, {10, pathKind, 0.25}, {30, pathKind, 1}, {50, siteKind, 0.8}, {55, pathKind, 1}, {60, siteKind, 0.2}, {90, pathKind, 0.75},
		{100, outside, 0}, {110, restKind, 1}, {200, lost, 0}, {210, pathKind, 1},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	// A second recording has the same ids.
	if s.invoke(1, 0, inner, 0, 10); len(s.tapes) != 2 {
		t.Errorf("%d tapes", len(s.tapes))
	}
}

func TestTimeWithoutProbesStallsAndWaits(t *testing.T) {
	const probe, instruction, rounds = 270, 8, 1000
	s, random, now := newScript(t, nil), rand.New(rand.NewPCG(1, 1)), int64(0)
	run := func(m *profile.Method, more int64) {
		length := int64(float64(probe+instruction*len(m.Instructions))*(0.9+0.2*random.Float64())) + more
		s.invoke(1, 0, m, now, now+length)
		now += length + 100
	}
	tiny, middling, long := s.define("tiny", "add-int"), s.define("middling", strings.Repeat("add-int ", 20)), s.define("long", strings.Repeat("add-int ", 90))
	sorts, hashes := s.define("sorts", "add-int LLib;->hash()I LLib;->sort()V"), s.define("hashes", "LLib;->hash()I")
	collects, naps := s.define("collects", "add-int Ljava/lang/Runtime;->gc()V"), s.define("naps", "Ljava/lang/Thread;->sleep(J)V")
	sorting := int64(0)
	for round := range rounds {
		for range 10 {
			run(tiny, 0)
		}
		run(middling, 0)
		run(long, 0)
		run(hashes, 2*us)
		length := 10*us + random.Int64N(ms)
		sorting += length
		if run(sorts, 2*us+length); round%50 == 0 {
			run(collects, 3*ms)
			run(middling, 80*us)
			run(naps, ms+random.Int64N(2)*50*ms)
		}
	}
	got := s.result(nil)

	flagged := map[*profile.Method]int{}
	for _, o := range got.Outliers {
		if flagged[o.Method]++; o.Method == collects && o.Index != 1 {
			t.Errorf("%+v does not name the call", o)
		}
	}
	if len(flagged) != 2 || flagged[collects] != rounds/50 || flagged[middling] != rounds/50 {
		t.Errorf("the outliers are %v", flagged)
	}
	near(t, "the outliers", got.Totals.Outliers.Value, rounds/50*3.08e-3, 0.01)
	near(t, "an event", got.ProbeCost.Value, probe*1e-9, 0.05)
	near(t, "a long path", got.Sum(whole(long)).Value, rounds*90*instruction*1e-9, 0.05)
	near(t, "a path that is mostly probe", got.Sum(whole(tiny)).Value, 10*rounds*instruction*1e-9, 0.3)
	near(t, "the line that sorts", got.Value(sorts, 2), seconds(sorting), 0.01)
	near(t, "the line before it", got.Value(sorts, 1), seconds(rounds*2*us), 0.2)
	if got.Unit != Seconds || got.Totals.Waiting < 0.02 || got.Sum(whole(naps)).High > 1e-4 || got.Sum(whole(collects)).High > 1e-4 {
		t.Errorf("in %s, the totals are %+v, the nap %+v and the collection %+v", got.Unit, got.Totals, got.Sum(whole(naps)), got.Sum(whole(collects)))
	}
}

func readStored(t *testing.T, folder string) (*profile.Profile, *apk.App) {
	t.Helper()
	folder = recorded.Path("../profile/testdata/" + folder)
	app := opened.App(t, folder+"/app.zip")
	p, err := profile.Read(app, folder)
	if err != nil {
		t.Fatal(err)
	}
	return p, app
}

// outermost returns the seconds that threads spent in probed code.
func outermost(t *testing.T, p *profile.Profile) (sum float64) {
	t.Helper()
	err := p.Events(func(e *profile.Event) error {
		if e.Kind == profile.Invocation && e.Depth == 0 {
			sum += seconds(e.End - e.Start)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

func TestStoredRecordings(t *testing.T) {
	for _, folder := range []string{"v1-trace", "v1-calls"} {
		p, app := readStored(t, folder)
		got, err := Run(t.Context(), p, nil, Options{App: app})
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the time of "+folder, got.Totals.Measured, outermost(t, p), 1e-6)
		first := int64(math.MaxInt64)
		if err := p.Events(func(e *profile.Event) error { first = min(first, e.Start); return nil }); err != nil || got.Start != first {
			t.Errorf("%s starts at %d, and its first event at %d (%v)", folder, got.Start, first, err)
		}
		sum := 0.0
		for _, m := range got.Methods {
			e := got.Sum(whole(m))
			if sum += e.Value; !(0 <= e.Low && e.Low <= e.Value && e.Value <= e.High && e.High < math.Inf(1)) {
				t.Errorf("%v takes %+v", m, e)
			}
		}
		near(t, "the methods of "+folder, sum, got.Totals.Instructions.Value+got.Totals.API.Value, 1e-6)
		if p.Mode == profile.Calls {
			mention(t, got.Warnings, "--mode trace")
		} else if len(got.Warnings) > 0 || got.Runs == 0 {
			t.Errorf("%d runs, with warnings %q", got.Runs, got.Warnings)
		}
	}
}

func TestRefusals(t *testing.T) {
	p, app := readStored(t, "v1-coverage")
	if _, err := Run(t.Context(), p, nil, Options{App: app}); err == nil || !strings.Contains(err.Error(), "--mode trace") {
		t.Errorf("a recording of coverage gives %v", err)
	}
	p, app = readStored(t, "v1-trace")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, p, nil, Options{App: app}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}

func TestWarningsAboutTheRecording(t *testing.T) {
	p, app := readStored(t, "v1-trace")
	if err := p.ReadCode(app); err != nil {
		t.Fatal(err)
	}
	app.Parts()[0].Manifest, p.Processes[0].Dropped = &apk.Manifest{Debuggable: true}, 3
	got, err := Run(t.Context(), p, nil, Options{App: app})
	if err != nil {
		t.Fatal(err)
	}
	mention(t, got.Warnings, "debuggable")
	mention(t, got.Warnings, "dropped events")
}

func TestCallsOutOfTheAppOnART(t *testing.T) {
	dex := t.TempDir() + "/classes.dex"
	testapks.Run(t, "artdex", dex, "testdata/Main.java")
	p := recorded.Run(t, dex, rewrite.Options{Mode: rewrite.Trace}, "Main")
	got, err := Run(t.Context(), p, nil, Options{App: opened.App(t, dex)})
	if err != nil {
		t.Fatal(err)
	}
	flagged, costliest, most := map[string]int{}, "", 0.0
	for _, o := range got.Outliers {
		flagged[o.Method.Name]++
	}
	for _, m := range got.Methods {
		if value := got.Sum(whole(m)).Value; value > most {
			costliest, most = m.Name, value
		}
	}
	if flagged["collect"] != 5 || flagged["handOver"] != 5 || flagged["nap"] > 0 || costliest != "sort" || got.Totals.Waiting < 0.049 {
		t.Errorf("the outliers are %v, the costliest method is %s, and the totals are %+v", flagged, costliest, got.Totals)
	}
}
