package attribute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/profile"
)

type ownerKind uint8

const (
	outside  ownerKind = iota // the thread is in no probed method
	lost                      // its events were dropped
	pathKind                  // one path of a method
	restKind                  // a method, on no known path
	siteKind                  // an instruction's timed call
)

// The first two owners of every trace.
const (
	outsideID = iota
	lostID
)

// An owner is what a thread spends a segment on. All runs of a path share one.
type owner struct {
	kind   ownerKind
	id     uint32
	method *method
	path   *profile.Path
	// index, callee and component are a site's. The component is -1 for none.
	index, component int
	callee           string

	// runs, events and nanos are totals over the trace. Stalls are taken out of nanos once they are found.
	runs, events uint64
	nanos        int64
	// sample has the times of some runs of a path, chosen at random. nextSample is the count of runs at the next.
	sample     []float32
	nextSample uint64

	// instructions is the length of a path, and opcodes its counts by column.
	instructions int
	opcodes      []loading
	// untimed has what a path does that may take any time.
	untimed []untimed
	// waits says that it blocks, and switches that it collects garbage or switches threads.
	waits, switches bool

	// own and beyond are the seconds of a mean run in its instructions and in what is untimed, the probes' taken out.
	// doubt is the standard deviation of their sum.
	own, beyond, doubt float64
}

// A loading is how much something has of one column.
type loading struct {
	column int
	amount float64
}

// A method is the owners and the ledger of one method that ran.
type method struct {
	*profile.Method
	paths []*owner // as Paths
	// byID has the paths of low id, which are most.
	byID  []*owner
	rest  *owner
	sites map[int32]*owner // by pc
	// entries has one for each instruction, and then one for [Rest].
	entries []entry
	splits  []split
}

func (t *trace) add(o *owner) *owner {
	o.id, t.owners = uint32(len(t.owners)), append(t.owners, o)
	return o
}

func (t *trace) method(of *profile.Method) *method {
	m := t.methods[of]
	if m == nil {
		m = &method{Method: of}
		m.rest = t.add(&owner{kind: restKind, method: m, untimed: []untimed{{index: Rest, callee: of.String(), share: 1}}})
		for i := range of.Paths {
			m.paths = append(m.paths, t.add(&owner{kind: pathKind, method: m, path: &of.Paths[i]}))
			if id := of.Paths[i].ID; id < 16*len(of.Paths)+64 {
				m.byID = append(append(m.byID, make([]*owner, id-len(m.byID))...), m.paths[i])
			}
		}
		t.methods[of] = m
	}
	return m
}

// path returns nil for a path that the profile does not know to have run.
func (m *method) path(id int) *owner {
	if id < len(m.byID) {
		return m.byID[id]
	}
	return m.search(id)
}

func (m *method) search(id int) *owner {
	if i, found := slices.BinarySearchFunc(m.paths, id, func(o *owner, id int) int { return o.path.ID - id }); found {
		return m.paths[i]
	}
	return nil
}

func (t *trace) site(m *method, e *profile.Event) *owner {
	site := m.sites[e.PC]
	if site == nil {
		index, found := slices.BinarySearchFunc(m.Instructions, e.PC, func(in profile.Instruction, pc int32) int { return cmp.Compare(in.PC, pc) })
		if !found {
			index = Rest
		}
		class, member, _ := strings.Cut(e.Callee, "->")
		name, signature, _ := strings.Cut(member, "(")
		site = t.add(&owner{kind: siteKind, method: m, index: index, callee: e.Callee, waits: isWait(e.Callee)})
		site.component = t.components.Component(class, name, "("+signature)
		if m.sites == nil {
			m.sites = map[int32]*owner{}
		}
		m.sites[e.PC] = site
	}
	return site
}

// each yields the owners of one kind that ran.
func (t *trace) each(kind ownerKind) func(func(*owner) bool) {
	return func(yield func(*owner) bool) {
		for _, o := range t.owners {
			if o.kind == kind && o.runs > 0 && !yield(o) {
				return
			}
		}
	}
}

// indexes yields those of a path's instructions.
func (o *owner) indexes(yield func(int) bool) {
	for _, span := range o.path.Spans {
		for i := span.Start; i < span.End; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// mean returns the seconds of a mean run, with the probes.
func (o *owner) mean() float64 { return seconds(o.nanos) / float64(o.runs) }

func (o *owner) eventsPerRun() float64 { return float64(o.events) / float64(o.runs) }

func seconds(nanos int64) float64 { return float64(nanos) / 1e9 }
