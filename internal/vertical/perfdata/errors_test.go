package perfdata_test

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/testapks/perffile"
)

// pipe returns what `perf record -o -` writes for one sample, with only an address.
func pipe() []byte {
	attr := perffile.Record(64, 0, uint32(1), uint32(64), 0, 1000, 1, 0, 0, 0, 0)
	return perffile.Encode([]byte("PERFILE2"), 16, attr, perffile.Record(9, 2, 0x1234))
}

func TestBadFilesGetTheirCauseAndCure(t *testing.T) {
	good := phone().Bytes()
	patched := func(offset, value int) string {
		return string(slices.Concat(good[:offset], perffile.Encode(value), good[offset+8:]))
	}
	holding := func(records ...[]byte) string { return string(perffile.File{Raw: slices.Concat(records...)}.Bytes()) }
	for _, test := range []struct{ content, want string }{
		{"", "the file is empty"},
		{"PERF", "truncated: it ends at byte 4"},
		{patched(48, 0), "its recorder was killed"},
		{string(make([]byte, 104)) + string(good[104:]), "its recorder was killed"},
		{patched(8, 72), "its header claims 72 bytes"},
		{patched(16, 0), "damaged: its list of events"},
		{patched(32, 1<<62), "before the end of its list of events"},
		{patched(48, -1), "before the end of its samples"},
		{string(pipe()[:100]), "truncated: it ends within the record at byte 88"},
		{string(pipe()[:16]), "describes no event"},
		{holding(make([]byte, 8)), "at byte 240 has an impossible size"},
		{holding(perffile.Record(9, 2, 1, 1, 1, 1, 1, 1, 1<<61)), "too short for its fields"},
		{holding(perffile.Encode(uint32(32769), uint16(4000), uint16(0))), "runs past the end of the samples"},
		{holding(perffile.Record(32772, 0, 1)), "does not fit the split record"},
		{holding(perffile.Record(81, 0, 1, 2, 3)), "damaged: the compressed records"},
		{"2ELIFREP\x00\x00\x00\x00\x00\x00\x00\x68", "big-endian"},
		{"\x1f\x8b\x08\x00", "gunzip"},
		{"PK\x03\x04", "--app"},
		{"\x7fELF\x02\x01", "--symfs"},
		{"SIMPLEPERF\x01\x00", "report-sample"},
		{"\n\x24\x32\x22\x0a\x08\x08\x06", "Perfetto"},
		{"busy 18297  3076.667962:     250000 cpu-clock: \n\t 1234 leaf (/busy)\n", "`perf script`"},
		{"UI thread\t31850/31850 [001] 684943.449406: 250000 cpu-clock:\n", "`perf script`"},
		{"\nhello, world", `it starts with "\nhello, "`},
	} {
		path := write(t, []byte(test.content))
		_, _, err := readAll(perfdata.Open(path))
		if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "; ") {
			t.Errorf("%.20q: got %v, want the path, %q and a cure", test.content, err, test.want)
		}
	}
	if _, err := perfdata.Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "a folder") {
		t.Errorf("a folder gave %v", err)
	}
}

func TestAFileCutAnywhereIsCalledTruncated(t *testing.T) {
	whole := phone().Bytes()
	for size := 1; size < len(whole); size++ {
		if _, _, err := readAll(perfdata.OpenBytes(whole[:size])); err == nil || !strings.Contains(err.Error(), "is truncated") {
			t.Fatalf("%d of %d bytes gave %v", size, len(whole), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	old, compressed, perf := phone(), phone(), phone()
	old.OldSymbols, compressed.Compressed, perf.Simpleperf = true, true, false
	for _, seed := range [][]byte{phone().Bytes(), old.Bytes(), compressed.Bytes(), perf.Bytes(), pipe()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		info, records, _ := readAll(perfdata.OpenBytes(content))
		runtime.ReadMemStats(&after)
		// Only zstd's window may take more.
		allocated := after.TotalAlloc - before.TotalAlloc
		if allocated > 4<<20+1000*uint64(len(content)) && !bytes.Contains(content, []byte("\x28\xb5\x2f\xfd")) {
			t.Errorf("%d bytes made it allocate %d", len(content), allocated)
		}
		for _, r := range records {
			if s, ok := r.(*perfdata.Sample); ok && (s.Event >= len(info.Events) || len(s.Kernel)+len(s.User) == 0) {
				t.Errorf("the sample %+v has no event or no address", s)
			}
		}
	})
}
