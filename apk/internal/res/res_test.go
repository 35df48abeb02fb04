package res

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func sampleFile(t testing.TB, name string) []byte {
	files := fixture.ReadZip(t, testapks.Sample(t))
	return files[slices.IndexFunc(files, func(f fixture.File) bool { return f.Name == name })].Data
}

func TestLabelOfTheSample(t *testing.T) {
	const attrLabel = 0x01010001
	root, err := ParseBinaryXML(sampleFile(t, "AndroidManifest.xml"))
	if err != nil {
		t.Fatal(err)
	}
	label, _ := slices.Collect(root.All("application"))[0].ByID(attrLabel)
	got, err := Resolve(label, BinaryTable(sampleFile(t, "resources.arsc")))
	if err != nil || label.Type != Reference || got.Type != String || !strings.Contains(strings.ToLower(got.Text), "sample") {
		t.Errorf("the label %+v resolves to %+v, %v", label, got, err)
	}
}

func words(values ...uint32) (b []byte) {
	for _, v := range values {
		b = le.AppendUint32(b, v)
	}
	return b
}

func newChunk(kind uint32, header []byte, body ...[]byte) []byte {
	rest := append(slices.Clone(header), slices.Concat(body...)...)
	return append(words(kind|uint32(8+len(header))<<16, uint32(8+len(rest))), rest...)
}

// typeChunk holds one entry of type 1, behind an index of two.
func typeChunk(flags, config uint32, index, entry []byte) []byte {
	return newChunk(chunkType, words(1|flags<<8, 2, 28+uint32(len(index)), 8, config), index, entry)
}

func table(types ...[]byte) []byte {
	return newChunk(chunkTable, words(1), newChunk(chunkPackage, words(0x7f), types...))
}

func intEntry(n uint32) []byte { return words(8, 0, 0x10<<24|8, n) }

// tables give resource 0x7f010001 the value 26, and 0x7f010000 none, in each way that aapt2 can.
var tables = map[string][]byte{
	"dense":          table(typeChunk(0, 0, words(noIndex, 0), intEntry(26))),
	"sparse":         table(typeChunk(1, 0, words(1, 5), intEntry(26))),
	"16-bit offsets": table(typeChunk(2, 0, words(0xffff), intEntry(26))),
	"compact":        table(typeChunk(0, 0, words(noIndex, 0), words(0x1008<<16, 26))),
	"default last":   table(typeChunk(0, 7, words(noIndex, 0), intEntry(1)), typeChunk(0, 0, words(noIndex, 0), intEntry(26))),
	"no default":     table(typeChunk(0, 7, words(noIndex, 0), intEntry(26)), typeChunk(0, 8, words(noIndex, 0), intEntry(1))),
}

