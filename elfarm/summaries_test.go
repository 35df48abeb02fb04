package elfarm_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/testapks/native"
)

// compilersOwn matches the symbols that compiled code uses, or not, depending on the target and level.
var compilersOwn = regexp.MustCompile(`^(__aeabi_.*|__stack_chk_.*|_Unwind_Resume|__cxa_end_cleanup|mem(cpy|set))$`)

// checkBindings compares each declared method's function with the one that llvm-nm finds.
func checkBindings(t *testing.T, build *native.Build, result *elfarm.Result) {
	const format = "%s is %s %#x, registered: %t"
	var want, got []string
	for _, n := range build.Natives {
		if n.Library == nil {
			want = append(want, n.Method+" is unbound")
		} else {
			want = append(want, fmt.Sprintf(format, n.Method, n.Library.Name, n.Address, n.Registered))
		}
	}
	for _, n := range result.Natives {
		if n.Declared {
			got = append(got, fmt.Sprintf(format, n.Method, n.Library, n.Address, n.Registered))
		}
	}
	for _, method := range result.Unbound {
		got = append(got, method+" is unbound")
	}
	for _, line := range lacking(got, want) {
		t.Errorf("missing: %s", line)
	}
	for _, line := range lacking(want, got) {
		t.Errorf("wrong: %s", line)
	}
}

// checkUndeclared wants the same functions from the libraries alone, under as much of their names as these tell.
func checkUndeclared(t *testing.T, build *native.Build) {
	result := analyzeFixtures(t, &native.Build{Libraries: build.Libraries}, nil)
	for _, want := range build.Natives {
		if want.Library == nil {
			continue
		}
		names := []string{want.Method}
		if !want.Registered {
			short, _, _ := strings.Cut(want.Method, "(")
			long, _, _ := strings.Cut(want.Method, ")")
			names = []string{short, long + ")"}
		}
		var got []string
		for _, n := range result.Natives {
			if n.Place == (elfarm.Place{Library: want.Library.Name, Address: want.Address}) && !n.Declared {
				got = append(got, n.Method)
			}
		}
		if len(got) != 1 || !slices.Contains(names, got[0]) {
			t.Errorf("%s: the function is named %q, want one of %q", want.Source, got, names)
		}
	}
}

// checkReach wants each call to name the methods whose summaries have it, and JNI_OnLoad's to belong to loading.
func checkReach(t *testing.T, build *native.Build, result *elfarm.Result) {
	reached := map[string][]string{}
	for _, call := range result.Calls {
		for _, method := range call.From {
			reached[method] = append(reached[method], call.Function)
		}
		library := fixtureLibrary(t, build, call.Library)
		in := library.SymbolAt(call.Address).Name
		if in == "JNI_OnLoad" && (!call.OnLoad || len(call.From) > 0) || strings.HasPrefix(in, "Java_") && call.OnLoad {
			t.Errorf("%s is reached by %+v", library.Describe(call.Address), call.Reach)
		}
	}
	for _, n := range result.Natives {
		if functions := slices.Compact(slices.Sorted(slices.Values(reached[n.Method]))); !slices.Equal(functions, n.JNI) {
			t.Errorf("%s has %q, but the calls that name it are %q", n.Method, n.JNI, functions)
		}
	}
}

// checkActivity wants every call of activity.c, reached on load.
func checkActivity(t *testing.T, result *elfarm.Result) {
	const drawn = " Landroid/app/NativeActivity;->reportFullyDrawn()V"
	want := []string{
		"GetObjectClass", "GetMethodID" + drawn, "CallVoidMethod" + drawn, "AttachCurrentThread",
		"PopLocalFrame", "ExceptionCheck", "DetachCurrentThread", "EnsureLocalCapacity", "AttachCurrentThreadAsDaemon",
		"FindClass Landroid/view/View;", "ExceptionDescribe",
	}
	var got []string
	for _, call := range result.Calls {
		if call.Library == "libactivity.so" && call.OnLoad {
			got = append(got, strings.Join(append([]string{call.Function}, call.Names...), " "))
		}
	}
	if missing, extra := lacking(got, want), lacking(want, got); len(missing)+len(extra) > 0 {
		t.Errorf("missing %q, extra %q", missing, extra)
	}
}

// checkSummaries compares what each method reaches with the comments before its function.
func checkSummaries(t *testing.T, build *native.Build, result *elfarm.Result) {
	for _, limit := range result.Limits {
		t.Errorf("a limit was hit: %s: %s", fixtureLibrary(t, build, limit.Library).Describe(limit.Address), limit.Reason)
	}
	for _, want := range build.Natives {
		i := slices.IndexFunc(result.Natives, func(n elfarm.Native) bool { return n.Method == want.Method })
		if want.Library == nil || i < 0 {
			continue // checkBindings judges these.
		}
		got := summaryLists(t, build, result.Natives[i])
		if slices.Contains(want.Want["unresolved"], "some") && result.Natives[i].Unresolved > 0 {
			got["unresolved"] = []string{"some"}
		}
		for _, key := range slices.Sorted(maps.Keys(want.Want)) {
			missing, extra := lacking(got[key], want.Want[key]), lacking(want.Want[key], got[key])
			if len(missing)+len(extra) > 0 {
				t.Errorf("%s: %s: %s: missing %q, extra %q", want.Source, want.Method, key, missing, extra)
			}
		}
	}
}

// summaryLists writes a summary as the comments do.
func summaryLists(t *testing.T, build *native.Build, n elfarm.Native) map[string][]string {
	var uses []string
	for _, use := range n.Uses {
		if use.Function != "GetObjectClass" && !strings.HasSuffix(use.Function, "Ref") {
			uses = append(uses, use.Function+" "+use.Name)
		}
	}
	return map[string][]string{
		"jni":        n.JNI,
		"uses":       uses,
		"imports":    slices.DeleteFunc(slices.Clone(n.Imports), compilersOwn.MatchString),
		"syscalls":   n.Syscalls,
		"reads":      memoryNames(t, build, n.Reads),
		"writes":     memoryNames(t, build, n.Writes),
		"unresolved": {strconv.Itoa(n.Unresolved)},
	}
}

func memoryNames(t *testing.T, build *native.Build, memory elfarm.Memory) []string {
	var names []string
	for _, global := range memory.Globals {
		name := global.Symbol
		if global.Library != "" {
			symbol := fixtureLibrary(t, build, global.Library).SymbolAt(global.Address)
			if name != "" && name != symbol.Name {
				t.Errorf("%s at %#x is called %s", symbol.Name, global.Address, name)
			}
			name = symbol.Name
			if global.Address > symbol.Address {
				name += fmt.Sprintf("+%d", global.Address-symbol.Address)
			}
		}
		names = append(names, name)
	}
	for _, block := range memory.Heap {
		names = append(names, "heap:"+fixtureLibrary(t, build, block.Library).SymbolAt(block.Address).Name)
	}
	if memory.Unknown {
		names = append(names, "unknown")
	}
	return slices.DeleteFunc(names, compilersOwn.MatchString)
}

// lacking returns those of want that list does not have.
func lacking(list, want []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(s string) bool { return slices.Contains(list, s) })
}
