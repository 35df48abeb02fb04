// Package elfarm finds what an Android app's ARM, Thumb and ARM64 libraries do with JNI.
//
// JNI calls are not imports: they go through a table that the JNIEnv points to. So [Analyze] interprets the code, from
// each library's initialisers, its JNI_OnLoad, each native method and a NativeActivity's entry points, and follows that
// pointer wherever it goes. It needs no symbols, section headers or debug information.
//
// The [Result] binds each native method to its function, and says which JNI functions, classes, members, system
// functions and memory that function can reach. It also says where the analysis could not see: calls whose target is
// unknown, and bounds on its work.
//
// A library for another processor is bound by its exported names, and not interpreted.
package elfarm
