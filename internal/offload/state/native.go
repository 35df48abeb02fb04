package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/rules"
)

// nativeCause returns what blocks a native method's own code, or nil. What it is seen to do comes before what is not seen.
func (a *analysis) nativeCause(m *method) *cause {
	if len(m.Native) == 0 {
		return a.causeOf("a native method that no library binds", unseen, always)
	}
	var found *cause
	for _, n := range m.Native {
		for _, c := range a.nativeUses(n) {
			if c.strength == always && (found == nil || found.reason == unlisted && c.reason != unlisted) {
				found = c
			}
		}
	}
	for _, n := range m.Native {
		if text := unseenNative(n); found == nil && text != "" {
			found = a.causeOf(text, unseen, always)
		}
		if found == nil && a.keepsHeap(n) {
			found = a.causeOf("native heap memory that outlives the call", device, always)
		}
	}
	return found
}

// nativeUses returns the causes among the functions and system variables that native code uses.
func (a *analysis) nativeUses(n *elfarm.Native) (causes []*cause) {
	check := func(section, prefix string, names ...string) {
		for _, name := range names {
			if name == "?" {
				causes = append(causes, a.causeOf("an unknown system call", unseen, always))
			} else if c := a.verdictOf(prefix+name, a.rules.Native(section, name)); c != nil {
				causes = append(causes, c)
			}
		}
	}
	check(rules.Libc, "", n.Imports...)
	check(rules.Syscall, "system call ", n.Syscalls...)
	check(rules.JNI, "", n.JNI...)
	for _, g := range slices.Concat(n.Reads.Globals, n.Writes.Globals) {
		if g.Library == "" {
			check(rules.Libc, "", g.Symbol)
		}
	}
	return causes
}

func unseenNative(n *elfarm.Native) string {
	switch {
	case !n.Analysed:
		return "native code that is not ARM's"
	case n.Unresolved > 0:
		return "a native call whose target is unknown"
	case n.Limited:
		return "native code beyond the analysis's limits"
	case slices.ContainsFunc(n.Uses, func(u elfarm.Use) bool { return strings.Contains(u.Name, "?") }):
		return "a JNI call on a class or member whose name is unknown"
	case n.Writes.Unknown:
		return "a native write through an unknown pointer"
	case n.Reads.Unknown:
		return "a native read through an unknown pointer"
	}
	return ""
}

var (
	allocators = []string{"malloc", "calloc", "realloc", "strdup", "strndup", "asprintf", "vasprintf", "posix_memalign", "memalign",
		"aligned_alloc", "_Znw", "_Zna"}
	releasers = []string{"free", "_Zdl", "_Zda"}
)

func importsAny(n *elfarm.Native, prefixes []string) bool {
	return slices.ContainsFunc(n.Imports, func(name string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	})
}

// usesScratch reports whether native code allocates and frees, and has no place in which to leave an address behind.
func usesScratch(n *elfarm.Native) bool {
	return importsAny(n, allocators) && importsAny(n, releasers) && len(n.Writes.Globals) == 0 && !strings.HasSuffix(n.Method, ")J") &&
		!slices.ContainsFunc(n.JNI, func(name string) bool { return strings.HasSuffix(name, "LongField") })
}

// keepsHeap reports whether native code makes or uses heap memory other than scratch space that is all its own.
func (a *analysis) keepsHeap(n *elfarm.Native) bool {
	blocks := slices.Concat(n.Reads.Heap, n.Writes.Heap)
	if len(blocks) == 0 && !importsAny(n, allocators) {
		return false
	}
	if !usesScratch(n) || slices.ContainsFunc(n.Reads.Heap, func(p elfarm.Place) bool { return !slices.Contains(n.Writes.Heap, p) }) {
		return true
	}
	for _, m := range a.graph.Methods {
		for _, other := range m.Native {
			if slices.ContainsFunc(other.Writes.Heap, func(p elfarm.Place) bool { return slices.Contains(blocks, p) }) && !usesScratch(other) {
				return true
			}
		}
	}
	return false
}

var jniArrays = map[string]string{
	"Boolean": "[Z", "Byte": "[B", "Char": "[C", "Short": "[S", "Int": "[I", "Long": "[J", "Float": "[F", "Double": "[D",
	"Object": "[Ljava/lang/Object;",
}

// A nativeLowerer makes a body from what native code does with JNI. Which object goes to which JNI call is not known, so
// one variable holds them all, and their types tell them apart.
type nativeLowerer struct {
	*analysis
	*body
	all variable
}

