package resolve

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/elfsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

const noLibrary = "[unknown]"

// A content is what a mapping holds.
type content uint8

const (
	machineCode content = iota
	dexCode             // an apk, jar, vdex or dex
	oatCode             // methods compiled ahead of time
	jitCode             // one of simpleperf's files of the JIT's symbols
	madeCode            // memory of no file, which a perf map may describe
)

type libraryKey struct{ path, buildID string }

// A place is an address in a library, and whether it is that after a call.
type place struct {
	address uint64
	returns bool
}

// A library is a mapped file, with what has been learnt of it so far.
type library struct {
	libraryKey
	content content
	// object is what simpleperf stored of it, or nil.
	object *perfdata.Object
	// elf is the file itself, once it has been sought. refused says that a warning tells why there is none.
	elf             *elfsym.File
	elfPath         string
	sought, refused bool
	// unnamed says that a frame in it has no name.
	unnamed bool
	// stripped is read for a libart in which a function has no symbol.
	stripped *stripped
	// perfMap is that of a process's madeCode.
	perfMap []perfdata.Symbol
	fit     fit
	frames  map[place][]sampled.FrameID
}

var extractedDex = regexp.MustCompile(`dalvik-(\S+) extracted in memory from (.*?)(?:!classes\d*\.dex)?(?:\]| \(deleted\))?$`)

func (r *resolver) newRegion(m *perfdata.Mmap) region {
	name, offset := m.Path, m.Offset
	if parts := extractedDex.FindStringSubmatch(name); parts != nil {
		name = parts[2] + "!/" + parts[1]
	}
	if name == "//anon" {
		name = noLibrary
	}
	if !m.Data && isZip(name) {
		name, offset = r.libraryInZip(name, offset)
	}
	l := r.library(libraryKey{name, cmp.Or(m.BuildID, r.file.BuildIDs[name])})
	if m.Prot&perfdata.ProtJIT != 0 {
		l.content = jitCode
	}
	return region{start: m.Start, end: m.Start + m.Size, offset: offset, mapped: m.Start, library: l}
}

func (r *resolver) library(key libraryKey) *library {
	l := r.libraries[key]
	if l == nil {
		l = &library{libraryKey: key, content: contentOf(key.path), frames: map[place][]sampled.FrameID{}}
		r.libraries[key] = l
	}
	return l
}

func isZip(name string) bool {
	return slices.Contains([]string{".apk", ".jar", ".zip"}, path.Ext(name))
}

func contentOf(name string) content {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch ext := path.Ext(name); {
	case strings.Contains(name, "_jit_app_cache"), strings.Contains(name, "_jit_zygote_cache"),
		strings.HasPrefix(path.Base(name), "TemporaryFile"):
		return jitCode
	case ext == ".oat", ext == ".odex", ext == ".dex" && strings.Contains(name, "/dalvik-cache/"):
		return oatCode
	case ext == ".dex", ext == ".vdex", isZip(name), starts("dexfile_in_memory"):
		return dexCode
	case name == "", starts(noLibrary, "[anon", "[heap]", "[stack", "/memfd:", "/dev/ashmem", "/dev/zero", "/anon_hugepage"):
		return madeCode
	}
	return machineCode
}

// stored returns what simpleperf stored of a library, or nil. Early versions store it after the mapping.
func (r *resolver) stored(l *library) *perfdata.Object {
	if l.object == nil {
		if l.object = r.file.Files[l.path]; l.object != nil && l.object.Kind == perfdata.DexObject {
			l.content = dexCode
		}
	}
	return l.object
}

// fileAddress turns an address in memory into one that the symbols of its library use.
func (r *resolver) fileAddress(in *region, address uint64) uint64 {
	l, offset := in.library, address-in.start+in.offset
	object := r.stored(l)
	switch {
	case l.content == dexCode:
		return offset
	case l.content == jitCode, l.content == madeCode:
		return address
	case object != nil && object.MinAddressOffset == perfdata.NoOffset:
		return address - in.mapped + object.MinAddress
	case object != nil:
		return offset - object.MinAddressOffset + object.MinAddress
	}
	if file := r.elf(l); file != nil {
		if virtual, found := file.Address(offset); found {
			return virtual
		}
	}
	return offset
}

