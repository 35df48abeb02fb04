package power

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// longestLine bounds the memory that a file without line ends takes.
const longestLine = 1 << 20

var byteOrderMark = []byte("\uFEFF")

// lines reads the lines of a text that are not empty, with any system's line ends.
type lines struct {
	scanner *bufio.Scanner
	// rest is what follows a lone carriage return.
	rest []byte
	// number is that of the latest line, and ended is set if a line end followed it.
	number int
	ended  bool
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, 1<<16), longestLine)
	// A token is as many whole lines as there are, which saves a call for each.
	l.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n := len(data)
		if !atEOF {
			// A carriage return at the end may be the first half of a pair.
			n = bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
		}
		if n == 0 {
			return 0, nil, nil
		}
		return n, data[:n], nil
	})
	return l
}

// next returns nil at the end. The line is valid until the next call.
func (l *lines) next() []byte {
	for {
		if len(l.rest) == 0 {
			if !l.scanner.Scan() {
				return nil
			}
			l.rest = l.scanner.Bytes()
			if bytes.IndexByte(l.rest, '\n') < 0 || bytes.Count(l.rest, []byte("\r")) > bytes.Count(l.rest, []byte("\n")) {
				l.rest = bytes.ReplaceAll(bytes.ReplaceAll(l.rest, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
			}
		}
		line := l.rest
		end := bytes.IndexByte(line, '\n')
		if l.ended = end >= 0; l.ended {
			line, l.rest = line[:end], line[end+1:]
		} else {
			l.rest = nil
		}
		l.number++
		if n := len(line); n > 0 && line[n-1] == '\r' {
			line = line[:n-1]
		}
		if len(line) > 0 && line[0] == byteOrderMark[0] {
			line = bytes.TrimPrefix(line, byteOrderMark)
		}
		if len(line) > 0 {
			return line
		}
	}
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over %d MB long: give a CSV file with a row for each sample", l.number+1, longestLine>>20)
	}
	return l.scanner.Err()
}

var spreadsheetError = regexp.MustCompile(`^#([A-Z/0]+[!?]|N/A)`)

// isComment is false of a row that starts with a cell such as #DIV/0!, which must not vanish.
func isComment(line []byte) bool { return line[0] == '#' && !spreadsheetError.Match(line) }

// split cuts a line into cells, without their quotes and the space around them, and leaves out the empty ones at its
// end. It does the work of encoding/csv without that package's allocation for each row, which would double the time.
// With a space as the separator, any run of spaces and tabs is one.
func split(cells [][]byte, line []byte, separator byte) [][]byte {
	cells = cells[:0]
	isSpace := func(b byte) bool { return b == ' ' || b == '\t' && separator != '\t' }
	for at := 0; at < len(line); at++ {
		for at < len(line) && isSpace(line[at]) {
			at++
		}
		start, quoted := at, at < len(line) && line[at] == '"'
		if quoted {
			for inside := false; at < len(line) && (inside || line[at] == '"'); at++ {
				inside = inside != (line[at] == '"')
			}
		}
		if separator == ' ' {
			for at < len(line) && !isSpace(line[at]) {
				at++
			}
		} else if n := bytes.IndexByte(line[at:], separator); n >= 0 {
			at += n
		} else {
			at = len(line)
		}
		cell := line[start:at]
		for len(cell) > 0 && isSpace(cell[len(cell)-1]) {
			cell = cell[:len(cell)-1]
		}
		if quoted && len(cell) > 1 && cell[len(cell)-1] == '"' {
			cell = bytes.TrimSpace(cell[1 : len(cell)-1])
		}
		cells = append(cells, cell)
	}
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}
