// Package atomicfile writes outputs that appear whole or not at all.
//
// The data goes to a hidden neighbour of the output, which takes the output's
// name once it is complete. After an error, a full disk or a cancelled context
// the neighbour is removed and an earlier output is as it was. A program that
// wants this on Ctrl-C passes a context from [os/signal.NotifyContext].
//
// Nothing is synced to the disk: outputs can be made again, so surviving a
// power cut is not worth a wait on every run.
package atomicfile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Write makes the file at path from what fill writes, and its folder if that
// is missing. It refuses a path that is one of inputs under any name. A device
// or pipe, such as /dev/null, is written to directly rather than replaced.
func Write(ctx context.Context, path string, inputs []string, fill func(io.Writer) error) error {
	target, err := resolve(path, inputs)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	switch {
	case err == nil && old.IsDir(), os.IsPathSeparator(path[len(path)-1]):
		return fmt.Errorf("%s: is a folder, but the output is a file; name a file", path)
	case err == nil && !old.Mode().IsRegular():
		return fillFile(ctx, target, path, os.O_WRONLY, 0, fill)
	}
	mode := fs.FileMode(0o666)
	if err == nil {
		mode = old.Mode().Perm()
	}
	temp, err := neighbour(target, path)
	if err != nil {
		return err
	}
	defer discard(temp)
	if err := fillFile(ctx, temp, path, createNew, mode, fill); err != nil {
		return err
	}
	return describe(path, os.Rename(temp, target))
}

// WriteOnce makes a file that only its owner can read, unless path exists.
// When processes race, one wins, and none sees a part of the file.
func WriteOnce(path string, data []byte) error {
	target, err := resolve(path, nil)
	if err != nil {
		return err
	}
	temp, err := neighbour(target, path)
	if err != nil {
		return err
	}
	defer discard(temp)
	err = fillFile(context.Background(), temp, path, createNew, 0o600, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	// Unlike a rename, a link fails if the name is taken.
	if err := os.Link(temp, target); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	// Without hard links (FAT, some shared folders) only a narrow race is left.
	if _, err := os.Stat(target); err == nil {
		return nil
	}
	return describe(path, os.Rename(temp, target))
}

const createNew = os.O_WRONLY | os.O_CREATE | os.O_EXCL

// resolve returns what path stands for once it is cleaned and links are
// followed. Every check must look at that, since it is what gets replaced.
func resolve(path string, inputs []string) (target string, err error) {
	if path == "" {
		return "", errors.New("the output has no name; give one")
	}
	if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	if target, err = filepath.Abs(target); err != nil {
		return "", describe(path, err)
	}
	return target, checkNotInput(target, path, inputs)
}

// neighbour returns an unused name beside target, so that a rename stays within
// one file system. It makes the folder if that is missing.
func neighbour(target, shown string) (string, error) {
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", describe(shown, err)
	}
	return filepath.Join(dir, ".dexwright-"+rand.Text()[:12]+".tmp"), nil
}

// discard removes a temporary file or folder. A failure here must not hide the
// outcome of the write.
func discard(temp string) { _ = os.RemoveAll(temp) }

// fillFile writes the file name, which errors call shown.
func fillFile(ctx context.Context, name, shown string, flag int, mode fs.FileMode, fill func(io.Writer) error) (err error) {
	f, err := os.OpenFile(name, flag, mode)
	if err != nil {
		return describe(shown, err)
	}
	defer func() {
		// Network file systems report a full disk only on close.
		if cerr := f.Close(); err == nil {
			err = describe(shown, cerr)
		}
	}()
	w := &writer{ctx: ctx, file: f, shown: shown}
	if err := fill(w); err != nil {
		return err
	}
	if w.err != nil {
		return w.err
	}
	return ctx.Err()
}

// writer stops at cancellation, and remembers its first error in case the
// caller drops it.
type writer struct {
	ctx   context.Context
	file  *os.File
	shown string
	err   error
}

func (w *writer) Write(p []byte) (int, error) {
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.file.Write(p)
	w.err = describe(w.shown, err)
	return n, w.err
}

func checkNotInput(target, shown string, inputs []string) error {
	// What does not exist is no input; other faults show when writing.
	if out, err := os.Stat(target); err == nil {
		for _, input := range inputs {
			if in, err := os.Stat(input); err == nil && os.SameFile(in, out) {
				return fmt.Errorf("%s: would overwrite the input %s; name another output", shown, input)
			}
		}
	}
	return nil
}

// describe puts the output's name in place of the temporary one, and adds the cure.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s: cannot write: %w; %s", path, err, cureFor(err, runtime.GOOS))
}

// Windows has error numbers of its own, and cannot replace a file that a program has open.
const (
	windowsAccessDenied     syscall.Errno = 5
	windowsSharingViolation syscall.Errno = 32
	windowsHandleDiskFull   syscall.Errno = 39
	windowsDiskFull         syscall.Errno = 112
)

func cureFor(err error, system string) string {
	number, _ := errors.AsType[syscall.Errno](err)
	switch windows := system == "windows"; {
	case number == syscall.ENOSPC, number == syscall.EDQUOT, windows && (number == windowsDiskFull || number == windowsHandleDiskFull):
		return "free some space or write to another disk"
	case windows && (number == windowsAccessDenied || number == windowsSharingViolation):
		return "close any program that has it open, or name another output"
	}
	return "name another output"
}
