package resolve

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/elfsym"
)

func checkFolders(folders []string) error {
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is not a folder: --symfs takes one with copies of the recorded machine's files", folder)
		}
	}
	return nil
}

// copies returns the files that may be a recorded path: under each folder of symbols by the whole path or its last
// part, and then the path itself, if local.
func (r *resolver) copies(recorded string, local bool) (found []string) {
	var paths []string
	for _, folder := range r.Symbols {
		paths = append(paths, filepath.Join(folder, path.Clean("/"+recorded)), filepath.Join(folder, path.Base(recorded)))
	}
	if local && path.IsAbs(recorded) {
		paths = append(paths, recorded)
	}
	for _, p := range paths {
		// Reading a device or a pipe might never end.
		if info, err := os.Stat(p); err == nil && info.Mode().IsRegular() {
			found = append(found, p)
		}
	}
	return found
}

// A source is a file that may be a library.
type source struct {
	name string
	read func() (*elfsym.File, error)
}

func (r *resolver) sources(l *library) (sources []source) {
	// Without a build id, nothing says that this machine's file is a phone's.
	local := !r.file.Simpleperf || l.buildID != ""
	debug := slices.Concat(r.Symbols, []string{"/usr/lib/debug"})
	inMemory := func(name string, read func() ([]byte, error)) {
		sources = append(sources, source{name, func() (*elfsym.File, error) {
			data, err := read()
			if err != nil {
				return nil, err
			}
			return elfsym.Read(bytes.NewReader(data), debug...)
		}})
	}
	for _, p := range r.copies(strings.TrimSuffix(l.path, " (deleted)"), local) {
		sources = append(sources, source{p, func() (*elfsym.File, error) { return elfsym.Open(p, debug...) }})
	}
	archive, entry, inZip := strings.Cut(l.path, "!/")
	if inZip {
		for _, p := range r.copies(archive, local) {
			inMemory(p+"!/"+entry, func() ([]byte, error) { return readEntry(p, entry) })
		}
	} else if folder := path.Dir(l.path); path.Base(path.Dir(folder)) == "lib" {
		entry = "lib/" + abis[path.Base(folder)] + "/" + path.Base(l.path)
	}
	if r.App != nil && !r.ofAnotherApp(l.path) {
		for _, part := range r.App.Parts() {
			if _, err := part.ReadHead(entry, 1); err == nil {
				inMemory("the app's "+entry, func() ([]byte, error) { return part.ReadFile(entry) })
			}
		}
	}
	return sources
}

// abis has an APK's name for each folder that Android extracts libraries to.
var abis = map[string]string{"arm": "armeabi-v7a", "arm64": "arm64-v8a", "x86": "x86", "x86_64": "x86_64", "riscv64": "riscv64"}

// elf returns the file of a library, or nil if there is none of the recorded build.
func (r *resolver) elf(l *library) *elfsym.File {
	if l.sought || l.content != machineCode && l.content != oatCode {
		return l.elf
	}
	l.sought = true
	var problem error
	for _, s := range r.sources(l) {
		file, err := s.read()
		if err == nil && file.Matches(l.buildID) {
			l.elf, l.elfPath = file, s.name
			return file
		}
		if err == nil {
			err = errors.New("it is another build than the recorded " + l.buildID)
		}
		if problem == nil {
			problem = fmt.Errorf("%s gives no names to %s, since %w", s.name, l.path, err)
		}
	}
	if l.refused = problem != nil; l.refused {
		r.warn("%v: give a folder with the recorded file as --symfs", problem)
	}
	return nil
}

func readEntry(archive, name string) ([]byte, error) {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return nil, err
	}
	defer z.Close() //nolint:errcheck // Nothing was written.
	entry, err := z.Open(name)
	if err != nil {
		return nil, err
	}
	defer entry.Close() //nolint:errcheck // Nothing was written.
	return io.ReadAll(entry)
}

// A zipEntry is a library that can be mapped from its archive.
type zipEntry struct {
	name        string
	start, size uint64
}

// libraryInZip returns the path and offset of the library that lies at an offset in an archive, as simpleperf
// writes them, or else its arguments.
func (r *resolver) libraryInZip(archive string, offset uint64) (string, uint64) {
	entries, known := r.archives[archive]
	if !known {
		if copies := r.copies(archive, !r.file.Simpleperf); len(copies) > 0 {
			entries = storedLibraries(copies[0])
		}
		r.archives[archive] = entries
	}
	for _, e := range entries {
		if offset-e.start < e.size {
			return archive + "!/" + e.name, offset - e.start
		}
	}
	return archive, offset
}

func storedLibraries(archive string) (entries []zipEntry) {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return nil
	}
	defer z.Close() //nolint:errcheck // Nothing was written.
	for _, f := range z.File {
		if f.Method != zip.Store || path.Ext(f.Name) != ".so" {
			continue
		}
		if start, err := f.DataOffset(); err == nil {
			entries = append(entries, zipEntry{f.Name, uint64(start), f.UncompressedSize64})
		}
	}
	return entries
}
