package power

import "slices"

// plainRows reads the rows that meters write by the million, in one pass over their bytes: no quotes, and bare decimal
// numbers where they are needed. It leaves any other row to [split] and [numbers], which give the same for these.
type plainRows struct {
	separator, mark byte
	// needed is by column, and cells has the latest row's number in each such column.
	needed []bool
	cells  []float64
	// fewest is how many cells a row must have.
	fewest int
}

// plainRows returns nil if the table can have none.
func (t *table) plainRows(needed []int, mark byte) *plainRows {
	if t.dates != nil || t.separator == ' ' || mark == t.separator {
		return nil
	}
	p := &plainRows{
		separator: t.separator, mark: mark, fewest: slices.Max(needed) + 1,
		needed: make([]bool, len(t.columns)), cells: scratch[float64](len(t.columns)),
	}
	for _, i := range needed {
		p.needed[i] = true
	}
	return p
}

// next reads the next line into cells if it is such a row, and otherwise leaves it unread.
func (p *plainRows) next(in *lines) bool {
	text, at := in.rest, 0
	for column, needed := range p.needed {
		if needed {
			var ok bool
			if p.cells[column], at, ok = leadingNumber(text, at, p.mark); !ok {
				return false
			}
		} else {
			for ; at < len(text) && text[at] != p.separator && text[at] != '\n'; at++ {
				if text[at] == '"' || text[at] == '#' || text[at] == byteOrderMark[0] {
					return false
				}
			}
		}
		if at < len(text) && text[at] == p.separator {
			if at++; column+1 < len(p.needed) {
				continue
			}
		}
		if at < len(text) && text[at] == '\r' {
			at++
		}
		if at == len(text) || text[at] != '\n' || column+1 < p.fewest {
			break
		}
		in.rest, in.number = text[at+1:], in.number+1
		return true
	}
	return false
}

// leadingNumber reads a bare decimal number from a place in a text, and returns where it ends.
func leadingNumber(text []byte, at int, mark byte) (value float64, end int, ok bool) {
	const mostDigits = 18 // that fit
	sign := 1.0
	if at < len(text) && text[at] == '-' {
		sign, at = -1, at+1
	}
	digits, whole := addDigits(0, text[at:])
	places := 0
	if end = at + whole; end < len(text) && text[end] == mark && mark != 0 {
		digits, places = addDigits(digits, text[end+1:])
		end += 1 + places
	}
	if whole == 0 || whole+places > mostDigits {
		return 0, 0, false
	}
	return sign * float64(digits) / powersOfTen[places], end, true
}

// addDigits goes on with a number for as long as a text has digits, and says how many it had.
func addDigits(number int64, text []byte) (int64, int) {
	for i, b := range text {
		if b -= '0'; b > 9 {
			return number, i
		}
		number = number*10 + int64(b)
	}
	return number, len(text)
}
