// Package powersim examines `dexwright energy attribute` where there is no power meter. Over a real trace from ART it
// plants a cost for each opcode, probe, library call, tail and collection, and writes what a noisy meter with a clock of
// its own would have logged. It then runs the command as a user would, and scores its JSON against what was planted.
//
// It shares no code with the estimator: a test checks that it imports nothing from internal/energy. Its parameters, in
// phone.go and meter.go, were fixed before the estimator existed. Do not change one to make a test pass.
//
// The simulated phone is simpler than a real one. An opcode costs the same wherever it stands, the CPU has one speed,
// a library call that the trace does not time costs only its invoke, and a thread that waits draws nothing.
package powersim
