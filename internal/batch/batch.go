// Package batch runs one analysis on many apps, and writes a line of JSON for each.
//
// Each app gets a process of its own, so that one which crashes it, fills the memory or never ends costs only its line.
// A line is the command's JSON document with "app" and "command" put first, or has those, "version" and "error".
package batch

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Study is a command, and the apps to run it on.
type Study struct {
	// Program is dexwright, and Command is a command of it with its flags, but for --format and --output.
	Program string
	Command []string
	Apps    []string
	// Timeout, unless it is 0, is how long an app may take.
	Timeout time.Duration
	// Warn gets what the command says of an app on standard error.
	Warn func(line string)
}

// A Tally counts a study's apps.
type Tally struct {
	// Earlier is how many had their line already, and Failed includes those of them that have an error.
	Apps, Earlier, Failed int
}

// head is how each line starts.
type head struct {
	App     string `json:"app"`
	Command string `json:"command"`
	Version int    `json:"version,omitempty"`
	Error   string `json:"error,omitempty"`
}

// errorVersion is the version of a line that has no document.
const errorVersion = 1

func (s *Study) command() string { return strings.Join(s.Command, " ") }

// Run adds a line to the log for each app that has none.
func (s *Study) Run(ctx context.Context, log Log) (Tally, error) {
	tally := Tally{Apps: len(s.Apps)}
	failed, err := log.done(s.command())
	if err != nil {
		return tally, err
	}
	for _, app := range s.Apps {
		// JSON spoils a name that is not UTF-8, so that is how the log knows it.
		bad, done := failed[string([]rune(app))]
		if done {
			tally.Earlier++
		} else {
			var line []byte
			if line, bad = s.analyse(ctx, app); ctx.Err() != nil {
				return tally, ctx.Err()
			}
			if err := log.add(line); err != nil {
				return tally, err
			}
		}
		if bad {
			tally.Failed++
		}
	}
	return tally, nil
}

// analyse returns an app's line, and whether that has an error.
func (s *Study) analyse(ctx context.Context, app string) (line []byte, failed bool) {
	document, problem := s.execute(ctx, app)
	h := head{App: app, Command: s.command()}
	if problem != "" {
		h.Version, h.Error = errorVersion, problem
		if ctx.Err() == nil {
			s.Warn(withName(app, problem))
		}
	}
	line, _ = json.Marshal(h) // It holds only strings and a number.
	if problem == "" {
		// Outside its strings, where they are escaped, line ends mean nothing to JSON.
		document = slices.DeleteFunc(document, func(b byte) bool { return b == '\n' })
		line[len(line)-1] = ','
		line = append(line, document[1:]...)
	}
	return append(line, '\n'), problem != ""
}

func (s *Study) execute(ctx context.Context, app string) (document []byte, problem string) {
	limited := ctx
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, s.Timeout)
		defer cancel()
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(limited, s.Program, slices.Concat(s.Command, []string{"--format=json", "--", app})...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	for line := range strings.Lines(stderr.String()) {
		line = strings.TrimSuffix(line, "\n")
		if warning, ok := strings.CutPrefix(line, "warning: "); ok {
			s.Warn(withName(app, warning))
		} else if err != nil && problem == "" {
			problem = strings.TrimPrefix(line, "dexwright: ")
		}
	}
	switch {
	case err != nil && limited.Err() != nil:
		return nil, fmt.Sprintf("it took more than %v: raise --timeout", s.Timeout)
	case err != nil && problem == "":
		return nil, "the analysis was stopped: " + err.Error()
	case err == nil && !bytes.HasPrefix(stdout.Bytes(), []byte("{")):
		return nil, "the analysis gave no result"
	}
	return stdout.Bytes(), problem
}

func withName(app, text string) string {
	if strings.Contains(text, app) {
		return text
	}
	return app + ": " + text
}
