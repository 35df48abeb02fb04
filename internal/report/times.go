package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/report/timeline"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// A timing is the elapsed time of a method or a callee, in nanoseconds, summed over threads.
type timing struct {
	name                 string
	calls                uint64
	self, total, longest int64
}

// A level is what has ended at one depth of a thread's stack, and so belongs to the frame below when that ends.
type level struct {
	time int64
	// totals has the time of each method at this depth and above. A recursive call adds nothing to it.
	totals map[*timing]int64
}

// times sums a trace's events, in memory that does not grow with their number.
type times struct {
	methods    map[*profile.Method]*timing
	callees    map[string]*timing
	threads    map[timeline.Thread][]level
	unfinished int
}

func sumTimes(events func(func(*profile.Event) error) error) (*times, error) {
	t := &times{methods: map[*profile.Method]*timing{}, callees: map[string]*timing{}, threads: map[timeline.Thread][]level{}}
	err := events(func(e *profile.Event) error {
		switch e.Kind {
		case profile.Invocation:
			t.invocation(e, count(t.methods, e.Method, e))
		case profile.APICall:
			count(t.callees, e.Callee, e).total += e.End - e.Start
		}
		return nil
	})
	for _, stack := range t.threads {
		for _, l := range stack {
			for method, time := range l.totals {
				method.total += time
			}
		}
	}
	return t, err
}

func count[K comparable](timings map[K]*timing, key K, e *profile.Event) *timing {
	t := timings[key]
	if t == nil {
		t = &timing{}
		timings[key] = t
	}
	t.calls, t.longest = t.calls+1, max(t.longest, e.End-e.Start)
	return t
}

func (t *times) invocation(e *profile.Event, method *timing) {
	thread := timeline.ThreadOf(e)
	stack := t.threads[thread]
	for len(stack) < e.Depth+2 {
		stack = append(stack, level{totals: map[*timing]int64{}})
		t.threads[thread] = stack
	}
	own, inner, time := &stack[e.Depth], &stack[e.Depth+1], e.End-e.Start
	method.self += max(time-inner.time, 0)
	own.time, inner.time = own.time+time, 0
	if e.Unfinished {
		t.unfinished++
	}
	inner.totals[method] = time
	if len(inner.totals) > len(own.totals) {
		own.totals, inner.totals = inner.totals, own.totals
	}
	for m, time := range inner.totals {
		own.totals[m] += time
	}
	clear(inner.totals)
}

// writeTimes writes the methods and the calls out of the app that took longest.
func writeTimes(out io.Writer, r *coverage.Report, o Options) error {
	t, err := sumTimes(r.Profile.Events)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Elapsed time on %s. Dropped events: %s. Calls that had not ended: %s.\n",
		words.Count(len(t.threads), "thread"), words.Number(dropped(r.Profile)), words.Number(t.unfinished))
	for m, timing := range t.methods {
		timing.name = coverage.JavaName(r.Code(m).Original.Member)
	}
	WriteTop(out, o, longestFirst(t.methods), []string{"self", "total", "longest", "calls", "method"}, func(t *timing) []string {
		return []string{duration(t.self), duration(t.total), duration(t.longest), words.Number(t.calls), t.name}
	})
	for callee, timing := range t.callees {
		timing.name = coverage.JavaName(r.Original(timeline.Callee(&profile.Event{Callee: callee})))
	}
	WriteTop(out, o, longestFirst(t.callees), []string{"total", "longest", "calls", "API or native method"}, func(t *timing) []string {
		return []string{duration(t.total), duration(t.longest), words.Number(t.calls), t.name}
	})
	return nil
}

func dropped(p *profile.Profile) (n uint64) {
	for _, process := range p.Processes {
		n += process.Dropped
	}
	return n
}

func longestFirst[K comparable](timings map[K]*timing) []*timing {
	return slices.SortedFunc(maps.Values(timings), func(a, b *timing) int {
		return cmp.Or(cmp.Compare(b.self, a.self), cmp.Compare(b.total, a.total), strings.Compare(a.name, b.name))
	})
}

// duration uses one unit, so that a column can be read at a glance.
func duration(nanoseconds int64) string {
	micro := uint64(max(nanoseconds, 0)+500) / 1000
	return fmt.Sprintf("%s.%03d ms", words.Number(micro/1000), micro%1000)
}
