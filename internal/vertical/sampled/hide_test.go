package sampled

import (
	"slices"
	"testing"
)

// The rules for the frames that simpleperf sees are tested in package resolve, against its own output.
func TestOnlyTheInterpreterIsHiddenBesideATracedMethod(t *testing.T) {
	var p Profile
	interpreter := p.AddFrame(Frame{Layer: Bytecode, Library: "/lib/libart.so.0", Interpreter: true})
	alloc := p.AddFrame(Frame{Layer: Runtime, Library: "/lib/libart.so.0"})
	method := p.AddFrame(Frame{Layer: App, Kind: Traced})
	cases := []struct {
		stack, want []FrameID
		layer       Layer
	}{
		{[]FrameID{interpreter, interpreter, method}, []FrameID{method}, App},
		{[]FrameID{alloc, interpreter, method}, []FrameID{alloc, method}, Runtime},
		{[]FrameID{interpreter}, []FrameID{interpreter}, Bytecode},
	}
	for _, c := range cases {
		p.Samples = append(p.Samples, Sample{Stack: p.AddStack(c.stack)})
	}
	p.HideInterpreter()
	for i, c := range cases {
		if s := p.Samples[i]; !slices.Equal(p.Stacks[s.Stack], c.want) || p.LayerOf(s) != c.layer {
			t.Errorf("%v became %v in %v, want %v in %v", c.stack, p.Stacks[s.Stack], p.LayerOf(s), c.want, c.layer)
		}
	}
}
