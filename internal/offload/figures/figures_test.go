package figures

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func read(t *testing.T, fields string) (map[string]string, error) {
	path := filepath.Join(t.TempDir(), "pixel.json")
	if err := os.WriteFile(path, []byte(`{"version": 1, `+fields+`}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestWhatAFileLacksIsTakenFromThePaperAndNamed(t *testing.T) {
	values, err := read(t, `"cpu": {"active_watts": 2}, "components": [{"name": "gps"}, {"name": "mobile", "tail_watts": 1, "tail_seconds": 3,
		"joules_per_byte_up": 1e-6, "joules_per_byte_down": 1e-6, "bytes_per_second_up": 1e6, "bytes_per_second_down": 1e6, "packet_bytes": 1400}]`)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"cpu.active_watts": "2", "cpu.highest_mhz": "0", "idle_watts": "0.090576", "radio.0.name": "mobile", "radio.0.connection_joules": "2.331",
		"radio.0.tail_seconds": "3", "radio.0.packet_bytes": "1400", "radio.1.name": "",
	} {
		if values[key] != want {
			t.Errorf("%s is %q, want %q", key, values[key], want)
		}
	}
	name, assumed := Describe(values)
	want := []string{"the phone has the built-in device's idle_watts", "mobile has the built-in device's connection_joules, round_trip_seconds"}
	if diff := cmp.Diff(want, assumed); diff != "" || name != "pixel.json" {
		t.Errorf("%s: %s", name, diff)
	}
}

func TestNamesStayOnOneLine(t *testing.T) {
	values, err := read(t, `"name": "a\tb\nc"`)
	if err != nil || values["name"] != "a b c" || values["radio.1.name"] != "mobile" {
		t.Errorf("got %v, %v", values, err)
	}
}

func TestRefusals(t *testing.T) {
	for fields, want := range map[string]string{
		`"components": [{"name": "a,b", "joules_per_byte_up": 1e-6}]`:         `radio "a,b"`,
		`"cpu": {"lowest_watts": 0.1, "lowest_mhz": 900, "highest_mhz": 300}`: "make no range",
		`"cpu": {"lowest_watts": 0.1, "lowest_mhz": 300, "highest_mhz": 2e9}`: "cpu.highest_mhz is",
	} {
		if _, err := read(t, fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", fields, err)
		}
	}
}
