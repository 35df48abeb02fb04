package join

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

// ownThreads begins the name of each thread of our runtime.
const ownThreads = "dexwright-"

// A merger puts the trace's frames into the sampler's stacks.
type merger struct {
	p       *sampled.Profile
	speller *speller
	steps   []step
	// chains has the distinct ways from a root to a node, and chainOf that of each sample.
	chains  table[node]
	chainOf []int32
}

func newMerger(p *sampled.Profile, calls *callTree, names *mapping.Map) *merger {
	m := &merger{p: p, speller: newSpeller(p, names), steps: calls.steps.values, chainOf: calls.innermost}
	ids := make([]int32, len(calls.nodes))
	for i, n := range slices.Backward(calls.nodes) {
		if n.parent != none {
			n.parent = ids[n.parent]
		}
		ids[i] = m.chains.id(n)
	}
	for i, n := range m.chainOf {
		if n != none {
			m.chainOf[i] = ids[n]
		}
	}
	return m
}

// mergeAll changes the samples' stacks, and returns how many it charged to a probed method.
func (m *merger) mergeAll() (joined int) {
	type key struct {
		stack     sampled.StackID
		chain     int32
		ownThread bool
	}
	type result struct {
		stack  sampled.StackID
		joined bool
	}
	known := map[key]result{}
	for i := range m.p.Samples {
		s := &m.p.Samples[i]
		k := key{s.Stack, m.chainOf[i], strings.HasPrefix(m.p.Threads[s.Thread].Name, ownThreads)}
		r, found := known[k]
		if !found {
			stack := m.p.Stacks[s.Stack]
			own := m.probeFrames(stack)
			if k.ownThread && k.chain == none {
				own = len(stack)
			}
			switch r.stack = s.Stack; {
			case own > 0:
				r.stack = m.p.AddStack(m.relabel(stack, own, sampled.Probes))
			case k.chain != none:
				r = result{m.p.AddStack(m.merge(stack, m.activations(k.chain))), true}
			}
			known[k] = r
		}
		if s.Stack = r.stack; r.joined {
			joined++
		}
	}
	return joined
}

// probeFrames counts the innermost frames that are a probe's, with all that it called.
func (m *merger) probeFrames(stack []sampled.FrameID) int {
	for i, id := range stack {
		switch m.p.Frames[id].Layer {
		case sampled.Probes:
			return i + 1
		case sampled.App:
			return 0
		default:
		}
	}
	return 0
}

// relabel returns a stack whose n innermost frames are of a layer.
func (m *merger) relabel(stack []sampled.FrameID, n int, layer sampled.Layer) []sampled.FrameID {
	stack = slices.Clone(stack)
	for i, id := range stack[:n] {
		f := m.p.Frames[id]
		f.Layer = layer
		stack[i] = m.p.AddFrame(f)
	}
	return stack
}

// activations returns a chain's frames, innermost first.
func (m *merger) activations(chain int32) (traced []*spelling) {
	var a activation
	for ; chain != none; chain = m.chains.values[chain].parent {
		switch s := m.steps[m.chains.values[chain].step]; s.kind {
		case profile.APICall:
			a.pc, a.callee = s.pc, s.callee
		case profile.PathRun:
			a.path = s.path + 1
		case profile.Invocation:
			a.method = s.method
			traced, a = append(traced, m.speller.spell(a)), activation{}
		}
	}
	return traced
}

// pair returns the place in a stack of each traced frame, or none where the sampler did not see it. Stacks are cut
// short at their outer end, so it works from the inner, after leaving out some of the methods there.
func (m *merger) pair(stack []sampled.FrameID, traced []*spelling, leaveOut int) (places []int, paired int) {
	places = slices.Repeat([]int{none}, len(traced))
	last := map[string]int{}
	for i, t := range traced {
		last[t.method] = i + 1
	}
	next := 0
	for i, id := range stack {
		f := &m.p.Frames[id]
		if f.Inlined || last[f.Method] <= next {
			continue
		}
		if leaveOut--; leaveOut >= 0 {
			continue
		}
		for traced[next].method != f.Method {
			next++
		}
		places[next] = i
		next, paired = next+1, paired+1
	}
	return places, paired
}

