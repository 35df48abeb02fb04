package attribute

import (
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/profile"
)

// A Unit is what a result's figures are in.
type Unit string

// The units.
const (
	Joules  Unit = "joules"
	Seconds Unit = "seconds"
)

// An Estimate is a figure with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// A Result is what [Run] found. [Result.Sum] gives the figure of a line, a method or a class.
type Result struct {
	// Start is the time of the first event, in nanoseconds of CLOCK_MONOTONIC. Other times count from it.
	Start  int64
	Unit   Unit
	Totals Totals
	Fit    Fit
	// Alignment is nil for time.
	Alignment *align.Alignment
	// Methods has those that ran while the log did, in the app's order.
	Methods []*profile.Method
	// Groups has the cost of the opcodes that ran, the greatest total first.
	Groups []Group
	// APIs has the timed calls, the costliest first.
	APIs []API
	// Outliers has the costliest first.
	Outliers []Outlier
	// Runs counts the runs of paths, among which Outliers were sought.
	Runs uint64
	// IdleWatts is zero for time. ProbeCost is that of one event.
	IdleWatts, ProbeCost Estimate
	// Curve is empty for time.
	Curve []Point
	// Warnings say why the figures may be wrong, and Advice how to make them sharper. Those of the profile, the log and
	// the alignment are not repeated.
	Warnings, Advice []string

	ledger *ledger
}

// Totals split what was measured. The values of the others add up to Measured.
type Totals struct {
	// Measured is the log's energy from the trace's start to the end of its last tail, or the time that threads spent
	// in probed methods.
	Measured float64
	// Idle is zero for time.
	Idle   Estimate
	Probes Estimate
	// Instructions includes the calls out of the app that were not timed.
	Instructions Estimate
	API, Tails   Estimate
	Outliers     Estimate
	// Waiting is the time in untimed calls such as Thread.sleep, which is charged to no line. It is zero for joules.
	Waiting float64
	// Unexplained may be negative.
	Unexplained float64
}

// Fit says how well the model explains what was measured, outliers apart.
type Fit struct {
	// R2 is over the rows, and HeldOutR2 the same with each row predicted by a fit that did not see it, or NaN
	// if the rows are too few for that.
	R2, HeldOutR2 float64
	// AccumulatedError is the model's error in the total, as a share of what was measured above idle, or NaN
	// if that is next to nothing.
	AccumulatedError float64
	// Rows counts the windows of the log, or for time the distinct paths.
	Rows int
	// WindowSeconds is the length of a usual window, and Seconds that of all together. Both are zero for time.
	WindowSeconds, Seconds float64
	// Coverage is the share of the threads' time that the log covers. The figures are for that share alone.
	Coverage float64
}

// A Group is an opcode, or several that the data cannot tell apart.
type Group struct {
	Name string
	Ops  []dexfmt.Op
	// Count is how often they ran, and Cost the mean cost of one.
	Count float64
	Cost  Estimate
}

// An API is the timed calls of one method.
type API struct {
	// Callee is as "Ljava/io/File;->exists()Z". Component is the device file's name for what it uses, or "".
	Callee, Component string
	Usage
	// Sites has the costliest first.
	Sites []Site
}

// A Site is an instruction that makes a timed call.
type Site struct {
	Method *profile.Method
	// Index is into the method's Instructions.
	Index int
	Usage
}

// Usage is what some timed calls took.
type Usage struct {
	Calls   uint64
	Seconds float64
	// Total is the sum of Active, while the calls ran, and Tail, after them.
	Active, Tail, Total Estimate
}

// An Outlier is a run of a path that cost far more than the path does otherwise, as when the garbage was collected or
// the thread switched. Its excess is charged to no line.
type Outlier struct {
	PID, TID int
	// Method is nil if no probed code ran at the time.
	Method *profile.Method
	// Path is the path's id, or -1 if that is not known.
	Path int
	// Index is that of the instruction most likely to be the cause, or else of the path's first.
	Index int
	// Start is in seconds from the start of the recording, and Seconds is the length. Of a path that encloses calls, they
	// give the longest stretch between those.
	Start, Seconds float64
	Excess         Estimate
}

// A Point is the mean power in watts from its time, in the log's seconds, for its length.
type Point struct{ Time, Seconds, Measured, Modelled float64 }

// A Term is a share of all the runs of one instruction.
type Term struct {
	Method *profile.Method
	// Index is into the method's Instructions, or [Rest].
	Index  int
	Weight float64
}

// Rest is the index that stands for what a method cost outside any known path. In mode calls, that is all but its
// timed calls.
const Rest = -1
