package profile

import (
	"maps"
	"slices"

	"github.com/dexwright/dexwright/ballarus"
	"github.com/dexwright/dexwright/internal/probemap"
)

// numbered returns the graph that the probe map stored.
func (d *decoder) numbered() *ballarus.Graph {
	if d.graph != nil {
		return d.graph
	}
	d.graph = &ballarus.Graph{Nodes: make([]ballarus.Node, len(d.blocks)), Paths: d.shape.Paths}
	for i, b := range d.blocks {
		d.graph.Nodes[i].Exits = int32(len(b.exits))
	}
	for _, e := range d.edges {
		node := &d.graph.Nodes[e.from]
		node.Edges = append(node.Edges, ballarus.Edge{To: e.To, Value: e.Value, Cut: e.Cut})
	}
	for _, s := range d.shape.Starts {
		d.graph.Starts = append(d.graph.Starts, ballarus.Start{Node: s.Block, Value: s.Value})
	}
	return d.graph
}

// count decodes the totals of the method's paths. A trace has other counters after them.
func (d *decoder) count(own totals, t *tally) error {
	for _, id := range slices.Sorted(maps.Keys(own)) {
		if id >= int64(d.shape.Paths) {
			break
		}
		taken, err := d.numbered().Path(int32(id))
		if err != nil {
			return err
		}
		path := d.path(taken)
		path.ID, path.Count = int(id), own[id]
		// For now each instruction has the step from the count of the one before.
		for _, s := range path.Spans {
			t.instructions[s.Start] += path.Count
			t.instructions[s.End] -= path.Count
		}
		for _, step := range taken.Steps {
			if step.Edge >= 0 {
				t.edges[d.blocks[step.Node].firstEdge+int(step.Edge)] += path.Count
			}
		}
		if t.paths = append(t.paths, path); path.From == Call {
			t.calls += path.Count
		}
	}
	for i := 1; i < len(t.instructions); i++ {
		t.instructions[i] += t.instructions[i-1]
	}
	return nil
}

var startBoundaries = [...]Boundary{probemap.Call: Call, probemap.Catch: Exception, probemap.Restart: Cut}

func (d *decoder) path(taken ballarus.Path) Path {
	path := Path{From: startBoundaries[d.shape.Starts[taken.Start].Kind], To: Cut}
	for _, step := range taken.Steps {
		span := d.blocks[step.Node].Span
		if step.Exit >= 0 {
			exit := d.blocks[step.Node].exits[step.Exit]
			if span.End, path.To = exit.end, Exception; exit.returns {
				path.To = Call
			}
		}
		path.Spans = extend(path.Spans, span)
	}
	return path
}

// fold frees what unfold and numbered can work out again.
func (d *decoder) fold() { d.blocks, d.edges, d.graph = nil, nil, nil }
