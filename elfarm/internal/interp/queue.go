package interp

// A queue hands out work in sweeps of rising keys. What is pushed behind the sweep waits for the next one.
type queue[T any] struct {
	now, later []queued[T] // now is a binary heap
	position   uint64
}

type queued[T any] struct {
	key  uint64
	item T
}

func (q *queue[T]) push(key uint64, item T) {
	if key <= q.position {
		q.later = append(q.later, queued[T]{key, item})
	} else {
		q.pushNow(key, item)
	}
}

// pushNow takes the sweep back to the item if need be.
func (q *queue[T]) pushNow(key uint64, item T) {
	q.now = append(q.now, queued[T]{key, item})
	for i := len(q.now) - 1; i > 0 && q.now[(i-1)/2].key > key; i = (i - 1) / 2 {
		q.now[i], q.now[(i-1)/2] = q.now[(i-1)/2], q.now[i]
	}
}

func (q *queue[T]) empty() bool { return len(q.now)+len(q.later) == 0 }

func (q *queue[T]) pop() (item T, ok bool) {
	if len(q.now) == 0 {
		for _, e := range q.later {
			q.pushNow(e.key, e.item)
		}
		if q.later, q.position = q.later[:0], 0; len(q.now) == 0 {
			return item, false
		}
	}
	first, n := q.now[0], len(q.now)-1
	q.now[0], q.now = q.now[n], q.now[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && q.now[child+1].key < q.now[child].key {
			child++
		}
		if q.now[i].key <= q.now[child].key {
			break
		}
		q.now[i], q.now[child] = q.now[child], q.now[i]
	}
	q.position = first.key
	return first.item, true
}
