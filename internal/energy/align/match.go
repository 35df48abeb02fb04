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
	passed       []stop    // by the descents so far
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
	return m.step * m.sums[series].until(placeOf((prelude+elapsed)/m.step))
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

// A pair is the windows before and after an edge, in the activity's bins.
type pair struct {
	from, edge, to place
	before, after  float64 // turn a sum over each into a mean
}

func (m *matcher) pairAt(p placement, edge, level int) pair {
	t0, t1, t2 := m.log.Times[edge-1<<level], m.log.Times[edge], m.log.Times[edge+1<<level]
	rate := 1 / ((1 + p.drift) * m.step)
	zero := p.offset - prelude*(1+p.drift)
	return pair{placeOf((t0 - zero) * rate), placeOf((t1 - zero) * rate), placeOf((t2 - zero) * rate), m.step / (t1 - t0), m.step / (t2 - t1)}
}

// change returns by how much a series is higher in the second window than in the first.
func (w *pair) change(s *series) float64 {
	middle := s.until(w.edge)
	return (s.until(w.to)-middle)*w.after - (middle-s.until(w.from))*w.before
}

func (m *matcher) predict(p placement, edge, level int, weights []float64) (watts float64) {
	windows := m.pairAt(p, edge, level)
	for series, w := range weights {
		if w > 0 {
			watts += w * windows.change(m.sums[series])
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
		windows, row := m.pairAt(p, edge, level), x.RawRowView(i)
		for k, series := range m.sums {
			row[k] = windows.change(series)
		}
	}
	fit, err := regress.Solve(x, y, regress.Options{NonNegative: true, SkipCovariance: true})
	if err != nil || floats.Norm(y, 2) == 0 {
		return nil, nil, nil
	}
	return fit, x, y
}
