// Package words spells numbers and foreign text for people to read.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number writes a count with commas between its thousands.
func Number[N int | uint64](n N) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes a count and a noun whose plural ends in s.
func Count[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Printable escapes what a terminal would obey rather than show, line ends included.
func Printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			b.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// Measure gives a value three digits and a prefix.
func Measure(value float64, symbol string) string {
	if math.Abs(value) < 1e-14 { // an error of rounding
		return "0 " + symbol
	}
	prefixes := []string{"", "m", "u", "n", "p"}
	for len(prefixes) > 1 && math.Abs(value) < 0.9995 {
		value, prefixes = value*1000, prefixes[1:]
	}
	decimals := 0
	for limit := 99.95; decimals < 2 && math.Abs(value) < limit; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + " " + prefixes[0] + symbol
}
