package serve

import (
	"bytes"
	"fmt"
	"io"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func wantServing(t *testing.T, r *running) {
	t.Helper()
	if got := ask(t, r.address, "private words"); got != "private words" {
		t.Fatalf("a good client got %q", got)
	}
}

func TestStrangersAreTurnedAway(t *testing.T) {
	r := serveEchoes(t, nil)
	for _, test := range []struct {
		log    string
		status byte
		hello  func(*client) []byte
	}{
		{"wrong secret", 2, func(c *client) []byte { c.secret = []byte("another"); return c.hello(testBuild) }},
		{"another build", 1, func(c *client) []byte { return c.hello([16]byte{9}) }},
		{"another protocol version", 3, func(c *client) []byte { return slices.Replace(c.hello(testBuild), 4, 5, 2) }},
	} {
		c := dial(t, r.address)
		if got := c.greet(test.hello(c)); got != test.status {
			t.Errorf("%s: the status is %d, want %d", test.log, got, test.status)
		}
		_, _ = c.conn.Write(c.request("anyway"))
		c.wantSilence()
		r.awaitLog(t, test.log)
	}
	c := dial(t, r.address)
	c.write([]byte("GET / HTTP/1.0\r\n\r\n"))
	c.wantSilence()
	r.awaitLog(t, "not this protocol")
	wantServing(t, r)
	r.stop()
	if log := r.log(); strings.Count(log, "LA;->echo()V: ran in") != 1 || strings.Contains(log, "private") {
		t.Errorf("want one call in the log, without its data")
	}
}

func TestOnlyAnUnalteredRequestRunsAndOnlyOnce(t *testing.T) {
	r := serveEchoes(t, nil)
	first := dial(t, r.address)
	hello := first.hello(testBuild)
	first.greet(hello)
	recorded := first.request("once")
	first.write(recorded)
	first.want("once")

	again := dial(t, r.address)
	again.greet(hello)
	again.write(recorded)
	again.wantSilence()

	for i := range recorded {
		c := greeted(t, r.address)
		frame := c.request("once")
		frame[i] ^= 1
		c.write(frame)
		c.wantSilence()
	}
	reflected := greeted(t, r.address)
	fields := recorded[:headSize]
	reflected.write(slices.Concat(fields, reflected.tag("r", fields), []byte("once"), reflected.tag("R", fields, []byte("once"))))
	reflected.wantSilence()

	r.stop()
	if log := r.log(); strings.Count(log, "ran in") != 1 || strings.Count(log, "altered or replayed") != len(recorded)+2 {
		t.Error("want one call, and each of the others refused")
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	r := serveEchoes(t, nil)
	bomb, small := compressed(make([]byte, 20*testLimit)), compressed([]byte("abc"))
	const malformed, tooLarge = "!server: malformed request", "!request too large"
	for _, test := range []struct {
		name, want       string
		kind, flags      byte
		id               uint64
		length, inflated int
		body             []byte
	}{
		{"good", "abc", 1, 1, 0, len(small), 3, small},
		{"empty", "", 1, 0, 0, 0, 0, nil},
		{"largest", string(make([]byte, testLimit)), 1, 0, 0, testLimit, testLimit, make([]byte, testLimit)},
		{"a byte more", tooLarge, 1, 0, 0, testLimit + 1, testLimit + 1, nil},
		{"huge", tooLarge, 1, 1, 0, -1, 3, nil},
		{"honest bomb", tooLarge, 1, 1, 0, len(bomb), 20 * testLimit, bomb},
		{"lying bomb", malformed, 1, 1, 0, len(bomb), 100, bomb},
		{"shorter than said", malformed, 1, 1, 0, len(small), 4, small},
		{"bytes after the stream", malformed, 1, 1, 0, len(small) + 1, 3, append(slices.Clone(small), 0)},
		{"no checksum", malformed, 1, 1, 0, len(small) - 4, 3, small[:len(small)-4]},
		{"not deflated", malformed, 1, 1, 0, 3, 3, []byte("abc")},
		{"two lengths", malformed, 1, 0, 0, 3, 4, []byte("abc")},
		{"kind", malformed, 2, 0, 0, 0, 0, nil},
		{"flag", malformed, 1, 4, 0, 0, 0, nil},
		{"next method", "!refused: method not planned", 1, 0, 1, testLimit, testLimit, make([]byte, testLimit)},
		{"wrapping method", "!refused: method not planned", 1, 0, 1 << 32, 0, 0, nil},
		{"large reply", "!server: reply too large", 1, 0, 0, 4, 4, []byte("much")},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := greeted(t, r.address)
			c.write(c.frame(test.kind, test.flags, test.id, test.length, test.inflated, test.body))
			c.want(test.want)
		})
	}
	wantServing(t, r)
}

func TestSixteenClientsShareTwoWorkers(t *testing.T) {
	r := serveEchoes(t, func(o *Options, _ *limits) { o.Workers = 2 })
	body := func(i int) string { return strings.Repeat(fmt.Sprintf("%02d", i), testLimit/2) }
	var clients []*client
	for i := range 16 {
		c := greeted(t, r.address)
		c.write(c.request(body(i)))
		clients = append(clients, c)
	}
	for i, c := range clients {
		c.want(body(i))
	}
}

