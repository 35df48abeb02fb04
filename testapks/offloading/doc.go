// Package offloading builds the apps on which `dexwright offload` is examined, and has ART judge the state that it lists.
//
// The folders of src are Java packages:
//
//	paper      the examples of the FREEME thesis
//	reasons    each reason for blocking, in Java and in C, and what is allowed
//	devious    roundabout ways to the disk, each an app of its own so that none hides another
//	state      methods whose state is judged, and Make, which makes their arguments
//	libraries  the same for the workloads' libraries
//	judge      the programs that judge
//
// # Expectations
//
// Comments before a method say what must be reported of it:
//
//	// offloadable
//	// may be blocked         its state is judged if it is offloadable
//	// blocked: files device  for one of these reasons, if any are given
//	// chain: ->g( open       blocked_by has just these links, each given by a part of its name
//	// only by the disk       it is offloadable under rules that allow java.io.File
//	// root
//	// reads: this.c arg0     just these paths, and perhaps their prefixes; likewise writes; "none" is the empty list
//	// needs: this.count      at least these reads; "changes" is the same for writes
//	// native reads: limit    just these C variables; likewise native writes
//	// also: Lx/A;->f()V      a library's method that is judged with the same arguments
//
// # The judge
//
// One process holds the whole program, and another only the extracted dex. For each of several states, the first sends
// the places that the reads name, and the second poisons all others, runs the method, and returns the result with the
// content of every place that the writes name. The first then builds the state again and runs the method itself. The two
// outcomes must agree, and so must all that can be reached from the receiver, the arguments and the statics, aliases included.
//
// Paths name places in the heap as it is before the call. Strings and boxed numbers are values. Enum constants and the
// objects under remade statics are not sent: each side has its own.
package offloading
