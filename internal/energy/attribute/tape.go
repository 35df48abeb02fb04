package attribute

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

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

// stalled marks the longest segment of a stall. Until [trace.findStalls], it marks that of every run that has several, and
// is long enough to be one.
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
	last     []segment // of the chunks
	// room is how many segments the chunks can hold.
	length, room int
	// frames are those of the invocations under way, while the tape is recorded.
	frames []frame
	// broken says that events are missing from here on.
	broken bool
}

func (t *tape) at(i int) *segment { return &t.chunks[i>>chunkBits][i&(chunkSize-1)] }

func (t *tape) start() int64 { return t.at(0).end }

func (t *tape) end() int64 { return t.at(t.length - 1).end }

func (t *tape) add(s segment) int {
	i := t.length
	if i == t.room {
		t.grow()
	}
	t.last[i&(chunkSize-1)], t.length = s, i+1
	return i
}

func (t *tape) grow() {
	if t.length >= chunkSize {
		t.last = make([]segment, chunkSize)
		t.chunks, t.room = append(t.chunks, t.last), t.room+chunkSize
		return
	}
	// Most threads do little, so the first chunk starts small.
	first := make([]segment, max(2*t.length, 8))
	copy(first, t.last)
	t.chunks, t.last, t.room = [][]segment{first}, first, len(first)
}

// from returns the segments from the ith to the end of its chunk, which are quicker to go through than [tape.at].
func (t *tape) from(i int) []segment {
	return t.chunks[i>>chunkBits][i&(chunkSize-1) : min(chunkSize, t.length-i&^(chunkSize-1))]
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

// read records the events. Handing them to another core would take as long as recording them does.
func (t *trace) read(ctx context.Context) error {
	const between = 1 << 12 // events, from one look at the context to the next
	n := 0
	return t.profile.Events(func(e *profile.Event) error {
		if n++; n%between == 1 && ctx.Err() != nil {
			return ctx.Err()
		}
		return t.record(e)
	})
}

// record adds an event to its thread's tape. Events come as they end, so the start of an invocation is filled in later.
func (t *trace) record(e *profile.Event) error {
	tape := t.current
	if tape == nil || tape.tid != e.TID || tape.pid != e.PID || len(tape.frames) == 0 {
		tape = t.tapeOf(e)
	}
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
		path := f.method.path(e.Path)
		if path == nil {
			return fmt.Errorf("a recording of %v changed while it was read: stop the app, or copy its recordings first", e.Method)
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
	self := e.End - e.Start
	if len(f.pending) == 0 {
		// Most runs enclose nothing.
		tape.add(segment{e.End, path.id, 1})
		path.runs, path.events, path.nanos = path.runs+1, path.events+1, path.nanos+self
	} else {
		f.pending = append(f.pending, tape.add(segment{end: e.End}))
		var longest int
		if self, longest = tape.settle(f.pending, path); self > shortestStall {
			tape.at(longest).owner |= stalled
		}
		f.pending = f.pending[:0]
	}
	if path.runs >= path.nextSample {
		t.sample(path, self)
	}
}

// sample keeps the time of a run, at first of each and then of ever fewer.
func (t *trace) sample(path *owner, self int64) {
	if len(path.sample) < sampleSize {
		path.sample = append(path.sample, float32(self))
		return
	}
	path.sample[t.random.IntN(sampleSize)] = float32(self)
	path.nextSample = path.runs + 1 + t.random.Uint64N(2*path.runs/sampleSize)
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
