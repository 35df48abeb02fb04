package align

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/energy/regress"
)

const (
	// usualDrift is the standard deviation of the drift before anything is known of it. Crystals are a few times better.
	usualDrift = 3e-4
	// mostSpots bounds the places at which activity and power are compared, whatever the log's length.
	mostSpots = 512
	// fewestRows is the least on which a comparison means anything.
	fewestRows = 8
)

// A matcher compares activity with power over windows of 1<<level samples. What it compares is always the change
// from one window to the next, which it names by the index of the log's edge between them.
type matcher struct {
	log          *power.Log
	period       float64
	step         float64   // seconds a bin
	begin, end   float64   // of the activity, in seconds from the start
	sums         []*series // those that are not empty
	narrow, wide int       // the levels at which the search starts
}

func newMatcher(log *power.Log, activity *Activity) *matcher {
	m := &matcher{log: log, period: log.Period()}
	if activity == nil {
		return m
	}
	m.step = activity.step
	for i := range activity.series {
		if s := &activity.series[i]; s.end > 0 {
			s.sum()
			m.sums = append(m.sums, s)
			m.begin, m.end = min(m.begin, float64(s.first)*m.step-prelude), max(m.end, float64(s.end)*m.step-prelude)
		}
	}
	levelOf := func(width float64) int { return int(math.Ceil(math.Log2(max(1, width/m.period)))) }
	// The windows must hide the drift, and be few enough to transform quickly.
	length, span := log.End()-log.Start(), m.end-m.begin
	m.narrow = levelOf(max(span*usualDrift/2, min(length/(1<<14), max(span/256, length/(1<<17)))))
	m.wide = max(m.narrow, levelOf(span/256))
	return m
}

func (m *matcher) width(level int) float64 { return math.Ldexp(m.period, level) }

// until returns the sum of a series up to some seconds from the start.
func (m *matcher) until(series int, elapsed float64) float64 {
	return m.step * m.sums[series].until((prelude+elapsed)/m.step)
}

// A placement puts the recording at offset + elapsed × (1 + drift) in the log.
type placement struct{ offset, drift float64 }

func (p placement) elapsed(logTime float64) float64 { return (logTime - p.offset) / (1 + p.drift) }

// A match is a placement and how good it is.
type match struct {
	placement
	margin float64
	levels []agreement
}

// An agreement is a correlation, and about how many independent values it rests on.
type agreement struct{ r, n float64 }

// fisher returns a measure of the correlation whose standard error is 1/√n. It stops short of a perfect one, so that
// errors of rounding cannot tell two matches apart.
func (a agreement) fisher() float64 { return math.Atanh(min(a.r, 0.995)) }

// outclasses reports whether another leaves several times as much unexplained. That rules out even one that rests on so
// few values that its standard error would not.
func (a agreement) outclasses(other agreement) bool {
	return 1-other.r*other.r > 5*max(1-a.r*a.r, 0.01)
}

// lead returns by how many standard errors a match is better than another, or than chance for nil.
func (m *match) lead(other *match) float64 {
	lead, _ := m.leadAt(other)
	return lead
}

// leadAt also returns the level at which the two differ most.
func (m *match) leadAt(other *match) (lead float64, level int) {
	for i, mine := range m.levels {
		z := mine.fisher() * math.Sqrt(mine.n)
		if other != nil && other.levels[i].n > 0 && mine.n > 0 {
			// However many the windows, where their edges happen to fall moves a correlation by some tenth.
			theirs := other.levels[i]
			luck := max(mine.fisher(), theirs.fisher()) / 10
			z = (mine.fisher() - theirs.fisher()) / math.Sqrt(1/mine.n+1/theirs.n+luck*luck)
		} else if other != nil {
			z -= other.levels[i].fisher() * math.Sqrt(other.levels[i].n)
		}
		if math.Abs(z) > math.Abs(lead) {
			lead, level = z, i
		}
	}
	return lead, level
}

func (m *match) correlation() float64 {
	_, level := m.leadAt(nil)
	return m.levels[level].r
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
		spots = m.follow(p, spots, level-1, weights)
	}
	found := m.judge(p)
	found.margin = math.Hypot(margin, m.step/4) // nothing is known of the activity within a bin
	return found
}

