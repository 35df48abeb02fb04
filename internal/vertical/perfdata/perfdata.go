// Package perfdata reads the files that Linux's `perf record` and Android's `simpleperf record` write.
//
// [Open] reads what a file says about itself, and [File.Records] then streams what happened: samples, and the
// mappings, threads and names that give their addresses a meaning. The package resolves no address.
//
// It leaves out big-endian files, perf's directories of one file a thread, and hardware traces.
package perfdata

// Info is what a file says about its recording. Files and BuildIDs may grow while the records are read, since
// pipes and early simpleperfs describe a file among the samples.
type Info struct {
	// Simpleperf says that simpleperf wrote the file, and not perf.
	Simpleperf bool
	// Arch is as in uname -m: "aarch64", "armv8l", "x86_64". Release is the kernel's.
	Arch, Release string
	// Command is the recorder's command line.
	Command []string
	Events  []Event
	// Clock is that of the records' times: "perf" (the scheduler's), "monotonic", "monotonic_raw", "boottime" or
	// "realtime".
	Clock string
	// WallTime and ClockTime are one moment in nanoseconds, since 1970 and on Clock. They are 0 if unknown.
	WallTime, ClockTime uint64
	// Meta is simpleperf's, with keys such as "app_package_name", "trace_offcpu" and "android_version".
	Meta map[string]string
	// BuildIDs has those of the sampled files, in hexadecimal, by path. Some are padded with zeros to 20 bytes.
	BuildIDs map[string]string
	// Files has what simpleperf knew of the sampled files, by path.
	Files map[string]*Object
	// Kallsyms is the text of /proc/kallsyms, where simpleperf stored it.
	Kallsyms string
}

// An Event is something that was counted.
type Event struct {
	// Name is as "cpu-clock" or "cycles:u". The event "dummy" has no samples.
	Name string
	// Timed says that its periods are nanoseconds.
	Timed bool
	// Stacks says that its samples have a call chain or a copy of the stack.
	Stacks bool
	// NoKernel says that time in the kernel was not sampled.
	NoKernel bool
}

// An Object is a file of code, with the symbols that simpleperf found in it on the device.
type Object struct {
	Path string
	Kind ObjectKind
	// MinAddress is the lowest executable virtual address, and MinAddressOffset its offset in the file, or
	// [NoOffset]. Of a kernel module, MinAddressOffset counts from where the module was loaded.
	MinAddress, MinAddressOffset uint64
	// Symbols are in the order of their addresses. Their names may be mangled.
	Symbols []Symbol
	// DexOffsets is where each dex file starts in a [DexObject].
	DexOffsets []uint64
}

// NoOffset is the MinAddressOffset of a file whose recorder stored none.
const NoOffset = ^uint64(0)

// An ObjectKind says what an object's addresses are.
type ObjectKind uint32

// The kinds, by simpleperf's numbers.
const (
	KernelObject    ObjectKind = iota // addresses in memory
	ModuleObject                      // addresses in the module's file
	ELFObject                         // virtual addresses; the JIT's code caches too
	DexObject                         // offsets in the apk, jar or vdex
	SymbolMapObject                   // addresses in memory
	UnknownObject
)

// A Symbol is a function or a method.
type Symbol struct {
	Address, Size uint64
	Name          string
}

// A Record is a [*Sample], [*Mmap], [*Comm], [*Fork], [*Exit], [*Switch] or [*Lost]. The caller may keep it.
type Record interface{ origin() *Origin }

// Origin is the thread and the moment that a record is about.
type Origin struct {
	// PID is -1 for the kernel's mappings. PID, TID and CPU are -1 if unknown.
	PID, TID, CPU int
	// Time is in nanoseconds, or 0 if unknown.
	Time uint64
}

func (o *Origin) origin() *Origin { return o }

// A Sample is where a thread was.
type Sample struct {
	Origin
	// Event is an index into the file's Events.
	Event int
	// Period is how much of the event the sample stands for.
	Period uint64
	// Kernel and User are the call chain's two parts, each from the innermost frame outwards, without markers. The
	// sampled address is the first of Kernel, or else of User, and is there once. Callers' addresses are as the
	// recorder left them: perf's are return addresses.
	Kernel, User []uint64
	// Copy is nil unless the recorder stored the user-mode registers. If it left the unwinding to the reader, User
	// has only the address in those registers.
	Copy *StackCopy
}

// A StackCopy is a thread's user-mode state.
type StackCopy struct {
	// Is32Bit says that the process is.
	Is32Bit bool
	// Mask has a bit for each of Registers, by the numbers in the kernel's perf_regs.h.
	Mask      uint64
	Registers []uint64
	// Stack is the memory from the stack pointer upwards. It may be empty.
	Stack []byte
}

// An Mmap says that a file was mapped, over whatever was there.
type Mmap struct {
	Origin
	Start, Size, Offset uint64
	Path                string
	// Kernel says that the mapping is the kernel's, and Data that it is not executable.
	Kernel, Data bool
	// Prot is mmap's, with [ProtJIT], or 0 if unknown.
	Prot uint32
	// BuildID is in hexadecimal, if the record has one.
	BuildID string
}

// ProtJIT marks a mapping that simpleperf made up for JIT-compiled code, whose symbols have addresses in memory.
const ProtJIT = 0x4000

// A Comm names a thread.
type Comm struct {
	Origin
	Name string
	// Exec says that the process began a new program.
	Exec bool
}

// A Fork starts a thread, and a process too if PID is not ParentPID.
type Fork struct {
	Origin
	ParentPID, ParentTID int
	// Synthetic says that perf made the record up for a thread that was running already, whose mappings follow.
	Synthetic bool
}

// An Exit ends a thread. Samples in the kernel may still follow.
type Exit struct{ Origin }

// A Switch says that a thread got a processor, or left it.
type Switch struct {
	Origin
	Out bool
}

// Lost counts records that the kernel dropped.
type Lost struct {
	Origin
	Count uint64
}
