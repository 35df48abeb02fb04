package coverage

import (
	"iter"
	"path"
	"strings"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/profile"
)

// A Report is a profile in the terms of the source.
type Report struct {
	Profile *profile.Profile
	// Packages is sorted by name, as are the files and classes of each. None is without code.
	Packages []*Package
	Counters Counters
	// Tests has the names of the tests that left a recording and reached some code, sorted.
	Tests []string
	// Warnings has a line for each thing that the user should know, beyond those of the profile.
	Warnings []string
	// Unmapped says that Kotlin files may have lines past their end: the app has no source maps, and the files were not
	// found.
	Unmapped bool

	options Options
	codes   map[*profile.Method]*Code
	files   map[fileKey]*File
	classes map[string]*Class
	methods map[mapping.Member]*Method
}

// Files yields the files of every package.
func (r *Report) Files() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, pkg := range r.Packages {
			for _, f := range pkg.Files {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// Roots returns the absolute paths of the folders that were searched for source files.
func (r *Report) Roots() []string {
	if r.options.Sources == nil {
		return nil
	}
	return r.options.Sources.Roots
}

// A Package is a Java package.
type Package struct {
	Name     string // "com/x", or "" for the default package
	Files    []*File
	Classes  []*Class
	Counters Counters
}

// A File is a source file, whether or not it was found.
type File struct {
	Package *Package
	// Name is as "A.java". Where the app does not say, it is a guess from the class's name.
	Name string
	// Source is nil unless the file was found.
	Source   *Source
	Classes  []*Class
	Lines    []*Line // in rising order
	Counters Counters
}

// A Class is one class of the source. Nested and anonymous classes stand alone.
type Class struct {
	Name     string // "Lcom/x/A$B;"
	File     *File
	Methods  []*Method // by first line, then by name
	Lines    []*Line   // in rising order
	Counters Counters
}

// A Method is one method of the source.
type Method struct {
	Member mapping.Member
	Class  *Class
	// Code is nil if the app holds the method only inlined into others.
	Code     *Code
	Lines    []*Line // in rising order; empty for code without lines, which the counters still include
	Counters Counters

	copies []Line // what each probed method gave, until they are summed
}

// A Line is a source line that has code. A file and a class share that of a method, unless several have code on it.
type Line struct {
	Number int
	// Count is that of the line's most run instruction. In coverage mode it is 0 or 1.
	Count        uint64
	Instructions Counter
	// Branches has those of each decision together.
	Branches []Branch
	// Tests has the indexes into Report.Tests of those that reached the line, in rising order.
	Tests []int32
	// Method is the first that has code on the line. It is nil for a Kotlin lambda that exists only inlined.
	Method *Method
}

// A Branch is one way out of an if or a switch. Cases that share their code are one branch.
type Branch struct {
	// Decision numbers the ifs and switches of a line, from 0.
	Decision int
	Count    uint64
}

// BranchCounter counts the line's branches.
func (l *Line) BranchCounter() (c Counter) {
	for _, b := range l.Branches {
		c.count(b.Count > 0)
	}
	return c
}

// Partial reports whether the line ran, but not all of its instructions or branches.
func (l *Line) Partial() bool {
	return l.Count > 0 && l.Instructions.Missed+l.BranchCounter().Missed > 0
}

// A Counter counts things of one kind.
type Counter struct{ Missed, Covered int }

// Total returns the number of things.
func (c Counter) Total() int { return c.Missed + c.Covered }

// Percent returns the share that is covered, which is 100 where there is nothing to cover.
func (c Counter) Percent() float64 {
	if c.Missed == 0 {
		return 100
	}
	return 100 * float64(c.Covered) / float64(c.Total())
}

func (c *Counter) add(other Counter) {
	c.Missed += other.Missed
	c.Covered += other.Covered
}

func (c *Counter) count(covered bool) {
	if covered {
		c.Covered++
	} else {
		c.Missed++
	}
}

// Counters holds the six that JaCoCo defines, with dex instructions in place of the JVM's. A line, method or class is
// covered if any of its instructions is. Complexity is 1 for each method and n-1 for each decision of n branches.
type Counters struct{ Instructions, Branches, Lines, Complexity, Methods, Classes Counter }

func (c *Counters) add(other *Counters) {
	c.Instructions.add(other.Instructions)
	c.Branches.add(other.Branches)
	c.Lines.add(other.Lines)
	c.Complexity.add(other.Complexity)
	c.Methods.add(other.Methods)
	c.Classes.add(other.Classes)
}

// Path returns the file's name below its package's folder, as "com/x/A.java".
func (f *File) Path() string { return strings.TrimPrefix(f.Package.Name+"/"+f.Name, "/") }

// Methods yields the methods of every class in the file.
func (f *File) Methods() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for _, c := range f.Classes {
			for _, m := range c.Methods {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// Calls returns how often the method was called. Calls that were inlined are not known, but make it at least 1.
func (m *Method) Calls() uint64 {
	switch {
	case m.Counters.Methods.Covered == 0:
		return 0
	case m.Code == nil:
		return 1
	}
	return max(m.Code.Probed.Calls, 1)
}

// ClassPath turns "Lcom/x/A;" into "com/x/A".
func ClassPath(descriptor string) string {
	return strings.TrimSuffix(strings.TrimPrefix(descriptor, "L"), ";")
}

// Dotted turns the path of a class or package, as "com/x/A", into "com.x.A".
func Dotted(path string) string { return strings.ReplaceAll(path, "/", ".") }

func packageOf(descriptor string) string {
	folder, _ := path.Split(ClassPath(descriptor))
	return strings.TrimSuffix(folder, "/")
}

var primitives = map[byte]string{'Z': "boolean", 'B': "byte", 'C': "char", 'S': "short", 'I': "int", 'J': "long", 'F': "float", 'D': "double"}

// JavaName spells a method as "com.x.A.f(int, String[])".
func JavaName(m mapping.Member) string { return Dotted(ClassPath(m.Class)) + "." + ShortName(m) }

// ShortName spells a method as "f(int, String[])".
func ShortName(m mapping.Member) string {
	var params []string
	list, _, _ := strings.Cut(strings.TrimPrefix(m.Signature, "("), ")")
	for dimensions := ""; list != ""; {
		name, rest := primitives[list[0]], list[1:]
		switch list[0] {
		case '[':
			dimensions, list = dimensions+"[]", rest
			continue
		case 'L':
			name, rest, _ = strings.Cut(rest, ";")
			name = name[strings.LastIndexByte(name, '/')+1:]
		}
		params, list, dimensions = append(params, name+dimensions), rest, ""
	}
	return m.Name + "(" + strings.Join(params, ", ") + ")"
}
