package declared

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
)

// Where libraries look for a class that a resource names without its package.
var (
	preferencePackages    = []string{"androidx.preference.", "android.support.v7.preference.", "android.support.v14.preference."}
	layoutManagerPackages = []string{"androidx.recyclerview.widget.", "android.support.v7.widget."}
)

// The attributes in the android namespace that name code. The rest are texts and files, or name a component that the
// manifest has too.
var (
	propertyAttrs = []uint32{attrPropertyName, attrPropertyXName, attrPropertyYName}
	codeAttrs     = append([]uint32{attrName, attrFragment, attrInputMethod, attrActionViewClass, attrActionProviderClass, attrOnClick}, propertyAttrs...)
)

// readTable also takes each string that looks like a class, since a theme or style may hand it to any view.
func (r *reader) readTable(p *apk.Part) {
	table, err := p.ReadStrings()
	if err != nil {
		r.warn(err)
	}
	files := map[string]bool{}
	for _, name := range p.FileNames() {
		files[name] = true
	}
	for id, values := range table {
		r.strings[id] = append(r.strings[id], values...)
		for _, value := range values {
			if files[value] {
				r.files[value] = true
			} else if isQualified(value) {
				r.inflate(value)
			}
		}
	}
}

// readResources reads the compiled XML files. Shrinkers move and rename these, so only the table tells which they are;
// the usual place counts too, in case the table is broken.
func (r *reader) readResources(p *apk.Part) {
	for _, name := range p.FileNames() {
		named := strings.HasSuffix(name, ".xml")
		switch {
		case named && (r.files[name] || strings.HasPrefix(name, "res/")):
		case r.files[name] && bytes.Equal(head(p, name, 4), []byte{3, 0, 8, 0}):
		default:
			continue
		}
		root, err := p.ReadXML(name)
		if err == nil {
			r.addElement(root)
		} else if !isRaw(p, name) {
			r.warn(err)
		}
	}
}

// head returns nothing for a damaged file.
func head(p *apk.Part, name string, n int) []byte {
	data, _ := p.ReadHead(name, n)
	return data
}

// isRaw reports whether a file was packed as it is rather than compiled.
func isRaw(p *apk.Part, name string) bool {
	const bomsAndSpace = "\xef\xbb\xbf\xfe\xff\x00 \t\r\n"
	return strings.HasPrefix(name, "res/raw") || bytes.HasPrefix(bytes.TrimLeft(head(p, name, 256), bomsAndSpace), []byte("<"))
}

func (r *reader) addElement(e apk.Element) {
	if isQualified(e.Name) {
		r.inflate(e.Name)
	} else if strings.Contains(e.Name, "Preference") {
		r.inflateIn(preferencePackages, e.Name)
	}
	for _, a := range e.Attrs {
		if a.ID>>24 == 1 && !slices.Contains(codeAttrs, a.ID) {
			continue
		}
		for _, value := range r.values(a) {
			r.addAttr(a, value)
		}
	}
	for _, child := range e.Children {
		r.addElement(child)
	}
}

func (r *reader) addAttr(a apk.Attr, value string) {
	switch class := r.absolute(value); {
	case r.files[value] || !isName(class):
	case a.ID == attrOnClick:
		r.names.Handlers = append(r.names.Handlers, value)
	case slices.Contains(propertyAttrs, a.ID):
		r.names.Properties = append(r.names.Properties, value)
	case isQualified(class), a.Name == "class":
		r.inflate(class)
	case a.Name == "layoutManager":
		r.inflateIn(layoutManagerPackages, class)
	}
}

func (r *reader) inflate(class string) { r.inflated[descriptor(class)] = true }

func (r *reader) inflateIn(packages []string, class string) {
	for _, prefix := range packages {
		r.inflate(prefix + class)
	}
}
