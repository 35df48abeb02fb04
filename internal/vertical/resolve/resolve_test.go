package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/testapks/perffile"
)

// A script is a recording in the making. Its records are a microsecond apart.
type script struct {
	perffile.File
	pid, tid int
}

func newScript(simpleperf bool) *script {
	s := &script{pid: 7, tid: 7}
	s.Info = perfdata.Info{
		Simpleperf: simpleperf, Arch: "aarch64", Release: "0.0-test", Clock: "monotonic",
		Events: []perfdata.Event{{Name: "cpu-clock", Timed: true, Stacks: true}},
		Files:  map[string]*perfdata.Object{}, BuildIDs: map[string]string{},
	}
	if simpleperf {
		s.Meta = map[string]string{"simpleperf_version": "1", "clockid": "monotonic"}
	}
	return s
}

func (s *script) now() perfdata.Origin {
	return perfdata.Origin{PID: s.pid, TID: s.tid, Time: uint64(len(s.Records)+1) * 1000}
}

func (s *script) add(r perfdata.Record) { s.Records = append(s.Records, r) }

func (s *script) mmap(start, size, offset uint64, path string) *perfdata.Mmap {
	m := &perfdata.Mmap{Origin: s.now(), Start: start, Size: size, Offset: offset, Path: path, Prot: 5}
	s.add(m)
	return m
}

// store gives a file the symbols that simpleperf would store, each of 16 bytes, from an address on.
func (s *script) store(path string, kind perfdata.ObjectKind, address uint64, names ...string) *perfdata.Object {
	object := &perfdata.Object{Path: path, Kind: kind}
	for i, name := range names {
		object.Symbols = append(object.Symbols, perfdata.Symbol{Address: address + uint64(i)*16, Size: 16, Name: name})
	}
	s.Files[path] = object
	return object
}

// library maps a file of 4096 bytes whose symbols start at its first.
func (s *script) library(start uint64, path string, kind perfdata.ObjectKind, names ...string) {
	s.mmap(start, 0x1000, 0, path)
	s.store(path, kind, 0, names...)
}

func (s *script) sample(user ...uint64) *perfdata.Sample {
	sample := &perfdata.Sample{Origin: s.now(), Period: 100, User: user}
	s.add(sample)
	return sample
}

func (s *script) read(t *testing.T, o Options) *sampled.Profile {
	t.Helper()
	return must(Read(s.Write(t), o))(t)
}

// stacks spells each sample as "LAYER: name@library < caller@library".
func stacks(p *sampled.Profile) (lines []string) {
	for _, s := range p.Samples {
		var frames []string
		for _, id := range p.Stacks[s.Stack] {
			frames = append(frames, p.Frames[id].Name+"@"+filepath.Base(p.Frames[id].Library))
		}
		lines = append(lines, fmt.Sprintf("%v: %s", p.LayerOf(s), strings.Join(frames, " < ")))
	}
	return lines
}

