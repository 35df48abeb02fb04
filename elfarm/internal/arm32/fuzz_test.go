package arm32_test

import (
	"encoding/binary"
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/a32"
	"github.com/dexwright/dexwright/elfarm/internal/ir"
	"github.com/dexwright/dexwright/elfarm/internal/thumb"
)

// FuzzLift reads any bytes in both instruction sets. The operations must keep the IR's rules, and leave earlier ones alone.
func FuzzLift(f *testing.F) {
	f.Add([]byte("\x10\xb5\x18\xbf\x98\x47\xdf\xe8\x10\xf0\x10\xbd"), uint64(0x1002), uint8(0))
	f.Add([]byte("\x00\xc0\x8f\xe2\x08\xf0\xbc\xe5\xcf\x0a\x60\xf4"), uint64(1<<32-4), uint8(0x0b))
	f.Add([]byte("\xff\xff\xff\xff\x00"), uint64(1<<64-1), uint8(0xff))
	f.Fuzz(func(t *testing.T, code []byte, address uint64, state uint8) {
		earlier := ir.Op{Kind: ir.Call, Imm: 1}
		check := func(at int, ops []ir.Op, ok bool) {
			if fault := checkShape(ops[1:], ok); fault != "" || ops[0] != earlier {
				t.Fatalf("at %d: %s: %s", at, fault, ir.Text(ops))
			}
		}
		var lifter a32.Lifter
		for at := 0; at+4 <= len(code); at += 4 {
			ops, ok := lifter.Lift([]ir.Op{earlier}, binary.LittleEndian.Uint32(code[at:]), address)
			check(at, ops, ok)
		}
		for at, it := 0, thumb.IT(state); at+4 <= len(code); {
			ops, length, ok := thumb.Lift([]ir.Op{earlier}, code[at:], address, &it)
			check(at, ops, ok)
			if last := ops[len(ops)-1].Kind; len(ops) > 1 && last.EndsBlock() && last != ir.Trap && it != 0 {
				t.Fatalf("at %d: a jump leaves the IT state %#x", at, it)
			}
			if length != 2 && length != 4 {
				t.Fatalf("at %d: length %d", at, length)
			}
			at += length
		}
	})
}
