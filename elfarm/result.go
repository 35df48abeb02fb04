package elfarm

// A Library is a shared library of an app.
type Library struct {
	// Name is its file name, such as "libx.so", by which the other libraries and the results refer to it.
	Name string
	Data []byte
}

// A Declaration is a method that Java code declares native.
type Declaration struct {
	// Method is written like "Lcom/x/A;->f(I)V".
	Method string
	Static bool
	// Critical reports the annotation @CriticalNative, with which the function gets no JNIEnv and no class.
	Critical bool
}

// A Result is what the libraries of one ABI do. Every list is sorted.
type Result struct {
	Natives []Native
	// Loads has the same for each initialiser and JNI_OnLoad, with no Method.
	Loads []Native
	// Unbound lists the declared methods for which no library has a function.
	Unbound []string
	// Calls lists every call of a JNI function, once for each function that the instruction can call.
	Calls []Call
	// Unresolved lists the indirect calls and jumps whose targets are not all known, in code that a native method or
	// the loading of a library reaches.
	Unresolved []Unresolved
	// Limits lists where the analysis stopped short. What lies beyond may be missing from the other lists.
	Limits []Limit
}

// A Place is an instruction or a variable.
type Place struct {
	Library string
	// Address is the ELF virtual address, without the Thumb bit.
	Address uint64
}

// A Native is a native method, the function that it is bound to, and what that function can reach.
type Native struct {
	// Method is written like "Lcom/x/A;->f(I)V". If it was not declared, it is what the library tells: an exported
	// name gives "Lcom/x/A;->f" or "Lcom/x/A;->f(I)", and an unknown class is "?".
	Method   string
	Declared bool
	Place
	// Registered reports whether RegisterNatives binds it, and not an exported name.
	Registered bool
	// Analysed is false for a library whose code is not ARM's. The fields below are then empty.
	Analysed bool

	// JNI names the JNI functions that it calls.
	JNI []string
	// Uses lists the classes, methods and fields that those calls name.
	Uses []Use
	// Imports names the functions that it calls outside the app's libraries, such as libc's.
	Imports []string
	// Syscalls names the system calls that it makes by itself, or through syscall(2). An unknown one is "?".
	Syscalls      []string
	Reads, Writes Memory
	// Unresolved counts the entries of [Result.Unresolved] that it reaches.
	Unresolved int
	// Limited reports whether it reaches an entry of [Result.Limits].
	Limited bool
}

// A Use is a class, method or field that is passed to a JNI function, or looked up by it.
type Use struct {
	// Function is the JNI function, such as "CallVoidMethodV".
	Function string
	// Name is written like "Lcom/x/A;", "Lcom/x/A;->f(I)V" or "Lcom/x/A;->n:I". Each unknown part is "?", as in
	// "?->f(I)V", and so is a wholly unknown name. The class is the one that was asked, which may inherit the member.
	Name string
}

// Memory is native memory that outlives a call.
type Memory struct {
	// Globals are in the libraries' writable data. An array that is indexed by an unknown value is given by its start.
	Globals []Global
	// Heap names each block by the call that allocates it.
	Heap []Place
	// Unknown reports an access through a pointer that could not be followed, or code beyond a [Limit].
	Unknown bool
}

// A Global is a variable, or a field of one.
type Global struct {
	Place
	// Symbol names the variable, if the library exports it or keeps its symbol table. A variable of the system, such as
	// "environ", has only this.
	Symbol string
	// Size is how many bytes from its address are touched. It is 0 if that is not known, as for an indexed array.
	Size int
}

// A Call is an instruction that calls, or jumps to, a function of JNIEnv or JavaVM.
type Call struct {
	Place
	Function string
	// Names lists what it names, written as in [Use].
	Names []string
	Reach
}

// Reach says what leads to an instruction. With neither, it is in a function that no known call leads to.
type Reach struct {
	// From lists native methods.
	From []string
	// OnLoad reports whether a library's initialisers or its JNI_OnLoad reach it, or a NativeActivity: that is
	// ANativeActivity_onCreate, android_main, and the callbacks that they set.
	OnLoad bool
}

// Unresolved is an indirect call or jump that may go to code that was not analysed.
type Unresolved struct {
	Place
	Reach
}

// A Limit is a bound on the work, or code that could not be read.
type Limit struct {
	// Place is the start of the function.
	Place
	Reason string
}
