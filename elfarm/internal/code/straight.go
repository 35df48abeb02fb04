package code

import (
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

type shape uint8

const (
	shapeUnknown shape = iota
	shapeStraight
	shapeLeaf // straight, and without a call that it comes back from
	shapeOther
)

// Straight reports whether the function at b is short, and runs to its return or tail call without a branch.
//
// Such are PLT stubs, veneers, GCC's switch helpers and the pieces that the machine outliner cuts out. They need not
// follow the calling convention, so the interpreter runs them in place.
func (c *Code) Straight(b *Block) bool {
	if b.straight == shapeUnknown {
		b.straight = shapeOther
		const maxCalls = 3
		calls := 0
		straight := c.eachStraight(b, func(b *Block) {
			if exit := b.Exit(); exit != nil && (exit.Kind == ir.Call || exit.Kind == ir.CallReg) {
				calls++
			}
		})
		switch {
		case straight && calls == 0:
			b.straight = shapeLeaf
		case straight && calls <= maxCalls:
			b.straight = shapeStraight
		}
	}
	return b.straight != shapeOther
}

// Conditional reports whether the function at b is straight, and begins with a block that has conditional instructions.
func (c *Code) Conditional(b *Block) bool {
	return c.Straight(b) && slices.ContainsFunc(b.Ops, func(op ir.Op) bool { return op.Cond != ir.Always })
}

// Leaf reports whether the function at b is straight, and makes no call but a tail call.
func (c *Code) Leaf(b *Block) bool { return c.Straight(b) && b.straight == shapeLeaf }

// eachStraight visits the blocks of a straight function, and reports whether it is one.
func (c *Code) eachStraight(b *Block, visit func(*Block)) bool {
	const maxSize = 48
	for size := 0; ; {
		if size += len(b.Ops) + 1; size > maxSize || b.Broken {
			return false
		}
		visit(b)
		if exit := b.Exit(); exit != nil {
			if exit.Cond != ir.Always {
				return false
			}
			switch exit.Kind {
			case ir.Return, ir.JumpReg:
				return true
			case ir.Jump:
				to := c.Target(b)
				return to.Entry || to.Address&1 != b.Address&1 || size <= maxStub || c.Stub(to)
			case ir.Call, ir.CallReg:
				if c.LandingPad(b) != nil {
					return false
				}
			default:
				return false
			}
		}
		if b = c.Next(b); b.Starts() {
			return false
		}
	}
}

// A jump that ends so short a function is taken for a tail call, wherever it goes.
const maxStub = 2

// Stub reports whether b only works out an address and jumps there, as a PLT entry or a veneer does.
func (c *Code) Stub(b *Block) bool {
	const maxSize = 10
	if exit := b.Exit(); exit == nil || exit.Kind != ir.JumpReg || exit.Cond != ir.Always || len(b.Ops) > maxSize {
		return false
	}
	var written Set = 1 << ir.Zero
	for i := range b.Ops {
		if reads(&b.Ops[i])&^written != 0 {
			return false
		}
		written |= writes(&b.Ops[i])
	}
	return true
}

// straightReads returns the registers that the straight function at b needs, besides the arguments.
func (c *Code) straightReads(b *Block) (set Set) {
	var written Set
	c.eachStraight(b, func(b *Block) {
		for i := range b.Ops {
			op := &b.Ops[i]
			switch {
			case op.Kind < ir.Load && reads(op)&(1<<ir.LR) != 0:
				set = Everything // It may return elsewhere than to its caller.
			case op.Kind == ir.Call || op.Kind == ir.Jump:
				if to := c.Target(b); c.Straight(to) && !c.Stub(to) {
					set = Everything
				}
			}
			set |= reads(op) &^ written
			if op.Cond == ir.Always {
				written |= writes(op)
			}
		}
	})
	return set
}
