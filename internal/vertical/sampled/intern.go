package sampled

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// AddFrame returns the id of a frame, which it adds if it is new.
func (p *Profile) AddFrame(f Frame) FrameID {
	id, found := p.frames[f]
	if !found {
		if p.frames == nil {
			p.frames = map[Frame]FrameID{}
		}
		id = FrameID(len(p.Frames))
		p.frames[f], p.Frames = id, append(p.Frames, f)
	}
	return id
}

var stackSeed = maphash.MakeSeed()

// AddStack returns the id of a stack, of which it adds a copy if it is new.
func (p *Profile) AddStack(frames []FrameID) StackID {
	key := make([]byte, 0, 512)
	for _, f := range frames {
		key = binary.LittleEndian.AppendUint32(key, uint32(f))
	}
	if p.stacks == nil {
		p.stacks = map[uint64]StackID{}
	}
	// Stacks with one hash take the keys that follow it.
	hash := maphash.Bytes(stackSeed, key)
	for id, found := p.stacks[hash]; found; id, found = p.stacks[hash] {
		if slices.Equal(p.Stacks[id], frames) {
			return id
		}
		hash++
	}
	// Stacks share blocks, so that the collector has few things to mark.
	if len(p.spare) < len(frames) {
		p.spare = make([]FrameID, len(frames)+min(64*len(p.Stacks), 1<<16))
	}
	n, id := copy(p.spare, frames), StackID(len(p.Stacks))
	p.stacks[hash], p.Stacks, p.spare = id, append(p.Stacks, p.spare[:n:n]), p.spare[n:]
	return id
}
