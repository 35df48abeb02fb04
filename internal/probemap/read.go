package probemap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

var errDamaged = errors.New("the probe map is damaged: instrument the original app again")

// A stream gives zeros after its first failure.
type stream struct {
	data   []byte
	failed *bool
}

func (s *stream) fail() { *s.failed, s.data = true, nil }

// upTo reads a number that may not exceed limit.
func (s *stream) upTo(limit int) int {
	v, n := binary.Uvarint(s.data)
	if n <= 0 || limit < 0 || v > uint64(limit) {
		s.fail()
		return 0
	}
	s.data = s.data[n:]
	return int(v)
}

func (s *stream) number() int32 { return int32(s.upTo(math.MaxInt32)) }

func (s *stream) signed() int32 {
	v, n := binary.Varint(s.data)
	if n <= 0 || v != int64(int32(v)) {
		s.fail()
		return 0
	}
	s.data = s.data[n:]
	return int32(v)
}

func (s *stream) take(n int) []byte {
	if n > len(s.data) {
		s.fail()
		return nil
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken
}

type reader struct {
	opcodes Opcodes
	streams [streams]stream
	failed  bool
	strings []string
	// text is a copy of the whole text stream, and free has room for the instructions to come. Strings outlive the rest of
	// a map, whose memory could not be reused if they lay among it.
	text string
	free []Insn
	line int32
}

// Decode reads a map. In the result every index is in range, and each method's starts cover its paths.
func Decode(data []byte) (*Map, error) {
	data, found := bytes.CutPrefix(data, []byte(magic))
	if !found {
		return nil, errDamaged
	}
	var r reader
	head := stream{data, &r.failed}
	if v := head.number(); v > version {
		return nil, fmt.Errorf("the probe map has format version %d, and this dexwright reads up to %d: use a newer one", v, version)
	}
	m := new(Map)
	copy(m.Build[:], head.take(len(m.Build)))
	if m.Mode = Mode(head.upTo(math.MaxUint8)); (m.Mode < Paths || m.Mode > Calls) && !r.failed {
		return nil, fmt.Errorf("the probe map has mode %d, which this dexwright does not know: use a newer one", m.Mode)
	}
	m.Atomic = head.number()&atomicFlag != 0
	for op, usual := range head.take(len(r.opcodes)) {
		r.opcodes[op].Units, r.opcodes[op].Exit = usual>>1, usual&1 != 0
	}
	chunks := make([]int32, head.upTo(len(head.data)))
	var total int64
	for i := range chunks {
		chunks[i] = head.number()
		total += int64(chunks[i])
	}
	var sizes [streams]int
	for i := range sizes {
		sizes[i] = head.upTo(len(head.data))
	}
	for i, size := range sizes {
		r.streams[i] = stream{head.take(size), &r.failed}
	}
	r.text, r.free = string(r.streams[textStream].data), make([]Insn, len(r.streams[opStream].data))
	// A method has at least four names and a count of types, so a damaged total cannot ask for much.
	m.Methods = slices.Grow(m.Methods, int(min(total, int64(sizes[nameStream]/5))))
	for _, methods := range chunks {
		r.strings, r.line, m.Banks = r.strings[:0], 0, append(m.Banks, len(m.Methods))
		for ; methods > 0 && !r.failed; methods-- {
			m.Methods = append(m.Methods, r.method())
		}
	}
	for _, s := range append(r.streams[:], head) {
		if r.failed || len(s.data) > 0 {
			return nil, errDamaged
		}
	}
	return m, nil
}

func (r *reader) string() string {
	back := r.streams[nameStream].upTo(len(r.strings))
	if back == 0 {
		text := &r.streams[textStream]
		size := len(text.take(text.upTo(len(text.data))))
		end := len(r.text) - len(text.data)
		r.strings, back = append(r.strings, r.text[end-size:end]), 1
	}
	return r.strings[len(r.strings)-back]
}

func (r *reader) method() (m Method) {
	m.Class, m.SourceFile, m.Name = r.string(), r.string(), r.string()
	names := &r.streams[nameStream]
	types := names.upTo(2*len(names.data) + 1)
	m.Types, m.Outgrown = make([]string, types>>1), types&1 != 0
	for i := range m.Types {
		m.Types[i] = r.string()
	}
	insns := r.blocks(&m)
	r.starts(&m)
	shape := &r.streams[shapeStream]
	m.Counters = m.Paths + int32(shape.upTo(int(math.MaxInt32-m.Paths)))
	for range shape.upTo(insns) {
		m.Calls = append(m.Calls, TimedCall{int32(shape.upTo(insns - 1)), r.string()})
	}
	m.Shift = uint8(r.streams[placeStream].upTo(math.MaxUint8))
	m.Insns = r.insns(insns)
	r.failed = r.failed || len(m.Types) == 0 || len(m.Starts) == 0
	return m
}

// blocks returns the number of instructions in them.
func (r *reader) blocks(m *Method) (insns int) {
	shape := &r.streams[shapeStream]
	m.Blocks = make([]Block, shape.upTo(len(shape.data)))
	for b := range m.Blocks {
		block := &m.Blocks[b]
		size := shape.upTo((len(r.streams[opStream].data)-insns)<<1 | 1)
		block.Size, block.Probed = int32(size>>1), size&1 != 0
		insns += int(block.Size)
		if n := shape.upTo(len(shape.data)); n > 0 {
			block.Edges = make([]Edge, n)
		}
		var value int32
		for i := range block.Edges {
			bits := shape.signed()
			value += int32(shape.upTo(int(math.MaxInt32 - value)))
			e := Edge{To: int32(b) + bits>>4, Value: value, Kind: uint8(bits >> 2 & 3), Probed: bits&2 != 0, Cut: bits&1 != 0}
			if block.Edges[i] = e; e.To < 0 || int(e.To) >= len(m.Blocks) {
				shape.fail()
			}
		}
	}
	return insns
}

func (r *reader) starts(m *Method) {
	shape := &r.streams[shapeStream]
	m.Starts = make([]Start, shape.upTo(len(shape.data)))
	for i := range m.Starts {
		bits := shape.upTo(len(m.Blocks)<<2 - 1)
		if m.Starts[i] = (Start{Block: int32(bits >> 2), Value: m.Paths, Kind: StartKind(bits & 3)}); m.Starts[i].Kind > Restart {
			shape.fail()
		}
		m.Paths += int32(shape.upTo(int(math.MaxInt32 - m.Paths)))
	}
}

func (r *reader) insns(n int) []Insn {
	ops, marks := r.streams[opStream].take(n), &r.streams[markStream]
	insns := r.free[:len(ops):len(ops)]
	r.free = r.free[len(ops):]
	var pc int32
	next := marks.number()
	for i, op := range ops {
		var mark int32
		if next>>markBits == 0 {
			mark = next
		} else {
			next -= 1 << markBits
		}
		if mark&newLine != 0 {
			r.line += marks.signed()
		}
		if mark&pcGap != 0 {
			pc += marks.signed()
		}
		if mark != 0 {
			next = marks.number()
		}
		insns[i] = Insn{PC: None, Line: r.line, Op: op, Exit: r.opcodes[op].Exit != (mark&flipExit != 0)}
		if mark&inserted == 0 {
			insns[i].PC, insns[i].Added = pc, uint16(r.streams[placeStream].upTo(math.MaxUint16))
			pc += int32(r.opcodes[op].Units)
		}
	}
	if next != 0 {
		marks.fail()
	}
	return insns
}
