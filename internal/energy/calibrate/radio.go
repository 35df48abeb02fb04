package calibrate

import (
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/regress"
)

// A figure counts as found if it is this many standard deviations of the idle noise.
const significant = 4

// wakeSeconds is the start of a burst of pings, in which the radio may still be connecting.
const wakeSeconds = 2

func (c *Calibration) takeRadio(r *run) {
	// The edge of a burst is smeared over a sample.
	margin := min(r.period, 1)
	var active, connection, tailSeconds, tailJoules []float64
	for _, from := range pings {
		end := from + pingSeconds
		if !r.measured(from, end+quietSeconds-1) {
			continue
		}
		watts := r.watts(from+wakeSeconds, end-margin) - r.idle
		active = append(active, watts)
		connection = append(connection, (r.watts(from-margin, from+wakeSeconds)-r.idle)*(wakeSeconds+margin)-watts*wakeSeconds)
		seconds, joules := r.tail(end)
		tailSeconds, tailJoules = append(tailSeconds, seconds), append(tailJoules, joules)
	}
	if len(active) < len(pings) {
		c.warnf("the log has %d of the %d bursts of the radio whole: record all three minutes, unplugged", len(active), len(pings))
	}
	if len(active) == 0 {
		return
	}
	watts := regress.Median(active)
	if watts < significant*r.noise/math.Sqrt(pingSeconds-wakeSeconds) {
		c.warnf("the radio was not found, since the pings drew no more than idle: give the script an address, and check that the meter or the rails take in the radio")
		return
	}
	radio := c.component(c.Radio, networkAPIs)
	radio.ActiveWatts, radio.ConnectionJoules, radio.TailWatts, radio.TailSeconds = rounded(watts), 0, 0, 0
	if c.sending > 0 { // a transfer draws no less than pings do, whatever the maker says
		c.sending, c.receiving = max(c.sending, watts), max(c.receiving, watts)
	}
	if joules := regress.Median(connection); joules > max(significant*r.noise*math.Sqrt(wakeSeconds), 0.05*watts*wakeSeconds) {
		radio.ConnectionJoules = rounded(joules)
	}
	seconds, joules := regress.Median(tailSeconds), regress.Median(tailJoules)
	// The script's own timing is good to a few hundredths of a second.
	switch shortest := max(2*r.period, 0.1); {
	case seconds < shortest:
		c.warnf("no tail was found: the radio has none that lasts over %.2g s and stands out from the noise", shortest)
	case seconds > quietSeconds-3:
		c.warnf("no tail was found, since the power did not fall back to idle in %d s: stop what else uses the network, and run again", quietSeconds)
	default:
		radio.TailSeconds, radio.TailWatts = rounded(seconds), rounded(joules/seconds)
		if least, most := slices.Min(tailSeconds), slices.Max(tailSeconds); most > 1.5*least+shortest {
			c.warnf("the tails lasted from %.3g s to %.3g s, perhaps through other traffic: the median is taken", least, most)
		}
	}
}

// tail returns the length and the energy of the raised power that follows a time, or zeros.
func (r *run) tail(from float64) (seconds, joules float64) {
	const step = 0.01
	excess := func(seconds float64) float64 { return (r.watts(from, from+seconds) - r.idle) * seconds }
	best := func(score func(seconds float64) float64) (seconds float64) {
		most := 0.0
		for i := 1.0; i*step <= quietSeconds-1; i++ {
			if s := score(i * step); s > most {
				most, seconds = s, i*step
			}
		}
		return seconds
	}
	// This is the one step down that fits best, by least squares.
	first := best(func(s float64) float64 { return excess(s) / math.Sqrt(s) })
	if first == 0 || excess(first) < significant*r.noise*math.Sqrt(first) {
		return 0, 0
	}
	// A radio may come down in several steps, so the tail goes on while a fair part of that height is left.
	floor := max(excess(first)/first/5, 2*r.noise)
	if seconds = best(func(s float64) float64 { return excess(s) - floor*s }); seconds == 0 {
		return 0, 0
	}
	return seconds, excess(seconds)
}
