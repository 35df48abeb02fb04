// Package write shows a plan for offloading as text, JSON, XML or a page.
package write

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/offload"
	"github.com/dexwright/dexwright/internal/offload/planfile"
	"github.com/dexwright/dexwright/internal/offload/rank"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// Options says what a report shows.
type Options struct {
	// Title is usually the name of the app's file.
	Title string
	// Methods narrows the report, unless it is empty.
	Methods *glob.Set
	// MainThread matches the chosen methods whose calls on the main thread may leave too. It may be nil.
	MainThread *glob.Set
	// Analysis and Original are those of a [planfile.Plan].
	Analysis planfile.Analysis
	Original string
	// Mapping, which may be nil, gives the names that people are shown.
	Mapping *mapping.Map
	// Counts is nil without a recording.
	Counts []callgraph.Counts
	// Top is how many roots of each list the text shows, or 0 for all.
	Top int
}

// A Report is a plan with its ranking.
type Report struct {
	options     Options
	plan        *offload.Plan
	fingerprint string
	// methods holds those that are shown, in the order of the app, and roots the roots among them, best first.
	methods []*callgraph.Method
	roots   []root
	// place is each root's rank in the whole app, from 1, at its ID. Other methods have 0.
	place   []int
	library map[*callgraph.Class]bool
	// mainThread has the chosen methods, and whether each may leave the main thread.
	mainThread map[*callgraph.Method]bool
	// paths is made when first needed.
	paths func() *statepath.Resolver
}

type root struct {
	rank.Root
	place int
}

// NewReport ranks the plan of an app.
func NewReport(app *apk.App, p *offload.Plan, o Options) (*Report, error) {
	headers, err := appcode.ReadHeaders(app)
	if err != nil {
		return nil, err
	}
	r := &Report{options: o, plan: p, fingerprint: headers.Fingerprint, place: make([]int, len(p.Verdicts)), library: map[*callgraph.Class]bool{}}
	r.paths = sync.OnceValue(func() *statepath.Resolver { return statepath.NewResolver(p.Graph) })
	libraries, shown := glob.Libraries(p.Graph.Package), make([]bool, len(p.Verdicts))
	for _, c := range p.Graph.Classes {
		r.library[c] = libraries.MatchClass(o.Mapping.Class(c.Name)).All()
		for _, m := range c.Methods {
			if m.Def.Access&dexfmt.Abstract == 0 && (o.Methods.Empty() || r.matches(o.Methods, m)) {
				r.methods, shown[m.ID] = append(r.methods, m), true
			}
		}
	}
	if len(r.methods) == 0 && !o.Methods.Empty() {
		return nil, fmt.Errorf("no method with code matches --method %s: write it as com.x.A#f, or *.A#f", o.Methods.Unmatched()[0])
	}
	for i, ranked := range rank.Roots(p, o.Counts) {
		if r.place[ranked.Method.ID] = i + 1; shown[ranked.Method.ID] {
			r.roots = append(r.roots, root{ranked, i + 1})
		}
	}
	r.mainThread = map[*callgraph.Method]bool{}
	for _, m := range r.Chosen() {
		r.mainThread[m] = !o.MainThread.Empty() && r.matches(o.MainThread, m)
	}
	return r, nil
}

func (r *Report) matches(set *glob.Set, m *callgraph.Method) bool {
	return set.Match(statepath.Member(m.Name)) || set.Match(statepath.Member(r.original(m.Name)))
}

// Chosen returns the methods that the options name, or else the roots.
func (r *Report) Chosen() []*callgraph.Method {
	if !r.options.Methods.Empty() {
		return r.methods
	}
	var chosen []*callgraph.Method
	for _, root := range r.roots {
		chosen = append(chosen, root.Method)
	}
	return chosen
}

// marks returns what a plan says of a method for instrumenting. A root is chosen without a mark.
func (r *Report) marks(m *callgraph.Method) (names []string) {
	if !r.options.Methods.Empty() {
		names = append(names, "chosen")
	}
	if r.mainThread[m] {
		names = append(names, "main_thread")
	}
	return names
}

// callees returns, by name, the app's methods that an offloadable one calls.
func (r *Report) callees(m *callgraph.Method) []*callgraph.Method {
	return slices.SortedFunc(slices.Values(r.verdict(m).Calls), func(a, b *callgraph.Method) int { return strings.Compare(a.Name, b.Name) })
}

func (r *Report) verdict(m *callgraph.Method) *offload.Verdict { return &r.plan.Verdicts[m.ID] }
