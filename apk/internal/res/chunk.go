package res

import (
	"encoding/binary"
	"fmt"
	"unicode/utf16"
)

const (
	chunkStrings      = 0x0001
	chunkTable        = 0x0002
	chunkStartElement = 0x0102
	chunkEndElement   = 0x0103
	chunkText         = 0x0104
	chunkResourceMap  = 0x0180
	chunkPackage      = 0x0200
	chunkType         = 0x0201

	noIndex = 0xffffffff
)

var le = binary.LittleEndian

// A chunk is the unit of both binary formats: a typed header, then a body.
type chunk struct {
	kind   uint16
	offset int    // in the file
	data   []byte // header and body
	header int
}

func (c chunk) body() []byte { return c.data[c.header:] }

func (c chunk) malformed(what string) error {
	return fmt.Errorf("malformed %s at offset %d", what, c.offset)
}

func readChunk(b []byte, offset int) (chunk, error) {
	c := chunk{offset: offset}
	if len(b) < 8 {
		return c, c.malformed("chunk")
	}
	header, size := uint32(le.Uint16(b[2:])), le.Uint32(b[4:])
	if header < 8 || header > size || uint64(size) > uint64(len(b)) {
		return c, c.malformed("chunk")
	}
	c.kind, c.header, c.data = le.Uint16(b), int(header), b[:size]
	return c, nil
}

// each visits the chunks in c's body, until visit reports that it is done.
func (c chunk) each(visit func(chunk) (done bool, err error)) error {
	for at := c.header; len(c.data)-at >= 8; {
		child, err := readChunk(c.data[at:], c.offset+at)
		if err != nil {
			return err
		}
		if done, err := visit(child); done || err != nil {
			return err
		}
		at += len(child.data)
	}
	return nil
}

// pool is a table of strings, decoded on demand. The zero value is empty.
type pool struct {
	offsets, text []byte
	utf8          bool
	decoded       map[uint32]string
	// budget bounds the bytes decoded, since strings may overlap.
	budget int
}

func readPool(c chunk) (pool, error) {
	if c.header < 28 {
		return pool{}, c.malformed("string pool")
	}
	count, start := uint64(le.Uint32(c.data[8:])), uint64(le.Uint32(c.data[20:]))
	if count*4 > uint64(len(c.body())) || start > uint64(len(c.data)) {
		return pool{}, c.malformed("string pool")
	}
	return pool{
		offsets: c.body()[:count*4],
		text:    c.data[start:],
		utf8:    le.Uint32(c.data[16:])&(1<<8) != 0,
		decoded: map[uint32]string{},
		budget:  16 * len(c.data),
	}, nil
}

// get returns string i. Like Android, it takes a broken string for an absent
// one: obfuscators leave such strings where nothing needs them.
func (p *pool) get(i uint32) string {
	if uint64(i) >= uint64(len(p.offsets)/4) {
		return ""
	}
	at := le.Uint32(p.offsets[int(i)*4:])
	s, ok := p.decoded[at]
	if ok || uint64(at) >= uint64(len(p.text)) || p.budget < 0 {
		return s
	}
	if p.utf8 {
		s = decodeUTF8(p.text[at:])
	} else {
		s = decodeUTF16(p.text[at:])
	}
	p.decoded[at] = s
	p.budget -= len(s)
	return s
}

func decodeUTF8(b []byte) string {
	n := 0
	for range 2 { // The length in UTF-16 units comes first, then that in bytes.
		if len(b) < 2 {
			return ""
		}
		if n, b = int(b[0]), b[1:]; n&0x80 != 0 {
			n, b = n&0x7f<<8|int(b[0]), b[1:]
		}
	}
	if n > len(b) {
		return ""
	}
	return string(b[:n])
}

func decodeUTF16(b []byte) string {
	if len(b) < 4 {
		return ""
	}
	n, b := int(le.Uint16(b)), b[2:]
	if n&0x8000 != 0 {
		n, b = n&0x7fff<<16|int(le.Uint16(b)), b[2:]
	}
	if n > len(b)/2 {
		return ""
	}
	units := make([]uint16, n)
	for i := range units {
		units[i] = le.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units))
}

// value converts a typed value of the binary formats.
func (p *pool) value(dataType byte, data uint32) Value {
	const reference, str, dynamicReference, firstInt, lastInt = 0x01, 0x03, 0x07, 0x10, 0x1f
	switch {
	case dataType == str:
		return Value{Type: String, Text: p.get(data)}
	case (dataType == reference || dataType == dynamicReference) && data != 0:
		return Value{Type: Reference, Data: data}
	case dataType >= firstInt && dataType <= lastInt:
		return Value{Type: Int, Data: data}
	}
	return Value{}
}
