package e2e

import (
	"hash/crc32"
	"testing"

	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

var (
	plain    = rewrite.Options{}
	atomic   = rewrite.Options{Atomic: true}
	coverage = rewrite.Options{Mode: rewrite.Coverage}
	trace    = rewrite.Options{Mode: rewrite.Trace, API: []string{"java.io.*", "java.util.*"}}
	calls    = rewrite.Options{Mode: rewrite.Calls, API: trace.API}

	// everyForm has each form that the probes take.
	everyForm = []rewrite.Options{plain, atomic, lazy(atomic), coverage, lazy(coverage), trace, calls}
)

// lazy adds a pattern, with which the first probe starts the runtime by a call.
func lazy(o rewrite.Options) rewrite.Options {
	o.Exclude = []string{"no.such.Class"}
	return o
}

func TestTorture(t *testing.T) {
	for _, program := range testapks.Torture(t) {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			checkProgram(t, program, everyForm...)
		})
	}
}

func TestWorkloads(t *testing.T) {
	for _, program := range testapks.Workloads(t) {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			variants := []rewrite.Options{plain, atomic, coverage}
			if testapks.Everything() || program.Name == "gson" {
				variants = append(variants, trace)
			}
			checkProgram(t, program, variants...)
		})
	}
}

func TestARTSuite(t *testing.T) {
	for _, program := range testapks.Suite(t) {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			variants := []rewrite.Options{plain, atomic}
			if testapks.Everything() || crc32.ChecksumIEEE([]byte(program.Name))%5 == 0 {
				variants = append(variants, coverage, trace)
			}
			checkProgram(t, program, variants...)
		})
	}
}
