package testapks

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// leftOutVariable names the file in which make test collects the tests that lacked something.
const leftOutVariable = "DEXWRIGHT_TEST_LEFT_OUT"

// CacheDir returns the folder that setup.sh fills.
func CacheDir() (string, error) {
	if dir := os.Getenv("DEXWRIGHT_TEST_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	// Not os.UserCacheDir, which differs from setup.sh on macOS.
	base := os.Getenv("XDG_CACHE_HOME")
	if base == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("finding the test cache: %w; set DEXWRIGHT_TEST_CACHE", err)
		}
		base = filepath.Join(home, ".cache")
	}
	return filepath.Join(base, "dexwright-test"), nil
}

// sourcePath returns the path of a file in this package's folder.
func sourcePath(t testing.TB, name string) string {
	t.Helper()
	_, self, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(self), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v (tests cannot be built with -trimpath)", err)
	}
	return path
}

// cachedPath returns the path of something that setup.sh makes, or ends the test.
func cachedPath(t testing.TB, name string) string {
	t.Helper()
	skipIfShort(t, name)
	dir, err := CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		leaveOut(t, name)
	}
	return path
}

func skipIfShort(t testing.TB, what string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short: needs %s", what)
	}
}

// leaveOut ends a test that lacks what, in a way that is not overlooked.
func leaveOut(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing, and CI=true allows no skipping: run testapks/setup.sh", what)
	}
	noteLeftOut(t, what)
	t.Skipf("%s is missing: run testapks/setup.sh", what)
}

// noteLeftOut has make test name the test at its end.
func noteLeftOut(t testing.TB, what string) {
	t.Helper()
	if list := os.Getenv(leftOutVariable); list != "" {
		if err := appendLine(list, fmt.Sprintf("%s: needs %s", t.Name(), what)); err != nil {
			t.Fatalf("noting that the test is left out: %v", err)
		}
	}
}

// appendLine makes a single write, so that the test processes of several packages can share the file.
func appendLine(path, line string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if _, err := f.WriteString(line + "\n"); err != nil {
		_ = f.Close() // The write's error is the one to report.
		return err
	}
	return f.Close()
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
