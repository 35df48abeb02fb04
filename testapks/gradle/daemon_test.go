package gradle

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// A daemon runs offline builds with one version of Gradle. It shares its process with no other test, nor with the user.
type daemon struct {
	program, dir string
	// variables are added to the environment of each build.
	variables []string
}

func newDaemon(t *testing.T, version string) *daemon {
	t.Helper()
	d := &daemon{program: filepath.Join(testapks.Gradle(t), version, "bin", "gradle"), dir: t.TempDir()}
	// --stop does not wait, and a daemon on its way out writes its registry again.
	d.variables = []string{testapks.AwaitDescendants(t)}
	t.Cleanup(func() { d.run(t, d.dir, "--stop") })
	return d
}

// A buildLog is all that a build printed.
type buildLog string

func (d *daemon) try(t *testing.T, project string, args ...string) (buildLog, error) {
	t.Helper()
	cache := testapks.Gradle(t)
	cmd := exec.Command(d.program, slices.Concat([]string{
		"--offline", "--console=plain", "--gradle-user-home", filepath.Join(cache, "home"),
		"-Dorg.gradle.daemon.registry.base=" + d.dir,
		// A daemon outlives a test that is killed.
		"-Dorg.gradle.daemon.idletimeout=600000",
		"-Dorg.gradle.jvmargs=-Xms768m -Xmx1536m -XX:MetaspaceSize=512m " + testapks.QuickJVM,
	}, args)...)
	cmd.Dir = project
	sdk := filepath.Join(cache, "sdk")
	cmd.Env = slices.Concat(os.Environ(), d.variables, []string{
		"JAVA_OPTS=" + testapks.QuickJVM, "ANDROID_HOME=" + sdk, "ANDROID_SDK_ROOT=" + sdk, "ANDROID_USER_HOME=" + d.androidHome(),
	})
	output, err := cmd.CombinedOutput()
	return buildLog(output), err
}

// androidHome is where the Android plugin keeps its debug key.
func (d *daemon) androidHome() string { return filepath.Join(d.dir, "android") }

func (d *daemon) run(t *testing.T, project string, args ...string) buildLog {
	t.Helper()
	log, err := d.try(t, project, args...)
	if err != nil {
		t.Fatalf("gradle %v: %v\n%s", args, err, log[max(0, len(log)-8000):])
	}
	return log
}

// wantOutcome checks the word that Gradle printed after each task, which is "" for one that ran.
func (log buildLog) wantOutcome(t *testing.T, want string, tasks ...string) {
	t.Helper()
	for _, task := range tasks {
		match := regexp.MustCompile(`(?m)^> Task ` + task + `(?: (\S+))?$`).FindStringSubmatch(string(log))
		if match == nil {
			t.Errorf("%s was not in the build", task)
		} else if match[1] != want {
			t.Errorf("%s was %q, want %q", task, match[1], want)
		}
	}
}
