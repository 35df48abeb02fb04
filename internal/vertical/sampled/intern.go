package sampled

import (
	"encoding/binary"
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

// AddStack returns the id of a stack, of which it adds a copy if it is new.
func (p *Profile) AddStack(frames []FrameID) StackID {
	key := make([]byte, 0, 512)
	for _, f := range frames {
		key = binary.LittleEndian.AppendUint32(key, uint32(f))
	}
	id, found := p.stacks[string(key)]
	if !found {
		if p.stacks == nil {
			p.stacks = map[string]StackID{}
		}
		id = StackID(len(p.Stacks))
		p.stacks[string(key)], p.Stacks = id, append(p.Stacks, slices.Clone(frames))
	}
	return id
}
