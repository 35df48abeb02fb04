package decisions

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/figures"
	"github.com/dexwright/dexwright/testapks"
)

// A phone runs the real decision maker on ART, with the clocks, the requests and the link of testdata/fakes.
type phone struct {
	*testing.T
	dex, dir string
	plan     *carried.Plan
}

func samplePlan(t testing.TB) *carried.Plan {
	device, err := figures.Read("")
	if err != nil {
		t.Fatal(err)
	}
	return &carried.Plan{Build: [16]byte{1, 2, 15: 0xff}, Server: "127.0.0.1:1", Decide: "auto", Device: device,
		Methods: []carried.Method{{Name: "LA;->f(I)V", Static: true}, {Name: "LA;->g(I)V", Static: true}}}
}

func compile(t *testing.T) (dex string) {
	dex = filepath.Join(t.TempDir(), "script.dex")
	fakes, _ := filepath.Glob("testdata/fakes/*.java")
	// go test keeps a result until a file changes that the test itself has looked at.
	sources, _ := filepath.Glob("../../../runtime/offload/src/dexwright/runtime/offload/*.java")
	for _, path := range append(sources, fakes...) {
		if _, err := os.Stat(path); err != nil {
			t.Fatal(err)
		}
	}
	artdex := exec.Command(testapks.Tool(t, "artdex"), append([]string{dex}, fakes...)...)
	artdex.Env = append(os.Environ(), "CLASSPATH=../../../runtime/offload/src:../../../runtime/src")
	if output, err := artdex.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dex
}

// run runs a process, whose steps are separated by semicolons, and returns what it printed. Script.java has the steps.
func (p *phone) run(script string) string {
	p.Helper()
	file := filepath.Join(p.TempDir(), "plan")
	if err := os.WriteFile(file, []byte(p.plan.Text()), 0o600); err != nil {
		p.Fatal(err)
	}
	args := []string{"-Ddexwright.dir=" + p.dir, "-cp", p.dex, "dexwright.runtime.offload.Script", file}
	for step := range strings.SplitSeq(script, ";") {
		if step = strings.TrimLeft(step, " "); step != "" {
			args = append(args, step)
		}
	}
	return testapks.Run(p, "artrun", args...)
}

func (p *phone) expect(script, want string) {
	p.Helper()
	if got := p.run(script); got != want {
		p.Errorf("got %s, want %s, from: %.400s", got, want, script)
	}
}

// fresh returns the phone with nothing stored.
func (p *phone) fresh() *phone { return &phone{p.T, p.dex, p.TempDir(), p.plan} }

func (p *phone) summary() *Summary {
	p.Helper()
	s, err := Read(p.plan, p.dir)
	if err != nil {
		p.Fatal(err)
	}
	return s
}
