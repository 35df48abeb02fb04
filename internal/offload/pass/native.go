package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/offload/rules"
)

// checkGlobals refuses native code that uses a global which may differ in the server's build of its library: because it
// changes after loading, or because loading takes it from the device.
func checkGlobals(n *elfarm.Native, all *elfarm.Result, set *rules.Set) error {
	for _, written := range n.Writes.Globals {
		if written.Library != "" {
			return fmt.Errorf("the native code of %s writes the global %s", n.Method, nameOf(written))
		}
	}
	seen := map[*elfarm.Native]bool{}
	for _, read := range n.Reads.Globals {
		for i := 0; i < len(all.Natives) && read.Library != ""; i++ {
			if other := &all.Natives[i]; mayWrite(other, read) {
				return fmt.Errorf("the native code of %s reads the global %s, which %s may write", n.Method, nameOf(read), other.Method)
			}
		}
		if source := deviceSource(read, all.Loads, set, seen); source != "" {
			return fmt.Errorf("the native code of %s reads the global %s, which loading the library may set from %s", n.Method, nameOf(read), source)
		}
	}
	return nil
}

// deviceSource returns something of the device's that a global's value after loading may depend on, or "".
func deviceSource(g elfarm.Global, loads []elfarm.Native, set *rules.Set, seen map[*elfarm.Native]bool) string {
	for i := range loads {
		load := &loads[i]
		if g.Library == "" || seen[load] || !mayWrite(load, g) {
			continue
		}
		seen[load] = true
		source := inputOf(load, set)
		for k := 0; k < len(load.Reads.Globals) && source == ""; k++ {
			source = deviceSource(load.Reads.Globals[k], loads, set, seen)
		}
		if source != "" {
			return source
		}
	}
	return ""
}

// bookkeeping starts the names of what a method may not call, but which tell loading code nothing about the device.
var bookkeeping = []string{
	"RegisterNatives", "NewGlobalRef", "NewWeakGlobalRef", "DeleteGlobalRef", "ExceptionDescribe", "FatalError",
	"__android_log_", "__cxa_atexit", "__cxa_guard_", "__register_atfork", "atexit", "pthread_mutex", "pthread_key_create", "pthread_once",
}

// inputOf names something by which loading code can learn about the device or the app's state, or returns "".
func inputOf(load *elfarm.Native, set *rules.Set) string {
	imports := slices.Clone(load.Imports)
	for _, g := range load.Reads.Globals {
		if g.Library == "" {
			imports = append(imports, g.Symbol)
		}
	}
	for _, used := range []struct {
		section string
		names   []string
	}{{rules.Libc, imports}, {rules.Syscall, load.Syscalls}, {rules.JNI, load.JNI}} {
		for _, name := range used.names {
			rule := set.Native(used.section, name)
			blocked := rule == nil || rule.Reason != "" || rule.JNI == rules.GetField || rule.JNI == rules.CallMethod
			if blocked && !slices.ContainsFunc(bookkeeping, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
				return name
			}
		}
	}
	if load.Unresolved > 0 || load.Limited {
		return "code that the analysis cannot follow"
	}
	return ""
}

func mayWrite(n *elfarm.Native, g elfarm.Global) bool {
	return slices.ContainsFunc(n.Writes.Globals, func(written elfarm.Global) bool { return mayOverlap(written, g) }) ||
		n.Library == g.Library && (n.Writes.Unknown || n.Unresolved > 0 || n.Limited)
}

// mayOverlap takes two globals of a library for parts of one array, unless their sizes or symbols tell them apart. A
// compiler may fold an index's bias into the address, so an access of unknown size may reach down as well as up.
func mayOverlap(a, b elfarm.Global) bool {
	switch {
	case a.Library != b.Library:
		return false
	case a.Size > 0 && b.Size > 0:
		return a.Address < b.Address+uint64(b.Size) && b.Address < a.Address+uint64(a.Size)
	}
	return a.Symbol == b.Symbol || a.Symbol == "" || b.Symbol == ""
}

func nameOf(g elfarm.Global) string {
	if g.Symbol != "" {
		return g.Symbol + " of " + g.Library
	}
	return fmt.Sprintf("%s+%#x", g.Library, g.Address)
}
