package show

import (
	"embed"
	"io"
	"slices"

	"github.com/dexwright/dexwright/internal/webpage"
)

//go:embed assets
var assets embed.FS

// pageIndex is the piece "index".
type pageIndex struct {
	*document
	Title   string               `json:"title"`
	Summary []string             `json:"summary"`
	Advice  string               `json:"advice"`
	Looks   map[string]pageLayer `json:"looks"`
	// LineOwners and PathOwners have the index in Methods for each of the lines and paths.
	LineOwners []int32 `json:"lineOwners"`
	PathOwners []int32 `json:"pathOwners"`
}

type pageLayer struct {
	Meaning string `json:"meaning"`
	Colour  string `json:"colour"`
}

// pageTree is the piece "tree": the call tree in preorder, with an entry in each list for each node.
type pageTree struct {
	Depths []int32 `json:"depths"`
	// Boxes are indexes into the methods. At depth 0 they go on past those, into the threads.
	Boxes []int32  `json:"boxes"`
	Self  []uint64 `json:"self"`
}

// HTML writes one page that needs nothing else.
func (v *View) HTML(w io.Writer) error {
	t := v.totals()
	index := pageIndex{document: v.document(t), Title: v.options.Title, Summary: v.summary(), Advice: v.advice(), Looks: map[string]pageLayer{}}
	for _, l := range layerOrder {
		index.Looks[l.String()] = pageLayer{layerLooks[l].meaning, layerLooks[l].colour}
	}
	boxOf := make([]int32, len(v.functions))
	for i, r := range t.functions {
		boxOf[v.functionOf[r.frame]] = int32(i)
	}
	owners := func(rows []*row) (boxes []int32) {
		for _, r := range rows {
			boxes = append(boxes, boxOf[v.functionOf[r.frame]])
		}
		return boxes
	}
	index.LineOwners, index.PathOwners = owners(t.lines), owners(t.paths)
	page := webpage.Page{
		Title: v.options.Title, Summary: index.Summary[0], Search: "Search methods and libraries",
		Legend: "Self is the innermost frame. Caused is charged to the innermost of the app's methods.",
		Keys:   "<kbd>f</kbd> flame <kbd>←↑↓→</kbd> move <kbd>Enter</kbd> zoom <kbd>Esc</kbd> reset <kbd>b</kbd> bottom-up",
		Assets: assets, Scripts: []string{"data.js", "flame.js", "pages.js"},
		Pieces: []webpage.Piece{webpage.Value("index", index), webpage.Value("tree", v.tree(t, boxOf))},
	}
	return page.Write(w)
}

func (v *View) tree(t *totals, boxOf []int32) (tree pageTree) {
	type branch struct {
		boxes  []int32
		period uint64
	}
	threadBox := make([]int32, len(v.profile.Threads))
	for i, thread := range t.threads {
		threadBox[thread.index] = int32(len(t.functions) + i)
	}
	branches := make([]branch, len(v.groups))
	for i, g := range v.groups {
		boxes := append(make([]int32, 0, 1+len(g.stack)), threadBox[g.thread])
		for _, id := range slices.Backward(g.stack) {
			boxes = append(boxes, boxOf[v.functionOf[id]])
		}
		branches[i] = branch{boxes, g.period}
	}
	slices.SortFunc(branches, func(a, b branch) int { return slices.Compare(a.boxes, b.boxes) })
	// A branch comes straight after those that it begins with, so it always ends at the last node.
	var previous []int32
	for _, b := range branches {
		depth := 0
		for depth < len(previous) && previous[depth] == b.boxes[depth] {
			depth++
		}
		for ; depth < len(b.boxes); depth++ {
			tree.Depths, tree.Boxes, tree.Self = append(tree.Depths, int32(depth)), append(tree.Boxes, b.boxes[depth]), append(tree.Self, 0)
		}
		tree.Self[len(tree.Self)-1] += b.period
		previous = b.boxes
	}
	return tree
}
