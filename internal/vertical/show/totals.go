package show

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

const layerCount = sampled.Kernel + 1

// layerOrder goes from the app down to the kernel.
var layerOrder = []sampled.Layer{
	sampled.App, sampled.Framework, sampled.Bytecode, sampled.Probes, sampled.Runtime, sampled.Native, sampled.Kernel, sampled.Unknown,
}

// A split is a weight with its parts by layer.
type split struct {
	weight
	layers [layerCount]weight
}

func (s *split) add(w weight, l sampled.Layer) {
	s.weight.add(w)
	s.layers[l].add(w)
}

// A row is the samples of one layer, library, function, line or path.
type row struct {
	// frame is one of the row's, and says what the row is.
	frame sampled.FrameID
	self  weight
	total uint64
	// caused is nil unless a sample is charged to the row.
	caused *split
}

type threadRow struct {
	sampled.Thread
	index int32
	split
}

// totals holds the tables, each with only the rows that have samples, and the costliest first.
type totals struct {
	layers, libraries, functions []*row
	// causes, lines and paths are the app's, in the order of what they caused.
	causes, lines, paths []*row
	threads              []*threadRow
	// uncaused is the samples without a method of the app, and kinds the self time of all methods by how they ran.
	uncaused split
	kinds    [sampled.Traced + 1]weight
}

func (v *View) totals() *totals {
	type place struct {
		function int32
		file     string
		number   int
	}
	t, frames := new(totals), v.profile.Frames
	t.layers = tabulate(v, func(id int) (sampled.Layer, bool) { return frames[id].Layer, true })
	t.libraries = tabulate(v, func(id int) (string, bool) { return frames[id].Library, true })
	t.functions = tabulate(v, func(id int) (int32, bool) { return v.functionOf[id], true })
	t.lines = byCause(tabulate(v, func(id int) (place, bool) {
		f := &frames[id]
		return place{v.functionOf[id], f.File, int(f.Line)}, f.Layer == sampled.App && f.Line > 0
	}))
	t.paths = byCause(tabulate(v, func(id int) (place, bool) {
		return place{v.functionOf[id], "", frames[id].Path}, frames[id].Path > 0
	}))
	t.causes = byCause(slices.DeleteFunc(slices.Clone(t.functions), func(r *row) bool { return r.caused == nil }))
	slices.SortFunc(t.layers, func(a, b *row) int {
		return slices.Index(layerOrder, frames[a.frame].Layer) - slices.Index(layerOrder, frames[b.frame].Layer)
	})

	threads := make([]*threadRow, len(v.profile.Threads))
	for i := range v.groups {
		g := &v.groups[i]
		if threads[g.thread] == nil {
			threads[g.thread] = &threadRow{Thread: v.profile.Threads[g.thread], index: g.thread}
			t.threads = append(t.threads, threads[g.thread])
		}
		threads[g.thread].add(g.weight, v.layerOf(g))
		t.kinds[frames[g.stack[0]].Kind].add(g.weight)
		if _, found := v.causeOf(g, nil); !found {
			t.uncaused.add(g.weight, v.layerOf(g))
		}
	}
	slices.SortStableFunc(t.threads, func(a, b *threadRow) int { return cmp.Compare(b.period, a.period) })
	return t
}

// tabulate makes a row for each key that frames have, in the order of self time.
func tabulate[K comparable](v *View, keyOf func(frame int) (K, bool)) []*row {
	// Row 0 takes the frames without a key.
	all, byKey, rowOf := []row{{}}, map[K]int32{}, make([]int32, len(v.profile.Frames))
	for id := range rowOf {
		if key, has := keyOf(id); has {
			if rowOf[id] = byKey[key]; rowOf[id] == 0 {
				rowOf[id] = int32(len(all))
				byKey[key], all = rowOf[id], append(all, row{frame: sampled.FrameID(id)})
			}
		}
	}
	if len(all) == 1 {
		return nil
	}
	// Every frame of every stack touches these, so they are kept small. last is the number, from 1, of the last group.
	sums := make([]struct{ last, period uint64 }, len(all))
	for i := range v.groups {
		g := &v.groups[i]
		all[rowOf[g.stack[0]]].self.add(g.weight)
		for _, id := range g.stack {
			if sum := &sums[rowOf[id]]; sum.last != uint64(i+1) {
				sum.last, sum.period = uint64(i+1), sum.period+g.period
			}
		}
		if id, found := v.causeOf(g, rowOf); found {
			r := &all[rowOf[id]]
			if r.caused == nil {
				r.caused = new(split)
			}
			r.caused.add(g.weight, v.layerOf(g))
		}
	}
	var rows []*row
	for i, sum := range sums {
		if i > 0 && sum.last > 0 {
			all[i].total, rows = sum.period, append(rows, &all[i])
		}
	}
	slices.SortFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(b.self.period, a.self.period), cmp.Compare(b.total, a.total), cmp.Compare(a.frame, b.frame))
	})
	return rows
}

var nothing split

// causedOrNothing is never nil.
func (r *row) causedOrNothing() *split { return cmp.Or(r.caused, &nothing) }

func byCause(rows []*row) []*row {
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Compare(b.causedOrNothing().period, a.causedOrNothing().period)
	})
	return rows
}

func (v *View) frame(r *row) *sampled.Frame { return &v.profile.Frames[r.frame] }
func (v *View) function(r *row) *function   { return &v.functions[v.functionOf[r.frame]] }
