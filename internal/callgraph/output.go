package callgraph

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/words"
)

// A View is what is written of a graph.
type View struct {
	Graph *Graph
	// Recording may be nil.
	Recording *Recording
	// Methods selects the methods that are listed. If it is empty, all are.
	Methods *glob.Set
}

func (m *Method) matches(patterns *glob.Set) bool {
	return patterns.Match(m.Class.Name, m.selector.name, m.selector.prototype.text)
}

// listed returns the app's methods that the view selects.
func (v View) listed() []*Method {
	if v.Methods.Empty() {
		return v.Graph.appMethods()
	}
	return slices.DeleteFunc(slices.Clone(v.Graph.appMethods()), func(m *Method) bool { return !m.matches(v.Methods) })
}

// An edge is a method that another calls, with the kind of the first site that does.
type edge struct {
	to   *Method
	kind SiteKind
}

// maxInline is the longest list of guessed targets that is written out at each site that has it.
const maxInline = 16

// An edgeLister lists what methods call. It numbers the long lists of guesses, so that each is written once.
type edgeLister struct {
	lastCaller []*Method // by ID
	edges      []edge
	groups     [][]*Method
	numbers    map[**Method]int
}

func newEdgeLister(g *Graph) *edgeLister {
	return &edgeLister{lastCaller: make([]*Method, len(g.Methods)), numbers: map[**Method]int{}}
}

// of lists a method's targets and groups once each, in the order of its code. The edges last until the next call.
func (l *edgeLister) of(m *Method) (edges []edge, groups []int) {
	l.edges = l.edges[:0]
	for i := range m.Sites {
		site := &m.Sites[i]
		if len(site.Targets) > maxInline && (site.Kind == Callback || site.Unknown != "" && site.Kind == Reflective || !m.Reachable) {
			if number := l.group(site.Targets); !slices.Contains(groups, number) {
				groups = append(groups, number)
			}
			continue
		}
		for _, target := range site.Targets {
			if l.lastCaller[target.ID] != m {
				l.lastCaller[target.ID], l.edges = m, append(l.edges, edge{target, site.Kind})
			}
		}
	}
	return l.edges, groups
}

func (l *edgeLister) group(targets []*Method) int {
	number, known := l.numbers[&targets[0]]
	if !known {
		number = len(l.groups)
		l.numbers[&targets[0]], l.groups = number, append(l.groups, targets)
	}
	return number
}

// A summary counts the app's methods, and the sites of those that are reachable.
type summary struct {
	Methods      int `json:"methods"`
	Reachable    int `json:"reachable"`
	VirtualSites int `json:"virtual_sites"`
	VirtualEdges int `json:"virtual_edges"`
	UnknownSites int `json:"unknown_sites"`
	unknown      map[string]int
}

func (g *Graph) summary() summary {
	s := summary{Methods: len(g.appMethods()), unknown: map[string]int{}}
	for _, m := range g.appMethods() {
		if !m.Reachable {
			continue
		}
		s.Reachable++
		for _, site := range m.Sites {
			if site.Kind == Virtual {
				s.VirtualSites, s.VirtualEdges = s.VirtualSites+1, s.VirtualEdges+len(site.Targets)
			}
			if site.Unknown != "" {
				s.UnknownSites++
				s.unknown[site.Unknown]++
			}
		}
	}
	return s
}

// MissRate returns the share of the methods that ran which the analysis alone did not reach.
func (r *Recording) MissRate() float64 { return float64(len(r.Missed)) / float64(max(r.Ran, 1)) }

// String gives the miss rate in a sentence.
func (r *Recording) String() string {
	return fmt.Sprintf("Miss rate: %.1f%%. Of %s that ran, the analysis missed %s.",
		100*r.MissRate(), words.Count(r.Ran, "method"), words.Number(len(r.Missed)))
}

// writeTally writes a line for each phrase, the most frequent first.
func writeTally(w *bufio.Writer, counts map[string]int) {
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, phrase := range slices.SortedFunc(maps.Keys(counts), byCount) {
		fmt.Fprintf(w, "%9s  %s\n", words.Number(counts[phrase]), phrase)
	}
}

func (v View) writeSummary(w *bufio.Writer) {
	g, s := v.Graph, v.Graph.summary()
	fmt.Fprintf(w, "Reachable: %s of %s, from %s.\n", words.Number(s.Reachable), words.Count(s.Methods, "method"), words.Count(len(g.Entries), "entry point"))
	reasons := map[string]int{}
	for _, e := range g.Entries {
		reasons[e.Why]++
	}
	writeTally(w, reasons)
	fmt.Fprintf(w, "Virtual calls: %s, with %s by %s.\n", words.Number(s.VirtualSites), words.Count(s.VirtualEdges, "target"), strings.ToUpper(g.Algorithm.String()))
	if s.UnknownSites > 0 {
		fmt.Fprintf(w, "Sites that may have other targets: %s.\n", words.Number(s.UnknownSites))
		writeTally(w, s.unknown)
	}
	if r := v.Recording; r != nil {
		fmt.Fprintln(w, r)
		kinds := map[string]int{}
		for _, miss := range r.Missed {
			kinds[miss.Kind]++
		}
		writeTally(w, kinds)
	}
}

