package callgraph

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/jni"
)

// preferredABIs is in the order in which they are chosen.
var preferredABIs = []string{"arm64-v8a", "armeabi-v7a", "armeabi", "x86_64", "x86", "riscv64", "mips64", "mips"}

// analyseLibraries returns nil for an app without libraries.
func analyseLibraries(ctx context.Context, app *apk.App, abi string) (*jni.Report, error) {
	var folders []string
	for _, part := range app.Parts() {
		for _, name := range part.FileNames() {
			if strings.HasSuffix(name, ".so") {
				folders = append(folders, "/"+name[:strings.LastIndexByte(name, '/')+1])
			}
		}
	}
	if abi == "" && folders == nil {
		return nil, nil
	}
	input, err := jni.Find(app)
	if err != nil {
		return nil, err
	}
	for _, name := range preferredABIs {
		if abi == "" && slices.Contains(folders, "/lib/"+name+"/") {
			abi = name
		}
	}
	return jni.Analyze(ctx, input, abi)
}

// bindNatives gives the native methods their functions.
func (b *builder) bindNatives(report *jni.Report) {
	b.Warnings = append(b.Warnings, report.Warnings()...)
	for _, name := range preferredABIs {
		if i := slices.IndexFunc(report.ABIs, func(a jni.ABI) bool { return a.Name == name }); i >= 0 && b.JNI == nil {
			b.ABI, b.JNI = name, &report.ABIs[i].Result
		}
	}
	for i := 0; b.JNI != nil && i < len(b.JNI.Natives); i++ {
		if m := b.Method(b.JNI.Natives[i].Method); m != nil && m.is(dexfmt.Native) {
			m.Native = append(m.Native, &b.JNI.Natives[i])
		}
	}
}

// A jniUse is the app's and the platform's members that one JNI call may name.
type jniUse struct {
	class  *Class
	refs   []*ref
	fields []*Field
	// vague is set if a part of the name is not known.
	vague bool
}

// parseUse looks up a name in which an unknown part is "?".
func (b *builder) parseUse(name string) (u jniUse) {
	class, rest, isMember := strings.Cut(name, "->")
	u.vague = strings.Contains(name, "?")
	if class != "?" {
		u.class = b.class(class)
	}
	if !isMember {
		return u
	}
	simple, typ, isField := strings.Cut(rest, ":")
	if i := strings.IndexAny(rest, "(?"); !isField && i >= 0 {
		simple, typ = rest[:i], rest[i:]
	}
	switch {
	case u.class != nil && !u.vague && isField:
		u.fields = []*Field{b.resolveField(u.class, rest)}
	case u.class != nil && !u.vague:
		u.refs = []*ref{b.ref(u.class, b.selectorOf(simple, typ))}
	default:
		b.indexNames()
		for _, f := range b.fieldsByName[simple] {
			if isField && (u.class == nil || u.class.Extends(f.Class)) {
				u.fields = append(u.fields, f)
			}
		}
		for _, m := range b.methodsByName[simple] {
			matches := strings.Contains(typ, "?") || typ == m.selector.prototype.text
			if !isField && matches && (u.class == nil || u.class.Extends(m.Class)) && (u.class != nil || simple != "<init>") {
				u.refs = append(u.refs, b.ref(m.Class, m.selector))
			}
		}
	}
	return u
}

var typeDescriptor = regexp.MustCompile(`\[*(L[^;]*;|[^\[()])`)

// selectorOf returns the selector for a method that the dex files may not have named yet.
func (g *Graph) selectorOf(name, proto string) *selector {
	if g.selectors[name+proto] == nil {
		p := &prototype{text: proto}
		for _, typ := range typeDescriptor.FindAllString(proto, -1) {
			p.params = append(p.params, g.class(typ))
		}
		if n := len(p.params); n > 0 {
			p.params, p.result = p.params[:n-1], p.params[n-1]
		}
		g.selectors[name+proto] = &selector{text: name + proto, name: name, prototype: p}
	}
	return g.selectors[name+proto]
}

