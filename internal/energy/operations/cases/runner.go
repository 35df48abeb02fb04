package cases

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Runner is the user's command for running an app once.
type Runner struct {
	command []string
	// limit is 0 until a run has shown how long the app takes, unless the user set one.
	limit time.Duration
}

// NewRunner takes a command in which {app} stands for the app, and {dir} for the folder that its recordings go to.
// With a limit of 0, the first run has none, and sets that of the others.
func NewRunner(command []string, limit time.Duration) (*Runner, error) {
	if !mentions(command, "{app}") {
		return nil, errors.New("the command after -- needs {app} where the app goes, as in: -- dalvikvm -Ddexwright.dir={dir} -cp {app} Main")
	}
	return &Runner{command, limit}, nil
}

func mentions(command []string, word string) bool {
	return slices.ContainsFunc(command, func(arg string) bool { return strings.Contains(arg, word) })
}

// A Failure says that a run crashed or did not end, which is the app's doing and not the command's.
type Failure struct{ reason string }

func (f *Failure) Error() string { return f.reason }

// reported is how a command says what the app took, when that is not the command's own CPU time.
var reported = regexp.MustCompile(`(?m)^cpu-seconds:(.*)$`)

// Time runs an app without probes, and returns its CPU time in seconds.
func (r *Runner) Time(ctx context.Context, app string) (float64, error) {
	scratch, err := os.MkdirTemp("", "dexwright")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	return r.run(ctx, app, scratch)
}

// Record runs a counting app. Its recordings appear in dir, which must be empty or missing, only if it succeeds.
func (r *Runner) Record(ctx context.Context, app, dir string) error {
	if !mentions(r.command, "{dir}") {
		return errors.New("the command after -- needs {dir} where the folder for recordings goes, as in -Ddexwright.dir={dir}")
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".recording")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if _, err := r.run(ctx, app, scratch); err != nil {
		return err
	}
	if !HasRecordings(scratch) {
		return &Failure{"it left no recording in {dir}"}
	}
	_ = os.Remove(dir) // If it is still there, renaming says so.
	return os.Rename(scratch, dir)
}

// HasRecordings reports whether there is a recording anywhere under a folder.
func HasRecordings(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ os.DirEntry, _ error) error { // What cannot be read holds none.
		found = found || filepath.Ext(path) == ".dwrec"
		return nil
	})
	return found
}

func (r *Runner) run(ctx context.Context, app, dir string) (seconds float64, err error) {
	for _, path := range []*string{&app, &dir} {
		if *path, err = filepath.Abs(*path); err != nil {
			return 0, err
		}
	}
	args, places := slices.Clone(r.command), strings.NewReplacer("{app}", app, "{dir}", dir)
	for i := range args {
		args[i] = places.Replace(args[i])
	}
	limited, cancel := ctx, func() {}
	if r.limit > 0 {
		limited, cancel = context.WithTimeout(ctx, r.limit)
	}
	defer cancel()
	var stdout, stderr ends
	cmd := exec.CommandContext(limited, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	endWithChildren(cmd)
	start := time.Now()
	err = cmd.Run()
	switch exit, failed := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case err != nil && limited.Err() != nil:
		return 0, &Failure{fmt.Sprintf("it did not end within %v", r.limit)}
	case failed:
		return 0, &Failure{fmt.Sprintf("it failed with %v%s", exit, stderr.cause())}
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // a server that the command started may keep its output open
		return 0, fmt.Errorf("the command after -- cannot be run: %w", err)
	}
	if r.limit == 0 {
		r.limit = (4*time.Since(start) + 2*time.Second).Round(time.Second)
	}
	said := reported.FindAllSubmatch(stdout.tail, -1)
	if said == nil {
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), nil
	}
	text := strings.TrimSpace(string(said[len(said)-1][1]))
	if seconds, err = strconv.ParseFloat(text, 64); err != nil || !(seconds >= 0 && seconds < 1e9) {
		return 0, fmt.Errorf("the command after -- printed cpu-seconds: %q: it must be a number, as 1.25", text)
	}
	return seconds, nil
}

// ends keeps the beginning and the end of an output, which a case that loops may make without limit.
type ends struct{ head, tail []byte }

func (e *ends) Write(data []byte) (int, error) {
	const size = 1 << 14
	e.head = append(e.head, data[:min(len(data), size-len(e.head))]...)
	e.tail = append(e.tail, data...)
	e.tail = e.tail[max(len(e.tail)-size, 0):]
	return len(data), nil
}

var exceptionLine = regexp.MustCompile(`(?m)[\w.$]+(Exception|Error)\b.*$`)

// cause returns the first exception that was printed, or else the last line, to follow a message.
func (e *ends) cause() string {
	line := exceptionLine.FindString(string(e.head))
	if line == "" {
		text := strings.TrimSpace(string(e.tail))
		line = text[strings.LastIndexByte(text, '\n')+1:]
	}
	if line = strings.TrimSpace(line); line == "" {
		return ""
	}
	return fmt.Sprintf(" (%.200s)", line)
}