func (a *analysis) lowerNative(m *method) *body {
	l := &nativeLowerer{analysis: a, body: a.newBody(m)}
	l.all = l.newVariable()
	for i, t := range l.params {
		if l.used[i] = t != nil; t != nil {
			l.add(step{op: opCopy, to: l.all, from: firstParam + variable(i), typ: a.object})
		}
	}
	for _, n := range m.Native {
		for _, c := range a.nativeUses(n) {
			l.add(step{op: opCause, cause: c})
		}
		l.globalSteps(opLoad, n.Reads.Globals)
		l.globalSteps(opStore, n.Writes.Globals)
		for _, function := range n.JNI {
			l.jniSteps(n, function)
		}
	}
	for _, site := range m.Sites {
		if site.Kind != callgraph.FromNative {
			continue
		}
		for _, target := range site.Targets {
			l.callSteps(target)
		}
	}
	if !l.result.primitive() {
		l.add(step{op: opCopy, to: returned, from: l.all, typ: l.result})
		l.add(step{op: opNew, to: returned, node: a.anyNew(given, l.result)})
	}
	return l.body
}

func (l *nativeLowerer) add(s step) { l.steps = append(l.steps, s) }

// only returns a variable for those of the objects that have a type.
func (l *nativeLowerer) only(t *typ) variable {
	v := l.newVariable()
	l.add(step{op: opCopy, to: v, from: l.all, typ: t})
	return v
}

func (l *nativeLowerer) globalSteps(op opcode, globals []elfarm.Global) {
	for _, g := range globals {
		if g.Library != "" {
			l.add(step{op: op, base: staticsVar, field: l.global(fmt.Sprintf("%s+%#x", g.Library, g.Address), true)})
		}
	}
}

func (l *nativeLowerer) jniSteps(n *elfarm.Native, function string) {
	rule := l.rules.Native(rules.JNI, function)
	if rule == nil {
		return
	}
	if rule.Remade != "" {
		l.add(step{op: opLoad, base: staticsVar, field: l.global(rule.Remade, false)})
	}
	switch rule.JNI {
	case rules.GetField, rules.SetField, rules.CallMethod, rules.NewObject:
		named := false
		for _, use := range n.Uses {
			if use.Function == function {
				named = true
				l.memberSteps(rule.JNI, use)
			}
		}
		if !named {
			l.add(step{op: opCause, cause: l.causeOf(function+" on a member whose name is unknown", unseen, always)})
		}
	case rules.ReadArray, rules.WriteArray:
		for _, t := range l.arrayTypes(function) {
			arrays := l.only(t)
			if l.add(step{op: opLoad, to: l.all, base: arrays, field: l.content}); rule.JNI == rules.WriteArray {
				l.add(step{op: opStore, base: arrays, field: l.content, from: l.all})
			}
		}
	case rules.Lock:
		l.add(step{op: opCause, cause: l.causeOf(function, threads, always)})
	case rules.Throw:
		l.add(step{op: opCopy, to: thrown, from: l.all, typ: l.throwable})
		l.add(step{op: opCopy, to: l.all, from: thrown, typ: l.throwable})
	}
}

// arrayTypes returns the types of array that a JNI function takes.
func (l *nativeLowerer) arrayTypes(function string) []*typ {
	for word, name := range jniArrays {
		if strings.Contains(function, word+"Array") {
			return []*typ{l.typeOf(name)}
		}
	}
	if strings.Contains(function, "Buffer") {
		return []*typ{l.typeOf("Ljava/nio/Buffer;")}
	}
	var all []*typ
	for _, letter := range "ZBCSIJFD" {
		all = append(all, l.typeOf("["+string(letter)))
	}
	return all
}

func (l *nativeLowerer) memberSteps(action rules.Action, use elfarm.Use) {
	class, _, _ := strings.Cut(use.Name, "->")
	base := l.all
	if strings.Contains(use.Function, "Static") {
		base = staticsVar
	} else if action != rules.NewObject {
		l.add(step{op: opSome, base: l.all, typ: l.typeOf(class), cause: l.causeOf(use.Function+" on an object of unknown origin", unseen, always)})
	}
	switch action {
	case rules.NewObject:
		t, kind := l.typeOf(class), made
		if strings.HasSuffix(use.Function, "Array") {
			array := l.newVariable()
			l.add(step{op: opNew, to: array, node: l.anyNew(given, l.typeOf("["+class))})
			l.add(step{op: opStore, base: array, field: l.content, from: l.all})
			l.add(step{op: opCopy, to: l.all, from: array, typ: l.object})
		} else {
			l.add(step{op: opNew, to: l.all, node: l.anyNew(kind, t)})
		}
	case rules.GetField, rules.SetField:
		f := l.graph.FieldNamed(use.Name)
		s := step{op: opLoad, to: l.all, base: base}
		if f == nil {
			l.add(step{op: opCause, cause: l.causeOf(use.Name, unseen, always)})
			return
		}
		if f.Def == nil && base != staticsVar {
			s.base = l.only(l.typeOf(class))
		}
		if action == rules.SetField {
			s.op, s.to, s.from = opStore, nothing, l.all
		}
		l.steps = l.fieldSteps(l.steps, f, s)
	}
}

func (l *nativeLowerer) callSteps(target *callgraph.Method) {
	c := &call{targets: []*callgraph.Method{target}}
	for _, t := range l.signatureOf(target.Name, false).params {
		c.args = append(c.args, l.only(t))
	}
	l.add(step{op: opCall, to: l.all, call: c})
}
