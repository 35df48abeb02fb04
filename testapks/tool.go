package testapks

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// cachedTools says where in the cache setup.sh builds each tool that Debian has no package for.
var cachedTools = map[string]string{
	"artrun":      "artrun/bin/artrun",
	"artdex":      "artrun/bin/artdex",
	"artverify":   "artverify/bin/artverify",
	"artverify14": "artverify/bin/artverify14",

	"trace_processor": "perfetto/trace_processor",
}

// Tool returns the path of an outside program: the ART tools and trace_processor from the
// cache, anything else from PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	if path, ok := cachedTools[name]; ok {
		return cachedPath(t, path)
	}
	skipIfShort(t, name)
	path, err := exec.LookPath(name)
	if err != nil {
		leaveOut(t, name)
	}
	return path
}

// QuickJVM is the value of JAVA_TOOL_OPTIONS with which [Run] starts a tool. It saves a short Java program the
// optimising compiler and the collector's threads.
const QuickJVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

// Run runs a [Tool] and returns its standard output. A non-zero exit fails the test.
func Run(t testing.TB, name string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(Tool(t, name), args...)
	cmd.Env = append(os.Environ(), "JAVA_TOOL_OPTIONS="+QuickJVM)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		// Some tools, the verifiers among them, complain on standard output.
		t.Fatalf("%s %s: %v\nstderr:\n%s\nstdout:\n%s",
			name, strings.Join(args, " "), err, abridge(stderr.String()), abridge(stdout.String()))
	}
	return stdout.String()
}

// abridge keeps both ends of a long output: a stack trace starts with its cause, and a log ends with it.
func abridge(output string) string {
	const keep = 4000
	if len(output) <= 2*keep {
		return output
	}
	return output[:keep] + "\n[...]\n" + output[len(output)-keep:]
}

// R8 returns the path of R8's jar, which also holds its retrace tool.
func R8(t testing.TB) string {
	t.Helper()
	return cachedPath(t, "r8/r8.jar")
}
