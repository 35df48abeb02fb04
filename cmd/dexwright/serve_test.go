package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func TestListenAddress(t *testing.T) {
	for given, want := range map[string]string{
		"7439": "127.0.0.1:7439", ":0": "127.0.0.1:0", "0.0.0.0:1": "0.0.0.0:1", "[::1]:2": "[::1]:2", "localhost:3": "localhost:3",
		"": "", ":": "", "::1": "", "host:http": "", "-1": "",
	} {
		if got, err := listenAddress(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestServeFindsItsRuntimeAndEndsOnSIGTERM(t *testing.T) {
	artrun, dir, temporary := testapks.Tool(t, "artrun"), t.TempDir(), t.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "dexwright", args...)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		cmd.Env = append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME="+dir, "TMPDIR="+temporary, "PATH="+filepath.Dir(artrun)+":"+os.Getenv("PATH"))
		return cmd
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(command("offload", testapks.Sample(t), "--format", "json", "-o", "plan.json").Run())
	must(command("instrument", testapks.Sample(t), "--offload", "plan.json", "-o", "app.apk").Run())
	server := command("serve", "app.apk", "--listen", "0")
	out, err := server.StdoutPipe()
	must(err)
	must(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	if line, err := bufio.NewReader(out).ReadString('\n'); !regexp.MustCompile(`^listening on 127\.0\.0\.1:[1-9]\d*\n$`).MatchString(line) {
		t.Fatalf("got %q, %v", line, err)
	}
	must(server.Process.Signal(syscall.SIGTERM))
	must(server.Wait())
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
}
