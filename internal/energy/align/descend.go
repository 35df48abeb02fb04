package align

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/dexwright/dexwright/internal/energy/regress"
)

// A stop is where a descent was at some level, and what it found in the end.
type stop struct {
	placement
	level int
	found *match
}

// near returns the match that a guess leads to, if it is right to within a window.
func (m *matcher) near(guess float64) *match {
	if len(m.sums) == 0 {
		return m.judge(placement{offset: guess})
	}
	nearest := m.descend(guess, m.narrow)
	if m.wide > m.narrow {
		if wider := m.descend(guess, m.wide); wider.lead(nearest) > bareLead {
			return wider
		}
	}
	return nearest
}

// descend improves an offset that is right to within a window of some level, with ever narrower windows.
func (m *matcher) descend(offset float64, from int) *match {
	p, margin := placement{offset: offset}, m.width(from)
	var stops []stop
	for level, spots := from, m.spots(p, from); level >= 0; level-- {
		edges, before := m.around(spots, level), p
		weights, width := m.settle(&p, edges, level, m.width(level)/4)
		// An app changes many times in a slow log's sample, so slopes over a quarter of one only lead near the best fit.
		if level == 0 && m.step < m.period/4 {
			weights, width = m.settle(&p, edges, level, m.step)
		}
		// Narrower windows have more noise. Where that outweighs their sharpness, the wider ones have the last word.
		if width > 2*margin {
			p = before
		} else {
			margin = width
		}
		if found := m.joins(p, level); found != nil {
			return found
		}
		stops, spots = append(stops, stop{placement: p, level: level}), m.follow(p, spots, level-1, weights)
	}
	found := m.judge(p)
	found.margin = math.Hypot(margin, m.step/4) // nothing is known of the activity within a bin
	for _, s := range stops {
		s.found = found
		m.passed = append(m.passed, s)
	}
	return found
}

// joins returns the match of an earlier descent that was at the same place, well within a window, or nil. Most descents
// end at the one true match.
func (m *matcher) joins(p placement, level int) *match {
	for _, s := range m.passed {
		if s.level == level && level > 0 && m.moves(p.offset-s.offset, p.drift-s.drift) < m.width(level)/32 {
			return s.found
		}
	}
	return nil
}

// moves returns how far a shift and a drift move the end of the recording that they move more.
func (m *matcher) moves(shift, drift float64) float64 {
	return max(math.Abs(shift), math.Abs(shift+drift*m.end))
}

// settle improves a placement until it stops moving. It returns the watts of each series, and the margin.
func (m *matcher) settle(p *placement, edges []int, level int, nudge float64) (weights []float64, margin float64) {
	const mostSteps = 6
	for range mostSteps {
		var moved float64
		if weights, moved, margin = m.improve(p, edges, level, nudge); moved < max(nudge/50, margin/4) {
			break
		}
	}
	return weights, margin
}

// improve takes one step of Gauss and Newton's method, with slopes over a nudge each way. It returns the watts of each
// series, how far it moved either end of the recording, and the margin of the end that is less sure.
func (m *matcher) improve(p *placement, edges []int, level int, nudge float64) (weights []float64, moved, margin float64) {
	fit, changes, _ := m.explain(*p, edges, level)
	if fit == nil {
		return nil, 0, math.Inf(1)
	}
	weights = fit.Coefficients
	var used []int
	for series, w := range weights {
		if w > 0 {
			used = append(used, series)
		}
	}
	// The columns are a shift, a drift, and the series. Their watts are not known either, and one that follows another, as
	// a tail does its call, can stand in for a shift. The last row is the prior.
	earlier, later := placement{p.offset - nudge, p.drift}, placement{p.offset + nudge, p.drift}
	x := mat.NewDense(len(edges)+1, 2+len(used), nil)
	for i, edge := range edges {
		row := x.RawRowView(i)
		row[0] = (m.predict(later, edge, level, weights) - m.predict(earlier, edge, level, weights)) / (2 * nudge)
		row[1] = row[0] * p.elapsed(m.log.Times[edge])
		for j, series := range used {
			row[2+j] = changes.At(i, series)
		}
	}
	x.Set(len(edges), 1, fit.Scale/usualDrift)
	step, err := regress.Solve(x, append(fit.Residuals, -p.drift*fit.Scale/usualDrift), regress.Options{Lags: 2})
	if err != nil {
		return weights, 0, math.Inf(1)
	}
	shift, drift := step.Coefficients[0], step.Coefficients[1]
	moved = m.moves(shift, drift)
	share := min(1, 2*nudge/max(moved, math.SmallestNonzeroFloat64)) // the slopes hold no further
	p.offset, p.drift = p.offset+share*shift, p.drift+share*drift
	marginAt := func(elapsed float64) float64 {
		return step.Margin(append([]float64{1, elapsed}, make([]float64, len(used))...))
	}
	return weights, moved, max(marginAt(0), marginAt(m.end))
}
