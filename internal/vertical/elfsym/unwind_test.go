package elfsym

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/testapks"
)

// Real stacks are judged by perf itself, in the tests of package perfdata. No ARM64 code runs in these.

func TestARM64RulesAreThoseOfReadelf(t *testing.T) {
	for _, flags := range [][]string{
		{"-fasynchronous-unwind-tables", "-mbranch-protection=pac-ret"},
		{"-g", "-fno-unwind-tables", "-fno-asynchronous-unwind-tables"},
	} {
		path := build(t, "aarch64-linux-android", flags...)
		f, rows := open(t, path), 0
		var columns []string
		for line := range strings.Lines(testapks.Run(t, "readelf", "--debug-dump=frames-interp", path)) {
			want := strings.Fields(line)
			if len(want) > 0 && want[0] == "LOC" {
				columns = want[2:]
			}
			if len(want) < 2 || len(want[0]) != 16 || hexadecimal(want[0]) == 0 {
				continue
			}
			if got := printed(f.frames.at(hexadecimal(want[0])), columns); !slices.Equal(got, want[1:]) {
				t.Errorf("%s: got %s, want %s", flags, got, want)
			}
			rows++
		}
		if rows < 4 {
			t.Errorf("%s: readelf has only %d rows", flags, rows)
		}
	}
}

// printed returns a row as readelf shows it.
func printed(r *row, columns []string) []string {
	if r == nil {
		return nil
	}
	name := func(register uint64) string {
		return strings.NewReplacer("x31", "sp", "x30", "ra").Replace(fmt.Sprint("x", register))
	}
	words := append([]string{fmt.Sprintf("%s+%d", name(r.cfa.register), r.cfa.offset)}, slices.Repeat([]string{"u"}, len(columns))...)
	for _, rule := range r.rules {
		words[1+slices.Index(columns, name(rule.of))] = fmt.Sprintf("c%d", int64(rule.offset))
	}
	return words
}

func TestAnARM64StackIsUnwound(t *testing.T) {
	const base, sp, signature = 0x70_0000_0000, 0x7f_0000_0000, 0x0055_aa80_0000_0000
	path := build(t, "aarch64-linux-android", "-fasynchronous-unwind-tables")
	f, at := open(t, path), addresses(t, path)
	// The sample is at hidden's first instruction, and the link register points into the body of exported, whose frame
	// x29 points to. There lie the caller's x29 and a signed return address.
	body := at["exported"] + 28
	stack := binary.LittleEndian.AppendUint64(make([]byte, 64+8), 0x1234|signature)
	saved := &perfdata.StackCopy{Mask: 0xf << 29, Registers: []uint64{sp + 64, base + body, sp, base + at["hidden"]}, Stack: stack}
	locate := func(address uint64) (*File, uint64) { return f, address - base }
	want := []uint64{base + at["hidden"], base + body, 0x1234}
	if got := Unwind("aarch64", saved, locate); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
	saved.Stack = stack[:len(stack)-1]
	if got := Unwind("aarch64", saved, locate); !slices.Equal(got, want[:2]) {
		t.Errorf("a short copy gave %x, want %x", got, want[:2])
	}
	saved.Is32Bit = true
	if got := Unwind("aarch64", saved, locate); !slices.Equal(got, want[:1]) {
		t.Errorf("a 32-bit process gave %x", got)
	}
}

func TestExpressions(t *testing.T) {
	state := thread{stackAt: 0x100, stack: binary.LittleEndian.AppendUint64(nil, 0x500)}
	state.set(7, 0x108, true)
	state.set(16, 0x100b, true)
	for expression, want := range map[string]uint64{
		"\x77\x08\x80\x00\x3f\x1a\x3b\x2a\x33\x24\x22": 0x118, // a stub of the PLT, after its push
		"\x92\x07\x78\x06\x23\x40":                     0x540, // ART's interpreter, which saves the stack pointer
		"\x0cDEX1\x13\x92\x10\x00":                     0x100b,
		"\x77\x00\x06":                                 0, // past the copy
		"\x70\x00":                                     0, // an unknown register
		"\x22":                                         0,
	} {
		if got, known := state.evaluate([]byte(expression)); got != want || known != (want != 0) {
			t.Errorf("%x gave %x, %v, want %x", expression, got, known, want)
		}
	}
}
