package callgraph

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/words"
)

// Chains says how some methods come to be reachable.
type Chains struct {
	graph   *Graph
	methods []*Method
	// ways has, by ID, the last step of a shortest chain from an entry point.
	ways []way
}

// A way is a caller with its site, or the reason of an entry point.
type way struct {
	from *Method
	site *Site
	why  string
}

// Why finds a shortest chain from an entry point to each method that matches, be it the app's or one that it calls.
func (g *Graph) Why(patterns *glob.Set) (*Chains, error) {
	c := &Chains{graph: g, ways: make([]way, len(g.Methods))}
	for _, m := range g.Methods {
		if m.matches(patterns) {
			c.methods = append(c.methods, m)
		}
	}
	if unmatched := patterns.Unmatched(); len(unmatched) > 0 {
		return nil, fmt.Errorf("no method matches --why %s: write it as com.x.A#f, or *.A#f", unmatched[0])
	}
	// A callback is only a guess at what the platform does, so a chain goes through as few as it can.
	var queue []*Method
	var guesses []way
	reach := func(m *Method, w way) {
		if c.ways[m.ID] == (way{}) {
			c.ways[m.ID], queue = w, append(queue, m)
		}
	}
	for _, e := range g.Entries {
		reach(e.Method, way{why: e.Why})
	}
	follow := func(w way) {
		for _, target := range w.site.Targets {
			reach(target, w)
		}
	}
	for len(queue) > 0 {
		for ; len(queue) > 0; queue = queue[1:] {
			for m, i := queue[0], 0; i < len(m.Sites); i++ {
				if w := (way{from: m, site: &m.Sites[i]}); w.site.Kind == Callback {
					guesses = append(guesses, w)
				} else {
					follow(w)
				}
			}
		}
		for _, w := range guesses {
			follow(w)
		}
		guesses = guesses[:0]
	}
	return c, nil
}

// chain returns the methods from an entry point to m, or nil if it is not reachable.
func (c *Chains) chain(m *Method) (chain []*Method) {
	for ; m != nil && m.Reachable; m = c.ways[m.ID].from {
		chain = append(chain, m)
	}
	slices.Reverse(chain)
	return chain
}

// WriteText writes each chain with a line for each call.
func (c *Chains) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i, m := range c.methods {
		if i > 0 {
			fmt.Fprintln(out)
		}
		if !m.Reachable {
			fmt.Fprintln(out, words.Printable(m.Name), "is not reachable")
		}
		for _, link := range c.chain(m) {
			switch way, name := c.ways[link.ID], words.Printable(link.Name); {
			case way.site == nil:
				fmt.Fprintf(out, "%s  (entry: %s)\n", name, way.why)
			case way.site.PC < 0:
				fmt.Fprintf(out, "  -> %s  (%v)\n", name, way.site.Kind)
			default:
				fmt.Fprintf(out, "  -> %s  (%v, at pc %d)\n", name, way.site.Kind, way.site.PC)
			}
		}
	}
	return out.Flush()
}

// WriteJSON writes one object. docs/callgraph.md lists the fields.
func (c *Chains) WriteJSON(w io.Writer) error {
	type jsonLink struct {
		Method string `json:"method"`
		Why    string `json:"why,omitempty"`
		Kind   string `json:"kind,omitempty"`
		PC     *int32 `json:"pc,omitempty"`
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"version":%d,"methods":[`, jsonVersion)
	for i, m := range c.methods {
		links := []jsonLink{}
		for _, link := range c.chain(m) {
			if way := c.ways[link.ID]; way.site == nil {
				links = append(links, jsonLink{Method: link.Name, Why: way.why})
			} else {
				links = append(links, jsonLink{Method: link.Name, Kind: way.site.Kind.String(), PC: &way.site.PC})
			}
		}
		fmt.Fprintf(out, `%s{"method":%s,"reachable":%t,"chain":%s}`, separator(i, "\n"), marshal(m.Name), m.Reachable, marshal(links))
	}
	fmt.Fprint(out, "]}\n")
	return out.Flush()
}

// WriteDot writes the chains as one tree for each entry point, for Graphviz.
func (c *Chains) WriteDot(w io.Writer) error {
	d := newDotWriter(w, c.graph)
	for _, m := range c.methods {
		for _, link := range c.chain(m) {
			if way := c.ways[link.ID]; way.site != nil && !d.declared[link] {
				d.edge(way.from, link, way.site.Kind)
			}
			d.node(link)
		}
		d.node(m)
	}
	return d.close()
}
