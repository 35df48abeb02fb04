package perfdata_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	. "github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/testapks/perffile"
)

func readAll(f *File, err error) (info Info, records []Record, _ error) {
	if err != nil {
		return info, nil, err
	}
	for r, err := range f.Records() {
		if err != nil {
			_ = f.Close() // The first error is the one to judge.
			return f.Info, records, err
		}
		records = append(records, r)
	}
	return f.Info, records, f.Close()
}

func read(t *testing.T, path string) (Info, []Record) {
	t.Helper()
	info, records, err := readAll(Open(path))
	if err != nil {
		t.Fatal(err)
	}
	return info, records
}

func at(time uint64) Origin { return Origin{PID: 7, TID: 8, CPU: 3, Time: time} }

func sampleAt(time uint64) *Sample { return &Sample{Origin: at(time), Period: 1, User: []uint64{time}} }

// phone returns a recording with all that one from a phone has.
func phone() perffile.File {
	return perffile.File{
		Info: Info{
			Simpleperf: true, Arch: "armv8l", Release: "5.10", Command: []string{"record", "-g"}, Clock: "monotonic",
			Events:   []Event{{Name: "cpu-clock:u", Timed: true, Stacks: true, NoKernel: true}, {Name: "sched:sched_switch", Stacks: true}},
			Meta:     map[string]string{"event_type_info": "cpu-clock:u,1,0\nsched:sched_switch,2,1", "app_package_name": "com.x", "empty": ""},
			BuildIDs: map[string]string{"/libc.so": "0123456789abcdef"},
			Kallsyms: "c0001000 T schedule\n",
			Files: map[string]*Object{
				"/libc.so":  {Path: "/libc.so", Kind: ELFObject, MinAddress: 0x1000, Symbols: []Symbol{{0, 2, "zero"}, {0x1000, 8, "read"}}},
				"/old.so":   {Path: "/old.so", Kind: ELFObject, MinAddressOffset: NoOffset},
				"/wlan.ko":  {Path: "/wlan.ko", Kind: ModuleObject, MinAddressOffset: 64},
				"/base.apk": {Path: "/base.apk", Kind: DexObject, MinAddressOffset: NoOffset, DexOffsets: []uint64{0, 4096}, Symbols: []Symbol{{112, 6, "A.f"}}},
			},
		},
		Records: []Record{
			&Mmap{Origin: Origin{PID: -1}, Start: 0xc0000000, Size: 1 << 20, Path: "[kernel.kallsyms]", Kernel: true},
			&Comm{Origin: at(1), Name: "com.x", Exec: true},
			&Fork{Origin: at(2), ParentPID: 5, ParentTID: 6},
			&Mmap{Origin: at(3), Start: 0x8000, Size: 0x100, Offset: 0x1000, Path: "/base.apk", Data: true},
			&Mmap{Origin: at(4), Start: 0x9000, Size: 0x100, Path: "[JIT app cache]", Prot: ProtJIT | 5, BuildID: "aa00"},
			&Sample{Origin: at(5), Period: 250, User: []uint64{0x9004, 0x9004, 0x8070}},
			&Sample{Origin: at(6), Event: 1, Period: 1, Kernel: []uint64{0xc0001004, 0xc0002000}, User: []uint64{0x9008},
				Copy: &StackCopy{Is32Bit: true, Mask: 1<<13 | 1<<15, Registers: []uint64{0x7000, 0x9008}, Stack: []byte{1, 2, 3, 4}}},
			&Switch{Origin: at(7), Out: true},
			&Lost{Origin: at(8), Count: 12},
			&Exit{at(9)},
		},
	}
}

