package remote

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// some stands for a method that stays local while a class is not initialised, or when another thread changed its state.
const some = -1

// remoteCalls gives for each program how often it calls each method, not counting the calls inside those. All must be remote.
var remoteCalls = map[string]map[string]int{
	"primes":      {"app/Primes.countBelow": 2, "app/Primes.factors": 2, "app/Primes.mersenne": 2, "app/Primes.density": 3},
	"sorting":     {"app/Contacts.quicksort": 1, "app/Contacts.sortByUse": 1, "app/Contacts.sortedIgnoringCase": 1},
	"encryption":  {"app/Cipher.stretch": 1, "app/Cipher.process": 4},
	"compression": {"app/Archive.gzip": 1, "app/Archive.gunzip": 3, "app/Archive.lzw": 1},
	"chess":       {"chess/Engine.search": 6, "chess/Session.perft": 1},
	"filters":     {"app/Filters.soften": 2},
	"resource":    {"app/Speller.nearest": 2},
	"ledger":      {"app/Ledger.pay": 3, "app/Ledger.share": 2},
	"shapes":      {"app/Shapes$Tree.insert": 5, "app/Shapes.reverse": 1, "app/Shapes.fibonacci": 1, "app/Shapes.area": 1},
	"collections": {"app/Index.add": 4, "app/Index.search": 3, "app/Index.dropRare": 1},
	"views":       {"app/Playlist.rename": 4, "app/Playlist.play": 5, "app/Playlist.shuffle": 2},
	"identity":    {"app/Parser.kind": 3, "app/Parser.digits": some, "app/Parser.parse": 3, "app/Parser.compile": 1, "app/Parser.fill": some},
	"main-thread": {"app/Greeter.leaves": 1},
}

// localCalls gives the methods that must stay local, each with a part of the reason.
var localCalls = map[string]map[string]string{
	"filters":     {"app/Filters.negative": "libeffects.so"},
	"main-thread": {"app/Greeter.stays": "main thread"},
}

func chosen() []string {
	names := []string{"app/Till.sell", "app/Till.sellTwice", "app/Till.tick", "app/Filters.posterize", "app/Load.digest"}
	for program, calls := range remoteCalls {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(calls)), maps.Keys(localCalls[program]))
	}
	for i, name := range names {
		names[i] = strings.NewReplacer(".", "#", "/", ".").Replace(name)
	}
	return Methods(names...)
}

func (x exam) programs(t *testing.T) {
	for program, want := range remoteCalls {
		t.Run(program, func(t *testing.T) {
			p := x.proxy(t, x.server)
			report := x.same(t, x.always(t, p.Address), program)
			for method, n := range want {
				if c := report[method]; c.Remote == 0 || n != some && (c.Remote != n || c.Local != 0) {
					t.Errorf("%s: want %d remote calls, got %+v", method, n, c)
				}
			}
			for method, reason := range localCalls[program] {
				if c := report[method]; c.Remote != 0 || !strings.Contains(fmt.Sprint(c.Reasons), reason) {
					t.Errorf("%s: want local calls because of %q, got %+v", method, reason, c)
				}
			}
			// The report leaves out the bytes of attempts that failed.
			if program == "filters" || program == "identity" {
				return
			}
			var counted, reported [2]int64
			for _, e := range p.Take() {
				counted[Up], counted[Down] = counted[Up]+int64(len(e.Bytes[Up])), counted[Down]+int64(len(e.Bytes[Down]))
			}
			for _, c := range report {
				reported[Up], reported[Down] = reported[Up]+c.Sent, reported[Down]+c.Received
			}
			if counted != reported {
				t.Errorf("the proxy counted %v bytes up and down, and the report has %v", counted, reported)
			}
		})
	}
}

func (x exam) nativeGlobal(t *testing.T) {
	_, err := x.Instrument(x.App, Methods("app.Filters#posterize"))
	if err == nil || !strings.Contains(err.Error(), "writes the global") {
		t.Errorf("offloading a native method with a mutable global gave %v", err)
	}
}

func (x exam) never(t *testing.T) {
	p := x.proxy(t, x.server)
	s := x.always(t, p.Address)
	s.Decide = "never"
	for method, c := range x.same(t, s, slices.Sorted(maps.Keys(remoteCalls))...) {
		if c.Remote != 0 {
			t.Errorf("%s: %+v", method, c)
		}
	}
	if n := len(p.Take()); n != 0 {
		t.Errorf("the app made %d connections", n)
	}
}

// auto relies only on CPU times that are far from break-even.
func (x exam) auto(t *testing.T) {
	s := x.always(t, x.server.Address)
	s.Decide = "auto"
	if testapks.Everything() {
		x.same(t, s, slices.Sorted(maps.Keys(remoteCalls))...)
	}
	const method, costly, cheap = "app/Load.digest", " 20000000 16\n", " 1 200000\n"
	// With this radio, a small call breaks even at about 5 ms, and waiting for a busy machine costs nothing.
	device := filepath.Join(t.TempDir(), "device.json")
	must(0, os.WriteFile(device, []byte(`{"version": 1, "idle_watts": 1e-6, "components": [
		{"name": "wifi", "connection_joules": 0.001, "tail_watts": 1e-6, "tail_seconds": 0.01, "round_trip_seconds": 0.001}]}`), 0o600))(t)
	app := must(x.Instrument(x.App, Methods("app.Load#digest"), "--mode", "none", "--device", device))(t)
	s.Server = x.serve(t, app).Address
	calls := func(input string) (local, remote int) {
		before := Calls{}
		if s.Dir == "" {
			s.Dir = must(x.Folder())(t)
		} else {
			before = must(x.Report(app, s.Dir))(t)[method]
		}
		must(x.Run(app, s, input, "app.Main", "load"))(t)
		after := must(x.Report(app, s.Dir))(t)[method]
		t.Logf("after %q: %+v", input, after)
		return after.Local - before.Local, after.Remote - before.Remote
	}
	s.Dir = ""
	if local, remote := calls("6" + costly); local == 0 || remote == 0 {
		t.Errorf("a costly method was profiled in %d calls, and then ran remotely in %d", local, remote)
	}
	if local, remote := calls("1" + costly); local != 0 || remote != 1 {
		t.Errorf("the second run did not use the first's profile: %d local, %d remote", local, remote)
	}
	if local, remote := calls("40" + cheap); remote > 3 {
		t.Errorf("once the input was large and the work small, %d calls were local and %d remote", local, remote)
	}
}

// roots offloads whatever the analysis picks by itself, from a plan in XML.
func (x exam) roots(t *testing.T) {
	x.app = must(x.Instrument(x.App, []string{"--format", "xml"}, "--mode", "coverage"))(t)
	programs := []string{"encryption", "chess", "ledger", "shapes"}
	if testapks.Everything() {
		programs = slices.Sorted(maps.Keys(remoteCalls))
	}
	if c := x.same(t, x.always(t, x.serve(t, x.app).Address), programs...)["chess/Session.turn"]; c.Remote != 6 {
		t.Errorf("got %+v", c)
	}
}
