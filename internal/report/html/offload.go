package html

import (
	"io"
	"strings"

	"github.com/dexwright/dexwright/internal/webpage"
	"github.com/dexwright/dexwright/internal/words"
)

// Offload is the table of an offloading app's decisions. Its texts are printable.
type Offload struct {
	// Summary has sentences, and Columns the names of each row's figures.
	Summary []string     `json:"summary"`
	Columns []string     `json:"columns"`
	Rows    []OffloadRow `json:"rows"`
	// Alone says that the page has nothing else.
	Alone bool `json:"alone"`
}

// An OffloadRow is a method. A column shows its Cells and is sorted by its Values.
type OffloadRow struct {
	Name    string    `json:"name"`
	Cells   []string  `json:"cells"`
	Values  []float64 `json:"values"`
	Details []string  `json:"details,omitempty"`
}

// WriteOffload writes the page of an app without probes.
func WriteOffload(w io.Writer, title string, offload *Offload, warnings []string) error {
	in := index{Title: words.Printable(title), Warnings: printable(warnings), Offload: offload}
	page := webpage.Page{
		Title: in.Title, Summary: strings.Join(offload.Summary, " "), Search: "Search methods", Assets: assets, Scripts: scripts,
		Pieces: []webpage.Piece{webpage.Value("index", in)},
	}
	return page.Write(w)
}
