package perfdata

import (
	"cmp"
	"math"
	"slices"
)

// maxQueued bounds the bytes of the records that wait, in a file that marks no rounds.
const maxQueued = 256 << 20

// A queue puts records in the order of their times. perf empties one processor's buffer after another, and marks the
// end of each such round. No record after a mark is older than the newest one before the previous mark.
type queue struct {
	waiting []queued
	bytes   int
	// newest is the latest time so far, and settled what it was at the last mark.
	newest, settled uint64
	// ready has the records that nothing can precede any more.
	ready []Record
	// sampled says that a sample has come.
	sampled bool
}

type queued struct {
	time   uint64
	size   int
	record Record
}

// add takes a record that had a size in the file.
func (q *queue) add(r Record, size int) {
	time := r.origin().Time
	if time == 0 || time == math.MaxUint64 {
		// perf makes up such records for what was there before it began.
		q.ready = append(q.ready, r)
		return
	}
	q.waiting, q.newest = append(q.waiting, queued{time, size, r}), max(q.newest, time)
	if q.bytes += size; q.bytes > maxQueued {
		q.sort()
		q.release(q.waiting[len(q.waiting)/2].time)
	}
}

func (q *queue) endRound() {
	q.sort()
	q.release(q.settled)
	q.settled = q.newest
}

func (q *queue) finish() {
	q.sort()
	q.release(math.MaxUint64)
}

func (q *queue) sort() {
	slices.SortStableFunc(q.waiting, func(a, b queued) int { return cmp.Compare(a.time, b.time) })
}

// release makes the sorted records up to a time ready.
func (q *queue) release(until uint64) {
	n := 0
	for ; n < len(q.waiting) && q.waiting[n].time <= until; n++ {
		q.ready, q.bytes = append(q.ready, q.waiting[n].record), q.bytes-q.waiting[n].size
	}
	q.waiting = slices.Delete(q.waiting, 0, n)
}
