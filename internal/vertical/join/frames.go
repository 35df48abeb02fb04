package join

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/platform"
	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/profile"
)

// The libraries of Traced frames, where no frame that the sampler saw names one.
const (
	appLibrary       = "[app]"
	frameworkLibrary = "[framework]"
)

// An activation is a frame of the trace: a probed method, with the path and the timed call that it was in.
type activation struct {
	method *profile.Method
	// path is as in [sampled.Frame].
	path   int
	pc     int32
	callee string
}

// A spelling is an activation as frames.
type spelling struct {
	// method is as in [sampled.Frame].
	method string
	path   int
	// frames are innermost first, and more than one where R8 has inlined.
	frames []sampled.FrameID
	// callee is that of the timed call, or has no Name.
	callee sampled.Frame
}

// A speller makes Traced frames that agree with those which the sampler saw.
type speller struct {
	p     *sampled.Profile
	names *mapping.Map
	// libraries has that of each method that was seen, and under "" that of the first.
	libraries map[string]string
	known     map[activation]*spelling
}

func newSpeller(p *sampled.Profile, names *mapping.Map) *speller {
	s := &speller{p: p, names: names, libraries: map[string]string{}, known: map[activation]*spelling{}}
	for _, f := range slices.Backward(p.Frames) {
		if f.Method != "" && f.Layer == sampled.App {
			s.libraries[f.Method], s.libraries[""] = f.Library, f.Library
		}
	}
	return s
}

func (s *speller) appFrame(method string, original mapping.Member) sampled.Frame {
	return sampled.Frame{
		Layer: sampled.App, Kind: sampled.Traced, Name: dexsym.JavaName(original), Method: method,
		Library: cmp.Or(s.libraries[method], s.libraries[""], appLibrary),
	}
}

func (s *speller) spell(a activation) *spelling {
	if known := s.known[a]; known != nil {
		return known
	}
	result := &spelling{method: a.method.String(), path: a.path}
	places := s.places(a)
	for i, place := range places {
		f := s.appFrame(result.method, place.Member)
		file := place.File
		if !place.FileKnown && s.names == nil {
			file = cmp.Or(a.method.SourceFile, file)
		}
		f.File, f.Line = path.Join(path.Dir(strings.TrimPrefix(place.Class, "L")), file), int32(place.Line)
		if f.Inlined = i < len(places)-1; !f.Inlined {
			f.Path = a.path
		}
		result.frames = append(result.frames, s.p.AddFrame(f))
	}
	if callee, ok := parseMethod(a.callee); ok {
		result.callee = s.appFrame(a.callee, s.names.Method(callee.Class, callee.Name, callee.Signature).Member)
		if platform.Lookup(callee.Class) != nil {
			result.callee.Layer, result.callee.Method, result.callee.Library = sampled.Framework, "", frameworkLibrary
		}
	}
	s.known[a] = result
	return result
}

// places returns where in the source an activation was. Only a timed call has a line.
func (s *speller) places(a activation) []mapping.Frame {
	method := s.names.Method(a.method.Class, a.method.Name, a.method.Signature)
	at, found := slices.BinarySearchFunc(a.method.Instructions, a.pc, func(i profile.Instruction, pc int32) int { return cmp.Compare(i.PC, pc) })
	switch {
	case a.callee == "" || !found:
	case a.method.Instructions[at].Line != dexfmt.NoLine:
		return method.AtLine(int(a.method.Instructions[at].Line))
	case s.names != nil:
		return method.AtPC(int(a.pc))
	}
	file, known := s.names.SourceFile(method.Class)
	return []mapping.Frame{{Member: method.Member, File: file, FileKnown: known}}
}

// parseMethod takes "Lcom/x/A;->f(I)V" apart.
func parseMethod(method string) (mapping.Member, bool) {
	class, rest, _ := strings.Cut(method, "->")
	name, signature, ok := strings.Cut(rest, "(")
	return mapping.Member{Class: class, Name: name, Signature: "(" + signature}, ok
}
