// Package code cuts a library's code into basic blocks, as they are asked for.
//
// Nothing is decoded ahead of control flow, so literal pools and jump tables are never taken for code. A jump into the
// middle of a block makes a second block that repeats its tail.
package code

import (
	"encoding/binary"
	"slices"

	"github.com/dexwright/dexwright/elfarm/internal/a32"
	"github.com/dexwright/dexwright/elfarm/internal/a64"
	"github.com/dexwright/dexwright/elfarm/internal/image"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
	"github.com/dexwright/dexwright/elfarm/internal/thumb"
)

// A Block is a run of instructions of which only the last can transfer control.
type Block struct {
	// Address is that of the first instruction, and End that of the one after the last. Both have the Thumb bit.
	Address, End uint64
	// Last is the address of the last instruction, without the Thumb bit.
	Last uint64
	Ops  []ir.Op
	// ID counts the library's blocks from 0.
	ID int32
	// Function is for the interpreter to set: its number for the function that starts here, or 0.
	Function int32
	// Entry reports whether a function is known to start here. The interpreter sets it for those that it finds.
	Entry bool
	// Broken reports whether the block ends in bytes that are no instruction.
	Broken bool
	// Hub reports whether [Code.NewHub] made it.
	Hub bool
	// Inlined is for the interpreter to set, once it has run the function that starts here in place.
	Inlined bool

	padKnown          bool
	straight          shape
	liveKnown         bool
	live              Set
	finished          int32 // when findLive was done with it
	startsKnown       bool
	prologue          bool
	next, target, pad *Block
	sameBucket        *Block
}

// Exit returns the operation that ends the block, or nil if control only falls through.
func (b *Block) Exit() *ir.Op {
	if n := len(b.Ops); n > 0 && b.Ops[n-1].Kind.EndsBlock() {
		return &b.Ops[n-1]
	}
	return nil
}

// Starts reports whether a block that follows a call is the start of another function: one that is known, or a prologue,
// which saves the link register that the call has just spoilt.
func (b *Block) Starts() bool {
	if !b.startsKnown {
		b.startsKnown, b.prologue = true, b.isPrologue()
	}
	return b.Entry || b.prologue
}

func (b *Block) isPrologue() bool {
	stores, savesLink := 0, false
	for i := 0; i < min(len(b.Ops), 16) && writes(&b.Ops[i])&(1<<ir.LR) == 0; i++ {
		if op := &b.Ops[i]; op.Kind == ir.Store {
			stores, savesLink = stores+1, savesLink || op.Dst == ir.LR
		}
	}
	return savesLink && stores > 1 && !b.savesForOutliner()
}

// savesForOutliner reports whether b may only be keeping the link register from the call that ends it.
func (b *Block) savesForOutliner() bool {
	n := len(b.Ops)
	return n >= 3 && b.Ops[n-1].Kind == ir.Call && slices.ContainsFunc(b.Ops[n-3:], func(op ir.Op) bool { return op.Kind == ir.Store && op.Dst == ir.LR && op.Size == 8 })
}

// Code holds the blocks of one library. It is not for concurrent use.
type Code struct {
	image     *image.Image
	functions []uint64
	blocks    index
	outside   map[uint64]*Block // where there is no code, which could crowd one bucket
	finished  int32             // how many blocks findLive is done with
	count     int32
	// spare is how many more bytes may be decoded into long blocks. Blocks that overlap could take quadratic space.
	spare int
	a32   a32.Lifter
	a64   a64.Lifter

	scratch, spareOps []ir.Op
	spareBlocks       []Block
}

// New returns the code of an ARM or ARM64 library.
func New(im *image.Image) *Code {
	return &Code{
		image: im, functions: im.Functions(), spare: 4*im.CodeSize + 1<<16,
		blocks: newIndex(im.CodeSize, im.Functions()), outside: map[uint64]*Block{},
	}
}

// At returns the block at an address, which has bit 0 set for Thumb code.
func (c *Code) At(address uint64) *Block {
	if b := c.blocks.find(address); b != nil {
		return b
	}
	var bytes []byte
	if c.image.Access(address&^1) == image.Code {
		bytes = c.image.Bytes(address &^ 1)
	}
	if bytes == nil && c.outside[address] != nil {
		return c.outside[address]
	}
	if len(c.spareBlocks) == 0 {
		c.spareBlocks = make([]Block, 256)
	}
	b := &c.spareBlocks[0]
	c.spareBlocks = c.spareBlocks[1:]
	b.Address, b.ID, b.Entry = address, c.count, c.blocks.mayBeFunction(address) && c.isFunction(address)
	c.count++
	c.decode(b, bytes)
	if bytes == nil {
		c.outside[address] = b
	} else {
		c.blocks.add(b)
	}
	return b
}

func (c *Code) isFunction(address uint64) bool {
	i, _ := slices.BinarySearch(c.functions, address&^1)
	return i < len(c.functions) && c.functions[i]&^1 == address&^1
}

// Holds reports whether an address is that of code. Older linkers put constants in the same segment, before or after it.
func (c *Code) Holds(address uint64) bool {
	if c.image.Access(address&^1) != image.Code || address%4 != 0 && (c.image.Machine != image.ARM || address%2 == 0) {
		return false
	}
	if n := len(c.functions); n > 0 && c.functions[0]&^1 <= address && address <= c.functions[n-1]|1 {
		return true
	}
	const sample = 6
	bytes := c.image.Bytes(address)
	text := len(bytes) >= sample && !slices.ContainsFunc(bytes[:sample], func(b byte) bool { return b != 0 && (b < ' ' || b > '~') })
	return !text && !c.At(address).Broken
}

