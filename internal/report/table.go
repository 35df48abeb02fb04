package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
)

// writeTable aligns all columns to the right but the last, which holds the long names. The first row is the heading.
func writeTable(out io.Writer, rows [][]string) {
	last := len(rows[0]) - 1
	widths := make([]int, last)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], len(row[i]))
		}
	}
	fmt.Fprintln(out)
	for _, row := range rows {
		var text strings.Builder
		for i, width := range widths {
			fmt.Fprintf(&text, "  %*s", width, row[i])
		}
		fmt.Fprintln(out, strings.TrimRight(text.String()+"  "+words.Printable(row[last]), " "))
	}
}

// WriteTop writes a table of the first items, if there are any.
func WriteTop[T any](out io.Writer, o Options, items []T, heading []string, row func(T) []string) {
	if len(items) == 0 {
		return
	}
	rows, shown := [][]string{heading}, top(o, items)
	for _, item := range shown {
		rows = append(rows, row(item))
	}
	writeTable(out, rows)
	if rest := len(items) - len(shown); rest > 0 {
		fmt.Fprintf(out, "  and %s more: see --top\n", words.Number(rest))
	}
}

func top[T any](o Options, items []T) []T {
	if o.Top == 0 {
		return items
	}
	return items[:min(o.Top, len(items))]
}

// lineRanges spells some of a file's lines as "3-7, 12". A range runs on across lines without code.
func lineRanges(f *coverage.File, numbers []int) string {
	const most = 12
	var ranges []string
	for len(numbers) > 0 {
		at, _ := slices.BinarySearchFunc(f.Lines, numbers[0], func(l *coverage.Line, n int) int { return l.Number - n })
		n := 1
		for n < len(numbers) && at+n < len(f.Lines) && f.Lines[at+n].Number == numbers[n] {
			n++
		}
		text := strconv.Itoa(numbers[0])
		if n > 1 {
			text += "-" + strconv.Itoa(numbers[n-1])
		}
		if ranges, numbers = append(ranges, text), numbers[n:]; len(ranges) == most && len(numbers) > 0 {
			return strings.Join(ranges, ", ") + ", ..."
		}
	}
	return strings.Join(ranges, ", ")
}
