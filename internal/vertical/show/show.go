// Package show filters a sampled profile, adds it up, and writes it in each format.
//
// A sample counts three ways. It is the self time of its innermost frame. It is in the total of everything on its stack,
// once however often that recurs. And it was caused by the innermost of the app's methods on its stack.
package show

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/join"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// Options say how a profile is shown.
type Options struct {
	// Title is usually the file's name.
	Title  string
	Filter Filter
	// Top limits each list of the text, and Nodes the functions of the call graph. 0 is no limit.
	Top, Nodes int
	// Trace and Energy say what was joined to the samples, if anything.
	Trace  *join.Traced
	Energy *join.Energy
	// Interpreter keeps ART's frames between the methods.
	Interpreter bool
	// CallersOnly leaves each stack's innermost frame out of the folded stacks, as simpleperf's stackcollapse.py does.
	CallersOnly bool
}

// A View is the chosen samples of a profile.
type View struct {
	profile *sampled.Profile
	options Options
	event   sampled.Event
	// recorded is all of the event's samples, and whole those that passed the filter.
	recorded, whole weight
	groups          []group
	functions       []function
	// functionOf and layers have an entry for each frame. So has charged, if the filter names packages: whether the frame is in one.
	functionOf []int32
	layers     []sampled.Layer
	charged    []bool
	// JNI may be set to the comparison of the chosen samples.
	JNI *join.JNICalls
}

// A weight is a sum of samples.
type weight struct {
	samples, period uint64
	joules          float64
}

func (w *weight) add(other weight) {
	w.samples += other.samples
	w.period += other.period
	w.joules += other.joules
}

// A group is the samples of one thread with one stack.
type group struct {
	thread int32
	// restored says that the innermost frame is one of the runtime's that simpleperf would hide.
	restored bool
	stack    []sampled.FrameID
	weight
}

// A function is a method however it was run, a symbol of one library, or all that has no symbol in one.
type function struct {
	// name is never empty, and has the parameters of an overloaded method.
	name, method, library string
	layer                 sampled.Layer
}

// New chooses the samples that pass the filter, and leaves only those in the profile, to which it adds its warnings.
func New(p *sampled.Profile, o Options) (*View, error) {
	v := &View{profile: p, options: o}
	v.nameFunctions()
	if err := v.filter(); err != nil {
		return nil, err
	}
	v.group()
	if !o.Interpreter {
		for batch := range slices.Chunk(v.groups, groupsAtOnce) {
			v.hideInterpreter(batch)
		}
	}
	return v, nil
}

func (v *View) group() {
	p := v.profile
	// Most stacks are of one thread, and need no entry in the map. Both hold a group's number, from 1.
	first, others := make([]int, len(p.Stacks)), map[[2]int32]int{}
	v.groups = make([]group, 0, min(len(p.Stacks), len(p.Samples)))
	for _, s := range p.Samples {
		key, n := [2]int32{s.Thread, int32(s.Stack)}, first[s.Stack]
		if n > 0 && v.groups[n-1].thread != s.Thread {
			n = others[key]
		}
		if n == 0 {
			v.groups = append(v.groups, group{thread: s.Thread, stack: p.Stacks[s.Stack]})
			if n = len(v.groups); first[s.Stack] == 0 {
				first[s.Stack] = n
			} else {
				others[key] = n
			}
		}
		v.groups[n-1].add(weightOf(s))
		v.whole.add(weightOf(s))
	}
}

// groupsAtOnce keeps the tables that hiding builds within the processor's cache.
const groupsAtOnce = 256

// hideInterpreter takes ART's frames out of the groups' stacks. Where the runtime was doing more than interpreting, the
// sampled frame stays, so that allocating and locking do not pass for the method's own time.
func (v *View) hideInterpreter(groups []group) {
	p := sampled.Profile{Frames: v.profile.Frames, Stacks: make([][]sampled.FrameID, len(groups)), Samples: make([]sampled.Sample, len(groups))}
	size := 0
	for i, g := range groups {
		p.Stacks[i], p.Samples[i].Stack, size = g.stack, sampled.StackID(i), size+len(g.stack)
	}
	p.HideInterpreter()
	block := make([]sampled.FrameID, 0, size)
	for i, s := range p.Samples {
		g, start := &groups[i], len(block)
		if g.restored = s.InRuntime; g.restored {
			block = append(block, g.stack[0])
		}
		block = append(block, p.Stacks[s.Stack]...)
		g.stack = block[start:]
	}
}

func weightOf(s sampled.Sample) weight { return weight{1, s.Period, s.Joules} }

func (v *View) nameFunctions() {
	ids, overloads := map[function]int32{}, map[string]int{}
	v.functionOf, v.layers = make([]int32, len(v.profile.Frames)), make([]sampled.Layer, len(v.profile.Frames))
	for i, frame := range v.profile.Frames {
		f := function{frame.Name, frame.Method, frame.Library, frame.Layer}
		if f.name == "" {
			f.name = "[" + strings.Trim(libraryName(f.library), "[]") + "]"
		}
		key := f
		if frame.Kind != sampled.Machine && frame.Name != "" {
			key.library = ""
		}
		id, found := ids[key]
		if !found {
			id = int32(len(v.functions))
			ids[key], v.functions = id, append(v.functions, f)
			if f.method != "" {
				overloads[f.name]++
			}
		} else if frame.Kind == sampled.Interpreted {
			v.functions[id].library = f.library // The dex file says more than the JIT's cache.
		}
		v.functionOf[i], v.layers[i] = id, f.layer
	}
	for i, f := range v.functions {
		if overloads[f.name] > 1 {
			v.functions[i].name += signatureOf(f.method)
		}
	}
}

func signatureOf(method string) string {
	if at := strings.LastIndexByte(method, '('); at >= 0 {
		return method[at:]
	}
	return ""
}

// libraryName is a library's path without the folders.
func libraryName(library string) string {
	if strings.HasPrefix(library, "[") {
		return library
	}
	return path.Base(cmp.Or(library, "unknown"))
}

func (v *View) layerOf(g *group) sampled.Layer { return v.layers[g.stack[0]] }

// causeOf returns the frame of the app that a group is charged to. One that the filter names comes before the others.
// Given a table's rowOf, it passes over frames without a row, so that a native method's time goes to the line of its call.
func (v *View) causeOf(g *group, rowOf []int32) (cause sampled.FrameID, found bool) {
	for _, id := range g.stack {
		if v.layers[id] != sampled.App || rowOf != nil && rowOf[id] == 0 {
			continue
		}
		if v.charged == nil || v.charged[id] {
			return id, true
		}
		if !found {
			cause, found = id, true
		}
	}
	return cause, found
}
