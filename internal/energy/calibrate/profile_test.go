package calibrate

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// The figures of these profiles are made up.
const (
	newProfile = `<?xml version="1.0" encoding="ISO-8859-1"?>
<device name="Made up"> <!-- in ` + "\xb5" + `A it would be more -->
  <item name="cpu.suspend">5</item> <item name="cpu.idle">20</item> <item name="cpu.active"> 10 </item>
  <item name="cpu.cluster_power.cluster0">3</item> <item name="cpu.cluster_power.cluster1">15</item>
  <array name="cpu.core_speeds.cluster1"><value>300000</value><value>2400000</value></array>
  <array name="cpu.core_power.cluster0"><value>10</value><value>50</value></array>
  <array name="cpu.core_power.cluster1"><value>40</value><value>225</value></array>
  <item name="screen.on.display0">100</item> <item name="wifi.active">0.1</item>
  <item name="wifi.controller.rx">100</item> <item name="wifi.controller.tx">300</item> <item name="wifi.controller.voltage">3300</item>
  <item name="modem.controller.rx">150</item> <array name="modem.controller.tx"><value>200</value><value>500</value></array>
  <item name="modem.controller.voltage">0</item>
</device>`
	modem = `<modem><idle>9</idle><active rat="LTE"><receive>200</receive><transmit level="0">700</transmit><transmit level="1">900</transmit></active></modem>`

	oldProfile = `<device name="Old">
  <item name="cpu.idle">5</item> <item name="cpu.awake">45</item>
  <array name="cpu.speeds"><value>384000</value><value>1512000</value></array>
  <array name="cpu.active"><value>100</value><value>300</value></array>
  <item name="wifi.active">120</item> <item name="radio.active">250</item> <item name="wifi.controller.rx">0</item> <item name="dsp.audio">10</item>
</device>`
)

func fromText(t *testing.T, text string) (Calibration, error) {
	path := filepath.Join(t.TempDir(), "power_profile.xml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c := Calibration{Radio: Mobile}
	err := c.FromProfile(path, 4)
	return c, err
}

func wattsOf(c Calibration) map[string]float64 {
	watts := map[string]float64{"idle": c.Model.IdleWatts, "cpu": c.Model.CPU.ActiveWatts}
	for _, part := range c.Model.Components {
		watts[part.Name] = part.ActiveWatts
	}
	return watts
}

func TestProfiles(t *testing.T) {
	for text, want := range map[string]map[string]float64{
		newProfile: {"idle": 0.1, "cpu": 1, "screen": 0.4, "wifi": 0.66, "mobile": 1},
		strings.Replace(newProfile, "</device>", modem+"</device>", 1): {"idle": 0.1, "cpu": 1, "screen": 0.4, "wifi": 0.66, "mobile": 2},
		oldProfile: {"idle": 0.2, "cpu": 1.2, "wifi": 0.48, "mobile": 1, "audio": 0.04},
	} {
		c, err := fromText(t, text)
		if diff := cmp.Diff(want, wattsOf(c)); err != nil || diff != "" || len(c.Warnings) > 0 {
			t.Fatalf("%v, warnings %q (-want +got):\n%s", err, c.Warnings, diff)
		}
		if err := c.Model.Write(io.Discard); err != nil || c.Model.Components[0].Name != Mobile {
			t.Errorf("%v, with %s first", err, c.Model.Components[0].Name)
		}
	}
}

func TestAByteCostsThePowerOfItsDirection(t *testing.T) {
	for _, c := range []struct {
		profile         string
		pings, up, down float64 // watts
	}{{newProfile, 0, 1.4, 0.6}, {oldProfile, 0, 1, 1}, {newProfile, 1.1, 1.4, 1.1}} {
		got, err := fromText(t, c.profile)
		if err == nil && c.pings > 0 {
			s := usualPhone(4)
			s.noise, s.radio = 0, c.pings
			err = got.FromLog(s.log(1), "run.csv")
		}
		if err != nil || got.FromSpeeds(8, 80) != nil || len(got.Warnings) > 0 {
			t.Fatalf("%v, with %+v", err, got)
		}
		r := got.Model.Components[0]
		if r.JoulesPerByteUp != rounded(c.up/1e6) || r.JoulesPerByteDown != rounded(c.down/1e7) || r.BytesPerSecondUp != 1e6 || r.BytesPerSecondDown != 1e7 {
			t.Errorf("got %+v, want %g W up and %g W down", r, c.up, c.down)
		}
	}
}

func TestAndroidsOwnProfileHasPlaceholders(t *testing.T) {
	testapks.Tool(t, "aapt") // It comes from Debian with the APK.
	c := Calibration{Radio: WiFi}
	if err := c.FromProfile("/usr/share/android-framework-res/framework-res.apk", 4); err != nil {
		t.Fatal(err)
	}
	watts := wattsOf(c)
	for _, name := range strings.Fields("idle cpu wifi mobile bluetooth gps camera flashlight audio video screen") {
		if watts[name] != 0.0004 {
			t.Errorf("%s draws %g W, want 0.1 mA at 4 V", name, watts[name])
		}
	}
	if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], "placeholder") || !strings.Contains(c.Model.Source, "placeholder") {
		t.Errorf("warnings %q, source %q", c.Warnings, c.Model.Source)
	}
}

func TestBadProfiles(t *testing.T) {
	for text, want := range map[string]string{
		"time,power\n0,1\n":     "--power",
		"<manifest/>":           "begins with <manifest>",
		"<!-- -->":              "no element",
		"<device>\n<item>\n":    "line 3",
		"<device/>":             "none of the values",
		"\x03\x00\x08\x00\x01a": "name the APK",
		`<device><item name="cpu.idle">1,5</item></device>`: `"cpu.idle" has the value "1,5"`,
	} {
		if _, err := fromText(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "power_profile.xml: ") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzProfile(f *testing.F) {
	f.Add(newProfile)
	f.Add(oldProfile)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := fromText(t, text); err == nil && c.Model.Source == "" {
			t.Error("a model has no source")
		}
	})
}
