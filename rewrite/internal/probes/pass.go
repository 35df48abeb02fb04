// Package probes holds the passes that make a method record its paths, its coverage or a trace. docs/probes.md
// describes the code that they add, and why that is safe.
package probes

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/rewrite/internal/runtimedex"
)

// A Bank is a run of methods that share an array of counters, or a range of event ids.
type Bank struct {
	Runtime runtimedex.Runtime
	Atomic  bool
	// Index is the bank's place among the app's.
	Index int
	// Pool is that of its methods.
	Pool *dexfmt.Pool
	// Timed reports whether a trace records the calls of a method.
	Timed func(dexfmt.MethodID) bool
	// Size is the number of counters given out so far.
	Size int32
	// Chunk describes the methods that have them.
	Chunk *probemap.Chunk

	// These are in the pool once a probe has needed them.
	field  dexfmt.FieldID
	tracer runtimedex.Tracer
	linked bool
}

func (b *Bank) link() {
	switch {
	case b.linked:
	case b.Runtime.Traces():
		b.tracer = b.Runtime.Tracer(b.Pool)
	default:
		b.field = b.Runtime.Bank(b.Pool, b.Index)
	}
	b.linked = true
}

// next returns what probes call the next counter: an index into the array, or an event's id.
func (b *Bank) next() int32 {
	if b.Runtime.Traces() {
		return int32(b.Index)<<probemap.BankShift + b.Size
	}
	return b.Runtime.Padding() + b.Size
}

// room returns the number of counters that can still be given out.
func (b *Bank) room() int32 {
	if b.Runtime.Traces() {
		return 1<<probemap.BankShift - b.Size
	}
	return 1<<29 - b.Size
}

// A Pass probes one method at a time, and keeps its storage between them.
type Pass struct {
	bank *Bank
	g    *cfg.Graph
	// lines has the original line of each instruction.
	lines []int32
	dst   *dexfmt.Code
	b     emit.Builder

	exits    exitFinder
	depths   []int32
	balanced bool
	probes   probeWriter
	counters int32

	paths    pathPlan
	coverage coveragePlan

	record      probemap.Method
	recordEdges []probemap.Edge
}

// Rewrite builds the probed form of a method in dst. Its counters are the bank's next ones, once Commit has taken them.
func (p *Pass) Rewrite(bank *Bank, class *dexfmt.Class, g *cfg.Graph, lines []int32, dst *dexfmt.Code) error {
	p.bank, p.g, p.lines, p.dst = bank, g, lines, dst
	p.depths, p.balanced = g.LockDepths()
	if err := p.checkLocks(); err != nil {
		return err
	}
	bank.link()
	p.exits.find(class, g)
	p.b.Reset(g.Code, dst)
	rewrite := p.probePaths
	if bank.Runtime.Mode == probemap.Coverage {
		rewrite = p.probeCoverage
	}
	if err := rewrite(); err != nil {
		return err
	}
	if p.counters > bank.room() {
		return errors.New("its class needs more counters than can be numbered")
	}
	return p.b.Finish()
}

// checkLocks refuses a method that Android refuses, since the catch-all that probing adds would make it valid.
func (p *Pass) checkLocks() error {
	for at, depth := range p.depths {
		in, try := &p.g.Code.Insns[at], p.g.TryAt(dexfmt.Label(at))
		if depth > 0 && try >= 0 && in.Op.CanThrow() && in.Op != dexfmt.MonitorExit && !p.catchesAll(try) {
			return fmt.Errorf("at pc %d: a lock is held in a try range that has no catch-all, which Android rejects", in.PC)
		}
	}
	return nil
}

func (p *Pass) catchesAll(try int32) bool {
	for _, h := range p.g.Code.Tries[try].Handlers {
		if h.Type == dexfmt.NoType || p.g.Code.Pool.Type(h.Type) == "Ljava/lang/Throwable;" {
			return true
		}
	}
	return false
}

// needsDetour reports whether code on an edge fits neither after its source nor before its target.
func (p *Pass) needsDetour(e cfg.Edge) bool {
	return (e.Kind == cfg.Branch || e.Kind == cfg.Case) && !p.hasOneWayIn(e.To)
}

func (p *Pass) hasOneWayIn(block int32) bool {
	return p.g.Blocks[block].Entries == 1 && !p.g.Blocks[block].Handler && block != 0
}

// detourCases sends the cases of the switch that ends a block to other labels. Those are given by their old targets.
func (p *Pass) detourCases(block int32, detours map[emit.Label]emit.Label) {
	if len(detours) == 0 {
		return
	}
	cases := p.b.Cases(p.g.Blocks[block].End - 1)
	for i, target := range cases {
		if detour, found := detours[target]; found {
			cases[i] = detour
		}
	}
}

// detourBranch copies an if, with code on the edge that it takes.
func (p *Pass) detourBranch(at emit.Label, code func()) {
	skip := p.b.NewLabel()
	test := p.b.Copy(at)
	target := test.Target
	test.Op, test.Target = test.Op^1, skip // the tests come in opposite pairs
	code()
	p.b.Goto(target)
	p.b.Bind(skip)
}

// copyPlainly copies an instruction under its old handlers.
func (p *Pass) copyPlainly(at emit.Label) {
	// Android counts the locks of an unbalanced method as it runs, and a return throws if one is still held.
	if op := p.b.Copy(at).Op; op.CanThrow() || op.IsReturn() && !p.balanced {
		p.b.Cover(emit.Cover{Try: p.g.TryAt(at), CatchAll: emit.NoLabel})
	}
}

func (p *Pass) emitDeadBlock(block *cfg.Block) {
	for at := block.Start; at < block.End; at++ {
		if p.b.Begin(at); !emit.IsFiller(p.g.Code, at) {
			p.copyPlainly(at)
		}
	}
}

// saveBefore has the runtime write its counts if an instruction may end the process without its shutdown hooks.
func (p *Pass) saveBefore(in *dexfmt.Insn) {
	if in.Op.Ref() != dexfmt.MethodRef || in.Args == 0 || in.Args > 2 {
		return
	}
	pool := p.bank.Pool
	key := pool.Method(dexfmt.MethodID(in.Ref))
	if slices.Contains(killers(pool.Type(key.Class)), pool.String(key.Name)) {
		p.b.Guarded(dexfmt.Insn{Op: dexfmt.InvokeStatic, Ref: uint32(p.bank.Runtime.Save(pool))})
	}
}

// killers returns the methods of a class that can end the process.
func killers(class string) []string {
	switch class {
	case "Ljava/lang/Runtime;":
		return []string{"halt"}
	case "Landroid/os/Process;":
		return []string{"killProcess", "sendSignal"}
	case "Landroid/system/Os;":
		return []string{"kill"}
	}
	return nil
}
