// Package perffile writes perf.data files for tests, in the layouts of perf and of simpleperf.
package perffile

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
)

// A File is what [perfdata.Open] shall find. Without Events it has the one event cpu-clock. Meta, Files and Kallsyms
// are written only if it is Simpleperf's.
type File struct {
	perfdata.Info
	// Records are written in this order. A nil one ends one of perf's rounds.
	Records []perfdata.Record
	// OldSymbols stores Files as simpleperf did up to Android 12, and not as protobuf.
	OldSymbols bool
	// Compressed stores the records as -z does.
	Compressed bool
	// Raw is records that are encoded already, to go before the others.
	Raw []byte
}

// Write writes the file into a temporary folder, and returns its path.
func (f File) Write(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "perf.data")
	if err := os.WriteFile(path, f.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// Bytes returns the file's content.
func (f File) Bytes() []byte {
	const headerSize, attrSize = 104, 112
	if len(f.Events) == 0 {
		f.Events = []perfdata.Event{{Name: "cpu-clock", Timed: true, Stacks: true}}
	}
	var ids, attrs []byte
	for i := range f.Events {
		attrs = append(attrs, Encode(f.attr(i), headerSize+len(ids), 8)...)
		ids = append(ids, Encode(eventID(i))...)
	}
	data, features := f.data(), f.features()
	attrsAt := headerSize + len(ids)
	dataAt := attrsAt + len(attrs)
	var present [4]uint64
	var table, sections []byte
	for _, bit := range slices.Sorted(maps.Keys(features)) {
		present[bit/64] |= 1 << (bit % 64)
		table = append(table, Encode(dataAt+len(data)+16*len(features)+len(sections), len(features[bit]))...)
		sections = append(sections, features[bit]...)
	}
	return Encode([]byte("PERFILE2"), headerSize, attrSize+16, attrsAt, len(attrs), dataAt, len(data), 0, 0, present,
		ids, attrs, data, table, sections)
}

// Encode joins little-endian fields. An int takes 8 bytes, and a string ends with a zero.
func Encode(fields ...any) (b []byte) {
	for _, field := range fields {
		switch v := field.(type) {
		case int:
			b = binary.LittleEndian.AppendUint64(b, uint64(v))
		case string:
			b = append(append(b, v...), 0)
		case []byte:
			b = append(b, v...)
		default:
			var err error
			if b, err = binary.Append(b, binary.LittleEndian, v); err != nil {
				panic(err)
			}
		}
	}
	return b
}

func eventID(event int) int { return 100 + event }

func padded(b []byte) []byte { return append(b, make([]byte, -len(b)&7)...) }

func sized(b []byte) []byte { return Encode(uint32(len(b)), b) }

func bit[T uint16 | uint64](set bool, position int) T {
	if set {
		return 1 << position
	}
	return 0
}

// config returns an event's type and config: cpu-clock, or else a tracepoint.
func (f File) config(event int) (kind uint32, config int) {
	if f.Events[event].Timed {
		return 1, 0
	}
	return 2, event
}

// registerMask is that of the first sample with registers. All must have the same.
func (f File) registerMask() uint64 {
	for _, r := range f.Records {
		if s, ok := r.(*perfdata.Sample); ok && s.Copy != nil {
			return s.Copy.Mask
		}
	}
	return 0
}

func (f File) attr(event int) []byte {
	const ip, tid, time, chain, id, cpu, period, registers, stack = 1, 2, 4, 0x20, 0x40, 0x80, 0x100, 0x1000, 0x2000
	fields, mask := ip|tid|time|id|cpu|period, f.registerMask()
	if f.Events[event].Stacks {
		fields |= chain
	}
	if mask != 0 {
		fields |= registers | stack
	}
	clock, chosen := map[string]uint32{"realtime": 0, "monotonic": 1, "monotonic_raw": 4, "boottime": 7}[f.Clock]
	flags := 1<<18 | bit[uint64](f.Events[event].NoKernel, 5) | bit[uint64](chosen, 25)
	kind, config := f.config(event)
	return Encode(kind, uint32(112), config, 1, fields, 0, flags, 0, 0, 0, 0, mask, uint32(0), clock, 0, 0)
}

func (f File) features() map[int][]byte {
	text := func(s string) []byte { return sized(padded(Encode(s))) }
	features := map[int][]byte{4: text(f.Release), 6: text(f.Arch), 11: Encode(uint32(len(f.Command)))}
	for _, word := range f.Command {
		features[11] = append(features[11], text(word)...)
	}
	for _, path := range slices.Sorted(maps.Keys(f.BuildIDs)) {
		id := decodeID(f.BuildIDs[path])
		features[2] = append(features[2], Record(0, 1<<15|2, int32(-1), id, make([]byte, 20-len(id)), uint32(len(id)), path)...)
	}
	if f.WallTime != 0 {
		features[29] = Encode(uint32(1), uint32(1), f.WallTime, f.ClockTime)
	}
	if f.Simpleperf {
		f.addSimpleperfFeatures(features)
		return features
	}
	features[12] = Encode(uint32(len(f.Events)), uint32(112))
	for i, e := range f.Events {
		features[12] = append(features[12], Encode(f.attr(i), uint32(1), text(e.Name), eventID(i))...)
	}
	return features
}

func decodeID(buildID string) []byte {
	id, err := hex.DecodeString(buildID)
	if err != nil {
		panic(err)
	}
	return id
}

func (f File) addSimpleperfFeatures(features map[int][]byte) {
	var events []string
	for i, e := range f.Events {
		kind, config := f.config(i)
		events = append(events, fmt.Sprintf("%s,%d,%d", e.Name, kind, config))
	}
	features[129] = Encode("event_type_info", strings.Join(events, "\n"))
	for _, key := range slices.Sorted(maps.Keys(f.Meta)) {
		features[129] = append(features[129], Encode(key, f.Meta[key])...)
	}
	for _, path := range slices.Sorted(maps.Keys(f.Files)) {
		if f.OldSymbols {
			features[128] = append(features[128], sized(oldObject(path, f.Files[path]))...)
		} else {
			features[132] = append(features[132], sized(protobufObject(path, f.Files[path]))...)
		}
	}
}

func oldObject(path string, o *perfdata.Object) []byte {
	b := Encode(path, o.Kind, o.MinAddress, uint32(len(o.Symbols)))
	for _, s := range o.Symbols {
		b = append(b, Encode(s.Address, uint32(s.Size), s.Name)...)
	}
	switch {
	case o.Kind == perfdata.DexObject:
		return Encode(b, uint32(len(o.DexOffsets)), o.DexOffsets)
	case o.MinAddressOffset != perfdata.NoOffset:
		return Encode(b, o.MinAddressOffset)
	}
	return b
}

func protobufObject(path string, o *perfdata.Object) []byte {
	number := func(field protowire.Number, value uint64) []byte {
		if value == 0 {
			return nil
		}
		return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
	}
	nested := func(field protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
	}
	b := slices.Concat(nested(1, []byte(path)), number(2, uint64(o.Kind)), number(3, o.MinAddress))
	for _, s := range o.Symbols {
		b = append(b, nested(4, number(1, s.Address), number(2, s.Size), nested(3, []byte(s.Name)))...)
	}
	switch {
	case o.Kind == perfdata.DexObject:
		var packed []byte
		for _, offset := range o.DexOffsets {
			packed = protowire.AppendVarint(packed, offset)
		}
		return append(b, nested(5, nested(1, packed))...)
	case o.MinAddressOffset == perfdata.NoOffset:
		return b
	case o.Kind == perfdata.ModuleObject:
		return append(b, nested(7, number(1, o.MinAddressOffset))...)
	}
	return append(b, nested(6, number(1, o.MinAddressOffset))...)
}
