// Package rules says which of the platform's methods and fields, JNI functions, libc functions and system calls a server
// can run, and what each does with its operands. The built-in rules are the .rules files beside this one:
//
//	[java.util.List]
//	get    = allow returns=this[]
//	add    = allow this.holds=args
//	[android.hardware.*]
//	* .*   = block hardware
//
// docs/offload-rules.md has the whole form.
package rules

import "slices"

// A Rule allows or blocks.
type Rule struct {
	// Reason is "" if the rule allows.
	Reason string
	// UnlessThrowing lifts the block for code that only builds an exception. The effects then apply.
	UnlessThrowing bool
	Effects        []Effect
	// ListsReads reports whether Effects has all the reads. If not, the call reads the content of its receiver, and of
	// each argument that is not declared as Object.
	ListsReads bool
	// Overrides names the only methods that it calls on an app's subclass or implementation, unless it is nil.
	Overrides []string
	// Keeps reports whether it keeps the functions that it is given, for a rule with calls.kept to run.
	Keeps bool
	// Remade names something that it uses and the server has too.
	Remade string
	// JNI says what a JNI function does with the member or array that it is given.
	JNI Action
}

// Has reports whether one of the effects has a verb.
func (r *Rule) Has(v Verb) bool {
	return slices.ContainsFunc(r.Effects, func(e Effect) bool { return e.Verb == v })
}

// An Effect is something that a call does with some of its operands.
type Effect struct {
	Verb Verb
	On   []Operand
	// Into is the subject of Holds, Views, Wraps and Uses.
	Into Operand
	// Word is the method of Calls, and the reason of Own.
	Word string
}

// A Verb is a kind of effect.
type Verb uint8

// The verbs.
const (
	Reads   Verb = iota // their content
	Deep                // reads all that they reach
	Writes              // their content, and that of what they view or wrap
	Moves               // changes their position, and that of what they wrap
	Returns             // the result may be one of them
	Holds               // they become content of Into
	Views               // Into shares their content
	Wraps               // Into shares their content and their position
	Uses                // Into calls their methods when it is used
	Own                 // blocks unless the offloaded call made them
	Calls               // calls a method of theirs
)

// An Operand is a value of a call, or the content of one.
type Operand struct {
	// Index is that of a declared parameter, or one of the constants.
	Index int
	// Depth counts the steps from it into content.
	Depth int
}

// The operands other than one parameter.
const (
	This        = -1 - iota
	Args        // every parameter
	Result      // the new object that the call returns
	Enums       // the constants of any of the app's enums
	Application // the app's Application object
)

// An Action is what a JNI function does to Java's state.
type Action string

// The actions.
const (
	GetField   Action = "gets-field"
	SetField   Action = "sets-field"
	CallMethod Action = "calls-method"
	NewObject  Action = "makes-object"
	ReadArray  Action = "reads-array"
	WriteArray Action = "writes-array"
	Lock       Action = "locks"
	Throw      Action = "throws"
)

// The sections that are not classes.
const (
	JNI     = "jni"
	Libc    = "libc"
	Syscall = "syscall"
)