// userFrames returns the frames of an address in a process: one, or more where methods were inlined.
func (r *resolver) userFrames(p *process, address uint64, returns bool) []sampled.FrameID {
	var l *library
	at := place{address, returns}
	if in := p.space.find(address); in != nil {
		l, at.address = in.library, r.fileAddress(in, address)
	}
	if l == nil || l.content == madeCode {
		l = r.madeLibrary(p, l, at)
	}
	ids, found := l.frames[at]
	if !found {
		for _, frame := range r.describe(l, at) {
			ids = append(ids, r.profile.AddFrame(frame))
		}
		l.frames[at] = ids
	}
	return ids
}

// madeLibrary returns the process's perf map if that has the place, else the library that is mapped there, if any.
func (r *resolver) madeLibrary(p *process, mapped *library, at place) *library {
	if p.made == nil {
		p.made = r.library(libraryKey{path: fmt.Sprintf("perf-%d.map", p.pid)})
		p.made.content, p.made.perfMap = madeCode, r.readPerfMap(p.made.path)
	}
	if _, found := symbolAt(p.made.perfMap, at.inside()); found {
		return p.made
	}
	if mapped == nil {
		return r.library(libraryKey{path: noLibrary})
	}
	return mapped
}

// inside returns an address within the instruction that was running.
func (p place) inside() uint64 {
	if p.returns {
		return p.address - 1
	}
	return p.address
}

func symbolAt(symbols []perfdata.Symbol, address uint64) (perfdata.Symbol, bool) {
	i := sort.Search(len(symbols), func(i int) bool { return symbols[i].Address > address }) - 1
	if i < 0 || address-symbols[i].Address >= symbols[i].Size {
		return perfdata.Symbol{}, false
	}
	return symbols[i], true
}

func (r *resolver) describe(l *library, at place) []sampled.Frame {
	frame := sampled.Frame{Library: cmp.Or(l.path, noLibrary), Address: at.address}
	symbols := l.perfMap
	if l.object != nil {
		symbols = l.object.Symbols
	}
	if l.content == dexCode {
		symbol, _ := symbolAt(symbols, at.address)
		return r.interpreted(l, frame, symbol)
	}
	symbol, found := symbolAt(symbols, at.inside())
	frame.Name = elfsym.Demangle(symbol.Name)
	if !found && (l.content == machineCode || l.content == oatCode) {
		frame.Name = r.nameInFile(l, at.inside())
	}
	frame.Name = closers.ReplaceAllStringFunc(frame.Name, spaceClosers)
	if name, isMethod := methodName(frame.Name); l.content != machineCode && isMethod || frame.Name == "" && (l.content == jitCode || l.content == oatCode) {
		return []sampled.Frame{r.compiled(l, frame, name)}
	}
	if l.content == jitCode {
		frame.Library = jitLibrary(l.path)
	}
	r.classify(l, &frame, at.inside())
	return []sampled.Frame{frame}
}

var closers = regexp.MustCompile(`(operator)?>>+`)

// spaceClosers spells the ends of nested templates "> >", as perf and Android 14's simpleperf do.
func spaceClosers(run string) string {
	if run[0] != '>' {
		return run
	}
	return ">" + strings.Repeat(" >", len(run)-1)
}

func (r *resolver) nameInFile(l *library, address uint64) string {
	file := r.elf(l)
	if file == nil {
		// Where simpleperf stored symbols it read the file, and a copy would name no more.
		l.unnamed = strings.HasPrefix(l.path, "/") && (l.object == nil || len(l.object.Symbols) == 0)
		return ""
	}
	function, _ := file.Function(address)
	return function.Name
}
