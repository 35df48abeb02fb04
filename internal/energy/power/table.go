package power

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/words"
)

// headSize is how much of a file tells its kind, its header and its way with numbers.
const headSize = 1 << 18

// A table is a CSV file whose header has been found.
type table struct {
	*header
	r    *reader
	text io.Reader
	// size is the file's, or 0 if that is not known.
	size int64
	// time is nil if the rows are counted instead, and dates is nil if it holds numbers.
	time  *column
	dates *dates
}

func (r *reader) openTable(text io.Reader, size int64) (*table, error) {
	buffered := bufio.NewReaderSize(text, headSize)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	h, err := findHeader(head, r.Options)
	if err != nil {
		return nil, err
	}
	t := &table{header: h, r: r, text: buffered, size: size}
	if h.layout.warning != "" {
		r.warnf("%s", h.layout.warning)
	}
	if len(h.rows) == 1 && len(head) < headSize {
		return nil, errors.New("has one row of numbers: a power log needs a row for each sample, and not the totals of a run")
	}
	if r.SampleRate == 0 {
		c, err := chooseTime(h.columns, r.Options)
		if err != nil {
			return nil, err
		}
		t.time = &c
		if slices.ContainsFunc(h.rows[:min(len(h.rows), 10)], func(row [][]byte) bool { return isDate(cellAt(row, c.index)) }) {
			t.dates = new(dates)
		}
	}
	return t, nil
}

// scratch returns a list that each row writes to. A short one would share its cache line with whatever was allocated next
// to it, which can halve the speed both of this and of a trace that another core is reading.
func scratch[T any](n int) []T { return make([]T, n, n&^15+16) }

func cellAt(cells [][]byte, i int) []byte {
	if 0 <= i && i < len(cells) {
		return cells[i]
	}
	return nil
}

// each calls visit with the time of each row, the values of some of its columns, and the text of one more unless that
// is -1.
func (t *table) each(indexes []int, label int, visit func(time float64, values []float64, label []byte, line int)) error {
	needed := indexes
	if t.time != nil {
		needed = append(slices.Clone(indexes), t.time.index)
	}
	numbers, values := t.numbers(t.r.Options, needed), scratch[float64](len(indexes))
	width, rows := len(t.columns), 0
	// A number beyond the last name matters only where the separator may have cut a number in two.
	if t.separator != ',' && t.separator != ' ' {
		width = math.MaxInt
	}
	cells := scratch[[]byte](0)
	// A row that cannot be read is a footer, or was cut short, if no good row follows it.
	var bad error
	in := newLines(t.text)
	plain := t.plainRows(needed, numbers.mark)
	for {
		for label < 0 && plain != nil && rows > 0 && bad == nil && plain.next(in) {
			for i, index := range indexes {
				values[i] = plain.cells[index]
			}
			if t.time != nil {
				visit(plain.cells[t.time.index], values, nil, in.number)
			} else {
				visit(float64(rows)/t.r.SampleRate, values, nil, in.number)
			}
			rows++
		}
		line := in.next()
		if line == nil {
			break
		}
		if in.number <= t.line || isComment(line) || bytes.Equal(line, t.header.text) {
			continue
		}
		if cells = split(cells, line, t.separator); len(cells) == 0 {
			continue
		}
		time, err := t.row(cells, rows, numbers, indexes, values)
		if err == nil && len(cells) > width && isReading(cells[width]) {
			err = tooManyCells(len(cells), width)
		}
		if err == nil && !in.ended && len(cells) < len(t.rows[0]) {
			err = errors.New("is cut short")
		}
		if err != nil {
			if bad == nil {
				bad = fmt.Errorf("line %d %w", in.number, err)
			}
			if rows == 0 || t.time != nil && isValue(cellAt(cells, t.time.index)) && in.ended {
				return bad
			}
			continue
		}
		if bad != nil {
			return bad
		}
		rows++
		visit(time, values, cellAt(cells, label), in.number)
	}
	if bad != nil {
		t.r.warnf("the end of the file is left out: %v", bad)
	}
	return in.err()
}

