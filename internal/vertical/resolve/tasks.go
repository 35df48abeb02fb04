package resolve

import (
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// A process is an address space at one time.
type process struct {
	pid   int
	space *space
	// made is its perf map, once that has been sought.
	made *library
	// programs counts the forks and execs that began a program under this id.
	programs int
}

// A program is a process from its fork or exec to the next.
type program struct{ pid, number int }

// A task is a thread of a program, under the names that both had at one time.
type task struct {
	sampled.Thread
	of program
}

// tasks follows processes and the names of threads. Neither is forgotten at its exit, since samples in the kernel
// follow that; the fork that uses an id again starts it afresh.
type tasks struct {
	profile   *sampled.Profile
	processes map[int]*process
	names     map[int]string
	ids       map[task]int32
	seen      []task
}

func newTasks(p *sampled.Profile) tasks {
	return tasks{profile: p, processes: map[int]*process{}, names: map[int]string{0: "swapper"}, ids: map[task]int32{}}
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
		t.process(c.PID).programs++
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
		t.process(f.PID).programs++
	}
}

func (t *tasks) name(pid, tid int) string {
	if name, found := t.names[tid]; found {
		return name
	}
	if name, found := t.names[pid]; found {
		return name
	}
	return sampled.Unnamed
}

// thread returns the number of a thread under its present name, which finish turns into an index in the profile.
func (t *tasks) thread(o perfdata.Origin) int32 {
	thread := sampled.Thread{PID: o.PID, TID: o.TID, Process: t.name(o.PID, o.PID), Name: t.name(o.PID, o.TID)}
	key := task{thread, program{o.PID, t.process(o.PID).programs}}
	id, found := t.ids[key]
	if !found {
		id = int32(len(t.seen))
		t.ids[key], t.seen = id, append(t.seen, key)
	}
	return id
}

// finish gives each program the one name under which it was sampled most. The kernel calls a process after its first
// thread, which ART renames as it starts and ends, and a filter by name must not lose those samples.
func (t *tasks) finish() {
	p, counts := t.profile, make([]int, len(t.seen))
	for _, s := range p.Samples {
		counts[s.Thread]++
	}
	type naming struct {
		of   program
		name string
	}
	sums, names := map[naming]int{}, map[program]string{}
	for i, k := range t.seen {
		sums[naming{k.of, k.Process}] += counts[i]
		if sums[naming{k.of, k.Process}] >= sums[naming{k.of, names[k.of]}] {
			names[k.of] = k.Process
		}
	}
	ids, index := map[sampled.Thread]int32{}, make([]int32, len(t.seen))
	for i, k := range t.seen {
		k.Process = fullName(names[k.of], p.Package)
		id, found := ids[k.Thread]
		if !found {
			id = int32(len(p.Threads))
			ids[k.Thread], p.Threads = id, append(p.Threads, k.Thread)
		}
		index[i] = id
	}
	for i := range p.Samples {
		p.Samples[i].Thread = index[p.Samples[i].Thread]
	}
}

// fullName returns the recorded app's package for a process without a name, or with the end of that package, which is
// all that fits in the kernel's.
func fullName(name, app string) string {
	const kernelLength = 15
	if app != "" && (name == sampled.Unnamed || len(name) == kernelLength && strings.HasSuffix(app, name)) {
		return app
	}
	return name
}
