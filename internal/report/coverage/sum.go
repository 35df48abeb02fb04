package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func byName(a, b *Class) int { return strings.Compare(ClassPath(a.Name), ClassPath(b.Name)) }

// sum sorts every level and works out its counters.
func (b *builder) sum() {
	for _, name := range slices.Sorted(maps.Keys(b.packages)) {
		pkg := b.packages[name]
		slices.SortFunc(pkg.Classes, byName)
		slices.SortFunc(pkg.Files, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
		for _, f := range pkg.Files {
			b.sumFile(f)
			pkg.Counters.add(&f.Counters)
		}
		b.Packages = append(b.Packages, pkg)
		b.Counters.add(&pkg.Counters)
	}
}

func (b *builder) sumFile(f *File) {
	slices.SortFunc(f.Classes, byName)
	for _, c := range f.Classes {
		b.sumClass(c)
		f.Counters.add(&c.Counters)
	}
	if f.Lines = f.Classes[0].Lines; len(f.Classes) > 1 {
		f.Lines = nil
		for _, c := range f.Classes {
			f.Lines = append(f.Lines, c.Lines...)
		}
		f.Lines = joinAll(f.Lines)
	}
	f.Counters.Lines = countLines(f.Lines)
}

func (b *builder) sumClass(c *Class) {
	size, inlined := 0, pointers(fold(b.inlined[c.Name], b.overlay))
	for _, m := range c.Methods {
		b.sumMethod(m, inlined)
		c.Counters.add(&m.Counters)
		size += len(m.Lines)
	}
	slices.SortFunc(c.Methods, func(a, b *Method) int {
		return cmp.Or(cmp.Compare(a.FirstLine(), b.FirstLine()),
			strings.Compare(a.Member.Name, b.Member.Name), strings.Compare(a.Member.Signature, b.Member.Signature))
	})
	c.Lines = slices.Grow(c.Lines, size)
	for _, m := range c.Methods {
		c.Lines = append(c.Lines, m.Lines...)
	}
	c.Lines = joinAll(c.Lines)
	// The body of a crossinline lambda is only in the class that was copied for it.
	own := c.Lines
	for _, line := range inlined {
		if line.Number != 0 && findLine(own, line.Number) == nil {
			c.Lines = append(c.Lines, line)
			c.Counters.addCode(line)
		}
	}
	c.Lines = joinAll(c.Lines)
	c.Counters.Lines = countLines(c.Lines)
	c.Counters.Classes.count(c.Counters.Instructions.Covered > 0)
}

func (b *builder) overlay(into, other *Line) { into.overlay(other, b.limit) }

// sumMethod takes the lines of the method's class that Kotlin has inlined elsewhere.
func (b *builder) sumMethod(m *Method, inlined []*Line) {
	lines := fold(m.copies, func(into, other *Line) {
		if into.Number == 0 {
			into.join(other)
		} else {
			b.overlay(into, other)
		}
	})
	// A method that was inlined in many places had many more copies than it has lines.
	if len(lines) < len(m.copies)/2 {
		lines = slices.Clone(lines)
	}
	m.Lines, m.copies = pointers(lines), nil
	for _, line := range m.Lines {
		if elsewhere := findLine(inlined, line.Number); elsewhere != nil && elsewhere.Number != 0 {
			b.overlay(line, elsewhere)
		}
		m.Counters.addCode(line)
	}
	if m.Lines[0].Number == 0 {
		m.Lines = m.Lines[1:]
	}
	m.Counters.Lines = countLines(m.Lines)
	m.Counters.Methods.count(m.Counters.Instructions.Covered > 0)
	m.Counters.Complexity.add(m.Counters.Methods)
}

// FirstLine returns the method's lowest line, or 0 if it has none.
func (m *Method) FirstLine() int {
	if len(m.Lines) == 0 {
		return 0
	}
	return m.Lines[0].Number
}
