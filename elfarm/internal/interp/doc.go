// Package interp interprets an app's native code abstractly, to find its JNI calls and what each entry point can reach.
//
// # Values
//
// A value is a small set of atoms: integers, pointers into a library, the stack or a heap block, JNIEnv and its table,
// classes and ids. A call of the atom "entry 0x2a4 of JNIEnv's table" is a JNI call, and a C++ virtual call at the same
// offset is not, since its table comes from elsewhere.
//
// # Functions
//
// A function is first run with a symbolic input for each argument, and for each word that it loads through one. That
// gives a summary: its result, what it stores, and which inputs it needs to know, because it calls them, passes them to
// JNI as names, or tests them. A caller that knows such an input runs the function again in a context that binds it.
// So code that JNI never touches is run about once, and a helper that looks up a field is run once for each name.
//
// # Memory
//
// A function's own stack is followed point by point. Globals and heap blocks hold whatever any code was seen to store in
// them, in any order, and so decide no branch. When such a word or a summary changes, those that read it are run again.
//
// # Bounds
//
// All work is charged in steps, of which there is a number in proportion to the code. A bound that cuts a path short
// gives a [Limit]. One that drops a value makes it unknown, so a call through it is [Unresolved] and a name is "?".
//
// # What it leaves out
//
// A store through an unknown pointer, or by code that nothing is seen to call, is assumed to change no pointer that is
// being followed. So are a function's stores through its inputs beyond the first 16, unless they are JNI's values. Text
// that is put together at run time is unknown, and so are floating-point values.
package interp
