// Package android sets up a stand-in for adb and a device. Its shell is Android's own, mksh, and its one runnable app,
// com.example.shop, runs on artrun. standin.sh describes the rest.
package android

import (
	_ "embed"
	"os"
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

//go:embed standin.sh
var standIn []byte

// A Device is what the stand-ins of one test share.
type Device struct {
	// Built is the folder with the outputs of build.sh.
	Built string

	script, artrun string
	// programs are the only ones that the device's shell has from this machine. Android 5 has them all.
	programs map[string]string
}

// NewDevice ends the test if a tool is missing.
func NewDevice(t testing.TB) *Device {
	t.Helper()
	d := &Device{
		Built: testapks.Android(t), script: filepath.Join(t.TempDir(), "standin.sh"), artrun: testapks.Tool(t, "artrun"),
		programs: map[string]string{"sh": testapks.Tool(t, "mksh")},
	}
	for _, name := range []string{"cat", "chmod", "mkdir", "rm", "sleep"} {
		d.programs[name] = testapks.Tool(t, name)
	}
	for _, name := range []string{"am", "app_process", "getprop", "monkey", "pidof", "pm", "run-as", "setprop", "simpleperf"} {
		d.programs[name] = d.script
	}
	testapks.Tool(t, "aapt2")
	testapks.Tool(t, "apkverifier")
	if err := os.WriteFile(d.script, standIn, 0o700); err != nil {
		t.Fatal(err)
	}
	return d
}

// Boot makes an empty device, emulator-5554 with Android 14, in the folder root. It returns the variables under which
// adb finds it. To end the app afterwards, run adb shell am force-stop com.example.shop.
func (d *Device) Boot(root string) (map[string]string, error) {
	for _, dir := range []string{"host", "system/bin", "sdcard", "data/app", "data/local/tmp", "processes", "properties"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o700); err != nil {
			return nil, err
		}
	}
	for name, text := range map[string]string{"serials": "emulator-5554\n", "level": "34\n", "user": "0\n", "properties/security.perf_harden": "1\n"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	for name, path := range d.programs {
		if err := os.Symlink(path, filepath.Join(root, "system", "bin", name)); err != nil {
			return nil, err
		}
	}
	return map[string]string{
		"DEVICE": root, "ARTRUN": d.artrun, "FRAMEWORK": filepath.Join(d.Built, "framework.dex"), "ANDROID_SERIAL": "",
		"HOST_PATH": os.Getenv("PATH"), "PATH": filepath.Join(root, "host") + string(os.PathListSeparator) + os.Getenv("PATH"),
	}, os.Symlink(d.script, filepath.Join(root, "host", "adb"))
}
