// Package serve runs an offloading app's planned methods for its phones. It authenticates, frames and limits what comes
// from the network, and gives only authentic requests to workers: processes of ART, each of which runs one call at a
// time. What a request holds is the workers' business. docs/serve.md has the protocol and the limits.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/words"
)

// Options has no defaults but for Runtime and Libraries.
type Options struct {
	Secret []byte
	// Runtime takes dalvikvm's options. By default it is looked for on PATH.
	Runtime string
	// Libraries is a folder of native libraries that replace the app's.
	Libraries string
	Workers   int
	// The limits are for each call, and sizes are in bytes.
	TimeLimit   time.Duration
	MemoryLimit int64
	MaxMessage  uint32
	Log         *log.Logger
}

// A Server serves one build of one app.
type Server struct {
	options Options
	limits  limits
	plan    *carried.Plan
	// refused has, by id, the methods that cannot run here.
	refused map[int]refusal
	// oneCallEach says that no worker may be used again.
	oneCallEach bool
	folder      folder
	pool        *pool

	// life ends with Close.
	life context.Context
	end  context.CancelFunc

	strangers, transfers lobby
	buffered             *semaphore.Weighted
}

// Start returns once a worker has shown that the runtime works. The app is not needed afterwards.
func Start(ctx context.Context, app *apk.App, o Options) (*Server, error) {
	return start(ctx, app, o, usualLimits)
}

func start(ctx context.Context, app *apk.App, o Options, l limits) (_ *Server, err error) {
	s := &Server{
		options: o, limits: l, refused: map[int]refusal{}, strangers: lobby{size: l.strangers}, transfers: lobby{size: l.transfers},
		buffered: semaphore.NewWeighted(l.buffered * int64(o.MaxMessage)),
	}
	if s.plan, err = carried.Read(app); err != nil {
		return nil, err
	}
	code, err := carried.Code(app)
	if err != nil {
		return nil, err
	}
	var standIns []byte
	served, err := dexFiles(code)
	if err == nil {
		s.oneCallEach = slices.ContainsFunc(served, leavesTraces)
		standIns, err = buildStandIns(served)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): instrument the app again", carried.CodeFile, err)
	}
	program, err := findRuntime(o.Runtime)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "dexwright-serve-")
	if err != nil {
		return nil, err
	}
	s.folder = folder(dir)
	s.life, s.end = context.WithCancel(ctx)
	s.pool = &pool{command: s.folder.command(program, app, o.MemoryLimit), logf: s.logf, idle: make(chan *worker, o.Workers), mostWaiting: int64(l.waiting)}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if err := s.folder.fill(app, s.plan, code, standIns); err != nil {
		return nil, err
	}
	first, err := startWorker(ctx, s.pool.command)
	if err != nil {
		return nil, fmt.Errorf("%s cannot run a worker: %w: name ART's dalvikvm or artrun with --runtime", program, err)
	}
	s.pool.giveBack(s.life, first)
	for range o.Workers - 1 {
		s.pool.giveBack(s.life, nil)
	}
	if err := s.prepareLibraries(ctx, app); err != nil {
		return nil, err
	}
	return s, nil
}

func findRuntime(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("%w: name ART's dalvikvm or artrun with --runtime", err)
		}
		return path, nil
	}
	for _, name := range []string{"dalvikvm", "dalvikvm64", "artrun"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither dalvikvm nor artrun is on PATH: name one with --runtime")
}

// Serve closes the listener and returns when Start's context ends, after the last connection has.
func (s *Server) Serve(listener net.Listener) {
	defer context.AfterFunc(s.life, func() { _ = listener.Close() })() // Nothing is written to it.
	var connections sync.WaitGroup
	defer connections.Wait()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// A lack of descriptors or memory passes.
			s.logf("%v", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		c := s.admit(conn)
		connections.Go(c.serve)
	}
}

// Close ends the workers and removes their files. Serve must have returned.
func (s *Server) Close() error {
	s.end()
	s.pool.close()
	return os.RemoveAll(string(s.folder))
}

// runLimited gives a worker an order, and the time limit for it.
func (s *Server) runLimited(ctx context.Context, w *worker, o order) (answer, time.Duration, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.options.TimeLimit, errTime)
	defer cancel()
	began := time.Now()
	a, err := w.run(ctx, o, s.options.MaxMessage)
	w.spent = w.spent || s.oneCallEach
	return a, time.Since(began), err
}

func (s *Server) logf(format string, args ...any) {
	s.options.Log.Print(words.Printable(fmt.Sprintf(format, args...)))
}
