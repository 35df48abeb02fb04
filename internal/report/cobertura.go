package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/dexwright/dexwright/internal/report/coverage"
)

// Cobertura writes the XML of Cobertura's coverage-04.dtd.
func Cobertura(w io.Writer, r *coverage.Report, _ Options) error {
	out, total := bufio.NewWriter(w), &r.Counters
	fmt.Fprintf(out, "%s<!DOCTYPE coverage SYSTEM \"http://cobertura.sourceforge.net/xml/coverage-04.dtd\">\n", xml.Header)
	fmt.Fprintf(out, `<coverage %s lines-covered="%d" lines-valid="%d" branches-covered="%d" branches-valid="%d"`,
		rates(total), total.Lines.Covered, total.Lines.Total(), total.Branches.Covered, total.Branches.Total())
	fmt.Fprintf(out, " version=\"dexwright\" timestamp=\"%d\">\n<sources>\n", lastWritten(r.Profile.Recordings))
	for _, root := range r.Roots() {
		fmt.Fprintf(out, "<source>%s</source>\n", escape(root))
	}
	fmt.Fprint(out, "</sources>\n<packages>\n")
	for _, pkg := range r.Packages {
		fmt.Fprintf(out, "<package name=\"%s\" %s>\n<classes>\n", escape(coverage.Dotted(pkg.Name)), rates(&pkg.Counters))
		for _, c := range pkg.Classes {
			coberturaClass(out, c)
		}
		fmt.Fprint(out, "</classes>\n</package>\n")
	}
	fmt.Fprint(out, "</packages>\n</coverage>\n")
	return out.Flush()
}

// lastWritten returns the time of the newest file, in milliseconds. Unlike the present, it is the same in each report.
func lastWritten(files []string) (newest int64) {
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			newest = max(newest, info.ModTime().UnixMilli())
		}
	}
	return newest
}

// rates spells the attributes that every level has. Its complexity is the mean of its methods'.
func rates(c *coverage.Counters) string {
	number := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 32) }
	return fmt.Sprintf(`line-rate="%s" branch-rate="%s" complexity="%s"`, number(c.Lines.Percent()/100),
		number(c.Branches.Percent()/100), number(float64(c.Complexity.Total())/float64(max(c.Methods.Total(), 1))))
}

func coberturaClass(out io.Writer, c *coverage.Class) {
	path := c.File.Path()
	if c.File.Source != nil {
		path = c.File.Source.Relative
	}
	fmt.Fprintf(out, "<class name=\"%s\" filename=\"%s\" %s>\n<methods>\n",
		escape(coverage.Dotted(coverage.ClassPath(c.Name))), escape(path), rates(&c.Counters))
	for _, m := range c.Methods {
		fmt.Fprintf(out, "<method name=\"%s\" signature=\"%s\" %s>\n", escape(m.Member.Name), escape(m.Member.Signature), rates(&m.Counters))
		coberturaLines(out, m.Lines)
		fmt.Fprint(out, "</method>\n")
	}
	fmt.Fprint(out, "</methods>\n")
	coberturaLines(out, c.Lines)
	fmt.Fprint(out, "</class>\n")
}

func coberturaLines(out io.Writer, lines []*coverage.Line) {
	fmt.Fprint(out, "<lines>\n")
	for _, line := range lines {
		fmt.Fprintf(out, `<line number="%d" hits="%d" branch="%t"`, line.Number, line.Count, len(line.Branches) > 0)
		if c := line.BranchCounter(); c.Total() > 0 {
			fmt.Fprintf(out, ` condition-coverage="%d%% (%d/%d)"`, 100*c.Covered/c.Total(), c.Covered, c.Total())
		}
		fmt.Fprint(out, "/>\n")
	}
	fmt.Fprint(out, "</lines>\n")
}
