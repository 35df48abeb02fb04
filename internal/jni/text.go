package jni

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/words"
)

// How much of a list the text shows.
const (
	maxPlaces = 3  // addresses and variables, on one line
	maxWords  = 24 // names of functions
	maxLines  = 12 // entries that take a line each
)

const labelWidth, lineWidth = 12, 120

// A page is text being written. Its writer keeps the first error for Flush.
type page struct {
	out *bufio.Writer
	cut bool // some list was too long
}

// WriteText writes a report for people: a summary, and then each ABI's native methods.
func WriteText(w io.Writer, r *Report) error {
	p := &page{out: bufio.NewWriter(w)}
	for i := range r.ABIs {
		p.summary(&r.ABIs[i])
	}
	p.section("Not analysed", convert(r.Skipped, func(s Skipped) string { return s.Path + " " + s.Reason }))
	for i := range r.ABIs {
		p.details(&r.ABIs[i])
	}
	if p.cut {
		p.line("")
		p.line("Long lists are cut; --format json has them whole.")
	}
	return p.out.Flush()
}

// line is the only way to the output, so that no name from the app can steer a terminal.
func (p *page) line(format string, args ...any) {
	fmt.Fprintln(p.out, words.Printable(fmt.Sprintf(format, args...)))
}

func (p *page) summary(a *ABI) {
	switch {
	case a.Name != "":
		p.line("%s: %s bound, %s unbound", a.Name, words.Count(len(a.Natives), "native method"), words.Number(len(a.Unbound)))
	case len(a.Unbound) > 0:
		p.line("No native libraries, and %s unbound. If the app has splits, give them too.", words.Count(len(a.Unbound), "native method"))
	default:
		p.line("No native libraries, and no native methods.")
	}
	for _, l := range a.Libraries {
		natives := filter(a.Natives, func(n elfarm.Native) bool { return n.Library == l.Name })
		registered := len(filter(natives, func(n elfarm.Native) bool { return n.Registered }))
		findings := "code not analysed (it is not ARM)"
		if strings.HasPrefix(a.Name, "arm") {
			calls := filter(a.Calls, func(c elfarm.Call) bool { return c.Library == l.Name })
			unresolved := filter(a.Unresolved, func(u elfarm.Unresolved) bool { return u.Library == l.Name })
			findings = fmt.Sprintf("%s registered, %s, %s", words.Number(registered), words.Count(len(calls), "JNI call"), words.Count(len(unresolved), "unresolved call"))
		}
		p.line("  %s (%s): %s exported, %s", l.Name, words.Count(l.Size, "byte"), words.Number(len(natives)-registered), findings)
	}
}

func (p *page) details(a *ABI) {
	in := ""
	if a.Name != "" {
		in = " (" + a.Name + ")"
	}
	unresolved := map[string][]elfarm.Place{}
	var onLoad []elfarm.Place
	for _, u := range a.Unresolved {
		for _, method := range u.From {
			unresolved[method] = append(unresolved[method], u.Place)
		}
		if u.OnLoad {
			onLoad = append(onLoad, u.Place)
		}
	}
	if len(a.Natives) > 0 {
		p.heading("Native methods" + in)
	}
	for _, n := range a.Natives {
		p.native(n, unresolved[n.Method])
	}
	p.calls("On loading"+in, filter(a.Calls, func(c elfarm.Call) bool { return c.OnLoad }), onLoad)
	p.calls("In code that no known call leads to"+in, filter(a.Calls, func(c elfarm.Call) bool { return !c.OnLoad && len(c.From) == 0 }), nil)
	p.section("Unbound methods"+in, a.Unbound)
	p.section("Limits that were hit"+in, convert(a.Limits, func(l elfarm.Limit) string { return place(l.Place) + ": " + l.Reason }))
}

func (p *page) native(n elfarm.Native, unresolved []elfarm.Place) {
	binding := "exported"
	if n.Registered {
		binding = "registered"
	}
	at := place(n.Place)
	if !n.Declared {
		at += "; its declaration was not seen"
	}
	p.line("  %s", n.Method)
	p.field(binding, at)
	p.field("JNI", p.wrap(n.JNI)...)
	p.field("names", p.names(n.Uses)...)
	p.field("imports", p.wrap(n.Imports)...)
	p.field("syscalls", p.wrap(n.Syscalls)...)
	p.field("reads", p.memory(n.Reads)...)
	p.field("writes", p.memory(n.Writes)...)
	p.field("unresolved", counted(p, n.Unresolved, "call", unresolved, place)...)
	if n.Limited {
		p.field("limited", "it reaches a limit, so these lists may lack something")
	}
}

