package calibrate

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/textfile"
)

const profileFile = "power_profile.xml"

// An element is one of a profile, from text or from compiled XML.
type element struct {
	XMLName  xml.Name
	Name     string    `xml:"name,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// below returns the grandchildren with a tag, of the children with another.
func (e element) below(child, grandchild string) (found []element) {
	for _, c := range e.Children {
		for _, g := range c.Children {
			if c.XMLName.Local == child && g.XMLName.Local == grandchild {
				found = append(found, g)
			}
		}
	}
	return found
}

// readProfile returns the values of a profile, and the name of its device.
func readProfile(file string) (profile, string, error) {
	root, err := readRoot(file)
	if err != nil {
		return nil, "", err
	}
	p, err := valuesOf(root)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", file, err)
	}
	return p, root.Name, nil
}

func readRoot(file string) (element, error) {
	f, err := os.Open(file)
	if err != nil {
		return element{}, err
	}
	defer f.Close() //nolint:errcheck // Nothing was written.
	// A file that cannot be read so, such as a pipe, is taken for text.
	head := make([]byte, 4)
	_, _ = f.ReadAt(head, 0)
	switch string(head) {
	case "PK\x03\x04":
		return rootInAPK(file)
	case "\x03\x00\x08\x00":
		return element{}, fmt.Errorf("%s: is compiled XML: name the APK that it came from", file)
	}
	text, err := textfile.ReadFrom(f, file)
	if err != nil {
		return element{}, err
	}
	root, err := parseXML(text)
	if err != nil {
		return element{}, fmt.Errorf("%s: %w", file, err)
	}
	return root, nil
}

func parseXML(text string) (root element, err error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "<") {
		return root, errors.New("is neither a " + profileFile + " nor an APK: name a power log with --power")
	}
	// Other encodings differ from UTF-8 only in comments, and UTF-16 has been converted, whatever the text declares.
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return root, errors.New("holds no element")
	} else if err != nil {
		return root, err
	}
	return root, nil
}

func rootInAPK(file string) (element, error) {
	app, err := apk.Open(file)
	if err != nil {
		return element{}, err
	}
	defer app.Close()
	part := app.Parts()[0]
	for _, name := range part.FileNames() {
		if path.Base(name) == profileFile {
			root, err := part.ReadXML(name)
			return fromCompiled(root), err
		}
	}
	return element{}, fmt.Errorf("%s: has no %s: name the phone's framework-res.apk, or the overlay that replaces its profile", file, profileFile)
}

func fromCompiled(compiled apk.Element) element {
	e := element{XMLName: xml.Name{Local: compiled.Name}, Text: compiled.Text}
	for _, attribute := range compiled.Attrs {
		if attribute.Name == "name" {
			e.Name = attribute.Text
		}
	}
	for _, child := range compiled.Children {
		e.Children = append(e.Children, fromCompiled(child))
	}
	return e
}

func valuesOf(root element) (profile, error) {
	if root.XMLName.Local != "device" {
		return nil, fmt.Errorf("begins with <%s>, and a %s with <device>", root.XMLName.Local, profileFile)
	}
	// As on Android, a key that comes again replaces its value.
	keyed := map[string][]element{}
	for _, e := range root.Children {
		switch e.XMLName.Local {
		case "item":
			keyed[e.Name] = []element{e}
		case "array":
			keyed[e.Name] = e.Children
		case "modem":
			// Newer profiles have these in place of the controller's keys, once for each kind of network.
			if receive, transmit := e.below("active", "receive"), e.below("active", "transmit"); len(receive) > 0 {
				keyed["modem.rx"], keyed["modem.tx"] = receive, transmit
			}
		}
	}
	p := profile{}
	for _, key := range slices.Sorted(maps.Keys(keyed)) {
		for _, value := range keyed[key] {
			text := strings.TrimSpace(value.Text)
			if text == "" {
				continue
			}
			v, err := strconv.ParseFloat(text, 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, fmt.Errorf("%q has the value %.40q: write a number, with a decimal point", key, text)
			}
			p[key] = append(p[key], v)
		}
	}
	return p, nil
}
