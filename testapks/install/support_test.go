package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func checkout(t *testing.T) string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// block returns the first fenced text in a language after a heading of a page in docs.
func block(t *testing.T, page, heading, language string) string {
	t.Helper()
	_, text, _ := strings.Cut(read(t, checkout(t), "docs", page), "\n## "+heading+"\n")
	_, text, _ = strings.Cut(text, "```"+language+"\n")
	text, _, found := strings.Cut(text, "```")
	if !found {
		t.Fatalf("%s has no %s under %q", page, language, heading)
	}
	return text
}

// A user has a home of their own, and types commands in a folder.
type user struct {
	t   *testing.T
	dir string
	env []string
}

// newUser shares only Go's caches with whoever runs the tests.
func newUser(t *testing.T) *user {
	caches := strings.Split(testapks.Run(t, "go", "env", "GOCACHE", "GOMODCACHE", "GOENV"), "\n")
	home := filepath.Join(t.TempDir(), "a home")
	if err := os.Mkdir(home, 0o700); err != nil {
		t.Fatal(err)
	}
	u := &user{t, home, os.Environ()}
	return u.with("HOME="+home, "XDG_CONFIG_HOME=", "ANDROID_USER_HOME="+home, "GOPATH=", "GOBIN=", "MAKEFLAGS=", "MAKELEVEL=",
		"GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOENV="+caches[2], "CHECKOUT="+checkout(t), "SAMPLE="+testapks.Sample(t))
}

func (u *user) with(variables ...string) *user {
	return &user{u.t, u.dir, append(u.env[:len(u.env):len(u.env)], variables...)}
}

func (u *user) in(folder string) *user { return &user{u.t, filepath.Join(u.dir, folder), u.env} }

// try returns what a script prints, and whether it succeeds.
func (u *user) try(script string) (string, bool) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = u.dir, u.env
	said, err := cmd.CombinedOutput()
	return string(said), err == nil
}

// run ends the test if any command of the script fails.
func (u *user) run(script string) string {
	u.t.Helper()
	said, ok := u.try("set -e\n" + script)
	if !ok {
		u.t.Fatalf("%s\nfailed:\n%s", script, said)
	}
	return said
}

func (u *user) write(name, text string) {
	u.t.Helper()
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o700); err != nil {
		u.t.Fatal(err)
	}
}

// clone commits the checkout as it is now to a new repository, and clones that by its URL as Git for Windows would.
func (u *user) clone() *user {
	u.t.Helper()
	testapks.Tool(u.t, "git")
	testapks.Tool(u.t, "make")
	u.run(`git init -q --bare origin.git
		commit() { git --git-dir="$HOME/origin.git" -C "$CHECKOUT" --work-tree=. -c user.name=A -c user.email=a@example.com "$@"; }
		commit -c core.compression=0 add -A && commit -c gc.auto=0 commit -q -m All
		git clone -q -c core.autocrlf=true "file://$HOME/origin.git" clone`)
	return u.in("clone")
}

func version(t *testing.T) string {
	return strings.TrimSpace(read(t, checkout(t), "cmd", "dexwright", "VERSION"))
}

// checkInstalled has the binary instrument an app, with nothing on PATH.
func (u *user) checkInstalled(binary string) {
	u.t.Helper()
	if got := u.run(binary + " --version"); got != "dexwright "+version(u.t)+"\n" {
		u.t.Errorf("%s --version printed %q", binary, got)
	}
	u.run(`cp "$SAMPLE" app.apk; rm -f app-instrumented.apk; PATH= ` + binary + ` instrument app.apk`)
	app := filepath.Join(u.dir, "app-instrumented.apk")
	testapks.Run(u.t, "apksigner", "verify", app)
	if !strings.Contains(strings.ToLower(testapks.Run(u.t, "dexdump", app)), "dexwright") {
		u.t.Errorf("%s did not add the runtime", binary)
	}
}
