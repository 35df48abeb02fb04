package res

import (
	"errors"
	"maps"
	"slices"
)

var errTooManyItems = errors.New("has more items than bytes")

// Strings holds the strings of each resource that has any, over all its configurations.
// A style or an array has those of its items, and an alias those of the resource that it stands for.
type Strings map[uint32][]string

// stringIndex gathers a table's [Strings].
type stringIndex struct {
	strings Strings
	aliases map[uint32]uint32
}

func newStringIndex() stringIndex { return stringIndex{Strings{}, map[uint32]uint32{}} }

func (x stringIndex) addItem(id uint32, v Value) {
	if v.Type == String && v.Text != "" {
		x.strings[id] = append(x.strings[id], v.Text)
	}
}

func (x stringIndex) addValue(id uint32, v Value) {
	if _, seen := x.aliases[id]; v.Type == Reference && !seen {
		x.aliases[id] = v.Data
	}
	x.addItem(id, v)
}

// resolved adds to each alias the strings of the resources that it leads to, and fails after budget of them.
func (x stringIndex) resolved(budget int) (Strings, error) {
	all := maps.Clone(x.strings)
	for id, target := range x.aliases {
		for hops := 0; hops < maxHops && target != 0 && target != id; hops++ {
			if found := x.strings[target]; found != nil {
				if budget -= len(found); budget < 0 {
					return nil, errTooManyItems
				}
				all[id] = slices.Concat(all[id], found)
			}
			target = x.aliases[target]
		}
	}
	return all, nil
}

// BinaryStrings reads the content of a resources.arsc.
func BinaryStrings(data []byte) (Strings, error) {
	file, err := readTable(data)
	if err != nil {
		return nil, err
	}
	w := tableWalk{index: newStringIndex(), budget: len(data)}
	err = file.each(func(c chunk) (done bool, err error) {
		switch {
		case c.kind == chunkStrings:
			w.strings, err = readPool(c)
		case c.kind == chunkPackage && c.header >= 12:
			w.pkg = le.Uint32(c.data[8:])
			err = c.each(w.visitPackage)
		}
		return false, err
	})
	if err != nil {
		return nil, err
	}
	return w.index.resolved(w.budget)
}

type tableWalk struct {
	index   stringIndex
	strings pool
	pkg     uint32
	// budget bounds the items read, since entries may overlap.
	budget int
}

func (w *tableWalk) visitPackage(c chunk) (done bool, err error) {
	if c.kind != chunkType {
		return false, nil
	}
	if c.header < configAt {
		return false, c.malformed("resource type")
	}
	for index, offset := range entryOffsets(c) {
		id := w.pkg<<24 | uint32(c.data[8])<<16 | uint32(uint16(index))
		value, items, err := readEntry(c, offset, &w.strings)
		if err != nil {
			return false, err
		}
		w.index.addValue(id, value)
		for ; len(items) >= itemLen; items = items[itemLen:] {
			if w.budget--; w.budget < 0 {
				return false, errTooManyItems
			}
			w.index.addItem(id, w.strings.value(items[7], le.Uint32(items[8:])))
		}
	}
	return false, nil
}

// ProtoStrings reads the content of a bundle module's resources.pb.
func ProtoStrings(data []byte) (Strings, error) {
	var d decoder
	x := newStringIndex()
	d.eachValue(data, func(id uint32, m message) { d.addStrings(x, id, d.message(m, configValueValue)) })
	if d.err != nil {
		return nil, d.err
	}
	return x.resolved(len(data))
}

// eachValue visits what each resource has for each of its configurations.
func (d *decoder) eachValue(data []byte, visit func(id uint32, m message)) {
	number := func(m message) uint32 { return d.number(d.message(m, anyID), anyID) }
	d.fields(data, tablePackage, func(pkg message, _ uint64) {
		pkgID := number(pkg) << 24
		d.fields(pkg, packageType, func(typ message, _ uint64) {
			typeID := pkgID | number(typ)<<16
			d.fields(typ, typeEntry, func(entry message, _ uint64) {
				id := typeID | number(entry)
				d.fields(entry, entryConfigValue, func(m message, _ uint64) { visit(id, m) })
			})
		})
	})
}

func (d *decoder) addStrings(x stringIndex, id uint32, value message) {
	x.addValue(id, d.item(d.message(value, valueItem)))
	compound := d.message(value, valueCompound)
	d.fields(d.message(compound, compoundStyle), styleEntry, func(m message, _ uint64) {
		x.addItem(id, d.item(d.message(m, styleEntryItem)))
	})
	d.fields(d.message(compound, compoundArray), arrayElement, func(m message, _ uint64) {
		x.addItem(id, d.item(d.message(m, arrayElementItem)))
	})
}
