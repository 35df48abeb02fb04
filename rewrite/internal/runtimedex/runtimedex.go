// Package runtimedex supplies the classes that are added to an instrumented app: those compiled from the runtime
// folder, and a generated one that holds the app's counters.
package runtimedex

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"fmt"
	"hash/adler32"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/probemap"
)

//go:embed runtime.dex
var compiled []byte

const (
	root        = probemap.RuntimePackage
	placeholder = root + "b0000000000000000/"
	intArray    = "[I"
)

// Owns reports whether a class belongs to the runtime of any build.
func Owns(descriptor string) bool { return strings.HasPrefix(descriptor, root) }

// A Runtime is the runtime of one app.
type Runtime struct {
	// Name sets its package apart from that of another app in the same process.
	Name [8]byte
	// Lazy says that the counters have no static initialiser. A probe finds them null, and calls [Runtime.Fill].
	Lazy bool
	Mode probemap.Mode
	// TraceMegabytes limits what one process writes.
	TraceMegabytes int32
}

// Traces reports whether the probes record events, and so have no counters.
func (r Runtime) Traces() bool { return r.Mode == probemap.Trace || r.Mode == probemap.Calls }

// Padding is the number of unused counters at each end of a bank. MappedBanks.java says why coverage has them.
func (r Runtime) Padding() int32 {
	if r.Mode == probemap.Coverage {
		return 4096
	}
	return 0
}

// A Tracer is what the probes of a trace use.
type Tracer struct {
	// Enter takes an event's id, and returns the thread's log. Event takes that log and an id.
	Enter, Event dexfmt.MethodID
	// Lost is an int that counts the failed calls of those two.
	Lost dexfmt.FieldID
}

// Tracer returns the ids in a pool.
func (r Runtime) Tracer(p *dexfmt.Pool) Tracer {
	class, log := r.class("Tracer"), r.class("ThreadLog")
	return Tracer{p.AddMethod(class, "enter", log, "I"), p.AddMethod(class, "event", "V", log, "I"), p.AddField(class, "lost", "I")}
}

func (r Runtime) class(name string) string { return fmt.Sprintf("%sb%x/%s;", root, r.Name, name) }

// Bank returns the static field that holds the i-th array of counters.
func (r Runtime) Bank(p *dexfmt.Pool, i int) dexfmt.FieldID {
	return p.AddField(r.class("Counters"), fmt.Sprint("bank", i), intArray)
}

// Fill returns the static method that sets every bank and starts the recording.
func (r Runtime) Fill(p *dexfmt.Pool) dexfmt.MethodID {
	if r.Lazy {
		return p.AddMethod(r.class("Counters"), "fill", "V")
	}
	return p.AddMethod(r.class("Counters"), "<clinit>", "V")
}

// Save returns the static method that writes the counts at once.
func (r Runtime) Save(p *dexfmt.Pool) dexfmt.MethodID {
	return p.AddMethod(r.class("Recorder"), "save", "V")
}

// File returns the runtime's classes, for banks of the given sizes.
func (r Runtime) File(buildID []byte, sizes []int32) (*dexfmt.File, error) {
	// The new name is as long as the old, and sorts to the same place.
	data := bytes.ReplaceAll(compiled, []byte(placeholder), []byte(strings.TrimSuffix(r.class(""), ";")))
	binary.LittleEndian.PutUint32(data[8:], adler32.Checksum(data[12:]))
	files, err := dexfmt.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("the built-in runtime: %w", err)
	}
	file := files[0]
	if err := r.describeBuild(file, buildID); err != nil || r.Traces() {
		return file, err
	}
	counters, err := r.counters(file.Pool, sizes)
	if err != nil {
		return nil, fmt.Errorf("generating the counters: %w", err)
	}
	file.Classes = append(file.Classes, counters)
	return file, nil
}
