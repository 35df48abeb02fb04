package res

import (
	"errors"
	"slices"
	"unicode/utf16"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	androidNamespace = "http://schemas.android.com/apk/res/android"
	permissionTag    = "uses-permission"
	nameAttribute    = "name"
	nameID           = 0x01010003
)

// AddProtoPermission returns a bundle's manifest, which must parse, with a <uses-permission> as its first child.
// Android heeds the first of two requests for one permission.
func AddProtoPermission(manifest []byte, permission string) []byte {
	field := func(b []byte, number protowire.Number, value []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(b, number, protowire.BytesType), value)
	}
	attribute := field(nil, attributeNamespace, []byte(androidNamespace))
	attribute = field(field(attribute, attributeName, []byte(nameAttribute)), attributeValue, []byte(permission))
	attribute = protowire.AppendVarint(protowire.AppendTag(attribute, attributeID, protowire.VarintType), nameID)
	element := field(field(nil, elementName, []byte(permissionTag)), elementAttribute, attribute)
	// A message's fields may come in any order, and a second copy of a message is merged into the first. Our reader
	// takes only the last, so the root is written as one.
	var d decoder
	root := slices.Concat(field(nil, elementChild, field(nil, nodeElement, element)), d.message(manifest, nodeElement))
	return field(nil, nodeElement, root)
}

// AddBinaryPermission is like [AddProtoPermission] for an APK's manifest. Every old string keeps its index, so the
// other chunks stay as they are.
func AddBinaryPermission(manifest []byte, permission string) ([]byte, error) {
	file, err := readChunk(manifest, 0)
	if err != nil {
		return nil, err
	}
	var strings, ids, root chunk
	err = file.each(func(c chunk) (done bool, err error) {
		switch c.kind {
		case chunkStrings:
			strings = c
		case chunkResourceMap:
			ids = c
		case chunkStartElement:
			root = c
		}
		return root.data != nil, nil
	})
	if err != nil {
		return nil, err
	}
	if strings.data == nil || root.header < nodeHeaderLen {
		return nil, errors.New("has no strings, or no element")
	}
	pool, first, err := appendStrings(strings, nameAttribute, androidNamespace, permissionTag, permission)
	if err != nil {
		return nil, err
	}
	name, idMap := nameIndex(ids, first)
	out := slices.Clone(file.data[:file.header])
	for at := file.header; at < root.offset; {
		c, _ := readChunk(file.data[at:], at) // It has been read before.
		if at += len(c.data); c.offset == strings.offset {
			out = slices.Concat(out, pool, idMap)
		} else if c.kind != chunkResourceMap {
			out = append(out, c.data...)
		}
	}
	out = slices.Concat(out, root.data, permissionNodes(le.Uint32(root.data[8:]), name, first+1), file.data[root.offset+len(root.data):])
	le.PutUint32(out[4:], uint32(len(out)))
	return out, nil
}

// nameIndex returns the string that stands for android:name, and the resource map that says so. If no old one does, it is
// the spare.
func nameIndex(ids chunk, spare uint32) (index uint32, idMap []byte) {
	var old []byte
	if ids.data != nil {
		old = ids.body()[:min(len(ids.body())/4, int(spare))*4]
	}
	for i := 0; i < len(old); i += 4 {
		if le.Uint32(old[i:]) == nameID {
			return uint32(i / 4), wrapChunk(chunkResourceMap, 8, old)
		}
	}
	padded := append(slices.Clone(old), make([]byte, int(spare)*4-len(old))...)
	return spare, wrapChunk(chunkResourceMap, 8, le.AppendUint32(padded, nameID))
}

const nodeHeaderLen = 16

// permissionNodes takes the index of the namespace, after which come the tag and the permission.
func permissionNodes(line, name, namespace uint32) []byte {
	const attributesAt, attributeLen, valueLen, stringType = 20, 20, 8, 3
	tag, permission := namespace+1, namespace+2
	end := uint32s(line, noIndex, noIndex, tag)
	start := slices.Concat(end, uint32s(attributesAt|attributeLen<<16, 1, 0), uint32s(namespace, name, permission, valueLen|stringType<<24, permission))
	return append(wrapChunk(chunkStartElement, nodeHeaderLen, start), wrapChunk(chunkEndElement, nodeHeaderLen, end)...)
}

func uint32s(values ...uint32) (b []byte) {
	for _, v := range values {
		b = le.AppendUint32(b, v)
	}
	return b
}

// wrapChunk takes all that follows the size.
func wrapChunk(kind, header uint32, rest []byte) []byte {
	return append(uint32s(kind|header<<16, uint32(8+len(rest))), rest...)
}

// appendStrings returns a pool with more strings, each of under 128 ASCII characters, and the index of the first.
// It drops the styles, which nothing reads in a manifest and whose count some obfuscators falsify.
func appendStrings(c chunk, added ...string) (grown []byte, first uint32, err error) {
	const headerLen, utf8Flag = 28, 1 << 8
	old, err := readPool(c)
	if err != nil {
		return nil, 0, err
	}
	offsets, text := slices.Clone(old.offsets), slices.Clone(old.text)
	pad := func() { text = append(text, make([]byte, -len(text)&3)...) }
	pad()
	for _, s := range added {
		offsets = le.AppendUint32(offsets, uint32(len(text)))
		if old.utf8 {
			text = append(append(append(text, byte(len(s)), byte(len(s))), s...), 0)
			continue
		}
		for _, unit := range slices.Concat([]uint16{uint16(len(s))}, utf16.Encode([]rune(s)), []uint16{0}) {
			text = le.AppendUint16(text, unit)
		}
	}
	pad()
	header := uint32s(uint32(len(offsets)/4), 0, le.Uint32(c.data[16:])&utf8Flag, uint32(headerLen+len(offsets)), 0)
	return wrapChunk(chunkStrings, headerLen, slices.Concat(header, offsets, text)), uint32(len(old.offsets) / 4), nil
}