func TestIdlePeersMakeRoom(t *testing.T) {
	r := serveEchoes(t, func(_ *Options, l *limits) { l.strangers, l.transfers = 4, 4 })
	inTransfer := func() []*peer {
		r.transfers.mutex.Lock()
		defer r.transfers.mutex.Unlock()
		return slices.Clone(r.transfers.peers)
	}
	stall := func() (*client, []byte) {
		c := greeted(t, r.address)
		frame := c.request("slow")
		c.write(frame[:52])
		eventually(t, "the head to be read", func() bool {
			return slices.ContainsFunc(inTransfer(), func(p *peer) bool { return p.conn.RemoteAddr().String() == c.conn.LocalAddr().String() })
		})
		return c, frame[52:]
	}
	sender, rest := stall()
	oldest := dial(t, r.address)
	for range 20 {
		dial(t, r.address)
	}
	oldest.wantSilence()
	wantServing(t, r)
	sender.write(rest)
	sender.want("slow")

	oldest, _ = stall()
	for range 8 {
		stall()
	}
	oldest.wantSilence()
	wantServing(t, r)
}

func TestACrowdedLobbyDropsFromTheBusiestHost(t *testing.T) {
	l := lobby{size: 3}
	var dropped []int
	for i, host := range []byte{1, 2, 2, 2, 2, 3} {
		l.enter(&peer{host: netip.AddrFrom4([4]byte{127, 0, 0, host}), drop: func(error) { dropped = append(dropped, i) }})
	}
	if !slices.Equal(dropped, []int{1, 2, 3}) {
		t.Errorf("dropped %v", dropped)
	}
}

func TestATrickleRunsOutOfTime(t *testing.T) {
	r := serveEchoes(t, func(_ *Options, l *limits) { l.patience = 100 * time.Millisecond })
	c := dial(t, r.address)
	for _, b := range c.hello(testBuild) {
		if _, err := c.conn.Write([]byte{b}); err != nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	c.wantSilence()
	r.awaitLog(t, "too slow")
}

func TestAFullServerSaysSo(t *testing.T) {
	r := serveEchoes(t, func(_ *Options, l *limits) { l.waiting, l.buffered = 2, 1 })
	holder := occupy(t, r)
	var queued []*client
	for i, body := range []string{strings.Repeat("x", testLimit/2), "second"} {
		c := greeted(t, r.address)
		c.write(c.request(body))
		eventually(t, "the call to wait", func() bool { return r.pool.waiting.Load() == int64(i+1) })
		queued = append(queued, c)
		// First the bytes run out, and then the places.
		if got := ask(t, r.address, strings.Repeat("y", (1-i)*testLimit/2)); got != "!server busy" {
			t.Fatalf("got %.20q", got)
		}
	}
	check(t, holder.conn.Close())
	r.awaitLog(t, "LA;->echo()V: the client has gone")
	queued[0].want(strings.Repeat("x", testLimit/2))
	queued[1].want("second")
}

func TestAWorkerIsKeptUntilItEnds(t *testing.T) {
	r := serveEchoes(t, nil)
	first := ask(t, r.address, "pid")
	if second := ask(t, r.address, "pid"); second != first {
		t.Fatalf("workers %s and %s ran the calls", first, second)
	}
	pid, err := strconv.Atoi(first)
	check(t, err)
	process, err := os.FindProcess(pid)
	check(t, err)
	check(t, process.Kill())
	wantServing(t, r)
}

func TestTheTimeLimit(t *testing.T) {
	r := serveEchoes(t, func(o *Options, _ *limits) { o.TimeLimit = 50 * time.Millisecond })
	for range 2 {
		if got := ask(t, r.address, "hang"); got != "!server: time limit" {
			t.Fatalf("got %q", got)
		}
	}
}

func TestStoppingEndsCallsAndLeavesNothing(t *testing.T) {
	r := serveEchoes(t, nil)
	busy, idle := occupy(t, r), greeted(t, r.address)
	r.stop()
	busy.wantSilence()
	idle.wantSilence()
	if _, err := os.Stat(string(r.folder)); !os.IsNotExist(err) {
		t.Errorf("the workers' folder: %v", err)
	}
}

// FuzzFrames gives the reader raw bytes, which must never pass, and then the same fields with good tags.
func FuzzFrames(f *testing.F) {
	c := &client{secret: testSecret}
	packed := compressed([]byte("abcabcabc"))
	f.Add(append(c.hello(testBuild), c.request("abc")...), byte(1), byte(0), uint32(3), []byte("abc"))
	f.Add([]byte("DXWO\x02"), byte(1), byte(3), uint32(9), packed)
	f.Add([]byte{}, byte(1), byte(1), uint32(1<<31), packed)
	f.Fuzz(func(t *testing.T, raw []byte, kind, flags byte, inflated uint32, body []byte) {
		const limit = 4096
		open := func(data []byte) *session {
			return &session{secret: testSecret, limit: limit, peer: struct {
				io.Reader
				io.Writer
			}{bytes.NewReader(data), io.Discard}}
		}
		if s := open(raw); s.greet(testBuild[:]) == nil {
			if _, err := s.readHead(); err == nil {
				t.Fatal("a head passed without the server's nonce")
			}
		}
		s := open(c.frame(kind, flags, 0, len(body), int(inflated), body))
		h, err := s.readHead()
		if err != nil {
			return
		}
		reserved := 0
		pieces, err := s.readBody(h, func(n int) bool { reserved += n; return true })
		if err != nil || reserved != len(body) || reserved > limit {
			t.Fatalf("reserved %d bytes for %d: %v", reserved, len(body), err)
		}
		if plain, err := unpack(h, pieces); err == nil && (len(plain) != int(inflated) || len(plain) > limit) {
			t.Fatalf("got %d bytes, and the head says %d", len(plain), inflated)
		}
	})
}
