package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// A shape is what one method's code says of its cost.
type shape struct {
	// own is the estimated instructions of a call, without callees.
	own float64
	// runs has, for each site, how often it is estimated to run in a call.
	runs []float64
	// callbacks counts its edges by the platform.
	callbacks int
	// trivial says that the method only passes values or calls on, never returns, or is a class initialiser.
	trivial bool
}

// A reader keeps its storage from one method to the next.
type reader struct {
	code  dexfmt.Code
	graph cfg.Graph
	runs  []float64 // of each block
}

func (r *reader) read(m *callgraph.Method) shape {
	s := shape{runs: make([]float64, len(m.Sites))}
	if m.Def.Units() == 0 || m.Def.Decode(&r.code) != nil || r.graph.Build(m.Def, &r.code) != nil {
		s.own = nativeWork
		for i := range s.runs {
			s.runs[i] = 1
		}
		return s
	}
	s.trivial = r.trivial(m)
	r.weighBlocks()
	for b, block := range r.graph.Blocks {
		s.own += r.runs[b] * float64(block.End-block.Start)
	}
	for i, site := range m.Sites {
		at, found := slices.BinarySearchFunc(r.code.Insns, site.PC, func(in dexfmt.Insn, pc int32) int { return cmp.Compare(in.PC, pc) })
		if found {
			s.runs[i] = r.runs[r.graph.BlockAt(dexfmt.Label(at))]
		}
	}
	return s
}

// weighBlocks estimates how often each block runs in a call. Handlers, and blocks that end in a throw, do not count.
func (r *reader) weighBlocks() {
	loops, innermost := r.graph.Loops()
	r.runs = append(r.runs[:0], make([]float64, len(r.graph.Blocks))...)
	for _, b := range r.graph.Order {
		switch {
		case r.graph.Blocks[b].Handler, r.graph.Last(b).Op == dexfmt.Throw:
		case innermost == nil || innermost[b] == cfg.None:
			r.runs[b] = 1
		default:
			r.runs[b] = math.Pow(rounds, float64(min(loops[innermost[b]].Depth, deepestLoop)))
		}
	}
}

func (r *reader) trivial(m *callgraph.Method) bool {
	_, name, _ := statepath.Member(m.Name)
	class := m.Class.Def.Access
	if m == m.Class.Init || m.Def.Access&dexfmt.Bridge != 0 ||
		m.Def.Access&dexfmt.Synthetic != 0 && strings.HasSuffix(name, "$default") || // Kotlin's default arguments
		class&dexfmt.Enum != 0 && m.Def.Access&dexfmt.Static != 0 && (name == "values" || name == "valueOf" || name == "$values") {
		return true
	}
	if !slices.ContainsFunc(r.code.Insns, func(in dexfmt.Insn) bool { return in.Op.IsReturn() }) {
		return true
	}
	calls, made := 0, 0
	for i := range r.code.Insns {
		switch in := &r.code.Insns[i]; {
		case in.Op.Ref() == dexfmt.FieldRef, in.Op == dexfmt.ArrayLength:
		case in.Op == dexfmt.NewInstance, in.Op == dexfmt.NewArray:
			made++
		case in.Op.Ref() == dexfmt.MethodRef:
			pool := r.code.Pool
			switch key := pool.Method(dexfmt.MethodID(in.Ref)); {
			case pool.String(key.Name) == "<init>":
				made++
			case pool.Type(key.Class) != "Lkotlin/jvm/internal/Intrinsics;" || !strings.HasPrefix(pool.String(key.Name), "check"):
				calls++
			}
		case in.Op > dexfmt.ConstClass && in.Op != dexfmt.CheckCast: // Moves, returns and constants come first.
			return false
		}
	}
	if name == "<init>" {
		return calls == 0
	}
	// What a compiler adds to reach a private member, or to give a lambda a class, forwards. A lambda's body may not.
	if (m.Def.Access|class)&dexfmt.Synthetic != 0 && !strings.HasPrefix(name, "lambda$") {
		return true
	}
	return calls+made == 0
}
