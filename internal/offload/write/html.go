package write

import (
	"embed"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/webpage"
)

//go:embed assets
var assets embed.FS

// statesInPiece is the number of methods whose state the page unpacks at once.
const statesInPiece = 2000

// pageIndex is the piece "index". The piece "statesN" has a pageState for each of the Nth run of methods.
type pageIndex struct {
	Title    string   `json:"title"`
	Warnings []string `json:"warnings"`
	Reasons  []*tally `json:"reasons"`
	// Listed is how many of the methods the report is about. The rest are only links in chains.
	Listed int `json:"listed"`
	// Names, Flags and Blocks have an entry for each method. A block is nil, or the index of the next method or -1, and
	// the index of the cause in Causes.
	Names  []string    `json:"names"`
	Flags  []int       `json:"flags"`
	Blocks [][]int     `json:"blocks"`
	Causes []pageCause `json:"causes"`
	Roots  []pageRoot  `json:"roots"`

	StateLists    []string `json:"stateLists"`
	StatesInPiece int      `json:"statesInPiece"`
}

// The bits of pageIndex.Flags.
const (
	libraryFlag = 1 << iota
	reachableFlag
)

type pageCause struct {
	Reason string `json:"reason"`
	Name   string `json:"name"`
}

// A pageState is empty for a blocked method.
type pageState struct {
	// Lists is in the order of stateLists, and Calls holds the numbers of methods.
	Lists [][]string `json:"lists,omitempty"`
	Calls []int      `json:"calls,omitempty"`
}

type pageRoot struct {
	Method int     `json:"method"`
	Rank   int     `json:"rank"`
	Score  float64 `json:"score"`
	Work   float64 `json:"work"`
	Calls  uint64  `json:"calls"`
	Bytes  int     `json:"bytes"`
}

// WriteHTML writes one page that needs nothing else.
func WriteHTML(w io.Writer, r *Report) error {
	index, states := r.pageData()
	page := webpage.Page{
		Title: r.options.Title, Summary: r.headline(), Search: "Search methods and causes",
		Legend: "A root starts a largest chain of calls that can be offloaded. ~ marks an estimate.",
		Assets: assets, Scripts: []string{"data.js", "pages.js"}, Pieces: []webpage.Piece{webpage.Value("index", index)},
	}
	for run := range slices.Chunk(states, statesInPiece) {
		page.Pieces = append(page.Pieces, webpage.Value(fmt.Sprint("states", len(page.Pieces)-1), run))
	}
	return page.Write(w)
}

func (r *Report) pageData() (ix *pageIndex, states []pageState) {
	ix = &pageIndex{
		Title: r.options.Title, Warnings: r.plan.Graph.Warnings, Reasons: r.tallies(), Listed: len(r.methods),
		StateLists: stateLists, StatesInPiece: statesInPiece,
	}
	var (
		methods []*callgraph.Method
		numbers = make([]int, len(r.plan.Verdicts)) // from 1
		causes  = map[pageCause]int{}
	)
	number := func(m *callgraph.Method) int {
		if m == nil {
			return -1
		}
		if numbers[m.ID] == 0 {
			methods = append(methods, m)
			numbers[m.ID] = len(methods)
		}
		return numbers[m.ID] - 1
	}
	for _, m := range r.methods {
		number(m)
	}
	for i := 0; i < len(methods); i++ {
		m, flags, block, state := methods[i], 0, []int(nil), pageState{}
		if r.library[m.Class] {
			flags |= libraryFlag
		}
		if m.Reachable {
			flags |= reachableFlag
		}
		if b := r.verdict(m).Block; b != nil {
			cause := pageCause{string(b.Reason), r.original(b.Cause)}
			if _, known := causes[cause]; !known {
				causes[cause], ix.Causes = len(ix.Causes), append(ix.Causes, cause)
			}
			block = []int{number(b.Next), causes[cause]}
		} else {
			state.Lists = r.shownState(m)
			for _, callee := range r.callees(m) {
				state.Calls = append(state.Calls, number(callee))
			}
		}
		states = append(states, state)
		ix.Names, ix.Flags, ix.Blocks = append(ix.Names, r.original(m.Name)), append(ix.Flags, flags), append(ix.Blocks, block)
	}
	for _, root := range r.roots {
		ix.Roots = append(ix.Roots, pageRoot{number(root.Method), root.place, root.Score(), math.Round(root.Work), root.Calls, root.Bytes})
	}
	return ix, states
}
