// Package image loads a shared library as Android's linker does: from its program headers alone, because section
// headers may be absent or lie. Addresses are those in the file, as if it were loaded at 0.
//
// Nothing is copied or patched. [Image.Bytes] gives the file's bytes, and [Image.Pointer] what a relocation would put
// in their place. Unwind tables and the names of variables are read on first use, and a broken one is ignored, as the
// linker ignores it.
package image

import (
	"sync"
)

// A Machine is an instruction set.
type Machine int

// The machines. Of a library for an Other one, relocations and unwind tables are not read.
const (
	ARM Machine = iota
	ARM64
	Other
)

// An Access says what a loaded library may do with an address.
type Access uint8

// The kinds of access.
const (
	Unmapped Access = iota
	Code            // in an executable segment, where older linkers put constants too
	ReadOnly        // also what becomes so after relocation, by PT_GNU_RELRO
	Writable        // .data and .bss
)

// A Symbol is a name that the library defines.
type Symbol struct {
	Name          string
	Address, Size uint64 // a Thumb function's Address has bit 0 set
	Function      bool   // false for an ifunc, whose Address is only that of its resolver
}

// An Image is a loaded library. It is safe for concurrent use.
type Image struct {
	Machine  Machine
	ABI      string // Android's name for the machine, such as arm64-v8a
	Word     int    // the bytes in a pointer
	SOName   string
	Needed   []string
	Exports  []Symbol // what dlsym finds, but for thread-local variables; by address, then name
	Init     []uint64 // DT_INIT, then the library's own functions in DT_INIT_ARRAY
	CodeSize int      // the bytes in executable segments

	file     []byte
	segments []segment // the last mapped comes first, as it hides what it overlaps
	relro    []span
	exidx    span // PT_ARM_EXIDX
	ehFrame  span // PT_GNU_EH_FRAME
	pointers pointerTable

	frames    func() []frame
	functions func() []uint64
	variables func() [2][]Symbol // from .dynsym, and from .symtab
	callSites struct {
		sync.Mutex
		byFunction map[uint64][]callSite
		total      int
	}
}

// A span is the addresses from start up to, but without, end.
type span struct{ start, end uint64 }

func (s span) contains(address uint64) bool { return s.start <= address && address < s.end }

type segment struct {
	span
	data   []byte // shorter than the span if there is a .bss
	access Access
}

var unmapped segment

func (im *Image) segment(address uint64) *segment {
	for i := range im.segments {
		if s := &im.segments[i]; s.contains(address) {
			return s
		}
	}
	return &unmapped
}

// Access says what the library may do with an address once it is relocated.
func (im *Image) Access(address uint64) Access {
	access := im.segment(address).access
	if access == Writable {
		for _, r := range im.relro {
			if r.contains(address) {
				return ReadOnly
			}
		}
	}
	return access
}

// Bytes returns the file's bytes from an address to the end of its segment, or nil in .bss and where nothing is mapped.
func (im *Image) Bytes(address uint64) []byte {
	s := im.segment(address)
	if offset := address - s.start; offset < uint64(len(s.data)) {
		return s.data[offset:]
	}
	return nil
}

// wrap reduces the result of address arithmetic to a word.
func (im *Image) wrap(address uint64) uint64 {
	if im.Word == 4 {
		return uint64(uint32(address))
	}
	return address
}

// withoutMode clears the Thumb bit.
func (im *Image) withoutMode(address uint64) uint64 {
	if im.Machine == ARM {
		return address &^ 1
	}
	return address
}
