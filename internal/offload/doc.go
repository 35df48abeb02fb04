// Package offload finds the methods of an app that could run on a server, and the state that each needs.
//
// A method is offloadable if nothing that it can reach uses the device. Package rules says that of each call that leaves
// the app, and package state follows objects through the app's own code. Where either is in doubt, a method is blocked
// or a path is listed.
package offload
