package image

import (
	"encoding/binary"
	"slices"
)

// withModes sorts the starts of ARM functions, drops repeats, and sets bit 0 of those in Thumb code. The named ones
// have it right already. An unwind table does not say, so for the rest a pointer decides, or else the code itself.
func (im *Image) withModes(starts, named []uint64) []uint64 {
	certain := slices.Clone(named)
	for i, start := range starts {
		if start&1 != 0 {
			certain = append(certain, start)
		}
		starts[i] = start &^ 1
	}
	for _, s := range im.pointers.slots {
		// An even pointer proves nothing: it may be to the end of what lies before.
		if s.name == 0 && s.value&1 != 0 && im.isCode(s.value) {
			certain = append(certain, s.value)
		}
	}
	slices.Sort(certain)
	slices.Sort(starts)
	starts = slices.Compact(starts)

	thumb := true // as most of Android's code is
	for i, start := range starts {
		j, isARM := slices.BinarySearch(certain, start)
		switch {
		case start%4 != 0:
			thumb = true
		case isARM:
			thumb = false
		case j < len(certain) && certain[j] == start|1:
			thumb = true
		default:
			code := im.Bytes(start)
			if i+1 < len(starts) {
				code = code[:min(uint64(len(code)), starts[i+1]-start)]
			}
			// Code that could be either takes the mode of the function before, which is likely from the same file.
			if score := armScore(code); score <= -decisive || score >= decisive {
				thumb = score < 0
			}
		}
		if thumb {
			starts[i] |= 1
		}
	}
	return starts
}

// decisive is the least score that counts as evidence.
const decisive = 2

// armScore is positive if the start of a function looks like A32, and negative if it looks like Thumb. It rests on the
// condition field: most A32 instructions have 14 there, for "always", and few pairs of Thumb halfwords do.
func armScore(code []byte) (score int) {
	const examined = 12
	compared := false
	for i := range examined {
		if len(code) < 4 {
			return score - 2 // A32 would have returned or jumped by now
		}
		word := binary.LittleEndian.Uint32(code)
		low, high := word&0xffff, word>>16
		code = code[4:]
		switch {
		case i == 0 && word>>24 == 0xea && (low>>8 == 0xb5 || low>>11 == 0x1e): // b, or Thumb's push or blx
			return 0
		case i == 0 && (low>>8 == 0xb5 || low == 0xe92d || high == 0xe92d && low>>13 != 2 && low > 0xff): // Thumb's pushes
			return -8
		case word&0x0ffffff0 == 0x012fff10, word&0xffffe000 == 0xe8bd8000, word == 0xe49df004: // bx, and pops of pc
			return score + 8
		case word&0xf801f800 == 0xe800f000: // Thumb's blx, far more often than not
			score--
		case word>>24 == 0xea && (i == 0 || score > 2): // b
			return score + 2
		case word&0xfe400000 == 0xe8400000, word>>26 == 0x3b && word>>24 != 0xef && word>>9&7 != 5 && word>>8&15 != 15:
			// Only a kernel has ldm or stm of the user's registers, and only VFP and the system have coprocessors.
			// These are Thumb's ldrd, strd and VFP, a halfword out of step.
			return -8
		case word>>28 == 14:
			score += 2
			compared = compared || word&0x0d90f000 == 0x01100000
		case low == 0x4770, high == 0x4770, low>>8 == 0xbd, high>>8 == 0xbd: // Thumb's bx lr, and pops of pc
			return score - 4
		case i == 0 && word>>28 != 15: // no flags are set yet for a condition to test
			score -= 6
		case !compared:
			score -= 2
		}
	}
	return score
}
