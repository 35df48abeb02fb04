package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/recordings"
)

// Read adds up the recordings that an instrumented app made. Each path is a recording, or a folder that is searched
// for them. A recording of another build is an error, and so is finding none.
func Read(app *apk.App, paths ...string) (*Profile, error) {
	data, err := app.Parts()[0].ReadFile(probemap.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the app has no probes: give the output of dexwright instrument")
	} else if err != nil {
		return nil, err
	}
	probes, err := probemap.Decode(data)
	if err != nil {
		return nil, err
	}
	p := newProfile(probes)
	if p.Recordings, err = recordings.Find(paths, recordings.Probes); err != nil {
		return nil, err
	}
	if len(p.Recordings) == 0 {
		return nil, recordings.None(paths, recordings.Probes)
	}
	all, tests, named := totals{}, map[string]totals{}, map[string]string{}
	for _, path := range p.Recordings {
		if name := filepath.Base(path); named[name] == "" {
			named[name] = path
		} else {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s has the name of %s: if it is a copy, its counts are added twice", path, named[name]))
		}
		in, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		r, err := p.readRecording(in)
		if err := cmp.Or(err, in.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, warning := range r.warnings {
			p.Warnings = append(p.Warnings, path+": "+warning)
		}
		if r.process.Recording = path; r.process.PID != 0 {
			p.Processes = append(p.Processes, r.process)
		}
		if all.add(r.totals); r.test != "" {
			if tests[r.test] == nil {
				tests[r.test] = totals{}
			}
			tests[r.test].add(r.totals)
		}
	}
	if err := p.decode(all, tests); err != nil {
		return nil, err
	}
	return p, nil
}
