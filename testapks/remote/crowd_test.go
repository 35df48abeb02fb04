package remote

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/zlib"
)

const resultKind, refusalKind = 2, 3

// A message is a request as docs/serve.md describes it, which may lie.
type message struct {
	secret                 []byte
	kind, flags            byte
	method                 uint64
	length, inflatedLength uint32
	body                   []byte
}

// send returns the kind of the reply and its body, or 0 if there was none. It borrows the hello of a real call.
func (m message) send(t *testing.T, address string, hello []byte) (kind byte, body []byte) {
	t.Helper()
	conn := must(net.Dial("tcp", address))(t)
	defer func() { _ = conn.Close() }()
	greeting := make([]byte, greetingSize)
	must(conn.Write(hello))(t)
	must(io.ReadFull(conn, greeting))(t)
	tag := func(letter byte, fields ...[]byte) []byte {
		mac := hmac.New(sha256.New, m.secret)
		mac.Write(slices.Concat(append([][]byte{{letter}, hello[5:21], greeting[6:22]}, fields...)...))
		return mac.Sum(nil)
	}
	head := binary.BigEndian.AppendUint64([]byte{m.kind, m.flags}, m.method)
	head = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(head, m.length), m.inflatedLength)
	_, _ = conn.Write(slices.Concat(head, tag('q', head), m.body, tag('Q', head, m.body)))
	if _, err := io.ReadFull(conn, head); err != nil {
		return 0, nil
	}
	rest := make([]byte, tagSize+binary.BigEndian.Uint32(head[10:]))
	must(io.ReadFull(conn, rest))(t)
	return head[0], rest[tagSize:]
}

func (m message) with(body []byte) message {
	m.flags, m.body, m.length, m.inflatedLength = 0, body, uint32(len(body)), uint32(len(body))
	return m
}

// recordCall returns a real call's hello and request.
func (x exam) recordCall(t *testing.T, s *Server) ([]byte, message) {
	t.Helper()
	p := x.proxy(t, s)
	c := x.till(t, x.always(t, p.Address), "mallory")
	c.sell(t, "no fault", 0)
	c.expect(t, 1, "")
	up := p.Take()[0].Bytes[Up]
	head, body := up[helloSize:], up[helloSize+headSize+tagSize:len(up)-tagSize]
	if head[1]&1 != 0 {
		body = must(io.ReadAll(must(zlib.NewReader(bytes.NewReader(body)))(t)))(t)
	}
	secret := bytes.TrimSpace(must(os.ReadFile(x.Secret))(t))
	return up[:helloSize], message{secret: secret, kind: 1, method: binary.BigEndian.Uint64(head[2:])}.with(body)
}

func (x exam) sendBadMessages(t *testing.T, s *Server) {
	hello, good := x.recordCall(t, s)
	if kind, body := good.send(t, s.Address, hello); kind != resultKind {
		t.Fatalf("a good request got kind %d, %q", kind, body)
	}
	var bomb bytes.Buffer
	w := zlib.NewWriter(&bomb)
	must(w.Write(make([]byte, 8<<20)))(t)
	must(0, w.Close())(t)
	bad := map[string]func(*message){
		"a wrong secret":          func(m *message) { m.secret = []byte("guessed") },
		"an unplanned method":     func(m *message) { m.method = 9999 },
		"a method past 32 bits":   func(m *message) { m.method += 1 << 32 },
		"an unknown kind":         func(m *message) { m.kind = 9 },
		"a claim of 4 GB":         func(m *message) { m.length, m.inflatedLength = 1<<32-1, 1<<32-1 },
		"a body over the limit":   func(m *message) { *m = m.with(make([]byte, 2<<20)) },
		"a bomb":                  func(m *message) { *m = m.with(bomb.Bytes()); m.flags, m.inflatedLength = 1, 8<<20 },
		"a bomb that seems small": func(m *message) { *m = m.with(bomb.Bytes()); m.flags, m.inflatedLength = 1, 100_000 },
		"a body that is not zlib": func(m *message) { m.flags = 1 },
		"a body with more":        func(m *message) { *m = m.with(append(slices.Clone(m.body), 1, 2, 3)) },
	}
	for n := 0; n < len(good.body); n += 7 {
		bad[fmt.Sprint("a body cut at ", n)] = func(m *message) { *m = m.with(m.body[:n]) }
	}
	for name, spoil := range bad {
		m := good
		spoil(&m)
		if kind, _ := m.send(t, s.Address, hello); kind != 0 && kind != refusalKind {
			t.Errorf("%s got a reply of kind %d", name, kind)
		}
	}
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{0, 1, helloSize, 100_000} {
		conn, noise := must(net.Dial("tcp", s.Address))(t), make([]byte, size)
		must(random.Read(noise))(t)
		_, _ = conn.Write(noise)
		// These stay open while the clients are served.
		t.Cleanup(func() { _ = conn.Close() })
	}
}

// crowd has 16 apps call at once, each with its own owner and sales in static fields.
func (x exam) crowd(t *testing.T) {
	s := x.serve(t, x.app, "--workers", "3", "--max-message", "1")
	x.sendBadMessages(t, s)
	const clients, calls = 16, 5
	// No first request passes until all have arrived.
	var arrived, done sync.WaitGroup
	arrived.Add(clients)
	var tills []*till
	var proxies []*Proxy
	for i := range clients {
		p := x.proxy(t, s)
		arrive := sync.OnceFunc(arrived.Done)
		p.Set(Fault{Direction: Up, At: helloSize, Before: func() { arrive(); arrived.Wait() }})
		c := x.till(t, x.always(t, p.Address), fmt.Sprintf("owner-%02d-", i))
		tills, proxies = append(tills, c), append(proxies, p)
	}
	for i, c := range tills {
		done.Go(func() {
			for range calls + i%3 {
				c.sell(t, "a call in a crowd", 0)
			}
		})
	}
	done.Wait()
	for i, c := range tills {
		c.expect(t, c.sales, "")
		for _, e := range proxies[i].Take() {
			if reply := string(e.Bytes[Down]); strings.Count(reply, "owner-") != strings.Count(reply, fmt.Sprintf("owner-%02d-", i)) {
				t.Errorf("client %d was sent %q", i, reply)
			}
		}
	}
}
