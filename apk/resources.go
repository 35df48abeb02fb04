package apk

import (
	"fmt"

	"github.com/dexwright/dexwright/apk/internal/res"
)

const maxXMLSize = 32 << 20

// Element is an element of a compiled XML file.
type Element struct {
	Name     string
	Attrs    []Attr
	Children []Element
	// Text is the first text directly inside the element.
	Text string
}

// Attr is an attribute of an [Element]. Values other than strings and references are left out.
type Attr struct {
	// ID is the attribute's own resource id, or zero. Android goes by it where
	// there is one, so an obfuscator may have blanked or falsified Name.
	ID   uint32
	Name string
	// Text is the value if that is a string, and Ref the resource's id if it is a reference.
	Text string
	Ref  uint32
}

// ReadXML returns the root of a compiled XML file, such as "AndroidManifest.xml"
// or a layout, in an APK's form or a bundle's.
func (p *Part) ReadXML(name string) (Element, error) {
	root, err := p.parseXML(name)
	if err != nil {
		return Element{}, err
	}
	return exportElement(root), nil
}

// ReadStrings returns the strings in the part's resource table by resource id,
// over all configurations. A file's string is its name, a style or an array has
// those of its items, and an alias those of the resource that it stands for.
// A part without a table has none.
func (p *Part) ReadStrings() (map[uint32][]string, error) {
	return readTable(p, res.BinaryStrings, res.ProtoStrings)
}

// ReadConstants returns by id the resources that have one value on every
// device: those that only the base has, and only in the default configuration.
// A text or a file's name is a string, and an integer, colour or boolean an
// int32. Aliases, empty texts and other kinds are left out.
func (a *App) ReadConstants() (map[uint32]any, error) {
	constants := map[uint32]any{}
	for i, p := range a.Parts() {
		values, err := readTable(p, res.BinaryConstants, res.ProtoConstants)
		if err != nil {
			return nil, err
		}
		for id, v := range values {
			switch {
			case i > 0:
				delete(constants, id)
			case v.Type == res.String:
				constants[id] = v.Text
			case v.Type == res.Int:
				constants[id] = int32(v.Data)
			}
		}
	}
	return constants, nil
}

// readTable returns the zero T for a part without a resource table.
func readTable[T any](p *Part, binary, proto func([]byte) (T, error)) (none T, err error) {
	name, parse := binaryTableName, binary
	if p.module != "" {
		name, parse = protoTableName, proto
	}
	if p.get(name) == nil {
		return none, nil
	}
	data, err := p.ReadFile(name)
	if err != nil {
		return none, err
	}
	table, err := parse(data)
	if err != nil {
		return none, p.malformed(name, err)
	}
	return table, nil
}

func (p *Part) parseXML(name string) (*res.Element, error) {
	parse := res.ParseBinaryXML
	if p.module != "" {
		parse = res.ParseProtoXML
	}
	if e := p.get(name); e != nil && e.Size > maxXMLSize {
		return nil, fmt.Errorf("%s: %s has %d MB, and the limit is %d MB; build the app again", p.where(), printable(name), e.Size>>20, maxXMLSize>>20)
	}
	data, err := p.ReadFile(name)
	if err != nil {
		return nil, err
	}
	root, err := parse(data)
	if err != nil {
		return nil, p.malformed(name, err)
	}
	return root, nil
}

func (p *Part) malformed(name string, err error) error {
	return fmt.Errorf("%s: %s: %w; give an app as the Android build made it", p.where(), printable(name), err)
}

func exportElement(e *res.Element) Element {
	out := Element{Name: e.Name, Text: e.Content}
	for _, a := range e.Attrs {
		switch {
		case a.Value.Type == res.Reference:
			out.Attrs = append(out.Attrs, Attr{ID: a.ID, Name: a.Name, Ref: a.Value.Data})
		case a.Value.Type == res.String || a.Value.Type == res.Other && a.Value.Text != "":
			out.Attrs = append(out.Attrs, Attr{ID: a.ID, Name: a.Name, Text: a.Value.Text})
		}
	}
	for _, child := range e.Children {
		out.Children = append(out.Children, exportElement(child))
	}
	return out
}
