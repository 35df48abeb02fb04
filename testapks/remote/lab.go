package remote

import (
	"archive/zip"
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/testapks"
)

//go:embed src
var sources embed.FS

// A Lab is the built app, with what it takes to instrument, serve and run it.
type Lab struct {
	// App is the app as written. Judges goes beside it on the class path.
	App, Judges string
	// Secret is the file that Instrument and Serve use, unless their flags name another.
	Secret string

	ctx              context.Context
	binary, art, dir string
}

// Build compiles the programs into dir. Whatever the lab starts is killed when ctx ends.
func Build(ctx context.Context, binary, dir string) (*Lab, error) {
	cache, err := testapks.CacheDir()
	if err != nil {
		return nil, err
	}
	l := &Lab{ctx: ctx, binary: binary, art: filepath.Join(cache, "artrun"), dir: dir}
	l.App, l.Judges, l.Secret = l.path("app.zip"), l.path("judges.zip"), l.path("secret")
	if err := errors.Join(os.CopyFS(dir, sources), os.WriteFile(l.Secret, []byte("the secret that both sides share\n"), 0o600)); err != nil {
		return nil, err
	}
	for _, folder := range []string{"root/lib/arm64-v8a", "phone", "server"} {
		if err := os.MkdirAll(l.path(folder), 0o700); err != nil {
			return nil, err
		}
	}
	core, include := filepath.Join(l.art, "tools/core-classes.jar"), filepath.Join(l.art, "include")
	glob := func(patterns ...string) (files []string) {
		for _, pattern := range patterns {
			matches, _ := filepath.Glob(l.path(pattern))
			files = append(files, matches...)
		}
		return files
	}
	d8 := []string{"java", "-cp", filepath.Join(cache, "r8/r8.jar"), "com.android.tools.r8.D8", "--release", "--min-api", "26", "--lib", core, "--output"}
	javac := []string{"javac", "-g", "-nowarn", "-source", "8", "-target", "8", "-bootclasspath", core, "-d", l.path("classes")}
	if _, err := l.output(append(javac, glob("src/*/*.java")...)...); err != nil {
		return nil, err
	}
	commands := [][]string{
		slices.Concat(d8, []string{l.path("root")}, glob("classes/app/*", "classes/chess/*")),
		slices.Concat(d8, []string{l.Judges}, glob("classes/judge/*")),
		{"cp", l.path("src/words.txt"), l.path("root")},
	}
	for _, name := range []string{"filters", "effects", "checkpoint"} {
		library := "lib" + name + ".so"
		clang := []string{"clang", "-O2", "-fPIC", "-shared", "-nostdlib", "-nostdlibinc", "-fuse-ld=lld", "-I", include, l.path("src/jni/" + name + ".c")}
		commands = append(commands,
			slices.Concat(clang, []string{"--target=aarch64-linux-android21", "-o", l.path("root/lib/arm64-v8a/" + library)}),
			slices.Concat(clang, []string{"-o", l.path("phone/" + library)}))
		if name != "effects" {
			commands = append(commands, slices.Concat(clang, []string{"-DSERVER", "-o", l.path("server/" + library)}))
		}
	}
	for _, command := range commands {
		if _, err := l.output(command...); err != nil {
			return nil, err
		}
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	if err := errors.Join(w.AddFS(os.DirFS(l.path("root"))), w.Close()); err != nil {
		return nil, err
	}
	return l, os.WriteFile(l.App, packed.Bytes(), 0o600)
}

func (l *Lab) path(name string) string { return filepath.Join(l.dir, name) }

// Folder makes an empty folder, which lasts as long as the lab's.
func (l *Lab) Folder() (string, error) { return os.MkdirTemp(l.dir, "run") }

func (l *Lab) artrun() string { return filepath.Join(l.art, "bin/artrun") }

func (l *Lab) output(command ...string) (string, error) {
	cmd := exec.CommandContext(l.ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "JAVA_TOOL_OPTIONS="+testapks.QuickJVM)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%.500s: %w\n%.4000s", strings.Join(command, " "), err, &stderr)
	}
	return string(stdout), nil
}

// Instrument makes a plan for an app with the first flags, and returns the app as instrumented with it and the second.
func (l *Lab) Instrument(app string, planFlags []string, flags ...string) (string, error) {
	dir, err := l.Folder()
	if err != nil {
		return "", err
	}
	plan, out := filepath.Join(dir, "plan"), filepath.Join(dir, "app.zip")
	if _, err := l.output(append([]string{l.binary, "offload", app, "--format", "json", "-o", plan}, planFlags...)...); err != nil {
		return "", err
	}
	_, err = l.output(append([]string{l.binary, "instrument", app, "-o", out, "--offload", plan, "--secret", l.Secret}, flags...)...)
	return out, err
}

// Methods returns the flags that choose some methods for a plan.
func Methods(globs ...string) (flags []string) {
	for _, glob := range globs {
		flags = append(flags, "--method", glob)
	}
	return flags
}

// Calls is what `dexwright report` says of one method.
type Calls struct {
	Method        string
	Local, Remote int
	Reasons       map[string]int
	Sent          int64 `json:"bytes_sent"`
	Received      int64 `json:"bytes_received"`
}

// Report returns the calls that were recorded in dir, by names such as "app/Till.sell".
func (l *Lab) Report(app, dir string) (map[string]Calls, error) {
	text, err := l.output(l.binary, "report", app, dir, "--format", "json")
	if err != nil {
		return nil, err
	}
	var report struct{ Offload []Calls }
	err = json.Unmarshal([]byte(text), &report)
	calls := map[string]Calls{}
	for _, c := range report.Offload {
		name, _, _ := strings.Cut(c.Method[1:], "(")
		// Of overloads, the one that was called most stands for all.
		if name = strings.Replace(name, ";->", ".", 1); c.Local+c.Remote >= calls[name].Local+calls[name].Remote {
			calls[name] = c
		}
	}
	return calls, err
}
