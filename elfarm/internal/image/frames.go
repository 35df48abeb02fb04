package image

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
)

// A frame is an entry of an unwind table: an FDE, or a row of .ARM.exidx.
type frame struct {
	start uint64 // with the Thumb bit, in the rare table that has it
	end   uint64 // 0 in .ARM.exidx, where a row lasts until the next
	lsda  uint64 // the address of the table of landing pads, or 0
}

func (im *Image) readFrames() []frame {
	var frames []frame
	if im.Machine == ARM {
		frames = im.readExidx()
	}
	if im.Machine != Other && len(frames) == 0 && im.ehFrame != (span{}) {
		frames = im.readEHFrame()
	}
	frames = slices.DeleteFunc(frames, func(f frame) bool { return !im.isCode(f.start) })
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.start, b.start) })
	return frames
}

// frameBefore returns the last frame that starts at or before an address, or the zero frame.
func (im *Image) frameBefore(address uint64) frame {
	frames := im.frames()
	i := sort.Search(len(frames), func(i int) bool { return im.withoutMode(frames[i].start) > address })
	if i == 0 {
		return frame{}
	}
	return frames[i-1]
}

// readExidx reads the index of ARM's exception handling ABI. A linker merges neighbours that unwind alike, so not
// every function has a row.
func (im *Image) readExidx() []frame {
	const cannotUnwind, compact = 1, 1 << 31
	prel31 := func(place uint64, word uint32) uint64 { return im.wrap(place + uint64(int32(word<<1)>>1)) }

	rest := im.at(im.exidx.start)
	c := rest.part(im.exidx.end - im.exidx.start)
	frames := make([]frame, 0, len(c.data)/8)
	for len(c.data) >= 8 {
		place := c.address
		f, how := frame{start: prel31(place, c.u32())}, c.u32()
		if how == cannotUnwind && len(c.data) < 8 {
			break // the linker's mark of where the code ends
		}
		if how != cannotUnwind && how&compact == 0 {
			// In .ARM.extab, the LSDA follows a personality routine and the unwinding instructions.
			if entry := im.at(prel31(place+4, how)); entry.u32()&compact == 0 {
				entry.take(4 * uint64(entry.u32()>>24))
				if !entry.broken {
					f.lsda = entry.address
				}
			}
		}
		frames = append(frames, f)
	}
	return frames
}

// DWARF's encodings of pointers have a format in the low four bits, and a base above.
const (
	formatBits   = 0x0f
	pcRelative   = 0x10
	dataRelative = 0x30
	omitted      = 0xff
)

// encoded reads a pointer in one of DWARF's encodings. A zero stays zero, whatever its base.
func (c *cursor) encoded(encoding uint8) uint64 {
	place := c.address
	var value uint64
	switch encoding & formatBits {
	case 0x0:
		value = c.word()
	case 0x1:
		value = c.uleb()
	case 0x2:
		value = uint64(c.u16())
	case 0x3:
		value = uint64(c.u32())
	case 0x4, 0xc:
		value = c.u64()
	case 0x9:
		value = c.sleb()
	case 0xa:
		value = uint64(int16(c.u16()))
	case 0xb:
		value = uint64(int32(c.u32()))
	default:
		c.fail()
	}
	switch base := encoding &^ formatBits; {
	case base == 0 || value == 0:
	case base == pcRelative:
		value += place
	default:
		c.fail()
	}
	return value
}

// readEHFrame reads the FDEs that .eh_frame_hdr lists or, if it has no list, those up to the end of .eh_frame.
func (im *Image) readEHFrame() []frame {
	header := im.at(im.ehFrame.start)
	version, sectionEncoding, countEncoding, listEncoding := header.u8(), header.u8(), header.u8(), header.u8()
	section := im.at(header.encoded(sectionEncoding))
	if version != 1 || header.broken {
		return nil
	}
	var frames []frame
	cies := map[uint64]cie{}
	add := func(record cursor) {
		if f, ok := im.readFDE(record, cies); ok {
			frames = append(frames, f)
		}
	}
	if countEncoding == omitted || listEncoding&^formatBits != dataRelative {
		for record := section.record(); len(record.data) > 0; record = section.record() {
			add(record)
		}
		return frames
	}
	count := header.encoded(countEncoding)
	frames = make([]frame, 0, min(count, uint64(len(header.data)/8)))
	for ; count > 0 && !header.broken; count-- {
		header.encoded(listEncoding & formatBits) // the function's start, which the FDE repeats
		fde := im.at(im.ehFrame.start + header.encoded(listEncoding&formatBits))
		add(fde.record())
	}
	return frames
}

// record takes a CIE or an FDE, without its length.
func (c *cursor) record() cursor {
	length := uint64(c.u32())
	if length == 0xffffffff {
		length = c.u64()
	}
	return c.part(length)
}

// A cie holds what a group of FDEs have in common.
type cie struct {
	startEncoding, lsdaEncoding uint8
	sound                       bool
}

func (im *Image) readFDE(c cursor, cies map[uint64]cie) (f frame, ok bool) {
	place := c.address
	distance := uint64(c.u32())
	if distance == 0 {
		return f, false // a CIE
	}
	common, known := cies[place-distance]
	if !known {
		rest := im.at(place - distance)
		common = readCIE(rest.record())
		cies[place-distance] = common
	}
	f.start = c.encoded(common.startEncoding)
	f.end = im.withoutMode(f.start) + c.encoded(common.startEncoding&formatBits)
	if common.lsdaEncoding != omitted {
		augmentation := c.part(c.uleb())
		if lsda := augmentation.encoded(common.lsdaEncoding); !augmentation.broken {
			f.lsda = lsda
		}
	}
	return f, common.sound && !c.broken && f.end > f.start
}

func readCIE(c cursor) cie {
	const longestAugmentation = 16
	id, version := c.u32(), c.u8()
	letters, _, ended := bytes.Cut(c.data[:min(len(c.data), longestAugmentation)], []byte{0})
	c.take(uint64(len(letters)) + 1)
	c.uleb() // the alignment of code
	c.sleb() // and of data
	if version == 1 {
		c.u8() // the register with the return address
	} else {
		c.uleb()
	}
	common := cie{lsdaEncoding: omitted}
	for _, letter := range letters {
		switch letter {
		case 'z':
			c = c.part(c.uleb())
		case 'P':
			c.encoded(c.u8() & formatBits) // the personality routine
		case 'L':
			common.lsdaEncoding = c.u8()
		case 'R':
			common.startEncoding = c.u8()
		case 'S', 'B', 'G': // these have no data
		default:
			c.fail()
		}
	}
	common.sound = id == 0 && ended && !c.broken
	return common
}
