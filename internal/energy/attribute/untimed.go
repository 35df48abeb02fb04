package attribute

import (
	"math"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/profile"
)

// An untimed is an instruction that may take any time, and has no events of its own. Most are calls of the platform.
type untimed struct {
	index  int
	callee string // or the opcode's name
	// share is its part of the path's time beyond the instructions.
	share float64
}

// switching are the calls that do nothing but collect garbage or switch threads. Their time is never a path's usual
// time, however often the path runs.
var switching = []string{
	"Ljava/lang/System;->gc(", "Ljava/lang/System;->runFinalization(", "Ljava/lang/Runtime;->gc(", "Ljava/lang/Runtime;->runFinalization(",
	"Ljava/lang/Thread;->start(", "Ljava/lang/Thread;->join(", "Ljava/lang/Thread;->yield(",
}

// waiting are the calls in which a thread blocks. The methods without a class are those of java.util.concurrent.
var (
	waiting = []string{
		"Ljava/lang/Thread;->sleep(", "Ljava/lang/Thread;->join(", "Ljava/lang/Object;->wait(", "Ljava/lang/Process;->waitFor(",
		"Landroid/os/SystemClock;->sleep(", "Landroid/os/Looper;->loop(", "Landroid/os/ConditionVariable;->block(",
	}
	waitingConcurrent = []string{
		"->await", "->park", "->take", "->acquire", "->sleep(", "->join(", "->invokeAll(", "->invokeAny(", "->exchange(",
		"->poll(J", "Future;->get(", "FutureTask;->get(",
	}
)

func isSwitch(callee string) bool { return hasPrefix(callee, switching) }

func isWait(callee string) bool {
	return hasPrefix(callee, waiting) || strings.HasPrefix(callee, "Ljava/util/concurrent/") &&
		slices.ContainsFunc(waitingConcurrent, func(part string) bool { return strings.Contains(callee, part) })
}

func hasPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// A resolver follows a call to the class that has its method.
type resolver struct {
	probed map[string]bool
	supers map[string]string
}

func newResolver(p *profile.Profile) resolver {
	r := resolver{map[string]bool{}, map[string]string{}}
	for _, m := range p.Methods {
		if m.Calls > 0 {
			r.probed[m.String()] = true
		}
		if class, _ := m.Definition(); class != nil && r.supers[m.Class] == "" && class.Super != dexfmt.NoType {
			r.supers[m.Class] = class.Pool.Type(class.Super)
		}
	}
	return r
}

// resolve returns "" for a probed method. Otherwise it names the callee by the first class that is not the app's.
func (r resolver) resolve(callee string) string {
	class, member, _ := strings.Cut(callee, "->")
	// The bound is for a hierarchy with a cycle.
	for range 64 {
		if r.probed[class+"->"+member] {
			return ""
		}
		super := r.supers[class]
		if super == "" {
			break
		}
		class = super
	}
	if inherited := class + "->" + member; class != "Ljava/lang/Object;" || isWait(inherited) {
		return inherited
	}
	return callee
}

// callees returns, for each instruction of a method, what it calls that is neither probed nor timed, or "".
func (r resolver) callees(m *method) ([]string, error) {
	code, err := m.Code()
	if err != nil {
		return nil, err
	}
	callees := make([]string, len(m.Instructions))
	for i, in := range m.Instructions {
		switch {
		case !in.Op.IsInvoke() || in.Count == 0 || m.sites[in.PC] != nil:
		case in.Op.Ref() == dexfmt.MethodRef:
			callees[i] = r.resolve(code.Pool.MethodName(dexfmt.MethodID(code.Insns[i].Ref)))
		default:
			callees[i] = in.Op.String()
		}
	}
	return callees, nil
}

// findUntimed reads the code of the methods that ran.
func (t *trace) findUntimed() error {
	r := newResolver(t.profile)
	for _, of := range t.profile.Methods {
		if m := t.methods[of]; m != nil && len(m.paths) > 0 {
			callees, err := r.callees(m)
			if err != nil {
				return err
			}
			for _, path := range m.paths {
				path.noteUntimed(callees)
			}
		}
	}
	return nil
}

// noteUntimed goes through a path, given its method's callees.
func (o *owner) noteUntimed(callees []string) {
	events := 1.0
	for i := range o.indexes {
		o.instructions++
		if in := o.method.Instructions[i]; o.method.sites[in.PC] != nil || in.Op.IsInvoke() {
			events++
		}
	}
	// A call through an interface may reach probed code. If every call left an event, they all did.
	allProbed := o.runs > 0 && math.Abs(o.eventsPerRun()-events) < 0.01
	position := 0
	for i := range o.indexes {
		position++
		op, callee := o.method.Instructions[i].Op, callees[i]
		unwinds := position == 1 && o.path.From == profile.Exception || position == o.instructions && o.path.To == profile.Exception
		switch {
		case isSwitch(callee) || isWait(callee):
			o.switches, o.waits = o.switches || isSwitch(callee), o.waits || isWait(callee)
		case callee != "" && !allProbed:
		case unwinds || op == dexfmt.NewArray || op == dexfmt.FillArrayData:
			callee = op.String()
		default:
			continue
		}
		o.untimed = append(o.untimed, untimed{index: i, callee: callee})
	}
}

// splitUntimed shares each path's time beyond its instructions among its untimed calls. What a callee takes on other
// paths decides, by expectation and maximisation.
func (t *trace) splitUntimed() {
	type callee struct{ cost, seconds, calls float64 }
	byName, called := map[string]*callee{}, map[*owner][]*callee{}
	var paths []*owner
	for o := range t.each(pathKind) {
		if len(o.untimed) == 0 || o.waits || o.switches {
			continue
		}
		paths = append(paths, o)
		for _, u := range o.untimed {
			if byName[u.callee] == nil {
				byName[u.callee] = &callee{cost: 1}
			}
			byName[u.callee].calls += float64(o.runs)
			called[o] = append(called[o], byName[u.callee])
		}
	}
	for range 30 {
		for _, o := range paths {
			callees, total := called[o], 0.0
			for _, c := range callees {
				total += c.cost
			}
			for i, c := range callees {
				o.untimed[i].share = c.cost / total
				c.seconds += o.untimed[i].share * o.beyond * float64(o.runs)
			}
		}
		for _, c := range byName {
			const least = 1e-10 // so that no total is zero
			c.cost, c.seconds = c.seconds/c.calls+least, 0
		}
	}
}
