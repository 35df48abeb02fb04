package power

import (
	"regexp"
	"slices"
	"strings"
)

// A quantity is what a column measures. Those that give energy are in the order in which they are preferred.
type quantity int

const (
	unknown quantity = iota
	watts
	amperes
	joules
	coulombs
	volts
	elapsed
)

func (q quantity) measuresUse() bool  { return q >= watts && q <= coulombs }
func (q quantity) needsVoltage() bool { return q == amperes || q == coulombs }
func (q quantity) accumulates() bool  { return q == joules || q == coulombs }

// A unit is scale times the SI unit of its quantity.
type unit struct {
	symbol   string
	quantity quantity
	scale    float64
}

// units has each quantity's SI unit before its others.
var units = []unit{
	{"W", watts, 1}, {"mW", watts, 1e-3}, {"uW", watts, 1e-6}, {"nW", watts, 1e-9},
	{"A", amperes, 1}, {"mA", amperes, 1e-3}, {"uA", amperes, 1e-6}, {"nA", amperes, 1e-9},
	{"J", joules, 1}, {"mJ", joules, 1e-3}, {"uJ", joules, 1e-6}, {"nJ", joules, 1e-9},
	{"Ws", joules, 1}, {"mWs", joules, 1e-3}, {"uWs", joules, 1e-6},
	{"Wh", joules, 3600}, {"mWh", joules, 3.6}, {"uWh", joules, 3.6e-3}, {"nWh", joules, 3.6e-6},
	{"As", coulombs, 1}, {"Ah", coulombs, 3600}, {"mAh", coulombs, 3.6}, {"uAh", coulombs, 3.6e-3},
	{"V", volts, 1}, {"mV", volts, 1e-3}, {"uV", volts, 1e-6},
	{"s", elapsed, 1}, {"ms", elapsed, 1e-3}, {"us", elapsed, 1e-6}, {"ns", elapsed, 1e-9},
	{"min", elapsed, 60}, {"h", elapsed, 3600},
}

var (
	// A micro sign may be Greek, or Latin-1's byte, which ToLower has made U+FFFD.
	unitPrefixes = strings.NewReplacer("µ", "u", "μ", "u", "\uFFFD", "u", "milli", "m", "micro", "u", "nano", "n", "·", "", " ", "")
	unitWords    = regexp.MustCompile(`^([mun]?)(?:(w)atts?|(a)mp(?:ere)?s?|(j)oules?|(v)olts?|(s)ec(?:ond)?s?)$`)
	bracketed    = regexp.MustCompile(`[(\[]([^()\[\]]*)[)\]]`)
	camelHump    = regexp.MustCompile(`(\p{Ll}{2})(\p{Lu})`)
	wordPattern  = regexp.MustCompile(`[\pL\pN\x{FFFD}]+`)
)

// unitNamed returns the zero unit for a name that is none.
func unitNamed(name string) unit {
	name = strings.ToLower(name)
	if name == "millis" || name == "micros" || name == "nanos" {
		name += "ec"
	}
	name = unitWords.ReplaceAllString(unitPrefixes.Replace(name), "$1$2$3$4$5$6")
	for _, u := range units {
		if strings.EqualFold(u.symbol, name) {
			return u
		}
	}
	return unit{}
}

func siUnit(q quantity) unit {
	if i := slices.IndexFunc(units, func(u unit) bool { return u.quantity == q }); i >= 0 {
		return units[i]
	}
	return unit{}
}

var quantityWords = map[string]quantity{
	"power": watts, "pwr": watts, "current": amperes, "energy": joules, "charge": coulombs, "voltage": volts,
	"time": elapsed, "timestamp": elapsed, "ts": elapsed, "t": elapsed, "elapsed": elapsed, "date": elapsed,
	"datetime": elapsed, "boot": elapsed, "uptime": elapsed, "boottime": elapsed, "epoch": elapsed,
}

// A column is a column of a table, a track of a trace, or one of Otii's files.
type column struct {
	name  string
	index int
	// words are those of the name, in lower case.
	words []string
	// The unit may have a quantity, and no symbol or scale.
	unit
	// battery is set for a phone's own gauge. By Android's rule its current is negative while it discharges, and in
	// microamperes; not all phones keep to either.
	battery bool
	rail    bool
}

