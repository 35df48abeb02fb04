package device

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/offload/decisions"
	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/recordings"
	"github.com/dexwright/dexwright/internal/words"
)

// saveDelay is longer than the runtime takes between two saves.
const saveDelay = time.Second

// Options are what running and pulling share.
type Options struct {
	// App is the path of the instrumented app, and Output the folder for its recordings.
	App, Output string
	// ADB and Serial are found as adb's users expect if they are empty.
	ADB, Serial string
	// Remove stops the app, and deletes from the device the recordings that were copied.
	Remove bool
	// Log gets progress and warnings.
	Log io.Writer
}

// A session is the work with one app on one device.
type session struct {
	*device
	Options
	app   *app
	build probemap.BuildID
	mode  probemap.Mode
	// privateRefusal is why run-as failed, if it did.
	privateRefusal error
}

func (s *session) note(format string, args ...any) {
	fmt.Fprintln(s.Log, words.Printable(fmt.Sprintf(format, args...)))
}

func (s *session) warn(format string, args ...any) { s.note("warning: "+format, args...) }

// begin checks what it can before it turns to the device.
func begin(ctx context.Context, a *app, o Options, probesOptional bool) (s *session, err error) {
	s = &session{Options: o, app: a}
	if a.probes != nil || !probesOptional && a.offload == nil {
		if s.build, s.mode, err = a.build(); err != nil {
			return nil, err
		}
	}
	if err := s.checkOutput(); err != nil {
		return nil, err
	}
	if s.device, err = connect(ctx, o.ADB, o.Serial); err != nil {
		return nil, err
	}
	if s.user != 0 && !a.Debuggable && a.records() {
		s.warn("user %d is in the foreground, and adb reaches its recordings only in a debuggable app; switch with adb shell am switch-user 0", s.user)
	}
	return s, nil
}

// Pull copies every recording of the app's build from the device, and returns how many. Finding none is an error.
func Pull(ctx context.Context, o Options) (int, error) {
	a, err := readApp(o.App)
	if err != nil {
		return 0, err
	}
	s, err := begin(ctx, a, o, false)
	if err != nil {
		return 0, err
	}
	return s.collect(ctx, nil)
}

// checkOutput refuses a folder that a report could not read afterwards.
func (s *session) checkOutput() error {
	switch info, err := os.Stat(s.Output); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s: is a file; give -o a folder", s.Output)
	}
	entries, err := os.ReadDir(s.Output)
	if err != nil {
		return err
	}
	own := 0
	for _, entry := range entries {
		if !recordingName.MatchString(entry.Name()) || !s.app.records() {
			continue
		}
		file, err := os.Open(filepath.Join(s.Output, entry.Name()))
		if err != nil {
			return err
		}
		filter := s.filter(io.Discard, entry.Name())
		_, err = io.Copy(filter, io.LimitReader(file, int64(filter.headSize)))
		_ = file.Close() // It was only read.
		if errors.Is(err, errForeign) {
			return fmt.Errorf("%s: holds recordings of another build, such as %s; delete them, or give -o another folder", s.Output, entry.Name())
		}
		own++
	}
	if own > 0 {
		s.note("%s already holds %s, which a report will count too.", s.Output, words.Count(own, "recording"))
	}
	return nil
}

// collect copies the build's recordings, except those with the names of earlier ones. One that fails does not keep it
// from the others.
func (s *session) collect(ctx context.Context, earlier []remoteFile) (int, error) {
	if s.Remove {
		// A live process would write all its counts again, to a new file.
		if err := errors.Join(pause(ctx), s.stop(ctx, s.app.Package)); err != nil {
			return 0, err
		}
	}
	all, err := s.list(ctx)
	if err != nil {
		return 0, err
	}
	seen := map[string]bool{}
	unseen := func(files []remoteFile) []remoteFile {
		return slices.DeleteFunc(slices.Clone(files), func(f remoteFile) bool {
			was := seen[f.name]
			seen[f.name] = true
			return was
		})
	}
	if n := len(unseen(earlier)); n > 0 {
		s.note("Leaving out %s from before this run; dexwright pull takes any of this build.", words.Count(n, "recording"))
	}
	files := unseen(all)
	results := make([]error, len(files))
	if err := parallel.For(len(files), func(i int) error {
		results[i] = s.fetch(ctx, files[i])
		return ctx.Err()
	}); err != nil {
		return 0, err
	}
	copied, foreign := map[string]bool{}, 0
	var failures []error
	for i, err := range results {
		switch {
		case err == nil:
			copied[files[i].name] = true
		case errors.Is(err, errForeign):
			foreign++
		case !errors.Is(err, errUnstarted):
			failures = append(failures, fmt.Errorf("%s: %w", files[i].path(), err))
		}
	}
	if foreign > 0 {
		s.warn("left %s of other builds on the device", words.Count(foreign, "recording"))
	}
	switch {
	case len(failures) > 0:
		return len(copied), fmt.Errorf("cannot copy %s, such as %w", words.Count(len(failures), "recording"), failures[0])
	case len(copied) == 0:
		return 0, s.nothingFound()
	case s.Remove:
		return len(copied), s.remove(ctx, slices.DeleteFunc(all, func(f remoteFile) bool { return !copied[f.name] }))
	}
	return len(copied), nil
}

