// Package elfsym names the functions of an ELF file, for any processor, and unwinds stacks through them.
package elfsym

import (
	"errors"
	"io"
)

type File struct {
	// BuildID is in hexadecimal, or empty.
	BuildID string
}
type Function struct {
	Address, Size uint64
	// Name is demangled.
	Name string
}

// Open reads the file, with its separate debug file if one of debugDirs has it. Nothing stays open.
func Open(path string, debugDirs ...string) (*File, error) { return nil, errors.ErrUnsupported }

// Read is Open for a file that is not on disk by itself, such as a library in an APK.
func Read(r io.ReaderAt, debugDirs ...string) (*File, error) { return nil, errors.ErrUnsupported }

// Matches says whether the file may be the one with a recorded build id, which may be padded with zeros or empty.
func (f *File) Matches(buildID string) bool { return false }

// Address returns the virtual address of an offset in the file.
func (f *File) Address(offset uint64) (uint64, bool) { return 0, false }

// Function returns the one that holds a virtual address.
func (f *File) Function(address uint64) (Function, bool) { return Function{}, false }

// Demangle returns a C++ or Rust name as in the source, with its parameters, and any other as it is.
func Demangle(name string) string { return name }