// Reached reports whether a function has been called at an address, in either mode.
func (c *Code) Reached(address uint64) bool {
	return slices.ContainsFunc([]*Block{c.blocks.find(address &^ 1), c.blocks.find(address | 1)}, func(b *Block) bool {
		return b != nil && (b.Function != 0 || b.Inlined)
	})
}

// FollowsTransfer reports whether the A32 or A64 instruction before an address is a jump, a call or a return.
func (c *Code) FollowsTransfer(address uint64) bool {
	ops, _, _ := c.lift(c.scratch[:0], c.image.Bytes(address-4), address-4, new(thumb.IT))
	return len(ops) > 0 && ops[len(ops)-1].Kind.EndsBlock()
}

// NewHub returns a block without operations, at the place of another, for the interpreter to gather states in.
func (c *Code) NewHub(at *Block) *Block {
	c.count++
	return &Block{Address: at.Address, End: at.End, Last: at.Last, ID: c.count - 1, Hub: true, liveKnown: true, live: Everything &^ Flags}
}

// Next returns the block after b.
func (c *Code) Next(b *Block) *Block {
	if b.next == nil {
		b.next = c.At(b.End)
	}
	return b.next
}

// Target returns the block that b's exit names.
func (c *Code) Target(b *Block) *Block {
	if b.target == nil {
		b.target = c.At(uint64(b.Exit().Imm))
	}
	return b.target
}

// LandingPad returns where an exception from the call that ends b is caught or cleaned up after, or nil.
func (c *Code) LandingPad(b *Block) *Block {
	if !b.padKnown {
		b.padKnown = true
		if pad, ok := c.image.LandingPad(b.End &^ 1); ok {
			b.pad = c.At(pad | b.Address&1)
		}
	}
	return b.pad
}

// The interpreter runs the rest of a block twice for each condition that it cannot decide, so a block holds few.
const maxConditional = 6

// The most bytes in a block, and the most once [Code.spare] is used up. An IT block may go on past them.
const longBlock, shortBlock, itBlock = 4096, 16, 18

func (c *Code) decode(b *Block, bytes []byte) {
	mode := b.Address & 1
	address := b.Address - mode
	end := address + longBlock
	if c.spare < 0 {
		end = address + shortBlock
	}
	var it thumb.IT
	ops, conditionals := c.scratch[:0], 0
	for {
		first := len(ops)
		var length int
		var ok bool
		ops, length, ok = c.lift(ops, bytes, address|mode, &it)
		b.Last, address, bytes = address, address+uint64(length), bytes[length:]
		if !ok {
			b.Broken, ops = true, append(ops[:first], ir.Op{Kind: ir.Trap})
			break
		}
		fuseAlignment(ops)
		conditional := len(ops) > first && ops[first].Cond != ir.Always
		if conditional {
			conditionals++
		}
		if len(ops) > first && ops[len(ops)-1].Kind.EndsBlock() {
			break
		}
		if it != 0 && address < end+itBlock {
			continue
		}
		if conditionals > 0 && (mode == 1 || !conditional || conditionals >= maxConditional) ||
			address >= end || c.blocks.find(address|mode) != nil {
			break
		}
	}
	if c.image.Machine == image.ARM {
		c.noteLiterals(ops)
	}
	if len(c.spareOps) < len(ops) {
		c.spareOps = make([]ir.Op, max(4096, len(ops)))
	}
	n := copy(c.spareOps, ops)
	b.Ops, c.spareOps, c.scratch = c.spareOps[:n:n], c.spareOps[n:], ops
	b.End = address | mode
	c.spare -= int(b.End - b.Address)
}

func (c *Code) noteLiterals(ops []ir.Op) {
	for i := 1; i < len(ops); i++ {
		if base, load := &ops[i-1], &ops[i]; base.Kind == ir.Address && load.Kind == ir.Load && load.A == base.Dst && load.B == ir.Zero {
			bucket, bit := c.blocks.bucket(uint64(base.Imm + load.Imm))
			bucket.literals |= bit
		}
	}
}

// InPool reports whether a block ends in a literal pool, as when it follows a call that was not known never to return.
func (c *Code) InPool(b *Block) bool {
	bucket, bit := c.blocks.bucket(b.Last &^ 3)
	return bucket.literals&bit != 0
}

// fuseAlignment turns a shift right and back, with which Thumb-1 aligns its stack, into the mask that it is.
func fuseAlignment(ops []ir.Op) {
	if n := len(ops); n >= 2 && ops[n-1].Kind == ir.Shl && ops[n-2].Kind == ir.Shr {
		right, left := &ops[n-2], &ops[n-1]
		if right.B == ir.Zero && left.B == ir.Zero && right.Imm == left.Imm && right.Dst == left.A && left.A == left.Dst &&
			right.Cond == ir.Always && left.Cond == ir.Always && right.Size == left.Size && left.Imm < 32 {
			right.Kind, right.Imm = ir.And, -1<<right.Imm
			left.Kind, left.Imm = ir.Or, 0
		}
	}
}

func (c *Code) lift(ops []ir.Op, bytes []byte, address uint64, it *thumb.IT) (out []ir.Op, length int, ok bool) {
	arm := c.image.Machine == image.ARM
	switch {
	case arm && address&1 != 0:
		out, length, ok = thumb.Lift(ops, bytes, address&^1, it)
		return out, length, ok && length > 0
	case len(bytes) < 4 || address%4 != 0:
		return ops, 0, false
	case arm:
		out, ok = c.a32.Lift(ops, binary.LittleEndian.Uint32(bytes), address)
	default:
		out, ok = c.a64.Lift(ops, binary.LittleEndian.Uint32(bytes), address)
	}
	return out, 4, ok
}
