package thumb

import (
	"debug/elf"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
	"github.com/dexwright/dexwright/testapks"
)

// Package arm32's tests compare this decoder with LLVM and Capstone. These pin the operations that it chooses.

// address is not a multiple of 4, so that it shows where pc is aligned.
const address = 0x1002

var exactLifts = []struct{ halfwords, assembly, want string }{
	{"2005", "movs r0, #5", "r0, flags = or4 zero, 5"},
	{"46e8", "mov r8, sp", "r8 = add4 zero, sp"},
	{"f64b 60ef", "movw r0, #0xbeef", "r0 = add4 zero, 0xbeef"},
	{"f6cd 60ad", "movt r0, #0xdead", "r0 = insert4 r0, 0xdead at 16"},
	{"f04f 21ab", "mov.w r1, #0xab00ab00", "r1 = add4 zero, -0x54ff5500"},
	{"f06f 0107", "mvn r1, #7", "r1 = add4 zero, -8"},
	{"1888", "adds r0, r1, r2", "r0, flags = add4 r1, r2"},
	{"b084", "sub sp, #16", "sp = sub4 sp, 16"},
	{"eb01 0082", "add.w r0, r1, r2, lsl #2", "r0 = add4 r1, r2<<2"},
	{"eba1 00e2", "sub.w r0, r1, r2, asr #3", "t0 = sar4 r2, 3; r0 = sub4 r1, t0"},
	{"f1c1 0020", "rsb r0, r1, #32", "t0 = add4 zero, 32; r0 = sub4 t0, r1"},
	{"f021 0007", "bic r0, r1, #7", "r0 = and4 r1, -8"},
	{"4088", "lsls r0, r1", "t0 = and4 r1, 255; r0, flags = shl4 r0, t0"},
	{"ea4f 2031", "ror r0, r1, #8", "t1 = shr4 r1, 8; r0 = or4 t1, r1<<24"},
	{"fb01 3002", "mla r0, r1, r2, r3", "t0 = mul4 r1, r2; r0 = add4 r3, t0"},
	{"b2c8", "uxtb r0, r1", "r0 = extend1 r1"},
	{"f3c1 1007", "ubfx r0, r1, #4, #8", "t0 = shr4 r1, 4; r0 = and4 t0, 255"},
	{"f36f 0002", "bfc r0, #0, #3", "r0 = and4 r0, -8"},
	{"280a", "cmp r0, #10", "zero, flags = sub4 r0, 10"},
	{"4208", "tst r0, r1", "zero, flags = and4 r0, r1"},
	{"4148", "adcs r0, r1", "r0, flags = forget"},
	{"fba2 0103", "umull r0, r1, r2, r3", "r0 = forget; r1 = forget"},
	{"4478", "add r0, pc", "t0 = address 0x1006; r0 = add4 r0, t0"},
	{"a002", "adr r0, #8", "r0 = address 0x100c"},
	{"4802", "ldr r0, [pc, #8]", "t0 = address 0x100c; r0 = load4 [t0]"},
	{"f852 3f08", "ldr r3, [r2, #8]!", "r2 = add4 r2, 8; r3 = load4 [r2]"},
	{"f911 0901", "ldrsb r0, [r1], #-1", "r0 = load1s [r1]; r1 = sub4 r1, 1"},
	{"e9d0 0102", "ldrd r0, r1, [r0, #8]", "r1 = load4 [r0 + 12]; r0 = load4 [r0 + 8]"},
	{"c803", "ldm r0, {r0, r1}", "r1 = load4 [r0 + 4]; r0 = load4 [r0]"},
	{"b510", "push {r4, lr}", "store4 [sp - 8], r4; store4 [sp - 4], lr; sp = sub4 sp, 8"},
	{"bd10", "pop {r4, pc}", "r4 = load4 [sp]; t1 = load4 [sp + 4]; sp = add4 sp, 8; return t1"},
	{"f8d0 f004", "ldr pc, [r0, #4]", "t1 = load4 [r0 + 4]; jumpreg t1"},
	{"e840 1200", "strex r2, r1, [r0]", "store4 [r0], r1; r2 = forget"},
	{"e8d1 0faf", "lda r0, [r1]", "r0 = load4 [r1]"},
	{"ed2d 8b04", "vpush {d8, d9}", "store16 [sp - 16], v[64]; sp = sub4 sp, 16"},
	{"ed1f 0b02", "vldr d0, [pc, #-8]", "t0 = address 0xffc; v[0] = load8 [t0]"},
	{"f961 0a8d", "vld1.32 {d16, d17}, [r1]!", "v[128] = load16 [r1]; r1 = add4 r1, 16"},
	{"f900 0882", "vst2.32 {d0, d1}, [r0], r2", "t0 = forget; store4 [r0], t0; store4 [r0 + 4], t0; store4 [r0 + 8], t0; store4 [r0 + 12], t0; r0 = add4 r0, r2"},
	{"ec51 0b11", "vmov r0, r1, d1", "r0 = move4 v[8]; r1 = move4 v[12]"},
	{"ee82 0b10", "vdup.32 d2, r0", "v[16] = move4 r0; v[20] = move4 r0"},
	{"efc0 0010", "vmov.i32 d16, #0", "v[128] = move4 zero; v[132] = move4 zero"},
	{"ee71 0a21", "vadd.f32 s1, s2, s3", "v[4] = forget4"},
	{"eef1 fa10", "vmrs apsr_nzcv, fpscr", "zero, flags = forget"},
	{"ee1d 0f70", "mrc p15, 0, r0, c13, c0, 3", "r0 = thread"},
	{"ee1d 0f50", "mrc p15, 0, r0, c13, c0, 2", "r0 = forget"},
	{"e7fe", "b #-4", "jump 0x1003"},
	{"d108", "bne #16", "ne: jump 0x1017"},
	{"b143", "cbz r3, #16", "jumpzero4 r3, 0x1017"},
	{"f000 f880", "bl #256", "call 0x1107"},
	{"f000 e880", "blx #256", "call 0x1104"},
	{"4798", "blx r3", "callreg r3"},
	{"4770", "bx lr", "return lr"},
	{"4778", "bx pc", "jump 0x1004"},
	{"46f7", "mov pc, lr", "t0 = or4 lr, 1; return t0"},
	{"448f", "add pc, r1", "t1 = address 0x1006; t0 = add4 t1, r1; t0 = or4 t0, 1; jumpreg t0"},
	{"e8df f010", "tbh [pc, r0, lsl #1]", "t1 = address 0x1006; t0 = load2 [t1 + r0<<1]; t0 = add4 t1, t0<<1; t0 = or4 t0, 1; jumpreg t0"},
	{"df00", "svc #0", "syscall"},
	{"defe", "udf #254", "trap"},
	{"f3bf 8f5b", "dmb ish", ""},
}

