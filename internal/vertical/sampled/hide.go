package sampled

import (
	"slices"
	"strings"
)

// LayerOf returns the layer that a sample belongs to, whether or not [Profile.HideInterpreter] has hidden its
// innermost frame.
func (p *Profile) LayerOf(s Sample) Layer {
	if s.InRuntime {
		return Runtime
	}
	return p.Frames[p.Stacks[s.Stack][0]].Layer
}

// HideInterpreter leaves the stacks that simpleperf reports: it takes out each run of ART's frames that touches an
// interpreted or JIT-compiled method, but for a native method that ART itself implements. Beside a Traced frame it
// takes out only those marked Interpreter. Ids of stacks change, and those of frames do not.
func (p *Profile) HideInterpreter() {
	old := p.Stacks
	p.Stacks, p.stacks = nil, nil
	ids := make([]StackID, len(old))
	inRuntime := make([]bool, len(old))
	for i, stack := range old {
		kept := p.withoutEntries(p.withoutART(stack))
		ids[i] = p.AddStack(kept)
		inRuntime[i] = p.Frames[stack[0]].Layer == Runtime && p.Frames[kept[0]].Layer != Runtime
	}
	for i := range p.Samples {
		s := &p.Samples[i]
		s.Stack, s.InRuntime = ids[s.Stack], s.InRuntime || inRuntime[s.Stack]
	}
}

func (f *Frame) callsNative() bool {
	return f.Kind == Machine && strings.HasSuffix(f.Name, "jni_trampoline")
}

func (f *Frame) inLibart() bool {
	return f.Kind == Machine && (f.callsNative() || IsLibart(f.Library))
}

// IsLibart reports whether a library's path is that of ART's core, with or without a version after its name.
func IsLibart(path string) bool {
	name, _, _ := strings.Cut(path[strings.LastIndexByte(path, '/')+1:], ".so")
	return name == "libart" || name == "libartd"
}

func (p *Profile) withoutART(stack []FrameID) []FrameID {
	kindAt := func(i int) Kind {
		if i < 0 || i == len(stack) {
			return Machine
		}
		return p.Frames[stack[i]].Kind
	}
	kept := make([]FrameID, 0, len(stack))
	for start := 0; start < len(stack); {
		end := start
		for end < len(stack) && p.Frames[stack[end]].inLibart() {
			end++
		}
		if end == start {
			kept = append(kept, stack[start])
			start++
			continue
		}
		beside := []Kind{kindAt(start - 1), kindAt(end)}
		seen := slices.Contains(beside, Interpreted) || slices.Contains(beside, JIT)
		traced := slices.Contains(beside, Traced)
		for ; start < end; start++ {
			hidden := seen || traced && p.Frames[stack[start]].Interpreter
			if !hidden || seen && start+1 < end && p.Frames[stack[start+1]].callsNative() {
				kept = append(kept, stack[start])
			}
		}
	}
	return kept
}

// withoutEntries drops a JIT-compiled frame that its own method entered from the interpreter: the two are one call.
func (p *Profile) withoutEntries(stack []FrameID) []FrameID {
	kept := stack[:0]
	for i, id := range stack {
		if f := &p.Frames[id]; f.Kind == JIT {
			next := slices.IndexFunc(stack[i+1:], func(id FrameID) bool { return !p.Frames[id].Inlined })
			if next >= 0 {
				caller := &p.Frames[stack[i+1+next]]
				if caller.Kind == Interpreted && caller.Name == f.Name && caller.Library == f.Library {
					continue
				}
			}
		}
		kept = append(kept, id)
	}
	return kept
}
