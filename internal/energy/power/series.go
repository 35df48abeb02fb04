package power

import (
	"cmp"
	"math"
	"slices"
)

// A series is readings with their times. A reading that is missing is NaN.
type series struct{ times, values []float64 }

func (s series) clone() series { return series{slices.Clone(s.times), slices.Clone(s.values)} }

// sorted returns the series in order of time.
func (s series) sorted() series {
	if slices.IsSorted(s.times) {
		return s
	}
	order := make([]int, len(s.times))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.times[a], s.times[b]) })
	var out series
	for _, i := range order {
		out.times, out.values = append(out.times, s.times[i]), append(out.values, s.values[i])
	}
	return out
}

// keep leaves, in place, the readings that pass a test. The test may look at the readings from i on.
func (s series) keep(test func(i int) bool) series {
	n := 0
	for i := range s.times {
		if test(i) {
			s.times[n], s.values[n] = s.times[i], s.values[i]
			n++
		}
	}
	return series{s.times[:n], s.values[:n]}
}

// spans reports whether the series has readings at two times.
func (s series) spans() bool { return len(s.times) > 1 && s.times[0] < s.times[len(s.times)-1] }

// typical returns the median of a thousand or so values from all over a list, without those that are 0 or missing.
// It is 0 if there are no others.
func typical(values []float64) float64 {
	var some []float64
	for _, stride := range []int{len(values)/1000 | 1, 1} {
		for i := 0; i < len(values); i += stride {
			if v := values[i]; v != 0 && !math.IsNaN(v) {
				some = append(some, v)
			}
		}
		if len(some) > 0 {
			slices.Sort(some)
			return some[len(some)/2]
		}
	}
	return 0
}

// A gauge gives the latest reading of a series at times that do not fall. Before the first it gives the first.
type gauge struct {
	series
	next   int
	latest float64
}

func newGauge(s series) *gauge {
	g := &gauge{series: s}
	if i := slices.IndexFunc(s.values, func(v float64) bool { return !math.IsNaN(v) }); i >= 0 {
		g.latest = s.values[i]
	}
	return g
}

// at moves on by one reading at most among those of this very time, so that rows which share a stamp stay paired.
func (g *gauge) at(time float64) float64 {
	for g.next < len(g.times) && g.times[g.next] <= time {
		if v := g.values[g.next]; !math.IsNaN(v) {
			g.latest = v
		}
		if g.next++; g.times[g.next-1] == time {
			break
		}
	}
	return g.latest
}
