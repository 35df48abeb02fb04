package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// The targets, each an upper limit.
const (
	apktoolTarget     = 1.0 / 30
	floorTarget       = 2
	parallelTarget    = 0.65
	peakTarget        = 400e6
	dexTarget         = 1.6
	apkTarget         = 1.4
	runTimeTarget     = 1.6
	scaleTarget       = 12
	eventTarget       = 3 // calls of System.nanoTime
	eventBytesTarget  = 8
	decodeTarget      = 500e6
	objdumpTarget     = 1
	jniPeakTarget     = 1e9
	androguardTarget  = 1.0 / 50
	offloadPeakTarget = 1e9
	wireTarget        = 1.0 / 100

	falseOutlierTarget  = 0.02
	attributeTarget     = 3 // times decoding
	attributePeakTarget = 1e9
)

// A table is the result of one section.
type table struct{ rows []string }

func (t *table) add(cells ...string) { t.rows = append(t.rows, "  "+strings.Join(cells, "\t")) }

// compare adds a row for a figure whose ratio to a base has a target.
func (t *table) compare(subject, what string, figure, base float64, unit func(float64) string, target float64) {
	t.add(subject, what, unit(figure)+" / "+unit(base), ratio(figure/base), verdict(figure/base, target, ratio))
}

func (t *table) write(w io.Writer) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, row := range t.rows {
		fmt.Fprintln(aligned, row)
	}
	return aligned.Flush()
}

func verdict(figure, target float64, unit func(float64) string) string {
	return met(figure <= target, unit(target))
}

func met(ok bool, target string) string {
	if ok {
		return "meets " + target
	}
	return "MISSES " + target
}

func ratio(r float64) string {
	if r < 0.1 {
		return fmt.Sprintf("1/%.1f", 1/r)
	}
	return fmt.Sprintf("%.2fx", r)
}

func share(s float64) string     { return fmt.Sprintf("%.2f%%", 100*s) }
func seconds(s float64) string   { return fmt.Sprintf("%.3f s", s) }
func megabytes(n float64) string { return fmt.Sprintf("%.2f MB", n/1e6) }
func millions(n float64) string  { return fmt.Sprintf("%.1f M", n/1e6) }
