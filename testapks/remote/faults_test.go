package remote

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/dexwright/dexwright/testapks"
)

// A till is the program app.Till twice: as written, and instrumented. They get the same input.
type till struct {
	x                   exam
	settings            Settings
	original, offloaded *Phone
	sales               int
}

func (x exam) till(t *testing.T, s Settings, owner string) *till {
	t.Helper()
	c := &till{x: x, settings: s}
	c.original, c.offloaded = must(x.Start(x.App, Settings{}, "app.Main", "till"))(t), must(x.Start(x.app, s, "app.Main", "till"))(t)
	t.Cleanup(func() { _, _ = c.original.Finish(), c.offloaded.Finish() })
	c.ask(t, "the start", owner)
	return c
}

func (c *till) ask(t *testing.T, when, line string) {
	t.Helper()
	want, wantErr := c.original.Ask(line)
	if got, err := c.offloaded.Ask(line); got != want || err != nil || wantErr != nil {
		t.Errorf("after %s:\n got %s, %v\nwant %s, %v", when, got, err, want, wantErr)
	}
}

// sell makes one call, and compares all the state.
func (c *till) sell(t *testing.T, when string, megabytes int) {
	t.Helper()
	c.sales++
	c.ask(t, when, fmt.Sprint(10+c.sales%40, megabytes))
}

func (c *till) finish(t *testing.T) map[string]Calls {
	t.Helper()
	for _, p := range []*Phone{c.original, c.offloaded} {
		must(0, p.Finish())(t)
	}
	return must(c.x.Report(c.x.app, c.settings.Dir))(t)
}

func (c *till) expect(t *testing.T, remote int, reason string) {
	t.Helper()
	calls := c.finish(t)["app/Till.sell"]
	if calls.Remote != remote || calls.Local != c.sales-remote || !strings.Contains(fmt.Sprint(calls.Reasons), reason) {
		t.Errorf("want %d of %d calls remote, and the reason %q; got %+v", remote, c.sales, reason, calls)
	}
}

// The sizes of the frames, from docs/serve.md.
const helloSize, greetingSize, headSize, tagSize = 85, 58, 18, 32

// boundaries returns where the parts of an exchange begin in one direction, and its last byte.
func boundaries(direction, size int) []int {
	first := [...]int{Up: helloSize, Down: greetingSize}[direction]
	return []int{0, first - tagSize, first, first + headSize, first + headSize + tagSize, size - tagSize, size - 1}
}

// wireFaults follows each fault with a call that must be remote, which would carry any damage to the server and back.
func (x exam) wireFaults(t *testing.T) {
	p := x.proxy(t, x.server)
	var c *till
	var last Exchange
	clean, tried := 0, 0
	// An app that takes a changed hello for a refusal stops calling, and is replaced.
	recoverFrom := func(when string) {
		p.Set(Fault{})
		for fresh := c == nil; ; fresh = true {
			if fresh {
				c, clean = x.till(t, x.always(t, p.Address), "ann"), 0
			}
			c.sell(t, "the call after "+when, 0)
			if done := p.Take(); len(done) == 1 {
				last, clean = done[0], clean+1
				return
			} else if fresh {
				t.Fatalf("one call made %d connections", len(done))
			}
			c.expect(t, clean, "refused")
		}
	}
	try := func(f Fault) {
		when := fmt.Sprintf("action %d in direction %d at byte %d", f.Action, f.Direction, f.At)
		p.Set(f)
		c.sell(t, when, 0)
		done := p.Take()
		if len(done) != 1 {
			t.Fatalf("%s: %d connections", when, len(done))
		}
		if done[0].Struck {
			tried++
		} else {
			clean++ // This message was a little shorter than the last.
		}
		recoverFrom(when)
	}
	recoverFrom("nothing")
	stride := 29
	if testapks.Everything() {
		stride = 1
	}
	for direction := range last.Bytes {
		for _, action := range []Action{Cut, Flip, Reset} {
			for i := range boundaries(direction, 0) {
				try(Fault{Action: action, Direction: direction, At: boundaries(direction, len(last.Bytes[direction]))[i]})
			}
			for at := 1; action != Reset && at < len(last.Bytes[direction]); at += stride {
				try(Fault{Action: action, Direction: direction, At: at})
			}
		}
	}
	// The last call's answers: whole, after a true greeting, and under a true head. Then the client's own request as the reply.
	for _, at := range []int{0, greetingSize, greetingSize + headSize + tagSize} {
		try(Fault{Action: Cut, Direction: Down, At: at, Instead: last.Bytes[Down][at:]})
	}
	try(Fault{Action: Cut, Direction: Down, At: greetingSize, Instead: last.Bytes[Up][helloSize:]})
	c.expect(t, clean, "bad reply")
	if t.Logf("%d faults", tried); tried < 80 {
		t.Error("too few faults struck")
	}
}

