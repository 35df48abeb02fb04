package callgraph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph/declared"
	"github.com/dexwright/dexwright/internal/glob"
)

// enter makes a method an entry point, and with it the initialisers of its class.
func (b *builder) enter(m *Method, why string) {
	b.initialise(m.Class)
	b.start(m, why)
	b.Entries = append(b.Entries, Entry{m, why})
	for _, init := range m.Class.initialisers() {
		b.Entries = append(b.Entries, Entry{init, "class initialiser"})
	}
}

// enterClass lets the platform make an instance of a class that a file names, and call it.
func (b *builder) enterClass(c *Class, why string, suits func(*Method) bool) {
	if c == nil || !c.isConcrete() {
		return
	}
	in := new(indirection)
	made := b.construct(in, c, suits)
	if made == nil {
		made = b.construct(in, c, anyMethod) // An AppComponentFactory may know how.
	}
	if made == nil {
		return
	}
	b.put(made, b.platform)
	for _, m := range slices.Concat(in.targets, b.callbacksOf(c)) {
		switch {
		case m.selector.name == "<clinit>":
		case b.isHandler(m, c):
			b.enter(m, "android:onClick in a layout")
		default:
			b.enter(m, why)
		}
	}
}

func inflatable(m *Method) bool {
	return takesNothing(m) || strings.HasPrefix(m.selector.prototype.text, "(Landroid/content/Context;")
}

func (b *builder) enterDeclared(names *declared.Names) {
	b.animated = names.Properties
	for _, name := range names.Handlers {
		b.handlers[name] = true
	}
	for _, c := range names.Components {
		b.enterClass(b.classes[c.Class], c.Kind+" in the manifest", takesNothing)
	}
	for _, name := range names.Inflated {
		b.enterClass(b.classes[name], "named in a resource", inflatable)
	}
	for _, service := range slices.Sorted(maps.Keys(names.Services)) {
		for _, name := range names.Services[service] {
			if provider := b.classes[name]; provider != nil {
				b.services[b.class(service)] = append(b.services[b.class(service)], provider)
				b.enterClass(provider, "provider in META-INF/services", takesNothing)
			}
		}
	}
	if slices.ContainsFunc(names.Components, func(c declared.Component) bool { return c.Kind == "instrumentation" }) {
		b.enterTests()
	}
}

// enterTests does what a test runner does, which finds the tests by reading the dex files.
func (b *builder) enterTests() {
	isTest := func(m *Method) bool {
		return m.isAnnotated("Lorg/junit/") || strings.HasPrefix(m.selector.name, "test") && takesNothing(m) &&
			m.Class.Extends(b.class("Ljunit/framework/TestCase;"))
	}
	for _, c := range b.Classes {
		for _, m := range c.Methods {
			if !isTest(m) || m.is(dexfmt.Abstract) {
				continue
			}
			b.enter(m, "test")
			for _, sub := range c.concrete {
				b.enterClass(sub, "test", anyMethod)
				b.put(b.mirror(sub), b.platform)
				b.startOn(b.instance(sub), m, "test")
			}
		}
	}
}

func (b *builder) enterMains() {
	for _, c := range b.Classes {
		if m := b.methods[member{c, b.selectors["main([Ljava/lang/String;)V"]}]; m != nil && m.is(dexfmt.Static) {
			b.enter(m, "main method")
		}
	}
}

// enterUnseen makes an entry point of a method whose callers are not known, so that they may pass it anything.
func (b *builder) enterUnseen(m *Method, why string) {
	b.enter(m, why)
	types := m.selector.params
	if !m.is(dexfmt.Static) {
		types = append([]*Class{m.Class}, types...)
	}
	for i, c := range types {
		b.flow(b.fromAnywhere(c), m.params[i])
		for c != nil && c.isArray() {
			c = c.element
		}
		if c != nil && c.Def != nil {
			b.conjure(c)
		}
	}
}

func (b *builder) enterMatching(patterns *glob.Set) error {
	for _, c := range b.Classes {
		match := patterns.MatchClass(c.Name)
		for _, m := range c.Methods {
			if !match.None() && match.Match(m.selector.name, m.selector.prototype.text) && !m.is(dexfmt.Abstract) {
				b.enterUnseen(m, "named by --entry")
			}
		}
	}
	if unmatched := patterns.Unmatched(); len(unmatched) > 0 {
		return fmt.Errorf("no method matches --entry %s", unmatched[0])
	}
	return nil
}

// markReachable follows the sites from the entry points. What the platform can call, and no site leads to, becomes
// one too.
func (b *builder) markReachable() {
	var todo []*Method
	visited := map[**Method]bool{} // lists of targets
	mark := func(m *Method) {
		if !m.Reachable {
			m.Reachable, todo = true, append(todo, m)
		}
	}
	follow := func() {
		for len(todo) > 0 {
			m := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			for _, site := range m.Sites {
				if len(site.Targets) > maxLinks {
					if visited[&site.Targets[0]] {
						continue
					}
					visited[&site.Targets[0]] = true
				}
				for _, target := range site.Targets {
					mark(target)
				}
			}
		}
	}
	b.Entries = slices.DeleteFunc(b.Entries, func(e Entry) bool {
		defer mark(e.Method)
		return e.Method.Reachable
	})
	follow()
	for _, e := range b.started {
		if !e.Method.Reachable {
			b.Entries = append(b.Entries, e)
			mark(e.Method)
			follow()
		}
	}
}
