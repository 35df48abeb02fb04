package serve

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

var (
	// It is longer than SHA-256's block, which HMAC treats apart.
	testSecret = bytes.Repeat([]byte("a secret for tests "), 4)
	testBuild  = [16]byte{1, 2, 3}
)

const testLimit = 1 << 20

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "-Xmx") {
		echoWorker()
		return
	}
	if len(os.Args) == 4 && os.Args[1] == serverArgument {
		log.Fatal(serveUntilKilled(os.Args[2], os.Args[3]))
	}
	os.Exit(m.Run())
}

const serverArgument = "serve-until-killed"

func serveUntilKilled(path, program string) error {
	app, err := apk.Open(path)
	if err != nil {
		return err
	}
	s, err := Start(context.Background(), app, Options{
		Secret: testSecret, Runtime: program, Workers: 1, TimeLimit: time.Minute, MemoryLimit: 64 << 20, MaxMessage: testLimit, Log: log.Default(),
	})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		fmt.Println(listener.Addr())
		s.Serve(listener)
	}
	return err
}

// echoWorker stands in for ART in the tests of the network's side. It answers with the request, but for a few words.
func echoWorker() {
	fmt.Print("a banner\n" + readyLine)
	for {
		var h struct {
			Kind       uint8
			ID, Length uint32
		}
		if binary.Read(os.Stdin, binary.BigEndian, &h) != nil {
			return
		}
		body, _ := io.ReadAll(io.LimitReader(os.Stdin, int64(h.Length)))
		switch word, file, _ := strings.Cut(string(body), " "); word {
		case "hang":
			_ = os.WriteFile(file, nil, 0o600)
			time.Sleep(time.Minute)
		case "pid":
			body = fmt.Append(nil, os.Getpid())
		case "much":
			body = make([]byte, testLimit+1)
		}
		_, _ = os.Stdout.Write(append(binary.BigEndian.AppendUint32([]byte{answerDone, 0}, uint32(len(body))), body...))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// writeApp returns an offloading app whose plan is as given, so that its methods may do what no analysis would allow.
func writeApp(t *testing.T, dex []byte, methods []carried.Method, files ...fixture.File) string {
	t.Helper()
	dir := t.TempDir()
	code, err := os.ReadFile(fixture.WriteZip(t, filepath.Join(dir, "code.zip"), []fixture.File{{Name: "classes.dex", Data: dex}}))
	check(t, err)
	plan := carried.Plan{Build: testBuild, Server: "127.0.0.1:0", Decide: "never", Methods: methods}
	return fixture.WriteZip(t, filepath.Join(dir, "app.zip"), append(files, fixture.File{Name: "classes.dex", Data: dex},
		fixture.File{Name: carried.PlanFile, Data: []byte(plan.Text())}, fixture.File{Name: carried.CodeFile, Data: code}))
}

// A running server ends with its test.
type running struct {
	*Server
	address string
	stop    func()
	mutex   sync.Mutex
	lines   strings.Builder
}

func (r *running) Write(line []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.lines.Write(line)
}

func (r *running) log() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.lines.String()
}

func (r *running) awaitLog(t *testing.T, text string) {
	t.Helper()
	eventually(t, fmt.Sprintf("%q in the log", text), func() bool { return strings.Contains(r.log(), text) })
}

func serveApp(t *testing.T, path string, adjust func(*Options, *limits)) *running {
	t.Helper()
	app, err := apk.Open(path)
	check(t, err)
	defer app.Close()
	r, l := new(running), usualLimits
	l.patience = time.Minute
	o := Options{Secret: testSecret, Workers: 1, TimeLimit: time.Minute, MemoryLimit: 64 << 20, MaxMessage: testLimit, Log: log.New(r, "", 0)}
	o.Runtime, err = os.Executable()
	check(t, err)
	if adjust != nil {
		adjust(&o, &l)
	}
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	r.Server, err = start(ctx, app, o, l)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	r.address = listener.Addr().String()
	var serving sync.WaitGroup
	serving.Go(func() { r.Serve(listener) })
	r.stop = sync.OnceFunc(func() {
		cancel()
		serving.Wait()
		check(t, r.Close())
		if !r.buffered.TryAcquire(l.buffered*testLimit) || len(r.strangers.peers)+len(r.transfers.peers) > 0 {
			t.Error("a connection has kept its memory or its place")
		}
		if t.Failed() {
			t.Log(r.log())
		}
	})
	t.Cleanup(r.stop)
	return r
}

func serveEchoes(t *testing.T, adjust func(*Options, *limits)) *running {
	t.Helper()
	dex := testapks.DexFiles(t, testapks.Sample(t))[0]
	return serveApp(t, writeApp(t, dex, []carried.Method{{Name: "LA;->echo()V", Static: true}}), adjust)
}

// occupy returns a client whose call holds a worker.
func occupy(t *testing.T, r *running) *client {
	t.Helper()
	c, file := greeted(t, r.address), filepath.Join(t.TempDir(), "started")
	c.write(c.request("hang " + file))
	eventually(t, "the call to start", func() bool { _, err := os.Stat(file); return err == nil })
	return c
}
