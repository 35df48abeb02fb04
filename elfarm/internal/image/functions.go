package image

import (
	"slices"
	"sort"
)

// Functions returns the starts of the functions that exports, Init and the unwind tables name, sorted and distinct.
// On ARM, those of Thumb code have bit 0 set. The caller must not change the slice.
func (im *Image) Functions() []uint64 { return im.functions() }

// Extent returns the bounds of the function around an address, without Thumb bits: the nearest of [Image.Functions]
// on each side, or else the segment's bounds. An FDE gives the exact end, which is also the earliest start of any code
// after it. Both are 0 for an unmapped address.
func (im *Image) Extent(address uint64) (start, end uint64) {
	address = im.withoutMode(address)
	s := im.segment(address)
	if s.access != Code {
		return s.start, s.end
	}
	start, end = s.start, s.end
	starts := im.functions()
	i := sort.Search(len(starts), func(i int) bool { return im.withoutMode(starts[i]) > address })
	if i > 0 {
		start = max(start, im.withoutMode(starts[i-1]))
	}
	if i < len(starts) {
		end = min(end, im.withoutMode(starts[i]))
	}
	f := im.frameBefore(address)
	if address < f.end {
		return start, min(f.end, s.end)
	}
	return max(start, f.end), end
}

// isCode reports whether the file has executable bytes for an address.
func (im *Image) isCode(address uint64) bool {
	s := im.segment(address)
	return s.access == Code && address-s.start < uint64(len(s.data))
}

func (im *Image) findFunctions() []uint64 {
	named := slices.Clone(im.Init)
	for _, s := range im.Exports {
		if s.Function {
			named = append(named, s.Address)
		}
	}
	named = slices.DeleteFunc(named, func(address uint64) bool { return !im.isCode(address) })

	starts := slices.Grow(slices.Clone(named), len(im.frames()))
	for _, f := range im.frames() {
		starts = append(starts, f.start)
	}
	if im.Machine == ARM {
		return im.withModes(starts, named)
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}
