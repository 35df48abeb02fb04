// Package sampled is the model that the steps of a vertical profile share: samples with resolved stacks.
//
// Package resolve makes a [Profile] from a sampler's file, package join adds what a trace and a power log know, and
// package show filters and writes it.
package sampled

// A Profile is the samples of one recording. Frames and stacks are stored once, and named by their index.
type Profile struct {
	// Sampler is "simpleperf" or "perf".
	Sampler string
	Events  []Event
	// Clock is that of the samples' times.
	Clock Clock
	// Package is the app that simpleperf was told to record, if any.
	Package string
	Threads []Thread
	Frames  []Frame
	// Stacks lists each one's frames from the innermost to the outermost. None is empty.
	Stacks [][]FrameID
	// Samples are in the order of their times.
	Samples []Sample
	// Lost counts the samples that the file lacks.
	Lost uint64
	// Warnings has a line for each thing that the user should know.
	Warnings []string

	frames map[Frame]FrameID
	stacks map[uint64]StackID
	spare  []FrameID
}

// An Event is what the sampler counted.
type Event struct {
	// Name is as "cpu-clock".
	Name string
	// Timed says that its periods are nanoseconds.
	Timed bool
}

// A Clock is named as in clock_gettime.
type Clock string

// The clocks. KernelClock is the scheduler's, which no program can read.
const (
	KernelClock  Clock = "perf"
	Monotonic    Clock = "monotonic"
	MonotonicRaw Clock = "monotonic_raw"
	Boot         Clock = "boottime"
	Realtime     Clock = "realtime"
)

// A Thread is one under one name. A thread that is renamed has several.
type Thread struct {
	PID, TID      int
	Process, Name string
}

// FrameID and StackID are indexes into a profile's Frames and Stacks.
type (
	FrameID int32
	StackID int32
)

// A Sample is where a thread was at one moment.
type Sample struct {
	// Time is in nanoseconds.
	Time int64
	// Period is how much of its event the sample stands for.
	Period uint64
	// Joules is its share of a power log's energy.
	Joules float64
	Stack  StackID
	// Thread and Event are indexes into the profile's. CPU is -1 if unknown.
	Thread     int32
	Event, CPU int16
	// InRuntime says that its innermost frame was of the layer Runtime, and is hidden.
	InRuntime bool
}

// A Frame is one place in code.
type Frame struct {
	Layer Layer
	Kind  Kind
	// Library is the path of the file that holds the code, as the sampler names it.
	Library string
	// Name is the function, demangled, or the method as "com.x.A.f". It is empty if there is no symbol.
	Name string
	// Method is as "Lcom/x/A;->f(I)V", by the app's own names. Only the app's methods have one.
	Method string
	// File and Line are the source's, or empty and 0.
	File string
	Line int32
	// Address is the virtual address within the library's ELF file, or the offset in a dex file's container.
	Address uint64
	// Path is the id of the Ball-Larus path that a Traced frame was on, plus 1. It is 0 if unknown.
	Path int
	// Inlined says that the compiler put this frame's code into the next one's.
	Inlined bool
	// Interpreter says that the frame is ART's machinery for running or calling a method.
	Interpreter bool
	// JNI is the JNI function that the frame is in, as "FindClass".
	JNI string
}

// A Layer is whose code a frame is. A sample belongs to the layer of its innermost frame.
type Layer uint8

// The layers.
const (
	Unknown   Layer = iota
	App             // the app's bytecode, however it is run
	Framework       // Android's and Java's bytecode
	Bytecode        // the interpreter, where the sampler did not see whose method it ran
	Probes          // what dexwright added to the app
	Runtime         // the rest of ART: allocation, collection, locks, compiling, JNI functions
	Native          // any other library or program
	Kernel
)

func (l Layer) String() string {
	return [...]string{"unknown", "app", "framework", "bytecode", "probes", "runtime", "native", "kernel"}[l]
}

// A Kind is how a frame's code was run.
type Kind uint8

// The kinds.
const (
	Machine     Kind = iota // it is no method
	Interpreted             // from a dex file
	JIT                     // compiled while the app ran
	Compiled                // compiled ahead of time
	Traced                  // the sampler did not see the frame, but a trace did
)

func (k Kind) String() string {
	return [...]string{"machine", "interpreted", "jit", "compiled", "traced"}[k]
}

// Unnamed stands for the name of a thread or process that the recording lacks.
const Unnamed = "unknown"
