package extract

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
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

// keepLoaded keeps the libraries that a method loads: those that it names, or if it names none, all.
func (n *needs) keepLoaded(m *callgraph.Method, code *dexfmt.Code) {
	// The platform's methods come last among a site's targets.
	if !slices.ContainsFunc(m.Sites, func(s callgraph.Site) bool {
		return len(s.Targets) > 0 && strings.Contains(s.Targets[len(s.Targets)-1].Name, ";->loadLibrary(")
	}) {
		return
	}
	var names []string
	for _, in := range code.Insns {
		if in.Op.Ref() == dexfmt.StringRef {
			if name := "lib" + code.Pool.String(dexfmt.StringID(in.Ref)) + ".so"; n.files["lib/"+n.graph.ABI+"/"+name] != nil {
				names = append(names, name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		if isLibrary(name, n.graph.ABI) && (names == nil || slices.Contains(names, path.Base(name))) {
			n.keepLibrary(path.Base(name))
		}
	}
}

// keepLibrary keeps what a library asks for as it is loaded. Registering a method that is not declared is an error.
func (n *needs) keepLibrary(name string) {
	if n.libraries[name] || n.graph.JNI == nil {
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
