package probes

import (
	"slices"

	"github.com/dexwright/dexwright/ballarus"
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/probemap"
)

// A pathPlan says where the code goes that records a method's paths.
type pathPlan struct {
	graph ballarus.Graph
	edges []ballarus.Edge
	// firstRestart is the number of starts that are the entry or a handler.
	firstRestart int

	blocks []blockPlan
	stubs  []stub
	// unwind is the exit stub that the throwers outside any lock share.
	unwind emit.Label
	// timed lists the calls that a trace records, as far as they have been emitted.
	timed []emit.Label
}

// A blockPlan is the code that runs at the top of a block.
type blockPlan struct {
	// arrival is the one edge that leads to the block, if its code goes here.
	arrival *ballarus.Edge
	// caught is the start of a handler that only exceptions lead to.
	caught *ballarus.Start
}

// A stub is code behind the method's own. With neither an edge nor a start it is an exit stub.
type stub struct {
	label  emit.Label
	edge   *ballarus.Edge
	caught *ballarus.Start
}

func hasCode(e *ballarus.Edge) bool { return e.Cut || e.Increment != 0 }

func (p *Pass) addStub(s stub) emit.Label {
	s.label = p.b.NewLabel()
	p.paths.stubs = append(p.paths.stubs, s)
	return s.label
}

func (p *Pass) probePaths() error {
	if err := p.number(); err != nil {
		return err
	}
	if err := p.probes.layOut(&p.b, p.g, p.bank, probeRegisters); err != nil {
		return err
	}
	p.probes.enter(p.paths.graph.Paths, p.paths.graph.Starts[0].Initial)
	p.plan()
	p.emitCode()
	if p.counters = p.paths.graph.Paths; p.bank.Runtime.Traces() {
		p.counters += probemap.FirstCall + 2*int32(len(p.paths.timed))
	}
	return nil
}

func (p *Pass) emitCode() {
	for b := range p.g.Blocks {
		if p.g.Blocks[b].Reachable {
			p.emitBlock(int32(b))
		} else {
			p.emitDeadBlock(&p.g.Blocks[b])
		}
	}
	for _, s := range p.paths.stubs {
		p.b.Bind(s.label)
		switch {
		case s.edge != nil:
			p.emitEdge(s.edge)
			p.b.Goto(p.g.Blocks[s.edge.To].Start)
		case s.caught != nil:
			handler := p.g.Blocks[s.caught.Node].Start
			p.probes.restart(handler, 0, s.caught.Initial)
			p.b.Goto(handler)
		default:
			p.probes.unwind()
		}
	}
}

// plan finds a place for the code of each handler, and of each edge that a branch or a case takes.
func (p *Pass) plan() {
	g := p.g
	p.paths.blocks = slices.Grow(p.paths.blocks[:0], len(g.Blocks))[:len(g.Blocks)]
	clear(p.paths.blocks)
	p.paths.stubs, p.paths.unwind, p.paths.timed = p.paths.stubs[:0], emit.NoLabel, p.paths.timed[:0]
	for i := 1; i < p.paths.firstRestart; i++ {
		start := &p.paths.graph.Starts[i]
		if block := &g.Blocks[start.Node]; block.Entries == 0 && start.Node != 0 {
			p.paths.blocks[start.Node].caught = start
		} else {
			p.b.Land(block.Start, p.addStub(stub{caught: start}))
		}
	}
	for b, node := range p.paths.graph.Nodes {
		var detours map[emit.Label]emit.Label
		for i := range node.Edges {
			switch edge, succ := &node.Edges[i], g.Blocks[b].Succs[i]; {
			case !hasCode(edge) || succ.Kind == cfg.Next || succ.Kind == cfg.Goto:
			case !p.needsDetour(succ):
				p.paths.blocks[edge.To].arrival = edge
			case succ.Kind == cfg.Case:
				if detours == nil {
					detours = map[emit.Label]emit.Label{}
				}
				detours[g.Blocks[edge.To].Start] = p.addStub(stub{edge: edge})
			}
		}
		p.detourCases(int32(b), detours)
	}
}

