package attribute

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/phone"
)

// findTails returns the time for which each call keeps its component awake after it: the whole tail, or the part until
// the component's next call (the paper's equation 2). It also returns the calls that find their component asleep.
func findTails(calls []call, components []phone.Component) (tails, wakes []call) {
	slices.SortStableFunc(calls, func(a, b call) int { return cmp.Compare(a.start, b.start) })
	// Of calls that overlap, the one that ends last has the tail.
	latest := make([]call, len(components))
	tailOf := func(c call) call {
		return call{c.site, c.end, c.end + int64(1e9*components[c.site.component].TailSeconds)}
	}
	keep := func(tail call) {
		if tail.end > tail.start {
			tails = append(tails, tail)
		}
	}
	for _, c := range calls {
		if c.site.component < 0 {
			continue
		}
		last := &latest[c.site.component]
		if last.site == nil || tailOf(*last).end <= c.start {
			wakes = append(wakes, c)
		}
		if last.site != nil && c.end < last.end {
			continue
		}
		if last.site != nil {
			tail := tailOf(*last)
			tail.end = min(tail.end, c.start)
			keep(tail)
		}
		*last = c
	}
	for _, last := range latest {
		if last.site != nil {
			keep(tailOf(last))
		}
	}
	return tails, wakes
}
