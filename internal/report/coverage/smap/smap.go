// Package smap reads the source maps of JSR 45, in which Kotlin says where a class's inlined lines came from.
//
// The compiler gives inlined code line numbers past the end of the class's own file. This map says that lines 1 to 60
// are those of A.kt, and that 61 and 62 are lines 7 and 8 of B.kt:
//
//	SMAP
//	A.kt
//	Kotlin
//	*S Kotlin
//	*F
//	+ 1 A.kt
//	com/x/AKt
//	+ 2 B.kt
//	com/y/BKt
//	*L
//	1#1,60:1
//	7#2,2:61
//	*E
//
// Only the stratum named Kotlin is read.
package smap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Map is the source map of one class.
type Map struct{ ranges []lineRange }

// A File is a source file as Kotlin names it.
type File struct {
	Name  string // "B.kt"
	Class string // "Lcom/y/BKt;", which holds the code that was inlined
}

// A lineRange maps count lines of a file, from input on, to step lines each, from output on.
type lineRange struct {
	file                       *File
	input, count, output, step int
}

// ErrForeign says that a map has no Kotlin stratum, and so is some other compiler's.
var ErrForeign = errors.New("the source map is not Kotlin's")

// Parse reads a map.
func Parse(text string) (*Map, error) {
	_, text, found := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n*S Kotlin\n")
	if !found {
		return nil, ErrForeign
	}
	m, files, section := &Map{}, map[string]*File{}, ""
	var file *File
	for rows := strings.Split(text, "\n"); len(rows) > 0 && rows[0] != "*E" && !strings.HasPrefix(rows[0], "*S "); rows = rows[1:] {
		switch row := rows[0]; {
		case strings.HasPrefix(row, "*"):
			section = row
		case section == "*F":
			entry, hasPath := strings.CutPrefix(row, "+ ")
			id, name, _ := strings.Cut(entry, " ")
			if !hasPath || len(rows) < 2 {
				return nil, fmt.Errorf("the source map gives no class for %q", row)
			}
			rows = rows[1:]
			// The text may be a part of a dex file, which the name must not keep in memory.
			files[id] = &File{strings.Clone(name), "L" + rows[0] + ";"}
		case section == "*L" && row != "":
			r, id, ok := parseRange(row)
			if id != "" {
				file = files[id]
			}
			if r.file = file; !ok || file == nil {
				return nil, fmt.Errorf("the source map has the invalid range %q", row)
			}
			m.ranges = append(m.ranges, r)
		}
	}
	slices.SortStableFunc(m.ranges, func(a, b lineRange) int { return cmp.Compare(a.output, b.output) })
	return m, nil
}

// parseRange reads INPUT[#FILE][,COUNT]:OUTPUT[,STEP].
func parseRange(row string) (r lineRange, file string, ok bool) {
	from, to, ok := strings.Cut(row, ":")
	from, count, _ := strings.Cut(from, ",")
	input, file, _ := strings.Cut(from, "#")
	output, step, _ := strings.Cut(to, ",")
	number := func(text string) int {
		n, err := strconv.ParseUint(text, 10, 30)
		ok = ok && err == nil
		return int(n)
	}
	r = lineRange{nil, number(input), number(cmp.Or(count, "1")), number(output), number(cmp.Or(step, "1"))}
	return r, file, ok
}

// Find returns where a line of the class came from. The file is nil if the map does not cover the line.
func (m *Map) Find(line int) (file *File, original int) {
	after, _ := slices.BinarySearchFunc(m.ranges, line+1, func(r lineRange, line int) int { return cmp.Compare(r.output, line) })
	if after == 0 {
		return nil, 0
	}
	if r := m.ranges[after-1]; r.step > 0 && (line-r.output)/r.step < r.count {
		return r.file, r.input + (line-r.output)/r.step
	}
	return nil, 0
}
