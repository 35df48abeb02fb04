package testapks

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Perf returns the path of Linux's perf. Where the kernel does not let it sample both programs and the kernel, as in
// many containers, the test is left out even with CI=true, since no setup can change that.
func Perf(t testing.TB) string {
	t.Helper()
	perf := Tool(t, "perf")
	probe := exec.Command(perf, "record", "-N", "-B", "--all-kernel", "-e", "cpu-clock:k", "-o", filepath.Join(t.TempDir(), "perf.data"), "true")
	if output, err := probe.CombinedOutput(); err != nil {
		noteLeftOut(t, "a kernel that lets perf sample it")
		t.Skipf("perf cannot sample the kernel here: %v: %s", err, strings.TrimSpace(abridge(string(output))))
	}
	return perf
}
