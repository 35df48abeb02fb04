package join

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/jni"
	"github.com/dexwright/dexwright/internal/platform"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// A walker finds the native methods in stacks, and the JNI function that each had called.
type walker struct {
	p *sampled.Profile
	// declared has the app's native methods in order, or is nil without the app.
	declared []string
	// bound has the functions of each library in the order of their addresses, if those are the sampled ones.
	bound map[string][]elfarm.Native
	seen  map[string]*usage
	// functions has the JNI function of each frame, or "".
	functions []string
	// inJNI counts the samples in such functions, and withoutCaller those of them that lack the native code's frames.
	inJNI, withoutCaller int
	// ownerless counts the samples whose stack ends in such a function, and so names no method.
	ownerless int
}

// A usage counts a native method's samples, in all and by JNI function. Those in none are under "".
type usage struct {
	samples   int
	functions map[string]int
}

func newWalker(p *sampled.Profile, abi *jni.ABI, sampledABI string) *walker {
	w := &walker{p: p, bound: map[string][]elfarm.Native{}, seen: map[string]*usage{}}
	for _, f := range p.Frames {
		w.functions = append(w.functions, jniFunction(&f))
	}
	if abi == nil {
		return w
	}
	w.declared = append([]string{}, abi.Unbound...)
	for _, n := range abi.Natives {
		w.declared = append(w.declared, n.Method)
		if abi.Name == sampledABI {
			w.bound[n.Library] = append(w.bound[n.Library], n)
		}
	}
	slices.Sort(w.declared)
	w.declared = slices.Compact(w.declared)
	for _, natives := range w.bound {
		slices.SortStableFunc(natives, func(a, b elfarm.Native) int { return cmp.Compare(a.Address, b.Address) })
	}
	return w
}

// ART's functions for arrays of primitives only jump to a template, which leaves no frame of theirs.
var arrayTemplate = regexp.MustCompile(`art::JNI(?:<\w+>)?::(Get|Set|New|Release)PrimitiveArray(Region)?<_j([a-z])([a-z]+)Array\*`)

func jniFunction(f *sampled.Frame) string {
	if f.JNI != "" || f.Layer != sampled.Runtime {
		return f.JNI
	}
	parts := arrayTemplate.FindStringSubmatch(f.Name)
	if parts == nil {
		return ""
	}
	verb, ending := parts[1], parts[2]
	if verb != "New" {
		ending = cmp.Or(ending, "Elements")
	}
	return verb + strings.ToUpper(parts[3]) + parts[4] + "Array" + ending
}

// An excursion is the frames between two methods, which may be those of a native method.
type excursion struct {
	// function is the JNI function that its code had called.
	function string
	// entry is its outermost frame of native code.
	entry *sampled.Frame
	// left says that the walk has come to the runtime that called it.
	left bool
}

// walk goes through a stack from the inside out. A sample counts once for each method and function.
func (w *walker) walk(stack []sampled.FrameID, samples int) {
	found := map[string]map[string]bool{}
	var e excursion
	finish := func(caller *sampled.Frame) {
		if method := w.methodOf(e, caller); method != "" {
			if found[method] == nil {
				found[method] = map[string]bool{}
			}
			found[method][e.function] = true
			if e.function != "" {
				if w.inJNI += samples; e.entry == nil {
					w.withoutCaller += samples
				}
			}
		}
		e = excursion{}
	}
	for _, id := range stack {
		switch f := &w.p.Frames[id]; {
		case f.Kind != sampled.Machine:
			finish(f)
		case w.functions[id] != "":
			// A JNI function inside this one is the runtime's own call, or a callback's.
			if e.left {
				finish(nil)
			}
			e = excursion{function: w.functions[id]}
		case f.Interpreter:
			e.left = e.left || e.entry != nil || e.function != ""
		case f.Layer == sampled.Runtime && e.entry == nil && !e.left && !f.Inlined:
			e.function = ""
		case f.Layer == sampled.Native && !e.left && (e.entry == nil || !strings.HasPrefix(e.entry.Name, "Java_") || strings.HasPrefix(f.Name, "Java_")):
			e.entry = f
		}
	}
	finish(nil)
	if len(found) == 0 && w.functions[stack[len(stack)-1]] != "" {
		w.ownerless += samples
	}
	for method, functions := range found {
		if w.seen[method] == nil {
			w.seen[method] = &usage{functions: map[string]int{}}
		}
		w.seen[method].samples += samples
		for function := range functions {
			w.seen[method].functions[function] += samples
		}
	}
}

// methodOf returns the app's native method that an excursion is of, or "". The caller is the method's frame outside it, or nil.
func (w *walker) methodOf(e excursion, caller *sampled.Frame) string {
	var named string
	if caller != nil {
		if _, native := slices.BinarySearch(w.declared, caller.Method); native {
			named = caller.Method
		}
	}
	if e.entry == nil {
		return named
	}
	if exported, ok := exportedMethod(e.entry.Name); ok && !namesMethod(exported, named) {
		// It is another method than the caller: one of the platform's, say, that a callback has called.
		return w.complete(exported)
	}
	if named != "" || !e.left {
		return named
	}
	// The runtime called the function that the entry is in, so it is the last bound one to start before.
	natives := w.bound[path.Base(e.entry.Library)]
	next, _ := slices.BinarySearchFunc(natives, e.entry.Address+1, func(n elfarm.Native, address uint64) int { return cmp.Compare(n.Address, address) })
	if next == 0 || next > 1 && natives[next-2].Address == natives[next-1].Address || e.entry.Name == "JNI_OnLoad" {
		return ""
	}
	return natives[next-1].Method
}

// complete returns the app's method that a symbol stands for, with its types if there is one such, or "".
func (w *walker) complete(exported string) string {
	if class, _, _ := strings.Cut(exported, "->"); w.declared == nil && platform.Lookup(class) == nil {
		return exported
	}
	var fitting []string
	at, _ := slices.BinarySearch(w.declared, exported)
	for ; at < len(w.declared) && strings.HasPrefix(w.declared[at], exported); at++ {
		if namesMethod(exported, w.declared[at]) {
			fitting = append(fitting, w.declared[at])
		}
	}
	switch len(fitting) {
	case 0:
		return ""
	case 1:
		return fitting[0]
	}
	return exported
}
