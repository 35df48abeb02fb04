package calibrate

import (
	"cmp"
	"fmt"
)

// FromSpeeds works out the energy of a byte from the speeds of the link, in megabits a second, and the radio's power. It
// comes after the sources of that power. A speed of 0 is not known.
func (c *Calibration) FromSpeeds(up, down float64) error {
	radio := c.component(c.Radio, networkAPIs)
	if radio.ActiveWatts == 0 {
		return fmt.Errorf("a byte's energy needs the power of the radio %q: add a guided run with pings, a profile, or a --device that has it", c.Radio)
	}
	source := "the speed of " + c.Radio
	set := func(speed, joules *float64, megabits, watts float64, direction string) {
		if megabits > 0 {
			bytes := megabits * 1e6 / 8
			watts = cmp.Or(watts, radio.ActiveWatts)
			*speed, *joules = rounded(bytes), rounded(watts/bytes)
			source += fmt.Sprintf(", %g Mbit/s %s at %.4g W", megabits, direction, watts)
		}
	}
	set(&radio.BytesPerSecondUp, &radio.JoulesPerByteUp, up, c.sending, "up")
	set(&radio.BytesPerSecondDown, &radio.JoulesPerByteDown, down, c.receiving, "down")
	if c.sending == 0 {
		c.warnf("a byte's energy rests on the radio's active_watts, and is too low if those are of pings: add the phone's profile, which has the power of a transfer")
	}
	c.addSource(source)
	return nil
}
