// Package phone reads and writes the device file: what one model of phone draws when idle, when its CPU works, and
// when a component such as a radio is in use or has just been.
//
// Every part is optional, and 0 means not known. Power other than the idle power is what comes on top of that.
package phone

import (
	"fmt"

	"github.com/dexwright/dexwright/internal/glob"
)

// Version is that of the file's format.
const Version = 1

// A Model is the content of a device file.
type Model struct {
	Version int    `json:"version"`
	Name    string `json:"name,omitempty"`
	// Source says where the figures came from.
	Source string `json:"source,omitempty"`
	// IdleWatts is the power of the phone awake, with nothing to do.
	IdleWatts  float64     `json:"idle_watts,omitempty"`
	CPU        CPU         `json:"cpu,omitzero"`
	Components []Component `json:"components,omitempty"`
}

// CPU is the cost of computing.
type CPU struct {
	// ActiveWatts is the power of one busy core.
	ActiveWatts float64 `json:"active_watts,omitempty"`
	// LowestWatts is that power at the lowest frequency. ActiveWatts is at the highest.
	LowestWatts float64 `json:"lowest_watts,omitempty"`
	LowestMHz   float64 `json:"lowest_mhz,omitempty"`
	HighestMHz  float64 `json:"highest_mhz,omitempty"`
	// ProbeJoules is the energy of recording one event of a trace.
	ProbeJoules float64 `json:"probe_joules,omitempty"`
	// ProbeMarginJoules is half the width of its 95% interval. Without one it counts as exact.
	ProbeMarginJoules float64 `json:"probe_margin_joules,omitempty"`
}

// ProbeSpread returns the standard error of a probe's energy, as a share of it, or 0.
func (c CPU) ProbeSpread() float64 {
	if c.ProbeJoules == 0 {
		return 0
	}
	return c.ProbeMarginJoules / 1.96 / c.ProbeJoules
}

// A Component is hardware that calls to the platform wake, and that may stay awake after them.
type Component struct {
	Name string `json:"name"`
	// APIs are the methods that use it, as patterns of package glob.
	APIs        []string `json:"apis,omitempty"`
	ActiveWatts float64  `json:"active_watts,omitempty"`
	// ConnectionJoules is the energy of waking it.
	ConnectionJoules  float64 `json:"connection_joules,omitempty"`
	JoulesPerByteUp   float64 `json:"joules_per_byte_up,omitempty"`
	JoulesPerByteDown float64 `json:"joules_per_byte_down,omitempty"`
	// The speeds of a radio's link, for which the energy of a byte holds.
	BytesPerSecondUp   float64 `json:"bytes_per_second_up,omitempty"`
	BytesPerSecondDown float64 `json:"bytes_per_second_down,omitempty"`
	// A radio's bytes are charged in whole packets of PacketBytes.
	PacketBytes      float64 `json:"packet_bytes,omitempty"`
	RoundTripSeconds float64 `json:"round_trip_seconds,omitempty"`
	// It draws TailWatts for TailSeconds after a use ends, or until the next use.
	TailWatts   float64 `json:"tail_watts,omitempty"`
	TailSeconds float64 `json:"tail_seconds,omitempty"`
}

// A Lookup finds the component that a method uses. It is safe for concurrent use.
type Lookup struct{ apis []*glob.Set }

// Lookup compiles the components' patterns. It does not fail for a model that [Read] returned. The model may be nil.
func (m *Model) Lookup() (Lookup, error) {
	var l Lookup
	if m == nil {
		return l, nil
	}
	for _, c := range m.Components {
		set, err := glob.Compile(c.APIs)
		if err != nil {
			return Lookup{}, fmt.Errorf("the apis of %q: %w", c.Name, err)
		}
		l.apis = append(l.apis, set)
	}
	return l, nil
}

// Component returns the index in [Model.Components] of the first one whose patterns match a method, or -1. The method
// is given as in Ljava/net/URL;, openStream and ()Ljava/io/InputStream;.
func (l Lookup) Component(class, method, signature string) int {
	for i, set := range l.apis {
		if set.Match(class, method, signature) {
			return i
		}
	}
	return -1
}
