// Package report presents a profile to people and to programs: as text, as JSON, and in the formats of coverage tools.
// It also gates a build on coverage, and compares two runs. All work from the model in package coverage.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/appcode"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// Options holds what all formats may use.
type Options struct {
	// Title names the app.
	Title string
	// Top is the length of each list in a text report, or 0 for no limit.
	Top int
	// Offload has the decisions of an app that offloads, and is nil for any other.
	Offload *Offload
}

// An Input names the files of one run.
type Input struct {
	App        string
	Recordings []string // files or folders
	Mapping    string   // or ""
	Sources    *coverage.Sources
	Unfiltered bool
	// Untimed reads a trace as a run in mode paths, which takes less memory.
	Untimed bool
}

// Load reads a run. The report's warnings include those of the mapping, and the profile has its own.
func Load(in Input) (*coverage.Report, error) {
	app, err := apk.Open(in.App)
	if err != nil {
		return nil, err
	}
	defer app.Close()
	return Read(app, in)
}

// Read is [Load] for a caller that has the app open.
func Read(app *apk.App, in Input) (_ *coverage.Report, err error) {
	o := coverage.Options{Sources: in.Sources, Unfiltered: in.Unfiltered}
	if o.Marks, err = appcode.Marks(app); err != nil {
		return nil, err
	}
	p, err := profile.Read(app, in.Recordings...)
	if err != nil {
		return nil, err
	}
	if in.Untimed && p.Mode == profile.Trace {
		p.Mode = profile.Paths
	}
	if err := p.ReadCode(app); err != nil {
		return nil, err
	}
	dropAnnotationValues(p)
	if in.Mapping != "" {
		if o.Names, err = ReadMapping(in.Mapping, app); err != nil {
			return nil, err
		}
	}
	r, err := coverage.New(p, o)
	if err == nil && o.Names != nil {
		r.Warnings = slices.Concat(o.Names.Warnings(), r.Warnings)
		if o.Names.Unrelated(o.Marks) {
			r.Warnings = append(r.Warnings, in.Mapping+" is from R8, but the app is a debug build by D8, so lines may be wrong: leave out --mapping")
		}
	}
	return r, err
}

// dropAnnotationValues frees the content of Kotlin's metadata and of generic signatures, which no report reads.
func dropAnnotationValues(p *profile.Profile) {
	drop := func(pool *dexfmt.Pool, set []*dexfmt.Annotation) {
		for _, a := range set {
			if name := pool.Type(a.Type); name == "Lkotlin/Metadata;" || name == "Ldalvik/annotation/Signature;" {
				a.Elements = nil
			}
		}
	}
	for _, m := range p.Methods {
		class, method := m.Definition()
		drop(class.Pool, class.Annotations)
		drop(class.Pool, method.Annotations)
	}
}

// ReadMapping reads a mapping file, and refuses it if the app shows that it is from another build.
func ReadMapping(path string, app *apk.App) (*mapping.Map, error) {
	names, err := mapping.ReadFile(path)
	if err != nil {
		return nil, err
	}
	base := app.Parts()[0]
	for _, name := range base.DexNames() {
		dex, err := base.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if !names.Fits(dex) {
			return nil, fmt.Errorf("%s is the mapping of another build of the app", path)
		}
	}
	return names, nil
}

// SourceWarnings tells what a reader of the report's lines will trip over. Only one that needs every file is told of
// some that are missing, since the sources of libraries nearly always are.
func SourceWarnings(r *coverage.Report, needsEveryFile bool) (warnings []string) {
	files, missing, example := 0, 0, ""
	for f := range r.Files() {
		if files++; f.Source == nil {
			missing, example = missing+1, cmp.Or(example, f.Path())
		}
	}
	if len(r.Roots()) > 0 && missing > 0 && (needsEveryFile || missing == files) {
		warnings = append(warnings, fmt.Sprintf("no --source folder has %s of %s, such as %s",
			words.Number(missing), words.Count(files, "file"), example))
	}
	if needsEveryFile && r.Counters.Lines.Total() == 0 {
		warnings = append(warnings, "the app has no line numbers: measure a debug build, or give --mapping")
	}
	return warnings
}

// CoverageWarnings tells what makes the report's coverage less than true.
func CoverageWarnings(r *coverage.Report) (warnings []string) {
	if r.Unmapped {
		warnings = append(warnings, "the app has no source maps, so code that Kotlin inlined may have lines past a file's end: give --source")
	}
	return warnings
}

// NeedsCounts returns an error for a profile that does not know which instructions ran.
func NeedsCounts(r *coverage.Report) error {
	if r.Profile.Mode == profile.Calls {
		return fmt.Errorf("an app in mode %v records no coverage: instrument it with --mode coverage", r.Profile.Mode)
	}
	return nil
}
