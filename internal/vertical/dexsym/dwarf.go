package dexsym

import (
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/words"
)

const (
	// producer ends in the version of the file's layout.
	producer     = "dexwright symbols 1"
	dwarfVersion = 4
	addressSize  = 8
	languageJava = 0x0b
	// codesPerUnit keeps small what a tool must read to answer for one address.
	codesPerUnit = 256
	// headerUnits is the size of what stands before a method's instructions. dexdump names a method at that offset.
	headerUnits = 8
)

// The kinds of entry, by their abbreviation's code.
const (
	endOfChildren = iota
	unitEntry
	abstractEntry
	methodEntry
	methodWithCalls
	inlinedEntry
	inlinedWithCalls
)

// The forms of attribute.
const (
	formAddress = 0x01
	formData4   = 0x06
	formData1   = 0x0b
	formString  = 0x0e
	formULEB    = 0x0f
	formRef4    = 0x13
	formOffset  = 0x17
)

// The attributes of each kind of entry are followed by their forms. A method has a linkage name too, since GNU
// addr2line would otherwise put the symbol's name in place of an inlined method's.
var (
	nameAttrs  = []dwarf.Attr{dwarf.AttrName, formString, dwarf.AttrLinkageName, formString}
	rangeAttrs = []dwarf.Attr{dwarf.AttrLowpc, formAddress, dwarf.AttrHighpc, formData4}
	unitAttrs  = []dwarf.Attr{dwarf.AttrProducer, formString, dwarf.AttrName, formString, dwarf.AttrLanguage, formData1, dwarf.AttrStmtList, formOffset}
	callAttrs  = []dwarf.Attr{dwarf.AttrAbstractOrigin, formRef4, dwarf.AttrCallFile, formULEB, dwarf.AttrCallLine, formULEB}
)

var entryKinds = []struct {
	tag      dwarf.Tag
	children byte
	pairs    []dwarf.Attr
}{
	unitEntry:        {dwarf.TagCompileUnit, 1, slices.Concat(unitAttrs, rangeAttrs)},
	abstractEntry:    {dwarf.TagSubprogram, 0, slices.Concat(nameAttrs, []dwarf.Attr{dwarf.AttrInline, formData1})},
	methodEntry:      {dwarf.TagSubprogram, 0, slices.Concat(nameAttrs, rangeAttrs)},
	methodWithCalls:  {dwarf.TagSubprogram, 1, slices.Concat(nameAttrs, rangeAttrs)},
	inlinedEntry:     {dwarf.TagInlinedSubroutine, 0, slices.Concat(callAttrs, rangeAttrs)},
	inlinedWithCalls: {dwarf.TagInlinedSubroutine, 1, slices.Concat(callAttrs, rangeAttrs)},
}

func abbreviations() (b []byte) {
	for code := unitEntry; code < len(entryKinds); code++ {
		kind := entryKinds[code]
		b = append(b, byte(code), byte(kind.tag), kind.children)
		for _, n := range kind.pairs {
			b = binary.AppendUvarint(b, uint64(n))
		}
		b = append(b, 0, 0)
	}
	return append(b, 0)
}

// A dwarfWriter holds the sections of debug information.
type dwarfWriter struct {
	info, ranges, lines []byte
	// undecoded counts the methods that got no lines for the reason that firstFailure gives.
	undecoded    int
	firstFailure error

	strings *stringTable
	scratch scratch
	// The rest is of the current unit, which starts at unit in info.
	unit     int
	program  lineProgram
	abstract map[mapping.Member]uint32
}

func newDWARF(t *Table, strings *stringTable) *dwarfWriter {
	d := &dwarfWriter{strings: strings}
	for _, s := range t.Sections {
		for codes := range slices.Chunk(s.codes, codesPerUnit) {
			d.addUnit(&s, codes)
		}
	}
	return d
}

