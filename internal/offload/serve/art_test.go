package serve

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/runtimedex"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

const (
	plainMethod = iota
	nativeMethod
	packagedMethod
	absentMethod
	foreignMethod
)

func guestMethods() (methods []carried.Method) {
	for _, library := range []string{"", "libguest.so", "libpackaged.so", "libabsent.so", "libforeign.so"} {
		m := carried.Method{Name: "LGuest;->plain(Ljava/lang/String;)Ljava/lang/String;", Static: true, Reads: []string{"arg0"}, Remade: []string{"resources"}}
		if library != "" {
			m.Name, m.Native, m.Libraries = strings.Replace(m.Name, "plain", "withNative", 1), true, []string{library}
		}
		methods = append(methods, m)
	}
	return methods
}

// A caller is a process of testdata/Caller.java.
type caller struct {
	orders  io.Writer
	answers *bufio.Reader
}

func startCaller(t *testing.T, command ...string) *caller {
	t.Helper()
	plan, file := carried.Plan{Build: testBuild, Server: "127.0.0.1:0", Decide: "never", Methods: guestMethods()}, filepath.Join(t.TempDir(), "plan")
	check(t, os.WriteFile(file, []byte(plan.Text()), 0o600))
	cmd := exec.CommandContext(t.Context(), command[0], append(command[1:], "dexwright.runtime.offload.Caller", file, string(testSecret))...)
	cmd.Stderr = t.Output()
	orders, err := cmd.StdinPipe()
	check(t, err)
	answers, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return &caller{orders, bufio.NewReader(answers)}
}

func (c *caller) begin(t *testing.T, server string, timeout, id int, flags, argument string) {
	t.Helper()
	_, err := fmt.Fprintln(c.orders, server, timeout, id, flags, argument)
	check(t, err)
}

func (c *caller) answer(t *testing.T) string {
	t.Helper()
	line, err := c.answers.ReadString('\n')
	check(t, err)
	return strings.TrimSuffix(line, "\n")
}

func (c *caller) call(t *testing.T, server string, id int, flags, argument string) string {
	t.Helper()
	c.begin(t, server, 60000, id, flags, argument)
	return c.answer(t)
}

// TestOnART compiles the Java once for all that needs it.
func TestOnART(t *testing.T) {
	artrun, dir := testapks.Tool(t, "artrun"), t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	classes := compileCaller(t)
	testapks.Run(t, "artdex", in("guest.dex"), "testdata/Guest.java")
	testapks.Run(t, "artdex", in("caller.dex"), filepath.Join(classes, "caller"))
	check(t, os.WriteFile(in("client.dex"), runtimedex.Client, 0o600))
	check(t, os.Mkdir(in("lib"), 0o700))
	testapks.Run(t, "gcc", "-shared", "-fPIC", "-o", in("lib/libguest.so"), "testdata/guest.c")
	library, err := os.ReadFile(in("lib/libguest.so"))
	check(t, err)
	abi := "lib/" + abiOf[runtime.GOARCH]
	app := writeApp(t, testapks.DexFiles(t, in("guest.dex"))[0], guestMethods(),
		fixture.File{Name: "classes2.dex", Data: runtimedex.Client},
		fixture.File{Name: "data/words.txt", Data: []byte("packaged words\n")},
		fixture.File{Name: abi + "/libguest.so", Data: []byte("replaced by --libraries")},
		fixture.File{Name: abi + "/libpackaged.so", Data: library},
		fixture.File{Name: abi + "/libforeign.so", Data: []byte("not for this machine")},
		fixture.File{Name: "lib/mips/libabsent.so", Data: library})
	c := startCaller(t, artrun, "-cp", in("caller.dex")+":"+in("client.dex")+":"+in("guest.dex"))

	t.Run("workers", func(t *testing.T) {
		testWorkers(t, c, serveApp(t, app, func(o *Options, _ *limits) { o.Runtime, o.Libraries = artrun, in("lib") }))
	})
	t.Run("killed server", func(t *testing.T) { testKilledServer(t, c, app, artrun) })
	t.Run("link", func(t *testing.T) { testLink(t, c) })
	t.Run("TLS", func(t *testing.T) { testTLS(t, classes) })
}

