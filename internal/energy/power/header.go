package power

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
)

// separators are those between cells. One that is rarer inside a cell comes first.
const separators = "\t;,| "

// A header is what the start of a table says of the rest.
type header struct {
	separator byte
	columns   []column
	layout    layout
	// text is the header's own line, which may come again, and line is the number of the last line before the rows.
	text []byte
	line int
	// rows are the first rows, and rowBytes is their mean length.
	rows     [][][]byte
	rowBytes int
}

type numberedLine struct {
	text   []byte
	number int
}

// findHeader looks through the start of a file for the line that best names the columns of the rows below it.
func findHeader(head []byte, o Options) (*header, error) {
	const mostTitles, mostRows = 200, 1000
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, errors.New("is neither text nor a Perfetto trace: export the capture from the meter's program as CSV")
	}
	var all []numberedLine
	for l := newLines(bytes.NewReader(head)); len(all) < mostRows; {
		text := l.next()
		if text == nil {
			break
		}
		if len(bytes.Trim(text, ",;|\t\" ")) > 0 {
			all = append(all, numberedLine{bytes.Clone(text), l.number})
		}
	}
	if len(all) == 0 {
		return nil, errors.New("is empty")
	}
	var best *header
	bestScore := 0
	for i := range all[:min(len(all), mostTitles)] {
		for _, separator := range []byte(separators) {
			if h := headerAt(all[i:], separator); h != nil && h.score(o) > bestScore {
				best, bestScore = h, h.score(o)
			}
		}
		if bestScore >= fullScore {
			break
		}
	}
	if best == nil {
		if best = headerless(all); best == nil {
			return nil, errors.New("has no rows of numbers below a header: give a CSV file with columns of time and power, or a Perfetto trace")
		}
		if len(o.PowerColumns) == 0 {
			return nil, errors.New("has no header: number the columns, as in --time-column 1 --time-unit s --power-column 2 --power-unit mW")
		}
	}
	size := 0
	for _, line := range all {
		if line.number > best.line && (!isComment(line.text) || len(best.rows) == 0) {
			best.rows = append(best.rows, split(nil, line.text, best.separator))
			size += len(line.text) + 1
		}
	}
	best.rowBytes = size / len(best.rows)
	return best, nil
}

func isValue(cell []byte) bool { return isReading(cell) || isDate(cell) }

// headerAt returns nil unless the first line is names, and values follow it.
func headerAt(lines []numberedLine, separator byte) *header {
	text, commented := bytes.CutPrefix(bytes.TrimSpace(lines[0].text), []byte("#"))
	names := split(nil, text, separator)
	if len(names) == 0 || slices.ContainsFunc(names, isValue) {
		return nil
	}
	h := &header{separator: separator, text: lines[0].text, line: lines[0].number}
	for i, name := range names {
		// A spreadsheet puts its quotes around the # too.
		name, marked := bytes.CutPrefix(name, []byte("#"))
		commented = commented || marked && i == 0
		h.columns = append(h.columns, classify(string(bytes.ReplaceAll(name, []byte(`""`), []byte(`"`))), i))
	}
	for _, line := range lines[1:] {
		cells := split(nil, line.text, separator)
		switch {
		case slices.ContainsFunc(cells, isValue):
			// A title or a setting above the real header does not fit the row.
			if len(names) == 1 && len(cells) > 1 || len(cells) == 1 && len(names) > 1 && bytes.ContainsAny(line.text, "\t;,|") {
				return nil
			}
			h.layout = recognise(h.columns, commented)
			return h
		case h.takeUnits(cells) || len(bytes.Trim(line.text, "-=+|,; \t")) == 0 || isComment(line.text) && !commented:
			h.line = line.number
		default:
			return nil
		}
	}
	return nil
}

// takeUnits reports whether the cells are a row of units, and if so adds them to the names.
func (h *header) takeUnits(cells [][]byte) bool {
	bare := func(cell []byte) string { return string(bytes.Trim(cell, "()[]")) }
	if len(cells) > len(h.columns) || !slices.ContainsFunc(cells, func(c []byte) bool { return unitNamed(bare(c)).symbol != "" }) ||
		slices.ContainsFunc(cells, func(c []byte) bool {
			return len(c) > len("milliseconds") || quantityWords[string(bytes.ToLower(c))] != unknown
		}) {
		return false
	}
	for i, cell := range cells {
		if u := unitNamed(bare(cell)); u.symbol != "" {
			h.columns[i].unit = u
		}
	}
	return true
}

// fullScore is the least of a header with both time and power.
const fullScore = 7

func (h *header) score(o Options) int {
	score := 1
	if _, err := chooseTime(h.columns, o); err == nil {
		score += 2
	}
	named := len(o.PowerColumns) > 0 && len(matching(h.columns, o.PowerColumns[0])) > 0
	if named || slices.ContainsFunc(h.columns, func(c column) bool { return c.quantity.measuresUse() || c.is("value") }) {
		score += 4
	}
	return score
}

// headerless returns the header of a file that starts with values: its columns have numbers for names.
func headerless(lines []numberedLine) *header {
	for _, separator := range []byte(separators) {
		cells := split(nil, lines[0].text, separator)
		if len(cells) == 0 || slices.ContainsFunc(cells, func(c []byte) bool { return !isValue(c) }) ||
			separator != ' ' && bytes.IndexByte(lines[0].text, separator) < 0 {
			continue
		}
		h := &header{separator: separator, layout: layout{name: "CSV"}}
		for i := range cells {
			h.columns = append(h.columns, column{name: strconv.Itoa(i + 1), index: i})
		}
		return h
	}
	return nil
}

// named returns the index of the first column with one of the names, or -1.
func (h *header) named(names ...string) int {
	return slices.IndexFunc(h.columns, func(c column) bool { return slices.ContainsFunc(names, c.is) })
}

// numbers settles the decimal mark, as far as the first rows of some columns do.
func (h *header) numbers(o Options, columns []int) *numbers {
	if o.Decimal != "" {
		return &numbers{map[string]byte{"point": '.', "comma": ','}[o.Decimal]}
	}
	onlyPoints := true
	for _, row := range h.rows {
		for _, i := range columns {
			if i >= len(row) {
				continue
			}
			mark, either := markOf(bareNumber(row[i]))
			if mark != 0 {
				return &numbers{mark}
			}
			onlyPoints = onlyPoints && (!either || bytes.IndexByte(row[i], ',') < 0)
		}
	}
	// Where a point parts the thousands, no program parts the columns with commas.
	if onlyPoints && h.separator == ',' {
		return &numbers{'.'}
	}
	return &numbers{}
}
