package dexfmt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func classNames(classes []*Class) (names []string) {
	for _, c := range classes {
		names = append(names, c.Pool.Type(c.Type))
	}
	return names
}

// users make the i-th instruction that needs a new entry of one table, and few of any other.
var users = map[RefKind]func(p *Pool, i int) Insn{
	TypeRef: func(p *Pool, i int) Insn {
		return Insn{Op: ConstClass, Ref: uint32(p.AddType(fmt.Sprintf("LT%d;", i)))}
	},
	ProtoRef: func(p *Pool, i int) Insn {
		return Insn{Op: ConstMethodType, Ref: uint32(p.AddProto(fmt.Sprintf("LT%d;", i/256), fmt.Sprintf("LT%d;", i%256)))}
	},
	FieldRef: func(p *Pool, i int) Insn {
		return Insn{Op: Sget, Ref: uint32(p.AddField("LT;", fmt.Sprint("f", i), "I"))}
	},
	MethodRef: func(p *Pool, i int) Insn {
		return Insn{Op: InvokeStatic, Ref: uint32(p.AddMethod("LT;", fmt.Sprint("f", i), "V"))}
	},
}

func TestFullTablesSpill(t *testing.T) {
	for kind, limit := range map[RefKind]int{TypeRef: 65535, ProtoRef: 65535, FieldRef: 65536, MethodRef: 65536} {
		t.Run(refKindNames[kind], func(t *testing.T) {
			f := newFile(39)
			names := []string{"LA;", "LB;", "LC;"}
			for _, name := range names {
				addMethod(t, f, name, &Code{Insns: []Insn{returnVoid}})
			}
			next := 0
			for i, c := range f.Classes {
				code := &Code{Pool: f.Pool, Registers: 1}
				for ; f.Pool.Len(kind) < limit*(i+1)/len(names); next++ {
					code.Insns = append(code.Insns, users[kind](f.Pool, next))
				}
				code.Insns = append(code.Insns, returnVoid)
				check(t, c.Methods[0].SetCode(code))
			}
			full := encodeOne(t, f)
			if f = parseOne(t, full); f.Pool.Len(kind) != limit {
				t.Fatalf("the table has %d entries, want %d", f.Pool.Len(kind), limit)
			}

			m := &f.Classes[0].Methods[0]
			code := decode(t, m)
			code.Insns = slices.Insert(code.Insns, 0, users[kind](f.Pool, next))
			check(t, m.SetCode(code))
			images, err := f.Encode()
			check(t, err)
			if len(images) != 2 {
				t.Fatalf("one entry more gives %d files, want 2", len(images))
			}
			first, second := parseOne(t, images[0].Data), parseOne(t, images[1].Data)
			if !slices.Equal(classNames(first.Classes), names[:2]) || second.Version != 39 {
				t.Errorf("the first file has %q, and the second has version %d", classNames(first.Classes), second.Version)
			}
			if !cmp.Equal(codeOf(t, f), codeOf(t, first, second)) {
				t.Error("the code changed")
			}
			judge(t, full, images[0].Data, images[1].Data)
		})
	}
}

func TestClassTooLargeForAFile(t *testing.T) {
	f := newFile(35)
	addMethod(t, f, "LA;", &Code{Registers: 1, Insns: []Insn{users[FieldRef](f.Pool, 0), users[FieldRef](f.Pool, 1), returnVoid}})
	limits := tableLimits
	limits[FieldRef] = 1
	if _, err := f.encode(limits); err == nil || !strings.Contains(err.Error(), "class LA; alone") {
		t.Errorf("got %v, want an error that names the class", err)
	}
}

