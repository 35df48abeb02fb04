package resolve

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// ART spells a method "com.x.A.f", or "void com.x.A.f(int)". Code that several methods share is marked [DEDUPED].
var methodSymbol = regexp.MustCompile(`^(?:[^\s(:]+ )?([^\s(:]+\.[^\s(:.]+)(?:\([^()]*\))?( ?\[DEDUPED\])?$`)

func methodName(symbol string) (name string, isMethod bool) {
	parts := methodSymbol.FindStringSubmatch(symbol)
	if parts == nil {
		return symbol, false
	}
	return parts[1] + parts[2], true
}

// interpreted returns the frames of an offset in a dex file's container. The symbol is simpleperf's, or empty.
func (r *resolver) interpreted(l *library, frame sampled.Frame, symbol perfdata.Symbol) []sampled.Frame {
	frame.Kind = sampled.Interpreted
	frame.Name, _ = methodName(symbol.Name)
	method, pc := r.methodAt(l, frame.Address, symbol)
	if method == nil {
		frame.Layer = methodLayer(l.path, frame.Name)
		r.unobfuscate(&frame)
		return []sampled.Frame{frame}
	}
	r.ofApp(&frame, method)
	places := method.Frames(pc)
	frames := make([]sampled.Frame, len(places))
	for i, p := range places {
		frames[i] = frame
		frames[i].Name, frames[i].File, frames[i].Line = dexsym.JavaName(p.Member), p.File, int32(p.Line)
		frames[i].Inlined = i < len(places)-1
	}
	return frames
}

// compiled returns the frame of a method's machine code, of which only the name is known.
func (r *resolver) compiled(l *library, frame sampled.Frame, name string) sampled.Frame {
	frame.Kind, frame.Name = sampled.Compiled, name
	home := l.path
	if l.content != oatCode {
		// As in simpleperf, a method that was also interpreted keeps one library, so that its time adds up.
		frame.Kind, home = sampled.JIT, r.dexFileOf(name)
		if frame.Library = home; home == "" {
			frame.Library = jitLibrary(l.path)
		}
	}
	frame.Layer = methodLayer(home, name)
	var overloads []*dexsym.Method
	if r.index != nil && (home == "" || frame.Layer != sampled.Framework && !r.ofAnotherApp(home)) && !r.misfits(home) {
		overloads = r.index.Named(name)
	}
	if len(overloads) != 1 {
		if len(overloads) > 0 && frame.Layer == sampled.Framework {
			frame.Layer = sampled.App
		}
		r.usedApp = r.usedApp || len(overloads) > 0
		if frame.Name = commonName(overloads); frame.Name == "" {
			frame.Name = name
			r.unobfuscate(&frame)
		}
		return frame
	}
	r.ofApp(&frame, overloads[0])
	places := overloads[0].Frames(-1)
	outermost := places[len(places)-1]
	frame.Name, frame.File = dexsym.JavaName(outermost.Member), outermost.File
	return frame
}

// commonName returns the source's name of some methods, or "" unless they have the same.
func commonName(methods []*dexsym.Method) (name string) {
	for _, m := range methods {
		original := dexsym.JavaName(m.Original().Member)
		if name != "" && original != name {
			return ""
		}
		name = original
	}
	return name
}

func (r *resolver) ofApp(frame *sampled.Frame, method *dexsym.Method) {
	r.usedApp = true
	frame.Layer, frame.Method = sampled.App, method.Member().String()
	if method.Probes() {
		frame.Layer = sampled.Probes
	}
}

// unobfuscate gives the source's name to a method whose signature is unknown. Where that leaves a choice, only the
// class is renamed.
func (r *resolver) unobfuscate(frame *sampled.Frame) {
	dot := strings.LastIndexByte(frame.Name, '.')
	if r.Mapping == nil || dot < 0 || frame.Layer != sampled.App {
		return
	}
	class := "L" + strings.ReplaceAll(frame.Name[:dot], ".", "/") + ";"
	frame.Name = dexsym.JavaName(r.Mapping.Method(class, frame.Name[dot+1:], "").Member)
}

func (r *resolver) dexFileOf(name string) string {
	if r.dexOf == nil {
		r.dexOf = map[string]string{}
		for _, file := range slices.Backward(slices.Sorted(maps.Keys(r.file.Files))) {
			if object := r.file.Files[file]; object.Kind == perfdata.DexObject {
				for _, symbol := range object.Symbols {
					r.dexOf[symbol.Name] = file
				}
			}
		}
	}
	return r.dexOf[name]
}

// jitLibrary returns what simpleperf calls a file of the JIT's symbols.
func jitLibrary(file string) string {
	switch {
	case strings.Contains(file, "_jit_app_cache"):
		return "[JIT app cache]"
	case strings.Contains(file, "_jit_zygote_cache"):
		return "[JIT zygote cache]"
	case path.Ext(file) == ".map":
		return file
	}
	return "[JIT cache]"
}

var (
	frameworkFile  = regexp.MustCompile(`[/@](framework|javalib)[/@]|/boot(-[^/]*)?\.(oat|vdex)$`)
	frameworkClass = regexp.MustCompile(`^(javax?|sun|jdk|libcore|dalvik|android|org\.(json|xml|xmlpull|w3c|apache\.harmony)|` +
		`com\.android\.(internal|server|org|okhttp|icu|i18n))\.`)
	bundledClass = regexp.MustCompile(`^android\.(support|arch|databinding)\.`)
)

// methodLayer goes by the file that a method is from, or by its name where that is "".
func methodLayer(file, name string) sampled.Layer {
	switch {
	case strings.HasPrefix(name, "dexwright.runtime."):
		return sampled.Probes
	case file == "" && name == "":
		return sampled.Bytecode
	case frameworkFile.MatchString(file), file == "" && frameworkClass.MatchString(name) && !bundledClass.MatchString(name):
		return sampled.Framework
	}
	return sampled.App
}
