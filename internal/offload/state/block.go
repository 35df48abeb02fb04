package state

import (
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// The reasons that the analysis gives by itself.
const (
	threads  = "threads"
	files    = "files"
	device   = "device"
	unseen   = "unseen"
	unlisted = "unlisted"
	// identity is reported as device.
	identity = "identity"
)

// A cause is the thing at the end of a chain.
type cause struct {
	text, reason string
	strength     strength
}

type strength uint8

const (
	always      strength = iota
	mild                 // not where an exception is being built
	conditional          // not for an object that the offloaded call made
)

func (a *analysis) causeOf(text, reason string, s strength) *cause {
	key := cause{text, reason, s}
	c := a.causes[key]
	if c == nil {
		c = &cause{text, reason, s}
		a.causes[key] = c
	}
	return c
}

// A block has a cause, or the blocked callee that leads to one.
type block struct {
	cause *cause
	next  *method
}

// findDirectCauses blocks what the graph alone shows to be blocked, which spares most methods from being solved.
func (a *analysis) findDirectCauses(app []method) {
	causes := make([]*cause, len(app))
	for i := range app {
		m := &app[i]
		causes[i] = a.directCause(m)
		for _, site := range m.Sites {
			outside := outsideTargets(site.Targets)
			if a.isSure(&site) {
				for _, target := range site.Targets[:len(site.Targets)-len(outside)] {
					a.methods[target.ID].callers = append(a.methods[target.ID].callers, m)
				}
			}
		}
	}
	for i, c := range causes {
		if c != nil {
			app[i].blocked = &block{cause: c}
		}
	}
	for i, c := range causes {
		if c != nil {
			a.markBlocked(&app[i], app[i].blocked)
		}
	}
}

// outsideTargets returns the end of a site's targets, which are not the app's.
func outsideTargets(targets []*callgraph.Method) []*callgraph.Method {
	first := len(targets)
	for first > 0 && targets[first-1].Def == nil {
		first--
	}
	return targets[first:]
}

// isSure reports whether a site's targets count whatever the solver finds of its receiver.
func (a *analysis) isSure(site *callgraph.Site) bool {
	if site.Kind == callgraph.Virtual {
		return len(site.Targets) == 1 && a.hooks[selector(site.Targets[0])] == nil
	}
	return site.Kind != callgraph.Callback
}

// isLooseHook reports whether a site calls equals, hashCode or toString on objects of several classes. One that a rule
// blocks then counts only where the solver knows the class, as a View or a URL could not be sent to a server anyway.
func (a *analysis) isLooseHook(site *callgraph.Site) bool {
	return site != nil && site.Kind == callgraph.Virtual && len(site.Targets) > 1 && a.hooks[selector(site.Targets[0])] != nil
}

func (a *analysis) directCause(m *method) *cause {
	switch {
	case m.Broken != "":
		return a.causeOf("code that cannot be read", unseen, always)
	case m.Def.Access&dexfmt.Abstract != 0:
		return a.causeOf("an abstract method", unseen, always)
	case m.Def.Access&dexfmt.Native != 0:
		if c := a.nativeCause(m); c != nil {
			return c
		}
	}
	var unknown *cause
	for _, site := range m.Sites {
		if site.Kind == callgraph.Callback {
			continue
		}
		for _, target := range outsideTargets(site.Targets) {
			if c := a.outerOf(target).cause; c != nil && c.strength == always && !a.isLooseHook(&site) {
				return c
			}
		}
		if site.Unknown != "" && unknown == nil {
			unknown = a.causeOf(site.Unknown, unseen, always)
		}
	}
	return unknown
}

func (a *analysis) markBlocked(m *method, b *block) {
	m.blocked = b
	for work := []*method{m}; len(work) > 0; {
		m, work = work[len(work)-1], work[:len(work)-1]
		m.summary = summary{}
		a.wake(m)
		for _, caller := range m.callers {
			if caller.blocked == nil {
				caller.blocked, work = &block{next: m}, append(work, caller)
			}
		}
	}
}

// judgeInit returns what keeps a server from even starting the class initialiser that was just solved. Both machines
// may run it, so it may change only its own class.
func (s *solver) judgeInit() *block {
	class := s.method.owner
	for _, n := range s.needs.list {
		if n.isForeign(class) && n.on != nil && (n.cause.reason == files || n.cause.reason == unseen) {
			return &block{cause: n.cause}
		}
	}
	for _, e := range s.effects.list {
		if root := e.root(); e.write && root != nil && root.owner != class && !root.native {
			return &block{cause: s.causeOf("a class initialiser that changes "+root.name, device, always)}
		}
	}
	return nil
}

// isForeign reports whether a need of a class's initialiser is about more than that class, which no other thread sees yet.
func (n need) isForeign(class *typ) bool {
	if n.on != nil && n.on.kind == statics {
		return !strings.HasPrefix(n.cause.text, "volatile "+class.name)
	}
	return n.on == nil || n.on.root == nil || n.on.root.owner != class
}

// root returns the static field at which an effect's path starts, or nil.
func (e effect) root() *field {
	if e.on.kind == statics {
		return e.field
	}
	return e.on.root
}

func (r *Result) setCause(c *cause) {
	if r.Cause, r.Reason = c.text, c.reason; c.reason == identity {
		r.Reason = device
	}
}

// findChains gives each blocked method the first link of a shortest chain, by a search back from the causes.
func (a *analysis) findChains(app []method, results []Result) {
	callers := make([][]int32, len(app))
	var work []int32
	for i := range app {
		m := &app[i]
		switch {
		case m.blocked == nil:
			continue
		case m.blocked.cause != nil:
			results[i].setCause(m.blocked.cause)
			work = append(work, int32(i))
			continue
		}
		callers[m.blocked.next.ID] = append(callers[m.blocked.next.ID], int32(i))
		for _, site := range m.Sites {
			if site.Kind == callgraph.Callback {
				continue
			}
			for _, target := range site.Targets {
				if target.Def != nil && app[target.ID].blocked != nil {
					callers[target.ID] = append(callers[target.ID], int32(i))
				}
			}
		}
	}
	for at := 0; at < len(work); at++ {
		callee := work[at]
		for _, i := range callers[callee] {
			if r := &results[i]; r.Reason == "" {
				r.Next, r.Cause, r.Reason = app[callee].Method, results[callee].Cause, results[callee].Reason
				work = append(work, i)
			}
		}
	}
}

// judge looks at each remaining method as the one that is offloaded, for which every parameter comes from outside.
// It returns their final summaries.
func (a *analysis) judge(app []method, s *solver, results []Result) []summary {
	summaries, nearest := make([]summary, len(app)), make([]origin, len(app))
	for i := range app {
		m, r := &app[i], &results[i]
		if m.blocked != nil {
			continue
		}
		sum, stop := s.closed(m)
		switch summaries[i] = sum; {
		case stop != nil && stop.next != nil:
			r.Next, r.Cause, r.Reason = stop.next.Method, results[stop.next.ID].Cause, results[stop.next.ID].Reason
		case stop != nil:
			r.setCause(stop.cause)
		default:
			for j, n := range sum.needs {
				if (!m.isInit() || n.isForeign(m.owner)) && (r.Reason == "" || sum.origins[j].distance < nearest[i].distance) {
					r.setCause(n.cause)
					nearest[i] = sum.origins[j]
				}
			}
		}
	}
	for i, o := range nearest {
		// The callee's own chain can end elsewhere, and then this one names the cause at once.
		if r := &results[i]; o.via != nil && results[o.via.ID].Cause == r.Cause && nearest[o.via.ID].distance < o.distance {
			r.Next = o.via.Method
		}
	}
	return summaries
}