// judge measures a placement at every level.
func (m *matcher) judge(p placement) *match {
	found := &match{placement: p, margin: m.width(m.wide), levels: make([]agreement, m.wide+1)}
	if len(m.sums) == 0 {
		return found
	}
	for level, spots := m.wide, m.spots(p, m.wide); level >= 0; level-- {
		var weights []float64
		edges := m.around(spots, level)
		if fit, _, y := m.explain(p, edges, level); fit != nil {
			weights = fit.Coefficients
			explained := 1 - floats.Dot(fit.Residuals, fit.Residuals)/floats.Dot(y, y)
			// Neighbouring changes share a window.
			floats.Sub(y, fit.Residuals)
			found.levels[level] = agreement{math.Sqrt(max(0, explained)), min(float64(len(edges)-len(m.sums)-2), spread(y)) / 2}
		}
		spots = m.follow(p, spots, level-1, weights)
	}
	return found
}

// spread returns over how many values a series is spread: about its length for noise, and few for a few spikes, which
// would match any other spikes.
func spread(series []float64) float64 {
	if floats.Norm(series, 2) == 0 {
		return 0
	}
	return 3 * math.Pow(floats.Norm(series, 2)/floats.Norm(series, 4), 4)
}

// spots returns the edges between all the windows of a level, from just before the recording to just after it.
func (m *matcher) spots(p placement, level int) (spots []int) {
	n := 1 << level
	first, last := sort.SearchFloat64s(m.log.Times, p.offset+m.begin), sort.SearchFloat64s(m.log.Times, p.offset+m.end)
	for edge := first - n; edge <= last+n; edge += n {
		spots = append(spots, edge)
	}
	return spots
}

// follow returns the spots for a level from those of the level above. Once there are enough, it keeps of each few the
// one where the activity changes most.
func (m *matcher) follow(p placement, spots []int, level int, weights []float64) (next []int) {
	if level < 0 {
		return nil
	}
	finer := m.around(spots, level)
	if len(finer) <= mostSpots || weights == nil {
		return finer[:min(len(finer), 4*mostSpots)]
	}
	for few := range slices.Chunk(finer, (len(finer)+mostSpots-1)/mostSpots) {
		best, most := few[0], 0.0
		for _, edge := range few {
			if change := math.Abs(m.predict(p, edge, level, weights)); change > most {
				best, most = edge, change
			}
		}
		next = append(next, best)
	}
	return next
}

// around returns the spots and their neighbours, as far as the log has both their windows.
func (m *matcher) around(spots []int, level int) []int {
	n, times := 1<<level, m.log.Times
	edges := make([]int, 0, 3*len(spots))
	for _, spot := range spots {
		for edge := spot - n; edge <= spot+n; edge += n {
			if edge >= n && edge+n < len(times) && m.log.Covers(times[edge-n], times[edge+n]) {
				edges = append(edges, edge)
			}
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// change returns by how much a series is higher in the window after an edge than in the one before.
func (m *matcher) change(p placement, edge, level, series int) float64 {
	t0, t1, t2 := m.log.Times[edge-1<<level], m.log.Times[edge], m.log.Times[edge+1<<level]
	middle := m.until(series, p.elapsed(t1))
	return (m.until(series, p.elapsed(t2))-middle)/(t2-t1) - (middle-m.until(series, p.elapsed(t0)))/(t1-t0)
}

func (m *matcher) predict(p placement, edge, level int, weights []float64) (watts float64) {
	for series, w := range weights {
		if w > 0 {
			watts += w * m.change(p, edge, level, series)
		}
	}
	return watts
}

// explain fits the changes in power to those in the series, and returns both. The fit is nil if there are too few.
func (m *matcher) explain(p placement, edges []int, level int) (*regress.Fit, *mat.Dense, []float64) {
	if len(edges) < fewestRows+len(m.sums) {
		return nil, nil, nil
	}
	x, y := mat.NewDense(len(edges), len(m.sums), nil), make([]float64, len(edges))
	t, joules, n := m.log.Times, m.log.Joules, 1<<level
	for i, edge := range edges {
		y[i] = (joules[edge+n]-joules[edge])/(t[edge+n]-t[edge]) - (joules[edge]-joules[edge-n])/(t[edge]-t[edge-n])
		for series := range m.sums {
			x.Set(i, series, m.change(p, edge, level, series))
		}
	}
	fit, err := regress.Solve(x, y, regress.Options{NonNegative: true, SkipCovariance: true})
	if err != nil || floats.Norm(y, 2) == 0 {
		return nil, nil, nil
	}
	return fit, x, y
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
	moved = max(math.Abs(shift), math.Abs(shift+drift*m.end))
	share := min(1, 2*nudge/max(moved, math.SmallestNonzeroFloat64)) // the slopes hold no further
	p.offset, p.drift = p.offset+share*shift, p.drift+share*drift
	marginAt := func(elapsed float64) float64 {
		return step.Margin(append([]float64{1, elapsed}, make([]float64, len(used))...))
	}
	return weights, moved, max(marginAt(0), marginAt(m.end))
}
