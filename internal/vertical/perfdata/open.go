package perfdata

import (
	"errors"
	"iter"
)

// A File is an open recording.
type File struct{ Info }

// Open reads a file's description. Its errors, and those of Records, name the file and the cure.
func Open(path string) (*File, error) { return nil, errors.ErrUnsupported }

// Records yields the records once, in time order. An error is the last thing that it yields.
func (f *File) Records() iter.Seq2[Record, error] { return nil }

// Close closes the file.
func (f *File) Close() error { return nil }
