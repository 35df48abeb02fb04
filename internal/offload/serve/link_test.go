package serve

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/dexwright/dexwright/testapks"
)

// compileCaller returns a folder with Caller's class in caller, and the runtime's that it uses in runtime.
func compileCaller(t *testing.T) string {
	const pkg = "dexwright/runtime/offload"
	dir := t.TempDir()
	core := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../tools/core-classes.jar")
	testapks.Run(t, "javac", "-nowarn", "-source", "8", "-target", "8", "-bootclasspath", core, "-sourcepath", "../../../runtime/offload/src",
		"-d", filepath.Join(dir, "runtime"), "testdata/Caller.java")
	check(t, os.MkdirAll(filepath.Join(dir, "caller", pkg), 0o700))
	check(t, os.Rename(filepath.Join(dir, "runtime", pkg, "Caller.class"), filepath.Join(dir, "caller", pkg, "Caller.class")))
	return dir
}

// mock gives each connection to a function, and closes it afterwards.
func mock(t *testing.T, handle func(net.Conn)) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	var all sync.WaitGroup
	all.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			all.Go(func() { handle(conn); _ = conn.Close() })
		}
	})
	t.Cleanup(func() { _ = listener.Close(); all.Wait() })
	return listener.Addr().String()
}

func testLink(t *testing.T, c *caller) {
	address, long := serveEchoes(t, nil).address, strings.Repeat("ab", 50000)
	for _, test := range []struct {
		server            string
		id                int
		flags, body, want string
	}{
		{address, 0, "raw", long, long},
		{address, 0, "raw,deflate", long, long},
		{address, 0, "raw,deflate", "", ""},
		{address, 0, "raw,interrupt", "abc", "abc"},
		{address, 0, "raw,sizes", long, "200000 bytes for 100000"},
		{address, 0, "raw,sizes,deflate", "abc", "6 bytes for 3"},
		{address, 0, "raw,stranger", "", "!refused: wrong secret"},
		{address, 0, "raw,old", "", "!refused: another build"},
		{address, 1, "raw", long, "!refused: method not planned"},
		{address, 0, "raw,large", "", "!request too large"},
		{"127.0.0.1", 0, "raw", "", "!bad server address"},
		{"127.0.0.1:65536", 0, "raw", "", "!bad server address"},
	} {
		if got := c.call(t, test.server, test.id, test.flags, test.body); got != test.want {
			t.Errorf("%s %s: got %.60q, want %.60q", test.server, test.flags, got, test.want)
		}
	}
	var moved int
	if _, err := fmt.Sscan(c.call(t, address, 0, "raw,sizes,deflate", long), &moved); err != nil || moved > 1000 {
		t.Errorf("deflating both ways moved %d bytes: %v", moved, err)
	}
	testLinkAgainstBadServers(t, c)
}

