package elfarm_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm"
)

// Instructions of A64.
const (
	ret     = 0xd65f03c0
	nop     = 0xd503201f
	skipIf0 = 0xb4000025 // cbz x5, to the next instruction
)

func call(from, to int) uint32 { return 0x94000000 | uint32(to-from)/4&0x3ffffff }

// endlessTailCalls jumps to a stub that returns to itself.
var endlessTailCalls = words(
	0x1000005e, // adr lr, 8
	0x14000001, // b 8
	0x10000050, // adr x16, 16
	0xd61f0200, // br x16
	ret,
)

func analyzeCode(t *testing.T, code []byte, offsets ...int) *elfarm.Result {
	t.Helper()
	result, err := elfarm.Analyze(t.Context(), []elfarm.Library{{Name: "libx.so", Data: wrap(a64, code, offsets...)}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestLimitsAreReported(t *testing.T) {
	long := append(bytes.Repeat(words(nop, nop, nop, 0xaa0603e5, skipIf0), 2000), words(ret)...) // mov x5, x6
	var everywhere []int
	for offset := 0; offset < len(long)/2; offset += 4 {
		everywhere = append(everywhere, offset)
	}
	shared := slices.Concat(words(call(0, 8), ret), bytes.Repeat(words(0xd63f0260), 3000), words(ret)) // blr x19
	stores := words(call(0, 8), ret)
	for i := range uint32(100) {
		stores = append(stores, words(0xf9000020|i<<10)...) // str x0, [x1, #8*i]
	}
	for _, test := range []struct {
		name    string
		code    []byte
		offsets []int
		reason  string
	}{
		{"junk", words(nop, 0xffffffff), []int{0}, "not an instruction"},
		{"tail calls", endlessTailCalls, []int{0}, "without end"},
		{"blocks", append(bytes.Repeat(words(skipIf0), 70000), words(ret)...), []int{0}, "too many blocks"},
		{"steps", long, everywhere, "all work"},
		{"summaries", shared, make([]int, 1500), "summaries"},
		{"stores", append(stores, words(ret)...), []int{0}, "stores too many"},
		// RegisterNatives, with whatever the registers hold.
		{"table", words(0xf9400008, 0xf9435d04, 0xd61f0080), []int{0}, "RegisterNatives"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := analyzeCode(t, test.code, test.offsets...)
			if !slices.ContainsFunc(result.Limits, func(l elfarm.Limit) bool { return strings.Contains(l.Reason, test.reason) }) {
				t.Errorf("no limit says %q: %.300v", test.reason, result.Limits[:min(3, len(result.Limits))])
			}
			if last := result.Natives[len(result.Natives)-1]; !last.Limited || !last.Reads.Unknown || !last.Writes.Unknown {
				t.Errorf("%s seems to be known in full", last.Method)
			}
		})
	}
}

// A chain of calls may be far longer than the interpreter's own recursion.
func TestDeepCalls(t *testing.T) {
	var code []byte
	for range 5000 {
		code = append(code, words(0xa9bf7bfd, skipIf0, call(8, 20), 0xa8c17bfd, ret)...) // stp and ldp of x29 and lr
	}
	result := analyzeCode(t, append(code, words(0xf9400008, 0xf9401902, 0xd61f0040)...), 0)
	if got := result.Natives[0].JNI; !slices.Equal(got, []string{"FindClass"}) || result.Limits != nil {
		t.Errorf("got the calls %q, and the limits %v", got, result.Limits)
	}
}

// A countdown is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancel(t *testing.T) {
	libraries := []elfarm.Library{{Name: "libx.so", Data: wrap(a64, append(bytes.Repeat(words(skipIf0), 60000), words(ret)...), 0)}}
	// So many questions are asked only if the one long function is interrupted for them.
	for left := range 24 {
		ctx := &countdown{t.Context(), left}
		if result, err := elfarm.Analyze(ctx, libraries, nil); result != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at question %d: the error is %v", left, err)
		}
		if ctx.left < -8 {
			t.Errorf("cancelled at question %d, it asked %d more", left, -ctx.left)
		}
	}
}