// calls describes JNI calls that belong to no one native method.
func (p *page) calls(title string, calls []elfarm.Call, unresolved []elfarm.Place) {
	if len(calls)+len(unresolved) == 0 {
		return
	}
	var functions []string
	var uses []elfarm.Use
	for _, c := range calls {
		functions = append(functions, c.Function)
		for _, name := range c.Names {
			uses = append(uses, elfarm.Use{Function: c.Function, Name: name})
		}
	}
	p.heading(title)
	p.field("JNI", p.wrap(distinct(functions))...)
	p.field("names", p.names(uses)...)
	p.field("unresolved", counted(p, len(unresolved), "call", unresolved, place)...)
}

// names gives a line to each class or member, with the functions that name it. Those not wholly known come last.
func (p *page) names(uses []elfarm.Use) []string {
	functions := map[string][]string{}
	for _, u := range uses {
		functions[u.Name] = append(functions[u.Name], u.Function)
	}
	var known, unknown []string
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		line := name + "  by " + strings.Join(p.first(distinct(functions[name]), maxPlaces), ", ")
		if strings.HasPrefix(name, "?") {
			unknown = append(unknown, line)
		} else {
			known = append(known, line)
		}
	}
	return p.first(slices.Concat(known, unknown), maxLines)
}

func (p *page) memory(m elfarm.Memory) []string {
	// A name says more than an address.
	named := filter(m.Globals, func(g elfarm.Global) bool { return g.Symbol != "" })
	globals := slices.Concat(named, filter(m.Globals, func(g elfarm.Global) bool { return g.Symbol == "" }))
	lines := counted(p, len(globals), "global", globals, func(g elfarm.Global) string {
		if g.Symbol != "" {
			return g.Symbol
		}
		return place(g.Place)
	})
	lines = append(lines, counted(p, len(m.Heap), "heap block", m.Heap, func(at elfarm.Place) string { return "from " + place(at) })...)
	if m.Unknown {
		lines = append(lines, "memory behind pointers that could not be followed")
	}
	return lines
}

// counted returns a line with a count and the first few items, or none if the count is zero.
func counted[T any](p *page, count int, noun string, items []T, show func(T) string) []string {
	if count == 0 {
		return nil
	}
	shown := convert(items[:min(len(items), maxPlaces)], show)
	if count > len(shown) {
		shown, p.cut = append(shown, "..."), true
	}
	return []string{words.Count(count, noun) + ": " + strings.Join(shown, ", ")}
}

// wrap fills lines with a list of short names.
func (p *page) wrap(names []string) []string {
	var lines []string
	for _, name := range p.first(names, maxWords) {
		last := len(lines) - 1
		switch {
		case last < 0:
			lines = []string{name}
		case len("    ")+labelWidth+len(lines[last]+", "+name+",") <= lineWidth:
			lines[last] += ", " + name
		default:
			lines[last] += ","
			lines = append(lines, name)
		}
	}
	return lines
}

// first cuts a list that is longer than limit, and says in its last entry how much is missing.
func (p *page) first(list []string, limit int) []string {
	if len(list) <= limit+1 {
		return list
	}
	p.cut = true
	return append(slices.Clone(list[:limit]), "and "+words.Number(len(list)-limit)+" more")
}

func (p *page) heading(title string) {
	p.line("")
	p.line("%s", title)
}

func (p *page) section(title string, lines []string) {
	if len(lines) > 0 {
		p.heading(title)
	}
	for _, line := range p.first(lines, maxLines) {
		p.line("  %s", line)
	}
}

func (p *page) field(label string, lines ...string) {
	for _, line := range lines {
		p.line("    %-*s%s", labelWidth, label, line)
		label = ""
	}
}

func place(at elfarm.Place) string { return fmt.Sprintf("%s+%#x", at.Library, at.Address) }

func distinct(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