func testWorkers(t *testing.T, c *caller, r *running) {
	for _, line := range []string{"stays local, since there is no libabsent.so", "stays local, since libforeign.so does not load"} {
		if !strings.Contains(r.log(), line) {
			t.Errorf("the server did not start by saying %q", line)
		}
	}
	first := c.call(t, r.address, plainMethod, "-", "pid")
	for _, step := range []struct {
		id          int
		order, want string
	}{
		{plainMethod, "count", "call 1"},
		{plainMethod, "count", "call 1"},
		{plainMethod, "print", "input -1"},
		{plainMethod, "resource data/words.txt", "packaged words"},
		{plainMethod, "resource data/other.txt", "none"},
		{plainMethod, "resource classes.dex", "!server: a resource may differ on the phone"},
		{plainMethod, "resource classes2.dex", "!server: a resource may differ on the phone"},
		{absentMethod, "count", "!refused: no library libabsent.so"},
		{foreignMethod, "count", "!refused: no library libforeign.so"},
		{plainMethod, "pid", first},

		{plainMethod, "property", "was null"},
		{plainMethod, "property", "was null"},
		{plainMethod, "locale", "was false"},
		{plainMethod, "locale", "was false"},
		{plainMethod, "thread", "others 0"},
		{plainMethod, "thread", "others 0"},
		{nativeMethod, "count", "call 1"},
		{nativeMethod, "load", "call 1"},
		{plainMethod, "optional guest", "loaded"},
		{plainMethod, "optional guest", "loaded"},
		{packagedMethod, "count", "call 1"},
		{plainMethod, "optional foreign", "!refused: no library libforeign.so"},
		{plainMethod, "hoard", "!server: memory limit"},
		{nativeMethod, "hoard", "!server: memory limit"},
		{nativeMethod, "crash", "!server: worker crashed"},
		{plainMethod, "exit", "!server: worker crashed"},
		{plainMethod, "count", "call 1"},
	} {
		if got := c.call(t, r.address, step.id, "deflate", step.order); got != step.want {
			t.Errorf("method %d, %s: got %q, want %q", step.id, step.order, got, step.want)
		}
	}
	if got := ask(t, r.address, "private words, and no request"); !strings.HasPrefix(got, "!server: ") {
		t.Errorf("a body that is no request gave %q", got)
	}
	r.stop()
	if strings.Contains(r.log(), "private") {
		t.Error("the log has the app's data")
	}
}

// testKilledServer has a shell between server and worker, so that only its closed pipe can tell the worker to end.
func testKilledServer(t *testing.T, c *caller, app, artrun string) {
	dir := t.TempDir()
	script, started := filepath.Join(dir, "runtime"), filepath.Join(dir, "started")
	check(t, os.WriteFile(script, []byte("#!/bin/sh\n\"$ARTRUN\" \"$@\"\nexit\n"), 0o700))
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), self, serverArgument, app, script)
	cmd.Env = append(os.Environ(), "ARTRUN="+artrun, "TMPDIR="+dir, testapks.AwaitDescendants(t))
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var address string
	_, err = fmt.Fscan(out, &address)
	check(t, err)

	pid := c.call(t, address, plainMethod, "-", "pid")
	isRunning := func() bool {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err == nil && !strings.Contains(string(stat), ") Z ")
	}
	c.begin(t, address, 60000, plainMethod, "-", "hang "+started)
	eventually(t, "the call to start", func() bool { _, err := os.Stat(started); return err == nil })
	if !isRunning() {
		t.Fatalf("there is no worker %s", pid)
	}
	check(t, cmd.Process.Kill())
	if got := c.answer(t); got != "!connection lost" {
		t.Errorf("got %q", got)
	}
	eventually(t, "the worker to end", func() bool { return !isRunning() })
}

func TestARuntimeThatCannotRunAWorker(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the runtime is a shell script")
	}
	script := filepath.Join(t.TempDir(), "runtime")
	check(t, os.WriteFile(script, []byte("#!/bin/sh\necho no boot image >&2\n"), 0o700))
	app, err := apk.Open(writeApp(t, testapks.DexFiles(t, testapks.Sample(t))[0], guestMethods()))
	check(t, err)
	defer app.Close()
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	_, err = Start(t.Context(), app, Options{Runtime: script, Workers: 1})
	if err == nil || !strings.Contains(err.Error(), `cannot run a worker: it said "no boot image"`) {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}

func TestCodeThatLeavesTracesGetsAWorkerForEachCall(t *testing.T) {
	for name, shared := range map[string]bool{"intern": false, "finalize": false, "internal": true} {
		dex := fmt.Appendf(testapks.DexFiles(t, testapks.Sample(t))[0], "%c%s\x00", len(name), name)
		r := serveApp(t, writeApp(t, dex, guestMethods()[:1]), nil)
		if first, second := ask(t, r.address, "pid"), ask(t, r.address, "pid"); (first == second) != shared {
			t.Errorf("with the name %s, workers %s and %s ran the calls", name, first, second)
		}
	}
}
