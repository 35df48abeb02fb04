package extract

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/callgraph"
	"github.com/dexwright/dexwright/internal/offload/statepath"
)

// keepNative keeps what a native method names through JNI, and its library.
func (n *needs) keepNative(m *callgraph.Method) {
	n.keepCode(m.Class.Init) // It usually loads the library.
	for _, native := range m.Native {
		n.keepLibrary(native.Library)
		for _, use := range native.Uses {
			n.keepNamed(use.Name)
		}
	}
}

// keepLibrary keeps what a library asks for as it is loaded. Registering a method that is not declared is an error.
func (n *needs) keepLibrary(name string) {
	if n.libraries[name] {
		return
	}
	n.libraries[name] = true
	for _, native := range n.graph.JNI.Natives {
		if native.Library == name && native.Registered {
			n.keepNamed(native.Method)
		}
	}
	for _, call := range n.graph.JNI.Calls {
		if call.Library != name || !call.OnLoad {
			continue
		}
		for _, named := range call.Names {
			n.keepNamed(named)
			if strings.HasPrefix(call.Function, "Call") || strings.HasPrefix(call.Function, "NewObject") {
				n.keepCode(n.graph.Method(named))
			}
		}
	}
}

// keepNamed lets native code find a class, method or field. Where the class is unknown, any of the app's may be meant.
func (n *needs) keepNamed(name string) {
	class, member, _ := statepath.Member(name)
	switch {
	case member == "":
		n.keepClass(n.class(class))
	case class == "?":
		for _, c := range n.graph.Classes {
			full := c.Name + name[len(class):]
			if n.graph.Method(full) != nil || slices.ContainsFunc(c.Fields, func(f *callgraph.Field) bool { return f.Name == full }) {
				n.keepNamed(full)
			}
		}
	case strings.Contains(name, "("):
		n.dispatched[nameAndProto(name)] = true
		n.keepCalled(name)
	default:
		n.keepClass(n.class(class))
		n.keepField(n.graph.FieldNamed(name))
	}
}
