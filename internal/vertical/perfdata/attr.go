package perfdata

import (
	"fmt"
	"math/bits"
)

// The fields that a sample may have, from enum perf_event_sample_format. Those from weight on are last in a sample,
// and are not read.
const (
	hasIP = 1 << iota
	hasTID
	hasTime
	hasAddr
	hasRead
	hasCallChain
	hasID
	hasCPU
	hasPeriod
	hasStreamID
	hasRaw
	hasBranches
	hasUserRegisters
	hasUserStack
	_ // weight
	_ // data source
	hasIdentifier
)

// Flags of struct perf_event_attr.
const (
	flagInherit       = 1 << 1
	flagExcludeKernel = 1 << 5
	flagFrequency     = 1 << 10
	flagSampleIDAll   = 1 << 18
	flagUseClockID    = 1 << 25
)

const (
	minAttrSize  = 64
	typeHardware = 0
	typeSoftware = 1
)

// eventNames has the generic events by type and config, for files that name none.
var eventNames = [][]string{
	typeHardware: {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses", "bus-cycles",
		"stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"},
	typeSoftware: {"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations", "minor-faults", "major-faults",
		"alignment-faults", "emulation-faults", "dummy"},
}

var clockNames = map[uint32]string{
	0: "realtime", 1: "monotonic", 4: "monotonic_raw", 5: "realtime", 6: "monotonic", 7: "boottime", 11: "tai",
}

// An attr is the part of struct perf_event_attr that decides what an event's records look like.
type attr struct {
	kind                             uint32
	config, period                   uint64
	fields, readFormat, flags        uint64
	branchFormat, userRegistersSaved uint64
}

func (f *File) addEvent(description []byte, ids []uint64) {
	// Older kernels have a shorter struct, and the fields that it lacks count as 0.
	c := cursor{rest: description}
	a := attr{kind: c.u32()}
	c.u32() // size
	a.config, a.period, a.fields, a.readFormat, a.flags = c.u64(), c.u64(), c.u64(), c.u64(), c.u64()
	c.take(24) // wakeup, breakpoint type, config1, config2
	a.branchFormat, a.userRegistersSaved = c.u64(), c.u64()
	c.u32() // size of the stack's copy
	if name, known := clockNames[c.u32()]; known && a.flags&flagUseClockID != 0 {
		f.Clock = name
	}

	event := Event{
		Name:     fmt.Sprintf("event-%d:%#x", a.kind, a.config),
		Timed:    a.kind == typeSoftware && a.config <= 1,
		Stacks:   a.fields&(hasCallChain|hasUserStack) != 0,
		NoKernel: a.flags&flagExcludeKernel != 0,
	}
	if a.kind <= typeSoftware && a.config < uint64(len(eventNames[a.kind])) {
		event.Name = eventNames[a.kind][a.config]
	}
	if a.flags&flagFrequency != 0 {
		// The period of a sample that has none. Only a clock's follows from the frequency.
		frequency := a.period
		if a.period = 1; event.Timed && frequency > 0 {
			a.period = 1e9 / frequency
		}
	}
	for _, id := range ids {
		f.eventByID[id] = len(f.attrs)
	}
	f.attrs, f.Events = append(f.attrs, a), append(f.Events, event)
}

// size returns how many bytes those of some 8-byte fields take that the event has.
func (a *attr) size(fields uint64) uint64 { return 8 * uint64(bits.OnesCount64(a.fields&fields)) }

// eventOf returns the index of a record's event. All events of a file have their id in the same place: counted from
// the start of a sample, and from the end of any other record.
func (f *File) eventOf(r raw) (event int, known bool) {
	first := &f.attrs[0]
	if len(f.attrs) == 1 || first.fields&(hasID|hasIdentifier) == 0 {
		return 0, true
	}
	var before, after uint64
	if first.fields&hasIdentifier == 0 {
		before, after = first.size(hasIP|hasTID|hasTime|hasAddr), first.size(hasStreamID|hasCPU)
	}
	if r.kind != recordSample {
		before = uint64(len(r.body)) - after - 8
	}
	c := cursor{rest: r.body}
	c.take(before)
	id := c.u64()
	event, known = f.eventByID[id]
	// What a recorder makes up has the id 0, and simpleperf counts strangers as the first event's.
	return event, known || id == 0 || f.Simpleperf
}

// trailer reads the struct sample_id that ends each of the kernel's records but samples.
func (f *File) trailer(r raw) Origin {
	origin := Origin{PID: -1, TID: -1, CPU: -1}
	event, _ := f.eventOf(r)
	a := &f.attrs[event]
	size := a.size(hasTID | hasTime | hasID | hasStreamID | hasCPU | hasIdentifier)
	if a.flags&flagSampleIDAll == 0 || size > uint64(len(r.body)) {
		return origin
	}
	c := cursor{rest: r.body[uint64(len(r.body))-size:]}
	if a.fields&hasTID != 0 {
		origin.PID, origin.TID = c.id(), c.id()
	}
	if a.fields&hasTime != 0 {
		origin.Time = c.u64()
	}
	c.take(a.size(hasID | hasStreamID))
	if a.fields&hasCPU != 0 {
		origin.CPU = c.id()
	}
	return origin
}
