package mapping

import (
	"regexp"
	"strings"
)

// A Member is a field or a method, in the form that dex files use.
type Member struct {
	Class     string // Lcom/x/A;
	Name      string
	Signature string // (I)V, or the type of a field
}

// String returns Lcom/x/A;->f(I)V for a method and Lcom/x/A;->n:I for a field.
func (m Member) String() string {
	if strings.HasPrefix(m.Signature, "(") {
		return m.Class + "->" + m.Name + m.Signature
	}
	return m.Class + "->" + m.Name + ":" + m.Signature
}

// Class returns the original of a class. It takes any type's descriptor, and a method's signature too.
func (m *Map) Class(descriptor string) string {
	if m == nil {
		return descriptor
	}
	var out strings.Builder
	for {
		start := strings.IndexByte(descriptor, 'L')
		end := strings.IndexByte(descriptor, ';') + 1
		if start < 0 || end <= start {
			return out.String() + descriptor
		}
		if c := m.byRenamed[javaName(descriptor[start:end])]; c != nil {
			out.WriteString(descriptor[:start] + classDescriptor(c.original))
		} else {
			out.WriteString(descriptor[:end])
		}
		descriptor = descriptor[end:]
	}
}

// Field returns the original of the field that class declares.
func (m *Map) Field(class, name, typ string) Member {
	if c := m.loaded(class); c != nil {
		if found := m.choose(c.fields[name], typ); len(found) == 1 {
			return found[0].member(c)
		}
	}
	return Member{m.Class(class), name, m.Class(typ)}
}

// SourceFile returns the name of the file of an original class, such as Basket.kt. If the mapping
// does not say, known is false and the name is a guess from the class's.
func (m *Map) SourceFile(originalClass string) (name string, known bool) {
	java := javaName(originalClass)
	if m != nil {
		if c := m.byOriginal[java]; c != nil {
			if m.load(c); c.file != "" {
				return c.file, true
			}
		}
	}
	name = java[strings.LastIndexByte(java, '.')+1:]
	if outer, _, _ := strings.Cut(name, "$"); outer != "" {
		name = outer
	}
	if stem, ok := strings.CutSuffix(name, "Kt"); ok && stem != "" {
		return stem + ".kt", false
	}
	return name + ".java", false
}

func (m *Map) loaded(descriptor string) *class {
	if m == nil {
		return nil
	}
	c := m.byRenamed[javaName(descriptor)]
	if c != nil {
		m.load(c)
	}
	return c
}

// choose returns those of one name's members that may be the one with the signature. Before version 2.2
// R8 changed signatures without a note, so there any of them may be.
func (m *Map) choose(named []*member, signature string) []*member {
	var exact []*member
	for _, candidate := range named {
		if candidate.signature == signature {
			exact = append(exact, candidate)
		}
	}
	if exact != nil || m.notesSignatures && signature != "" {
		return exact
	}
	return named
}

// proguardSuffix is the hash that ProGuard adds to the name of a member whose signature it has changed.
// The original signature is in no mapping file.
var proguardSuffix = regexp.MustCompile(`^\$[0-9a-f]{7,8}$`)

// member returns the original that a row of c names. One from another class has a qualified name. So
// has one that R8 made up, but with a class that never existed.
func (r *row) member(c *class) Member {
	dot := strings.LastIndexByte(r.name, '.')
	owner, name := c.original, r.name[dot+1:]
	if dot >= 0 && !r.markedSynthesized {
		owner = r.name[:dot]
	}
	if dollar := strings.LastIndexByte(name, '$'); dollar > 0 && proguardSuffix.MatchString(name[dollar:]) {
		name = name[:dollar]
	}
	return Member{classDescriptor(owner), name, r.descriptor(func(name string) string { return name })}
}

func (m *Map) renamedType(original string) string {
	if c := m.byOriginal[original]; c != nil {
		return c.renamed
	}
	return original
}

var primitives = map[string]string{
	"void": "V", "boolean": "Z", "byte": "B", "short": "S", "char": "C", "int": "I", "long": "J", "float": "F", "double": "D",
}

// descriptor returns the entry's signature or type, with each class's name passed through rename.
func (e *entry) descriptor(rename func(string) string) string {
	var out strings.Builder
	write := func(java string) {
		element, _, _ := strings.Cut(strings.TrimSpace(java), "[")
		out.WriteString(strings.Repeat("[", strings.Count(java, "[")))
		if letter, ok := primitives[element]; ok {
			out.WriteString(letter)
		} else if element != "" {
			out.WriteString(classDescriptor(rename(element)))
		}
	}
	if e.kind == methodKind {
		out.WriteByte('(')
		for parameter := range strings.SplitSeq(e.parameters, ",") {
			write(parameter)
		}
		out.WriteByte(')')
	}
	write(e.typ)
	return out.String()
}

func classDescriptor(java string) string { return "L" + strings.ReplaceAll(java, ".", "/") + ";" }

func javaName(descriptor string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(descriptor, "L"), ";"), "/", ".")
}