func tooManyCells(cells, names int) error {
	return fmt.Errorf("has %d cells under %d names: if its numbers have decimal commas, save it with semicolons between the columns", cells, names)
}

// row reads the nth row into values, and returns its time.
func (t *table) row(cells [][]byte, n int, numbers *numbers, indexes []int, values []float64) (time float64, err error) {
	wrong := func(i int, err error) error {
		return fmt.Errorf("has %.40q under %q, which %w", cellAt(cells, i), t.columns[i].name, err)
	}
	switch {
	case t.time == nil:
		time = float64(n) / t.r.SampleRate
	case t.dates != nil:
		time, err = t.dates.read(cellAt(cells, t.time.index))
	default:
		time, err = numbers.read(cellAt(cells, t.time.index))
	}
	if err != nil || math.IsNaN(time) {
		if err == nil || errors.Is(err, errNotANumber) {
			err = errNotATime
		}
		return 0, wrong(t.time.index, err)
	}
	for i, index := range indexes {
		if values[i], err = numbers.read(cellAt(cells, index)); err != nil {
			return 0, wrong(index, err)
		}
	}
	return time, nil
}

// readColumns returns the readings of some columns, by their indexes. They share their times.
func (t *table) readColumns(indexes []int) (map[int]series, error) {
	// Rows mostly lengthen as time goes on, so this is enough, and what is never written takes no memory.
	room := int(min(t.size/int64(t.rowBytes)*21/20, 1<<24)) + 2
	times, columns := make([]float64, 0, room), scratch[[]float64](len(indexes))
	for i := range columns {
		columns[i] = make([]float64, 0, room)
	}
	var restarts []int
	rises, restartLine := false, 0
	err := t.each(indexes, -1, func(time float64, values []float64, _ []byte, line int) {
		if n := len(times); n > 0 && time < times[n-1] {
			if restarts = append(restarts, n); restartLine == 0 {
				restartLine = line
			}
		} else if n > 0 && time > times[n-1] {
			rises = true
		}
		times = append(times, time)
		for i, v := range values {
			columns[i] = append(columns[i], v)
		}
	})
	if err != nil {
		return nil, err
	}
	if !rises && len(restarts) > 0 {
		// The newest row is the first.
		slices.Reverse(times)
		for _, list := range columns {
			slices.Reverse(list)
		}
		restarts = nil
	}
	switch captures := len(restarts) + 1; {
	case t.r.Capture > captures:
		return nil, fmt.Errorf("has %s, so --capture %d is none of them", words.Count(captures, "capture"), t.r.Capture)
	case t.r.Capture == 0 && captures > 1:
		return nil, fmt.Errorf("line %d goes back in time: if the meter started again, choose with --capture 1 to %d; otherwise sort the rows by time", restartLine, captures)
	}
	bounds := slices.Concat([]int{0}, restarts, []int{len(times)})[max(t.r.Capture-1, 0):]
	read := map[int]series{}
	for i, index := range indexes {
		read[index] = series{times[bounds[0]:bounds[1]], columns[i][bounds[0]:bounds[1]]}
	}
	return read, nil
}

// readTracks reads a table in which each row names the track that its value belongs to.
func (t *table) readTracks(name, value int) (names []string, tracks []series, err error) {
	indexes := map[string]int{}
	err = t.each([]int{value}, name, func(time float64, values []float64, label []byte, _ int) {
		i, ok := indexes[string(label)]
		if !ok {
			i = len(names)
			names, tracks = append(names, string(label)), append(tracks, series{})
			indexes[names[i]] = i
		}
		tracks[i].times, tracks[i].values = append(tracks[i].times, time), append(tracks[i].values, values[0])
	})
	return names, tracks, err
}

// timeline returns what the table says of its times.
func (t *table) timeline() timeline {
	if t.time == nil {
		return timeline{column: column{unit: siUnit(elapsed)}}
	}
	return timeline{column: *t.time, dates: t.dates, hostSeconds: t.layout.hostSeconds}
}
