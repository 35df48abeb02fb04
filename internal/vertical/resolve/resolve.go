// Package resolve turns a sampler's file into a profile whose frames have names and layers.
package resolve

import (
	"errors"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// Options say where names come from, besides the recording. All may be left out.
type Options struct {
	App     *apk.App
	Mapping *mapping.Map
	// Symbols lists folders with copies of the recorded machine's files.
	Symbols []string
	// Kallsyms is the path of a copy of its /proc/kallsyms.
	Kallsyms string
}

// Read reads a file of simpleperf or Linux perf.
func Read(path string, options Options) (*sampled.Profile, error) {
	return nil, errors.ErrUnsupported
}
