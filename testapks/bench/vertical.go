package main

import (
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/testapks/perffile"
)

// verticalSamples is the size of the smaller recording: 12 s of one thread at simpleperf's 4 kHz.
const verticalSamples = 50_000

// vertical times each format on a made-up recording and on one ten times as large, and perf beside it.
func (b *bench) vertical(t *table) error {
	small, large := b.scratch("small.data"), b.scratch("large.data")
	for path, scale := range map[string]int{small: 1, large: 10} {
		if err := os.WriteFile(path, phoneRecording(scale).Bytes(), 0o600); err != nil {
			return err
		}
	}
	in := func(format string) []string { return []string{b.binary, "vertical", "--format", format} }
	for _, format := range []string{"text", "json", "html", "dot", "pprof", "folded"} {
		costs, err := b.interleave(b.runs, b.silently(in(format), small), b.silently(in(format), large))
		if err != nil {
			return err
		}
		t.compare(format, "CPU", costs[1].cpu, costs[0].cpu, seconds, scaleTarget)
		t.compare("", "wall", costs[1].wall, costs[0].wall, seconds, scaleTarget)
		t.add("", "peak memory", megabytes(costs[1].peak)+" / "+megabytes(costs[0].peak), ratio(costs[1].peak/costs[0].peak), "")
	}

	file, err := linuxRecording()
	if err == nil {
		err = os.WriteFile(large, file.Bytes(), 0o600)
	}
	if err != nil {
		return err
	}
	costs, err := b.interleave(b.slowRuns, b.silently(in("text"), large), b.silently([]string{"perf", "report", "--stdio", "-g", "none", "-i"}, large),
		b.silently(in("folded"), large), b.silently([]string{"perf", "script", "-i"}, large))
	if err != nil {
		return err
	}
	for i, pair := range []string{"text / perf report", "folded / perf script"} {
		ours, perfs := costs[2*i].cpu, costs[2*i+1].cpu
		t.add(pair, "CPU", seconds(ours)+" / "+seconds(perfs), ratio(ours/perfs), "")
	}
	return nil
}

// phoneRecording is simpleperf's, of an app's bytecode, a library and ART. Its functions grow in number with its samples.
func phoneRecording(scale int) perffile.File {
	const size, count = 64, 2000
	f := perffile.File{Info: perfdata.Info{Simpleperf: true, Arch: "aarch64", Files: map[string]*perfdata.Object{}}}
	var functions []uint64
	for i, o := range []*perfdata.Object{
		{Path: "/data/app/com.x-1/base.apk", Kind: perfdata.DexObject, DexOffsets: []uint64{0}},
		{Path: "/data/app/com.x-1/lib/arm64/libx.so", Kind: perfdata.ELFObject},
		{Path: "/apex/com.android.art/lib64/libart.so", Kind: perfdata.ELFObject},
	} {
		start := uint64(i+1) << 32
		for n := range uint64(count * scale) {
			name := fmt.Sprintf([]string{"com.x.Class%d.method%d", "module%d_function%d", "runtime%d_function%d"}[i], n/10, n%10)
			o.Symbols, functions = append(o.Symbols, perfdata.Symbol{Address: n * size, Size: size, Name: name}), append(functions, start+n*size)
		}
		f.Files[o.Path] = o
		f.Records = append(f.Records, &perfdata.Mmap{Origin: firstThread, Start: start, Size: 1 << 30, Path: o.Path})
	}
	f.Records = append(f.Records, wander(functions, verticalSamples*scale)...)
	return f
}

// linuxRecording is perf's, in the functions of this machine's C++ library, so that perf can name them too.
func linuxRecording() (f perffile.File, err error) {
	const start = 1 << 32
	found, err := exec.Command("g++", "-print-file-name=libstdc++.so.6").Output()
	if err != nil {
		return f, fmt.Errorf("g++: %w", err)
	}
	path := strings.TrimSpace(string(found))
	library, err := elf.Open(path)
	if err != nil {
		return f, err
	}
	defer func() { _ = library.Close() }()
	symbols, err := library.DynamicSymbols()
	var functions []uint64
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Size > 8 {
			functions = append(functions, start+s.Value)
		}
	}
	if err != nil || functions == nil {
		return f, fmt.Errorf("%s has no functions: %w", path, err)
	}
	f.Arch = "x86_64"
	f.Records = append([]perfdata.Record{&perfdata.Mmap{Origin: firstThread, Start: start, Size: 1 << 30, Path: path}}, wander(functions, 10*verticalSamples)...)
	return f, nil
}

var firstThread = perfdata.Origin{PID: 7, TID: 7}

// wander returns samples of a thread that returns from a few calls and makes a few others between each two. Nearly every
// stack is new, and they are about 20 deep.
func wander(functions []uint64, samples int) []perfdata.Record {
	random := rand.New(rand.NewPCG(1, 2))
	records := []perfdata.Record{&perfdata.Comm{Origin: firstThread, Name: "com.x"}}
	var stack []uint64
	for i := range samples {
		depth := 15 + random.IntN(10)
		stack = stack[:min(len(stack), depth-1)]
		if random.IntN(50) == 0 {
			stack = stack[:random.IntN(len(stack)+1)]
		}
		for len(stack) < depth {
			stack = append(stack, functions[random.IntN(len(functions))]+4)
		}
		s := &perfdata.Sample{Origin: firstThread, Period: 250_000, User: slices.Clone(stack)}
		s.Time = uint64(i+1) * s.Period
		slices.Reverse(s.User)
		if records = append(records, s); i%1000 == 0 {
			records = append(records, nil)
		}
	}
	return records
}
