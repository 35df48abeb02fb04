// Package elfsym names the functions of an ELF file, for any processor, and unwinds stacks through them.
//
// Names come from the file's symbol tables, from the compressed one that Android leaves in its stripped libraries
// (.gnu_debugdata), and from a separate debug file with the same build id. Stubs of the PLT are named "f@plt".
package elfsym

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulikunitz/xz"
)

const (
	// systemDebugDir is where Linux distributions install debug files.
	systemDebugDir = "/usr/lib/debug"
	// maxUnpacked bounds what a compressed section may grow to.
	maxUnpacked = 512 << 20
)

// A File is what was read of an ELF file. It is not safe for concurrent use.
type File struct {
	// BuildID is in hexadecimal, or empty.
	BuildID string

	machine  elf.Machine
	segments []elf.ProgHeader
	symbols  []symbol
	frames   frameTable
}

// Open reads the file, with its separate debug file if the system or one of debugDirs has it under .build-id. Nothing
// stays open.
func Open(path string, debugDirs ...string) (*File, error) {
	// A recording may name a device or a pipe, which to open could block.
	if stat, err := os.Stat(path); err != nil {
		return nil, err
	} else if !stat.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f, err := Read(source, debugDirs...)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return f, errors.Join(err, source.Close())
}

// Read is Open for a file that is not on disk by itself, such as a library in an APK.
func Read(r io.ReaderAt, debugDirs ...string) (f *File, err error) {
	defer func() {
		// Package elf says that it may panic on a malformed file.
		if problem := recover(); problem != nil {
			f, err = nil, fmt.Errorf("a damaged ELF file: %v", problem)
		}
	}()
	main, err := elf.NewFile(r)
	if err != nil {
		return nil, fmt.Errorf("not an ELF file, or a truncated one: %w", err)
	}
	f = &File{BuildID: buildID(main), machine: main.Machine}
	for _, p := range main.Progs {
		if p.Type == elf.PT_LOAD {
			f.segments = append(f.segments, p.ProgHeader)
		}
	}
	if err := errors.Join(f.add(main), f.addPLT(main), f.addMiniDebugInfo(main), f.addDebugFile(debugDirs)); err != nil {
		return nil, fmt.Errorf("a damaged ELF file: %w", err)
	}
	f.symbols = arrange(f.symbols)
	return f, nil
}

// add takes the symbols and the call frame information of the file, or of one that describes it.
func (f *File) add(e *elf.File) error {
	return errors.Join(f.addSymbols(e, e.Symbols), f.addSymbols(e, e.DynamicSymbols), f.frames.add(e))
}

func (f *File) addMiniDebugInfo(e *elf.File) error {
	section := e.Section(".gnu_debugdata")
	if section == nil || section.Type == elf.SHT_NOBITS {
		return nil
	}
	packed, err := section.Data()
	if err != nil {
		return err
	}
	inner, err := unpack(packed)
	if err != nil {
		return fmt.Errorf("%s: %w", section.Name, err)
	}
	return f.add(inner)
}

func unpack(packed []byte) (*elf.File, error) {
	unpacker, err := xz.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(unpacker, maxUnpacked))
	if err != nil {
		return nil, err
	}
	return elf.NewFile(bytes.NewReader(content))
}

func (f *File) addDebugFile(dirs []string) error {
	if len(f.BuildID) <= 2 {
		return nil
	}
	for _, dir := range append(slices.Clip(dirs), systemDebugDir) {
		debug, err := elf.Open(filepath.Join(dir, ".build-id", f.BuildID[:2], f.BuildID[2:]+".debug"))
		if err != nil {
			continue
		}
		matches := buildID(debug) == f.BuildID
		if matches {
			err = f.add(debug)
		}
		if err = errors.Join(err, debug.Close()); matches || err != nil {
			return err
		}
	}
	return nil
}

func buildID(e *elf.File) string {
	const headerSize, gnuBuildID = 12, 3
	for _, section := range e.Sections {
		if section.Type != elf.SHT_NOTE {
			continue
		}
		// Notes that can't be read name no build.
		notes, _ := section.Data()
		for len(notes) >= headerSize {
			nameSize, size := uint64(e.ByteOrder.Uint32(notes)), uint64(e.ByteOrder.Uint32(notes[4:]))
			start := headerSize + (nameSize+3)&^3
			if start+size > uint64(len(notes)) {
				break
			}
			if e.ByteOrder.Uint32(notes[8:]) == gnuBuildID && string(notes[headerSize:start]) == "GNU\x00" {
				return hex.EncodeToString(notes[start:][:size])
			}
			notes = notes[min(start+(size+3)&^3, uint64(len(notes))):]
		}
	}
	return ""
}

// Matches says whether the file may be the one with a recorded build id, which may be empty. Recorders cut an id to
// 20 bytes, or pad it with zeros.
func (f *File) Matches(buildID string) bool {
	significant := func(id string) string { return strings.TrimRight(id[:min(len(id), 40)], "0") }
	return significant(buildID) == "" || significant(buildID) == significant(f.BuildID)
}

// Address returns the virtual address of an offset in the file.
func (f *File) Address(offset uint64) (uint64, bool) {
	for _, s := range f.segments {
		if offset >= s.Off && offset-s.Off < s.Filesz {
			return offset - s.Off + s.Vaddr, true
		}
	}
	return 0, false
}
