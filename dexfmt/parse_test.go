package dexfmt

import (
	"bytes"
	"fmt"
	"hash/adler32"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// fixChecksums lets damage reach the code behind the checksum of each header.
func fixChecksums(data []byte) []byte {
	for rest := data; len(rest) >= 0x70; {
		size := int(le.Uint32(rest[atFileSize:]))
		if size < 0x70 || size > len(rest) {
			break
		}
		le.PutUint32(rest[atChecksum:], adler32.Checksum(rest[atSignature:size]))
		rest = rest[size:]
	}
	return data
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	sample := testapks.DexFiles(t, testapks.Sample(t))[0]
	with := func(at int, text string) []byte {
		data := bytes.Clone(sample)
		copy(data[at:], text)
		return fixChecksums(data)
	}
	table := func(which int) int { return int(le.Uint32(sample[atTables+8*which+4:])) }
	for _, test := range []struct {
		want string
		data []byte
	}{
		{"no dex header", nil},
		{"no dex header", with(0, "cdex")},
		{`version "036"`, with(4, "036")},
		{`version "042"`, with(4, "042")},
		{`version "+35"`, with(4, "+35")},
		{"header is incomplete", sample[:0x40]},
		{fmt.Sprintf("it has 500 of %d bytes", len(sample)), sample[:500]},
		{"checksum", append(bytes.Clone(sample[:len(sample)-1]), 0xff)},
		{"not little-endian", with(atEndianTag, "\x12\x34\x56\x78")},
		{"impossible sizes", with(atHeaderSize, "\x78")},
		{"link data", with(atLinkSize, "\x01")},
		{"outside the file", with(atMap, "\xff\xff\xff\xff")},
		{"a list of 4294967295 items", with(atTables, "\xff\xff\xff\xff")},
		{"string 65535 does not exist", with(table(typeTable), "\xff\xff")},
		{"type 65535 does not exist", with(table(classTable), "\xff\xff")},
	} {
		if _, err := Parse(test.data); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestSmallFileCannotStandForAHugeOne(t *testing.T) {
	withMethods := func(n int, set func(f *File, m *Method)) []byte {
		f := newFile(35)
		for range n {
			set(f, addMethod(t, f, "LA;", &Code{Insns: []Insn{returnVoid}}))
		}
		return encodeOne(t, f)
	}
	annotate := func(v Value) func(*File, *Method) {
		return func(f *File, m *Method) {
			m.Annotations = []*Annotation{{Type: f.Pool.AddType("LA;"), Elements: []Element{{f.Pool.AddString("v"), v}}}}
		}
	}
	deep := Value{Kind: NullValue}
	for range maxValueDepth + 1 {
		deep = Value{Kind: ArrayValue, Array: []Value{deep}}
	}
	onePlace := append(append([]byte{1, 0}, bytes.Repeat([]byte{0x0f}, 20000)...), dbgEnd)
	for name, test := range map[string]struct {
		want string
		data []byte
	}{
		"annotation": {"shared or overlap", withMethods(200, annotate(Value{Kind: ArrayValue, Array: slices.Repeat([]Value{{Kind: NullValue}}, 10000)}))},
		"debug item": {"shared or overlap", withMethods(500, func(_ *File, m *Method) { m.body.debug = onePlace })},
		"nesting":    {"nested more than", withMethods(1, annotate(deep))},
	} {
		if _, err := Parse(test.data); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

func TestFalseCountsAllocateLittle(t *testing.T) {
	const size = 1 << 20
	count := appendULEB(nil, size/4)
	for name, test := range map[string]struct {
		item []byte
		read func(p *parser)
	}{
		"arrays":      {slices.Concat([]byte{byte(ArrayValue)}, count), func(p *parser) { p.value(0) }},
		"annotations": {slices.Concat([]byte{byte(AnnotationValue), 0}, count, []byte{0}), func(p *parser) { p.value(0) }},
		"members":     {count, func(p *parser) { p.classData(new(Class)) }},
	} {
		p := bareParser(append(bytes.Repeat(test.item, 200), make([]byte, size)...), newFile(35).class("LA;").Pool)
		before := allocated()
		test.read(p)
		if used := allocated() - before; p.err == nil || used > 16*size {
			t.Errorf("%s: allocated %d bytes, with the error %v", name, used, p.err)
		}
	}
}

// bareParser reads single items.
func bareParser(data []byte, pool *Pool) *parser {
	p := &parser{cursor: cursor{data: data}, pool: pool, limits: pool.sizes(), budget: new(atomic.Int64)}
	p.debugItems = map[uint32]shared[[]byte]{}
	p.budget.Store(expansionAllowance)
	return p
}

// FuzzFile checks that whatever parses can be written, whole and in parts, and that what is written parses.
func FuzzFile(f *testing.F) {
	features, err := os.ReadFile(featuresDex)
	check(f, err)
	f.Add(features)
	f.Add(testapks.DexFiles(f, testapks.Sample(f))[0])
	f.Add(container())
	f.Fuzz(func(t *testing.T, data []byte) {
		before := allocated()
		files, _ := Parse(fixChecksums(bytes.Clone(data)))
		if used := allocated() - before; used > 256<<20+1000*uint64(len(data)) {
			t.Fatalf("parsing %d bytes allocated %d", len(data), used)
		}
		for _, file := range files {
			write := func(limits sizes) {
				images, err := file.encode(limits)
				for i := 0; err == nil && i < len(images); i++ {
					if _, err := Parse(images[i].Data); err != nil && !strings.Contains(err.Error(), "shared or overlap") {
						t.Fatalf("what was written does not parse: %v", err)
					}
				}
			}
			write(tableLimits)
			recode(t, file)
			small := tableLimits
			small[MethodRef] = file.Pool.Len(MethodRef) - 1
			write(small)
		}
	})
}

// FuzzCode checks that whatever decodes can be set, and then decodes to the same.
func FuzzCode(f *testing.F) {
	features, err := os.ReadFile(featuresDex)
	check(f, err)
	file := parseOne(f, features)
	for m := range file.withCode {
		f.Add(m.body.item, m.body.debug)
	}
	f.Fuzz(func(t *testing.T, item, debug []byte) {
		data := slices.Concat(item, debug)
		if len(item) >= codeHeaderSize {
			le.PutUint32(data[8:], uint32(len(item)*min(len(debug), 1)))
		}
		p := bareParser(data, file.Pool)
		m := Method{body: p.body()}
		var c Code
		if p.err != nil || m.Decode(&c) != nil {
			return
		}
		// A table that no switch uses loses its cases, and one that is not aligned gains a nop.
		exact := !slices.ContainsFunc(c.Insns, func(in Insn) bool {
			return in.Op == Data && (in.PC&1 != 0 || c.Payloads[in.Ref].Op != FillArrayData && c.Payloads[in.Ref].Targets == nil)
		})
		want := fmt.Sprint(&c, c.Debug)
		check(t, m.SetCode(&c))
		if back := decode(t, &m); exact && fmt.Sprint(back, back.Debug) != want {
			t.Errorf("got\n%v%v\nwant\n%s", back, back.Debug, want)
		}
	})
}
