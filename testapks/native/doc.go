// Package native builds JNI libraries from the C and C++ in src, and says what is true of them.
//
// # Call sites
//
// A [Site] is an indirect call or tail jump together with a JNI function that it can call. The sites come from the
// compiler, with none of its optimisations turned off:
//
//  1. In the optimised IR, types tell which indirect calls load their target from the table of JNIEnv or JavaVM.
//     Each indirect call gets a tag, as the column of its debug location.
//  2. The back end prints its machine code after it has merged tails and before it outlines. A call that has lost its
//     tag by merging is traced back to the loads of its target, which still name their IR values.
//  3. A function's indirect branches are paired with those in llvm-objdump's listing of the linked library, where the
//     outlined functions are read as if they were inline. Most are paired by their tags in the line table, the rest by
//     their order, and registers confirm each pair.
//
// An indirect branch that is left unexplained, or an IR call that is found nowhere, fails the test.
//
// # Expectations
//
// Comments before a function declare it as a native method and say what it reaches:
//
//	// native static Lfix/A;->f(I)V
//	// jni: FindClass ThrowNew
//	// uses: FindClass Ljava/lang/Error;
//
// The first line ends with "unbound" if no function goes with it. A key may be repeated, "none" is the empty list,
// and a key that is left out is not checked. See [Native] for the keys.
//
// A source line that ends with "// dead" is ruled out by a constant argument.
package native
