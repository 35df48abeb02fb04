package calibrate

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/energy/regress"
)

// A run is a log in which the guided run has been found.
type run struct {
	log *power.Log
	// start is the log's time at which the script started, and period the length of its samples.
	start, period float64
	// idle is the idle power, and noise the standard deviation of one second's mean.
	idle, noise float64
}

// FromLog finds the guided run in the log that was read from a path, and takes from it what it can.
func (c *Calibration) FromLog(log *power.Log, path string) error {
	r := &run{log: log, period: log.Period()}
	if err := r.find(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	quiet := r.seconds(idle.From+1, idle.To-1)
	if len(quiet) < 5 {
		return fmt.Errorf("%s: lacks the idle part of the guided run, from %.0f s to %.0f s: record all three minutes, unplugged", path, r.start+idle.From, r.start+idle.To)
	}
	r.idle = regress.Median(slices.Clone(quiet))
	r.noise = max(spread(quiet, r.idle), 0.002*r.idle)
	c.makersIdle, c.Model.IdleWatts = false, rounded(r.idle)
	if mean := stat.Mean(quiet, nil); mean > 1.1*r.idle || r.noise > 0.1*r.idle {
		c.warnf("the phone was not quiet while it should have been idle (median %.3g W, mean %.3g W): close its apps and run again", r.idle, mean)
	}
	c.addSource(fmt.Sprintf("a guided run from %.2f s of %s (%s)", r.start, filepath.Base(path), log.Source))
	c.takeCPU(r)
	c.takeRadio(r)
	return nil
}

// spread is a standard deviation that a few bursts of other work do not move.
func spread(values []float64, centre float64) float64 {
	distances := make([]float64, len(values))
	for i, v := range values {
		distances[i] = math.Abs(v - centre)
	}
	return 1.4826 * regress.Median(distances)
}

// find sets start to where the bursts of the CPU fit the log best.
func (r *run) find() error {
	const (
		step             = 0.25
		leastCorrelation = 0.8
		longestPeriod    = 2
		longestLog       = 24 * 3600
		cure             = "dexwright energy calibrate, with no arguments, tells how to make one"
	)
	length := r.log.End() - r.log.Start()
	switch {
	case r.period > longestPeriod:
		return fmt.Errorf("has a sample every %.3g s, too few to show a guided run: record one a second or more", r.period)
	case length < idle.To-marker.From || length > longestLog:
		return fmt.Errorf("lasts %.4g s, and a guided run %d s: %s", length, runSeconds, cure)
	}
	pattern := make([]float64, int((marker.To-marker.From)/step))
	for i := range pattern {
		at := marker.From + float64(i)*step
		if slices.ContainsFunc(cpuBursts, func(b power.Interval) bool { return at >= b.From && at < b.To }) {
			pattern[i] = 1
		}
	}
	energy := make([]float64, int(length/step))
	for i := range energy {
		from := r.log.Start() + float64(i)*step
		energy[i] = r.log.Energy(from, from+step)
	}
	best := 0.0
	for i := 0; i+len(pattern) <= len(energy); i++ {
		// Of two runs that fit alike, the later is the one that the user meant to keep.
		if c := stat.Correlation(pattern, energy[i:i+len(pattern)], nil); c > best || c > best-0.02 && r.log.Start()+float64(i)*step > r.start+marker.To {
			best, r.start = c, r.log.Start()+float64(i)*step-marker.From
		}
	}
	if best < leastCorrelation {
		return errors.New("shows no guided run, which begins with three bursts of the CPU: " + cure)
	}
	r.refine(step)
	return nil
}

// refine moves start by what the edges of the bursts say. Around an edge, the energy tells how much of the time was
// busy, however slow the samples are.
func (r *run) refine(within float64) {
	reach := min(within+r.period, 1.4)
	var shifts []float64
	for _, b := range cpuBursts {
		busy := r.watts(b.From+reach, b.To-reach)
		for _, edge := range []struct{ at, outward float64 }{{b.From, -1}, {b.To, 1}} {
			beyond := edge.at + edge.outward*1.5*reach
			rest := r.watts(beyond-reach/2, beyond+reach/2)
			if share := (r.watts(edge.at-reach, edge.at+reach) - rest) / (busy - rest); share > 0 && share < 1 {
				shifts = append(shifts, edge.outward*(2*share-1)*reach)
			}
		}
	}
	if len(shifts) > 0 {
		r.start += regress.Median(shifts)
	}
}

// watts returns the mean power between two times of the plan.
func (r *run) watts(from, to float64) float64 {
	return r.log.Energy(r.start+from, r.start+to) / (to - from)
}

// seconds returns the power of each second that was measured between two times of the plan.
func (r *run) seconds(from, to float64) (watts []float64) {
	for at := from; at+1 <= to; at++ {
		if r.measured(at, at+1) {
			watts = append(watts, r.watts(at, at+1))
		}
	}
	return watts
}

// measured is true if gaps take at most a twentieth of the time, since a fast meter loses a few samples now and then.
func (r *run) measured(from, to float64) bool {
	from, to = r.start+from, r.start+to
	lost := max(r.log.Start()-from, 0) + max(to-r.log.End(), 0)
	for _, gap := range r.log.Gaps {
		lost += max(min(gap.To, to)-max(gap.From, from), 0)
	}
	return lost <= (to-from)/20
}

func (c *Calibration) takeCPU(r *run) {
	var each []float64
	for _, b := range cpuBursts {
		// The governor takes a moment to raise the frequency.
		if busy := r.seconds(b.From+1, b.To-1); len(busy) > 0 {
			each = append(each, regress.Median(busy)-r.idle)
		}
	}
	if len(each) == 0 || slices.Min(each) <= 0 {
		c.warnf("the CPU's power was not found: its bursts lie in gaps, or draw no more than the idle part of the run")
		return
	}
	c.Model.CPU.ActiveWatts = rounded(regress.Median(each))
	if least, most := slices.Min(each), slices.Max(each); most > 1.3*least {
		c.warnf("the CPU's bursts drew from %.3g W to %.3g W, perhaps on different cores: the median is taken", least, most)
	}
}
