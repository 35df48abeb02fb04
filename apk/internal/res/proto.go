package res

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of the messages in aapt2's Resources.proto.
const (
	nodeElement = 1
	nodeText    = 2

	elementName      = 3
	elementAttribute = 4
	elementChild     = 5

	attributeNamespace = 1
	attributeName      = 2
	attributeValue     = 3
	attributeID        = 5
	attributeItem      = 6

	itemReference = 1
	itemString    = 2
	itemRawString = 3
	itemFile      = 5
	itemPrimitive = 7

	referenceID = 2
	stringValue = 1 // also a file's path

	primitiveDecimal = 6
	primitiveHex     = 7
	primitiveBoolean = 8

	tablePackage = 2
	packageType  = 3
	typeEntry    = 3
	anyID        = 1 // of a package, type or entry, and the number within that

	entryConfigValue  = 6
	configValueConfig = 1
	configValueValue  = 2
	valueItem         = 4
	valueCompound     = 5

	compoundStyle    = 2
	compoundArray    = 4
	styleEntry       = 3
	styleEntryItem   = 4
	arrayElement     = 1
	arrayElementItem = 3
)

// message is an encoded protocol buffer. Reading it through a decoder keeps
// the first error aside, so that the walks below read like the schema.
type message []byte

type decoder struct {
	err   error
	nodes int
}

func (d *decoder) countNode() {
	if d.nodes++; d.nodes > maxNodes {
		d.err = errTooManyNodes
	}
}

// fields visits each occurrence of a field, with its bytes or its number.
func (d *decoder) fields(m message, field protowire.Number, visit func(message, uint64)) {
	for len(m) > 0 && d.err == nil {
		number, kind, n := protowire.ConsumeTag(m)
		if n < 0 {
			d.err = errors.New("malformed protocol buffer")
			return
		}
		m = m[n:]
		var body []byte
		var value uint64
		switch kind {
		case protowire.BytesType:
			body, n = protowire.ConsumeBytes(m)
		case protowire.VarintType:
			value, n = protowire.ConsumeVarint(m)
		default:
			n = protowire.ConsumeFieldValue(number, kind, m)
		}
		if n < 0 {
			d.err = fmt.Errorf("malformed protocol buffer in field %d", number)
			return
		}
		if m = m[n:]; number == field {
			visit(body, value)
		}
	}
}

// message returns a field that is a message or string, and nil if it is absent.
func (d *decoder) message(m message, field protowire.Number) (found message) {
	d.fields(m, field, func(body message, _ uint64) { found = body })
	return found
}

func (d *decoder) number(m message, field protowire.Number) (found uint32) {
	d.fields(m, field, func(_ message, value uint64) { found = uint32(value) })
	return found
}

// ParseProtoXML returns the root element of a bundle's compiled XML file.
func ParseProtoXML(data []byte) (*Element, error) {
	var d decoder
	root := d.node(data, 0)
	if d.err != nil {
		return nil, d.err
	}
	if root == nil {
		return nil, errors.New("holds no element")
	}
	return root, nil
}

// node returns nil for a text node.
func (d *decoder) node(m message, depth int) *Element {
	if m = d.message(m, nodeElement); m == nil {
		return nil
	}
	if depth == maxDepth {
		d.err = fmt.Errorf("elements nest more than %d deep", maxDepth)
		return nil
	}
	d.countNode()
	e := &Element{Name: string(d.message(m, elementName))}
	d.fields(m, elementAttribute, func(m message, _ uint64) {
		d.countNode()
		a := Attr{
			Namespace: string(d.message(m, attributeNamespace)),
			Name:      string(d.message(m, attributeName)),
			ID:        d.number(m, attributeID),
			Value:     Value{Type: String, Text: string(d.message(m, attributeValue))},
		}
		if item := d.message(m, attributeItem); len(item) > 0 {
			raw := a.Value.Text
			if a.Value = d.item(item); a.ID == 0 && raw != "" {
				a.Value.Text = raw
			}
		}
		e.Attrs = append(e.Attrs, a)
	})
	d.fields(m, elementChild, func(m message, _ uint64) {
		if child := d.node(m, depth+1); child != nil {
			e.Children = append(e.Children, child)
		} else if e.Content == "" {
			e.Content = string(d.message(m, nodeText))
		}
	})
	return e
}

func (d *decoder) item(m message) (v Value) {
	if id := d.number(d.message(m, itemReference), referenceID); id != 0 {
		return Value{Type: Reference, Data: id}
	}
	for _, field := range []protowire.Number{itemString, itemRawString, itemFile} {
		if s := d.message(m, field); s != nil {
			return Value{Type: String, Text: string(d.message(s, stringValue))}
		}
	}
	primitive := d.message(m, itemPrimitive)
	for _, field := range []protowire.Number{primitiveDecimal, primitiveHex, primitiveBoolean} {
		d.fields(primitive, field, func(_ message, n uint64) { v = Value{Type: Int, Data: uint32(n)} })
	}
	return v
}

// ProtoTable looks values up in the content of a bundle module's resources.pb.
func ProtoTable(data []byte) Lookup {
	return func(id uint32) (Value, error) {
		var d decoder
		child := func(m message, field protowire.Number, id uint32) (found message) {
			d.fields(m, field, func(m message, _ uint64) {
				if d.number(d.message(m, anyID), anyID) == id {
					found = m
				}
			})
			return found
		}
		entry := child(child(child(data, tablePackage, id>>24), packageType, id>>16&0xff), typeEntry, id&0xffff)
		var value message
		d.fields(entry, entryConfigValue, func(m message, _ uint64) {
			if value == nil || len(d.message(m, configValueConfig)) == 0 {
				value = d.message(m, configValueValue)
			}
		})
		v := d.item(d.message(value, valueItem))
		if d.err == nil && value == nil {
			return Value{}, notFound(id)
		}
		return v, d.err
	}
}
