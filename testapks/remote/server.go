package remote

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
)

// A Server is a running `dexwright serve`.
type Server struct {
	Address string

	cmd   *exec.Cmd
	ended chan struct{}
	mu    sync.Mutex
	log   strings.Builder
}

var listening = regexp.MustCompile(`127\.0\.0\.1:[1-9]\d*`)

// Serve starts a server on a free port, and returns when it has told which. It has no build of libeffects.
func (l *Lab) Serve(app string, flags ...string) (*Server, error) {
	args := []string{"serve", app, "--listen", "127.0.0.1:0", "--runtime", l.artrun(), "--secret", l.Secret, "--libraries", l.path("server")}
	s := &Server{cmd: exec.CommandContext(l.ctx, l.binary, append(args, flags...)...), ended: make(chan struct{})}
	s.cmd.Cancel = func() error { return s.cmd.Process.Signal(syscall.SIGTERM) }
	// A server that is killed cannot delete its files.
	s.cmd.Env = append(os.Environ(), "TMPDIR="+l.dir)
	output, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.cmd.Stderr = s.cmd.Stdout
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	addresses := make(chan string, 1)
	go func() {
		defer close(s.ended)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			s.mu.Lock()
			s.log.WriteString(lines.Text() + "\n")
			s.mu.Unlock()
			if address := listening.FindString(lines.Text()); address != "" && len(addresses) == 0 {
				addresses <- address
			}
		}
		_ = s.cmd.Wait()
	}()
	select {
	case s.Address = <-addresses:
		return s, nil
	case <-s.ended:
		return nil, fmt.Errorf("the server did not start:\n%s", s.Log())
	}
}

// Log returns what the server has printed.
func (s *Server) Log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

// Stop sends the server a signal, and waits for its end.
func (s *Server) Stop(signal os.Signal) {
	_ = s.cmd.Process.Signal(signal)
	<-s.ended
}
