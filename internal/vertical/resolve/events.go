package resolve

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// OffCPU names the event of simpleperf's --trace-offcpu. Each of its samples is a thread that left the processor, and
// the period is how long it stayed away.
const OffCPU = "off-cpu"

// events files each sample under its event.
type events struct {
	profile *sampled.Profile
	info    *perfdata.Info
	// offCPU is the index of that event, or -1. asleep has the index of each thread's sample that awaits its period.
	offCPU int
	asleep map[int]int
}

func newEvents(p *sampled.Profile, info *perfdata.Info) events {
	e := events{profile: p, info: info, offCPU: -1, asleep: map[int]int{}}
	for i, event := range info.Events {
		if info.Meta["trace_offcpu"] == "true" && strings.HasPrefix(event.Name, "sched:sched_switch") {
			e.offCPU, event.Name, event.Timed = i, OffCPU, true
		}
		p.Events = append(p.Events, sampled.Event{Name: event.Name, Timed: event.Timed})
	}
	return e
}

func (e *events) add(from *perfdata.Sample, s sampled.Sample) {
	// Where the kernel writes no switches, a thread's next sample is the first sign that it woke.
	e.wake(from.Origin)
	s.Event = int16(from.Event)
	if from.Event == e.offCPU {
		s.Period, e.asleep[from.TID] = 0, len(e.profile.Samples)
	}
	e.profile.Samples = append(e.profile.Samples, s)
}

func (e *events) wake(thread perfdata.Origin) {
	if i, found := e.asleep[thread.TID]; found {
		s := &e.profile.Samples[i]
		s.Period = uint64(max(int64(thread.Time)-s.Time, 1))
		delete(e.asleep, thread.TID)
	}
}

// finish drops the sleeps that never ended and the events without samples, and warns of what was not recorded.
func (e *events) finish() {
	p := e.profile
	p.Samples = slices.DeleteFunc(p.Samples, func(s sampled.Sample) bool { return int(s.Event) == e.offCPU && s.Period == 0 })
	if len(p.Samples) == 0 {
		return
	}
	used := make([]bool, len(p.Events))
	for _, s := range p.Samples {
		used[s.Event] = true
	}
	all, index := p.Events, make([]int16, len(p.Events))
	p.Events = nil
	for i, event := range all {
		if !used[i] {
			continue
		}
		index[i], p.Events = int16(len(p.Events)), append(p.Events, event)
		if e.info.Events[i].NoKernel && i != e.offCPU {
			p.Warnings = append(p.Warnings, event.Name+" was not sampled in the kernel, so the shares leave that layer out: record as root, with an event that has no :u")
		}
	}
	for i := range p.Samples {
		p.Samples[i].Event = index[p.Samples[i].Event]
	}
}
