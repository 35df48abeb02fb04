package dexfmt

import "slices"

// A body is a method's code in the layout of a file, with pool ids where a file has indexes. Code that was read and
// code that was edited look alike, so the writer has one way to handle both.
type body struct {
	pool  *Pool
	item  []byte // a code_item; its debug offset means nothing
	debug []byte // a debug_info_item, or nil
	// edited says that the instructions may use ids that were added to the pool.
	edited bool
	// offset is where the instructions were read from, or 0.
	offset uint32
	far    []farRef
}

// A farRef is an id too large for the 16 bits that its instruction has.
type farRef struct {
	unit int32 // where the bits are, in code units
	id   uint32
}

func (b *body) units() int    { return int(le.Uint32(b.item[12:])) }
func (b *body) tries() int    { return int(le.Uint16(b.item[6:])) }
func (b *body) insns() []byte { return b.item[codeHeaderSize:][:2*b.units()] }

// tryItems returns the try items, and the handler lists that follow them.
func (b *body) tryItems() (tries, handlers []byte) {
	rest := b.item[codeHeaderSize+2*(b.units()+b.units()&1):]
	return rest[:trySize*b.tries()], rest[trySize*b.tries():]
}

// idAt returns the id that a 16-bit operand stands for.
func (b *body) idAt(unit int) uint32 {
	if b.far != nil {
		if i, found := slices.BinarySearchFunc(b.far, unit, func(r farRef, unit int) int { return int(r.unit) - unit }); found {
			return b.far[i].id
		}
	}
	return uint32(le.Uint16(b.item[codeHeaderSize+2*unit:]))
}

// The first code unit of each kind of payload.
const (
	packedSwitchData = 0x0100
	sparseSwitchData = 0x0200
	arrayData        = 0x0300
)

// insnUnits returns the size of the instruction or payload that code starts with. It may exceed what is left.
func insnUnits(code []byte) int {
	if code[0] != byte(Nop) {
		return int(facts[code[0]].units)
	}
	switch kind := le.Uint16(code); {
	case kind < packedSwitchData || kind > arrayData:
		return 1
	case len(code) < 4 || kind == arrayData && len(code) < 8:
		return 4
	case kind == packedSwitchData:
		return 4 + 2*int(le.Uint16(code[2:]))
	case kind == sparseSwitchData:
		return 2 + 4*int(le.Uint16(code[2:]))
	}
	size := uint64(le.Uint16(code[2:])) * uint64(le.Uint32(code[4:]))
	return 4 + int(min((size+1)/2, 1<<30))
}

// readHandlers reads one encoded_catch_handler. A catch-all comes last, as NoType.
func readHandlers(c *cursor, visit func(t TypeID, pc uint32)) {
	size := c.sleb()
	for range c.count(uint32(max(size, -size)), 2) {
		t := TypeID(c.uleb())
		if t == NoType {
			c.fail("a handler's type does not exist")
		}
		visit(t, c.uleb())
	}
	if size <= 0 {
		visit(NoType, c.uleb())
	}
}

// appendHandlers writes one encoded_catch_handler.
func appendHandlers(b []byte, handlers []Handler, typ func(TypeID) uint32, pc func(Label) uint32) []byte {
	size := int32(len(handlers))
	if handlers[size-1].Type == NoType {
		size = 1 - size
	}
	b = appendSLEB(b, size)
	for _, h := range handlers {
		if h.Type != NoType {
			b = appendULEB(b, typ(h.Type))
		}
		b = appendULEB(b, pc(h.Target))
	}
	return b
}
