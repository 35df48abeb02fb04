package elfarm

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/interp"
	"github.com/dexwright/dexwright/internal/jnispec"
)

// A gatherer turns the interpreter's facts into a Result.
type gatherer struct {
	*analysis
	calls      map[callKey]*Call
	unresolved map[Place]*Unresolved
	limits     map[Limit]bool
	named      map[interp.Fact]bool // the calls whose name has been entered
	entries    int                  // in the summaries so far
}

// Each method may reach all the code, so the summaries could take quadratic space and time. Past maxEntries they leave
// out memory and unresolved calls, and past twice that, or maxGathered, they are empty.
const (
	maxEntries  = 4_000_000
	maxGathered = 1_000_000_000
	tooMuch     = "the summaries of all the native methods are too large"
)

type callKey struct {
	Place
	function string
}

func comparePlaces(a, b Place) int {
	return cmp.Or(strings.Compare(a.Library, b.Library), cmp.Compare(a.Address, b.Address))
}

func (a *analysis) result(ctx context.Context) (*Result, error) {
	g := &gatherer{
		analysis: a, calls: map[callKey]*Call{}, unresolved: map[Place]*Unresolved{}, limits: map[Limit]bool{},
		named: map[interp.Fact]bool{},
	}
	result := &Result{}
	bound := map[jnispec.Method]bool{}
	for _, n := range a.bound() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		bound[n.method] = true
		result.Natives = append(result.Natives, g.native(n))
	}
	for m := range a.declared {
		if !bound[m] {
			result.Unbound = append(result.Unbound, m.String())
		}
	}
	slices.Sort(result.Unbound)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if a.program == nil {
		return result, nil
	}
	for _, f := range a.program.Facts(a.onLoad...) {
		if reach := g.add(f); reach != nil {
			reach.OnLoad = true
		}
	}
	for _, f := range a.program.Facts(a.rest...) {
		if f.Kind != interp.Unresolved {
			g.add(f)
		}
	}
	for _, n := range a.loads {
		result.Loads = append(result.Loads, g.load(n))
	}
	slices.SortStableFunc(result.Loads, func(a, b Native) int { return comparePlaces(a.Place, b.Place) })

	for _, call := range g.calls {
		call.Names = sorted(call.Names)
		result.Calls = append(result.Calls, *call)
	}
	slices.SortFunc(result.Calls, func(a, b Call) int {
		return cmp.Or(comparePlaces(a.Place, b.Place), strings.Compare(a.Function, b.Function))
	})
	for _, u := range g.unresolved {
		result.Unresolved = append(result.Unresolved, *u)
	}
	slices.SortFunc(result.Unresolved, func(a, b Unresolved) int { return comparePlaces(a.Place, b.Place) })
	result.Limits = slices.SortedFunc(maps.Keys(g.limits), func(a, b Limit) int {
		return cmp.Or(comparePlaces(a.Place, b.Place), strings.Compare(a.Reason, b.Reason))
	})
	return result, nil
}

