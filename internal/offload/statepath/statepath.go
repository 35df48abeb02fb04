// Package statepath takes apart the paths of an [offload.State], and finds the declared types along them.
package statepath

import (
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
)

// The names of the steps that are not fields.
const (
	Elements   = "[]"
	Everything = "*"
)

// A Step is one part of a path. The first is "this", a parameter such as "arg0", or a static field's full name.
type Step struct {
	Name string
	// Type is the descriptor of what the step leads to, or "" where the declarations do not tell.
	Type string
	// Field is set for a field that was found.
	Field *callgraph.Field
}

// A Resolver knows the classes of one app.
type Resolver struct {
	graph *callgraph.Graph
	below map[*callgraph.Class][]*callgraph.Class
	// fields remembers each search, as one may pass through all of a type's subtypes.
	fields map[[2]string]*callgraph.Field
}

// NewResolver returns a resolver, which is not safe for concurrent use.
func NewResolver(g *callgraph.Graph) *Resolver {
	r := &Resolver{graph: g, below: map[*callgraph.Class][]*callgraph.Class{}, fields: map[[2]string]*callgraph.Field{}}
	for _, c := range g.Classes {
		for _, above := range Supertypes(c)[1:] {
			r.below[above] = append(r.below[above], c)
		}
	}
	return r
}

// Subtypes returns the app's classes that extend or implement c, however indirectly.
func (r *Resolver) Subtypes(c *callgraph.Class) []*callgraph.Class { return r.below[c] }

// Steps returns the steps of a path in the state of m.
func (r *Resolver) Steps(m *callgraph.Method, path string) []Step {
	first, rest := r.start(m, path)
	steps := []Step{first}
	for rest != "" {
		end := 1 + strings.IndexAny(rest[1:]+".", ".[")
		step, from := Step{Name: strings.TrimPrefix(rest[:end], ".")}, steps[len(steps)-1].Type
		if step.Name == Elements {
			if element, ok := strings.CutPrefix(from, "["); ok {
				step.Type = element
			}
		} else if step.Field = r.field(from, step.Name); step.Field != nil {
			_, _, step.Type = Member(step.Field.Name)
		}
		steps, rest = append(steps, step), rest[end:]
	}
	return steps
}

func (r *Resolver) start(m *callgraph.Method, path string) (first Step, rest string) {
	if _, _, after := Member(path); after != "" {
		end := len(after) - len(strings.TrimLeft(after, "[")) + 1
		if strings.HasPrefix(after[end-1:], "L") {
			end = strings.IndexByte(after, ';') + 1
		}
		end = min(end, len(after))
		name := path[:len(path)-len(after)+end]
		return Step{Name: name, Type: after[:end], Field: r.graph.FieldNamed(name)}, after[end:]
	}
	end := strings.IndexAny(path+".", ".[")
	first.Name = path[:end]
	params, _ := Prototype(m)
	if n, err := strconv.Atoi(strings.TrimPrefix(first.Name, "arg")); err == nil && n >= 0 && n < len(params) {
		first.Type = params[n]
	} else if first.Name == "this" {
		first.Type = m.Class.Name
	}
	return first, path[end:]
}

// field finds an instance field that an object of the type has, or may have after a cast.
func (r *Resolver) field(typ, name string) *callgraph.Field {
	key := [2]string{typ, name}
	f, known := r.fields[key]
	if known || name == Everything {
		return f
	}
	if c := r.graph.Class(typ); c != nil {
		f = declaredIn(Supertypes(c), name)
		// Among all the app's classes, a name alone tells nothing.
		if f == nil && c.Name != "Ljava/lang/Object;" {
			f = declaredIn(r.below[c], name)
		}
	}
	r.fields[key] = f
	return f
}

func declaredIn(classes []*callgraph.Class, name string) *callgraph.Field {
	for _, c := range classes {
		for _, f := range c.Fields {
			if pool := c.Def.Pool; f.Def.Access&dexfmt.Static == 0 && pool.String(pool.Field(f.Def.ID).Name) == name {
				return f
			}
		}
	}
	return nil
}

// Supertypes returns c, its superclasses from the nearest on, and then the interfaces of them all.
func Supertypes(c *callgraph.Class) []*callgraph.Class {
	var all []*callgraph.Class
	seen := map[*callgraph.Class]bool{}
	for ; c != nil && !seen[c]; c = c.Super {
		all, seen[c] = append(all, c), true
	}
	for i := 0; i < len(all); i++ {
		for _, above := range all[i].Interfaces {
			if !seen[above] {
				all, seen[above] = append(all, above), true
			}
		}
	}
	return all
}

// Member divides "Lcom/x/A;->n:I" into "Lcom/x/A;", "n" and "I", and "Lcom/x/A;->f(I)V" into "Lcom/x/A;", "f" and "(I)V".
func Member(full string) (class, name, typ string) {
	class, name, _ = strings.Cut(full, "->")
	if i := strings.IndexAny(name, ":("); i >= 0 {
		name, typ = name[:i], strings.TrimPrefix(name[i:], ":")
	}
	return class, name, typ
}

// Prototype returns the descriptors of the parameters and the result of one of the app's methods.
func Prototype(m *callgraph.Method) (params []string, result string) {
	pool := m.Class.Def.Pool
	proto := pool.Proto(pool.Method(m.Def.ID).Proto)
	for _, t := range proto.Params {
		params = append(params, pool.Type(t))
	}
	return params, pool.Type(proto.Return)
}
