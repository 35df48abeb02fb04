package power

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// rows returns a header and n rows.
func rows(header string, n int, row func(i int, x float64) string) string {
	var b strings.Builder
	b.WriteString(header + "\n")
	for i := range n {
		b.WriteString(row(i, float64(i)) + "\n")
	}
	return b.String()
}

// steady returns rows that have a time, which starts at first and rises by step, in the place of the format's verb.
func steady(header, format string, n int, first, step float64) string {
	return rows(header, n, func(_ int, x float64) string { return fmt.Sprintf(format, first+x*step) })
}

// dated is like steady for a time in a layout of package time, which starts four seconds before midnight.
func dated(header, layout, rest string, n int, step time.Duration) string {
	return rows(header, n, func(i int, _ float64) string { return lateEvening.Add(time.Duration(i)*step).Format(layout) + rest })
}

var lateEvening = time.Date(2024, 1, 2, 23, 59, 56, 0, time.FixedZone("CET", 3600))

func save(t testing.TB, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(t *testing.T, text string, o Options) (*Log, error) {
	t.Helper()
	return Read(save(t, t.TempDir(), "log.csv", text), o)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(1, math.Abs(b)) }

// wantTenJoules checks for 1 W over 10 s, and for one warning with the text, or none if that is "".
func wantTenJoules(t *testing.T, l *Log, err error, warning string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	total, length, part := l.Energy(l.Start(), l.End()), l.End()-l.Start(), l.Energy(l.Start()+1.23, l.Start()+3.73)
	if !near(total, 10) || !near(length, 10) || !near(part, 2.5) {
		t.Errorf("%s: %g J in %g s, and %g J in 2.5 s; want 1 W for 10 s", l.Source, total, length, part)
	}
	if got := l.Warnings; len(got) != min(len(warning), 1) || warning != "" && !strings.Contains(got[0], warning) {
		t.Errorf("warnings %q, want %q", got, warning)
	}
}

const bootStart = 1.7e12 // Nanoseconds since boot that would pass for Unix milliseconds.

func perfettoQuery(tracks func(i int) map[string]int) string {
	return rows(`"ts","name","value"`, 41, func(i int, _ float64) string {
		var lines []string
		for name, value := range tracks(i) {
			lines = append(lines, fmt.Sprintf(`%d,%q,%d.000000`, bootStart+i*250e6, name, value))
		}
		return strings.Join(lines, "\n")
	})
}

func pyMonsoon(from, to int, format string) string {
	return rows("Time(ms),Main(mA),Main Voltage(V),", to-from, func(i int, _ float64) string {
		return fmt.Sprintf(format, float64((from+i)/5)*0.01)
	})
}

// layouts all hold 1 W for 10 s. They are made up, after the programs' sources and their users' scripts.
var layouts = []struct {
	name, text      string
	options         Options
	source, warning string
	clock           Clock
	origin          int64
}{
	{name: "Monsoon", text: steady("Time (s),Main Avg Power (mW)", "%.4f,1000.00", 50000, 0, 0.0002), source: `Monsoon CSV, "Main Avg Power (mW)" in mW`},
	{name: "Monsoon in watts and milliseconds", text: steady("Time (ms),Main Min Power (W),Main Min Current (mA),Main Avg Current (mA),Main Avg Power (W)", "%g,0.5,1,2,1", 100, 0, 100)},
	{name: "Monsoon with an absurd end", text: steady("Time (s),Main Avg Power (mW)", "%g,1000", 80, 0, 0.125) + "10,32767\n", warning: "1 reading of over 10 W"},
	{name: "PyMonsoon", text: pyMonsoon(0, 5000, "%v,250.0,4.0,"), source: `PyMonsoon CSV, "Main(mA)" in mA times "Main Voltage(V)" in V`},
	{name: "PyMonsoon with a second header", text: pyMonsoon(0, 500, "%v,250.0,4.0,") + pyMonsoon(500, 5000, "%v,250.0,4.0,")},
	{name: "PyMonsoon started again", text: pyMonsoon(0, 500, "%v,9.0,4.0,") + pyMonsoon(0, 5000, "%v,250.0,4.0,"), options: Options{Capture: 2}},
	{name: "PyMonsoon and NumPy 2", text: pyMonsoon(0, 5000, "%v,np.float64(250.0),np.float64(4.0),")},
	{name: "PyMonsoon with USB", text: steady("Time(ms),Main(mA),USB(mA),Main Voltage(V),USB Voltage(V),", "%g,250,10,4,5,", 1000, 0, 0.01), warning: `not "USB(mA)"`},
	{
		name: "PyMonsoon with USB added", text: steady("Time(ms),Main(mA),USB(mA),Main Voltage(V),USB Voltage(V),", "%g,125,100,4,5,", 1000, 0, 0.01),
		options: Options{PowerColumns: []string{"main(ma)", "USB(mA)"}},
	},
	{
		name: "PyMonsoon in whole Unix seconds", clock: Unix, origin: 1700000000e9,
		text: rows("Time(ms),Main(mA),Main Voltage(V),", 1000, func(i int, _ float64) string { return fmt.Sprintf("%d,250,4,", 1700000000+(i+70)/100) }),
	},
	{
		name: "Perfetto's rails", source: "Perfetto CSV, the sum of 2 rails", clock: Boot, origin: bootStart,
		text: perfettoQuery(func(i int) map[string]int {
			return map[string]int{"power.rails.cpu.big": 9e12 + i*150e3, "power.S2M_VDD_uws": 7 + i*100e3, "batt.current_ua": 5, "batt.voltage_uv": 4e6}
		}),
	},
	{
		name: "Perfetto's battery", source: `Perfetto CSV, "batt.current_ua" in uA times "batt.voltage_uv" in uV`, clock: Boot, origin: bootStart,
		text: perfettoQuery(func(i int) map[string]int {
			if i == 40 {
				return nil
			}
			return map[string]int{"batt.current_ua": -250e3, "batt.current.avg_ua": -9, "batt.voltage_uv": 4e6, "batt.charge_uah": 3e6, "batt.capacity_pct": 80, "batt.power_mw": 7}
		}),
	},
	{
		name: "one of Perfetto's batteries", options: Options{PowerColumns: []string{"batt.left.current_ua"}}, clock: Boot, origin: bootStart,
		text: perfettoQuery(func(i int) map[string]int {
			if i == 40 {
				return nil
			}
			return map[string]int{"batt.left.current_ua": -250e3, "batt.left.voltage_uv": 4e6, "batt.right.current_ua": -1e5, "batt.right.voltage_uv": 3e6}
		}),
	},
	{
		name: "Android Runner", source: "Android Runner CSV", clock: Unix, origin: 1700000000e9,
		text: steady("Timestamp,BATTERY_PROPERTY_CURRENT_NOW,BATTERY_PROPERTY_CHARGE_COUNTER,EXTRA_VOLTAGE", "%.0f,-250000,3000000,4000", 100, 17e11, 100),
	},
	{name: "sysfs", text: steady("boot_s,current_now,voltage_now", "%.2f,-250000,4000000", 100, 500.25, 0.1), clock: Boot, origin: 500.25e9},
	{name: "sysfs in milliamperes", text: steady("time_s,current_now,voltage_now", "%g,-250,4000000", 10, 0, 1), warning: "taken to be in mA"},
	{name: "sysfs with the other sign", text: steady("time_s,current_now,voltage_now", "%g,250000,4000000", 10, 0, 1), options: Options{Discharge: "positive"}},
	{
		name: "a battery with named zones", text: dated("timestamp,currentNow,voltageNow", "2006-01-02 15:04:05 MST", ",-250,4000000", 20, time.Second/2),
		options: Options{PowerUnit: "mA"}, warning: "no certain date and zone",
	},
	{
		name: "a battery's counter", options: Options{Voltage: 4, PowerUnit: "As"},
		text: rows("time_s,charge_counter", 11, func(i int, x float64) string { return fmt.Sprintf("%g,%g", x, 900-float64(i/5)*1.25) }),
	},
	{
		name: "Otii's single file", source: `Otii CSV, "Arc Main Current (A)" in A times`, clock: Unix, origin: lateEvening.UnixNano() + 3600e9,
		text: dated(`"Wall-clock time (UTC)","Arc Main Current (A)","Arc Main Voltage (V)","Arc Main Energy (J)"`, `"2006-01-02 15:04:05.000"`, `,"0.25","4","0"`, 1000, 10*time.Millisecond),
	},
	{name: "PPK2", text: steady("Timestamp(ms),Current(uA),D0-D7,D0,D1", "%g,250000.000,01X-0000,X,-", 800, 0, 12.5), options: Options{Voltage: 4}, source: `PPK2 CSV, "Current(uA)" in uA times 4 V`},
	{name: "PPK2 without time", text: steady("Current(uA)", "%.3f", 1000, 250000, 0), options: Options{Voltage: 4, SampleRate: 100}},
	{name: "Joulescope", text: steady("#time,current,voltage,power,charge,energy", "%g,2.5e-01,4.0e+00,1.0E+00,0,0", 20, 0, 0.5), source: `Joulescope CSV, "power" in W`},
	{
		name: "Joulescope in UTC", clock: Unix, origin: lateEvening.UnixNano() + 3600e9,
		text: dated("#time,current,voltage,power,charge,energy", "20060102T150405.0Z", ",0.25,4,1,0,0", 20, time.Second/2),
	},
	{name: "Joulescope without time", text: steady("#current,voltage,power,charge,energy", "0.25,4,1,0,%g", 20, 0, 0.5), options: Options{SampleRate: 2}},
	{name: "Joulescope's waveform", text: steady("# time,JS220-0123.i,JS220-0123.v", "%g,0.25,4", 20, 0, 0.5), warning: "on screen"},
	{name: "units after names", text: steady("elapsedMillis,cpu_temp,power_mw", "%g,40,1000", 20, 5000, 500)},
	{name: "a name that only ends like a battery's", text: steady("time_s,Main Current Avg,voltage", "%g,250,4", 20, 0, 0.5), warning: "taken to be in mA"},
	{name: "units in words", text: steady("Seconds,Milliamps,Volts", "%g,250,4", 20, -3, 0.5)},
	{name: "units in a row", text: steady("Time,Current,Voltage\nms,µA,mV", "%g,250000,4000", 20, 0, 500)},
	{name: "Latin-1", text: steady("Zeit [\xb5s];Leistung [\xb5W]", "%.0f;1000000", 20, 0, 5e5)},
	{name: "no units", text: steady("time,power", "%g,1", 100, 0, 0.1), options: Options{PowerUnit: "W"}, warning: `"time" is taken to be in s`},
	{name: "no unit of power", text: steady("time_s,power", "%g,1000", 100, 0, 0.1), warning: `"power" is taken to be in mW`},
	{name: "Unix nanoseconds", text: steady("timestamp,watts", "%.0f,1", 20, 17e17, 5e8), clock: Unix, origin: 17e17},
	{name: "the monotonic clock", text: steady("t_ns,watts", "%.0f,1", 20, 123456789, 5e8), options: Options{PowerClock: "monotonic"}, clock: Monotonic, origin: 123456789},
	{name: "an offset from UTC", text: dated("time,watts", "2006-01-02T15:04:05.999Z07:00", ",1", 40, time.Second/4), clock: Unix, origin: lateEvening.UnixNano()},
	{name: "Java's dates", text: dated("time,watts", "Mon Jan 02 15:04:05 GMT-07:00 2006", ",1", 10, time.Second), clock: Unix, origin: lateEvening.UnixNano()},
	{name: "midnight", text: dated("Date,Time,Power (W)", "01/02/2006,3:04:05.0 PM", ",1", 20, time.Second/2), warning: "times count from the first row"},
	{name: "a running total", text: steady("Time (s),Energy (mJ)", "%g,%[1]g000", 11, 1, 1)},
	{name: "each sample's energy", text: steady("Time (s),Energy (mJ)", "%g,500", 20, 0, 0.5), options: Options{PerSample: true}},
	{name: "the newest row first", text: steady("time_s,energy_j", "%g,%[1]g", 21, 10, -0.5)},
	{name: "other names", text: steady("a,b,c", "7,%g,-1", 20, 0, 500), options: Options{TimeColumn: "B", TimeUnit: "ms", PowerColumns: []string{"3"}, PowerUnit: "W", Discharge: "negative"}},
	{name: "no header", text: steady("", "%.1f  1000", 20, 0, 0.5), options: Options{TimeColumn: "1", TimeUnit: "s", PowerColumns: []string{"2"}, PowerUnit: "mW"}},
}

func TestEveryLayoutGivesTenJoules(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			l, err := readText(t, c.text, c.options)
			wantTenJoules(t, l, err, c.warning)
			if !strings.HasPrefix(l.Source, c.source) || l.Clock != c.clock || l.Origin != c.origin || len(l.Gaps) > 0 {
				t.Errorf("read as %s on the %v clock from %d with gaps %v, want %s on the %v clock from %d", l.Source, l.Clock, l.Origin, l.Gaps, c.source, c.clock, c.origin)
			}
		})
	}
}

