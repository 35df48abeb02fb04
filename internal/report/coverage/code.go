package coverage

import (
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/report/coverage/generated"
	"github.com/dexwright/dexwright/profile"
)

// Code tells where the instructions of one probed method came from.
type Code struct {
	// Probed has the instructions, blocks, paths and counts, under the names that the app uses.
	Probed *profile.Method
	// Original is the method's name in the source.
	Original mapping.Method
	// FileName is that of the method's own source file, or "".
	FileName string
	// Method is nil if none of the method's own instructions counts.
	Method *Method

	report  *Report
	class   *classFacts
	reasons []generated.Reason // nil if all count
}

// A Place is where in the source an instruction came from.
type Place struct {
	// Member is the method whose source holds the line. Kotlin names only the class of inlined code, so Name and
	// Signature are "" if that class was not probed.
	Member  mapping.Member
	File    string // as "A.java", or ""
	Line    int    // or 0
	Inlined bool
}

// Path returns what [File.Path] does for the place's file, whether or not any code that counts is in it.
func (p Place) Path() string {
	key := p.key()
	return strings.TrimPrefix(key.pkg+"/"+key.name, "/")
}

// Code returns what is known of one of the profile's methods.
func (r *Report) Code(m *profile.Method) *Code { return r.codes[m] }

// Original returns the name in the source of any method that the app calls.
func (r *Report) Original(m mapping.Member) mapping.Member {
	return r.options.Names.Method(m.Class, m.Name, m.Signature).Member
}

// File returns the file that holds a place, or nil if no code that counts is in it.
func (r *Report) File(p Place) *File { return r.files[p.key()] }

// Method returns the method that holds a place, or nil if none of its code counts.
func (r *Report) Method(p Place) *Method {
	return r.methods[generated.Undesugar(p.Member)]
}

// Source returns the text of the file that holds a place, or nil if it was not found.
func (r *Report) Source(p Place) *Source {
	if r.options.Sources == nil {
		return nil
	}
	return r.options.Sources.find(p.key())
}

// Place returns the place of Probed.Instructions[i].
func (c *Code) Place(i int) Place { return c.named(c.locate(i).Place) }

// Outlined returns the further places that Probed.Instructions[i] stands for, if it calls code that R8 has moved out of
// the method.
func (c *Code) Outlined(i int) (places []Place) {
	for _, o := range c.outlined(i) {
		places = append(places, c.named(o.Place))
	}
	return places
}

// named finds the method of a line that Kotlin has inlined.
func (c *Code) named(p Place) Place {
	if p.Member.Name != "" {
		return p
	}
	if class := c.report.classes[p.Member.Class]; class != nil {
		if line := findLine(class.Lines, p.Line); line != nil && line.Method != nil {
			p.Member = line.Method.Member
		}
	}
	return p
}

// Generated returns why Probed.Instructions[i] does not count, as "bridge method", or "" if it does.
func (c *Code) Generated(i int) string {
	if c.reasons == nil {
		return ""
	}
	return c.reasons[i].String()
}

// Places returns the lines that a path runs through, in its order.
func (c *Code) Places(path *profile.Path) []Place {
	var places []Place
	add := func(p Place) {
		if p.Line != 0 && (len(places) == 0 || places[len(places)-1] != p) {
			places = append(places, p)
		}
	}
	for _, span := range path.Spans {
		for i := span.Start; i < span.End; i++ {
			if i > span.Start && c.trailsOutline(i) {
				continue
			}
			add(c.Place(i))
			for _, p := range c.Outlined(i) {
				add(p)
			}
		}
	}
	return places
}

// An origin is a place, and what else is known of the code that came from it.
type origin struct {
	Place
	// site tells the copies of an inlined line apart.
	site int
	// made says that a compiler has made up the code, and has given it no true place.
	made bool
}

// Frames returns what the mapping says of Probed.Instructions[i], the innermost frame first.
func (c *Code) Frames(i int) []mapping.Frame {
	in := c.Probed.Instructions[i]
	if in.Line == dexfmt.NoLine {
		return c.Original.AtPC(int(in.PC))
	}
	return c.Original.AtLine(int(in.Line))
}

func (c *Code) locate(i int) origin {
	if c.report.options.Names != nil {
		return c.retrace(c.Frames(i))
	}
	return c.class.uninline(origin{Place: Place{Member: c.Original.Member, File: c.FileName, Line: int(max(c.Probed.Instructions[i].Line, 0))}})
}

func (c *Code) retrace(frames []mapping.Frame) origin {
	f := frames[0]
	o := origin{Place: Place{f.Member, f.File, f.Line, f.Member != c.Original.Member}}
	for _, caller := range frames[1:] {
		o.site = o.site*65599 + caller.Line + 1
	}
	o.made = f.Synthesized && f.Line == 0 || o.Inlined && (f.Line == 0 || f.Line >= firstFakeLine || isCopy(f.Class) || generated.ByName(f.Member) != generated.None)
	if o.Inlined {
		return o
	}
	return c.class.uninline(o)
}

// outlined returns the origins of the code in an outline that instruction i calls, but for the first, which is its own.
func (c *Code) outlined(i int) (origins []origin) {
	if op := c.Probed.Instructions[i].Op; op != dexfmt.InvokeStatic && op != dexfmt.InvokeStaticRange {
		return nil
	}
	for n, frames := range c.moved(i) {
		if n > 0 {
			origins = append(origins, c.retrace(frames))
		}
	}
	return origins
}

// trailsOutline reports whether instruction i has the position of an outline's call only because it has none of its own.
func (c *Code) trailsOutline(i int) bool {
	return !c.Probed.Instructions[i].Op.CanThrow() && c.moved(i) != nil
}

func (c *Code) moved(i int) [][]mapping.Frame {
	in := c.Probed.Instructions[i]
	if in.Line == dexfmt.NoLine {
		return c.Original.Outlined(int(in.PC))
	}
	return c.Original.Outlined(int(in.Line))
}
