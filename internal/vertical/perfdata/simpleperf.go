package perfdata

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

func (f *File) readSimpleperfRecord(r raw, c *cursor) {
	f.Simpleperf = true
	switch r.kind {
	case recordKernelSymbols:
		f.Kallsyms = c.sizedText()
	case recordObject:
		kind, id := c.u64(), c.u64()
		o := &Object{Kind: ObjectKind(kind), MinAddress: c.u64(), MinAddressOffset: NoOffset, Path: c.text()}
		f.objectByID[id], f.Files[o.Path] = o, o
	case recordSymbol:
		address, size, o, name := c.u64(), c.u64(), f.objectByID[c.u64()], c.text()
		if o != nil {
			// Only sampled symbols are here, and each is looked up before the next comes.
			i := sort.Search(len(o.Symbols), func(i int) bool { return o.Symbols[i].Address > address })
			o.Symbols = slices.Insert(o.Symbols, i, Symbol{address, size, name})
		}
	case recordEventIDs:
		// These are of processors and threads that came after the start.
		for range c.count(c.u64(), 16) {
			if event, id := c.u64(), c.u64(); event < uint64(len(f.attrs)) {
				f.eventByID[id] = int(event)
			}
		}
	}
}

func (f *File) readMeta(c *cursor) error {
	for c.more() {
		// Zeros may pad the section.
		if key := c.text(); key != "" {
			f.Meta[key] = c.text()
		}
	}
	f.Clock = cmp.Or(f.Meta["clockid"], f.Clock)
	// Each event has a line "name,type,config".
	for i, line := range strings.Split(f.Meta["event_type_info"], "\n") {
		if i < len(f.attrs) {
			if name, fits := strings.CutSuffix(line, fmt.Sprintf(",%d,%d", f.attrs[i].kind, f.attrs[i].config)); fits {
				f.Events[i].Name = name
			}
		}
	}
	return nil
}

// readObjects reads the section "file", which simpleperf wrote up to Android 12.
func (f *File) readObjects(c *cursor) error {
	return f.eachObject(c, func(c *cursor, o *Object) {
		o.Path, o.Kind, o.MinAddress = c.text(), ObjectKind(c.u32()), c.u64()
		for range c.count(uint64(c.u32()), 8+4+1) {
			o.Symbols = append(o.Symbols, Symbol{Address: c.u64(), Size: uint64(c.u32()), Name: c.text()})
		}
		switch {
		case !c.more():
		case o.Kind == DexObject:
			o.DexOffsets = c.words(uint64(c.u32()))
		case o.Kind == ELFObject || o.Kind == ModuleObject:
			o.MinAddressOffset = c.u64()
		}
	})
}

// readProtobufObjects reads the section "file2", whose entries are the message FileFeature of record_file.proto.
func (f *File) readProtobufObjects(c *cursor) error {
	return f.eachObject(c, func(c *cursor, o *Object) {
		for _, field := range c.message(c.rest) {
			switch field.number {
			case 1:
				o.Path = string(field.bytes)
			case 2:
				o.Kind = ObjectKind(field.value)
			case 3:
				o.MinAddress = field.value
			case 4:
				o.Symbols = append(o.Symbols, protobufSymbol(c.message(field.bytes)))
			case 5:
				o.DexOffsets = append(o.DexOffsets, c.numbers(field.bytes)...)
			case 6, 7:
				// Protobuf leaves out a 0.
				o.MinAddressOffset = append(c.numbers(field.bytes), 0)[0]
			}
		}
	})
}

func protobufSymbol(fields []field) (s Symbol) {
	for _, field := range fields {
		switch field.number {
		case 1:
			s.Address = field.value
		case 2:
			s.Size = field.value
		case 3:
			s.Name = string(field.bytes)
		}
	}
	return s
}

// eachObject reads a section's entries, each of which follows its size.
func (f *File) eachObject(c *cursor, read func(*cursor, *Object)) error {
	for c.more() {
		entry, o := cursor{rest: c.take(uint64(c.u32()))}, &Object{MinAddressOffset: NoOffset}
		read(&entry, o)
		slices.SortStableFunc(o.Symbols, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
		f.Files[o.Path], c.short = o, c.short || entry.short
	}
	return nil
}

// A field of a protobuf message has a value or bytes.
type field struct {
	number protowire.Number
	value  uint64
	bytes  []byte
}

// message returns the fields of a protobuf message. A malformed one makes the cursor short.
func (c *cursor) message(b []byte) (fields []field) {
	for len(b) > 0 {
		number, kind, size := protowire.ConsumeField(b)
		if size < 0 {
			c.short = true
			break
		}
		_, _, tagSize := protowire.ConsumeTag(b)
		f := field{number: number}
		switch kind {
		case protowire.VarintType:
			f.value, _ = protowire.ConsumeVarint(b[tagSize:])
		case protowire.BytesType:
			f.bytes, _ = protowire.ConsumeBytes(b[tagSize:])
		}
		fields, b = append(fields, f), b[size:]
	}
	return fields
}

// numbers returns the values of a message's field 1, whether they are packed or not.
func (c *cursor) numbers(message []byte) (numbers []uint64) {
	for _, f := range c.message(message) {
		if f.number == 1 && f.bytes == nil {
			numbers = append(numbers, f.value)
		}
		for packed := f.bytes; f.number == 1 && len(packed) > 0; {
			value, size := protowire.ConsumeVarint(packed)
			if size < 0 {
				c.short = true
				break
			}
			numbers, packed = append(numbers, value), packed[size:]
		}
	}
	return numbers
}
