package power

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// numbers reads the numbers of one file, which all have the same decimal mark.
type numbers struct {
	// mark is '.', ',', or 0 while no number has told.
	mark byte
}

var errNotANumber = errors.New("is not a number")

// read returns NaN for a cell that says that a reading is missing.
func (n *numbers) read(cell []byte) (float64, error) {
	if v, ok := plainNumber(cell, n.mark); ok {
		return v, nil
	}
	text := bareNumber(cell)
	switch strings.ToLower(text) {
	case "", "-", "nan", "na", "n/a", "#n/a", "null", "[null]", "none":
		return math.NaN(), nil
	}
	if n.mark == 0 {
		var either bool
		if n.mark, either = markOf(text); either {
			return 0, errors.New("may have a decimal mark or one between thousands: give --decimal point or --decimal comma")
		}
	}
	if v, ok := markedNumber(text, n.mark); ok {
		return v, nil
	}
	if other, _ := markOf(text); other != 0 {
		return 0, fmt.Errorf("has the decimal mark %q, where %q is expected: use one throughout, and check --decimal", other, n.mark)
	}
	return 0, errNotANumber
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// plainNumber reads the usual cell in a fraction of ParseFloat's time. With over 15 digits its last bit may differ.
func plainNumber(cell []byte, mark byte) (float64, bool) {
	sign := 1.0
	if len(cell) > 0 && cell[0] == '-' {
		sign, cell = -1, cell[1:]
	}
	var digits uint64
	at := -1
	for i, b := range cell {
		switch {
		case b-'0' <= 9 && digits < 1e18:
			digits = digits*10 + uint64(b-'0')
		case b == mark && at < 0 && mark != 0 && len(cell) > 1:
			at = i
		case b|' ' == 'e' && mark == '.':
			v, err := strconv.ParseFloat(string(cell), 64)
			return sign * v, err == nil && i > 0
		default:
			return 0, false
		}
	}
	if at < 0 {
		return sign * float64(digits), len(cell) > 0
	}
	places := len(cell) - 1 - at
	if places >= len(powersOfTen) {
		return 0, false
	}
	return sign * float64(digits) / powersOfTen[places], true
}

var numberSigns = strings.NewReplacer("−", "-", "\u00A0", " ", "\u202F", " ", "\u2009", " ", "’", " ", "'", " ")

// bareNumber takes off what NumPy and spreadsheets put around a number.
func bareNumber(cell []byte) string {
	text := strings.TrimSpace(numberSigns.Replace(string(cell)))
	if strings.HasPrefix(text, "np.") && strings.HasSuffix(text, ")") {
		_, text, _ = strings.Cut(text[:len(text)-1], "(")
	}
	return text
}

var (
	withPoint = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d*)?([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}([. ]\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?$`)

	fromPoint = strings.NewReplacer(",", "", " ", "")
	fromComma = strings.NewReplacer(".", "", " ", "", ",", ".")
)

// markedNumber reads a number that may have marks between its thousands.
func markedNumber(text string, mark byte) (float64, bool) {
	pattern, plain := withPoint, fromPoint
	if mark == ',' {
		pattern, plain = withComma, fromComma
	} else if v, ok := plainNumber([]byte(text), '.'); ok {
		return v, true
	}
	if !pattern.MatchString(text) {
		return 0, false
	}
	v, err := strconv.ParseFloat(plain.Replace(text), 64)
	return v, err == nil
}

// markOf returns the decimal mark that a number proves, or 0. It says if, like 1,234, the number has a value for either.
func markOf(text string) (mark byte, either bool) {
	if !strings.ContainsAny(text, ".,") {
		return 0, false
	}
	_, point := markedNumber(text, '.')
	_, comma := markedNumber(text, ',')
	switch {
	case point == comma:
		return 0, point
	case point:
		return '.', false
	}
	return ',', false
}

// isReading reports whether a cell is a number, with either mark.
func isReading(cell []byte) bool {
	text := bareNumber(cell)
	_, point := markedNumber(text, '.')
	_, comma := markedNumber(text, ',')
	return point || comma
}
