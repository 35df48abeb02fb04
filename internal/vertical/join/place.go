package join

import (
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

// A step is an event without its thread and times.
type step struct {
	kind   profile.EventKind
	method *profile.Method
	path   int
	pc     int32
	callee string
}

func stepOf(e *profile.Event) step {
	return step{kind: e.Kind, method: e.Method, path: e.Path, pc: e.PC, callee: e.Callee}
}

// none stands for no node.
const none = -1

// A node is an event that holds a sample. Its parent comes after it.
type node struct{ step, parent int32 }

// A callTree has the events that hold a sample, and no others.
type callTree struct {
	steps table[step]
	nodes []node
	// innermost has each sample's node.
	innermost []int32
	// events counts all that ended between their thread's first sample and its last.
	events int
}

func (c *callTree) any() bool {
	return slices.ContainsFunc(c.innermost, func(n int32) bool { return n != none })
}

// An orphan is a sample, or a node, that no event has enclosed yet.
type orphan struct {
	// time is that of its first sample.
	time     int64
	index    int32
	isSample bool
}

// placeSamples finds the events around each sample in one pass. A thread's events come as they end, so each adopts
// the latest orphans, back to its start, and becomes one itself. An event without samples costs a few comparisons.
func placeSamples(p *sampled.Profile, threads *threadSet, monotonic func(int64) int64, events source) (*callTree, error) {
	c := &callTree{innermost: slices.Repeat([]int32{none}, len(p.Samples))}
	type lane struct {
		// times has the samples' own, and next is the first that no event has ended after.
		times   []int64
		next    int
		orphans []orphan
	}
	lanes := make([]lane, len(threads.all))
	for i, th := range threads.all {
		// A correction of the clock must not change the order.
		latest := int64(math.MinInt64)
		for _, s := range th.samples {
			latest = max(latest, monotonic(p.Samples[s].Time))
			lanes[i].times = append(lanes[i].times, latest)
		}
	}
	return c, events(func(e *profile.Event) error {
		th := threads.of(e)
		if th == nil {
			return nil
		}
		l := &lanes[th.number]
		if l.next > 0 && l.next < len(l.times) {
			c.events++
		}
		if l.next > 0 && l.times[l.next-1] >= e.End {
			// A process's recordings have come out of order.
			l.next, _ = slices.BinarySearch(l.times, e.Start)
			l.orphans = l.orphans[:0]
		}
		for ; l.next < len(l.times) && l.times[l.next] < e.End; l.next++ {
			l.orphans = append(l.orphans, orphan{time: l.times[l.next], index: th.samples[l.next], isSample: true})
		}
		first, id := len(l.orphans), int32(len(c.nodes))
		for ; first > 0 && l.orphans[first-1].time >= e.Start; first-- {
			if o := l.orphans[first-1]; o.isSample {
				c.innermost[o.index] = id
			} else {
				c.nodes[o.index].parent = id
			}
		}
		if first < len(l.orphans) {
			c.nodes = append(c.nodes, node{step: c.steps.id(stepOf(e)), parent: none})
			l.orphans = append(l.orphans[:first], orphan{time: l.orphans[first].time, index: id})
		}
		return nil
	})
}
