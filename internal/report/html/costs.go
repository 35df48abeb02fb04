package html

import (
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"math"
	"strings"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// Costs are a measure, such as energy, that the page shows as its heat in place of the instructions run.
type Costs struct {
	// Name and Symbol are as "energy" and "J".
	Name   string `json:"name"`
	Symbol string `json:"symbol"`
	// Total is that of all the code.
	Total    *Cost                       `json:"total"`
	Packages map[*coverage.Package]*Cost `json:"-"`
	Classes  map[*coverage.Class]*Cost   `json:"-"`
	Methods  map[*coverage.Method]*Cost  `json:"-"`
	Lines    map[*coverage.Line]*Cost    `json:"-"`
	// Summary, Warnings and Tables make up the overview.
	Summary  []string `json:"summary"`
	Warnings []string `json:"-"`
	Tables   []Table  `json:"tables"`
	// Curve has the time, the length, and the measured and modelled watts of each point. It may be empty.
	Curve [][4]float64 `json:"curve,omitempty"`
	// Running has the spans of Curve, from one index up to another, in which a method was on a stack.
	Running map[*coverage.Method][][2]int `json:"-"`
}

// A Cost has a 95% interval, unless Low and High are equal. High may be infinite.
type Cost struct{ Value, Low, High float64 }

// MarshalJSON writes an array, in which null stands for infinity.
func (c Cost) MarshalJSON() ([]byte, error) {
	var numbers [3]*float32
	for i, n := range []float64{c.Value, c.Low, c.High} {
		if math.Abs(n) <= math.MaxFloat32 {
			numbers[i] = new(float32(n))
		}
	}
	return json.Marshal(numbers)
}

// A Table lists some costs.
type Table struct {
	Title string `json:"title"`
	// Heading is that of the rows' names, and Columns those of their Figures.
	Heading string   `json:"heading"`
	Columns []Column `json:"columns,omitempty"`
	// Whole is what the costs are shares of.
	Whole float64 `json:"whole"`
	Rows  []Row   `json:"rows"`
}

// A Column has figures in the unit of its Symbol, or counts if it has none.
type Column struct {
	Name   string `json:"name"`
	Symbol string `json:"symbol,omitempty"`
}

// A Row is one cost of a table.
type Row struct {
	Name    string    `json:"name"`
	Note    string    `json:"note,omitempty"`
	Cost    Cost      `json:"cost"`
	Figures []float64 `json:"figures,omitempty"`
	Link    *Link     `json:"link,omitempty"`
}

// A Link leads to a class's page.
type Link struct {
	Class string `json:"class"`
	Line  int    `json:"line,omitempty"`
}

// LinkTo returns a link to a place, or nil if the page does not show it.
func LinkTo(r *coverage.Report, p coverage.Place) *Link {
	if m := r.Method(p); m != nil {
		return &Link{className(m.Class), p.Line}
	}
	if f := r.File(p); f != nil && len(f.Classes) > 0 {
		return &Link{className(f.Classes[0]), p.Line}
	}
	return nil
}

// WriteCosts is Write with another measure for the heat. The texts in costs must be printable.
func WriteCosts(w io.Writer, r *coverage.Report, title string, costs *Costs) error {
	if r.Profile.Mode == profile.Calls {
		return errors.New("an app in mode calls records no lines: use another --format, or instrument it with --mode trace")
	}
	s := newSite(r, title, costs)
	s.index.Costs, s.index.Warnings = costs, append(s.index.Warnings, printable(costs.Warnings)...)
	page := s.page()
	page.Summary = words.Printable(strings.Join(costs.Summary, " "))
	page.Legend = `<i class="key warm"></i>heat: ` + template.HTML(template.HTMLEscapeString(costs.Name))
	page.Keys = "<kbd>n</kbd><kbd>p</kbd> costly lines"
	return page.Write(w)
}
