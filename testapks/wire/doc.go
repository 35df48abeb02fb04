// Package wire tests on ART how an offloaded call's state travels: the runtime's Request and Execution, without a network.
//
// The app in src/app is loaded three times: as the phone, as the server, and as a twin of the phone that makes each
// call locally. The judge in src/check compares the phone's heap with the twin's.
package wire
