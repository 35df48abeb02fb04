package jni

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/classfile"
)

// Open reads any mix of apps as [apk.Open] takes them, AARs, JARs, class files and libraries, each told by its
// content. APKs that are given together must be the splits of one app.
func Open(paths ...string) (*Input, error) {
	in := new(Input)
	if err := in.open(paths); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func (in *Input) open(paths []string) error {
	var splits []string
	for _, path := range paths {
		isAPK, err := in.openOne(path)
		if err != nil {
			return err
		}
		if isAPK {
			splits = append(splits, path)
		}
	}
	if splits == nil {
		return nil
	}
	return in.openApp(splits...)
}

// openOne adds a file to the input, unless it is an APK, which must be opened along with the others.
func (in *Input) openOne(path string) (isAPK bool, err error) {
	// Package apk takes folders, and explains what is wrong with other things that are not files.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false, in.openApp(path)
	}
	handle, err := os.Open(path)
	if err != nil {
		return false, err
	}
	in.opened = append(in.opened, handle)
	absolute, err := filepath.Abs(path)
	if err != nil {
		return false, err
	}
	f := file{
		path: path, name: filepath.ToSlash(absolute), alone: true,
		head: func() ([]byte, error) { return readHead(io.NewSectionReader(handle, 0, headSize)) },
		read: func() ([]byte, error) {
			return readAll(io.NewSectionReader(handle, 0, info.Size()), uint64(info.Size()))
		},
	}
	head, err := f.head()
	switch {
	case err != nil:
		return false, err
	case bytes.HasPrefix(head, []byte(classfile.Magic)):
		return false, in.addClass(f)
	case bytes.HasPrefix(head, []byte("PK")):
		return in.openZip(path, handle, info.Size())
	case bytes.HasPrefix(head, []byte(elf.ELFMAG)), isLibraryName(f.name) && !bytes.HasPrefix(head, []byte("dex\n")):
		abi, err := abiOf(f)
		if err != nil {
			return false, fmt.Errorf("%s: %w", path, err)
		}
		in.libraries = append(in.libraries, library{f, abi})
		return false, nil
	}
	return false, in.openApp(path)
}

func (in *Input) openZip(path string, content io.ReaderAt, size int64) (isAPK bool, err error) {
	// Android installs some zips that Go refuses, so package apk has the last word on those.
	archive, _ := zip.NewReader(content, size)
	if archive == nil {
		return true, nil
	}
	switch kind := kindOf(archive); kind {
	case apkZip:
		return true, nil
	case otherZip:
		return false, in.openApp(path)
	default:
		return false, in.addJavaArchive(path, archive, kind, newAllowance(size))
	}
}

func (in *Input) openApp(paths ...string) error {
	app, err := apk.Open(paths...)
	if err != nil {
		return err
	}
	in.opened = append(in.opened, app)
	if err := in.addApp(app); err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	}
	return nil
}

func readHead(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, headSize)) }

// readAll reads to the end, which is where a zip's reader checks the CRC.
func readAll(r io.Reader, size uint64) ([]byte, error) {
	const limit = 1 << 30
	if size > limit {
		return nil, fmt.Errorf("it has %d MB, and the limit is %d MB", size>>20, limit>>20)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	if extra, err := io.ReadAll(io.LimitReader(r, 1)); err != nil {
		return nil, err
	} else if len(extra) > 0 {
		return nil, errors.New("it is longer than it declares")
	}
	return data, nil
}