// addUnit describes methods that follow each other. A class's need not, so a class is no unit.
func (d *dwarfWriter) addUnit(s *Section, codes [][]symbol) {
	last := codes[len(codes)-1][0]
	low, high := s.Base+codes[0][0].Offset-2*headerUnits, s.Base+last.Offset+last.Size
	d.unit, d.program, d.abstract = len(d.info), lineProgram{numbers: map[string]uint64{}}, map[mapping.Member]uint32{}

	d.info = append(d.info, 0, 0, 0, 0, dwarfVersion, 0, 0, 0, 0, 0, addressSize, unitEntry)
	d.info = le.AppendUint32(le.AppendUint32(d.info, d.strings.add(producer)), d.strings.add(words.Printable(s.Label)))
	d.info = le.AppendUint32(append(d.info, languageJava), uint32(len(d.lines)))
	d.addRange(low, high)
	for _, code := range codes {
		d.addMethod(code[0], s.Base+code[0].Offset)
	}
	d.info = append(d.info, endOfChildren)
	setLength(d.info[d.unit:])
	d.lines = d.program.appendTo(d.lines)

	start := len(d.ranges)
	d.ranges = append(le.AppendUint32(append(d.ranges, 0, 0, 0, 0, 2, 0), uint32(d.unit)), addressSize, 0, 0, 0, 0, 0)
	for _, n := range []uint64{low, high - low, 0, 0} {
		d.ranges = le.AppendUint64(d.ranges, n)
	}
	setLength(d.ranges[start:])
}

// setLength puts into the first four bytes the number of the others.
func setLength(b []byte) { le.PutUint32(b, uint32(len(b)-4)) }

func (d *dwarfWriter) addRange(low, high uint64) {
	d.info = le.AppendUint32(le.AppendUint64(d.info, low), uint32(high-low))
}

func (d *dwarfWriter) addNamed(kind byte, name string) {
	offset := d.strings.add(name)
	d.info = le.AppendUint32(le.AppendUint32(append(d.info, kind), offset), offset)
}

// addMethod takes the address of the method's first instruction.
func (d *dwarfWriter) addMethod(m symbol, address uint64) {
	own := m.frame(m.member)
	spans, err := m.spans(&d.scratch)
	if err != nil {
		if d.undecoded++; d.undecoded == 1 {
			d.firstFailure = fmt.Errorf("%v: %w", m.Member(), err)
		}
		spans = []span{{0, []Frame{own}}}
	}
	for i := range spans {
		s := &spans[i]
		// Code from a method that was folded into this one counts as inlined.
		if outer := s.frames[len(s.frames)-1]; outer.Class != own.Class || outer.Name != own.Name {
			s.frames = append(s.frames, own)
		}
		for _, f := range s.frames[:len(s.frames)-1] {
			if _, found := d.abstract[f.Member]; !found {
				d.abstract[f.Member] = uint32(len(d.info) - d.unit)
				d.addNamed(abstractEntry, symbolName(f.Member))
				d.info = append(d.info, 1) // It was inlined.
			}
		}
	}
	spans = slices.Insert(spans, 0, span{-headerUnits, spans[0].frames[len(spans[0].frames)-1:]})
	d.program.addSequence(spans, address, int(m.Size/2))
	entry := len(d.info)
	d.addNamed(methodEntry, m.name)
	d.addRange(address-2*headerUnits, address+m.Size)
	if d.addInlined(spans, 1, address, int(m.Size/2)) {
		d.info[entry] = methodWithCalls
	}
}

// addInlined adds an entry for each run of the spans that lies in one call. The spans last until the pc end, and have
// their outermost depth frames' methods in common. It reports whether it added any, and then has ended their list.
func (d *dwarfWriter) addInlined(spans []span, depth int, address uint64, end int) (added bool) {
	call := func(s span) (callee mapping.Member, site Frame) {
		if i := len(s.frames) - 1 - depth; i >= 0 {
			return s.frames[i].Member, s.frames[i+1]
		}
		return mapping.Member{}, Frame{}
	}
	for len(spans) > 0 {
		callee, site := call(spans[0])
		n := slices.IndexFunc(spans, func(s span) bool {
			other, otherSite := call(s)
			return other != callee || otherSite != site
		})
		until := end
		if n < 0 {
			n = len(spans)
		} else {
			until = spans[n].pc
		}
		if len(spans[0].frames) > depth {
			entry := len(d.info)
			d.info = le.AppendUint32(append(d.info, inlinedEntry), d.abstract[callee])
			d.info = binary.AppendUvarint(binary.AppendUvarint(d.info, d.program.number(site.File)), uint64(site.Line))
			d.addRange(address+2*uint64(spans[0].pc), address+2*uint64(until))
			if added = true; d.addInlined(spans[:n], depth+1, address, until) {
				d.info[entry] = inlinedWithCalls
			}
		}
		spans = spans[n:]
	}
	if added {
		d.info = append(d.info, endOfChildren)
	}
	return added
}
