package resolve

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/textfile"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

const kernelLibrary = "[kernel.kallsyms]"

// kernel is the address space that all processes share.
type kernel struct {
	space *space
	// anchor is a symbol whose address at the recorded boot is known, as "_text".
	anchor  perfdata.Symbol
	buildID string
	// table is nil until it is given or sought. slide is what an address in memory lacks of one in the table.
	table  *kallsyms
	slide  uint64
	sought bool
	frames map[place]sampled.FrameID
}

// kallsyms is the table of /proc/kallsyms.
type kallsyms struct {
	code []perfdata.Symbol
	// anchors has the addresses of the symbols that perf names the kernel's mapping after.
	anchors map[string]uint64
}

// parseKallsyms returns nil if the text has no function with an address, as when the kernel hides them.
func parseKallsyms(text string) *kallsyms {
	table := &kallsyms{anchors: map[string]uint64{}}
	var ends []uint64
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) < 3 || len(fields[1]) != 1 {
			continue
		}
		address, ok := parseHex(fields[0])
		if !ok || address == 0 {
			continue
		}
		name := fields[2]
		if name == "_text" || name == "_stext" {
			table.anchors[name] = address
		}
		ends = append(ends, address)
		if strings.ContainsAny(fields[1], "TtWw") && name[0] != '$' {
			table.code = append(table.code, perfdata.Symbol{Address: address, Name: name})
		}
	}
	if len(table.code) == 0 {
		return nil
	}
	slices.SortStableFunc(table.code, byAddress)
	slices.Sort(ends)
	for i := range table.code {
		s := &table.code[i]
		// The last before a gap must not name all of the gap.
		s.Size = largestKernelFunction
		if next, _ := slices.BinarySearch(ends, s.Address+1); next < len(ends) {
			s.Size = min(s.Size, ends[next]-s.Address)
		}
	}
	return table
}

const largestKernelFunction = 1 << 17

func (k *kernel) readGiven(path string) error {
	k.frames = map[place]sampled.FrameID{}
	if path == "" {
		return nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	if k.table = parseKallsyms(text); k.table == nil {
		return fmt.Errorf("%s has no kernel function with an address: copy the recorded machine's /proc/kallsyms as root", path)
	}
	return nil
}

func (r *resolver) mapKernel(m *perfdata.Mmap) {
	k, name := &r.kernel, m.Path
	if anchor, isCore := strings.CutPrefix(name, kernelLibrary); isCore {
		name, k.buildID = kernelLibrary, cmp.Or(m.BuildID, r.file.BuildIDs[kernelLibrary])
		k.anchor = perfdata.Symbol{Name: anchor, Address: m.Offset}
	}
	// A mapping may reach the end of memory.
	end := m.Start + min(m.Size, ^m.Start)
	k.space = k.space.with(region{start: m.Start, end: end, mapped: m.Start, library: r.library(libraryKey{path: name})})
	clear(k.frames)
}

func (r *resolver) kernelFrame(address uint64, returns bool) sampled.FrameID {
	at := place{address, returns}
	id, found := r.kernel.frames[at]
	if !found {
		frame := sampled.Frame{Layer: sampled.Kernel, Library: kernelLibrary, Address: address}
		in := r.kernel.space.find(address)
		if in != nil {
			frame.Library = in.library.path
		}
		frame.Name = r.kernelName(in, at.inside())
		id = r.profile.AddFrame(frame)
		r.kernel.frames[at] = id
	}
	return id
}

func (r *resolver) kernelName(in *region, address uint64) string {
	inModule := in != nil && in.library.path != kernelLibrary
	if inModule && r.stored(in.library) != nil {
		module := in.library.object
		offset := address - in.mapped + module.MinAddress
		if module.MinAddressOffset != perfdata.NoOffset {
			offset -= module.MinAddressOffset
		}
		if symbol, found := symbolAt(module.Symbols, offset); found {
			return symbol.Name
		}
	}
	core := r.file.Files[kernelLibrary]
	if core != nil {
		if symbol, found := symbolAt(core.Symbols, address); found {
			return symbol.Name
		}
	}
	k := &r.kernel
	if !k.sought {
		k.sought = true
		if r.seekKallsyms(); k.table == nil && (core == nil || len(core.Symbols) == 0) {
			r.warn("the kernel's frames have no names: record as root, or give a copy of /proc/kallsyms from the recorded boot as --kallsyms")
		}
	}
	// Each boot places the modules anew.
	if k.table == nil || inModule && k.slide != 0 {
		return ""
	}
	symbol, _ := symbolAt(k.table.code, address+k.slide)
	return symbol.Name
}

// seekKallsyms takes the user's table, else the recording's, else this machine's if the kernel is the recorded one and
// lies where it did.
func (r *resolver) seekKallsyms() {
	k := &r.kernel
	if k.table != nil {
		if now := k.table.anchors[k.anchor.Name]; now != 0 && k.anchor.Address != 0 && now != k.anchor.Address {
			k.slide = now - k.anchor.Address
			r.warn("%s is from another boot than the recording: its names are right only if the kernel is the same build", r.Kallsyms)
		}
		return
	}
	if k.table = parseKallsyms(r.file.Kallsyms); k.table != nil || !r.isThisKernel() {
		return
	}
	text, _ := os.ReadFile("/proc/kallsyms")
	if table := parseKallsyms(string(text)); table != nil && table.anchors[k.anchor.Name] == k.anchor.Address {
		k.table = table
	}
}

func (r *resolver) isThisKernel() bool {
	release, err := os.ReadFile("/proc/sys/kernel/osrelease")
	if err != nil || strings.TrimSpace(string(release)) != r.file.Release || r.kernel.anchor.Address == 0 {
		return false
	}
	id, _ := hex.DecodeString(r.kernel.buildID)
	notes, err := os.ReadFile("/sys/kernel/notes")
	return err != nil || bytes.Contains(notes, bytes.TrimRight(id, "\x00"))
}
