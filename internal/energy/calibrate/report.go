package calibrate

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/dexwright/dexwright/internal/textfile"
)

const (
	reportVersion = 1
	// Probes take several times what the instructions do, so a figure that is less sure than this share is of little help.
	usefulMargin = 0.1
)

// FromReport takes the energy of a probe, with its margin, from the JSON of energy attribute. A guided run has no app, and
// so no probes.
func (c *Calibration) FromReport(path string) error {
	const cure = "give what energy attribute --power LOG --format json writes"
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	var report struct {
		Version int
		Measure string
		Probe   struct {
			Joules, Low float64
			High        *float64
		}
		Warnings []string
	}
	err = json.Unmarshal([]byte(text), &report)
	probe := report.Probe
	switch {
	case report.Version > reportVersion:
		return fmt.Errorf("%s: has version %d, and this dexwright reads up to %d: use a newer one", path, report.Version, reportVersion)
	case err == nil && report.Measure == "time":
		return fmt.Errorf("%s: measures time, not energy: %s", path, cure)
	case err != nil || report.Version < 1 || report.Measure != "energy":
		return fmt.Errorf("%s: is not a whole report of energy: %s", path, cure)
	case probe.High == nil || probe.Joules <= 0 || probe.Low > probe.Joules || probe.Joules > *probe.High:
		return fmt.Errorf("%s: leaves a probe's energy open: record for longer, or with a faster meter", path)
	}
	margin := max(probe.Joules-probe.Low, *probe.High-probe.Joules)
	c.Model.CPU.ProbeJoules, c.Model.CPU.ProbeMarginJoules = rounded(probe.Joules), rounded(margin)
	if margin > usefulMargin*probe.Joules {
		c.warnf("%s gives a probe's energy only to within %.0f%%: record more kinds of code, with a faster meter", path, 100*margin/probe.Joules)
	}
	for _, warning := range report.Warnings {
		c.warnf("%s has this warning: %q", path, warning)
	}
	c.addSource("the probes of " + filepath.Base(path))
	return nil
}
