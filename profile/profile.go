package profile

import (
	"cmp"
	"slices"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/probemap"
)

// A Profile is the sum of some recordings.
type Profile struct {
	Mode Mode
	// Methods has each probed method, whether it ran or not, in the app's order.
	Methods []*Method
	// Recordings names the files that were read.
	Recordings []string
	// Atomic says that no count was lost to threads that raced.
	Atomic bool
	// Warnings has a line for each thing that the user should know.
	Warnings []string
	// Processes has an entry for each recording of a trace.
	Processes []Process

	probes   *probemap.Map
	decoders []*decoder // for each of the map's methods; copies of a method share one
	firsts   []int64    // the first counter of each, and then the number of counters
}

// Mode is what an app was instrumented to record.
type Mode uint8

// The modes.
const (
	Paths    Mode = iota + 1 // counts
	Coverage                 // counts that are 0 or 1, and no paths
	Trace                    // counts and events
	Calls                    // events other than paths, and no counts but those of calls
)

// String returns the mode's name on the command line.
func (m Mode) String() string { return [...]string{"", "paths", "coverage", "trace", "calls"}[m] }

// A Method is the counts of one method.
type Method struct {
	Class      string // "Lcom/x/A;"
	Name       string
	Signature  string // "(I)V"
	SourceFile string // "A.java", or "" if the app does not say
	Calls      uint64
	// Outgrown says that the probes made the method too large for Android to compile.
	Outgrown     bool
	Instructions []Instruction
	Blocks       []Span
	// Edges are in the order of their blocks. Those of exceptions are left out.
	Edges []Edge
	// Paths has those that ran, in the order of their ids.
	Paths []Path
	// Tests has the tests that ran the method, by name, if the recordings name any.
	Tests []Reach

	shape       *probemap.Method // nil after ReadCode, unless there are events to read
	edgeIndexes []int32          // of each of Edges among the shape's

	// ReadCode sets these.
	class      *dexfmt.Class
	definition *dexfmt.Method
	added      []uint16 // how many instructions the probes put before each of Instructions
	shift      uint8    // how far they moved the registers up
}

// An Edge leads from one of a method's Blocks to another. An if has a Next and a Branch edge. A switch has a Next edge
// for its default, and a Case edge for each of its distinct targets.
type Edge struct {
	From, To int
	Kind     cfg.EdgeKind
	Count    uint64
}

// A Reach is the instructions of a method that one test ran.
type Reach struct {
	Test  string
	Spans []Span
}

// String spells the method as "Lcom/x/A;->f(I)V".
func (m *Method) String() string { return m.Class + "->" + m.Name + m.Signature }

// An Instruction counts as run once it has begun, even if it then threw.
type Instruction struct {
	PC    int32 // in code units
	Line  int32 // or dexfmt.NoLine
	Op    dexfmt.Op
	Count uint64
}

// A Span is a method's Instructions from Start up to, not including, End. For a block, the count of the first is how
// often it was entered; those of the others are lower if exceptions left it.
type Span struct{ Start, End int }

// A Path is a way through a method on which no instruction comes twice.
type Path struct {
	// ID is unique within the method, and holds for one instrumented app only.
	ID       int
	Count    uint64
	From, To Boundary
	Spans    []Span
}

// A Boundary is what begins or ends a [Path].
type Boundary uint8

// The boundaries.
const (
	Call      Boundary = iota // the method is called, or returns
	Exception                 // a handler is entered, or the last instruction throws
	Cut                       // a loop goes round, or a method with very many paths passes into its next region
)

// A Line is the count of a source line: that of its most run instruction.
type Line struct {
	Line  int32
	Count uint64
}

// Lines returns the method's source lines in rising order.
func (m *Method) Lines() []Line {
	var lines []Line
	for _, in := range m.Instructions {
		if in.Line != dexfmt.NoLine {
			lines = append(lines, Line{in.Line, in.Count})
		}
	}
	slices.SortFunc(lines, func(a, b Line) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(b.Count, a.Count)) })
	return slices.CompactFunc(lines, func(a, b Line) bool { return a.Line == b.Line })
}
