package batch

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// A Log is where a study's lines go: the file at Path, which may hold some already, or else Stream.
//
// A file is locked for each use, so several processes can add to one.
type Log struct {
	Path   string
	Stream io.Writer
}

const lineStart = `{"app":`

// done returns the apps that have a line, and whether each failed.
func (l Log) done(command string) (failed map[string]bool, err error) {
	failed = map[string]bool{}
	if l.Path == "" {
		return failed, nil
	}
	return failed, l.use(func(f *lockedfile.File) error {
		in := bufio.NewReaderSize(f, 1<<16)
		for number := 1; ; number++ {
			start, whole, err := readLine(in)
			if err != nil || !whole && isTorn(start) {
				return err
			}
			if len(bytes.TrimSpace(start)) == 0 {
				continue
			}
			h, ok := parseHead(start)
			switch {
			case !ok || !whole:
				return fmt.Errorf("line %d is not a result of dexwright's: name another file, or delete this one", number)
			case h.Command != command:
				return fmt.Errorf("line %d is from %q, not %q: name another file, or use the same flags", number, h.Command, command)
			}
			failed[h.App] = h.Error != ""
		}
	})
}

// isTorn reports whether text without a line end is what is left of a line whose writer was stopped.
func isTorn(text []byte) bool {
	n := min(len(text), len(lineStart))
	return string(text[:n]) == lineStart[:n]
}

// readLine returns as much of a line's start as fits the buffer, and whether the line has its end.
func readLine(in *bufio.Reader) (start []byte, whole bool, err error) {
	start, err = in.ReadSlice('\n')
	start = bytes.Clone(start)
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = in.ReadSlice('\n')
	}
	if errors.Is(err, io.EOF) {
		return start, false, nil
	}
	return start, err == nil, err
}

// parseHead reads the fields that come before the document's own.
func parseHead(start []byte) (h head, ok bool) {
	in := json.NewDecoder(bytes.NewReader(start))
	if first, _ := in.Token(); first != json.Delim('{') {
		return h, false
	}
	fields := map[json.Token]any{"app": &h.App, "command": &h.Command, "version": &h.Version, "error": &h.Error}
	for in.More() {
		key, _ := in.Token()
		if fields[key] == nil || in.Decode(fields[key]) != nil {
			break
		}
	}
	return h, h.App != "" && h.Command != ""
}

func (l Log) add(line []byte) error {
	if l.Path == "" {
		_, err := l.Stream.Write(line)
		return err
	}
	return l.use(func(f *lockedfile.File) error {
		end, err := endOfLines(f)
		if err == nil {
			err = f.Truncate(end)
		}
		if err == nil {
			_, err = f.WriteAt(line, end)
		}
		return err
	})
}

// endOfLines returns the offset after a file's last line end. What follows that is torn.
func endOfLines(f *lockedfile.File) (int64, error) {
	end, err := f.Seek(0, io.SeekEnd)
	buffer := make([]byte, 1<<16)
	for err == nil && end > 0 {
		chunk := buffer[:min(end, int64(len(buffer)))]
		end -= int64(len(chunk))
		_, err = f.ReadAt(chunk, end)
		if i := bytes.LastIndexByte(chunk, '\n'); i >= 0 {
			return end + int64(i) + 1, err
		}
	}
	return 0, err
}

func (l Log) use(work func(*lockedfile.File) error) error {
	if info, err := os.Stat(l.Path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is not a regular file: name one, or leave -o out", l.Path)
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o777); err != nil {
		return err
	}
	f, err := lockedfile.OpenFile(l.Path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := errors.Join(work(f), f.Close()); err != nil {
		return fmt.Errorf("%s: %w", l.Path, err)
	}
	return nil
}
