package device

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A place is a folder on the device that may hold recordings.
type place struct {
	dir string
	// as goes before a command that is to reach the folder.
	as string
}

// A remoteFile is a recording on the device.
type remoteFile struct {
	place
	name string
}

func (f remoteFile) path() string { return f.dir + "/" + f.name }

// recordingName is stricter than a file system, since the name is used on this machine too.
var recordingName = regexp.MustCompile(`^\d[\w-]*\.(dwrec|dwoff)$`)

// scratch is the shell's own folder for the app. Clearing or uninstalling the app leaves it alone.
func (s *session) scratch() string { return "/data/local/tmp/dexwright/" + s.app.Package }

func (s *session) kept() place { return place{dir: s.scratch() + "/kept"} }

// written returns the places to which the runtime writes.
func (s *session) written() []place {
	runAs := []string{"run-as", s.app.Package}
	if s.user != 0 {
		runAs = append(runAs, "--user", strconv.Itoa(s.user))
	}
	return []place{
		{dir: "/sdcard/Android/media/" + s.app.Package + "/dexwright"},
		{dir: "files/dexwright", as: quote(runAs...) + " "},
	}
}

// listScript prints a path a line. It avoids ls, whose output varies with the version and the terminal.
func (p place) listScript() string {
	return p.as + quote("sh", "-c", `for f in `+quote(p.dir)+`/*.dwrec `+quote(p.dir)+`/*.dwoff; do [ ! -f "$f" ] || echo "$f"; done`)
}

// keepScript copies the app's recordings to where they outlast its data, and fails if one cannot be copied.
func (s *session) keepScript() string {
	kept := quote(s.kept().dir)
	script := "mkdir -p " + kept + " || exit"
	for _, p := range s.written() {
		script += fmt.Sprintf("\n"+`for f in $(%s 2>/dev/null); do case $f in *.dwrec|*.dwoff) %scat "$f" >%s/"${f##*/}" || exit;; esac; done`, p.listScript(), p.as, kept)
	}
	return script
}

// list returns the recordings of every build. A kept copy comes after its original, if that still exists.
func (s *session) list(ctx context.Context) (files []remoteFile, err error) {
	for _, p := range append(s.written(), s.kept()) {
		paths, err := s.output(ctx, p.listScript())
		if refused, ok := errors.AsType[*scriptError](err); ok && p.as != "" {
			s.privateRefusal = refused
			continue
		} else if err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", p.dir, err)
		}
		for line := range strings.Lines(paths) {
			if name := path.Base(strings.TrimSpace(line)); recordingName.MatchString(name) {
				files = append(files, remoteFile{p, name})
			}
		}
	}
	return files, nil
}
