package perfdata

import (
	"bytes"
	"io"
)

// OpenBytes is Open without a disk, for tests that read many files.
func OpenBytes(content []byte) (*File, error) {
	f, source := newFile("memory", io.NopCloser(nil)), bytes.NewReader(content)
	return f, f.start(source, io.NewSectionReader(source, 0, source.Size()))
}