func TestEveryKindOfRecordAndSectionIsRead(t *testing.T) {
	for name, change := range map[string]func(*perffile.File){
		"Android 13":    func(*perffile.File) {},
		"Android 12":    func(f *perffile.File) { f.OldSymbols = true },
		"split records": func(f *perffile.File) { f.Kallsyms = strings.Repeat(f.Kallsyms, 10000) },
		"compressed":    func(f *perffile.File) { f.Kallsyms, f.Compressed = strings.Repeat(f.Kallsyms, 10000), true },
		"perf": func(f *perffile.File) {
			f.Simpleperf, f.Meta, f.Files, f.Kallsyms, f.WallTime, f.ClockTime = false, nil, nil, "", 1e18, 5
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := phone()
			change(&want)
			info, records := read(t, want.Write(t))
			if diff := cmp.Diff([]any{want.Info, want.Records}, []any{info, records}, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestRecordsAreDecoded(t *testing.T) {
	const kernel, user, deferred uint64 = 1<<64 - 128, 1<<64 - 512, 1<<64 - 640
	encode, thread := perffile.Record, []int32{7, 8}
	sample := func(mode uint16, id, ip int, chain ...uint64) []byte {
		return encode(9, mode, ip, thread, 5, id, 3, 1, len(chain), chain)
	}
	trailer := func(time int) []byte { return perffile.Encode(thread, time, 100, 3) }
	sampled := func(event int, kernel []uint64, user ...uint64) []Record {
		return []Record{&Sample{Origin: at(5), Event: event, Period: 1, Kernel: kernel, User: user}}
	}
	for name, test := range map[string]struct {
		simpleperf bool
		raw        [][]byte
		want       []Record
	}{
		"simpleperf's chain without the sampled address": {true, [][]byte{sample(2, 100, 10, user, 20)}, sampled(0, nil, 10, 20)},
		"a precise address in place of the chain's":      {false, [][]byte{sample(2, 100, 10, kernel, 90, user, 12, 20)}, sampled(0, nil, 10, 20)},
		"an empty chain":        {false, [][]byte{sample(1, 101, 90)}, sampled(1, []uint64{90})},
		"an id that comes late": {true, [][]byte{encode(32774, 0, 1, 1, 555), sample(2, 555, 10)}, sampled(1, nil, 10)},
		"a deferred chain": {false, [][]byte{sample(1, 100, 90, kernel, 90, deferred, 77), encode(22, 0, 77, 2, 10, 20, trailer(6))},
			sampled(0, []uint64{90}, 10, 20)},
		"a deferred chain that was lost": {false, [][]byte{sample(1, 100, 90, kernel, 90, deferred, 77)}, sampled(0, []uint64{90})},
		"records of no interest": {true, [][]byte{encode(32775, 0, 1, 2, 3, 0), encode(5, 0, 0), encode(71, 0, 3), {1, 2, 3}, sample(2, 100, 10)},
			sampled(0, nil, 10)},
		"losses that perf counts twice": {false, [][]byte{encode(2, 0, 100, 4, trailer(5)), encode(13, 0, 6, trailer(0))},
			[]Record{&Lost{Origin: at(5), Count: 4}, &Lost{Origin: Origin{PID: -1, TID: -1, CPU: -1}, Count: 2}}},
		"a padded compressed record": {false, [][]byte{encode(83, 0, 9+64, []byte{0x28, 0xb5, 0x2f, 0xfd, 0, 0, 0, 2, 0}, sample(2, 100, 10))},
			sampled(0, nil, 10)},
	} {
		t.Run(name, func(t *testing.T) {
			file := perffile.File{Info: Info{Simpleperf: test.simpleperf, Events: phone().Events}, Raw: slices.Concat(test.raw...)}
			_, got := read(t, file.Write(t))
			if diff := cmp.Diff(test.want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestASampleInTheKernelGetsItsUserAddressFromTheRegisters(t *testing.T) {
	for arch, saved := range map[string]*StackCopy{
		"x86_64":  {Mask: 7 << 6, Registers: []uint64{1, 2, 0x1234}},
		"aarch64": {Mask: 1<<15 | 1<<32, Registers: []uint64{1, 0x1234}},
		"armv7l":  {Is32Bit: true, Mask: 3 << 14, Registers: []uint64{1, 0x1234}},
	} {
		_, got := read(t, perffile.File{Info: Info{Arch: arch}, Records: []Record{&Sample{Kernel: []uint64{90}, Copy: saved}}}.Write(t))
		if user := got[0].(*Sample).User; !slices.Equal(user, []uint64{0x1234}) {
			t.Errorf("%s gave %x", arch, user)
		}
	}
}

func TestEarlySimpleperfHasSymbolsAmongTheSamples(t *testing.T) {
	info, _ := read(t, perffile.File{Raw: slices.Concat(perffile.Record(32770, 0, 2, 9, 0x1000, "/libc.so"),
		perffile.Record(32771, 0, 0x1200, 8, 9, "write"), perffile.Record(32771, 0, 0x1100, 4, 9, "read"))}.Write(t))
	want := &Object{Path: "/libc.so", Kind: ELFObject, MinAddress: 0x1000, MinAddressOffset: NoOffset,
		Symbols: []Symbol{{0x1100, 4, "read"}, {0x1200, 8, "write"}}}
	if diff := cmp.Diff(want, info.Files["/libc.so"]); diff != "" || !info.Simpleperf {
		t.Errorf("simpleperf is %v, -want +got:\n%s", info.Simpleperf, diff)
	}
}

func TestOnlyPerfsRecordsAreSorted(t *testing.T) {
	records := []Record{sampleAt(4), sampleAt(1), nil, sampleAt(6), sampleAt(2), nil, sampleAt(5), nil, sampleAt(7)}
	for simpleperf, want := range map[bool][]uint64{false: {1, 2, 4, 5, 6, 7}, true: {4, 1, 6, 2, 5, 7}} {
		var times []uint64
		_, got := read(t, perffile.File{Info: Info{Simpleperf: simpleperf}, Records: records}.Write(t))
		for _, r := range got {
			times = append(times, r.(*Sample).Time)
		}
		if !slices.Equal(times, want) {
			t.Errorf("simpleperf is %v: got %d, want %d", simpleperf, times, want)
		}
	}
}

// The stacks in these files are judged by simpleperf's own output, in package resolve.
func TestFilesFromPhonesAreRead(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/data/simpleperf/*.data")
	if len(paths) == 0 {
		t.Skip("the recordings from phones are not in ../shared/data/simpleperf")
	}
	for _, path := range paths {
		info, records := read(t, path)
		mapped := map[string]bool{}
		for _, r := range records {
			if m, ok := r.(*Mmap); ok {
				mapped[m.Path] = true
			}
		}
		if name, _, _ := strings.Cut(info.Meta["event_type_info"], ","); !info.Simpleperf || info.Events[0].Name != name || len(info.Files) == 0 {
			t.Errorf("%s has the events %v, and %d files", path, info.Events, len(info.Files))
		}
		for name, o := range info.Files {
			if !mapped[name] && o.Kind != KernelObject && o.Kind != UnknownObject {
				t.Errorf("%s has symbols of %s, which nothing maps", path, name)
			}
		}
	}
}

func write(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "perf.data")
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
