package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
	"github.com/dexwright/dexwright/testapks/perffile"
)

func TestVertical(t *testing.T) {
	sample := testapks.Sample(t)
	runScripts(t, filepath.Join("testdata", "vertical"), map[string]string{"APP": sample, "DATA": sampleOfSample(t, sample)})
}

// sampleOfSample writes a second of the sample app, which spends 60% in a method, 10% in libc and 30% in the kernel.
func sampleOfSample(t *testing.T, app string) string {
	index, err := dexsym.Read(opened.App(t, app), nil)
	if err != nil {
		t.Fatal(err)
	}
	const name, dexAt, libcAt, kernelAt = "com.example.sample.Primes.countBelow", 1 << 32, 2 << 32, 0xffffff8000000000
	m := index.Named(name)[0]
	dex := &perfdata.Object{Path: "/data/app/com.example.sample-1/base.apk", Kind: perfdata.DexObject, Symbols: []perfdata.Symbol{{Address: m.Offset, Size: m.Size, Name: name}}}
	libc := &perfdata.Object{Path: "/system/lib64/libc.so", Kind: perfdata.ELFObject, Symbols: []perfdata.Symbol{{Size: 64, Name: "write"}}}
	main := perfdata.Origin{PID: 7, TID: 7}
	f := perffile.File{
		Info: perfdata.Info{Simpleperf: true, Arch: "aarch64", Files: map[string]*perfdata.Object{dex.Path: dex, libc.Path: libc}, Kallsyms: "ffffff8000000000 T vfs_write\nffffff8000001000 T last\n"},
		Records: []perfdata.Record{
			&perfdata.Comm{Origin: main, Name: "sample"},
			&perfdata.Mmap{Origin: perfdata.Origin{PID: -1}, Start: kernelAt, Size: 1 << 20, Path: "[kernel.kallsyms]", Kernel: true},
			&perfdata.Mmap{Origin: main, Start: dexAt, Size: 1 << 20, Path: dex.Path},
			&perfdata.Mmap{Origin: main, Start: libcAt, Size: 1 << 20, Path: libc.Path},
		},
	}
	for i := range uint64(100) {
		s := &perfdata.Sample{Origin: main, Period: 1e7, User: []uint64{dexAt + m.Offset}}
		if s.Time = (i + 1) * s.Period; i >= 60 {
			s.User = append([]uint64{libcAt + 8}, s.User...)
		}
		if i >= 70 {
			s.Kernel = []uint64{kernelAt + 8}
		}
		f.Records = append(f.Records, s)
	}
	return f.Write(t)
}

func TestVerticalFoldsAsSimpleperfDoes(t *testing.T) {
	base := filepath.Join("..", "..", "..", "shared", "data", "simpleperf", "perf_with_jit_symbol")
	want, err := os.ReadFile(base + ".foldedstack_with_kernel")
	if err != nil {
		t.Skip("simpleperf's recordings from phones are not beside this checkout")
	}
	path := filepath.Join(t.TempDir(), "folded")
	testapks.Run(t, "dexwright", "vertical", base+".data", "--format", "folded", "--callers-only", "-o", path)
	if got, err := os.ReadFile(path); err != nil || string(got) != string(want) {
		t.Errorf("got %v and:\n%s", err, got)
	}
}