func sorted(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func (g *gatherer) place(f interp.Fact) Place { return Place{g.names[f.Library], f.Address} }

// add enters a fact in the lists of the whole result. It returns the entry's Reach, if it has one.
func (g *gatherer) add(f interp.Fact) *Reach {
	switch f.Kind {
	case interp.JNICall:
		key := callKey{g.place(f), g.program.Text(f.Name)}
		call := g.calls[key]
		if call == nil {
			call = &Call{Place: key.Place, Function: key.function}
			g.calls[key] = call
		}
		if name := g.program.Text(f.Detail); name != "" && !g.named[f] {
			g.named[f] = true
			call.Names = append(call.Names, name)
		}
		return &call.Reach
	case interp.Unresolved:
		u := g.unresolved[g.place(f)]
		if u == nil {
			u = &Unresolved{Place: g.place(f)}
			g.unresolved[u.Place] = u
		}
		return &u.Reach
	case interp.Limit:
		g.limits[Limit{g.place(f), g.program.Text(f.Name)}] = true
	}
	return nil
}

// native describes a native method. They must come in order.
func (g *gatherer) native(n *native) Native {
	_, declared := g.declared[n.method]
	out := Native{Method: n.method.String(), Declared: declared, Place: Place{g.names[n.library], n.address}, Registered: n.registered}
	if g.program == nil {
		return out
	}
	out.Address, out.Analysed = n.address&^1, true
	for _, f := range g.factsOf(n) {
		if reach := g.add(f); reach != nil && (len(reach.From) == 0 || reach.From[len(reach.From)-1] != out.Method) {
			reach.From = append(reach.From, out.Method)
		}
		g.describe(&out, f)
	}
	tidy(&out)
	return out
}

// load describes a function that loading a library runs.
func (g *gatherer) load(n *native) Native {
	out := Native{Place: Place{g.names[n.library], n.address &^ 1}, Analysed: true}
	for _, f := range g.factsOf(n) {
		g.describe(&out, f)
	}
	tidy(&out)
	return out
}

// tidy sorts a summary's lists, and leaves one entry for each thing.
func tidy(out *Native) {
	out.JNI, out.Imports, out.Syscalls = sorted(out.JNI), sorted(out.Imports), sorted(out.Syscalls)
	slices.SortFunc(out.Uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.Function, b.Function), strings.Compare(a.Name, b.Name))
	})
	out.Uses = slices.Compact(out.Uses)
	for _, m := range []*Memory{&out.Reads, &out.Writes} {
		slices.SortFunc(m.Globals, func(a, b Global) int {
			return cmp.Or(comparePlaces(a.Place, b.Place), strings.Compare(a.Symbol, b.Symbol), cmp.Compare(uint(b.Size-1), uint(a.Size-1)))
		})
		// The longest access comes first, and one of unknown size is the longest.
		m.Globals = slices.CompactFunc(m.Globals, func(a, b Global) bool { return a.Place == b.Place && a.Symbol == b.Symbol })
		slices.SortFunc(m.Heap, comparePlaces)
	}
}

// factsOf returns as many of a method's facts as can be afforded.
func (g *gatherer) factsOf(n *native) (facts []interp.Fact) {
	if g.entries < 2*maxEntries && g.program.Gathered < maxGathered {
		if facts = g.program.Facts(n.context); g.entries < maxEntries {
			g.entries += len(facts)
			return facts
		}
	}
	facts = slices.DeleteFunc(facts, func(f interp.Fact) bool {
		return f.Kind == interp.GlobalAccess || f.Kind == interp.HeapAccess || f.Kind == interp.Unresolved
	})
	g.entries += len(facts)
	return append(facts, g.program.LimitOf(n.context, tooMuch))
}

func (g *gatherer) describe(n *Native, f interp.Fact) {
	name, memory := g.program.Text(f.Name), &n.Reads
	if f.Write {
		memory = &n.Writes
	}
	switch f.Kind {
	case interp.JNICall:
		if n.JNI = append(n.JNI, name); f.Detail != 0 {
			n.Uses = append(n.Uses, Use{name, g.program.Text(f.Detail)})
		}
	case interp.ImportCall:
		n.Imports = append(n.Imports, name)
	case interp.SystemCall:
		n.Syscalls = append(n.Syscalls, name)
	case interp.GlobalAccess:
		global := Global{Symbol: name}
		if name == "" {
			global = Global{g.place(f), g.images[f.Library].Variable(f.Address), int(f.Size)}
		}
		memory.Globals = append(memory.Globals, global)
	case interp.HeapAccess:
		memory.Heap = append(memory.Heap, g.place(f))
	case interp.UnknownAccess:
		memory.Unknown = true
	case interp.Unresolved:
		n.Unresolved++
	case interp.Limit:
		n.Limited, n.Reads.Unknown, n.Writes.Unknown = true, true, true
	}
}
