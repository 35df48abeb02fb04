package powersim

import (
	"cmp"
	"context"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dexwright/dexwright/profile"
)

// Conditions say what the estimator is given.
type Conditions struct {
	Rail         bool // a log at 4 Hz, not 5 kHz
	NoOffset     bool // it must find the offset by correlation
	Uncalibrated bool // the device file lacks the probes' cost
}

// Write writes the log and the device file into a folder, and returns the flags that pass them to the command.
func (s *Simulation) Write(dir string, c Conditions) ([]string, error) {
	log, device := filepath.Join(dir, "power.csv"), filepath.Join(dir, "device.json")
	flags, write := []string{"--power", log, "--device", device}, writeMonsoon
	if c.Rail {
		write = writeRail
	}
	if !c.NoOffset {
		flags = append(flags, "--offset", strconv.FormatFloat(s.clock.offset, 'f', 6, 64))
	}
	return flags, cmp.Or(write(log, s.read), writeDevice(device, !c.Uncalibrated))
}

// Examine runs the command on a simulation.
func (l Lab) Examine(ctx context.Context, s *Simulation, c Conditions) (*Report, error) {
	dir, err := os.MkdirTemp(l.Dir, "exam")
	if err != nil {
		return nil, err
	}
	flags, err := s.Write(dir, c)
	if err != nil {
		return nil, err
	}
	return l.Attribute(ctx, s.trace, flags...)
}

// Marks compare a report with what was planted. Errors are shares of the truth.
type Marks struct {
	// CallError adds up each callee's error, so that none cancel. It leaves out the tails, which are told to the
	// estimator and would swamp it.
	CallError, TailError float64
	// TopTen is how many of the ten lines whose instructions cost most are among the report's ten.
	TopTen int
	// Held is the share of all lines that ran whose interval holds the planted value.
	Held float64
	// HalfWidth is the median, over the ten costliest lines, of half the interval over the planted value.
	HalfWidth float64
	// LineError is the median error of those ten.
	LineError float64
	// OffsetError is in seconds.
	OffsetError float64
}

// Mark compares a report of the simulation with its truth.
func (s *Simulation) Mark(r *Report) Marks {
	found, calls, tails := r.byLine(), map[string]float64{}, 0.0
	for _, api := range r.APIs {
		calls[api.Callee] += api.Active.Joules
		tails += api.Tail.Joules
	}
	m := Marks{CallError: distance(calls, s.calls) / sum(slices.Collect(maps.Values(s.calls))), OffsetError: math.Abs(r.Alignment.Offset - s.clock.offset)}
	if s.tails > 0 {
		m.TailError = math.Abs(tails/s.tails - 1)
	}
	for l, planted := range s.lines {
		if f, ok := found[l]; ok && f.Low <= planted && planted <= f.high() {
			m.Held += 1 / float64(len(s.lines))
		}
	}
	theirs := costliest(found, func(f figure) float64 { return f.Joules })
	var widths, misses []float64
	for _, l := range costliest(s.lines, func(joules float64) float64 { return joules }) {
		if slices.Contains(theirs, l) {
			m.TopTen++
		}
		widths = append(widths, (found[l].high()-found[l].Low)/2/s.lines[l])
		misses = append(misses, math.Abs(found[l].Joules/s.lines[l]-1))
	}
	m.HalfWidth, m.LineError = median(widths), median(misses)
	return m
}

// A Prediction is how well a report's costs predict a run that the estimator never saw.
type Prediction struct {
	R2, AccumulatedError float64
	// BestR2 is that of the planted costs, which only the noise keeps from 1.
	BestR2 float64
}

// Predict tests a report on another run of the same app, on the same phone but with other noise. Each instruction is
// given the mean cost that the report has for one of its line. As in the paper, the energy to be predicted is that of the
// code with its probes: the meter's, less idle, calls, tails and outliers. Only samples in which code ran count, since
// telling them from idle ones would be no feat.
func (s *Simulation) Predict(r *Report, other *Trace) (Prediction, error) {
	second, err := simulate(other, s.seed, ^s.seed, 0)
	if err != nil {
		return Prediction{}, err
	}
	found, executed := r.byLine(), map[line]float64{}
	for _, m := range s.trace.profile.Methods {
		for _, in := range m.Instructions {
			executed[lineOf(m, in)] += float64(in.Count)
		}
	}
	predicted, _, err := second.spread(func(m *profile.Method, in profile.Instruction) float64 {
		l := lineOf(m, in)
		return found[l].Joules / max(executed[l], 1)
	}, r.Probe.Joules, func(*profile.Event, []span) {})
	if err != nil {
		return Prediction{}, err
	}
	var measured, theirs, planted []float64
	for i, joules := range second.code {
		if joules > 0 {
			measured = append(measured, second.read[i]-idleWatts*sampleSeconds-second.rest[i])
			theirs, planted = append(theirs, predicted[i]), append(planted, joules)
		}
	}
	return Prediction{rSquared(measured, theirs), math.Abs(sum(theirs)/sum(measured) - 1), rSquared(measured, planted)}, nil
}

func rSquared(measured, predicted []float64) float64 {
	mean, missed, spread := sum(measured)/float64(len(measured)), 0.0, 0.0
	for i, y := range measured {
		missed += (y - predicted[i]) * (y - predicted[i])
		spread += (y - mean) * (y - mean)
	}
	return 1 - missed/spread
}

// distance adds up the differences between two maps.
func distance(a, b map[string]float64) (total float64) {
	for key, v := range a {
		total += math.Abs(v - b[key])
	}
	for key, v := range b {
		if _, both := a[key]; !both {
			total += v
		}
	}
	return total
}

// costliest returns the ten costliest lines.
func costliest[V any](lines map[line]V, cost func(V) float64) []line {
	all := slices.SortedFunc(maps.Keys(lines), func(a, b line) int {
		return cmp.Or(cmp.Compare(cost(lines[b]), cost(lines[a])), cmp.Compare(a.file, b.file), cmp.Compare(a.number, b.number))
	})
	return all[:min(10, len(all))]
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
