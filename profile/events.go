package profile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dexwright/dexwright/internal/probemap"
)

// An Event is something that a thread did for a time. A thread's events nest: an Invocation holds PathRuns, which hold
// APICalls and Invocations.
type Event struct {
	Kind     EventKind
	PID, TID int
	// Start and End are in nanoseconds of CLOCK_MONOTONIC.
	Start, End int64
	// Depth is the number of probed frames below Method's.
	Depth  int
	Method *Method
	// Path is the id of a PathRun's path.
	Path int
	// PC and Callee are those of an APICall's instruction. The callee is as "Ljava/io/File;->exists()Z".
	PC     int32
	Callee string
	// Unfinished says that the recording lacks the end, so End is that of the thread's last event before.
	Unfinished bool
}

// EventKind tells what an [Event] is.
type EventKind uint8

// The kinds of event.
const (
	Invocation EventKind = iota // one call of a probed method
	PathRun                     // one path through it
	APICall                     // a call out of the app, or of a native method
)

// Events reads a trace's recordings again, and keeps only the threads' stacks in memory. A thread's events come in the
// order in which they end. The Event is reused. An error from visit ends the reading, and is returned.
//
// An invocation whose start the recording lacks seems to start at the thread's event before its first.
func (p *Profile) Events(visit func(*Event) error) error {
	if p.Mode != Trace && p.Mode != Calls {
		return fmt.Errorf("an app in mode %v records no times: instrument it with --mode trace", p.Mode)
	}
	r := replay{profile: p, visit: visit, meanings: map[uint32]*meaning{}}
	for _, path := range p.Recordings {
		in, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(r.file(in), in.Close()); err != nil {
			return err
		}
	}
	return nil
}

// A frame is an invocation that has not ended.
type frame struct {
	method           *Method
	start, pathStart int64
	call             *probemap.TimedCall // the one under way, if any
	callStart        int64
}

// A meaning is what an event's id says.
type meaning struct {
	method *Method
	path   int // or -1
	// call is set if one starts.
	call           *probemap.TimedCall
	enters, leaves bool
}

type replay struct {
	profile  *Profile
	visit    func(*Event) error
	meanings map[uint32]*meaning
	// unfolded lists the methods whose graphs were built for a meaning. A large app's would not all fit in memory.
	unfolded []*decoder
	process  Process
	event    Event
}

func (r *replay) file(in io.Reader) error {
	r.process = Process{}
	t := traceReader{process: &r.process, event: r.step, gap: func(l *lane) error {
		err := r.abandon(l, 0)
		l.previous = 0
		return err
	}}
	f, err := openFrames(in, r.profile.probes.Build)
	if err == nil {
		err = t.read(f)
	}
	// Read has warned of these.
	if errors.Is(err, errUnstarted) || errors.Is(err, errTorn) {
		err = nil
	}
	for i := 0; i < len(t.order) && err == nil; i++ {
		err = r.abandon(t.order[i], 0)
	}
	return err
}

func (r *replay) meaning(id uint32) (*meaning, error) {
	if m := r.meanings[id]; m != nil {
		return m, nil
	}
	counter, err := r.profile.counterOf(id)
	if err != nil {
		return nil, err
	}
	d, own := r.profile.owner(counter)
	m, other := &meaning{method: d.Method, path: -1}, int(own)-int(d.shape.Paths)
	switch call := other - probemap.FirstCall; {
	case other < 0:
		taken, err := d.numbered().Path(int32(own))
		if err != nil {
			return nil, err
		}
		m.path, m.leaves = int(own), d.path(taken).To == Call
	case call < 0:
		m.enters, m.leaves = other == probemap.Entered, other == probemap.Left
	case call%2 == 0 && call/2 < len(d.shape.Calls):
		m.call = &d.shape.Calls[call/2]
	}
	r.meanings[id] = m
	const maxUnfolded = 1024
	if r.unfolded = append(r.unfolded, d); len(r.unfolded) == maxUnfolded {
		for _, d := range r.unfolded {
			d.fold()
		}
		r.unfolded = r.unfolded[:0]
	}
	return m, nil
}

func (r *replay) step(l *lane, id uint32) error {
	m, err := r.meaning(id)
	if err != nil {
		return err
	}
	if err := r.findFrame(l, m); err != nil {
		return err
	}
	l.previous = l.time
	top := &l.stack[len(l.stack)-1]
	// Any event of a frame ends its call, which may have thrown.
	err = r.endCall(l, l.time, false)
	if m.call != nil {
		top.call, top.callStart = m.call, l.time
	}
	if m.path >= 0 && err == nil {
		err = r.emit(l, Event{Kind: PathRun, Start: top.pathStart, End: l.time, Path: m.path})
		top.pathStart = l.time
	}
	if m.leaves && err == nil {
		err = r.pop(l, l.time, false)
	}
	return err
}

// findFrame puts an event's frame on top of the stack. It is already there, unless events are missing.
func (r *replay) findFrame(l *lane, m *meaning) error {
	start := l.time
	if !m.enters {
		for depth := len(l.stack); depth > 0; depth-- {
			if l.stack[depth-1].method == m.method {
				return r.abandon(l, depth)
			}
		}
		if l.previous != 0 {
			start = l.previous
		}
	}
	l.stack = append(l.stack, frame{method: m.method, start: start, pathStart: start})
	return nil
}

// abandon ends the frames above the given depth.
func (r *replay) abandon(l *lane, depth int) (err error) {
	for len(l.stack) > depth && err == nil {
		if err = r.endCall(l, l.previous, true); err == nil {
			err = r.pop(l, l.previous, true)
		}
	}
	return err
}

func (r *replay) endCall(l *lane, end int64, unfinished bool) error {
	top := &l.stack[len(l.stack)-1]
	call := top.call
	if call == nil {
		return nil
	}
	top.call = nil
	pc := top.method.shape.Insns[call.Insn].PC
	return r.emit(l, Event{Kind: APICall, Start: top.callStart, End: end, PC: pc, Callee: call.Callee, Unfinished: unfinished})
}

func (r *replay) pop(l *lane, end int64, unfinished bool) error {
	top := len(l.stack) - 1
	err := r.emit(l, Event{Kind: Invocation, Start: l.stack[top].start, End: end, Unfinished: unfinished})
	l.stack = l.stack[:top]
	return err
}

// emit completes an event of the top frame.
func (r *replay) emit(l *lane, e Event) error {
	r.event = e
	r.event.PID, r.event.TID = r.process.PID, r.process.Threads[l.thread].TID
	r.event.Depth, r.event.Method = len(l.stack)-1, l.stack[len(l.stack)-1].method
	return r.visit(&r.event)
}
