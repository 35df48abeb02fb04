package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/profile"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func instrument(t *testing.T, path string, o rewrite.Options) (out string, result *rewrite.Result) {
	t.Helper()
	app := opened.App(t, path)
	out = filepath.Join(t.TempDir(), "app"+app.Ext())
	result, err := rewrite.Run(t.Context(), app, out, o)
	if err != nil {
		t.Fatal(err)
	}
	return out, result
}

// A run is one program on ART, in a scratch folder of its own.
type run struct {
	*exec.Cmd
	recordings     string
	stdout, stderr bytes.Buffer
}

// prepare takes ART's options, the main class and its arguments.
func prepare(t *testing.T, args ...string) *run {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	r, scratch := &run{recordings: t.TempDir()}, t.TempDir()
	var first []string
	if args[0] == "--count" {
		first, args = args[:2:2], args[2:]
	}
	first = append(first, "-Ddexwright.dir="+r.recordings, "-Djava.io.tmpdir="+scratch)
	r.Cmd = exec.CommandContext(ctx, testapks.Tool(t, "artrun"), append(first, args...)...)
	r.Dir, r.Stdout, r.Stderr = scratch, &r.stdout, &r.stderr
	return r
}

// expect runs the program, and checks what it prints and its exit status.
func (r *run) expect(t *testing.T, stdout string, status int) *run {
	t.Helper()
	if err := r.Run(); r.ProcessState == nil {
		t.Fatal(err)
	}
	if got := r.ProcessState.ExitCode(); got != status || r.stdout.String() != stdout {
		t.Fatalf("exit status %d, want %d\nprinted:\n%.2000s\nwant:\n%.2000s\nstandard error:\n%.3000s", got, status, &r.stdout, stdout, &r.stderr)
	}
	return r
}

// runMain runs a program that should print expected. Some of ART's own tests print whether they were fast enough, or
// whether the collector came in time, and a busy machine can fail those once. A changed program would fail every try.
func runMain(t *testing.T, program, expected string, options ...string) *run {
	t.Helper()
	args := slices.Concat(options, []string{"-cp", program, "Main"})
	for try := 1; try < 3; try++ {
		r := prepare(t, args...)
		if r.Run() == nil && r.stdout.String() == expected {
			return r
		} else if r.ProcessState == nil || !r.ProcessState.Exited() {
			t.Fatalf("%v\n%.3000s", r.ProcessState, &r.stderr)
		}
		t.Logf("the output differed in try %d", try)
	}
	return prepare(t, args...).expect(t, expected, 0)
}

func read(t *testing.T, app string, recordings ...string) *profile.Profile {
	t.Helper()
	p, err := profile.Read(opened.App(t, app), recordings...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func method(t *testing.T, p *profile.Profile, name string) *profile.Method {
	t.Helper()
	for _, m := range p.Methods {
		if strings.HasPrefix(m.String(), name) {
			return m
		}
	}
	t.Fatalf("the profile has no method %s", name)
	return nil
}

// counts has, for each method, the count of each instruction that ran.
type counts map[string]map[int32]uint64

func (c counts) add(method string, pc int32, n uint64) {
	if n == 0 {
		return
	}
	if c[method] == nil {
		c[method] = map[int32]uint64{}
	}
	c[method][pc] += n
}

func decoded(p *profile.Profile) counts {
	c := counts{}
	for _, m := range p.Methods {
		for _, in := range m.Instructions {
			c.add(m.String(), in.PC, in.Count)
		}
	}
	return c
}

// groundTruth has ART count the instructions of a program as it is. It can also say where that run's recordings are.
func groundTruth(t *testing.T, program, expected string, recordings *string) counts {
	t.Helper()
	file := filepath.Join(t.TempDir(), "counts")
	if r := runMain(t, program, expected, "--count", file); recordings != nil {
		*recordings = r.recordings
	}
	return readCounts(t, file)
}

func readCounts(t *testing.T, file string) counts {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	c := counts{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		pc, err1 := strconv.ParseInt(fields[1], 10, 32)
		n, err2 := strconv.ParseUint(fields[2], 10, 64)
		if err1 != nil || err2 != nil {
			t.Fatalf("ART wrote %q", line)
		}
		c.add(fields[0], int32(pc), n)
	}
	if len(c) == 0 {
		t.Fatal("ART counted nothing")
	}
	return c
}

func classesOf(t *testing.T, path string) (classes []*dexfmt.Class) {
	t.Helper()
	for _, part := range opened.App(t, path).Parts() {
		for _, name := range part.DexNames() {
			data, err := part.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files, err := dexfmt.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			classes = append(classes, files[0].Classes...)
		}
	}
	return classes
}

// methodsOf decodes each method of an app that has valid code.
func methodsOf(t *testing.T, path string) map[string]*dexfmt.Code {
	t.Helper()
	methods := map[string]*dexfmt.Code{}
	for _, class := range slices.Backward(classesOf(t, path)) {
		for i := range class.Methods {
			if m, code := &class.Methods[i], new(dexfmt.Code); m.Units() > 0 && m.Decode(code) == nil {
				methods[class.Pool.MethodName(m.ID)] = code
			}
		}
	}
	return methods
}

// compile makes a program of one Java file, which holds the class Main.
func compile(t *testing.T, source string) string {
	t.Helper()
	dex := filepath.Join(t.TempDir(), "classes.dex")
	testapks.Run(t, "artdex", dex, fmt.Sprintf("testdata/%s/Main.java", source))
	return dex
}
