package powersim

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/profile"
)

// A Lab is where experiments run.
type Lab struct {
	Dexwright, Artrun string // the programs
	Dir               string // for scratch files
}

// A Trace is a recorded run.
type Trace struct {
	App, Recordings string
	profile         *profile.Profile
	start, end      int64 // of its events
}

func run(ctx context.Context, command ...string) ([]byte, error) {
	output, err := exec.CommandContext(ctx, command[0], command[1:]...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%s: %w\n%.4000s", strings.Join(command, " "), err, exit.Stderr)
	}
	return output, err
}

// Instrument returns a build of a program that traces it, and times the calls that the simulator has a power for.
func (l Lab) Instrument(ctx context.Context, program string) (string, error) {
	app := filepath.Join(l.Dir, filepath.Base(program)+"-traced.zip")
	command := []string{l.Dexwright, "instrument", program, "-o", app, "--mode", "trace"}
	for _, api := range timedAPIs {
		command = append(command, "--api", api.pattern)
	}
	_, err := run(ctx, command...)
	return app, err
}

// Record runs an instrumented program. The arguments start with its main class.
func (l Lab) Record(ctx context.Context, app string, args ...string) (*Trace, error) {
	dir, err := os.MkdirTemp(l.Dir, "recording")
	if err != nil {
		return nil, err
	}
	if _, err := run(ctx, append([]string{l.Artrun, "-Ddexwright.dir=" + dir, "-cp", app}, args...)...); err != nil {
		return nil, err
	}
	return Open(app, dir)
}

// Open reads the trace of one process.
func Open(app, recordings string) (*Trace, error) {
	opened, err := apk.Open(app)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	p, err := profile.Read(opened, recordings)
	if err != nil {
		return nil, err
	}
	if len(p.Warnings) > 0 || len(p.Processes) != 1 || len(p.Processes[0].Anchors) == 0 {
		return nil, fmt.Errorf("%s is not the whole trace of one process: %q", recordings, p.Warnings)
	}
	t := &Trace{App: app, Recordings: recordings, profile: p, start: p.Processes[0].Anchors[0].Monotonic}
	return t, p.Events(func(e *profile.Event) error {
		t.start, t.end = min(t.start, e.Start), max(t.end, e.End)
		return nil
	})
}

// Start returns the moment at which the recording starts, which is that of its first event.
func (t *Trace) Start() int64 { return t.start }

// Duration returns the time from the start to the last event.
func (t *Trace) Duration() time.Duration { return time.Duration(t.end - t.Start()) }

// File returns the path of the recording.
func (t *Trace) File() string { return t.profile.Recordings[0] }

// Paths returns how many times a path ran.
func (t *Trace) Paths() (runs int) {
	for _, m := range t.profile.Methods {
		for _, p := range m.Paths {
			runs += int(p.Count)
		}
	}
	return runs
}

// A span is a time on the phone, in nanoseconds.
type span struct{ start, end int64 }

// walk gives each path and timed call with the spans that are its own: those outside the calls that the trace shows it
// to make. An invocation has none. The spans last until visit returns.
func (t *Trace) walk(visit func(e *profile.Event, own []span)) error {
	// For each thread and depth, the calls that the path under way has finished.
	threads := map[int]*[][]span{}
	var own []span
	return t.profile.Events(func(e *profile.Event) error {
		stack := threads[e.TID]
		if stack == nil {
			stack = new([][]span)
			threads[e.TID] = stack
		}
		for len(*stack) <= e.Depth {
			*stack = append(*stack, nil)
		}
		calls, whole := *stack, span{e.Start, e.End}
		inner := calls[e.Depth]
		switch e.Kind {
		case profile.Invocation:
			own, calls[e.Depth] = own[:0], inner[:0]
			if e.Depth > 0 {
				calls[e.Depth-1] = append(calls[e.Depth-1], whole)
			}
		case profile.PathRun:
			own, calls[e.Depth] = subtract(own[:0], whole, inner), inner[:0]
		case profile.APICall:
			first := len(inner)
			for first > 0 && inner[first-1].start >= e.Start {
				first--
			}
			own = subtract(own[:0], whole, inner[first:])
			calls[e.Depth] = append(inner[:first], whole)
		}
		visit(e, own)
		return nil
	})
}

// subtract appends what is left of a span without some that lie in it, in order.
func subtract(left []span, whole span, holes []span) []span {
	for _, hole := range holes {
		left, whole.start = append(left, span{whole.start, hole.start}), hole.end
	}
	return append(left, whole)
}

func nanoseconds(spans []span) (total int64) {
	for _, s := range spans {
		total += s.end - s.start
	}
	return total
}