func same[T any](t *testing.T, got []T, want ...T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func warns(t *testing.T, p *sampled.Profile, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(p.Warnings, parts, strings.Contains) {
		t.Errorf("the warnings are %q, want %q in them", p.Warnings, parts)
	}
}

func writeFile(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestProcessesOverTime(t *testing.T) {
	s := newScript(true)
	s.add(&perfdata.Comm{Origin: s.now(), Name: "zygote"})
	s.library(0x1000, "/a.so", perfdata.ELFObject, "a0", "a1", "a2")
	s.pid, s.tid = 8, 8
	s.add(&perfdata.Fork{Origin: s.now(), ParentPID: 7, ParentTID: 7})
	s.sample(0x1010)
	s.add(&perfdata.Comm{Origin: s.now(), Name: "app"})
	s.store("/b.so", perfdata.ELFObject, 0, "b0")
	s.mmap(0x1010, 0x10, 0, "/b.so")
	s.tid = 9
	s.add(&perfdata.Fork{Origin: s.now(), ParentPID: 8, ParentTID: 8})
	s.add(&perfdata.Comm{Origin: s.now(), Name: "worker"})
	s.add(&perfdata.Exit{Origin: s.now()})
	s.sample(0x1000, 0x1010, 0x1020)
	s.pid, s.tid = 7, 7
	s.sample(0x1010)
	s.add(&perfdata.Comm{Origin: s.now(), Name: "sh", Exec: true})
	s.sample(0x1010)
	s.add(&perfdata.Lost{Origin: s.now(), Count: 3})
	p := s.read(t, Options{})
	same(t, stacks(p), "native: a1@a.so", "native: a0@a.so < b0@b.so < a2@a.so", "native: a1@a.so", "unknown: @[unknown]")
	var threads []string
	for _, s := range p.Samples {
		threads = append(threads, fmt.Sprint(p.Threads[s.Thread]))
	}
	same(t, threads, "{8 8 app zygote}", "{8 9 app worker}", "{7 7 zygote zygote}", "{7 7 sh sh}")
	same(t, []uint64{p.Lost}, 3)
}

func TestAProgramHasOneName(t *testing.T) {
	s := newScript(true)
	s.Meta["app_package_name"] = "com.google.sample.tunnel"
	for _, name := range []string{"zygote", "e.sample.tunnel", "e.sample.tunnel", "Shutdown thread"} {
		s.add(&perfdata.Comm{Origin: s.now(), Name: name})
		s.sample(1).TID = 9
	}
	s.pid, s.tid = 8, 8
	s.sample(1)
	var got []string
	for _, thread := range s.read(t, Options{}).Threads {
		got = append(got, fmt.Sprint(thread.PID, " ", thread.Process))
	}
	same(t, slices.Compact(got), "7 com.google.sample.tunnel", "8 com.google.sample.tunnel")
}

func TestFramesOfART(t *testing.T) {
	const libart, boot, jar, apk, jit, oldJIT, odex = 0x1000, 0x2000, 0x3000, 0x4000, 0x5000, 0x6000, 0x7000
	s := newScript(true)
	s.library(libart, "/apex/com.android.art/lib64/libart.so", perfdata.ELFObject,
		"nterp_op_add_int", "_ZN3art2gc4Heap5AllocEv", "art::Object_clone()", "art::JNI<true>::FindClass(_JNIEnv*)")
	s.library(boot, "/system/framework/arm64/boot.oat", perfdata.ELFObject, "art_jni_trampoline", "void java.lang.Thread.run()")
	s.library(jar, "/system/framework/framework.jar", perfdata.DexObject, "android.os.Looper.loop")
	s.mmap(apk, 0x1000, 0, "[anon:dalvik-classes2.dex extracted in memory from /data/app/com.x-1/base.apk!classes2.dex]")
	s.store("/data/app/com.x-1/base.apk!/classes2.dex", perfdata.DexObject, 0, "com.x.A.f", "dexwright.runtime.Trace.put")
	s.mmap(jit, 0x100, 0x40, "/data/perf.data_jit_app_cache:64-128").Prot = perfdata.ProtJIT
	s.store("/data/perf.data_jit_app_cache:64-128", perfdata.ELFObject, jit, "com.x.A.f", "com.x.A.g", "java.util.Map.get")
	s.mmap(oldJIT, 0x100, 0, "/data/TemporaryFile-abc").Prot = perfdata.ProtJIT
	s.store("/data/TemporaryFile-abc", perfdata.ELFObject, oldJIT, "com.x.A.h")
	s.mmap(odex, 0x1000, 0x3000, "/data/app/com.x-1/oat/arm64/base.odex")
	object := s.store("/data/app/com.x-1/oat/arm64/base.odex", perfdata.ELFObject, 0x9000, "com.x.A.k")
	object.MinAddress, object.MinAddressOffset = 0x9000, 0x3000

	s.sample(libart, apk, libart, jar)
	s.sample(libart+16, libart, apk)
	s.sample(libart+16, libart+32, boot, jar)
	s.sample(jit, libart, apk, jit+16)
	s.sample(jit+32, oldJIT)
	s.sample(odex, libart, boot+16)
	s.sample(apk+16, apk)
	s.sample(libart + 48)
	p := s.read(t, Options{})
	same(t, stacks(p)[:1], "bytecode: nterp_op_add_int@libart.so < com.x.A.f@classes2.dex < nterp_op_add_int@libart.so < android.os.Looper.loop@framework.jar")
	p.HideInterpreter()
	same(t, stacks(p),
		"app: com.x.A.f@classes2.dex < android.os.Looper.loop@framework.jar",
		"runtime: com.x.A.f@classes2.dex",
		"runtime: art::Object_clone()@libart.so < android.os.Looper.loop@framework.jar",
		"app: com.x.A.f@classes2.dex < com.x.A.g@[JIT app cache]",
		"framework: java.util.Map.get@[JIT app cache] < com.x.A.h@[JIT cache]",
		"app: com.x.A.k@base.odex < nterp_op_add_int@libart.so < java.lang.Thread.run@boot.oat",
		"probes: dexwright.runtime.Trace.put@classes2.dex < com.x.A.f@classes2.dex",
		"runtime: art::JNI<true>::FindClass(_JNIEnv*)@libart.so")
	warns(t, p)
}

func TestRolesOfARTsFunctions(t *testing.T) {
	for name, want := range map[string]sampled.Frame{
		"art::JNI::GetIntField(_JNIEnv*)":                             {Layer: sampled.Runtime, JNI: "GetIntField"},
		"art::JNI<false>::NewStringUTF(_JNIEnv*)":                     {Layer: sampled.Runtime, JNI: "NewStringUTF"},
		"art::(anonymous namespace)::CheckJNI::FindClass(_JNIEnv*)":   {Layer: sampled.Runtime, JNI: "FindClass"},
		"art::(anonymous namespace)::CheckJNI::CallMethodV(char*)":    {Layer: sampled.Runtime},
		"art::JII::GetEnv(_JavaVM*, void**, int)":                     {Layer: sampled.Runtime, JNI: "GetEnv"},
		"bool art::interpreter::DoCall<false, false>(art::Thread*)":   {Layer: sampled.Bytecode, Interpreter: true},
		"void art::Visit<art::interpreter::X>(art::interpreter::Y &)": {Layer: sampled.Runtime},
		"ExecuteMterpImpl":                 {Layer: sampled.Bytecode, Interpreter: true},
		"art_quick_generic_jni_trampoline": {Layer: sampled.Runtime, Interpreter: true},
	} {
		got := sampled.Frame{Name: name}
		new(resolver).classify(&library{libraryKey: libraryKey{path: "/lib/libart.so.0"}}, &got, 0)
		if want.Name = name; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestKernelNames(t *testing.T) {
	const text = 0xffffff8000000000
	table := func(at uint64) string {
		return fmt.Sprintf("%x T _text\n%x t read\n%x T write\n%x D data\n%x t poll\t[wifi]\n", at, at+0x100, at+0x200, at+0x300, at+0x10000)
	}
	record := func(simpleperf bool) *script {
		s := newScript(simpleperf)
		s.mmap(text, 0x1000, text, "[kernel.kallsyms]_text").Kernel = true
		s.mmap(text+0x10000, 0x1000, 0, "/lib/wifi.ko").Kernel = true
		s.sample().Kernel = []uint64{text + 0x10004, text + 0x200, text + 0x304}
		return s
	}
	s := record(true)
	warns(t, s.read(t, Options{}), "--kallsyms")
	s.Kallsyms = table(text)
	same(t, stacks(s.read(t, Options{})), "kernel: poll@wifi.ko < write@[kernel.kallsyms] < @[kernel.kallsyms]")

	s = record(true)
	s.store(kernelLibrary, perfdata.KernelObject, text+0x200, "stored")
	s.store("/lib/wifi.ko", perfdata.ModuleObject, 0, "in_module")
	same(t, stacks(s.read(t, Options{})), "kernel: in_module@wifi.ko < stored@[kernel.kallsyms] < @[kernel.kallsyms]")

	// perf's callers are return addresses, so the one at the start of write is in read.
	p := record(false).read(t, Options{Kallsyms: writeFile(t, t.TempDir(), "kallsyms", table(text+0x400000))})
	same(t, stacks(p), "kernel: @wifi.ko < read@[kernel.kallsyms] < @[kernel.kallsyms]")
	warns(t, p, "another boot")

	hidden := writeFile(t, t.TempDir(), "kallsyms", "0000000000000000 T _text\n")
	if _, err := Read(s.Write(t), Options{Kallsyms: hidden}); err == nil || !strings.Contains(err.Error(), "as root") {
		t.Errorf("a table without addresses gives %v", err)
	}
}

func TestPerfMap(t *testing.T) {
	s := newScript(false)
	s.mmap(0x1000, 0x1000, 0, "//anon")
	s.sample(0x1004, 0x1024, 0x1800)
	folder := t.TempDir()
	writeFile(t, folder, "perf-7.map", "1020 10 stub of a call\r\n0x1000 0x10 int com.x.A.f(int, long)\r\noops\r\n")
	p := s.read(t, Options{Symbols: []string{folder}})
	same(t, stacks(p), "app: com.x.A.f@perf-7.map < stub of a call@perf-7.map < @[unknown]")
	warns(t, p, "perf-7.map:3")
}

func TestTimeOffTheProcessorIsAnEventOfItsOwn(t *testing.T) {
	s := newScript(true)
	s.Meta["trace_offcpu"] = "true"
	s.Events = append(s.Events, perfdata.Event{Name: "sched:sched_switch", Stacks: true})
	s.sample(1)
	s.sample(1).Event = 1
	s.add(&perfdata.Switch{Origin: s.now(), Out: true})
	s.add(&perfdata.Switch{Origin: s.now()})
	s.sample(1).Event = 1
	s.sample(1)
	s.sample(1).Event = 1
	p := s.read(t, Options{})
	var got []string
	for _, s := range p.Samples {
		got = append(got, fmt.Sprint(p.Events[s.Event], s.Period))
	}
	same(t, got, "{cpu-clock true} 100", "{off-cpu true} 2000", "{off-cpu true} 1000", "{cpu-clock true} 100")
}
