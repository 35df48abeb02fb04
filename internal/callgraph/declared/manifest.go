package declared

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dexwright/dexwright/apk"
)

const manifestName = "AndroidManifest.xml"

// Resource ids of attributes in the android namespace.
const (
	attrName                = 0x01010003
	attrValue               = 0x01010024
	attrResource            = 0x01010025
	attrInputMethod         = 0x01010168
	attrTargetActivity      = 0x01010202
	attrOnClick             = 0x0101026f
	attrBackupAgent         = 0x0101027f
	attrPropertyName        = 0x010102e1
	attrFragment            = 0x010102e3
	attrActionViewClass     = 0x010102fc
	attrActionProviderClass = 0x01010389
	attrPropertyXName       = 0x01010474
	attrPropertyYName       = 0x01010475
	attrAppComponentFactory = 0x0101057a
	attrZygotePreloadName   = 0x0101059d
)

const metaData = "meta-data"

type place struct {
	element string
	attr    uint32
}

// kinds gives the kind of component that each place in a manifest names.
var kinds = map[place]string{
	{"application", attrName}:                "application",
	{"application", attrBackupAgent}:         "backup agent",
	{"application", attrAppComponentFactory}: "component factory",
	{"application", attrZygotePreloadName}:   "zygote preload",
	{"process", attrName}:                    "application",
	{"activity", attrName}:                   "activity",
	{"activity-alias", attrTargetActivity}:   "activity",
	{"service", attrName}:                    "service",
	{"receiver", attrName}:                   "receiver",
	{"provider", attrName}:                   "provider",
	{"instrumentation", attrName}:            "instrumentation",
	{"meta-data", attrName}:                  metaData,
	{"meta-data", attrValue}:                 metaData,
	{"meta-data", attrResource}:              metaData,
}

func (r *reader) readManifest(p *apk.Part) error {
	root, err := p.ReadXML(manifestName)
	if err != nil {
		return err
	}
	r.addComponents(p, root)
	return nil
}

func (r *reader) addComponents(p *apk.Part, e apk.Element) {
	if e.Name == "queries" { // It names other apps' providers.
		return
	}
	for _, a := range e.Attrs {
		kind := kinds[place{e.Name, a.ID}]
		if kind == "" {
			continue
		}
		values := r.values(a)
		if len(values) == 0 && kind != metaData {
			r.names.Warnings = append(r.names.Warnings,
				fmt.Sprintf("%s: %s: the class of a <%s> is unknown, as resource 0x%08x has no string", p.Name, manifestName, e.Name, a.Ref))
		}
		for _, value := range values {
			r.addComponent(kind, value)
		}
	}
	for _, child := range e.Children {
		r.addComponents(p, child)
	}
}

func (r *reader) addComponent(kind, value string) {
	add := func(class string) {
		r.names.Components = append(r.names.Components, Component{kind, descriptor(class)})
	}
	switch {
	case kind == metaData:
		// Libraries put lists here, and Firebase a prefix with a colon.
		for word := range strings.FieldsFuncSeq(value, isSeparator) {
			if class := r.absolute(word); isQualified(class) {
				add(class)
			}
		}
	case strings.Contains(value, "."):
		add(r.absolute(value))
	case value != "":
		add(r.absolute("." + value))
	}
}

func isSeparator(c rune) bool { return strings.ContainsRune(":;,|", c) || unicode.IsSpace(c) }

// absolute puts the app's package before a name that starts with a dot.
func (r *reader) absolute(class string) string {
	if strings.HasPrefix(class, ".") {
		return r.names.Package + class
	}
	return class
}
