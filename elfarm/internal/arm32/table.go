package arm32

import "sync"

// A Row gives a meaning to the encodings that match its pattern. The pattern has 16 or 32 bits, the highest first.
// 0 and 1 must match, a letter stands for a bit of some field, and spaces are ignored.
type Row[T any] = struct {
	Pattern string
	Meaning T
}

// A Table finds the first of its rows that matches an encoding. It builds its index on first use.
type Table[T any] struct {
	Rows []Row[T]
	// KeyShift is the lowest of the ten bits by which the rows are indexed.
	KeyShift uint8

	once    sync.Once
	buckets *[keys + 1]uint16 // the candidates for a key are entries[buckets[key]:buckets[key+1]]
	entries []entry[T]
}

const keys = 1 << 10

type entry[T any] struct {
	mask, bits uint32
	meaning    T
}

// Find returns the meaning of an encoding, or the zero value if no row matches.
func (t *Table[T]) Find(word uint32) (meaning T) {
	t.once.Do(t.index)
	key := word >> (t.KeyShift & 31) % keys
	candidates := t.entries[t.buckets[key]:t.buckets[key+1]]
	for i := range candidates {
		if e := &candidates[i]; word&e.mask == e.bits {
			return e.meaning
		}
	}
	return meaning
}

func (t *Table[T]) index() {
	parsed := make([]entry[T], len(t.Rows))
	for i, row := range t.Rows {
		parsed[i].mask, parsed[i].bits = parsePattern(row.Pattern)
		parsed[i].meaning = row.Meaning
	}
	t.buckets = new([keys + 1]uint16)
	for key := range uint32(keys) {
		for _, e := range parsed {
			if (key^e.bits>>t.KeyShift)&(e.mask>>t.KeyShift)%keys == 0 {
				t.entries = append(t.entries, e)
			}
		}
		t.buckets[key+1] = uint16(len(t.entries))
	}
}

func parsePattern(pattern string) (mask, bits uint32) {
	width := 0
	for _, c := range pattern {
		if c == ' ' {
			continue
		}
		mask, bits, width = mask<<1, bits<<1, width+1
		if c == '0' || c == '1' {
			mask, bits = mask|1, bits|uint32(c-'0')
		}
	}
	if width != 16 && width != 32 {
		panic("arm32: bad width in the pattern " + pattern)
	}
	return mask, bits
}