func parseHalfwords(t *testing.T, text string) (code []byte) {
	for half := range strings.FieldsSeq(text) {
		bytes, err := hex.DecodeString(half)
		if err != nil {
			t.Fatal(err)
		}
		code = append(code, bytes[1], bytes[0])
	}
	return code
}

func TestExactLifts(t *testing.T) {
	for _, c := range exactLifts {
		var it IT
		code := parseHalfwords(t, c.halfwords)
		ops, length, ok := Lift(nil, code, address, &it)
		if got := ir.Text(ops); got != c.want || length != len(code) || !ok {
			t.Errorf("%s: got %q, length %d, %v; want %q", c.assembly, got, length, ok, c.want)
		}
	}
}

func TestITBlocks(t *testing.T) {
	for _, c := range []struct {
		name, halfwords string
		want            []string
	}{
		{"itete eq", "bf0b 2001 f04f 0102 2803 4798 2004", []string{
			"", "eq: r0 = add4 zero, 1", "ne: r1 = add4 zero, 2", "eq: zero, flags = sub4 r0, 3", "ne: callreg r3",
			"r0, flags = or4 zero, 4",
		}},
		{"it al keeps the flags", "bfe8 2001", []string{"", "r0 = add4 zero, 1"}},
		{"a conditional return", "bf18 bd00", []string{"", "ne: t1 = load4 [sp]; ne: sp = add4 sp, 4; ne: return t1"}},
		{"a jump before the end", "bf1c 4770 2001", []string{"", "undefined", "ne: r0 = add4 zero, 1"}},
		{"a jump with its own condition", "bf18 d000", []string{"", "undefined"}},
		{"cbz", "bf18 b100", []string{"", "undefined"}},
		{"a block in a block", "bf18 bf08 2001", []string{"", "undefined", "r0, flags = or4 zero, 1"}},
		{"bkpt has no condition", "bf18 be00", []string{"", "trap"}},
	} {
		var it IT
		var got []string
		for code := parseHalfwords(t, c.halfwords); len(code) > 0; {
			ops, length, ok := Lift(nil, code, address, &it)
			got, code = append(got, ir.Text(ops)), code[length:]
			if !ok {
				got[len(got)-1] = "undefined"
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" || it != 0 {
			t.Errorf("%s ends in state %#x (-want +got):\n%s", c.name, it, diff)
		}
	}
}

func TestShortCode(t *testing.T) {
	bl := parseHalfwords(t, "f000 f880")
	for size := range len(bl) {
		it := IT(0x18)
		if ops, length, ok := Lift(nil, bl[:size], address, &it); len(ops) != 0 || length != 0 || ok || it != 0x18 {
			t.Errorf("%d bytes: got %v, length %d, %v, state %#x", size, ops, length, ok, it)
		}
	}
}

func TestLiftAllocatesNothing(t *testing.T) {
	ops := make([]ir.Op, 0, 32)
	for _, c := range exactLifts {
		code := parseHalfwords(t, c.halfwords)
		if n := testing.AllocsPerRun(10, func() { Lift(ops, code, address, new(IT)) }); n != 0 {
			t.Errorf("%s allocates %v times", c.assembly, n)
		}
	}
}

// BenchmarkLift sweeps SQLite's code. An operation is one instruction.
func BenchmarkLift(b *testing.B) {
	libraries := testapks.Libraries(b)
	i := slices.IndexFunc(libraries, func(l testapks.Library) bool { return l.Source == "sqlite-cordova" && l.ABI == "armeabi-v7a" })
	file, err := elf.Open(libraries[i].Path)
	if err != nil {
		b.Fatal(err)
	}
	code, err := file.Section(".text").Data()
	if err := errors.Join(err, file.Close()); err != nil {
		b.Fatal(err)
	}
	var ops []ir.Op
	var it IT
	var at, length int
	for b.Loop() {
		if at+4 > len(code) {
			at = 0
		}
		ops, length, _ = Lift(ops[:0], code[at:], uint64(at), &it)
		at += length
	}
}
