package power

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/textfile"
)

// A Sheet is a small table of measurements that a person has filled in, and saved in any way that a log may be.
type Sheet struct {
	Header []string
	Rows   []Row
	// separator is a hint at the decimal mark.
	separator byte
}

// A Row has as many cells as the header.
type Row struct {
	Line  int
	Cells []string
}

// ReadSheet reads the rows below the first one that isHeader accepts. It returns nil if there is none such.
func ReadSheet(path string, isHeader func(cells []string) bool) (*Sheet, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var s *Sheet
	in := newLines(strings.NewReader(text))
	for line := in.next(); line != nil; line = in.next() {
		if s == nil {
			for _, separator := range []byte(separators) {
				if cells := textCells(line, separator); s == nil && len(cells) > 1 && isHeader(cells) {
					s = &Sheet{Header: cells, separator: separator}
				}
			}
			continue
		}
		cells := textCells(line, s.separator)
		if len(cells) == 0 || isComment(line) || slices.Equal(cells, s.Header) {
			continue
		}
		if len(cells) > len(s.Header) && isReading([]byte(cells[len(s.Header)])) {
			return nil, fmt.Errorf("%s: line %d %w", path, in.number, tooManyCells(len(cells), len(s.Header)))
		}
		row := Row{in.number, make([]string, len(s.Header))}
		copy(row.Cells, cells)
		s.Rows = append(s.Rows, row)
	}
	if err := in.err(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func textCells(line []byte, separator byte) (cells []string) {
	for _, cell := range split(nil, line, separator) {
		cells = append(cells, strings.ReplaceAll(string(cell), `""`, `"`))
	}
	return cells
}

// Numbers returns what reads the cells of some columns, which share a decimal mark. It gives NaN for an empty cell.
// Its errors follow the cell's text in a sentence. Of the options it heeds Decimal.
func (s *Sheet) Numbers(o Options, columns ...int) func(cell string) (float64, error) {
	h := header{separator: s.separator}
	for _, row := range s.Rows {
		cells := make([][]byte, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = []byte(cell)
		}
		h.rows = append(h.rows, cells)
	}
	n := h.numbers(o, columns)
	return func(cell string) (float64, error) { return n.read([]byte(cell)) }
}