func (x exam) silence(t *testing.T) {
	p := x.proxy(t, x.server)
	s := x.always(t, p.Address)
	s.Options = []string{"-Ddexwright.timeout=200"}
	c := x.till(t, s, "ann")
	for _, direction := range []int{Up, Down} {
		for _, at := range boundaries(direction, 0)[:5] {
			p.Set(Fault{Action: Silence, Direction: direction, At: at})
			c.sell(t, fmt.Sprintf("silence in direction %d at byte %d", direction, at), 0)
		}
	}
	c.expect(t, 0, fmt.Sprint("time-out:", c.sales))
}

// stoppedWorker waits until a child of the server has stopped itself, and returns its id, or 0 if ctx ends first.
func stoppedWorker(ctx context.Context, s *Server) int {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		files, _ := filepath.Glob("/proc/[0-9]*/stat")
		for _, file := range files {
			if text, _ := os.ReadFile(file); strings.Contains(string(text), fmt.Sprintf(") T %d ", s.cmd.Process.Pid)) {
				pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
				return pid
			}
		}
	}
	return 0
}

// processFaults strike when the method has made half of its writes.
func (x exam) processFaults(t *testing.T) {
	for _, fault := range []struct {
		name, reason string
		flags        []string
		act          func(s *Server, worker int)
		servesOn     bool
	}{
		{"worker killed", "server: worker crashed", nil, func(_ *Server, worker int) { _ = syscall.Kill(worker, syscall.SIGKILL) }, true},
		{"server killed", "connection lost", nil, func(s *Server, _ int) { s.Stop(syscall.SIGKILL) }, false},
		{"server stopped", "connection lost", nil, func(s *Server, _ int) { s.Stop(syscall.SIGTERM) }, false},
		{"time limit", "server: time limit", []string{"--time-limit", "500ms"}, func(*Server, int) {}, false},
	} {
		t.Run(fault.name, func(t *testing.T) {
			s := x.serve(t, x.app, fault.flags...)
			c := x.till(t, x.always(t, s.Address), "ann")
			ctx, cancel := context.WithCancel(t.Context())
			var watcher sync.WaitGroup
			watcher.Go(func() {
				if worker := stoppedWorker(ctx, s); worker != 0 {
					fault.act(s, worker)
				}
			})
			c.ask(t, "the fault", "7")
			cancel()
			watcher.Wait()
			if fault.servesOn {
				c.sell(t, "the call after it", 0)
			}
			report := c.finish(t)
			if report["app/Till.sellTwice"].Reasons[fault.reason] != 1 || fault.servesOn && report["app/Till.sell"].Local != 0 {
				t.Errorf("got %+v and %+v", report["app/Till.sellTwice"], report["app/Till.sell"])
			}
		})
	}
	t.Run("memory limit", func(t *testing.T) {
		c := x.till(t, x.always(t, x.serve(t, x.app, "--memory-limit", "32").Address), "ann")
		c.sell(t, "the memory limit", 80)
		c.sell(t, "a new worker", 0)
		c.expect(t, 1, "server: memory limit")
	})
}

// strangers are servers that are not the app's.
func (x exam) strangers(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	must(0, os.WriteFile(secret, []byte("a secret that the app does not have\n"), 0o600))(t)
	other := must(x.Instrument(x.App, Methods("app.Till#sell"), "--mode", "none"))(t)
	for reason, address := range map[string]string{
		"no server":              deafAddress(t),
		"bad server address":     "127.0.0.1:port",
		"refused: wrong secret":  x.serve(t, x.app, "--secret", secret).Address,
		"refused: another build": x.serve(t, other).Address,
	} {
		c := x.till(t, x.always(t, address), "ann")
		c.sell(t, reason, 0)
		c.sell(t, reason, 0)
		c.expect(t, 0, reason)
	}
}

// deafAddress returns a port that the test holds but does not listen on, so that connections are refused.
func deafAddress(t *testing.T) string {
	t.Helper()
	socket := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0))(t)
	t.Cleanup(func() { _ = syscall.Close(socket) })
	must(0, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))(t)
	return fmt.Sprint("127.0.0.1:", must(syscall.Getsockname(socket))(t).(*syscall.SockaddrInet4).Port)
}

func (x exam) fullStack(t *testing.T) {
	// In the second order, the runtime has started before the stack fills.
	for _, programs := range [][]string{{"deep"}, {"primes", "deep"}} {
		c := x.same(t, x.always(t, x.server.Address), programs...)["app/Till.tick"]
		if t.Logf("%v: %+v", programs, c); c.Remote == 0 || c.Local == 0 {
			t.Error("want local calls on a full stack, and remote ones after them")
		}
	}
}
