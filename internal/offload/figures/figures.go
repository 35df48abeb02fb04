// Package figures gives the decision maker its view of a phone: a device file's figures, completed with those of a
// built-in device. docs/remote-decisions.md has their sources.
package figures

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dexwright/dexwright/internal/energy/phone"
)

// A device is what an offloading app is to know of its phone.
type device struct {
	// assumed says which figures are not the device file's own, or not the paper's.
	assumed []string
	values  map[string]string
}

const (
	separator = "; "

	volts  = 3.7
	packet = 1500
	// The paper's Figure 2.8 has 22.72 J for sending 180 KB over 3G, connection and tail included.
	mobileJoulesPerByte = (22.72 - 2.331 - 10.752) / 180e3
)

// builtIn has the paper's Table 4.2, for one core and 802.11n, and the connections and tails of its Table 2.4.
var builtIn = phone.Model{
	Name:      "built-in Galaxy S2 (FREEME's Tables 4.2 and 2.4)",
	IdleWatts: 24.48e-3 * volts,
	CPU:       phone.CPU{ActiveWatts: 221.52e-3 * volts, LowestWatts: 29.52e-3 * volts, LowestMHz: 384, HighestMHz: 1512},
	Components: []phone.Component{{
		Name: "wifi", ConnectionJoules: 0.132, JoulesPerByteUp: 0.731e-3 / packet, JoulesPerByteDown: 0.486e-3 / packet,
		BytesPerSecondUp: 2.5e6, BytesPerSecondDown: 2.5e6, PacketBytes: packet, RoundTripSeconds: 0.01, TailWatts: 0.166 / 0.25, TailSeconds: 0.25,
	}, {
		Name: "mobile", ConnectionJoules: 2.331, JoulesPerByteUp: mobileJoulesPerByte, JoulesPerByteDown: mobileJoulesPerByte,
		BytesPerSecondUp: 125e3, BytesPerSecondDown: 125e3, PacketBytes: packet, RoundTripSeconds: 0.1, TailWatts: 10.752 / 12.5, TailSeconds: 12.5,
	}},
}

var builtInAssumptions = []string{
	"a battery of 3.7 V",
	"wifi has 20 Mbit/s, a round trip of 10 ms and a tail of 0.25 s",
	"mobile is 3G, with 1 Mbit/s, a round trip of 100 ms and a tail of 12.5 s",
}

// Read returns the values that Device.java reads, for a device file or, if path is empty, for the built-in device.
// None is empty or has a control character.
func Read(path string) (_ map[string]string, err error) {
	d, m := device{values: map[string]string{}}, &builtIn
	if path == "" {
		d.assumed = slices.Clone(builtInAssumptions)
	} else if m, err = phone.Read(path); err != nil {
		return nil, err
	}
	d.values["name"] = cmp.Or(plain(m.Name), plain(filepath.Base(path)), "unnamed")
	d.take("", "the phone", figure{"idle_watts", m.IdleWatts, builtIn.IdleWatts}, figure{"cpu.active_watts", m.CPU.ActiveWatts, builtIn.CPU.ActiveWatts})
	// Without a range, the CPU counts as running at its highest frequency.
	d.take("cpu.", "", figure{"lowest_watts", m.CPU.LowestWatts, 0}, figure{"lowest_mhz", m.CPU.LowestMHz, 0}, figure{"highest_mhz", m.CPU.HighestMHz, 0})
	radios := slices.DeleteFunc(slices.Clone(m.Components), func(c phone.Component) bool {
		return c.Name != "wifi" && c.Name != "mobile" && c.JoulesPerByteUp+c.JoulesPerByteDown == 0
	})
	if len(radios) == 0 {
		radios = builtIn.Components
		d.assumed = append(d.assumed, "the radios are the built-in device's")
	}
	for i, c := range radios {
		if strings.ContainsAny(c.Name, ",;=") || plain(c.Name) != c.Name {
			return nil, fmt.Errorf("%s: dexwright.radios could not name the radio %q: give it a name without commas, semicolons, = or odd spacing", path, c.Name)
		}
		d.takeRadio(fmt.Sprintf("radio.%d.", i), c)
	}
	if d.assumed != nil {
		d.values["assumed"] = strings.Join(d.assumed, separator)
	}
	return d.values, nil
}

// Describe returns the name of the device that [Read] gave, and what was assumed about it.
func Describe(values map[string]string) (name string, assumed []string) {
	if text := values["assumed"]; text != "" {
		assumed = strings.Split(text, separator)
	}
	return values["name"], assumed
}

func (d *device) takeRadio(prefix string, c phone.Component) {
	like := builtIn.Components[0]
	if c.Name == "mobile" {
		like = builtIn.Components[1]
	}
	d.values[prefix+"name"] = c.Name
	d.take(prefix, c.Name,
		figure{"connection_joules", c.ConnectionJoules, like.ConnectionJoules},
		figure{"joules_per_byte_up", c.JoulesPerByteUp, like.JoulesPerByteUp}, figure{"joules_per_byte_down", c.JoulesPerByteDown, like.JoulesPerByteDown},
		figure{"bytes_per_second_up", c.BytesPerSecondUp, like.BytesPerSecondUp}, figure{"bytes_per_second_down", c.BytesPerSecondDown, like.BytesPerSecondDown},
		figure{"packet_bytes", c.PacketBytes, like.PacketBytes}, figure{"round_trip_seconds", c.RoundTripSeconds, like.RoundTripSeconds},
		figure{"tail_watts", c.TailWatts, like.TailWatts}, figure{"tail_seconds", c.TailSeconds, like.TailSeconds})
}

// A figure has the device file's value, which is 0 if it is not known, and the one to use then.
type figure struct {
	name            string
	given, fallback float64
}

func (d *device) take(prefix, owner string, figures ...figure) {
	var missing []string
	for _, f := range figures {
		if f.given == 0 && f.fallback != 0 {
			f.given, missing = f.fallback, append(missing, f.name)
		}
		d.values[prefix+f.name] = strconv.FormatFloat(f.given, 'g', -1, 64)
	}
	if missing != nil {
		d.assumed = append(d.assumed, fmt.Sprintf("%s has the built-in device's %s", owner, strings.Join(missing, ", ")))
	}
}

// plain returns a text on one line, with single spaces.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
