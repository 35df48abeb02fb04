package attribute

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/profile"
)

// A segment is the time between two events of a thread. It begins where the one before it ends.
type segment struct {
	end int64
	// owner is an index into the trace's owners, perhaps with the bit stalled.
	owner uint32
	// share is the part of one run of its owner that the segment holds.
	share float32
}

// stalled marks the longest segment of a stall. Until [trace.findStalls], it marks that of every run long enough to be one.
const stalled = 1 << 31

// A tape grows by chunks, so that it is never copied.
const (
	chunkBits = 14
	chunkSize = 1 << chunkBits
)

// A tape is all the time of one thread. Its first segment is outside probed code, and has no beginning.
type tape struct {
	pid, tid int
	chunks   [][]segment
	room     []segment // what is left of the last chunk
	length   int
	// frames are those of the invocations under way, while the tape is recorded.
	frames []frame
	// broken says that events are missing from here on.
	broken bool
}

func (t *tape) at(i int) *segment { return &t.chunks[i>>chunkBits][i&(chunkSize-1)] }

func (t *tape) start() int64 { return t.at(0).end }

func (t *tape) end() int64 { return t.at(t.length - 1).end }

func (t *tape) add(s segment) int {
	if len(t.room) == 0 {
		t.grow()
	}
	t.room[0], t.room = s, t.room[1:]
	t.length++
	return t.length - 1
}

func (t *tape) grow() {
	if t.length >= chunkSize {
		t.room = make([]segment, chunkSize)
		t.chunks = append(t.chunks, t.room)
		return
	}
	// Most threads do little, so the first chunk starts small.
	first := make([]segment, max(2*t.length, 8))
	if t.length > 0 {
		copy(first, t.chunks[0])
	}
	t.chunks, t.room = [][]segment{first}, first[t.length:]
}

// find returns the segment that holds a moment, or nil.
func (t *tape) find(moment int64) *segment {
	if i := sort.Search(t.length, func(i int) bool { return t.at(i).end > moment }); i < t.length {
		return t.at(i)
	}
	return nil
}

// A frame is an invocation that has not ended.
type frame struct {
	method *method // not to be trusted until its first event
	// entry is the segment that ends when the invocation starts, or -1 once that time is known.
	entry int
	// pending has the segments of the path under way. Which path it is shows only when it ends.
	pending []int
}

// A call is one timed call.
type call struct {
	site       *owner
	start, end int64
}

// A trace is a recording's events, each thread's as a tape of 16 bytes an event.
type trace struct {
	profile    *profile.Profile
	components phone.Lookup
	tapes      []*tape
	owners     []*owner
	methods    map[*profile.Method]*method
	// calls has those that use a component, or are long enough for a meter to resolve.
	calls []call

	threads map[[2]int]*tape
	current *tape
	random  *rand.Rand
}

// shortestMeasured is the length, in nanoseconds, from which a call may get windows of its own.
const shortestMeasured = 500_000

func newTrace(p *profile.Profile, components phone.Lookup) *trace {
	return &trace{
		profile: p, components: components, owners: []*owner{outsideID: {kind: outside}, lostID: {kind: lost, id: lostID}},
		methods: map[*profile.Method]*method{}, threads: map[[2]int]*tape{}, random: rand.New(rand.NewPCG(1, 2)),
	}
}

