// Package html writes a report as one page that needs nothing else: no other file, no server and no network.
//
// The page is a [webpage.Page] with the files in assets, and these pieces of data:
//
//	index     the totals, packages and classes
//	methods   the name and figures of each method, for the class pages and for searching
//	chunkN    the text, lines, bytecode, graphs and paths of some source files
package html

import (
	"embed"
	"errors"
	"fmt"
	"io"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/webpage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

//go:embed assets
var assets embed.FS

// scripts share one scope, and run in this order.
var scripts = []string{"data.js", "table.js", "curve.js", "costs.js", "offload.js", "listing.js", "layout.js", "graph.js", "method.js", "pages.js"}

// Write writes the page of a report, whose profile's code has been read. The title is usually the app's name.
func Write(w io.Writer, r *coverage.Report, title string) error { return WriteWith(w, r, title, nil) }

// WriteWith is [Write] for an app that may offload.
func WriteWith(w io.Writer, r *coverage.Report, title string, offload *Offload) error {
	if r.Profile.Mode == profile.Calls {
		return errors.New("an app in mode calls records no lines: use --format pprof or perfetto, or instrument it in another mode")
	}
	s := newSite(r, title, &Costs{})
	s.index.Offload = offload
	page, lines := s.page(), s.index.Counters
	page.Summary = fmt.Sprintf("%s of %s ran.", words.Number(lines[0]), words.Count(lines[1], "line"))
	page.Legend = `<i class="key covered"></i>covered <i class="key partial"></i>partly covered <i class="key missed"></i>missed`
	page.Keys = "<kbd>n</kbd><kbd>p</kbd> missed code"
	if s.index.Counted {
		page.Legend += ` <i class="key warm"></i>heat: instructions run`
	}
	return page.Write(w)
}

// page returns all of the page that does not depend on what its heat is.
func (s *site) page() webpage.Page {
	page := webpage.Page{
		Title: s.index.Title, Search: "Search packages, classes and methods", Assets: assets, Scripts: scripts,
		Pieces: []webpage.Piece{webpage.Value("index", s.index), {ID: "methods", Write: s.writeMethods}},
	}
	for i, files := range s.chunks {
		page.Pieces = append(page.Pieces, webpage.Piece{ID: fmt.Sprint("chunk", i), Write: func(w io.Writer) error { return writeArray(w, files, s.detail) }})
	}
	return page
}

// writeArray writes an element for each item, and holds only one of them at a time.
func writeArray[T, E any](w io.Writer, items []T, element func(T) E) error {
	e := webpage.NewEncoder(w)
	_, err := io.WriteString(w, "[")
	for i := 0; i < len(items) && err == nil; i++ {
		if i > 0 {
			_, err = io.WriteString(w, ",")
		}
		err = errors.Join(err, e.Encode(element(items[i])))
	}
	if err == nil {
		_, err = io.WriteString(w, "]")
	}
	return err
}
