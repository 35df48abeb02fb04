// Package probemap is the record that an instrumented app carries of its original code and of how its paths were
// numbered. docs/formats.md describes the encoding.
package probemap

// RuntimePackage starts the name of every class that instrumenting adds.
const RuntimePackage = "Ldexwright/runtime/"

// FileName is where the map lies in an instrumented app.
const FileName = "assets/dexwright/probes.map"

// A BuildID ties a recording to the map that explains it.
type BuildID [16]byte

// A Map describes every probed method of an app.
type Map struct {
	Build BuildID
	Mode  Mode
	// Atomic says that the counters are exact when threads race.
	Atomic bool
	// Methods are in the order of their counters, which follow each other.
	Methods []Method
	// Banks has the index of the first method of each bank.
	Banks []int
}

// Mode is what the probes record.
type Mode uint8

// The modes.
const (
	Paths    Mode = iota + 1 // a counter for each path
	Coverage                 // a counter for each block and edge that is Probed, in their order
	Trace                    // an event for each path, and then the method's other events
	Calls                    // only those other events
)

// In a trace, a method's paths are followed by these events, and then by a start and an end for each of its Calls.
const (
	Entered = iota
	Left    // other than by a path that returns
	Caught  // only in the mode Calls
	FirstCall
)

// BankShift is the number of bits that a trace event has for a counter's place in its bank. The bank is in the others.
const BankShift = 20

// A Method is a method as it was before probing.
type Method struct {
	Class, Name string
	// Types holds the descriptor of the result, and then those of the parameters.
	Types      []string
	SourceFile string
	// Outgrown says that the probes made the method too large for Android to compile.
	Outgrown bool
	// Insns leaves out payloads and their padding.
	Insns  []Insn
	Blocks []Block
	Starts []Start
	Calls  []TimedCall
	// Counters includes the Paths.
	Paths, Counters int32
	// Shift is how far the probes moved the registers up.
	Shift uint8
}

// A TimedCall is an instruction whose start and end a trace records.
type TimedCall struct {
	Insn   int32
	Callee string
}

// None is the PC of an instruction that a pass inserted, and the line of one that has none.
const None = -1

// An Insn is an instruction.
type Insn struct {
	PC, Line int32
	// Added is the number of instructions that the app has between this one and the last before it with a PC.
	Added uint16
	Op    uint8
	// Exit says that a path can end here, by a return or an exception.
	Exit bool
}

// A Block is the next Size instructions of its method. For coverage, blocks are divided where an exception could keep
// a line from running.
type Block struct {
	Size   int32
	Probed bool
	Edges  []Edge
}

// An Edge is a way from one block to another, other than by an exception.
type Edge struct {
	To    int32
	Value int32
	// Kind has the values of cfg.EdgeKind.
	Kind uint8
	// Cut says that a path ends with this edge, or for coverage that it joins the parts of a divided block.
	Cut    bool
	Probed bool
}

// A Start is where the paths from Value up to the next start's begin.
type Start struct {
	Block int32
	Value int32
	Kind  StartKind
}

// StartKind tells how control came to a [Start].
type StartKind uint8

// The kinds of start.
const (
	Call    StartKind = iota // the method was called
	Catch                    // an exception was caught
	Restart                  // a cut edge was taken
)

// An Opcodes table says what is usual for each opcode, so that only the exceptions take room. The map holds a copy.
type Opcodes [256]struct {
	Units uint8
	Exit  bool
}

const (
	magic   = "dexwright probe map\n"
	version = 1

	atomicFlag = 1
)

// Like data stands together in streams, because it compresses better so.
const (
	textStream = iota
	nameStream
	shapeStream
	opStream
	markStream
	placeStream
	streams
)

// A mark says how an instruction differs from what the one before it and its opcode suggest.
const (
	newLine = 1 << iota
	flipExit
	pcGap
	inserted
	markBits = iota
)
