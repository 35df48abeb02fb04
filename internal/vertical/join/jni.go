package join

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/jni"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/internal/words"
)

// JNICalls sets the JNI calls that were sampled beside those that were predicted.
type JNICalls struct {
	// ABI is that of the libraries that were analysed, or empty if there is no prediction.
	ABI string `json:"abi,omitempty"`
	// Note says why there is no prediction, that it is of another build than was sampled, or that stacks were lacking.
	Note string `json:"note,omitempty"`
	// Natives has the native methods that were sampled, in order.
	Natives []Native `json:"natives"`
}

// A Native is a native method that was sampled.
type Native struct {
	// Method is as "Lcom/x/A;->f(I)V", or without the types if only a symbol names it.
	Method string `json:"method"`
	// Samples counts those in its code or in what that calls.
	Samples int `json:"samples"`
	// Calls has the most sampled first.
	Calls []JNICall `json:"calls"`
}

// A JNICall is a JNI function that a native method was seen in, or is predicted to call.
type JNICall struct {
	Function string `json:"function"`
	Samples  int    `json:"samples"`
	// Verdict is "seen and predicted", "predicted only", "seen only", or "seen" if there is no prediction.
	Verdict string `json:"verdict"`
}

// JNI compares the profile's samples as they are, so filters apply. The app's native code may be nil. The result is nil
// if no native method was sampled.
func JNI(ctx context.Context, p *sampled.Profile, app *jni.Input) (*JNICalls, error) {
	counts := make([]int, len(p.Stacks))
	for _, s := range p.Samples {
		counts[s.Stack]++
	}
	// The analysis of a large library takes seconds, so it needs a sign that a native method may have run.
	if !slices.ContainsFunc(p.Frames, func(f sampled.Frame) bool {
		return f.Layer == sampled.Native && (!isSystems(f.Library) || strings.HasPrefix(f.Name, "Java_")) || f.JNI != "" || f.Kind == sampled.Traced
	}) {
		return nil, nil
	}
	sampledABI := abiOf(p)
	abi, err := predict(ctx, app, sampledABI)
	if err != nil {
		return nil, err
	}
	w := newWalker(p, abi, sampledABI)
	for id, stack := range p.Stacks {
		if counts[id] > 0 {
			w.walk(stack, counts[id])
		}
	}
	if len(w.seen) == 0 {
		return nil, nil
	}
	result := &JNICalls{}
	var notes []string
	switch {
	case abi == nil:
		notes = append(notes, "Give --app to see what the analysis predicts.")
	case !slices.ContainsFunc(abi.Natives, func(n elfarm.Native) bool { return n.Analysed }):
		notes = append(notes, "Nothing is predicted, since the app has no ARM library with a native method.")
	case sampledABI != abi.Name:
		result.ABI = abi.Name
		notes = append(notes, fmt.Sprintf("The prediction is of the app's %s libraries, and the samples are of %s.",
			abi.Name, cmp.Or(sampledABI, "a build that their paths do not name")))
	default:
		result.ABI = abi.Name
	}
	// Unwinding fails now and then even where stacks were recorded.
	if w.withoutCaller > w.inJNI/20 {
		notes = append(notes, "Some samples lack their callers, so a call that the runtime made for a method may be listed as its own: record call stacks.")
	}
	if w.ownerless > w.inJNI/20 {
		notes = append(notes, fmt.Sprintf("The list lacks %s in JNI functions whose caller is not known: record call stacks, or join a trace.",
			words.Count(w.ownerless, "sample")))
	}
	result.Note = strings.Join(notes, " ")
	for _, method := range slices.Sorted(maps.Keys(w.seen)) {
		result.Natives = append(result.Natives, compare(method, w.seen[method], abi))
	}
	return result, nil
}

func isSystems(library string) bool {
	return slices.ContainsFunc([]string{"/system", "/apex/", "/vendor/", "["}, func(top string) bool { return strings.HasPrefix(library, top) })
}

// abiFolders has the ABI of each folder in which a library may lie, in an APK or unpacked from it.
var abiFolders = map[string]string{
	"arm64": "arm64-v8a", "arm64-v8a": "arm64-v8a", "arm": "armeabi-v7a", "armeabi-v7a": "armeabi-v7a", "armeabi": "armeabi",
	"x86": "x86", "x86_64": "x86_64",
}

// abiOf returns the ABI that was sampled, or "" if no library's path tells.
func abiOf(p *sampled.Profile) string {
	for _, f := range p.Frames {
		if f.Layer == sampled.Native && !isSystems(f.Library) {
			if abi := abiFolders[path.Base(path.Dir(f.Library))]; abi != "" {
				return abi
			}
		}
	}
	return ""
}

// predict analyses the app's ARM libraries, those that were sampled if it can. It returns nil without an app.
func predict(ctx context.Context, app *jni.Input, sampledABI string) (_ *jni.ABI, err error) {
	if app == nil {
		return nil, nil
	}
	// Asking for an ABI that the app lacks fails at once. The last choice gives at least the declarations.
	choices := []string{"arm64-v8a", "armeabi-v7a", "armeabi", ""}
	if strings.HasPrefix(sampledABI, "arm") {
		choices = slices.Insert(choices, 0, sampledABI)
	}
	for _, abi := range choices {
		var report *jni.Report
		if report, err = jni.Analyze(ctx, app, abi); err == nil {
			return &report.ABIs[0], nil
		} else if ctx.Err() != nil {
			break
		}
	}
	return nil, err
}

// compare lists a method's calls.
func compare(method string, seen *usage, abi *jni.ABI) Native {
	result := Native{Method: method, Samples: seen.samples, Calls: []JNICall{}}
	predicted, analysed := map[string]bool{}, false
	if abi != nil {
		for _, n := range abi.Natives {
			if n.Analysed && namesMethod(method, n.Method) {
				analysed = true
				for _, function := range n.JNI {
					predicted[function] = true
				}
			}
		}
	}
	for function, samples := range seen.functions {
		switch {
		case function == "":
		case !analysed:
			result.Calls = append(result.Calls, JNICall{function, samples, "seen"})
		case predicted[function]:
			result.Calls = append(result.Calls, JNICall{function, samples, "seen and predicted"})
		default:
			result.Calls = append(result.Calls, JNICall{function, samples, "seen only"})
		}
	}
	for function := range predicted {
		if seen.functions[function] == 0 {
			result.Calls = append(result.Calls, JNICall{function, 0, "predicted only"})
		}
	}
	slices.SortFunc(result.Calls, func(a, b JNICall) int {
		return cmp.Or(cmp.Compare(b.Samples, a.Samples), cmp.Compare(a.Function, b.Function))
	})
	return result
}
