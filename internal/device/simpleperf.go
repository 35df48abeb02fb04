package device

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// A take is one run of simpleperf. It records the processes that the app has when it first has any, and ends with them.
type take struct {
	// path is that of its output, on the device.
	path string
	// armed is closed once it waits for the app, and done once it has ended with err.
	armed, done chan struct{}
	err         error
	hangUp      context.CancelFunc

	mu sync.Mutex
	// pid is 0 until the process has started, and once it is known to have ended.
	pid int
	// waiting says that it has not found the app. It then obeys no request to stop.
	waiting bool
	// complaint is its first error, or else its last line.
	complaint string
	failed    bool
}

// startTake has simpleperf start at once, or else only when the app has a process.
func (s *session) startTake(ctx context.Context, path, event string, atOnce bool) *take {
	script := "echo $$; "
	if !atOnce {
		script += "until " + quote("pidof", s.app.Package) + " >/dev/null; do sleep 0.1; done; "
	}
	// Traces have the times of System.nanoTime, which is the monotonic clock.
	script += "exec " + quote("simpleperf", "record", "--app", s.app.Package, "-e", event, "-f", "1000", "-g", "--clockid", "monotonic", "-o", path)
	t := &take{path: path, armed: make(chan struct{}), done: make(chan struct{})}
	ctx, t.hangUp = context.WithCancel(ctx)
	arm := sync.OnceFunc(func() { close(t.armed) })
	go func() {
		defer close(t.done)
		defer t.hangUp()
		status, err := s.lines(ctx, quote("sh", "-c", script), func(line string) {
			if t.read(line) {
				arm()
			}
		})
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.err = err; err == nil {
			if t.pid = 0; status != 0 {
				t.err = &scriptError{status, t.complaint}
			}
		}
	}()
	return t
}

// read takes a line such as "simpleperf E environment.cpp:818] Package ...", and reports whether simpleperf now waits.
func (t *take) read(line string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	pid, err := strconv.Atoi(line)
	switch {
	case err == nil && t.pid == 0:
		t.pid = pid
	case strings.Contains(line, "Waiting for process"):
		t.waiting = true
	case strings.Contains(line, "Got process"):
		t.waiting = false
	case !t.failed:
		t.complaint, t.failed = line, strings.HasPrefix(line, "simpleperf E ")
		if _, message, found := strings.Cut(line, "] "); found {
			t.complaint = message
		}
	}
	return t.waiting
}

func (t *take) isWaiting() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.waiting
}

// signal returns a script that sends the process a signal, or "" if there is no process. Other simpleperfs on the
// device are left alone.
func (t *take) signal(name string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pid <= 0 {
		return ""
	}
	return fmt.Sprintf("kill -%s %d 2>/dev/null || true\n", name, t.pid)
}
