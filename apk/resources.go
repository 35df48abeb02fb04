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
	name, parse := binaryTableName, res.BinaryStrings
	if p.module != "" {
		name, parse = protoTableName, res.ProtoStrings
	}
	if p.get(name) == nil {
		return nil, nil
	}
	data, err := p.ReadFile(name)
	if err != nil {
		return nil, err
	}
	strings, err := parse(data)
	if err != nil {
		return nil, p.malformed(name, err)
	}
	return strings, nil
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
