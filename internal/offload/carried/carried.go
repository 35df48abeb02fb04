// Package carried reads and writes what an offloading app carries for the server and for reports: its plan and the
// code that the server runs. It also finds the secret that both sides share. docs/formats.md describes the files.
package carried

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/dexwright/dexwright/apk"
)

const (
	// PlanFile holds the text of a [Plan].
	PlanFile = "assets/dexwright/offload.plan"
	// CodeFile is a zip of dex files for ART's class path, without probes or prologues.
	CodeFile = "assets/dexwright/offload.zip"
	// DefaultAddress is where the server listens and the app looks for it.
	DefaultAddress = "127.0.0.1:7439"
)

// ErrNone says that an app does not offload.
var ErrNone = errors.New("the app does not offload: give the output of dexwright instrument --offload")

// A Plan is what an offloading app was built with.
type Plan struct {
	// Build sums up the original code and the methods.
	Build [16]byte
	// Server is host:port, and Decide is auto, always or never. System properties override both.
	Server, Decide string
	// Device has the figures that decisions go by, for Plan.text and Plan.number in Java.
	Device map[string]string
	// Methods are each at their id.
	Methods []Method
	// Left has the chosen methods that always run on the phone.
	Left []Left
}

// Left is a method that the runtime never hears of, so that its calls are not counted.
type Left struct{ Method, Reason string }

// A Method has a prologue, or call sites if it is native, and may run on the server.
type Method struct {
	Name string // as "Lcom/x/A;->f(I)V"
	// MainThread says that calls on the main thread may leave too, and Native that it can reach a native method.
	Static, MainThread, Native bool
	Reads, Writes, Remade      []string
	// Libraries has the files of the native methods that it can reach, as "libx.so".
	Libraries []string
	// Awaits has the classes whose initialisers must have started on the phone before a call may leave.
	Awaits []string
	// Starts has the other classes whose initialisers the gathering of the state can start. The server tries them first.
	Starts []string
}

// Read returns an app's plan, or [ErrNone].
func Read(app *apk.App) (*Plan, error) {
	text, err := read(app, PlanFile)
	if err != nil {
		return nil, err
	}
	plan, err := Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", PlanFile, err)
	}
	return plan, nil
}

// Code returns an app's [CodeFile], or [ErrNone].
func Code(app *apk.App) ([]byte, error) { return read(app, CodeFile) }

func read(app *apk.App, name string) ([]byte, error) {
	data, err := app.Parts()[0].ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	}
	return data, err
}
