package serve

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// WorkerPipe.java has the other side of these.
const (
	readyLine = "dexwright worker 1\n"

	orderCall       = 1
	orderTryLibrary = 2
	orderPing       = 3

	answerDone      = 0
	answerFailed    = 1
	answerNoLibrary = 2

	exitMemory = 86
)

const (
	errTime          refusal = "server: time limit"
	errMemory        refusal = "server: memory limit"
	errCrash         refusal = "server: worker crashed"
	errNoWorker      refusal = "server: no worker"
	errReplyTooLarge refusal = "server: reply too large"
)

type order struct {
	kind uint8
	id   uint32
	body []byte
}

type answer struct {
	status uint8
	body   []byte
}

// A worker is a process of ART that runs Worker.java.
type worker struct {
	cmd     *exec.Cmd
	orders  io.WriteCloser
	answers *bufio.Reader
	// kill also ends any read or write that is blocked.
	kill func()
	// spent says that it must take no further order.
	spent bool
}

// firstBytes keeps the start of what is written to it.
type firstBytes struct{ kept []byte }

func (f *firstBytes) Write(data []byte) (int, error) {
	f.kept = append(f.kept, data[:min(len(data), 600-len(f.kept))]...)
	return len(data), nil
}

// startWorker returns when the worker is ready.
func startWorker(ctx context.Context, command []string) (*worker, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("no answer in a minute"))
	defer cancel()
	var said firstBytes
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr, cmd.WaitDelay = &said, 100*time.Millisecond
	bindToServer(cmd)
	orders, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	w := &worker{cmd: cmd, orders: orders, answers: bufio.NewReader(answers)}
	w.kill = sync.OnceFunc(func() {
		killAll(cmd.Process)
		_, _ = orders.Close(), answers.Close() // Nothing more is wanted of them.
	})
	keep := context.AfterFunc(ctx, w.kill)
	if ready := w.awaitReady(); keep() && ready {
		return w, nil
	}
	w.stop()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if text := strings.Join(strings.Fields(string(said.kept)), " "); text != "" {
		return nil, fmt.Errorf("it said %q", text)
	}
	return nil, fmt.Errorf("it ended without a word (%s)", cmd.ProcessState)
}

// awaitReady skips what the runtime prints before the worker takes over standard output.
func (w *worker) awaitReady() bool {
	for skipped := 0; skipped < 1<<20; {
		line, err := w.answers.ReadSlice('\n')
		if string(line) == readyLine {
			return true
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		skipped += len(line)
	}
	return false
}

// hasEnded finds a worker that was killed while idle, so that no call fails for it.
func (w *worker) hasEnded(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	_, err := w.run(ctx, order{kind: orderPing}, 0)
	return err != nil
}

// stop returns when the process has gone.
func (w *worker) stop() {
	w.spent = true
	w.kill()
	_ = w.cmd.Wait() // ProcessState says how it ended, and a second call changes nothing.
}

// run returns the context's cause or a refusal if there is no answer, and the worker is then spent.
func (w *worker) run(ctx context.Context, o order, limit uint32) (answer, error) {
	keep := context.AfterFunc(ctx, w.kill)
	a, err := w.exchange(o, limit)
	if keep() && err == nil {
		return a, nil
	}
	w.stop()
	switch {
	case ctx.Err() != nil:
		return answer{}, context.Cause(ctx)
	case errors.Is(err, errReplyTooLarge):
		return answer{}, err
	case w.cmd.ProcessState.ExitCode() == exitMemory:
		return answer{}, errMemory
	}
	return answer{}, fmt.Errorf("%w (%s)", errCrash, w.cmd.ProcessState)
}

func (w *worker) exchange(o order, limit uint32) (a answer, err error) {
	fields := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte{o.kind}, o.id), uint32(len(o.body)))
	for _, part := range [][]byte{fields, o.body} {
		if _, err := w.orders.Write(part); err != nil {
			return a, err
		}
	}
	var h struct {
		Status uint8
		Spent  bool
		Length uint32
	}
	if err := binary.Read(w.answers, binary.BigEndian, &h); err != nil {
		return a, err
	}
	if h.Length > limit {
		return a, errReplyTooLarge
	}
	a, w.spent = answer{h.Status, make([]byte, h.Length)}, h.Spent
	_, err = io.ReadFull(w.answers, a.body)
	return a, err
}

// reason returns the body of an answer that is not answerDone, fit for a log and for the client.
func (a answer) reason() string {
	const longest = 250
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, string(a.body[:min(len(a.body), longest)]))
}
