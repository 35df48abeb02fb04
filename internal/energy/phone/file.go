package phone

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dexwright/dexwright/internal/textfile"
)

// Read reads a device file, and checks its figures.
func Read(path string) (*Model, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	m, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func parse(text string) (*Model, error) {
	const cure = "dexwright energy calibrate writes one"
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, errors.New("is not a device file, which is a JSON object: " + cure)
	}
	// The version comes first, since a later one may have fields that this one does not know.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return nil, explain(text, err)
	}
	switch {
	case head.Version < 1:
		return nil, fmt.Errorf(`has no version: begin a device file with "version": %d; %s`, Version, cure)
	case head.Version > Version:
		return nil, fmt.Errorf("has version %d, and this dexwright reads up to %d: use a newer one", head.Version, Version)
	}
	// People edit this file, and a misspelt name would otherwise count as a figure that is not known.
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	m := new(Model)
	if err := decoder.Decode(m); err != nil {
		return nil, explain(text, err)
	}
	return m, m.check()
}

// explain gives an error of package json a line number, and words that are not Go's.
func explain(text string, err error) error {
	line := func(offset int64) int { return 1 + strings.Count(text[:min(max(int(offset), 0), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", line(syntax.Offset-1), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q cannot be this %s: see docs/power.md for the fields", line(wrong.Offset), wrong.Field, wrong.Value)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("line %d: a device file has no field %s: see docs/power.md for the fields", line(int64(strings.Index(text, name))), name)
	}
	return err
}

// A figure is a number of the file, with a bound that no phone reaches, but that a wrong unit does.
type figure struct {
	name        string
	value, most float64
}

const mostWatts = 50

func checkFigures(owner string, figures ...figure) error {
	for _, f := range figures {
		if !(f.value >= 0 && f.value <= f.most) {
			return fmt.Errorf("%s%s is %g: give a figure from 0 to %g, in the unit that the name says", f.name, owner, f.value, f.most)
		}
	}
	return nil
}

func (m *Model) check() error {
	err := checkFigures("", figure{"idle_watts", m.IdleWatts, mostWatts},
		figure{"cpu.active_watts", m.CPU.ActiveWatts, mostWatts}, figure{"cpu.probe_joules", m.CPU.ProbeJoules, 1e-3},
		figure{"cpu.probe_margin_joules", m.CPU.ProbeMarginJoules, 1e-3}, figure{"cpu.lowest_watts", m.CPU.LowestWatts, mostWatts},
		figure{"cpu.lowest_mhz", m.CPU.LowestMHz, 1e4}, figure{"cpu.highest_mhz", m.CPU.HighestMHz, 1e4})
	if err != nil {
		return err
	}
	if c := m.CPU; c.LowestWatts+c.LowestMHz+c.HighestMHz > 0 && (c.LowestWatts == 0 || c.LowestMHz == 0 || c.LowestMHz >= c.HighestMHz) {
		return errors.New("the cpu's frequencies make no range: give lowest_watts, lowest_mhz and a greater highest_mhz, or none of them")
	}
	named := map[string]bool{}
	for i, c := range m.Components {
		if c.Name == "" || named[c.Name] {
			return fmt.Errorf("component %d needs a name of its own", i+1)
		}
		named[c.Name] = true
		err := checkFigures(fmt.Sprintf(" of %q", c.Name),
			figure{"active_watts", c.ActiveWatts, mostWatts}, figure{"connection_joules", c.ConnectionJoules, 100},
			figure{"joules_per_byte_up", c.JoulesPerByteUp, 0.1}, figure{"joules_per_byte_down", c.JoulesPerByteDown, 0.1},
			figure{"bytes_per_second_up", c.BytesPerSecondUp, 1e10}, figure{"bytes_per_second_down", c.BytesPerSecondDown, 1e10},
			figure{"tail_watts", c.TailWatts, mostWatts}, figure{"tail_seconds", c.TailSeconds, 120},
			figure{"packet_bytes", c.PacketBytes, 65536}, figure{"round_trip_seconds", c.RoundTripSeconds, 5})
		if err != nil {
			return err
		}
		if (c.TailWatts == 0) != (c.TailSeconds == 0) {
			return fmt.Errorf("%q has half of a tail: give both tail_watts and tail_seconds, or neither", c.Name)
		}
	}
	_, err = m.Lookup()
	return err
}

// Write writes the model in today's version. It refuses one that [Read] would.
func (m *Model) Write(w io.Writer) error {
	if err := m.check(); err != nil {
		return err
	}
	current := *m
	current.Version = Version
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(current)
}
