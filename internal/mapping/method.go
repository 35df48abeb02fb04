package mapping

import (
	"maps"
	"slices"
	"strings"
)

// A Method is what the mapping knows of one method of the shrunk app.
type Method struct {
	// Member is the original. Its class is another than the declaring class's if the method was moved.
	Member
	// Merged holds the other originals, if R8 has folded methods of several classes into this one.
	Merged      []Member
	Synthesized bool // the compiler made it, though it may hold inlined code of the source
	Ambiguous   bool // several originals fit, so Member keeps the new name; positions still tell them apart

	mapping    *Map
	class      *class
	candidates []*member
}

// A Frame is a place in the source.
type Frame struct {
	Member
	File        string // as from [Map.SourceFile]
	FileKnown   bool
	Line        int  // 0 if unknown
	Synthesized bool // the method is in no source file, and a retraced stack trace leaves it out
}

// Method returns the method that class declares with the name and signature, which is "" if it is not known.
func (m *Map) Method(class, name, signature string) Method {
	method := Method{mapping: m, class: m.loaded(class)}
	if c := method.class; c != nil {
		method.candidates = m.choose(c.methods[name], signature)
		method.Synthesized = c.synthesized
	}
	method.Ambiguous = len(method.candidates) > 1 && method.candidates[0].signature != signature
	if len(method.candidates) == 0 || method.Ambiguous {
		method.Member = Member{m.Class(class), name, m.Class(signature)}
		return method
	}
	// The class's own method, whose name is not qualified, speaks for those merged into it.
	own := slices.IndexFunc(method.candidates, func(c *member) bool { return !strings.Contains(c.name, ".") })
	found := method.candidates[max(own, 0)]
	method.Member = found.member(method.class)
	method.Synthesized = method.Synthesized || found.synthesized || found.outline
	for _, candidate := range method.candidates {
		if other := candidate.member(method.class); other != method.Member && !slices.Contains(method.Merged, other) {
			method.Merged = append(method.Merged, other)
		}
	}
	return method
}

// AtLine returns the frames, innermost first, of an instruction that has the line in the shrunk app.
// There is always at least one. The call of an outline counts as the first line that was moved there.
func (m Method) AtLine(line int) []Frame { return m.at(line, line) }

// AtPC is [Method.AtLine] for a method with no line table, which R8 maps by offsets in code units.
func (m Method) AtPC(pc int) []Frame { return m.at(pc, 0) }

// Outlined returns the frames of each position that R8 has moved to an outline, a method that holds code which several
// had in common. The position is the line or the pc of the call. The result is in the order of the outline's code, and
// is nil if none is called there.
func (m Method) Outlined(position int) (stacks [][]Frame) {
	_, stack := m.find(position)
	moved := outlined(stack)
	if len(moved) == 0 {
		return nil
	}
	for _, inOutline := range slices.Sorted(maps.Keys(moved)) {
		stacks = append(stacks, m.frames(moved[inOutline], 0))
	}
	return stacks
}

func (m Method) at(position, line int) []Frame {
	_, stack := m.find(position)
	if moved := outlined(stack); len(moved) > 0 {
		return m.frames(moved[slices.Min(slices.Collect(maps.Keys(moved)))], 0)
	}
	return m.frames(position, line)
}

func outlined(stack []*row) map[int]int {
	for _, r := range stack {
		if r.outlined != nil {
			return r.outlined
		}
	}
	return nil
}

// find returns the stack whose range holds the position, or else one that has no range.
func (m Method) find(position int) (owner *member, stack []*row) {
	for _, candidate := range m.candidates {
		for _, s := range candidate.stacks {
			switch residual := s[0].residual; {
			case residual.given() && residual.contains(position):
				return candidate, s
			case !residual.given() && !m.Ambiguous:
				owner, stack = candidate, s
			}
		}
	}
	return owner, stack
}

// frames gives line to a method whose lines were not renumbered.
func (m Method) frames(position, line int) []Frame {
	owner, stack := m.find(position)
	if stack == nil {
		if len(m.candidates) > 0 {
			line = 0
		}
		return []Frame{m.frame(m.Member, line, m.Synthesized)}
	}
	frames := make([]Frame, len(stack))
	for i, r := range stack {
		synthesized := r.markedSynthesized || i == len(stack)-1 && (owner.synthesized || owner.outline)
		frames[i] = m.frame(r.member(m.class), r.originalLine(position, line), synthesized)
	}
	return frames
}

func (m Method) frame(member Member, line int, synthesized bool) Frame {
	file, known := m.mapping.SourceFile(member.Class)
	return Frame{Member: member, File: file, FileKnown: known, Line: line, Synthesized: synthesized}
}

func (r *row) originalLine(position, line int) int {
	switch original := r.original; {
	case !original.given() && r.residual.given():
		return position
	case !original.given():
		return line
	case original.from == original.to:
		return original.from
	case r.residual.given():
		return min(original.from+position-r.residual.from, max(original.from, original.to))
	case original.contains(line):
		return line
	}
	return 0
}
