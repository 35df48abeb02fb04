package dexsym

import (
	"slices"
	"sort"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/probemap"
)

// A Frame is a place in the source, by the original names.
type Frame struct {
	mapping.Member
	// File is as "com/x/A.java". Where neither the app nor the mapping names it, it is a guess from the class's name.
	File string
	// Line is 0 if unknown.
	Line int
}

// Frames returns the frames of the instruction that holds a pc, innermost first. There is always one, and there are
// more where the mapping says that code was inlined. A negative pc stands for an unknown place, and gives no line.
// Each call decodes the method.
func (m *Method) Frames(pc int) []Frame {
	if pc >= 0 {
		// Code that cannot be decoded cannot run either.
		if spans, err := m.spans(new(scratch)); err == nil {
			return spans[sort.Search(len(spans), func(i int) bool { return spans[i].pc > pc })-1].frames
		}
	}
	return []Frame{m.frame(m.Original().Member)}
}

// A span is the instructions from pc up to the next span's, which all have the same frames.
type span struct {
	pc     int
	frames []Frame
}

// A scratch is storage that serves one method after another.
type scratch struct {
	code  dexfmt.Code
	lines []int32
}

// spans covers the method's code, from pc 0 on.
func (m *Method) spans(s *scratch) (spans []span, err error) {
	if err := m.dex.Decode(&s.code); err != nil {
		return nil, err
	}
	s.lines = s.code.Lines(s.lines[:0])
	original, x := m.Original(), m.File.index
	own := m.frame(original.Member)
	_, pinned := m.pinned()
	for i, line := range s.lines {
		pc := int(s.code.Insns[i].PC)
		if i > 0 && line == s.lines[i-1] && (line != dexfmt.NoLine || x.names == nil) {
			continue
		}
		var frames []Frame
		switch {
		case x.names == nil && (pinned || line < 0):
			frames = []Frame{own}
		case x.names == nil:
			frames = []Frame{{own.Member, own.File, int(line)}}
		case line == dexfmt.NoLine:
			frames = m.retraced(original.AtPC(pc), own)
		case pinned:
			frames = m.retraced(original.AtPC(int(line)), own)
		default:
			frames = m.retraced(original.AtLine(int(line)), own)
		}
		if i == 0 || !slices.Equal(frames, spans[len(spans)-1].frames) {
			spans = append(spans, span{pc, frames})
		}
	}
	return spans, nil
}

func (m *Method) retraced(stack []mapping.Frame, own Frame) []Frame {
	frames := make([]Frame, len(stack))
	for i, f := range stack {
		if frames[i] = own; f.Member != own.Member {
			frames[i] = m.frame(f.Member)
		}
		frames[i].Line = max(f.Line, 0)
	}
	return frames
}

// frame returns a frame, with no line, for an original method that has code in this one.
func (m *Method) frame(member mapping.Member) Frame {
	names, pool := m.File.index.names, m.class.Pool
	file, known := names.SourceFile(member.Class)
	stated := pool.String(m.class.SourceFile)
	if stated == "" {
		stated, _ = m.pinned()
	}
	if !known && stated != "" {
		// A shrinker puts a word such as SourceFile in place of the name.
		if names == nil || strings.Contains(stated, ".") && names.Class(pool.Type(m.class.Type)) == member.Class {
			file = stated
		}
	}
	class := className(member.Class)
	return Frame{Member: member, File: class[:strings.LastIndexByte(class, '/')+1] + file}
}

// pinned reports whether the method is an instrumented one that had no lines. To keep stack traces as they were, its
// lines now are its original offsets, and its class may have lost the name of its file.
func (m *Method) pinned() (file string, pinned bool) {
	if all := m.File.index.pinned(); len(all) > 0 {
		file, pinned = all[m.Member().String()]
	}
	return file, pinned
}

func pinnedMethods(app *apk.App) map[string]string {
	data, err := app.Parts()[0].ReadFile(probemap.FileName)
	if err != nil {
		return nil
	}
	probes, err := probemap.Decode(data)
	if err != nil {
		return nil // The lines are then those of a stack trace.
	}
	pinned := map[string]string{}
	for _, m := range probes.Methods {
		if !slices.ContainsFunc(m.Insns, func(in probemap.Insn) bool { return in.Line != probemap.None }) {
			pinned[m.Class+"->"+m.Name+"("+strings.Join(m.Types[1:], "")+")"+m.Types[0]] = m.SourceFile
		}
	}
	return pinned
}
