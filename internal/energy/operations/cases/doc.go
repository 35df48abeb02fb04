// Package cases makes execution cases: variants of an app that each leave out the work of some blocks, so that the mix
// of operations differs from one to the next. It also runs them, for those who have a command that can.
//
// A block that is left out keeps its jump, and loses its stores of numbers, its calls whose result is not used, and the
// arithmetic that only fed those. Every register that is read later keeps its type, so the code still verifies.
//
// Leaving out a store can still make other code fail or loop for ever. So by default only the blocks are left out that
// do not seem to change what steers the app: an object, an index, a divisor, or a number that is compared or
// passed on. That is a guess, which knows fields by their names. With a [Runner] the busiest blocks are tried one by
// one, whatever the guess says, and then so is each case.
package cases
