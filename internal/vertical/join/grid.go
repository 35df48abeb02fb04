package join

import (
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/regress"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

const (
	// Only the busiest threads are looked at, and only at so many samples and moments each, to bound time and memory.
	maxTracks  = 6
	maxMarks   = 1 << 15
	maxTicks   = 1 << 22
	blockTicks = 1 << 10
	minTick    = 20_000 // nanoseconds

	// A state is what the trace says that a thread did: outside all probed methods, which is 0, or in one of them, or in
	// a timed call. A class is where a sample fell. Past these numbers, several share one.
	states    = 64
	firstCall = states / 2
	classes   = 16
)

// A grid is a trace looked at in even steps, and so of bounded size, beside the samples.
type grid struct {
	// Tick 0 is at start, on the trace's clock.
	start, tick int64
	tracks      []track
	// first and last are the times of the first and the last of all samples.
	first, last int64
}

// A track is one thread's part of a grid.
type track struct {
	states []uint8
	// before has the ticks spent in each state before each block.
	before [][states]int32
	marks  []mark
}

type mark struct {
	time  int64
	class uint8
	// bytecode says that it is not in native code or the kernel.
	bytecode bool
}

// newGrid reads the events twice, and puts the samples' times through clock. It returns nil if the busiest threads have
// no event that lasts.
func newGrid(p *sampled.Profile, threads *threadSet, clock func(int64) int64, events source) (*grid, error) {
	busiest := threads.busiest()[:min(len(threads.all), maxTracks)]
	g := &grid{start: math.MaxInt64, tracks: make([]track, len(busiest)), first: clock(p.Samples[0].Time)}
	g.last = max(g.first, clock(p.Samples[len(p.Samples)-1].Time))
	trackOf := slices.Repeat([]int{none}, len(threads.all))
	var places table[sampled.Frame]
	for i, th := range busiest {
		trackOf[th.number] = i
		for some := range slices.Chunk(th.samples, len(th.samples)/maxMarks+1) {
			s := some[0]
			f := leafOf(p, p.Stacks[p.Samples[s].Stack])
			place := sampled.Frame{Layer: f.Layer, Method: f.Method}
			if f.Layer == sampled.Native {
				place.Library = f.Library
			}
			g.tracks[i].marks = append(g.tracks[i].marks, mark{
				time:  min(max(clock(p.Samples[s].Time), g.first), g.last),
				class: uint8(places.id(place) % classes), bytecode: f.Layer != sampled.Native && f.Layer != sampled.Kernel,
			})
		}
	}
	end := int64(math.MinInt64)
	err := events(func(e *profile.Event) error {
		if th := threads.of(e); th != nil && trackOf[th.number] != none {
			g.start, end = min(g.start, e.Start), max(end, e.End)
		}
		return nil
	})
	if err != nil || end <= g.start {
		return nil, err
	}
	g.tick = max(minTick, int64(usualGap(p, busiest[0].samples))/4, (end-g.start)/maxTicks+1)
	return g, g.fill(end, events, func(e *profile.Event) int {
		if th := threads.of(e); th != nil {
			return trackOf[th.number]
		}
		return none
	})
}

// fill gives each tick the state of the innermost event around it.
func (g *grid) fill(end int64, events source, trackOf func(*profile.Event) int) error {
	ticks := func(time int64) int { return int((time - g.start + g.tick - 1) / g.tick) }
	// done has each track's stretches of ticks that have a state, in order.
	type stretch struct{ from, to int }
	done := make([][]stretch, len(g.tracks))
	for i := range g.tracks {
		g.tracks[i].states = make([]uint8, ticks(end))
	}
	var methods table[*profile.Method]
	var callees table[string]
	err := events(func(e *profile.Event) error {
		i := trackOf(e)
		// A recording may have grown since it was last read.
		if i == none || e.Kind == profile.PathRun || e.Start < g.start || e.End > end {
			return nil
		}
		from, to := ticks(e.Start), ticks(e.End)
		if from >= to {
			return nil
		}
		state := uint8(1 + methods.id(e.Method)%(firstCall-1))
		if e.Kind == profile.APICall {
			state = uint8(firstCall + callees.id(e.Callee)%(states-firstCall))
		}
		inner := done[i]
		for at := to - 1; at >= from; at-- {
			if n := len(inner) - 1; n >= 0 && inner[n].from <= at && at < inner[n].to {
				at, inner = inner[n].from, inner[:n]
			} else {
				g.tracks[i].states[at] = state
			}
		}
		done[i] = append(inner, stretch{from, to})
		return nil
	})
	for i := range g.tracks {
		t := &g.tracks[i]
		var spent [states]int32
		for block := range slices.Chunk(t.states, blockTicks) {
			t.before = append(t.before, spent)
			for _, state := range block {
				spent[state]++
			}
		}
		t.before = append(t.before, spent)
	}
	return err
}

// spentBefore returns the ticks in each state from the grid's start up to one.
func (t *track) spentBefore(tick int64) [states]int32 {
	tick = min(max(tick, 0), int64(len(t.states)))
	spent := t.before[tick/blockTicks]
	for _, state := range t.states[tick-tick%blockTicks : tick] {
		spent[state]++
	}
	return spent
}

// leafOf returns the frame that a sample belongs to: the innermost, or the method that the interpreter was seen to run.
func leafOf(p *sampled.Profile, stack []sampled.FrameID) *sampled.Frame {
	leaf := &p.Frames[stack[0]]
	if leaf.Layer == sampled.Bytecode {
		for _, id := range stack {
			if f := &p.Frames[id]; f.Kind != sampled.Machine {
				return f
			} else if !sampled.IsLibart(f.Library) {
				break
			}
		}
	}
	return leaf
}

// usualGap returns the median time between some samples and the ones before them of their threads, in nanoseconds.
func usualGap(p *sampled.Profile, samples []int32) float64 {
	var gaps []float64
	previous := map[int32]int64{}
	for _, i := range samples {
		s := &p.Samples[i]
		if before, found := previous[s.Thread]; found {
			gaps = append(gaps, float64(s.Time-before))
		}
		previous[s.Thread] = s.Time
	}
	return regress.Median(gaps)
}
