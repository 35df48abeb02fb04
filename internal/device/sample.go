package device

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/probemap"
)

const (
	// samplingLevel is Android 10, the first whose user builds have simpleperf.
	samplingLevel = 29
	// armLimit bounds the wait for a simpleperf that says nothing, as when the app has started itself.
	armLimit = 15 * time.Second
	// lateLimit is how long after the exercise simpleperf may still say that it has found the app.
	lateLimit = 2 * time.Second
	// stopLimit bounds the time that simpleperf gets to complete its file.
	stopLimit = 10 * time.Minute
)

// perfProperties are those that simpleperf sets. Setting the last makes the others take effect.
var perfProperties = []string{"debug.perf_event_max_sample_rate", "debug.perf_cpu_time_max_percent", "debug.perf_event_mlock_kb", "security.perf_harden"}

// A sampler runs simpleperf again each time that the app ends.
type sampler struct {
	*session
	dir, event string
	// restore is the script that gives the properties their earlier values.
	restore string
	// takes belongs to the goroutine that repeats them, from when quit is made until it closes ended.
	takes       []*take
	quit, ended chan struct{}
}

// startSampler returns once simpleperf waits for the app.
func (s *session) startSampler(ctx context.Context) (*sampler, error) {
	p := &sampler{session: s, dir: s.scratch() + "/samples", event: "cpu-clock"}
	for _, name := range perfProperties {
		value, err := s.output(ctx, quote("getprop", name))
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, err)
		}
		p.restore += quote("setprop", name, lastLine(value)) + "\n"
	}
	if _, err := s.output(ctx, fmt.Sprintf("rm -rf %[1]s && mkdir -p %[1]s", quote(p.dir))); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", p.dir, err)
	}
	s.note("Starting simpleperf.")
	err := p.arm(ctx)
	if refusal, refused := errors.AsType[*scriptError](err); refused {
		p.event += ":u"
		if err = p.arm(ctx); err == nil {
			s.warn("%s lets simpleperf sample no kernel code (%v): for that, use one that allows adb root", s.serial, refusal)
		}
	}
	if err != nil {
		p.abandon(ctx)
		return nil, p.explain(err)
	}
	p.quit, p.ended = make(chan struct{}), make(chan struct{})
	go p.repeat(ctx)
	return p, nil
}

func (p *sampler) last() *take { return p.takes[len(p.takes)-1] }

// next starts a take. Only the first waits for the app within simpleperf, which misses less of its start but cannot be
// stopped cleanly.
func (p *sampler) next(ctx context.Context) {
	path := fmt.Sprintf("%s/%d.data", p.dir, len(p.takes)+1)
	p.takes = append(p.takes, p.startTake(ctx, path, p.event, len(p.takes) == 0))
}

func (p *sampler) arm(ctx context.Context) error {
	p.takes = nil
	p.next(ctx)
	select {
	case <-p.last().done:
		return p.last().err
	case <-p.last().armed:
	case <-time.After(armLimit):
	}
	return nil
}

func (p *sampler) explain(err error) error {
	switch {
	case !errors.As(err, new(*scriptError)):
		return err
	case strings.Contains(err.Error(), "profileable"):
		return fmt.Errorf(`%s: simpleperf may not sample a release build: put <profileable android:shell="true"/> in the manifest's <application>, give a debug build, or use adb root`, p.app.path)
	}
	return fmt.Errorf("simpleperf failed on %s: %w", p.serial, err)
}

func (p *sampler) repeat(ctx context.Context) {
	defer close(p.ended)
	for {
		select {
		case <-p.quit:
			return
		case <-p.last().done:
			if p.last().err != nil {
				return
			}
			p.next(ctx)
		}
	}
}

// abandon stops simpleperf and restores the properties without waiting for more, since an interrupt leaves only a moment.
func (p *sampler) abandon(ctx context.Context) {
	t := p.last()
	defer t.hangUp()
	stop := t.signal("TERM")
	if t.isWaiting() {
		stop = t.signal("KILL")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), armLimit)
	defer cancel()
	if _, err := p.output(ctx, stop+p.restore); err != nil {
		p.warn("cannot stop simpleperf and restore security.perf_harden (%v): restart the device to do both", err)
	}
}

// end has the last take complete its file. It reports whether there is nothing to complete.
func (p *sampler) end(ctx context.Context) (empty bool, err error) {
	const terminated = 128 + 15
	t, start, asked := p.last(), time.Now(), false
	for time.Since(start) < stopLimit {
		if script := t.signal("TERM"); !asked && script != "" {
			if _, err := p.stream(ctx, io.Discard, script); err != nil {
				return false, err
			}
			asked = true
		}
		select {
		case <-t.done:
			// The signal itself ends a take that has not begun to record.
			if failure, ok := errors.AsType[*scriptError](t.err); ok && asked && failure.status == terminated {
				return true, nil
			}
			return false, t.err
		case <-time.After(100 * time.Millisecond):
			if t.isWaiting() && time.Since(start) > lateLimit {
				return true, nil
			}
		}
	}
	return false, fmt.Errorf("simpleperf has not completed its file in %v: sample a shorter run", stopLimit)
}

// finish stops sampling, and returns the paths of the files that it has copied, also with an error.
func (p *sampler) finish(ctx context.Context) (files []string, failure error) {
	close(p.quit)
	<-p.ended
	empty, failure := p.end(ctx)
	// After an interrupt or a broken connection, simpleperf may yet complete its file.
	unfinished := failure != nil && !errors.As(failure, new(*scriptError))
	if unfinished {
		p.note("The samples stay on the device: adb -s %s pull %s", quote(p.serial), quote(p.dir))
	}
	if p.abandon(ctx); unfinished {
		return nil, failure
	}
	if empty || failure != nil {
		p.takes = p.takes[:len(p.takes)-1]
	}
	for _, t := range p.takes {
		file := p.freeName()
		if err := atomicfile.Write(ctx, file, nil, func(w io.Writer) error { return p.copy(ctx, w, t.path) }); err != nil {
			return files, fmt.Errorf("cannot copy %s, which stays on the device for adb pull: %w", t.path, err)
		}
		files = append(files, file)
	}
	if _, err := p.output(ctx, quote("rm", "-r", p.dir)); err != nil {
		p.warn("cannot remove %s: %v", p.dir, err)
	}
	if failure != nil {
		return files, p.explain(failure)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there are no samples, since %s never started: have the tests or the command start it", p.app.Package)
	}
	return files, nil
}

func (p *sampler) copy(ctx context.Context, w io.Writer, path string) error {
	status, err := p.stream(ctx, w, quote("cat", path)+" 2>/dev/null")
	if err == nil && status != 0 {
		err = errors.New("the device could not read it")
	}
	return err
}

// freeName keeps the samples of earlier runs, as their recordings are kept.
func (p *sampler) freeName() string {
	name := "perf.data"
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(p.Output, name)); err != nil {
			return filepath.Join(p.Output, name)
		}
		name = fmt.Sprintf("perf-%d.data", n)
	}
}

// verticalCommand returns what to type to see the largest file of samples, if there is one.
func (s *session) verticalCommand(c Collected) string {
	if len(c.Samples) == 0 {
		return ""
	}
	size := func(path string) int64 {
		if info, err := os.Stat(path); err == nil {
			return info.Size()
		}
		return 0
	}
	largest := slices.MaxFunc(c.Samples, func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	command := []string{"dexwright", "vertical", largest, "--app", s.App}
	if c.Recordings > 0 && (s.mode == probemap.Trace || s.mode == probemap.Calls) {
		command = append(command, "--recording", s.Output)
	}
	return quote(command...)
}
