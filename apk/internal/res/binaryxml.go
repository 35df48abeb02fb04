package res

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// ParseBinaryXML returns the root element of an APK's compiled XML file.
func ParseBinaryXML(data []byte) (*Element, error) {
	if bytes.HasPrefix(bytes.TrimLeft(data, "\xef\xbb\xbf \t\r\n"), []byte("<")) {
		return nil, errors.New("is text rather than compiled XML, as in a library or a source archive")
	}
	// Android does not look at the type of the outer chunk, so some apps falsify it.
	file, err := readChunk(data, 0)
	if err != nil {
		return nil, err
	}
	var p xmlParser
	if err := file.each(p.visit); err != nil {
		return nil, err
	}
	if p.root == nil {
		return nil, errors.New("holds no element")
	}
	return p.root, nil
}

type xmlParser struct {
	strings pool
	ids     []byte // the resource id of each of the first strings
	root    *Element
	open    []*Element
	nodes   int
}

func (p *xmlParser) visit(c chunk) (done bool, err error) {
	switch {
	case c.kind == chunkStrings && p.root == nil:
		p.strings, err = readPool(c)
	case c.kind == chunkResourceMap && p.root == nil:
		p.ids = c.body()
	case c.kind == chunkStartElement:
		err = p.start(c)
	case c.kind == chunkText && len(p.open) > 0 && len(c.body()) >= 4:
		if e := p.open[len(p.open)-1]; e.Content == "" {
			e.Content = p.strings.get(le.Uint32(c.body()))
		}
	case c.kind == chunkEndElement && len(p.open) > 0:
		p.open = p.open[:len(p.open)-1]
		done = len(p.open) == 0
	}
	return done, err
}

func (p *xmlParser) start(c chunk) error {
	const elementLen, attrLen = 20, 20
	b := c.body()
	if len(b) < elementLen {
		return c.malformed("element")
	}
	if len(p.open) == maxDepth {
		return fmt.Errorf("elements nest more than %d deep at offset %d", maxDepth, c.offset)
	}
	first, stride, count := int(le.Uint16(b[8:])), int(le.Uint16(b[10:])), int(le.Uint16(b[12:]))
	if count > 0 && (stride < attrLen || int64(first)+int64(count-1)*int64(stride)+attrLen > int64(len(b))) {
		return c.malformed("attribute list")
	}
	if p.nodes += 1 + count; p.nodes > maxNodes {
		return errTooManyNodes
	}
	e := &Element{Name: p.strings.get(le.Uint32(b[4:]))}
	e.Attrs = slices.Grow(e.Attrs, count)
	for i := range count {
		e.Attrs = append(e.Attrs, p.attr(b[first+i*stride:]))
	}
	if p.root == nil {
		p.root = e
	} else {
		parent := p.open[len(p.open)-1]
		parent.Children = append(parent.Children, e)
	}
	p.open = append(p.open, e)
	return nil
}

func (p *xmlParser) attr(b []byte) Attr {
	name := le.Uint32(b[4:])
	a := Attr{
		Namespace: p.strings.get(le.Uint32(b)),
		Name:      p.strings.get(name),
		Value:     p.strings.value(b[15], le.Uint32(b[16:])),
	}
	if uint64(name) < uint64(len(p.ids)/4) {
		a.ID = le.Uint32(p.ids[int(name)*4:])
	}
	// Android reads attributes without an id from their raw text.
	if raw := le.Uint32(b[8:]); a.ID == 0 && raw != noIndex {
		a.Value.Text = p.strings.get(raw)
	}
	return a
}
