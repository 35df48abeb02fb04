package offloading

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An Expectation is what the comments before a method say.
type Expectation struct {
	// Class is written like "state/Node".
	Class, Name string
	// Keys has the words after each key. It has no entry for a key that is left out.
	Keys map[string][]string

	static     bool
	parameters []string
}

// Has reports whether the comments have a key.
func (e Expectation) Has(key string) bool {
	_, ok := e.Keys[key]
	return ok
}

// Prefix returns how the method's name starts in dexwright's output.
func (e Expectation) Prefix() string { return "L" + e.Class + ";->" + e.Name + "(" }

var (
	keys = []string{
		"offloadable", "may be blocked", "blocked", "chain", "only by the disk", "root",
		"reads", "writes", "needs", "changes", "native reads", "native writes", "also",
	}
	classLine  = regexp.MustCompile(`^(?:public )?class (\w+)`)
	methodLine = regexp.MustCompile(`^    (\w[^(]*) (\w+)\(([^)]*)\)`)
	parameter  = regexp.MustCompile(`(?:\w+\.)*(\w+(?:<.*?>)?(?:\[\])*) \w+(?:, |$)`)
)

// readExpectations reads a source file, in which only the methods of top-level classes have them.
func readExpectations(pkg, source string) ([]Expectation, error) {
	var all []Expectation
	class, pending := "", map[string][]string{}
	for i, line := range strings.Split(source, "\n") {
		if m := classLine.FindStringSubmatch(line); m != nil {
			class = pkg + "/" + m[1]
		} else if comment, ok := strings.CutPrefix(line, "    // "); ok {
			key, words, _ := strings.Cut(comment, ": ")
			if !slices.Contains(keys, key) {
				return nil, fmt.Errorf("line %d: unknown key %q", i+1, key)
			}
			pending[key] = slices.DeleteFunc(strings.Fields(words), func(w string) bool { return w == "none" })
		} else if len(pending) > 0 && !strings.HasPrefix(line, "    @") {
			m := methodLine.FindStringSubmatch(line)
			if m == nil {
				return nil, fmt.Errorf("line %d: no method follows the expectations", i+1)
			}
			e := Expectation{Class: class, Name: m[2], Keys: pending, static: strings.Contains(m[1], "static ")}
			for _, p := range parameter.FindAllStringSubmatch(m[3], -1) {
				e.parameters = append(e.parameters, p[1])
			}
			all, pending = append(all, e), map[string][]string{}
		}
	}
	return all, nil
}

var typeToWord = strings.NewReplacer("[]", "Array", "<", "", ">", "", ", ", "")

// makers names the methods that make the receiver and the arguments: ofListNode for a List<Node>.
func (e Expectation) makers() []string {
	names := []string{"static"}
	if !e.static {
		names[0] = "of" + e.simpleClass()
	}
	for _, p := range e.parameters {
		names = append(names, "of"+strings.ToUpper(p[:1])+typeToWord.Replace(p[1:]))
	}
	return names
}

// Call returns the words that say how to call a method: the class that makes the states, the method's class and name, and the makers.
func (a App) Call(e Expectation) string {
	return strings.Join(append([]string{dotted(a.maker), dotted(e.Class), e.Name}, e.makers()...), " ")
}

func (e Expectation) simpleClass() string { return e.Class[strings.IndexByte(e.Class, '/')+1:] }

// mainClass returns a class that calls each method as the judge will, so that the call graph sees the same objects.
func mainClass(pkg, name, maker string, methods []Expectation) string {
	var calls strings.Builder
	for _, e := range methods {
		values := e.makers()
		for i, m := range values {
			values[i] = maker + "." + m + "()"
		}
		if e.static {
			values[0] = e.simpleClass()
		}
		fmt.Fprintf(&calls, "%s.%s(%s);\n", values[0], e.Name, strings.Join(values[1:], ", "))
	}
	return fmt.Sprintf("package %s;\nclass %s { public static void main(String[] args) throws Exception {\n%s.reset(args.length);\n%s} }\n",
		pkg, name, maker, &calls)
}
