package write

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// WriteXML writes the offloadable methods with their state, in the shape of FREEME's metadata.
func WriteXML(w io.Writer, r *Report) error {
	x := &xmlWriter{out: bufio.NewWriterSize(w, 1<<16)}
	fmt.Fprint(x.out, xml.Header)
	attributes := []string{"name", r.plan.Graph.Package, "id", r.fingerprint, "version", strconv.Itoa(planfile.Version)}
	if r.options.Original != "" {
		attributes = append(attributes, "original", r.options.Original)
	}
	x.element("package", attributes, func() {
		if !r.options.Analysis.IsDefault() {
			x.put(">\n  ")
			x.empty = false
			_ = xml.NewEncoder(x.out).EncodeElement(r.options.Analysis, xml.StartElement{Name: xml.Name{Local: "analysis"}}) // Flush reports an error.
		}
		for _, m := range r.methods {
			if r.verdict(m).Block == nil {
				r.writeMethod(x, m)
			}
		}
	})
	fmt.Fprintln(x.out)
	return x.out.Flush()
}

func (r *Report) writeMethod(x *xmlWriter, m *callgraph.Method) {
	state, static := &r.verdict(m).State, m.Def.Access&dexfmt.Static != 0
	var tree, natives node
	if !static {
		tree.child(statepath.Step{Name: "this", Type: m.Class.Name})
	}
	params, _ := statepath.Prototype(m)
	for i, typ := range params {
		tree.child(statepath.Step{Name: "arg" + strconv.Itoa(i), Type: typ})
	}
	arguments := len(tree.children)
	for use, lists := range [][2][]string{{state.Reads, state.NativeReads}, {state.Writes, state.NativeWrites}} {
		for _, path := range lists[0] {
			tree.add(r.paths().Steps(m, path), use)
		}
		for _, global := range lists[1] {
			at := max(strings.LastIndex(global, "+0x"), 0)
			natives.add([]statepath.Step{{Name: global[:at]}, {Name: strings.TrimPrefix(global[at:], "+0x")}}, use)
		}
	}
	class, name, signature := statepath.Member(m.Name)
	attributes := []string{"id", strconv.Itoa(m.ID), "class", javaType(class), "name", name + signature, "static", strconv.FormatBool(static)}
	if place := r.place[m.ID]; place > 0 {
		attributes = append(attributes, "rank", strconv.Itoa(place))
	}
	for _, mark := range r.marks(m) {
		attributes = append(attributes, mark, "true")
	}
	x.element("method", attributes, func() {
		for i, n := range tree.children[:arguments] {
			n.write(x, "params", "id", strconv.Itoa(i))
		}
		for _, n := range tree.children[arguments:] {
			class, name, _ := statepath.Member(n.Name)
			n.write(x, "static", "class", javaType(class), "name", name)
		}
		for _, library := range natives.children {
			x.element("memory", []string{"name", library.Name, "size", strconv.Itoa(len(library.children))}, func() {
				for _, n := range library.children {
					x.element("address", []string{"value", n.Name, "access", accessNames[n.access]}, func() {})
				}
			})
		}
		for _, name := range state.Remade {
			x.element("remade", []string{"name", name}, func() {})
		}
	})
}

// A node is a step that some paths share.
type node struct {
	statepath.Step
	// access indexes accessNames, for the paths that end here.
	access int
	// whole says that one of them takes in all that can be reached.
	whole    bool
	children []*node
}

var accessNames = []string{"", "read", "write", "read write"}

func (n *node) child(step statepath.Step) *node {
	// Sorted paths share their steps with the latest.
	for _, c := range slices.Backward(n.children) {
		if c.Name == step.Name {
			return c
		}
	}
	n.children = append(n.children, &node{Step: step})
	return n.children[len(n.children)-1]
}

// add takes a path that is read for use 0, and written for 1.
func (n *node) add(steps []statepath.Step, use int) {
	for _, step := range steps {
		if step.Name == statepath.Everything {
			n.whole = true
		} else {
			n = n.child(step)
		}
	}
	n.access |= 1 << use
}

func (n *node) write(x *xmlWriter, tag string, attributes ...string) {
	if n.Type != "" {
		attributes = append(attributes, "type", javaType(n.Type))
	}
	contains := len(n.children)
	if value := len(n.Type) == 1 || n.Type == "Ljava/lang/String;"; n.whole || value && n.access != 0 {
		contains = -1
	}
	attributes = append(attributes, "contains", strconv.Itoa(contains))
	if n.access != 0 {
		attributes = append(attributes, "access", accessNames[n.access])
	}
	x.element(tag, attributes, func() {
		for _, c := range n.children {
			c.write(x, "field", "name", c.Name)
		}
	})
}

// An xmlWriter indents, and closes an empty element in its start tag, which package xml cannot do.
type xmlWriter struct {
	out   *bufio.Writer
	depth int
	// empty says that the latest start tag is not yet closed.
	empty bool
}

// element takes attributes as names and values in turn.
func (x *xmlWriter) element(tag string, attributes []string, content func()) {
	if x.empty {
		x.put(">")
	}
	indent := "\n" + strings.Repeat("  ", x.depth)
	if x.depth > 0 {
		x.put(indent)
	}
	x.put("<", tag)
	for pair := range slices.Chunk(attributes, 2) {
		x.put(" ", pair[0], `="`)
		_ = xml.EscapeText(x.out, []byte(pair[1])) // Flush reports an error.
		x.put(`"`)
	}
	x.depth, x.empty = x.depth+1, true
	content()
	if x.empty {
		x.put("/>")
	} else {
		x.put(indent, "</", tag, ">")
	}
	x.depth, x.empty = x.depth-1, false
}

func (x *xmlWriter) put(texts ...string) {
	for _, text := range texts {
		_, _ = x.out.WriteString(text) // Flush reports an error.
	}
}
