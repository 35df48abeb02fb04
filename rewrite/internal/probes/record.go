package probes

import (
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/emit"
	"github.com/dexwright/dexwright/internal/probemap"
)

// Opcodes is the table that the pass's chunks are made with.
var Opcodes = func() *probemap.Opcodes {
	var table probemap.Opcodes
	for i := range table {
		op := dexfmt.Op(i)
		table[i].Units, table[i].Exit = uint8(op.Units()), op.CanThrow() || op.IsReturn()
	}
	return &table
}()

// Commit takes the counters of the method that was last rewritten, and describes it in the bank's chunk. It is told
// whether the method has become too large to compile.
func (p *Pass) Commit(class *dexfmt.Class, outgrown bool) {
	m, pool := &p.record, class.Pool
	key := pool.Method(p.g.Method.ID)
	proto := pool.Proto(key.Proto)
	m.Class, m.SourceFile, m.Name = pool.Type(class.Type), pool.String(class.SourceFile), pool.String(key.Name)
	m.Types = append(m.Types[:0], pool.Type(proto.Return))
	for _, param := range proto.Params {
		m.Types = append(m.Types, pool.Type(param))
	}
	m.Outgrown, m.Paths, m.Counters = outgrown, 0, p.counters
	m.Insns, m.Blocks, m.Starts, m.Calls, p.recordEdges = m.Insns[:0], m.Blocks[:0], m.Starts[:0], m.Calls[:0], p.recordEdges[:0]
	if p.bank.Runtime.Mode == probemap.Coverage {
		p.recordCoverage()
	} else {
		p.recordPaths()
	}
	p.recordPlaces()
	p.bank.Chunk.Add(m)
	p.bank.Size += m.Counters
}

// recordBlock adds a block of the instructions from start to end, whose edges are the recordEdges from firstEdge on.
func (p *Pass) recordBlock(start, end emit.Label, firstEdge int) {
	m, code := &p.record, p.g.Code
	first, reachable := len(m.Insns), p.g.Blocks[p.g.BlockAt(start)].Reachable
	for at := start; at < end; at++ {
		in := &code.Insns[at]
		if timed := p.paths.timed; len(m.Calls) < len(timed) && timed[len(m.Calls)] == at {
			m.Calls = append(m.Calls, probemap.TimedCall{Insn: int32(len(m.Insns)), Callee: code.Pool.MethodName(dexfmt.MethodID(in.Ref))})
		}
		if reachable || !emit.IsFiller(code, at) {
			m.Insns = append(m.Insns, probemap.Insn{PC: in.PC, Line: p.lines[at], Op: uint8(in.Op), Exit: p.exits.at[at]})
		}
	}
	m.Blocks = append(m.Blocks, probemap.Block{Size: int32(len(m.Insns) - first), Edges: slices.Clip(p.recordEdges[firstEdge:])})
}

func (p *Pass) recordPaths() {
	m, graph := &p.record, &p.paths.graph
	for b, block := range p.g.Blocks {
		firstEdge := len(p.recordEdges)
		for i, e := range graph.Nodes[b].Edges {
			p.recordEdges = append(p.recordEdges, probemap.Edge{To: e.To, Value: e.Value, Kind: uint8(block.Succs[i].Kind), Cut: e.Cut})
		}
		p.recordBlock(block.Start, block.End, firstEdge)
	}
	m.Paths = graph.Paths
	for i, s := range graph.Starts {
		kind := probemap.Restart
		if i == 0 {
			kind = probemap.Call
		} else if i < p.paths.firstRestart {
			kind = probemap.Catch
		}
		m.Starts = append(m.Starts, probemap.Start{Block: s.Node, Value: s.Value, Kind: kind})
	}
}

func (p *Pass) recordCoverage() {
	m, plan := &p.record, &p.coverage
	m.Starts = append(m.Starts, probemap.Start{Kind: probemap.Call})
	for i, s := range plan.segments {
		block, firstEdge := &p.g.Blocks[s.block], len(p.recordEdges)
		if block.Handler && s.start == block.Start {
			m.Starts = append(m.Starts, probemap.Start{Block: int32(i), Kind: probemap.Catch})
		}
		if s.end < block.End {
			p.recordEdges = append(p.recordEdges, probemap.Edge{To: int32(i) + 1, Kind: uint8(cfg.Next), Cut: true})
		}
		for _, e := range p.edgesOf(&s) {
			p.recordEdges = append(p.recordEdges, probemap.Edge{To: plan.first[e.To], Kind: uint8(e.Kind), Probed: p.isProbed(s.block, e)})
		}
		p.recordBlock(s.start, s.end, firstEdge)
		m.Blocks[i].Probed = s.probed
	}
}

// recordPlaces says where the original instructions are in the new code, so that reports can show them.
func (p *Pass) recordPlaces() {
	m, code := &p.record, p.dst.Insns
	m.Shift = uint8(p.b.Shift())
	for i := range m.Insns {
		if in := &m.Insns[i]; in.PC != probemap.None {
			for code[in.Added].PC != in.PC {
				in.Added++
			}
			code = code[in.Added+1:]
		}
	}
}