func TestOtiisFolder(t *testing.T) {
	folder := t.TempDir()
	const header = `"Timestamp","Value"`
	current := save(t, folder, "Main current - Arc.csv", steady(header, `"%g","0.25"`, 1000, 0, 0.01))
	save(t, folder, "ADC current - Arc.csv", steady(header, "%g,0.7", 10, 0, 1))
	save(t, folder, "ADC voltage - Arc.csv", steady(header, "%g,1.8", 10, 0, 1))
	if _, err := Read(save(t, t.TempDir(), "Main current - Arc.csv", steady(header, "%g,1", 9, 0, 1)), Options{}); err == nil || !strings.Contains(err.Error(), "--voltage") {
		t.Errorf("a current alone gave %v", err)
	}
	if _, err := Read(save(t, t.TempDir(), "power.csv", steady(header, "%g,1", 9, 0, 1)), Options{}); err == nil || !strings.Contains(err.Error(), "--power-unit") {
		t.Errorf("a file that is not named as by Otii gave %v", err)
	}
	save(t, folder, "Main voltage - Arc.csv", steady(header, "%g,4", 10, 0, 1))
	energy := save(t, folder, "Main energy - Arc.csv", steady(header, "%g,%[1]g", 11, 0, 1))
	for _, path := range []string{folder, current, energy} {
		l, err := Read(path, Options{})
		wantTenJoules(t, l, err, "")
	}
}
