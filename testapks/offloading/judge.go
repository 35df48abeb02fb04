package offloading

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dexwright/dexwright/testapks"
)

// A Claim says that a method can run from a dex file with some state.
type Claim struct {
	// Method is the full name of Like's method, or of one that it names with "also".
	Method string
	Like   Expectation
	// Dex is the path of all the code that the server gets.
	Dex                   string
	Reads, Writes, Remade []string
}

func (c Claim) String() string {
	return fmt.Sprintf("%s\n\treads  %v\n\twrites %v\n\tremade %v", c.Method, c.Reads, c.Writes, c.Remade)
}

// line returns the claim as Task.java reads it.
func (c Claim) line() string {
	class, name, _ := strings.Cut(c.Method[1:], ";->")
	makers := c.Like.makers()
	// A wrapper's first argument is the receiver of the library's method, unless that is static.
	if c.Like.Has("also") && !strings.HasPrefix(c.Method, c.Like.Prefix()) && !isPrimitive(c.Like.parameters[0]) {
		makers = makers[1:]
	}
	var remade []string
	for _, r := range c.Remade {
		if strings.HasPrefix(r, "L") {
			remade = append(remade, r)
		}
	}
	fields := []string{c.Dex, dotted(class), name}
	for _, list := range [][]string{makers, c.Reads, c.Writes, remade} {
		fields = append(fields, strings.Join(list, " "))
	}
	return strings.Join(fields, "\t") + "\n"
}

func isPrimitive(javaType string) bool { return javaType == strings.ToLower(javaType) }

func dotted(class string) string { return strings.ReplaceAll(class, "/", ".") }

// Judge tries each claim in a number of states. It returns for each the first difference from the whole program, or "".
// The statics of the app's own classes are compared, and those of the further classes, which are written like "com/x/A".
func (f *Fixtures) Judge(t testing.TB, app App, claims []Claim, states int, further ...string) []string {
	t.Helper()
	dir := t.TempDir()
	tasks, verdicts := filepath.Join(dir, "tasks"), filepath.Join(dir, "verdicts")
	var text strings.Builder
	for _, c := range claims {
		text.WriteString(c.line())
	}
	check(t, os.WriteFile(tasks, []byte(text.String()), 0o644))
	args := []string{tasks, verdicts, strconv.Itoa(states), dotted(app.maker)}
	if path.Dir(app.maker) == "state" {
		further = append(further, "state/Types", "state/Types$Colour", "state/Constants$Base")
	}
	for _, class := range further {
		args = append(args, dotted(class))
	}

	judge := f.pack(t, "judge", f.classesIn("judge")).Path
	phone, phoneErrors := art(t, dir, judge+":"+app.Path, "judge.Phone", args...)
	server, serverErrors := art(t, dir, judge, "judge.Server", tasks)
	var err error
	phone.Stdin, err = server.StdoutPipe()
	check(t, err)
	server.Stdin, err = phone.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	check(t, phone.Start())
	phoneErr, serverErr := phone.Wait(), server.Wait()
	output, err := os.ReadFile(verdicts)
	lines := strings.Split(string(output), "\n")
	if lines = lines[:len(lines)-1]; phoneErr != nil || serverErr != nil || err != nil || len(lines) != len(claims) {
		t.Fatalf("the judge stopped at %v\nphone: %v\n%.3000s\nserver: %v\n%.3000s",
			claims[min(len(lines), len(claims)-1)], phoneErr, phoneErrors, serverErr, serverErrors)
	}
	for i, line := range lines {
		if line == "same" {
			lines[i] = ""
		}
	}
	return lines
}

// Untouched runs the devious apps on ART, and returns those that did not touch the disk.
func (f *Fixtures) Untouched(t testing.TB, apps []App) []string {
	t.Helper()
	var classes []string
	for _, app := range apps {
		classes = append(classes, "devious."+app.Name)
	}
	all := f.pack(t, "witness", append(f.classesIn("devious"), "judge/Witness"))
	witness, stderr := art(t, t.TempDir(), all.Path, "judge.Witness", classes...)
	output, err := witness.Output()
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, stderr)
	}
	return strings.Fields(string(output))
}

func art(t testing.TB, dir, classPath, main string, args ...string) (cmd *exec.Cmd, stderr *bytes.Buffer) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	cmd = exec.CommandContext(ctx, testapks.Tool(t, "artrun"), append([]string{"-cp", classPath, main}, args...)...)
	stderr = new(bytes.Buffer)
	cmd.Dir, cmd.Stderr = dir, stderr
	return cmd, stderr
}
