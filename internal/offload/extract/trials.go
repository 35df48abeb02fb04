package extract

import (
	"maps"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/emit"
)

// keepForTrials keeps class initialisers that the server runs only to see whether they throw.
func (n *needs) keepForTrials(inits []*callgraph.Method) error {
	n.forCalls = maps.Clone(n.code)
	for _, init := range inits {
		n.keepCode(init)
	}
	return n.follow()
}

// isOnlyTried is false for an enum's initialiser, since its constants are found by name.
func (n *needs) isOnlyTried(m *callgraph.Method) bool {
	return m == m.Class.Init && !n.forCalls[m] && m.Class.Def.Access&dexfmt.Enum == 0
}

// skipInCalls makes an initialiser return at once outside a trial, so that it adds nothing to the time of a call.
func skipInCalls(init *dexfmt.Method) error {
	var old, guarded dexfmt.Code
	if err := init.Decode(&old); err != nil {
		return err
	}
	var g cfg.Graph
	if err := g.Build(init, &old); err != nil {
		return err
	}
	var b emit.Builder
	b.Reset(&old, &guarded)
	// An initialiser has no parameters, so v0 is free at its start.
	guarded.Registers = max(guarded.Registers, 1)
	b.Add(dexfmt.Insn{Op: dexfmt.SgetBoolean, Ref: uint32(old.Pool.AddField(watchClass, "trying", "Z"))})
	b.Cover(emit.Uncovered)
	body := b.NewLabel()
	b.Add(dexfmt.Insn{Op: dexfmt.IfNez, Target: body})
	b.Add(dexfmt.Insn{Op: dexfmt.ReturnVoid})
	b.Bind(body)
	for at := range emit.Label(len(old.Insns)) {
		if b.Begin(at); !g.Blocks[g.BlockAt(at)].Reachable && emit.IsFiller(&old, at) {
			continue
		}
		if b.Copy(at); old.Insns[at].Op.CanThrow() {
			b.Cover(emit.Cover{Try: g.TryAt(at), CatchAll: emit.NoLabel})
		}
	}
	if err := b.Finish(); err != nil {
		return err
	}
	return init.SetCode(&guarded)
}