// WriteText writes a summary, and then each reachable or selected method with what it calls.
func WriteText(w io.Writer, v View) error {
	out := bufio.NewWriter(w)
	v.writeSummary(out)
	notes := map[*Method]string{}
	for _, e := range v.Graph.Entries {
		notes[e.Method] = "  (entry: " + e.Why + ")"
	}
	for i := 0; v.Recording != nil && i < len(v.Recording.Missed); i++ {
		notes[v.Recording.Missed[i].Method] += "  (missed: " + v.Recording.Missed[i].Kind + ")"
	}
	for _, m := range v.listed() {
		if !m.Reachable {
			if v.Methods.Empty() {
				continue
			}
			notes[m] = "  (not reachable)"
		}
		fmt.Fprintf(out, "\n%s%s\n", words.Printable(m.Name), notes[m])
		writeSites(out, m, v.Methods.Empty())
	}
	return out.Flush()
}

func writeSites(w *bufio.Writer, m *Method, cut bool) {
	const most = 5
	if m.Broken != "" {
		fmt.Fprintf(w, "    its code cannot be read: %s\n", words.Printable(m.Broken))
	}
	for _, site := range m.Sites {
		place := fmt.Sprintf("%6d  %-10v", site.PC, site.Kind)
		if site.PC < 0 {
			place = fmt.Sprintf("%6s  %-10v", "", site.Kind)
		}
		line := func(text string) {
			fmt.Fprintf(w, "%s  %s\n", place, words.Printable(text))
			place = strings.Repeat(" ", len(place))
		}
		for i, target := range site.Targets {
			if cut && i == most && len(site.Targets) > most+1 {
				line("and " + words.Number(len(site.Targets)-most) + " more")
				break
			}
			line(target.Name)
		}
		if site.Unknown != "" {
			line("unknown: " + site.Unknown)
		}
	}
}

func dotQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(words.Printable(text)) + `"`
}

// dotStyles has the attributes of the edges of each kind of site.
var dotStyles = [...]string{
	Initialise: " [style=dotted]", Callback: " [style=dashed]", Reflective: " [color=purple]", FromNative: " [color=blue]",
}

// A dotWriter declares each node when it is first used.
type dotWriter struct {
	*bufio.Writer
	declared map[*Method]bool
	entries  map[*Method]bool
}

func newDotWriter(w io.Writer, g *Graph) dotWriter {
	d := dotWriter{bufio.NewWriter(w), map[*Method]bool{}, map[*Method]bool{}}
	for _, e := range g.Entries {
		d.entries[e.Method] = true
	}
	fmt.Fprint(d, "digraph calls {\n\trankdir=LR\n\tnode [shape=box]\n")
	return d
}

func (d dotWriter) node(m *Method) {
	if d.declared[m] {
		return
	}
	d.declared[m] = true
	style := ""
	switch {
	case d.entries[m]:
		style = ", style=bold"
	case m.Def == nil:
		style = ", color=gray, fontcolor=gray"
	case !m.Reachable:
		style = ", style=dashed"
	}
	if slices.ContainsFunc(m.Sites, func(s Site) bool { return s.Unknown != "" }) {
		style += ", color=red"
	}
	fmt.Fprintf(d, "\tm%d [label=%s%s]\n", m.ID, dotQuote(m.Name), style)
}

func (d dotWriter) edge(from, to *Method, kind SiteKind) {
	d.node(to)
	fmt.Fprintf(d, "\tm%d -> m%d%s\n", from.ID, to.ID, dotStyles[kind])
}

func (d dotWriter) close() error {
	fmt.Fprint(d, "}\n")
	return d.Flush()
}

// WriteDot writes the reachable or selected methods and what they call, for Graphviz.
func WriteDot(w io.Writer, v View) error {
	d, edges := newDotWriter(w, v.Graph), newEdgeLister(v.Graph)
	for _, m := range v.listed() {
		if m.Reachable || !v.Methods.Empty() {
			d.node(m)
			calls, groups := edges.of(m)
			for _, e := range calls {
				d.edge(m, e.to, e.kind)
			}
			for _, number := range groups {
				fmt.Fprintf(d, "\tm%d -> g%d%s\n", m.ID, number, dotStyles[Callback])
			}
		}
	}
	for number, group := range edges.groups {
		fmt.Fprintf(d, "\tg%d [shape=point]\n", number)
		for _, m := range group {
			d.node(m)
			fmt.Fprintf(d, "\tg%d -> m%d%s\n", number, m.ID, dotStyles[Callback])
		}
	}
	return d.close()
}
