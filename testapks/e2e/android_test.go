package e2e

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

func TestRuntimeUnderRobolectric(t *testing.T) {
	t.Parallel()
	jars, classes := testapks.Robolectric(t), t.TempDir()
	const suite = "dexwright/runtime/b0000000000000000/FrameworkTest"
	libraries := filepath.Join(jars, "*")
	testapks.Run(t, "javac", "-proc:none", "-d", classes, "-cp", libraries,
		"-sourcepath", "../../runtime/src", "../android/robolectric/"+suite+".java")
	printed := testapks.Run(t, "java", "-Djava.io.tmpdir="+t.TempDir(),
		"-Drobolectric.offline=true", "-Drobolectric.dependency.dir="+jars, "-Drobolectric.conscryptMode=OFF",
		"-cp", classes+string(os.PathListSeparator)+libraries, "org.junit.runner.JUnitCore", strings.ReplaceAll(suite, "/", "."))
	if !strings.Contains(printed, "OK (6 tests)") {
		t.Error(printed)
	}
}

// A phone is the storage that the processes of com.example.shop see, and the user that they run as.
type phone struct {
	app, root string
	uid       int
	// tests is empty, or a test APK and a colon.
	tests string
}

func newPhone(t *testing.T, app string, uid int) *phone {
	t.Helper()
	p := &phone{app: app, root: t.TempDir(), uid: uid}
	if err := errors.Join(os.MkdirAll(p.home(), 0o700), os.Mkdir(filepath.Join(p.root, "sdcard"), 0o700)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *phone) home() string {
	return filepath.Join(p.root, "data/user", strconv.Itoa(p.uid/100000), "com.example.shop")
}
func (p *phone) private() string { return filepath.Join(p.home(), "files/dexwright") }
func (p *phone) shared() string {
	return filepath.Join(p.root, "sdcard/Android/media/com.example.shop/dexwright")
}

// process takes the steps that AppProcess.java lists. It ends by being killed.
func (p *phone) process(t *testing.T, steps ...string) *run {
	t.Helper()
	r := prepare(t, append([]string{
		"-Ddexwright.dir=", "-Djava.io.tmpdir=" + filepath.Join(p.home(), "cache"), "-Duid=" + strconv.Itoa(p.uid),
		"-cp", filepath.Join(testapks.Android(t), "framework.dex") + ":" + p.tests + p.app, "android.app.AppProcess",
	}, steps...)...)
	r.Env = append(os.Environ(), "EXTERNAL_STORAGE="+filepath.Join(p.root, "sdcard"))
	return r
}

// paused starts a process, and returns at each of its wait steps in turn. The last call returns once it has ended.
func paused(t *testing.T, r *run) (resume func()) {
	t.Helper()
	r.Stdout = nil
	stdin, err1 := r.StdinPipe()
	stdout, err2 := r.StdoutPipe()
	if err := errors.Join(err1, err2, r.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	await := func() {
		for lines.Scan() {
			if lines.Text() == "waiting" {
				return
			}
		}
		if err := r.Wait(); !errors.As(err, new(*exec.ExitError)) {
			t.Fatalf("the process was not killed: %v", err)
		}
	}
	await()
	return func() {
		if _, err := io.WriteString(stdin, "."); err != nil {
			t.Fatal(err, &r.stderr)
		}
		await()
	}
}

// expectCart checks the calls of open, add and remove.
func expectCart(t *testing.T, app, recordings string, want ...uint64) {
	t.Helper()
	p := read(t, app, recordings)
	var got []uint64
	for _, name := range []string{"open", "add", "remove"} {
		got = append(got, method(t, p, "Lcom/example/shop/Cart;->"+name).Calls)
	}
	if !cmp.Equal(got, want) || len(p.Warnings) > 0 {
		t.Errorf("got the calls %v, want %v; warnings %q", got, want, p.Warnings)
	}
}

func expectNoFolder(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s exists", path)
		}
	}
}

func TestRuntimeOnAPhone(t *testing.T) {
	t.Parallel()
	const owner, killed = 10123, -1
	release := filepath.Join(testapks.Android(t), "release.apk")
	paths, _ := instrument(t, release, rewrite.Options{})
	coverage, _ := instrument(t, release, rewrite.Options{Mode: rewrite.Coverage})

	t.Run("the first probe maps a file that adb can read", func(t *testing.T) {
		t.Parallel()
		p := newPhone(t, coverage, owner)
		p.process(t, "Cart.add").expect(t, "", killed)
		expectCart(t, coverage, p.shared(), 1, 1, 0)
		expectNoFolder(t, p.private())
	})

	t.Run("another user", func(t *testing.T) {
		t.Parallel()
		p := newPhone(t, coverage, 1000000+owner)
		p.process(t, "Cart.add").expect(t, "", killed)
		expectCart(t, coverage, p.private(), 1, 1, 0)
		expectNoFolder(t, p.shared())
	})

	t.Run("no shared storage", func(t *testing.T) {
		t.Parallel()
		p := newPhone(t, paths, owner)
		if err := os.Remove(filepath.Join(p.root, "sdcard")); err != nil {
			t.Fatal(err)
		}
		p.process(t, "Cart.add", "Dexwright.save").expect(t, "null\n", killed)
		expectCart(t, paths, p.private(), 1, 1, 0)
	})

	t.Run("an isolated process", func(t *testing.T) {
		t.Parallel()
		p := newPhone(t, coverage, 99001)
		r := p.process(t, "Cart.add", "Dexwright.save", "Dexwright.split=a").expect(t, "null\nnull\n", killed)
		if n := strings.Count(r.stderr.String(), "an isolated process has no storage"); n != 1 {
			t.Errorf("the runtime said %q", &r.stderr)
		}
		expectNoFolder(t, p.shared(), p.private())
	})

	for name, app := range map[string]string{"paths": paths, "coverage": coverage} {
		t.Run("direct boot/"+name, func(t *testing.T) {
			t.Parallel()
			// A file in a folder's place keeps even root from writing.
			p := newPhone(t, app, owner)
			cache, sdcard := filepath.Join(p.home(), "cache"), filepath.Join(p.root, "sdcard")
			if err := errors.Join(os.WriteFile(cache, nil, 0o600), os.Remove(sdcard)); err != nil {
				t.Fatal(err)
			}
			resume := paused(t, p.process(t, "Cart.add", "Dexwright.save", "wait", "Dexwright.save", "wait", "Cart.remove", "Dexwright.save"))
			if err := os.Remove(cache); err != nil {
				t.Fatal(err)
			}
			resume()
			if err := os.Mkdir(sdcard, 0o700); err != nil {
				t.Fatal(err)
			}
			resume()
			expectCart(t, app, p.shared(), 1, 1, 1)
			expectNoFolder(t, p.private())
		})

		t.Run("a test resets and exports/"+name, func(t *testing.T) {
			t.Parallel()
			p, results := newPhone(t, app, owner), filepath.Join(t.TempDir(), "results")
			p.process(t, "Cart.add", "Dexwright.save").expect(t, "null\n", killed)
			r := p.process(t, "Cart.add", "Dexwright.reset", "Cart.remove", "Dexwright.exportTo="+results, "Dexwright.export")
			if err := r.Run(); !strings.HasSuffix(r.stdout.String(), "\n-1\n") || !strings.Contains(r.stderr.String(), "cannot export") {
				t.Errorf("without AndroidX Test, export gave %v, %q and %q", err, &r.stdout, &r.stderr)
			}
			expectCart(t, app, results, 0, 0, 1)
		})
	}
}
