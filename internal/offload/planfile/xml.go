package planfile

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"
)

type xmlMethod struct {
	Class      string    `xml:"class,attr"`
	Name       string    `xml:"name,attr"`
	Static     bool      `xml:"static,attr"`
	Rank       int       `xml:"rank,attr"`
	Chosen     *bool     `xml:"chosen,attr"`
	MainThread bool      `xml:"main_thread,attr"`
	Params     []xmlNode `xml:"params"`
	Statics    []xmlNode `xml:"static"`
}

type xmlNode struct {
	ID       int       `xml:"id,attr"`
	Class    string    `xml:"class,attr"`
	Name     string    `xml:"name,attr"`
	Type     string    `xml:"type,attr"`
	Contains int       `xml:"contains,attr"`
	Access   string    `xml:"access,attr"`
	Fields   []xmlNode `xml:"field"`
}

func readXML(in io.Reader) (*Plan, int, error) {
	var file struct {
		XMLName  xml.Name    `xml:"package"`
		Version  int         `xml:"version,attr"`
		ID       string      `xml:"id,attr"`
		Original string      `xml:"original,attr"`
		Analysis Analysis    `xml:"analysis"`
		Methods  []xmlMethod `xml:"method"`
	}
	decoder := xml.NewDecoder(in)
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	if err := decoder.Decode(&file); err != nil && file.XMLName.Local == "" {
		return nil, 0, errNoPlan
	} else if err != nil {
		return nil, file.Version, err
	}
	plan := &Plan{Fingerprint: file.ID, Original: file.Original, Analysis: file.Analysis, Coarse: true}
	for _, m := range file.Methods {
		if isChosen(m.Chosen, m.Rank > 0) {
			plan.Methods = append(plan.Methods, m.method())
		}
	}
	return plan, file.Version, nil
}

func (x *xmlMethod) method() Method {
	m := Method{Name: descriptor(x.Class) + "->" + x.Name, MainThread: x.MainThread}
	for _, n := range x.Params {
		switch {
		case x.Static:
			n.gather(&m, "arg"+strconv.Itoa(n.ID))
		case n.ID == 0:
			n.gather(&m, "this")
		default:
			n.gather(&m, "arg"+strconv.Itoa(n.ID-1))
		}
	}
	for _, n := range x.Statics {
		n.gather(&m, descriptor(n.Class)+"->"+n.Name+":"+descriptor(n.Type))
	}
	return m
}

// gather gives m the paths that end at the node or below it.
func (n *xmlNode) gather(m *Method, path string) {
	end := path
	if n.Contains < 0 && primitives[n.Type] == "" && n.Type != "java.lang.String" {
		end += ".*"
	}
	if strings.Contains(n.Access, "read") {
		m.Reads = append(m.Reads, end)
	}
	if strings.Contains(n.Access, "write") {
		m.Writes = append(m.Writes, end)
	}
	for _, field := range n.Fields {
		if field.Name == "[]" {
			field.gather(m, path+field.Name)
		} else {
			field.gather(m, path+"."+field.Name)
		}
	}
}

var primitives = map[string]string{
	"boolean": "Z", "byte": "B", "char": "C", "short": "S", "int": "I", "long": "J", "float": "F", "double": "D",
}

func descriptor(javaType string) string {
	if element, isArray := strings.CutSuffix(javaType, "[]"); isArray {
		return "[" + descriptor(element)
	}
	if letter := primitives[javaType]; letter != "" {
		return letter
	}
	return "L" + strings.ReplaceAll(javaType, ".", "/") + ";"
}
