package perfdata

import (
	"bytes"
	"encoding/binary"
)

// A cursor reads little-endian fields. Past the end it gives zeros and is short, so that a parser checks once.
type cursor struct {
	rest  []byte
	short bool
}

// more says whether a loop over entries should go on.
func (c *cursor) more() bool { return len(c.rest) > 0 }

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.rest, c.short = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) u16() uint16 {
	if b := c.take(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

func (c *cursor) u32() uint32 {
	if b := c.take(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

func (c *cursor) u64() uint64 {
	if b := c.take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// id reads the number of a process, a thread or a processor, which may be -1.
func (c *cursor) id() int { return int(int32(c.u32())) }

// count returns n if so many entries of a size can follow, and else 0. Whatever is allocated by it is thus bounded
// by the file.
func (c *cursor) count(n, size uint64) uint64 {
	if n > uint64(len(c.rest))/size {
		c.rest, c.short = nil, true
		return 0
	}
	return n
}

func (c *cursor) words(n uint64) []uint64 {
	words := make([]uint64, c.count(n, 8))
	for i := range words {
		words[i] = c.u64()
	}
	return words
}

// text reads up to and over a zero byte.
func (c *cursor) text() string {
	text, rest, found := bytes.Cut(c.rest, []byte{0})
	c.rest, c.short = rest, c.short || !found
	return string(text)
}

// sizedText reads a length, and a text that is padded to it with zeros.
func (c *cursor) sizedText() string {
	text, _, _ := bytes.Cut(c.take(uint64(c.u32())), []byte{0})
	return string(text)
}
