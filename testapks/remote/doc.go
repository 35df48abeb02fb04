// Package remote examines offloading at run time, through dexwright's commands alone. The app and the server both run on
// artrun, and talk over loopback. The tests and the benchmark share what is here.
//
// The folders of src are:
//
//	app    programs like those of the FREEME thesis, and others with awkward state; app.Main runs them by name
//	chess  a chess app: the engine, and the heap that it hangs in
//	jni    the filters' libraries, built for ARM64 to be analysed and for this machine to be run
//	judge  programs that are no part of the app, but look at its heap
//
// A [Proxy] stands between the two sides. It counts bytes and breaks exchanges, and knows nothing of the protocol.
package remote
