// Package res reads Android's compiled XML and resource tables, in the binary
// form of an APK and in the protocol buffers of an app bundle.
//
// Both forms give the same tree of [Element]. Attributes of the android
// namespace are found by resource id, as Android finds them, because shrinkers
// and obfuscators blank or falsify their names.
package res

import (
	"fmt"
	"iter"
)

const (
	// maxDepth bounds the nesting of elements; real manifests stay below ten.
	maxDepth = 256
	// maxNodes bounds elements and attributes together, since two bytes of input can make one.
	maxNodes = 1 << 18
	// maxHops bounds a chain of references, as on Android.
	maxHops = 20
)

var errTooManyNodes = fmt.Errorf("has more than %d elements and attributes", maxNodes)

// Element is an XML element.
type Element struct {
	Name     string
	Attrs    []Attr
	Children []*Element
	// Content is the first text directly inside it.
	Content string
}

// Attr is an attribute. ID is zero for one that is not a resource.
type Attr struct {
	Namespace, Name string
	ID              uint32
	Value           Value
}

// Type tells which field of a [Value] holds it.
type Type uint8

// The types that a manifest's readers tell apart.
const (
	Other     Type = iota // null, a float, a dimension or the like
	String                // in Text
	Int                   // in Data; a boolean is zero or not
	Reference             // Data is a resource id
)

// Value is the value of an attribute or resource.
type Value struct {
	Type Type
	Data uint32
	Text string
}

// ByID returns the attribute with a resource id.
func (e *Element) ByID(id uint32) (Value, bool) {
	for _, a := range e.Attrs {
		if a.ID == id {
			return a.Value, true
		}
	}
	return Value{}, false
}

// Text returns the string in an attribute without a namespace, such as package.
func (e *Element) Text(name string) string {
	for _, a := range e.Attrs {
		if a.Namespace == "" && a.Name == name {
			return a.Value.Text
		}
	}
	return ""
}

// All yields the children with a name.
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, c := range e.Children {
			if c.Name == name && !yield(c) {
				return
			}
		}
	}
}

// Lookup returns a resource's value in the default configuration, or else in
// the first that has one.
type Lookup func(id uint32) (Value, error)

// Resolve follows references until it reaches a value.
func Resolve(v Value, lookup Lookup) (Value, error) {
	first := v.Data
	for hops := 0; v.Type == Reference; hops++ {
		if hops == maxHops {
			return Value{}, fmt.Errorf("resource 0x%08x refers to itself", first)
		}
		var err error
		if v, err = lookup(v.Data); err != nil {
			return Value{}, err
		}
	}
	return v, nil
}

func notFound(id uint32) error {
	return fmt.Errorf("resource 0x%08x has no value in the resource table", id)
}