// read records the events on one core while another decodes the next.
func (t *trace) read(ctx context.Context) error {
	const batches, batchSize = 8, 2048
	full, empty := make(chan []profile.Event, batches), make(chan []profile.Event, batches)
	for range batches - 1 {
		empty <- make([]profile.Event, 0, batchSize)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(full)
		batch := make([]profile.Event, 0, batchSize)
		err := t.profile.Events(func(e *profile.Event) error {
			if batch = append(batch, *e); len(batch) < batchSize {
				return nil
			}
			full <- batch
			select {
			case batch = <-empty:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		if err == nil {
			full <- batch
		}
		return cmp.Or(err, ctx.Err())
	})
	group.Go(func() error {
		for batch := range full {
			for i := range batch {
				if err := t.record(&batch[i]); err != nil {
					return err
				}
			}
			empty <- batch[:0]
		}
		return nil
	})
	return group.Wait()
}

// record adds an event to its thread's tape. Events come as they end, so the start of an invocation is filled in later.
func (t *trace) record(e *profile.Event) error {
	tape := t.tapeOf(e)
	for len(tape.frames) <= e.Depth {
		tape.open(e.Start)
	}
	f := &tape.frames[e.Depth]
	if f.method == nil || f.method.Method != e.Method {
		f.method = t.method(e.Method)
	}
	switch e.Kind {
	case profile.APICall:
		t.endCall(tape, f, e)
	case profile.PathRun:
		path, err := f.method.path(e.Path)
		if err != nil {
			return err
		}
		tape.enter(f, e.Start)
		t.endRun(tape, f, path, e)
	case profile.Invocation:
		tape.enter(f, e.Start)
		if e.End > tape.end() {
			f.pending = append(f.pending, tape.add(segment{end: e.End}))
		}
		if len(f.pending) > 0 {
			tape.settle(f.pending, f.method.rest)
		}
		tape.frames, tape.broken = tape.frames[:e.Depth], e.Unfinished
	}
	return nil
}

func (t *trace) tapeOf(e *profile.Event) *tape {
	found := t.current
	if found == nil || found.tid != e.TID || found.pid != e.PID {
		found = t.threads[[2]int{e.PID, e.TID}]
	}
	// Time goes back when another recording has the same ids.
	if found == nil || len(found.frames) == 0 && e.Start < found.end() {
		found = &tape{pid: e.PID, tid: e.TID}
		t.tapes, t.threads[[2]int{e.PID, e.TID}] = append(t.tapes, found), found
	}
	t.current = found
	return found
}

// open begins a frame, no later than the given time.
func (t *tape) open(latest int64) {
	depth, owner := len(t.frames), uint32(outsideID)
	if t.broken && depth == 0 {
		owner = lostID
	}
	entry := t.add(segment{end: latest, owner: owner})
	if depth > 0 {
		t.frames[depth-1].pending = append(t.frames[depth-1].pending, entry)
	}
	// What an earlier frame left is used again.
	t.frames = slices.Grow(t.frames, 1)[:depth+1]
	f := &t.frames[depth]
	f.entry, f.pending = entry, f.pending[:0]
}

// enter notes when a frame began, unless that is known.
func (t *tape) enter(f *frame, start int64) {
	if f.entry >= 0 {
		t.at(f.entry).end, f.entry = start, -1
	}
}

// settle gives the segments of one run to their owner. It returns their time, and the longest of them.
func (t *tape) settle(segments []int, o *owner) (self int64, longest int) {
	most := int64(-1)
	for _, i := range segments {
		s := t.at(i)
		length := s.end - t.at(i-1).end
		if self += length; length > most {
			most, longest = length, i
		}
		s.owner, s.share = o.id, float32(length)
	}
	for _, i := range segments {
		if s := t.at(i); self > 0 {
			s.share /= float32(self)
		} else {
			s.share = 1 / float32(len(segments))
		}
	}
	o.runs, o.events, o.nanos = o.runs+1, o.events+uint64(len(segments)), o.nanos+self
	return self, longest
}

func (t *trace) endRun(tape *tape, f *frame, path *owner, e *profile.Event) {
	self, longest := e.End-e.Start, tape.length
	if len(f.pending) == 0 {
		// Most runs enclose nothing.
		tape.add(segment{e.End, path.id, 1})
		path.runs, path.events, path.nanos = path.runs+1, path.events+1, path.nanos+self
	} else {
		f.pending = append(f.pending, tape.add(segment{end: e.End}))
		self, longest = tape.settle(f.pending, path)
		f.pending = f.pending[:0]
	}
	if self > shortestStall {
		tape.at(longest).owner |= stalled
	}
	if len(path.sample) < sampleSize {
		path.sample = append(path.sample, float32(self))
	} else if path.runs >= path.nextSample {
		path.sample[t.random.IntN(sampleSize)] = float32(self)
		path.nextSample = path.runs + 1 + t.random.Uint64N(2*path.runs/sampleSize)
	}
}

func (t *trace) endCall(tape *tape, f *frame, e *profile.Event) {
	site := t.site(f.method, e)
	first := len(f.pending)
	if tape.end() <= e.Start {
		f.pending = append(f.pending, tape.add(segment{end: e.Start}))
		first++
	} else {
		// The call has called back into the app, so its start lies within a segment. That goes to whichever has more of it.
		for ; first > 0; first-- {
			if i := f.pending[first-1]; tape.at(i).end-e.Start <= e.Start-tape.at(i-1).end || first == 1 && f.entry >= 0 {
				break
			}
		}
	}
	f.pending = append(f.pending, tape.add(segment{end: e.End}))
	tape.settle(f.pending[first:], site)
	f.pending = f.pending[:first]
	if site.component >= 0 || e.End-e.Start >= shortestMeasured {
		t.calls = append(t.calls, call{site, e.Start, e.End})
	}
}
