package profile

import (
	"encoding/binary"

	"github.com/dexwright/dexwright/internal/probemap"
)

// A Process is what a trace says of the process that recorded it.
type Process struct {
	Recording string
	// PID and each TID are the kernel's ids.
	PID     int
	Threads []Thread
	Anchors []Anchor
	// Dropped counts the events that the recording lacks.
	Dropped uint64
}

// A Thread is one that ran probed code.
type Thread struct {
	TID  int
	Name string
}

// An Anchor is one moment on three clocks, in nanoseconds: CLOCK_MONOTONIC, CLOCK_BOOTTIME (0 if unknown), and Unix
// time, which is good to a millisecond.
type Anchor struct{ Monotonic, Boot, Wall int64 }

// The kinds of frame in a trace.
const (
	eventsFrame = iota
	threadFrame
	anchorFrame
	droppedFrame
	pausedFrame
)

// pauseShift gives the unit of a pause. An event holds the lower bits of its time itself.
const pauseShift = 30

// A lane is a thread as one file numbers it.
type lane struct {
	thread int // an index into the process's
	time   int64
	// Replaying keeps the time of the last event that it has dealt with, and the stack.
	previous int64
	stack    []frame
}

// A traceReader gives out the raw events of one file.
type traceReader struct {
	process *Process
	lanes   map[uint64]*lane
	order   []*lane
	// event is given a probe's id, once the lane has its time. gap is told that a lane has lost events.
	event func(l *lane, id uint32) error
	gap   func(l *lane) error
}

func (t *traceReader) read(f *frames) error {
	t.process.PID, t.lanes = int(f.header.number()), map[uint64]*lane{}
	if f.header.err != nil {
		return f.header.err
	}
	return f.each(func(frame *fields) error {
		switch frame.number() {
		case eventsFrame:
			return t.readEvents(frame, false)
		case pausedFrame:
			return t.readEvents(frame, true)
		case threadFrame:
			index, thread := frame.number(), Thread{int(frame.number()), frame.text()}
			if t.lanes[index] == nil {
				t.lanes[index] = &lane{thread: len(t.process.Threads)}
				t.order, t.process.Threads = append(t.order, t.lanes[index]), append(t.process.Threads, thread)
			}
			t.process.Threads[t.lanes[index].thread] = thread
		case anchorFrame:
			t.process.Anchors = append(t.process.Anchors, Anchor{int64(frame.number()), int64(frame.number()), int64(frame.number())})
		case droppedFrame:
			t.process.Dropped = frame.number()
		default:
			return errDamaged
		}
		return nil
	})
}

func (t *traceReader) readEvents(frame *fields, paused bool) error {
	l, base := t.lanes[frame.number()], int64(frame.number())
	if l == nil {
		return errDamaged
	}
	if paused {
		l.time += base << pauseShift
	} else if base != 0 && base != l.time {
		if err := t.gap(l); err != nil {
			return err
		}
		l.time = base
	}
	for data := frame.data; len(data) > 0; {
		if len(data) < 6 {
			return errDamaged
		}
		id := binary.LittleEndian.Uint32(data)
		data = data[4:]
		// The time since the last event comes 15 bits at a time, low ones first.
		for shift, more := 0, true; more; shift += 15 {
			if len(data) < 2 || shift > 45 {
				return errDamaged
			}
			bits := binary.LittleEndian.Uint16(data)
			l.time, more, data = l.time+int64(bits&0x7fff)<<shift, bits >= 0x8000, data[2:]
		}
		if err := t.event(l, id); err != nil {
			return err
		}
	}
	return nil
}

// counterOf returns the counter that an event's id stands for.
func (p *Profile) counterOf(id uint32) (int64, error) {
	if bank := int(id >> probemap.BankShift); bank < len(p.probes.Banks) {
		if counter := p.firsts[p.probes.Banks[bank]] + int64(id&(1<<probemap.BankShift-1)); counter < p.counters() {
			return counter, nil
		}
	}
	return 0, errDamaged
}

func (p *Profile) countEvents(f *frames, r *recording) error {
	t := traceReader{process: &r.process, gap: func(*lane) error { return nil }, event: func(_ *lane, id uint32) error {
		counter, err := p.counterOf(id)
		if err == nil {
			r.totals[counter]++
		}
		return err
	}}
	return t.read(f)
}
