package res

import (
	"errors"
	"iter"
	"slices"
)

// configAt is where a type chunk's configuration starts, after its own size.
const configAt = 24

// BinaryTable looks values up in the content of a resources.arsc. Each lookup
// walks the chunks anew: a manifest needs a handful, which is less work than an index.
func BinaryTable(data []byte) Lookup {
	return func(id uint32) (Value, error) {
		file, err := readTable(data)
		if err != nil {
			return Value{}, err
		}
		s := tableSearch{id: id}
		if err := file.each(s.visitTable); err != nil {
			return Value{}, err
		}
		if !s.found {
			return Value{}, notFound(id)
		}
		return s.value, nil
	}
}

func readTable(data []byte) (chunk, error) {
	file, err := readChunk(data, 0)
	if err == nil && file.kind != chunkTable {
		err = errors.New("not a resource table")
	}
	return file, err
}

type tableSearch struct {
	id      uint32
	strings pool
	value   Value
	found   bool
}

func (s *tableSearch) visitTable(c chunk) (done bool, err error) {
	switch {
	case c.kind == chunkStrings:
		s.strings, err = readPool(c)
	case c.kind == chunkPackage && c.header >= 12 && le.Uint32(c.data[8:]) == s.id>>24:
		err = c.each(s.visitPackage)
	}
	return false, err
}

func (s *tableSearch) visitPackage(c chunk) (done bool, err error) {
	if c.kind != chunkType {
		return false, nil
	}
	if c.header < configAt {
		return false, c.malformed("resource type")
	}
	isDefault := !slices.ContainsFunc(c.data[configAt:c.header], func(b byte) bool { return b != 0 })
	if c.data[8] != byte(s.id>>16) || s.found && !isDefault {
		return false, nil
	}
	for index, offset := range entryOffsets(c) {
		if index == int(uint16(s.id)) {
			s.value, _, err = readEntry(c, offset, &s.strings)
			s.found = true
			return isDefault, err
		}
	}
	return false, nil
}

// itemLen is the size of a key and its value in a style or array.
const itemLen = 12

// readEntry returns the value of a simple entry, or the encoded items of a complex one.
func readEntry(c chunk, offset uint32, strings *pool) (v Value, items []byte, err error) {
	const flagComplex, flagCompact, complexLen = 1, 8, 16
	at := uint64(le.Uint32(c.data[16:])) + uint64(offset)
	if at+8 > uint64(len(c.data)) {
		return v, nil, c.malformed("resource type")
	}
	entry := c.data[at:]
	switch size, flags := int(le.Uint16(entry)), le.Uint16(entry[2:]); {
	case flags&flagCompact != 0:
		v = strings.value(byte(flags>>8), le.Uint32(entry[4:]))
	case flags&flagComplex != 0:
		if size >= complexLen && size <= len(entry) {
			items = entry[size:][:min(uint64(le.Uint32(entry[12:]))*itemLen, uint64(len(entry)-size))]
		}
	case size+8 > len(entry):
		err = c.malformed("resource type")
	default:
		v = strings.value(entry[size+3], le.Uint32(entry[size+4:]))
	}
	return v, items, err
}

// entryOffsets yields the number and offset of each entry in a type chunk's index, which comes in three encodings.
func entryOffsets(c chunk) iter.Seq2[int, uint32] {
	const flagSparse, flagOffset16 = 1, 2
	flags, offsets, width := c.data[9], c.body(), 4
	if flags&(flagSparse|flagOffset16) == flagOffset16 {
		width = 2
	}
	count := int(min(uint64(le.Uint32(c.data[12:])), uint64(len(offsets)/width)))
	return func(yield func(int, uint32) bool) {
		for i := range count {
			b, more := offsets[i*width:], true
			switch {
			case flags&flagSparse != 0:
				more = yield(int(le.Uint16(b)), uint32(le.Uint16(b[2:]))*4)
			case width == 2 && le.Uint16(b) != 0xffff:
				more = yield(i, uint32(le.Uint16(b))*4)
			case width == 4 && le.Uint32(b) != noIndex:
				more = yield(i, le.Uint32(b))
			}
			if !more {
				return
			}
		}
	}
}
