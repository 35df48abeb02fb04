package resolve

import (
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// A process is an address space at one time.
type process struct {
	pid   int
	space *space
	// made is its perf map, once that has been sought.
	made *library
}

// tasks follows processes and the names of threads. Neither is forgotten at its exit, since samples in the kernel
// follow that; the fork that uses an id again starts it afresh.
type tasks struct {
	profile   *sampled.Profile
	processes map[int]*process
	names     map[int]string
	threads   map[sampled.Thread]int32
}

func newTasks(p *sampled.Profile) tasks {
	return tasks{p, map[int]*process{}, map[int]string{0: "swapper"}, map[sampled.Thread]int32{}}
}

func (t *tasks) process(pid int) *process {
	p := t.processes[pid]
	if p == nil {
		p = &process{pid: pid}
		t.processes[pid] = p
	}
	return p
}

func (t *tasks) rename(c *perfdata.Comm) {
	t.names[c.TID] = c.Name
	if c.Exec {
		t.process(c.PID).space = nil
	}
}

func (t *tasks) fork(f *perfdata.Fork) {
	if f.TID == f.ParentTID {
		return
	}
	// perf names a running thread before it makes up its fork.
	if _, named := t.names[f.TID]; !f.Synthetic || !named {
		t.names[f.TID] = t.name(f.ParentPID, f.ParentTID)
	}
	if f.PID != f.ParentPID && f.PID == f.TID && !f.Synthetic {
		t.process(f.PID).space = t.process(f.ParentPID).space
	}
}

func (t *tasks) name(pid, tid int) string {
	if name, found := t.names[tid]; found {
		return name
	}
	if name, found := t.names[pid]; found {
		return name
	}
	return "unknown"
}

// thread returns the index in the profile of a thread under its present name.
func (t *tasks) thread(o perfdata.Origin) int32 {
	thread := sampled.Thread{PID: o.PID, TID: o.TID, Process: t.name(o.PID, o.PID), Name: t.name(o.PID, o.TID)}
	id, found := t.threads[thread]
	if !found {
		id = int32(len(t.profile.Threads))
		t.threads[thread], t.profile.Threads = id, append(t.profile.Threads, thread)
	}
	return id
}
