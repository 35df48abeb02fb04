package join

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/energy/regress"
	"github.com/dexwright/dexwright/internal/vertical/resolve"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

// PowerOptions are all optional.
type PowerOptions struct {
	// Trace is the result of [Trace], whose anchors tie the samples' clock to the log's.
	Trace *Traced
	// Offset is the log's time, in seconds, of the first sample.
	Offset *float64
	// Device gives the idle power, where the log does not show it.
	Device *phone.Model
}

// Energy says how a power log was shared out. The samples' Joules, IdleJoules and OtherJoules add up to Joules.
type Energy struct {
	// Joules is what the log measured in the Seconds from the first sample to the last.
	Joules  float64 `json:"joules"`
	Seconds float64 `json:"seconds"`
	// IdleJoules is what the phone would have used anyway, at IdleWatts. IdleFrom is "fit", "device" or "unknown".
	IdleJoules float64 `json:"idle_joules"`
	IdleWatts  float64 `json:"idle_watts"`
	IdleFrom   string  `json:"idle_from"`
	// OtherJoules is the energy above idle that no sample accounts for. Noise can make it negative.
	OtherJoules float64 `json:"other_joules"`
	// Watts has the fitted power of one busy thread in each layer that was sampled.
	Watts map[string]float64 `json:"watts"`
	// Offset is the log's time of the first sample, and AlignedBy is "anchors", "offset" or "correlation".
	Offset    float64 `json:"offset_seconds"`
	AlignedBy string  `json:"aligned_by"`
}

// Summary is a few sentences for a report.
func (e *Energy) Summary() string {
	idle := fmt.Sprintf("%.3g J idle (%.3g W)", e.IdleJoules, e.IdleWatts)
	if e.IdleFrom == idleUnknown {
		idle = "with the idle power among it"
	}
	return fmt.Sprintf("The log has %.3g J in %s: %.3g J for the samples, %s, and %.3g J unexplained. The first sample is at %.4f s of the log, by %s.",
		e.Joules, span(e.Seconds), e.Joules-e.IdleJoules-e.OtherJoules, idle, e.OtherJoules, e.Offset, e.AlignedBy)
}

const (
	layers = int(sampled.Kernel) + 1
	// A window is long enough for this many samples of one thread, so that their count measures its work.
	samplesPerWindow = 16
	maxWindows       = 20_000
	// maxFactor bounds a window's energy over the fit's. It is as far above 1 as 0 is below, so noise gives no bias.
	maxFactor = 2
)

// A slice is the CPU time that a sample stands for.
type slice struct {
	sample int32
	layer  sampled.Layer
	// time is on the clock that is aligned with the log.
	time    int64
	seconds float64
	window  *window
}

// A window is a stretch of the log that was measured.
type window struct {
	seconds, joules float64
	// busy has the seconds of CPU time in each layer.
	busy [layers]float64
}

// Power sets the Joules of each sample of one event: the first that measures CPU time, or else the first. An error does
// not name the log.
func Power(p *sampled.Profile, log *power.Log, o PowerOptions) (*Energy, error) {
	work, gap := slicesOf(p, o.Trace)
	if gap == 0 {
		return nil, errors.New("too few samples were taken on the CPU to share its energy among them: sample for longer")
	}
	alignment, err := alignSlices(p, log, work, o)
	if err != nil {
		return nil, err
	}
	p.Warnings = append(p.Warnings, alignment.Warnings...)
	windows := cutWindows(log, alignment, work, gap)
	if len(windows) == 0 {
		return nil, errors.New("nothing was measured while the samples were taken: give the log of the same run")
	}
	fit, err := fitWatts(p, windows, o.Device)
	if err != nil {
		return nil, err
	}
	e := &Energy{IdleWatts: fit.idle, IdleFrom: fit.idleFrom, Watts: map[string]float64{}, Offset: alignment.Offset, AlignedBy: string(alignment.Source)}
	for _, w := range windows {
		e.Joules, e.Seconds = e.Joules+w.joules, e.Seconds+w.seconds
	}
	e.IdleJoules = fit.idle * e.Seconds
	e.OtherJoules = e.Joules - e.IdleJoules
	unmeasured := 0
	for _, s := range work {
		if s.window == nil {
			unmeasured++
			continue
		}
		e.Watts[s.layer.String()] = fit.watts[s.layer]
		if expected := floats.Dot(fit.watts[:], s.window.busy[:]); expected > 0 {
			factor := min(max((s.window.joules-fit.idle*s.window.seconds)/expected, 0), maxFactor)
			p.Samples[s.sample].Joules = factor * fit.watts[s.layer] * s.seconds
			e.OtherJoules -= p.Samples[s.sample].Joules
		}
	}
	if unmeasured > len(work)/100 {
		warnf(p, "the power log measured nothing for %d%% of the samples, which have no energy: log the whole run", 100*unmeasured/len(work))
	}
	return e, nil
}

