// Package join adds to a sampled profile what a trace, a power log and the analysis of native code know.
//
// Call [Trace] first, since [Power] and [JNI] build on it, and call all three before any frame is hidden. They append
// their warnings to the profile's. docs/vertical-trace.md gives the methods and their limits.
package join

import (
	"fmt"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

func warnf(p *sampled.Profile, format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// A table numbers values from 0, in the order in which they first come.
type table[T comparable] struct {
	values []T
	ids    map[T]int32
}

func (t *table[T]) id(value T) int32 {
	id, found := t.ids[value]
	if !found {
		if t.ids == nil {
			t.ids = map[T]int32{}
		}
		id = int32(len(t.values))
		t.ids[value], t.values = id, append(t.values, value)
	}
	return id
}