func (s *session) nothingFound() error {
	private := ""
	if s.privateRefusal != nil {
		private = fmt.Sprintf(", and its private storage is closed (%v)", s.privateRefusal)
	}
	return fmt.Errorf("found no recording of this build of %s on %s%s: check that probed code ran, and see adb logcat -s dexwright",
		s.app.Package, s.serial, private)
}

func (s *session) fetch(ctx context.Context, f remoteFile) error {
	// atomicfile may reword an error, and the caller tells these apart.
	var failure error
	err := atomicfile.Write(ctx, filepath.Join(s.Output, f.name), nil, func(w io.Writer) error {
		filter := s.filter(w, f.name)
		status, err := s.stream(ctx, filter, f.as+quote("cat", f.path())+" 2>/dev/null")
		switch {
		case err != nil:
			failure = err
		case status != 0:
			failure = errors.New("the device could not read it; try dexwright pull")
		case !filter.matched:
			failure = errUnstarted
		}
		return failure
	})
	if failure != nil {
		return failure
	}
	return err
}

func (s *session) remove(ctx context.Context, files []remoteFile) error {
	// An old device takes commands of up to 4 KB.
	const batch = 16
	for some := range slices.Chunk(files, batch) {
		var commands []string
		for _, f := range some {
			commands = append(commands, f.as+quote("rm", f.path()))
		}
		if _, err := s.output(ctx, strings.Join(commands, " && ")); err != nil {
			return fmt.Errorf("cannot remove the recordings from %s: %w", s.serial, err)
		}
	}
	return nil
}

func (d *device) stop(ctx context.Context, name string) error {
	if _, err := d.output(ctx, quote("am", "force-stop", name)); err != nil {
		return fmt.Errorf("cannot stop %s: %w", name, err)
	}
	return nil
}

// pause gives the runtime the time to save.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(saveDelay):
		return nil
	}
}

// Every version of a recording starts with the magic, a frame's head, the version and the build id.
const (
	recordingMagic = "dexwright recording\n"
	buildOffset    = len(recordingMagic) + 8 + 1
	headSize       = buildOffset + len(probemap.BuildID{})
)

var (
	errForeign   = errors.New("the recording is of another build")
	errUnstarted = errors.New("the process ended before it recorded anything")
)

// A buildFilter passes on a recording of one build, and fails early on any other.
type buildFilter struct {
	out      io.Writer
	headSize int
	isOurs   func(head []byte) bool
	head     []byte
	matched  bool
}

// filter returns the filter for a file of either kind.
func (s *session) filter(out io.Writer, name string) *buildFilter {
	if filepath.Ext(name) != recordings.Decisions {
		return &buildFilter{out: out, headSize: headSize, isOurs: func(head []byte) bool {
			return s.app.probes != nil && bytes.HasPrefix(head, []byte(recordingMagic)) && bytes.HasPrefix(head[buildOffset:], s.build[:])
		}}
	}
	if s.app.offload == nil {
		return &buildFilter{headSize: 1, isOurs: func([]byte) bool { return false }}
	}
	ours := []byte(decisions.Head(s.app.offload))
	return &buildFilter{out: out, headSize: len(ours), isOurs: func(head []byte) bool { return bytes.HasPrefix(head, ours) }}
}

func (f *buildFilter) Write(p []byte) (int, error) {
	if f.matched {
		return f.out.Write(p)
	}
	if f.head = append(f.head, p...); len(f.head) < f.headSize {
		return len(p), nil
	}
	if !f.isOurs(f.head) {
		return 0, errForeign
	}
	f.matched = true
	_, err := f.out.Write(f.head)
	return len(p), err
}