func callsJava(function string) bool {
	return strings.HasPrefix(function, "Call") || strings.HasPrefix(function, "NewObject") && function != "NewObjectArray"
}

// useFromNative does what a JNI function does with what it names. A method that is only looked up counts as called,
// since its id may be kept for a call that could not be followed.
func (b *builder) useFromNative(in *indirection, function, name string) {
	u := b.parseUse(name)
	if u.class != nil && function != "RegisterNatives" {
		b.initialiseFrom(in, u.class)
		b.put(b.mirror(u.class), b.platform)
	}
	for _, r := range u.refs {
		in.include(b.callIndirectly(r))
		if m := r.declared; m != nil && strings.HasPrefix(function, "CallNonvirtual") && !m.is(dexfmt.Abstract) {
			b.callOn(in, b.vagueObject(open, m.Class), m)
		}
	}
	for _, f := range u.fields {
		b.expose(f)
	}
	switch {
	case u.vague && (callsJava(function) || function == "AllocObject"):
		in.unknown = unresolvedJNI
		b.blind = b.blind || !strings.HasPrefix(function, "Call")
	case u.vague && strings.HasSuffix(function, "ObjectField") && u.fields == nil:
		b.exposeAll(b.fromPlatform(b.object))
	case u.class != nil && function == "AllocObject" && u.class.isConcrete():
		b.put(b.instantiate(u.class), b.platform)
	case u.class != nil && function == "ThrowNew":
		if made := b.construct(in, u.class, func(m *Method) bool { return m.selector.text == "<init>("+stringType+")V" }); made != nil {
			b.put(made, b.platform)
		}
	}
}

// nativeDoubt says why a native method may call more than its summaries show, if it may.
func nativeDoubt(m *Method) string {
	if len(m.Native) == 0 {
		return unboundNative
	}
	for _, n := range m.Native {
		if !n.Analysed {
			return foreignNative
		}
		if n.Unresolved > 0 || n.Limited {
			return unresolvedJNI
		}
	}
	return ""
}

func (b *builder) analyseNative(m *Method) {
	b.callPlatform(m.params, m.selector.result, m.result)
	in := &indirection{unknown: nativeDoubt(m)}
	m.indirect = map[value]*indirection{0: in}
	if in.unknown != "" {
		b.flow(b.fromAnywhere(m.selector.result), m.result)
		for _, param := range m.params {
			b.exposeAll(param)
		}
	}
	for _, n := range m.Native {
		for _, use := range n.Uses {
			b.useFromNative(in, use.Function, use.Name)
		}
	}
}

// enterFromLibraries starts what libraries call when they are loaded, or from functions to which no known call leads,
// such as those of their own threads.
func (b *builder) enterFromLibraries() *indirection {
	in := new(indirection)
	for i := 0; b.JNI != nil && i < len(b.JNI.Calls); i++ {
		if c := &b.JNI.Calls[i]; c.OnLoad || len(c.From) == 0 {
			for _, name := range c.Names {
				b.useFromNative(in, c.Function, name)
			}
		}
	}
	return in
}

// nativeSite resolves, by the class hierarchy, the calls of a native method that is not reachable.
func (b *builder) nativeSite(m *Method) *indirection {
	in := &indirection{unknown: nativeDoubt(m)}
	for _, n := range m.Native {
		for _, use := range n.Uses {
			in.include(b.namedByNative(use))
		}
	}
	return in
}

func (b *builder) namedByNative(use elfarm.Use) *indirection {
	in, u := new(indirection), b.parseUse(use.Name)
	if u.vague && callsJava(use.Function) {
		in.unknown = unresolvedJNI
	}
	if u.class != nil {
		in.targets = slices.Clone(u.class.initialisers())
	}
	for _, r := range u.refs {
		in.targets = append(in.targets, b.byHierarchy(r)...)
	}
	return in
}
