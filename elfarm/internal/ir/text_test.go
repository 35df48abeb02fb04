package ir

import "testing"

func TestText(t *testing.T) {
	for want, ops := range map[string][]Op{
		"r2 = add4 r2, 8; r3 = load4 [r2]": {{Kind: Add, Size: 4, Dst: 2, A: 2, B: Zero, Imm: 8}, {Kind: Load, Size: 4, Dst: 3, A: 2, B: Zero}},
		"ne: callreg r3":                   {{Kind: CallReg, Cond: NE, A: 3}},
		"zero, flags = sub8 r1, r2<<3 - 1": {{Kind: Sub, Size: 8, Dst: Zero, A: 1, B: 2, Shift: 3, Imm: -1, SetsFlags: true}},
		"t0 = load2s [sp + t1<<1]":         {{Kind: Load, Size: 2, Signed: true, Dst: T0, A: SP, B: T1, Shift: 1}},
		"store8 [sp - 16], lr":             {{Kind: Store, Size: 8, Dst: LR, A: SP, B: Zero, Imm: -16}},
		"r0 = insert4 r0, 0xbeef at 16":    {{Kind: Insert, Size: 4, Imm: 0xbeef, Shift: 16}},
		"r0 = select8 hi, r1, r2":          {{Kind: Select, Size: 8, A: 1, B: 2, Imm: int64(HI)}},
		"v[16] = move8 v[40]":              {{Kind: CopyVector, Size: 8, Vector: 16, Imm: 40}},
		"jumpzero4 r3, 0x1f01":             {{Kind: JumpZero, Size: 4, A: 3, Imm: 0x1f01}},
		"?200":                             {{Kind: 200}},
		"":                                 nil,
	} {
		if got := Text(ops); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryKindReadsDifferently(t *testing.T) {
	kinds := map[string]Kind{}
	for kind := range Trap + 1 {
		text := Op{Kind: kind, Size: 4}.String()
		if other, taken := kinds[text]; taken || name(kindNames[:], int(kind)) == "" {
			t.Errorf("kind %d reads %q, as does kind %d", kind, text, other)
		}
		kinds[text] = kind
	}
}
