package remote

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// An exam has the app with probes and all of chosen, and a server for it that no test may harm.
type exam struct {
	*Lab
	app    string
	server *Server
}

func TestRemote(t *testing.T) {
	for _, tool := range []string{"artrun", "javac", "clang", "ld.lld"} {
		testapks.Tool(t, tool)
	}
	testapks.R8(t)
	dir := t.TempDir()
	name, value, _ := strings.Cut(testapks.AwaitDescendants(t), "=")
	t.Setenv(name, value)
	binary := filepath.Join(dir, "dexwright")
	testapks.Run(t, "go", "build", "-o", binary, "github.com/dexwright/dexwright/cmd/dexwright")
	x := exam{Lab: must(Build(t.Context(), binary, dir))(t)}
	x.app = must(x.Instrument(x.App, append(chosen(), "--main-thread", "app.Greeter#leaves")))(t)
	x.server = x.serve(t, x.app, "--workers", "2")
	for name, test := range map[string]func(*testing.T){
		"programs": x.programs, "roots": x.roots, "never": x.never, "auto": x.auto, "fixtures": x.fixtures,
		"wire": x.wireFaults, "silence": x.silence, "processes": x.processFaults, "strangers": x.strangers,
		"devious": x.devious, "shrunk": x.shrunk, "workloads": x.workloads,
		"stack": x.fullStack, "crowd": x.crowd, "global": x.nativeGlobal, "native": x.nativeRoots, "resources": x.resources,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (x exam) serve(t *testing.T, app string, flags ...string) *Server {
	t.Helper()
	s := must(x.Serve(app, append([]string{"--workers", "1", "--time-limit", "10m"}, flags...)...))(t)
	t.Cleanup(func() {
		s.Stop(syscall.SIGTERM)
		if log := s.Log(); t.Failed() {
			t.Logf("the end of the server's log:\n%s", log[max(0, len(log)-1500):])
		}
	})
	return s
}

func (x exam) proxy(t *testing.T, s *Server) *Proxy {
	t.Helper()
	p := must(NewProxy(s.Address))(t)
	t.Cleanup(p.Close)
	return p
}

// always waits so long for a reply that a busy machine changes nothing.
func (x exam) always(t *testing.T, server string) Settings {
	t.Helper()
	return Settings{Dir: must(x.Folder())(t), Server: server, Decide: "always", Options: []string{"-Ddexwright.timeout=300000"}}
}

// same checks that the instrumented app prints what the original does, and returns its report.
func (x exam) same(t *testing.T, s Settings, programs ...string) map[string]Calls {
	t.Helper()
	args := append([]string{"app.Main"}, programs...)
	want, got := must(x.Run(x.App, Settings{}, "", args...))(t), must(x.Run(x.app, s, "", args...))(t)
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("-original +offloaded:\n%s", diff)
	}
	return must(x.Report(x.app, s.Dir))(t)
}