// slicesOf returns the samples that get energy, and the usual seconds between those of one thread.
func slicesOf(p *sampled.Profile, trace *Traced) (work []slice, gap float64) {
	event := slices.IndexFunc(p.Events, func(e sampled.Event) bool { return e.Timed && e.Name != resolve.OffCPU })
	if event < 0 {
		event = slices.IndexFunc(p.Events, func(e sampled.Event) bool { return !e.Timed })
	}
	var chosen []int32
	var periods []float64
	for i, s := range p.Samples {
		if int(s.Event) == event {
			chosen, periods = append(chosen, int32(i)), append(periods, float64(s.Period))
		}
	}
	if gap = usualGap(p, chosen) / 1e9; gap == 0 {
		return nil, 0
	}
	secondsEach := 1e-9
	if !p.Events[event].Timed {
		secondsEach = gap / max(regress.Median(periods), 1)
	}
	for _, i := range chosen {
		s := &p.Samples[i]
		time := s.Time
		if trace != nil {
			time = trace.monotonic(time)
		}
		work = append(work, slice{sample: i, layer: leafOf(p, p.Stacks[s.Stack]).Layer, time: time, seconds: float64(s.Period) * secondsEach})
	}
	return work, gap
}

func alignSlices(p *sampled.Profile, log *power.Log, work []slice, o PowerOptions) (*align.Alignment, error) {
	start, end := work[0].time, work[len(work)-1].time
	// Without a trace, the samples' clock stands in for the monotonic one, and is tied only to the same clock.
	var processes []profile.Process
	tied := func(anchor func(time int64) profile.Anchor) []profile.Process {
		return []profile.Process{{Anchors: []profile.Anchor{anchor(start), anchor(end)}}}
	}
	switch {
	case o.Trace != nil:
		processes = o.Trace.processes
	case p.Clock == sampled.Monotonic && log.Clock == power.Monotonic, p.Clock == sampled.Boot && log.Clock == power.Boot:
		processes = tied(func(time int64) profile.Anchor { return profile.Anchor{Monotonic: time, Boot: time} })
	case p.Clock == sampled.Realtime && (log.Clock == power.Unix || log.UnixOrigin != 0):
		onUnix := *log
		onUnix.Clock = power.Unix
		log, processes = &onUnix, tied(func(time int64) profile.Anchor { return profile.Anchor{Monotonic: time, Wall: time - wallError} })
	}
	activity := align.NewActivity(log, start, processes)
	var series table[sampled.Layer]
	for _, s := range work {
		half := int64(s.seconds * 1e9 / 2)
		activity.Add(int(series.id(s.layer)), s.time-half, s.time+half, 1)
	}
	return align.Find(log, start, processes, activity, align.Options{Offset: o.Offset})
}

// cutWindows cuts the log at its own edges, and puts each slice into the window that holds it, if that was measured.
func cutWindows(log *power.Log, alignment *align.Alignment, work []slice, gap float64) (windows []*window) {
	from := max(alignment.LogTime(work[0].time)-gap/2, log.Start())
	end := min(alignment.LogTime(work[len(work)-1].time)+gap/2, log.End())
	least := max(samplesPerWindow*gap, (end-from)/maxWindows)
	if !math.IsInf(alignment.Margin, 1) {
		least = max(least, min(4*alignment.Margin, (end-from)/minWindows/4))
	}
	for from < end {
		to := end
		if edge := sort.SearchFloat64s(log.Times, from+least); edge < len(log.Times) {
			to = min(log.Times[edge], end)
		}
		var w *window
		if log.Covers(from, to) {
			w = &window{seconds: to - from, joules: log.Energy(from, to)}
			windows = append(windows, w)
		}
		for ; len(work) > 0 && alignment.LogTime(work[0].time) < to; work = work[1:] {
			if s := &work[0]; w != nil && alignment.LogTime(s.time) >= from {
				s.window = w
				w.busy[s.layer] += s.seconds
			}
		}
		from = to
	}
	return windows
}
