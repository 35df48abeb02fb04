package power

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/dexwright/dexwright/testapks"
)

// proto encodes pairs of a field's number and its value. The numbers below are spelt out from Perfetto's .proto files,
// and the trace processor checks them.
func proto(pairs ...any) (m []byte) {
	for pair := range slices.Chunk(pairs, 2) {
		id := protowire.Number(pair[0].(int))
		switch v := pair[1].(type) {
		case int:
			m = protowire.AppendVarint(protowire.AppendTag(m, id, protowire.VarintType), uint64(v))
		case string:
			m = protowire.AppendString(protowire.AppendTag(m, id, protowire.BytesType), v)
		case []byte:
			m = protowire.AppendBytes(protowire.AppendTag(m, id, protowire.BytesType), v)
		}
	}
	return m
}

func packet(pairs ...any) []byte { return proto(1, proto(append(pairs, 10, 1)...)) }

func compressed[W io.WriteCloser](newWriter func(io.Writer) W, data []byte) []byte {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

const (
	traceBoot, traceAsleep, traceUnix = 5000e9, 700e9, 1700000000e9
	tick                              = 250e6
)

// madeUpTrace has 10 s of two rails, of two batteries, and of a clock snapshot. Its power is 1 W on each if it is steady.
// One battery is stamped on the monotonic clock, and a rail has no times of its own.
func madeUpTrace(steady bool) (head, body []byte) {
	clock := func(id, time int) []byte { return proto(1, id, 2, time) }
	head = slices.Concat(
		packet(6, proto(1, clock(6, traceBoot-1e9), 1, clock(3, traceBoot-traceAsleep-1e9), 1, clock(1, traceUnix-1e9))),
		packet(8, int(traceBoot), 40, proto(1, proto(1, 3, 2, "VDD_CPU", 3, "cpu", 4, 1024), 1, proto(1, 0, 2, "VDD_MODEM", 3, "radio", 4, 1024))),
	)
	for i := range 41 {
		wobble, now := 0, traceBoot+i*tick
		if !steady {
			wobble = i * i % 7 * 10000
		}
		body = append(body, packet(8, now, 40, proto(2, proto(1, 3, 2, now/1e6, 3, 8e12+i*150e3+wobble), 2, proto(1, 0, 3, i*100e3)))...)
		if i < 40 {
			body = append(body, packet(8, now, 38, proto(1, 3000000-i, 3, -250000-wobble, 4, -7, 7, 4000000+wobble))...)
			body = append(body, packet(8, now-traceAsleep, 58, 3, 38, proto(5, "lid", 3, -200000+wobble, 6, 9000000-i*70-wobble/1000, 7, 5000000))...)
		}
	}
	return head, body
}

var traceColumns = [][]string{nil, {"batt.current_ua"}, {"batt.lid.current_ua"}}

func TestTracesGiveTenJoules(t *testing.T) {
	head, body := madeUpTrace(true)
	whole := slices.Concat(head, body)
	newZstd := func(w io.Writer) *zstd.Encoder {
		encoder, _ := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
		return encoder
	}
	for name, trace := range map[string][]byte{
		"plain": whole, "gzipped": compressed(gzip.NewWriter, whole), "with its names last": slices.Concat(body, head),
		"deflated": slices.Concat(head, proto(1, proto(50, compressed(zlib.NewWriter, body)))),
		"in zstd":  proto(1, proto(133, compressed(newZstd, whole))),
		"cut":      append(slices.Clone(whole), head[:9]...),
	} {
		t.Run(name, func(t *testing.T) {
			for _, columns := range traceColumns {
				l, err := readText(t, string(trace), Options{PowerColumns: columns})
				wantTenJoules(t, l, err, map[string]string{"cut": "cut short"}[name])
				if l.Clock != Boot || l.Origin != traceBoot || l.UnixOrigin != traceUnix {
					t.Errorf("%s starts at %d on the %v clock, which is %d", l.Source, l.Origin, l.Clock, l.UnixOrigin)
				}
			}
		})
	}
}

func TestTracesAreReadAsByTheTraceProcessor(t *testing.T) {
	head, body := madeUpTrace(false)
	trace := save(t, t.TempDir(), "trace", string(head)+string(proto(1, proto(50, compressed(zlib.NewWriter, body)))))
	exported := testapks.Run(t, "trace_processor", "-Q", "select ts, name, value from counter join counter_track t on track_id = t.id", trace)
	for _, columns := range append(traceColumns, []string{"*CPU*"}, []string{"batt.charge_uah"}, []string{"batt.current.avg_ua"}) {
		o := Options{PowerColumns: columns}
		if slices.Contains(columns, "batt.current.avg_ua") {
			o.PowerUnit, o.Voltage = "uA", 4
		}
		got, err := Read(trace, o)
		want, errExported := readText(t, exported, o)
		if err != nil || errExported != nil {
			t.Fatalf("%s: %v, and from the export %v", columns, err, errExported)
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Log{}, "Source", "Warnings", "UnixOrigin")); diff != "" {
			t.Errorf("%s (-theirs +ours):\n%s", columns, diff)
		}
	}
	// The trace processor has a charge in place of a battery's energy, in whole microampere-hours.
	energy, err := Read(trace, Options{PowerColumns: []string{"batt.lid.energy*"}})
	charge, errExported := readText(t, exported, Options{PowerColumns: []string{"batt.lid.charge_uah"}})
	if err != nil || errExported != nil || !cmp.Equal(energy.MeanWatts(), charge.MeanWatts(), cmpopts.EquateApprox(0.005, 0)) {
		t.Fatalf("a battery's energy gave %+v, %v, and its charge %+v, %v", energy, err, charge, errExported)
	}
	l, err := Read(trace, Options{})
	if err != nil {
		t.Fatal(err)
	}
	// This takes nothing from our reader of CSV.
	rails := testapks.Run(t, "trace_processor", "-Q", `select sum(used) / 1e6, to_realtime(min(first)) from (
		select max(value) - min(value) used, min(ts) first from counter join counter_track t on track_id = t.id where name glob 'power.*' group by name)`, trace)
	lines := strings.Split(strings.TrimSpace(rails), "\n")
	if got := strconv.FormatFloat(l.Energy(l.Start(), l.End()), 'f', 6, 64) + "," + strconv.FormatInt(l.UnixOrigin, 10); got != lines[len(lines)-1] {
		t.Errorf("we have %s, and the trace processor %s", got, rails)
	}
}

func TestBadTraces(t *testing.T) {
	head, body := madeUpTrace(true)
	deflated := compressed(zlib.NewWriter, body)
	for want, trace := range map[string][]byte{
		"has no power rails":  head,
		"no snapshot":         body,
		"packet 3: is malfor": slices.Concat(head, []byte("\r"), body),
		"damaged":             slices.Concat(head, proto(1, proto(50, deflated[:len(deflated)/2]))),
	} {
		if _, err := readText(t, string(trace), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
