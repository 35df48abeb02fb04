package offload

import "github.com/dexwright/dexwright/internal/callgraph"

// A Plan says of each of an app's methods whether it can run on a server, and with what.
type Plan struct {
	Graph *callgraph.Graph
	// RuleTexts has the user's rules that it was made with.
	RuleTexts []string
	// Verdicts has an entry for each of the app's methods, at its ID.
	Verdicts []Verdict
}

// A Verdict is about one method, and all that it can reach.
type Verdict struct {
	// Block is nil if the method is offloadable.
	Block *Block
	// State is set if it is.
	State State
	// Calls lists the app's methods that it can run, also through the platform, in no order and without class
	// initialisers. It is nil if whatever calls this method is blocked too.
	Calls []*callgraph.Method
}

// A Block is the first link of a shortest chain from a method to something that a server cannot do.
type Block struct {
	// Next is the app's method through which the chain goes on, or nil if this method does the thing itself.
	Next *callgraph.Method
	// Cause names the thing at the chain's end: a platform method or field, a libc function, or a short phrase.
	Cause  string
	Reason Reason
}

// A Reason is a kind of thing that a server cannot do. Rules files use the same words.
type Reason string

// The reasons.
const (
	Hardware Reason = "hardware"
	UI       Reason = "ui"
	Files    Reason = "files"
	Threads  Reason = "threads"  // other threads, or their state
	Device   Reason = "device"   // other things of this device or process: its clock, network, settings, other apps
	Unseen   Reason = "unseen"   // code that cannot be seen: reflection, loaded code, unresolved native calls
	Unlisted Reason = "unlisted" // a call that no rule covers
)

// State is what a call needs and changes. Every list is sorted.
//
// A path is "this", "arg0" (the first declared parameter) or a static field such as "Lcom/x/A;->n:I", followed by steps:
// ".name" for a field, "[]" for an array's elements, and last perhaps ".*" for everything that can be reached from there,
// which is also how a platform object's content is written.
type State struct {
	// Reads is the least to send, and Writes the least to bring back besides the result.
	Reads, Writes []string
	// NativeReads and NativeWrites name native globals, as "libx.so+0x4bd4".
	NativeReads, NativeWrites []string
	// Remade lists what it uses and the server can make itself: constant statics, and the app's packaged resources.
	Remade []string
}
