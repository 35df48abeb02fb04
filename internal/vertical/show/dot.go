package show

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/words"
)

// edgesPerNode bounds the edges of a pruned graph, which Graphviz is slow to route.
const edgesPerNode = 3

// An edge is the calls from one kept function to another, which are indexes into the graph's nodes.
type edge struct {
	from, to int
	weight
	// direct says that some stack has no pruned function between the two.
	direct bool
	last   int
}

// Dot writes the call graph of the functions that matter most, for Graphviz.
func (v *View) Dot(w io.Writer) error {
	all := v.totals().functions
	nodes := v.keptNodes(all)
	out := bufio.NewWriter(w)
	title := []string{v.options.Title, v.summary()[0], fmt.Sprintf("%d of %s.", len(nodes), words.Count(len(all), "function"))}
	fmt.Fprintf(out, "digraph profile {\n\tlabel=%s; labelloc=t\n\tnode [shape=box, style=filled, fontname=Helvetica]\n", dotLines(title...))
	for i, r := range nodes {
		f := v.function(r)
		fmt.Fprintf(out, "\tf%d [label=%s, fillcolor=%q, fontsize=%.0f]\n", i,
			dotLines(shorten(f.name), fmt.Sprintf("%s: self %s, total %s", f.layer, v.share(r.self), v.share(weight{period: r.total}))),
			layerLooks[f.layer].colour, 11+30*v.fraction(r.self))
	}
	for _, e := range v.edges(nodes) {
		style := "dashed"
		if e.direct {
			style = "solid"
		}
		fmt.Fprintf(out, "\tf%d -> f%d [label=%s, penwidth=%.1f, style=%s]\n", e.from, e.to, dotLines(v.share(e.weight)), 1+7*v.fraction(e.weight), style)
	}
	fmt.Fprint(out, "}\n")
	return out.Flush()
}

func (v *View) fraction(w weight) float64 { return float64(w.period) / float64(max(v.whole.period, 1)) }

// keptNodes favours the functions that spend time, cause it or divide it among callees, over those that only pass it on.
func (v *View) keptNodes(all []*row) []*row {
	if v.options.Nodes == 0 {
		return all
	}
	passedOn := map[*row]uint64{}
	best := func(rows []*row, n int) []*row {
		score := func(r *row) uint64 {
			return max(r.self.period, r.causedOrNothing().period, (r.total-passedOn[r])/4, r.total/100)
		}
		slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(score(b), score(a)) })
		return rows[:min(n, len(rows))]
	}
	candidates := best(slices.Clone(all), 10*v.options.Nodes)
	for _, e := range v.edges(candidates) {
		if r := candidates[e.from]; e.from != e.to {
			passedOn[r] = max(passedOn[r], e.period)
		}
	}
	return best(candidates, v.options.Nodes)
}

func (v *View) edges(nodes []*row) []*edge {
	nodeOf := make([]int, len(v.functions)) // from 1
	for i, r := range nodes {
		nodeOf[v.functionOf[r.frame]] = i + 1
	}
	found := map[[2]int]*edge{}
	for i, g := range v.groups {
		callee, direct := -1, true
		for _, id := range g.stack {
			caller := nodeOf[v.functionOf[id]] - 1
			if caller < 0 {
				direct = false
				continue
			}
			if callee >= 0 {
				e := found[[2]int{caller, callee}]
				if e == nil {
					e = &edge{from: caller, to: callee}
					found[[2]int{caller, callee}] = e
				}
				if e.direct = e.direct || direct; e.last != i+1 {
					e.last = i + 1
					e.add(g.weight)
				}
			}
			callee, direct = caller, true
		}
	}
	edges := slices.SortedFunc(maps.Values(found), func(a, b *edge) int {
		return cmp.Or(cmp.Compare(b.period, a.period), a.from-b.from, a.to-b.to)
	})
	if v.options.Nodes == 0 {
		return edges
	}
	// The heaviest edges stay, and each function's heaviest caller.
	var kept []*edge
	called := make([]bool, len(nodes))
	for i, e := range edges {
		if i < edgesPerNode*len(nodes) || !called[e.to] {
			kept, called[e.to] = append(kept, e), called[e.to] || e.from != e.to
		}
	}
	return kept
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotLines quotes lines of text as one label.
func dotLines(lines ...string) string {
	const widest = 70
	for i, line := range lines {
		if runes := []rune(line); len(runes) > widest {
			line = string(runes[:widest]) + "…"
		}
		lines[i] = dotEscapes.Replace(words.Printable(strings.ToValidUTF8(line, "\uFFFD")))
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}