// batteryUnits has the units of names in sysfs and BatteryManager, by their words.
var batteryUnits = map[string]string{
	"current now": "uA", "current avg": "uA", "current average": "uA", "power now": "uW",
	"charge counter": "uAh", "charge now": "uAh", "energy now": "uWh", "energy counter": "nWh",
}

// classify tells from its name what a column holds.
func classify(name string, index int) column {
	name = strings.ToValidUTF8(strings.TrimSpace(name), "µ")
	c := column{name: name, index: index}
	c.words = wordPattern.FindAllString(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), -1)
	if len(c.words) == 0 {
		return c
	}
	for _, word := range c.words {
		if q := quantityWords[word]; q != unknown {
			c.quantity = q
		}
	}
	// A name that merely ends like a unit, as "Channel A" does, has none.
	last := c.words[len(c.words)-1]
	if u := unitNamed(last); u.quantity == c.quantity || u.symbol != "" && !slices.Contains([]string{"a", "as", "s", "h", "min"}, last) {
		c.unit = u
	}
	for _, inside := range bracketed.FindAllStringSubmatch(name, -1) {
		if u := unitNamed(inside[1]); u.symbol != "" {
			c.unit = u
		} else if inside[1] == "%" {
			c.unit = unit{}
		}
	}
	if u, ok := batteryUnits[strings.TrimPrefix(strings.Join(c.words, " "), "battery property ")]; ok {
		c.unit = unitNamed(u)
		c.battery = true
	}
	c.battery = c.battery || c.has("now") || strings.HasPrefix(name, "batt.")
	if c.rail = strings.HasPrefix(name, "power.rails.") || strings.HasPrefix(name, "power.") && strings.HasSuffix(name, "_uws"); c.rail {
		c.unit = unitNamed("uJ")
	}
	if c.quantity == elapsed && c.has("duration", "dur", "interval", "delta", "period") || c.has("pct", "percent", "factor") {
		c.unit = unit{}
	}
	return c
}

// has reports whether any of the words is in the name.
func (c column) has(words ...string) bool {
	return slices.ContainsFunc(c.words, func(w string) bool { return slices.Contains(words, w) })
}

func (c column) is(name string) bool { return strings.EqualFold(c.name, name) }

// A layout is what is known of the program that wrote a table.
type layout struct {
	name string
	// hostSeconds is set if the column that says milliseconds holds seconds.
	hostSeconds bool
	warning     string
}

// recognise tells the layout from a header, and gives the columns the units that it leaves out.
func recognise(columns []column, commented bool) layout {
	has := func(names ...string) bool {
		return slices.ContainsFunc(columns, func(c column) bool { return slices.ContainsFunc(names, c.is) })
	}
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(columns, func(c column) bool {
			return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(strings.ToLower(c.name), p) })
		})
	}
	assumeSI := func() {
		for i, c := range columns {
			if c.scale == 0 {
				columns[i].unit = siUnit(c.quantity)
			}
		}
	}
	switch {
	case has("Time(ms)") && has("Main(mA)", "USB(mA)", "Aux(mA)"):
		return layout{name: "PyMonsoon CSV", hostSeconds: true}
	case hasPrefix("main avg ", "main min "):
		return layout{name: "Monsoon CSV"}
	case has("Current(uA)"):
		return layout{name: "PPK2 CSV"}
	case hasPrefix("arc main ", "ace main "):
		return layout{name: "Otii CSV"}
	case hasPrefix("battery_property_"):
		for i, c := range columns {
			if c.is("Timestamp") {
				columns[i].unit = unitNamed("ms")
			}
		}
		return layout{name: "Android Runner CSV"}
	case has("current") && has("voltage") && has("power") && has("charge") && has("energy") && commented:
		assumeSI()
		return layout{name: "Joulescope CSV"}
	case commented && len(columns) > 1 && columns[0].is("time") && strings.Contains(columns[1].name, "."):
		for i, c := range columns {
			if q, ok := map[string]quantity{"i": amperes, "v": volts, "p": watts}[c.name[strings.LastIndex(c.name, ".")+1:]]; ok {
				columns[i].quantity = q
			}
		}
		assumeSI()
		return layout{name: "Joulescope waveform", warning: "a waveform export has only the averaged points that were on screen: record statistics for more samples"}
	}
	return layout{name: "CSV"}
}
