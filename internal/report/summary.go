package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
)

// writeSummary writes the coverage of the whole, and then the packages and files in which most is missed.
func writeSummary(out io.Writer, r *coverage.Report, o Options) {
	fmt.Fprintf(out, "Coverage from %s", words.Count(len(r.Profile.Recordings), "recording"))
	if len(r.Tests) > 0 {
		fmt.Fprintf(out, " of %s", words.Count(len(r.Tests), "test"))
	}
	fmt.Fprintln(out, ".")
	totals := [][]string{{"", "covered", "of", ""}}
	for _, kind := range kinds {
		c := kind.of(&r.Counters)
		totals = append(totals, []string{percent(c), words.Number(c.Covered), words.Number(c.Total()), kind.name})
	}
	writeTable(out, totals)

	packages := slices.Clone(r.Packages)
	slices.SortStableFunc(packages, func(a, b *coverage.Package) int { return mostMissed(&a.Counters, &b.Counters) })
	WriteTop(out, o, packages, counterHeading("package"), func(p *coverage.Package) []string {
		return counterRow(&p.Counters, cmp.Or(coverage.Dotted(p.Name), "(default)"))
	})

	files := slices.DeleteFunc(slices.Collect(r.Files()), func(f *coverage.File) bool { return f.Counters.Lines.Missed == 0 })
	slices.SortStableFunc(files, func(a, b *coverage.File) int { return mostMissed(&a.Counters, &b.Counters) })
	WriteTop(out, o, files, counterHeading("file, and the lines missed"), func(f *coverage.File) []string {
		var missed []int
		for _, line := range f.Lines {
			if line.Count == 0 {
				missed = append(missed, line.Number)
			}
		}
		return counterRow(&f.Counters, f.Path()+": "+lineRanges(f, missed))
	})
}

func mostMissed(a, b *coverage.Counters) int {
	return cmp.Or(cmp.Compare(b.Lines.Missed, a.Lines.Missed), cmp.Compare(b.Instructions.Missed, a.Instructions.Missed))
}

func counterHeading(name string) []string {
	return []string{"lines", "missed", "branches", "methods", name}
}

func counterRow(c *coverage.Counters, name string) []string {
	return []string{percent(c.Lines), words.Number(c.Lines.Missed), percent(c.Branches), percent(c.Methods), name}
}
