package powersim

import (
	"cmp"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dexwright/dexwright/profile"
)

// A line is a line of source, whose file is as in com/x/A.java.
type line struct {
	file   string
	number int
}

func lineOf(m *profile.Method, in profile.Instruction) line {
	return line{path.Join(path.Dir(m.Class[1:]), m.SourceFile), int(in.Line)}
}

// A Simulation is a trace on a simulated phone and meter: what was planted, and what the meter read.
type Simulation struct {
	trace *Trace
	seed  uint64 // of the phone
	clock clock

	// The truth, in joules above idle.
	lines  map[line]float64   // of instructions
	calls  map[string]float64 // by callee, without tails
	tails  float64
	probes int // events, not joules

	// The code is instructions and probes, and the rest is all else above idle.
	code, rest, read series
}

// Simulate plants costs on a trace. The seed picks the opcodes' costs, the meter's clock and the noise.
func Simulate(t *Trace, seed uint64) (*Simulation, error) { return simulate(t, seed, seed, 0) }

// SimulateFor is Simulate with a meter that runs for at least some time.
func SimulateFor(t *Trace, seed uint64, least time.Duration) (*Simulation, error) {
	return simulate(t, seed, seed, least)
}

// Events returns the number of timestamps in the trace, less the few of exceptions.
func (s *Simulation) Events() int { return s.probes }

func simulate(t *Trace, phoneSeed, meterSeed uint64, least time.Duration) (*Simulation, error) {
	costs, random := opcodeCosts(rand.New(rand.NewPCG(phoneSeed, 1))), rand.New(rand.NewPCG(meterSeed, 2))
	s := &Simulation{trace: t, seed: phoneSeed, clock: newClock(random, t.Start(), max(t.end, t.Start()+int64(least))), lines: map[line]float64{}, calls: map[string]float64{}}
	for _, m := range t.profile.Methods {
		for _, in := range m.Instructions {
			if in.Count > 0 {
				s.lines[lineOf(m, in)] += float64(in.Count) * costs[in.Op]
			}
		}
	}
	s.rest = make(series, s.clock.samples)
	var radio []span
	var err error
	s.code, s.probes, err = s.spread(func(_ *profile.Method, in profile.Instruction) float64 { return costs[in.Op] }, probeJoules,
		func(e *profile.Event, own []span) {
			if e.Kind == profile.APICall {
				s.calls[e.Callee] += s.draw(wattsOf(e.Callee), own...)
				if strings.HasPrefix(e.Callee, radioCallee) {
					radio = append(radio, span{e.Start, e.End})
				}
			} else if e.Method.Name == "collect" && e.Method.String() == collector {
				s.draw(collectorWatts, own...)
			}
		})
	if err != nil {
		return nil, err
	}
	s.addTails(radio)
	s.addBursts(random)
	s.read = measure(random, s.code, s.rest)
	return s, nil
}

func wattsOf(callee string) float64 {
	for _, api := range timedAPIs {
		if strings.HasPrefix(callee, api.callee) {
			return api.watts
		}
	}
	return 0
}

// spread returns the energy of the code in each sample, and the number of probe events. A path's instructions are spread
// evenly over its own time, and a probe's energy falls at its timestamp. Each event is passed on to also.
func (s *Simulation) spread(cost func(*profile.Method, profile.Instruction) float64, probe float64, also func(*profile.Event, []span)) (series, int, error) {
	paths := map[*profile.Method]map[int]float64{}
	for _, m := range s.trace.profile.Methods {
		paths[m] = map[int]float64{}
		for _, p := range m.Paths {
			for _, part := range p.Spans {
				for _, in := range m.Instructions[part.Start:part.End] {
					paths[m][p.ID] += cost(m, in)
				}
			}
		}
	}
	code, events := make(series, s.clock.samples), 0
	stamp := func(at int64) {
		code[int(s.clock.position(at))] += probe
		events++
	}
	err := s.trace.walk(func(e *profile.Event, own []span) {
		if e.Kind != profile.PathRun {
			stamp(e.Start)
		}
		if e.Kind != profile.Invocation {
			stamp(e.End)
		}
		if e.Kind == profile.PathRun {
			joules, total := paths[e.Method][e.Path], nanoseconds(own)
			for _, part := range own {
				share := 1 / float64(len(own))
				if total > 0 {
					share = float64(part.end-part.start) / float64(total)
				}
				code.add(s.clock.position(part.start), s.clock.position(part.end), joules*share)
			}
		}
		also(e, own)
	})
	return code, events, err
}

// draw adds a power to the rest for some spans, and returns its energy.
func (s *Simulation) draw(watts float64, spans ...span) float64 {
	for _, part := range spans {
		s.rest.add(s.clock.position(part.start), s.clock.position(part.end), watts*float64(part.end-part.start)*1e-9)
	}
	return watts * float64(nanoseconds(spans)) * 1e-9
}

func (s *Simulation) addTails(uses []span) {
	slices.SortFunc(uses, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i, use := range uses {
		end := use.end + tailSeconds*1e9
		if i+1 < len(uses) {
			end = max(use.end, min(end, uses[i+1].start))
		}
		s.tails += s.draw(tailWatts, span{use.end, end})
	}
}

func (s *Simulation) addBursts(random *rand.Rand) {
	const between = 1 / burstsPerSecond / sampleSeconds
	for at := between * random.ExpFloat64(); at < float64(len(s.rest)); at += between * random.ExpFloat64() {
		seconds := burstSeconds * random.ExpFloat64()
		s.rest.add(at, at+seconds/sampleSeconds, burstWatts*seconds)
	}
}
