package show

import (
	"io"

	"github.com/dexwright/dexwright/internal/vertical/join"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/internal/webpage"
)

const jsonVersion = 1

// A document is the JSON format, and the index of the HTML page. Its amounts are in the event's unit.
type document struct {
	Version int    `json:"version"`
	Sampler string `json:"sampler"`
	Event   string `json:"event"`
	Unit    string `json:"unit"`
	Samples uint64 `json:"samples"`
	Lost    uint64 `json:"lost"`
	// Total is what passed the filters, out of Recorded.
	Total     uint64            `json:"total"`
	Recorded  uint64            `json:"recorded"`
	Joules    *float64          `json:"joules,omitempty"`
	Layers    []jsonRow         `json:"layers"`
	Kinds     map[string]uint64 `json:"kinds"`
	Uncaused  *jsonSplit        `json:"uncaused"`
	Threads   []jsonThread      `json:"threads"`
	Libraries []jsonRow         `json:"libraries"`
	Methods   []jsonRow         `json:"methods"`
	Lines     []jsonRow         `json:"lines"`
	Paths     []jsonRow         `json:"paths"`
	Trace     *join.Traced      `json:"trace,omitempty"`
	Energy    *join.Energy      `json:"energy,omitempty"`
	JNI       *join.JNICalls    `json:"jni,omitempty"`
	Warnings  []string          `json:"warnings"`
}

type jsonRow struct {
	Name    string     `json:"name,omitempty"`
	Method  string     `json:"method,omitempty"`
	Layer   string     `json:"layer,omitempty"`
	Library string     `json:"library,omitempty"`
	File    string     `json:"file,omitempty"`
	Line    int32      `json:"line,omitempty"`
	Path    *int       `json:"path,omitempty"`
	Samples uint64     `json:"samples"`
	Self    uint64     `json:"self"`
	Total   uint64     `json:"total"`
	Joules  *float64   `json:"joules,omitempty"`
	Caused  *jsonSplit `json:"caused,omitempty"`
}

type jsonSplit struct {
	Samples     uint64             `json:"samples"`
	Total       uint64             `json:"total"`
	Layers      map[string]uint64  `json:"layers"`
	Joules      *float64           `json:"joules,omitempty"`
	LayerJoules map[string]float64 `json:"layer_joules,omitempty"`
}

type jsonThread struct {
	Process string `json:"process"`
	PID     int    `json:"pid"`
	Name    string `json:"name"`
	TID     int    `json:"tid"`
	*jsonSplit
}

// JSON writes every table whole.
func (v *View) JSON(w io.Writer) error {
	e := webpage.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(v.document(v.totals()))
}

func (v *View) unit() string {
	if v.event.Timed {
		return "nanoseconds"
	}
	return "count"
}

func (v *View) document(t *totals) *document {
	d := &document{
		Version: jsonVersion, Sampler: v.profile.Sampler, Event: v.event.Name, Unit: v.unit(), Samples: v.whole.samples, Lost: v.profile.Lost,
		Total: v.whole.period, Recorded: v.recorded.period, Joules: v.joules(v.whole), Kinds: map[string]uint64{},
		Uncaused: v.jsonSplit(&t.uncaused), Warnings: append([]string{}, v.profile.Warnings...),
		Trace: v.options.Trace, Energy: v.options.Energy, JNI: v.JNI,
	}
	for kind, w := range t.kinds {
		if w.samples > 0 {
			d.Kinds[sampled.Kind(kind).String()] = w.period
		}
	}
	for _, thread := range t.threads {
		d.Threads = append(d.Threads, jsonThread{thread.Process, thread.PID, thread.Name, thread.TID, v.jsonSplit(&thread.split)})
	}
	ofMethod := func(r *row) jsonRow {
		f := v.function(r)
		return jsonRow{Name: f.name, Method: f.method, Caused: v.jsonSplit(r.caused)}
	}
	d.Layers = v.jsonRows(t.layers, func(r *row) jsonRow { return jsonRow{Layer: v.frame(r).Layer.String()} })
	d.Libraries = v.jsonRows(t.libraries, func(r *row) jsonRow {
		return jsonRow{Name: libraryName(v.frame(r).Library), Library: v.frame(r).Library}
	})
	d.Methods = v.jsonRows(t.functions, func(r *row) jsonRow {
		j := ofMethod(r)
		j.Layer, j.Library = v.function(r).layer.String(), v.function(r).library
		return j
	})
	d.Lines = v.jsonRows(t.lines, func(r *row) jsonRow {
		j := ofMethod(r)
		j.File, j.Line = v.frame(r).File, v.frame(r).Line
		return j
	})
	d.Paths = v.jsonRows(t.paths, func(r *row) jsonRow {
		j := ofMethod(r)
		j.Path = new(v.frame(r).Path - 1)
		return j
	})
	return d
}

func (v *View) jsonRows(rows []*row, describe func(*row) jsonRow) []jsonRow {
	out := make([]jsonRow, len(rows))
	for i, r := range rows {
		out[i] = describe(r)
		out[i].Samples, out[i].Self, out[i].Total, out[i].Joules = r.self.samples, r.self.period, r.total, v.joules(r.self)
	}
	return out
}

func (v *View) joules(w weight) *float64 {
	if v.options.Energy == nil {
		return nil
	}
	return &w.joules
}

func (v *View) jsonSplit(s *split) *jsonSplit {
	if s == nil {
		return nil
	}
	j := &jsonSplit{Samples: s.samples, Total: s.period, Layers: map[string]uint64{}, Joules: v.joules(s.weight), LayerJoules: map[string]float64{}}
	for l, w := range s.layers {
		if w.samples == 0 {
			continue
		}
		j.Layers[sampled.Layer(l).String()] = w.period
		if v.options.Energy != nil {
			j.LayerJoules[sampled.Layer(l).String()] = w.joules
		}
	}
	return j
}
