package remote

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
)

// unbound is what ART itself says before it throws UnsatisfiedLinkError.
var unbound = regexp.MustCompile(`(?m)^dalvikvm E .* No implementation found for .*\n`)

// Settings are the system properties of a run. An offloading app needs a Server, or it would try the default address.
type Settings struct {
	Dir, Server, Decide string
	// Options are further ones for ART.
	Options []string
}

// A Phone is an app that is running.
type Phone struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

// Start runs a main class of the app or of the judges, with its arguments.
func (l *Lab) Start(app string, s Settings, mainAndArgs ...string) (*Phone, error) {
	args := append([]string{"-Djava.library.path=" + l.path("phone"), "-cp", app + ":" + l.Judges}, s.Options...)
	for name, value := range map[string]string{"dir": s.Dir, "server": s.Server, "offload": s.Decide} {
		if value != "" {
			args = append(args, "-Ddexwright."+name+"="+value)
		}
	}
	p := &Phone{cmd: exec.CommandContext(l.ctx, l.artrun(), append(args, mainAndArgs...)...)}
	p.cmd.Stderr = &p.stderr
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	p.in, p.out = in, bufio.NewReader(out)
	return p, p.cmd.Start()
}

// Run returns what a program prints for some input.
func (l *Lab) Run(app string, s Settings, input string, mainAndArgs ...string) (string, error) {
	p, err := l.Start(app, s, mainAndArgs...)
	if err != nil {
		return "", err
	}
	go func() {
		_, _ = io.WriteString(p.in, input)
		_ = p.in.Close()
	}()
	output, err := io.ReadAll(p.out)
	return string(output), errors.Join(err, p.Finish())
}

// Ask gives the program some lines, and returns the next that it prints.
func (p *Phone) Ask(lines string) (string, error) {
	_, writeErr := io.WriteString(p.in, lines+"\n")
	answer, err := p.out.ReadString('\n')
	if err := errors.Join(writeErr, err); err != nil {
		return "", errors.Join(err, p.Finish())
	}
	return strings.TrimSuffix(answer, "\n"), nil
}

// Finish ends the input and waits. Anything else on standard error is a failure, since the runtime must print nothing.
func (p *Phone) Finish() error {
	if p.cmd.ProcessState != nil {
		return nil
	}
	_ = p.in.Close()
	if err := p.cmd.Wait(); err != nil || len(unbound.ReplaceAll(p.stderr.Bytes(), nil)) > 0 {
		return fmt.Errorf("the app ended with %v, and said:\n%.4000s", p.cmd.ProcessState, &p.stderr)
	}
	return nil
}
