package calibrate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// A profile has the values of a power_profile.xml by their keys. They are milliamperes, but for the voltages, which
// are millivolts. The keys and the sums are those of com.android.internal.os.PowerProfile.
type profile map[string][]float64

const (
	// nominalVolts is the usual voltage of a phone's battery. A profile's currents are at that, and it does not give it.
	nominalVolts = 3.85
	// placeholder is the value that Android's own profile has in place of each current.
	placeholder = 0.1
)

// profileComponents has where each component's current is, beside the CPU's.
var profileComponents = []struct {
	name string
	// controllers begin the keys of a chip, which may have its own voltage.
	controllers []string
	// Of the controllers and then these, the first with a value counts.
	keys []string
	apis []string
}{
	{WiFi, []string{"wifi.controller"}, []string{"wifi.active"}, networkAPIs},
	{Mobile, []string{"modem", "modem.controller"}, []string{"radio.active"}, networkAPIs},
	{"bluetooth", []string{"bluetooth.controller"}, []string{"bluetooth.active"}, []string{"android.bluetooth.BluetoothSocket", "android.bluetooth.BluetoothGatt"}},
	{"gps", nil, []string{"gps.on"}, []string{"android.location.LocationManager#request*", "android.location.LocationManager#getCurrentLocation"}},
	{"camera", nil, []string{"camera.avg"}, []string{"android.hardware.Camera", "android.hardware.camera2.CameraCaptureSession"}},
	{"flashlight", nil, []string{"camera.flashlight"}, []string{"android.hardware.camera2.CameraManager#setTorchMode"}},
	{"audio", nil, []string{"audio", "dsp.audio"}, []string{"android.media.AudioTrack#write", "android.media.AudioTrack#play"}},
	{"video", nil, []string{"video", "dsp.video"}, []string{"android.media.MediaCodec"}},
	{"screen", nil, []string{"screen.on.display0", "screen.on"}, nil},
}

// FromProfile takes the figures of a power_profile.xml, as text or inside an APK. Volts is the battery's, or 0.
func (c *Calibration) FromProfile(path string, volts float64) error {
	p, name, err := readProfile(path)
	if err != nil {
		return err
	}
	volts = cmp.Or(volts, nominalVolts)
	watts := func(milliamperes, volts float64) float64 { return rounded(milliamperes / 1000 * volts) }
	found, idle, busy := false, p.mean("cpu.suspend")+p.mean("cpu.idle")+p.mean("cpu.awake"), p.busyCore()
	if idle > 0 {
		found, c.makersIdle, c.Model.IdleWatts = true, true, watts(idle, volts)
	} else {
		c.warnf("%s has no idle power", path)
	}
	if busy > 0 {
		found, c.Model.CPU.ActiveWatts = true, watts(busy, volts)
	} else {
		c.warnf("%s has no power for the CPU", path)
	}
	var placeholders []string
	if busy == placeholder {
		placeholders = append(placeholders, "the CPU")
	}
	for _, part := range profileComponents {
		var active, sending, receiving float64
		for _, chip := range part.controllers {
			if receive, send := p.mean(chip+".rx"), p.mean(chip+".tx"); active == 0 && receive > 0 && send > 0 {
				own := cmp.Or(p.mean(chip+".voltage")/1000, volts)
				active, sending, receiving = watts((receive+send)/2, own), watts(send, own), watts(receive, own)
			}
		}
		for _, key := range part.keys {
			if active == 0 && p.mean(key) == placeholder {
				placeholders = append(placeholders, key)
			}
			active = cmp.Or(active, watts(p.mean(key), volts))
		}
		if part.name == c.Radio {
			c.sending, c.receiving = cmp.Or(sending, active), cmp.Or(receiving, active)
		}
		if active > 0 {
			found, c.component(part.name, part.apis).ActiveWatts = true, active
		} else if part.name == c.Radio {
			c.warnf("%s has no power for the radio %q", path, c.Radio)
		}
	}
	if !found {
		return fmt.Errorf("%s: has none of the values of a power profile, such as cpu.idle or wifi.active", path)
	}
	source := fmt.Sprintf("the power profile in %s, at %g V", filepath.Base(path), volts)
	if len(placeholders) > 0 {
		source += ", with placeholders"
		c.warnf("%s has Android's placeholder of %g mA for %s, so those figures mean nothing: the maker's own are often in an APK in /vendor/overlay or /product/overlay",
			path, placeholder, strings.Join(placeholders, ", "))
	}
	c.Model.Name = cmp.Or(c.Model.Name, name)
	c.addSource(source)
	return nil
}

func (p profile) mean(key string) float64 {
	if len(p[key]) == 0 {
		return 0
	}
	return stat.Mean(p[key], nil)
}

// busyCore returns the current of one core of the costliest cluster at its highest speed, where a busy thread ends up.
func (p profile) busyCore() float64 {
	most := func(key string) float64 { return slices.Max(append([]float64{0}, p[key]...)) }
	core := 0.0
	for key := range p {
		if cluster, ok := strings.CutPrefix(key, "cpu.core_power."); ok {
			core = max(core, most("cpu.active")+most("cpu.cluster_power."+cluster)+most(key))
		}
	}
	if core > 0 {
		return core
	}
	// Older profiles have one list for each cluster, or for the whole CPU.
	for key := range p {
		if strings.HasPrefix(key, "cpu.active") {
			core = max(core, most(key))
		}
	}
	return core
}
