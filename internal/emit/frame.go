package emit

import (
	"math"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
)

// MaxLow is the highest register that instructions other than moves and range calls can name.
const MaxLow = math.MaxUint8

// ShiftFrame makes the first n registers new ones by moving all the old ones up, which costs nothing at run time. It
// reports false, and does nothing, if an operand would no longer fit its instruction.
func (b *Builder) ShiftFrame(n int) bool {
	if b.src.Registers+n > math.MaxUint16 {
		return false
	}
	if b.src.Registers+n > 16 {
		for _, in := range b.src.Insns {
			if !in.Shift(n) {
				return false
			}
		}
	}
	b.shift, b.dst.Registers = n, b.src.Registers+n
	return true
}

// Shift returns how far ShiftFrame moved the old registers.
func (b *Builder) Shift() int { return b.shift }

// GrowFrame adds n registers above the old ones. That moves the arguments up, so it emits the moves that bring them
// back. The result is the new registers in which that leaves an object, which they would keep from being collected.
func (b *Builder) GrowFrame(g *cfg.Graph, n int) (stale []uint16, err error) {
	args, err := g.ArgumentTypes()
	if err != nil {
		return nil, err
	}
	b.dst.Registers = b.src.Registers + n
	for i, t := range args {
		to := b.src.Registers - len(args) + i
		if t != cfg.WideHigh {
			b.Move(t, uint16(to), uint16(to+n))
		}
		if t == cfg.Reference && to+n >= b.src.Registers {
			stale = append(stale, uint16(to+n))
		}
	}
	b.debug.moveArguments(g.Method)
	return stale, nil
}

// Forget overwrites the stale registers that GrowFrame returned. Those out of a constant's reach get null by way of
// the first register, unless that holds an argument too.
func (b *Builder) Forget(stale []uint16) {
	for _, reg := range stale {
		if reg <= MaxLow {
			b.Const(reg, 0)
		} else if b.src.Ins < b.src.Registers {
			b.Const(0, 0)
			b.Move(cfg.Zero, reg, 0)
		}
	}
}

// Move emits the shortest move of a value of the given type.
func (b *Builder) Move(t cfg.RegType, to, from uint16) {
	op := dexfmt.Move
	switch t {
	case cfg.WideLow:
		op = dexfmt.MoveWide
	case cfg.Reference:
		op = dexfmt.MoveObject
	}
	// The from16 and 16 forms follow each move's short form.
	if to > MaxLow {
		op += 2
	} else if to > 15 || from > 15 {
		op++
	}
	b.Add(dexfmt.Insn{Op: op, Regs: [5]uint16{to, from}})
}

// Const emits the shortest load of a number into a low register.
func (b *Builder) Const(reg uint16, v int32) {
	op := dexfmt.Const
	if reg <= 15 && v >= -8 && v <= 7 {
		op = dexfmt.Const4
	} else if v == int32(int16(v)) {
		op = dexfmt.Const16
	}
	b.Add(dexfmt.Insn{Op: op, Regs: [5]uint16{reg}, Lit: int64(v)})
}

// Goto emits a jump.
func (b *Builder) Goto(to Label) { b.Add(dexfmt.Insn{Op: dexfmt.Goto, Target: to}) }