// merge returns a stack with all the traced frames. Those that the sampler saw keep their lines and gain their paths.
func (m *merger) merge(stack []sampled.FrameID, traced []*spelling) []sampled.FrameID {
	places, paired := m.pair(stack, traced, 0)
	// A method is on the stack a moment before its first event and after its last.
	if others, more := m.pair(stack, traced, 1); more > paired {
		places = others
	}
	// limits has the place before which each frame must go: that of the next one which was seen, with its inlined ones.
	limits := make([]int, len(traced))
	limit := len(stack)
	for i, place := range slices.Backward(places) {
		if place != none {
			for limit = place; limit > 0 && m.p.Frames[stack[limit-1]].Inlined; {
				limit--
			}
		}
		limits[i] = limit
	}
	merged := make([]sampled.FrameID, 0, len(stack)+len(traced)+1)
	done := 0
	for i, t := range traced {
		end := limits[i]
		if places[i] == none {
			end = done + m.gap(stack[done:end], t, i == 0)
		}
		merged = append(merged, stack[done:end]...)
		if t.callee.Name != "" && !m.hasCallee(merged, t) {
			merged = append(merged, m.p.AddFrame(t.callee))
		}
		if done = end; places[i] == none {
			merged = append(merged, t.frames...)
			continue
		}
		seen := m.p.Frames[stack[places[i]]]
		seen.Path = t.path
		merged, done = append(append(merged, stack[end:places[i]]...), m.p.AddFrame(seen)), places[i]+1
	}
	merged = append(merged, stack[done:]...)
	// The interpreter was running the innermost method, unless native code had called back into one without probes.
	first := slices.IndexFunc(merged, func(id sampled.FrameID) bool { return m.isMethod(id) || m.p.Frames[id].JNI != "" })
	if m.p.Frames[merged[0]].Layer == sampled.Bytecode && m.isMethod(merged[first]) {
		return m.relabel(merged, 1, m.p.Frames[merged[first]].Layer)
	}
	return merged
}

func (m *merger) isMethod(id sampled.FrameID) bool { return m.p.Frames[id].Kind != sampled.Machine }

// gap returns where among some frames a method goes that the sampler did not see: outside what it called, and
// outside the run of the interpreter's frames that stands for it.
func (m *merger) gap(frames []sampled.FrameID, t *spelling, innermost bool) int {
	interprets := func(id sampled.FrameID) bool { return m.p.Frames[id].Interpreter }
	at := slices.IndexFunc(frames, func(id sampled.FrameID) bool {
		method, ok := exportedMethod(m.p.Frames[id].Name)
		return ok && t.callee.Method != "" && namesMethod(method, t.callee.Method)
	}) + 1
	if at == 0 && !innermost {
		return 0
	}
	if innermost {
		// What the sampler saw of unprobed code is taken for the method's callees, up to the first native caller.
		for i := at; i < len(frames) && (at == 0 || m.p.Frames[frames[i]].Layer != sampled.Native); i++ {
			if m.isMethod(frames[i]) {
				at = i + 1
			}
		}
		if at > 0 && m.isMethod(frames[at-1]) {
			return at
		}
	}
	run := slices.IndexFunc(frames[at:], interprets)
	if run < 0 {
		return len(frames)
	}
	for at += run; at < len(frames) && interprets(frames[at]); {
		at++
	}
	return at
}

// hasCallee reports whether some frames end with the method that a timed call led to, which may be an override.
func (m *merger) hasCallee(frames []sampled.FrameID, t *spelling) bool {
	for _, id := range slices.Backward(frames) {
		if f := &m.p.Frames[id]; f.Kind == sampled.Traced {
			return f.Method == t.callee.Method
		} else if !f.Interpreter {
			return f.Kind != sampled.Machine
		}
	}
	return false
}
