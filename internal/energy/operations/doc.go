// Package operations names what each instruction does in the terms of the source, such as Multi_float_float or a call
// of Math.sqrt, and counts those operations in a recording. It is the dictionary of Li and Gallagher's "Fine-Grained
// Energy Modeling for the Source Code of a Mobile Application", taken from bytecode in place of source.
//
// Package cases makes the variants of an app that tell the operations apart, model fits their costs, and estimate
// applies those to a recording.
//
// Bytecode does not say whether a word that is only moved is an int or a float, so such operands are named by their
// width. A compiler is free to invert a test, so a comparison and its opposite are one operation.
package operations
