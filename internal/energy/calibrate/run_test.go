package calibrate

import (
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/testapks"
)

// A simulation is a made-up phone doing the guided run. No figure here was measured.
type simulation struct {
	hertz, lead, length float64
	// noise is the standard deviation of one second's mean power.
	noise, cpu, radio, connection float64
	// tail has the seconds and watts of each step down.
	tail [][2]float64
	// other is power that is no part of the run.
	other func(at float64) float64
}

const plantedIdle = 0.45

func usualPhone(hertz float64) simulation {
	return simulation{hertz: hertz, lead: 7.37, length: 190, noise: 0.01, cpu: 1.8, radio: 1.1, connection: 0.6, tail: [][2]float64{{11.5, 0.7}}}
}

// energy returns the joules above idle between two times of the script. Its times are spelt out, and not taken from the
// plan, since logs that users have kept must still be read.
func (s simulation) energy(from, to float64) (joules float64) {
	add := func(start, seconds, watts float64) { joules += watts * max(min(to, start+seconds)-max(from, start), 0) }
	for _, burst := range [][2]float64{{30, 4}, {40, 8}, {51, 6}} {
		add(burst[0]+0.01, burst[1], s.cpu)
	}
	for _, at := range []float64{85.03, 115.02, 145.04} {
		add(at, 5, s.radio)
		add(at, 0.3, s.connection/0.3)
		at += 5
		for _, step := range s.tail {
			add(at, step[0], step[1])
			at += step[0]
		}
	}
	if s.other != nil {
		joules += s.other(from) * (to - from)
	}
	return joules
}

func (s simulation) log(seed uint64) *power.Log {
	random := rand.New(rand.NewPCG(seed, 1))
	l := &power.Log{Times: []float64{0}, Joules: []float64{0}, Source: "simulated"}
	for i, total := 0.0, 0.0; i < s.length*s.hertz; i++ {
		from, to := i/s.hertz, (i+1)/s.hertz
		total += (plantedIdle+s.noise*math.Sqrt(s.hertz)*random.NormFloat64())/s.hertz + s.energy(from-s.lead, to-s.lead)
		l.Times, l.Joules = append(l.Times, to), append(l.Joules, total)
	}
	return l
}

func TestSimulatedRunsGiveThePlantedFigures(t *testing.T) {
	wifi := usualPhone(1000)
	wifi.radio, wifi.connection, wifi.tail = 0.4, 0, [][2]float64{{0.24, 0.35}}
	steps := usualPhone(100)
	steps.tail = [][2]float64{{5, 0.9}, {12, 0.3}}
	late := usualPhone(4)
	late.lead, late.length = -22.1, 155
	disturbed := usualPhone(4)
	disturbed.other = func(at float64) float64 {
		if at > 70 && at < 71 || at > 136 && at < 138 {
			return 0.8
		}
		return 0
	}
	for name, s := range map[string]simulation{
		"a meter": usualPhone(1000), "rails": usualPhone(4), "a battery": usualPhone(1), "a short tail": wifi, "two steps": steps, "a late meter": late, "other work": disturbed,
	} {
		t.Run(name, func(t *testing.T) {
			var seconds, joules float64
			for _, step := range s.tail {
				seconds, joules = seconds+step[0], joules+step[0]*step[1]
			}
			for seed := range uint64(5) {
				c := Calibration{Radio: Mobile}
				if err := c.FromLog(s.log(seed), "run.csv"); err != nil || len(c.Model.Components) != 1 {
					t.Fatalf("seed %d: %v, with %+v", seed, err, c)
				}
				radio := c.Model.Components[0]
				check := func(what string, got, want, within float64) {
					if math.Abs(got-want) > within {
						t.Errorf("seed %d: %s is %g, and %g was planted", seed, what, got, want)
					}
				}
				check("idle power", c.Model.IdleWatts, plantedIdle, 0.02*plantedIdle)
				check("the CPU's power", c.Model.CPU.ActiveWatts, s.cpu, 0.02*s.cpu)
				check("the radio's power", radio.ActiveWatts, s.radio, 0.03*s.radio)
				check("the connection", radio.ConnectionJoules, s.connection, 0.15*s.connection)
				check("the tail's length", radio.TailSeconds, seconds, 0.05+1/s.hertz)
				check("the tail's energy", radio.TailSeconds*radio.TailWatts, joules, 0.02+0.03*joules)
				if len(c.Warnings) > 0 && s.other == nil {
					t.Errorf("seed %d: warned %q", seed, c.Warnings)
				}
			}
		})
	}
}

