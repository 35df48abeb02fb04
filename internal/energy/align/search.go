package align

import (
	"cmp"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	stepsPerWindow = 4
	peaksPerLevel  = 3
)

// search returns the distinct places where the recording fits best, the best first. It also looks for the best within
// reach of each guess.
func (m *matcher) search(guesses ...float64) []*match {
	if len(m.sums) == 0 {
		return nil
	}
	var matches []*match
	// Narrow windows find an app that changes quickly, and wide ones a slow app under much noise.
	for _, level := range slices.Compact([]int{m.narrow, m.wide}) {
		width := m.width(level)
		known := func(offset float64) bool {
			return slices.ContainsFunc(matches, func(o *match) bool { return math.Abs(o.offset-offset) < m.width(m.narrow) })
		}
		peaks := m.peaks(width)
		chosen := slices.Clone(peaks[:min(len(peaks), peaksPerLevel)])
		for _, guess := range guesses {
			if i := slices.IndexFunc(peaks, func(p peak) bool { return math.Abs(p.offset-guess) <= reach }); i >= peaksPerLevel {
				chosen = append(chosen, peaks[i])
			}
		}
		for _, p := range chosen {
			switch {
			case known(p.offset):
			case p.score >= peaks[0].score/5:
				if found := m.descend(p.offset, level); !known(found.offset) {
					matches = append(matches, found)
				}
			case len(matches) < 2: // it serves only to show how far the best is ahead
				matches = append(matches, m.judge(placement{offset: p.offset}))
			}
		}
	}
	// To lead is not transitive, so this is a selection sort.
	for i := range matches {
		for j := i + 1; j < len(matches); j++ {
			if matches[j].lead(matches[i]) > 0 {
				matches[i], matches[j] = matches[j], matches[i]
			}
		}
	}
	return matches
}

type peak struct{ offset, score float64 }

// peaks returns the offsets at which the activity correlates best with the power, the best first. It compares the
// changes from one window to the next, so that what else the phone does over longer times does not matter.
func (m *matcher) peaks(width float64) (peaks []peak) {
	step := width / stepsPerWindow
	changes := func(from, to float64, until func(float64) float64) []float64 {
		sums := make([]float64, max(0, int((to-from)/step)+1))
		for i := range sums {
			sums[i] = until(from + float64(i)*step)
		}
		for i := 0; i+2*stepsPerWindow < len(sums); i++ {
			sums[i] += sums[i+2*stepsPerWindow] - 2*sums[i+stepsPerWindow]
		}
		return sums[:max(0, len(sums)-2*stepsPerWindow)]
	}
	watts := changes(m.log.Start(), m.log.End(), m.log.Until)
	if len(watts) == 0 {
		return nil
	}
	from, to := m.begin-2*width, m.end+2*width // the app did nothing before and after
	var c *correlator
	for k := range m.sums {
		activity := changes(from, to, func(t float64) float64 { return m.until(k, t) })
		if c == nil {
			c = newCorrelator(watts, len(activity))
		}
		c.add(activity)
	}
	for i, score := range c.scores {
		if score > 0 && score == slices.Max(c.scores[max(0, i-stepsPerWindow):min(len(c.scores), i+stepsPerWindow+1)]) {
			peaks = append(peaks, peak{m.log.Start() + float64(i+c.firstLag)*step - from, score})
		}
	}
	slices.SortStableFunc(peaks, func(a, b peak) int { return cmp.Compare(b.score, a.score) })
	return peaks
}

// A correlator scores each lag of some series against one, at which half of the shorter overlaps the longer.
type correlator struct {
	fft      *fourier.FFT
	spectrum []complex128
	squares  []float64
	firstLag int
	// scores has, for each lag, the overlap times the sum of the squares of the positive correlations.
	scores []float64
}

func newCorrelator(fixed []float64, length int) *correlator {
	overlap := max(1, min(len(fixed), length)/2)
	c := &correlator{
		fft: fourier.NewFFT(1 << bits.Len(uint(len(fixed)+length))), squares: runningSquares(fixed),
		firstLag: overlap - length, scores: make([]float64, len(fixed)+length-2*overlap+1),
	}
	c.spectrum = c.transform(fixed)
	return c
}

func (c *correlator) transform(series []float64) []complex128 {
	padded := make([]float64, c.fft.Len())
	copy(padded, series)
	return c.fft.Coefficients(nil, padded)
}

func (c *correlator) add(series []float64) {
	spectrum := c.transform(series)
	for i := range spectrum {
		spectrum[i] = cmplx.Conj(spectrum[i]) * c.spectrum[i]
	}
	products, squares, n := c.fft.Sequence(nil, spectrum), runningSquares(series), c.fft.Len()
	// Where either is flat, the product is all rounding error.
	floor := 1e-12 * squares[len(series)] * c.squares[len(c.squares)-1]
	for i := range c.scores {
		lag := i + c.firstLag
		from, to := max(0, -lag), min(len(series), len(c.squares)-1-lag)
		product := products[(lag+n)%n] / float64(n)
		if norm := (squares[to] - squares[from]) * (c.squares[to+lag] - c.squares[from+lag]); product > 0 && norm > floor {
			c.scores[i] += float64(to-from) * product * product / norm
		}
	}
}

func runningSquares(series []float64) []float64 {
	sums := make([]float64, len(series)+1)
	for i, v := range series {
		sums[i+1] = sums[i] + v*v
	}
	return sums
}