func testLinkAgainstBadServers(t *testing.T, c *caller) {
	// replying sends what a function makes, in place of the reply.
	replying := func(frame func(*session) []byte) func(*session) {
		return func(s *session) {
			if h, err := s.readHead(); err == nil {
				_, _ = s.readBody(h, func(int) bool { return true })
				_, _ = s.peer.Write(frame(s))
			}
		}
	}
	good := func(s *session) []byte { return s.reply(pack(kindResult, 1, []byte("abc"), false)) }
	bomb := compressed(make([]byte, 1<<20))
	for _, test := range []struct {
		name, flags, want string
		act               func(*session)
	}{
		{"good", "raw", "abc", replying(good)},
		{"cut short", "raw", "!connection lost", replying(func(s *session) []byte { return good(s)[:60] })},
		{"altered head", "raw", "!bad reply", replying(func(s *session) []byte { return slices.Replace(good(s), 9, 10, 2) })},
		{"altered body", "raw", "!bad reply", replying(func(s *session) []byte { return slices.Replace(good(s), 50, 51, 'x') })},
		{"replayed", "raw", "!bad reply", replying(func(s *session) []byte { s.nonces[0]++; return good(s) })},
		{"oversized", "raw", "!bad reply", replying(func(s *session) []byte {
			return s.reply(head{Kind: kindResult, Length: 1 << 30, Inflated: 1 << 30}, nil)
		})},
		{"bomb", "raw", "!bad reply", replying(func(s *session) []byte {
			return s.reply(head{Kind: kindResult, Flags: deflated, Length: uint32(len(bomb)), Inflated: 5000}, bomb)
		})},
		{"not reading", "raw,large", "!time-out", func(*session) { <-t.Context().Done() }},
		{"trickling", "raw", "!time-out", func(s *session) {
			for _, b := range s.reply(pack(kindResult, 1, make([]byte, 5000), false)) {
				if _, err := s.peer.Write([]byte{b}); err != nil {
					return
				}
				time.Sleep(10 * time.Millisecond)
			}
		}},
	} {
		address := mock(t, func(conn net.Conn) {
			if s := (&session{peer: conn, secret: testSecret, limit: 64 << 20}); s.greet(testBuild[:]) == nil {
				test.act(s)
			}
		})
		timeout := 60000
		if test.want == "!time-out" {
			timeout = 400
		}
		c.begin(t, address, timeout, 0, test.flags, "abc")
		if got := c.answer(t); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}

	heard := make(chan int64, 1)
	impostor := mock(t, func(conn net.Conn) {
		_, _ = conn.Write(append(greeting(goOn, make([]byte, nonceSize), testLimit), make([]byte, tagSize)...))
		n, _ := io.Copy(io.Discard, conn)
		heard <- n
	})
	if got := c.call(t, impostor, 0, "raw", "abc"); got != "!bad reply" || <-heard != 85 {
		t.Errorf("got %q, or an impostor got more than the hello", got)
	}
}

// testTLS runs the client on the JDK, against a proxy such as docs/serve.md describes. A SOCKS proxy is set, and must not be used.
func testTLS(t *testing.T, classes string) {
	address := serveEchoes(t, nil).address
	proxy := func(template x509.Certificate) (string, *x509.Certificate) {
		public, private, err := ed25519.GenerateKey(nil)
		check(t, err)
		template.Subject.CommonName, template.NotAfter = rand.Text(), time.Now().Add(time.Hour)
		template.NotBefore = time.Now().Add(-time.Hour)
		der, err := x509.CreateCertificate(rand.Reader, &template, &template, public, private)
		check(t, err)
		certificate, err := x509.ParseCertificate(der)
		check(t, err)
		config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
		return "tls://" + mock(t, func(conn net.Conn) {
			server, err := net.Dial("tcp", address)
			if err != nil {
				return
			}
			var back sync.WaitGroup
			client := tls.Server(conn, config)
			back.Go(func() { _, _ = io.Copy(client, server); _ = client.Close() })
			_, _ = io.Copy(server, client)
			_ = server.Close()
			back.Wait()
		}), certificate
	}
	here := x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	right, first := proxy(here)
	misnamed, second := proxy(x509.Certificate{DNSNames: []string{"other.example"}})
	untrusted, _ := proxy(here)
	store, err := pkcs12.Passwordless.EncodeTrustStore([]*x509.Certificate{first, second}, "")
	check(t, err)
	file := filepath.Join(t.TempDir(), "trusted.p12")
	check(t, os.WriteFile(file, store, 0o600))
	_, socks, _ := net.SplitHostPort(mock(t, func(net.Conn) { t.Error("the client used the proxy") }))

	c := startCaller(t, slices.Concat([]string{testapks.Tool(t, "java")}, strings.Fields(testapks.QuickJVM), []string{
		"-Djavax.net.ssl.trustStore=" + file, "-DsocksProxyHost=127.0.0.1", "-DsocksProxyPort=" + socks, "-DsocksNonProxyHosts=",
		"-cp", filepath.Join(classes, "caller") + ":" + filepath.Join(classes, "runtime"),
	})...)
	for server, want := range map[string]string{right: "abc", misnamed: "!TLS failed", untrusted: "!TLS failed", "tls://" + address: "!TLS failed"} {
		if got := c.call(t, server, 0, "raw", "abc"); got != want {
			t.Errorf("%s: got %q, want %q", server, got, want)
		}
	}
}
