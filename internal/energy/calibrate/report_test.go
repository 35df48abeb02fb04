package calibrate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatIsWrongWithAReportIsSaid(t *testing.T) {
	const head = `{"version": 1, "measure": "energy", `
	for text, said := range map[string]string{
		"Energy: the log has":               "not a whole report",
		head:                                "not a whole report",
		`{"version": 2, "probe": 1}`:        "use a newer one",
		`{"version": 1, "measure": "time"}`: "measures time",
		head + `"probe": {"joules": 1e-7, "low": 0, "high": null}}`:                           "leaves a probe's energy open",
		head + `"probe": {"joules": 1e-7, "low": 8e-8, "high": 1.5e-7}}`:                      "only to within 50%",
		head + `"probe": {"joules": 1e-7, "low": 1e-7, "high": 1e-7}, "warnings": ["drift"]}`: `this warning: "drift"`,
	} {
		path := filepath.Join(t.TempDir(), "report.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var c Calibration
		if err := c.FromReport(path); err != nil {
			c.Warnings = append(c.Warnings, err.Error())
		}
		if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], said) || !strings.HasPrefix(c.Warnings[0], path) {
			t.Errorf("%s gave %q, want %q", text, c.Warnings, said)
		}
	}
}
