// Package calibrate makes a phone's device file: from the power log of a guided run, or from the power profile that
// the phone's maker put in it. What neither has comes from a report of energy attribute, and from the link's speeds.
package calibrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/energy/phone"
)

// The names of the radios.
const (
	WiFi   = "wifi"
	Mobile = "mobile"
)

// networkAPIs are the calls that move data, and not those that only prepare a request or parse an address.
var networkAPIs = []string{
	"java.net.URL#openStream", "java.net.URL#getContent", "java.net.InetAddress#get*ByName",
	"java*.net.*URLConnection#connect", "java*.net.*URLConnection#get*Stream", "java*.net.*URLConnection#getResponse*",
	"java*.net.*Socket#connect", "java*.net.*Socket#get*Stream", "javax.net.ssl.SSLSocket#startHandshake",
	"java.net.DatagramSocket#send", "java.net.DatagramSocket#receive",
	"java.nio.channels.SocketChannel#connect", "java.nio.channels.SocketChannel#read", "java.nio.channels.SocketChannel#write",
	"okhttp3.Call#execute", "retrofit2.Call#execute", "org.apache.http.*Client#execute",
}

// A Calibration fills in a model.
type Calibration struct {
	Model phone.Model
	// Radio is the one that the phone uses for the network.
	Radio string
	// Warnings say what could not be found, and what to doubt.
	Warnings []string
	// makersIdle is set while the idle power is a profile's.
	makersIdle bool
	// sending and receiving are the radio's watts in a transfer, if a profile gave them.
	sending, receiving float64
}

func (c *Calibration) warnf(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

func (c *Calibration) addSource(source string) {
	if c.Model.Source != "" {
		c.Model.Source += "; then "
	}
	c.Model.Source += source
}

// component returns the component with a name, and adds it if there is none. The radio in use moves to the front,
// since a call belongs to the first component that matches it.
func (c *Calibration) component(name string, apis []string) *phone.Component {
	all := &c.Model.Components
	i := slices.IndexFunc(*all, func(c phone.Component) bool { return c.Name == name })
	if i < 0 {
		i, *all = len(*all), append(*all, phone.Component{Name: name, APIs: apis})
	}
	if name == c.Radio {
		radio := (*all)[i]
		i, *all = 0, slices.Insert(slices.Delete(*all, i, i+1), 0, radio)
	}
	return &(*all)[i]
}

// rounded keeps four digits, which is more than any of these figures deserves.
func rounded(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return v
}

// Finish warns of what the model still lacks, now that all its sources have been read.
func (c *Calibration) Finish() {
	if c.makersIdle {
		c.warnf("idle_watts is the maker's figure for a screen that is off: delete it from the file if you measure with the screen on")
	}
	var radio phone.Component
	if i := slices.IndexFunc(c.Model.Components, func(p phone.Component) bool { return p.Name == c.Radio }); i >= 0 {
		radio = c.Model.Components[i]
	}
	var names []string
	for _, figure := range []struct {
		name  string
		value float64
	}{
		{"idle power", c.Model.IdleWatts}, {"a busy core's power", c.Model.CPU.ActiveWatts}, {"a probe's energy (--probes-from)", c.Model.CPU.ProbeJoules},
		{"the radio's power", radio.ActiveWatts}, {"the radio's tail", radio.TailSeconds},
		{"the energy of a byte sent (--uplink)", radio.JoulesPerByteUp}, {"the energy of a byte received (--downlink)", radio.JoulesPerByteDown},
	} {
		if figure.value == 0 {
			names = append(names, figure.name)
		}
	}
	if len(names) > 0 {
		c.warnf("not known, and so left out of the device file: %s", strings.Join(names, ", "))
	}
}
