package join

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

const (
	maxBins    = 1 << 17
	candidates = 12
	// decisive is the gain in log-likelihood that rules a placement out. It is far more than chance gives, since
	// samples come in runs.
	decisive = 12
	// maxDrift is how fast the kernel lets a time server pull the monotonic clock.
	maxDrift = 500e-6
)

// A placement leads from the sampler's clock to the trace's.
type placement struct {
	// offset holds in the middle of the samples.
	offset int64
	drift  float64
	score  float64
}

func (g *grid) monotonic(at placement, time int64) int64 {
	return time + at.offset + int64(at.drift*float64(time-g.first-(g.last-g.first)/2))
}

// estimate finds the offset at which the trace best tells when each thread was sampled, and in what code.
func (t *Traced) estimate(p *sampled.Profile, threads *threadSet, events source) error {
	g, err := newGrid(p, threads, unchanged, events)
	if err != nil {
		return err
	} else if g == nil {
		return errors.New("the trace has no event of the threads that were sampled most: give the recording of the run that was sampled")
	}
	offsets, width := g.peaks()
	// The scheduler's clock is often close to the monotonic one, so 0 is tried too, and first.
	var found []placement
	for _, offset := range append([]int64{0}, offsets...) {
		found = append(found, g.climb(placement{offset: offset}, 2*width))
	}
	top := slices.MaxFunc(found, func(a, b placement) int { return cmp.Compare(a.score, b.score) })
	best := top
	if found[0].score > top.score-decisive/4 {
		best = found[0]
	}
	best = g.withDrift(best)
	margin := max(g.reach(best, 1), g.reach(best, -1))
	for _, other := range found {
		if other.score > best.score-decisive {
			margin = max(margin, other.offset-best.offset, best.offset-other.offset)
		}
	}
	t.Clock, t.Margin, t.monotonic = byEstimate, float64(margin)/1e9, func(time int64) int64 { return g.monotonic(best, time) }
	if margin > (g.last-g.first)/20 {
		warnf(p, "the samples are on a clock that the trace lacks, and they fit it about as well up to %s away, so their methods may be wrong: %s",
			span(t.Margin), clockCure(p))
	} else {
		warnf(p, "the samples are on a clock that the trace lacks, so its offset was estimated, to within %s, and shorter calls are blurred: %s",
			span(t.Margin), clockCure(p))
	}
	return nil
}

// judge scores a placement by the log-likelihood of the samples, if each state of a thread gives each class at a rate
// of its own. A long call that only waits explains nothing by holding all the samples, since its rate is then low.
func (g *grid) judge(at placement) placement {
	at.score = 0
	tickOf := func(time int64) int64 {
		return int64(math.Round(float64(g.monotonic(at, time)-g.start) / float64(g.tick)))
	}
	from, to := tickOf(g.first), tickOf(g.last)+1
	for _, t := range g.tracks {
		var counts [states][classes]int32
		for _, m := range t.marks {
			var state uint8
			if tick := tickOf(m.time); tick >= 0 && tick < int64(len(t.states)) {
				state = t.states[tick]
			}
			counts[state][m.class]++
		}
		var lengths [states]int64
		lengths[0] = to - from
		early, late := t.spentBefore(from), t.spentBefore(to)
		for state := 1; state < states; state++ {
			lengths[state] = int64(late[state] - early[state])
			lengths[0] -= lengths[state]
		}
		for state := range counts {
			for _, n := range counts[state] {
				if n > 0 {
					at.score += float64(n) * math.Log(float64(n)/float64(lengths[state]))
				}
			}
		}
	}
	return at
}

// climb moves a placement to the best one nearby, in steps that halve.
func (g *grid) climb(at placement, step int64) placement {
	at = g.judge(at)
	for ; step >= g.tick/4; step /= 2 {
		around := at
		for _, move := range []int64{-step, -step / 2, step / 2, step} {
			if other := g.judge(placement{offset: around.offset + move, drift: at.drift}); other.score > at.score {
				at = other
			}
		}
	}
	return at
}

// withDrift lets one clock run faster than the other, if that fits decisively better.
func (g *grid) withDrift(steady placement) placement {
	at, length := steady, float64(g.last-g.first)
	for step := maxDrift / 2; step*length > float64(g.tick); step /= 2 {
		around := at
		for _, move := range []float64{-step, step} {
			if other := g.climb(placement{offset: around.offset, drift: around.drift + move}, int64(step*length/4)); other.score > at.score {
				at = other
			}
		}
	}
	if at.score > steady.score+decisive {
		return at
	}
	return steady
}

// reach returns how far a placement must be moved in one direction to be ruled out.
func (g *grid) reach(at placement, direction int64) int64 {
	distance, whole := g.tick, g.last-g.first+g.tick*int64(len(g.tracks[0].states))
	for distance < whole && g.judge(placement{offset: at.offset + direction*distance, drift: at.drift}).score > at.score-decisive {
		distance += distance / 2
	}
	return distance
}

// peaks returns the offsets at which samples of bytecode best meet probed methods, and the others timed calls. They are
// good to a width.
func (g *grid) peaks() (offsets []int64, width int64) {
	sampling, tracing := g.last-g.first, g.tick*int64(len(g.tracks[0].states))
	width = max(4*g.tick, (sampling+tracing)/(maxBins-2)+1)
	size := 4
	for int64(size) < (sampling+tracing)/width+2 {
		size *= 2
	}
	fft := fourier.NewFFT(size)
	sum := make([]complex128, size/2+1)
	for _, t := range g.tracks {
		for _, bytecode := range []bool{true, false} {
			samples, trace := make([]float64, size), make([]float64, size)
			for _, m := range t.marks {
				if m.bytecode == bytecode {
					samples[(m.time-g.first)/width]++
				}
			}
			for at, state := range t.states {
				if state != 0 && (state < firstCall) == bytecode {
					trace[int64(at)*g.tick/width]++
				}
			}
			// Without their mean, the samples would fit any long stretch of one state.
			during := samples[:sampling/width+1]
			floats.AddConst(-floats.Sum(during)/float64(len(during)), during)
			ofSamples := fft.Coefficients(nil, samples)
			for i, c := range fft.Coefficients(nil, trace) {
				sum[i] += c * cmplx.Conj(ofSamples[i])
			}
		}
	}
	fits := fft.Sequence(nil, sum)
	var lags []int
	for i, fit := range fits {
		if fit > 0 && fit >= fits[(i+1)%size] && fit > fits[(i+size-1)%size] {
			lags = append(lags, i)
		}
	}
	slices.SortStableFunc(lags, func(a, b int) int { return cmp.Compare(fits[b], fits[a]) })
	for _, lag := range lags[:min(len(lags), candidates)] {
		if int64(lag) > tracing/width {
			lag -= size
		}
		offsets = append(offsets, g.start-g.first+int64(lag)*width)
	}
	return offsets, width
}
