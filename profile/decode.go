package profile

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/dexwright/dexwright/ballarus"
	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/probemap"
)

// totals has the counters that are not zero: all of an app's, or one method's.
type totals map[int64]uint64

func (t totals) add(more totals) {
	for counter, n := range more {
		if n != 0 {
			t[counter] += n
		}
	}
}

// newProfile returns a profile in which nothing ran. A method that the app has several times, as each variant of an
// APK set does, is in it once.
func newProfile(probes *probemap.Map) *Profile {
	p := &Profile{Mode: Mode(probes.Mode), Atomic: probes.Atomic, probes: probes, firsts: []int64{0}}
	byName := make(map[[2]string][]*decoder, len(probes.Methods))
	for i := range probes.Methods {
		shape := &probes.Methods[i]
		name := [2]string{shape.Class, shape.Name}
		same := slices.IndexFunc(byName[name], func(d *decoder) bool {
			return slices.Equal(d.shape.Types, shape.Types) && reflect.DeepEqual(d.shape, shape)
		})
		if same < 0 {
			d := newDecoder(shape, p.Mode)
			same, byName[name], p.Methods = len(byName[name]), append(byName[name], d), append(p.Methods, d.Method)
		}
		p.decoders, p.firsts = append(p.decoders, byName[name][same]), append(p.firsts, p.firsts[i]+int64(shape.Counters))
	}
	return p
}

// counters returns the number that the app has.
func (p *Profile) counters() int64 { return p.firsts[len(p.firsts)-1] }

// owner returns the method that has a counter, and which of its counters that is.
func (p *Profile) owner(counter int64) (*decoder, int64) {
	i := sort.Search(len(p.decoders), func(i int) bool { return p.firsts[i+1] > counter })
	p.decoders[i].unfold()
	return p.decoders[i], counter - p.firsts[i]
}

// each decodes an app's totals, for each method that has any.
func (p *Profile) each(all totals, use func(*Method, *tally)) error {
	byMethod := map[*decoder]totals{}
	for counter, n := range all {
		d, own := p.owner(counter)
		if byMethod[d] == nil {
			byMethod[d] = totals{}
		}
		byMethod[d][own] += n
	}
	for d, own := range byMethod {
		t := &tally{instructions: make([]uint64, len(d.Instructions)+1), edges: make([]uint64, len(d.edges))}
		switch p.Mode {
		case Coverage:
			d.cover(own, t)
		case Calls:
			t.calls = own[probemap.Entered]
		default:
			if err := d.count(own, t); err != nil {
				return fmt.Errorf("the probe map is damaged at %v: %w", d.Method, err)
			}
		}
		use(d.Method, t)
	}
	return nil
}

// decode sets the counts from the totals of all recordings, and the tests from those of each test's.
func (p *Profile) decode(all totals, tests map[string]totals) error {
	err := p.each(all, func(m *Method, t *tally) {
		m.Calls, m.Paths = t.calls, t.paths
		for i := range m.Instructions {
			m.Instructions[i].Count = t.instructions[i]
		}
		for i := range m.Edges {
			m.Edges[i].Count = t.edges[m.edgeIndexes[i]]
		}
	})
	for _, test := range slices.Sorted(maps.Keys(tests)) {
		if err != nil {
			break
		}
		err = p.each(tests[test], func(m *Method, t *tally) {
			reach := Reach{Test: test}
			for i, count := range t.instructions {
				if count > 0 {
					reach.Spans = extend(reach.Spans, Span{i, i + 1})
				}
			}
			m.Tests = append(m.Tests, reach)
		})
	}
	return err
}

// extend appends a span, or joins it to the last one.
func extend(spans []Span, s Span) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].End == s.Start {
		spans[last].End = s.End
	} else if s.End > s.Start {
		spans = append(spans, s)
	}
	return spans
}

// A tally is what some totals say of one method.
type tally struct {
	calls        uint64
	instructions []uint64 // and a zero
	edges        []uint64 // for each of the decoder's
	paths        []Path
}

// A decoder works on one method.
type decoder struct {
	*Method
	// blocks and edges are those of the shape, where a block may be a part of one, or hold only inserted instructions.
	blocks []block
	edges  []edge
	graph  *ballarus.Graph
}

type block struct {
	Span
	firstEdge int
	exits     []exit
}

type edge struct {
	from int32
	probemap.Edge
}

type exit struct {
	end     int // of the instructions that have run
	returns bool
}

func newDecoder(shape *probemap.Method, mode Mode) *decoder {
	m := &Method{
		Class: shape.Class, Name: shape.Name, Signature: "(" + strings.Join(shape.Types[1:], "") + ")" + shape.Types[0],
		SourceFile: shape.SourceFile, Outgrown: shape.Outgrown, Instructions: make([]Instruction, 0, len(shape.Insns)), shape: shape,
	}
	for _, in := range shape.Insns {
		if in.PC != probemap.None {
			m.Instructions = append(m.Instructions, Instruction{PC: in.PC, Line: in.Line, Op: dexfmt.Op(in.Op)})
		}
	}
	d := &decoder{Method: m}
	d.unfold()
	d.outline(mode)
	// Most methods never run, so these are made again for those that did.
	d.fold()
	return d
}

// unfold sets the blocks and edges, unless they are set.
func (d *decoder) unfold() {
	if d.blocks != nil {
		return
	}
	d.blocks = make([]block, len(d.shape.Blocks))
	insns, originals := d.shape.Insns, 0
	for i, stored := range d.shape.Blocks {
		b := &d.blocks[i]
		b.Start, b.firstEdge = originals, len(d.edges)
		for _, in := range insns[:stored.Size] {
			if in.PC != probemap.None {
				originals++
			}
			if in.Exit {
				b.exits = append(b.exits, exit{originals, dexfmt.Op(in.Op).IsReturn()})
			}
		}
		for _, e := range stored.Edges {
			d.edges = append(d.edges, edge{int32(i), e})
		}
		b.End, insns = originals, insns[stored.Size:]
	}
}

// outline sets the method's Blocks and Edges.
func (d *decoder) outline(mode Mode) {
	// A block without instructions stands for the next.
	indexes, joined := make([]int, len(d.blocks)), false
	for i, b := range d.blocks {
		if indexes[i] = len(d.Blocks); joined && len(d.Blocks) > 0 {
			indexes[i]--
			d.Blocks[indexes[i]].End = b.End
		} else if b.End > b.Start {
			d.Blocks = append(d.Blocks, b.Span)
		}
		edges := d.shape.Blocks[i].Edges
		joined = mode == Coverage && len(edges) == 1 && edges[0].Cut && (joined || b.End > b.Start)
	}
	for i, e := range d.edges {
		from, to := indexes[e.from], indexes[e.To]
		inside := e.Kind == uint8(cfg.Next) && from == to
		if !inside && max(from, to) < len(d.Blocks) {
			d.Edges, d.edgeIndexes = append(d.Edges, Edge{From: from, To: to, Kind: cfg.EdgeKind(e.Kind)}), append(d.edgeIndexes, int32(i))
		}
	}
}
