package resolve

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/vertical/elfsym"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func ofARTRun(t *testing.T, name string) string {
	return filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "..", name)
}

// offsetOf returns where in its file an exported function lies.
func offsetOf(t *testing.T, path, name string) uint64 {
	file := must(elf.Open(path))(t)
	defer file.Close() //nolint:errcheck // Nothing was written.
	symbols := must(file.DynamicSymbols())(t)
	symbol := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })]
	section := file.Sections[symbol.Section]
	return symbol.Value - section.Addr + section.Offset
}

func TestLibrariesAreFoundAndChecked(t *testing.T) {
	const base, function = 0x10000000, "jniThrowException"
	library := ofARTRun(t, "lib/libnativehelper.so")
	content, offset, id := must(os.ReadFile(library))(t), offsetOf(t, library, function), must(elfsym.Open(library))(t).BuildID
	var archive bytes.Buffer
	z := zip.NewWriter(&archive)
	must(must(z.Create("classes.dex"))(t).Write(must(readEntry(testapks.Shrunk(t)[0].Path, "classes.dex"))(t)))(t)
	must(must(z.CreateHeader(&zip.FileHeader{Name: "lib/x86_64/libx.so"}))(t).Write(content))(t)
	must(0, z.Close())(t)
	folder := t.TempDir()
	writeFile(t, folder, "libx.so", string(content))
	apk := writeFile(t, t.TempDir(), "base.apk", archive.String())
	app := opened.App(t, apk)
	for _, c := range []struct {
		name, path, id string
		offset         int
		options        Options
		warning        string
	}{
		{name: "itself", path: library, id: id},
		{name: "a copy", path: "/vendor/libx.so", id: id, options: Options{Symbols: []string{folder}}},
		{name: "in an archive", path: apk, offset: bytes.Index(archive.Bytes(), content)},
		{name: "in the app", path: "/data/app/x-1/base.apk!/lib/x86_64/libx.so", id: id, options: Options{App: app}},
		{name: "from the app", path: "/data/app/x-1/lib/x86_64/libx.so", id: id, options: Options{App: app}},
		{name: "another build", path: library, id: strings.Repeat("ab", 20), warning: "another build"},
		{name: "missing", path: "/vendor/libx.so", warning: "--symfs"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScript(false)
			if s.mmap(base, base, uint64(c.offset), c.path); c.id != "" {
				s.BuildIDs[c.path] = c.id
			}
			s.sample(base + offset)
			p := s.read(t, c.options)
			if c.warning == "" {
				same(t, []string{p.Frames[0].Name}, function)
				warns(t, p)
			} else {
				same(t, []string{p.Frames[0].Name}, "")
				warns(t, p, c.warning)
			}
		})
	}
}

func TestStrippedLibart(t *testing.T) {
	libart := ofARTRun(t, "lib/libart.so")
	r, l := new(resolver), &library{libraryKey: libraryKey{path: libart}, elfPath: libart, elf: must(elfsym.Open(libart))(t)}
	jni, interpreters := map[string]int{}, 0
	for _, f := range readStripped(libart, l.elf).functions {
		if f.size == 0 {
			continue
		}
		var frame sampled.Frame
		r.classify(l, &frame, f.start+f.size-1)
		jni[frame.JNI]++
		if f.runsBytecode && frame.Layer == sampled.Bytecode && frame.Interpreter {
			interpreters++
		}
	}
	// One is in assembly, and the other calls that in C++.
	same(t, []int{interpreters}, 2)
	for _, name := range envFunctions() {
		if jni[name] != 2 {
			t.Errorf("%d functions are %s, want the plain one and the checking one", jni[name], name)
		}
	}
}