func TestGuestsGoIntoTheFirstFile(t *testing.T) {
	f, guest := newFile(35), newFile(35)
	f.Pool.AddString(`~~D8{"version":"1"}`)
	for i, name := range []string{"LA;", "LB;"} {
		addMethod(t, f, name, &Code{Registers: 1, Insns: []Insn{users[FieldRef](f.Pool, i), returnVoid}})
	}
	f = rewritten(t, f)
	field := users[FieldRef](guest.Pool, 1)
	addMethod(t, guest, "LRuntime;", &Code{Registers: 1, Insns: []Insn{field, returnVoid}})
	f.Classes = append(f.Classes, guest.Classes...)

	merged := rewritten(t, f)
	if diff := cmp.Diff(codeOf(t, f), codeOf(t, merged)); diff != "" || merged.Pool.Len(FieldRef) != 2 {
		t.Errorf("one file has %d fields, want 2 (-want +got):\n%s", merged.Pool.Len(FieldRef), diff)
	}

	limits := tableLimits
	limits[MethodRef] = 2
	images, err := f.encode(limits)
	check(t, err)
	for i, want := range [][]string{{"LRuntime;", "LA;"}, {"LB;"}} {
		part := parseOne(t, images[i].Data)
		if got := classNames(part.Classes); !slices.Equal(got, want) || !slices.Equal(classNames(images[i].Classes), want) {
			t.Errorf("file %d has %q, want %q", i, got, want)
		}
		if last := part.Pool.String(StringID(part.Pool.Len(StringRef) - 1)); !strings.HasPrefix(last, "~~D8") {
			t.Errorf("file %d lost the compiler's marker", i)
		}
		index, has := images[i].Index(guest.Pool, FieldRef, field.Ref)
		if has != (i == 0) || has && part.Pool.FieldName(FieldID(index)) != "LT;->f1:I" {
			t.Errorf("file %d gives the guest's field the index %d, %t", i, index, has)
		}
	}
	judge(t, images[0].Data, images[1].Data)
}

// Real classes have all the kinds of reference that a split file must take along.
func TestSplitAppKeepsEveryClass(t *testing.T) {
	data := testapks.DexFiles(t, testapks.App(t, "okhttp.dx.039.dex"))[0]
	limits := tableLimits
	limits[MethodRef] = 1500
	images, err := parseOne(t, data).encode(limits)
	check(t, err)
	if len(images) < 3 {
		t.Fatalf("got %d files, want at least 3", len(images))
	}
	got := map[string]string{}
	for _, image := range images {
		dexdump(t, image.Data)
		for name, text := range baksmali(t, image.Data) {
			got[name] = callSiteNumber.ReplaceAllString(text, "")
		}
	}
	want := baksmali(t, data)
	for name, text := range want {
		want[name] = callSiteNumber.ReplaceAllString(text, "")
	}
	sameClasses(t, want, got)
}

func TestJumboStringsInUntouchedMethods(t *testing.T) {
	f := newFile(35)
	load := Insn{Op: ConstString, Ref: uint32(f.Pool.AddString("zzz"))}
	addMethod(t, f, "LA;", &Code{Registers: 1, Insns: []Insn{load, {Op: Throw}, returnVoid}, Tries: []Try{{0, 2, []Handler{{NoType, 2}}}}})
	addMethod(t, f, "LA;", &Code{
		Registers: 1, Insns: []Insn{{Op: PackedSwitch, Target: 3}, load, returnVoid, {Op: Data}},
		Payloads: []Payload{{Op: PackedSwitch, Keys: []int32{0}, Targets: []Label{2}}},
	})
	addMethod(t, f, "LA;", &Code{Registers: 1, Insns: slices.Concat([]Insn{{Op: Goto, Target: 126}, load}, nops(124), []Insn{returnVoid})})
	addMethod(t, f, "LA;", &Code{Registers: 1, Insns: slices.Concat([]Insn{{Op: IfEqz, Target: 32765}, load}, nops(32763), []Insn{returnVoid})})
	raw(f, 1, 0x001a, uint16(load.Ref), 0x003e)
	for i := 0; f.Pool.Len(StringRef) < 1<<16; i++ {
		f.Pool.AddString(fmt.Sprint("s", i))
	}
	outlines := func(f *File) (all []string) {
		for i := range f.Classes[0].Methods {
			c := decode(t, &f.Classes[0].Methods[i])
			all = append(all, strings.Join(outline(c), "; "))
			if !strings.Contains(c.String(), `v0, "zzz"`) {
				t.Errorf("method %d loads another string", i)
			}
		}
		return all
	}

	f = rewritten(t, f)
	if diff := cmp.Diff([]string{
		"0 const-string; 2 throw; 3 return-void",
		"0 packed-switch 6; 3 const-string; 5 return-void; 6 data",
		"0 goto 127; 1 const-string; 127 return-void",
		"0 if-eqz 32767; 2 const-string; 32767 return-void",
	}, outlines(f)); diff != "" {
		t.Fatalf("at index 65535 (-want +got):\n%s", diff)
	}

	f.Pool.AddString("a")
	data := encodeOne(t, f)
	f = parseOne(t, data)
	if diff := cmp.Diff([]string{
		"0 const-string/jumbo; 3 throw; 4 return-void",
		"0 packed-switch 8; 3 const-string/jumbo; 6 return-void; 8 data",
		"0 goto/16 129; 2 const-string/jumbo; 129 return-void",
		"0 if-nez 5; 2 goto/32 32771; 5 const-string/jumbo; 32771 return-void",
	}, outlines(f)); diff != "" {
		t.Errorf("at index 65536 (-want +got):\n%s", diff)
	}
	tried, switched := decode(t, &f.Classes[0].Methods[0]), decode(t, &f.Classes[0].Methods[1])
	if want := []Try{{0, 2, []Handler{{NoType, 2}}}}; !cmp.Equal(tried.Tries, want) {
		t.Errorf("the try ranges are %v, want %v", tried.Tries, want)
	}
	if line := tried.Lines(nil)[1]; line != 2 {
		t.Errorf("a stack trace gives %d for the throw that was at offset 2", line)
	}
	if cases := switched.Cases(&switched.Insns[0]); !slices.Equal(cases, []Label{2}) {
		t.Errorf("the switch goes to %v, want the return", cases)
	}
	if err := f.Classes[1].Methods[0].Decode(new(Code)); err == nil {
		t.Error("the invalid method became valid")
	}
	judge(t, data)
}

