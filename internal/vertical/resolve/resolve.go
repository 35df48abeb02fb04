// Package resolve turns a sampler's file into a profile whose frames have names and layers.
//
// It replays the records in time order, so that an address means what was mapped there when the sample was taken.
// A name comes from the symbols that simpleperf stored, else from the mapped file, if its build id fits. The app adds
// signatures and lines to the frames of its methods, and a mapping gives back the source's names.
//
//	p, err := resolve.Read("perf.data", resolve.Options{App: app})
//	p.HideInterpreter() // the stacks as simpleperf reports them
//
// What has no symbol keeps its library and address, and the profile's warnings say what would name it. The package
// reads no DWARF, so native frames have no lines.
package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/vertical/elfsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// Options say where names come from, besides the recording. All may be left out.
type Options struct {
	App     *apk.App
	Mapping *mapping.Map
	// Symbols lists folders with copies of the recorded machine's files.
	Symbols []string
	// Kallsyms is the path of a copy of its /proc/kallsyms.
	Kallsyms string
}

// A resolver is the recorded machine at the time of the current record.
type resolver struct {
	Options
	path    string
	file    *perfdata.File
	profile *sampled.Profile
	// index is nil without an app, and usedApp says that some frame was found in it.
	index   *dexsym.Index
	usedApp bool

	tasks     tasks
	events    events
	kernel    kernel
	libraries map[libraryKey]*library
	archives  map[string][]zipEntry
	// dexOf has, for each method that simpleperf saw interpreted, the path of its file.
	dexOf map[string]string
	stack []sampled.FrameID
}

// Read reads a file of simpleperf or Linux perf.
func Read(path string, options Options) (*sampled.Profile, error) {
	file, err := perfdata.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Nothing was written.
	r, err := newResolver(path, file, options)
	if err != nil {
		return nil, err
	}
	for record, err := range file.Records() {
		if err != nil {
			return nil, err
		}
		r.apply(record)
	}
	r.finish()
	return r.profile, nil
}

func newResolver(path string, file *perfdata.File, options Options) (*resolver, error) {
	p := &sampled.Profile{Sampler: "perf", Clock: sampled.Clock(file.Clock), Package: file.Meta["app_package_name"]}
	if file.Simpleperf {
		p.Sampler = "simpleperf"
	}
	r := &resolver{
		Options: options, path: path, file: file, profile: p,
		tasks: newTasks(p), events: newEvents(p, &file.Info),
		libraries: map[libraryKey]*library{}, archives: map[string][]zipEntry{},
	}
	if err := checkFolders(options.Symbols); err != nil {
		return nil, err
	}
	var err error
	if options.App != nil {
		if r.index, err = dexsym.Read(options.App, options.Mapping); err != nil {
			return nil, err
		}
	}
	return r, r.kernel.readGiven(options.Kallsyms)
}

func (r *resolver) apply(record perfdata.Record) {
	switch record := record.(type) {
	case *perfdata.Sample:
		r.sample(record)
	case *perfdata.Mmap:
		if record.Kernel {
			r.mapKernel(record)
		} else {
			p := r.tasks.process(record.PID)
			p.space = p.space.with(r.newRegion(record))
		}
	case *perfdata.Comm:
		r.tasks.rename(record)
	case *perfdata.Fork:
		r.tasks.fork(record)
	case *perfdata.Switch:
		if !record.Out {
			r.events.wake(record.Origin)
		}
	case *perfdata.Lost:
		r.profile.Lost += record.Count
	}
}

func (r *resolver) sample(s *perfdata.Sample) {
	p := r.tasks.process(s.PID)
	user := s.User
	if s.Copy != nil && len(s.Copy.Stack) > 0 && len(user) <= 1 {
		user = elfsym.Unwind(r.file.Arch, s.Copy, func(address uint64) (*elfsym.File, uint64) {
			in := p.space.find(address)
			if in == nil {
				return nil, 0
			}
			return r.elf(in.library), r.fileAddress(in, address)
		})
	}
	// A return address may lie beyond its function. Where simpleperf unwinds, it steps back by itself.
	returns := !r.file.Simpleperf || len(user) > len(s.User)
	r.stack = r.stack[:0]
	for i, address := range s.Kernel {
		r.stack = append(r.stack, r.kernelFrame(address, returns && i > 0))
	}
	for i, address := range user {
		r.stack = append(r.stack, r.userFrames(p, address, returns && i > 0)...)
	}
	if len(r.stack) == 0 {
		r.stack = append(r.stack, r.profile.AddFrame(sampled.Frame{Library: noLibrary}))
	}
	r.events.add(s, sampled.Sample{
		Time: int64(s.Time), Period: s.Period, CPU: int16(s.CPU),
		Stack: r.profile.AddStack(r.stack), Thread: r.tasks.thread(s.Origin),
	})
}

func (r *resolver) finish() {
	r.events.finish()
	r.tasks.finish()
	byTime := func(a, b sampled.Sample) int { return cmp.Compare(a.Time, b.Time) }
	if !slices.IsSortedFunc(r.profile.Samples, byTime) {
		slices.SortStableFunc(r.profile.Samples, byTime)
	}
	missing := map[string]bool{}
	for _, l := range r.libraries {
		if l.unnamed && l.elf == nil && !l.refused {
			missing[l.path] = true
		}
	}
	if paths := slices.Sorted(maps.Keys(missing)); len(paths) > 0 {
		if len(paths) > 3 {
			paths = append(paths[:3], fmt.Sprintf("and %d more", len(paths)-3))
		}
		r.warn("frames have no names in %s: give a folder with these files as --symfs", strings.Join(paths, ", "))
	}
	someApp := slices.ContainsFunc(r.profile.Frames, func(f sampled.Frame) bool { return f.Layer == sampled.App })
	if r.index != nil && !r.usedApp && someApp {
		r.warn("no sampled method was found in the app: give the app that was recorded as --app")
	}
}

// warn adds a warning, unless the profile has it.
func (r *resolver) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.profile.Warnings, text) {
		r.profile.Warnings = append(r.profile.Warnings, text)
	}
}
