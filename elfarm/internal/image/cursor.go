package image

import "encoding/binary"

// A cursor reads little-endian fields in turn. After a bad read it is broken, and gives zeros.
type cursor struct {
	data     []byte
	address  uint64 // of data[0]
	wordSize int
	broken   bool
}

// at returns a cursor from an address to the end of its segment.
func (im *Image) at(address uint64) cursor {
	return cursor{data: im.Bytes(address), address: address, wordSize: im.Word}
}

// atOffset returns a cursor from an offset to the end of the file.
func (im *Image) atOffset(offset uint64) cursor {
	c := cursor{data: im.file, wordSize: im.Word}
	c.take(offset)
	return c
}

func (c *cursor) fail() { c.data, c.broken = nil, true }

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.data)) {
		c.fail()
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	c.address += n
	return taken
}

// part takes n bytes as a cursor of their own.
func (c *cursor) part(n uint64) cursor {
	part := *c
	part.data = c.take(n)
	part.broken = c.broken
	return part
}

func (c *cursor) u8() uint8 {
	if b := c.take(1); b != nil {
		return b[0]
	}
	return 0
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

func (c *cursor) word() uint64 {
	if c.wordSize == 4 {
		return uint64(c.u32())
	}
	return c.u64()
}

func (c *cursor) uleb() uint64 {
	value, _ := c.leb()
	return value
}

// sleb returns a signed number in two's complement, ready to be added to an address.
func (c *cursor) sleb() uint64 {
	value, bits := c.leb()
	if bits < 64 {
		return uint64(int64(value<<(64-bits)) >> (64 - bits))
	}
	return value
}

func (c *cursor) leb() (value uint64, bits uint) {
	// Assemblers align a table by padding the number before it, so one may be longer than 64 bits need.
	const longest = 16 * 7
	for bits < longest {
		b := c.u8()
		value |= uint64(b&0x7f) << bits
		bits += 7
		if b < 0x80 {
			return value, bits
		}
	}
	c.fail()
	return 0, bits
}