func TestJumboStringInAFullTryRange(t *testing.T) {
	f := newFile(35)
	insns := append(nops(65533), Insn{Op: ConstString, Ref: uint32(f.Pool.AddString("zzz"))}, returnVoid)
	addMethod(t, f, "LA;", &Code{Registers: 1, Insns: insns, Tries: []Try{{0, 65534, []Handler{{NoType, 65534}}}}})
	for i := range 1 << 16 {
		f.Pool.AddString(fmt.Sprint("s", i))
	}
	if _, err := f.Encode(); err == nil || !strings.Contains(err.Error(), "LA;->m0()V: a string's index has grown") {
		t.Errorf("got %v, want an error that names the method", err)
	}
}

func TestSupertypesComeFirst(t *testing.T) {
	f := newFile(37)
	sub, middle, base := f.class("LSub;"), f.class("LMiddle;"), f.class("LBase;")
	outer, inner := f.class("LOuter;"), f.class("LInner;")
	outer.Access, inner.Access = Public|Interface|Abstract, Public|Interface|Abstract
	sub.Super, middle.Super = middle.Type, base.Type
	sub.Interfaces, outer.Interfaces = []TypeID{outer.Type}, []TypeID{inner.Type}
	want := []string{"LBase;", "LMiddle;", "LInner;", "LOuter;", "LSub;"}
	if got := classNames(rewritten(t, f).Classes); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	judge(t, encodeOne(t, f))
}

func TestEncodeRefusesBadClasses(t *testing.T) {
	twice := newFile(35)
	twice.Classes = append(twice.Classes, twice.class("LA;"), newFile(35).class("LA;"))
	mixed := newFile(35)
	check(t, addMethod(t, mixed, "LA;", &Code{Insns: nops(1)}).SetCode(&Code{Pool: new(Pool), Insns: nops(1)}))
	for want, f := range map[string]*File{"LA; is defined twice": twice, "another pool": mixed, "version 036": newFile(36)} {
		if _, err := f.Encode(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStringsSurviveAndSort(t *testing.T) {
	// In the order of UTF-16 units, which is not that of UTF-8 or of the file's bytes.
	want := []string{"", "\x00", "\x00a", "\x01", "a", "a\x00", "é", "\ud7ff", "\xed\xa0\x80", "😀", "\xed\xb0\x80x", "\uffff"}
	f := newFile(35)
	for _, s := range slices.Backward(want) {
		f.Pool.AddString(s)
	}
	pool := rewritten(t, f).Pool
	for i, s := range want {
		if got := pool.String(StringID(i)); got != s || pool.AddString(s) != StringID(i) {
			t.Errorf("string %d is %q, want %q, which has id %d", i, got, s, pool.AddString(s))
		}
	}
	f.class("LA;")
	judge(t, encodeOne(t, f))
}

func TestStaticValuesFollowTheirFields(t *testing.T) {
	f := newFile(35)
	c := f.class("LA;")
	c.Fields = []Field{
		{ID: f.Pool.AddField("LA;", "d", "I"), Access: Static},
		{ID: f.Pool.AddField("LA;", "c", "J"), Access: Static, Value: &Value{Kind: LongValue, Bits: -7}},
		{ID: f.Pool.AddField("LA;", "b", "[I"), Access: Static},
		{ID: f.Pool.AddField("LA;", "a", "Z"), Access: Static},
	}
	var got []*Value
	for _, field := range rewritten(t, f).Classes[0].Fields {
		got = append(got, field.Value)
	}
	if diff := cmp.Diff([]*Value{{Kind: BooleanValue}, {Kind: NullValue}, {Kind: LongValue, Bits: -7}, nil}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	judge(t, encodeOne(t, f))
}
