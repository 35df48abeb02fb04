package rewrite

import (
	"io"
	"time"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/probemap"
	"github.com/dexwright/dexwright/internal/prologue"
)

// Mode is what an instrumented app records.
type Mode int

// The modes.
const (
	Paths    Mode = iota // how often each acyclic path through a method ran
	None                 // nothing: the app is only repacked and signed, after the caller's own passes
	Coverage             // which instructions, lines and branches ran
	Trace                // when each path ran, and each call of an API or a native method, on which thread
	Calls                // like Trace, with whole calls of methods in place of their paths
)

// probeModes has the modes that add probes, with the names of their passes.
var probeModes = map[Mode]struct {
	name string
	mode probemap.Mode
}{Paths: {"paths", probemap.Paths}, Coverage: {"coverage", probemap.Coverage}, Trace: {"trace", probemap.Trace}, Calls: {"calls", probemap.Calls}}

// DefaultTraceMegabytes is the size at which the trace of a process stops, unless [Options] has another.
const DefaultTraceMegabytes = 256

// Options says what [Run] does. The zero value probes the paths of every method, and does not sign.
type Options struct {
	Mode Mode
	// Atomic makes the counts of Paths exact when threads race, at some cost in speed. The other modes always are.
	Atomic bool
	// API holds patterns of the methods whose calls a trace records. If it is empty they are those of the network,
	// files, location, sensors, the camera and databases.
	API []string
	// TraceMegabytes limits the trace that one process writes. Zero stands for [DefaultTraceMegabytes].
	TraceMegabytes int32
	// Include and Exclude hold patterns of classes and methods, as docs/instrument.md describes them. A method is
	// selected if no Exclude matches it, and Include is empty or matches it.
	Include, Exclude []string
	// AppOnly excludes well-known libraries.
	AppOnly bool
	// Mapping is the path of an R8 or ProGuard mapping file. Patterns then match the original names.
	Mapping string
	// Passes run on each selected method, before the pass of the mode.
	Passes []Pass
	// Offload is for the dexwright command, which alone can make one.
	Offload *prologue.Set
	// Key signs the output, unless it is nil.
	Key *apk.Key

	// DumpAfter names the pass after which each selected method is written to Dump as text: "decode", one of
	// Passes, or the mode's, such as "paths".
	DumpAfter string
	Dump      io.Writer
	// Timings asks for [Result].Timings.
	Timings bool
	// Progress, if set, is called as the rewriting goes on, never concurrently.
	Progress func(done, total int)
}

// hasPasses reports whether methods go through the pipeline at all.
func (o *Options) hasPasses() bool { return o.Mode != None || len(o.Passes) > 0 || o.DumpAfter != "" }

// A Pass edits one method at a time.
type Pass struct {
	Name string
	// Run is called concurrently, with different editors. An error leaves the method as it was, and is the reason
	// given for that.
	Run func(*Editor) error
}

// A Result says what [Run] did.
type Result struct {
	// Methods counts those with code. Each is Rewritten, Excluded or among the Skipped. All are 0 if there was no
	// pass to run.
	Methods, Rewritten, Excluded int
	Skipped                      []Skip
	// Outgrown names the methods that have become too large for Android to compile. They work, but slowly.
	Outgrown []string
	// Counters is the number of 4-byte counters that the app will allocate. A trace has none.
	Counters int
	// DexBefore and DexAfter are the sizes of all dex files, in bytes.
	DexBefore, DexAfter int
	// Warnings has a line for each thing that the user should know.
	Warnings []string
	Timings  []Timing
}

// A Skip is a method that was selected, but left as it was.
type Skip struct {
	Method string // as "Lcom/x/A;->f(I)V"
	Reason string
}

// A Timing is the time that one step took: summed over all methods for a pass, and by the clock for the others.
type Timing struct {
	Step string
	Time time.Duration
}
