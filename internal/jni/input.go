// Package jni reports on an app's native methods, in three steps that can be used apart:
//
//	input, err := jni.Open("app.apk")            // or jni.Find(app): libraries and declarations
//	report, err := jni.Analyze(ctx, input, "")   // package elfarm, one ABI after the other
//	err = jni.WriteText(os.Stdout, report)       // or jni.WriteJSON
//
// The first step reads only the header of each library, and the second holds the libraries of one ABI at a time.
package jni

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/internal/appcode"
)

// ART heeds this annotation only if it is hidden from reflection.
const (
	criticalNative  = "Ldalvik/annotation/optimization/CriticalNative;"
	buildVisibility = 0
)

// An Input is the native libraries of an app, and the native methods that it declares.
type Input struct {
	libraries     []library
	declarations  []elfarm.Declaration // in any order, and perhaps repeated
	declaredBytes int
	skipped       []Skipped
	opened        []io.Closer
}

// A file is one of the user's, or one in an archive.
type file struct {
	path string // for people, such as "app.apk!lib/x86/libx.so"
	name string // within its archive or file system, with forward slashes
	head func() ([]byte, error)
	read func() ([]byte, error)
	// alone is set for a file that the user named, which must therefore be sound.
	alone bool
}

type library struct {
	file
	abi string
}

// Skipped is a file that holds native code, or is named as if it did, and is not analysed.
type Skipped struct {
	Path string
	// ABI is empty unless the file is among the libraries of one.
	ABI    string
	Reason string
	// stray is set for sound code that is merely not among the libraries.
	stray bool
}

// Find returns what an open app holds. The result can be analysed until the app is closed.
func Find(app *apk.App) (*Input, error) {
	in := new(Input)
	if err := in.addApp(app); err != nil {
		return nil, err
	}
	return in, nil
}

// Close closes the files that [Open] opened.
func (in *Input) Close() {
	for _, c := range in.opened {
		_ = c.Close() // They were only read.
	}
}

func (in *Input) addApp(app *apk.App) error {
	for _, part := range app.Parts() {
		for _, name := range part.FileNames() {
			f := file{
				path: part.Name + "!" + name, name: name,
				head: func() ([]byte, error) { return part.ReadHead(name, headSize) },
				read: func() ([]byte, error) { return part.ReadFile(name) },
			}
			// Without a manifest it is a JAR, for which there is no rule.
			in.addFile(f, part.Manifest == nil || isIn("lib/*", name))
		}
	}
	return appcode.EachClass(app, func(class *dexfmt.Class) error {
		for i := range class.Methods {
			m := &class.Methods[i]
			if m.Access&dexfmt.Native == 0 {
				continue
			}
			critical := slices.ContainsFunc(m.Annotations, func(a *dexfmt.Annotation) bool {
				return a.Visibility == buildVisibility && class.Pool.Type(a.Type) == criticalNative
			})
			d := elfarm.Declaration{Method: class.Pool.MethodName(m.ID), Static: m.Access&dexfmt.Static != 0, Critical: critical}
			if err := in.declare(d); err != nil {
				return err
			}
		}
		return nil
	})
}

// declare adds a native method. It bounds the names, as a small file can use one long name for thousands of methods.
func (in *Input) declare(d elfarm.Declaration) error {
	const limit = 64 << 20
	if in.declaredBytes += len(d.Method); in.declaredBytes > limit {
		return fmt.Errorf("the names of the native methods take more than %d MB; give the libraries alone", limit>>20)
	}
	in.declarations = append(in.declarations, d)
	return nil
}

// isIn reports whether a file lies directly in a folder that matches the pattern.
func isIn(pattern, name string) bool {
	matches, _ := path.Match(pattern, path.Dir(name)) // The patterns are constants.
	return matches
}

func isLibraryName(name string) bool {
	return path.Ext(name) == ".so" && !isMacCompanion(name)
}

// isMacCompanion knows the files in which macOS keeps the attributes of others.
func isMacCompanion(name string) bool { return strings.HasPrefix(path.Base(name), "._") }

// addFile looks at any file of an archive. It is placed if it lies where the archive keeps its libraries.
func (in *Input) addFile(f file, placed bool) {
	abi, err := abiOf(f)
	switch named := isLibraryName(f.name); {
	case errors.Is(err, errNotELF) && !named:
	case err == nil && named && placed:
		in.libraries = append(in.libraries, library{f, abi})
	case named && placed:
		in.skipped = append(in.skipped, Skipped{Path: f.path, ABI: folderABI(f.name), Reason: err.Error()})
	case err != nil:
		in.skipped = append(in.skipped, Skipped{Path: f.path, Reason: err.Error()})
	default:
		in.skipped = append(in.skipped, Skipped{Path: f.path, Reason: "is ELF for " + abi + " outside the libraries; extract it to analyse it", stray: true})
	}
}

// abis lists the ABIs that have a library, be it sound or not.
func (in *Input) abis() []string {
	var names []string
	for _, l := range in.libraries {
		names = append(names, l.abi)
	}
	for _, s := range in.skipped {
		if s.ABI != "" {
			names = append(names, s.ABI)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// declared returns the declarations in order, each once.
func (in *Input) declared() []elfarm.Declaration {
	sorted := slices.SortedStableFunc(slices.Values(in.declarations), func(a, b elfarm.Declaration) int { return strings.Compare(a.Method, b.Method) })
	return slices.CompactFunc(sorted, func(a, b elfarm.Declaration) bool { return a.Method == b.Method })
}
