package resolve

import (
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
)

// A fit is how a recorded container of dex files stands to the app that the user gave.
type fit uint8

const (
	unjudged fit = iota
	foreign      // it is not the app's
	misfit       // it is of another build
	fits         // simpleperf's symbols are the app's methods
	unproven     // there are no symbols to judge by
)

func (r *resolver) appPackage() string {
	if manifest := r.App.Parts()[0].Manifest; manifest != nil {
		return manifest.Package
	}
	return ""
}

func (r *resolver) ofAnotherApp(file string) bool {
	name := r.appPackage()
	return name != "" && strings.HasPrefix(file, "/data/app/") && !strings.Contains(file, "/"+name+"-")
}

func (r *resolver) misfits(file string) bool {
	return file != "" && r.judge(r.library(libraryKey{file, r.file.BuildIDs[file]})) == misfit
}

// judge compares the names and sizes of a library's sampled methods with the app's. Offsets prove nothing, since
// Android lays a dex file out anew when it makes a vdex.
func (r *resolver) judge(l *library) fit {
	if l.fit != unjudged {
		return l.fit
	}
	object := r.stored(l)
	switch {
	case r.index == nil || l.content != dexCode || frameworkFile.MatchString(l.path) || r.ofAnotherApp(l.path):
		l.fit = foreign
	case object == nil || len(object.Symbols) == 0:
		l.fit = unproven
	default:
		l.fit = r.judgeSymbols(l.path, object.Symbols)
	}
	return l.fit
}

func (r *resolver) judgeSymbols(file string, symbols []perfdata.Symbol) fit {
	known, wrong := strings.Contains(file, "/"+r.appPackage()+"-"), ""
	for _, symbol := range symbols {
		name, _ := methodName(symbol.Name)
		known = known || len(r.index.Named(name)) > 0
		if wrong == "" && len(r.sameSize(symbol)) == 0 {
			wrong = name
		}
	}
	switch {
	case !known:
		return foreign
	case wrong == "":
		return fits
	}
	r.usedApp = true // This warning says more than that of an app in which nothing was found.
	r.warn("the app is another build than the recorded %s, where %s differs, so its frames have no lines: give the build that was installed as --app", file, wrong)
	return misfit
}

func (r *resolver) sameSize(symbol perfdata.Symbol) []*dexsym.Method {
	name, _ := methodName(symbol.Name)
	return slices.DeleteFunc(slices.Clone(r.index.Named(name)), func(m *dexsym.Method) bool { return m.Size != symbol.Size })
}

// methodAt returns the app's method at an offset in a container, and the pc there. It returns nil rather than guess.
func (r *resolver) methodAt(l *library, offset uint64, symbol perfdata.Symbol) (*dexsym.Method, int) {
	switch r.judge(l) {
	case fits:
		if symbol.Name == "" {
			return nil, 0
		}
		methods := r.sameSize(symbol)
		if len(methods) > 1 {
			methods = slices.DeleteFunc(methods, func(m *dexsym.Method) bool {
				start, found := r.startOf(l, m.File)
				return !found || start+m.Offset != symbol.Address
			})
		}
		if len(methods) == 1 {
			return methods[0], int(offset-symbol.Address) / 2
		}
	case unproven:
		for _, file := range r.index.Files {
			start, found := r.startOf(l, file)
			if !found || offset-start >= file.Size {
				continue
			}
			if methods := file.At(offset - start); len(methods) > 0 {
				r.warn("the recording has no symbols of %s, so its frames are named by their offsets in the app, which is right only for the recorded build", l.path)
				return methods[0], methods[0].PC(offset - start)
			}
		}
	}
	return nil, 0
}

// startOf returns where a dex file of the app lies in a recorded container, if it lies there unchanged.
func (r *resolver) startOf(l *library, file *dexsym.File) (uint64, bool) {
	container, entry, extracted := strings.Cut(l.path, "!/")
	// Android installs a split as split_NAME.apk.
	_, split, isSplit := strings.Cut(container, "/split_")
	if isSplit == file.Part.Base || isSplit && (file.Part.Manifest == nil || !strings.HasPrefix(split, file.Part.Manifest.Split+".")) {
		return 0, false
	}
	switch {
	case extracted:
		return 0, entry == file.Name
	case isZip(container):
		return file.Start, file.Stored
	case l.object == nil || len(l.object.DexOffsets) == 0:
		return 0, strings.HasSuffix(container, ".dex") && len(r.index.Files) == 1
	}
	names := file.Part.DexNames()
	starts := slices.Compact(slices.Sorted(slices.Values(l.object.DexOffsets)))
	i := slices.Index(names, file.Name)
	// Files that lie closer than their sizes were made compact.
	if len(starts) != len(names) || i < 0 || i+1 < len(starts) && starts[i+1]-starts[i] < file.Size {
		return 0, false
	}
	return starts[i], true
}
