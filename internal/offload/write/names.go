package write

import (
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// original returns the source's name for a method or field, and any other text as it is.
func (r *Report) original(name string) string {
	if r.options.Mapping == nil {
		return name
	}
	class, member, typ := statepath.Member(name)
	switch {
	case typ == "" || !strings.HasPrefix(class, "L") || strings.Contains(name, " "):
		return name
	case typ[0] == '(':
		return r.options.Mapping.Method(class, member, typ).String()
	}
	return r.options.Mapping.Field(class, member, typ).String()
}

// stateLists names the lists of a state for people.
var stateLists = []string{"send", "send, native", "bring back", "bring back, native", "server makes"}

// shownState returns the lists in the order of stateLists, with the source's names.
func (r *Report) shownState(m *callgraph.Method) [][]string {
	s := &r.verdict(m).State
	return [][]string{r.originalPaths(m, s.Reads), s.NativeReads, r.originalPaths(m, s.Writes), s.NativeWrites, r.originalPaths(m, s.Remade)}
}

func (r *Report) originalPaths(m *callgraph.Method, paths []string) []string {
	if r.options.Mapping == nil {
		return paths
	}
	var shown []string
	for _, path := range paths {
		steps := r.paths().Steps(m, path)
		path = r.original(steps[0].Name)
		for _, step := range steps[1:] {
			if step.Field != nil {
				_, step.Name, _ = statepath.Member(r.original(step.Field.Name))
			}
			if step.Name != statepath.Elements {
				path += "."
			}
			path += step.Name
		}
		shown = append(shown, path)
	}
	return shown
}

var primitives = map[string]string{
	"V": "void", "Z": "boolean", "B": "byte", "C": "char", "S": "short", "I": "int", "J": "long", "F": "float", "D": "double",
}

// javaType spells a descriptor as Java's source does, but for the $ of a nested class.
func javaType(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	name, ok := primitives[element]
	if !ok {
		name = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";"), "/", ".")
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}
