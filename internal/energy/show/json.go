package show

import (
	"encoding/json"
	"io"
	"math"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/attribute"
	"github.com/dexwright/dexwright/internal/report/coverage"
)

const jsonVersion = 1

// A number is null if it is not finite, as is the top of an interval that the data leave open.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(n), 0) || math.IsNaN(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// An amount is named by its unit, so that no program can take time for energy.
type amount struct {
	Joules  *number `json:"joules,omitempty"`
	Seconds *number `json:"seconds,omitempty"`
	Watts   *number `json:"watts,omitempty"`
}

type figure struct {
	amount
	Low  number `json:"low"`
	High number `json:"high"`
}

type document struct {
	Version          int            `json:"version"`
	Measure          string         `json:"measure"`
	R2               number         `json:"r2"`
	HeldOutR2        number         `json:"r2_held_out"`
	AccumulatedError number         `json:"accumulated_error"`
	Rows             int            `json:"rows"`
	Window           number         `json:"window_seconds,omitempty"`
	Coverage         number         `json:"coverage"`
	Start            int64          `json:"start_monotonic_ns"`
	Log              string         `json:"log,omitempty"`
	Alignment        *jsonAlignment `json:"alignment,omitempty"`
	Totals           map[string]any `json:"totals"`
	Idle             *figure        `json:"idle,omitempty"`
	Probe            figure         `json:"probe"`
	Lines            []jsonPart     `json:"lines"`
	Methods          []jsonPart     `json:"methods"`
	Classes          []jsonPart     `json:"classes"`
	APIs             []jsonAPI      `json:"apis"`
	Opcodes          []jsonGroup    `json:"opcodes"`
	PathRuns         uint64         `json:"path_runs"`
	Outliers         []jsonOutlier  `json:"outliers"`
	Warnings         []string       `json:"warnings"`
	Advice           []string       `json:"advice"`
}

type jsonAlignment struct {
	Source      align.Source `json:"source"`
	Offset      number       `json:"offset_seconds"`
	Margin      number       `json:"margin_seconds"`
	Shift       number       `json:"shift_seconds"`
	Drift       number       `json:"drift_ppm"`
	Correlation number       `json:"correlation"`
	Rival       number       `json:"rival_correlation,omitempty"`
}

type jsonPlace struct {
	File   string `json:"file,omitempty"`
	Line   *int   `json:"line,omitempty"`
	Method string `json:"method,omitempty"`
	Class  string `json:"class,omitempty"`
}

type jsonPart struct {
	jsonPlace
	figure
	Instructions figure `json:"instructions"`
}

type jsonUsage struct {
	figure
	Calls    uint64 `json:"calls"`
	Duration number `json:"duration_seconds"`
	Active   figure `json:"active"`
	Tail     figure `json:"tail"`
}

type jsonAPI struct {
	Callee    string `json:"callee"`
	Component string `json:"component,omitempty"`
	jsonUsage
	Sites []jsonSite `json:"sites"`
}

type jsonSite struct {
	jsonPlace
	jsonUsage
}

type jsonGroup struct {
	Name    string   `json:"name"`
	Opcodes []string `json:"opcodes"`
	Count   number   `json:"count"`
	Each    figure   `json:"each"`
}

type jsonOutlier struct {
	PID    int    `json:"pid"`
	TID    int    `json:"tid"`
	Thread string `json:"thread"`
	jsonPlace
	Path     int    `json:"path"`
	Start    number `json:"start_seconds"`
	Duration number `json:"duration_seconds"`
	Excess   figure `json:"excess"`
}

// JSON writes everything, whatever Options.Top is.
func (v *View) JSON(w io.Writer) error {
	d := document{
		Version: jsonVersion, Measure: v.measure(), Log: v.log, Start: v.Start,
		R2: number(v.Fit.R2), HeldOutR2: number(v.Fit.HeldOutR2), AccumulatedError: number(v.Fit.AccumulatedError),
		Rows: v.Fit.Rows, Window: number(v.Fit.WindowSeconds), Coverage: number(v.Fit.Coverage),
		Totals: map[string]any{}, Probe: v.figure(v.ProbeCost), PathRuns: v.Runs,
		Lines:   each(v.lines, func(p *part) jsonPart { return v.jsonPart(p, lineOf(p.Place)) }),
		Methods: each(v.methods, func(p *part) jsonPart { return v.jsonPart(p, jsonPlace{File: p.Path(), Method: p.Member.String()}) }),
		Classes: each(v.classes, func(p *part) jsonPart { return v.jsonPart(p, jsonPlace{File: p.Path(), Class: p.Member.Class}) }),
		APIs:    each(v.APIs, v.jsonAPI), Opcodes: each(v.Groups, v.jsonGroup), Outliers: each(v.Outliers, v.jsonOutlier),
		Warnings: append([]string{}, v.AllWarnings()...), Advice: append([]string{}, v.Advice...),
	}
	for _, t := range v.totals() {
		if d.Totals[t.key] = v.figure(t.Estimate); t.exact {
			d.Totals[t.key] = v.figure(t.Estimate).amount
		}
	}
	if v.Unit == attribute.Joules {
		d.Idle = &figure{amount{Watts: new(number(v.IdleWatts.Value))}, number(v.IdleWatts.Low), number(v.IdleWatts.High)}
	}
	if a := v.Alignment; a != nil {
		d.Alignment = &jsonAlignment{a.Source, number(a.Offset), number(a.Margin), number(a.Shift), number(a.Drift * 1e6), number(a.Correlation), number(a.Rival)}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(d)
}

// each never returns nil, which JSON would spell as null.
func each[T, E any](items []T, element func(T) E) []E {
	elements := make([]E, len(items))
	for i, item := range items {
		elements[i] = element(item)
	}
	return elements
}

func (v *View) figure(e attribute.Estimate) figure {
	f := figure{Low: number(e.Low), High: number(e.High)}
	if v.Unit == attribute.Joules {
		f.Joules = new(number(e.Value))
	} else {
		f.Seconds = new(number(e.Value))
	}
	return f
}

func lineOf(p coverage.Place) jsonPlace {
	return jsonPlace{File: p.Path(), Line: &p.Line, Method: p.Member.String()}
}

func (v *View) jsonPart(p *part, place jsonPlace) jsonPart {
	return jsonPart{place, v.figure(p.Estimate), v.figure(v.Own(p.terms))}
}

func (v *View) jsonUsage(u attribute.Usage) jsonUsage {
	return jsonUsage{v.figure(u.Total), u.Calls, number(u.Seconds), v.figure(u.Active), v.figure(u.Tail)}
}

func (v *View) jsonAPI(api attribute.API) jsonAPI {
	return jsonAPI{v.callee(api).String(), api.Component, v.jsonUsage(api.Usage), each(api.Sites, func(s attribute.Site) jsonSite {
		return jsonSite{lineOf(v.place(instruction{s.Method, s.Index})), v.jsonUsage(s.Usage)}
	})}
}

func (v *View) jsonGroup(g attribute.Group) jsonGroup {
	return jsonGroup{g.Name, each(g.Ops, dexfmt.Op.String), number(g.Count), v.figure(g.Cost)}
}

func (v *View) jsonOutlier(o attribute.Outlier) jsonOutlier {
	out := jsonOutlier{PID: o.PID, TID: o.TID, Thread: v.thread(o), Path: o.Path, Start: number(o.Start), Duration: number(o.Seconds), Excess: v.figure(o.Excess)}
	if o.Method != nil {
		out.jsonPlace = lineOf(v.place(instruction{o.Method, o.Index}))
	}
	return out
}
