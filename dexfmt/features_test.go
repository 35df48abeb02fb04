package dexfmt

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dexwright/dexwright/testapks"
)

const featuresDex = "testdata/features.dex"

var callSiteNumber = regexp.MustCompile(`call_site_\d+`)

func smali(t *testing.T, source string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.dex")
	testapks.Run(t, "smali", "assemble", "--api", "29", "-o", out, source)
	data, err := os.ReadFile(out)
	check(t, err)
	return data
}

func TestFeaturesDisassembleTheSame(t *testing.T) {
	data := testapks.DexFiles(t, featuresDex)[0]
	want := baksmali(t, data)
	if diff := cmp.Diff(baksmali(t, smali(t, "testdata/Features.smali")), want); diff != "" {
		t.Fatalf("%s is stale (-source +file):\n%s", featuresDex, diff)
	}
	// The class moves to a file in which every index is another.
	host := newFile(39)
	addMethod(t, host, "L$;", &Code{Insns: []Insn{returnVoid}})
	host.Pool.AddMethodHandle(MethodHandle{Member: uint32(host.Pool.AddField("L$;", "$", "B"))})
	host.Pool.AddProto("B")
	for _, edit := range []bool{false, true} {
		f := parseOne(t, data)
		if edit {
			recode(t, f)
		}
		out := encodeOne(t, &File{Version: 39, Pool: host.Pool, Classes: append(f.Classes, host.Classes...)})
		dexdump(t, out)
		got := baksmali(t, out)
		delete(got, "$.smali")
		sameClasses(t, want, got)
	}
}

func TestFeaturesReachAFixedPoint(t *testing.T) {
	original := parseOne(t, testapks.DexFiles(t, featuresDex)[0])
	first := encodeOne(t, original)
	f := parseOne(t, first)
	if methods, invalid := recode(t, f); methods != 4 || invalid != nil {
		t.Fatalf("decoded %d methods, and not %q", methods, invalid)
	}
	opaque := cmp.Options{cmpopts.IgnoreTypes(new(Pool)), cmpopts.IgnoreUnexported(Method{})}
	if diff := cmp.Diff(original, f, opaque); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	second := encodeOne(t, f)
	if f = parseOne(t, second); !cmp.Equal(codeOf(t, original), codeOf(t, f)) {
		t.Error("the code changed")
	}
	if recode(t, f); !bytes.Equal(second, encodeOne(t, f)) {
		t.Error("a second pass changed the bytes")
	}
}

// extreme returns an instruction whose operands differ from each other and use the top bits of their fields.
func extreme(p *Pool, op Op) Insn {
	f, in := &facts[op], Insn{Op: op}
	for i := range f.regs {
		in.Regs[i] = min(f.maxReg[i], 60000) - uint16(i)
	}
	if f.ranged {
		in.Args, in.Regs[0] = 200, 40000
	} else if f.list {
		in.Args, in.Regs = 5, [5]uint16{15, 9, 12, 1, 14}
	}
	if f.litBits > 0 {
		in.Lit = (-1<<(f.litBits-1) + 3) << op.litShift()
	}
	if f.units == 4 {
		in.Lit = int64(p.AddProto("J", "F"))
	}
	method := uint32(p.AddMethod("LT;", "m", "V"))
	switch f.ref {
	case StringRef:
		in.Ref = uint32(p.AddString("text"))
	case TypeRef:
		in.Ref = uint32(p.AddType("[I"))
	case ProtoRef:
		in.Ref = uint32(p.AddProto("I", "J"))
	case FieldRef:
		in.Ref = uint32(p.AddField("LT;", "f", "I"))
	case MethodRef:
		in.Ref = method
	case MethodHandleRef:
		in.Ref = uint32(p.AddMethodHandle(MethodHandle{4, method}))
	case CallSiteRef:
		in.Ref = uint32(p.AddCallSite([]Value{
			{Kind: MethodHandleValue, Bits: int64(p.AddMethodHandle(MethodHandle{4, method}))},
			{Kind: StringValue, Bits: int64(p.AddString("name"))},
			{Kind: ProtoValue, Bits: int64(p.AddProto("V"))},
		}))
	}
	return in
}

func TestEveryOpcode(t *testing.T) {
	f := newFile(39)
	code := &Code{Pool: f.Pool, Registers: 65535}
	for op := range 256 {
		if format := facts[op].format; format != fUnused && format != fData {
			code.Insns = append(code.Insns, extreme(f.Pool, Op(op)))
		}
	}
	opcodes := len(code.Insns)
	if opcodes != 224 {
		t.Errorf("there are %d opcodes, want the 224 of version 039", opcodes)
	}
	units := 0
	for _, in := range code.Insns {
		units += in.Op.Units()
	}
	code.Insns = append(code.Insns, nops(units&1)...)
	for i := range opcodes {
		switch in := &code.Insns[i]; {
		case in.Op.IsBranch():
			in.Target = Label(i - 2)
		case in.Op.HasTarget():
			in.Target = Label(len(code.Insns))
			code.Insns = append(code.Insns, Insn{Op: Data, Ref: uint32(len(code.Payloads))})
			code.Payloads = append(code.Payloads, Payload{in.Op, []int32{-5}, []Label{1}, 4, []byte{1, 2, 3, 4}})
		}
	}
	addMethod(t, f, "LA;", code)
	data := encodeOne(t, f)
	if diff := cmp.Diff(code.String(), decode(t, &parseOne(t, data).Classes[0].Methods[0]).String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	t.Run("baksmali", func(t *testing.T) {
		dexdump(t, data)
		var got, want []string
		for _, line := range regexp.MustCompile(`(?m)^    [a-z].*`).FindAllString(baksmali(t, data)["A.smali"], -1) {
			got = append(got, asFormatSpellsIt(line))
		}
		for i := range Label(opcodes + units&1) {
			want = append(want, unspelled.ReplaceAllString(code.Format(i), ""))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-ours +baksmali):\n%s", diff)
		}
	})
}

var (
	// unspelled matches what the two spell differently: labels, handles, call sites and comments.
	unspelled = regexp.MustCompile(`, (:|@|handle\(|invoke-static@|call.site).*| (:|@).*| +#.*`)
	hexNumber = regexp.MustCompile(`-?0x[0-9a-f]+L?`)
)

func asFormatSpellsIt(line string) string {
	return hexNumber.ReplaceAllStringFunc(unspelled.ReplaceAllString(strings.TrimSpace(line), ""), func(hex string) string {
		n, _ := strconv.ParseInt(strings.TrimSuffix(hex, "L"), 0, 64)
		return fmt.Sprint(n)
	})
}
