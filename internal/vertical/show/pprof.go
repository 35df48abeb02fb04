package show

import (
	"errors"
	"fmt"
	"io"
	"math"

	pprof "github.com/google/pprof/profile"
	"github.com/klauspost/compress/gzip"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// Pprof writes a gzipped profile, whose samples are labelled with their process, thread and layer.
func (v *View) Pprof(w io.Writer) error {
	p := &pprof.Profile{
		SampleType:        []*pprof.ValueType{{Type: "samples", Unit: "count"}, {Type: v.event.Name, Unit: v.unit()}},
		DefaultSampleType: v.event.Name,
		Comments:          v.summary(),
		// The first mapping names the profile.
		Mapping: []*pprof.Mapping{{ID: 1, File: v.options.Title, HasFunctions: true}},
	}
	if v.options.Energy != nil {
		p.SampleType = append(p.SampleType, &pprof.ValueType{Type: "energy", Unit: "microjoules"})
	}
	locate := v.locator(p)
	labels := make([][layerCount]map[string][]string, len(v.profile.Threads))
	for i := range v.groups {
		g := &v.groups[i]
		label := &labels[g.thread][v.layerOf(g)]
		if t := v.profile.Threads[g.thread]; *label == nil {
			*label = map[string][]string{
				"layer": {v.layerOf(g).String()}, "process": {t.Process}, "thread": {fmt.Sprintf("%s (%d)", t.Name, t.TID)},
			}
		}
		values := []int64{int64(g.samples), int64(g.period), int64(math.Round(g.joules * 1e6))}
		s := &pprof.Sample{Label: *label, Value: values[:len(p.SampleType)], Location: make([]*pprof.Location, len(g.stack))}
		for depth, id := range g.stack {
			s.Location[depth] = locate(id)
		}
		p.Sample = append(p.Sample, s)
	}
	z := gzip.NewWriter(w)
	return errors.Join(p.WriteUncompressed(z), z.Close())
}

// locator returns the function that gives a frame's location, and adds it to the profile if it is new.
func (v *View) locator(p *pprof.Profile) func(sampled.FrameID) *pprof.Location {
	type source struct {
		function int32
		file     string
	}
	locations, functions, mappings := make([]*pprof.Location, len(v.profile.Frames)), map[source]*pprof.Function{}, map[string]*pprof.Mapping{}
	return func(id sampled.FrameID) *pprof.Location {
		if locations[id] != nil {
			return locations[id]
		}
		f := v.profile.Frames[id]
		if mappings[f.Library] == nil {
			mappings[f.Library] = &pprof.Mapping{ID: uint64(len(p.Mapping) + 1), File: f.Library, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
			p.Mapping = append(p.Mapping, mappings[f.Library])
		}
		key := source{v.functionOf[id], f.File}
		if functions[key] == nil {
			// Were the system name the same, pprof would cut <init> and the parameters out of the name.
			functions[key] = &pprof.Function{ID: uint64(len(p.Function) + 1), Name: v.functions[key.function].name, SystemName: f.Method, Filename: f.File}
			p.Function = append(p.Function, functions[key])
		}
		locations[id] = &pprof.Location{
			ID: uint64(len(p.Location) + 1), Mapping: mappings[f.Library], Address: f.Address,
			Line: []pprof.Line{{Function: functions[key], Line: int64(f.Line)}},
		}
		p.Location = append(p.Location, locations[id])
		return locations[id]
	}
}
