package serve

import (
	"bytes"
	"compress/zlib"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"time"
)

// A client speaks the protocol as docs/serve.md gives it, with none of the server's code.
type client struct {
	t      *testing.T
	conn   net.Conn
	secret []byte
	nonces [32]byte
}

func dial(t *testing.T, address string) *client {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return &client{t: t, conn: conn, secret: testSecret}
}

// greeted returns a client that may send its request.
func greeted(t *testing.T, address string) *client {
	t.Helper()
	c := dial(t, address)
	if status := c.greet(c.hello(testBuild)); status != 0 {
		t.Fatalf("the greeting's status is %d", status)
	}
	return c
}

func (c *client) tag(letter string, fields ...[]byte) []byte {
	mac := hmac.New(sha256.New, c.secret)
	mac.Write(slices.Concat([]byte(letter), c.nonces[:], slices.Concat(fields...)))
	return mac.Sum(nil)
}

func (c *client) hello(build [16]byte) []byte {
	digest := sha256.Sum256(build[:])
	fields := slices.Concat([]byte("DXWO\x01"), []byte(rand.Text()[:16]), digest[:])
	return append(fields, c.tag("h", fields)...)
}

func (c *client) write(data []byte) {
	c.t.Helper()
	_, err := c.conn.Write(data)
	check(c.t, err)
}

func (c *client) read(n int) []byte {
	c.t.Helper()
	data := make([]byte, n)
	_, err := io.ReadFull(c.conn, data)
	check(c.t, err)
	return data
}

func (c *client) greet(hello []byte) (status byte) {
	c.t.Helper()
	c.write(hello)
	greeting := c.read(58)
	copy(c.nonces[:], hello[5:21])
	copy(c.nonces[16:], greeting[6:22])
	want := make([]byte, 32)
	if greeting[5] < 2 {
		want = c.tag("g", greeting[:26])
	}
	if !bytes.Equal(greeting[26:], want) {
		c.t.Fatalf("the greeting %x has a wrong tag", greeting)
	}
	return greeting[5]
}

func (c *client) frame(kind, flags byte, id uint64, length, inflated int, body []byte) []byte {
	fields := binary.BigEndian.AppendUint64([]byte{kind, flags}, id)
	fields = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(fields, uint32(length)), uint32(inflated))
	return slices.Concat(fields, c.tag("q", fields), body, c.tag("Q", fields, body))
}

func (c *client) request(body string) []byte {
	return c.frame(1, 0, 0, len(body), len(body), []byte(body))
}

// reply returns a result as it is, and a refusal after an exclamation mark.
func (c *client) reply() string {
	c.t.Helper()
	fields, first := c.read(18), c.read(32)
	body, second := c.read(int(binary.BigEndian.Uint32(fields[10:]))), c.read(32)
	if !bytes.Equal(first, c.tag("r", fields)) || !bytes.Equal(second, c.tag("R", fields, body)) {
		c.t.Fatal("the reply has a wrong tag")
	}
	if fields[0] == 3 {
		return "!" + string(body)
	}
	return string(body)
}

// wantSilence fails unless the server closes the connection without a further byte.
func (c *client) wantSilence() {
	c.t.Helper()
	data, err := io.ReadAll(c.conn)
	if len(data) > 0 || os.IsTimeout(err) {
		c.t.Fatalf("got %q, %v; want a closed connection", data, err)
	}
}

func (c *client) want(reply string) {
	c.t.Helper()
	if got := c.reply(); got != reply {
		c.t.Fatalf("got %.80q, want %.80q", got, reply)
	}
}

func ask(t *testing.T, address, body string) string {
	t.Helper()
	c := greeted(t, address)
	c.write(c.request(body))
	return c.reply()
}

func compressed(data []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}
