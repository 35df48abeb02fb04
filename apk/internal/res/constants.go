package res

import (
	"slices"
	"strings"
)

// Constants holds each resource's value. It is the zero Value unless the resource has only the default configuration.
type Constants map[uint32]Value

func (c Constants) add(id uint32, v Value, isDefault bool) {
	// A damaged string is read as empty, or with replacement characters.
	if _, seen := c[id]; seen || !isDefault || v.Type == String && (v.Text == "" || strings.ContainsRune(v.Text, '\uFFFD')) {
		v = Value{}
	}
	c[id] = v
}

// BinaryConstants reads the content of a resources.arsc.
func BinaryConstants(data []byte) (Constants, error) {
	file, err := readTable(data)
	if err != nil {
		return nil, err
	}
	all := Constants{}
	var texts pool
	err = file.each(func(c chunk) (done bool, err error) {
		switch {
		case c.kind == chunkStrings:
			texts, err = readPool(c)
		case c.kind == chunkPackage && c.header >= 12:
			err = c.each(func(typ chunk) (bool, error) { return false, all.addType(le.Uint32(c.data[8:]), typ, &texts) })
		}
		return false, err
	})
	return all, err
}

func (c Constants) addType(pkg uint32, typ chunk, texts *pool) error {
	if typ.kind != chunkType {
		return nil
	}
	if typ.header < configAt {
		return typ.malformed("resource type")
	}
	isDefault := !slices.ContainsFunc(typ.data[configAt:typ.header], func(b byte) bool { return b != 0 })
	for index, offset := range entryOffsets(typ) {
		value, _, err := readEntry(typ, offset, texts)
		if err != nil {
			return err
		}
		c.add(pkg<<24|uint32(typ.data[8])<<16|uint32(uint16(index)), value, isDefault)
	}
	return nil
}

// ProtoConstants reads the content of a bundle module's resources.pb.
func ProtoConstants(data []byte) (Constants, error) {
	var d decoder
	all := Constants{}
	d.eachValue(data, func(id uint32, m message) {
		all.add(id, d.item(d.message(d.message(m, configValueValue), valueItem)), len(d.message(m, configValueConfig)) == 0)
	})
	return all, d.err
}
