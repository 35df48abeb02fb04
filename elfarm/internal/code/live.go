package code

import (
	"math"

	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// A Set has a bit for each register, and [Flags].
type Set uint64

const (
	// Flags stands for the condition flags.
	Flags Set = 1 << ir.Registers

	// Everything leaves out only the registers that last for one instruction.
	Everything Set = 1<<32 - 1 | Flags
)

// Arguments returns the registers that a called function may read, with x8, which points to a large result.
func (c *Code) Arguments() Set {
	if c.image.Machine == image.ARM {
		return 1<<4 - 1
	}
	return 1<<9 - 1
}

// Scratch returns what a called function need not preserve.
func (c *Code) Scratch() Set {
	if c.image.Machine == image.ARM {
		return 1<<4 - 1 | 1<<12 | 1<<ir.LR | Flags
	}
	return 1<<19 - 1 | 1<<ir.LR | Flags
}

// Live returns at least the registers that may be read from b on, before they are written.
func (c *Code) Live(b *Block) Set {
	if b.liveKnown {
		return b.live
	}
	return c.findLive(b, 0)
}

// Rank puts a function's blocks in reverse postorder, if it is asked for the first block first.
func (c *Code) Rank(b *Block) uint64 {
	c.Live(b)
	return uint64(math.MaxInt32 - b.finished)
}

// findLive makes one pass, in which a loop's way back keeps everything live.
func (c *Code) findLive(b *Block, depth int) Set {
	const maxDepth = 2000
	if b.liveKnown {
		return b.live
	}
	if depth > maxDepth {
		return Everything
	}
	b.liveKnown, b.live = true, Everything
	live := c.liveAtExit(b, depth+1)
	for i := len(b.Ops) - 1; i >= 0; i-- {
		op := &b.Ops[i]
		if op.Cond == ir.Always {
			live &^= writes(op)
		}
		live |= reads(op)
	}
	c.finished++
	b.finished = c.finished
	b.live = live&Everything | 1<<ir.SP
	return b.live
}

func (c *Code) liveAtExit(b *Block, depth int) Set {
	follow := func(to *Block) Set {
		if to.Entry {
			return Everything
		}
		return c.findLive(to, depth)
	}
	exit := b.Exit()
	if exit == nil {
		return follow(c.Next(b))
	}
	var live Set
	switch exit.Kind {
	case ir.Jump:
		live = follow(c.Target(b))
	case ir.JumpZero, ir.JumpNonzero:
		live = follow(c.Target(b)) | follow(c.Next(b))
	case ir.Call, ir.CallReg:
		live = follow(c.Next(b))
		if pad := c.LandingPad(b); pad != nil {
			live |= follow(pad)
		}
		if exit.Kind == ir.Call && c.Straight(c.Target(b)) {
			live |= c.straightReads(c.Target(b))
		} else {
			live &^= c.Scratch()
		}
		live = live&^(1<<ir.LR) | c.Arguments()
	case ir.Return:
		live = 1
	case ir.JumpReg:
		live = Everything
	}
	if exit.Cond != ir.Always {
		live |= follow(c.Next(b))
	}
	return live
}

func reads(op *ir.Op) (set Set) {
	if op.Cond != ir.Always {
		set = Flags
	}
	switch op.Kind {
	case ir.Address, ir.Thread, ir.Forget, ir.FromVector, ir.CopyVector, ir.ForgetVector, ir.Jump, ir.Call, ir.Trap:
		return set
	case ir.Extend, ir.Insert, ir.ToVector, ir.JumpZero, ir.JumpNonzero, ir.JumpReg, ir.CallReg, ir.Return:
		return set | 1<<op.A
	case ir.Select:
		set |= Flags
	case ir.Store:
		set |= 1 << op.Dst
	case ir.Syscall:
		return set | 1<<9 - 1
	}
	return set | 1<<op.A | 1<<op.B
}

func writes(op *ir.Op) (set Set) {
	if op.SetsFlags {
		set = Flags
	}
	if op.Kind <= ir.Load || op.Kind == ir.FromVector {
		set |= 1 << op.Dst
	}
	return set
}
