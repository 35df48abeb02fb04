// Package decisions reads what an offloading app stored about its calls, and adds it up over processes and runs.
// docs/formats.md describes the files.
package decisions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/figures"
	"github.com/dexwright/dexwright/internal/recordings"
)

// A Summary has the decisions of some processes of one build.
type Summary struct {
	// Device names the phone whose figures the estimates rest on, and Assumed has what they do not say.
	Device  string
	Assumed []string
	// Files has a path for each process.
	Files    []string
	Warnings []string
	// Methods has each planned method, in the plan's order.
	Methods []Method
}

// A Method has the calls of a planned method that began on the phone.
type Method struct {
	Name          string
	Local, Remote int64
	// Reasons counts the local calls by why they were, and Radios the remote ones by how they went.
	Reasons, Radios map[string]int64
	Compressed      int64
	// Sent and Received are the remote calls' bytes on the wire.
	Sent, Received int64
	// Saved is over the remote calls whose local cost was known, and Lost is what calls spent before they ran locally.
	Saved, Lost Estimate
}

// An Estimate is a sum over some calls.
type Estimate struct{ Calls, Nanoseconds, Nanojoules int64 }

// Net returns what offloading gained the method, which may be negative. It is not known if calls were sent, but none at a
// size that had run locally.
func (m *Method) Net() (seconds, joules float64, known bool) {
	return float64(m.Saved.Nanoseconds-m.Lost.Nanoseconds) / 1e9, float64(m.Saved.Nanojoules-m.Lost.Nanojoules) / 1e9, m.Remote == 0 || m.Saved.Calls > 0
}

// Read adds up the decisions in some files, or under some folders. A process counts once, by the latest copy of its file.
// A file of another build is an error, and finding none is not.
func Read(plan *carried.Plan, paths ...string) (*Summary, error) {
	files, err := recordings.Find(paths, recordings.Decisions)
	if err != nil {
		return nil, err
	}
	s := &Summary{}
	s.Device, s.Assumed = figures.Describe(plan.Device)
	latest := map[string]*process{}
	for _, path := range files {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		p, err := parse(string(data), plan)
		if errors.Is(err, errDamaged) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: %v", path, err))
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if p.path = path; latest[p.name] == nil || p.saves > latest[p.name].saves {
			latest[p.name] = p
		}
	}
	for _, m := range plan.Methods {
		s.Methods = append(s.Methods, Method{Name: m.Name, Reasons: map[string]int64{}, Radios: map[string]int64{}})
	}
	for _, p := range slices.SortedFunc(maps.Values(latest), func(a, b *process) int { return cmp.Compare(a.path, b.path) }) {
		s.Files = append(s.Files, p.path)
		for _, note := range p.notes {
			s.Warnings = append(s.Warnings, p.path+": "+note)
		}
		for _, e := range p.entries {
			e.kind.add(&s.Methods[e.method], e.texts, e.numbers)
		}
	}
	return s, nil
}
