package rules

import (
	"embed"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/platform"
	"github.com/dexwright/dexwright/internal/textfile"
)

//go:embed *.rules
var builtIn embed.FS

// A Set is the built-in rules and the user's.
type Set struct {
	texts []string
	// layers has the last of the user's files first, and the built-in rules last.
	layers []*layer
}

type layer struct {
	exact, families map[string][]*section
	wild            []wildSection
}

type wildSection struct {
	pattern string
	*section
}

type section struct{ lines []line }

type line struct {
	members []string
	rule    *Rule
}

// Load reads the built-in rules and the files, each of which overrules what came before it.
func Load(files []string) (*Set, error) {
	s := &Set{}
	entries, err := builtIn.ReadDir(".")
	if err != nil {
		return nil, err
	}
	base := s.push()
	for _, entry := range entries {
		text, err := builtIn.ReadFile(entry.Name())
		if err == nil {
			err = base.parse(entry.Name(), string(text))
		}
		if err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		text, err := textfile.Read(file)
		if err == nil {
			err = s.Add(file, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Add puts the rules in a text over the others. Errors call it by the name.
func (s *Set) Add(name, text string) error {
	s.texts = append(s.texts, text)
	return s.push().parse(name, text)
}

// Texts returns the user's rules, as they were added.
func (s *Set) Texts() []string { return s.texts }

func (s *Set) push() *layer {
	l := &layer{exact: map[string][]*section{}, families: map[string][]*section{}}
	s.layers = slices.Insert(s.layers, 0, l)
	return l
}

// Classes returns, in order, the descriptors of the classes that the user's files name without a pattern.
func (s *Set) Classes() (names []string) {
	for _, l := range s.layers[:len(s.layers)-1] {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(l.exact)), maps.Keys(l.families))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !strings.HasSuffix(name, ";") })
}

// Native returns the rule for a name in the section JNI, Libc or Syscall, or nil.
func (s *Set) Native(section, name string) *Rule {
	for _, l := range s.layers {
		if r := find(l.exact[section], name, ""); r != nil {
			return r
		}
	}
	return nil
}

// Member returns the rule for a method or field, written like "Lcom/x/A;->f(I)V" or "Lcom/x/A;->n:I", or nil.
func (s *Set) Member(member string) *Rule {
	class, name, _ := strings.Cut(member, "->")
	proto := ""
	if at := strings.IndexByte(name, '('); at >= 0 {
		name, proto = name[:at], name[at:]
	} else {
		name, _, _ = strings.Cut("."+name, ":")
	}
	array := strings.HasPrefix(class, "[")
	if array && name == "clone" {
		return arrayClone
	}
	if array || slices.Contains(finalInObject, name+proto) {
		class = object
	}
	above := ancestors(class)
	for _, l := range s.layers {
		if r := l.member(class, above, name, proto); r != nil {
			return r
		}
	}
	return nil
}

const object = "Ljava/lang/Object;"

// finalInObject lists the methods that are the same in every class, whatever a class's patterns say.
var finalInObject = []string{"getClass()Ljava/lang/Class;", "notify()V", "notifyAll()V", "wait()V", "wait(J)V", "wait(JI)V"}

var arrayClone = &Rule{Effects: []Effect{{Verb: Holds, Into: Operand{Index: Result}, On: []Operand{{This, 1}}}}}

func (l *layer) member(class string, above []*platform.Class, name, proto string) *Rule {
	if r := find(l.exact[class], name, proto); r != nil {
		return r
	}
	// A class that no section names may do anything in a method that it overrides.
	listed := l.exact[class] != nil
	for _, c := range above {
		if r := find(l.families[c.Name], name, proto); r != nil {
			return r
		}
		if name == "<init>" || proto != "" && !c.Declares(name+proto) {
			continue
		}
		if r := find(l.exact[c.Name], name, proto); r != nil && (listed || proto != "" && inherits(above, c, name+proto)) {
			return r
		}
	}
	if r := find(l.families[class], name, proto); r != nil {
		return r
	}
	for _, w := range l.wild {
		if match(w.pattern, class) {
			if r := find([]*section{w.section}, name, proto); r != nil {
				return r
			}
		}
	}
	return nil
}

// inherits reports whether the first of the classes is known to have the very code that from has for a method.
func inherits(classes []*platform.Class, from *platform.Class, method string) bool {
	if !from.Overridable(method) {
		return true
	}
	first := slices.IndexFunc(classes, func(c *platform.Class) bool { return c.Declares(method) })
	return classes[first] == from && !from.Interface && !classes[0].Interface
}

// ancestors returns a platform class and all that it extends, nearest first, with Object last.
func ancestors(class string) []*platform.Class {
	var all []*platform.Class
	add := func(name string) {
		if c := platform.Lookup(name); c != nil && name != object && !slices.ContainsFunc(all, func(o *platform.Class) bool { return o.Name == name }) {
			all = append(all, c)
		}
	}
	add(class)
	for i := 0; i < len(all); i++ {
		add(all[i].Super)
		for _, name := range all[i].Interfaces {
			add(name)
		}
	}
	if len(all) > 0 || class == object {
		all = append(all, platform.Lookup(object))
	}
	return all
}

// find returns the first rule of the sections that matches. A field's name begins with a dot.
func find(sections []*section, name, proto string) *Rule {
	for _, s := range sections {
		for _, l := range s.lines {
			for _, member := range l.members {
				pattern, params, overload := strings.Cut(member, "(")
				if (pattern[0] == '.') == strings.HasPrefix(name, ".") && match(pattern, name) && (!overload || match("("+params+"*", proto)) {
					return l.rule
				}
			}
		}
	}
	return nil
}

// match reports whether text matches a pattern in which * stands for any text.
func match(pattern, text string) bool {
	head, pattern, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, head)
	if !ok || !wild {
		return ok && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
		pattern = rest
	}
}