func TestTableEncodings(t *testing.T) {
	for name, data := range tables {
		if got, err := BinaryTable(data)(0x7f010001); err != nil || got != (Value{Type: Int, Data: 26}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		if got, err := BinaryTable(data)(0x7f010000); err == nil {
			t.Errorf("%s: an absent resource has the value %+v", name, got)
		}
	}
}

func TestConstantsHaveOneConfiguration(t *testing.T) {
	for name, data := range tables {
		want := Value{Type: Int, Data: 26}
		if name == "default last" || name == "no default" {
			want = Value{}
		}
		if got, err := BinaryConstants(data); err != nil || got[0x7f010001] != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestOverlappingEntriesAreBounded(t *testing.T) {
	const n = 1000
	style := append(words(1<<16|16, 0, 0, n), make([]byte, n*itemLen)...)
	if _, err := BinaryStrings(table(typeChunk(0, 0, words(0, noIndex), style))); err != nil {
		t.Errorf("one style: %v", err)
	}
	shared := typeChunk(0, 0, make([]byte, 4*n), style)
	le.PutUint32(shared[12:], n)
	if _, err := BinaryStrings(table(shared)); !errors.Is(err, errTooManyItems) {
		t.Errorf("%d entries that share their items gave %v", n, err)
	}
}

func TestAliases(t *testing.T) {
	x := stringIndex{Strings{1: {"own"}, 3: {"a", "b"}}, map[uint32]uint32{1: 2, 2: 3, 4: 5, 5: 4}}
	want := Strings{1: {"own", "a", "b"}, 2: {"a", "b"}, 3: {"a", "b"}}
	if got, err := x.resolved(4); err != nil || !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := x.resolved(3); !errors.Is(err, errTooManyItems) {
		t.Errorf("over the budget: %v", err)
	}
}

func field(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func varint(number protowire.Number, v uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), v)
}

var protoItem = field(itemPrimitive, varint(primitiveDecimal, 26))

// nestedXML returns elements nested to a depth, in the binary form and as a protocol buffer.
func nestedXML(depth int) (binary, proto []byte) {
	for range depth {
		attribute := field(elementAttribute, varint(attributeID, 1), field(attributeItem, protoItem))
		proto = field(nodeElement, field(elementName, []byte("a")), attribute, field(elementChild, proto))
	}
	start := newChunk(chunkStartElement, words(0, 0), words(noIndex, noIndex, 0, 0, 0))
	return newChunk(3, nil, bytes.Repeat(start, depth)), proto
}

func TestDepthIsBounded(t *testing.T) {
	for _, depth := range []int{maxDepth, maxDepth + 1} {
		binary, proto := nestedXML(depth)
		_, binaryErr := ParseBinaryXML(binary)
		_, protoErr := ParseProtoXML(proto)
		if want := depth > maxDepth; (binaryErr != nil) != want || (protoErr != nil) != want {
			t.Errorf("depth %d: got %v and %v", depth, binaryErr, protoErr)
		}
	}
}

func TestNodesAreBounded(t *testing.T) {
	start := newChunk(chunkStartElement, words(0, 0), words(noIndex, noIndex, 0, 0, 0))
	child := slices.Concat(start, newChunk(chunkEndElement, nil))
	for _, nodes := range []int{maxNodes, maxNodes + 1} {
		var want error
		if nodes > maxNodes {
			want = errTooManyNodes
		}
		_, elements := ParseBinaryXML(newChunk(3, nil, start, bytes.Repeat(child, nodes-1)))
		_, attributes := ParseProtoXML(field(nodeElement, bytes.Repeat(field(elementAttribute), nodes-1)))
		if !errors.Is(elements, want) || !errors.Is(attributes, want) {
			t.Errorf("%d nodes: got %v and %v, want %v", nodes, elements, attributes, want)
		}
	}
}

func TestOverlappingStringsAreBounded(t *testing.T) {
	// Wherever one starts in this text, it is 0x7f7f units long.
	const count, length = 1000, 0x7f7f
	var offsets []byte
	for i := range uint32(count) {
		offsets = le.AppendUint32(offsets, 2*i)
	}
	data := newChunk(chunkStrings, words(count, 0, 0, 28+4*count, 0), offsets, bytes.Repeat([]byte{0x7f}, 2*(count+length)))
	c, err := readChunk(data, 0)
	if err != nil {
		t.Fatal(err)
	}
	p, err := readPool(c)
	if err != nil {
		t.Fatal(err)
	}
	decoded := 0
	for i := range uint32(count) {
		decoded += len(p.get(i))
	}
	if decoded == 0 || decoded > 20*len(data) {
		t.Errorf("a pool of %d bytes decodes to %d", len(data), decoded)
	}
}

func TestLongAndBrokenStrings(t *testing.T) {
	long := strings.Repeat("x", 300)
	for _, c := range [][2]string{
		{decodeUTF8([]byte("\x01\x02é")), "é"},
		{decodeUTF8([]byte("\x81\x2c\x81\x2c" + long)), long},
		{decodeUTF8([]byte("\x05\x05ab")), ""},
		{decodeUTF16([]byte("\x00\x80\x01\x00a\x00")), "a"},
		{decodeUTF16([]byte("\x05\x00a\x00")), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func fuzzXML(f *testing.F, parse func([]byte) (*Element, error)) {
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := parse(data); (root == nil) == (err == nil) {
			t.Errorf("got %v and %v, want one of them", root, err)
		}
	})
}

func FuzzBinaryXML(f *testing.F) {
	f.Add(sampleFile(f, "AndroidManifest.xml"))
	f.Add(sampleFile(f, "res/layout/main.xml"))
	fuzzXML(f, ParseBinaryXML)
}

func FuzzProtoXML(f *testing.F) {
	_, seed := nestedXML(3)
	f.Add(seed)
	fuzzXML(f, ParseProtoXML)
}

func fuzzTable(f *testing.F, table func([]byte) Lookup, index func([]byte) (Strings, error), constants func([]byte) (Constants, error)) {
	f.Fuzz(func(t *testing.T, data []byte, id uint32) {
		if all, _ := constants(data); all[id] == (Value{Type: String}) {
			t.Errorf("%#x is a constant empty string", id)
		}
		if all, _ := index(data); slices.Contains(all[id], "") {
			t.Errorf("%#x has an empty string", id)
		}
		if v, err := Resolve(Value{Type: Reference, Data: id}, table(data)); err == nil && v.Type == Reference {
			t.Errorf("%#x resolves to the reference %#x", id, v.Data)
		}
	})
}

func FuzzBinaryTable(f *testing.F) {
	f.Add(sampleFile(f, "resources.arsc"), uint32(0x7f030000))
	for _, data := range tables {
		f.Add(data, uint32(0x7f010001))
	}
	fuzzTable(f, BinaryTable, BinaryStrings, BinaryConstants)
}

func FuzzProtoTable(f *testing.F) {
	id := func(n uint64) []byte { return field(anyID, varint(anyID, n)) }
	value := field(entryConfigValue, field(configValueValue, field(valueItem, protoItem)))
	f.Add(field(tablePackage, id(0x7f), field(packageType, id(1), field(typeEntry, id(1), value))), uint32(0x7f010001))
	fuzzTable(f, ProtoTable, ProtoStrings, ProtoConstants)
}
