package cases

import (
	"context"
	"slices"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/profile"
)

// findCandidates returns the candidates among the probed methods. With counts, it looks only at the code that ran.
func findCandidates(ctx context.Context, paths []string, probed map[string]*profile.Method, counted bool) ([]candidate, error) {
	app, err := apk.Open(paths...)
	if err != nil {
		return nil, err
	}
	defer app.Close()
	e := effects{&steering{places: map[place]bool{}}, map[selector]bool{}, map[selector]bool{}, map[selector][]selector{}}
	var methods []*dexfmt.Method
	definitions := map[string]int{}
	err = appcode.EachClass(app, func(class *dexfmt.Class) error {
		for i := range class.Methods {
			m := &class.Methods[i]
			if m.Units() == 0 {
				continue
			}
			name := class.Pool.MethodName(m.ID)
			definitions[name]++
			e.defined[selectorOf(class.Pool, m.ID)] = true
			if p := probed[name]; !counted || p == nil || len(p.Paths) > 0 {
				methods = append(methods, m)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A value may pass through several fields before it steers.
	for known := -1; known != len(e.places); {
		known = len(e.places)
		eachGraph(ctx, methods, func(g *cfg.Graph) { e.follow(g) })
	}
	eachGraph(ctx, methods, e.note)
	e.spread()
	var found []candidate
	w := weigher{probed: probed, work: map[selector]*work{}}
	if counted {
		eachGraph(ctx, methods, w.note)
	}
	eachGraph(ctx, methods, func(g *cfg.Graph) {
		if name := g.Code.Pool.MethodName(g.Method.ID); probed[name] != nil && definitions[name] == 1 {
			for _, c := range e.candidates(g) {
				if counted {
					c.weight = w.weigh(g, c)
				}
				if !counted || c.weight > 0 {
					found = append(found, c)
				}
			}
		}
	})
	return found, ctx.Err()
}

// eachGraph passes over the methods that Android would reject. Instrumenting names them.
func eachGraph(ctx context.Context, methods []*dexfmt.Method, visit func(*cfg.Graph)) {
	var code dexfmt.Code
	var g cfg.Graph
	for _, m := range methods {
		if ctx.Err() == nil && m.Decode(&code) == nil && g.Build(m, &code) == nil && g.Check() == nil {
			visit(&g)
		}
	}
}

// A weigher estimates from one run how many instructions a block stands for, with those of its callees.
type weigher struct {
	probed map[string]*profile.Method
	work   map[selector]*work
}

// work is what the methods of a selector did in all their calls.
type work struct {
	calls, instructions float64
	// callees has the calls whose instructions are not yet included.
	callees []call
}

type call struct {
	callee selector
	count  float64
}

// libraryCall is a guess at the instructions in a call of code that has no probes.
const libraryCall = 50

// eachCounted visits the instructions of a method that ran.
func (w *weigher) eachCounted(g *cfg.Graph, visit func(in *dexfmt.Insn, count float64)) {
	m := w.probed[g.Code.Pool.MethodName(g.Method.ID)]
	if m == nil {
		return
	}
	for _, counted := range m.Instructions {
		at, found := slices.BinarySearchFunc(g.Code.Insns, counted.PC, func(in dexfmt.Insn, pc int32) int { return int(in.PC - pc) })
		if found && counted.Count > 0 {
			visit(&g.Code.Insns[at], float64(counted.Count))
		}
	}
}

func (w *weigher) note(g *cfg.Graph) {
	pool := g.Code.Pool
	m, self := w.probed[pool.MethodName(g.Method.ID)], selectorOf(pool, g.Method.ID)
	if m == nil {
		return
	}
	if w.work[self] == nil {
		w.work[self] = new(work)
	}
	own := w.work[self]
	own.calls += float64(m.Calls)
	w.eachCounted(g, func(in *dexfmt.Insn, count float64) {
		if own.instructions += count; in.Op.Ref() == dexfmt.MethodRef {
			own.callees = append(own.callees, call{selectorOf(pool, dexfmt.MethodID(in.Ref)), count})
		}
	})
}

// perCall returns the instructions in an average call. Recursion counts as far as it is known when it is met.
func (w *weigher) perCall(s selector) float64 {
	own := w.work[s]
	if own == nil {
		return libraryCall
	}
	callees, inner := own.callees, 0.0
	own.callees = nil
	for _, c := range callees {
		inner += c.count * w.perCall(c.callee)
	}
	own.instructions += inner
	return own.instructions / max(own.calls, 1)
}

func (w *weigher) weigh(g *cfg.Graph, c candidate) (weight float64) {
	w.eachCounted(g, func(in *dexfmt.Insn, count float64) {
		if _, dropped := slices.BinarySearch(c.drops, in.PC); !dropped {
			return
		}
		if weight += count; in.Op.Ref() == dexfmt.MethodRef {
			weight += count * w.perCall(selectorOf(g.Code.Pool, dexfmt.MethodID(in.Ref)))
		}
	})
	return weight
}