func TestWhatIsNotFoundIsSaid(t *testing.T) {
	for _, c := range []struct {
		said   string
		change func(*simulation)
		// radio says whether its power is still found.
		radio bool
	}{
		{"the radio was not found", func(s *simulation) { s.radio, s.connection, s.tail = 0, 0, nil }, false},
		{"none that lasts over 0.5 s", func(s *simulation) { s.tail = nil }, true},
		{"none that lasts over 0.5 s", func(s *simulation) { s.tail = [][2]float64{{0.1, 0.3}} }, true},
		{"did not fall back to idle", func(s *simulation) { s.tail = [][2]float64{{25, 0.5}} }, true},
		{"has 0 of the 3 bursts", func(s *simulation) { s.length = 100 }, false},
		{"shows no guided run", func(s *simulation) { s.cpu = 0 }, false},
		{"lasts 40 s", func(s *simulation) { s.length = 40 }, false},
		{"lacks the idle part", func(s *simulation) { s.length = 72 }, false},
		{"a sample every 5 s", func(s *simulation) { s.hertz = 0.2 }, false},
	} {
		for seed := range uint64(5) {
			s := usualPhone(4)
			c.change(&s)
			got := Calibration{Radio: WiFi}
			if err := got.FromLog(s.log(seed), "run.csv"); err != nil {
				got.Warnings = append(got.Warnings, err.Error())
			}
			hasTail := slices.ContainsFunc(got.Model.Components, func(c phone.Component) bool { return c.TailSeconds > 0 })
			if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], c.said) || hasTail || (len(got.Model.Components) > 0) != c.radio {
				t.Errorf("seed %d: got %+v, want %q", seed, got, c.said)
			}
		}
	}
}

func TestTheRadioOfTheLatestRunGetsTheCalls(t *testing.T) {
	var c Calibration
	for _, c.Radio = range []string{WiFi, Mobile, WiFi} {
		if err := c.FromLog(usualPhone(4).log(1), "run.csv"); err != nil {
			t.Fatal(err)
		}
		lookup, err := c.Model.Lookup()
		if err != nil {
			t.Fatal(err)
		}
		for _, call := range [][2]string{{"Ljava/net/URLConnection;", "getInputStream"}, {"Ljavax/net/ssl/HttpsURLConnection;", "getResponseCode"}, {"Ljava/net/Socket;", "connect"}} {
			if i := lookup.Component(call[0], call[1], "()V"); i < 0 || c.Model.Components[i].Name != c.Radio {
				t.Errorf("%s has component %d of %+v, want %s", call, i, c.Model.Components, c.Radio)
			}
		}
		if i := lookup.Component("Ljava/net/URL;", "getHost", "()Ljava/lang/String;"); i >= 0 {
			t.Error("URL.getHost wakes a radio")
		}
	}
	if len(c.Model.Components) != 2 {
		t.Errorf("got %+v, want two radios", c.Model.Components)
	}
}

// The script runs in Android's shell, with a file for its clock, and with functions for sleep and ping that only move it.
func TestScriptKeepsToThePlan(t *testing.T) {
	const standIns = `
clock=123456
pass() { clock=$((clock + $1)); echo "$((clock / 100)).$((clock / 10 % 10))$((clock % 10)) 9.99" >uptime; }
say() { echo "$* at $((clock - 123456))"; }
sleep() { pass $((${1%.*} * 100 + 1${1#*.} - 100)); }
ping() { say ping "$@"; pass 507; }
kill() { say rest; command kill "$@"; }
pass 0
`
	command := exec.Command(testapks.Tool(t, "mksh"), "-c", standIns+strings.ReplaceAll(Script(), "/proc/uptime", "uptime")+"say end", "calibrate.sh", "ADDRESS")
	command.Dir = t.TempDir()
	output, err := command.CombinedOutput()
	const ping = "ping -q -c 26 -i 0.2 -s 1400 -W 1 ADDRESS at "
	want := []string{"rest at 3400", "rest at 4800", "rest at 5700", ping + "8500", ping + "11500", ping + "14500", "finished", "end at 17500", ""}
	if diff := cmp.Diff(want, strings.Split(string(output), "\n")); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
