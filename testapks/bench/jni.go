package main

import (
	"slices"

	"github.com/dexwright/dexwright/testapks"
)

// triples tells llvm-objdump how to decode a stripped library. The 32-bit ones are mostly Thumb.
var triples = map[string]string{"armeabi-v7a": "thumbv7a-linux-androideabi", "arm64-v8a": "aarch64-linux-android"}

// jni compares the analysis of each ARM library with merely printing its code.
func (b *bench) jni(t *table) error {
	libraries, err := testapks.CachedLibraries()
	if err != nil {
		return err
	}
	for _, l := range libraries {
		if !l.IsARM() {
			continue
		}
		withJava := []string{l.Path, l.Java}
		if l.Java == l.Container {
			withJava = []string{l.Container}
		}
		analyse := []string{b.binary, "jni", "--format", "json", "--abi", l.ABI}
		costs, err := b.interleave(b.slowRuns,
			b.silently([]string{"llvm-objdump", "-d", "--triple", triples[l.ABI]}, l.Path),
			b.silently(analyse, l.Path),
			b.silently(analyse, withJava...))
		if err != nil {
			return err
		}
		objdump, alone, whole := costs[0], costs[1], costs[2]
		peak := max(alone.peak, whole.peak)
		t.compare(l.Source+" "+l.ABI, "CPU", alone.cpu, objdump.cpu, seconds, objdumpTarget)
		t.add("", "with its Java side", seconds(whole.cpu)+" / "+seconds(objdump.cpu), ratio(whole.cpu/objdump.cpu), "")
		t.add("", "peak memory", megabytes(peak), "", verdict(peak, jniPeakTarget, megabytes))
	}
	return nil
}

// silently returns the job of running a command with its output discarded, which can be hundreds of megabytes.
func (b *bench) silently(command []string, files ...string) job {
	return b.commands(slices.Concat([]string{"sh", "-c", `exec "$@" >/dev/null`, "sh"}, command, files))
}