func (p *Pass) emitEdge(e *ballarus.Edge) {
	if at := p.g.Blocks[e.To].Start; e.Cut {
		p.probes.restart(at, e.Increment, p.paths.graph.Starts[e.Restart].Initial)
	} else {
		p.probes.add(at, e.Increment)
	}
}

func (p *Pass) emitBlock(b int32) {
	block, node, insns := &p.g.Blocks[b], &p.paths.graph.Nodes[b], p.g.Code.Insns
	at := p.emitTop(b)
	step, named, calling := node.Lead, emit.NoLabel, false
	for ; at < block.End; at++ {
		in := &insns[at]
		// The register names an exit before it runs, and before the instruction that it is glued to.
		exit := at
		if !p.exits.at[at] && at+1 < block.End && p.exits.at[at+1] && emit.Glued(p.g, at+1) {
			exit++
		}
		switch {
		case in.Op.IsReturn():
			p.probes.finish(at, step)
		case p.exits.at[exit] && exit != named:
			p.probes.add(at, step)
			step, named = 1, exit
		}
		switch {
		case in.Op.IsBranch():
			p.emitBranch(b)
		case in.Op.CanThrow():
			p.saveBefore(in)
			if p.bank.Timed != nil && in.Op.Ref() == dexfmt.MethodRef && p.bank.Timed(dexfmt.MethodID(in.Ref)) {
				p.probes.event(at, probemap.FirstCall+2*int32(len(p.paths.timed)))
				p.paths.timed, calling = append(p.paths.timed, at), true
			}
			p.b.Copy(at)
			p.cover(at)
		default:
			p.copyPlainly(at)
		}
		if calling && (at+1 == block.End || !emit.Glued(p.g, at+1)) {
			p.probes.event(at+1, probemap.FirstCall+2*int32(len(p.paths.timed))-1)
			calling = false
		}
		if at+1 < block.End {
			p.b.Begin(at + 1)
		}
	}
	if len(node.Edges) > 0 && block.Succs[0].Kind == cfg.Next {
		p.emitEdge(&node.Edges[0])
	}
}

// emitTop begins a block, and returns its first instruction that has yet to be copied.
func (p *Pass) emitTop(b int32) emit.Label {
	block, plan := &p.g.Blocks[b], p.paths.blocks[b]
	at := block.Start
	p.b.Begin(at)
	if plan.arrival != nil {
		p.emitEdge(plan.arrival)
	}
	if plan.caught != nil {
		if p.g.Code.Insns[at].Op == dexfmt.MoveException {
			p.b.Copy(at)
			if at++; at < block.End {
				p.b.Begin(at)
			}
		}
		p.probes.restart(at, 0, plan.caught.Initial)
	}
	return at
}

func (p *Pass) emitBranch(b int32) {
	block, edges := &p.g.Blocks[b], p.paths.graph.Nodes[b].Edges
	at, taken, succ := block.End-1, &edges[len(edges)-1], block.Succs[len(edges)-1]
	switch {
	case succ.Kind == cfg.Goto:
		p.emitEdge(taken)
		p.b.Copy(at)
	case hasCode(taken) && p.needsDetour(succ):
		p.detourBranch(at, func() { p.emitEdge(taken) })
	default:
		p.b.Copy(at)
	}
}

// cover gives the thrower that was just copied its old handlers, and an exit stub for what those let pass.
func (p *Pass) cover(at emit.Label) {
	c := emit.Cover{Try: p.g.TryAt(at), CatchAll: emit.NoLabel}
	// The verifier wants all ways into a stub to hold the same locks, and it takes monitor-exit not to throw.
	locked := p.depths != nil && (p.depths[at] > 0 || !p.balanced) && p.g.Code.Insns[at].Op != dexfmt.MonitorExit
	switch real := p.exits.at[at]; {
	case c.Try >= 0 && p.catchesAll(c.Try), locked && !real:
	case locked:
		c.CatchAll = p.addStub(stub{})
	case !real && c.Try < 0:
		return // it may join its neighbours' range
	default:
		if p.paths.unwind == emit.NoLabel {
			p.paths.unwind = p.addStub(stub{})
		}
		c.CatchAll = p.paths.unwind
	}
	p.b.Cover(c)
}
