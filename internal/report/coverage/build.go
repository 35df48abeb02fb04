package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/internal/report/coverage/generated"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// Options holds what a [Report] needs besides the profile. The zero value is ready to use.
type Options struct {
	// Names undoes obfuscation and R8's inlining.
	Names *mapping.Map
	// Sources supplies the source files.
	Sources *Sources
	// Marks tell how the dex files were built that do not say so themselves. Package appcode finds them.
	Marks []string
	// Unfiltered makes generated code count like any other.
	Unfiltered bool
}

type fileKey struct{ pkg, name string }

// key guesses the file's name where a shrinker has removed it, or has put a word such as "SourceFile" in its place.
func (p Place) key() fileKey {
	name := p.File
	if !strings.Contains(name, ".") || strings.ContainsAny(name, `/\`) {
		name, _ = (*mapping.Map)(nil).SourceFile(p.Member.Class)
	}
	return fileKey{packageOf(p.Member.Class), name}
}

type builder struct {
	*Report
	packages map[string]*Package
	limit    uint64 // of a count
	stripped bool   // the app has no lines
	// inlined has the tallies of Kotlin's inlined code, by the class that it was written in.
	inlined map[string][]Line
	// stale has the source files that are too short for their code.
	stale map[*Source]bool
}

// New arranges a profile. To find generated code and Kotlin's inlined lines it needs the app's code, so call
// ReadCode on the profile first.
func New(p *profile.Profile, o Options) (*Report, error) {
	r := &Report{
		Profile: p, Tests: testsOf(p), options: o,
		codes: make(map[*profile.Method]*Code, len(p.Methods)), files: map[fileKey]*File{}, classes: map[string]*Class{},
		methods: make(map[mapping.Member]*Method, len(p.Methods)),
	}
	b := &builder{
		Report: r, packages: map[string]*Package{}, limit: math.MaxUint64,
		inlined: map[string][]Line{}, stale: map[*Source]bool{},
	}
	if p.Mode == profile.Coverage {
		b.limit = 1
	}
	codes := b.identify()
	b.stripped = !slices.ContainsFunc(codes, (*Code).hasLines)
	if err := b.addAll(codes); err != nil {
		return nil, err
	}
	b.sum()
	b.checkSources(codes)
	return r, nil
}

func testsOf(p *profile.Profile) []string {
	tests := map[string]bool{}
	for _, m := range p.Methods {
		for _, reach := range m.Tests {
			tests[reach.Test] = true
		}
	}
	return slices.Sorted(maps.Keys(tests))
}

// identify finds the original name and the source map of each probed method.
func (b *builder) identify() []*Code {
	codes, names := make([]*Code, len(b.Profile.Methods)), b.options.Names
	facts, compilers := map[[2]string]*classFacts{}, map[*dexfmt.Pool]compiler{}
	var problems []string
	for i, m := range b.Profile.Methods {
		c := &Code{Probed: m, Original: names.Method(m.Class, m.Name, m.Signature), FileName: m.SourceFile, report: b.Report}
		if names != nil {
			c.FileName, _ = names.SourceFile(c.Original.Class)
		}
		key := [2]string{m.Class, c.Original.Class}
		if c.class = facts[key]; c.class == nil {
			class, _ := m.Definition()
			var err error
			if c.class, err = readFacts(class, c.FileName); err != nil {
				problems = append(problems, fmt.Sprintf("%s: %v", Dotted(ClassPath(c.Original.Class)), err))
			}
			if facts[key] = c.class; class != nil {
				if _, known := compilers[class.Pool]; !known {
					compilers[class.Pool] = compilerOf(class.Pool, b.options.Marks)
				}
				c.class.compiler = compilers[class.Pool]
			}
		}
		codes[i], b.codes[m] = c, c
	}
	b.warnOfAll(problems, "inlined lines stay where they are")
	return codes
}

func (c *Code) hasLines() bool {
	for i := range c.Probed.Instructions {
		if c.locate(i).Line != 0 {
			return true
		}
	}
	return false
}

// addAll analyses methods in parallel and adds them in order, a wave at a time, so that few tallies are held at once.
func (b *builder) addAll(codes []*Code) error {
	const batch, wave = 128, 32 * 128
	var problems []string
	for codes := range slices.Chunk(codes, wave) {
		tallies, failures := make([][]tally, len(codes)), make([]error, len(codes))
		err := parallel.For((len(codes)+batch-1)/batch, func(n int) error {
			a := analysis{builder: b, indexes: map[origin]int32{}}
			for i := n * batch; i < min((n+1)*batch, len(codes)); i++ {
				tallies[i], failures[i] = a.run(codes[i])
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, c := range codes {
			if b.add(c, tallies[i]); failures[i] != nil {
				problems = append(problems, failures[i].Error())
			}
		}
	}
	b.warnOfAll(problems, "generated code in it still counts")
	return nil
}

// warnOfAll makes one warning of problems of one kind.
func (b *builder) warnOfAll(problems []string, consequence string) {
	if len(problems) == 0 {
		return
	}
	warning := problems[0] + ": " + consequence
	if len(problems) > 1 {
		warning += fmt.Sprintf(" (and %s more like it)", words.Number(len(problems)-1))
	}
	b.Warnings = append(b.Warnings, warning)
}

func (b *builder) checkSources(codes []*Code) {
	var problems []string
	for source := range b.stale {
		problems = append(problems, source.Path()+" is too short for the code that it should have made")
	}
	slices.Sort(problems)
	b.warnOfAll(problems, "give the sources of this build")
	b.Unmapped = b.options.Names == nil && !slices.ContainsFunc(codes, func(c *Code) bool { return c.class.lines != nil }) &&
		slices.ContainsFunc(codes, func(c *Code) bool { return c.class.kotlin && c.Method != nil && c.Method.Class.File.Source == nil })
}

// add gives each tally to the method that it was written in.
func (b *builder) add(c *Code, tallies []tally) {
	var m *Method
	var last mapping.Member
	for _, t := range tallies {
		if b.pastTheEnd(t.place) {
			t.Number = 0
			if !t.place.isKotlin() {
				b.stale[b.Source(t.place)] = true
			}
		}
		if member := t.place.Member; member.Name == "" {
			b.inlined[member.Class] = append(b.inlined[member.Class], t.Line)
			continue
		} else if m == nil || member != last {
			t.place.Member = generated.Undesugar(member)
			m, last = b.method(t.place), member
			if !t.place.Inlined && m.copies == nil {
				m.copies = make([]Line, 0, ownCount(tallies))
			}
		}
		t.Method = m
		if m.copies = append(m.copies, t.Line); !t.place.Inlined {
			c.Method, m.Code = m, cmp.Or(m.Code, c)
		}
	}
}

func ownCount(tallies []tally) (n int) {
	for i := range tallies {
		if !tallies[i].place.Inlined {
			n++
		}
	}
	return n
}

func (b *builder) method(p Place) *Method {
	m := b.methods[p.Member]
	if m == nil {
		m = &Method{Member: p.Member, Class: b.class(p)}
		b.methods[p.Member], m.Class.Methods = m, append(m.Class.Methods, m)
	}
	return m
}

func (b *builder) class(p Place) *Class {
	c := b.classes[p.Member.Class]
	if c == nil {
		f := b.file(p.key())
		c = &Class{Name: p.Member.Class, File: f}
		b.classes[c.Name], f.Classes, f.Package.Classes = c, append(f.Classes, c), append(f.Package.Classes, c)
	}
	return c
}

func (b *builder) file(key fileKey) *File {
	if b.packages[key.pkg] == nil {
		b.packages[key.pkg] = &Package{Name: key.pkg}
	}
	f := b.files[key]
	if f == nil {
		f = &File{Package: b.packages[key.pkg], Name: key.name, Source: b.options.Sources.find(key)}
		b.files[key], f.Package.Files = f, append(f.Package.Files, f)
	}
	return f
}
